//! The benchmarks' inputs, as temporary files under `target/`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use mojiscope::Encoding;
use mojiscope::internals::scan::suspicious::Scanner;
use tempfile::TempDir;

use super::corpus::{self, CHINESE, ENGLISH, FIVE_TONGUES, FRENCH, JAPANESE, RUSSIAN, Tongue};
use super::{containers, structured};

pub const MB: usize = 1_000_000;
/// A larger input repeats this much, which is far more than a cache or a predictor can learn.
const LONGEST_PERIOD: usize = 8 * MB;

/// About what a cell of the workbook takes, unpacked.
pub const BYTES_TO_A_CELL: usize = 150;

/// A file or a folder, which is deleted when dropped.
pub struct Input {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Input {
    fn empty() -> Result<Self> {
        let folder = TempDir::with_prefix_in("bench-", "target")?;
        Ok(Self { path: folder.path().join("input"), _folder: folder })
    }

    /// About `size` bytes of a special kind, or of a language in an encoding, as in `zh.GBK`.
    /// `zh.GBK.UTF-8` is in UTF-8, and has only messages that GBK can hold.
    pub fn new(name: &str, size: usize) -> Result<Self> {
        let input = Self::empty()?;
        if matches!(name, "many" | "sources") {
            (if name == "many" { small_files } else { source_files })(&input.path, size)?;
            return Ok(input);
        }
        if name == "workbook" {
            let path = input.path.with_extension("xlsx");
            fs::write(&path, workbook(size / BYTES_TO_A_CELL)?)?;
            return Ok(Self { path, ..input });
        }
        let times = size.div_ceil(LONGEST_PERIOD);
        let (period, mut file) = (contents(name, size / times)?, File::create(&input.path)?);
        (0..times).try_for_each(|_| file.write_all(&period))?;
        // Else the kernel would write it out during the race.
        file.sync_all()?;
        Ok(input)
    }

    /// What iconv makes of it, without the characters that the target lacks.
    pub fn through_iconv(&self, from: &str, to: &str) -> Result<Self> {
        let converted = Self::empty()?;
        let file = File::create(&converted.path)?;
        let mut iconv = Command::new("iconv");
        iconv.args(["-c", "-f", from, "-t", to]).arg(&self.path).stdout(file.try_clone()?);
        iconv.status()?;
        ensure!(file.metadata()?.len() > 0, "iconv does not convert {from} to {to}");
        file.sync_all()?;
        Ok(converted)
    }

