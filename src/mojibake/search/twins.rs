//! Most mistakes between two code pages give what another has given, or change nothing. Telling so
//! from the characters alone spares scoring them.

use crate::encoding::Codec;
use crate::mojibake::channel::misreadings::Suspect;
use crate::mojibake::channel::recover_bytes::byte_in;

/// A digest of each result so far, with the rarity of the mistake that gave it.
pub struct Twins(Vec<(u64, f32)>);

impl Twins {
    pub fn new(seen: &str) -> Self {
        Self(digest(seen, Some).map(|unchanged| (unchanged, f32::MIN)).into_iter().collect())
    }

    /// Notes what undoing a mistake gives, and tells whether one that is no rarer has given that.
    pub fn has_had(&mut self, seen: &str, Suspect { mistake, rarity, .. }: &Suspect) -> bool {
        let (Codec::Single(written), Codec::Single(read)) =
            (mistake.written.codec(), mistake.read.codec())
        else {
            return false;
        };
        let Some(own) = digest(seen, |c| written.char(byte_in(read, c)?)) else { return false };
        let has_had = self.0.iter().any(|other| other.0 == own && other.1 <= *rarity);
        self.0.extend((!has_had).then_some((own, *rarity)));
        has_had
    }
}

/// Of the repairs of all characters beyond ASCII, if each has one.
fn digest(seen: &str, repair: impl Fn(char) -> Option<char>) -> Option<u64> {
    seen.chars().filter(|c| !c.is_ascii()).try_fold(0u64, |digest, c| {
        Some((digest.rotate_left(23) ^ u64::from(repair(c)?)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    })
}
