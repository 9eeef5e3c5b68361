use super::answer::Part;
use super::*;
use crate::detect;
use crate::diagnosis::recognise;
use crate::encoding::builtin;
use crate::source::Source;

const CHINESE: &str = "今天下午的会议改到三楼，请大家带上电脑。\n";
const RUSSIAN: &str = "Поезд отправляется завтра в семь часов, не опаздывайте.\n";
const FRENCH: &str = "La réunion est déplacée à l’étage, près de la fenêtre.\n";
const PLAIN: &str = "2004-05-03 10:15:00 request served in 12 ms\n";

fn bytes(text: &str, name: &str) -> Vec<u8> {
    builtin(name).encode(text).unwrap()
}

fn name(bytes: &[u8]) -> Option<&'static str> {
    detect(bytes).encoding.map(Encoding::name)
}

fn notes(bytes: &[u8]) -> Vec<&'static str> {
    detect(bytes).notes.iter().map(|note| note.kind).collect()
}

fn in_source(bytes: &[u8], effort: Effort) -> Detection {
    recognise(&Source::from_bytes(bytes.to_vec()), None, effort).unwrap()
}

#[test]
fn reads_a_sentence_and_a_file_in_each_encoding() {
    for (text, names) in [
        (CHINESE, "UTF-8 GB2312 GBK gb18030 HZ-GB-2312 UTF-7 UTF-16LE UTF-16BE UTF-32LE UTF-32BE"),
        ("圖書館星期一不開放，請改天再來。\n", "Big5 GBK"),
        ("明日の会議は三階に変更になりました。\n", "Shift_JIS EUC-JP ISO-2022-JP UTF-16LE"),
        ("내일 회의는 삼 층에서 열립니다.\n", "EUC-KR Johab ISO-2022-KR UTF-16BE"),
        (RUSSIAN, "windows-1251 KOI8-R IBM866 IBM855 ISO-8859-5 x-mac-cyrillic UTF-16LE UTF-7"),
        ("Її потяг відправляється з Києва о сьомій.\n", "KOI8-U IBM1125 windows-1251"),
        ("Бүгін қалада ауа райы өте жақсы.\n", "KZ-1048 PTCP154"),
        ("Ҳамаи хонандагон ба мактаб рафтанд, ҷавоб доданд.\n", "KOI8-T"),
        (FRENCH, "windows-1252 macintosh"),
        ("Die Züge fahren [später] über Köln, schön!\n", "IBM850 IBM437 IBM037 IBM500 IBM1047"),
        (
            "Pociąg odjeżdża jutro, proszę się nie spóźnić.\n",
            "windows-1250 ISO-8859-2 IBM852 x-mac-ce",
        ),
        ("Traukinys išvyks rytoj, prašome nevėluoti į stotį.\n", "windows-1257 ISO-8859-4 IBM775"),
        (
            "Yarın sabah işe gitmeden önce çocuğu bırakacağım.\n",
            "windows-1254 IBM857 IBM1026 ISO-8859-3",
        ),
        ("Chúng tôi se\u{303} đê\u{301}n Hà Nô\u{323}i vào buô\u{309}i sáng.\n", "windows-1258"),
        (
            "Το τρένο φεύγει αύριο στις επτά το πρωί.\n",
            "windows-1253 IBM737 IBM869 x-mac-greek IBM875",
        ),
        ("הרכבת יוצאת מחר בשבע בבוקר מהתחנה.\n", "windows-1255 IBM862"),
        ("הרכבת IC-7 יוצאת מחר בשבע בבוקר מהתחנה.\n", "IBM424"),
        ("يغادر القطار غدا في الساعة السابعة صباحا.\n", "windows-1256 ISO-8859-6 IBM720"),
        ("รถไฟจะออกพรุ่งนี้ตอนเจ็ดโมงเช้า\n", "windows-874 UTF-16LE"),
    ] {
        for (name, repeats) in names.split(' ').flat_map(|name| [(name, 1), (name, 300)]) {
            let text = text.repeat(repeats);
            let bytes = bytes(&text, name);
            for detection in [detect(&bytes), in_source(&bytes, Effort::Glance)] {
                let found = detection.encoding.unwrap();
                assert!(
                    found.decode(&bytes) == text && !detection.mixed,
                    "{name} x{repeats} as {found}"
                );
            }
        }
    }
}

