//! What a pager and a hex editor are expected to do.

use std::fs;
use std::io::Write;

use insta::assert_snapshot;

use super::*;

#[test]
fn a_growing_log_is_followed_until_a_key_and_across_a_rotation() {
    let (folder, path) = file("log", "first\n".repeat(50));
    let mut session = Session::of_file(&path, None);
    let mut tick = |keys| {
        session.harness.app.look_at_disk();
        session.harness.app.advance();
        session.keys(keys)
    };
    let append = |text: &str| {
        fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(text.as_bytes())
    };
    shows(&tick("F"), "following");
    append(&("more\n".repeat(30) + "newest\n")).unwrap();
    shows(tick("").lines().nth(10).unwrap(), "newest");
    fs::rename(&path, folder.path().join("log.1")).unwrap();
    fs::write(&path, "rotated\n").unwrap();
    shows(&tick(""), "rotated");
    assert!(!tick("d").contains("following"));
    append(&"later\n".repeat(30)).unwrap();
    shows(&tick(""), "line 1:8");
}

#[test]
fn a_regular_expression_matches_the_text_in_any_encoding() {
    for encoding in ["UTF-8", "GBK", "UTF-16LE", "ISO-2022-JP"] {
        let text = "no 12\r\n中文 3456 x\r\n".repeat(40);
        let mut session = Session::new(builtin(encoding).encode(&text).unwrap(), Some(encoding));
        let screen = session.enter("/ Tab Tab", r"^\p{Han}+ \d+");
        shows(&screen, "1 of 40");
        shows(&screen, " 2:1");
        shows(&session.enter("/ Tab Tab", r"\d+"), " of 80");
    }
    shows(
        &Session::new("a", None).enter("/ Tab Tab", "(a"),
        "not a regular expression: unclosed group",
    );
}

/// The file after a command, and what was said.
fn replaced(bytes: &[u8], encoding: &str, keys: &str, command: &str) -> (Vec<u8>, String) {
    let (_folder, path) = file("replaced", bytes);
    let mut session = Session::of_file(&path, Some(encoding));
    let screen = session.enter(&format!("{keys} :"), command);
    session.keys("Esc w Enter");
    (fs::read(path).unwrap(), screen)
}

#[test]
fn all_matches_are_replaced_in_the_current_encoding() {
    let cases = [
        ("a.b a-b A.B", "", "s/a.b/中/", "中 a-b A.B"),
        ("a.b a-b A.B", "", "s/a.b//gi", " a-b "),
        ("aaaaa", "", "s/aa/b", "bba"),
        ("x=1 y=22", "", r"s/(\w)=(\d+)/$2:$1/r", "1:x 22:y"),
        ("a/b\r\n", "", r"s/\/b\r\n/\\n\n/", "a\\n\n"),
        ("a,b,c,d", "l l v l l", "s|,|;|", "a,b;c,d"),
        ("abc", "", "s/61 ?? 63/2A/x", "*"),
    ];
    for (before, keys, command, after) in cases {
        let gbk = |text| builtin("GBK").encode(text).unwrap();
        assert_eq!(replaced(&gbk(before), "GBK", keys, command).0, gbk(after), "{command}");
    }
    // The second byte of 表 is a backslash.
    assert_eq!(replaced(b"\x95\x5C\x5C", "Shift_JIS", "", r"s/\\/-/").0, b"\x95\x5C-");
}

#[test]
fn a_replacement_is_one_step_and_all_or_nothing() {
    let mut session = Session::new("one two one", None);
    shows(&session.enter(":", "s/one/1/"), "replaced 2 places");
    shows(&session.keys("u"), "│one two one");
    let (bytes, screen) = replaced(b"ab", "windows-1252", "", "s/a/中/");
    assert_eq!(bytes, b"ab");
    shows(&screen, "windows-1252 has no '中'");
    shows(
        &Session::new(b"\0\0\x01SWORD\0\x02\0\0\xFF", None).enter(":", "s/SWORD/AXE/"),
        "shift all that follows",
    );
}

#[test]
fn a_mark_moves_with_its_text() {
    let mut session = Session::new("0123456789", None);
    session.keys("l l l l M a g d d");
    shows(&session.keys("' b"), "there is no mark b");
    session.keys("' a");
    assert_eq!(session.cursor(), 2);
}

#[test]
fn bytes_are_copied_as_arrays() {
    let mut session = Session::new(b"\x01\xFF", Some("UTF-8"));
    let arrays = [
        "unsigned char data[2] = {0x01, 0xFF};",
        "const DATA: [u8; 2] = [0x01, 0xFF];",
        "data = bytes([0x01, 0xFF])",
    ];
    for (index, array) in arrays.into_iter().enumerate() {
        session.keys(&format!("g v l y {} Enter", "j ".repeat(4 + index)));
        assert_eq!(session.copied(), array);
    }
}

#[test]
fn a_relative_search_leads_to_a_table_that_can_be_edited() {
    let code = |c: u8| {
        if c == b' ' {
            0xFF
        } else if c == b'!' {
            0xF0
        } else {
            c - b'a' + 0x1A
        }
    };
    let text: Vec<u8> = b"the princess is in another castle!".iter().copied().map(code).collect();
    let (folder, path) =
        file("game.nes", [&[0, 1, 0, 0x99].repeat(8), &text[..], &[0; 9]].concat());
    let mut session = Session::of_file(&path, None);
    let screen = session.enter(":", "relative princess");
    shows(&screen, "a=1A");
    shows(&screen, "the princess is in another castle.");
    let table = folder.path().join("game.tbl");
    shows(&session.keys("Enter"), "1A=a  1B=b");
    assert!(!table.exists());
    shows(&session.keys("Enter"), "R reads it again");
    fs::write(&table, fs::read_to_string(&table).unwrap() + "F0=!\n").unwrap();
    shows(&session.keys("R"), "│e!");
    shows(&session.enter(":", "relative zebra"), "no bytes differ as");
}

/// Records of a name, a packed amount of three bytes, and a city.
fn ledger() -> Vec<u8> {
    let text = |text: String| builtin("IBM037").encode(&text).unwrap();
    let record = |number: usize| {
        let amount = [(number % 3) as u8, 0x25, (number % 10) as u8 * 16 + [0xC, 0xD][number % 2]];
        let name = text(format!(
            "{:10}",
            ["SMITH", "JOHNSON", "LEE"][number % 3].to_owned() + &(number * 7 % 11).to_string()
        ));
        [
            name,
            amount.to_vec(),
            text(format!("{:7}", ["OSLO", "PARIS", "ROME", "BERN", "LIMA"][number % 5])),
        ]
        .concat()
    };
    (0..43).flat_map(record).collect()
}

#[test]
fn fixed_records_show_their_packed_decimals_and_are_saved_as_lines() {
    let (_folder, path) = file("ledger", ledger());
    let mut session = Session::of_file(&path, Some("IBM037"));
    shows(&session.keys(""), ":columns 20?");
    shows(&session.keys("p"), "no problems found");
    shows(&session.enter("Esc :", "columns"), "records of 20");
    shows(&session.keys("+"), "records of 21");
    assert_snapshot!("records", session.keys("- t j l l l l l l l l l l"));
    shows(&session.keys("w Shift-Tab Space"), "one line for each 20 bytes");
    shows(&session.keys("Enter"), "the original is kept");
    let lines = fs::read_to_string(path).unwrap();
    assert!(lines.starts_with("SMITH0       +250 OSLO   \nJOHNSON7    -1251 PARIS  \n"), "{lines}");
    assert_eq!(lines.lines().count(), 43);
}
