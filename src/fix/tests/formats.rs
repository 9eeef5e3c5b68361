use super::{encode, fix, fixed_text, garble};
use crate::fix::{Options, fix_bytes};
use crate::format::Format;

/// Each garbled file, by its name, with what it must become.
const REPAIRS: [(&str, &str, &str); 13] = [
    (
        "a.json",
        r#"{"caf\u00c3\u00a9": ["\u00f0\u009f\u0098\u0080 ok"]}"#,
        r#"{"caf\u00e9": ["\ud83d\ude00 ok"]}"#,
    ),
    ("a.jsonl", "{\"a\":\"cafÃ©\\n\"}\n{\"a\":1.50}\n", "{\"a\":\"café\\n\"}\n{\"a\":1.50}\n"),
    (
        "a.csv",
        "sep=;\r\nid;note\r\n1;\"cafÃ© \"\"x\"\"\r\nÃ©tÃ©\"\r\n",
        "sep=;\r\nid;note\r\n1;\"café \"\"x\"\"\r\nété\"\r\n",
    ),
    (
        "a.html",
        "<p title=\"caf&Atilde;&copy;\">&lt;b&gt; d&#195;&#169;jeuner</p>",
        "<p title=\"caf&eacute;\">&lt;b&gt; d&#233;jeuner</p>",
    ),
    ("a.xml", "<a><![CDATA[cafÃ© <b>]]></a>", "<a><![CDATA[café <b>]]></a>"),
    ("a.properties", "drink = caf\\u00C3\\u00A9\n", "drink = caf\\u00E9\n"),
    (
        "a.po",
        "msgid \"coffee\"\nmsgstr \"cafÃ© \\\"noir\\\"\"\n",
        "msgid \"coffee\"\nmsgstr \"café \\\"noir\\\"\"\n",
    ),
    // Garbled before it was serialized, and afterwards.
    ("a.txt", "a:1:{i:0;s:7:\"cafÃ©\";}", "a:1:{i:0;s:5:\"café\";}"),
    ("a.txt", "a:1:{i:0;s:5:\"cafÃ©\";}", "a:1:{i:0;s:5:\"café\";}"),
    (
        "a.sql",
        "INSERT INTO `t` VALUES ('s:14:\\\"s:7:\\\"cafÃ©\\\";\\\";');\n",
        "INSERT INTO `t` VALUES ('s:12:\\\"s:5:\\\"café\\\";\\\";');\n",
    ),
    (
        "a.sql",
        "COPY t (a, b) FROM stdin;\n1\tcafÃ©\\tnoir\n\\.\n",
        "COPY t (a, b) FROM stdin;\n1\tcafé\\tnoir\n\\.\n",
    ),
    (
        "a.sql",
        "BEGIN TRANSACTION;\nINSERT INTO t VALUES('C:\\','l''Ã©tÃ©');\n",
        "BEGIN TRANSACTION;\nINSERT INTO t VALUES('C:\\','l''été');\n",
    ),
    (
        "a.csv",
        "id,data\n1,\"{\"\"a\"\":\"\"caf\\u00c3\\u00a9\"\"}\"\n",
        "id,data\n1,\"{\"\"a\"\":\"\"caf\\u00e9\"\"}\"\n",
    ),
];

#[test]
fn repairs_are_spelled_as_the_file_spells_its_text() {
    for (name, garbled, sound) in REPAIRS {
        assert_eq!(fixed_text(name, garbled), sound);
        assert_eq!(fixed_text(name, format!("\u{FEFF}{garbled}")), format!("\u{FEFF}{sound}"));
        assert_eq!(fix(name, sound).edits, []);
    }
}

#[test]
fn a_trail_byte_that_was_escaped_as_a_backslash_leaves_none_behind() {
    let text = "ソフトの表示を予定しています";
    let bytes = encode("Shift_JIS", text);
    let garbled = encoding_rs::WINDOWS_1252.decode_without_bom_handling(&bytes).0;
    assert!(garbled.contains('\\'));
    let json = |text: &str| serde_json::json!({ "title": text }).to_string();
    assert_eq!(fixed_text("a.json", json(&garbled)), json(text));
}

