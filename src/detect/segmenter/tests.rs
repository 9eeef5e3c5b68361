use crate::detect;
use crate::detect::{Hints, Segmenter, read_each};
use crate::encoding::{Encoding, builtin};

fn bytes(text: &str, name: &str) -> Vec<u8> {
    builtin(name).encode(text).unwrap()
}

fn read(segmenter: &mut Segmenter, block: &[u8]) -> String {
    let (mut text, mut at) = (String::new(), 0);
    for segment in segmenter.segments(block) {
        text += str::from_utf8(&block[at..segment.range.start]).unwrap();
        at = segment.range.end;
        text += &segment.encoding.decode(&block[segment.range]);
    }
    text + str::from_utf8(&block[at..]).unwrap()
}

fn decoded(input: &[u8]) -> String {
    read(&mut detect(input).segmenter(&Hints::default()), input)
}

#[test]
fn a_name_that_is_utf8_by_chance_stays_with_its_neighbours() {
    for text in ["叶英\n王小明\n", "4213,余帆,13\n4843,卢莹,43\n4844,周英,44\n"] {
        let input = bytes(text, "GBK");
        assert_eq!((decoded(&input).as_str(), detect(&input).mixed), (text, false));
    }
}

#[test]
fn fields_of_one_row_may_differ() {
    for (utf8, legacy, name) in [
        ("1;Иванов Иван;", "Москва\n", "windows-1251"),
        ("1,佐藤,", "東京都\n", "Shift_JIS"),
        ("1|Zoë Noël|", "Besançon\n", "windows-1252"),
    ] {
        let input = [utf8.as_bytes(), &bytes(legacy, name)].concat();
        assert_eq!((decoded(&input), detect(&input).mixed), (format!("{utf8}{legacy}"), true));
    }
}

#[test]
fn a_character_cut_short_is_no_letter_of_another_encoding() {
    for (start, cut) in [("2,Zoë,北", &b"\xE4\xBA"[..]), ("1,商品已经发货", b"\xE8")] {
        let input = [start.as_bytes(), cut, b",ok\n"].concat();
        assert_eq!(decoded(&input), format!("{start}\u{FFFD},ok\n"));
    }
}

#[test]
fn a_stray_byte_inside_a_word_of_utf8_is_recovered() {
    let input =
        ["Привет,".as_bytes(), " дорогой".as_bytes(), b"\xA0", "друг\n".as_bytes()].concat();
    assert_eq!(decoded(&input), "Привет, дорогой\u{A0}друг\n");
}

#[test]
fn each_line_may_have_its_own_legacy_encoding() {
    let lines = [
        ("Die Brücke über den Fluß ist seit März gesperrt.\n", "windows-1252"),
        ("Завтра утром мы поедем на вокзал за билетами.\n", "windows-1251"),
        ("请在周五之前把会议记录发给我。\n", "GBK"),
        ("来週の予定をもう一度確認してください。\n", "UTF-8"),
        ("more text\r\nfrom PowerShell, déjà\r\n", "UTF-16LE"),
    ];
    let input: Vec<u8> = lines.iter().flat_map(|(text, name)| bytes(text, name)).collect();
    assert_eq!(decoded(&input), lines.map(|line| line.0).concat());
}

#[test]
fn on_a_live_stream_an_early_guess_yields() {
    let mut segmenter = Segmenter::unprepared(Hints::default());
    read(&mut segmenter, &bytes("Kraków\n", "windows-1250"));
    let later = "Pociąg odjeżdża jutro, proszę się nie spóźnić.\n";
    assert_eq!(read(&mut segmenter, &bytes(later, "windows-1250")), later);
}

#[test]
fn short_texts_are_evidence_for_each_other() {
    let names = ["会议记录.doc", "学习.txt", "readme", "照片/春节.jpg"].map(|it| bytes(it, "GBK"));
    let read = read_each(&names.each_ref().map(Vec::as_slice), &Hints::default());
    let gbk = builtin("GBK");
    assert_eq!(Vec::from_iter(read.iter().map(|it| it.0)), [gbk, gbk, Encoding::UTF_8, gbk]);
}

#[test]
fn latin_letters_in_a_double_byte_word_do_not_make_it_utf8() {
    let text =
        "失败：NXDOMAIN\n泰米尔语（TamilNet）\n请在DELETE之前保存WHEN条件中的NEW值。\n".repeat(40);
    let input = bytes(&text, "GBK");
    assert!(!detect(&input).mixed);
    assert_eq!(read(&mut Segmenter::unprepared(Hints::default()), &input), text);
}

#[test]
fn an_overwritten_byte_of_cyrillic_is_no_western_letter() {
    let text = "Поезд уходит через пять минут, а следующий будет только завтра.\n".repeat(3);
    for at in 24..36 {
        let mut input = text.clone().into_bytes();
        input[at] = 0xE9;
        assert!(!detect(&input).mixed, "at {at}");
    }
}
