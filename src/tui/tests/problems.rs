//! The list of problems, and the diagnosis of one line.

use insta::assert_snapshot;

use super::*;
use crate::fix::{Options, fix_bytes};

/// Each faulty row, and what the sure edits make of it.
const FAULTS: [(usize, &[u8], &str); 4] = [
    (700, b"Ren\xE9 Faure,Besan\xE7on", "René Faure,Besançon"),
    (1800, "JosÃ© NÃºÃ±ez,MÃ¡laga".as_bytes(), "José Núñez,Málaga"),
    (2100, "Jan Roth,Köln\u{200B}".as_bytes(), "Jan Roth,Köln\u{200B}"),
    (2900, "Anna,p\u{430}ypal".as_bytes(), "Anna,p\u{430}ypal"),
];

fn orders(is_repaired: bool) -> Vec<u8> {
    let row = |line: usize| {
        let fault = FAULTS.iter().find(|fault| fault.0 == line);
        let faulty = fault.map(|it| if is_repaired { it.2.as_bytes() } else { it.1 });
        [format!("{line},").as_bytes(), faulty.unwrap_or("Zoë Müller,Köln".as_bytes()), b"\n"]
            .concat()
    };
    (1..=3000).flat_map(row).collect()
}

#[test]
fn four_keys_repair_and_save() {
    let (folder, path) = file("orders.csv", orders(false));
    let mut session = Session::of_file(&path, None);
    assert_snapshot!("list", session.keys("p"));
    shows(&session.keys("A"), "left for you to judge");
    shows(&session.keys("w"), "the original stays, as a .bak");
    assert_eq!(std::fs::read(&path).unwrap(), orders(false));
    shows(&session.keys("Enter"), "saved");
    assert!(std::fs::read(&path).unwrap() == orders(true));
    assert!(std::fs::read(folder.path().join("orders.csv.bak")).unwrap() == orders(false));
    shows(&session.keys("l"), "2 problems of 2 causes");
}

/// 500 sound rows, among which each of `faults` stands so many times in the column `name`.
fn customers(faults: &[(&[u8], usize)]) -> Vec<u8> {
    let faulty = faults.iter().flat_map(|&(name, count)| std::iter::repeat_n(name, count));
    let names = faulty.flat_map(|name| ["Zoë Müller".as_bytes(); 9].into_iter().chain([name]));
    let names = names.chain(["Zoë Müller".as_bytes(); 500]);
    let rows = (1..)
        .zip(names)
        .flat_map(|(id, name)| [format!("{id},").as_bytes(), name, b",x\n"].concat());
    b"id,name,note\n".iter().copied().chain(rows).collect()
}

const JOSE: (&[u8], usize) = ("JosÃ©".as_bytes(), 30);
const MULLER: (&[u8], usize) = ("MÃ¼ller".as_bytes(), 4);

/// The file after some keys and a save.
fn reviewed(faults: &[(&[u8], usize)], review: impl FnOnce(&mut Session)) -> Vec<u8> {
    let (_folder, path) = file("customers.csv", customers(faults));
    let mut session = Session::of_file(&path, None);
    session.keys("p");
    review(&mut session);
    session.keys("w Enter");
    std::fs::read(path).unwrap()
}

#[track_caller]
fn assert_names(file: Vec<u8>, names: &[(&str, usize)]) {
    let names: Vec<_> = names.iter().map(|it| (it.0.as_bytes(), it.1)).collect();
    let wanted = customers(&names);
    assert_eq!(String::from_utf8_lossy(&file), String::from_utf8_lossy(&wanted));
}

#[test]
fn equal_bytes_are_one_row_and_one_key_decides_for_a_cause() {
    let file = reviewed(&[MULLER, JOSE], |session| {
        let screen = session.keys("");
        shows(&screen, "name · 34 places");
        let rows: Vec<_> = screen.lines().filter(|it| it.contains(" → ")).collect();
        assert!(rows.len() == 2 && rows[0].contains("×30  JosÃ© → José"), "{screen}");
        shows(&session.keys("Space"), "no problems left");
        shows(&session.keys("Space"), "34 problems of 1 cause");
        shows(&session.keys("j Space"), "4 of 34 problems left");
    });
    assert_names(file, &[("MÃ¼ller", 4), ("José", 30)]);
}

