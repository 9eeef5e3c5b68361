//! The limits of unpacking. They are far above real use, and stop a decompression bomb early.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use crate::source::{Opened, Source};

/// Packed data may grow to this size, and then by this factor. Deflate's utmost is 1,032.
const FREE_SIZE: u64 = if cfg!(test) { 1 << 20 } else { 128 << 20 };
const MOST_GROWTH: u64 = 400;
/// The most that is unpacked into one temporary file.
const LARGEST_SPOOL: u64 = 32 << 30;
/// The most that is held in memory as one piece: a paragraph, an XML tag, a tar header.
pub const LONGEST_PIECE: usize = 8 << 20;
/// Of XML elements within each other.
pub const MOST_DEPTH: usize = 256;

pub fn past(what: impl std::fmt::Display) -> io::Error {
    let message = format!("it is past a limit of unpacking: {what}; unpack it with another tool");
    io::Error::new(io::ErrorKind::InvalidData, message)
}

/// Fails if `packed` bytes have grown to more than any real file's do.
pub fn check_growth(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked > packed.saturating_mul(MOST_GROWTH).saturating_add(FREE_SIZE) {
        return Err(past(format_args!("it grows more than {MOST_GROWTH} times")));
    }
    Ok(())
}

/// A temporary file that is written once, and then read.
pub struct Spool {
    file: BufWriter<File>,
    size: u64,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(1 << 16, tempfile::tempfile()?), size: 0 })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn into_source(self) -> io::Result<Source> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        Ok(Opened::file(file)?.buffer(0)?.source)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.size > LARGEST_SPOOL {
            return Err(past(format_args!("it holds over {} GiB", LARGEST_SPOOL >> 30)));
        }
        self.file.write(bytes).inspect(|&count| self.size += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// All of a stream, in a temporary file.
pub fn spool(mut stream: impl Read) -> io::Result<Source> {
    let mut spool = Spool::new()?;
    io::copy(&mut stream, &mut spool)?;
    spool.into_source()
}
