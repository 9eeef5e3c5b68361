//! Looking, moving, searching and copying.

use crossterm::event::MouseButton;
use insta::assert_snapshot;

use super::*;

#[test]
fn the_three_panes() {
    let mut session = Session::new(NOTES, Some("UTF-8"));
    assert_snapshot!("character", session.keys("l l l"));
    assert_snapshot!("surrogates", session.keys("Tab l l"));
    assert_snapshot!("overlong", session.keys("x"));
    assert_snapshot!("help", session.keys("?"));
}

#[test]
fn legacy_encodings_and_marks() {
    let text = builtin("gb18030").encode("a中文编码没有魔法，只有字节😀").unwrap();
    assert_snapshot!("gb18030", Session::new(text, Some("gb18030")).keys("l"));
    assert_snapshot!(
        "bom",
        Session::new(b"\xFF\xFEa\0\x3D\xD8b\0\x1B\0\x2E\x20\x01\x03\xFF\xFE", None).keys("")
    );
}

#[test]
fn small_screens_and_poor_fonts() {
    let subject = || notes(NOTES, Some("UTF-8"));
    assert_snapshot!("tiny", Session::with(subject(), (20, 5), COLOR).keys("l l l"));
    let plain = Settings { ascii: true, columns: Some(8), ..Settings::default() };
    let mut session = Session::with(subject(), (70, 16), plain);
    assert_snapshot!("ascii", session.keys(""));
    // Without colour, the invalid C1 still differs from the valid 48.
    let is_underlined =
        |row, column| session.terminal.screen().cell(row, column).unwrap().underline();
    assert!(is_underlined(3, 23) && !is_underlined(3, 20));
    shows(&Session::new(b"", None).keys("G x j m t"), "no bytes here");
}

#[test]
fn the_picker_previews_takes_and_restores() {
    let mut session = Session::new(b"\xC1\xAA\xCD\xA8", Some("UTF-8"));
    let screen = session.keys("l l l e c p 9 3 6");
    shows(&screen, "│联通");
    shows(&screen, "   联通");
    shows(&session.keys("Esc"), "UTF-8 (chosen) · 1 problem");
    shows(&session.enter("e", "gbk"), "GBK (chosen) · no problems");
    assert_eq!(session.cursor(), 3);
    shows(&session.enter("e", "assets/samples/game.tbl"), "problem");
}

#[test]
fn guesses_and_the_picker() {
    let mut session = Session::new(include_bytes!("../../../assets/samples/orders-gbk.csv"), None);
    let screen = session.keys("]");
    let second =
        screen.split_once("guess 2 of").unwrap().1.split([':', ',']).nth(1).unwrap().trim();
    shows(&session.keys("["), "│订单号");
    shows(&session.keys("c"), "订单号,客户,商品,城市␍␊1001");
    shows(&session.keys("↓ Enter"), &format!("{second} (chosen)"));
}

#[test]
fn going_places() {
    let mut session = Session::new("0123456\n".repeat(10_000), None);
    session.keys("L");
    for (place, offset) in [
        ("0x1f0", 496),
        ("+16", 512),
        ("-16", 496),
        ("0x100+16", 272),
        ("50%", 40_000),
        ("L120", 952),
    ] {
        session.enter(":", place);
        assert_eq!(session.cursor(), offset, "{place}");
    }
    shows(&session.keys("G"), "0x1387F · line 10000:8");
    shows(&session.enter(":", "L99999"), "there is no line 99999");
    for (keys, offset) in [("g PgDn", 144), ("End", 159), ("k Home", 128), ("PgUp", 0)] {
        session.keys(keys);
        assert_eq!(session.cursor(), offset, "{keys}");
    }
}

#[test]
fn a_long_run_is_provisional_until_it_is_counted() {
    let subject = notes([b"a".as_slice(), &b"\xB0\xA1".repeat(20_000)].concat(), Some("GBK"));
    let mut harness = Harness::new(subject, (80, 24), COLOR);
    harness.press("G");
    assert!(String::from_utf8_lossy(harness.frame()).contains("provisional"));
    let screen = Session { harness, terminal: emulator((80, 24)) }.keys("? Esc");
    assert!(!screen.contains("provisional") && screen.contains("line 1:20001"), "{screen}");
}

