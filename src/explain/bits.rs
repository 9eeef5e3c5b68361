//! The bit pane for a valid token: what it is, and how its bits pack into each form of Unicode.

use super::Subject;
use super::fault::ranges;
use super::glyph::{glyph, hex};
use super::properties::{self, code_point};
use super::row::{PhraseRow, Tone};
use crate::encoding::double_byte::{DoubleByte, Family};
use crate::encoding::{ByteOrder, Codec, Encoding, TokenKind, builtin};
use crate::messages::{Phrase, phrase};

const ELSEWHERE: [(Family, &str); 5] = [
    (Family::Gbk, "GBK"),
    (Family::Gb18030, "gb18030"),
    (Family::Big5, "Big5"),
    (Family::ShiftJis, "Shift_JIS"),
    (Family::EucKr, "EUC-KR"),
];

impl Subject<'_> {
    /// The bit pane. The first row is the headline, and the rest fall in importance.
    pub fn rows(&self) -> Vec<PhraseRow> {
        let headline = |what: Phrase, why: Phrase| {
            let row = PhraseRow::default().with(what, Tone::Strong);
            row.plain(format!("  {}  ", hex(self.bytes()))).plain(why)
        };
        let encoding = self.encoding;
        match self.token.kind {
            TokenKind::Invalid(_) => {
                self.fault().map_or(Vec::new(), |fault| self.fault_rows(&fault))
            }
            TokenKind::Char(c) => self.char_rows(c),
            TokenKind::Text(text) => {
                let count = phrase!("bits-several", encoding, count = text.chars().count());
                let mut rows =
                    vec![headline(text.chars().map(glyph).collect::<String>().into(), count)];
                rows.extend(text.chars().map(identity));
                rows
            }
            TokenKind::Bom => {
                let meaning = match self.byte_order().map(order_words) {
                    Some(order) => phrase!("bits-bom-order", encoding, order),
                    None => phrase!("bits-bom-signature", encoding),
                };
                let rule = phrase!("bits-bom-rule");
                let mut rows =
                    vec![headline("BOM".into(), meaning), PhraseRow::default().plain(rule)];
                rows.extend(packing('\u{FEFF}'));
                rows
            }
            TokenKind::Shift => {
                let effect =
                    Phrase::Sequence(vec![format!("{encoding} ").into(), self.shift_effect()]);
                vec![headline(phrase!("bits-shift"), effect)]
            }
        }
    }

    fn shift_effect(&self) -> Phrase {
        match (self.encoding.codec(), self.bytes()) {
            (Codec::Iso2022(variant), shift) => variant.effect_of(shift),
            (_, b"\x0E") => phrase!("shift-to-pairs"),
            (_, b"\x0F") => phrase!("shift-to-singles"),
            (_, b"~{") => phrase!("shift-to-wide-set", set = "GB2312"),
            (_, b"~}") => phrase!("shift-to-set", set = "ASCII"),
            (_, b"+" | b"&") => phrase!("shift-to-base64"),
            (_, b"-") => phrase!("shift-from-base64"),
            _ => phrase!("shift-joins-lines"),
        }
    }

    fn byte_order(&self) -> Option<ByteOrder> {
        match self.encoding.codec() {
            Codec::Utf16(order) | Codec::Ucs2(order) | Codec::Utf32(order) => Some(order),
            _ => None,
        }
    }

    fn char_rows(&self, c: char) -> Vec<PhraseRow> {
        let [_, plane, row, cell] = u32::from(c).to_be_bytes();
        let place = phrase!(
            "bits-place",
            block = Phrase::term(properties::block(c)),
            plane,
            name = Phrase::term(properties::plane_name(plane.into())),
            row = format!("{row:02X}"),
            cell = format!("{cell:02X}")
        );
        let mut rows = vec![identity(c), PhraseRow::labelled(phrase!("label-block")).plain(place)];
        if self.encoding != Encoding::UTF_8 {
            let own =
                PhraseRow::labelled(self.encoding.name()).with(hex(self.bytes()), Tone::Strong);
            rows.push(own.plain("   ").plain(self.structure(c)));
            rows.extend(self.own_packing(c));
        }
        rows.extend(packing(c));

        let spell = |&(family, name): &(Family, &str)| {
            // gb18030 only adds to GBK.
            let repeats =
                family == Family::Gb18030 && DoubleByte::get(Family::Gbk).spell(c).is_some();
            let bytes = DoubleByte::get(family).spell(c).filter(|_| !repeats && !c.is_ascii())?;
            (name != self.encoding.name()).then(|| format!("{name} {}", hex(&bytes)))
        };
        let elsewhere: Vec<String> = ELSEWHERE.iter().filter_map(spell).collect();
        rows.extend(
            (!elsewhere.is_empty())
                .then(|| PhraseRow::labelled(phrase!("label-also")).plain(elsewhere.join(" · "))),
        );
        rows
    }

    /// The bits of the input's own bytes, where they pack the code point in a way of their own.
    fn own_packing(&self, c: char) -> Vec<PhraseRow> {
        let (codec, bytes) = (self.encoding.codec(), self.bytes());
        let with_markers = |markers: &[usize], tones: &[usize]| {
            let tone = |bit: usize| match bit % 8 < markers[bit / 8] {
                true => Tone::Dim,
                false => Tone::Field(tones[bit / 8]),
            };
            vec![PhraseRow::labelled("").bits(bytes, tone)]
        };
        match (codec, codec.utf7_form(), bytes) {
            (Codec::Utf8Kin(_), _, [0xC0, _]) => with_markers(&[3, 2], &[1, 0]),
            // Each half is 11101101 101yxxxx 10xxxxxx, with ten bits of the character.
            (Codec::Utf8Kin(_), _, [_, _, _, _, _, _]) => {
                with_markers(&[8, 4, 2, 8, 4, 2], &[4, 4, 4, 5, 5, 5])
            }
            (_, Some(form), [_, _, ..]) => {
                let digits: Option<Vec<u8>> =
                    bytes.iter().map(|&byte| form.value_of(byte)).collect();
                digits.map_or(Vec::new(), |digits| vec![base64_digits(bytes, &digits, c)])
            }
            _ => Vec::new(),
        }
    }

    /// How the input's own encoding builds this character.
    fn structure(&self, c: char) -> Phrase {
        let grid = |set: Phrase, row: u8, cell: u8| phrase!("structure-grid", set, row, cell);
        let selected = |byte: &str, set: Phrase| phrase!("structure-selected", byte, set);
        if let Some(order) = self.byte_order() {
            return order_words(order);
        }
        match (self.encoding.codec(), self.bytes()) {
            (Codec::Utf7 | Codec::Utf7Imap, [_, second, ..]) if *second != b'-' => {
                phrase!("structure-base64")
            }
            (Codec::Utf8Kin(_), [0xC0, _]) => phrase!("structure-long-nul"),
            (Codec::Utf8Kin(_), [_, _, _, _, _, _]) => phrase!("structure-cesu"),
            (Codec::Utf8Kin(_), _) => phrase!("structure-as-utf8"),
            (Codec::Iso2022(variant), &[row, cell] | &[_, _, row, cell]) => grid(
                variant.set_with(row, cell, c).unwrap_or_default().into(),
                row - 0x20,
                cell - 0x20,
            ),
            (Codec::ShiftedEbcdic(_), [_, _]) => phrase!("structure-shifted"),
            (Codec::Double(_), &[0x8E, plane @ 0xA1..=0xB0, row, cell]) => {
                grid(selected("8E", plane_of("CNS 11643", plane - 0xA0)), row - 0xA0, cell - 0xA0)
            }
            (Codec::Hz, &[row @ ..=0x7D, cell]) => grid("GB2312".into(), row - 0x20, cell - 0x20),
            (Codec::Double(_), &[a, b, c, d]) => {
                let digits = [(a - 0x81, 1), (b - 0x30, 10), (c - 0x81, 126), (d - 0x30, 10)];
                let index =
                    digits.iter().fold(0, |sum, &(digit, base)| sum * base + u32::from(digit));
                phrase!("structure-four-bytes", index = index.to_string())
            }
            (Codec::Double(_), &[_, row, cell]) => {
                let is_2004 = self.encoding == const { builtin("EUC-JIS-2004") };
                let set = if is_2004 { plane_of("JIS X 0213", 2) } else { "JIS X 0212".into() };
                grid(selected("8F", set), row - 0xA0, cell - 0xA0)
            }
            (Codec::Double(set), &[lead, trail]) => {
                let family = set.family();
                let shape = phrase!(
                    "structure-pair",
                    leads = ranges(family.leads()),
                    trails = ranges(family.trails())
                );
                match grid_place(family, lead, trail) {
                    Some((set, row, cell)) => {
                        Phrase::Sequence(vec![shape, " · ".into(), grid(set, row, cell)])
                    }
                    None => shape,
                }
            }
            (_, [byte]) => phrase!("structure-one-byte", bits = format!("{byte:08b}")),
            (_, bytes) => phrase!("structure-one-code", count = bytes.len()),
        }
    }
}

