//! What a whole file, folder or log shows counts for each of its parts, wherever that stands.

mod folder;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use fastrand::Rng;
use folder::{Folder, encode};
use mojiscope::{Encoding, Fixer};

/// Model-written.
const POLISH: [&str; 8] = [
    "Nie można odnaleźć pliku z ustawieniami",
    "Pociąg do Gdańska odjeżdża o ósmej",
    "Proszę zamknąć okno przed wyjściem",
    "Wiadomość została wysłana",
    "Brak połączenia z siecią",
    "hasło",
    "Dziękujemy za zakupy",
    "Część danych jest już nieaktualna",
];
const CHINESE: &str = "// 请在周五之前把会议记录发给我，然后检查所有的订单是否已经发货。\n";

fn misread(text: &str, written: &str) -> String {
    "windows-1252".parse::<Encoding>().unwrap().decode(&encode(text, written))
}

fn fixed(lines: &[Vec<u8>], format: &str) -> Vec<String> {
    let input = [lines.join(&b'\n'), b"\n".to_vec()].concat();
    let output = Fixer::new().format(format).unwrap().fix(&input).unwrap().output;
    String::from_utf8(output).unwrap().lines().map(str::to_owned).collect()
}

/// A line that is mostly sound, and else garbled in one of three ways.
fn any_line(random: &mut Rng, rarely: u32) -> Vec<u8> {
    let text = POLISH[random.usize(..POLISH.len())];
    match random.u32(..rarely) {
        0 => misread(text, "windows-1250").into_bytes(),
        1 => misread(text, "UTF-8").into_bytes(),
        2 => encode(text, "windows-1250"),
        _ => text.into(),
    }
}

#[test]
fn shuffling_the_lines_or_the_rows_shuffles_the_result() {
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        // The larger inputs are sifted coarsely, and read twice.
        let (count, rarely) = [(12, 5), (300, 30), (6000, 400)][seed as usize % 3];
        let format = ["text", "csv"][seed as usize % 2];
        let mut line = |number: usize| {
            let cells = [
                number.to_string().into_bytes(),
                any_line(&mut random, rarely),
                any_line(&mut random, rarely),
            ];
            if format == "csv" { cells.join(&b',') } else { cells[..2].join(&b' ') }
        };
        let mut lines: Vec<_> = (0..count).map(&mut line).collect();
        // The first row of a table names its columns.
        lines[0] = b"id,title,note".to_vec();
        let mut order: Vec<usize> = (0..count).collect();
        random.shuffle(&mut order[1..]);
        let straight = fixed(&lines, format);
        let shuffled =
            fixed(&order.iter().map(|&it| lines[it].clone()).collect::<Vec<_>>(), format);
        for (&index, line) in order.iter().zip(&shuffled) {
            assert_eq!(*line, straight[index], "seed {seed}");
        }
    }
}

#[test]
fn a_few_garbled_lines_after_many_sound_ones_are_repaired() {
    let sound = POLISH.iter().cycle().take(4000).map(|it| it.as_bytes().to_vec());
    let lines: Vec<_> =
        sound.chain(POLISH.map(|it| misread(it, "windows-1250").into_bytes())).collect();
    assert_eq!(fixed(&lines, "text")[4000..], POLISH);
}

#[test]
fn causes_open_a_check_and_are_in_the_json() {
    let folder =
        Folder::with(&[("a.csv", "id,name\n1,JosÃ© GarcÃ\u{AD}a\n2,MÃ¼ller\n".as_bytes())]);
    let listed = folder.run("fix --check a.csv").1;
    assert_eq!(
        listed.lines().next(),
        Some("a.csv: column 2, name: UTF-8 read as windows-1252, 2 cells")
    );
    let answer: serde_json::Value =
        serde_json::from_str(&folder.run("fix --json a.csv").1).unwrap();
    let cause = &answer["causes"][0];
    assert_eq!((&cause["chain"], &cause["count"]), (&"UTF-8>windows-1252".into(), &2.into()));
}

#[test]
fn a_folder_settles_its_short_files_and_keeps_its_utf8() {
    let long = encode(&CHINESE.repeat(4), "GBK");
    let short = encode("// 囫\n", "GBK");
    let done = "// José\n".as_bytes();
    let folder = Folder::with(&[("a.c", &long), ("b.c", &long), ("c.c", &short), ("d.c", done)]);
    let (status, _, report) = folder.run("convert --in-place .");
    assert_eq!(status, 0, "{report}");
    assert!(!report.contains("a.c"), "{report}");
    assert_eq!(folder.read("c.c").unwrap(), "// 囫\n".as_bytes());
    assert_eq!(folder.read("d.c").unwrap(), done);
}

#[test]
fn a_projects_settings_are_evidence() {
    let settings = b"*.c working-tree-encoding=GBK\n";
    let folder = Folder::with(&[(".gitattributes", settings), ("a.c", &encode("// 囫\n", "GBK"))]);
    assert_eq!(folder.run("convert a.c").1, "// 囫\n");
}

#[test]
fn a_logs_queries_are_evidence_for_each_other() {
    let escaped = |query: &str| {
        encode(query, "GBK").iter().map(|it| format!("%{it:02X}")).collect::<String>()
    };
    let queries = ["学校", "天气预报", "火车时刻表", "北京的地图", "怎么做蛋糕", "今天的新闻"];
    let log: String = queries.iter().map(|it| format!("/s?q={}\n", escaped(it))).collect();
    let folder = Folder::with(&[("log", log.as_bytes())]);
    let input = std::fs::File::open(folder.path("log")).unwrap();
    let output = folder.command("url decode").stdin(input).output().unwrap().stdout;
    assert_eq!(
        String::from_utf8(output).unwrap(),
        queries.map(|it| format!("/s?q={it}\n")).concat()
    );
}

#[test]
fn a_walk_follows_ignore_files_and_exclusions() {
    let garbled = "cafÃ© crÃ¨me\n".as_bytes();
    let folder =
        Folder::with(&[(".ignore", b"a.txt\n"), ("a.txt", garbled), ("old/b.txt", garbled)]);
    let named = |flags: &str| {
        let listed = folder.run(&format!("fix --check .{flags}")).1;
        ["a.txt", "b.txt"].map(|name| listed.contains(name))
    };
    assert_eq!(named(""), [false, true]);
    assert_eq!(named(" --no-ignore"), [true, true]);
    assert_eq!(named(" --no-ignore --exclude old"), [true, false]);
}

#[test]
fn a_live_pipe_prints_each_line_before_the_next_comes() {
    let folder = Folder::with(&[]);
    let mut child =
        folder.command("fix").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines();
    for text in &POLISH[..3] {
        writeln!(input, "{}", misread(text, "UTF-8")).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), *text);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_cell_that_is_mojibake_by_chance_stays_among_many_like_it() {
    // The last has the bytes of three Korean syllables.
    let names = ["ﾅｶﾉ", "ｶﾐﾔﾏ", "ﾋｶﾞｼ", "ﾆｼﾊﾗ", "ｷﾀﾑﾗ", "ﾐﾅﾄ", "ｻｸﾗｲ", "ﾎﾝﾏﾁ"];
    let cells = (0..2000).map(|row| format!("{}{}{row}", names[row % 8], names[row / 8 % 8]));
    let rows: Vec<_> = cells.chain(["ｼﾓｵｵｳﾗ".to_owned()]).map(|it| format!("1,{it}")).collect();
    assert_eq!(
        fixed(&rows.iter().map(|it| it.clone().into_bytes()).collect::<Vec<_>>(), "csv"),
        rows
    );
}
