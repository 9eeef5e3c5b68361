//! The simplest way in: a text, and the same without its mojibake.

use super::damage::Damage;
use crate::confidence::SURE_ENOUGH;
use crate::mojibake::apply;

/// What [`repair`] made of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired {
    /// The text. Everything outside a repair is as it was given.
    pub text: String,
    /// Whether it differs from what was given.
    pub changed: bool,
    /// Whether something is lost for good. Each such place is U+FFFD in `text`, or the `?` that was there.
    pub lossy: bool,
    /// Each kind of damage that was found, such as `UTF-8>GBK`: written as UTF-8, read as GBK.
    pub chains: Vec<String>,
}

/// Undoes mojibake, line by line and span by span. When in doubt, it leaves the text alone.
///
/// ```
/// let repaired = mojiscope::repair("cafÃ©, ÖÐÎÄ±àÂë");
/// assert_eq!(repaired.text, "café, 中文编码");
/// assert_eq!(repaired.chains, ["UTF-8>windows-1252", "GBK>windows-1252"]);
/// assert!(!mojiscope::repair("“ATÉ AMANHÃ”").changed);
/// ```
pub fn repair(text: &str) -> Repaired {
    let mut repairs = Damage::default().of_text(text);
    repairs.retain(|repair| repair.confidence >= SURE_ENOUGH);
    let mut chains = Vec::new();
    for same in repairs.chunk_by(|one, next| one.chain == next.chain) {
        let chain = same[0].chain.to_string();
        if !chains.contains(&chain) {
            chains.push(chain);
        }
    }
    let (repaired, lossy) = (apply(text, &repairs), repairs.iter().any(|it| it.lossy));
    Repaired { changed: repaired != text, lossy, text: repaired, chains }
}
