//! A comparison in one sentence.

use super::{Cause, Comparison, Difference, Kind, Side};
use crate::encoding::Encoding;
use crate::messages::{Phrase, phrase};

impl Comparison {
    /// Such as `the same text; B is GBK`, or `they look the same; B has a BOM and CRLF`.
    pub fn verdict(&self) -> String {
        self.phrase().to_string()
    }

    pub fn phrase(&self) -> Phrase {
        let has = |kind| self.tallies.iter().any(|tally| tally.first.cause.kind == kind);
        let mut clauses = vec![match &self.unaligned {
            _ if self.same_bytes && self.same_text => phrase!("diff-same-bytes"),
            _ if self.same_bytes => phrase!("diff-read-otherwise"),
            _ if self.same_text => phrase!("diff-same-text"),
            Some([from, _]) => match self.reading.text {
                Some(_) if from.line > 1 => {
                    phrase!("diff-unaligned-line", line = from.line.to_string())
                }
                None if from.range.start > 0 => {
                    phrase!("diff-unaligned-byte", offset = from.range.start.to_string())
                }
                _ => phrase!("diff-unaligned"),
            },
            None if has(Kind::Content) => self.changes(),
            None if has(Kind::Mojibake) => phrase!("diff-but-mojibake"),
            None => phrase!("diff-same-look"),
        }];
        clauses.extend(self.encodings_clause());
        if self.tallies.iter().any(|tally| tally.first.cause == Cause::SPELLING) {
            clauses.push(phrase!("diff-they-use", what = Cause::SPELLING.noun(1)));
        }
        for side in [Side::A, Side::B] {
            let own = self.tallies.iter().filter(|tally| tally.first.cause.holder == Some(side));
            let mut own: Vec<_> = own.collect();
            own.sort_by_key(|tally| tally.first.cause.kind as u8);
            let mut nouns: Vec<_> = own.iter().map(|it| it.first.cause.noun(it.count)).collect();
            clauses.extend(nouns.pop().map(|last| match nouns.is_empty() {
                true => held_by(side, last),
                false => held_by(side, phrase!("diff-and", most = Phrase::list(nouns), last)),
            }));
        }
        Phrase::clauses(clauses)
    }

    fn changes(&self) -> Phrase {
        let content = self.tallies.iter().filter(|tally| tally.first.cause.kind == Kind::Content);
        let count: u64 = content.map(|tally| tally.count).sum();
        // Scripts read this sentence, so its number has no separators.
        let digits = count.to_string();
        match self.reading.text {
            Some(_) => phrase!("diff-text-differs", count, digits),
            None => phrase!("diff-bytes-differ", count, digits),
        }
    }

    fn encodings_clause(&self) -> Option<Phrase> {
        let is_plain = |it: Encoding| it == Encoding::UTF_8 || it.name() == "US-ASCII";
        let only = |side: &str, encoding: Encoding| phrase!("diff-one-is", side, encoding);
        let both = |a: Phrase, b: Phrase| phrase!("diff-each-is", a, b);
        let binary = phrase!("diff-binary");
        Some(match self.encodings() {
            [None, Some(b)] => both(binary, b.into()),
            [Some(a), None] => both(a.into(), binary),
            _ if self.reading.text.is_none_or(|[a, b]| a == b) => return None,
            [Some(a), Some(b)] if is_plain(a) => only("B", b),
            [Some(a), Some(b)] if is_plain(b) => only("A", a),
            [a, b] => both(a?.into(), b?.into()),
        })
    }
}

fn held_by(side: Side, what: Phrase) -> Phrase {
    phrase!("diff-has", side = format!("{side:?}"), what)
}

impl Difference {
    /// Such as `B has a no-break space`, `only in A` or `changed`.
    pub fn sentence(&self) -> String {
        self.phrase().to_string()
    }

    pub fn phrase(&self) -> Phrase {
        match (self.cause.holder, self.places.each_ref().map(|place| place.range.is_empty())) {
            (Some(side), _) => held_by(side, self.cause.noun(1)),
            _ if self.cause != Cause::CONTENT => self.cause.noun(1),
            (None, [true, _]) => phrase!("diff-only-in", side = "B"),
            (None, [_, true]) => phrase!("diff-only-in", side = "A"),
            (None, _) => phrase!("diff-changed"),
        }
    }
}
