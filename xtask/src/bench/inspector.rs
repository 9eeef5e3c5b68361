//! The inspector's figures: the real binary in a pseudo-terminal, and its frames without one.

use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mojiscope::Encoding;
use mojiscope::internals::encoding::Encoder;
use mojiscope::internals::tui::{Harness, Input, Settings, Subject};

use super::corpus::{self, FIVE_TONGUES};
use super::files::{self, MB};
use super::{Bench, medians, millis, quantile};
use crate::pty::Pty;

const SCREEN: (u16, u16) = (200, 60);
const LARGE: usize = 2000 * MB;
const FILES_IN_A_FOLDER: usize = 50_000;

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n| Inspector | Measured |\n| --- | --- |");
    if bench.wants("inspector: key to frame") {
        key_to_frame()?;
    }
    if bench.wants("inspector: large file") {
        large_file(bench)?;
    }
    if bench.wants("inspector: review") {
        review(bench)?;
    }
    if bench.wants("inspector: large folder") {
        let folder = files::Input::folder(FILES_IN_A_FOLDER)?;
        let time = first_frame(&[&bench.binary, &folder.name()]);
        println!("| First frame, a folder of {FILES_IN_A_FOLDER} files | {} |", millis(time));
    }
    Ok(())
}

fn key_to_frame() -> Result<()> {
    let text = corpus::text(FIVE_TONGUES, 200_000);
    for (view, keys) in [("three panes", ""), ("reading view", "t")] {
        let each = Encoding::all().map(|encoding| (encoding, frame_times(&text, encoding, keys)));
        let figures = each.map(|(encoding, times)| {
            (quantile(times.clone(), 0.95), quantile(times, 0.5), encoding.name())
        });
        let (high, median, name) = figures.max().context("no encodings")?;
        println!(
            "| Key to frame, {view} | median {}, 95% under {}, in the slowest encoding ({name}) |",
            millis(median),
            millis(high)
        );
    }
    Ok(())
}

fn large_file(bench: &Bench) -> Result<()> {
    let inputs = [files::Input::new("zh", LARGE)?, files::Input::new("zh", 1000)?];
    let (binary, large, tiny) = (&bench.binary, inputs[0].name(), inputs[1].name());
    let (gigabytes, end) = (LARGE / MB / 1000, (inputs[0].path.metadata()?.len() - 1).to_string());
    let [small, at_start, at_end] = medians([
        &mut || Ok(first_frame(&[binary, &tiny])),
        &mut || Ok(first_frame(&[binary, &large])),
        &mut || Ok(first_frame(&[binary, &large, "--offset", &end])),
    ])?;
    let beside =
        |time: Duration| format!("{} ({:.2}×)", millis(time), time.div_duration_f64(small));
    println!(
        "| First frame | 1 KB {}; {gigabytes} GB {}; at its end {} |",
        millis(small),
        beside(at_start),
        beside(at_end)
    );

    let [ours, cat] = medians([&mut || missed_search(binary, &large), &mut || {
        Ok(bench.time("cat $1", &inputs)?.0)
    }])?;
    println!(
        "| Search that misses, {gigabytes} GB | {}: {:.2}× the time of `cat` |",
        millis(ours),
        ours.div_duration_f64(cat)
    );

    let mut pty = Pty::spawn(&[binary, &large], SCREEN);
    pty.send("/订单\rG");
    wait_until_idle(&mut pty)?;
    let before = clock_ticks(&pty)?;
    std::thread::sleep(Duration::from_secs(3));
    let status = process_file(&pty, "status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak")?;
    let megabytes = peak.trim_end_matches("kB").trim().parse::<f64>()? / 1000.0;
    println!(
        "| After counting and searching {gigabytes} GB | peak {megabytes:.0} MB; {} clock ticks of CPU in 3 idle seconds |",
        clock_ticks(&pty)? - before
    );
    Ok(())
}

