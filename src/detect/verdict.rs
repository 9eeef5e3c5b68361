//! The answer for an input built on ASCII, from its survey.

use super::contest::{Contest, MOST_CONFIDENCE, SMALL, Standing};
use super::excerpt::{self, ByteSet};
use super::priors::{self, Layout};
use super::survey::{MOST_RUNS, Survey};
use super::{Basis, Candidate, Detection, Note, Part};
use crate::encoding::{Codec, Decoder, Encoding, Reason, TokenKind, builtin};
use crate::language::char_cost;
use crate::scan::valid_prefix;

pub const ASCII: Encoding = builtin("US-ASCII");
const UTF_7: Encoding = builtin("UTF-7");
const GBK: Encoding = builtin("GBK");
const GB_SUBSETS: [Encoding; 2] = [builtin("GB2312"), GBK];
const GB18030: Encoding = builtin("gb18030");
/// High bytes that do not rule out a 7-bit encoding.
const STRAY_BYTES: u64 = 8;
/// Base64 data that is taken for UTF-7 costs more than this a character, and text less.
const RANDOM_CHARACTER: f32 = 15.0;
/// With this many different high bytes, no legacy text is UTF-8 by chance.
const SURE_UTF8: usize = 12;
/// Bits by which lines must read better in a legacy encoding than as UTF-8 with bad bytes.
/// A rare encoding needs more, as some encoding makes a letter of any stray byte.
const MIXED_MARGIN: f32 = 6.0;

pub fn ascii() -> Detection {
    let mut detection = Detection::settled(Some(ASCII), Basis::Ascii, 1.0);
    // IBM864 has an Arabic percent sign for `%`.
    let same = priors::ALL
        .iter()
        .filter(|prior| prior.layout == Layout::Extended && prior.encoding != builtin("IBM864"));
    detection.candidates[0].equivalent = same.map(|prior| prior.encoding).collect();
    detection
}

pub fn of_survey(survey: Survey, head: &[u8], contest: Contest) -> Detection {
    let sampled = survey.sampled;
    let has_bom = Encoding::for_bom(head) == Some(Encoding::UTF_8);
    let unplain = survey.utf8.weight + survey.legacy.weight;
    if unplain <= STRAY_BYTES
        && let Some(detection) = seven_bit(&survey, head, contest)
    {
        return Detection { sampled, ..detection };
    }
    let contest = Contest { lacks_utf8: survey.utf8.weight == 0, ..contest };
    let mut detection = match (survey.utf8.weight, survey.legacy.weight) {
        _ if survey.is_binary() => Detection::settled(None, Basis::Binary, MOST_CONFIDENCE),
        (0, 0) => ascii(),
        (_, 0) if has_bom || is_varied(&survey.utf8.kept) => utf8(survey),
        _ if survey.read <= SMALL as u64 && survey.runs.len() == 1 && !has_bom => {
            weighed(contest.among_all(head), head.to_vec())
        }
        (_, 0) => {
            let contest = Contest { is_valid_utf8: !survey.utf8_is_damaged, ..contest };
            weighed(contest.among_extended(&survey.utf8.kept), survey.utf8.kept)
        }
        (0, _) => weighed(contest.among_extended(&survey.legacy.kept), survey.legacy.kept),
        _ => of_both_kinds(survey, has_bom, contest),
    };
    if has_bom && detection.encoding == Some(Encoding::UTF_8) && !detection.mixed {
        detection.candidates.iter_mut().for_each(|candidate| candidate.confidence = 0.0);
        (detection.basis, detection.confidence, detection.candidates[0].confidence) =
            (Basis::Bom, 1.0, 1.0);
    }
    Detection { sampled, ..detection }
}

fn is_varied(lines: &[u8]) -> bool {
    ByteSet::of(lines).descending().filter(|byte| !byte.is_ascii()).count() >= SURE_UTF8
}

fn utf8(survey: Survey) -> Detection {
    let notes = (survey.utf8_is_damaged || survey.legacy.weight > 0)
        .then(|| Note::bad_bytes(Encoding::UTF_8));
    let settled = Detection::settled(Some(Encoding::UTF_8), Basis::Content, MOST_CONFIDENCE);
    Detection { notes: notes.into_iter().collect(), sample: survey.utf8.kept, ..settled }
}

