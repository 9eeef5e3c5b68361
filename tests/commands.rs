//! `dump`, `explain`, `list`, `check`, `convert` and the manuals, through the real binary.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use mojiscope::Encoding;
use serde_json::{Value, json};

const ORDERS: &[u8] = include_bytes!("../assets/samples/orders-gbk.csv");

struct Folder(tempfile::TempDir);

struct Outcome {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Outcome {
    fn text(&self) -> &str {
        std::str::from_utf8(&self.stdout).unwrap()
    }

    fn json(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        folder
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mojiscope"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &str) -> Outcome {
        finish(self.command(args), b"")
    }

    fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

fn finish(mut command: Command, input: &[u8]) -> Outcome {
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
}

fn piped(args: &str, input: &[u8]) -> Outcome {
    finish(Folder::with(&[]).command(args), input)
}

fn encode(name: &str, text: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap()
}

fn orders() -> String {
    "GBK".parse::<Encoding>().unwrap().decode(ORDERS)
}

#[test]
fn dump_keeps_its_columns() {
    let bytes = ["Hi 中 😀 ".as_bytes(), b"\xC1\xAA\x1B", "文\r\n".as_bytes()].concat();
    let expected = "00000000  48 69 20 E4 B8 AD 20 F0  9F 98 80 20 C1 AA 1B E6 │Hi 中· 😀·· ✗✗␛文│\n\
                    00000010  96 87 0D 0A                                      │··␍␊             │\n";
    assert_eq!(piped("dump -e utf-8", &bytes).text(), expected);
    assert_eq!(piped("-e utf-8", &bytes).text(), expected);
    let colored = piped("dump -e utf-8 --color always", &bytes);
    assert!(colored.text().contains("\x1B["));
    assert_eq!(anstream::adapter::strip_str(colored.text()).to_string(), expected);
}

#[test]
fn dump_rows_that_span_chunks_equal_those_that_do_not() {
    let bytes = "行 é😀\n".repeat(30_000).into_bytes();
    let folder = Folder::with(&[("f", &bytes)]);
    for columns in [7, 256] {
        let whole = folder.run(&format!("dump f --columns {columns}"));
        let rows: Vec<&str> = whole.text().lines().collect();
        assert_eq!(rows.len(), bytes.len().div_ceil(columns));
        // The text repeats every 11 bytes, so the rows repeat too.
        assert!(rows[..rows.len() - 1].windows(12).all(|rows| rows[0][8..] == rows[11][8..]));
        let part = folder.run(&format!(
            "dump f --columns {columns} --skip {} --length {}",
            3 * columns,
            999 * columns
        ));
        assert!(part.text().lines().eq(rows[3..1002].iter().copied()));
    }
}

#[test]
fn dump_starts_exactly_inside_a_long_run() {
    let bytes = [b"a".as_slice(), &b"\xB0\xA1".repeat(50_000)].concat();
    let folder = Folder::with(&[("run", &bytes)]);
    let tokens = folder.run("dump run -e gbk --skip 90000 --length 1 --json").json();
    assert_eq!(tokens, [json!({"offset": 89_999, "length": 2, "kind": "char", "text": "啊"})]);
    assert_eq!(folder.run("dump run --skip 1M").status, 2);
}

#[test]
fn a_table_is_an_encoding() {
    let folder = Folder::with(&[("game.tbl", "00=前\n01=端\n02=工\n03=程\n04=师\n?\n".as_bytes())]);
    let dumped = folder.run("--hex 000102030405 -e game.tbl");
    assert!(dumped.text().contains("│前端工程师✗"), "{}", dumped.text());
    assert!(dumped.stderr.starts_with("game.tbl:6: warning"));
    assert_eq!(
        finish(folder.command("convert -f utf-8 -t game.tbl"), "工程".as_bytes()).stdout,
        [2, 3]
    );
}

#[test]
fn explain_gives_the_bits() {
    let character = &piped("explain U+4E2D -e gbk --json", b"").json()[0];
    assert_eq!(character["code_point"], "U+4E2D");
    assert_eq!(character["hex"], "D6 D0");
    assert_eq!(character["utf8_bits"], "11100100 10111000 10101101");
    assert_eq!(character["utf16_bits"], "01001110 00101101");
    let emoji = piped("explain 😀", b"");
    for fact in [
        "U+1F600 − 0x10000 = 0x0F600",
        "11011000 00111101 11011110 00000000",
        "D83D DE00",
        "94 39 FC 36",
    ] {
        assert!(emoji.text().contains(fact), "{fact}");
    }
    let reasons = piped("explain --hex C1AACDA8 --json", b"").json();
    assert_eq!(
        Vec::from_iter(reasons.iter().map(|token| token["reason"].as_str())),
        [Some("overlong"), Some("overlong"), None]
    );
}

#[test]
fn lists_and_manuals() {
    let listed = piped("list --json", b"").json();
    assert!(listed.iter().any(|row| row["name"] == "GBK" && row["aliases"][0] == "CP936"));
    assert_eq!(piped("convert -l", b"").text().lines().count(), listed.len());
    assert!(piped("completions bash", b"").text().contains("Shift_JIS"));
    assert!(piped("man", b"").text().contains(".SH \"MOJISCOPE URL DECODE\""));
    let commands = "dump explain list check convert detect fix url escape unescape completions man";
    for command in
        commands.split(' ').chain(["", "url encode", "url decode", "url compare", "url normalize"])
    {
        assert!(piped(&format!("{command} --help"), b"").text().contains("Examples:"), "{command}");
    }
}

#[test]
fn check_names_the_place_the_cause_and_the_way_out() {
    let folder = Folder::with(&[(
        "orders.csv",
        b"id,item\r\n1,caf\xE9 au lait\r\n2,cr\xE8me br\xFBl\xE9e\r\n",
    )]);
    let checked = folder.run("check orders.csv --max-findings 1");
    let expected = "orders.csv:2:6: 0xE9 starts a 3-byte UTF-8 sequence, but 0x20 follows (byte 14)\n\
        orders.csv: 4 invalid sequences (1 shown); it reads cleanly as windows-1252 (\"café\")\n  \
        mojiscope convert -f windows-1252 orders.csv -o orders.utf8.csv\n";
    assert_eq!((checked.status, checked.text()), (1, expected));
    let report = &folder.run("check orders.csv --json").json()[0];
    assert_eq!(
        (&report["valid"], &report["errors"], &report["findings"][1]["line"]),
        (&json!(false), &json!(4), &json!(3))
    );
    let quiet = folder.run("check -q orders.csv");
    assert_eq!((quiet.status, quiet.text()), (1, ""));
    assert_eq!(folder.run("check -e cp1252 orders.csv").status, 0);
}

#[test]
fn check_walks_folders_and_goes_on_after_trouble() {
    let png = b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1F\x15\xC4\x89";
    let files: [(_, &[u8]); 5] = [
        ("d/.gitignore", b"*.log\n"),
        ("d/a.log", b"\xFF"),
        ("d/b.png", png),
        ("d/sub/c.txt", b"\xFF\xFEo\0k\0"),
        ("e.txt", "a\u{202E}".as_bytes()),
    ];
    let folder = Folder::with(&files);
    let checked = folder.run("check --json d missing e.txt");
    let paths: Vec<_> =
        checked.json().iter().map(|row| row["path"].as_str().unwrap().replace('\\', "/")).collect();
    assert_eq!(paths, ["d/.gitignore", "d/sub/c.txt", "e.txt"]);
    assert!(checked.status == 2 && checked.stderr.contains("skipped 1 binary file"));
    assert_eq!(
        (folder.run("check e.txt").status, folder.run("check --suspicious e.txt").status),
        (0, 1)
    );
}

#[test]
fn convert_takes_what_iconv_users_type() {
    let cases: [(&str, &[u8], &[u8]); 12] = [
        ("--from-code=latin1 --to-code UTF-8", b"\xE9", "é".as_bytes()),
        ("-f utf8 -t ascii//TRANSLIT", "é€".as_bytes(), b"eEUR"),
        ("-f utf8// -t latin1//IGNORE", "é中".as_bytes(), b"\xE9"),
        ("-cs -f utf8", b"a\xFFb", b"ab"),
        ("-f utf8 --on-error replace", b"a\xFF", "a\u{FFFD}".as_bytes()),
        ("-f utf8 -t UTF-16", b"a", b"\xFF\xFEa\0"),
        ("-f utf8 -t utf-8-sig", b"\xEF\xBB\xBFa", b"\xEF\xBB\xBFa"),
        ("-f utf8 -t gbk", b"\xEF\xBB\xBFa", b"a"),
        ("-f utf-16", b"\xFE\xFF\0a", b"a"),
        ("-f utf-16 --bom keep", b"\xFE\xFF\0a", b"\xEF\xBB\xBFa"),
        ("--bom strip", b"\xEF\xBB\xBFa", b"a"),
        ("-f utf8 -t iso-2022-jp", "あ".as_bytes(), b"\x1B$B$\"\x1B(B"),
    ];
    for (args, input, output) in cases {
        let converted = piped(&format!("convert {args}"), input);
        assert_eq!((converted.status, converted.stdout.as_slice()), (0, output), "{args}");
    }
}

#[test]
fn convert_stops_with_a_reason() {
    let stopped = piped("convert -f utf8 -t sjis", "a\n¥100".as_bytes());
    assert_eq!((stopped.status, stopped.text()), (1, "a\n"));
    assert!(
        stopped
            .stderr
            .starts_with("<stdin>:2:1: '¥' (U+00A5 YEN SIGN) would silently turn into '\\'")
    );
    assert!(
        piped("convert -c -f utf8", b"\xFF\xFF").stderr.contains("skipped 2 invalid sequences")
    );
    let unsure = piped("convert", b"\xE0");
    assert!(
        unsure.status == 1 && unsure.stdout.is_empty() && unsure.stderr.contains("  -f "),
        "{}",
        unsure.stderr
    );
}

#[test]
fn in_place_keeps_a_backup_and_converts_once() {
    let folder = Folder::with(&[("a.csv", ORDERS)]);
    for args in [
        "convert --in-place a.csv",
        "convert --in-place a.csv",
        "convert -f gb18030 -c --in-place a.csv",
    ] {
        assert_eq!(folder.run(args).status, 0);
        assert_eq!(
            (folder.read("a.csv"), folder.read("a.csv.bak"), folder.count()),
            (orders().into_bytes(), ORDERS.to_vec(), 2)
        );
    }
    assert_eq!(folder.run("convert -f utf8 -t gbk a.csv -o a.csv").status, 0);
    assert_eq!(folder.read("a.csv"), ORDERS);
}

#[test]
fn a_failed_or_killed_write_leaves_the_original() {
    let folder = Folder::with(&[("out", b"old"), ("bad", b"fine\xFF")]);
    for args in [
        "convert -f utf8 bad -o out",
        "convert -f utf8 -t utf-16 --in-place bad",
        "convert -f utf8 missing -o out",
    ] {
        assert_ne!(folder.run(args).status, 0);
    }
    let mut child = folder.command("convert -f latin1 -o out").spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(&vec![b'a'; 4 << 20]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((folder.read("out"), folder.read("bad")), (b"old".to_vec(), b"fine\xFF".to_vec()));
}

#[cfg(unix)]
#[test]
fn writing_keeps_modes_and_links_and_survives_a_full_disk() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real", ORDERS), ("big", &vec![0xE9; 1 << 20])]);
    let (real, link) = (folder.0.path().join("real"), folder.0.path().join("link"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", &link).unwrap();
    assert_eq!(folder.run("convert -f gbk --in-place link").status, 0);
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(folder.read("real"), orders().as_bytes());

    // A limit on file size fails writes as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" convert -f latin1 --in-place big"#;
    let full = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_mojiscope")])
        .current_dir(&folder.0)
        .output();
    assert_eq!(
        (full.unwrap().status.code(), folder.read("big").len(), folder.count()),
        (Some(2), 1 << 20, 3)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("big", &vec![0xE9; 1 << 20])]);
    for args in ["dump -e latin1 big", "convert -f latin1 big", "check big --max-findings 99999"] {
        let mut child = folder.command(args).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]), "{args}");
    }
}

