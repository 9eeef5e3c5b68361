//! The benchmarks' inputs. They are made on first use, and kept under `target/`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use mojiscope::Encoding;
use tempfile::{NamedTempFile, TempPath};

use super::corpus::{self, CHINESE, ENGLISH, FRENCH, JAPANESE, RUSSIAN};

const FOLDER: &str = "target/bench";
const SIZE: usize = 256_000_000;

pub struct Files;

impl Files {
    pub fn new() -> io::Result<Self> {
        fs::create_dir_all(FOLDER).map(|()| Self)
    }

    /// The path of an input: a language and an encoding, as in `zh.GBK`, or one of the special ones.
    pub fn get(&self, name: &str) -> Result<String> {
        if name == "many" {
            return small_files();
        }
        let path = format!("{FOLDER}/{name}");
        if !Path::new(&path).exists() {
            let mut file = NamedTempFile::new_in(FOLDER)?;
            file.write_all(&contents(name)?)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    /// An input several times over, deleted when dropped.
    pub fn repeated(&self, name: &str, times: usize) -> Result<TempPath> {
        let mut file = NamedTempFile::new_in(FOLDER)?;
        for _ in 0..times {
            io::copy(&mut File::open(self.get(name)?)?, file.as_file_mut())?;
        }
        file.as_file().sync_all()?;
        Ok(file.into_temp_path())
    }
}

/// A shell pattern for files in many languages and encodings.
fn small_files() -> Result<String> {
    let kinds = [
        (CHINESE, "GBK UTF-8"),
        (JAPANESE, "Shift_JIS EUC-JP"),
        (RUSSIAN, "CP1251 KOI8-R"),
        (FRENCH, "CP1252 UTF-8"),
        (ENGLISH, "CP850 UTF-16LE"),
    ];
    fs::create_dir_all(format!("{FOLDER}/many"))?;
    for (index, (tongue, encodings)) in kinds.into_iter().enumerate() {
        let text = corpus::text(&[tongue], 500_000);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        for name in encodings.split(' ') {
            for (number, lines) in lines.chunks(lines.len() / 100).take(100).enumerate() {
                let bytes = name.parse::<Encoding>()?.encode(&lines.concat())?;
                fs::write(format!("{FOLDER}/many/{index}-{name}-{number}"), bytes)?;
            }
        }
    }
    Ok(format!("{FOLDER}/many/*"))
}

fn contents(name: &str) -> Result<Vec<u8>> {
    let mixed = |size| corpus::text(&[CHINESE, JAPANESE, RUSSIAN, FRENCH, ENGLISH], size);
    let (kind, encoding) = name.split_once('.').unwrap_or((name, "UTF-8"));
    let text = match kind {
        "zh" => corpus::text(&[CHINESE], 3 * SIZE / 2),
        "ja" => corpus::text(&[JAPANESE], 3 * SIZE / 2),
        "fr" => corpus::text(&[FRENCH], 3 * SIZE / 2),
        "en" => corpus::text(&[ENGLISH], SIZE),
        "mixed" => mixed(SIZE),
        "short" => corpus::text(&[CHINESE, JAPANESE], 32_000_000),
        "tiny" => corpus::text(&[CHINESE], 1000),
        "clean" => mixed(8_000_000),
        "damaged" => "CP1252".parse::<Encoding>()?.decode(mixed(4_500_000).as_bytes()),
        "damaged-line" => String::from_utf8(contents("damaged")?)?.replace('\n', " "),
        "log" => corpus::access_log(100_000_000),
        "line" => return Ok(b"\xB0\xA1".repeat(SIZE / 2)),
        "invalid" => return Ok(vec![0xFF; SIZE]),
        _ => bail!("no input is called {name}"),
    };
    // Whole lines up to the size, whatever the encoding makes of them.
    let (encoding, mut bytes) = (encoding.parse::<Encoding>()?, Vec::new());
    for line in text.split_inclusive('\n') {
        if bytes.len() < SIZE {
            bytes.extend(encoding.encode(line)?);
        }
    }
    Ok(bytes)
}
