//! The answer for an input built on ASCII, from its survey.

use std::io;

use super::answer::MOST_CONFIDENCE;
use super::answer::{Basis, Candidate, Detection, LegacyGuess, Note, Rival};
use super::blocks::Input;
use super::contest::Contest;
use super::excerpt::{ByteSet, SMALL};
use super::hints::Hints;
use super::mixture::Mixture;
use super::priors::{self, Layout};
use super::ranking;
use super::survey::Survey;
use crate::confidence::{SURE_ENOUGH, sureness};
use crate::encoding::{Encoding, Reason, TokenKind, builtin};
use crate::language::{self, char_cost};

const ASCII: Encoding = builtin("US-ASCII");
const UTF_7: Encoding = builtin("UTF-7");
/// High bytes that do not rule out a 7-bit encoding.
const STRAY_BYTES: u64 = 8;
/// Base64 data that is taken for UTF-7 costs more than this a character, and text less.
const RANDOM_CHARACTER: f32 = 15.0;
/// With this many different high bytes, no legacy text is UTF-8 by chance.
const SURE_UTF8: usize = 12;
/// Bits by which a legacy reading of valid UTF-8 must lead, for an even chance of being right.
/// Sound text is far commoner than such a collision, and it holds signs that no model has met.
const AGAINST_VALID_UTF8: f32 = 8.0;
/// Fewer legacy bytes than this cannot show their language, so they borrow that of the UTF-8.
const FEW_BYTES: u64 = 32;

pub fn ascii() -> Detection {
    let mut detection = Detection::unweighed(Some(ASCII), Basis::Ascii, 1.0);
    // IBM864 has an Arabic percent sign for `%`.
    let same = priors::ALL
        .iter()
        .filter(|prior| prior.layout == Layout::Extended && prior.encoding != builtin("IBM864"));
    detection.candidates[0].equivalent = same.map(|prior| prior.encoding).collect();
    Detection { is_valid_utf8: true, ..detection }
}

pub fn of_survey(
    survey: Survey,
    input: &dyn Input,
    head: &[u8],
    hints: &Hints,
) -> io::Result<Detection> {
    let (mut sampled, is_valid_utf8) = (survey.read < input.size(), survey.is_valid_utf8());
    let has_bom = Encoding::for_bom(head) == Some(Encoding::UTF_8);
    let unplain = survey.utf8.weight + survey.legacy.weight;
    let contest = Contest { lacks_utf8: survey.utf8.weight == 0, ..Contest::new(hints) };
    if unplain <= STRAY_BYTES
        && !survey.has_wide_lines
        && let Some(detection) = seven_bit(&survey, head, contest)
    {
        return Ok(Detection { sampled, ..detection });
    }
    let is_small = survey.read <= SMALL as u64 && !has_bom;
    let mut detection = match () {
        () if survey.is_binary() => Detection::unweighed(None, Basis::Binary, MOST_CONFIDENCE),
        () if unplain == 0 && !survey.has_wide_lines => ascii(),
        () if is_valid_utf8 && (has_bom || is_varied(&survey.utf8.kept)) => utf8(&survey),
        () if is_valid_utf8 => {
            let sample = if is_small { head.to_vec() } else { survey.utf8.kept };
            let standings = Contest { is_valid_utf8: !is_small, ..contest }.among_extended(&sample);
            of_valid_utf8(ranking::of_extended(standings, sample), hints)
        }
        () => {
            let whole =
                is_small.then(|| ranking::of_extended(contest.among_all(head), head.into()));
            let detection = of_invalid_utf8(&survey, whole, has_bom, input, contest)?;
            sampled = detection.sampled;
            detection
        }
    };
    if has_bom && detection.encoding == Some(Encoding::UTF_8) && !detection.mixed {
        detection.candidates.iter_mut().for_each(|candidate| candidate.confidence = 0.0);
        (detection.basis, detection.confidence, detection.candidates[0].confidence) =
            (Basis::Bom, 1.0, 1.0);
    }
    Ok(Detection { sampled, is_valid_utf8, ..detection })
}

fn is_varied(lines: &[u8]) -> bool {
    ByteSet::of(lines).descending().filter(|byte| !byte.is_ascii()).count() >= SURE_UTF8
}

fn utf8(survey: &Survey) -> Detection {
    let notes = Vec::from_iter((!survey.is_valid_utf8()).then(|| Note::bad_bytes(Encoding::UTF_8)));
    let plain = Detection::unweighed(Some(Encoding::UTF_8), Basis::Content, MOST_CONFIDENCE);
    Detection { notes, sample: survey.utf8.kept.clone(), ..plain }
}

/// The answer for valid UTF-8, from the ranking of its readings. Sound text stays: another reading
/// wins only if something besides the language model speaks for it, and is else a doubtful rival.
fn of_valid_utf8(mut detection: Detection, hints: &Hints) -> Detection {
    let rank = detection.candidates.iter().position(|it| it.encoding == Encoding::UTF_8);
    let Some(rank @ 1..) = rank else { return detection };
    let (best, lead) = (&detection.candidates[0], detection.candidates[rank].behind.unwrap_or(0.0));
    let earned = best.confidence * sureness(lead - AGAINST_VALID_UTF8);
    if hints.vouches_for(best) {
        (detection.confidence, detection.candidates[0].confidence) = (earned, earned);
        return detection;
    }
    let rival = Rival { encoding: best.encoding, confidence: earned / 2.0 };
    detection.candidates[..=rank].rotate_right(1);
    detection.candidates[1..]
        .iter_mut()
        .for_each(|it| it.confidence = it.confidence.min(rival.confidence));
    let confidence = (1.0 - rival.confidence).min(MOST_CONFIDENCE);
    detection.candidates[0] = Candidate::unweighed(Encoding::UTF_8, confidence);
    detection.candidates[1].behind = None;
    let rival = Some(rival).filter(|_| confidence < SURE_ENOUGH);
    Detection { encoding: Some(Encoding::UTF_8), confidence, notes: Vec::new(), rival, ..detection }
}

