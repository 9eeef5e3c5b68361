//! Whole screens, as a terminal emulator shows them.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use fastrand::Rng;
use insta::assert_snapshot;

use super::harness::Harness;
use super::state::{Effect, Mode, Settings};
use crate::encoding::testing::{damaged, encodings};
use crate::encoding::{Encoding, builtin};
use crate::explain::glyph::{Look, look};
use crate::source::{Opened, Source};

const NOTES: &[u8] = b"Hi \xE4\xB8\xAD \xF0\x9F\x98\x80 \xC1\xAA\r\n";
const COLOR: Settings = Settings { columns: None, color: true, ascii: false, mouse: true };

struct Session {
    harness: Harness,
    terminal: vt100::Parser,
}

fn emulator((width, height): (u16, u16)) -> vt100::Parser {
    vt100::Parser::new(height.try_into().unwrap(), width.try_into().unwrap(), 0)
}

impl Session {
    fn with(source: Source, encoding: Option<&str>, size: (u16, u16), settings: Settings) -> Self {
        let harness = Harness::new("notes.txt", source, encoding.map(builtin), size, settings);
        let mut session = Self { harness, terminal: emulator(size) };
        session.keys("");
        session
    }

    fn new(bytes: impl AsRef<[u8]>, encoding: Option<&str>) -> Self {
        Self::with(Source::from_bytes(bytes.as_ref().to_vec()), encoding, (80, 24), COLOR)
    }

    /// Presses keys, apart by spaces, and returns the screen.
    fn keys(&mut self, keys: &str) -> String {
        for key in keys.split_whitespace() {
            self.harness.settle();
            self.harness.press(key);
        }
        self.harness.settle();
        self.terminal.process(self.harness.frame());
        self.terminal
            .screen()
            .rows(0, u16::MAX)
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }

    /// Presses a key that opens a prompt, types a line and enters it.
    fn enter(&mut self, keys: &str, text: &str) -> String {
        self.keys(keys);
        text.chars().for_each(|c| self.harness.press(&c.to_string()));
        self.keys("Enter")
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.harness.send(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
        self.keys("");
    }

    fn cursor(&self) -> u64 {
        self.harness.app.doc.cursor
    }

    fn copied(&mut self) -> String {
        let Some(Effect::Copy(text)) = self.harness.app.effects.pop() else {
            panic!("nothing was copied")
        };
        text
    }
}

#[track_caller]
fn shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} on\n{screen}");
}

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
    let source = || Source::from_bytes(NOTES.to_vec());
    assert_snapshot!("tiny", Session::with(source(), Some("UTF-8"), (20, 5), COLOR).keys("l l l"));
    let plain = Settings { ascii: true, columns: Some(8), ..Settings::default() };
    let mut session = Session::with(source(), Some("UTF-8"), (70, 16), plain);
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
    shows(&screen, "0 invalid  联通");
    shows(&session.keys("Esc"), "UTF-8 (chosen) · 2 invalid");
    shows(&session.enter("e", "gbk"), "GBK (chosen) · 0 invalid");
    assert_eq!(session.cursor(), 3);
    shows(&session.enter("e", "assets/samples/game.tbl"), "4 invalid");
}

#[test]
fn guesses_and_the_comparison() {
    let mut session = Session::new(include_bytes!("../../assets/samples/orders-gbk.csv"), None);
    shows(&session.keys("]"), "guess 2 of");
    shows(&session.keys("["), "│订单号");
    let second = session.harness.app.doc.guesses()[1];
    shows(&session.keys("c"), "订单号,客户,商品,城市␍␊1001");
    shows(&session.keys("2"), &format!("{second} (chosen)"));
}