fn weighed(standings: Vec<Standing>, sample: Vec<u8>) -> Detection {
    let mut detection = Detection::from_standings(standings, sample);
    let Detection { candidates, sample, notes, .. } = &mut detection;
    let is_sound = is_valid(candidates[0].encoding, sample);
    match candidates.iter_mut().enumerate().find(|(_, it)| it.encoding == GB18030) {
        Some((0, best)) if is_sound => {
            let narrowest = GB_SUBSETS.iter().position(|&subset| is_valid(subset, sample));
            name_gbk(best, &GB_SUBSETS[narrowest.unwrap_or(GB_SUBSETS.len())..]);
        }
        // Damage throws a reader out of step, onto pairs that GBK lacks. Only long codes are proof.
        Some((rank, other)) => {
            let read = if rank == 0 { sample } else { &sample[..sample.len().min(SMALL)] };
            if !GB18030.tokens(read).any(|token| token.length == 4 && !token.is_invalid()) {
                name_gbk(other, &[GBK]);
            }
        }
        None => {}
    }
    let winner = candidates[0].encoding;
    notes.extend((!is_sound).then(|| Note::bad_bytes(winner)));
    Detection { encoding: Some(winner), ..detection }
}

/// Renames a gb18030 candidate, if GBK is among the subsets that hold its text.
fn name_gbk(candidate: &mut Candidate, subsets: &[Encoding]) {
    if let Some((&GBK, narrower)) = subsets.split_last() {
        candidate.encoding = GBK;
        candidate.equivalent = [narrower, &[GB18030]].concat();
    }
}

fn is_valid(encoding: Encoding, bytes: &[u8]) -> bool {
    let codec = encoding.codec();
    let mut at = valid_prefix(codec, bytes);
    while let (Codec::Double(set), [lead, rest @ ..]) = (codec, &bytes[at..]) {
        at += match rest.first() {
            _ if lead.is_ascii() => 1,
            Some(&trail) if set.pair(*lead, trail).is_some() => 2,
            _ => break,
        };
    }
    let decoder = Decoder::new(encoding, &[]).assuming_boundary(at as u64);
    !decoder.tokens(&bytes[at..]).any(|token| token.is_invalid())
}

/// ISO-2022, HZ or UTF-7, if one of them reads better than ASCII.
fn seven_bit(survey: &Survey, head: &[u8], contest: Contest) -> Option<Detection> {
    let sample = if survey.shifted.is_empty() { utf7_sample(head)? } else { &survey.shifted };
    let entrants = priors::ALL.iter().filter(|prior| prior.layout == Layout::SevenBit);
    let standings = contest.run(entrants, sample, &ByteSet::of(sample), false);
    let winner = standings[0].encodings[0];
    let is_fault = |kind| matches!(kind, TokenKind::Invalid(reason) if reason != Reason::Truncated);
    let (faults, gains) = winner.tokens(sample).fold((0, 0), |(faults, gains), token| {
        (
            faults + usize::from(is_fault(token.kind)),
            gains + token.chars().filter(|c| !c.is_ascii()).count(),
        )
    });
    (gains > 4 * faults).then(|| Detection::from_standings(standings, sample.to_vec()))
}

/// Text from the first encoded character on, if `head` is UTF-7 but for a few faults.
fn utf7_sample(head: &[u8]) -> Option<&[u8]> {
    memchr::memchr(b'+', head)?;
    let (mut shift, mut first, mut faults, mut gains, mut bits) = (0, None, 0, 0, 0.0);
    for token in UTF_7.tokens(head) {
        match token.kind {
            TokenKind::Invalid(_) if faults == STRAY_BYTES => return None,
            TokenKind::Invalid(_) if token.end() < head.len() as u64 => faults += 1,
            TokenKind::Char(c) if !c.is_ascii() => {
                (first, gains, bits) = (first.or(Some(shift)), gains + 1, bits + char_cost(c))
            }
            _ if head[token.offset as usize].is_ascii_whitespace() => shift = token.offset as usize,
            _ => {}
        }
    }
    let is_text = gains > 4 * faults && bits < RANDOM_CHARACTER * gains as f32;
    first.filter(|_| is_text).map(|start| &head[start..head.len().min(start + 1024)])
}