fn plane_of(set: &str, plane: u8) -> Phrase {
    phrase!("structure-plane", set, plane)
}

/// Each digit with its six bits. Those that belong to the next character are dim.
fn base64_digits(letters: &[u8], digits: &[u8], c: char) -> PhraseRow {
    let units =
        c.encode_utf16(&mut [0; 2]).iter().fold(0, |all, &unit| all << 16 | u64::from(unit));
    let all = digits.iter().fold(0, |all, &digit| all << 6 | u64::from(digit));
    let (held, needed) = (6 * digits.len(), 16 * c.len_utf16());
    // Up to four of the character's bits came with the digit before.
    let fits = |&spare: &usize| {
        let own = held - spare;
        own <= needed && own + 4 >= needed && all >> spare == units & ((1 << own) - 1)
    };
    let spare = [0, 2, 4].into_iter().find(fits).unwrap_or(0);
    letters.iter().zip(digits).enumerate().fold(
        PhraseRow::labelled(phrase!("label-digits")),
        |row, (index, (&letter, digit))| {
            let bits = format!("{digit:06b}");
            let (own, next) = bits.split_at(if index + 1 == digits.len() { 6 - spare } else { 6 });
            let row =
                row.plain(format!("{}{} ", if index == 0 { "" } else { "  " }, char::from(letter)));
            row.with(own, Tone::Field(index % 4)).with(next, Tone::Dim)
        },
    )
}

