//! Takes an input through repair in batches, and gives each batch's edits.

use super::cleanups;
use super::compose::{self, Composer, Cursor};
use super::edit::{Block, Edit, Warning};
use super::fields::Fields;
use super::finder::FindError;
use super::folds::Folds;
use super::ignored::Ignored;
use super::options::Options;
use super::plan::Plan;
use super::reason::{self, Reason};
use super::repairs;
use super::summary::Summary;
use super::verify::Verifier;
use crate::detect::Basis;
use crate::diagnosis::decode::{Batch, Batches, Decoded};
use crate::diagnosis::{Damage, Divider, HEAD, Places, Rereader, SMALL_INPUT};
use crate::encoding::Encoding;
use crate::format::{Change, More, Scanned};
use crate::source::Buffered;

/// One long value may hold very many texts, whose repairs must not all be in memory at once.
const TEXTS_AT_A_TIME: usize = 32 << 10;
/// For one batch.
const MOST_WARNINGS: usize = 20;

pub struct TextPass {
    pub plan: Plan,
    batches: Batches,
    /// The input from the start of the next block.
    bytes: Vec<u8>,
    decoded: Decoded,
    divider: Divider,
    /// `None` if the text is only to be decoded.
    damage: Option<Damage>,
    /// Where the diagnosis may ask for edits, and the length of the input that it has seen. What
    /// comes after that is diagnosed as it comes.
    places: Places,
    diagnosed: u64,
    /// Whether the user has been told that the diagnosis rests on a sample.
    has_told_of_sample: bool,
    cursor: Cursor,
    folds: Folds,
    fields: Fields,
    ignored: Ignored,
    verifier: Verifier,
}

impl TextPass {
    pub fn new(mut input: Buffered, head: &[u8], options: &Options) -> Result<Self, FindError> {
        let folds = Folds::join_characters(&mut input, head, options)?;
        let head = if folds.is_empty() { head } else { &input.source.read(0, HEAD)? };
        let (plan, mut decoding) = Plan::new(&input, head, options)?;
        let divider = Divider::new(options.format, plan.format, &plan.head);
        let verifier = Verifier::new(&input.source, head, &plan, options)?;
        let mut damage = options
            .repairs
            .then(|| Damage::new(options.chain.clone()).knowing(options.evidence.clone()));
        let (mut places, mut diagnosed) = (Places::EVERYWHERE, 0);
        if let Some(damage) = &mut damage
            && !(divider.is_running_text() && damage.check_for_wide(&plan.head))
            && !damage.is_given()
            && input.source.size() > SMALL_INPUT as u64
        {
            places = Rereader { source: &input.source, decoding: &mut decoding, divider: &divider }
                .diagnose(damage)?;
            diagnosed = input.source.size();
        }
        Ok(Self {
            fields: Fields::new(&options.fields),
            ignored: Ignored::new(&plan, options),
            plan,
            batches: decoding.batches(input),
            divider: divider.with_interest(options.interest()),
            damage,
            places,
            diagnosed,
            has_told_of_sample: false,
            bytes: Vec::new(),
            decoded: Decoded::default(),
            cursor: Cursor::START,
            folds,
            verifier,
        })
    }

