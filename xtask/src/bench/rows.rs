//! What is measured. In a command, `$1`, `$2` and `$3` are the row's inputs.

use super::files::{BYTES_TO_A_CELL, MB};

/// A job of ours beside a peer's.
pub struct Race {
    pub name: &'static str,
    /// Of each input, in bytes.
    pub size: usize,
    pub inputs: &'static str,
    pub ours: &'static str,
    /// Its name and its command.
    pub peer: (&'static str, &'static str),
}

const fn race(
    name: &'static str,
    size: usize,
    inputs: &'static str,
    ours: &'static str,
    peer: (&'static str, &'static str),
) -> Race {
    Race { name, size, inputs, ours, peer }
}

const PLSFIX: (&str, &str) = (
    "plsfix",
    r#"python3 -c 'import sys, plsfix; sys.stdout.writelines(map(plsfix.fix_text, open(sys.argv[1])))' $1"#,
);
const PLSFIX_BY_RECORD: (&str, &str) = (
    "plsfix",
    r#"python3 -c 'import json, sys, plsfix
for row in map(json.loads, open(sys.argv[1])): print(json.dumps({**row, "text": plsfix.fix_text(row["text"])}, ensure_ascii=False))' $1"#,
);
const PLSFIX_BY_FILE: (&str, &str) = (
    "chardetng and plsfix",
    r#"python3 -c 'import pathlib, sys, chardetng_py, plsfix
for data in map(pathlib.Path.read_bytes, pathlib.Path(sys.argv[1]).iterdir()): plsfix.fix_text(data.decode(chardetng_py.detect(data), "replace"))' $1"#,
);
const TWO_ICONVS: (&str, &str) =
    ("two iconvs", "iconv -f UTF-8 -t CP1252 $1 | iconv -f CP1251 -t UTF-8");
