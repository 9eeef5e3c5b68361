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
    shows(&session.keys("l"), "2 problems");
}

#[test]
fn one_edit_is_accepted_withdrawn_and_filtered() {
    let mut session = Session::new(orders(false), None);
    shows(&session.keys("p G Space"), "1 accepted");
    shows(&session.keys(""), "70 61 79");
    assert!(!session.keys("Space").contains("accepted"));
    shows(&session.enter("/", "zero"), "1 of 1 with zero");
    shows(&session.keys("a"), "accepted 1 edit");
    shows(&session.keys("Enter"), " 2100:");
    shows(&session.keys("Ctrl-O"), "0x0 ");
}

#[test]
fn a_wide_screen_has_the_list_beside_the_panes() {
    let mut session = Session::with(notes(orders(false), None), (200, 30), COLOR);
    shows(&session.keys(""), "José");
    session.mouse(MouseEventKind::Down(crossterm::event::MouseButton::Left), 190, 2);
    shows(&session.keys(""), "line 700:");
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
    shows(&session.keys(""), " · mojibake · ");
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

#[test]
fn the_tour_ends_in_a_repair() {
    let sample = include_bytes!("../../../assets/samples/tour.txt").to_vec();
    let input = Input::of_bytes("<sample>", sample, Some(builtin("UTF-8")));
    let mut session = Session::with(Subject::Tour(input, 0), (80, 24), COLOR);
    shows(&session.keys(""), "U+4E2D");
    shows(&session.keys("x t j m"), "Crème brûlée");
    let screen = session.keys("p A Esc g");
    for text in ["Tour 8 of 8", "Café Renée", "Crème brûlée", "文字编码没有魔法"] {
        shows(&screen, text);
    }
    session.keys("q");
    assert!(session.has_quit());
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
        ("rows.csv", [&sound[..], &gbk(ADDRESS), b"1,\xE5\x8C\x97\xE4\xBA,2\n"].concat()),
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
    shows(&screen, "1 of 1");
    shows(&screen, "UTF-8 text");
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
