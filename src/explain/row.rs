//! A line of text in several tones, such as one of the bit pane.

use unicode_width::UnicodeWidthStr;

use crate::messages::{Locale, Phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    /// Marker bits and asides.
    Dim,
    /// A payload field, numbered from the lowest bits; it keeps its colour from row to row.
    Field(usize),
    /// What breaks the rule.
    Bad,
    /// Valid, but worth a look.
    Warning,
    /// Put right.
    Good,
}

#[derive(Clone, Debug, Default)]
pub struct Spans<T> {
    pub spans: Vec<(T, Tone)>,
}

/// A line that is ready to be shown.
pub type Row = Spans<String>;
/// A line that the front end is still to word.
pub type PhraseRow = Spans<Phrase>;

const LABEL_WIDTH: usize = 12;

impl<T> Spans<T> {
    #[must_use]
    pub fn with(mut self, text: impl Into<T>, tone: Tone) -> Self {
        self.spans.push((text.into(), tone));
        self
    }

    #[must_use]
    pub fn plain(self, text: impl Into<T>) -> Self {
        self.with(text, Tone::Plain)
    }
}

impl Row {
    pub fn labelled(label: impl AsRef<str>) -> Self {
        let label = label.as_ref();
        let gap = LABEL_WIDTH.saturating_sub(label.width()).max(1);
        Self::default().plain(format!("{label}{:gap$}", ""))
    }

    /// The row without its tones.
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.0.as_str()).collect()
    }
}

impl PhraseRow {
    pub fn labelled(label: impl Into<Phrase>) -> Self {
        Self::default().plain(Phrase::Padded(Box::new(label.into()), LABEL_WIDTH))
    }

    pub fn worded(&self, locale: Locale) -> Row {
        Row { spans: self.spans.iter().map(|(text, tone)| (locale.word(text), *tone)).collect() }
    }

    /// Bytes in binary, apart by spaces. `tone` is asked for each bit, counted from the left.
    #[must_use]
    pub fn bits(mut self, bytes: &[u8], tone: impl Fn(usize) -> Tone) -> Self {
        for index in 0..8 * bytes.len() {
            if index > 0 && index % 8 == 0 {
                self = self.plain(" ");
            }
            let bit = if bytes[index / 8] << (index % 8) & 0x80 == 0 { '0' } else { '1' };
            match self.spans.last_mut() {
                Some((Phrase::Verbatim(text), last)) if *last == tone(index) => text.push(bit),
                _ => self.spans.push((bit.into(), tone(index))),
            }
        }
        self
    }

    /// Carets under the bits of [`Self::bits`] that `is_marked` picks, for screens without colour.
    pub fn carets(byte_count: usize, is_marked: impl Fn(usize) -> bool) -> Self {
        let under = |byte: usize| {
            (0..8).map(|bit| if is_marked(8 * byte + bit) { '^' } else { ' ' }).collect()
        };
        let bytes: Vec<String> = (0..byte_count).map(under).collect();
        Self::labelled("").with(bytes.join(" ").trim_end(), Tone::Bad)
    }
}

/// Bytes as `11100100 10111000`.
pub fn binary(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:08b}")).collect::<Vec<_>>().join(" ")
}