#[test]
fn files_as_windows_saves_them_pass_through_every_command() {
    for (encoding, bom) in [
        ("UTF-8", ""),
        ("UTF-8", "\u{FEFF}"),
        ("UTF-16LE", ""),
        ("UTF-16LE", "\u{FEFF}"),
        ("UTF-16BE", "\u{FEFF}"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["name,city", "Zoë,Köln", "王小芸,杭州"].join(end);
            let folder = Folder::with(&[("f", &encode(encoding, &format!("{bom}{text}")))]);
            let case = format!("{encoding} {bom:?} {end:?}");
            assert_eq!(folder.run("detect --json f").json()[0]["encoding"], encoding, "{case}");
            assert_eq!(folder.run("convert --bom strip f").text(), text, "{case}");
            assert_eq!(folder.run("fix f").text().trim_start_matches('\u{FEFF}'), text, "{case}");
            assert_eq!(
                folder.run(&format!("check --suspicious -e {encoding} f")).status,
                0,
                "{case}"
            );
            let tokens = folder.run("dump --json f").json();
            assert_eq!(
                tokens.iter().map(|token| token["text"].as_str().unwrap()).collect::<String>(),
                text,
                "{case}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hostile_name_stays_text_and_its_suggested_command_works() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) =
        (Folder::with(&[]), std::ffi::OsStr::from_bytes(b"-\xB6\xA9'$(x)\x1B[2J\n.csv"));
    fs::write(folder.0.path().join(name), ORDERS).unwrap();
    let run = |args: &str| {
        let mut command = folder.command(args);
        command.arg("--").arg(name);
        finish(command, b"")
    };
    for args in
        ["dump", "check", "check --json", "convert", "detect", "detect --explain", "fix --explain"]
    {
        let outcome = run(args);
        assert!(
            outcome.status < 2
                && !outcome.stdout.contains(&0x1B)
                && !outcome.stderr.contains('\x1B'),
            "{args}"
        );
    }
    assert!(!piped("dump a b\u{9B}2J", b"").stderr.contains('\u{9B}'));
    let suggested = run("check").text().lines().last().unwrap().replacen("mojiscope", "\"$0\"", 1);
    let status = Command::new("bash")
        .args(["-c", &suggested, env!("CARGO_BIN_EXE_mojiscope")])
        .current_dir(&folder.0)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(folder.read(Path::new(name).with_extension("utf8.csv")), orders().as_bytes());
}

#[test]
fn a_mistyped_command_is_named_unless_it_is_a_file() {
    let outcome = piped("chekc notes.txt", b"");
    assert_eq!(outcome.stderr, "mojiscope: chekc: no such file or command; did you mean check?\n");
    assert_eq!(outcome.status, 2);
    assert!(Folder::with(&[("chekc", b"hi")]).run("chekc").text().contains("68 69"));
}
