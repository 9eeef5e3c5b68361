//! Encodings of one byte a character.

use std::sync::OnceLock;

use super::Reason;
use super::mapping::Source;
use super::reverse_map::ReverseMap;
use super::token::{Step, character, invalid};

/// Where a code page's characters come from.
#[derive(Clone, Copy)]
pub(super) enum Page {
    Ascii,
    Web(&'static encoding_rs::Encoding),
    /// The ISO 8859 part that a Windows page widens: 80..9F are the C1 controls.
    Iso(&'static encoding_rs::Encoding),
    /// ISO-8859-11 without the C1 controls and the no-break space.
    Tis620,
    Dos(&'static [char; 128]),
    DosWithGaps(&'static [Option<char>; 128]),
    Generated(Source),
    /// ASCII, and of this Vietnamese page the small letters and the capitals without a tone. Its
    /// fonts have the other capitals in a second font.
    SmallLetters(Source),
    /// A negative byte that is cast to a 16-bit character fills the high half with FF.
    SignExtended,
    /// No byte is a character.
    Empty,
}

impl Page {
    fn chars(self) -> [Option<char>; 256] {
        let mut chars = std::array::from_fn(|byte| self.char(byte as u8));
        if let Self::Generated(source) = self {
            let singles = source.mapping().chars.iter().take_while(|entry| entry.0 <= 0xFF);
            singles.for_each(|&(byte, c)| chars[byte as usize] = Some(c));
        }
        if let Self::SmallLetters(source) = self {
            let whole = Self::Generated(source).chars();
            for byte in 0xA0..=0xFF {
                chars[byte] = whole[byte].filter(|c| c.is_lowercase() || byte <= 0xA7);
            }
        }
        chars
    }

    fn char(self, byte: u8) -> Option<char> {
        let upper = usize::from(byte & 0x7F);
        match (self, byte) {
            (Self::Generated(_) | Self::Empty, _) => None,
            (_, 0..=0x7F) | (Self::Iso(_), 0x80..=0x9F) => Some(byte.into()),
            (Self::Ascii | Self::SmallLetters(_), _) | (Self::Tis620, 0x80..=0xA0) => None,
            (Self::SignExtended, _) => char::from_u32(0xFF00 | u32::from(byte)),
            (Self::Tis620, _) => Self::Web(encoding_rs::WINDOWS_874).char(byte),
            (Self::Web(web) | Self::Iso(web), _) => {
                web.decode_without_bom_handling_and_without_replacement(&[byte])?.chars().next()
            }
            (Self::Dos(table), _) => Some(table[upper]),
            (Self::DosWithGaps(table), _) => table[upper],
        }
    }
}

pub struct SingleByte {
    chars: [Option<char>; 256],
    ascii_compatible: bool,
    total: bool,
    unassigned_high_bytes: u128,
    page: Page,
    reverse: OnceLock<ReverseMap>,
}

impl SingleByte {
    pub(super) fn new(page: Page, line_feed_at_15: bool) -> Self {
        let mut chars = page.chars();
        if line_feed_at_15 {
            chars.swap(0x15, 0x25);
        }
        let ascii_compatible =
            (0..0x80u8).all(|byte| chars[usize::from(byte)] == Some(byte.into()));
        Self {
            chars,
            ascii_compatible,
            total: !chars.contains(&None),
            unassigned_high_bytes: (0..128)
                .map(|bit| u128::from(chars[128 + bit].is_none()) << bit)
                .sum(),
            page,
            reverse: OnceLock::new(),
        }
    }

    #[inline]
    pub fn char(&self, byte: u8) -> Option<char> {
        self.chars[usize::from(byte)]
    }

    #[inline]
    pub fn byte(&self, c: char) -> Option<u8> {
        let is_written = |&byte: &u8| match self.page {
            Page::Generated(source) => source.mapping().is_written(byte.into()),
            _ => true,
        };
        let entry = |byte: u8| Some((self.char(byte)?, byte.into()));
        let invert = || (0..=255).filter(is_written).filter_map(entry).collect();
        let reverse = self.reverse.get_or_init(invert);
        reverse.get(c).map(|code| code as u8)
    }

    /// A bit for each byte from 80 on that is no character.
    pub fn unassigned_high_bytes(&self) -> u128 {
        self.unassigned_high_bytes
    }

    /// Whether every byte is a character.
    pub fn is_total(&self) -> bool {
        self.total
    }

    pub fn is_ascii_compatible(&self) -> bool {
        self.ascii_compatible
    }

    #[inline]
    pub(super) fn step(&self, byte: u8) -> Step {
        self.char(byte).map_or(invalid(1, Reason::Unassigned), |c| character(1, c))
    }
}