#[test]
fn binary_values_pass_untouched() {
    let dump = |text: &str| {
        let table = "CREATE TABLE `t` (`note` text, `data` blob);\nINSERT INTO `t` VALUES ('";
        let blobs = b"','\xFF\xD8\\0\xC3\x83\xC2\xA9'),('a',_binary 'caf\xC3\x83\xC2\xA9');\n";
        [table.as_bytes(), text.as_bytes(), blobs].concat()
    };
    let fixed = fix("a.sql", dump("cafÃ©"));
    assert_eq!(fixed.output, dump("café"));
    assert_eq!(fixed.edits[0].field.as_deref(), Some("t.note"));
}

#[test]
fn declarations_stay_true() {
    let files = [
        ("a.xml", "<?xml version=\"1.0\" encoding=\"LABEL\"?><a>TEXT</a>", "UTF-8"),
        ("a.html", "<meta charset=\"LABEL\"><p>TEXT", "utf-8"),
        ("a.css", "@charset \"LABEL\";\n/* TEXT */", "utf-8"),
        ("a.sql", "SET NAMES LABEL;\nINSERT INTO `t` VALUES ('TEXT');", "utf8mb4"),
        (
            "a.po",
            "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=LABEL\\n\"\n# TEXT",
            "UTF-8",
        ),
    ];
    for (name, template, new) in files {
        let file = |label| template.replace("LABEL", label).replace("TEXT", "Доброе утро, друзья");
        assert_eq!(fixed_text(name, encode("cp1251", &file("cp1251"))), file(new));
    }
}

#[test]
fn very_many_repairs_in_one_value_are_joined() {
    let dump = |text: &str| {
        let strings = format!("s:{}:\\\"{text}\\\";", text.len()).repeat(300);
        format!("INSERT INTO `t` VALUES ('a:9:{{{strings}}}');\n")
    };
    let fixed = fix("a.sql", dump(&garble("Le café est déjà prêt")));
    assert!(fixed.output == dump("Le café est déjà prêt").as_bytes() && fixed.edits.len() < 30);
}

#[test]
fn php_strings_that_never_close_are_each_looked_at_once() {
    // Searching on from each of them would take minutes.
    let unclosed = r#"a:1:{s:99999:""#.repeat(100_000);
    for end in ["", "\";"] {
        let text = format!("{unclosed}{end}");
        assert_eq!(
            crate::format::islands::php_strings(&text, false, Default::default()).0.len(),
            0
        );
    }
}

#[test]
fn xml_gets_no_entity_that_it_has_not_declared() {
    assert_eq!(fixed_text("a.xml", "<a>caf&Atilde;&copy; noir</a>"), "<a>caf&#233; noir</a>");
}

#[test]
fn a_comment_in_braces_is_no_json() {
    let unit = format!("{{////\n{}////}}\nunit Panel;\n", "// Draws the panel.\n".repeat(200));
    assert!(Format::of(None, &unit).is_none());
}

#[test]
fn findings_name_their_field() {
    let field = |name, text| fix(name, text).edits.remove(0).field.unwrap();
    assert_eq!(field("a.csv", "Orders\nid,drink\n1,cafÃ©\n2,tea\n"), "column 2, drink");
    assert!(field("a.json", r#"{"menu":[{"drink":"cafÃ©"}]}"#).ends_with(".drink"));
}

#[test]
fn escaped_mojibake_is_doubtful_in_code_and_nothing_in_text() {
    let code = "assert fix('caf\\u00c3\\u00a9') == 'café'\n";
    let fixed = fix("a.py", code);
    assert_eq!((&fixed.output[..], fixed.summary.doubtful), (code.as_bytes(), 1));
    let as_text = Options { format: Format::named("text"), ..Options::default() };
    assert_eq!(fix_bytes(br#"["caf\u00c3\u00a9"]"#, &as_text).unwrap().edits, []);
}

#[test]
fn a_file_that_is_cut_off_gets_a_warning_with_the_place() {
    let fixed = fix("a.json", "[\"cafÃ©\",\n \"cut");
    assert_eq!(fixed.output, "[\"café\",\n \"cut".as_bytes());
    assert_eq!(fixed.warnings.iter().map(|it| it.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_field_past_the_limit_is_passed_through_and_said_so() {
    let long = garble("été ").repeat(8 << 10);
    let fixed = fix("a.json", format!("[\"{long}\", \"cafÃ©\"]"));
    assert!(fixed.output == format!("[\"{long}\", \"café\"]").as_bytes());
    assert!(fixed.warnings[0].message.contains("is not repaired"));
}
