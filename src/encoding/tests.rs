use fastrand::Rng;

use super::testing::{damaged, encodings};
use super::*;

fn decode(name: &str, bytes: &[u8]) -> String {
    name.parse::<Encoding>().unwrap().decode(bytes)
}

#[test]
fn worked_examples() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("GBK", b"\xD6\xD0\xC1\xAA\xCD\xA8\xC8\x41\x80", "中联通華€"),
        ("gb18030", b"\x94\x39\xFC\x36", "😀"),
        ("GBK", b"\x94\x39\xFC\x36", "�9�6"),
        ("GB2312", b"\xC8\x41", "�A"),
        ("UCS-2BE", b"\xD8\x3D\xDE\0", "��"),
        ("UTF-16BE", b"\x59\x4E", "奎"),
        ("UTF-16LE", b"\x59\x4E", "乙"),
        ("UTF-16", b"\xFE\xFF\x59\x4E\xFE\xFF", "奎\u{FEFF}"),
        ("UTF-16", b"\0a\0b", "ab"),
        ("UCS-4", b"\xFF\xFE\0\0a\0\0\0", "a"),
        ("UTF-8", b"\xC1\xAA\xCD\xA8", "��\u{368}"),
        ("ISO-8859-1", b"\x80", "\u{80}"),
        ("windows-1252", b"\x80", "€"),
        ("US-ASCII", b"\x80", "�"),
        ("ISO-8859-11", b"\xA0\xA1", "\u{A0}ก"),
        ("TIS-620", b"\xA0\xA1", "�ก"),
        ("Big5", b"\x88\x62", "Ê\u{304}"),
        ("EUC-TW", b"\xC4\xA1\x8E\xA1\xC4\xA1", "一一"),
        ("IBM037", b"\xC8\x89", "Hi"),
        ("Johab", b"\xD0\x65\x8B\x69\x88\x41\xE0\x31", "한글ㄱ伽"),
        ("UTF-7", b"Hi +Ti1lhw- +- +2D3eAA.", "Hi 中文 + 😀."),
        ("HZ", b"~{VPND~}~~", "中文~"),
        ("ISO-2022-KR", b"\x1B$)C\x0EGQ1[\x0F!", "한글!"),
        ("ISO-2022-JP", b"\x1B$BF|\x1B(B\x1B$BK\\\x1B(B", "日本"),
        ("ISO-2022-JP-2", b"\x1B.A\x1BNi\x1B$(CGQ\x1B(B", "é한"),
        ("cp50221", b"\x1B(I6\x1B(B\x0E6\x0F", "ｶｶ"),
        ("koi8-ru", b"\x93\x97\x98", "“—№"),
        ("cp1047", b"\x15\x25", "\u{85}\n"),
        ("cp1047-lf15", b"\x15\x25", "\n\u{85}"),
        ("IBM939", b"\x81\x0E\x45\x62\x45\x66\x0F", "a日本"),
        ("CESU-8", b"\xED\xA0\xBD\xED\xB8\x80\xF0", "😀�"),
        ("MUTF-8", b"\xC0\x80\0", "\0�"),
        ("WTF-8", b"\xED\xA0\xBDa", "�a"),
        ("UTF-7-IMAP", b"Entw&APw-rfe &- &U,A-", "Entwürfe & 台"),
        ("VNI", b"Tie\xE1ng Vie\xE4t \xF1\xF6\xF4\xEFc", "Tiếng Việt được"),
        ("gsm", b"\0\x1B\x65\x11", "@€_"),
    ];
    for &(name, bytes, text) in cases {
        assert_eq!(decode(name, bytes), text, "{name}");
    }
    assert_eq!(Encoding::for_bom(b"\xFF\xFE\0\0"), Some(builtin("UTF-32LE")));
    assert_eq!(Encoding::for_bom(b"\xFF\xFEa\0"), Some(Encoding::UTF_16LE));
}

#[test]
fn strict_chinese_sets_have_their_sizes() {
    let pairs = |name| {
        let is_pair = |code: &u16| {
            let bytes = code.to_be_bytes();
            builtin(name).tokens(&bytes).all(|token| token.length == 2 && !token.is_invalid())
        };
        (0x8100..=0xFFFF).filter(is_pair).count()
    };
    assert_eq!((pairs("GB2312"), pairs("GBK")), (7_445, 21_791));
}

