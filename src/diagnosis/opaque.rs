//! The kinds of input that cannot be rewritten as text: binary data, and formats that count, sign or
//! quote their bytes. A changed character would break them, however right the change is.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use memchr::memmem;

use super::recognise::{Clues, HEAD};
use super::walk::is_in_repository;
use crate::detect::{Input, has_binary_run, is_riddled, layout_of};
use crate::encoding::Encoding;
use crate::scan::valid_prefix;

/// How much of an input's start, and of its end, is searched for the marks of a format.
const REACH: usize = 16 << 10;
/// Stands for the input's name in a way out.
const FILE: &str = "FILE";

/// A kind of input that is not rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{description}")]
pub struct Opaque {
    /// What a summary counts it as.
    pub noun: &'static str,
    description: Cow<'static, str>,
    way_out: &'static str,
}

const fn kind(noun: &'static str, description: &'static str, way_out: &'static str) -> Opaque {
    Opaque { noun, description: Cow::Borrowed(description), way_out }
}

/// What the marks of a format are looked for in.
struct Ends<'a> {
    head: &'a [u8],
    tail: &'a [u8],
    /// In lower case.
    extension: &'a str,
}

type Test = fn(&Ends) -> bool;

/// The formats that look like text. Only a change is refused, so a sound one passes every check.
#[rustfmt::skip]
static TEXTUAL: [(Test, Opaque); 12] = [
    (|it| it.head.starts_with(b"%PDF-"), PDF),
    (|it| it.head.strip_prefix(b"\x04").unwrap_or(it.head).starts_with(b"%!PS"),
        kind("PostScript file", "PostScript, whose fonts give each byte its meaning", "repair the document that it was printed from")),
    (|it| infer::archive::is_rtf(it.head),
        kind("RTF file", "an RTF document, whose fonts name their own code pages", "repair its text: unrtf --text FILE | mojiscope fix")),
    (is_patch,
        kind("patch file", "a patch, which quotes the bytes of other files", "apply it, and repair those files")),
    (is_signed,
        kind("signed file", "signed text, whose signature holds for these bytes only", "repair the unsigned text, and sign it again")),
    (is_torrent,
        kind("torrent", "a torrent, which counts and hashes its bytes", "repair the names of its files with `mojiscope names`, and make a new one")),
    (is_marc,
        kind("MARC file", "MARC records, which count their bytes", "repair them as XML: yaz-marcdump -o marcxml FILE | mojiscope fix")),
    (|it| matches!(it.head.strip_prefix(b"WARC/"), Some([b'0'..=b'9', b'.', ..])),
        kind("WARC file", "a WARC archive, which counts and hashes its records", "extract the pages, and repair those")),
    (is_pickle,
        kind("pickle", "a Python pickle, which counts its bytes", "load it in Python, and pass its strings to mojiscope.fix")),
    (|it| it.head.starts_with(b"SVN-fs-dump-format-version:"),
        kind("Subversion dump", "a Subversion dump, which counts and hashes its files", "load it, and repair a working copy")),
    (is_git_stream,
        kind("git stream", "a git stream, which counts its bytes", "import it, and repair a working copy")),
    (is_redis_stream,
        kind("Redis file", "a Redis stream, which counts its bytes", "load it, and repair the values through a client")),
];

const BINARY_FILE: &str = "binary file";
const PDF: Opaque = kind(
    "PDF file",
    "a PDF document, which counts its bytes",
    "repair its text: pdftotext FILE - | mojiscope fix",
);
const BINARY: Opaque =
    kind(BINARY_FILE, "binary data, not text", "list the text in it: mojiscope strings FILE");
const REPOSITORY: Opaque = kind(
    "repository file",
    "part of a repository, which hashes its contents",
    "repair a working copy, and commit that",
);
const PACKED: Opaque = kind(
    BINARY_FILE,
    "records with packed decimal numbers, which are not text",
    "convert only the text fields, by the record's layout",
);

