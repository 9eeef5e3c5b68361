//! Translated messages in structured formats.

use anyhow::Result;
use fastrand::Rng;
use mojiscope::Encoding;

use super::corpus::{self, FIVE_TONGUES};

/// A format's name, its start, a record with a number for `#` and a message for `@`, its end, and
/// how it escapes a message.
type Layout = (&'static str, &'static str, &'static str, &'static str, Escapes);
type Escapes = &'static [(char, &'static str)];

const MYSQL: Escapes = &[('\\', r"\\"), ('\'', r"\'")];
const MARKUP: Escapes = &[('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;")];

#[rustfmt::skip]
const LAYOUTS: &[Layout] = &[
    // The whole dump is one line.
    ("sql", "INSERT INTO `posts` VALUES ", "(#,'@',#.50,'@'),", "(0,'',0,'');", MYSQL),
    ("xml", "<posts>\n", "<post id=\"#\"><title>@</title><note>@</note></post>\n", "</posts>\n", MARKUP),
    ("mail", "", "From nobody Tue Mar  3 10:00:00 2026\nMessage-ID: <#>\nSubject: Report #\n\
        Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n\
        > @\n> @\n> @\n> @\n> @\n> @\n> @\n> @\n> @\n> @\n\n", "", &[]),
];

/// About `size` bytes, in which one message in ten is mojibake. `None` if no format has that name.
pub fn document(format: &str, size: usize) -> Result<Option<String>> {
    let Some(&(_, start, record, end, escapes)) = LAYOUTS.iter().find(|it| it.0 == format) else {
        return Ok(None);
    };
    let lists: Vec<_> = FIVE_TONGUES.iter().map(|tongue| tongue.messages(&[])).collect();
    let (mut rng, mut text) = (Rng::with_seed(3), start.to_owned());
    let misreading: Encoding = "CP1252".parse()?;
    while text.len() < size {
        for c in record.chars() {
            match c {
                '#' => text += &rng.u32(..1_000_000).to_string(),
                '@' => {
                    let messages = &lists[rng.usize(..lists.len())];
                    let sound = messages[rng.usize(..messages.len())].as_bytes();
                    let read_as = if rng.u8(..10) == 0 { misreading } else { Encoding::UTF_8 };
                    let escape = |text: String, &(c, escape): &(char, _)| text.replace(c, escape);
                    text += &escapes.iter().fold(read_as.decode(sound), escape);
                }
                _ => text.push(c),
            }
        }
    }
    Ok(Some(text + end))
}

/// CSV with a row for each line.
pub fn table(lines: &str) -> String {
    let row =
        |(number, line): (usize, &str)| format!("{number},\"{}\",ok\n", line.replace('"', "\"\""));
    lines.lines().enumerate().map(row).collect()
}

/// About `size` bytes of JSON Lines, each with a document in one language. One in 50 is mojibake.
pub fn records(size: usize, is_escaped: bool) -> Result<String> {
    let texts: Vec<_> =
        FIVE_TONGUES.iter().map(|&it| corpus::text(&[it], size / FIVE_TONGUES.len())).collect();
    let lines: Vec<Vec<_>> = texts.iter().map(|text| text.lines().collect()).collect();
    let mut documents: Vec<_> = lines.iter().flat_map(|own| own.chunks(25)).collect();
    Rng::with_seed(4).shuffle(&mut documents);
    let (misreading, mut out): (Encoding, _) = ("CP1252".parse()?, String::new());
    for (id, document) in documents.into_iter().enumerate() {
        let read_as = if id % 50 == 0 { misreading } else { Encoding::UTF_8 };
        let record =
            serde_json::json!({"id": id, "text": read_as.decode(document.join("\n").as_bytes())});
        for c in record.to_string().chars().chain(['\n']) {
            match is_escaped && !c.is_ascii() {
                true => out.extend(
                    c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
                ),
                false => out.push(c),
            }
        }
        if out.len() >= size {
            break;
        }
    }
    Ok(out)
}