#[test]
fn names_the_common_one_among_equals() {
    let detection = detect(&bytes(CHINESE, "GB2312"));
    assert_eq!(detection.encoding, Some(builtin("GBK")));
    assert_eq!(detection.candidates[0].equivalent, [builtin("GB2312"), builtin("gb18030")]);
    assert!(detect(b"price \x805").confidence > 0.9, "GBK reads this euro alike");
    let detection = detect(b"un caf\xE9 cr\xE8me");
    assert_eq!(detection.encoding, Some(builtin("windows-1252")));
    assert!(detection.candidates[0].equivalent.contains(&builtin("ISO-8859-15")));
}

#[test]
fn one_late_character_tells_relatives_apart() {
    let late =
        |text: &str, last: &str, encoding| name(&bytes(&(text.repeat(2000) + last), encoding));
    assert_eq!(late(CHINESE, "谢谢😀\n", "gb18030"), Some("gb18030"));
    assert_eq!(late("un café crème\n", "pour 3 €\n", "ISO-8859-15"), Some("ISO-8859-15"));
    assert_eq!(late(PLAIN, RUSSIAN, "KOI8-R"), Some("KOI8-R"));
    assert_eq!(late(PLAIN, "会議は中止です。\n", "ISO-2022-JP"), Some("ISO-2022-JP"));
}

#[test]
fn ascii_stays_ascii() {
    let mut rng = fastrand::Rng::with_seed(1);
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for _ in 0..200 {
        let key: Vec<u8> = (1..rng.usize(40..900))
            .map(|at| if at % 65 == 0 { b'\n' } else { digits[rng.usize(..64)] })
            .collect();
        assert_eq!(detect(&key).basis, Basis::Ascii, "{}", key.escape_ascii());
    }
    for text in [
        "Bush hid the facts",
        "a+b-c, C++ and x+1",
        "cd ~{a,b}/x",
        "\x1B[1mbold\x1B(B\x1B[m\n",
        "ann@example.org,bob@example.org,eve@example.org",
        "8=FIX.4.2\x0135=D\x0149=sender\x0156=target\x0158=order accepted\n",
    ] {
        assert_eq!(detect(text.as_bytes()).basis, Basis::Ascii, "{text:?}");
    }
    assert_eq!(detect(b"").basis, Basis::Empty);
}

#[test]
fn binary_data_has_no_encoding() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut noise = |length| (0..length).map(|_| rng.u8(..)).collect::<Vec<u8>>();
    let offsets: Vec<u8> = (0..400u32)
        .flat_map(|index| [index % 40, 9000 + index * 37])
        .flat_map(u32::to_le_bytes)
        .collect();
    let after_text = [PLAIN.repeat(20).into_bytes(), noise(20_000)].concat();
    let false_bom = [b"\xFF\xFE".to_vec(), noise(3000)].concat();
    for bytes in [noise(200), noise(100_000), vec![0; 5000], offsets, after_text, false_bom] {
        assert_eq!(name(&bytes), None, "{}", bytes[..20].escape_ascii());
    }
}

#[test]
fn a_table_of_small_numbers_is_not_wide_text() {
    let lengths_and_offsets = (0..200u32).flat_map(|index| [3 + index % 23, 0x14200 + index * 9]);
    assert_eq!(name(&lengths_and_offsets.flat_map(u32::to_le_bytes).collect::<Vec<_>>()), None);
}

#[test]
fn packed_decimals_are_not_greek_or_hebrew() {
    let mut rng = fastrand::Rng::with_seed(14);
    let english = ["JOHN SMITH", "Mary Jones", "ACME TRADING COMPANY", "New York", "OPEN ORDER"];
    let hebrew = ["דוד כהן", "שרה לוי", "חברת החשמל", "תל אביב", "הזמנה פתוחה"];
    for (fields, encoding) in [(english, "IBM037"), (hebrew, "IBM424")] {
        for digits in [3, 4, 5, 6, 7].repeat(4) {
            let mut records = Vec::new();
            for field in fields.iter().cycle().take(rng.usize(10..200)) {
                records.extend(bytes(&format!("{field:30}"), encoding));
                let number = format!("{}C", rng.u32(..10u32.pow(digits)));
                records.extend(u32::from_str_radix(&number, 16).unwrap().to_be_bytes());
            }
            // Binary data is a true answer too.
            let name = detect(&records).encoding.map_or(encoding, Encoding::name);
            assert_eq!(name, encoding, "{digits} digits");
        }
    }
}

