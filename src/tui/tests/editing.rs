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
    shows(&session.keys("d w Tab ← Enter"), "line 1:2");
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