#[test]
fn every_spelling_finds_its_own_encoding() {
    for encoding in Encoding::all() {
        for name in encoding.aliases().chain([encoding.name()]) {
            assert_eq!(name.to_uppercase().replace('-', "_").parse(), Ok(encoding), "{name}");
        }
        encoding.wider().for_each(|wider| assert_ne!(wider, encoding));
    }
    let spellings = ["65001", " MS932 ", "Cp1252", "x-IBM737", "cp37", "ISO8859_1", "windows-936"];
    let found = spellings.map(|name| name.parse::<Encoding>().unwrap().name());
    assert_eq!(
        found,
        ["UTF-8", "Shift_JIS", "windows-1252", "IBM737", "IBM037", "ISO-8859-1", "GBK"]
    );
    let error = "shfit-jis".parse::<Encoding>().unwrap_err();
    assert_eq!(error.to_string(), "unknown encoding \"shfit-jis\"; did you mean Shift_JIS?");
}

#[test]
fn tokens_tile_the_input_and_any_start_gives_the_same() {
    let mut rng = Rng::with_seed(1);
    for encoding in encodings() {
        for _ in 0..20 {
            let bytes = damaged(&mut rng, encoding, 300);
            let all: Vec<Token> = encoding.tokens(&bytes).collect();
            assert!(
                all.windows(2).all(|pair| pair[0].end() == pair[1].offset && pair[0].length > 0)
            );
            assert_eq!((all[0].offset, all[all.len() - 1].end()), (0, 300));

            let origin = Decoder::new(encoding, &bytes);
            for at in 0..=bytes.len() {
                let base = rng.usize(at.saturating_sub(30)..=at);
                let window = &bytes[base..bytes.len().min(at + LOOKAHEAD)];
                let Some(decoder) = origin.at_sure_boundary(window, base as u64, at - base) else {
                    assert_ne!(base, 0);
                    continue;
                };
                assert!(decoder.offset() <= at as u64);
                let rest = decoder.tokens(&bytes[decoder.offset() as usize..]);
                let expected = all.iter().copied().filter(|token| token.end() > decoder.offset());
                assert!(rest.take(8).eq(expected.take(8)), "{encoding} at {at} of {bytes:02X?}");
            }
        }
    }
}

#[test]
fn tokens_need_no_more_than_the_lookahead() {
    let mut rng = Rng::with_seed(2);
    for encoding in encodings() {
        let bytes = damaged(&mut rng, encoding, 3000);
        let mut decoder = Decoder::new(encoding, &bytes);
        for expected in encoding.tokens(&bytes) {
            let rest = &bytes[expected.offset as usize..];
            assert_eq!(decoder.next(&rest[..rest.len().min(LOOKAHEAD)]), expected, "{encoding}");
        }
    }
}

#[test]
fn agrees_with_the_streaming_decoders_of_encoding_rs() {
    let mut rng = Rng::with_seed(3);
    let mut compared = 0;
    for encoding in Encoding::all() {
        let web = encoding_rs::Encoding::for_label(encoding.name().as_bytes());
        // The browsers' GBK is gb18030, and their other names for wider encodings differ from ours.
        // They refuse two escapes in a row, as come of joining two files in ISO-2022-JP.
        let differs = matches!(encoding.name(), "GBK" | "ISO-2022-JP");
        let Some(web) = web.filter(|web| web.name() == encoding.name() && !differs) else {
            continue;
        };
        compared += 1;
        for _ in 0..300 {
            let length = rng.usize(1..80);
            let bytes = damaged(&mut rng, encoding, length);
            let (mut decoder, mut text) =
                (web.new_decoder_with_bom_removal(), String::with_capacity(999));
            for piece in bytes.chunks(rng.usize(1..9)) {
                _ = decoder.decode_to_string(piece, &mut text, false);
            }
            _ = decoder.decode_to_string(&[], &mut text, true);
            assert_eq!(encoding.decode(&bytes), text, "{encoding} {bytes:02X?}");
        }
    }
    assert_eq!(compared, 37);
}

