use std::io::{self, Read};

use super::restore::{Name, together, without_new_powers};
use super::*;
use crate::encoding::builtin;
use crate::source::Source;

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    builtin(encoding).encode(text).unwrap()
}

fn misread(text: &str, written: &str, read: &str) -> Vec<u8> {
    builtin(read).decode(&encoded(text, written)).into_bytes()
}

/// The names after all sure repairs.
fn restored(names: &[Vec<u8>], given: Option<&str>) -> Vec<String> {
    let all: Vec<_> = names.iter().map(|bytes| Name { bytes, is_marked: false }).collect();
    let after = |(name, answer): (&Vec<u8>, Option<Restored>)| match answer {
        Some(it) if it.hindrance().is_none() => it.name,
        _ => String::from_utf8_lossy(name).into_owned(),
    };
    names.iter().zip(together(&all, given.map(builtin))).map(after).collect()
}

#[test]
fn names_are_evidence_for_each_other() {
    let cases = [
        ("GBK", &["图片", "会议记录.doc", "年度报告.xls", "中.txt"][..]),
        ("Shift_JIS", &["予定表.xls", "新しいフォルダ", "図.png"]),
        ("IBM866", &["Договор аренды.doc", "Счёт.pdf", "я.txt"]),
        ("IBM850", &["Übersicht.txt", "Größe.doc", "Müller.pdf"]),
    ];
    for (encoding, names) in cases {
        let raw: Vec<_> = names.iter().map(|name| encoded(name, encoding)).collect();
        assert_eq!(restored(&raw, None), names);
        assert_eq!(restored(&raw, Some(encoding)), names);
    }
}

#[test]
fn misread_names_are_repaired_and_sound_ones_stay() {
    let names = ["会议记录.doc", "年度报告.xls", "résumé.pdf"];
    let mut raw = names.map(|name| misread(name, "GBK", "IBM437"));
    raw[2] = names[2].into();
    assert_eq!(restored(&raw, None), names);
    assert_eq!(restored(&raw, Some("GBK")), names);
}

#[test]
fn a_given_encoding_does_not_garble_what_an_earlier_run_repaired() {
    let names = ["会议记录.doc", "图片", "café.txt", "Счёт.pdf", "中"];
    for given in ["GBK", "IBM866", "windows-1252", "Shift_JIS"] {
        assert_eq!(restored(&names.map(Vec::from), Some(given)), names, "{given}");
    }
}

#[test]
fn a_repair_adds_no_separator_dots_or_control() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("a/b\\c:", b"abc\xFF", "a�b�c�"),
        ("a\\é", b"a\\\xE9", "a\\é"),
        ("..", b"\xEF\xBB\xBF..", "�.."),
        ("x/../y", b"x/\xAD../y", "x/�../y"),
        ("../é", b"../\xE9", "../é"),
        ("", b"\xEF\xBB\xBF", "�"),
        ("a\u{9B}\u{202E}\n", b"a\x9B\n", "a��\n"),
    ];
    for (new, old, expected) in cases {
        assert_eq!(without_new_powers(new, old), expected);
    }
}

#[derive(Default, Clone, Copy)]
struct Stored<'a> {
    name: &'a [u8],
    flags: u16,
    extra: &'a [u8],
    comment: &'a [u8],
}

/// An archive after `prefix`, whose members hold their own number.
fn zip(prefix: &[u8], members: &[Stored]) -> Vec<u8> {
    let short = |value: usize| (value as u16).to_le_bytes();
    let long = |value: usize| (value as u32).to_le_bytes();
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (number, it) in members.iter().enumerate() {
        let data = number.to_string().into_bytes();
        let (crc, size) = (crc32fast::hash(&data).to_le_bytes(), long(data.len()));
        let (name, extra) = (short(it.name.len()), short(it.extra.len()));
        let flags = it.flags.to_le_bytes();
        let shared =
            [&b"\x14\0"[..], &flags, b"\0\0\x21\x43\x65\x47", &crc, &size, &size, &name, &extra];
        let (shared, comment, offset) =
            (shared.concat(), short(it.comment.len()), long(body.len()));
        let rest = [&comment[..], &[0; 8], &offset, it.name, it.extra, it.comment].concat();
        directory.extend([&b"PK\x01\x02\x14\0"[..], &shared, &rest].concat());
        body.extend([b"PK\x03\x04", &shared[..], it.name, it.extra, &data].concat());
    }
    let (count, size, start) = (short(members.len()), long(directory.len()), long(body.len()));
    [prefix, &body, &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &size, &start, b"\x02\0hi"]
        .concat()
}

fn open(bytes: &[u8]) -> io::Result<Archive> {
    Archive::open(Source::from_bytes(bytes.to_vec()), None)
}

fn copied(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut copy = Vec::new();
    open(bytes)?.write_copy(&mut copy).map(|()| copy)
}

fn unicode_path(legacy: &[u8], path: &str) -> Vec<u8> {
    let crc = crc32fast::hash(legacy).to_le_bytes();
    [&b"\x75\x70"[..], &[5 + path.len() as u8, 0, 1], &crc, path.as_bytes()].concat()
}

