//! Garbled characters that are meant. Code that mends mojibake quotes some (`'Ã©' => 'é'`), and the
//! table of an old font has codes of the same shapes (`("Ã¡", "ரா")`).

use super::changes::Change;
use crate::mojibake::channel::LOST;

const BOM: char = '\u{FEFF}';
/// What a string or a pattern stands between.
const QUOTES: [(char, char); 6] =
    [('\'', '\''), ('"', '"'), ('`', '`'), ('/', '/'), ('(', ')'), ('[', ']')];

/// Whether all `changes` to `text` are single characters that are quoted for their own sake.
pub fn is_quotation(text: &str, changes: &[Change]) -> bool {
    let beyond_ascii = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    let has_sound_text =
        beyond_ascii(text) > changes.iter().map(|it| beyond_ascii(it.seen)).sum::<usize>();
    let is_quoted = |&Change { before, repair, after, .. }: &Change| {
        let closes = |quotes: &(char, char)| after.starts_with(quotes.1);
        let is_enclosed = QUOTES.iter().any(|it| before.ends_with(it.0) && closes(it));
        match repair.parse() {
            // A real one has the text of a file after it, even where files were joined.
            Ok(BOM) => !before.is_empty() && (after.starts_with(' ') || QUOTES.iter().any(closes)),
            Ok(LOST) => is_enclosed,
            // With nothing sound beside it, it is as likely a garbled value: `"symbol": "â‚¬"`.
            Ok(_) => is_enclosed && has_sound_text,
            Err(_) => false,
        }
    };
    !changes.is_empty() && changes.iter().all(is_quoted)
}
