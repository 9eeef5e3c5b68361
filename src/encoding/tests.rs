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
        ("IBM037", b"\xC8\x89", "Hi"),
        ("Johab", b"\xD0\x65\x8B\x69\x88\x41\xE0\x31", "한글ㄱ伽"),
        ("UTF-7", b"Hi +Ti1lhw- +- +2D3eAA.", "Hi 中文 + 😀."),
        ("HZ", b"~{VPND~}~~", "中文~"),
        ("ISO-2022-KR", b"\x1B$)C\x0EGQ1[\x0F!", "한글!"),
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
        let Some(web) = web.filter(|web| web.name() == encoding.name() && web.name() != "GBK")
        else {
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
    assert_eq!(compared, 38);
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
    for encoding in Encoding::concrete().filter(|encoding| !encoding.codec().is_stateful()) {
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
                let back = encoding.encode(&text).unwrap();
                assert_eq!(encoding.decode(&back), text, "{encoding} {bytes:02X?}");
                count += usize::from(back != bytes);
            }
        }
        twins.extend((count > 0).then(|| format!("{encoding} {count}")));
    }
    assert_eq!(twins.join(", "), "gb18030 20, Big5 100, Shift_JIS 398, EUC-JP 291, IBM875 6");
}

#[test]
fn unicode_and_stateful_encodings_read_back_all_that_they_write() {
    let is_wanted = |e: &Encoding| e.group() == Group::Unicode || e.codec().is_stateful();
    for encoding in Encoding::concrete().filter(is_wanted) {
        let (mut encoder, mut bytes) = (Encoder::new(encoding), Vec::new());
        let chars = ('\0'..='\u{FFFF}').chain(('\u{10000}'..=char::MAX).step_by(97));
        let mixed = chars
            .flat_map(|c| [c, 'a'].into_iter().take(1 + usize::from((c as u32).is_multiple_of(5))));
        let text: String = mixed.filter(|&c| encoder.push(c, &mut bytes).is_some()).collect();
        encoder.finish(&mut bytes);
        assert!(text.chars().count() > 20_000 && encoding.decode(&bytes) == text, "{encoding}");
    }
}

#[test]
fn a_character_that_would_change_is_refused() {
    let becomes = |name, text| builtin(name).encode(text).unwrap_err().becomes;
    assert_eq!(becomes("Shift_JIS", "¥"), Some('\\'));
    assert_eq!(becomes("EUC-JP", "−"), Some('－'));
    assert_eq!(becomes("ISO-2022-JP", "ｶ"), Some('カ'));
    assert_eq!(becomes("GB2312", "華"), None);
}
