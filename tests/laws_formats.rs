//! Labels stay true, and the structure survives: seeded properties, through the real binary. The
//! texts are model-written.

mod folder;

use fastrand::Rng;
use folder::{Folder, encode};
use serde_json::{Map, Value};

const PHRASES: [&str; 8] = [
    "Schöne Grüße aus Köln",
    "Le café est déjà fermé",
    "Встреча перенесена на пятницу",
    "请在周五之前提交报告",
    "La reunión terminó después",
    "Завтра магазин откроется позже",
    "会議は金曜日に延期されました",
    "Die Prüfung fällt später aus",
];

/// UTF-8, read as windows-1252.
fn garble(text: &str) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(text.as_bytes()).0.into_owned()
}

/// The file after a command, which must change nothing more when it is run again, and its messages.
fn rewritten(name: &str, bytes: &[u8], command: &str) -> (Vec<u8>, String) {
    let folder = Folder::with(&[(name, bytes)]);
    let command = format!("{command} --in-place --backup never {name}");
    let (status, _, messages) = folder.run(&command);
    assert_eq!(status, 0, "{command}: {messages}");
    let once = folder.read(name).unwrap();
    folder.run(&command);
    assert!(folder.read(name).unwrap() == once, "a second {command} changed the file");
    (once, messages)
}

fn fixed(name: &str, text: impl AsRef<[u8]>) -> (String, String) {
    let (bytes, messages) = rewritten(name, text.as_ref(), "fix");
    (String::from_utf8(bytes).unwrap(), messages)
}

/// A file's name and text, and what its reader calls UTF-8, windows-1251 and windows-1252.
#[rustfmt::skip]
const LABELLED: [(&str, &str, [&str; 3]); 20] = [
    ("a.xml", "<?xml version='1.0' encoding='LABEL'?>\n<a>TEXT</a>\n", ["UTF-8", "windows-1251", "windows-1252"]),
    ("a.html", "<html><meta charset=LABEL>\n<p>TEXT<script>a('<meta charset=gbk>')</script>\n", ["utf-8", "windows-1251", "windows-1252"]),
    ("a.css", "@charset \"LABEL\";\n/* TEXT */\n", ["utf-8", "windows-1251", "windows-1252"]),
    ("a.py", "#!/usr/bin/python\n# -*- coding: LABEL -*-\nopen(a, encoding='gbk') # TEXT\n", ["utf-8", "cp1251", "cp1252"]),
    ("a.rb", "# encoding: LABEL\nputs 'TEXT'\n", ["utf-8", "windows-1251", "windows-1252"]),
    ("a.pm", "package A;\n# TEXT\nFILLER\n=encoding LABEL\n\n=cut\n", ["utf-8", "cp1251", "cp1252"]),
    ("a.vim", "scriptencoding LABEL\necho 'TEXT'\n", ["utf-8", "cp1251", "cp1252"]),
    ("a.c", "/* TEXT */\nFILLER\n/* vim: set fenc=LABEL : */\n", ["utf-8", "cp1251", "cp1252"]),
    ("a.el", ";; TEXT\n;; Local Variables:\n;; coding: LABEL-unix\n;; End:\n", ["utf-8", "cp1251", "cp1252"]),
    ("a.tex", "\\documentclass{a}\n%\\usepackage[latin2]{inputenc}\n\\usepackage[LABEL]{inputenc}\nTEXT\n", ["utf8", "cp1251", "cp1252"]),
    ("a.po", "msgid \"\"\nmsgstr \"Content-Type: text/plain; \"\n\"charset=LABEL\\n\"\n\nmsgid \"charset=gbk\"\nmsgstr \"TEXT\"\n", ["UTF-8", "CP1251", "CP1252"]),
    ("a.jsp", "<%@ page contentType=\"text/html; charset=LABEL\"\n pageEncoding=\"LABEL\" %>\nTEXT\n", ["UTF-8", "windows-1251", "windows-1252"]),
    ("a.asp", "<%@ Language=VBScript CodePage=LABEL %>\n<% Session.CodePage = LABEL %>TEXT\n", ["65001", "1251", "1252"]),
    ("a.rc", "#pragma code_page(LABEL)\nFILLER\n#pragma code_page(LABEL)\nSTRINGTABLE { 1 \"TEXT\" }\n", ["65001", "1251", "1252"]),
    ("a.php", "<?php header('Content-Type: text/html; charset=LABEL'); ?>\nTEXT\n", ["utf-8", "windows-1251", "windows-1252"]),
    ("a.vcf", "BEGIN:VCARD\nN;CHARSET=KOI8-R;ENCODING=QUOTED-PRINTABLE:=F1\nFN;CHARSET=LABEL:TEXT\nEND:VCARD\n", ["UTF-8", "windows-1251", "windows-1252"]),
    ("a.sql", "SET NAMES LABEL COLLATE LABEL_bin;\nUPDATE t SET names = 'gbk', a = _LABEL'TEXT', b = _gbk'x';\n", ["utf8mb4", "cp1251", "latin1"]),
    ("a.sql", "SET CHARSET LABEL;\nFILLER\n/*!50001 SET character_set_client = LABEL */;\nSET collation_connection = LABEL_general_ci;\nSELECT 'TEXT';\n", ["utf8mb4", "cp1251", "latin1"]),
    ("a.sql", "SET client_encoding TO 'LABEL';\nINSERT INTO t VALUES ('TEXT');\n", ["UTF8", "WIN1251", "WIN1252"]),
    ("a.pgsql", "\\encoding LABEL\nSET NAMES 'LABEL';\nINSERT INTO t VALUES ('TEXT');\n", ["UTF8", "WIN1251", "WIN1252"]),
];

