//! The laws of writing, through the real binary: sound text stays, what cannot be parsed is not
//! rewritten, and every guess can be taken back. `laws_formats.rs` has the other two.

mod folder;

use std::fs;

use fastrand::Rng;
use folder::{Folder, encode};
use mojiscope::{Converter, Encoding, Fixer};

const GERMAN: &str = "Schöne Grüße aus Köln, für Müller\n";
const RUSSIAN: &str = "Привет, как ваши дела сегодня\n";
const SCRIPTS: [(u32, u32); 12] = [
    (0x21, 0x7F),
    (0x30, 0x32),
    (0xC0, 0x180),
    (0x391, 0x3C9),
    (0x400, 0x500),
    (0x5D0, 0x5EB),
    (0x900, 0x980),
    (0xF40, 0xF80),
    (0x2500, 0x25A0),
    (0x3041, 0x3097),
    (0x4E00, 0x9FA0),
    (0x1F600, 0x1F640),
];

fn garble(text: &str) -> String {
    "windows-1252".parse::<Encoding>().unwrap().decode(text.as_bytes())
}

/// Runs, grids or words of a few characters from one script.
fn shaped_text(random: &mut Rng) -> String {
    let (first, end) = SCRIPTS[random.usize(..SCRIPTS.len())];
    let letters: Vec<char> =
        (0..random.usize(1..6)).filter_map(|_| char::from_u32(random.u32(first..end))).collect();
    let separator = ["\t", ",", " ", " .", "", "|", "\r\n"][random.usize(..7)];
    let (width, is_run) = (random.usize(1..30), random.bool());
    let row = |_| {
        let cell = |_| letters[if is_run { 0 } else { random.usize(..letters.len()) }].to_string();
        (0..width).map(cell).collect::<Vec<_>>().join(separator) + "\n"
    };
    (0..1 + width % 9).map(row).collect()
}

#[test]
fn valid_utf8_of_any_shape_is_never_decoded() {
    let mut random = Rng::with_seed(1);
    let texts: Vec<_> =
        (0..300).map(|number| (format!("{number}.txt"), shaped_text(&mut random))).collect();
    let folder =
        Folder::with(&texts.iter().map(|it| (&*it.0, it.1.as_bytes())).collect::<Vec<_>>());
    for line in folder.run("detect --json .").1.lines() {
        let found: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(found["encoding"] == "UTF-8" || found["encoding"] == "US-ASCII", "{line}");
    }
    for line in folder.run("fix --edits .").1.lines() {
        let edit: serde_json::Value = serde_json::from_str(line).unwrap();
        let is_decoding = edit["cause"] == "encoding"
            || edit["chain"].as_str().is_some_and(|it| it.ends_with(">UTF-8"));
        assert!(!is_decoding || edit["applied"] == false, "{line}");
    }
    let before = folder.snapshot();
    folder.run("convert --in-place .");
    assert_eq!(folder.snapshot(), before);
}

#[test]
fn a_named_encoding_spares_utf8_and_a_bom_unless_forced() {
    let marked = [&b"\xFF\xFE"[..], &encode(GERMAN, "UTF-16LE")].concat();
    let folder =
        Folder::with(&[("a", "© 2020 Acme\n".as_bytes()), ("b", &marked), ("c", b"plain\n")]);
    let before = folder.snapshot();
    for encoding in ["gbk", "utf-16be", "ibm037"] {
        assert_eq!(folder.run(&format!("fix --in-place -e {encoding} .")).0, 0);
        assert_eq!(folder.snapshot(), before, "{encoding}");
    }
    assert!(folder.run("convert --in-place -f cp1252 b").2.contains("evidently UTF-16LE"));
    assert_eq!(folder.read("b").unwrap(), GERMAN.as_bytes());
    folder.run("convert --in-place -f gbk --force a");
    assert_eq!(
        [folder.read("a").unwrap(), folder.read("a.bak").unwrap()],
        ["漏 2020 Acme\n".as_bytes(), "© 2020 Acme\n".as_bytes()]
    );
}

