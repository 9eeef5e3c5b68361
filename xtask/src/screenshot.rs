//! Draws the README's pictures from the real binary's screen.

use std::fmt::Write as _;

use anyhow::Result;
use mojiscope::Encoding;
use vt100::{Color, Screen};

use crate::pty::Pty;

struct Picture {
    path: &'static str,
    language: &'static str,
    args: &'static [&'static str],
    keys: &'static str,
    /// The text that shows that it is ready.
    ready: &'static str,
    size: (u16, u16),
}

#[rustfmt::skip]
const PICTURES: [Picture; 4] = [
    Picture { path: "assets/problems.svg", language: "en", args: &["people.csv"], keys: "p ]j", ready: " left", size: (80, 24) },
    Picture { path: "assets/problems.zh-CN.svg", language: "zh", args: &["订单.csv"], keys: "p ]j", ready: "还剩", size: (80, 24) },
    Picture { path: "assets/diagnosis.svg", language: "en", args: &["--text", "ÖÐÎÄ±àÂëÃ»ÓÐÄ§·¨"], keys: "m", ready: "How it happened", size: (80, 18) },
    Picture { path: "assets/inspector.svg", language: "en", args: &[], keys: "", ready: "U+4E2D", size: (80, 24) },
];

/// A name, the encoding that it is written in, the one that it was misread as, and how often.
type Fault = (&'static str, &'static str, Option<&'static str>, usize);
/// The pictures' tables: the file's name, its header, a sound row's two cells, and the faults.
#[rustfmt::skip]
const TABLES: [(&str, &str, [&str; 2], &[Fault]); 2] = [
    ("people.csv", "id,name,city", ["Zoë Smith", "Oslo"], &[
        ("José Núñez", "UTF-8", Some("windows-1252"), 210),
        ("Müller", "UTF-8", Some("windows-1252"), 30),
        ("O’Brien", "UTF-8", Some("windows-1252"), 12),
        ("Hélène Dupré", "windows-1252", None, 29),
        ("François", "windows-1252", None, 8),
        ("Иван Петров", "windows-1251", Some("windows-1252"), 17),
        ("Jan\u{200B} Roth", "UTF-8", None, 3),
    ]),
    ("订单.csv", "编号,客户,城市", ["李雷", "北京"], &[
        ("张三", "UTF-8", Some("GBK"), 210),
        ("李四", "UTF-8", Some("GBK"), 30),
        ("王五", "UTF-8", Some("GBK"), 12),
        ("周小明", "GBK", None, 29),
        ("周氏贸易", "GBK", None, 8),
        ("北京大学", "GBK", Some("windows-1252"), 17),
        ("韩\u{200B}梅", "UTF-8", None, 3),
    ]),
];
const CELL: (u16, u16) = (10, 21);
const MARGIN: u16 = 12;
const BACKGROUND: &str = "#16181d";
const FOREGROUND: &str = "#d9dce3";
/// Borders are drawn as lines, so that they join in any font: the arms left, up, right and down.
const ARMS: [(&str, &str); 10] = [
    ("─", "lr"),
    ("│", "ud"),
    ("┌", "rd"),
    ("┐", "ld"),
    ("└", "ur"),
    ("┘", "lu"),
    ("├", "urd"),
    ("┤", "lud"),
    ("┬", "lrd"),
    ("┴", "lur"),
];

/// The argument names a binary that is built already.
pub fn run(args: &[String]) -> Result<()> {
    let binary = args.first().cloned().map_or_else(crate::release_binary, Ok)?;
    let (binary, folder) = (std::path::absolute(binary)?, tempfile::tempdir()?);
    for (name, header, sound, faults) in TABLES {
        std::fs::write(folder.path().join(name), table(header, sound, faults)?)?;
    }
    for Picture { path, language, args, keys, ready, size } in PICTURES {
        let script = format!(r#"cd "$1"; shift; MOJISCOPE_LANG={language} exec "$0" "$@""#);
        let (binary, folder) = (binary.to_string_lossy(), folder.path().to_string_lossy());
        let mut pty = Pty::spawn(&[&["sh", "-c", &script, &binary, &folder], args].concat(), size);
        pty.wait_for(" q ");
        pty.send(keys);
        pty.wait_for(ready);
        pty.wait_until(|pty| {
            let screen = pty.terminal.screen().contents();
            let is_at_work = |line: Option<&str>| line.is_some_and(|it| it.contains('…'));
            pty.is_between_frames()
                && !is_at_work(screen.lines().next())
                && !is_at_work(screen.lines().last())
        });
        std::fs::write(path, svg(pty.terminal.screen(), size)?)?;
    }
    Ok(())
}

/// Each fault stands after twenty sound rows.
fn table(header: &str, [name, city]: [&str; 2], faults: &[Fault]) -> Result<Vec<u8>> {
    let mut names = Vec::new();
    for &(text, written, read, count) in faults {
        let bytes = written.parse::<Encoding>()?.encode(text)?;
        let read = read.map(str::parse::<Encoding>).transpose()?;
        let bytes = read.map_or(bytes.clone(), |read| read.decode(&bytes).into());
        for _ in 0..count {
            names.extend(std::iter::repeat_n(Vec::from(name), 20).chain([bytes.clone()]));
        }
    }
    let row = |(id, name): (usize, Vec<u8>)| {
        [format!("\n{id},").into(), name, format!(",{city}").into()].concat()
    };
    Ok(header.bytes().chain((1..).zip(names).flat_map(row)).chain([b'\n']).collect())
}

/// The theme's colours are from the cube and the greys of the 256.
fn color(color: Color, default: &str) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match color {
        Color::Idx(index @ 232..) => [8 + 10 * (index - 232); 3],
        Color::Idx(index @ 16..) => [36, 6, 1].map(|place| level((index - 16) / place % 6)),
        _ => return default.to_owned(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn svg(screen: &Screen, (columns, rows): (u16, u16)) -> Result<String> {
    let (width, height) = (columns * CELL.0 + 2 * MARGIN, rows * CELL.1 + 2 * MARGIN);
    let (mut fills, mut text, mut borders) = (String::new(), String::new(), String::new());
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let Some(cell) = screen.cell(row, column).filter(|cell| !cell.is_wide_continuation())
        else {
            continue;
        };
        let (x, y, room) = (
            MARGIN + column * CELL.0,
            MARGIN + row * CELL.1,
            CELL.0 * (1 + u16::from(cell.is_wide())),
        );
        let (ink, paper) = (color(cell.fgcolor(), FOREGROUND), color(cell.bgcolor(), BACKGROUND));
        let (ink, paper) = if cell.inverse() { (paper, ink) } else { (ink, paper) };
        if paper != BACKGROUND {
            writeln!(
                fills,
                r#"<rect x="{x}" y="{y}" width="{room}" height="{}" fill="{paper}"/>"#,
                CELL.1
            )?;
        }
        let middle = (x + room / 2, y + CELL.1 / 2);
        if let Some((_, arms)) = ARMS.iter().find(|known| known.0 == cell.contents()) {
            let ends = [('l', "H", x), ('u', "V", y), ('r', "H", x + room), ('d', "V", y + CELL.1)];
            for (_, axis, end) in ends.iter().filter(|end| arms.contains(end.0)) {
                write!(borders, "M{} {}{axis}{end}", middle.0, middle.1)?;
            }
        } else if let Some(shade) = ["░", "▒", "█"].iter().position(|it| *it == cell.contents())
        {
            // A font's shades leave gaps between the rows of the scroll bar.
            let (opacity, height) = ([".1", ".4", ".7"][shade], CELL.1);
            writeln!(
                fills,
                r#"<rect x="{x}" y="{y}" width="{room}" height="{height}" fill="{ink}" opacity="{opacity}"/>"#
            )?;
        } else if !cell.contents().trim().is_empty() {
            let traits = [
                (cell.bold(), r#" font-weight="bold""#),
                (cell.dim(), r#" opacity=".55""#),
                (cell.underline(), r#" text-decoration="underline""#),
            ];
            let traits: String = traits.iter().filter(|it| it.0).map(|it| it.1).collect();
            let glyph = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
            writeln!(
                text,
                r#"<text x="{}" y="{}" fill="{ink}"{traits}>{glyph}</text>"#,
                middle.0,
                y + 16
            )?;
        }
    }
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="16" text-anchor="middle">
<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>
{fills}<path stroke="#5b616e" stroke-linecap="square" d="{borders}"/>
{text}</svg>
"##
    ))
}
