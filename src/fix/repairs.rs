//! Finds the mojibake in decoded text, as changes that are spelled the way its format wants.

use super::options::Options;
use crate::format::{self, Change, More, Scanned, Scanner, islands};
use crate::mojibake::{Field, Repair, Repairer};

/// Escaped mojibake in plain text is often there on purpose, as in code that repairs it.
const ESCAPED_CONFIDENCE: f64 = 0.5;

/// Which repairs are applied, and in which form.
#[derive(Clone, Copy)]
struct Choice {
    min_confidence: f64,
    guess: bool,
}

pub struct Repairs {
    /// `None` if the text is only to be decoded.
    repairer: Option<Repairer>,
    /// What escaped words show is no evidence for the text around them.
    for_escaped: Repairer,
    scanner: Option<Scanner>,
    /// Whether PHP strings and escapes count in a text without a scanner.
    has_islands: bool,
    choice: Choice,
}

impl Repairs {
    pub fn new(options: &Options, scanner: Option<Scanner>) -> Self {
        Self {
            repairer: options.repairs.then(|| Repairer::new(options.chain.clone())),
            for_escaped: Repairer::new(options.chain.clone()),
            scanner,
            has_islands: options.format.is_none_or(|format| !format.is("text")),
            choice: Choice { min_confidence: options.min_confidence, guess: options.guess },
        }
    }

    /// Exchanges what has been learned of the text so far.
    pub fn swap_repairer(&mut self, other: &mut Repairer) {
        self.repairer.iter_mut().for_each(|own| std::mem::swap(own, other));
    }

    /// The changes to the start of a text, in order, and what else that start holds.
    pub fn find(&mut self, text: &str, more: More) -> (Vec<Change<Repair>>, Scanned) {
        let Some(scanner) = &mut self.scanner else {
            let (changes, length) = self.in_running_text(text, more);
            return (changes, Scanned { length, ..Scanned::default() });
        };
        let scanned = scanner.scan(text, more);
        (self.in_fields(text, &scanned.fields), scanned)
    }

    pub fn in_fields(&mut self, text: &str, fields: &[format::Field]) -> Vec<Change<Repair>> {
        let (repairer, choice) = (&mut self.repairer, self.choice);
        format::changes_in(text, fields, |texts: &[Field]| {
            let repairs = repairer.iter_mut().flat_map(|it| it.repair_fields(texts));
            repairs.map(|(index, repair)| (index, choice.change(repair))).collect()
        })
    }

    fn in_running_text(&mut self, text: &str, more: More) -> (Vec<Change<Repair>>, usize) {
        let mut text = match more {
            More::Later => &text[..text.rfind(['\n', '\r']).map_or(0, |end| end + 1)],
            _ => text,
        };
        let mut strings = Vec::new();
        if self.has_islands {
            let unfinished;
            (strings, unfinished) = islands::php_strings(text, more != More::None);
            text = &text[..unfinished.unwrap_or(text.len())];
        }
        let blanked = (!strings.is_empty()).then(|| blank(text, &strings));
        let (repairs, mut length) = match &mut self.repairer {
            Some(it) => it.repair_text(blanked.as_deref().unwrap_or(text), more == More::Follows),
            None => (Vec::new(), text.len()),
        };
        strings.retain(|string| string.extent().start < length);
        length = length.max(strings.last().map_or(0, |last| last.extent().end));
        let mut changes = self.in_fields(text, &strings);
        let is_outside = |repair: &Repair| {
            let next = strings.partition_point(|it| it.extent().end <= repair.range.start);
            strings.get(next).is_none_or(|it| it.extent().start >= repair.range.end)
        };
        changes.extend(repairs.into_iter().filter(is_outside).map(|it| self.choice.change(it)));
        if self.has_islands && self.repairer.is_some() {
            let escaped = self.in_escaped_words(&blanked.as_deref().unwrap_or(text)[..length]);
            changes.extend(escaped);
        }
        changes.sort_by_key(|change| change.range.start);
        (changes, length)
    }

    fn in_escaped_words(&mut self, text: &str) -> Vec<Change<Repair>> {
        format::changes_in(text, &islands::escaped_words(text), |texts: &[Field]| {
            let doubt = |(index, repair): (usize, Repair)| {
                let confidence = repair.confidence.min(ESCAPED_CONFIDENCE);
                (index, self.choice.change(Repair { confidence, ..repair }))
            };
            self.for_escaped.repair_fields(texts).into_iter().map(doubt).collect()
        })
    }
}

/// The text with spaces for some of its fields, which are repaired on their own.
fn blank(text: &str, fields: &[format::Field]) -> String {
    let mut blanked = String::with_capacity(text.len());
    for extent in fields.iter().map(format::Field::extent) {
        blanked.push_str(&text[blanked.len()..extent.start]);
        blanked.extend(std::iter::repeat_n(' ', extent.len()));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked
}

impl format::Reason for Repair {
    fn covers(&self, other: &Self) -> bool {
        let is_whole = !other.lossy && other.guess.is_none();
        is_whole && self.chain == other.chain && self.confidence <= other.confidence
    }
}

impl Choice {
    fn change(self, mut repair: Repair) -> Change<Repair> {
        let (mut text, mut texts) = (std::mem::take(&mut repair.replacement), Vec::new());
        if let Some(guess) = &mut repair.guess {
            let likeliest = std::mem::take(&mut guess.replacement);
            texts.push(match self.guess {
                true => (std::mem::replace(&mut text, likeliest), false),
                false => (likeliest, true),
            });
            texts.extend(guess.runners_up.drain(..).map(|text| (text, true)));
        }
        texts.extend(repair.alternatives.drain(..).map(|text| (text, false)));
        Change {
            range: repair.range.clone(),
            text,
            alternatives: texts,
            applied: repair.confidence >= self.min_confidence,
            reasons: vec![repair],
            field: None,
        }
    }
}
