//! Encodings of one byte a character.

use std::sync::OnceLock;

use super::Reason;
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
    /// All 256 values, with U+FFFD in the gaps.
    Generated(&'static [u16; 256]),
}

impl Page {
    fn char(self, byte: u8) -> Option<char> {
        let upper = usize::from(byte & 0x7F);
        match (self, byte) {
            (Self::Generated(table), _) => char::from_u32(table[usize::from(byte)].into())
                .filter(|&c| c != char::REPLACEMENT_CHARACTER),
            (_, 0..=0x7F) | (Self::Iso(_), 0x80..=0x9F) => Some(byte.into()),
            (Self::Ascii, _) | (Self::Tis620, 0x80..=0xA0) => None,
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
    reverse: OnceLock<ReverseMap>,
}

impl SingleByte {
    pub(super) fn new(page: Page) -> Self {
        let chars: [_; 256] = std::array::from_fn(|byte| page.char(byte as u8));
        let ascii_compatible =
            (0..0x80u8).all(|byte| chars[usize::from(byte)] == Some(byte.into()));
        Self { chars, ascii_compatible, total: !chars.contains(&None), reverse: OnceLock::new() }
    }

    #[inline]
    pub fn char(&self, byte: u8) -> Option<char> {
        self.chars[usize::from(byte)]
    }

    #[inline]
    pub fn byte(&self, c: char) -> Option<u8> {
        let reverse = self.reverse.get_or_init(|| {
            let mut reverse = ReverseMap::new();
            // Downwards, so that the lowest byte wins where a character stands twice.
            for byte in (0..=255).rev() {
                self.char(byte).into_iter().for_each(|c| reverse.insert(c, byte.into()));
            }
            reverse
        });
        reverse.get(c).map(|code| code as u8)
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
