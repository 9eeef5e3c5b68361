//! Detects encodings, repairs mojibake, and checks and converts text: the engine of the mojiscope
//! inspector.
//!
//! ```
//! assert_eq!(mojiscope::repair("cafÃ©").text, "café");
//! assert_eq!(mojiscope::detect(b"\xD6\xD0\xCE\xC4\xB1\xE0\xC2\xEB").encoding.unwrap().name(), "GBK");
//! ```
//!
//! | Job | With options, readers and writers | It gives |
//! | --- | --- | --- |
//! | [`detect()`] | [`Detector`] | A [`Detection`] |
//! | [`repair()`] | [`Fixer`] | The text, and each [`Edit`] with its place and [`Cause`] |
//! | Validate | [`Checker`] | Each [`Finding`] |
//! | Transcode | [`Converter`] | The text, and its [`Losses`] |
//!
//! A detection, an edit and a finding serialize as the commands' JSON. Large inputs are worked on
//! in rayon's pool. Turn off the default feature `cli` to leave out the terminal's crates.
//!
//! Under any [`Encoding`], [`Token`]s tile the input: each byte belongs to exactly one. Invalid
//! bytes are never dropped and never an error. They are tokens with a [`Reason`], cut where
//! browsers and Python cut them, so counts of U+FFFD agree.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// Only the front ends call some of the engine.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod cleanup;
#[cfg(feature = "cli")]
mod cli;
mod confidence;
mod container;
mod convert;
#[cfg(feature = "cli")]
mod cure;
mod detect;
mod diagnosis;
#[cfg(feature = "cli")]
mod diff;
mod encoding;
mod escape;
mod explain;
mod fix;
mod format;
mod language;
mod messages;
mod mojibake;
#[cfg(feature = "cli")]
mod names;
mod rewrite;
mod scan;
mod source;
mod strings;
#[cfg(feature = "cli")]
mod theme;
#[cfg(feature = "cli")]
mod tui;
#[cfg(feature = "cli")]
mod workbench;

pub use api::{Checker, Converter, Detector, Error, Fixed, FixedText, Fixer, Outcome, detect};
pub use cleanup::{Cleanup, UnknownCleanup};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use detect::{Basis, Candidate, Detection, Note, Part};
pub use diagnosis::{Repaired, repair};
pub use encoding::{Encoding, Reason, Token, TokenKind, Unencodable, UnknownEncoding};
pub use fix::{Alternative, Cause, CauseCount, Edit, OnError as OnInvalid};
pub use mojibake::{BadChain, Chain, Mistake};
pub use scan::{Bom, Finding, Losses, OnError, Position, Totals};

/// The private modules, for xtask, the benchmarks and the fuzz targets. Not a stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),*) => {
            $(pub mod $module {
                pub use crate::$module::*;
            })*
        };
    }

    expose!(
        confidence, container, detect, diagnosis, diff, encoding, escape, explain, format,
        language, messages, mojibake, names, fix, rewrite, scan, source, strings, tui, workbench
    );
}
