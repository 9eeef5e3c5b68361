//! Other languages and other keys, and the lessons.

use insta::assert_snapshot;

use super::*;

fn with_file(text: &str) -> Settings {
    COLOR.with_file(text.as_bytes()).unwrap()
}

fn chinese() -> Settings {
    with_file("language = 'zh-CN'")
}

#[test]
fn the_panes_the_list_and_the_help_hold_in_chinese() {
    let mut session = Session::with(notes(NOTES, Some("UTF-8")), (80, 24), chinese());
    assert_snapshot!("character", session.keys("l l l"));
    assert_snapshot!("overlong", session.keys("x"));
    assert_snapshot!("help", session.keys("?"));
    let mut session =
        Session::with(notes("menu\ncafÃ©\ncafÃ©\nzero\u{200B}\n", None), (80, 24), chinese());
    assert_snapshot!("list", session.keys("p j"));
    shows(&session.keys("m"), "→ 按 windows-1252 读取");
    shows(&session.enter("Esc /", "零宽"), "1/3 含 零宽");
}

#[test]
fn every_lesson_fits_the_smallest_usual_screen_in_every_language() {
    for locale in Locale::all() {
        let mut session = Session::with(Subject::Lessons, (80, 24), Settings { locale, ..COLOR });
        for key in [
            "", "Space", "Space", "Space", "Space", "Space", "Space", "Space", "Space", "Space",
            "Space", "p", "A", "w",
        ] {
            let screen = session.keys(key);
            assert!(screen.lines().take(5).all(|line| !line.ends_with('…')), "{screen}");
        }
    }
}

#[test]
fn the_lessons_show_what_they_tell_and_end_in_a_repair() {
    let mut session = Session::with(Subject::Lessons, (80, 24), COLOR);
    assert_snapshot!("first_lesson", session.keys(""));
    for text in [
        "→ D83D DE00",
        "│奎",
        "│乙",
        "│BM乙",
        "like UTF-8",
        "overlong 'j'",
        "U+FFFD  REPL",
        "│锟斤拷",
        "stands for  春节",
    ] {
        shows(&session.keys("Space"), text);
    }
    shows(&session.keys("Enter"), "│春节");
    shows(&session.keys("Esc Space p"), "×2  JosÃ© → José");
    shows(&session.keys("A w"), "3 problems corrected");
    shows(&session.keys("Esc b"), "Lesson 7 of 7");
    session.keys("q");
    assert!(session.has_quit());
}

#[test]
fn a_chosen_key_replaces_the_usual_one_in_hints_help_and_messages() {
    let settings = with_file("[keys]\nsave = 'Ctrl-S'\nproblems = 'P'\ndown = ['n', 'Down']");
    let mut session = Session::with(notes("one\ncafÃ© crÃ¨me\n", None), (80, 24), settings);
    shows(&session.keys("p w"), "P problems");
    session.keys("n");
    assert_eq!(session.cursor(), 4);
    shows(&session.keys("?"), "P A Ctrl-S");
    shows(&session.keys("Esc P A"), "Ctrl-S saves");
    shows(&session.keys("Ctrl-S"), "save to:");
}

#[test]
fn each_theme_has_its_own_colour_for_a_fault() {
    let ink = |(name, _)| {
        let settings = with_file(&format!("theme = '{name}'"));
        let session = Session::with(notes("cafÃ© crÃ¨me\n", None), (80, 24), settings);
        format!("{:?}", session.terminal.screen().cell(2, 64).unwrap().fgcolor())
    };
    assert_eq!(
        Palette::NAMED.map(ink).into_iter().collect::<std::collections::HashSet<_>>().len(),
        4
    );
}
