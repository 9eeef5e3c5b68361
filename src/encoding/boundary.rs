//! Finding a token boundary in mid-input without reading from the start.

use super::shifted_ebcdic::ShiftedEbcdic;
use super::state::State;
use super::{Codec, Decoder, Utf8Kin, hz, utf7, utf8, utf8_mac, utf16};

impl Decoder {
    /// A decoder at the last boundary at or before `window[at]` that holds whatever came before
    /// the window, if the window shows one. `window` starts at offset `base`, and runs
    /// [`super::LOOKAHEAD`] bytes past `at` or to the end of the input.
    ///
    /// No fixed look-back is enough: a run of `B0 A1` is valid GBK at both alignments.
    pub fn at_sure_boundary(&self, window: &[u8], base: u64, at: usize) -> Option<Self> {
        let after = |ends_token: &dyn Fn(u8) -> bool| {
            window[..at].iter().rposition(|&byte| ends_token(byte)).map(|index| index + 1)
        };
        let aligned = |unit: u64| at.checked_sub(((base + at as u64) % unit) as usize);
        let stateless = |index: Option<usize>| index.map(|index| (index, State::default()));
        let first =
            if base == self.offset { Some(self.state) } else { (base == 0).then(State::default) };
        let found = match self.codec {
            Codec::Single(_) => stateless(Some(at)),
            Codec::Utf8 => stateless(utf8::boundary(window, at)),
            Codec::Ucs2(_) => stateless(aligned(2)),
            Codec::Utf16TextMode => {
                stateless(memchr::memmem::rfind(&window[..at], b"\0\r\n\0").map(|it| it + 4))
            }
            Codec::Utf32(_) => stateless(aligned(4)),
            Codec::Utf16(order) => {
                stateless(aligned(2).and_then(|at| utf16::boundary(window, at, order)))
            }
            Codec::Double(set) => stateless(after(&|byte| !set.may_continue(byte))),
            Codec::Utf8Kin(_) => stateless(Utf8Kin::boundary(window, at)),
            Codec::Utf8Mac => stateless(utf8_mac::boundary(window, at)),
            Codec::Utf7 => stateless(after(&|byte| utf7::MAIL.resets(byte))),
            Codec::Utf7Imap => stateless(after(&|byte| utf7::IMAP.resets(byte))),
            Codec::Hz => stateless(after(&hz::resets)),
            Codec::Iso2022(variant) => variant.boundary(window, at, first),
            Codec::ShiftedEbcdic(_) => ShiftedEbcdic::boundary(&window[..at], first),
            Codec::Table(table) => stateless(table.boundary(window, at)),
        };
        let (index, state) = found.or(stateless((base == 0).then_some(0)))?;
        Some(self.moved_to(base + index as u64, state))
    }

    /// A decoder that takes `offset` for a boundary without proof.
    pub fn assuming_boundary(&self, offset: u64) -> Self {
        self.moved_to(offset, State::default())
    }

    fn moved_to(mut self, offset: u64, state: State) -> Self {
        (self.offset, self.state) = (offset, state);
        self
    }
}