/// The way out for binary formats, by the extensions that `infer` gives them.
#[rustfmt::skip]
const WAYS_OUT: [(&str, &str); 10] = [
    ("sqlite", "repair a dump of it: sqlite3 FILE .dump | mojiscope fix --format sql | sqlite3 repaired.db"),
    ("parquet", "repair it as CSV: python3 -c 'import sys, pandas; pandas.read_parquet(sys.argv[1]).to_csv(sys.stdout, index=False)' FILE | mojiscope fix --format csv"),
    (OLD_OFFICE, "save it as .xlsx, .docx or .pptx without a password, and repair that; for a workbook: soffice --headless --convert-to xlsx FILE"),
    ("zip tar", "repair its names: mojiscope names FILE"),
    ("gz", "unpack it; if it holds a tar file, repair its names: mojiscope names FILE"),
    ("bz2", "repair what it holds: bzip2 -dc FILE | mojiscope fix"),
    ("xz", "repair what it holds: xz -dc FILE | mojiscope fix"),
    ("zst", "repair what it holds: zstd -dc FILE | mojiscope fix"),
    ("7z", "unpack it, and repair the files and their names: 7z x -ounpacked FILE"),
    ("rar", "unpack it, and repair the files and their names: unrar x FILE unpacked/"),
];
/// They share one kind of file, whose first bytes do not tell them apart.
const OLD_OFFICE: &str = "xls/doc/ppt/encrypted";
/// The first bytes of the formats that `infer` lacks or confuses.
const MARKS: [(&[u8], &str); 2] = [(b"PAR1", "parquet"), (b"\xD0\xCF\x11\xE0", OLD_OFFICE)];
/// The kinds that hold named files, which are not listed here.
const UNREAD_ARCHIVES: [&str; 5] = ["7z", "rar", "bz2", "xz", "zst"];

fn binary_format(head: &[u8]) -> Option<&'static str> {
    let known = || infer::get(head).filter(|it| it.matcher_type() != infer::MatcherType::Text);
    let marked = MARKS.iter().find(|row| head.starts_with(row.0));
    marked.map(|row| row.1).or_else(|| known().map(|it| it.extension()))
}

impl Opaque {
    /// The reason not to rewrite an input as text, if it has one. All of it is searched for binary
    /// data, unless it `has_binary_values`, which its format tells from its text.
    pub fn of(
        input: &dyn Input,
        name: Option<&Path>,
        has_binary_values: bool,
    ) -> io::Result<Option<Self>> {
        if name.is_some_and(is_in_repository) {
            return Ok(Some(REPOSITORY));
        }
        let textual = Self::textual(input, name)?;
        if textual.is_some() || has_binary_values {
            return Ok(textual);
        }
        let head = input.read(0, HEAD)?;
        if Clues::named(name).is_binary(&head) {
            return Ok(Some(Self::binary(&head)));
        }
        match layout_of(&head) {
            Some(layout) if layout.has_packed_decimals() => Ok(Some(PACKED)),
            layout => {
                Self::within(input, layout.map_or(Encoding::UTF_8, |it| it.encoding_to_read()))
            }
        }
    }

    /// For an input that the detector has found to be no text.
    pub fn binary(head: &[u8]) -> Self {
        let Some(extension) = binary_format(head) else { return BINARY };
        if extension == "pdf" {
            return PDF;
        }
        let own = WAYS_OUT.iter().find(|row| row.0.split(' ').any(|it| it == extension));
        Self {
            description: format!("binary data ({extension}), not text").into(),
            way_out: own.map_or(BINARY.way_out, |row| row.1),
            ..BINARY
        }
    }

    /// The kind of a file that starts so, if it is an archive whose members cannot be listed.
    pub fn unread_archive(head: &[u8]) -> Option<&'static str> {
        binary_format(head).filter(|it| UNREAD_ARCHIVES.contains(it))
    }

    /// For text that has binary data at or after this offset.
    pub fn binary_part(offset: u64) -> Self {
        let place = if offset == 0 { "in it".to_owned() } else { format!("after byte {offset}") };
        Self { description: format!("text with binary data {place}").into(), ..BINARY }
    }

    /// The kind of an input that looks like text, if its start or its end shows one.
    pub fn textual(input: &dyn Input, name: Option<&Path>) -> io::Result<Option<Self>> {
        let mut head = input.read(0, REACH)?;
        let mut tail = input.read(input.size().saturating_sub(REACH as u64) & !3, 2 * REACH)?;
        if let Some(marked) = Encoding::for_bom(&head) {
            let text = |bytes: &[u8]| marked.decode(bytes).trim_start_matches('\u{FEFF}').into();
            (head, tail) = (text(&head), text(&tail));
        }
        let extension = name.and_then(Path::extension).unwrap_or_default().to_string_lossy();
        let ends = Ends { head: &head, tail: &tail, extension: &extension.to_ascii_lowercase() };
        Ok(TEXTUAL.iter().find(|(is_it, _)| is_it(&ends)).map(|row| row.1.clone()))
    }

    fn within(input: &dyn Input, encoding: Encoding) -> io::Result<Option<Self>> {
        let unit = encoding.codec().unit_length();
        let mut found = None;
        input.for_each_block(0..input.size(), &mut |offset, block| {
            let is_binary = match unit {
                1 => has_binary_run(block),
                _ => {
                    let aligned = offset.next_multiple_of(unit as u64) - offset;
                    has_riddled_window(encoding, block.get(aligned as usize..).unwrap_or_default())
                }
            };
            found = is_binary.then(|| Self::binary_part(offset));
            if is_binary { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(found)
    }

    pub fn is_binary(&self) -> bool {
        self.noun == BINARY_FILE
    }

    /// What to do instead. `file` is the input's name as a word of the shell.
    pub fn way_out(&self, file: &str) -> String {
        self.way_out.replace(FILE, file)
    }
}

/// Whether some bytes of a wide encoding have a stretch that is no text.
fn has_riddled_window(encoding: Encoding, bytes: &[u8]) -> bool {
    // Binary data that a conversion could damage has invalid units. Few windows of text have any.
    let has_invalid = |window: &[u8]| valid_prefix(encoding.codec(), window) + 4 < window.len();
    bytes.chunks(256).any(|window| has_invalid(window) && is_riddled(encoding, window))
}

fn has(bytes: &[u8], mark: &str) -> bool {
    memmem::find(bytes, mark.as_bytes()).is_some()
}

fn starts_with_any(bytes: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| bytes.starts_with(start.as_bytes()))
}

/// A number at the start of some bytes, and what follows it.
fn number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = bytes.split_at(bytes.iter().take_while(|it| it.is_ascii_digit()).count());
    Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
}

