//! The ways out that commands suggest.

use std::ffi::OsString;
use std::path::Path;

use super::input::{Input, shell_word};
use super::output::warn;
use crate::detect::Detection;
use crate::diagnosis::{Opaque, Remedy};
use crate::encoding::Encoding;

const CANDIDATES_SHOWN: usize = 5;

/// The command that applies a remedy.
pub fn command(input: &Input, remedy: Remedy) -> Option<String> {
    let command = match remedy {
        Remedy::None => return None,
        Remedy::Repair => "fix".to_owned(),
        Remedy::ConvertFrom(encoding) => format!("convert -f {encoding}"),
        Remedy::ReplaceInvalid(encoding) => {
            format!("convert -f {} --on-error replace", shell_word(encoding.name()))
        }
    };
    Some(format!("mojiscope {command} {}{}", input.shell_word(), output_flag(input)))
}

/// ` -o orders.utf8.csv` for `orders.csv`.
fn output_flag(input: &Input) -> String {
    let Some(path) = input.path() else { return String::new() };
    let mut extension = OsString::from("utf8");
    if let Some(old) = Path::extension(path) {
        extension.extend([".".as_ref(), old]);
    }
    format!(" -o {}", Input::from(path.with_extension(extension).into_os_string()).shell_word())
}

/// Lists the encodings that an input may be in, each after the `flag` that chooses it.
pub fn warn_of_candidates(input: &Input, detection: &Detection, flag: &str) {
    let name = input.name();
    warn(format_args!(
        "{name}: unsure of the encoding; choose among the candidates with {flag}, or narrow the guess with --try or --lang:"
    ));
    for note in detection.notes.iter().filter(|it| it.kind == "unlisted-encoding") {
        warn(format_args!("  {}", note.message));
    }
    for candidate in detection.candidates.iter().take(CANDIDATES_SHOWN) {
        warn(format_args!(
            "  {flag} {:16}{:3.0}%",
            candidate.encoding,
            100.0 * candidate.confidence
        ));
    }
    warn(format_args!("  mojiscope detect --explain {} shows each one's text", input.shell_word()));
}

/// Why an input is not changed, and what to do instead. `flag` is the one that names an encoding.
pub fn opaque_refusal(input: &Input, kind: &Opaque, flag: &str) -> String {
    let insist = match kind.is_binary() {
        true => format!(
            "If it is text after all, name its encoding with {flag}, and in place add --force"
        ),
        false => "--force changes it anyway".to_owned(),
    };
    format!("{}: {kind}. {insist}. Or {}", input.name(), kind.way_out(&input.shell_word()))
}

/// Why the encoding that `flag` names was not used.
pub fn spared_note(encoding: Encoding, flag: &str) -> String {
    format!("it is evidently {encoding}, so {flag} was passed over (--force takes it anyway)")
}