/// A pair's place in the 94 by 94 grid of its national standard.
fn grid_place(family: Family, lead: u8, trail: u8) -> Option<(Phrase, u8, u8)> {
    let set = match (family, lead, trail) {
        (Family::ShiftJis, ..=0xEF, _) => {
            let odd_row = (lead - if lead < 0xA0 { 0x81 } else { 0xC1 }) * 2 + 1;
            let index = trail - if trail < 0x80 { 0x40 } else { 0x41 };
            return Some(("JIS".into(), odd_row + index / 94, index % 94 + 1));
        }
        (Family::Gb2312 | Family::Gbk | Family::Gb18030, ..) => {
            DoubleByte::get(Family::Gb2312).pair(lead, trail).map(|_| "GB2312".into())?
        }
        (Family::EucJp, 0xA1.., 0xA1..) => "JIS".into(),
        (Family::EucTw, 0xA1.., 0xA1..) => plane_of("CNS 11643", 1),
        (Family::EucKr, 0xA1.., 0xA1..) => "KS".into(),
        _ => return None,
    };
    Some((set, lead - 0xA0, trail - 0xA0))
}

fn order_words(order: ByteOrder) -> Phrase {
    match order {
        ByteOrder::Little => phrase!("order-little"),
        ByteOrder::Big => phrase!("order-big"),
    }
}

fn identity(c: char) -> PhraseRow {
    let traits = phrase!(
        "bits-identity",
        name = properties::name(c),
        category = Phrase::term(properties::category_words(c)),
        code = properties::category(c),
        script = Phrase::term(properties::script(c)),
        width = Phrase::term(properties::width(c))
    );
    let row = PhraseRow::default().with(format!("{}  {}", glyph(c), code_point(c)), Tone::Strong);
    row.plain("  ").plain(traits)
}