/// A document that only shows a diff is no patch, so the name or the first line must say so too.
fn is_patch(it: &Ends) -> bool {
    const STARTS: [&str; 6] = ["diff ", "--- ", "*** ", "Index: ", "Only in ", "# HG changeset"];
    let is_from_git = it.head.starts_with(b"From ") && has(it.head, "\ndiff --git ");
    let has_hunk = has(it.head, "\n@@ -") || has(it.head, "\n***************");
    ["patch", "diff", "rej"].contains(&it.extension)
        || has_hunk && (is_from_git || starts_with_any(it.head, &STARTS))
}

/// OpenPGP's cleartext, Authenticode in scripts, and XML signatures.
fn is_signed(it: &Ends) -> bool {
    let is_script =
        has(it.tail, " SIG # End signature block") || has(it.tail, " SIG '' End signature block");
    let has_xml_signature =
        |bytes| has(bytes, "SignatureValue>") && has(bytes, "www.w3.org/2000/09/xmldsig#");
    let start = it.head.trim_ascii_start();
    start.starts_with(b"-----BEGIN PGP SIGNED MESSAGE-----")
        || is_script && it.tail.trim_ascii_end().ends_with(b"End signature block")
        || start.starts_with(b"<") && (has_xml_signature(it.head) || has_xml_signature(it.tail))
}

/// A dictionary whose first key has the length that it states.
fn is_torrent(it: &Ends) -> bool {
    let after_key = || {
        let (length, rest) = number(it.head.strip_prefix(b"d")?)?;
        rest.strip_prefix(b":")?.get(length)
    };
    matches!(after_key(), Some(b'0'..=b'9' | b'i' | b'l' | b'd'))
        && it.tail.trim_ascii_end().ends_with(b"e")
}

/// The leader has the record's length, two fixed counts, and a directory that ends with 1E.
fn is_marc(it: &Ends) -> bool {
    it.head.first_chunk::<24>().is_some_and(|leader| {
        leader[..5].iter().all(u8::is_ascii_digit)
            && leader[10..12] == *b"22"
            && leader[20..22] == *b"45"
    }) && it.head.contains(&0x1E)
}

fn is_pickle(it: &Ends) -> bool {
    const STARTS: [&str; 8] =
        ["(dp0\n", "(dp1\n", "(lp0\n", "(lp1\n", "ccopy_reg\n", "ccopyreg\n", "}q\0", "]q\0"];
    let has_start = matches!(it.head, [0x80, 2..=5, ..]) || starts_with_any(it.head, &STARTS);
    (has_start || ["pickle", "pkl"].contains(&it.extension)) && it.tail.ends_with(b".")
}

/// A bundle, or what `git fast-export` prints.
fn is_git_stream(it: &Ends) -> bool {
    const STARTS: [&str; 5] = ["blob\n", "reset refs/", "commit refs/", "feature ", "progress "];
    let has_count = |at: usize| number(&it.head[at + "\ndata ".len()..]).is_some();
    starts_with_any(it.head, &["# v2 git bundle\n", "# v3 git bundle\n"])
        || starts_with_any(it.head, &STARTS) && memmem::find_iter(it.head, "\ndata ").any(has_count)
}

fn is_redis_stream(it: &Ends) -> bool {
    let after_count = it.head.strip_prefix(b"*").and_then(number);
    after_count.is_some_and(|(_, rest)| rest.starts_with(b"\r\n$"))
}