#[test]
fn going_places() {
    let mut session = Session::new("0123456\n".repeat(10_000), None);
    for (place, offset) in
        [("0x1f0", 496), ("+16", 512), ("-16", 496), ("50%", 40_000), ("L120", 952)]
    {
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
    let source = Source::from_bytes([b"a".as_slice(), &b"\xB0\xA1".repeat(20_000)].concat());
    let mut harness = Harness::new("run", source, Some(builtin("GBK")), (80, 24), COLOR);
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
    for (query, offset) in [("U+8868", 0), ("5C ?? D6", 3)] {
        session.enter("/", query);
        assert_eq!(session.cursor(), offset, "{query}");
    }
    shows(&session.enter("/", "nope"), "not found: nope");
}

#[test]
fn copying_and_saving() {
    let mut session = Session::new("a中b", Some("UTF-8"));
    for (keys, text) in
        [("Tab v l y Enter", "a中"), ("y j Enter", "E4 B8 AD"), ("u Enter", "\\u4e2d")]
    {
        session.keys(keys);
        assert_eq!(session.copied(), text);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part");
    shows(&session.enter("v G y j j j Enter", path.to_str().unwrap()), "saved");
    shows(&session.enter("y j j j Enter", path.to_str().unwrap()), "cannot save");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "中b");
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
    shows(&session.keys("s"), "is a bidi control");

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
fn mojibake_is_marked_diagnosed_and_repaired() {
    let mut session = Session::new("menu\ncafÃ© crÃ¨me\n", None);
    shows(&session.keys(""), " · mojibake · ");
    let screen = session.keys("m");
    ["café crème", "UTF-8 read as windows-1252", "C3 A9"]
        .iter()
        .for_each(|text| shows(&screen, text));
    session.keys("y");
    assert_eq!(session.copied(), "café crème");
    shows(&session.keys("m Enter"), "café· crè·");

    shows(&Session::new(NOTES, Some("UTF-8")).keys("m"), "invalid bytes, not mojibake");

    let mixed =
        ["Zoë Müller, Köln\n".repeat(9).as_bytes(), b"Ren\xE9e C\xF4t\xE9, Montr\xE9al\n"].concat();
    shows(&Session::new(mixed, None).keys("x m"), "this part is windows-1252");

    let mut session = Session::new("Привет, как дела?", Some("windows-1252"));
    shows(&session.keys("m"), "only the encoding was wrong: this is UTF-8");
}

#[test]
fn the_scratch_line_follows_each_key() {
    let mut session = Session::new(NOTES, None);
    shows(&session.keys("i e 4 b 8 a d"), "│中·");
    shows(&session.keys("Tab"), "65 34 62 38");
    shows(&session.keys("Enter Esc"), "notes.txt");
    session.harness.send(Event::Paste("ÖÐÎÄ±àÂë".to_owned()));
    shows(&session.keys("m"), "中文编码");
}

#[test]
fn the_mouse_points_selects_and_jumps() {
    let mut bytes = vec![b'a'; 90_000];
    bytes[55_555] = 0xFF;
    let mut session = Session::new(bytes, Some("UTF-8"));
    session.mouse(MouseEventKind::Down(MouseButton::Left), 14, 3);
    session.mouse(MouseEventKind::Drag(MouseButton::Left), 63, 4);
    assert_eq!(session.harness.app.doc.selection(), Some(17..35));
    session.mouse(MouseEventKind::ScrollDown, 0, 0);
    assert_eq!(session.harness.app.doc.top, 48);
    assert!(session.keys("").lines().nth(7).unwrap().ends_with('✗'));
    session.mouse(MouseEventKind::Down(MouseButton::Left), 79, 7);
    assert_eq!(session.cursor(), 55_555);
}

#[test]
fn a_file_may_grow_and_shrink() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"ab\xE4\xB8").unwrap();
    let source = Opened::path(file.path()).unwrap().buffer(0).unwrap().source;
    let mut session = Session::with(source, Some("UTF-8"), (80, 24), COLOR);
    shows(&session.keys(""), "4 B · UTF-8 (chosen) · 1 invalid");
    std::fs::write(&file, "ab中文").unwrap();
    shows(&session.keys("G"), "8 B · UTF-8 (chosen) · 0 invalid");
    file.as_file().set_len(1).unwrap();
    shows(&session.keys("h"), "0x0 · line 1:1");
}

