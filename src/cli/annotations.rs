//! Findings as GitHub Actions' workflow commands, which it shows beside the lines of a pull request.

use std::io::{self, Write};

use super::input::Input;
use crate::explain::printable;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    /// Annotations for GitHub Actions
    Github,
}

/// Writes the annotations of one input. Nothing else may go to standard output meanwhile: a line that
/// starts with a file's name could be taken for a command.
pub struct Annotations {
    file: String,
}

/// A line and a column.
pub type Place = (u64, u64);

impl Annotations {
    pub fn of(input: &Input) -> Self {
        let path = input.as_given();
        let path = if cfg!(windows) { path.replace('\\', "/") } else { path };
        // GitHub matches the path with those of the commit as it is spelled.
        Self { file: property(path.trim_start_matches("./")) }
    }

    pub fn error(
        &self,
        out: &mut impl Write,
        place: Option<Place>,
        message: &str,
    ) -> io::Result<()> {
        self.write(out, "error", place, message)
    }

    pub fn warning(
        &self,
        out: &mut impl Write,
        place: Option<Place>,
        message: &str,
    ) -> io::Result<()> {
        self.write(out, "warning", place, message)
    }

    pub fn notice(&self, out: &mut impl Write, message: &str) -> io::Result<()> {
        self.write(out, "notice", None, message)
    }

    fn write(
        &self,
        out: &mut impl Write,
        level: &str,
        place: Option<Place>,
        message: &str,
    ) -> io::Result<()> {
        let place =
            place.map_or(String::new(), |(line, column)| format!(",line={line},col={column}"));
        writeln!(out, "::{level} file={}{place},title=mojiscope::{}", self.file, data(message))
    }
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[test]
fn no_name_or_text_breaks_out_of_an_annotation() {
    let mut out = Vec::new();
    let annotations = Annotations::of(&std::ffi::OsString::from("./a,b::%0A\n\x1B").into());
    annotations.error(&mut out, Some((2, 3)), "50%\r\n::stop-commands::x").unwrap();
    assert_eq!(
        String::from_utf8(out).unwrap(),
        "::error file=a%2Cb%3A%3A%250A%0A␛,line=2,col=3,title=mojiscope::50%25%0D%0A::stop-commands::x\n"
    );
}