#[test]
fn every_label_names_the_new_encoding_as_its_reader_spells_it() {
    let mut random = Rng::with_seed(3);
    for (name, template, labels) in LABELLED {
        let (index, encoding, text) =
            [(1, "cp1251", PHRASES[2]), (2, "cp1252", "Schöne Grüße für 5 €")][random.usize(..2)];
        let (filler, line_end) =
            ("\n".repeat(random.usize(70_000..90_000)), ["\n", "\r\n"][random.usize(..2)]);
        let file = |label| {
            let text = template.replace("TEXT", text).replace("FILLER", &filler);
            text.replace("LABEL", label).replace('\n', line_end)
        };
        let (old, new) = (encode(&file(labels[index]), encoding), file(labels[0]).into_bytes());
        for (from, command, to) in [
            (&old, "fix".to_owned(), &new),
            (&old, format!("convert -f {encoding}"), &new),
            (&new, format!("convert -t {encoding}"), &old),
        ] {
            let got = rewritten(name, from, &command).0;
            assert!(
                got == *to,
                "{command} {name}: {}",
                String::from_utf8_lossy(&got).replace(['\r', '\n'], "")
            );
        }
    }
}

#[test]
fn what_only_looks_like_a_label_stays() {
    let decoys = [
        "encoding=gbk",
        "coding: latin1",
        "<meta charset=gbk>",
        "Content-Type: text/plain; charset=gbk",
        "SET NAMES gbk",
        "<?xml version='1.0' encoding='gbk'?>",
    ];
    let hosts = [
        ("a.json", "[\n\"DECOY\", \"TEXT\"]\n"),
        ("a.csv", "a,b\n\"# DECOY\",TEXT\n"),
        ("a.py", "import a\n# DECOY TEXT\n"),
        ("a.md", "# Notes\n\nDECOY\n\nTEXT\n"),
        ("a.sql", "INSERT INTO t VALUES (\"DECOY\", 'TEXT');\n"),
        ("a.xml", "<a><![CDATA[DECOY TEXT]]></a>\n"),
    ];
    for (name, host) in hosts {
        let text = host.replace("DECOY", &decoys.join(" ")).replace("TEXT", PHRASES[3]);
        assert_eq!(fixed(name, &text).0, text);
        assert_eq!(rewritten(name, &encode(&text, "gbk"), "convert -f gbk").0, text.as_bytes());
    }
}