#[test]
fn a_list_of_encodings_yields_to_a_far_likelier_one() {
    let folder = Folder::with(&[(
        "a",
        &encode("設定ファイルを読み込みます。見つからない場合は既定の値を使います。\n", "cp932"),
    )]);
    let (status, text, warning) = folder.run("convert --try gbk a");
    assert!(
        status == 1 && text.is_empty() && warning.contains("Shift_JIS is not on the list"),
        "{warning}"
    );
}

#[test]
fn binary_data_at_any_offset_is_never_rewritten() {
    let mut random = Rng::with_seed(2);
    for round in 0..24 {
        let (line, count) = (encode(GERMAN, "latin1"), 1 << random.u32(..13));
        let noise: Vec<u8> = (0..random.usize(300..3000)).map(|_| random.u8(..)).collect();
        let bytes = [line.repeat(count), noise, line.repeat(random.usize(..50))].concat();
        let folder = Folder::with(&[("a", &bytes)]);
        let command = [
            "fix --in-place",
            "fix --in-place -e latin1",
            "convert --in-place -f latin1",
            "convert -f latin1 -o a",
        ];
        let (status, _, warning) = folder.run(&format!("{} a", command[round % 4]));
        assert!(status > 0 && warning.contains("binary data"), "{warning}");
        assert!(folder.snapshot().len() == 1 && folder.read("a").unwrap() == bytes);
    }
}

#[test]
fn a_format_that_counts_or_signs_its_bytes_is_named_and_only_force_changes_it() {
    let kinds = [
        ("%PDF-1.4\n(TEXT)\n%%EOF\n", "PDF"),
        ("%!PS-Adobe-3.0\n(TEXT) show\n", "PostScript"),
        ("{\\rtf1\\ansi TEXT}", "RTF"),
        ("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-TEXT", "patch"),
        (
            "Write-Host 'TEXT'\n# SIG # Begin signature block\n# MIIx\n# SIG # End signature block\r\n",
            "signed",
        ),
        ("d7:comment50:TEXTe", "torrent"),
        ("00100nam a2200037   4500245005000000\x1E10\x1FaTEXT\x1E\x1D", "MARC"),
        ("WARC/1.1\r\n\r\nTEXT", "WARC"),
        ("(dp0\nVTEXTp1\n.", "pickle"),
        ("SVN-fs-dump-format-version: 3\n\nTEXT", "Subversion"),
        ("blob\nmark :1\ndata 50\nTEXT", "git stream"),
        ("*1\r\n$50\r\nTEXT\r\n", "Redis"),
    ];
    for (template, kind) in kinds {
        let (sound, garbled) =
            (template.replace("TEXT", GERMAN), template.replace("TEXT", &garble(GERMAN)));
        let folder = Folder::with(&[("a", garbled.as_bytes()), ("sound", sound.as_bytes())]);
        let before = folder.snapshot();
        for command in [
            "fix a",
            "fix --in-place a",
            "fix --in-place -e utf-8 a",
            "convert --in-place -t utf-16 a",
        ] {
            let (status, _, warning) = folder.run(command);
            assert!(status > 0 && warning.contains(kind), "{command}: {warning}");
        }
        assert_eq!(folder.run("fix --in-place --force .").0, 0);
        assert_eq!(folder.snapshot(), before, "{kind}");
        assert_eq!(folder.run("fix --in-place --force -e utf-8 a").0, 0);
        assert_eq!(
            [folder.read("a").unwrap(), folder.read("a.bak").unwrap()],
            [sound.as_bytes(), garbled.as_bytes()]
        );
    }
}

#[test]
fn a_document_that_shows_a_diff_is_no_patch() {
    let text = |line: &str| format!("# Notes\n\n{line}\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n");
    let folder = Folder::with(&[("a.md", text(&garble(GERMAN)).as_bytes())]);
    assert_eq!(folder.run("fix a.md").1, text(GERMAN));
}

