//! Short lessons, each on its own few bytes, in a strip above the panes.

use std::io;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;

use crate::encoding::builtin;
use crate::explain::{Row, Tone};
use crate::messages::Phrase;
use crate::scan::Direction::{self, Backward, Forward};
use crate::tui::document::{Document, Input};
use crate::tui::keymap::{Keymap, bind, name_of};
use crate::tui::paint::{Canvas, indented};
use crate::tui::words::{self, key_for, say};

/// A heading, and three lines of text at 80 columns.
pub const HEIGHT: u16 = 4;
pub const FIRST_LESSON: &[u8] = "Hi 中文".as_bytes();

pub const KEYS: Keymap<Direction> = Keymap {
    title: "title-lessons",
    beneath: None,
    bindings: &[
        bind("next-lesson", "Space PgDn", Forward),
        bind("previous-lesson", "b PgUp", Backward),
    ],
};

/// Some bytes, their encoding, and the cursor's place.
type Scene = (&'static [u8], &'static str, u64);

struct Step {
    /// The message of the lesson's title.
    lesson: &'static str,
    /// `None` goes on with what is on screen.
    scene: Option<Scene>,
    /// Its message, which names the key of `action` as `$key`.
    text: &'static str,
    /// What the user is asked to do. Doing it leads on, if the next step keeps the scene.
    action: &'static str,
}

const fn step(
    lesson: &'static str,
    scene: Option<Scene>,
    action: &'static str,
    text: &'static str,
) -> Step {
    Step { lesson, scene, text, action }
}

const UTF_8: &str = "lesson-utf8";
const SURROGATES: &str = "lesson-surrogates";
const BYTE_ORDER: &str = "lesson-order";
const NOTEPAD: &str = "lesson-notepad";
const REPLACEMENT: &str = "lesson-replacement";
const URL: &str = "lesson-url";
const REPAIR: &str = "lesson-repair";
const NEXT: &str = "next-lesson";
const UNICOM: &[u8] = b"\xC1\xAA\xCD\xA8";
const TWO_REPLACEMENTS: &[u8] = "\u{FFFD}\u{FFFD}".as_bytes();
const ORDERS: &str = "id,name\n1,Zoë\n2,JosÃ©\n3,MÃ¼ller\n4,JosÃ©\n";

#[rustfmt::skip]
const STEPS: [Step; 14] = [
    step(UTF_8, Some((FIRST_LESSON, "UTF-8", 3)), NEXT, "lesson-utf8-1"),
    step(SURROGATES, Some((b"\xD8\x3D\xDE\x00", "UTF-16BE", 0)), NEXT, "lesson-surrogates-1"),
    step(BYTE_ORDER, Some((b"\x59\x4E", "UTF-16BE", 0)), NEXT, "lesson-order-1"),
    step(BYTE_ORDER, Some((b"\x59\x4E", "UTF-16LE", 0)), NEXT, "lesson-order-2"),
    step(BYTE_ORDER, Some((b"\xFF\xFE\x59\x4E", "UTF-16LE", 0)), NEXT, "lesson-order-3"),
    step(NOTEPAD, Some((UNICOM, "GBK", 0)), NEXT, "lesson-notepad-1"),
    step(NOTEPAD, Some((UNICOM, "UTF-8", 0)), NEXT, "lesson-notepad-2"),
    step(REPLACEMENT, Some((TWO_REPLACEMENTS, "UTF-8", 0)), NEXT, "lesson-replacement-1"),
    step(REPLACEMENT, Some((TWO_REPLACEMENTS, "GBK", 0)), NEXT, "lesson-replacement-2"),
    step(URL, Some((b"q=%B4%BA%BD%DA q=%E6%98%A5%E8%8A%82", "UTF-8", 2)), "unescape", "lesson-url-1"),
    step(REPAIR, Some((ORDERS.as_bytes(), "UTF-8", 0)), "problems", "lesson-repair-1"),
    step(REPAIR, None, "accept-sure", "lesson-repair-2"),
    step(REPAIR, None, "save", "lesson-repair-3"),
    step(REPAIR, None, "cancel", "lesson-repair-4"),
];

/// The step that the user has come to.
#[derive(Clone, Copy, Default)]
pub struct Lesson(usize);

impl Lesson {
    /// Its bytes, and the cursor's place in them.
    pub fn document(self) -> io::Result<(Document, u64)> {
        let (bytes, encoding, cursor) = STEPS[self.0].scene.unwrap_or((&[], "UTF-8", 0));
        let mut doc = Document::open(Input::of_bytes(
            say!("lesson-name"),
            bytes.to_vec(),
            Some(builtin(encoding)),
        ))?;
        doc.is_disposable = true;
        Ok((doc, cursor))
    }

    /// The nearest step that has a scene of its own.
    pub fn turned(self, direction: Direction) -> Option<Self> {
        let has_scene = |&index: &usize| STEPS[index].scene.is_some();
        match direction {
            Forward => (self.0 + 1..STEPS.len()).find(has_scene).map(Self),
            Backward => (0..self.0).rfind(has_scene).map(Self),
        }
    }

    pub fn observe(&mut self, key: KeyEvent) {
        let is_awaited = name_of(key).as_deref() == Some(key_for(STEPS[self.0].action));
        self.0 += usize::from(
            is_awaited && STEPS.get(self.0 + 1).is_some_and(|next| next.scene.is_none()),
        );
    }

    pub fn draw(self, canvas: &mut Canvas, area: Rect) {
        let Step { lesson, text, action, .. } = STEPS[self.0];
        let count_in =
            |steps: &[Step]| steps.chunk_by(|one, next| one.lesson == next.lesson).count();
        let rank =
            say!("lesson-rank", number = count_in(&STEPS[..=self.0]), count = count_in(&STEPS));
        let heading = Row::default()
            .with(words::text(lesson), Tone::Good)
            .with(format!(" · {rank}"), Tone::Dim);
        let text = words::word(&Phrase::Message(text, vec![("key", key_for(action).into())]));
        canvas.paragraphs(
            Rect { width: area.width.saturating_sub(2), ..indented(area) },
            &[heading, Row::default().plain(text)],
        );
    }
}
