//! `mojiscope fix`, through the real binary.

mod piped;

use std::fs;

use piped::{json, run};

#[test]
fn repairs_a_stream_and_keeps_the_rest() {
    let outcome = run(&["fix"], "\u{FEFF}1;cafÃ© \r\n\r\n2;“déjà”".as_bytes());
    assert_eq!((outcome.status, &*outcome.stdout), (0, "\u{FEFF}1;café \r\n\r\n2;“déjà”"));
}

#[test]
fn json_says_where_and_how() {
    let answer = json(&["fix", "--json", "--text", "ok\r\né \"淇濆瓨\""]);
    assert_eq!(answer["text"], "ok\r\né \"保存\"");
    assert_eq!((&answer["changed"], &answer["lossy"]), (&true.into(), &false.into()));
    let place =
        ["offset", "length", "line", "column"].map(|key| answer["repairs"][0][key].as_u64());
    assert_eq!(place, [8, 9, 2, 4].map(Some));
    assert_eq!(answer["repairs"][0]["chain"], "UTF-8>GBK");
}

#[test]
fn check_lists_damage_and_fails() {
    let outcome = run(&["fix", "--check"], "fine\ncafÃ©\n".as_bytes());
    assert_eq!(outcome.status, 1);
    let cause = "<stdin>: UTF-8 read as windows-1252, 1 line\n";
    assert_eq!(
        outcome.stdout,
        format!("{cause}<stdin>:2:4: Ã© → é (UTF-8 read as windows-1252)\n")
    );
    assert_eq!(run(&["fix", "--check", "--text", "café"], b"").status, 0);
}

#[test]
fn explains_the_story_or_the_doubt() {
    let story = run(&["fix", "--explain", "--text", "淇濆瓨"], b"").stdout;
    for part in
        ["UTF-8 read as GBK", "保存, written as UTF-8, is E4 BF 9D E5 AD 98", "--chain 'UTF-8>GBK'"]
    {
        assert!(story.contains(part), "{story}");
    }
    let doubt = run(&["fix", "--explain", "--text", "Gyõr"], b"").stdout;
    assert!(doubt.contains("no mojibake found") && doubt.contains("perhaps   Győr"), "{doubt}");
}

#[test]
fn a_given_chain_overrules_doubt() {
    let outcome = run(&["fix", "--chain", "utf8 > cp1252", "--text", "AMANHÃ”"], b"");
    assert_eq!(outcome.stdout, "AMANHÔ\n");
    let outcome = run(&["fix", "--chain", "UTF-8", "--text", "x"], b"");
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("pairs of encodings"));
}

#[test]
fn in_place_keeps_a_backup_of_each_repair() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("whole"), "cafÃ©\n").unwrap();
    fs::write(path("lossy"), "cafï¿½\n").unwrap();
    fs::write(path("image"), b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0")
        .unwrap();
    let outcome = run(&["fix", "--in-place", &path("image"), &path("whole"), &path("lossy")], b"");
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("image: binary data"), "{}", outcome.stderr);
    let texts = ["whole", "lossy", "lossy.bak"].map(|name| fs::read_to_string(path(name)).unwrap());
    assert_eq!(texts, ["café\n", "caf\u{FFFD}\n", "cafï¿½\n"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
    assert_eq!(run(&["fix", "--in-place"], b"x").status, 2);
}

#[test]
fn a_legacy_file_is_decoded_first() {
    let outcome = run(&["fix"], b"\xCF\xF0\xE8\xE2\xE5\xF2, \xEA\xE0\xEA \xE4\xE5\xEB\xE0?\n");
    assert_eq!(outcome.stdout, "Привет, как дела?\n");
    assert_eq!(outcome.stderr, "<stdin>: in windows-1251, not UTF-8\n");
}

/// The fixture's lines are model-written, and damaged in many ways. The repairs of one run alter the
/// evidence for the next, which may settle a doubt.
#[test]
fn a_second_run_changes_only_lines_that_the_first_had_doubts_about() {
    let path = "tests/fixtures/mixed-damage.txt";
    let (once, listed) =
        (run(&["fix", path], b"").stdout, run(&["fix", "--check", path], b"").stdout);
    assert_ne!(once, include_str!("fixtures/mixed-damage.txt"));
    let twice = run(&["fix"], once.as_bytes()).stdout;
    for (number, (first, second)) in (1..).zip(once.lines().zip(twice.lines())) {
        assert!(first == second || listed.contains(&format!(":{number}:1: doubtful")), "{first}");
    }
}

#[test]
fn vietnamese_fonts_are_read_as_bytes_and_as_western_text() {
    let text = "Hôm nay trời đẹp, chúng tôi đi dạo quanh hồ và ăn phở.\n";
    let western: mojiscope::Encoding = "windows-1252".parse().unwrap();
    for name in ["TCVN3", "VNI"] {
        let bytes = name.parse::<mojiscope::Encoding>().unwrap().encode(text).unwrap();
        assert_eq!(run(&["convert"], &bytes).stdout, text, "{name}");
        assert_eq!(run(&["fix"], &bytes).stdout, text, "{name}");
        assert_eq!(run(&["fix"], western.decode(&bytes).as_bytes()).stdout, text, "{name}");
    }
}

#[test]
fn bytes_that_were_widened_with_their_sign_are_narrowed() {
    let text = "Привет, Zoë\n";
    let widened: Vec<u16> = text.bytes().map(|byte| byte.cast_signed() as u16).collect();
    assert_eq!(run(&["fix"], String::from_utf16(&widened).unwrap().as_bytes()).stdout, text);
}

#[test]
fn utf16_survives_text_mode_a_console_and_being_appended() {
    let text = "dir C:\\上海\r\necho done\r\nexit\r\n";
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let marked = wide(&format!("\u{FEFF}{text}"));
    let in_text_mode = marked.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let console: mojiscope::Encoding = "IBM437".parse().unwrap();
    let saved_again = wide(&format!("\u{FEFF}{}", console.decode(&wide(text))));
    for bytes in [in_text_mode, saved_again] {
        assert_eq!(run(&["fix"], &bytes).stdout.trim_start_matches('\u{FEFF}'), text);
    }
    let appended = [b"build/\r\n".to_vec(), wide("\n# Editor\r\n")].concat();
    assert_eq!(run(&["fix"], &appended).stdout, "build/\r\n\n# Editor\r\n");
}

#[test]
fn a_lead_without_its_trail_is_a_loss() {
    let bytes = b"La conexi\xC3\xB3n fall\xC3\xB3.\nEl art\xC3culo no est\xC3\xA1 aqu\xC3\xAD.\n";
    assert_eq!(
        run(&["fix"], bytes).stdout,
        "La conexión falló.\nEl art\u{FFFD}culo no está aquí.\n"
    );
}

#[test]
fn a_lone_letter_settles_no_encoding() {
    assert_eq!(run(&["convert"], b"border := Repeated('\xCD', width);\n").status, 1);
    assert_eq!(run(&["convert"], b"Copyright \xA9 2020 Acme\n").stdout, "Copyright © 2020 Acme\n");
}