#[test]
fn every_way_to_write_gives_the_same_bytes() {
    for (name, from, input, wanted) in folder::conversions() {
        for (command, flag) in [("convert", "-f"), ("fix", "-e")] {
            let folder = Folder::with(&[(name, &input)]);
            let printed =
                if command == "convert" { "--declaration update" } else { "--backup auto" };
            assert_eq!(
                folder.output(&format!("{command} {flag} {from} {printed} {name}")).stdout,
                wanted,
                "{command} {name}"
            );
            let ways = [
                ("-o other".to_owned(), "other"),
                (format!("-o ./{name}"), name),
                ("--in-place".to_owned(), name),
            ];
            for (way, written) in ways {
                let folder = Folder::with(&[(name, &input)]);
                let (status, _, warning) =
                    folder.run(&format!("{command} {flag} {from} {name} {way}"));
                assert_eq!(
                    (status, folder.read(written)),
                    (0, Some(wanted.clone())),
                    "{command} {way}: {warning}"
                );
            }
        }
        let (folder, from) = (Folder::with(&[(name, &input)]), from.parse().unwrap());
        let (mut converted, mut fixed) = (Vec::new(), Vec::new());
        Converter::new(from, Encoding::UTF_8)
            .convert_file(folder.path(name), &mut converted)
            .unwrap();
        Fixer::new().encoding(from).fix_file(folder.path(name), &mut fixed, drop).unwrap();
        assert_eq!([&converted, &fixed], [&wanted; 2], "{name}");
    }
}

#[test]
fn an_output_that_standard_input_reads_keeps_a_backup() {
    let folder = Folder::with(&[("a", garble(GERMAN).as_bytes())]);
    let mut command = folder.command("fix -o a");
    assert!(
        command.stdin(fs::File::open(folder.path("a")).unwrap()).output().unwrap().status.success()
    );
    assert_eq!(
        [folder.read("a").unwrap(), folder.read("a.bak").unwrap()],
        [GERMAN.as_bytes(), garble(GERMAN).as_bytes()]
    );
}

/// Sound, garbled and legacy files, some under garbled names.
fn random_tree(random: &mut Rng, count: usize) -> Folder {
    let folder = Folder::with(&[]);
    for number in 0..count {
        let within = ["t", "t/sub", &format!("t/{}", garble("Bücher für Köln"))][random.usize(..3)]
            .to_owned();
        let name = format!(
            "{within}/{}{number}.txt",
            [garble("résumé été"), "plain".into()][random.usize(..2)]
        );
        let kinds = [GERMAN.into(), garble(GERMAN).into(), encode(RUSSIAN, "cp1251")];
        folder.write(&name, &kinds[number % 3]);
        #[cfg(unix)]
        {
            let mode = std::os::unix::fs::PermissionsExt::from_mode(
                [0o600, 0o644, 0o755][random.usize(..3)],
            );
            fs::set_permissions(folder.path(&name), mode).unwrap();
        }
    }
    folder
}

#[test]
fn undo_restores_every_byte_name_and_mode_and_a_second_run_changes_nothing() {
    let mut random = Rng::with_seed(3);
    for _ in 0..4 {
        let (folder, mut states) = (random_tree(&mut random, 12), Vec::new());
        let mut commands = ["convert --in-place t", "fix --in-place t", "names --apply t"];
        random.shuffle(&mut commands);
        for command in commands {
            let before = folder.snapshot();
            assert_eq!(folder.run(command).0, 0);
            let after = folder.snapshot();
            folder.run(command);
            assert_eq!(folder.snapshot(), after, "{command}");
            states.extend((before != after).then_some(before));
        }
        assert!(states.len() > 1 && folder.run("undo --list t").1.lines().count() == states.len());
        for state in states.into_iter().rev() {
            assert_eq!(folder.run("undo t").0, 0);
            assert_eq!(folder.snapshot(), state);
        }
        assert!(folder.run("undo t").0 == 1 && !folder.path("t/.mojiscope-undo").exists());
    }
}

#[test]
fn a_folder_that_is_renamed_itself_is_on_record_in_its_parent() {
    let name = garble("Bücher-für-Köln");
    let folder = Folder::with(&[(&format!("{name}/{}", garble("résumé-été")), b"x")]);
    let before = folder.snapshot();
    assert!(folder.run(&format!("names --apply {name}/")).2.contains("mojiscope undo ."));
    assert!(folder.read("Bücher-für-Köln/résumé-été").is_some() && folder.run("undo").0 == 0);
    assert_eq!(folder.snapshot(), before);
}

