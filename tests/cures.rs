//! From a diagnosis to a cure, with the real binary: culprits, code, clean-ups, and use in CI.
//! The texts are model-written.

mod folder;

use folder::{Folder, encode};

fn run(args: &str) -> (i32, String, String) {
    Folder::with(&[]).run(args)
}

/// What `fix` prints for a file, with more arguments.
fn fixed(name: &str, text: &str, args: &str) -> String {
    Folder::with(&[(name, text.as_bytes())]).run(&format!("fix {name} {args}")).1
}

#[test]
fn an_explanation_names_culprits_and_offers_only_what_can_be_undone() {
    let report = run("fix --explain --text cafÃ©").1;
    assert!(report.contains("culprits  Python's open()") && report.contains("to undo"), "{report}");
    let report = run("fix --explain --text 会议记录锟斤拷已经发送").1;
    assert!(report.contains("lost") && !report.contains("'replaced'"), "{report}");
}

#[test]
fn code_is_printed_only_where_it_is_exact() {
    let (status, code, _) = run("fix --code python --text ÖÐÎÄ±àÂë");
    assert!(status == 0 && code.ends_with(".decode(\"gb18030\")\n") && code.lines().count() == 1);
    for args in [
        "python --text 鏂囦欢涓嶅瓨鍦?",
        "python --chain replaced",
        "js --chain UTF-8>Big5",
        "mysql --chain UTF-8>IBM437",
    ] {
        let (status, code, why) = run(&format!("fix --code {args}"));
        assert!(status == 1 && code.is_empty() && why.contains("no code can be exact"), "{why}");
    }
    assert_eq!(run("fix --code js --text café").0, 1);
    let folder = Folder::with(&[("a.json", br#"["Jos\u00c3\u00a9 Garc\u00c3\u00ada"]"#)]);
    let (status, _, remarks) = folder.run("fix --code java a.json");
    assert_eq!((status, &*remarks), (0, ""));
}

#[test]
fn a_dead_end_points_on() {
    let (_, text, advice) = run(r"fix --text caf\xc3\xa9");
    assert!(text == "caf\\xc3\\xa9\n" && advice.contains("mojiscope unescape"), "{advice}");
    let folder = Folder::with(&[("a.py", br"x = '\u00e9'"), ("a.json", br#"["\u00e9"]"#)]);
    assert_eq!(folder.run("fix a.py a.json").2, "");
    assert!(run("url decode /M%C3%83%C2%BCnchen").2.contains("/München"));
    assert!(run("unescape caf&Atilde;&copy;").2.contains("café"));
    assert!(!run("url decode /M%C3%BCnchen").2.contains("mojibake"));
}

#[test]
fn diff_finds_a_chain_in_files_only_where_it_sees_mojibake() {
    let files: [(&str, &[u8]); 3] = [
        ("a", "Zoë\nGyőr\n".as_bytes()),
        ("b", "Zoë\nGyõr\n".as_bytes()),
        ("c", "Zoë\nGyÅ‘r\n".as_bytes()),
    ];
    let folder = Folder::with(&files);
    assert!(folder.run("diff --json a b").1.contains(r#""chain":null"#));
    assert!(
        folder.run("diff --json a c").1.contains(r#""chain":"UTF-8>windows-1252","garbled":"B""#)
    );
}

#[test]
fn clean_ups_build_on_the_repairs_and_on_each_other() {
    for (also, text, clean) in [
        ("ligatures", "ï¬\u{81}nal cafÃ©", "final café"),
        ("nfc", "cafeÌ\u{81} creÌ€me bruÌ‚leÌ\u{81}e", "café crème brûlée"),
        ("invisible,nfc", "\u{FEFF}e\u{200B}\u{301}\u{FEFF}", "\u{FEFF}é"),
        ("entities,ligatures", "&amp;amp;lt; &#xFB01;n &#27; &copy=1", "< fin &#27; &copy=1"),
        ("entities", "caf&Atilde;&copy; cr&Atilde;&uml;me", "café crème"),
    ] {
        assert_eq!(fixed("a.txt", text, &format!("--also {also}")), clean);
    }
}

#[test]
fn clean_ups_keep_the_structure() {
    for (name, text, clean) in [
        (
            "a.json",
            r#"["&quot;\u0007\ufb01", "{\"k\": \"&quot;\"}"]"#,
            r#"["\"fi", "{\"k\": \"\\\"\"}"]"#,
        ),
        ("a.csv", "a,b\n\"x&quot;\",y，z\n", "a,b\n\"x\"\"\",y，z\n"),
        ("a.html", "<p>&lt;b&gt; &amp;lt;</p>", "<p>&lt;b&gt; &lt;</p>"),
        ("a.txt", r#"a:1:{i:0;s:7:"a&amp;b";}"#, r#"a:1:{i:0;s:3:"a&b";}"#),
        ("a.properties", "k = caf&eacute;\n", "k = caf\\u00e9\n"),
        ("c.json", r#"["{\"fi\": 1, \"ﬁ\": 2}"]"#, r#"["{\"fi\": 1, \"ﬁ\": 2}"]"#),
        ("b.json", r#"{"fi": 1, "ﬁ": 2}"#, r#"{"fi": 1, "ﬁ": 2}"#),
    ] {
        assert_eq!(fixed(name, text, "--also entities,controls,ligatures,width"), clean);
    }
}

#[test]
fn clean_ups_reach_all_of_a_large_input_and_only_on_request() {
    let record = |text: &str| format!("{{\"text\": \"{text}\"}}\n");
    let sound = record("Привет, мир").repeat(4000);
    let whole = |texts: [&str; 4]| texts.map(|it| sound.clone() + &record(it)).concat();
    let untidy = whole(["ﬁn", "a&amp;b", r"x\u200by", r"bell\b"]);
    assert!(fixed("a.jsonl", &untidy, "--guess") == untidy);
    let clean = fixed("a.jsonl", &untidy, "--also ligatures,entities,invisible,controls");
    assert!(clean == whole(["fin", "a&b", "xy", "bell"]));
}

#[test]
fn a_field_limits_the_repairs_and_a_wrong_name_is_told() {
    let folder = Folder::with(&[("a.csv", "id,Name,city\n1,JosÃ©,KÃ¶ln\n".as_bytes())]);
    assert_eq!(folder.run("fix a.csv --field name").1, "id,Name,city\n1,José,KÃ¶ln\n");
    assert_eq!(folder.run("fix a.csv --field 3 --field 2").1, "id,Name,city\n1,José,Köln\n");
    let warning = folder.run("fix a.csv --field nmae").2;
    assert!(warning.contains("nmae") && warning.contains("column 2, Name"), "{warning}");
}

#[test]
fn what_is_ignored_is_neither_reported_nor_changed() {
    let files: [(&str, &[u8]); 4] = [
        ("a.py", "bad = 'crÃ¨me \u{FFFD}\u{200B}'  # mojiscope: ignore\r\nok = 'é'\r\n".as_bytes()),
        ("b.py", b"bad = 'caf\xE9 au lait'  # Mojiscope:ignore\nok = 1\n"),
        ("c.txt", b"one\n# mojiscope: ignore-file\ncaf\xE9 cr\xC3\x83\xC2\xA8me\n"),
        ("d.jsonc", "{\"a\": \"crÃ¨me brÃ»lÃ©e\", // mojiscope: ignore\n\"b\": 1}".as_bytes()),
    ];
    let folder = Folder::with(&files);
    let before = folder.snapshot();
    for command in ["check --suspicious .", "check -q .", "fix --check .", "fix --in-place ."] {
        let (status, report, _) = folder.run(command);
        assert_eq!((status, &*report), (0, ""), "{command}");
    }
    assert_eq!(folder.snapshot(), before);
    let text = "crÃ¨me # mojiscope: ignore\nbrÃ»lÃ©e\n";
    assert_eq!(fixed("a.txt", text, "--guess"), "crÃ¨me # mojiscope: ignore\nbrûlée\n");
    assert_eq!(mojiscope::Fixer::new().fix_str(text), "crÃ¨me # mojiscope: ignore\nbrûlée\n");
}

#[test]
fn an_ignored_line_is_decoded_with_the_rest_of_its_file() {
    let text = "Первая строка текста # mojiscope: ignore\nВторая строка текста\n";
    for encoding in ["windows-1251", "UTF-16LE"] {
        assert_eq!(Folder::with(&[("a", &encode(text, encoding))]).run("fix a").1, text);
    }
}

#[test]
fn github_gets_annotations_and_nothing_else() {
    let folder =
        Folder::with(&[("a,b.txt", b"ok\n100% caf\xE9 x\n"), ("c.txt", "\ncrÃ¨me".as_bytes())]);
    for (command, start) in [
        ("check", "::error file=a%2Cb.txt,line=2,col=9,title=mojiscope::0xE9"),
        ("fix --check", "::error file=c.txt,line=2,col=3,title=mojiscope::Ã¨"),
    ] {
        let (status, report, _) = folder.run(&format!("{command} --output-format github ."));
        assert!(status == 1 && report.lines().all(|line| line.starts_with("::")), "{report}");
        assert!(report.lines().any(|line| line.starts_with(start)), "{report}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn untidy_names_are_reported_and_repaired_only_on_request() {
    let names = ["cafe\u{301}.txt", "Pr#U00fcfung", "a%20b", "..%2Fup", "100%.txt", "R&amp;D"];
    let folder = Folder::with(&names.map(|name| (name, &b""[..])));
    let before = folder.snapshot();
    let (status, report, _) = folder.run("names --apply .");
    assert!(status == 0 && report.contains("left: only with --also nfc"), "{report}");
    assert_eq!((report.lines().count(), folder.snapshot()), (4, before));
    assert_eq!(folder.run("check --suspicious .").0, 0);
    assert_eq!(folder.run("names --apply --also nfc,escapes .").0, 1);
    for name in ["café.txt", "Prüfung", "a b", "..%2Fup", "100%.txt", "R&amp;D"] {
        assert!(folder.read(name).is_some(), "{name}");
    }
}

#[test]
fn untidy_names_in_an_archive_are_repaired_only_on_request() {
    let mut tar = Vec::new();
    for name in ["cafe\u{301}/a%20b", "cafe\u{301}/c", "rÃ©sumÃ©"] {
        let mut header = [0; 512];
        for (at, field) in
            [(0, name), (124, "00000000000"), (148, "        0"), (257, "ustar\x0000")]
        {
            header[at..at + field.len()].copy_from_slice(field.as_bytes());
        }
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
        tar.extend(header);
    }
    tar.extend([0; 1024]);
    let folder = Folder::with(&[("a.tar", &tar[..])]);
    let (status, report, _) = folder.run("names a.tar -o b.tar");
    assert_eq!((status, report.matches("left: only with --also").count()), (0, 2), "{report}");
    assert_eq!(folder.run("names b.tar --also nfc,escapes -o c.tar").0, 0);
    let copy = String::from_utf8(folder.read("c.tar").unwrap()).unwrap();
    assert!(["café/a b", "café/c", "résumé"].iter().all(|name| copy.contains(name)));
    assert_eq!(folder.run("names c.tar").1, "");
}

#[test]
fn utf8_mac_converts_both_ways_at_any_size() {
    let (whole, apart) = (
        "é 한글 ệ".repeat(20_000),
        "e\u{301} \u{1112}\u{1161}\u{11AB}\u{1100}\u{1173}\u{11AF} e\u{323}\u{302}".repeat(20_000),
    );
    let folder = Folder::with(&[("whole", whole.as_bytes()), ("apart", apart.as_bytes())]);
    assert!(folder.run("convert -f utf-8-mac apart").1 == whole);
    assert!(folder.run("convert -f utf-8 -t UTF8-MAC whole").1 == apart);
}
