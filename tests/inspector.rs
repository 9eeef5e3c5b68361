//! The real binary in a pseudo-terminal.
#![cfg(unix)]

mod pty;

use portable_pty::PtySize;
use pty::Pty;
use rustix::process::{Pid, Signal, kill_process};

const BINARY: &str = env!("CARGO_BIN_EXE_mojiscope");

fn inspector(args: &[&str]) -> Pty {
    Pty::spawn(&[&[BINARY], args].concat(), (80, 24))
}

/// In the script, `$0` is the binary.
fn shell(script: &str) -> Pty {
    Pty::spawn(&["sh", "-c", script, BINARY], (80, 24))
}

fn is_restored(pty: &Pty) -> bool {
    let screen = pty.terminal.screen();
    let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
    !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
}

#[test]
fn opens_the_lessons_and_quits_cleanly() {
    for quit in ["q", "\x03"] {
        let mut pty = inspector(&[]);
        pty.wait_for("Hi 中╌文╌");
        pty.send(" ");
        pty.wait_for("U+1F600");
        pty.wait_until(Pty::is_between_frames);
        assert!(!is_restored(&pty));
        pty.send(quit);
        pty.wait_until(is_restored);
        assert!(pty.child.wait().unwrap().success());
    }
}

#[test]
fn switches_encodings_copies_and_survives_resizing() {
    let mut pty = inspector(&["--hex", "C1 AA CD A8", "-e", "utf-8", "--no-mouse"]);
    pty.wait_for("1 problem");
    assert_eq!(pty.terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    pty.send("?\x1Begbk\r");
    pty.wait_for("U+8054");
    pty.send("y\r");
    pty.wait_until(|pty| String::from_utf8_lossy(&pty.raw).contains("\x1B]52;c;6IGU"));
    pty.master.resize(PtySize { cols: 20, rows: 5, ..PtySize::default() }).unwrap();
    pty.wait_for("│C1 AA CD A8 │联通");
}

#[test]
fn shows_a_pipe_while_it_arrives_and_bounds_an_endless_one() {
    let mut pty = shell(r#"(echo 第一行; sleep 100) | "$0""#);
    pty.wait_for("第╌一╌行╌");
    pty.wait_for("arriving");
    pty.send("?");
    pty.wait_for("Repair a file");
    shell(r#"yes | "$0" --pipe-limit 1M"#).wait_for("first 1.00 MiB only");
}

#[test]
fn four_keys_typed_at_once_take_a_file_from_broken_to_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("menu.txt");
    let sound = "Zoë orders thé in Köln\n".repeat(500);
    std::fs::write(&path, format!("{sound}crÃ¨me brÃ»lÃ©e\n")).unwrap();
    let mut pty = inspector(&[path.to_str().unwrap()]);
    pty.wait_for("q quit");
    pty.send("pAw\rq");
    assert!(pty.child.wait().unwrap().success());
    assert_eq!(std::fs::read_to_string(path).unwrap(), format!("{sound}crème brûlée\n"));
}

#[test]
fn two_inputs_are_compared_on_the_screen_or_in_print() {
    shell(r#"printf 'a\302\240b' | "$0" - /dev/null"#).wait_for("only in A");
    let mut pty = shell(r#""$0" Cargo.toml Cargo.toml | cat"#);
    pty.wait_for("the same bytes");
    assert!(!pty.terminal.screen().alternate_screen());
}

#[test]
fn a_folder_and_a_zip_open_as_tables() {
    inspector(&["assets/samples"]).wait_for("not UTF-8");
    inspector(&["assets/samples/names-gbk.zip"]).wait_for("name: GBK");
    inspector(&["assets/samples/names-gbk.zip", "--offset", "0"]).wait_for("50 4B 03 04");
    shell(r#""$0" assets | cat"#).wait_for("is a folder");
}

#[test]
fn no_key_of_a_burst_is_left_unread() {
    let mut pty = inspector(&["--text", &"a".repeat(4000)]);
    pty.wait_for("q quit");
    pty.master.resize(PtySize { cols: 80, rows: 20, ..PtySize::default() }).unwrap();
    pty.send(&"l".repeat(3000));
    pty.wait_for("line 1:3001");
}

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    let mut pty = shell(
        r#"before=$(stty -g); sh -c 'echo $$; exec "$0"' "$0"; [ "$(stty -g)" = "$before" ] && echo same"#,
    );
    pty.wait_for("q quit");
    let pid = String::from_utf8_lossy(&pty.raw).lines().next().unwrap().trim().parse().unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::TERM).unwrap();
    pty.wait_for("same");
    assert!(is_restored(&pty));
}

#[test]
fn suspends_to_the_shell_and_comes_back() {
    let mut pty = shell(r#"set -m; "$0"; echo "stopped $?"; read -r line; fg"#);
    pty.wait_for("q quit");
    pty.send("\x1A");
    pty.wait_for("stopped 14");
    assert!(is_restored(&pty));
    pty.send("\n");
    pty.wait_for("q quit");
    pty.send(" ");
    pty.wait_for("U+1F600");
}

#[test]
fn ends_when_its_terminal_closes() {
    use std::io::Read;
    let pair = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(BINARY);
    // Without a controlling terminal no SIGHUP comes, which is the harder case.
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 200]).unwrap();
    drop(pair);
    assert!(!child.wait().unwrap().success());
}

#[test]
fn bad_input_is_one_line_before_the_screen_is_taken() {
    let cases: [(&[&str], &str); 5] = [
        (&["missing.txt"], "missing.txt: no such file"),
        (&["assets", "--offset", "1"], "not a folder"),
        (&["Cargo.toml", "-e", "utf-9"], "did you mean UTF-8?"),
        (&["--hex", "e4b"], "odd number of hex digits"),
        (&["--text", "ab", "--offset", "3"], "past the end"),
    ];
    for (args, message) in cases {
        let mut pty = Pty::spawn(&[&[BINARY], args].concat(), (200, 24));
        pty.wait_for(message);
        assert_eq!(pty.child.wait().unwrap().exit_code(), 2);
        assert!(!pty.raw.contains(&0x1B) && pty.terminal.screen().contents().lines().count() == 1);
    }
}

#[test]
fn data_and_findings_cannot_act_on_a_terminal() {
    let mut pty = shell(
        r#"printf 'a\033]0;x\007\351 b\n' | "$0" check; printf '\033[2Jend\n' | "$0" convert -f latin1"#,
    );
    pty.wait_for("␛[2Jend");
    pty.wait_for(r"a␛]0;x␇\xE9 b");
}

#[test]
fn the_language_comes_from_the_environment_else_the_settings_else_the_locale() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("mojiscope/config.toml");
    std::fs::create_dir(config.parent().unwrap()).unwrap();
    let run = |variables: &str| {
        shell(&format!(
            r#"unset LANGUAGE; XDG_CONFIG_HOME={} {variables} "$0"; echo "status $?""#,
            folder.path().display()
        ))
    };
    // macOS has its language in the system's preferences.
    if cfg!(target_os = "linux") {
        run("LC_ALL=zh_CN.UTF-8").wait_for("q 退出");
    }
    std::fs::write(&config, "language = 'en'\n").unwrap();
    run("LC_ALL=zh_CN.UTF-8").wait_for("q quit");
    run("MOJISCOPE_LANG=zh").wait_for("q 退出");
    std::fs::write(&config, "language = 'en'\ntheme = 'pink'\n").unwrap();
    let mut pty = run("");
    pty.wait_for("status 2");
    assert!(String::from_utf8_lossy(&pty.raw).contains("config.toml:2: there is no theme"));
    shell(r#"MOJISCOPE_LANG=zh "$0" explain --hex E9"#).wait_for("invalid UTF-8: truncated");
}

#[test]
fn follows_a_log_without_a_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    std::fs::write(&path, "first\n".repeat(100)).unwrap();
    let mut pty = inspector(&[path.to_str().unwrap()]);
    pty.send("F");
    pty.wait_for("following");
    let mut log = std::fs::OpenOptions::new().append(true).open(path).unwrap();
    std::io::Write::write_all(&mut log, ("more\n".repeat(50) + "newest\n").as_bytes()).unwrap();
    pty.wait_for("newest");
}

/// Twelve faults, each with what it is after the review. The first is Latvian, which reads as well in
/// windows-1252 and is overruled. The second is retyped.
const FAULTS: [(&[u8], &str); 12] = [
    (b"J\xE2nis", "Jānis"),
    ("MÃ¼ller".as_bytes(), "Mueller"),
    ("JosÃ© GarcÃ\u{AD}a".as_bytes(), "José García"),
    ("FranÃ§ois".as_bytes(), "François"),
    ("SÃ¸ren".as_bytes(), "Søren"),
    ("BjÃ¶rk".as_bytes(), "Björk"),
    ("AndrÃƒÂ©".as_bytes(), "André"),
    ("Oâ€™Brien".as_bytes(), "O’Brien"),
    ("Ð˜Ð²Ð°Ð½ ÐŸÐµÑ‚Ñ€Ð¾Ð²".as_bytes(), "Иван Петров"),
    ("å¼\u{A0}ä¸‰".as_bytes(), "张三"),
    (b"H\xE9l\xE8ne Dupr\xE9", "Hélène Dupré"),
    ("Jan\u{200B} Roth".as_bytes(), "Jan Roth"),
];

/// Each fault stands 30 times, evenly among the rows.
fn customers(rows: usize, is_reviewed: bool) -> Vec<u8> {
    let sound = ["Zoë Köhler", "Anna Smith", "李雷", "Renée Faure"];
    let mut file = Vec::from(if is_reviewed { "\u{FEFF}id,name,city\n" } else { "id,name,city\n" });
    for row in 0..rows {
        let (spacing, number) = (rows / 360, row / (rows / 360));
        let name = match FAULTS[number % 12] {
            _ if row % spacing > 0 || number >= 360 => sound[row % 4].as_bytes(),
            (_, right) if is_reviewed => right.as_bytes(),
            (wrong, _) => wrong,
        };
        file.extend([format!("{row},").as_bytes(), name, ",Köln\n".as_bytes()].concat());
    }
    file
}

/// `MOJISCOPE_REVIEW_ROWS=12000000` makes the file 300 MB.
#[test]
fn a_table_with_360_faults_of_12_kinds_is_reviewed_and_saved_for_excel_in_under_30_keys() {
    let rows = std::env::var("MOJISCOPE_REVIEW_ROWS").map_or(18_000, |it| it.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("customers.csv");
    std::fs::write(&path, customers(rows, false)).unwrap();
    let mut pty = inspector(&[path.to_str().unwrap()]);
    pty.wait_for("q quit");
    // Keys, text that is typed after them, and what the screen then shows.
    let steps = [
        ("p", "", "UTF-8 read as windows-1252"),
        ("", "", "360 problems"),
        ("/", "nis", "→ Jânis"),
        ("\rje", "1257", "Jānis"),
        ("\r/\x15", "ller", "with ller"),
        ("\rjr\x15", "Mueller", "write instead: Mueller"),
        ("\r/\x15", "zero", "with zero"),
        ("\r /\x15\rA", "", "no problems left"),
        ("w\x18", "", "for Excel"),
        ("\r", "", "the original is kept"),
    ];
    for (keys, text, shown) in steps {
        pty.send(&format!("{keys}{text}"));
        pty.wait_for(shown);
    }
    assert!(steps.iter().map(|step| step.0.len()).sum::<usize>() < 30);
    assert!(std::fs::read(&path).unwrap() == customers(rows, true));
    assert!(std::fs::read(path.with_extension("csv.bak")).unwrap() == customers(rows, false));
}