    pub fn next_block(
        &mut self,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Option<Block>, FindError> {
        while let Some(Batch { bytes, decoded, more }) = self.batches.next().transpose()? {
            self.bytes.extend(bytes);
            self.decoded.append(decoded);
            let block = self.repair_batch(more, options, summary)?;
            if !block.bytes.is_empty() || !block.warnings.is_empty() {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// The changes to the start of the text at hand, in order, and what else that start holds.
    fn changes(&mut self, more: More, options: &Options) -> (Vec<Change<Reason>>, Scanned) {
        let Decoded { text, base, pieces, .. } = &self.decoded;
        if let Some(damage) = self.damage.as_mut().filter(|it| it.is_wide()) {
            let (repairs, length) = damage.repair_wide(text, more == More::Follows);
            if damage.is_wide() || length > 0 {
                let changes = repairs.into_iter().map(|it| reason::change(it, options));
                // Where the mistake ends in the last batch, nothing else would take the rest.
                let length = if more == More::None { text.len() } else { length };
                return (changes.collect(), Scanned { length, ..Scanned::default() });
            }
        }
        let is_diagnosed = pieces.offset + self.bytes.len() as u64 <= self.diagnosed;
        let places = if is_diagnosed { &self.places } else { &Places::EVERYWHERE };
        let mut wanted = places.within(*base, text.len());
        if !options.also.is_empty() {
            wanted.extend(cleanups::places(text, options.also));
            wanted.sort_by_key(|it| it.start);
        }
        let divided = self.divider.divide(text, more, &wanted);
        let texts = divided.texts(text);
        let repairs = texts.chunks(TEXTS_AT_A_TIME).enumerate().flat_map(|(chunk, texts)| {
            let repairs = match &mut self.damage {
                Some(damage) if is_diagnosed => damage.repairs(texts),
                Some(damage) => damage.learn(texts),
                None => Vec::new(),
            };
            repairs.into_iter().map(move |(index, it)| (chunk * TEXTS_AT_A_TIME + index, it))
        });
        let changes = repairs::changes(text, *base == 0, &divided, &texts, repairs, options);
        (changes, divided.scanned)
    }

    fn repair_batch(
        &mut self,
        more: More,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Block, FindError> {
        let (mut changes, scanned) = self.changes(more, options);
        let Decoded { text, base: text_base, pieces, has_utf8, has_marks, .. } = &mut self.decoded;
        let (offset, target) = (pieces.offset, self.plan.target);
        // What only the ignored lines were read as must not count.
        let unread = self.ignored.look_at(text, scanned.length).then(|| {
            changes.retain(|change| !self.ignored.meets(&change.range));
            summary.clone()
        });
        self.fields.limit(&mut changes);
        let repairs = changes.into_iter().map(|it| compose::of_change(it, text, options));
        let text_edits = self.verifier.check(repairs.collect(), text, &scanned, offset, more)?;
        let composer = Composer {
            options,
            target,
            text: &text[..scanned.length],
            text_base: *text_base,
            bytes: &self.bytes,
            base: offset,
            pieces,
            summary,
            is_guess: self.plan.detection.as_ref().is_some_and(|it| it.basis != Basis::Bom),
            confidence_of_loss: (self.plan.detection.as_ref().filter(|it| !it.mixed))
                .map_or(1.0, |it| it.confidence),
        };
        let mut edits = composer.compose(text_edits);
        let range = offset..pieces.offset;
        self.verifier.complete(&mut edits, text, *text_base, &self.bytes, range.clone(), more);
        self.ignored.spare(&mut edits, text, *text_base);
        let has_read = |it: &Edit| it.decoded_from.is_some() || it.is_of_invalid_bytes();
        if let Some(unread) = unread.filter(|_| !edits.iter().any(has_read)) {
            *summary = unread;
        }
        // The buffer stays, as a new one would cost a page fault for every few lines.
        let mut bytes = self.bytes[..(range.end - offset) as usize].to_vec();
        self.folds.restore(&mut bytes, offset, &mut edits);
        self.bytes.drain(..bytes.len());

        // A BOM takes up no column.
        let first =
            if offset == 0 && text.starts_with('\u{FEFF}') { 3.min(scanned.length) } else { 0 };
        let warning_at = |(at, message): (usize, String)| {
            let mut cursor = self.cursor;
            cursor.advance(text.as_bytes(), first.min(at)..at);
            Warning { line: cursor.line, column: cursor.column, message }
        };
        let mut warnings: Vec<_> =
            scanned.warnings.into_iter().take(MOST_WARNINGS).map(warning_at).collect();
        let of_fields = (more == More::None).then(|| self.fields.warning()).flatten();
        let of_whole = self.verifier.take_warning().into_iter().chain(of_fields);
        warnings.extend(of_whole.map(|message| Warning { line: 1, column: 1, message }));
        if let Some(count) = self.damage.as_ref().and_then(Damage::skimmed)
            && !std::mem::replace(&mut self.has_told_of_sample, true)
        {
            let message = format!(
                "about {count} different lines look odd, which is too many to weigh together; the causes come from a sample, and the other lines are skimmed"
            );
            warnings.push(Warning { line: 1, column: 1, message });
        }
        let mut counted = first;
        for edit in &mut edits {
            let at = counted.max((edit.text_offset - *text_base) as usize);
            self.cursor.advance(text.as_bytes(), counted..at);
            (edit.line, edit.column, counted) = (self.cursor.line, self.cursor.column, at);
        }
        self.cursor.advance(text.as_bytes(), counted..scanned.length);

        if *has_utf8 {
            summary.note_encoding(Encoding::UTF_8);
        }
        summary.lossy = summary.lossy
            || *has_marks
                && !self.fields.is_limited()
                && text[..scanned.length].contains('\u{FFFD}')
                && self.ignored.has_elsewhere(text, 0..scanned.length, |c| c == '\u{FFFD}');
        warnings.retain(|_| !self.ignored.is_whole_file);
        text.drain(..scanned.length);
        *text_base += scanned.length as u64;
        let block = Block { offset, bytes, target, edits, warnings };
        summary.add(&block);
        Ok(block)
    }
}