#[test]
fn a_reader_that_would_misread_the_result_gets_a_label_a_bom_or_escapes() {
    #[rustfmt::skip]
    let cases = [
        ("a.html", "<!-- <head> --><html><head lang=de>[<meta charset=\"utf-8\">]<p>Grüße", "latin1", "utf-8"),
        ("a.html", "<p>Grüße, a fragment", "latin1", "utf-8"),
        ("a.jsp", "[<%@ page pageEncoding=\"UTF-8\" %>]Grüße", "latin1", "utf-8"),
        ("a.rc", "[#pragma code_page(65001)\r\n]// Grüße\r\n#include \"a.h\"\r\n", "cp1252", "utf-8"),
        ("a.rc", "# Grüße\nalias a=b\n", "cp1252", "utf-8"),
        ("a.vcf", "BEGIN:VCARD\nVERSION:2.1\nTEL:1\nFN[;CHARSET=UTF-8]:Grüße\n", "cp1252", "utf-8"),
        ("a.vcf", "BEGIN:VCARD\nVERSION:3.0\nFN:Grüße\n", "cp1252", "utf-8"),
        ("a.pod", "[=encoding koi8-r\n\n]=head1 Привет\n", "utf-8", "koi8-r"),
        ("a.ps1", "[\u{FEFF}]echo 'Grüße'\n", "cp1252", "utf-8"),
        ("a.py", "#!/bin/python\n[# coding: cp949\n]a = '똠방'\n", "utf-8", "euc-kr"),
        ("a.css", "[@charset \"koi8-r\";\n]/* Привет */", "utf-8", "koi8-r"),
        ("a.xml", "[<?xml version=\"1.0\" encoding=\"GBK\"?>\n]<a>中文</a>", "utf-8", "gbk"),
        ("a.xml", "[\u{FEFF}]<a>中文</a>", "utf-8", "utf-16be"),
        ("a.tex", "\\documentclass{a}\n[\\usepackage{inputenc}\n]Grüße", "utf-8", "latin1"),
    ];
    for (name, template, from, to) in cases {
        let old: String = template.split(['[', ']']).step_by(2).collect();
        let new = template.replace(['[', ']'], "").replace("{inputenc", "[latin1]{inputenc");
        let converted =
            rewritten(name, &encode(&old, from), &format!("convert -f {from} -t {to}")).0;
        assert_eq!(converted, encode(&new, to), "{name}: {}", String::from_utf8_lossy(&converted));
        if to == "utf-8" {
            assert_eq!(
                rewritten(name, &encode(&old, from), "fix -e latin1").0,
                converted,
                "{name}"
            );
        }
    }
    let old = encode("grüße = K\\öln\n", "latin1");
    for command in ["fix -e latin1", "convert -f latin1"] {
        assert_eq!(rewritten("a.properties", &old, command).0, b"gr\\u00fc\\u00dfe = K\\u00f6ln\n");
    }
}

#[test]
fn a_conversion_that_no_label_can_make_readable_is_refused() {
    let files: [(&str, &[u8], &str); 5] = [
        ("a.py", "a = 'é'\n".as_bytes(), "utf-16"),
        ("a.pl", "use utf8;\nprint 'é';\n".as_bytes(), "latin1"),
        ("a.csv", "a,b\n1,s:2:\"é\";\n".as_bytes(), "latin1"),
        ("a.sql", "INSERT INTO `t` VALUES ('é', _binary 'é');\n".as_bytes(), "latin1"),
        ("a.eml", "From: a@b\nTo: b@c\nMIME-Version: 1.0\n\né\n".as_bytes(), "latin1"),
    ];
    for (name, bytes, to) in files {
        let folder = Folder::with(&[(name, bytes)]);
        let command = format!("convert --in-place -f utf-8 -t {to} {name}");
        assert_eq!(folder.run(&command).0, 1, "{name}");
        assert_eq!(folder.read(name).unwrap(), bytes);
    }
}