    /// A folder of so many files, each with one short line.
    pub fn folder(count: usize) -> Result<Self> {
        let input = Self::empty()?;
        fs::create_dir(&input.path)?;
        for number in 0..count {
            fs::write(input.path.join(format!("{number}.txt")), b"caf\xE9 cr\xE8me\n")?;
        }
        Ok(input)
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }
}

/// 1,000 files in many languages and encodings.
fn small_files(folder: &Path, size: usize) -> Result<()> {
    let kinds = [
        (CHINESE, "GBK UTF-8"),
        (JAPANESE, "Shift_JIS EUC-JP"),
        (RUSSIAN, "CP1251 KOI8-R"),
        (FRENCH, "CP1252 UTF-8"),
        (ENGLISH, "CP850 UTF-16LE"),
    ];
    fs::create_dir(folder)?;
    for (index, (tongue, encodings)) in kinds.into_iter().enumerate() {
        for name in encodings.split(' ') {
            let text = corpus::text_of(&[tongue.messages(&[name.parse()?])], size / 10);
            let lines: Vec<&str> = text.split_inclusive('\n').collect();
            for (number, lines) in lines.chunks(lines.len() / 100).take(100).enumerate() {
                let bytes = name.parse::<Encoding>()?.encode(&lines.concat())?;
                fs::write(folder.join(format!("{index}-{name}-{number}")), bytes)?;
            }
        }
    }
    Ok(())
}

/// 3,000 C files with Japanese comments, in Shift_JIS.
fn source_files(folder: &Path, size: usize) -> Result<()> {
    let encoding: Encoding = "Shift_JIS".parse()?;
    let (comments, mut rng) = (JAPANESE.messages(&[encoding]), fastrand::Rng::with_seed(5));
    fs::create_dir(folder)?;
    for number in 0..3000 {
        let mut code = Vec::new();
        while code.len() < size / 3000 {
            let (comment, at) = (&comments[rng.usize(..comments.len())], code.len());
            code.extend(
                encoding
                    .encode(&format!("// {comment}\nint f{at}(void) {{ return g({at}); }}\n"))?,
            );
        }
        fs::write(folder.join(format!("{number}.c")), code)?;
    }
    Ok(())
}

/// Every cell has a string of its own, and one in ten is mojibake.
fn workbook(cells: usize) -> Result<Vec<u8>> {
    let messages: Vec<_> = FIVE_TONGUES.iter().flat_map(|tongue| tongue.messages(&[])).collect();
    let misreading: Encoding = "CP1252".parse()?;
    let cell = |(number, message): (usize, &String)| {
        let read_as = if number % 10 == 0 { misreading } else { Encoding::UTF_8 };
        let text = read_as.decode(message.as_bytes()).replace('&', "&amp;").replace('<', "&lt;");
        format!("<t>{text} {number}</t>")
    };
    let strings: Vec<_> = messages.iter().cycle().take(cells).enumerate().map(cell).collect();
    Ok(containers::xlsx(&Vec::from_iter(strings.iter().map(String::as_str)), &[]))
}

fn contents(name: &str, size: usize) -> Result<Vec<u8>> {
    let mut parts = name.split('.');
    let kind = parts.next().unwrap_or_default();
    let encodings = parts.map(str::parse).collect::<Result<Vec<Encoding>, _>>()?;
    let tongues: &[Tongue] = match kind {
        "zh" => &[CHINESE],
        "tw" => &[corpus::TRADITIONAL_CHINESE],
        "ja" => &[JAPANESE],
        "ko" => &[corpus::KOREAN],
        "fr" => &[FRENCH],
        "ru" => &[RUSSIAN],
        "vi" => &[corpus::VIETNAMESE],
        "en" => &[ENGLISH],
        "cjk" => &[CHINESE, JAPANESE],
        "mixed" => FIVE_TONGUES,
        _ => return special_contents(kind, size),
    };
    let encoding = encodings.last().copied().unwrap_or(Encoding::UTF_8);
    let lists: Vec<_> = tongues.iter().map(|tongue| tongue.messages(&encodings)).collect();
    // A sample tells how much text makes that many bytes.
    let sample = corpus::text_of(&lists, 100_000);
    let text = corpus::text_of(&lists, size * sample.len() / encoding.encode(&sample)?.len());
    Ok(encoding.encode(&text)?)
}

fn special_contents(kind: &str, size: usize) -> Result<Vec<u8>> {
    let misread = |name: &str| -> Result<String> {
        let mut text = "CP1252".parse::<Encoding>()?.decode(&contents(name, size)?);
        text.truncate(text.as_bytes()[..size].iter().rposition(|&it| it == b'\n').unwrap_or(0) + 1);
        Ok(text)
    };
    Ok(match kind {
        "damaged" => misread("mixed")?.into_bytes(),
        "damaged-gzip" => containers::gzip(misread("mixed")?.as_bytes()),
        "gzip" => containers::gzip(&contents("mixed", size)?),
        "damaged-line" => misread("mixed")?.replace('\n', " ").into_bytes(),
        "damaged-1251" => misread("ru.CP1251")?.into_bytes(),
        "table" => structured::table(&corpus::text(FIVE_TONGUES, size)).into_bytes(),
        "table-gbk" => {
            let gbk: Encoding = "GBK".parse()?;
            gbk.encode(&structured::table(&gbk.decode(&contents("zh.GBK", size)?)))?
        }
        "records" | "records-escaped" => structured::records(size, kind != "records")?.into_bytes(),
        "edited" => {
            let mut bytes = contents("mixed", size)?;
            let middle = size / 2 + bytes[size / 2..].iter().take_while(|&&it| it != b'\n').count();
            bytes.insert(middle, b'!');
            bytes
        }
        "calm" => corpus::text_of(&calm_messages(), size).into_bytes(),
        "log" => corpus::access_log(size).into_bytes(),
        "line" => b"\xB0\xA1".repeat(size / 2),
        "invalid" => vec![0xFF; size],
        "programs" => programs(size)?,
        _ => match structured::document(kind, size)? {
            Some(text) => text.into_bytes(),
            None => bail!("no input is called {kind}"),
        },
    })
}

/// This system's smaller executables, joined in the order of their names.
fn programs(size: usize) -> Result<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir("/usr/bin")?.flatten().map(|it| it.path()).collect();
    paths.retain(|path| path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() < 1 << 20));
    paths.sort();
    let files = paths.iter().filter_map(|path| fs::read(path).ok());
    Ok(files.filter(|bytes| bytes.starts_with(b"\x7FELF")).flatten().take(size).collect())
}

/// The messages in which `check --suspicious` finds nothing. Translators do mix up alphabets.
fn calm_messages() -> Vec<Vec<String>> {
    let is_calm = |message: &String| {
        let mut scanner = Scanner::new(Encoding::UTF_8);
        Encoding::UTF_8.tokens(message.as_bytes()).for_each(|token| scanner.push(token));
        scanner.finish();
        scanner.found.is_empty()
    };
    let calm = |tongue: &Tongue| tongue.messages(&[]).into_iter().filter(is_calm).collect();
    FIVE_TONGUES.iter().map(calm).collect()
}
