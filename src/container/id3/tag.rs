//! The bytes of ID3v1 and of ID3v2.2 to 2.4: frames in, and frames out.

use std::io::{self, Write};

use crate::container::{broken, limits};
use crate::encoding::Encoding;
use crate::source::Source;

const HEADER: usize = 10;
pub const V1_LENGTH: usize = 128;
/// A tag is held in memory, with its pictures.
const LARGEST: usize = 64 << 20;
// Flags of a tag.
const UNSYNCHRONISED: u8 = 0x80;
const EXTENDED: u8 = 0x40;
const HAS_FOOTER: u8 = 0x10;
// Flags of a frame in version 2.4.
const FRAME_UNSYNCHRONISED: u8 = 0x02;
const FRAME_HAS_LENGTH: u8 = 0x01;

pub struct Tag {
    /// 2, 3 or 4.
    version: u8,
    /// Whether frames count their bytes in groups of seven bits. iTunes wrote 2.4 without that.
    is_syncsafe: bool,
    pub frames: Vec<Frame>,
    /// What follows the frames, unless it is only padding.
    rest: Vec<u8>,
    /// The length of the ID3v2 tag in the file; 0 if there is none.
    pub length: usize,
    /// Whether some frames of text could not be read.
    pub has_unread: bool,
}

pub struct Frame {
    pub id: String,
    /// Header and data, as they stand. `None` for a field of ID3v1 that the ID3v2 tag lacks.
    stored: Option<Vec<u8>>,
    /// `None` unless it holds text.
    pub texts: Option<Texts>,
}

pub struct Texts {
    /// The language of a comment or of lyrics.
    prefix: Vec<u8>,
    /// `None` if it claims Latin-1, or is not the UTF-8 that it claims.
    pub encoding: Option<Encoding>,
    /// In UTF-8 if there is an encoding, else as they are stored.
    pub strings: Vec<Vec<u8>>,
}

pub fn starts_v2(head: &[u8]) -> bool {
    matches!(head, [b'I', b'D', b'3', 2..=4, _, _, _, _, _, _, ..]) && head[6..HEADER].is_ascii()
}

pub fn v1_of(source: &Source) -> Option<Vec<u8>> {
    let tail = source.read(source.size().checked_sub(V1_LENGTH as u64)?, V1_LENGTH).ok()?;
    (tail.len() == V1_LENGTH && tail.starts_with(b"TAG")).then_some(tail)
}

fn number(bytes: &[u8], is_syncsafe: bool) -> usize {
    let bits = if is_syncsafe { 7 } else { 8 };
    bytes.iter().fold(0, |number, &byte| number << bits | usize::from(byte))
}

fn spell_number(number: usize, length: usize, is_syncsafe: bool) -> io::Result<Vec<u8>> {
    let bits = if is_syncsafe { 7 } else { 8 };
    if number as u64 >> (bits * length) > 0 {
        return Err(crate::container::unwritable("a text would be too long for its tag"));
    }
    Ok((0..length).rev().map(|at| (number >> (bits * at) & ((1 << bits) - 1)) as u8).collect())
}

/// Drops the NUL that was put after each FF, so that no player would take a tag for audio.
fn resynchronise(bytes: &[u8]) -> Vec<u8> {
    let is_stuffed = |at: usize| at > 0 && bytes[at - 1..=at] == [0xFF, 0];
    (0..bytes.len()).filter(|&at| !is_stuffed(at)).map(|at| bytes[at]).collect()
}

impl Tag {
    pub fn read(source: &Source) -> io::Result<Self> {
        let head = source.read(0, HEADER)?;
        let mut tag = match starts_v2(&head) {
            true => Self::read_v2(source, &head)?,
            false => Self::empty(3, false, 0),
        };
        let has_room = source.size() >= (tag.length + V1_LENGTH) as u64;
        v1_of(source).filter(|_| has_room).inspect(|v1| tag.add_v1(v1));
        Ok(tag)
    }

    fn empty(version: u8, is_syncsafe: bool, length: usize) -> Self {
        let (frames, rest) = Default::default();
        Self { version, is_syncsafe, frames, rest, length, has_unread: false }
    }

