//! No input and no key may panic, or act on the terminal.

use crossterm::event::MouseButton;
use fastrand::Rng;

use super::*;
use crate::encoding::Encoding;
use crate::encoding::testing::{damaged, encodings};
use crate::explain::glyph::{Look, look};

#[test]
fn columns_hold_however_wide_the_terminal_draws_a_glyph() {
    let mut harness = Harness::new(notes("±§·─😀ж".repeat(9), Some("UTF-8")), (80, 24), COLOR);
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
    let keys = "h j k l j k ← → ↑ ↓ Tab PgUp PgDn g G Home End : e ] [ c x X s S / n N m v y u t t i ? \
                p p A Space Space x F M ' + - ! Ctrl-X Ctrl-G r a d U Ctrl-R Ctrl-O Ctrl-D L B < > w Delete \" } { o \
                Enter Enter Esc Esc Esc Esc Backspace 1 5 % 中";
    let keys: Vec<&str> = keys.split_whitespace().collect();
    let mut rng = Rng::with_seed(30);
    for encoding in encodings().into_iter().step_by(3) {
        let length = *rng.choice(&[0, 1, 17, 900, 9000]).unwrap();
        let bytes = damaged(&mut rng, encoding, length);
        let settings =
            Settings { columns: rng.bool().then(|| rng.u16(1..=256)), ascii: rng.bool(), ..COLOR };
        let input = Input::of_bytes("\x1B]0;\u{9B}\u{202E}\n", bytes, Some(encoding));
        let twin = Input::of_bytes("twin", damaged(&mut rng, encoding, length.min(900)), None);
        let subject = if rng.u8(..4) == 0 {
            Subject::Two(Box::new([input, twin]))
        } else {
            Subject::One(input, 0)
        };
        let mut harness = Harness::new(subject, (80, 24), settings);
        for _ in 0..150 {
            let (column, row, button) = (rng.u16(..120), rng.u16(..30), MouseButton::Left);
            let kinds = [
                MouseEventKind::Down(button),
                MouseEventKind::Drag(button),
                MouseEventKind::ScrollUp,
                MouseEventKind::ScrollDown,
            ];
            match rng.u8(..20) {
                0 => harness.app.input(Event::Resize(rng.u16(..130), rng.u16(..45))),
                1 => harness.app.input(Event::Resize(rng.u16(..12), rng.u16(..12))),
                2..5 => {
                    let kind = *rng.choice(&kinds).unwrap();
                    harness.app.input(Event::Mouse(MouseEvent {
                        kind,
                        column,
                        row,
                        modifiers: KeyModifiers::NONE,
                    }));
                }
                5 if rng.u8(..4) == 0 => {
                    harness.app.input(Event::Paste("\x1B[2J%B4\u{85}Ã©\r".to_owned()))
                }
                6..9 => harness.wait_for_jobs(),
                _ => harness.press(rng.choice(&keys).unwrap()),
            }
            // A key that waited for work could come upon the save prompt unseen.
            if harness.app.top().is_waiting() {
                harness.wait_for_jobs();
            }
            // A random name must not become a file.
            let line = harness.app.top().last_line();
            if line.label.text().starts_with("save to")
                || line.editor.is_some_and(|it| it.text.starts_with('w'))
            {
                harness.press("Esc");
            }
            assert_harmless(harness.frame(), encoding);
        }
    }
}