/// Keys, some garbled and some in both forms, and the keys that they must become.
fn keys(random: &mut Rng) -> Vec<(String, String)> {
    let mut keys = Vec::new();
    for phrase in PHRASES {
        let (sound, garbled) = (phrase.to_owned(), garble(phrase));
        keys.extend(match random.usize(..3) {
            0 => vec![(garbled, sound)],
            1 => vec![(sound.clone(), sound)],
            _ => vec![(garbled.clone(), garbled), (sound.clone(), sound)],
        });
    }
    random.shuffle(&mut keys);
    keys
}

#[test]
fn no_two_keys_become_one() {
    let table = "CREATE TABLE `t` (`a` varchar(200), `b` text, PRIMARY KEY (`a`));\n";
    let formats = [
        ("a.json", "{", "\"KEY\": \"FILLER\",\n", "\"z\": 0}"),
        ("a.po", "", "msgid \"KEY\"\nmsgstr \"FILLER\"\n\n", ""),
        ("a.properties", "", "KEY=FILLER\n", ""),
        ("a.sql", table, "INSERT INTO `t` VALUES ('KEY','FILLER');\n", ""),
        ("a.csv", "", "KEY,", "z\n"),
        ("a.yaml", "a:\n", "  KEY:\n    - b: 1\n", ""),
        ("a.ini", "[a]\n", "KEY = 1\n", ""),
    ];
    let mut random = Rng::with_seed(4);
    // With long values, a key's twin lies megabytes away.
    for ((name, start, entry, end), length) in
        formats.iter().flat_map(|it| [(it, 1), (it, 300_000)])
    {
        let (keys, value) = (keys(&mut random), "x".repeat(length));
        let space = if *name == "a.properties" { "\\ " } else { " " };
        let file = |keys: Vec<&String>| {
            let entry = |key: &&String| {
                entry.replace("FILLER", &value).replace("KEY", &key.replace(' ', space))
            };
            format!("{start}{}{end}", keys.iter().map(entry).collect::<String>())
        };
        let (old, new): (Vec<_>, Vec<_>) = keys.iter().map(|it| (&it.0, &it.1)).unzip();
        let (got, messages) = fixed(name, file(old));
        assert!(got == file(new), "{name}: {}", got.replace(&value, ""));
        let has_twins = keys.len() > PHRASES.len();
        assert_eq!(messages.contains("two keys would become one"), has_twins, "{name}: {messages}");
    }
}

