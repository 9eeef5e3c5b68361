//! A progress bar on standard error, for long work on a terminal.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Progress<R> {
    reader: R,
    size: Option<u64>,
    done: u64,
    /// `None` where a bar is not wanted.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl<R> Progress<R> {
    pub fn new(reader: R, size: Option<u64>, wanted: bool) -> Self {
        let started = (wanted && io::stderr().is_terminal()).then(Instant::now);
        Self { reader, size, done: 0, started, bar: None }
    }
}

impl<R: Read> Read for Progress<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done += count as u64;
        if self.started.is_some_and(|started| started.elapsed() > PATIENCE) {
            self.bar.get_or_insert_with(|| bar(self.size)).set_position(self.done);
        }
        Ok(count)
    }
}

fn bar(size: Option<u64>) -> ProgressBar {
    let (bar, template) = match size {
        Some(size) => (ProgressBar::new(size), "{wide_bar} {percent}% {bytes}/{total_bytes} {eta}"),
        None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is well-formed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
