//! Repair of the common shapes of input, through the command, the library and the inspector's list.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use mojiscope::internals::detect::Effort;
use mojiscope::internals::diagnosis::recognise;
use mojiscope::internals::scan::Watch;
use mojiscope::internals::source::Opened;
use mojiscope::internals::workbench::list::{ProblemList, Scope};
use mojiscope::{Encoding, Fixer};

use super::{Bench, inputs, medians, megabytes, millis, print_header, rows};

pub fn run(bench: &Bench) -> Result<()> {
    print_header(
        "Input | Size | Peer | Its time | `fix`, peer = 1 | The library | The inspector's list",
    );
    for row in rows::SHAPES.iter().filter(|row| bench.wants(&format!("shapes: {}", row.name))) {
        let (inputs, (peer, theirs)) = (inputs(row.inputs, row.size)?, row.peer);
        let path = &inputs[0].path;
        let [theirs, ours @ ..] = medians([
            &mut || Ok(bench.time(theirs, &inputs)?.0),
            &mut || Ok(bench.time(&format!("mojiscope {}", row.ours), &inputs)?.0),
            &mut || timed(|| Ok(Fixer::new().fix_file(path, std::io::sink(), drop).map(drop)?)),
            &mut || timed(|| list(path)),
        ])?;
        let ratios = ours.map(|time| format!("{:.2}", theirs.div_duration_f64(time))).join(" | ");
        println!(
            "| {} | {} | {peer} | {} | {ratios} |",
            row.name,
            megabytes(row.size),
            millis(theirs)
        );
    }
    Ok(())
}

fn timed(job: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    job().map(|()| start.elapsed())
}

fn list(path: &Path) -> Result<()> {
    let source = Opened::path(path)?.buffer(0)?.source;
    let detection = recognise(&source, Some(path), Effort::Glance)?;
    let scope = Scope::new(Encoding::UTF_8, &detection, path);
    Ok(ProblemList::new(source, scope).fill(&Watch::default())?)
}