#[test]
fn a_copy_differs_only_in_names_and_their_marks() {
    let names = ["资料/", "资料/会议记录.doc", "年度报告.xls", "résumé.pdf", "plain.txt"];
    let [folder, file, other] = [0, 1, 2].map(|index| encoded(names[index], "GBK"));
    let time = b"UT\x05\0\x01abcd";
    let extra = [&unicode_path(&other, names[2])[..], time].concat();
    let comment = encoded("第一版", "GBK");
    let old = [
        Stored { name: &folder, ..Stored::default() },
        Stored { name: &file, flags: 1, comment: &comment, ..Stored::default() },
        Stored { name: &other, extra: &extra, ..Stored::default() },
        Stored { name: names[3].as_bytes(), ..Stored::default() },
        Stored { name: names[4].as_bytes(), comment: b"\xFF", ..Stored::default() },
    ];
    let mut new = old;
    let mut fields = names.map(|name| unicode_path(name.as_bytes(), name));
    fields[2].extend(time);
    for ((member, name), field) in new.iter_mut().zip(names).zip(&fields).take(4) {
        (member.name, member.flags, member.extra) =
            (name.as_bytes(), member.flags | 1 << 11, field);
    }
    new[1].comment = "第一版".as_bytes();
    assert_eq!(copied(&zip(b"", &old)).unwrap(), zip(b"", &new));
    assert_eq!(copied(&zip(b"", &new)).unwrap(), zip(b"", &new));

    let archive = open(&copied(&zip(b"#!/bin/sh\n", &old)).unwrap()).unwrap();
    assert_eq!(archive.members().map(|it| it.name()).collect::<Vec<_>>(), names);
    let mut data = String::new();
    archive.file.unpack(2).unwrap().read_to_string(&mut data).unwrap();
    assert_eq!(data, "2");
    assert!(archive.file.unpack(1).is_err_and(|it| it.to_string().contains("encrypted")));
}

#[test]
fn a_unicode_path_is_believed_only_if_current_harmless_and_sound() {
    let name = encoded("会议记录.doc", "GBK");
    let garbled = builtin("windows-1252").decode(&name);
    let fields = [
        unicode_path(b"old", "旧.doc"),
        unicode_path(&name, "../x"),
        unicode_path(&name, &garbled),
    ];
    for extra in &fields {
        let archive =
            open(&zip(b"", &[Stored { name: &name, extra, ..Stored::default() }])).unwrap();
        assert_eq!(archive.member(0).name(), "会议记录.doc");
    }
}

#[test]
fn a_member_does_not_take_the_name_of_another() {
    let names = [encoded("会议记录.doc", "GBK"), "会议记录.doc".into(), encoded("年度报告", "GBK")];
    let members = names.each_ref().map(|name| Stored { name, ..Stored::default() });
    let archive = open(&zip(b"", &members)).unwrap();
    let left = |member: Member| member.restored?.hindrance();
    let left: Vec<_> = archive.members().map(left).collect();
    assert_eq!(left, [Some(Hindrance::Collision), None, None]);
}

#[test]
fn a_damaged_archive_is_an_error_or_is_copied_readably() {
    let name = encoded("会议记录.doc", "GBK");
    let whole = zip(b"", &[&name[..], b"b"].map(|name| Stored { name, ..Stored::default() }));
    assert!((0..whole.len()).all(|length| open(&whole[..length]).is_err()));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = *random.choice(&[0, 1, 40, 0xFF]).unwrap();
        if let Ok(copy) = copied(&bytes) {
            assert_eq!(
                open(&copy).unwrap().members().count(),
                open(&bytes).unwrap().members().count()
            );
        }
    }
    let mut bytes = whole.clone();
    bytes[30 + name.len()] = b'x';
    let archive = open(&bytes).unwrap();
    let read = archive.file.unpack(0).unwrap().read_to_end(&mut Vec::new());
    assert!(read.unwrap_err().to_string().contains("checksum"));
}

#[test]
fn a_file_at_the_end_of_a_deep_path_does_not_take_a_folders_name() {
    let deep = "a/".repeat(30_000);
    let (file, inner) = (encoded(&format!("{deep}会议记录"), "GBK"), format!("{deep}会议记录/b"));
    let other = encoded(&format!("{deep}年度报告"), "GBK");
    let members = [(&file[..], 0), (inner.as_bytes(), 1 << 11), (&other, 0)];
    let members = members.map(|(name, flags)| Stored { name, flags, ..Stored::default() });
    let archive = open(&zip(b"", &members)).unwrap();
    let collides = |member: Member| member.restored.map(|it| it.collides);
    assert_eq!(Vec::from_iter(archive.members().map(collides)), [Some(true), None, Some(false)]);
}

#[test]
fn the_names_of_an_archive_switch_encodings_only_when_that_pays() {
    let restored = |names: &[(&str, &str)]| {
        let raw: Vec<_> = names.iter().map(|(name, encoding)| encoded(name, encoding)).collect();
        let members: Vec<_> = raw.iter().map(|name| Stored { name, ..Stored::default() }).collect();
        let archive = open(&zip(b"", &members)).unwrap();
        let answer = |it: Member| (it.name(), it.restored.unwrap().encoding.name());
        let wanted = names.iter().map(|it| (it.0.to_owned(), it.1));
        assert_eq!(Vec::from_iter(archive.members().map(answer)), Vec::from_iter(wanted));
    };
    restored(&[("a/Договор аренды.doc", "IBM866"), ("b/я.txt", "IBM866"), ("c/щи.txt", "IBM866")]);
    let long = "きょうのおひるごはんはなにをたべましょうかあしたもはれるといいですね.txt";
    restored(&[(long, "Shift_JIS"), ("회의자료.txt", "EUC-KR"), ("사진 모음.txt", "EUC-KR")]);
}
