//! The escapes around one place in a text.

use std::ops::Range;

use super::recognise::{candidates, escapes, is_well_formed};
use super::unescape::{Bytes, peel_to_bytes};

/// How far [`run_at`] looks to either side.
const REACH: usize = 2048;

/// Escapes that stand together, with the letters and digits that they touch.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// In bytes of the window.
    pub range: Range<usize>,
    pub meaning: Bytes,
}

/// The escaped run that holds byte `index` of `window`.
pub fn run_at(window: &str, index: usize) -> Option<Run> {
    let text = window.as_bytes();
    text.get(index)?;
    let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let base = index - text[..index].iter().rev().take(REACH).take_while(in_line).count();
    let end = index + text[index..].iter().take(REACH).take_while(in_line).count();
    let line = &text[base..end];
    candidates(line, false).find_map(|style| {
        // Trail bytes of GBK, Big5 and Shift_JIS are often letters, which encoders leave bare.
        let joins = |byte: &&u8| {
            !style.is_labelled() && (byte.is_ascii_alphanumeric() || b"_+@~".contains(byte))
        };
        let mut run = 0..0;
        for (at, (length, _)) in escapes(line, style).filter(is_well_formed) {
            if at > run.end {
                if run.end > index - base {
                    break;
                }
                run.start = at - line[run.end..at].iter().rev().take_while(joins).count();
            }
            run.end = at + length + line[at + length..].iter().take_while(joins).count();
        }
        let range = Some(base + run.start..base + run.end).filter(|run| run.contains(&index))?;
        Some(Run { meaning: peel_to_bytes(&text[range.clone()], style)?, range })
    })
}