pub fn utf16_bytes(c: char, order: ByteOrder) -> Vec<u8> {
    c.encode_utf16(&mut [0; 2]).iter().flat_map(|&unit| order.unit_bytes(unit)).collect()
}

/// Leading bits of byte `index` that only mark the shape of a UTF-8 sequence.
pub(super) fn marker_bits(length: usize, index: usize) -> usize {
    match (length, index) {
        (1, _) => 1,
        (_, 0) => length + 1,
        _ => 2,
    }
}

pub(super) fn utf8_pattern(length: usize) -> PhraseRow {
    (0..length).fold(PhraseRow::labelled(phrase!("label-pattern")), |row, index| {
        let markers = marker_bits(length, index);
        row.plain(if index == 0 { "" } else { " " })
            .with("1".repeat(markers - 1) + "0", Tone::Dim)
            .with("x".repeat(8 - markers), Tone::Field(length - 1 - index))
    })
}

fn packing(c: char) -> Vec<PhraseRow> {
    let utf8 = c.to_string().into_bytes();
    let length = utf8.len();
    let field = |index: usize| Tone::Field(length - 1 - index);
    let payload = utf8.iter().enumerate().fold(
        PhraseRow::labelled(phrase!("label-code-point")),
        |row, (index, byte)| {
            let markers = marker_bits(length, index);
            let indent = " ".repeat(markers + usize::from(index > 0));
            row.plain(indent).with(&format!("{byte:08b}")[markers..], field(index))
        },
    );
    let utf8_tone = |bit: usize| {
        if bit % 8 < marker_bits(length, bit / 8) { Tone::Dim } else { field(bit / 8) }
    };
    let pad = |byte_count: usize| " ".repeat(3 + 9 * (length.max(2) - byte_count));
    let mut rows = vec![
        payload,
        utf8_pattern(length),
        PhraseRow::labelled("UTF-8").bits(&utf8, utf8_tone).plain(pad(length) + &hex(&utf8)),
    ];

    let [big, little] = [ByteOrder::Big, ByteOrder::Little].map(|order| utf16_bytes(c, order));
    let utf16 = PhraseRow::labelled("UTF-16BE");
    if let Some(rest) = u32::from(c).checked_sub(0x1_0000) {
        let (high, low) = (rest >> 10, rest & 0x3FF);
        let (high_tone, low_tone) = (Tone::Field(4), Tone::Field(5));
        rows.push(
            PhraseRow::labelled(phrase!("label-surrogates"))
                .plain(format!("{} − 0x10000 = 0x{rest:05X} → ", code_point(c)))
                .with(format!("{high:010b} "), high_tone)
                .with(format!("{low:010b}"), low_tone),
        );
        let (first, second) = (0xD800 + high, 0xDC00 + low);
        rows.push(
            PhraseRow::labelled("")
                .plain("D800 + ")
                .with(format!("{high:03X}"), high_tone)
                .plain(", DC00 + ")
                .with(format!("{low:03X}"), low_tone)
                .plain(format!(" → {first:04X} {second:04X}")),
        );
        let tone =
            |bit: usize| if bit % 16 < 6 { Tone::Dim } else { [high_tone, low_tone][bit / 16] };
        rows.push(utf16.bits(&big, tone).plain(pad(4) + &hex(&big)));
    } else {
        let payload_bits = [7, 11, 16][length - 1];
        let tone = |bit: usize| match 15 - bit {
            place if place >= payload_bits => Tone::Dim,
            place => Tone::Field((place / 6).min(length - 1)),
        };
        rows.push(utf16.bits(&big, tone).plain(pad(2) + &hex(&big)));
    }
    let word = u32::from(c);
    let (word_big, word_little) = (hex(&word.to_be_bytes()), hex(&word.to_le_bytes()));
    let orders = format!("{} · UTF-32BE {word_big} · UTF-32LE {word_little}", hex(&little));
    rows.push(PhraseRow::labelled("UTF-16LE").plain(orders));
    rows
}