    fn read_v2(source: &Source, head: &[u8]) -> io::Result<Self> {
        let (version, flags, size) = (head[3], head[5], number(&head[6..], true));
        if size > LARGEST {
            return Err(limits::past(format_args!("its tag has over {} MiB", LARGEST >> 20)));
        }
        let length =
            HEADER + size + if version == 4 && flags & HAS_FOOTER != 0 { HEADER } else { 0 };
        if length as u64 > source.size() {
            return Err(broken("ID3 tag", "it is cut short"));
        }
        let mut body = source.read(HEADER as u64, size)?;
        if flags & UNSYNCHRONISED != 0 && version < 4 {
            body = resynchronise(&body);
        }
        // The extended header is not written back, as its checksum would be wrong.
        let start = match (flags & EXTENDED != 0, version, body.get(..4)) {
            (false, ..) => 0,
            (true, 3, Some(size)) => number(size, false).saturating_add(4),
            (true, 4, Some(size)) => number(size, true),
            _ => usize::MAX,
        };
        let body = body.get(start..).ok_or_else(|| broken("ID3 tag", "its header is malformed"))?;
        let readings = [version == 4, false].into_iter().filter_map(|is_syncsafe| {
            Self::empty(version, is_syncsafe, length).with_frames(body, flags & UNSYNCHRONISED != 0)
        });
        let best = readings.min_by_key(|tag| tag.rest.len());
        best.ok_or_else(|| broken("ID3 tag", "a frame reaches past its end"))
    }

    /// The lengths of a frame's name, of its size and of its flags.
    fn layout(&self) -> [usize; 3] {
        if self.version == 2 { [3, 3, 0] } else { [4, 4, 2] }
    }

    fn with_frames(mut self, mut body: &[u8], is_unsynchronised: bool) -> Option<Self> {
        let [id_length, size_length, flags_length] = self.layout();
        let header = id_length + size_length + flags_length;
        // Some programs pad the names of version 2.2 with a space or a NUL.
        let is_id =
            |id: &[u8]| id[..3].iter().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit());
        while body.len() >= header && is_id(&body[..id_length]) {
            let size = number(&body[id_length..id_length + size_length], self.is_syncsafe);
            let (frame, rest) = body.split_at_checked(header.checked_add(size)?)?;
            let id = frame[..id_length].iter().filter(|it| it.is_ascii_alphanumeric());
            let id: String = id.map(|&byte| char::from(byte)).collect();
            let mut flags = if flags_length > 0 { frame[header - 1] } else { 0 };
            if self.version == 4 && is_unsynchronised {
                flags |= FRAME_UNSYNCHRONISED;
            }
            let texts = prefix_length(&id).filter(|_| size > 0).and_then(|prefix| {
                let data = self.plain_data(&frame[header..], flags);
                let texts = data.and_then(|data| Texts::parse(&data, prefix));
                self.has_unread |= texts.is_none();
                texts
            });
            // The tag's own flag is not written back, so each frame must have it.
            let mut stored = frame.to_vec();
            if flags_length > 0 {
                stored[header - 1] = flags;
            }
            self.frames.push(Frame { id, stored: Some(stored), texts });
            body = rest;
        }
        if body.iter().any(|&byte| byte != 0) {
            (self.rest, self.has_unread) = (body.to_vec(), self.has_unread || body[0] != 0);
        }
        Some(self)
    }

    /// `None` if it is compressed, encrypted or in a group.
    fn plain_data(&self, data: &[u8], flags: u8) -> Option<Vec<u8>> {
        let known = if self.version == 4 { FRAME_UNSYNCHRONISED | FRAME_HAS_LENGTH } else { 0 };
        if flags & !known != 0 {
            return None;
        }
        let data = data.get(if flags & FRAME_HAS_LENGTH != 0 { 4 } else { 0 }..)?;
        Some(if flags & FRAME_UNSYNCHRONISED != 0 { resynchronise(data) } else { data.to_vec() })
    }

    /// Adds the fields that no frame overrides. Readers prefer ID3v2.
    fn add_v1(&mut self, v1: &[u8]) {
        let text = |bytes: &[u8]| {
            bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii_end().to_vec()
        };
        let spelled = |number: Option<String>| number.unwrap_or_default().into_bytes();
        let track = (v1[125] == 0 && v1[126] > 0).then(|| v1[126].to_string());
        let genre = (v1[127] != 0xFF).then(|| format!("({})", v1[127]));
        let fields = [
            (["TT2", "TIT2", "TIT2"], text(&v1[3..33])),
            (["TP1", "TPE1", "TPE1"], text(&v1[33..63])),
            (["TAL", "TALB", "TALB"], text(&v1[63..93])),
            (["TYE", "TYER", "TDRC"], text(&v1[93..97])),
            (["COM", "COMM", "COMM"], text(&v1[97..127])),
            (["TRK", "TRCK", "TRCK"], spelled(track)),
            (["TCO", "TCON", "TCON"], spelled(genre)),
        ];
        for (ids, value) in fields.into_iter().filter(|it| !it.1.is_empty()) {
            if self.frames.iter().any(|frame| ids.contains(&&*frame.id)) {
                continue;
            }
            let id = ids[usize::from(self.version - 2)].to_owned();
            let (prefix, strings) = match prefix_length(&id) {
                // No language, and no description.
                Some(3) => (b"XXX".to_vec(), vec![Vec::new(), value]),
                _ => (Vec::new(), vec![value]),
            };
            let texts = Some(Texts { prefix, encoding: None, strings });
            self.frames.push(Frame { id, stored: None, texts });
        }
    }

    /// `revised` has the new strings of each frame that changes. ID3v1 cannot hold Unicode, so once
    /// one of its fields changes, they all become frames.
    pub fn write(&self, revised: &[Option<Vec<String>>], out: &mut dyn Write) -> io::Result<()> {
        let frames = || self.frames.iter().zip(revised);
        let takes_v1 = frames().any(|(frame, new)| frame.is_from_v1() && new.is_some());
        let mut body = Vec::new();
        for (frame, new) in frames() {
            match (&frame.stored, &frame.texts, new) {
                (_, Some(texts), Some(new)) => {
                    body.extend(self.spell(frame, &self.in_unicode(texts, new))?)
                }
                (Some(stored), ..) => body.extend(stored),
                (None, Some(texts), None) if takes_v1 => {
                    let data = [&[0][..], &texts.prefix, &texts.strings.join(&0)].concat();
                    body.extend(self.spell(frame, &data)?);
                }
                (None, ..) => {}
            }
        }
        body.extend(&self.rest);
        // The audio stays where it is, if the padding has room.
        body.resize(body.len().max(self.length.saturating_sub(HEADER)), 0);
        out.write_all(&[b'I', b'D', b'3', self.version, 0, 0])?;
        out.write_all(&spell_number(body.len(), 4, true)?)?;
        out.write_all(&body)
    }

    /// UTF-8 came with version 2.4. Earlier ones have UTF-16 with a BOM before each string.
    fn in_unicode(&self, texts: &Texts, strings: &[String]) -> Vec<u8> {
        if self.version == 4 {
            return [&[3][..], &texts.prefix, strings.join("\0").as_bytes()].concat();
        }
        let is_terminator =
            |index: usize| index > 0 && index + 1 == strings.len() && strings[index].is_empty();
        let marked = strings.iter().enumerate().map(|(index, string)| match is_terminator(index) {
            true => String::new(),
            false => format!("\u{FEFF}{string}"),
        });
        let text = marked.collect::<Vec<_>>().join("\0");
        let units = text.encode_utf16().flat_map(u16::to_le_bytes);
        [1].into_iter().chain(texts.prefix.iter().copied()).chain(units).collect()
    }

    fn spell(&self, frame: &Frame, data: &[u8]) -> io::Result<Vec<u8>> {
        let [id_length, size_length, flags_length] = self.layout();
        let id = frame.stored.as_ref().map_or(frame.id.as_bytes(), |it| &it[..id_length]);
        let status = frame.stored.as_ref().filter(|_| flags_length > 0).map_or(0, |it| it[8]);
        let size = spell_number(data.len(), size_length, self.is_syncsafe)?;
        Ok([id, &size, &[status, 0][..flags_length], data].concat())
    }
}

