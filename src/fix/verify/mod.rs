//! The step that every edit passes before it can be written.
//!
//! It adds the edits that keep the file's labels true, and holds back each repair that would break
//! the file's structure: one after which the text lexes otherwise (`relex`), two keys are one
//! (`keys`), or a column cannot hold its text. A batch without edits costs it next to nothing.

mod ahead;
mod keys;
mod relex;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use ahead::Ahead;
use keys::Keys;

use super::declarations::{Labeller, NoTrueLabel};
use super::dump::{BareBackslashes, has_garbled_emoji};
use super::edit::{Cause, Edit};
use super::finder::FindError;
use super::options::Options;
use super::plan::Plan;
use crate::encoding::Encoding;
use crate::format::constraints::Constrained;
use crate::format::sql::BinaryValues;
use crate::format::{
    More, Scanned, SpellLabel, escape_beyond_ascii, keyed_lines, php_keys, repeated_keys,
};
use crate::source::Source;

const SAME_KEYS: &str = "two keys would become one";
const PATTERN: &str = "the statement searches for this very text";
const NARROW_UTF8: &str = "MySQL's utf8 lacks this character; it needs SET NAMES utf8mb4";

pub struct Verifier {
    ahead: Ahead,
    /// `None` if the labels stay as they are.
    labeller: Option<Labeller>,
    keys: Keys,
    backslashes: Option<BareBackslashes>,
    /// Why nothing at all may change, in a dump that can only be converted as a whole.
    obstacle: Option<String>,
    /// The tables that already have sound text which their charset lacks. They were not dumped under that
    /// definition, so it says nothing of what they can hold.
    outgrown: HashSet<Arc<str>>,
    /// Whether a dump's charset is UTF-8 of up to three bytes, once it has said so.
    has_narrow_utf8: Option<bool>,
    repairs: bool,
    has_keyed_lines: bool,
    warning: Option<String>,
}

impl Verifier {
    pub fn new(
        source: &Source,
        head: &[u8],
        plan: &Plan,
        options: &Options,
    ) -> Result<Self, FindError> {
        let relabels =
            options.updates_declarations && !plan.is_ascii && plan.target == Encoding::UTF_8;
        let name = options.name.as_deref();
        let mut labeller = relabels
            .then(|| Labeller::new(name, plan.format, &plan.head, plan.encoding, plan.target))
            .flatten();
        // What surrounds a text and names its encoding, as a mail does, goes on doing so.
        labeller.iter_mut().for_each(|it| it.adds_label &= options.hints.declared.is_none());
        let mut verifier = Self {
            ahead: Ahead { source: source.clone(), encoding: plan.encoding },
            warning: labeller.as_ref().and_then(Labeller::warning).map(str::to_owned),
            labeller,
            keys: Keys::default(),
            backslashes: None,
            obstacle: None,
            outgrown: HashSet::new(),
            has_narrow_utf8: None,
            repairs: options.repairs,
            has_keyed_lines: options.format.is_none()
                && name.is_some_and(keyed_lines::has_keyed_lines),
        };
        if plan.is_dump && relabels {
            verifier.prepare_for_dump(head, plan)?;
        }
        match verifier.obstacle.clone() {
            Some(reason) if !options.repairs => Err(FindError::Read(NoTrueLabel(reason).into())),
            Some(reason) => {
                verifier.warning = Some(format!("the dump is left as it is: {reason}"));
                Ok(verifier)
            }
            None => Ok(verifier),
        }
    }

    /// A dump with a false label imports as other characters than it shows. Once the label is true
    /// its columns must hold those that it shows, and no part of it can be held back alone.
    fn prepare_for_dump(&mut self, head: &[u8], plan: &Plan) -> Result<(), FindError> {
        let mut values = BinaryValues::new(head);
        values.find(head, More::None);
        self.backslashes = values.has_pairs().then(|| BareBackslashes::new(head));
        let is_false = match values.declared() {
            Some(declared) => declared != plan.encoding,
            None => values.is_unconverted() && plan.encoding != Encoding::UTF_8,
        };
        if let Some(scanner) =
            plan.format.filter(|_| is_false).and_then(|it| it.scanner(&plan.head))
        {
            self.ahead.scan(0, scanner, Some(head), |text, scanned| {
                self.obstacle = scanned.constrained.iter().find_map(|field| {
                    let capacity = field.constraints.capacity.as_ref()?;
                    capacity.lack(&field.unescape(&text[field.range.clone()]))
                });
                self.obstacle.is_none()
            })?;
        }
        Ok(())
    }

