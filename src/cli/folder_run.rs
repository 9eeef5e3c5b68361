//! Works on the files of a folder on all cores, and hands on what is printed in the files' order.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::mpsc::sync_channel;

use anyhow::Result;
use tempfile::SpooledTempFile;

use super::input::Input;
use super::output::holding_warnings;

/// Each worker takes so many files in a row, and may be this many rows ahead of the printing.
const FILES_IN_A_ROW: usize = 8;
const ROWS_AHEAD: usize = 4;
/// More of one file's output waits in a temporary file.
const KEPT_IN_MEMORY: usize = 64 << 10;

/// `work` prints to the writer that it is given. `take` gets each file's result, in order.
pub fn for_each_file<T: Send>(
    files: &[PathBuf],
    workers: usize,
    out: &mut dyn Write,
    work: impl Fn(&Input, &mut (dyn Write + Send)) -> T + Sync,
    mut take: impl FnMut(&Input, T) -> Result<()>,
) -> Result<()> {
    let (rows, work) = (files.chunks(FILES_IN_A_ROW), &work);
    let do_one = move |path: &PathBuf| {
        let (input, mut printed) =
            (Input::from(path.clone().into_os_string()), SpooledTempFile::new(KEPT_IN_MEMORY));
        let (result, warnings) = holding_warnings(|| work(&input, &mut printed));
        (input, printed, warnings, result)
    };
    std::thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, results) = sync_channel(ROWS_AHEAD);
            let mut own = rows.clone().skip(first).step_by(workers);
            scope.spawn(move || {
                own.try_for_each(|row| sender.send(row.iter().map(do_one).collect::<Vec<_>>()).ok())
            });
            results
        };
        let results: Vec<_> = (0..workers.min(rows.len())).map(start).collect();
        for worker in results.iter().cycle().take(rows.len()) {
            for (input, mut printed, warnings, result) in worker.recv()? {
                printed.rewind()?;
                io::copy(&mut printed, out)?;
                if !warnings.is_empty() {
                    out.flush()?;
                    // With standard error closed, there is nobody left to tell.
                    let _ = io::stderr().write_all(&warnings);
                }
                take(&input, result)?;
            }
            out.flush()?;
        }
        Ok(())
    })
}
