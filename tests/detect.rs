//! `mojiscope detect`, through the real binary.

mod piped;

use std::fs;

use piped::{json, run};
use serde_json::{Value, json};

const GBK_TEXT: &[u8] = b"id,name\n1,\xD6\xD0\xCE\xC4\xB1\xE0\xC2\xEB\n";

fn answer(args: &[&str], input: &[u8]) -> Value {
    serde_json::from_str(&run(&[&["detect", "--json"], args].concat(), input).stdout).unwrap()
}

#[test]
fn answers_in_order_and_goes_on_past_a_missing_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let files: [(&str, &[u8]); 4] = [
        ("a", GBK_TEXT),
        ("b", b""),
        ("c", b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"),
        ("d", b"plain"),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(path(name), bytes).unwrap());

    let outcome = run(&["detect", "--json", &path("c"), &path("missing"), &path("a")], b"");
    let rows: Vec<Value> =
        outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((outcome.status, rows.len()), (2, 2));
    assert!(outcome.stderr.contains("missing: no such file"));
    assert_eq!((&rows[0]["path"], &rows[0]["encoding"]), (&json!(path("c")), &Value::Null));
    assert_eq!(rows[1]["candidates"][0], json!({"encoding": "GBK", "confidence": 0.99}));
    assert_eq!(json(&["detect", "--json", &path("b")])["basis"], "empty");

    let listing = run(&["detect", &path("")], b"").stdout.replace(&path(""), "");
    assert_eq!(
        listing,
        "a: GBK (99%)\n  equivalent: GB2312, gb18030\nb: empty\nc: binary data, not text\n\
         d: US-ASCII (plain ASCII, which UTF-8 and most others read alike)\n"
    );
}

#[test]
fn finds_the_only_evidence_far_into_a_pipe() {
    let mut input = b"GET /index.html 200\n".repeat(1_000_000);
    input.extend(GBK_TEXT);
    assert_eq!(answer(&[], &input)["encoding"], "GBK");
}

#[test]
fn a_mixed_input_lists_its_ranges() {
    let input = ["the café’s menu\n".as_bytes(), b"cr\xE8me br\xFBl\xE9e\n"].concat();
    assert_eq!(
        answer(&[], &input)["ranges"],
        json!([
            {"offset": 0, "length": 19, "line": 1, "encoding": "UTF-8"},
            {"offset": 19, "length": 13, "line": 2, "encoding": "windows-1252"},
        ])
    );
    assert!(
        run(&["detect"], &input).stdout.starts_with("<stdin>: mixed: windows-1252 and UTF-8\n")
    );
}

#[test]
fn explain_gives_evidence_that_cannot_act_on_the_terminal() {
    let input = b"\x1B[2J \xCF\xF0\xE8\xE2\xE5\xF2, \xEC\xE8\xF0 \x85";
    let candidates = &answer(&["--explain"], input)["candidates"];
    assert_eq!(candidates[0]["language"], "ru");
    assert!(candidates[0]["preview"].as_str().unwrap().contains("Привет, мир"));
    assert!(candidates[1]["reason"].as_str().unwrap().contains("bits behind"));
    let shown = run(&["detect", "--explain"], input).stdout;
    assert!(shown.contains("Привет") && !shown.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_language_hint_settles_a_close_call_only() {
    let under = |tag: &str, input: &[u8]| answer(&["--lang", tag], input)["encoding"].clone();
    assert_eq!(under("ko", b"\xB0\xA1"), "EUC-KR");
    assert_eq!(under("zh_CN", b"\xB0\xA1"), "GBK");
    assert_eq!(under("fr", GBK_TEXT), "GBK");
    let outcome = run(&["detect", "--lang", "klingon"], b"");
    assert!(outcome.status == 2 && outcome.stderr.contains("unknown language"));
}

#[test]
fn try_takes_the_first_that_decodes() {
    let row = answer(&["--try", "ucs-bom, utf-8,gb18030,latin1"], GBK_TEXT);
    assert_eq!((&row["encoding"], row["tried"].as_array().unwrap().len()), (&json!("gb18030"), 3));
    let failure = &row["tried"][1];
    assert_eq!([&failure["offset"], &failure["line"], &failure["column"]], [10, 2, 3]);
    assert_eq!(row["notes"], json!([]));

    let too_lax = answer(&["--try", "latin1,gbk"], GBK_TEXT);
    assert_eq!(too_lax["notes"][0]["message"], "the bytes are really in GBK");
    assert_eq!(answer(&["--try", "ucs-bom,latin1"], b"\xFF\xFEa\0")["encoding"], "UTF-16LE");
    assert_eq!(run(&["detect", "--try", "ascii,utf-8"], GBK_TEXT).status, 1);
}

#[test]
fn follows_the_browsers_rules() {
    for line in include_str!("fixtures/charset-priority.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut args = Vec::new();
        for (flag, key) in [
            ("--as", "kind"),
            ("--content-type", "content_type"),
            ("--attribute", "attribute"),
            ("--page-encoding", "page_encoding"),
        ] {
            args.extend(case[key].as_str().into_iter().flat_map(|value| [flag, value]));
        }
        let body = case["body_hex"].as_str().unwrap();
        let body: Vec<u8> = (0..body.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&body[at..at + 2], 16).unwrap())
            .collect();
        let (row, name) = (answer(&args, &body), case["name"].as_str().unwrap());
        assert_eq!(
            (&row["encoding"], &row["source"]),
            (&case["encoding"], &case["source"]),
            "{name}"
        );
        assert_eq!(
            row["warnings"].to_string().contains("too late"),
            name.starts_with("html-late"),
            "{name}"
        );
    }
}

#[test]
fn shows_each_rule_and_warns_when_the_bytes_disagree() {
    let page = "<meta charset=latin1><p>Привет, как дела?".as_bytes();
    let shown =
        run(&["detect", "--as", "html", "--content-type", "text/html; charset=utf"], page).stdout;
    let expected = r#"<stdin>: windows-1252 (meta)
  bom         none
  header      "utf" is ignored
  meta        "latin1" means windows-1252  <- decides
  xml         none
  page        none
  default     windows-1252
  warning: browsers do not know the label "utf" (header), and ignore it
  warning: the bytes are really in UTF-8, so as windows-1252 the text is garbled
"#;
    assert_eq!(shown, expected);
    assert_eq!(
        answer(&["--as", "html", "--content-type", "text/html;charset=utf-8"], page)["warnings"],
        json!([])
    );
}