#[test]
fn rulers_are_no_evidence() {
    for sign in ["~", "/", "#", "="] {
        let text = format!("{}\n{0}\nLa leçon du jour\n{0}\n{0}\n", sign.repeat(79));
        for encoding in ["UTF-16LE", "UTF-16BE", "UTF-32LE", "IBM037"] {
            let bytes = bytes(&text, encoding);
            let read = detect(&bytes).encoding.map(|found| found.decode(&bytes));
            assert_eq!(read.as_ref(), Some(&text), "{encoding}");
        }
    }
}

#[test]
fn signs_in_english_are_not_taken_for_foreign_letters() {
    for text in [
        "The reply of `open(flags)`—a new handle—is returned to the caller.\n",
        "Refuse the name if it has any of [!£$%^&*] or the sign ¬ in it.\n",
        "The flags are not universal—npm reads them late.\n",
        "<meta charset=utf-8><p>Wrap it in a <code>try…catch</code> block.\n",
        "s/\"\\([^\"]*\\)\"/“\\1”/g\ns/`\\([^`']*\\)'/‘\\1’/g\ns/ '\\([^`']*\\)' / ‘\\1’ /g\n",
    ] {
        assert_eq!(name(&bytes(text, "windows-1252")), Some("windows-1252"), "{text}");
    }
}

#[test]
fn characters_that_code_quotes_are_not_taken_for_foreign_words() {
    for (text, encoding) in [
        ("const allowed = \"ÄÖÜäöüß\";\n", "windows-1252"),
        ("let vowels = /[aeiouàáâèéêìíî]/; // for counting syllables\n", "windows-1252"),
        ("fractions = ['¼', '½', '¾'] # the widths of a column\n", "windows-1252"),
        ("const prefix = { currency: '¥', digits: 2 };\n", "windows-1252"),
        ("Sorting puts 'Aé b' with 'ae-b' and 'aè-B', under the name 'Aé B'.\n", "windows-1252"),
        ("corners = { top: '┌', bottom: '└', side: '│', rule: '─' }\n", "IBM437"),
    ] {
        let bytes = bytes(text, encoding);
        assert_eq!(detect(&bytes).encoding.unwrap().decode(&bytes), text);
    }
}

#[test]
fn a_list_of_lone_letters_brings_in_no_second_encoding() {
    let initials =
        "initials = [\"С\", \"Л\", \"С\", \"К\", \"Т\", \"Ч\", \"Л\", \"Ж\", \"В\", \"К\"]\n";
    let text = [RUSSIAN.repeat(30), initials.repeat(3), RUSSIAN.repeat(30)].concat();
    let detection = detect(&bytes(&text, "windows-1251"));
    assert_eq!((detection.encoding, detection.mixed), (Some(builtin("windows-1251")), false));
}

#[test]
fn words_that_read_better_elsewhere_by_chance_make_no_mix() {
    const KOREAN: &str = "내일 회의는 삼 층에서 열립니다. 노트북을 가져오세요.\n";
    let letters = "keys = ['ㅅㅏ', 'ㅏ', 'ㄴ', 'ㅅ', 'ㄷ', 'ㅏ', 'ㄴ', 'ㄱ', 'ㅅ', 'ㄷ']\n";
    for (text, encoding) in [
        (
            "zh: 这个选项已经取消\nen: no longer kept up\nzh: 给div加上padding值，一般不用\nen: the padding\nzh: padding值\n",
            "GBK",
        ),
        (&[KOREAN.repeat(10), letters.repeat(8), KOREAN.repeat(10)].concat(), "EUC-KR"),
    ] {
        let detection = detect(&bytes(text, encoding));
        assert_eq!((detection.encoding, detection.mixed), (Some(builtin(encoding)), false));
    }
}

#[test]
fn real_utf8_among_double_byte_lines_makes_a_mix() {
    for line in ["2,José Díaz\n", "2,Москва\n", "2,北京市\n"] {
        let prose = bytes(&CHINESE.repeat(10), "GBK");
        assert!(detect(&[&prose, line.as_bytes(), &prose].concat()).mixed, "{line}");
    }
}

#[test]
fn a_lone_sign_long_before_any_word_is_no_damaged_utf8() {
    let text = ["unit = '°';\n", &PLAIN.repeat(3000), "// turns by at most 180°.\n"].concat();
    let detection = detect(&bytes(&text, "windows-1252"));
    assert_eq!((detection.encoding, detection.mixed), (Some(builtin("windows-1252")), false));
}