#[test]
fn equal_keys_of_other_objects_and_contexts_are_no_obstacle() {
    let files = [
        ("a.json", r#"{"a": {"KEY": 1}, "b": [{"SOUND": 2}], "c": "SOUND"}"#),
        ("a.yaml", "a:\n  KEY: KEY\nb:\n  - SOUND: 1\n  - KEY: 2\nSOUND: 3\n"),
        ("a.toml", "[a]\nKEY = 1\n[b]\nSOUND = 2\n"),
        (
            "a.po",
            "msgctxt \"a\"\nmsgid \"KEY\"\nmsgstr \"\"\n\nmsgid \"SOUND\"\nmsgstr \"SOUND\"\n",
        ),
    ];
    for (name, template) in files {
        let file = |key: &str| template.replace("KEY", key).replace("SOUND", PHRASES[1]);
        assert_eq!(fixed(name, file(&garble(PHRASES[1]))).0, file(PHRASES[1]));
    }
}

#[test]
fn keys_inside_a_value_stay_apart_too() {
    let (sound, garbled) = (PHRASES[1], garble(PHRASES[1]));
    let json = format!(r#"{{"{sound}":1,"{garbled}":2}}"#);
    let php = format!("a:2:{{{}i:1;{}i:2;}}", string(sound), string(&garbled));
    for (name, text) in
        [("a.txt", php.clone()), ("a.ini", format!("{sound}=1\n{garbled}={garbled}\n"))]
    {
        assert_eq!(fixed(name, &text).0.matches(&garbled).count(), text.matches(&garbled).count());
    }
    for value in [json, php] {
        let dump = format!("INSERT INTO `t` VALUES ('{value}');\n");
        assert_eq!(fixed("a.sql", &dump).0, dump);
    }
}

fn string(text: &str) -> String {
    format!("s:{}:\"{text}\";", text.len())
}

/// A serialized value of any shape, with its texts passed through `spell`, and counts by `count`.
fn serialized(
    random: &mut Rng,
    depth: u8,
    spell: fn(&str) -> String,
    count: fn(&str) -> usize,
) -> String {
    let inner = |random: &mut Rng| serialized(random, depth + 1, spell, count);
    let quoted = |text: &str| format!("s:{}:\"{text}\";", count(text));
    match random.u8(if depth < 4 { 0..5 } else { 4..5 }) {
        0 | 1 => format!("a:2:{{i:0;{}i:1;{}}}", inner(random), inner(random)),
        2 => quoted(&inner(random)),
        3 => {
            let payload = format!("x:i:0;{};m:a:0:{{}}", inner(random));
            format!("C:11:\"ArrayObject\":{}:{{{payload}}}", count(&payload))
        }
        _ => quoted(&spell(PHRASES[[0, 1, 4, 7][random.usize(..4)]])),
    }
}

#[test]
fn every_count_of_a_serialized_value_is_right_afterwards() {
    let file = |spell, count| {
        let value = |seed| serialized(&mut Rng::with_seed(seed), 0, spell, count);
        (0..60)
            .map(|seed| format!("{seed},\"{}\"\n", value(seed).replace('"', "\"\"")))
            .collect::<String>()
    };
    let sound = file(str::to_owned, str::len);
    assert_eq!(fixed("a.csv", file(garble, str::len)).0, sound);
    assert_eq!(fixed("a.csv", garble(&sound)).0, sound);
    let legacy = encode(&file(str::to_owned, |text| text.chars().count()), "latin1");
    assert_eq!(String::from_utf8(rewritten("a.csv", &legacy, "convert").0).unwrap(), sound);
}

#[test]
fn json_of_any_shape_parses_to_the_sound_value() {
    fn value(random: &mut Rng, depth: u8, spell: fn(&str) -> String) -> Value {
        let text = |random: &mut Rng| {
            let sign = random.choice(["\"", "\\", "\n", "*/", ""]).unwrap();
            format!("{} {sign}", spell(random.choice(PHRASES).unwrap()))
        };
        let inner = |random: &mut Rng| value(random, depth + 1, spell);
        match random.u8(if depth < 4 { 0..4 } else { 3..4 }) {
            0 => Value::Array(vec![inner(random), inner(random)]),
            1 => Value::Object(Map::from_iter([(text(random), inner(random))])),
            2 => Value::String(Value::Array(vec![inner(random)]).to_string()),
            _ => Value::String(text(random)),
        }
    }
    let all = |spell| Value::from_iter((0..100).map(|it| value(&mut Rng::with_seed(it), 0, spell)));
    let got: Value = serde_json::from_str(&fixed("a.json", all(garble).to_string()).0).unwrap();
    assert_eq!(got, all(str::to_owned));
}

#[test]
fn a_column_that_cannot_hold_the_repair_keeps_its_text_and_names_the_way_out() {
    let mysql = |names: &str, table: &str| {
        format!("-- MySQL dump\nSET NAMES {names};\n{table};\nINSERT INTO `t` VALUES ('TEXT');\n")
    };
    let table = "CREATE TABLE `t` (`a` text)";
    let wide = "CREATE TABLE `t` (`a` text CHARACTER SET utf8mb4) CHARSET=latin1";
    let altered =
        format!("{table} CHARSET=latin1; ALTER TABLE `t` CONVERT TO CHARACTER SET utf8mb4");
    let (russian, emoji) = (PHRASES[2], "Schöne Grüße 😀");
    let cases = [
        (mysql("utf8mb4", &format!("{table} DEFAULT CHARSET=latin1")), russian, "ALTER TABLE `t`"),
        (mysql("utf8mb4", &format!("{table} DEFAULT CHARSET=latin1")), PHRASES[0], ""),
        (mysql("utf8mb4", &format!("{table} COLLATE='utf8_bin'")), emoji, "ALTER TABLE `t`"),
        (mysql("utf8mb4", &format!("CREATE DATABASE d CHARSET latin2; {table}")), russian, "ALTER"),
        (mysql("utf8mb4", wide), russian, ""),
        (mysql("utf8mb4", &altered), russian, ""),
        (mysql("binary", &format!("{table} CHARSET=latin1")), PHRASES[0], "SET NAMES binary"),
        (mysql("binary", &format!("{table} CHARSET=utf8mb4")), russian, ""),
        (mysql("utf8mb4", "SET collation_connection = latin1_bin"), russian, "connection"),
        ("UPDATE t SET a = 'x' WHERE a = 'TEXT';\n".to_owned(), russian, "searches"),
        ("INSERT INTO t VALUES(replace('TEXT','x',char(10)));\n".to_owned(), russian, ""),
    ];
    for (template, text, way_out) in cases {
        let old = template.replace("TEXT", &garble(text));
        let (got, messages) = fixed("a.sql", &old);
        assert_eq!(got, if way_out.is_empty() { template.replace("TEXT", text) } else { old });
        assert!(messages.contains(way_out), "{messages}");
    }
    // Sound Russian cannot have come from a latin1 column, so that definition protects nothing.
    let rows = |first: &str| {
        let values = format!("{first}'),('{}", PHRASES[5]);
        mysql("utf8mb4", &format!("{table} CHARSET=latin1")).replace("TEXT", &values)
    };
    let (got, messages) = fixed("a.sql", rows(&garble(russian)));
    assert!(got == rows(russian) && messages.contains("ALTER TABLE `t`"), "{messages}");
    // Under this label the server stores the bytes as they are. Under a true one it would lose them.
    let mislabelled = mysql("latin1", &format!("{table} CHARSET=latin1")).replace("TEXT", russian);
    let (got, messages) = fixed("a.sql", &mislabelled);
    assert!(got == mislabelled && messages.contains("ALTER TABLE `t`"), "{messages}");
}

/// A value as MySQL's dumper quotes it. Under a charset with `leads`, such a byte takes its second
/// byte along unescaped, and is escaped itself if none fits.
fn quoted(value: &[u8], leads: fn(u8) -> bool) -> Vec<u8> {
    let (mut out, mut rest) = (vec![b'\''], value);
    while let [first, after @ ..] = rest {
        rest = after;
        match (first, after) {
            (_, [second @ (0x40..=0x7E | 0x80..=0xFC), later @ ..]) if leads(*first) => {
                out.extend([first, second]);
                rest = later;
            }
            (0, _) => out.extend(b"\\0"),
            (b'\\' | b'\'', _) => out.extend([b'\\', *first]),
            _ if leads(*first) => out.extend([b'\\', *first]),
            _ => out.push(*first),
        }
    }
    [&out[..], b"'"].concat()
}

/// The literals of a dump, as a server reads them under UTF-8.
fn literals(dump: &[u8]) -> Vec<Vec<u8>> {
    let (mut all, mut bytes) = (Vec::new(), dump.iter().copied());
    while bytes.any(|byte| byte == b'\'') {
        all.push(Vec::from_iter(std::iter::from_fn(|| match bytes.next()? {
            b'\'' => None,
            b'\\' => bytes.next().map(|it| if it == b'0' { 0 } else { it }),
            other => Some(other),
        })));
    }
    all
}

#[test]
fn binary_values_import_as_the_same_bytes_under_the_new_label() {
    type Charset = (&'static str, &'static str, fn(u8) -> bool);
    let charsets: [Charset; 3] = [
        ("latin1", PHRASES[0], |_| false),
        ("gbk", "请在周五之前提交报告，誠信", |byte| matches!(byte, 0x81..=0xFE)),
        ("cp932", "ソフトの表示を予定しています", |byte| matches!(byte, 0x81..=0x9F | 0xE0..=0xFC)),
    ];
    let mut random = Rng::with_seed(5);
    for (charset, text, leads) in charsets {
        let head = format!(
            "-- MySQL dump\nSET NAMES {charset};\nCREATE TABLE `t` (`a` text, `b` blob, `c` text);\n"
        );
        let (mut dump, mut wanted) = (head.into_bytes(), Vec::new());
        for _ in 0..12_000 {
            let blob =
                Vec::from_iter((0..20).map(|_| b"\\\\'\0\n\x81\x95\xD5\xE4a"[random.usize(..10)]));
            let cell = quoted(&encode(text, charset), leads);
            let row = [&cell[..], &quoted(&blob, leads), &cell].join(&b',');
            dump.extend([b"INSERT INTO `t` VALUES (", &row[..], b");\n"].concat());
            wanted.extend([text.into(), blob, text.into()]);
        }
        for command in ["fix", "convert"] {
            assert!(
                literals(&rewritten("a.sql", &dump, command).0) == wanted,
                "{command} {charset}"
            );
        }
    }
}

#[test]
fn a_line_that_is_folded_at_any_byte_unfolds_to_the_sound_text() {
    let mut random = Rng::with_seed(6);
    let lines = |spell: fn(&str) -> String| {
        let events =
            PHRASES.iter().cycle().take(80).map(move |it| format!("SUMMARY:{}", spell(it)));
        ["BEGIN:VCALENDAR".to_owned()].into_iter().chain(events)
    };
    let mut folded = |spell| {
        let fold = |line: String| {
            line.as_bytes().chunks(random.usize(16..30)).collect::<Vec<_>>().join(&b"\r\n "[..])
        };
        lines(spell).map(fold).collect::<Vec<_>>().join(&b"\r\n"[..])
    };
    let sound = folded(str::to_owned);
    assert_eq!(rewritten("a.ics", &sound, "fix").0, sound);
    let got = rewritten("a.ics", &folded(garble), "fix").0;
    let unfolded = encoding_rs::mem::decode_latin1(&got).replace("\r\n ", "");
    let unfolded = String::from_utf8(encoding_rs::mem::encode_latin1_lossy(&unfolded).into_owned());
    assert_eq!(unfolded.unwrap(), Vec::from_iter(lines(str::to_owned)).join("\r\n"));

    let card = |name: &str| {
        format!("BEGIN:VCARD\r\nFN;CHARSET=UTF-8;QUOTED-PRINTABLE:Ren{name}e M=\r\nartin\r\n")
    };
    assert_eq!(fixed("a.vcf", card("=C3=83=C2=A9")).0, card("=C3=A9"));
}

#[test]
fn a_value_that_a_program_holds_keeps_its_keys_apart() {
    let (sound, garbled) = (PHRASES[1], garble(PHRASES[1]));
    let twins = format!(r#"{{"{sound}":1,"{garbled}":2}}"#);
    assert_eq!(mojiscope::Fixer::new().fix_values(&[&twins, &garbled]), [&twins, sound]);
}
