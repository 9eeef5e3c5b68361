//! Inputs of fixed records, as mainframes write them: their length and their packed decimals.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;

use super::accept::spell;
use crate::encoding::{Encoding, Group};
use crate::explain::values::{WIDEST, packed_decimal};
use crate::scan::Watch;
use crate::source::{Opened, Source};

pub const LONGEST_RECORD: u16 = 4096;
/// The bytes in which a length is looked for, and the lengths that are tried.
const SAMPLE: usize = 8 << 10;
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=1024;
const FEWEST_RECORDS: usize = 4;
/// A length must raise the share of repeats by this much over that of the median length, and by
/// this many standard errors.
const LEAST_EXCESS: f64 = 0.06;
const LEAST_STANDARD_ERRORS: f64 = 6.0;
/// Multiples of the true length may score higher, as a counter's digits come round. So the answer
/// is the least divisor of the best length that has this share of its excess.
const SHARE_OF_THE_BEST: f64 = 0.4;
/// The records in which each packed field must hold a number.
const RECORDS_SAMPLED: usize = 200;

#[derive(PartialEq, Eq)]
pub struct Records {
    pub length: u16,
    /// The packed decimals, by their place in each record. Only EBCDIC has them.
    packed: Vec<Range<usize>>,
}

impl Records {
    /// Of the given length. Without one, of the suggested length, for an input that has no lines.
    pub fn of(
        source: &Source,
        encoding: Encoding,
        length: Option<u16>,
    ) -> io::Result<Option<Self>> {
        let is_ebcdic = encoding.group() == Group::Ebcdic;
        let length = match length {
            // A packed decimal may hold the byte of a line end, so EBCDIC is always tried.
            None if is_ebcdic => suggested_length(source)?,
            None if source.read(0, SAMPLE)?.iter().all(|&byte| byte >= b' ') => {
                suggested_length(source)?
                    .filter(|&length| source.size().is_multiple_of(length.into()))
            }
            given => given,
        };
        let Some(length) = length else { return Ok(None) };
        let sample =
            source.read(0, if is_ebcdic { RECORDS_SAMPLED * usize::from(length) } else { 0 })?;
        Ok(Some(Self { length, packed: packed_fields(&sample, length.into()) }))
    }

    pub fn has_packed(&self) -> bool {
        !self.packed.is_empty()
    }

    /// The packed decimals that overlap `range`, in order.
    pub fn packed_within(&self, range: &Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let (length, Range { start, end }) = (u64::from(self.length), range.clone());
        let last = if self.has_packed() { end.div_ceil(length) } else { 0 };
        let fields = (start / length..last).flat_map(move |record| {
            self.packed
                .iter()
                .map(move |it| record * length + it.start as u64..record * length + it.end as u64)
        });
        fields.filter(move |field| field.start < end && start < field.end)
    }

    /// A copy in the same encoding with a line feed after each record, and with each packed decimal
    /// written out. It fails rather than guess at a field that holds no number.
    pub fn as_lines(
        &self,
        source: &Source,
        encoding: Encoding,
        watch: &Watch,
    ) -> io::Result<Source> {
        let spelled = |text: &str| spell(text, encoding).map_err(io::Error::other);
        let (line_feed, mut record) = (spelled("\n")?, Vec::new());
        let mut reader = BufReader::new(watch.over(source.reader(0)));
        let mut out = BufWriter::new(tempfile::tempfile()?);
        for number in 1u64.. {
            record.clear();
            if reader.by_ref().take(self.length.into()).read_to_end(&mut record)? == 0 {
                break;
            }
            let mut written = 0;
            for field in self.packed.iter().filter(|field| field.end <= record.len()) {
                let digits = unpacked(&record[field.clone()]).ok_or_else(|| {
                    io::Error::other(crate::messages::phrase!(
                        "records-no-number",
                        number,
                        byte = field.start
                    ))
                })?;
                out.write_all(&record[written..field.start])?;
                out.write_all(&spelled(&digits)?)?;
                written = field.end;
            }
            out.write_all(&record[written..])?;
            out.write_all(&line_feed)?;
        }
        let mut file = out.into_inner()?;
        file.rewind()?;
        Ok(Opened::file(file)?.buffer(0)?.source)
    }
}

/// A packed field as its number, between spaces and as wide as any number of that field.
pub fn unpacked(field: &[u8]) -> Option<String> {
    let (number, digits) = packed_decimal(field).filter(|it| it.1 + 1 == 2 * field.len())?;
    Some(format!(" {number:>0$} ", digits + 1))
}

