//! A list of encodings, each tried on the bytes at the cursor: the picker and the comparison.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::encoding::{Encoding, table};
use crate::explain::{Row, Tone, printable, printable_name};
use crate::scan::Atlas;
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind, typed_char};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::typed;
use crate::tui::widgets::words::chance;
use crate::tui::widgets::{Editor, LastLine, ListCursor};
use crate::workbench::guesses::Guesses;

/// The bytes on which errors are counted.
const SAMPLE: u64 = 1024;
/// One for each digit key.
const COMPARED: usize = 9;
/// Languages in their own words, and the words that describe their encodings.
const OWN_NAMES: [(&str, &str); 12] = [
    ("简体中文 簡體中文 国标", "simplified"),
    ("繁體中文 繁体中文 正體中文", "traditional"),
    ("中文 汉字 漢字 汉语 漢語", "chinese"),
    ("日本語 日本语 日文 日语 日語 にほんご", "japanese"),
    ("한국어 한글 韩文 韩语 韓文 韓国語", "korean"),
    ("русский кириллица українська кирилиця български", "cyrillic"),
    ("ελληνικά", "greek"),
    ("עברית", "hebrew"),
    ("العربية عربي فارسی", "arabic"),
    ("ภาษาไทย", "thai"),
    ("türkçe", "turkish"),
    ("tiếng việt", "vietnamese"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Take,
    Numbered(usize),
    Restore,
}

#[rustfmt::skip]
pub const PICKER_KEYS: Keymap<Action> = Keymap {
    title: "Encodings",
    bindings: &[
        bind("take", "Take the encoding, or load the typed .tbl path", &[("Enter", Action::Take)]),
        bind("restore", "Go back to the earlier one", &[("Esc", Action::Restore)]),
    ],
};

#[rustfmt::skip]
pub const COMPARE_KEYS: Keymap<Action> = Keymap {
    title: "Compare",
    bindings: {
        use Action::Numbered;
        &[
            bind("to 9 adopt", "Adopt that encoding", &[("1", Numbered(0)), ("2", Numbered(1)), ("3", Numbered(2)), ("4", Numbered(3)), ("5", Numbered(4)), ("6", Numbered(5)), ("7", Numbered(6)), ("8", Numbered(7)), ("9", Numbered(8))]),
            bind("adopt", "Adopt the selected one", &[("Enter", Action::Take)]),
            bind("close", "Close", &[("Esc", Action::Restore), ("q", Action::Restore), ("c", Action::Restore)]),
        ]
    },
};

struct Preview {
    /// Safe to print.
    text: String,
    errors: usize,
}

pub struct Chooser {
    /// Side by side, not as a list to filter.
    is_comparing: bool,
    filter: Editor,
    guesses: Guesses,
    ranked: Vec<Encoding>,
    shown: Vec<Encoding>,
    list: ListCursor,
    previews: HashMap<Encoding, Preview>,
    /// What `Esc` restores.
    earlier: (Encoding, Choice),
    start: u64,
}

/// The encodings to try at the cursor, best first. Loaded tables follow the best.
pub fn guesses(cx: &Context) -> Result<Guesses> {
    let mut guesses = Guesses::at(cx.doc.atlas(), cx.view.cursor, &cx.doc.detection)?;
    guesses.ranked.splice(1..1, cx.shell.tables.iter().copied());
    Ok(guesses)
}

impl Chooser {
    pub fn new(is_comparing: bool, cx: &Context) -> Result<Self> {
        let (current, guesses) = (cx.doc.encoding(), guesses(cx)?);
        let mut ranked = guesses.ranked.clone();
        ranked.truncate(if is_comparing { COMPARED } else { usize::MAX });
        if !ranked.contains(&current) {
            ranked.truncate(if is_comparing { COMPARED - 1 } else { usize::MAX });
            ranked.push(current);
        }
        if !is_comparing {
            let others: Vec<_> = Encoding::all().filter(|other| !ranked.contains(other)).collect();
            ranked.extend(others);
        }
        let mut list = ListCursor::default();
        list.selected = ranked.iter().position(|&encoding| encoding == current).unwrap_or(0);
        Ok(Self {
            is_comparing,
            filter: Editor::default(),
            start: guesses.weighed.as_ref().map_or(cx.view.row_start(), |range| range.start),
            guesses,
            shown: ranked.clone(),
            ranked,
            list,
            previews: HashMap::new(),
            earlier: (current, cx.doc.choice),
        })
    }

    fn keys(&self) -> &'static Keymap<Action> {
        if self.is_comparing { &COMPARE_KEYS } else { &PICKER_KEYS }
    }

    fn current(&self) -> Option<Encoding> {
        self.shown.get(self.list.selected).copied()
    }

    fn refilter(&mut self) {
        let filter = self.filter.text.trim().to_lowercase();
        let is_own_name = |row: &&(&str, &str)| !filter.is_ascii() && row.0.contains(&filter);
        let words: Vec<&str> = OWN_NAMES.iter().filter(is_own_name).map(|row| row.1).collect();
        let exact = filter.parse::<Encoding>().ok();
        let matches = |it: &Encoding| {
            exact == Some(*it)
                || words.iter().chain([&filter.as_str()]).any(|word| it.matches_filter(word))
        };
        self.shown = self.ranked.iter().copied().filter(matches).collect();
        self.shown.sort_by_key(|&encoding| exact != Some(encoding));
        self.list.selected = 0;
    }

    /// The panes follow the picker's selection.
    fn show(&self, cx: &mut Context) -> Result<Reply> {
        let (earlier, choice) = self.earlier;
        let shown = self.current().filter(|_| !self.is_comparing).unwrap_or(earlier);
        cx.doc.read_as(shown, if shown == earlier { choice } else { Choice::Chosen })?;
        Ok(Reply::Stay)
    }

    fn entered(&self, cx: &mut Context) -> Result<Encoding> {
        let (text, path) = (self.filter.text.trim(), typed::path(&self.filter.text));
        if !table::is_table_path(&path) || !path.exists() && self.current().is_some() {
            return Ok(self.current().map_or_else(|| text.parse(), Ok)?);
        }
        let name = printable_name(text);
        let (encoding, warnings) =
            table::load(&path, &name).map_err(|why| anyhow!("{name}: {why}"))?;
        if let Some(first) = warnings.first() {
            let count = warnings.len();
            cx.shell
                .complain(format_args!("{name}:{}: {} (1 of {count})", first.line, first.problem));
        }
        cx.shell.keep_table(encoding);
        Ok(encoding)
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<Reply> {
        let (encoding, choice) = match action {
            Action::Restore => self.earlier,
            Action::Take => (self.entered(cx)?, Choice::Chosen),
            Action::Numbered(index) if index < self.shown.len() => {
                (self.shown[index], Choice::Chosen)
            }
            Action::Numbered(_) => return Ok(Reply::Stay),
        };
        cx.doc.read_as(encoding, choice)?;
        Ok(Reply::Close)
    }
}

impl Overlay for Chooser {
    fn place(&self) -> Place {
        if self.is_comparing { Place::Body } else { Place::Lower }
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        if let Some(action) = self.keys().action(key) {
            return self.act(action, cx);
        }
        let has_moved = (self.is_comparing || typed_char(key).is_none()) && self.list.press(key);
        if !has_moved && !self.is_comparing && self.filter.press(key) {
            self.refilter();
        }
        self.show(cx)
    }

    fn paste(&mut self, text: &str, cx: &mut Context) -> Result<Reply> {
        if !self.is_comparing {
            self.filter.insert(text.trim())?;
            self.refilter();
        }
        self.show(cx)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        if self.list.mouse(event) { self.act(Action::Take, cx) } else { self.show(cx) }
    }

    fn prepare(&mut self, frame: Rect, cx: &mut Context) -> Result<Reply> {
        let (area, count) = (inside(frame), self.shown.len());
        let height =
            if self.is_comparing { (area.height / count.max(1) as u16).clamp(2, 5) } else { 1 };
        self.list.arrange(count, area, height);
        let end = self.guesses.weighed.as_ref().map_or(self.start + SAMPLE, |range| range.end);
        for &encoding in &self.shown[self.list.visible()] {
            if !self.previews.contains_key(&encoding) {
                let window =
                    Atlas::new(cx.doc.source().clone(), encoding)?.window(self.start..end)?;
                let (mut text, errors) = (String::new(), window.chunk().errors().count());
                window.chunk().tokens().for_each(|token| token.push_lossy(&mut text));
                self.previews.insert(encoding, Preview { text: printable(&text).into(), errors });
            }
        }
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, _: &Document) {
        let scope = if self.guesses.weighed.is_some() { " · the bytes at the cursor" } else { "" };
        let area = canvas.pane(frame, &format!("{}{scope}", self.keys().title), Tone::Strong);
        let plain = canvas.theme.tone(Tone::Plain);
        if self.shown.is_empty() {
            let advice = "no such encoding; a path ending in .tbl loads a table";
            canvas.paragraphs(indented(area), &[Row::default().with(advice, Tone::Dim)]);
        }
        for (index, place) in self.list.places() {
            let encoding = self.shown[index];
            let Some(preview) = self.previews.get(&encoding) else { continue };
            let rank = if self.is_comparing { format!("{} ", index + 1) } else { String::new() };
            let x = self.list.draw_name(canvas, index, place, &format!("{rank}{encoding:14}"));
            let confidence = self.guesses.confidence_in(encoding).filter(|&it| it >= 0.01);
            let tone = if preview.errors > 0 { Tone::Bad } else { Tone::Dim };
            let mut facts = Row::default()
                .plain(format!("{:>4} ", confidence.map(chance).unwrap_or_default()))
                .with(format!("{:>4} invalid  ", preview.errors), tone);
            if self.is_comparing || area.width > 120 {
                facts = facts.with(format!("{:36}", encoding.about()), Tone::Dim);
            }
            let x = canvas.line(x, place.y, area.right(), &facts);
            let (x, first) =
                if self.is_comparing { (area.x + 3, place.y + 1) } else { (x, place.y) };
            let mut rest = preview.text.as_str();
            for y in first..place.bottom() {
                match y + 1 == place.bottom() {
                    true => _ = canvas.fit(x, y, area.right(), rest, plain),
                    false => rest = canvas.text(x, y, area.right(), rest, plain).1,
                }
            }
        }
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        match self.is_comparing {
            true => LastLine::hints(COMPARE_KEYS.hints()),
            false => LastLine::prompt("filter: ", &self.filter, PICKER_KEYS.hints()),
        }
    }
}
