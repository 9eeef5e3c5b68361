//! Code that undoes a chain: for each mistake, the last first, it writes the text in the encoding that it
//! was read in, and reads those bytes in the one that they were written in.
//!
//! Windows and browsers read an unassigned byte such as 81 as the control U+0081, and most libraries
//! refuse to write that back. Each language has its own way around this.

use std::ops::RangeInclusive;

use crate::detect::declaration::names::{JAVA, MYSQL, POSTGRESQL, PYTHON, UNIX, WEB};
use crate::encoding::{Codec, Encoding, Group, builtin};
use crate::mojibake::{Chain, Mistake};

const LATIN_1: Encoding = builtin("ISO-8859-1");
const GBK: Encoding = builtin("GBK");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Js,
    Java,
    Mysql,
    Postgresql,
    Shell,
}

/// Takes the code so far, and returns it with one more step. `None` if the language has none.
type Step = fn(&str, Encoding) -> Option<String>;

struct Row {
    language: Language,
    name: &'static str,
    /// The code for the garbled text.
    start: &'static str,
    encode: Step,
    decode: Step,
}

const fn row(language: Language, name: &'static str, encode: Step, decode: Step) -> Row {
    Row { language, name, start: "s", encode, decode }
}

const ROWS: [Row; 6] = [
    row(Language::Python, "python", python_encode, python_decode),
    row(Language::Js, "js", js_encode, js_decode),
    row(Language::Java, "java", java_encode, java_decode),
    row(Language::Mysql, "mysql", mysql_encode, mysql_decode),
    row(Language::Postgresql, "postgresql", postgresql_encode, postgresql_decode),
    Row { start: "", ..row(Language::Shell, "shell", shell_encode, shell_decode) },
];

impl Language {
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.language)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// An expression in `s`, or for the shell a filter. The error is an encoding that it has no exact code for.
    pub fn code(self, chain: &Chain) -> Result<String, Encoding> {
        let Row { start, encode, decode, .. } = ROWS[self as usize];
        let step = |step: Step, code: &str, encoding: Encoding| {
            let same = match encoding.name() {
                "ISO-8859-8-I" => Some(builtin("ISO-8859-8")),
                // These have ASCII's signs twice, so their text does not tell its bytes.
                "x-mac-arabic" | "x-mac-farsi" => None,
                _ => Some(encoding),
            };
            same.and_then(|it| step(code, it)).ok_or(encoding)
        };
        chain.mistakes().rev().try_fold(start.to_owned(), |code, Mistake { written, read }| {
            step(decode, &step(encode, &code, read)?, written)
        })
    }

    /// The characters that its table of an encoding lacks or has elsewhere, when it writes it or else reads it.
    pub(super) fn gaps(self, encoding: Encoding, is_encoded: bool) -> Vec<RangeInclusive<char>> {
        use Language::{Java, Js, Mysql, Postgresql, Python, Shell};
        let each = |characters: &str| characters.chars().map(|c| c..=c).collect();
        match (self, encoding.name()) {
            (_, "GBK" | "gb18030") => {
                // The editions of GB 18030 disagree on these.
                let mut gaps = vec!['ḿ'..='ḿ', '\u{9FB4}'..='\u{9FBB}', '\u{FE10}'..='\u{FE19}'];
                gaps.extend(
                    matches!(self, Mysql | Postgresql | Shell).then_some('\u{E000}'..='\u{F8FF}'),
                );
                gaps.extend((!is_encoded && matches!(self, Python | Mysql)).then_some('€'..='€'));
                gaps
            }
            (Js, _) => Vec::new(),
            (Python | Java | Postgresql | Shell, "windows-1255") => each("\u{5BA}"),
            (Mysql, "KOI8-U") => each("Ўў∙"),
            (_, "KOI8-U") => each("Ўў"),
            (Mysql, "windows-1256") => {
                each("\u{679}\u{688}\u{691}\u{6A9}\u{6BA}\u{6BE}\u{6C1}\u{6D2}")
            }
            (Mysql, "IBM866") => each("¤№"),
            (Mysql, "ISO-8859-7") => each("\u{37A}‘’€₯"),
            (Mysql, "ISO-8859-8" | "ISO-8859-8-I") => each("¯"),
            (Java | Shell, "IBM856") => each("¯·"),
            _ => Vec::new(),
        }
    }

    /// The characters, garbled or original, on which its code for a chain fails.
    pub fn gaps_in(self, chain: &Chain) -> Vec<RangeInclusive<char>> {
        let of_mistake =
            |it: Mistake| [self.gaps(it.read, true), self.gaps(it.written, false)].concat();
        let mut gaps: Vec<_> = chain.mistakes().flat_map(of_mistake).collect();
        gaps.sort_by_key(|gap| *gap.start());
        gaps.dedup();
        gaps
    }
}

