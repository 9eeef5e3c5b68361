//! The fast path of conversion: one table look-up a character, and ASCII a block at a time.
//!
//! The tables are filled by the plain decoder and encoder. Whatever they lack (errors, codes of four
//! bytes, sequences) ends the run, and the plain path takes that token.

mod loops;
mod target;

use super::output::Output;
use super::units::{Units, utf8_length};
use super::validate::valid_prefix;
use crate::encoding::{ByteOrder, Codec, Decoder, Encoder, Utf8Kin};
use loops::{from_bytes, from_utf8, from_wide};
use target::{BLOCK, Entry, Narrow, Other, Table, Target, Wide};

/// In a table by byte pairs, marks an entry that takes the first byte only.
const SINGLE: Entry = 1 << 31;
/// In bytes of input. A batch is read in vain past a character that the target lacks, and those
/// come in crowds, so batches start small.
const BATCHES: std::ops::Range<usize> = 32..2048;
/// More than Big5's four accented letters: JIS X 0213 starts sequences with everyday kana.
const MANY_SEQUENCES: usize = 8;

enum Reader {
    Utf8ToUtf8,
    Utf8ToUtf16(ByteOrder),
    /// By code point.
    Utf8(Table),
    Utf16(ByteOrder, Table),
    Utf32(ByteOrder, Table),
    /// By two bytes, the first in the low half.
    Pairs(Table),
    Bytes(Box<[Entry; 256]>),
    /// The decoder reads batches of characters, and this table by code point writes them.
    Batches(Table),
    /// The same, but the encoder writes them, since their neighbours matter.
    BatchesInContext,
}

pub struct Transcoder {
    reader: Reader,
    target: Codec,
    /// Whether a byte under 0x80 that starts a token is that ASCII character.
    reads_ascii: bool,
}

impl Transcoder {
    /// `None` for a table in which one code or text can start another.
    pub fn new(from: Codec, to: Encoder) -> Option<Self> {
        let target = to.codec();
        let mut bytes = Vec::new();
        let mut entry = |c: Option<char>| {
            let Some(c) = c.filter(|&c| to.longest_sequence_from(c) == 1) else { return 0 };
            if let Codec::Utf32(_) = target {
                return target::entry_of_code_point(c);
            }
            bytes.clear();
            { to }.push(c, &mut bytes).map_or(0, |()| target::entry_of_bytes(&bytes))
        };
        // U+FFFF marks where a run must stop, so it has no entry.
        let mut by_code_point =
            || table(|index| entry(char::from_u32(index.into()).filter(|_| index < u16::MAX)));
        let reader = match (from, target) {
            (Codec::Table(_), _) | (_, Codec::Table(_)) => return None,
            _ if target.is_stateful() || to.sequences().len() > MANY_SEQUENCES => {
                Reader::BatchesInContext
            }
            (Codec::Utf8, Codec::Utf8) => Reader::Utf8ToUtf8,
            (Codec::Utf8, Codec::Utf16(order)) => Reader::Utf8ToUtf16(order),
            (Codec::Utf8 | Codec::Utf8Kin(Utf8Kin::Cesu8 | Utf8Kin::Wtf8), _) => {
                Reader::Utf8(by_code_point())
            }
            (Codec::Utf16(order) | Codec::Ucs2(order), _) => Reader::Utf16(order, by_code_point()),
            (Codec::Utf32(order), _) => Reader::Utf32(order, by_code_point()),
            (Codec::Single(page), _) => {
                Reader::Bytes(Box::new(std::array::from_fn(|byte| entry(page.char(byte as u8)))))
            }
            (Codec::Double(set), _) => Reader::Pairs(table(|index| {
                let [lead, trail] = index.to_le_bytes();
                match entry(set.single(lead)) {
                    0 => entry(set.pair(lead, trail)),
                    single => single | SINGLE,
                }
            })),
            _ => Reader::Batches(by_code_point()),
        };
        let reads_ascii =
            !matches!(from, Codec::Single(_) | Codec::Double(_)) || from.is_ascii_compatible();
        Some(Self { reader, target, reads_ascii })
    }

    /// Converts a start of `source`, whole tokens only, and moves `decoder` past it.
    pub fn run(
        &self,
        source: &[u8],
        decoder: &mut Decoder,
        encoder: &mut Encoder,
        output: &mut Output,
    ) {
        // Each arm compiles to loops of its own, with the way of writing built in.
        let run = match self.target {
            Codec::Utf32(ByteOrder::Little) => Self::run_to::<Wide<4, false>>,
            Codec::Utf32(ByteOrder::Big) => Self::run_to::<Wide<4, true>>,
            Codec::Utf16(ByteOrder::Little) | Codec::Ucs2(ByteOrder::Little) => {
                Self::run_to::<Wide<2, false>>
            }
            Codec::Utf16(ByteOrder::Big) | Codec::Ucs2(ByteOrder::Big) => {
                Self::run_to::<Wide<2, true>>
            }
            target if target.is_ascii_compatible() => Self::run_to::<Narrow>,
            _ => Self::run_to::<Other>,
        };
        if let Reader::BatchesInContext = self.reader {
            let mut bytes = Vec::new();
            in_batches(source, decoder, |chars| {
                bytes.clear();
                let count = encoder.push_chars(chars, &mut bytes);
                output.push(&bytes);
                count
            });
        } else {
            output.write_with(4 * (source.len() + BLOCK), |target| {
                run(self, source, decoder, target)
            });
        }
    }

