//! The shortlist of mistakes that garble ASCII too.

use crate::detect::priors::{self, Layout};
use crate::encoding::Encoding;
use crate::language::char_cost;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::edited::GappedText;
use crate::mojibake::channel::misreadings::{READERS, Suspect, WRITERS};
use crate::mojibake::channel::recover_bytes::{Kind, recover};
use crate::mojibake::channel::wide::{is_marked, is_odd_control, undo};

const UTF_16: [Encoding; 2] = [Encoding::UTF_16LE, Encoding::UTF_16BE];
/// How many characters are enough to rule a mistake out.
const ENOUGH: usize = 24;
/// The rarity of such damage, besides that of what it was written in: with the controls that are
/// its sign, as UTF-16 that was never 8-bit text, and with no sign of having been wide or shifted.
const MARKED: f32 = 0.0;
pub const SWAPPED: f32 = 10.0;
const UNMARKED: f32 = 20.0;
/// The encodings that cost more to write in are not tried behind UTF-16.
const RAREST_WRITER: f32 = 3.0;
/// Rarer readers are not tried on wide text.
const RAREST_READER: f32 = 6.0;
/// Text with no control in it must be this odd to be taken for UTF-16.
const ODD_ENOUGH: f32 = 40.0;

/// The mistakes that make the start of `text` look better at a glance.
pub fn suspects(text: &str, excess: f32) -> Vec<Suspect> {
    let start = &text[..text.char_indices().nth(ENOUGH).map_or(text.len(), |(at, _)| at)];
    let mut suspects = Vec::new();
    let is_wide = |c: char| c >= '\u{900}';
    let is_marked = is_marked(text);
    if start.chars().filter(|&c| is_wide(c)).count() * 5 >= start.chars().count() * 4
        && !text.contains(' ')
    {
        for (read, other) in UTF_16.into_iter().zip(UTF_16.into_iter().rev()) {
            suspects.push((Mistake { written: other, read }, SWAPPED));
            let is_text = |unit: u16| !unit.to_le_bytes().into_iter().any(is_odd_control);
            let writers = WRITERS.iter().filter(|(_, prior)| prior.bits <= RAREST_WRITER);
            if start.encode_utf16().all(is_text) {
                suspects.extend(writers.map(|&(written, prior)| {
                    (Mistake { written, read }, SWAPPED + 2.0 * prior.bits)
                }));
            }
        }
    }
    if is_marked || excess > ODD_ENOUGH {
        let readers = READERS.iter().filter(|reader| reader.rarities[0] <= RAREST_READER);
        let mut recovered = Vec::new();
        let covers = |read: &Encoding| {
            recover(GappedText::of(text), *read, false, &mut recovered);
            recovered.iter().all(|cell| cell.kind != Kind::Foreign)
        };
        let readers = readers.filter(|reader| !reader.is_double_byte).map(|reader| reader.encoding);
        let read = readers.into_iter().find(covers).or(is_marked.then_some(Encoding::UTF_8));
        let writers = priors::ALL.iter().filter(|prior| match prior.layout {
            Layout::Wide => is_marked || UTF_16.contains(&prior.encoding),
            Layout::SevenBit => text.contains("\x1B$"),
            Layout::Ebcdic => is_marked || text.contains('@'),
            Layout::Extended => false,
        });
        let bits = if is_marked { MARKED } else { UNMARKED };
        let mistake = |prior: &priors::Prior| {
            Some((Mistake { written: prior.encoding, read: read? }, bits + prior.bits))
        };
        suspects.extend(writers.filter_map(mistake));
    }
    let price = |text: &str| text.chars().map(char_cost).sum::<f32>();
    let before = if suspects.is_empty() { 0.0 } else { price(start) };
    suspects.retain(|&(mistake, bits)| {
        let after = undo(start, mistake, start.len() < text.len());
        after.is_some_and(|(after, _)| {
            price(&after) + (bits + SWAPPED) / 2.0 < before + 2.0 * after.chars().count() as f32
        })
    });
    let suspect = |(mistake, rarity)| Suspect { mistake, rarity, languages: None };
    suspects.into_iter().map(suspect).collect()
}