/// The input is in a legacy encoding, is damaged UTF-8, or is mixed. `whole` is the ranking of an
/// input so small that all of it was weighed.
fn of_invalid_utf8(
    survey: &Survey,
    whole: Option<Detection>,
    has_bom: bool,
    input: &dyn Input,
    contest: Contest,
) -> io::Result<Detection> {
    let hints = contest.hints;
    let has_utf8 = survey.utf8.weight > u64::from(has_bom);
    let is_other_layout = |it: &Detection| !it.encoding_to_read().codec().is_ascii_compatible();
    // Without a word of UTF-8, a few words can be in only one encoding.
    let is_plain_case = !has_utf8 && !survey.has_wide_lines;
    if let Some(whole) = whole.clone().filter(|it| is_plain_case || is_other_layout(it)) {
        return Ok(whole);
    }
    let mut own = hints.clone();
    if has_utf8 {
        // What the input declares is true of one kind of word at most.
        own.declared = own.declared.filter(|&it| it != Encoding::UTF_8);
        if survey.legacy.weight < FEW_BYTES && is_varied(&survey.utf8.kept) {
            own.language = own.language.or_else(|| language_of(&survey.utf8.kept));
        }
    }
    let contest = Contest { hints: &own, lacks_utf8: !has_utf8, ..contest };
    let has_legacy = survey.legacy.weight > 0;
    let legacy = has_legacy.then(|| ranking::of_legacy(&survey.legacy.kept, contest)).flatten();
    let guess = legacy.as_ref().and_then(|legacy| legacy.legacy.clone());
    let is_sure = guess.as_ref().is_some_and(|guess| guess.is_established);
    // Where no word is UTF-8, a lone sign is no damage to it, even before any legacy word has come.
    let guess = guess.map(|it| LegacyGuess { is_established: is_sure || !has_utf8, ..it });
    let mixture = Mixture::of(input, survey, hints, guess.clone())?;
    let sampled = mixture.read < input.size();
    let everything = || [&survey.legacy.kept[..], &survey.utf8.kept].concat();
    let detection = match (&mixture.shares[..], legacy) {
        ([_, _, ..], legacy) => mixed(mixture, legacy, everything()),
        ([only], _) if only.encoding == Encoding::UTF_8 && has_utf8 => utf8(survey),
        ([only], Some(legacy)) if legacy.encoding == Some(only.encoding) && whole.is_none() => {
            // The words that are UTF-8 by chance are part of the evidence.
            let is_enough = !has_utf8 || survey.legacy.weight >= 4 * FEW_BYTES;
            if is_enough && is_sure { legacy } else { weighed(everything(), contest) }
        }
        _ => whole.unwrap_or_else(|| weighed(everything(), contest)),
    };
    Ok(Detection { sampled, legacy: guess, ..detection })
}

fn weighed(sample: Vec<u8>, contest: Contest) -> Detection {
    ranking::of_extended(contest.among_extended(&sample), sample)
}

fn language_of(utf8: &[u8]) -> Option<language::Language> {
    language::identify(&String::from_utf8_lossy(&utf8[..utf8.len().min(1024)]))
}

/// Ranks the encodings by their shares of the text, which also scale the confidences.
fn mixed(mixture: Mixture, legacy: Option<Detection>, sample: Vec<u8>) -> Detection {
    let total: f64 = mixture.shares.iter().map(|share| share.characters).sum();
    let (mut candidates, mut rivals) = (Vec::new(), Vec::new());
    for share in &mixture.shares {
        let scaled = |candidate: &Candidate| Candidate {
            confidence: candidate.confidence * share.characters / total,
            ..candidate.clone()
        };
        match legacy.as_ref().filter(|legacy| legacy.encoding == Some(share.encoding)) {
            Some(legacy) => {
                candidates.push(scaled(&legacy.candidates[0]));
                rivals.extend(legacy.candidates[1..].iter().map(scaled));
            }
            None => {
                let confidence = share.confidence.min(MOST_CONFIDENCE);
                candidates.push(scaled(&Candidate::unweighed(share.encoding, confidence)));
            }
        }
    }
    rivals.retain(|rival| mixture.shares.iter().all(|share| share.encoding != rival.encoding));
    candidates.extend(rivals);
    let best = &candidates[0];
    let plain = Detection::unweighed(Some(best.encoding), Basis::Content, best.confidence);
    Detection { candidates, mixed: true, parts: mixture.parts, sample, ..plain }
}

/// ISO-2022, HZ or UTF-7, if one of them reads better than ASCII.
fn seven_bit(survey: &Survey, head: &[u8], contest: Contest) -> Option<Detection> {
    let sample = if survey.shifted.is_empty() { utf7_sample(head)? } else { &survey.shifted };
    let standings =
        contest.run(|prior| prior.layout == Layout::SevenBit, sample, &ByteSet::of(sample), false);
    let winner = standings[0].encodings[0];
    let is_fault = |kind| matches!(kind, TokenKind::Invalid(reason) if reason != Reason::Truncated);
    let (faults, gains) = winner.tokens(sample).fold((0, 0), |(faults, gains), token| {
        (
            faults + usize::from(is_fault(token.kind)),
            gains + token.chars().filter(|c| !c.is_ascii()).count(),
        )
    });
    (gains > 4 * faults).then(|| ranking::of_standings(standings, sample.to_vec()))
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
