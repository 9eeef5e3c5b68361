//! Small containers, for the tests of the library and of the binary.
// Each test crate uses its own part of this.
#![allow(dead_code)]

use std::io::{Read, Write};

pub const AUDIO: &[u8] = b"\xFF\xFB\x90\x00\0\0\0\0\xFF\xFB\x90\x00\0\0\0\0";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut unpacked).unwrap();
    unpacked
}

/// As Windows writes it, but with its members stored, so that a test can look for their bytes.
pub fn zip(members: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let (short, long) =
        (|it: usize| (it as u16).to_le_bytes(), |it: usize| (it as u32).to_le_bytes());
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (name, data) in members.iter().map(|it| (it.0.as_ref(), it.1.as_ref())) {
        let (crc, size) = (crc32fast::hash(data).to_le_bytes(), long(data.len()));
        let shared =
            [&b"\x14\0\0\0\0\0\0\0\x21\0"[..], &crc, &size, &size, &short(name.len()), &[0; 2]]
                .concat();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &shared, &[0; 10], &long(body.len()), name].concat(),
        );
        body.extend([b"PK\x03\x04", &shared[..], name, data].concat());
    }
    let (count, size, start) = (short(members.len()), long(directory.len()), long(body.len()));
    [&body[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &size, &start, &[0; 2]].concat()
}

fn relationships(targets: &[(&str, &str)]) -> String {
    let row = |(kind, target): &(&str, &str)| {
        format!(r#"<Relationship Id="{kind}" Type="t/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", String::from_iter(targets.iter().map(row)))
}

/// Column B of the sheet `People` shows these `<si>` contents. `more` are further members.
pub fn xlsx(strings: &[&str], more: &[(&str, &str)]) -> Vec<u8> {
    let row = |index| format!(r#"<row><c/><c t="s"><v>{index}</v></c></row>"#);
    let members = [
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/_rels/workbook.xml.rels",
            relationships(&[("worksheet", "/xl/a.xml"), ("sharedStrings", "b.xml")]),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook><sheet name="People" r:id="worksheet"/></workbook>"#.to_owned(),
        ),
        (
            "xl/a.xml",
            format!("<worksheet>{}</worksheet>", String::from_iter((0..strings.len()).map(row))),
        ),
        ("xl/b.xml", format!("\u{FEFF}<sst><si>{}</si></sst>", strings.join("</si><si>"))),
    ];
    let more = more.iter().map(|it| (it.0, it.1.to_owned()));
    zip(&Vec::from_iter(members.into_iter().chain(more)))
}

/// One text column, `NAME`.
pub fn dbf(values: &[impl AsRef<[u8]>], width: u8) -> Vec<u8> {
    let mut table = vec![0; 64];
    table[..5].copy_from_slice(&[3, 126, 1, 2, values.len() as u8]);
    (table[8], table[10], table[43], table[48]) = (65, width + 1, b'C', width);
    table[32..36].copy_from_slice(b"NAME");
    table.push(b'\r');
    for value in values {
        let end = table.len() + 1 + usize::from(width);
        table.extend(b" ".iter().chain(value.as_ref()));
        table.resize(end, b' ');
    }
    [table, vec![0x1A]].concat()
}

/// Each frame is its name and its data, which starts with the byte that names its encoding.
pub fn mp3(version: u8, frames: &[(&str, &[u8])]) -> Vec<u8> {
    let frame = |(id, data): &(&str, &[u8])| match version {
        2 => [id.as_bytes(), &[0, 0, data.len() as u8], data].concat(),
        _ => [id.as_bytes(), &[0, 0, 0, data.len() as u8, 0, 0], data].concat(),
    };
    let body: Vec<u8> = frames.iter().flat_map(frame).collect();
    let size = [0, 0, (body.len() >> 7) as u8, body.len() as u8 & 0x7F];
    [&b"ID3"[..], &[version, 0, 0], &size, &body, AUDIO].concat()
}

/// In GNU's format. Each member is its type, its name, and its data or the target of its link.
pub fn tar(members: &[(u8, &[u8], &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    for &(kind, name, rest) in members {
        let (link, data) = if b"12".contains(&kind) { (rest, &[][..]) } else { (&[][..], rest) };
        let (mut header, size) = ([0; 512], format!("{:011o}", data.len()));
        let fields: [(usize, &[u8]); 6] = [
            (0, name),
            (124, size.as_bytes()),
            (148, b"        "),
            (156, &[kind]),
            (157, link),
            (257, b"ustar  "),
        ];
        fields.iter().for_each(|(at, bytes)| header[*at..at + bytes.len()].copy_from_slice(bytes));
        let sum = format!("{:06o}\0", header.iter().map(|&it| u32::from(it)).sum::<u32>());
        header[148..155].copy_from_slice(sum.as_bytes());
        archive.extend(header.iter().chain(data));
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}