impl Frame {
    pub fn is_from_v1(&self) -> bool {
        self.stored.is_none()
    }
}

/// The bytes between the encoding and the strings, in a frame that holds nothing else.
fn prefix_length(id: &str) -> Option<usize> {
    match id {
        "COMM" | "COM" | "USLT" | "ULT" | "USER" => Some(3),
        "IPLS" | "IPL" | "GRP1" | "MVNM" => Some(0),
        _ => id.starts_with('T').then_some(0),
    }
}

impl Texts {
    fn parse(data: &[u8], prefix: usize) -> Option<Self> {
        let (&claim, rest) = data.split_first()?;
        let (prefix, bytes) = rest.split_at_checked(prefix)?;
        let narrow = || bytes.split(|&byte| byte == 0).map(<[u8]>::to_vec).collect();
        let (encoding, strings) = match claim {
            0 => (None, narrow()),
            1 => (Some(Encoding::UTF_16LE), wide_strings(bytes, false)?),
            2 => (Some(Encoding::UTF_16BE), wide_strings(bytes, true)?),
            3 => (str::from_utf8(bytes).ok().map(|_| Encoding::UTF_8), narrow()),
            _ => return None,
        };
        Some(Self { prefix: prefix.to_vec(), encoding, strings })
    }
}

/// Each string may have its own BOM, or go on in the byte order of the one before it.
fn wide_strings(bytes: &[u8], mut is_big_endian: bool) -> Option<Vec<Vec<u8>>> {
    let (units, odd) = bytes.as_chunks::<2>();
    let decode = |mut units: &[[u8; 2]]| {
        if let [bom @ ([0xFE, 0xFF] | [0xFF, 0xFE]), rest @ ..] = units {
            (is_big_endian, units) = (bom[0] == 0xFE, rest);
        }
        let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units: Vec<u16> = units.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().map(String::into_bytes)
    };
    // A terminator of one byte is a common slip.
    matches!(odd, [] | [0]).then(|| units.split(|unit| *unit == [0, 0]).map(decode).collect())?
}
