use std::io::{self, Read};

use fastrand::Rng;

use super::{encode, fix, garble};
use crate::detect;
use crate::diagnosis::gather;
use crate::fix::{Finder, Options, fix_bytes};
use crate::source::Opened;

const TEXTS: [(&str, [&str; 3]); 4] = [
    ("GBK", ["北京市朝阳区", "请在周五之前提交报告", "联通"]),
    ("Shift_JIS", ["会議は金曜日です", "表示する", "東京都"]),
    ("cp1251", ["Встреча перенесена", "Москва", "до пятницы"]),
    ("cp1252", ["réunion reportée", "Müller", "à bientôt"]),
];
/// A file's name, and the spelling of a row in it.
const ROWS: [(&str, [&str; 2]); 5] = [
    ("a.txt", ["", "\n"]),
    ("a.csv", ["7,\"", "\",x\r\n"]),
    ("a.jsonl", ["{\"text\":\"", "\"}\n"]),
    ("a.xml", ["<row>", "</row>"]),
    ("a.sql", ["INSERT INTO `t` VALUES (1,'", "');"]),
];

/// A file whose rows are sound, in a legacy encoding, garbled or cut short. Some span several blocks.
fn damaged_file(rng: &mut Rng) -> (&'static str, Vec<u8>) {
    let ((legacy, texts), (name, [open, close])) =
        (rng.choice(TEXTS).unwrap(), rng.choice(ROWS).unwrap());
    let mut bytes = Vec::new();
    for _ in 0..if rng.u8(..8) == 0 { 3000 } else { rng.usize(1..40) } {
        let text = rng.choice(texts).unwrap();
        bytes.extend(open.as_bytes());
        bytes.extend(match rng.u8(..8) {
            0 | 1 => encode(legacy, text),
            2 => garble(text).into(),
            3 => text.as_bytes()[..text.len() - 1].into(),
            _ => text.into(),
        });
        bytes.extend(close.as_bytes());
    }
    (name, bytes)
}

#[test]
fn the_edits_reproduce_the_output_and_a_second_run_changes_nothing() {
    for seed in 0..60 {
        let (name, input) = damaged_file(&mut Rng::with_seed(seed));
        let fixed = fix(name, &input);
        assert!(fixed.edits.windows(2).all(|it| it[0].range.end <= it[1].range.start));
        let mut edited = input;
        for edit in fixed.edits.iter().rev().filter(|edit| edit.applied) {
            edited.splice(edit.range.start as usize..edit.range.end as usize, edit.text.bytes());
        }
        assert!(edited == fixed.output && str::from_utf8(&edited).is_ok(), "seed {seed}");
        let again = fix(name, &edited);
        assert!(again.output == edited, "seed {seed}: {:?}", again.edits.first());
    }
}

#[test]
fn joining_lines_changes_no_byte_of_the_output() {
    for seed in 200..230 {
        let mut rng = Rng::with_seed(seed);
        let ((name, damaged), (legacy, texts)) =
            (damaged_file(&mut rng), rng.choice(TEXTS).unwrap());
        let lines: Vec<_> = (0..3000).map(|_| rng.choice(texts).unwrap()).collect();
        let input = [encode(legacy, &(lines.join("\n") + "\n")), damaged].concat();
        let options = Options { name: Some(name.into()), joins_lines: true, ..Options::default() };
        let (joined, apart) = (fix_bytes(&input, &options).unwrap(), fix(name, &input));
        assert!(joined.output == apart.output, "seed {seed}");
        assert!(joined.edits.len() + 1000 < apart.edits.len(), "seed {seed}");
    }
}

#[test]
fn a_late_stranger_is_found_among_familiar_lines() {
    let rows = "北京市朝阳区,请在周五之前提交报告,联通\n".repeat(3000);
    let strangers = [
        ("UTF-8", "上海,会议改期\n"),
        ("UTF-8", "北京市,José\n"),
        ("Shift_JIS", "会議は金曜日に変更されました\n"),
    ];
    for (encoding, stranger) in strangers {
        let input =
            [encode("GBK", &rows), encode(encoding, stranger), encode("GBK", &rows)].concat();
        assert!(
            fix("a.txt", &input).output == [&*rows, stranger, &rows].concat().as_bytes(),
            "{stranger}"
        );
    }
}

/// A pipe whose reads have random sizes.
struct Trickle(io::Cursor<Vec<u8>>, Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = 1 << self.1.usize(..14);
        let length = buffer.len().min(self.1.usize(1..=most));
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn the_size_of_reads_changes_nothing() {
    for seed in 100..130 {
        let mut rng = Rng::with_seed(seed);
        let (name, input) = damaged_file(&mut rng);
        let pipe = Opened::Stream(Box::new(Trickle(io::Cursor::new(input.clone()), rng)));
        let options = Options { name: Some(name.into()), ..Options::default() };
        let (mut finder, mut edits) =
            (Finder::new(gather(pipe).unwrap(), &options).unwrap(), vec![]);
        while let Some(block) = finder.next_block().unwrap() {
            edits.extend(block.edits);
        }
        assert!(edits == fix(name, &input).edits, "seed {seed}");
    }
}

#[test]
fn repair_reads_an_input_as_detection_and_conversion_do() {
    let mut compared = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (legacy, texts) = rng.choice(TEXTS).unwrap();
        let lines: Vec<_> = (0..rng.usize(1..6)).map(|_| rng.choice(texts).unwrap()).collect();
        let input = encode(legacy, &lines.join("\n"));
        if let Ok(encoding) = detect(&input).sure_encoding() {
            let fixed = fix("a.txt", &input);
            assert_eq!(fixed.summary.encodings, [encoding], "seed {seed}");
            assert_eq!(fixed.output, encoding.decode(&input).as_bytes(), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 180, "{compared}");
}

#[test]
fn no_mutation_of_a_sound_file_panics_or_yields_an_edit() {
    let pieces = [
        "\"",
        "'",
        "\\",
        "\\u",
        "{",
        "}",
        "[",
        "]",
        "<",
        ">",
        "&",
        "&#",
        ";",
        ",",
        "\n",
        "\r\n",
        "\t",
        "=",
        "s:3:\"",
        "<![CDATA[",
        "<!--",
        "$$",
        "/*",
        "(",
        ")",
        "msgstr ",
        " café ",
        " 北京 ",
        "a",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let text: String = (0..rng.usize(..30)).map(|_| rng.choice(pieces).unwrap()).collect();
        for name in ["a.csv", "a.json", "a.sql", "a.xml", "a.html", "a.po", "a.properties"] {
            assert_eq!(fix(name, &text).output, text.as_bytes(), "{name}: {text:?}");
        }
    }
}
