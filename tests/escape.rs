//! `mojiscope escape` and `unescape`, through the real binary.

mod piped;

use piped::{json, run};

#[test]
fn escapes_an_argument() {
    assert_eq!(run(&["escape", "--style", "JS", "中😀"], b"").stdout, "\\u4e2d\\ud83d\\ude00\n");
}

#[test]
fn says_what_the_encoding_lacks() {
    let outcome = run(&["escape", "--style", "c", "-e", "latin1"], "é\n中\n".as_bytes());
    assert_eq!((outcome.status, &*outcome.stdout), (2, "\\xe9\n"));
    assert!(outcome.stderr.contains("line 2: ISO-8859-1 has no U+4E2D"));
}

#[test]
fn names_each_layer() {
    let outcome = run(&["unescape", "%5Cxe4%5Cxb8%5Cxad"], b"");
    assert_eq!(outcome.stdout, "中\n");
    assert_eq!(outcome.stderr, "undid percent, then c (bytes in UTF-8)\n");
    let answer = json(&["unescape", "--json", r"\ud83d"]);
    assert_eq!(answer["text"], r"\ud83d");
    assert_eq!(answer["layers"][0]["problems"][0]["reason"], "lone-surrogate");
}

#[test]
fn wrapped_lines_are_joined() {
    assert_eq!(run(&["unescape"], b"=E4=B8=\r\n=AD\r\nplain\r\n").stdout, "中\r\nplain\r\n");
    let wrapped = format!("{}\n5Lit\n", "5Lit".repeat(19));
    let outcome = run(&["unescape", "--style", "base64"], wrapped.as_bytes());
    assert_eq!(outcome.stdout, "中".repeat(20) + "\n");
}