#[test]
fn search_keeps_to_characters_and_wraps() {
    let mut session = Session::new(b"\x95\x5C \x5C \xD6\xD0\xCE\xC4", Some("Shift_JIS"));
    session.enter("/", "\\");
    assert_eq!(session.cursor(), 3);
    shows(&session.keys("n"), "wrapped to the start");
    shows(&session.enter("/ Tab", "中文"), "found as GBK");
    shows(&session.keys(""), "GBK (chosen)");
    session.enter("e", "shift_jis");
    for (query, offset) in [("U+8868", 0), ("5C ?? D6", 3)] {
        session.enter("/", query);
        assert_eq!(session.cursor(), offset, "{query}");
    }
    shows(&session.enter("/", "nope"), "not found: nope");
}

#[test]
fn copying_and_saving() {
    let mut session = Session::new("a中b", Some("UTF-8"));
    for (keys, text) in [
        ("Tab v l y Enter", "a中"),
        ("y j Enter", "E4 B8 AD"),
        ("y j j j j j j j Enter", "\\u4e2d"),
    ] {
        session.keys(keys);
        assert_eq!(session.copied(), text);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part");
    shows(&session.enter("v G y j j j Enter", path.to_str().unwrap()), "saved");
    shows(&session.enter("v y j j j Enter", path.to_str().unwrap()), "exists already");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "中b");
}

#[test]
fn invalid_bytes_are_copied_as_they_are() {
    let screen = Session::new(b"\xE9\xFF", Some("UTF-8")).keys("v l y");
    for spelling in [r"\xe9\xff", "6f8=", "=E9=FF", "%E9%FF"] {
        shows(&screen, spelling);
    }
    assert!(!screen.to_lowercase().contains("bf") && !screen.contains("77+9"), "{screen}");
}

#[test]
fn the_reading_view() {
    let text = [
        "A family 👨\u{200D}👩\u{200D}👧 at the cafe\u{301}. ".repeat(5).as_bytes(),
        b"\xE9\r\n",
        "次の行\u{202E}".as_bytes(),
    ]
    .concat();
    let mut session = Session::new(text, Some("UTF-8"));
    assert_snapshot!("reading", session.keys("t l l l l l l l l l"));
    session.keys("l");
    assert_eq!(session.cursor(), 27);
    shows(&session.keys("s"), "is decomposed");
    shows(&session.keys("s s s s s"), "is a bidi control");

    let mut long = Session::new("一行の文\n".repeat(500), Some("UTF-8"));
    shows(&long.keys("t l PgDn PgDn j k k"), "line 18:2");
    shows(&long.keys("PgUp PgUp PgUp"), "line 1:2");
}

#[test]
fn escapes_open_and_close() {
    let mut session = Session::new("%B4%BA%BD%DA", Some("UTF-8"));
    shows(&session.keys(""), "stands for  春节");
    shows(&session.keys("Enter"), "B4 BA BD DA");
    shows(&session.keys("Esc"), "│%B4%BA%BD%DA");
}

#[test]
fn the_scratch_line_follows_each_key() {
    let mut session = Session::new(NOTES, None);
    shows(&session.keys("i e 4 b 8 a d"), "│中╌");
    shows(&session.keys("Tab"), "65 34 62 38");
    shows(&session.keys("Enter Esc"), "notes.txt");
    session.harness.app.input(Event::Paste("ÖÐÎÄ±àÂë".to_owned()));
    shows(&session.keys("m"), "中文编码");
}

#[test]
fn the_mouse_points_selects_and_jumps() {
    let mut bytes = vec![b'a'; 90_000];
    bytes[55_555] = 0xFF;
    let mut session = Session::new(bytes, Some("UTF-8"));
    session.mouse(MouseEventKind::Down(MouseButton::Left), 14, 3);
    session.mouse(MouseEventKind::Drag(MouseButton::Left), 63, 4);
    shows(&session.keys(""), "18 bytes selected");
    session.mouse(MouseEventKind::ScrollDown, 0, 0);
    shows(session.keys("").lines().nth(2).unwrap(), "00000030");
    assert!(session.keys("").lines().nth(7).unwrap().ends_with("▒│"));
    session.mouse(MouseEventKind::Down(MouseButton::Left), 78, 7);
    assert_eq!(session.cursor(), 55_555);
}