/// The list of a large table, in which one row in 33,333 has a fault.
fn review(bench: &Bench) -> Result<()> {
    let sound = ["Zoë Köhler", "Anna Smith", "李雷", "Renée Faure"].map(str::as_bytes);
    let faults = ["MÃ¼ller".as_bytes(), b"H\xE9l\xE8ne Dupr\xE9", "Jan\u{200B} Roth".as_bytes()];
    let mut file = BufWriter::new(tempfile::Builder::new().suffix(".csv").tempfile()?);
    file.write_all(b"id,name,city\n")?;
    for row in 1..=12_000_000 {
        write!(file, "{row},")?;
        file.write_all(if row % 33_333 == 0 { faults[row / 33_333 % 3] } else { sound[row % 4] })?;
        file.write_all(",Köln\n".as_bytes())?;
    }
    let file = file.into_inner()?;
    let time_until = |text| {
        let mut pty = Pty::spawn(&[bench.binary.as_ref(), file.path().as_os_str()], (80, 24));
        pty.wait_until(Pty::is_between_frames);
        let start = Instant::now();
        pty.send("p");
        pty.wait_for(text);
        Ok(start.elapsed())
    };
    let [first, all] = medians([&mut || time_until(" place"), &mut || time_until("360 problems")])?;
    println!(
        "| The list of a 300 MB table with 360 faults | first causes {}; all {} |",
        millis(first),
        millis(all)
    );
    Ok(())
}

fn process_file(pty: &Pty, name: &str) -> Result<String> {
    let process = pty.child.process_id().context("no process")?;
    Ok(std::fs::read_to_string(format!("/proc/{process}/{name}"))?)
}

/// The CPU time used so far.
fn clock_ticks(pty: &Pty) -> Result<u64> {
    let stat = process_file(pty, "stat")?;
    Ok(stat.split(' ').skip(13).take(2).map(str::parse::<u64>).sum::<Result<_, _>>()?)
}

/// Waits for the background work to end, or for ten seconds.
fn wait_until_idle(pty: &mut Pty) -> Result<()> {
    pty.wait_until(Pty::is_between_frames);
    for _ in 0..40 {
        let before = clock_ticks(pty)?;
        std::thread::sleep(Duration::from_millis(250));
        if clock_ticks(pty)? == before {
            break;
        }
    }
    Ok(())
}

/// From the key to the bytes for the terminal, with a selection, a search and the overview on.
fn frame_times(text: &str, encoding: Encoding, first_keys: &str) -> Vec<Duration> {
    let (mut encoder, mut bytes) = (Encoder::new(encoding), Vec::new());
    text.chars().for_each(|c| _ = encoder.push(c, &mut bytes));
    let settings = Settings { color: true, ..Settings::default() };
    let subject = Subject::One(Input::of_bytes("bench", bytes, Some(encoding)), 0);
    let mut harness = Harness::new(subject, SCREEN, settings);
    "/ t h e Enter v"
        .split(' ')
        .chain(first_keys.split_whitespace())
        .for_each(|key| harness.press(key));
    let keys = "PgDn j l l PgDn k PgUp j".split(' ').cycle().take(40);
    keys.map(|key| {
        harness.wait_for_jobs();
        harness.frame();
        let start = Instant::now();
        harness.press(key);
        std::hint::black_box(harness.frame());
        start.elapsed()
    })
    .collect()
}

fn first_frame(argv: &[&str]) -> Duration {
    let once = |_| {
        let start = Instant::now();
        let mut pty = Pty::spawn(argv, (80, 24));
        pty.wait_until(Pty::is_between_frames);
        start.elapsed()
    };
    quantile((0..9).map(once).collect(), 0.5)
}

fn missed_search(binary: &str, path: &str) -> Result<Duration> {
    let mut pty = Pty::spawn(&[binary, path], (80, 24));
    wait_until_idle(&mut pty)?;
    let start = Instant::now();
    pty.send("/我们的火车\r");
    pty.wait_for("not found");
    Ok(start.elapsed())
}
