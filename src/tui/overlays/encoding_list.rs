//! Encodings, each with what it makes of some bytes. Typing filters them.

use ratatui::layout::Rect;

use crate::encoding::Encoding;
use crate::explain::{Row, Tone, printable};
use crate::tui::paint::{Canvas, padded};
use crate::tui::widgets::ListCursor;
use crate::tui::words::{self, say};
use crate::workbench::readings::Reading;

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
/// A wider list also says who uses each encoding.
const NARROWEST_WITH_ABOUT: u16 = 120;

/// Those of `ranked` that a filter lets through. One that it names in full comes first.
pub fn filtered(ranked: impl Iterator<Item = Encoding>, filter: &str) -> Vec<Encoding> {
    let filter = filter.trim().to_lowercase();
    let is_own_name = |row: &&(&str, &str)| !filter.is_ascii() && row.0.contains(&filter);
    let words: Vec<&str> = OWN_NAMES.iter().filter(is_own_name).map(|row| row.1).collect();
    let exact = filter.parse::<Encoding>().ok();
    let matches = |it: &Encoding| {
        exact == Some(*it)
            || words.iter().chain([&filter.as_str()]).any(|word| it.matches_filter(word))
            || !filter.is_ascii() && words::about(*it).contains(&filter)
    };
    let mut shown: Vec<_> = ranked.filter(matches).collect();
    shown.sort_by_key(|&encoding| exact != Some(encoding));
    shown
}

pub fn draw_entry(
    canvas: &mut Canvas,
    list: &ListCursor,
    (index, place): (usize, Rect),
    reading: &Reading,
    confidence: Option<f64>,
) {
    let x = list.draw_name(canvas, index, place, &format!("{:14}", reading.encoding));
    let errors = match reading.errors {
        0 => String::new(),
        count => say!("count-invalid", count),
    };
    let mut row = Row::default()
        .plain(format!(
            "{:>4} ",
            confidence.filter(|&it| it >= 0.01).map(words::chance).unwrap_or_default()
        ))
        .with(padded(&errors, 12), Tone::Bad);
    if place.width > NARROWEST_WITH_ABOUT {
        row = row.with(padded(&words::about(reading.encoding), 40), Tone::Dim);
    }
    canvas.line(x, place.y, place.right(), &row.plain(printable(&reading.text)));
}