#[test]
fn a_run_that_is_killed_can_be_undone() {
    let folder = random_tree(&mut Rng::with_seed(4), 300);
    let before = folder.snapshot();
    let mut run =
        folder.command("fix --in-place t").stderr(std::process::Stdio::null()).spawn().unwrap();
    while !folder.path("t/.mojiscope-undo/1/9").exists() && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_ne!(folder.snapshot(), before);
    assert_eq!(folder.run("undo t").0, 0);
    // A finished file needs a name before it can be renamed, and the kill may fall between the two.
    let mut after = folder.snapshot();
    after.retain(|path, _| !path.file_name().unwrap().to_string_lossy().contains(".mojiscope-"));
    assert_eq!(after, before);
}

#[test]
fn an_edited_file_is_left_and_does_not_block_earlier_runs() {
    let (garbled, legacy) = (garble(GERMAN), encode(RUSSIAN, "cp1251"));
    let folder = Folder::with(&[("a", garbled.as_bytes()), ("b", &legacy)]);
    folder.run("convert --in-place .");
    folder.run("fix --in-place .");
    folder.write("a", b"mine");
    let (status, _, warning) = folder.run("undo");
    assert!(status == 1 && warning.contains("edited since; its original is"), "{warning}");
    assert_eq!(
        (folder.run("undo").0, folder.read("b").unwrap(), folder.read("a").unwrap()),
        (0, legacy, b"mine".into())
    );
    folder.write("a", GERMAN.as_bytes());
    assert_eq!((folder.run("undo").0, folder.read("a").unwrap()), (0, garbled.into()));
}

#[test]
fn the_backup_flag_keeps_its_meaning_in_a_folder() {
    for (when, has_backup, has_record) in [("always", true, true), ("never", false, false)] {
        let folder = Folder::with(&[("a", garble(GERMAN).as_bytes())]);
        folder.run(&format!("fix --in-place --backup {when} ."));
        assert_eq!(
            (folder.path("a.bak").exists(), folder.path(".mojiscope-undo").exists()),
            (has_backup, has_record)
        );
        assert!(folder.run("undo --forget").0 == 0 && !folder.path(".mojiscope-undo").exists());
    }
}

/// A record of format 1, as a run stored it. Its digests are those of `old` and `new`.
fn stored_run(path: &str) -> Folder {
    let record = format!(
        "{{\"version\":1,\"command\":\"fix\",\"time\":1798884000}}\n\
         {{\"change\":\"replaced\",\"path\":{path:?},\"kept\":1,\"old\":\"1bcbfc1be90c1b300f3ca07a8cc8bf40\",\"new\":\"4268207a5959016d4db73088ace631b8\"}}\n\
         {{\"change\":\"renamed\",\"path\":\"x\",\"to\":\"y\"}}\n{{\"change\":\"ren"
    );
    let own = [
        ("t/.mojiscope-undo/1/record.jsonl", record.as_bytes()),
        ("t/.mojiscope-undo/1/1", b"old"),
        ("t/y", b""),
    ];
    let targets = ["t/a", "outside/a", "t/.git/config"].map(|name| (name, &b"new"[..]));
    Folder::with(&[own, targets].concat())
}

#[test]
fn a_stored_record_opens_and_reaches_nothing_beyond_its_folder() {
    let folder = stored_run("a");
    assert_eq!((folder.run("undo t").0, folder.read("t/a").unwrap()), (0, b"old".into()));
    assert!(folder.path("t/x").exists());
    let absolute = Folder::with(&[("a", b"new")]);
    for path in ["../outside/a", ".git/config", "link/a", "", absolute.path("a").to_str().unwrap()]
    {
        let folder = stored_run(path);
        #[cfg(unix)]
        std::os::unix::fs::symlink("../outside", folder.path("t/link")).unwrap();
        assert_eq!(folder.run("undo t").0, 1, "{path}");
        for bytes in [folder.read("outside/a"), folder.read("t/.git/config"), absolute.read("a")] {
            assert_eq!(bytes.unwrap(), b"new", "{path}");
        }
    }
}
