//! A container's transcript: one line for each of its texts, with the text's place before a tab.
//!
//! Columns are told from places: `People!B7` is in `People!B`, and `NAME[12]` is in `NAME`.

use super::constraints::Constraints;
use super::escaping::{Escaping, Spelling};
use super::lexer::{LOOKAHEAD, Lexer, Step, until_line_end};

/// The end of the name that a transcript goes by. No file on disk is expected to have it.
pub const EXTENSION: &str = "mojiscope-transcript";
/// In bytes. A lexer must see a whole place at once.
pub const LONGEST_PLACE: usize = LOOKAHEAD / 2;

static TEXT: Escaping = Escaping::without_escapes(|c| Spelling::plain_unless("\r\n\0".contains(c)));

/// Why a text must stay as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    /// Follows the text's place.
    pub mark: &'static str,
    pub reason: &'static str,
}

impl Pin {
    pub const SHEET_NAME: Self = Self {
        mark: " (sheet name)",
        reason: "formulas refer to a sheet by its name; rename it in the spreadsheet",
    };
    pub const HEADING: Self = Self {
        mark: " (table heading)",
        reason: "a table's column has this name; retype it in the spreadsheet",
    };
    pub const IN_FORMULA: Self =
        Self { mark: " (quoted in a formula)", reason: "a formula looks for this very text" };
    pub const RESTATED: Self = Self {
        mark: " (restated)",
        reason: "the cell has a second value or a phonetic guide; retype it in the spreadsheet",
    };
    const ALL: [Self; 4] = [Self::SHEET_NAME, Self::HEADING, Self::IN_FORMULA, Self::RESTATED];

    fn of(place: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|pin| place.ends_with(pin.mark.as_bytes()))
    }
}

/// The column that a place is in: the place without its number.
pub fn column_of(place: &str) -> &str {
    let place = &place[..place.len() - Pin::of(place.as_bytes()).map_or(0, |pin| pin.mark.len())];
    let is_digit = |c: char| c.is_ascii_digit();
    let unindexed =
        place.strip_suffix(']').and_then(|it| it.trim_end_matches(is_digit).strip_suffix('['));
    unindexed.unwrap_or_else(|| place.trim_end_matches(is_digit).trim_end())
}

#[derive(Clone, Default)]
struct Transcript {
    place: Vec<u8>,
    is_in_text: bool,
}

pub fn lexer(_head: &str) -> Box<dyn Lexer> {
    Box::new(Transcript::default())
}

impl Lexer for Transcript {
    fn step(&mut self, rest: &[u8]) -> Step {
        if self.is_in_text {
            let step = until_line_end(rest);
            self.is_in_text = !matches!(step, Step::Close(_));
            return step;
        }
        let near = &rest[..rest.len().min(LOOKAHEAD)];
        match memchr::memchr2(b'\t', b'\n', near) {
            Some(at) if near[at] == b'\t' => {
                near[..at].clone_into(&mut self.place);
                self.is_in_text = true;
                Step::Open(at + 1, &TEXT)
            }
            line_end => Step::Pass(line_end.map_or(near.len(), |at| at + 1)),
        }
    }

    fn name(&self) -> Option<(String, bool)> {
        Some((column_of(&String::from_utf8_lossy(&self.place)).to_owned(), true))
    }

    fn constraints(&self) -> Option<Constraints> {
        let pinned = Some(Pin::of(&self.place)?.reason);
        Some(Constraints { pinned, ..Constraints::default() })
    }
}

/// Follows a transcript that comes in pieces, to tell the place of the line at hand.
#[derive(Default)]
pub struct PlaceTracker {
    /// The start of the line that the last byte was in.
    line: Vec<u8>,
    has_line_ended: bool,
}

impl PlaceTracker {
    pub fn advance(&mut self, bytes: &[u8]) {
        let Some((&last, before)) = bytes.split_last() else { return };
        let start = memchr::memrchr(b'\n', before).map(|at| at + 1);
        if std::mem::replace(&mut self.has_line_ended, last == b'\n') || start.is_some() {
            self.line.clear();
        }
        let room = LOOKAHEAD.saturating_sub(self.line.len());
        self.line.extend(bytes[start.unwrap_or(0)..].iter().take(room));
    }

    pub fn place(&self) -> String {
        let place = self.line.split(|&byte| byte == b'\t').next().unwrap_or_default();
        let mark = Pin::of(place).map_or(0, |pin| pin.mark.len());
        String::from_utf8_lossy(&place[..place.len() - mark]).into_owned()
    }
}

#[test]
fn a_place_is_known_however_the_transcript_is_cut() {
    let text = b"S!A1\tone\nS!B22 (table heading)\ttwo\n";
    for cut in 0..text.len() {
        let mut tracker = PlaceTracker::default();
        [&text[..cut], &text[cut..]].into_iter().for_each(|part| tracker.advance(part));
        assert_eq!(tracker.place(), "S!B22");
    }
    let columns = ["S2!B22 (table heading)", "NAME2[7]", "paragraph 3", "title"].map(column_of);
    assert_eq!(columns, ["S2!B", "NAME2", "paragraph", "title"]);
}
