//! Makes edits to the input's bytes out of its decoding and the changes to its decoded text.

use std::ops::Range;

use memchr::{memchr_iter, memrchr2};

use super::cut_short::completions;
use super::edit::{Alternative, Cause, Edit};
use super::options::{OnError, Options};
use super::reason::Reason;
use super::summary::Summary;
use crate::diagnosis::decode::{Kind, Piece, Pieces};
use crate::encoding::Encoding;
use crate::format::Change;

/// Without `--guess`, only so many cut characters are given guesses to show.
const GUESSED_UNASKED: u64 = 1000;
/// A wrong length in a PHP string that is otherwise sound has some cause that cannot be seen.
const STALE_LENGTH_CONFIDENCE: f64 = 0.5;

/// A line and a column, as `check` counts them.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub line: u64,
    pub column: u64,
}

impl Cursor {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn advance(&mut self, text: &[u8], over: Range<usize>) {
        let passed = &text[over.clone()];
        let mut tail = passed;
        if let Some(last) = memrchr2(b'\n', b'\r', passed) {
            let is_lone = |at: &usize| text.get(over.start + at + 1) != Some(&b'\n');
            let returns = memchr_iter(b'\r', passed).filter(is_lone).count();
            self.line += (memchr_iter(b'\n', passed).count() + returns) as u64;
            (self.column, tail) = (1, &passed[last + 1..]);
        }
        self.column += tail.iter().filter(|&&byte| !(0x80..0xC0).contains(&byte)).count() as u64;
    }
}

/// An edit to decoded text. Its range counts from the start of the text at hand.
pub fn of_change(change: Change<Reason>, text: &str, options: &Options) -> Edit {
    let Change { range, reasons, .. } = change;
    let repairs = || reasons.iter().filter_map(Reason::repair);
    let cause = match (repairs().next(), reasons.last()) {
        (Some(repair), _) => Cause::Mojibake(repair.chain.clone()),
        (None, Some(&Reason::Cleanup(kind))) => Cause::Cleanup(kind),
        (None, _) => Cause::Length,
    };
    let restorable = repairs().filter_map(|it| it.guess.as_ref()).map(|it| it.restored).sum();
    let alternative = |(text, guessed)| Alternative { text, guessed, doubtful: None };
    Edit {
        confidence: repairs().map(|it| it.confidence).fold(1.0, f64::min),
        lossy: repairs().any(|it| it.lossy),
        guessed: options.guess && restorable > 0,
        restorable,
        applied: change.applied || reasons.is_empty(),
        alternatives: change.alternatives.into_iter().map(alternative).collect(),
        field: change.field,
        cell: change.cell,
        ..Edit::of_text(text, range, change.text, cause)
    }
}

/// Composes the edits of one block.
pub struct Composer<'a> {
    pub options: &'a Options,
    pub target: Encoding,
    /// The block's text, and its offset in all of the text.
    pub text: &'a str,
    pub text_base: u64,
    /// The input from the block's start, and the offset of that.
    pub bytes: &'a [u8],
    pub base: u64,
    pub pieces: &'a mut Pieces,
    pub summary: &'a mut Summary,
    /// Whether the encodings of the pieces are guesses.
    pub is_guess: bool,
    /// The chance that bytes which are invalid as they were read are no text in any other encoding.
    pub confidence_of_loss: f64,
}