#[test]
fn utf8_errors_have_the_boundaries_of_std() {
    let mut rng = Rng::with_seed(4);
    let bytes = damaged(&mut rng, Encoding::UTF_8, 50_000);
    let ours = Encoding::UTF_8.tokens(&bytes).filter(Token::is_invalid).map(|token| token.length);
    assert!(ours.eq(bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).filter(|&n| n > 0)));
}

/// The counts are the ones in docs/encodings.md.
#[test]
fn every_valid_sequence_keeps_its_text_and_all_but_twins_their_bytes() {
    let mut twins = Vec::new();
    let is_wanted = |it: &Encoding| !it.follows_bom() && !it.codec().is_stateful();
    for encoding in Encoding::all().filter(is_wanted) {
        let mut sequences: Vec<Vec<u8>> = (0..=0xFF).map(|byte| vec![byte]).collect();
        if let Codec::Double(_) = encoding.codec() {
            sequences.extend((0x8100..=0xFFFF_u16).map(|code| code.to_be_bytes().to_vec()));
            sequences
                .extend((0x8F_A1A1..=0x8F_FEFE_u32).map(|code| code.to_be_bytes()[1..].to_vec()));
        }
        if encoding.name() == "gb18030" {
            let digits = |n: u32| {
                [n / 12_600 + 0x81, n / 1260 % 10 + 0x30, n / 10 % 126 + 0x81, n % 10 + 0x30]
            };
            let some = (0..40_000).chain((189_000..1_237_576).step_by(97));
            sequences.extend(some.map(|n| digits(n).map(|digit| digit as u8).to_vec()));
        }
        let mut count = 0;
        for bytes in sequences {
            if encoding
                .tokens(&bytes)
                .all(|token| token.length == bytes.len() && !token.is_invalid())
            {
                let text = encoding.decode(&bytes);
                let is_vendors = double_byte::is_jis_vendor_row(mapping::pack(&bytes));
                if encoding.name() == "EUC-JP" && is_vendors {
                    continue;
                }
                let back = encoding.encode(&text).unwrap();
                assert_eq!(encoding.decode(&back), text, "{encoding} {bytes:02X?}");
                count += usize::from(back != bytes);
            }
        }
        let is_counted = count > 0 && encoding.usage() != Usage::Rare;
        twins.extend(is_counted.then(|| format!("{encoding} {count}")));
    }
    assert_eq!(twins.join(", "), "gb18030 20, Big5 100, Shift_JIS 398, EUC-JP 1, IBM875 6");
    // IBM's Thai page reads a tone mark from A0 too, and writes it as the standard does.
    assert_eq!(builtin("IBM874").encode("\u{E48}").unwrap(), b"\xE8");
}

#[test]
fn unicode_and_stateful_encodings_read_back_all_that_they_write() {
    let is_wanted = |e: &Encoding| e.group() == Group::Unicode || e.codec().is_stateful();
    // UTF-8-MAC joins a letter and the accent after it, by design.
    let is_wanted = |e: &Encoding| is_wanted(e) && e.name() != "UTF-8-MAC";
    for encoding in Encoding::all().filter(|it| is_wanted(it) && !it.follows_bom()) {
        let (mut encoder, mut bytes) = (Encoder::new(encoding), Vec::new());
        let chars = ('\0'..='\u{FFFF}').chain(('\u{10000}'..=char::MAX).step_by(97));
        let mixed = chars
            .flat_map(|c| [c, 'a'].into_iter().take(1 + usize::from((c as u32).is_multiple_of(5))));
        let text: String = mixed.filter(|&c| encoder.push_exact(c, &mut bytes).is_some()).collect();
        encoder.finish(&mut bytes);
        assert!(text.chars().count() > 15_000 && encoding.decode(&bytes) == text, "{encoding}");
    }
}

#[test]
fn a_character_that_would_change_is_refused() {
    let becomes = |name, text| builtin(name).encode(text).unwrap_err().becomes;
    assert_eq!(becomes("Shift_JIS", "¥"), Some('\\'));
    assert_eq!(becomes("ISO-2022-JP", "ｶ"), Some('カ'));
    assert_eq!(becomes("GB2312", "華"), None);
}