    /// What the user must know of the input as a whole. It is given once.
    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// Checks the edits to the scanned start of a text, and adds those to its labels. `offset` is
    /// where the text starts in the input.
    pub fn check(
        &mut self,
        mut edits: Vec<Edit>,
        text: &str,
        scanned: &Scanned,
        offset: u64,
        more: More,
    ) -> Result<Vec<Edit>, FindError> {
        let labels = self.labels(&text[..scanned.length], scanned, more)?;
        if !edits.is_empty() {
            relex::check(&mut edits, text, scanned);
            self.check_fields(&mut edits, text, scanned, offset)?;
            if self.has_keyed_lines {
                keys::check_in_plain_text(&mut edits, text, &keyed_lines::keys(text));
            }
            // The edit of a PHP string starts with its count.
            let is_of_php = |it: &Edit| it.seen.starts_with(|c: char| c.is_ascii_digit());
            if scanned.restart.is_none() && edits.iter().any(is_of_php) {
                keys::check_in_plain_text(&mut edits, text, &php_keys(text));
            }
        }
        if self.has_narrow_utf8 == Some(true) {
            let is_too_wide = |it: &&mut Edit| it.text.contains(|c: char| c > '\u{FFFF}');
            edits.iter_mut().filter(is_too_wide).for_each(|it| hold_back(it, NARROW_UTF8));
        }
        self.keys.end_batch(text, scanned);
        if !labels.is_empty() {
            edits.splice(0..0, labels);
            edits.sort_by_key(|edit| edit.range.start);
        }
        Ok(edits)
    }

    fn labels(
        &mut self,
        text: &str,
        scanned: &Scanned,
        more: More,
    ) -> Result<Vec<Edit>, FindError> {
        let Some(labeller) = &mut self.labeller else { return Ok(Vec::new()) };
        let mut names = scanned.labels.iter().map(|it| (&text[it.range.clone()], it.spell));
        let is_narrow = |(old, spell): (&str, SpellLabel)| {
            ["utf8", "utf8mb3"].iter().any(|narrow| old.eq_ignore_ascii_case(narrow))
                && spell(Encoding::UTF_8, old).is_some_and(|new| new.ends_with("mb4"))
        };
        // Only the first label sets the charset of the rows: later ones surround definitions.
        if self.has_narrow_utf8.is_none()
            && let Some(first) = names.next()
        {
            let is_narrow = is_narrow(first);
            labeller.widens_utf8 =
                is_narrow && self.repairs && has_garbled_emoji(&self.ahead.source)?;
            self.has_narrow_utf8 = Some(is_narrow && !labeller.widens_utf8);
        }
        let lacks_bom = labeller.is_at_start()
            && labeller.needs_bom()
            && !text.is_empty()
            && !text.starts_with('\u{FEFF}');
        let changes = labeller.changes(text, &scanned.labels, more == More::None);
        let bom = lacks_bom.then(|| (0..0, '\u{FEFF}'.to_string()));
        let changes = bom.into_iter().chain(changes.map_err(std::io::Error::from)?);
        Ok(changes
            .map(|(range, label)| Edit::of_text(text, range, label, Cause::Declaration))
            .collect())
    }