#[test]
fn a_rejected_row_stays_and_undo_takes_a_rejection_back() {
    assert_names(
        reviewed(&[MULLER, JOSE], |it| _ = it.keys("j x A")),
        &[("Müller", 4), ("JosÃ©", 30)],
    );
    assert_names(
        reviewed(&[MULLER, JOSE], |it| _ = it.keys("A j x")),
        &[("Müller", 4), ("JosÃ©", 30)],
    );
    assert_names(
        reviewed(&[MULLER, JOSE], |it| _ = it.keys("x A")),
        &[("MÃ¼ller", 4), ("JosÃ©", 30)],
    );
    assert_names(
        reviewed(&[MULLER, JOSE], |it| _ = it.keys("j x k Space")),
        &[("Müller", 4), ("JosÃ©", 30)],
    );
    for keys in ["j x u A", "j x x A"] {
        assert_names(
            reviewed(&[MULLER, JOSE], |it| _ = it.keys(keys)),
            &[("Müller", 4), ("José", 30)],
        );
    }
}

#[test]
fn a_proposal_is_retyped_or_read_in_another_encoding() {
    let file = reviewed(&[MULLER, JOSE], |session| {
        shows(&session.keys("j r"), "write instead: José");
        shows(&session.enter("Backspace", "eph"), "JosÃ© → Joseph");
        shows(&session.keys("j e"), "4D C3 BC 6C");
        shows(&session.enter("", "gbk"), "MÃ¼ller → M眉ller");
        session.keys("A");
    });
    assert_names(file, &[("M眉ller", 4), ("Joseph", 30)]);
}

#[test]
fn an_encoding_that_is_chosen_for_one_row_is_offered_for_the_others() {
    let file = reviewed(&[MULLER, JOSE], |session| {
        shows(&session.enter("j e", "gbk"), "MÃ¼ller → Müller   or M眉ller (GBK)");
        session.keys("j Tab");
    });
    assert_names(file, &[("M眉ller", 4), ("Jos茅", 30)]);
}

#[test]
fn accepting_all_never_loses_a_byte() {
    let faults: [(&[u8], usize); 2] = [(b"\xE5\x8C\x97\xE4\xBA", 1), JOSE];
    let file = reviewed(&faults, |session| shows(&session.keys("A"), "1 left for you to judge"));
    assert!(file == customers(&[faults[0], ("José".as_bytes(), 30)]));
}

#[test]
fn an_edit_that_would_break_the_file_says_why_and_is_only_taken_by_itself() {
    let json = r#"{"café crème": 1, "cafÃ© crÃ¨me": 2}"#;
    let (_folder, path) = file("menu.json", json);
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("p"), "held back: ");
    shows(&session.keys("A"), "nothing sure to accept");
    shows(&session.keys("Space"), "only accepted by itself");
    shows(&session.keys("j Space"), "accepted 1 edit");
}

#[test]
fn escaped_text_is_read_and_typed_as_characters_and_stays_escaped() {
    let json = r#"[{"name": "Jos\u00c3\u00a9 N\u00c3\u00ba\u00c3\u00b1ez"}, {"name": "a\nM\u00c3\u00bcller"}]"#;
    let (_folder, path) = file("users.json", json);
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("p"), "$[].name · 2 places");
    shows(&session.enter("j r Ctrl-U", "Zoë 😀"), "JosÃ© NÃºÃ±ez → Zoë 😀");
    shows(&session.enter("j e", "gbk"), " MÃ¼ller → M眉ller");
    session.keys("w Enter");
    let wanted = r#"[{"name": "Zo\u00eb \ud83d\ude00"}, {"name": "a\nM\u7709ller"}]"#;
    assert_eq!(std::fs::read_to_string(path).unwrap(), wanted);
}

#[test]
fn a_row_with_a_php_length_is_not_reread_under_a_stale_one() {
    let dump = "-- MySQL dump\nINSERT INTO `t` VALUES ('a:1:{i:0;s:16:\"cafÃ© crÃ¨me\";}');\n";
    let (_folder, path) = file("dump.sql", dump);
    shows(&Session::of_file(&path, None).enter("p j e", "gbk"), "also corrects the length");
}

#[test]
fn the_start_of_a_large_input_is_listed_by_itself_up_to_a_line() {
    use crate::workbench::list::{ProblemList, Scope};
    let line = "中文编码没有魔法，只有字节\n";
    let text = format!("cafÃ© crÃ¨me\n{}thÃ© glacÃ©\n", line.repeat(120_000));
    let scope =
        Scope::new(builtin("UTF-8"), &crate::detect(line.as_bytes()), Path::new("large.txt"));
    let list =
        ProblemList::of_start(&crate::source::Source::from_bytes(text.into()), scope).unwrap();
    list.fill(&Default::default()).unwrap();
    assert_eq!((list.count(), list.get(0).unwrap().offers[0].text.as_str()), (1, "café crème"));
}

