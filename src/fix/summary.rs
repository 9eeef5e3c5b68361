//! What all of an input's edits come to.

use super::causes::Causes;
use super::edit::{Block, Cause};
use crate::confidence::Grounds;
use crate::encoding::Encoding;

#[derive(Clone, Debug)]
pub struct Summary {
    /// What the input was read as: several if it mixes them, none if it is plain ASCII.
    pub encodings: Vec<Encoding>,
    /// Whether the applied edits change any byte.
    pub changed: bool,
    /// Whether some of its bytes are in another encoding than the target.
    pub is_converted: bool,
    /// Whether the input has lost something for good, now or earlier.
    pub lossy: bool,
    /// How many places of mojibake the applied edits repair or report.
    pub repairs: u64,
    /// How many places they clean up.
    pub cleanups: u64,
    /// How many places have bytes that no reading makes text of.
    pub invalid: u64,
    /// How many declarations are updated.
    pub declarations: u64,
    /// How many edits are too doubtful to apply, and the highest confidence among them.
    pub doubtful: u64,
    pub likeliest_doubt: f64,
    /// How many lost characters can be guessed, or have been.
    pub restorable: u64,
    pub causes: Causes,
    /// What a replaced file would rest on.
    pub grounds: Grounds,
}

impl Summary {
    pub(super) fn new(threshold: f64) -> Self {
        Self {
            encodings: Vec::new(),
            changed: false,
            is_converted: false,
            lossy: false,
            repairs: 0,
            cleanups: 0,
            invalid: 0,
            declarations: 0,
            doubtful: 0,
            likeliest_doubt: 0.0,
            restorable: 0,
            causes: Causes::default(),
            grounds: Grounds { threshold, ..Grounds::CERTAIN },
        }
    }

    /// Whether a user who asked for a check should look at the input.
    pub fn is_damaged(&self) -> bool {
        self.changed || self.lossy || self.invalid > 0
    }

    /// Whether bytes of another encoding are decoded, and nothing else is wrong.
    pub fn is_only_converted(&self) -> bool {
        self.repairs + self.cleanups + self.invalid == 0 && self.is_converted
    }

    pub(super) fn note_encoding(&mut self, encoding: Encoding) {
        if self.encodings.contains(&encoding) {
            return;
        }
        // A word that needs a superset does not make a mix.
        let is_part_of = |part: Encoding, whole: Encoding| {
            whole != Encoding::UTF_8 && part.wider().any(|it| it == whole)
        };
        match self.encodings.iter().position(|&it| is_part_of(it, encoding)) {
            Some(narrower) => self.encodings[narrower] = encoding,
            None if encoding == Encoding::UTF_8 => self.encodings.insert(0, encoding),
            None if self.encodings.iter().any(|&it| is_part_of(encoding, it)) => {}
            None => self.encodings.push(encoding),
        }
    }

    /// Takes over how a part of the input was read. Its edits are added with their block.
    pub(super) fn add_reading(&mut self, part: &Self) {
        part.encodings.iter().for_each(|&encoding| self.note_encoding(encoding));
        self.is_converted |= part.is_converted;
        self.grounds.is_guess |= part.grounds.is_guess;
        self.grounds.confidence = self.grounds.confidence.min(part.grounds.confidence);
    }

    pub(super) fn add(&mut self, block: &Block) {
        for edit in &block.edits {
            if let Some((_, _, confidence)) = edit.doubt() {
                self.doubtful += 1;
                // No threshold takes an edit that is held back.
                if edit.held_back.is_none() {
                    self.likeliest_doubt = self.likeliest_doubt.max(confidence);
                }
            }
            self.invalid += u64::from(edit.is_of_invalid_bytes());
            if !edit.applied {
                continue;
            }
            self.causes.add(edit, block.offset);
            let changes = (!self.changed || edit.lossy) && block.is_changed_by(edit);
            self.changed |= changes;
            self.lossy |= edit.lossy;
            self.grounds.is_lossy |= edit.lossy && changes;
            self.repairs += u64::from(matches!(edit.cause, Cause::Mojibake(_)));
            self.cleanups += u64::from(matches!(edit.cause, Cause::Cleanup(_)));
            self.declarations += u64::from(edit.cause == Cause::Declaration);
            self.restorable += edit.restorable as u64;
        }
    }
}
