//! Typing into an input, undoing, and saving.

use std::fs;

use fastrand::Rng;
use insta::assert_snapshot;

use super::*;

/// The file after some keys and a save.
fn edited(bytes: impl AsRef<[u8]>, encoding: &str, keys: &str) -> Vec<u8> {
    let (_folder, path) = file("edited", bytes);
    let mut session = Session::of_file(&path, Some(encoding));
    session.keys(keys);
    shows(&session.keys("w Enter"), "saved");
    fs::read(path).unwrap()
}

#[test]
fn hex_and_text_are_overwritten_inserted_and_deleted() {
    let cases = [
        ("abc", "l r 5 8 5 Esc", "aXS"),
        ("abc", "G r 4 1 4 2 Esc", "abAB"),
        ("", "a 4 1 Esc", "A"),
        ("a中c", "Tab l r é Esc", "aéc"),
        ("a中c", "Tab l d", "ac"),
        ("abcd", "v l l Delete", "d"),
        ("a\r\nb", "Tab G a x Enter y Backspace Esc", "a\r\nx\r\nb"),
        ("a\r\nb", "Tab G a x Enter Backspace Esc", "a\r\nxb"),
        ("a\r\nb", "Tab G a Backspace Esc", "ab"),
        ("a\r\nb", "Tab l a Delete Esc", "ab"),
        ("abc\r\n", "Tab r Enter Esc", "\r\nbc\r\n"),
        ("ab\nc", "Tab r 1 2 3 Esc", "123\nc"),
        ("abc", "d d U U Ctrl-R", "bc"),
        ("SWORD!", "Tab v l l l l r A X E Enter", "AXE  !"),
    ];
    for (before, keys, after) in cases {
        assert_eq!(edited(before, "UTF-8", keys), after.as_bytes(), "{keys}");
    }
    assert_eq!(edited("ab", "GBK", "Tab l a 中 Esc"), b"a\xD6\xD0b");
}

#[test]
fn what_does_not_fit_or_cannot_be_spelled_is_refused() {
    let mut session = Session::new("abcd", Some("windows-1252"));
    shows(&session.keys("Tab v l r X"), "1 byte left");
    shows(&session.keys("中"), "U+4E2D");
    shows(&session.keys("Y Z"), "does not fit");
    shows(&session.keys("Esc"), "│XYcd");
}

#[test]
fn unsaved_edits_are_asked_about() {
    let (_folder, path) = file("notes", "abc");
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("d q"), "quit without saving?");
    shows(&session.keys("n Ctrl-C"), "quit without saving?");
    assert!(!session.has_quit());
    session.keys("y");
    assert!(session.has_quit());
    assert_eq!(fs::read(path).unwrap(), b"abc");
}

#[test]
fn a_save_may_change_the_form() {
    let (_folder, path) = file("notes.txt", "cafe\u{301}\n中\n");
    let mut session = Session::of_file(&path, None);
    let screen = session.keys("w Tab Space Space Tab Space Tab Space Space Tab Space");
    let options: Vec<&str> =
        screen.lines().skip_while(|it| !it.contains("encoding")).take(4).collect();
    assert_snapshot!("save", options.join("\n"));
    shows(&session.keys("Enter"), "UTF-16LE");
    assert_eq!(
        fs::read(&path).unwrap(),
        builtin("UTF-16LE").encode("\u{FEFF}café\r\n中\r\n").unwrap()
    );
}

#[test]
fn a_failed_save_keeps_the_prompt_the_edits_and_the_file() {
    let (folder, path) = file("notes.txt", "ab中\n");
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("d w Tab ← Enter"), "line 1:2: windows-1252 has no");
    assert_eq!(fs::read_to_string(&path).unwrap(), "ab中\n");
    #[cfg(unix)]
    shows(&session.enter("Esc w Ctrl-U", "/dev/null"), "not a regular file");

    fs::write(folder.path().join("new"), "another's work").unwrap();
    fs::rename(folder.path().join("new"), &path).unwrap();
    shows(&session.keys("Esc w Enter"), "changed on disk");
    assert_eq!(fs::read_to_string(&path).unwrap(), "another's work");
    let copy = folder.path().join("copy");
    shows(&session.enter("Ctrl-U", copy.to_str().unwrap()), "saved");
    assert_eq!(fs::read_to_string(copy).unwrap(), "b中\n");
}