#[test]
fn the_diagnosis_of_invalid_bytes_starts_on_a_reading_that_keeps_them() {
    let bytes = [
        "1,Zoë Müller,Köln\n".as_bytes(),
        b"2,Ren\xE9 Faure\n3,\xCD\xF5\xCE\xB0\n4,Ab\x81cd\n",
        "5,Köln\n".as_bytes(),
        b"6,K\xC3ln\n",
    ];
    let mut session = Session::new(bytes.concat(), Some("UTF-8"));
    shows(&session.keys("x m"), "lossy");
    shows(&session.keys("Enter"), "2,René╌ Faure");
}

#[test]
fn the_filter_matches_all_that_is_shown() {
    let mut session = Session::new(orders(false), None);
    session.keys("p");
    for (text, shown) in
        [("zero", 1), ("nãºã±ez", 1), ("line 700", 1), ("jan roth", 1), ("read as", 2)]
    {
        shows(&session.enter("/ Ctrl-U", text), &format!("{shown} of 5 with {text}"));
    }
    shows(&session.keys("A"), "accepted 2 edits");
    shows(&session.keys("Enter"), " 1800:");
    shows(&session.keys("Ctrl-O"), "0x0 ");
}

#[test]
fn tab_needs_an_alternative_and_esc_returns_from_the_diagnosis() {
    let mut session = Session::new(customers(&[JOSE]), None);
    let list = session.keys("p j");
    assert_eq!(session.keys("Tab"), list);
    shows(&session.keys("m"), "How it happened");
    assert_eq!(session.keys("Esc"), list);
}

#[test]
fn a_long_change_is_wrapped_and_never_cut() {
    let text = "Привет, как дела у нашей большой и дружной семьи в этом прекрасном году";
    let garbled = builtin("windows-1252").decode(&builtin("windows-1251").encode(text).unwrap());
    let screen = Session::new(garbled.clone() + "\n", None).keys("p");
    let list = screen.split_once("Problems").unwrap().1;
    text.split(' ').chain(garbled.split(' ')).for_each(|word| shows(list, word));
}

#[test]
fn a_cause_with_many_rows_is_folded() {
    let words: String = ('a'..='t').map(|c| format!("cafÃ©{c}\n")).collect();
    let mut session = Session::new(words + "zero\u{200B}width\n", None);
    let screen = session.keys("p");
    shows(&screen, "… 14 more rows");
    shows(&screen, "zero width space");
    shows(&session.keys("] k Enter G k k"), "cafét");
}

#[test]
fn x_goes_to_problems_of_every_kind() {
    let mut session = Session::new(orders(false), None);
    for line in [700, 1800, 1800, 2100, 2900, 700] {
        shows(session.keys("x").lines().next().unwrap(), &format!(" {line}:"));
    }
    shows(&session.keys("X"), "wrapped to the end");
}

#[test]
fn every_cause_has_its_story() {
    let screen = Session::new(orders(false), None).keys("x m");
    shows(&screen, "→ read as UTF-8");
    shows(&screen, "52 65 6E E9");
    let page = Input::of_bytes(
        "page.html",
        "<meta charset=gbk><p>我们的火车已经到了北京</p>".into(),
        None,
    );
    let screen = Session::with(Subject::One(page, 0), (80, 24), COLOR).keys("m");
    shows(&screen, "declares gbk, but it is in UTF-8");
    shows(&screen, "鎴戜滑");
    let text = builtin("Shift_JIS").encode("ゆうしゃは ひかりの つるぎを").unwrap();
    let mut session = Session::new([&[1, 2, 0, 0].repeat(4), &text[..], &[0; 40]].concat(), None);
    shows(&session.enter("j v :", &(15 + text.len()).to_string()), "selected");
    shows(&session.keys("m"), "ゆうしゃは ひかりの");
    shows(&session.keys("Enter"), "Shift_JIS (chosen)");
}

#[test]
fn a_wide_screen_has_the_list_beside_the_panes() {
    let mut session = Session::with(notes(orders(false), None), (200, 30), COLOR);
    shows(&session.keys(""), "José");
    session.mouse(MouseEventKind::Down(crossterm::event::MouseButton::Left), 190, 2);
    shows(session.keys("").lines().next().unwrap(), "line 700:");
}

#[test]
fn a_line_in_another_encoding_is_edited_and_the_view_stays() {
    let mut session = Session::new(orders(false), None);
    shows(&session.keys("x"), "E9 is é in ");
    shows(&session.keys("m"), "700,René Faure,Besançon");
    let screen = session.keys("Enter");
    shows(&screen, "UTF-8 (mixed)");
    shows(&screen, "C3 A9");
    shows(&session.keys("m"), "José Núñez");
}