#[test]
fn columns_hold_however_wide_the_terminal_draws_a_glyph() {
    let source = Source::from_bytes("±§·─😀ж".repeat(9).into_bytes());
    let mut harness = Harness::new("é.txt", source, Some(Encoding::UTF_8), (80, 24), COLOR);
    let frame = String::from_utf8(harness.frame().to_vec()).unwrap();
    // Where each ASCII character lands on a terminal that gives all others this width.
    let landing = |width: usize| {
        let (mut x, mut places) = (0, Vec::new());
        for piece in frame.split("\x1B[").skip(1) {
            let (numbers, rest) = piece.split_at(piece.find(char::is_alphabetic).unwrap());
            match &rest[..1] {
                "H" => x = 1,
                "G" => x = numbers.parse().unwrap(),
                _ => {}
            }
            for c in rest[1..].chars() {
                places.extend(c.is_ascii().then_some((x, c)));
                x += if c.is_ascii() { 1 } else { width };
            }
        }
        places
    };
    assert!(landing(1).contains(&(12, 'C')) && landing(1) == landing(2));
}

/// Fails unless a frame is only our own moves and styles, and text that is safe to print.
fn assert_harmless(frame: &[u8], encoding: Encoding) {
    let mut pieces = std::str::from_utf8(frame).unwrap().split("\x1B[");
    assert_eq!(pieces.next(), Some(""));
    for piece in pieces {
        let text = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        let text = text.strip_prefix(['H', 'G', 'm']).or(text.strip_prefix("?2026")).unwrap();
        assert!(
            !text.contains(|c| matches!(look(c), Look::Control | Look::Bidi)),
            "{encoding}: {text:?}"
        );
    }
}

#[test]
fn random_use_never_panics_or_leaks_a_control() {
    let keys: Vec<&str> = "h j k l j k Left Right Up Down Tab PgUp PgDn g G Home End : e ] [ c x X s S / n N m v y u t t i ? \
                           Enter Enter Esc Esc Esc Backspace 1 5 % L a 中".split_whitespace().collect();
    let mut rng = Rng::with_seed(30);
    for encoding in encodings() {
        let length = *rng.choice(&[0, 1, 17, 900, 9000]).unwrap();
        let source = Source::from_bytes(damaged(&mut rng, encoding, length));
        let settings =
            Settings { columns: rng.bool().then(|| rng.u16(1..=256)), ascii: rng.bool(), ..COLOR };
        let mut harness =
            Harness::new("\x1B]0;\u{9B}\u{202E}\n", source, Some(encoding), (80, 24), settings);
        for _ in 0..150 {
            let (column, row, button) = (rng.u16(..120), rng.u16(..30), MouseButton::Left);
            let kinds = [
                MouseEventKind::Down(button),
                MouseEventKind::Drag(button),
                MouseEventKind::ScrollUp,
                MouseEventKind::ScrollDown,
            ];
            match rng.u8(..20) {
                0 => harness.send(Event::Resize(rng.u16(..130), rng.u16(..45))),
                1 => harness.send(Event::Resize(rng.u16(..12), rng.u16(..12))),
                2..5 => {
                    let kind = *rng.choice(&kinds).unwrap();
                    harness.send(Event::Mouse(MouseEvent {
                        kind,
                        column,
                        row,
                        modifiers: KeyModifiers::NONE,
                    }));
                }
                5 if rng.u8(..4) == 0 => {
                    harness.send(Event::Paste("\x1B[2J%B4\u{85}Ã©\r".to_owned()))
                }
                6..9 => harness.settle(),
                _ => harness.press(rng.choice(&keys).unwrap()),
            }
            // A random name must not become a file.
            if let Mode::Prompt(prompt) = &harness.app.mode
                && matches!(
                    prompt.purpose,
                    super::prompt::Purpose::SaveBytes(_) | super::prompt::Purpose::SaveRepair(_)
                )
            {
                harness.press("Esc");
            }
            assert_harmless(harness.frame(), encoding);
            let app = &harness.app;
            assert!(app.doc.cursor < app.doc.size().max(1));
            assert!(app.scene.range.contains(&app.doc.cursor) || app.doc.size() == 0, "{encoding}");
        }
    }
}
