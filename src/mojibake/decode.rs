//! From bytes built on ASCII to UTF-8, where each line may be in another encoding.

use super::odds::WINDOWS_1252;
use super::reader::LOST;
use super::undo::cesu_char;
use crate::detect::detect;
use crate::encoding::Encoding;
use crate::language::cost;

/// Bits by which a line that is valid UTF-8 must read better in the file's legacy encoding.
const AGAINST_CHANCE: f32 = 6.0;
/// Bits for a line to be UTF-8 with bytes of another kind in it.
const PATCHED: f32 = 8.0;
/// Legacy text with this many characters beyond ASCII is never valid UTF-8 by chance.
const SURE_UTF8: usize = 8;
/// How many bytes of lines that are not UTF-8 the detector is shown.
const SAMPLE: usize = 4096;
/// In one block; each takes a detection of its own.
const MOST_STRANGERS: usize = 32;

#[derive(Default)]
pub struct LineDecoder {
    /// The encoding of the latest lines that were not UTF-8.
    legacy: Option<Encoding>,
    /// Each encoding besides UTF-8 that some line was in.
    pub used: Vec<Encoding>,
    /// Whether any line was UTF-8 beyond ASCII, and whether any was not UTF-8.
    pub saw_utf8: bool,
    pub changed: bool,
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

fn strictly(encoding: Encoding, line: &[u8]) -> Option<String> {
    Some(encoding.decode(line)).filter(|text| !text.trim_end_matches(LOST).contains(LOST))
}

impl LineDecoder {
    /// `bytes` end at the end of a character.
    pub fn decode(&mut self, bytes: &[u8], out: &mut String) {
        if let Ok(text) = simdutf8::basic::from_utf8(bytes)
            && (self.legacy.is_none() || bytes.is_ascii())
        {
            self.saw_utf8 |= !text.is_ascii();
            return out.push_str(text);
        }
        let mut sample = Vec::new();
        for line in lines(bytes).filter(|line| str::from_utf8(line).is_err()) {
            if sample.len() < SAMPLE {
                sample.extend_from_slice(&line[..line.len().min(SAMPLE)]);
            }
        }
        let rival = Self::detected(&sample);
        // The encoding that the file has had so far wins unless it reads clearly worse.
        let price = |encoding: Encoding| cost(&encoding.decode(&sample));
        self.legacy = match (self.legacy, rival) {
            (Some(old), Some(new)) if old != new && price(new) + 2.0 * PATCHED < price(old) => {
                rival
            }
            (old, new) => old.or(new),
        };
        let mut strangers = 0;
        for line in lines(bytes) {
            self.decode_line(line, &mut strangers, out);
        }
    }

    fn detected(bytes: &[u8]) -> Option<Encoding> {
        let is_legacy = |encoding: &Encoding| {
            *encoding != Encoding::UTF_8 && encoding.codec().is_ascii_compatible()
        };
        let ranked = (!bytes.is_empty()).then(|| detect(bytes).candidates)?;
        ranked.into_iter().map(|candidate| candidate.encoding).find(is_legacy)
    }

    fn decode_line(&mut self, line: &[u8], strangers: &mut usize, out: &mut String) {
        let legacy = self.legacy.unwrap_or(WINDOWS_1252);
        let whole = || {
            line.utf8_chunks()
                .flat_map(|chunk| chunk.valid().chars())
                .filter(|c| !c.is_ascii())
                .count()
        };
        if let Ok(text) = str::from_utf8(line) {
            let by_chance =
                (1..SURE_UTF8).contains(&whole()).then(|| strictly(legacy, line)).flatten();
            let margin = if self.saw_utf8 { 4.0 * AGAINST_CHANCE } else { AGAINST_CHANCE };
            return match by_chance.filter(|other| cost(other) + margin < cost(text)) {
                Some(other) => self.take(Some(legacy), &other, out),
                None => {
                    self.saw_utf8 |= !text.is_ascii();
                    out.push_str(text);
                }
            };
        }
        let mut readings = vec![(Some(legacy), legacy.decode(line), 0.0)];
        if readings[0].1.trim_end_matches(LOST).contains(LOST) && *strangers < MOST_STRANGERS {
            *strangers += 1;
            readings.extend(
                Self::detected(line).map(|other| (Some(other), other.decode(line), PATCHED)),
            );
        }
        let faults = line.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
        if whole() * 2 >= faults || line.windows(6).any(|six| cesu(six).is_some()) {
            readings.extend(
                [None, Some(legacy), Some(WINDOWS_1252)]
                    .map(|strays| (strays, patched(line, strays), PATCHED)),
            );
        }
        if readings.len() > 1 {
            readings.iter_mut().for_each(|(_, text, bits)| *bits += cost(text));
            readings.sort_by(|one, other| one.2.total_cmp(&other.2));
        }
        self.take(readings[0].0, &readings[0].1, out);
    }

    fn take(&mut self, encoding: Option<Encoding>, text: &str, out: &mut String) {
        self.used.extend(encoding.filter(|encoding| !self.used.contains(encoding)));
        self.changed = true;
        out.push_str(text);
    }
}

fn cesu(bytes: &[u8]) -> Option<char> {
    cesu_char(*bytes.first_chunk()?)
}

/// Reads `line` as UTF-8 or CESU-8, and each word that is neither in `strays`, or as U+FFFD.
fn patched(mut line: &[u8], strays: Option<Encoding>) -> String {
    let mut text = String::new();
    while let Some(chunk) = line.utf8_chunks().next() {
        text.push_str(chunk.valid());
        line = &line[chunk.valid().len()..];
        let length = match (cesu(line), strays.and_then(|strays| strays.tokens(line).next())) {
            _ if line.is_empty() => 0,
            (Some(c), _) => {
                text.push(c);
                6
            }
            (None, Some(token)) => {
                token.push_lossy(&mut text);
                token.length
            }
            (None, None) => {
                text.push(LOST);
                chunk.invalid().len()
            }
        };
        line = &line[length..];
    }
    text
}
