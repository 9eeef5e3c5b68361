//! Grapheme clusters: the characters that a reader sees as one.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::GraphemeCursor;

use super::glyph::{Look, look};
use super::properties::code_points;
use super::row::{PhraseRow, Tone};
use crate::encoding::Token;
use crate::messages::phrase;

/// In bytes. A pile of marks higher than this is cut into several clusters.
const LONGEST: usize = 96;

/// Whether `next` belongs to the cluster so far. What is unsafe to print never does.
#[inline]
pub fn extends(cluster: &str, next: char) -> bool {
    let is_plain = |c: char| matches!(c, '\0'..='\u{2FF}' | 'Ѐ'..='ѿ' | 'ぁ'..='ゖ' | '一'..='鿿');
    let (Some(base), false) = (cluster.chars().next(), is_plain(next)) else { return false };
    let may_join = match look(next) {
        // After ASCII, a joiner joins nothing and should be seen; tags belong only in flags.
        Look::Invisible if matches!(next, '\u{200C}' | '\u{200D}') => !base.is_ascii(),
        Look::Invisible => base == '🏴' && next >= '\u{E0020}',
        look => matches!(look, Look::Mark | Look::Narrow | Look::Wide),
    };
    if !may_join || cluster.len() > LONGEST || !matches!(look(base), Look::Narrow | Look::Wide) {
        return false;
    }
    let mut joined = [0; LONGEST + 4];
    joined[..cluster.len()].copy_from_slice(cluster.as_bytes());
    let length = cluster.len() + next.encode_utf8(&mut joined[cluster.len()..]).len();
    let joined = std::str::from_utf8(&joined[..length]).unwrap_or_default();
    GraphemeCursor::new(cluster.len(), length, true).is_boundary(joined, 0) == Ok(false)
}

/// Rows on the cluster that holds `offset`, if it has several characters or NFC would change it.
pub fn rows(tokens: impl Iterator<Item = Token>, offset: u64) -> Vec<PhraseRow> {
    let mut cluster = String::new();
    for token in tokens {
        let joins = token.chars().next().is_some_and(|c| extends(&cluster, c));
        match (joins, token.offset > offset) {
            (false, true) => break,
            (false, false) => cluster.clear(),
            (true, _) => {}
        }
        cluster.extend(token.chars());
    }
    let composed: String = cluster.nfc().collect();
    let mut rows = Vec::new();
    if cluster.chars().nth(1).is_some() {
        rows.push(PhraseRow::labelled(phrase!("label-cluster")).plain(code_points(&cluster)));
    }
    if composed != cluster {
        let row = rows
            .pop()
            .map_or(PhraseRow::labelled(phrase!("label-normal-form")), |row| row.plain(" · "));
        rows.push(
            row.with(phrase!("bits-nfc-differs", composed = code_points(&composed)), Tone::Warning),
        );
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::Encoding;

    #[test]
    fn lists_a_clusters_code_points() {
        let row = |text: &str, offset| {
            let rows = rows(Encoding::UTF_8.tokens(text.as_bytes()), offset);
            rows.iter()
                .flat_map(|row| &row.spans)
                .map(|span| span.0.to_string())
                .collect::<String>()
        };
        assert_eq!(
            row("a👨\u{200D}👩\u{200D}👧b", 9),
            "cluster     U+1F468 U+200D U+1F469 U+200D U+1F467"
        );
        assert_eq!(row("ce\u{301}s", 1), "cluster     U+0065 U+0301 · NFC differs: U+00E9");
        assert_eq!(row("ce\u{301}s", 4), "");
    }
}