#[test]
fn a_file_may_grow_and_shrink() {
    let (_folder, path) = file("log", b"ab\xE4\xB8");
    let mut session = Session::of_file(&path, Some("UTF-8"));
    shows(&session.keys(""), "UTF-8 (chosen) · 1 problem of 1 cause");
    std::fs::write(&path, "ab中文").unwrap();
    shows(&session.keys("G"), "8 B · UTF-8 (chosen) · no problems");
    session.keys("v");
    std::fs::write(&path, "a").unwrap();
    shows(&session.keys("y Esc"), "0x0 · line 1:1");
    shows(&session.keys(""), "changed on disk:  R reload");
    assert!(!session.keys("R").contains("changed on disk"));
}

#[test]
fn search_folds_case_counts_and_remembers() {
    let mut session = Session::new("Été, été, ÉTÉ\n", Some("UTF-8"));
    shows(&session.enter("/", "été"), "1 of 3");
    shows(&session.keys("N"), "3 of 3");
    shows(&session.enter("/", "ÉTÉ"), "1 of 1");
    shows(&session.keys("/ ↑ ↑"), "search (text): été");
}

#[test]
fn an_input_method_may_stay_on() {
    let mut session = Session::new("0123456789", None);
    session.enter("：", "７");
    assert_eq!(session.cursor(), 7);
    shows(&session.keys("？"), "Help");
    assert!(!session.keys("q").contains("Help") && !session.has_quit());
    shows(&session.keys("e 日 本 語"), "Shift_JIS");
}

#[test]
fn rows_follow_lines_or_a_given_length() {
    let text = "one\ntwo and more\nthree\n";
    assert_snapshot!("rows_at_lines", Session::new(text, None).keys("B j"));
    let records = Settings { columns: Some(40), ..COLOR };
    let mut session = Session::with(notes("0123456789".repeat(12), None), (80, 12), records);
    assert_snapshot!("sideways", session.keys("$"));
}

#[test]
fn binary_data_has_values_and_local_guesses() {
    let text = builtin("Shift_JIS").encode("ゆうしゃは ひかりの つるぎを てにいれた").unwrap();
    let bytes = [&[1, 2, 0, 0, 0x12, 0x3C, 0x9F, 0xFF].repeat(8), &text[..], &[0; 40]].concat();
    let mut session = Session::new(bytes, None);
    assert_snapshot!("binary", session.keys(""));
    shows(&session.keys("j j j j j ]"), ": Shift_JIS");
}

#[test]
fn wide_text_is_read_from_an_odd_offset() {
    let mut session = Session::new(b"\x01H\0i\0!\0", Some("UTF-16LE"));
    shows(&session.keys(">"), "│H╌i╌!╌");
    shows(&session.keys("<"), "│䠁椀");
}

#[test]
fn sound_text_has_no_colour() {
    let mut session = Session::new("Zoë 中文 é\nКак дела\n", None);
    session.keys("G");
    let screen = session.terminal.screen();
    for column in 0..80 {
        assert_eq!(screen.cell(2, column).unwrap().fgcolor(), vt100::Color::Default);
    }
    let filler =
        (0..80).filter_map(|column| screen.cell(2, column)).find(|it| it.contents() == "╌");
    assert!(filler.unwrap().dim());
}

#[test]
fn a_wide_screen_fills_its_text_panel() {
    let text: String = (1..=500).map(|line| format!("this is line {line}\n")).collect();
    let mut session = Session::with(notes(text, None), (200, 60), COLOR);
    shows(session.keys("").lines().nth(57).unwrap(), "this is line 56");
    shows(session.keys("G").lines().nth(57).unwrap(), "this is line 500");
}
