//! Measures the release binary beside its peers, and prints the tables of docs/performance.md.
//!
//! `cargo xtask bench [WORD...]` runs the rows whose name holds one of the words. The names of the
//! later tables' rows start with `shapes: `, `both ways: `, `memory: ` and `inspector: `.

#[path = "../../../tests/folder/containers.rs"]
mod containers;
mod corpus;
mod files;
mod inspector;
mod rows;
mod shapes;
mod structured;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use files::{Input, MB};

const RUNS: usize = 3;
/// Their exit status 1 is a finding, and no failure.
const FINDERS: [&str; 3] = ["mojiscope diff", "mojiscope fix", "/usr/bin/time"];

struct Bench<'a> {
    binary: String,
    words: &'a [String],
}

pub fn run(words: &[String]) -> Result<()> {
    // Another build, such as an earlier release, can be measured in place of this one.
    let binary = std::env::var("MOJISCOPE").or_else(|_| crate::release_binary())?;
    let bench = Bench { binary, words };
    bench.races()?;
    shapes::run(&bench)?;
    bench.both_ways()?;
    bench.growth()?;
    inspector::run(&bench)
}

impl Bench<'_> {
    fn wants(&self, name: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| name.contains(word.as_str()))
    }

    fn races(&self) -> Result<()> {
        print_header("Job | Size | mojiscope | Peer | Its time | Speed, peer = 1");
        for row in rows::RACES.iter().filter(|row| self.wants(row.name)) {
            let (inputs, (peer, theirs)) = (inputs(row.inputs, row.size)?, row.peer);
            let [ours, theirs] =
                self.race([&format!("mojiscope {}", row.ours), theirs], &inputs)?;
            let (size, ratio) = (megabytes(row.size), theirs.div_duration_f64(ours));
            let [ours, theirs] = [ours, theirs].map(millis);
            println!("| {} | {size} | {ours} | {peer} | {theirs} | {ratio:.2} |", row.name);
        }
        Ok(())
    }

    fn both_ways(&self) -> Result<()> {
        print_header("Encoding | Size in UTF-8 | To UTF-8, iconv = 1 | From UTF-8, iconv = 1");
        for &(name, tongue, size) in rows::BOTH_WAYS {
            if !self.wants(&format!("both ways: {name}")) {
                continue;
            }
            // The way there and back leaves only what both we and iconv can write.
            let text = Input::new(&format!("{tongue}.{name}.UTF-8"), size)?;
            let encoded = text.through_iconv("UTF-8", name)?;
            let inputs = [encoded.through_iconv(name, "UTF-8")?, encoded];
            let ratio = |arguments: String| -> Result<f64> {
                let ours = format!("mojiscope convert {arguments}");
                let [ours, theirs] = self.race([&ours, &format!("iconv {arguments}")], &inputs)?;
                Ok(theirs.div_duration_f64(ours))
            };
            let reading = ratio(format!("-f {name} -t UTF-8 $2"))?;
            let writing = ratio(format!("-f UTF-8 -t {name} $1"))?;
            println!("| {name} | {} | {reading:.2} | {writing:.2} |", megabytes(size));
        }
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        print_header("Job | Size | Time | Peak | Time at a tenth of the size | Peak");
        for &(name, size, names, ours) in rows::GROWTH {
            if self.wants(&format!("memory: {name}")) {
                let measure = |size| self.with_peak(ours, &inputs(names, size)?);
                let (whole, tenth) = (measure(size)?, measure(size / 10)?);
                println!("| {name} | {} | {whole} | {tenth} |", megabytes(size));
            }
        }
        Ok(())
    }

    fn race(&self, [one, other]: [&str; 2], inputs: &[Input]) -> Result<[Duration; 2]> {
        medians([&mut || Ok(self.time(one, inputs)?.0), &mut || Ok(self.time(other, inputs)?.0)])
    }

    /// A shell command's wall time, and its standard error.
    fn time(&self, command: &str, inputs: &[Input]) -> Result<(Duration, String)> {
        let script = format!("exec {}", command.replacen("mojiscope ", "\"$0\" ", 1));
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, &self.binary]).args(inputs.iter().map(Input::name));
        let start = Instant::now();
        let output = shell.env("PYTHONUTF8", "1").stdout(Stdio::null()).output()?;
        let (time, errors) = (start.elapsed(), String::from_utf8_lossy(&output.stderr));
        let is_finding =
            output.status.code() == Some(1) && FINDERS.iter().any(|it| command.starts_with(it));
        ensure!(output.status.success() || is_finding, "{command}: {errors}");
        Ok((time, errors.into_owned()))
    }

    /// Wall time and peak resident memory, as two cells.
    fn with_peak(&self, arguments: &str, inputs: &[Input]) -> Result<String> {
        let command = format!("/usr/bin/time -f %M mojiscope {arguments}");
        let (time, report) = self.time(&command, inputs)?;
        let kilobytes: f64 = report.lines().last().unwrap_or_default().parse()?;
        Ok(format!("{} | {:.0} MB", millis(time), kilobytes / 1000.0))
    }
}

fn inputs(names: &str, size: usize) -> Result<Vec<Input>> {
    names.split(' ').map(|name| Input::new(name, size)).collect()
}

fn print_header(titles: &str) {
    println!("\n| {titles} |\n| --- |{}", " --: |".repeat(titles.matches('|').count()));
}

fn megabytes(size: usize) -> String {
    if size < MB { format!("{} KB", size / 1000) } else { format!("{} MB", size / MB) }
}

fn millis(time: Duration) -> String {
    let digits = if time < Duration::from_millis(10) { 2 } else { 0 };
    format!("{:.digits$} ms", 1000.0 * time.as_secs_f64())
}

/// Each runner's median. They take turns, so that a busy moment slows all alike.
fn medians<const N: usize>(
    mut runners: [&mut dyn FnMut() -> Result<Duration>; N],
) -> Result<[Duration; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..RUNS {
        for (runner, times) in runners.iter_mut().zip(&mut times) {
            times.push(runner()?);
        }
    }
    Ok(times.map(|times| quantile(times, 0.5)))
}

fn quantile(mut times: Vec<Duration>, share: f64) -> Duration {
    times.sort();
    times[((times.len() - 1) as f64 * share).round() as usize]
}