#[test]
fn random_edits_undos_and_saves_agree_with_a_plain_vector() {
    let mut rng = Rng::with_seed(13);
    let start: Vec<u8> = (0..300).map(|_| rng.u8(..)).collect();
    let (_folder, path) = file("data", &start);
    let mut session = Session::of_file(&path, Some("ISO-8859-1"));
    let (mut versions, mut current, mut on_disk) = (vec![start.clone()], 0, start);
    for _ in 0..300 {
        let mut bytes = versions[current].clone();
        let (at, byte) = (rng.usize(..bytes.len()), rng.u8(..));
        let digits = format!("{:X} {:X} Esc", byte >> 4, byte & 15);
        session.enter(":", &at.to_string());
        let keys = match rng.u8(..9) {
            0 | 1 => {
                bytes[at] = byte;
                format!("r {digits}")
            }
            2 | 3 => {
                bytes.insert(at, byte);
                format!("a {digits}")
            }
            4 => {
                bytes.drain(at..bytes.len().min(at + 2));
                "v l d".to_owned()
            }
            step => {
                let (key, next) = match step {
                    5 | 6 => ("U", current.saturating_sub(1)),
                    7 => ("Ctrl-R", (current + 1).min(versions.len() - 1)),
                    _ => ("w Enter", current),
                };
                on_disk = if step == 8 { bytes } else { on_disk };
                current = next;
                session.keys(key);
                assert_eq!(fs::read(&path).unwrap(), on_disk);
                continue;
            }
        };
        session.keys(&keys);
        current += 1;
        versions.splice(current.., [bytes]);
    }
}

#[test]
fn edits_outlive_a_rewrite_of_the_file_beneath_them() {
    let (folder, path) = file("notes.txt", "one two\n");
    let mut session = Session::of_file(&path, None);
    session.keys("d");
    fs::write(&path, "quite another and longer text\n").unwrap();
    shows(&session.keys("w Enter"), "changed on disk");
    let copy = folder.path().join("copy");
    shows(&session.enter("Ctrl-U", copy.to_str().unwrap()), "saved");
    assert_eq!(fs::read_to_string(copy).unwrap(), "ne two\n");
}

#[test]
fn edits_to_a_large_file_are_not_saved_into_other_text() {
    let (folder, path) = file("large", "one two\n");
    let large = fs::OpenOptions::new().write(true).open(&path).unwrap();
    large.set_len(crate::source::LARGEST_PINNED + 1).unwrap();
    let mut session = Session::of_file(&path, None);
    session.keys("d");
    fs::write(&path, "quite another text\n").unwrap();
    large.set_len(crate::source::LARGEST_PINNED + 9).unwrap();
    let copy = folder.path().join("copy");
    shows(&session.enter("w Ctrl-U", copy.to_str().unwrap()), "was rewritten under these edits");
    assert!(!copy.exists());
}

#[test]
fn what_stands_in_the_way_of_a_save_is_told_beforehand() {
    let (_folder, path) = file("notes.txt", "café\n中 and 文\n");
    let mut session = Session::of_file(&path, None);
    let screen = session.keys("w Tab ←");
    shows(&screen, "in the way  2 characters that windows-1252 lacks");
    shows(&screen, "line 2: windows-1252 has no '中'");
    shows(&session.keys("Ctrl-G"), "line 2:1");
    shows(&session.keys("w Tab ← Ctrl-R"), "the original stays");
    assert_eq!(fs::read_to_string(&path).unwrap(), "café\n中 and 文\n");
    shows(&session.keys("Enter"), "saved");
    assert_eq!(fs::read(path).unwrap(), b"caf\xE9\n? and ?\n");
}

#[test]
fn the_preset_for_excel_is_utf8_with_one_bom() {
    let (_folder, path) = file("orders.csv", builtin("GBK").encode("订单,客户\n1,王伟\n").unwrap());
    let mut session = Session::of_file(&path, Some("GBK"));
    shows(&session.keys("w Ctrl-X"), "for Excel");
    for answer in ["saved", "nothing to save"] {
        shows(&session.keys("Enter"), answer);
        assert_eq!(fs::read_to_string(&path).unwrap(), "\u{FEFF}订单,客户\n1,王伟\n");
        session.keys("w Ctrl-X");
    }
}