const CHARDET: (&str, &str) = (
    "chardet",
    r#"python3 -c 'import sys, chardet; [print(chardet.detect(open(p, "rb").read())) for p in sys.argv[1:]]' $1/*"#,
);
const UNQUOTE: (&str, &str) = (
    "Python",
    r#"python3 -c 'import sys, urllib.parse as p; sys.stdout.writelines(map(p.unquote, open(sys.argv[1])))' $1"#,
);
const THROUGH_ZCAT: (&str, &str) =
    ("`zcat` into `fix`", r#"sh -c 'zcat "$1" | "$2" fix' sh $1 "$0""#);
const FROM_GBK: (&str, &str) = ("iconv", "iconv -f GBK -t UTF-8 $1");
const TO_UTF16: (&str, &str) = ("iconv", "iconv -f UTF-8 -t UTF-16LE $1");

#[rustfmt::skip]
pub const RACES: &[Race] = &[
    race("check UTF-8, CJK", 256 * MB, "zh", "check $1", ("cat", "cat $1")),
    race("check UTF-8, mostly ASCII", 256 * MB, "en", "check $1", ("cat", "cat $1")),
    race("check UTF-8, CJK", 128 * MB, "zh", "check $1", ("isutf8", "isutf8 $1")),
    race("check UTF-8, mostly ASCII", 128 * MB, "en", "check $1", ("isutf8", "isutf8 $1")),
    race("check GBK", 64 * MB, "zh.GBK", "check -e GBK $1", FROM_GBK),
    race("check Shift_JIS", 64 * MB, "ja.Shift_JIS", "check -e Shift_JIS $1", ("iconv", "iconv -f CP932 -t UTF-8 $1")),
    race("check --suspicious, sound text", 64 * MB, "calm", "check --suspicious $1", TO_UTF16),
    race("convert GBK to UTF-8, without -f", 256 * MB, "zh.GBK", "convert $1", FROM_GBK),
    race("convert UTF-8 to UTF-16LE, Russian", 128 * MB, "ru", "convert -f UTF-8 -t UTF-16LE $1", TO_UTF16),
    race("dump, CJK", 16 * MB, "cjk", "dump $1", ("xxd", "xxd $1")),
    race("dump in colour, CJK", 8 * MB, "cjk", "dump --color always $1", ("hexyl", "hexyl --color always $1")),
    race("detect, 1,000 files", 5 * MB, "many", "detect --json $1/*", CHARDET),
    race("fix, a small sound file", 20_000, "mixed", "fix $1", PLSFIX),
    race("fix, a small garbled file", 20_000, "damaged", "fix $1", PLSFIX),
    race("fix, SQL, 10% garbled", 8 * MB, "sql", "fix $1", PLSFIX),
    race("fix, XML, 10% garbled", 8 * MB, "xml", "fix --format xml $1", PLSFIX),
    race("fix, mbox, 10% garbled", 8 * MB, "mail", "fix $1", PLSFIX),
    race("fix, JSON Lines, with every kind of `--also`", 32 * MB, "records", "fix --also nfc,ligatures,width,entities,controls,invisible,pdf $1", PLSFIX_BY_RECORD),
    race("fix, 3,000 Shift_JIS files", 6 * MB, "sources", "fix --check $1", PLSFIX_BY_FILE),
    race("fix, sound UTF-8 in gzip", 32 * MB, "gzip", "fix $1", THROUGH_ZCAT),
    race("fix, UTF-8 read as windows-1252 in gzip", 32 * MB, "damaged-gzip", "fix $1", THROUGH_ZCAT),
    // cmp stops at the first difference, so it gets two equal files.
    race("diff, 32 inserted characters", 256 * MB, "mixed edited mixed", "diff $1 $2", ("cmp", "cmp $1 $3")),
    race("strings, executables", 32 * MB, "programs", "strings $1", ("GNU strings", "strings $1")),
    race("url decode, access log", 16 * MB, "log", "url decode < $1", UNQUOTE),
];

/// The common shapes of repair. The library and the inspector's list are timed on them too.
#[rustfmt::skip]
pub const SHAPES: &[Race] = &[
    race("sound lines", 32 * MB, "mixed", "fix $1", PLSFIX),
    race("sound CSV", 32 * MB, "table", "fix $1", PLSFIX),
    race("JSON Lines, 2% garbled", 32 * MB, "records", "fix $1", PLSFIX_BY_RECORD),
    race("the same with `\\u` escapes", 32 * MB, "records-escaped", "fix $1", PLSFIX_BY_RECORD),
    race("UTF-8 read as windows-1252", 16 * MB, "damaged", "fix $1", PLSFIX),
    race("windows-1251 read as windows-1252", 16 * MB, "damaged-1251", "fix $1", TWO_ICONVS),
    race("GBK CSV", 32 * MB, "table-gbk", "fix $1", FROM_GBK),
];

/// Encodings that are raced with iconv to and from UTF-8, each with the language of its text, and
/// the size of that text in UTF-8. ISO-2022-CN is missing, as glibc cannot read all that it writes in it.
#[rustfmt::skip]
pub const BOTH_WAYS: &[(&str, &str, usize)] = &[
    ("GBK", "zh", 64 * MB), ("CP932", "ja", 64 * MB), ("CP1252", "fr", 64 * MB),
    ("UTF-16LE", "mixed", 64 * MB), ("UTF-32LE", "mixed", 64 * MB),
    ("ISO-2022-JP", "ja", 32 * MB), ("ISO-2022-JP-2", "ja", 32 * MB), ("ISO-2022-JP-3", "ja", 32 * MB),
    ("ISO-2022-KR", "ko", 32 * MB),
    ("UTF-7", "mixed", 32 * MB), ("UTF-7-IMAP", "mixed", 32 * MB),
    ("IBM930", "ja", 32 * MB), ("IBM933", "ko", 32 * MB), ("IBM935", "zh", 32 * MB),
    ("IBM937", "tw", 32 * MB), ("IBM939", "ja", 32 * MB), ("IBM1388", "zh", 32 * MB),
    ("IBM1390", "ja", 32 * MB), ("IBM1399", "ja", 32 * MB), ("IBM1147", "fr", 32 * MB),
    ("EUC-JISX0213", "ja", 32 * MB), ("EUC-TW", "tw", 32 * MB), ("CP1258", "vi", 32 * MB),
];

/// A job, its larger size, its inputs and our arguments. It is also measured at a tenth of the size.
#[rustfmt::skip]
pub const GROWTH: &[(&str, usize, &str, &str)] = &[
    ("check, CJK", 640 * MB, "zh", "check $1"),
    ("check, one line", 320 * MB, "line", "check -e GBK $1"),
    ("check, all invalid", 40 * MB, "invalid", "check $1"),
    ("convert, CJK", 320 * MB, "zh.GBK", "convert -f GBK $1"),
    ("convert, one line", 320 * MB, "line", "convert -f GBK $1"),
    ("convert, all invalid", 40 * MB, "invalid", "convert -f UTF-8 --on-error replace $1"),
    ("detect", 320 * MB, "zh.GBK", "detect $1"),
    ("fix, one damaged line", 40 * MB, "damaged-line", "fix $1"),
    ("fix, damaged text", 40 * MB, "damaged", "fix $1"),
    ("fix, SQL dump of one line", 1000 * MB, "sql", "fix $1"),
    ("fix, workbook of a million cells", 1_000_000 * BYTES_TO_A_CELL, "workbook", "fix $1 -o /dev/null"),
    ("diff, few differences", 256 * MB, "mixed edited", "diff $1 $2"),
    ("diff, unrelated files", 256 * MB, "zh ru", "diff $1 $2"),
    ("strings", 80 * MB, "programs", "strings $1"),
];
