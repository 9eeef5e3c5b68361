//! `mojiscope [FILE]`: the inspector.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::{Context, Result, anyhow, ensure};

use super::Status;
use super::dump::{DEFAULT_COLUMNS, Dump};
use super::input::{self, EncodingName, Input};
use super::output::use_color;
use crate::container::gzip;
use crate::encoding::Encoding;
use crate::explain::printable_name;
use crate::rewrite::Original;
use crate::source::{Arrival, Opened, STREAM_LIMIT, Source, literal};
use crate::tui::{self, Inspector, Settings, Subject};
use crate::workbench::files::Origin;
use crate::workbench::records::LONGEST_RECORD;

#[derive(clap::Args, Default, PartialEq)]
#[command(group(clap::ArgGroup::new("input").args(["file", "text", "hex"])))]
pub struct Args {
    /// The file, device, folder, archive or container to inspect; - for standard input [default: what is piped in, else the lessons]
    file: Option<Input>,

    /// A second file, to see how the two differ
    #[arg(conflicts_with = "offset")]
    other: Option<Input>,

    /// An encoding, or a .tbl file [default: the detected one]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    /// Start at this offset: 496, 0x1f0 or 4K
    #[arg(long, value_name = "N")]
    offset: Option<String>,

    /// Inspect this text, written in the encoding of -e, else UTF-8
    #[arg(long, allow_hyphen_values = true)]
    text: Option<OsString>,

    /// Inspect these bytes: e4b8ad, E4 B8 AD, 0xE4,0xB8 or \xe4\xb8
    #[arg(long, value_name = "BYTES")]
    hex: Option<String>,

    /// Bytes in a row [default: by the terminal's width]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(LONGEST_RECORD)))]
    columns: Option<u16>,

    /// Draw borders and stand-ins in ASCII, for poor fonts
    #[arg(long)]
    ascii: bool,

    /// Leave the mouse to the terminal
    #[arg(long)]
    no_mouse: bool,

    /// Keep at most this much of a pipe [default: 1G]
    #[arg(long, value_name = "N", value_parser = literal::number)]
    pipe_limit: Option<u64>,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut encoding = input::optional_encoding(args.encoding.as_ref())?;
    let offset = args.offset.as_deref().map_or(Ok(0), literal::number).context("--offset")?;
    if let (Some(a), Some(b)) = (&args.file, &args.other) {
        return compare([a, b], encoding, args);
    }
    let folder = args.file.as_ref().and_then(Input::path).filter(|path| path.is_dir());
    if let Some(folder) = folder.filter(|_| io::stdout().is_terminal()) {
        ensure!(args.offset.is_none(), "--offset needs a file, not a folder");
        let (name, origin) = (printable_name(folder), Origin::Folder(folder.to_owned()));
        inspector(args)?.run(Subject::Files { name, origin, encoding, archive: None })?;
        return Ok(Status::Fine);
    }
    let built_in = |name: &str, bytes| {
        (Input::from(OsString::from(name)), Opened::Seekable(Source::from_bytes(bytes)))
    };
    let file = args.file.as_ref().and_then(original);

    let (input, opened) = match (&args.file, &args.text, &args.hex) {
        (Some(file), ..) => (file.clone(), file.packed().open()?),
        (_, Some(text), _) => {
            let bytes = input::text_bytes(text, encoding.unwrap_or(Encoding::UTF_8))?;
            encoding = encoding.or(text.to_str().map(|_| Encoding::UTF_8));
            built_in("<text>", bytes)
        }
        (.., Some(digits)) => built_in("<hex>", literal::hex_bytes(digits).context("--hex")?),
        _ if io::stdin().is_terminal() && io::stdout().is_terminal() => {
            inspector(args)?.run(Subject::Lessons)?;
            return Ok(Status::Fine);
        }
        _ if io::stdin().is_terminal() => built_in("<sample>", tui::FIRST_LESSON.into()),
        _ => (Input::default(), Input::default().packed().open()?),
    };
    if !io::stdout().is_terminal() {
        let columns = args.columns.unwrap_or(DEFAULT_COLUMNS);
        return Dump { encoding, range: offset..u64::MAX, columns, json: false }
            .print(&input, opened);
    }

    let inspector = inspector(args)?;
    // An offset is one in the file's own bytes.
    let is_unpacked = args.offset.is_none() && args.text.is_none() && args.hex.is_none();
    let opened = match opened {
        Opened::Stream(_) if is_unpacked => gzip::unpacked(opened)?,
        other => other,
    };
    let mut input = tui::Input { file, encoding, ..follow(&inspector, &input, opened)? };
    if offset > 0 {
        let size = inspector.size_reaching(&input.source, offset);
        ensure!(offset <= size, "{}: offset {offset} is past the end ({size} bytes)", input.name);
    }
    let is_archive = is_unpacked && input.file.is_some() && input.is_archive();
    if is_unpacked && !is_archive && input.source.arrival() == Arrival::Complete {
        let name = input.name.clone();
        let unpacked = input.unpacked(|opened| inspector.follow(opened));
        input = unpacked.map_err(|why| anyhow!("{name}: {why}; --offset 0 shows its bytes"))?;
    }
    inspector.run(if is_archive {
        Subject::Files {
            name: input.name,
            origin: Origin::Archive(input.source),
            encoding,
            archive: input.file,
        }
    } else {
        Subject::One(input, offset)
    })?;
    Ok(Status::Fine)
}

fn compare(inputs: [&Input; 2], encoding: Option<Encoding>, args: &Args) -> Result<Status> {
    if !io::stdout().is_terminal() {
        return super::diff::print(inputs, encoding);
    }
    ensure!(
        inputs.iter().any(|it| it.path().is_some()),
        "only one of A and B can be standard input"
    );
    let inspector = inspector(args)?;
    let [a, b] = inputs.map(|input| -> Result<_> {
        let file = original(input);
        let packed =
            tui::Input { file, encoding, ..follow(&inspector, input, input.packed().open()?)? };
        packed.unpacked(|opened| inspector.follow(opened)).map_err(|error| input.error(&error))
    });
    inspector.run(Subject::Two(Box::new([a?, b?])))?;
    Ok(Status::Fine)
}

/// Take it before the file is opened, so that no change goes unseen.
fn original(input: &Input) -> Option<Original> {
    Original::of(input.path()?).ok()
}

fn inspector(args: &Args) -> Result<Inspector> {
    let settings = Settings {
        columns: args.columns,
        color: use_color(),
        ascii: args.ascii,
        mouse: !args.no_mouse,
        pipe_limit: args.pipe_limit.unwrap_or(STREAM_LIMIT),
        ..Settings::default()
    };
    Ok(Inspector::new(settings.with_user_choices()?))
}

fn follow(inspector: &Inspector, input: &Input, opened: Opened) -> Result<tui::Input> {
    let name = input.name();
    ensure!(
        !matches!(opened, Opened::Stream(_))
            || input.path().is_some()
            || !io::stdin().is_terminal(),
        "standard input is the keyboard; pipe something in, or press i in the inspector to type"
    );
    let source = inspector.follow(opened);
    let source = source.with_context(|| format!("cannot keep {name} in a temporary file"))?;
    Ok(tui::Input { name, source, file: None, archive: None, container: None, encoding: None })
}