#[test]
fn a_stray_no_break_space_is_no_letter_of_dos() {
    for (text, encoding) in [
        ("it('gives the XYZ\u{A0}URL', function() {\n", "windows-1252"),
        ("describe('Tables |\u{A0}reducer', () => {\n", "windows-1252"),
        ("El tren ya está en la estacion.\n", "IBM850"),
        ("La lingua Tupinambá non si parla da molti anni\n", "IBM850"),
    ] {
        let bytes = bytes(text, encoding);
        assert_eq!(detect(&bytes).encoding.unwrap().decode(&bytes), text);
    }
    let after_an_escape = detect(b"const blanks = \"\\ufeff\xA0\";\n");
    assert_eq!(after_an_escape.encoding, Some(builtin("windows-1252")));
    assert!(after_an_escape.confidence > 0.6, "{}", after_an_escape.confidence);
}

#[test]
fn a_list_of_rare_ideographs_is_in_doubt() {
    let row = |lead: u8| (0xA1..0xFA).step_by(23).flat_map(move |trail| [lead, trail, b' ']);
    let detection = detect(&Vec::from_iter((0xD8..0xF8).flat_map(row)));
    // These bytes are ideographs in GBK, EUC-KR and EUC-JP alike.
    assert!(detection.confidence < 0.5, "{}", detection.confidence);
}

#[test]
fn a_few_bad_bytes_or_a_cut_end_change_nothing() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (text, encoding) in [
        (CHINESE, "UTF-8"),
        (CHINESE, "GBK"),
        (RUSSIAN, "KOI8-R"),
        (FRENCH, "UTF-8"),
        (FRENCH, "UTF-16LE"),
    ] {
        for _ in 0..50 {
            let mut bytes = bytes(text.repeat(12).trim_end(), encoding);
            bytes.pop();
            for _ in 0..3 {
                let at = rng.usize(..bytes.len());
                bytes[at] = 0xFF;
            }
            let detection = detect(&bytes);
            let found = (detection.encoding, detection.mixed);
            assert_eq!(found, (Some(builtin(encoding)), false), "{}", bytes.escape_ascii());
        }
    }
    assert_eq!(notes(&[&CHINESE.as_bytes()[1..], CHINESE.as_bytes()].concat()), ["bad-bytes"]);
}

#[test]
fn a_control_or_two_does_not_make_text_binary() {
    assert_eq!(name(&b"a\x01b\x01c\n1\x012\x013\n".repeat(20)), Some("US-ASCII"));
    assert_eq!(name(&bytes("\x1B[31mошибка\x1B[0m\x07\n", "windows-1251")), Some("windows-1251"));
}

#[test]
fn a_bom_decides() {
    for encoding in ["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "UTF-7"] {
        let detection = detect(&bytes("\u{FEFF}plain", encoding));
        assert_eq!((detection.encoding, detection.basis), (Some(builtin(encoding)), Basis::Bom));
    }
}

#[test]
fn odd_but_valid_utf8_is_utf8() {
    for text in ["cafÃ©", "é", "20 °C", &(PLAIN.repeat(9) + "\"⬤\"")] {
        assert_eq!(name(text.as_bytes()), Some("UTF-8"), "{text}");
    }
}

#[test]
fn mixed_lines_come_with_exact_ranges() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (text, legacy) in [(CHINESE, "GBK"), (FRENCH, "windows-1252")] {
        for line_end in ["\n", "\r\n", "\r"] {
            let (mut input, mut expected, mut line) = (Vec::new(), Vec::new(), 1);
            for name in ["UTF-8", legacy].repeat(rng.usize(1..6)) {
                let (own, plain, start) = (rng.usize(1..200), rng.usize(..100), input.len() as u64);
                input.extend(bytes(
                    &(text.repeat(own) + &PLAIN.repeat(plain)).replace('\n', line_end),
                    name,
                ));
                expected.push(Part {
                    range: start..input.len() as u64,
                    line,
                    encoding: builtin(name),
                });
                line += (own + plain) as u64;
            }
            let detection = in_source(&input, Effort::Thorough);
            assert!(detection.mixed);
            assert_eq!(detection.parts, expected);
        }
    }
}

#[test]
fn a_line_that_is_utf8_by_chance_does_not_make_a_mix() {
    let input = bytes(&[CHINESE, "学习\n", CHINESE, "目录\n"].concat(), "GBK");
    assert!(
        input
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty())
            .any(|line| str::from_utf8(line).is_ok())
    );
    let detection = detect(&input);
    assert_eq!((detection.encoding, detection.mixed), (Some(builtin("GBK")), false));
}