#[test]
fn other_spellings_are_written_where_nothing_is_lost() {
    let cases: &[(&str, &str, &[u8])] = &[
        ("Shift_JIS", "〜−—‖¢£¬", b"\x81\x60\x81\x7C\x81\x5C\x81\x61\x81\x91\x81\x92\x81\xCA"),
        ("EUC-JP", "〜昱", b"\xA1\xC1\x8F\xC2\xAD"),
        ("eucJP-ms", "髙①", b"\x8F\xF4\xFB\xAD\xA1"),
        ("ISO-2022-JP", "〜", b"\x1B$B!A\x1B(B"),
        ("CP950", "仝", b"\xC9\x69"),
        ("windows-1258", "Việt ắ", b"Vi\xEA\xF2t \xE3\xEC"),
        ("Shift_JIS-2004", "か\u{309A}か", b"\x82\xF5\x82\xA9"),
        ("GB18030-2005", "\u{FE10}\u{E78D}", b"\x84\x31\x82\x36\xA6\xD9"),
    ];
    for &(name, text, bytes) in cases {
        assert_eq!(builtin(name).encode(text).as_deref(), Ok(bytes), "{name}");
    }
    assert!(builtin("EUC-JP").encode("①").is_err());
}

#[test]
fn the_databases_names_are_accepted() {
    let mysql = "armscii8 ascii big5 binary cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 cp932 dec8 \
        eucjpms euckr gb18030 gb2312 gbk geostd8 greek hebrew hp8 keybcs2 koi8r koi8u latin1 latin2 \
        latin5 latin7 macce macroman sjis swe7 tis620 ucs2 ujis utf16 utf16le utf32 utf8mb3 utf8mb4";
    let postgresql = "BIG5 EUC_CN EUC_JP EUC_JIS_2004 EUC_KR EUC_TW GB18030 GBK ISO_8859_5 JOHAB \
        KOI8R KOI8U LATIN1 LATIN3 LATIN6 LATIN8 LATIN9 LATIN10 SJIS SHIFT_JIS_2004 SQL_ASCII UHC \
        UTF8 WIN866 WIN874 WIN1250 WIN1258 ALT WIN ABC TCVN5712 VSCII Mskanji Unicode WIN932 \
        Windows936 WIN949 WIN950";
    for name in mysql.split(' ').chain(postgresql.split(' ')) {
        assert!(name.parse::<Encoding>().is_ok(), "{name}");
    }
}

#[test]
fn every_label_of_the_web_is_accepted() {
    let labels = include_str!("../../tests/fixtures/web/labels.txt");
    for label in labels.split_whitespace() {
        assert!(encoding_rs::Encoding::for_label(label.as_bytes()).is_some(), "{label}");
        assert!(label.parse::<Encoding>().is_ok(), "{label}");
    }
    assert_eq!(labels.split_whitespace().count(), 228);
}

#[test]
fn a_known_name_that_is_not_built_in_gets_no_suggestion() {
    for name in ["GB", "cp1371", "TSCII", "MULE_INTERNAL"] {
        let error = name.parse::<Encoding>().unwrap_err().to_string();
        assert!(error.ends_with("is a known encoding, but unsupported"), "{error}");
    }
    assert!("latin1-lf15".parse::<Encoding>().is_err());
}

#[test]
fn reading_in_runs_gives_the_characters_of_the_tokens() {
    let mut rng = Rng::with_seed(5);
    for encoding in encodings() {
        let bytes = damaged(&mut rng, encoding, 3000);
        let (mut decoder, mut text) = (Decoder::new(encoding, &bytes), String::new());
        while let Some(rest @ [_, ..]) = bytes.get(decoder.offset() as usize..) {
            decoder.read_while(&rest[..rng.usize(..=rest.len().min(60))], |c| {
                text.extend((c != 'i').then_some(c));
                c != 'i'
            });
            if let rest @ [_, ..] = &bytes[decoder.offset() as usize..] {
                decoder.next(rest).push_lossy(&mut text);
            }
        }
        assert!(text == encoding.decode(&bytes), "{encoding}");
    }
}