/// The characters of the bytes from 80 on, in a code page that is built on ASCII.
fn upper_half(encoding: Encoding) -> Option<Vec<Option<char>>> {
    let Codec::Single(page) = encoding.codec() else { return None };
    page.is_ascii_compatible().then(|| (0x80..=0xFF).map(|byte| page.char(byte)).collect())
}

/// The bytes that a Windows code page leaves unassigned, and that are read as controls.
fn unassigned(encoding: Encoding) -> Vec<u8> {
    let half = upper_half(encoding).filter(|_| encoding.group() == Group::Windows);
    let pairs = (0x80..0xA0).zip(half.unwrap_or_default());
    pairs.filter(|&(byte, c)| c == Some(byte.into())).map(|pair| pair.0).collect()
}

fn is_utf16(encoding: Encoding) -> bool {
    matches!(encoding.codec(), Codec::Utf16(_))
}

fn python_name(encoding: Encoding) -> Option<String> {
    match encoding {
        // Its `gbk` lacks the user-defined areas.
        GBK => Some("gb18030".to_owned()),
        _ if is_utf16(encoding) => Some(encoding.name().to_lowercase()),
        _ => PYTHON.write(encoding),
    }
}

fn python_encode(text: &str, encoding: Encoding) -> Option<String> {
    let name = python_name(encoding)?;
    let by_character = |bytes: String| format!("b\"\".join({bytes} for c in {text})");
    Some(match encoding {
        GBK => by_character(format!(r#"b"\x80" if c == "\u20ac" else c.encode("{name}")"#)),
        _ if unassigned(encoding).is_empty() => format!(r#"{text}.encode("{name}")"#),
        _ => by_character(format!(r#"c.encode("latin-1" if c < "\xa0" else "{name}")"#)),
    })
}

fn python_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    Some(format!(r#"{bytes}.decode("{}")"#, python_name(encoding)?))
}

/// A string literal of a code page's upper half, up to its last difference from ISO-8859-1.
fn js_table(half: &[Option<char>]) -> String {
    let length = (0x80..=0xFF_u8).zip(half).rposition(|(byte, &c)| c != Some(byte.into()));
    let spell = |c: &Option<char>| match c.unwrap_or('\u{FFFF}') {
        c @ ('¡'..='¬' | '®'..='˝' | 'Ά'..='ґ' | '–'..='›' | '€'..='■') => {
            c.to_string()
        }
        c => format!("\\u{:04x}", u32::from(c)),
    };
    format!(
        "\"{}\"",
        String::from_iter(half[..length.map_or(0, |last| last + 1)].iter().map(spell))
    )
}

/// JavaScript writes nothing but UTF-8, so the other encodings need a table.
fn js_encode(text: &str, encoding: Encoding) -> Option<String> {
    Some(match encoding {
        Encoding::UTF_8 => format!("new TextEncoder().encode({text})"),
        LATIN_1 => format!("Uint8Array.from({text}, c => c.charCodeAt(0))"),
        GBK => format!(
            "(codes => Uint8Array.from([...{text}].flatMap(c => c < \"\\x80\" ? c.charCodeAt(0) : \
             codes.get(c))))((gbk => new Map(Array.from({{length: 32768}}, (_, i) => [128 + (i >> 8), \
             i & 255]).map(pair => [gbk.decode(Uint8Array.from(pair)), pair])))(new \
             TextDecoder(\"gb18030\")).set(\"€\", [128]).set(\"\\u3000\", [161, 161]))"
        ),
        _ => format!(
            "Uint8Array.from({text}, c => (i => i < 0 ? c.charCodeAt(0) : 128 + i)({}.indexOf(c)))",
            js_table(&upper_half(encoding)?)
        ),
    })
}

fn js_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    // `TextDecoder` lacks the DOS code pages, and some versions of Node misread windows-1252.
    if let Some(half) = upper_half(encoding) {
        let table = js_table(&half);
        return Some(format!(
            "Array.from({bytes}, b => {table}[b - 128] ?? String.fromCharCode(b)).join(\"\")"
        ));
    }
    let name = if is_utf16(encoding) { encoding.to_string() } else { WEB.write(encoding)? };
    Some(format!("new TextDecoder(\"{name}\", {{fatal: true}}).decode({bytes})"))
}

fn java_charset(encoding: Encoding) -> Option<String> {
    let name = match encoding {
        Encoding::UTF_8 => return Some("java.nio.charset.StandardCharsets.UTF_8".to_owned()),
        // Its `GBK` has the euro sign elsewhere than Windows has.
        GBK => "x-mswin-936".to_owned(),
        _ if is_utf16(encoding) => encoding.to_string(),
        _ if ["ISO-8859-10", "ISO-8859-14"].contains(&encoding.name()) => return None,
        _ => JAVA.write(encoding)?,
    };
    Some(format!("java.nio.charset.Charset.forName(\"{name}\")"))
}

fn java_encode(text: &str, encoding: Encoding) -> Option<String> {
    let charset = java_charset(encoding)?;
    Some(match unassigned(encoding).is_empty() {
        true => format!("{text}.getBytes({charset})"),
        false => format!(
            "{text}.chars().map(c -> c < 0xA0 ? c : String.valueOf((char) c).getBytes({charset})[0])\
             .collect(java.io.ByteArrayOutputStream::new, (out, b) -> out.write(b), (out, more) -> {{}})\
             .toByteArray()"
        ),
    })
}

fn java_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    Some(format!("new String({bytes}, {})", java_charset(encoding)?))
}

fn mysql_encode(text: &str, encoding: Encoding) -> Option<String> {
    if encoding == LATIN_1 {
        // Its `latin1` is windows-1252. The true one is UCS-2 without the zeros.
        return Some(format!("REPLACE(CAST(CONVERT({text} USING ucs2) AS BINARY), x'00', '')"));
    }
    let name = MYSQL.write(encoding)?;
    let lacking: Vec<(char, u8)> = match encoding {
        GBK => vec![('€', 0x80)],
        _ if name == "latin1" => Vec::new(),
        _ => unassigned(encoding).into_iter().map(|byte| (byte.into(), byte)).collect(),
    };
    // Each character that it lacks passes through the conversion as a control that text does not have.
    let stand_ins = (0x01..=0x08).chain(0x0E..=0x1F).zip(lacking);
    let text = stand_ins.clone().fold(text.to_owned(), |text, (control, (c, _))| {
        let utf8 = String::from_iter(c.to_string().bytes().map(|byte| format!("{byte:02X}")));
        format!("REPLACE({text}, _utf8mb4 x'{utf8}', _utf8mb4 x'{control:02X}')")
    });
    let bytes = format!("CAST(CONVERT({text} USING {name}) AS BINARY)");
    Some(stand_ins.fold(bytes, |bytes, (control, (_, byte))| {
        format!("REPLACE({bytes}, x'{control:02X}', x'{byte:02X}')")
    }))
}

fn mysql_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    let text = format!("CONVERT({bytes} USING {})", MYSQL.write(encoding)?);
    Some(if encoding == Encoding::UTF_8 { text } else { format!("CONVERT({text} USING utf8mb4)") })
}

fn postgresql_encode(text: &str, encoding: Encoding) -> Option<String> {
    let is_plain = encoding.group() == Group::Iso || upper_half(encoding).is_none();
    if let Some(name) = POSTGRESQL.write(encoding).filter(|_| is_plain) {
        return Some(format!("convert_to({text}, '{name}')"));
    }
    let pairs = (0x80..=0xFF).zip(upper_half(encoding)?);
    let moved = pairs.filter_map(|(byte, c)| Some((u32::from(c?), byte))).filter(|it| it.0 != it.1);
    let (from, to): (String, String) =
        moved.map(|(c, byte)| (format!("\\{c:04X}"), format!("\\{byte:04X}"))).unzip();
    Some(format!("convert_to(translate({text}, U&'{from}', U&'{to}'), 'LATIN1')"))
}

fn postgresql_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    Some(format!("convert_from({bytes}, '{}')", POSTGRESQL.write(encoding)?))
}

fn iconv_name(encoding: Encoding) -> Option<String> {
    if is_utf16(encoding) { Some(encoding.to_string()) } else { UNIX.write(encoding) }
}

fn piped(before: &str, filter: &str) -> String {
    if before.is_empty() { filter.to_owned() } else { format!("{before} | {filter}") }
}

fn shell_encode(text: &str, encoding: Encoding) -> Option<String> {
    let with_perl = |name: &str| {
        format!(
            r#"perl -MEncode -pe '$_ = encode("{name}", decode("UTF-8", $_), sub {{ chr shift }})'"#
        )
    };
    let filter = match iconv_name(encoding) {
        _ if encoding.name() == "macintosh" => with_perl("MacRoman"),
        Some(name) if unassigned(encoding).is_empty() => format!("iconv -f utf-8 -t {name}"),
        name => with_perl(&name?),
    };
    Some(piped(text, &filter))
}

fn shell_decode(bytes: &str, encoding: Encoding) -> Option<String> {
    Some(match encoding {
        Encoding::UTF_8 => bytes.to_owned(),
        _ => piped(bytes, &format!("iconv -f {} -t utf-8", iconv_name(encoding)?)),
    })
}