    fn check_fields(
        &mut self,
        edits: &mut [Edit],
        text: &str,
        scanned: &Scanned,
        offset: u64,
    ) -> Result<(), FindError> {
        let (mut next, mut has_noted_outgrown) = (0, false);
        for field in &scanned.constrained {
            next += edits[next..].partition_point(|it| it.range.end <= field.range.start as u64);
            let count =
                edits[next..].iter().take_while(|it| it.range.end <= field.range.end as u64);
            let count = count.count();
            let own = &edits[next..next + count];
            // A doubtful repair is checked too, as the user may take it.
            let is_applied = own.iter().any(|edit| edit.applied);
            let taken = own.iter().filter(|edit| edit.applied == is_applied);
            if taken.clone().all(|edit| edit.text == edit.seen || edit.cause == Cause::Length) {
                continue;
            }
            let new = edited(text, field.range.clone(), taken);
            let (old, new) = (field.unescape(&text[field.range.clone()]), field.unescape(&new));
            let capacity = field.constraints.capacity.as_ref();
            let mut lack = capacity.and_then(|it| it.lack(&new));
            if lack.is_some() && !std::mem::replace(&mut has_noted_outgrown, true) {
                self.note_outgrown(text, &scanned.constrained, edits);
            }
            let is_outgrown = capacity.is_some_and(|it| self.outgrown.contains(&it.table));
            lack.take_if(|_| is_outgrown);
            let mut reason = lack
                .or_else(|| field.constraints.pinned.map(str::to_owned))
                .or_else(|| capacity?.excess(&old, &new))
                .or_else(|| field.constraints.is_pattern.then(|| PATTERN.to_owned()))
                .or_else(|| merges_keys(&old, &new).then(|| SAME_KEYS.to_owned()));
            if let Some(key) = field.constraints.key.filter(|_| reason.is_none() && old != new) {
                self.keys.learn_scope(key.scope, text, scanned, &self.ahead, offset)?;
                reason = self.keys.claim(key, &new, is_applied).err().map(str::to_owned);
            }
            if let Some(reason) = reason {
                edits[next..next + count].iter_mut().for_each(|edit| hold_back(edit, &reason));
            }
        }
        Ok(())
    }

    fn note_outgrown(&mut self, text: &str, fields: &[Constrained], edits: &[Edit]) {
        let is_sound = |field: &&Constrained| {
            let next = edits.partition_point(|it| it.range.end <= field.range.start as u64);
            edits.get(next).is_none_or(|it| it.range.start >= field.range.end as u64)
        };
        for field in fields.iter().filter(is_sound) {
            let own = field.unescape(&text[field.range.clone()]);
            if let Some(capacity) = &field.constraints.capacity
                && !self.outgrown.contains(&capacity.table)
                && capacity.is_outgrown_by(&own)
            {
                self.outgrown.insert(capacity.table.clone());
                let warning =
                    capacity.lack(&own).map(|it| format!("importing will lose text: {it}"));
                self.warning = self.warning.take().or(warning);
            }
        }
    }

    /// Completes a block's edits once they are edits to its bytes. `text` and `bytes` start with the
    /// block, which lies at `text_base` in the text and at `range` in the input.
    pub fn complete(
        &mut self,
        edits: &mut Vec<Edit>,
        text: &str,
        text_base: u64,
        bytes: &[u8],
        range: Range<u64>,
        more: More,
    ) {
        if let Some(backslashes) = &mut self.backslashes {
            backslashes.escape(edits, bytes, range, text_base, more);
        }
        if self.labeller.as_ref().is_some_and(Labeller::needs_escapes) {
            let is_new_text = |it: &&mut Edit| {
                it.decoded_from.is_some() || it.seen.is_ascii() && !it.text.is_ascii()
            };
            for edit in edits.iter_mut().filter(is_new_text) {
                let before = &text[..(edit.text_offset - text_base) as usize];
                let texts = edit.alternatives.iter_mut().map(|it| &mut it.text);
                texts.chain([&mut edit.text]).for_each(|it| *it = escape_beyond_ascii(before, it));
            }
        }
        if let Some(reason) = &self.obstacle {
            edits.iter_mut().for_each(|edit| hold_back(edit, reason));
        }
    }
}

/// Whether a repair makes two keys one, in the JSON or PHP value that a text holds.
pub fn merges_keys(old: &str, new: &str) -> bool {
    let repeated = if old == new { 0 } else { repeated_keys(new) };
    repeated > 0 && repeated > repeated_keys(old)
}

fn hold_back(edit: &mut Edit, reason: &str) {
    edit.applied = false;
    edit.held_back.get_or_insert_with(|| reason.to_owned());
}

/// A range of a text under some edits that lie within it, in order.
fn edited<'a>(text: &str, range: Range<usize>, edits: impl Iterator<Item = &'a Edit>) -> String {
    let (mut new, mut copied) = (String::with_capacity(range.len()), range.start);
    for edit in edits {
        // The composer drops an edit that overlaps an earlier one.
        if let Some(between) = text.get(copied..edit.range.start as usize) {
            new.extend([between, &edit.text]);
            copied = edit.range.end as usize;
        }
    }
    new + &text[copied..range.end]
}
