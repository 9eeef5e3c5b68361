use super::{encode, fix, fixed_text};
use crate::fix::{Cause, FindError, OnError, Options, fix_bytes};

#[test]
fn a_legacy_file_has_no_cut_utf8_without_any_whole() {
    let text = "# Umlaute für den Stemmer ändern, größte Wörter zuerst\n\
                word = word.replace(\"ä\", \"a\")\nword = word.replace(\"ü\", \"u\")\n\
                word = word.replace(\"ß\", \"ss\")\nword = word.replace(\"ö\", \"o\")\n\
                name = \"karyè li\"\n";
    let fixed = fix("stem.py", encode("cp1252", text));
    assert_eq!(String::from_utf8(fixed.output).unwrap(), text);
}

#[test]
fn a_western_row_beside_utf8_and_gbk_ones_is_recovered() {
    let rows = "2,Zoë Müller,Köln\n3,王小明,北京\n".repeat(5);
    let (chinese, french) = ("4,张伟,上海\n", "5,René Faure,Besançon\n");
    let input =
        [rows.as_bytes(), &encode("GBK", &chinese.repeat(2)), &encode("cp1252", french)].concat();
    assert_eq!(fixed_text("a.csv", input), [&rows, chinese, chinese, french].concat());
}

#[test]
fn a_name_that_is_utf8_by_chance_goes_with_its_neighbours() {
    assert!(str::from_utf8(&encode("GBK", "叶英")).is_ok());
    for text in ["叶英\n赵小雨\n", "7,叶英,31\n8,孙建国,45\n9,卢莹,28\n"] {
        assert_eq!(fixed_text("names.txt", encode("GBK", text)), text);
    }
}

#[test]
fn rows_and_columns_may_each_have_their_own_encoding() {
    let rows = ["1,北京市朝阳区\n", "2,上海市浦东新区\n", "3,广州市天河区\n"];
    let by_row = [rows[0].into(), encode("GBK", rows[1]), rows[2].into()].concat();
    assert_eq!(fixed_text("a.csv", by_row), rows.concat());
    let by_field = ["Москва,".into(), encode("cp1251", "Тверская улица\n")].concat().repeat(3);
    assert_eq!(fixed_text("a.csv", by_field), "Москва,Тверская улица\n".repeat(3));
}

#[test]
fn decoding_is_an_edit_with_its_place() {
    let fixed = fix("a.txt", b"na\xC3\xAFve caf\xC3\xA9\nRen\xE9 Faure\n");
    let [edit] = &fixed.edits[..] else { panic!("{:?}", fixed.edits) };
    assert_eq!((edit.range.clone(), edit.line, edit.column), (16..17, 2, 4));
    assert_eq!((&*edit.text, edit.lossy, edit.cause.name()), ("é", false, "encoding"));
}

#[test]
fn a_letter_at_the_start_of_a_word_is_no_damaged_utf8() {
    assert_eq!(fixed_text("a.csv", b"id,name\n1,\xC5se\n"), "id,name\n1,Åse\n");
}

#[test]
fn a_cut_character_is_a_loss_that_may_be_kept_or_stop_the_run() {
    let input = ["1,我们的城市,7\n2,北京市朝".as_bytes(), b"\xE9\x98,7\n"].concat();
    let fixed = fix("a.csv", &input);
    assert_eq!(fixed.output, "1,我们的城市,7\n2,北京市朝\u{FFFD},7\n".as_bytes());
    assert!(fixed.summary.lossy && fixed.edits[0].cause == Cause::CutShort);
    let with = |on_error| fix_bytes(&input, &Options { on_error, ..Options::default() });
    assert_eq!(with(OnError::Keep).unwrap().output, input);
    assert!(matches!(with(OnError::Stop), Err(FindError::Stopped { line: 2, column: 7, .. })));
}

#[test]
fn question_marks_in_code_stay() {
    let code = "let name = a ?? b; // café\n";
    let fixed = fix("a.js", code);
    assert!(fixed.edits.is_empty() && !fixed.summary.is_damaged());
}

#[test]
fn a_declaration_decides_between_relatives_and_is_updated() {
    let script = |label| format!("# coding: {label}\nprice = '12 €'\n");
    assert_eq!(fixed_text("a.py", encode("latin9", &script("iso-8859-15"))), script("utf-8"));
}