#[test]
fn mojibake_is_marked_diagnosed_and_repaired() {
    let mut session = Session::new("menu\ncafÃ© crÃ¨me\n", None);
    shows(&session.keys(""), " · 1 problem of 1 cause");
    let screen = session.keys("m");
    for text in ["café crème", "UTF-8 read as windows-1252", "C3 A9"] {
        shows(&screen, text);
    }
    session.keys("y");
    assert_eq!(session.copied(), "café crème");
    shows(&session.keys("m Enter"), "café╌ crè╌");
    shows(&session.keys("m"), "looks right");
}

#[test]
fn only_an_input_that_is_wholly_in_another_encoding_is_switched() {
    let mut session = Session::new("Привет, как дела?", Some("windows-1252"));
    shows(&session.keys("m"), "only the encoding was wrong: this is UTF-8");
    shows(&Session::new("fine\nzero\u{200B}width\n", None).keys("m"), "zero width space");
}

#[test]
fn edits_are_written_in_the_encoding_of_the_input() {
    let encode = |text: &str| builtin("UTF-16LE").encode(text).unwrap();
    let (_folder, path) = file("wide.txt", encode("\u{FEFF}menu\r\ncafÃ© crÃ¨me\r\ntea\nend\r\n"));
    shows(&Session::of_file(&path, None).keys("p A G Space w Enter"), "saved");
    assert_eq!(
        std::fs::read(path).unwrap(),
        encode("\u{FEFF}menu\r\ncafé crème\r\ntea\r\nend\r\n")
    );
}

/// What `p A w Enter` leaves in a file.
fn saved(name: &str, bytes: &[u8]) -> Vec<u8> {
    let (_folder, path) = file(name, bytes);
    Session::of_file(&path, None).keys("p A w Enter");
    std::fs::read(path).unwrap()
}

fn gbk(text: &str) -> Vec<u8> {
    builtin("GBK").encode(text).unwrap()
}

const ADDRESS: &str = "王小明,北京市朝阳区,已经发货\n";

#[test]
fn four_keys_write_what_fix_prints() {
    let sound = ADDRESS.repeat(40).into_bytes();
    let blob = b"-- MySQL dump\nINSERT INTO `t` VALUES (1,_binary '\xFF\xD8\0\x01\xE9','";
    let cases = [
        ("rows.csv", [&sound[..], &gbk(ADDRESS)].concat()),
        ("most.csv", [&gbk(ADDRESS).repeat(40)[..], "李雷,上海市,谢谢😀\n".as_bytes()].concat()),
        ("data.json", br#"{"name": "Jos\u00c3\u00a9 N\u00c3\u00ba\u00c3\u00b1ez"}"#.to_vec()),
        ("page.html", "<meta charset=gbk><p>我们的火车已经到了北京</p>".into()),
        ("dump.sql", [&blob[..], "crÃ¨me brÃ»lÃ©e');\n".as_bytes()].concat()),
    ];
    for (name, bytes) in cases {
        let options = Options { name: Some(name.into()), ..Options::default() };
        let fixed = fix_bytes(&bytes, &options).unwrap().output;
        assert_ne!(fixed, bytes, "{name}");
        assert!(saved(name, &bytes) == fixed, "{name}");
    }
}

#[test]
fn the_few_rows_that_differ_are_the_problems_of_a_legacy_file() {
    let rows = gbk(ADDRESS).repeat(40);
    shows(&Session::new(&rows, None).keys("p"), "no problems found");
    let (_folder, path) = file("most.csv", [&rows[..], ADDRESS.as_bytes()].concat());
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("w Tab Space Enter"), "different encodings");
    let screen = session.keys("Esc p");
    shows(&screen, "written in UTF-8 · ");
    shows(&screen, "1 place");
    session.keys("Space w Enter");
    assert!(std::fs::read(path).unwrap() == gbk(ADDRESS).repeat(41));
}

#[test]
fn a_declaration_is_kept_true() {
    let page =
        |label: &str| format!("<meta charset={label}><p>我们的火车已经到了北京，请大家下车</p>");
    shows(&Session::new(gbk(&page("gb2312")), None).keys("p"), "no problems found");
    let (_folder, path) = file("page.html", gbk(&page("utf-8")));
    let mut session = Session::of_file(&path, None);
    shows(&session.keys("p"), "false declaration");
    session.keys("Space w Enter");
    assert_eq!(std::fs::read(&path).unwrap(), gbk(&page("gbk")));
    session.keys("w Tab Space Enter");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), page("utf-8"));
}