/// The distance at which bytes repeat most, by autocorrelation. Only the first byte of each run of
/// equal ones counts, since padding repeats at any distance.
pub fn suggested_length(source: &Source) -> io::Result<Option<u16>> {
    let bytes = source.read(0, SAMPLE)?;
    let longest = (bytes.len() / FEWEST_RECORDS).min(*LENGTHS.end());
    if longest < *LENGTHS.start() {
        return Ok(None);
    }
    // One more than each byte that starts a run, and 0 for any other.
    let starts: Vec<u16> = bytes
        .windows(2)
        .map(|pair| if pair[0] == pair[1] { 0 } else { 1 + u16::from(pair[1]) })
        .collect();
    let start_count = starts.iter().filter(|&&start| start > 0).count().max(1) as f64;
    let share_repeated = |lag: usize| {
        let repeats: u16 =
            starts.iter().zip(&starts[lag..]).map(|(&a, &b)| u16::from((a == b) & (a > 0))).sum();
        f64::from(repeats) / start_count * starts.len() as f64 / (starts.len() - lag) as f64
    };
    let scores: Vec<f64> = (0..=longest).map(share_repeated).collect();
    let mut sorted = scores[1..].to_vec();
    sorted.sort_by(f64::total_cmp);
    let median = sorted[sorted.len() / 2];
    let needed = LEAST_EXCESS.max(LEAST_STANDARD_ERRORS * (median.max(0.01) / start_count).sqrt());
    let excess = |length: usize| scores[length] - median;
    let mut peaks: Vec<usize> =
        (*LENGTHS.start()..=longest).filter(|&it| excess(it) >= needed).collect();
    let divides = |length: &usize| source.size().is_multiple_of(*length as u64);
    if peaks.iter().any(divides) {
        peaks.retain(divides);
    }
    let Some(&best) = peaks.iter().max_by(|&&one, &&other| excess(one).total_cmp(&excess(other)))
    else {
        return Ok(None);
    };
    let is_period = |&length: &usize| {
        best.is_multiple_of(length) && excess(length) >= SHARE_OF_THE_BEST * excess(best)
    };
    Ok(peaks.into_iter().find(is_period).map(|length| length as u16))
}

/// The columns that hold a packed decimal in every record. EBCDIC's spaces and small letters would
/// pass for digits, so a field starts at its first column that is not always printable.
fn packed_fields(sample: &[u8], length: usize) -> Vec<Range<usize>> {
    let records: Vec<&[u8]> = sample.chunks_exact(length).collect();
    let always =
        |column: usize, test: fn(u8) -> bool| records.iter().all(|record| test(record[column]));
    let mut fields: Vec<Range<usize>> = Vec::new();
    for last in (0..length).filter(|_| records.len() >= 2) {
        if always(last, |byte| byte >> 4 <= 9 && matches!(byte & 15, 0xC | 0xD | 0xF)) {
            let free =
                fields.last().map_or(0, |field| field.end).max((last + 1).saturating_sub(WIDEST));
            let digits = (free..last)
                .rev()
                .take_while(|&it| always(it, |byte| byte >> 4 <= 9 && byte & 15 <= 9));
            let start =
                (last - digits.count()..=last).find(|&column| !always(column, |byte| byte >= 0x40));
            // A carriage return alone is no number, though 0D would be -0.
            let is_line_end = start == Some(last) && always(last, |byte| byte == 0x0D);
            fields.extend(start.filter(|_| !is_line_end).map(|start| start..last + 1));
        }
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestion(bytes: Vec<u8>) -> Option<u16> {
        suggested_length(&Source::from_bytes(bytes)).unwrap()
    }

    #[test]
    fn the_length_of_padded_records_is_suggested() {
        let mut rng = fastrand::Rng::with_seed(4);
        for width in [12, 60, 113, 700] {
            let mut record = |number: u32| {
                let name: String = (0..rng.usize(3..12)).map(|_| rng.uppercase()).collect();
                format!("{number:08}{name:width$}{:>12}", rng.u32(..9_999_999))
            };
            let records: String = (0..97).map(&mut record).collect();
            assert_eq!(suggestion(records.into()), Some(width as u16 + 20));
        }
    }

    #[test]
    fn prose_and_noise_have_none() {
        assert_eq!(suggestion(include_bytes!("../../LICENSE-MIT").to_vec()), None);
        let mut rng = fastrand::Rng::with_seed(4);
        assert_eq!(suggestion((0..9000).map(|_| rng.u8(..)).collect()), None);
        assert_eq!([vec![], vec![b' '; 5000]].map(suggestion), [None, None]);
    }
}