/// Some lines are UTF-8 and some are not: by chance, by damage, or because the input is mixed.
fn of_both_kinds(survey: Survey, has_bom: bool, contest: Contest) -> Detection {
    // What the input declares is true of one kind of line at most.
    let contest =
        Contest { declared: contest.declared.filter(|&it| it != Encoding::UTF_8), ..contest };
    let standings = contest.among_extended(&survey.legacy.kept);
    let legacy = standings[0].encodings[0];
    let is_utf8 = |lines: &[u8], margin: f32| {
        let rivals =
            priors::ALL.iter().filter(|prior| [Encoding::UTF_8, legacy].contains(&prior.encoding));
        let standings =
            contest.run(rivals, &excerpt::of_extended(lines), &ByteSet::of(lines), false);
        standings[0].encodings[0] == Encoding::UTF_8
            && standings.get(1).is_none_or(|it| it.behind >= margin)
    };
    // Each line of legacy text is one more chance for one to be UTF-8 by accident.
    let chances = (survey.legacy.weight as f32 / survey.utf8.weight as f32).log2().max(0.0);
    if !has_bom && !is_utf8(&survey.utf8.kept, chances) {
        let lines = [survey.legacy.kept, survey.utf8.kept].concat();
        return weighed(contest.among_extended(&lines), lines);
    }
    let as_utf8 = standings.iter().find(|standing| standing.encodings[0] == Encoding::UTF_8);
    if as_utf8
        .is_some_and(|standing| standing.behind < MIXED_MARGIN + 1.5 * priors::of(legacy).bits)
    {
        return utf8(survey);
    }
    let mut detection = weighed(standings, survey.legacy.kept.clone());
    let legacy_name = detection.candidates[0].encoding;
    if has_bom && survey.utf8.weight == 1 {
        return detection;
    }
    for run in survey.runs.iter().take(MOST_RUNS) {
        let is_utf8 = run.is_utf8 && run.witness.as_ref().is_none_or(|lines| is_utf8(lines, 0.0));
        let encoding = if is_utf8 { Encoding::UTF_8 } else { legacy_name };
        match detection.parts.last_mut() {
            None => detection.parts.push(Part { range: 0..0, line: 1, encoding }),
            Some(last) if last.encoding == encoding => {}
            Some(last) => {
                last.range.end = run.offset;
                detection.parts.push(Part { range: run.offset..0, line: run.line, encoding });
            }
        }
    }
    if let Some(last) = detection.parts.last_mut() {
        last.range.end = survey.runs.get(MOST_RUNS).map_or(survey.read, |run| run.offset);
    }
    mix(detection, &survey)
}

/// Ranks UTF-8 and the legacy winner by their shares of the text, which also scale the confidences.
fn mix(mut detection: Detection, survey: &Survey) -> Detection {
    let kept = &survey.legacy.kept;
    let characters =
        detection.candidates[0].encoding.decode(kept).chars().filter(|c| !c.is_ascii()).count();
    let per_byte = characters as f64 / kept.iter().filter(|byte| !byte.is_ascii()).count() as f64;
    let utf8_share = survey.utf8.weight as f64
        / (survey.utf8.weight as f64 + survey.legacy.weight as f64 * per_byte);
    detection.candidates.retain(|candidate| candidate.encoding != Encoding::UTF_8);
    detection.candidates.iter_mut().for_each(|candidate| candidate.confidence *= 1.0 - utf8_share);
    let confidence = utf8_share * MOST_CONFIDENCE;
    let rank =
        detection.candidates.partition_point(|candidate| candidate.confidence > confidence).min(1);
    detection.candidates.insert(
        rank,
        Candidate { encoding: Encoding::UTF_8, confidence, equivalent: Vec::new(), behind: None },
    );
    let best = &detection.candidates[0];
    let sample = [&survey.utf8.kept[..], kept].concat();
    Detection {
        encoding: Some(best.encoding),
        confidence: best.confidence,
        mixed: true,
        sample,
        ..detection
    }
}