    /// Returns how many bytes it has written.
    fn run_to<T: Target>(&self, source: &[u8], decoder: &mut Decoder, target: &mut [u8]) -> usize {
        let blocks = self.reads_ascii;
        let (read, written) = match &self.reader {
            Reader::Utf8ToUtf8 => {
                let length = valid_prefix(Codec::Utf8, source);
                target[..length].copy_from_slice(&source[..length]);
                (length, length)
            }
            Reader::Utf8ToUtf16(order) => {
                let mut written = 0;
                let read = in_batches_of_utf8(source, |units| {
                    let room = target[written..].as_chunks_mut().0.iter_mut();
                    room.zip(units).for_each(|(bytes, &unit)| *bytes = order.unit_bytes(unit));
                    written += 2 * units.len();
                    units.len()
                });
                (read, written)
            }
            Reader::Utf8(table) => from_utf8::<T>(source, target, table),
            Reader::Pairs(table) => from_bytes::<T>(source, target, blocks, |word| {
                let entry = table[word as usize & 0xFFFF];
                if entry & SINGLE == 0 { (entry, 2) } else { (rarely(entry & !SINGLE), 1) }
            }),
            Reader::Bytes(table) => {
                from_bytes::<T>(source, target, blocks, |word| (table[word as usize & 0xFF], 1))
            }
            Reader::Utf16(ByteOrder::Little, table) => {
                from_wide::<T, 2>(source, target, table, u16::from_le_bytes)
            }
            Reader::Utf16(ByteOrder::Big, table) => {
                from_wide::<T, 2>(source, target, table, u16::from_be_bytes)
            }
            Reader::Utf32(ByteOrder::Little, table) => {
                from_wide::<T, 4>(source, target, table, |it| in_bmp(u32::from_le_bytes(it)))
            }
            Reader::Utf32(ByteOrder::Big, table) => {
                from_wide::<T, 4>(source, target, table, |it| in_bmp(u32::from_be_bytes(it)))
            }
            Reader::Batches(table) => {
                let mut written = 0;
                in_batches(source, decoder, |chars| {
                    let (mut at, mut count) = (written, 0);
                    for &c in chars {
                        let entry @ 1.. = table[usize::from(in_bmp(c.into()))] else { break };
                        (at, count) = (T::put(entry, target, at), count + 1);
                    }
                    written = at;
                    count
                });
                (0, written)
            }
            Reader::BatchesInContext => (0, 0),
        };
        decoder.skip(read);
        written
    }
}

fn table(mut entry: impl FnMut(u16) -> Entry) -> Table {
    let mut table = Box::new([0; 0x1_0000]);
    (0..=u16::MAX).for_each(|index| table[usize::from(index)] = entry(index));
    table
}

#[inline(always)]
fn in_bmp(code_point: u32) -> u16 {
    code_point.min(0xFFFF) as u16
}

/// Keeps a branch a branch: as a conditional move, the next read would wait for the table.
#[cold]
fn rarely(entry: Entry) -> Entry {
    entry
}

/// Hands batches of characters to `write`, which tells how many it took, until it leaves some.
fn in_batches(source: &[u8], decoder: &mut Decoder, mut write: impl FnMut(&[char]) -> usize) {
    let (start, mut size, mut chars) = (decoder.offset(), BATCHES.start, Vec::new());
    if let Codec::Utf8 = decoder.codec() {
        return decoder.skip(in_batches_of_utf8(source, |units| {
            chars.clear();
            chars.extend(units.iter().map(|&unit| char::from_u32(unit.into()).unwrap_or_default()));
            write(&chars)
        }));
    }
    loop {
        let before = *decoder;
        let rest = &source[(before.offset() - start) as usize..];
        let batch = &rest[..rest.len().min(size)];
        chars.resize(size, '\0');
        let count = decoder.read_chars(batch, &mut chars);
        let taken = write(&chars[..count]);
        if taken < count {
            *decoder = before;
            decoder.read_chars(batch, &mut chars[..taken]);
        }
        if taken < count || decoder.offset() == before.offset() {
            return;
        }
        size = (2 * size).min(BATCHES.end);
    }
}

/// As [`in_batches`], in units. Returns how many bytes have been taken.
#[inline(always)]
fn in_batches_of_utf8(source: &[u8], mut write: impl FnMut(&[u16]) -> usize) -> usize {
    let (mut read, mut size, mut buffer) = (0, BATCHES.start, Units::default());
    loop {
        let (length, units) = buffer.of_start(&source[read..source.len().min(read + size)]);
        let taken = write(units);
        if taken < units.len() {
            return read + utf8_length(&units[..taken]);
        }
        read += length;
        // The batch's own end may have cut a character of three bytes.
        if length + 2 < size {
            return read;
        }
        size = (2 * size).min(BATCHES.end);
    }
}