impl Composer<'_> {
    /// `changes` are edits to the text, in order. One that overlaps an earlier one is dropped.
    pub fn compose(mut self, changes: Vec<Edit>) -> Vec<Edit> {
        let (mut edits, mut taken) = (Vec::with_capacity(changes.len()), Vec::new());
        for change in changes {
            let in_text = self.text_base + change.range.start..self.text_base + change.range.end;
            if in_text.start < self.pieces.text_offset {
                continue;
            }
            self.take_until(in_text.start, &mut taken);
            edits.extend(taken.drain(..).filter_map(|piece| self.of_piece(piece)));
            let start = self.pieces.offset;
            self.take_until(in_text.end, &mut taken);
            let change =
                Edit { range: start..self.pieces.offset, text_offset: in_text.start, ..change };
            match self.merged(change, &taken) {
                Some(edit) => edits.push(edit),
                None => edits.extend(taken.drain(..).filter_map(|piece| self.of_piece(piece))),
            }
            taken.clear();
        }
        taken.reserve(self.pieces.waiting.len());
        self.take_until(self.text_base + self.text.len() as u64, &mut taken);
        edits.reserve(taken.len());
        edits.extend(taken.into_iter().filter_map(|piece| self.of_piece(piece)));
        edits
    }

    fn take_until(&mut self, at: u64, taken: &mut Vec<Piece>) {
        self.pieces.take_until(at, self.bytes, self.base, taken);
        let is_lost = |piece: &Piece| matches!(piece.kind, Kind::Invalid(_) | Kind::CutShort);
        if self.options.on_error == OnError::Replace && taken.iter().any(is_lost) {
            let confidence = &mut self.summary.grounds.confidence;
            *confidence = confidence.min(self.confidence_of_loss);
        }
        for piece in taken.iter().filter(|piece| piece.kind == Kind::Decoded) {
            let (encoding, grounds) = (piece.decoder.encoding(), &mut self.summary.grounds);
            if encoding != self.target {
                grounds.confidence = grounds.confidence.min(piece.confidence);
                grounds.is_guess |= self.is_guess;
                self.summary.is_converted = true;
            }
            self.summary.note_encoding(encoding);
        }
    }

    /// One edit for a change and the pieces under it, unless the pieces say it better alone.
    fn merged(&self, mut change: Edit, pieces: &[Piece]) -> Option<Edit> {
        if pieces.iter().any(|it| matches!(it.kind, Kind::Invalid(_) | Kind::CutShort)) {
            let repairs =
                change.applied && change.text != change.seen && change.cause != Cause::Length;
            let needs_length = change.cause == Cause::Length && change.text != change.seen;
            if self.options.on_error != OnError::Replace || !repairs && !needs_length {
                return None;
            }
            change.lossy = true;
        }
        let is_foreign =
            |it: &&Piece| it.kind == Kind::Decoded && it.decoder.encoding() != self.target;
        let foreign = pieces.iter().find(is_foreign);
        if self.target != Encoding::UTF_8 {
            let is_writable = self.target.encode(&change.text).is_ok();
            return (is_writable && change.cause != Cause::Length).then_some(change);
        }
        let Some(foreign) = foreign else {
            if change.cause == Cause::Length && !change.lossy {
                change.confidence = STALE_LENGTH_CONFIDENCE;
                change.applied = self.options.min_confidence <= STALE_LENGTH_CONFIDENCE;
            }
            return Some(change);
        };
        let encoding = foreign.decoder.encoding();
        change.decoded_from = Some(encoding);
        if change.applied {
            let confidence = change.confidence.min(foreign.confidence);
            let cause = Some(change.cause).filter(|it| *it != Cause::Length);
            let cause = cause.unwrap_or(Cause::Encoding(encoding));
            return Some(Edit { confidence, cause, ..change });
        }
        // The bytes must be decoded in any case, so the doubtful repair can only be offered.
        let doubtful = Some((change.cause, change.confidence));
        let offer = Alternative { text: change.text, guessed: change.guessed, doubtful };
        Some(Edit {
            text_offset: change.text_offset,
            decoded_from: Some(encoding),
            confidence: foreign.confidence,
            alternatives: vec![offer],
            field: change.field,
            cell: change.cell,
            held_back: change.held_back,
            ..Edit::new(change.range, change.seen.clone(), change.seen, Cause::Encoding(encoding))
        })
    }

    fn of_piece(&self, piece: Piece) -> Option<Edit> {
        let encoding = piece.decoder.encoding();
        if piece.kind == Kind::Decoded && encoding == self.target {
            return None;
        }
        let at = |offset: u64| (offset - self.text_base) as usize;
        let seen = &self.text[at(piece.text.start)..at(piece.text.end)];
        let edit = |text: &str, cause| Edit {
            text_offset: piece.text.start,
            decoded_from: (encoding != self.target).then_some(encoding),
            confidence: piece.confidence,
            ..Edit::new(piece.bytes(), seen.to_owned(), text.to_owned(), cause)
        };
        let loss = |cause| {
            let is_writable = self.target == Encoding::UTF_8 || self.target.encode(seen).is_ok();
            let applied = self.options.on_error == OnError::Replace && is_writable;
            Edit { lossy: true, applied, ..edit(seen, cause) }
        };
        Some(match &piece.kind {
            Kind::Decoded => edit(seen, Cause::Encoding(encoding)),
            Kind::Doubtful(text) => {
                Edit { applied: false, ..edit(text, Cause::Encoding(encoding)) }
            }
            Kind::Invalid(reason) => loss(Cause::Invalid(*reason)),
            Kind::CutShort => self.with_guesses(
                loss(Cause::CutShort),
                &self.text[..at(piece.text.start)],
                encoding,
            ),
        })
    }

    fn with_guesses(&self, mut edit: Edit, before: &str, encoding: Encoding) -> Edit {
        if !self.options.guess && self.summary.invalid >= GUESSED_UNASKED {
            return edit;
        }
        let at = |offset: u64| (offset - self.base) as usize;
        let bytes = &self.bytes[at(edit.range.start)..at(edit.range.end)];
        let guess = |c: char| Alternative { text: c.into(), guessed: true, doubtful: None };
        edit.alternatives = completions(before, bytes, encoding).into_iter().map(guess).collect();
        edit.restorable = usize::from(!edit.alternatives.is_empty());
        if self.options.guess && edit.restorable > 0 {
            (edit.text, edit.guessed, edit.applied) =
                (edit.alternatives.remove(0).text, true, true);
        }
        edit
    }
}
