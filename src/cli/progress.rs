//! A progress bar on standard error, for long work on a terminal.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// A function that takes each count of bytes that has been read. The bar ends when it is dropped.
pub fn progress(size: Option<u64>, is_wanted: bool) -> impl Fn(u64) -> io::Result<()> + Sync {
    let started = (is_wanted && io::stderr().is_terminal()).then(Instant::now);
    let (done, shown) = (AtomicU64::new(0), OnceLock::new());
    move |count| {
        let done = done.fetch_add(count, Ordering::Relaxed) + count;
        if started.is_some_and(|started| started.elapsed() > PATIENCE) {
            shown.get_or_init(|| bar(size)).set_position(done);
        }
        Ok(())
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