#[test]
fn a_large_input_is_probed_and_read_on_if_it_is_mixed() {
    let mut input = bytes(&CHINESE.repeat(150_000), "GBK");
    let detection = in_source(&input, Effort::Thorough);
    assert_eq!((detection.encoding, detection.sampled), (Some(builtin("GBK")), true));
    let change = input.len() as u64;
    input.extend(CHINESE.bytes());
    let detection = in_source(&input, Effort::Thorough);
    assert_eq!((detection.parts[1].range.start, detection.sampled), (change, false));
}

#[test]
fn one_endless_line_is_cut_between_characters() {
    for encoding in ["UTF-8", "GBK"] {
        let detection = detect(&bytes(&CHINESE.trim_end().repeat(3000), encoding));
        assert_eq!((detection.encoding, detection.mixed), (Some(builtin(encoding)), false));
        assert_eq!(detection.notes, []);
    }
}

#[test]
fn declarations_settle_ties_and_lose_to_the_bytes() {
    for declaration in [
        "<?xml version='1.0' encoding='ISO-8859-16'?>",
        "<html><META http-equiv=content-type content='text/html; charset=iso-8859-16'>",
        "@charset \"iso-8859-16\";",
        "#!/usr/bin/python\r\n# -*- coding: iso8859_16 -*-",
        "/* vim: set fenc=latin10 : */",
        "Content-Type: text/plain; charset=\"ISO-8859-16\"",
    ] {
        let input =
            bytes(&format!("{declaration}\nMâine plecăm și noi în vacanță.\n"), "ISO-8859-16");
        let detection = detect(&input);
        assert_eq!(
            (detection.encoding, detection.basis),
            (Some(builtin("ISO-8859-16")), Basis::Declaration)
        );
        for encoding in ["UTF-8", "GBK", "UTF-16LE"] {
            let input = bytes(&format!("{declaration}\n{CHINESE}"), encoding);
            assert_eq!((name(&input), notes(&input)), (Some(encoding), vec!["wrong-declaration"]));
        }
    }
    let false_bom = [b"\xEF\xBB\xBF".to_vec(), bytes(RUSSIAN, "windows-1251")].concat();
    assert_eq!(
        (name(&false_bom), notes(&false_bom)),
        (Some("windows-1251"), vec!["wrong-declaration"])
    );
}

#[test]
fn explains_a_collision_with_utf8() {
    let (unicom, mobile) = (b"\xC1\xAA\xCD\xA8", b"\xD2\xC6\xB6\xAF");
    assert_eq!((name(unicom), notes(unicom)), (Some("GBK"), vec!["utf8-shape"]));
    assert_eq!((name(mobile), notes(mobile)), (Some("GBK"), vec![]));
}

#[test]
fn a_glance_offers_other_readings_even_when_sure() {
    for input in [CHINESE.repeat(9).into_bytes(), bytes(&format!("\u{FEFF}{FRENCH}"), "UTF-16LE")] {
        assert!(in_source(&input, Effort::Glance).candidates.len() >= 8);
    }
}

#[test]
fn any_bytes_get_a_sound_answer() {
    let mut rng = fastrand::Rng::with_seed(5);
    let pieces: [&[u8]; 16] = [
        b"\n",
        b"\r",
        b" ",
        b"\0",
        b"@",
        b"+AOk",
        b"~{",
        b"\x1B$B",
        b"\xEF\xBB\xBF",
        b"\xFF\xFE",
        b"<meta charset=gbk>",
        b"word",
        "é中".as_bytes(),
        b"\xB0\xA1",
        b"\x81\x30",
        b"\xE9",
    ];
    for _ in 0..3000 {
        let few: Vec<_> = (0..rng.usize(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let longest = [4, 40, 400, 4000][rng.usize(..4)];
        let input: Vec<u8> =
            (0..rng.usize(..longest)).flat_map(|_| few[rng.usize(..few.len())]).copied().collect();
        let detection =
            in_source(&input, if rng.bool() { Effort::Glance } else { Effort::Thorough });
        let total: f64 = detection.candidates.iter().map(|candidate| candidate.confidence).sum();
        assert!(
            (0.0..=1.0).contains(&detection.confidence) && total < 1.011,
            "{}",
            input.escape_ascii()
        );
        assert!(detection.encoding.is_none_or(|best| best == detection.candidates[0].encoding));
        assert!(detection.parts.iter().all(|part| part.range.start < part.range.end));
        if let Some(last) = detection.candidates.last() {
            assert!(!detection.reasons(last).reason.is_empty());
        }
    }
}
