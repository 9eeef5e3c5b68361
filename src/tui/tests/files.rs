//! The table of a folder's or a zip's files.

use insta::assert_snapshot;

use super::*;

const LETTER: &str = "王小明先生：您的订单已经从北京发货，请注意查收。\n";
const GARBLED: &str = "crÃ¨me brÃ»lÃ©e\nthÃ© glacÃ©\n";
const ZIP: &[u8] = include_bytes!("../../../assets/samples/names-gbk.zip");

fn gbk() -> Vec<u8> {
    builtin("GBK").encode(LETTER).unwrap()
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 6] = [
        ("a.txt", b"plain\n"),
        ("letter.txt", &gbk()),
        ("menu.txt", GARBLED.as_bytes()),
        ("mixed.txt", &[LETTER.as_bytes(), &gbk()].concat()),
        ("names.zip", ZIP),
        ("old.txt.bak", GARBLED.as_bytes()),
    ];
    files.iter().for_each(|it| std::fs::write(folder.path().join(it.0), it.1).unwrap());
    folder
}

fn table(folder: &Path, encoding: Option<&str>) -> Session {
    let (origin, encoding) = (Origin::Folder(folder.to_owned()), encoding.map(builtin));
    Session::with(
        Subject::Files { name: "inbox".into(), origin, encoding, archive: None },
        (80, 24),
        COLOR,
    )
}

fn zip(bytes: &[u8], pipe_limit: u64) -> Session {
    let origin = Origin::Archive(crate::source::Source::from_bytes(bytes.to_vec()));
    let subject =
        Subject::Files { name: "names.zip".into(), origin, encoding: None, archive: None };
    Session::with(subject, (80, 24), Settings { pipe_limit, ..COLOR })
}

#[test]
fn the_worst_file_comes_first_and_its_row_follows_a_save() {
    let folder = folder();
    let mut session = table(folder.path(), None);
    assert_snapshot!("folder", session.keys(""));
    shows(&session.keys("Enter p A w Enter"), "saved");
    let screen = session.keys("Esc");
    shows(&screen, "▸  menu.txt");
    assert!(!screen.contains("garbled"), "{screen}");
}

#[test]
fn marked_files_are_repaired_after_a_summary() {
    let folder = folder();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let mut session = table(folder.path(), None);
    shows(&session.keys("A"), "3 marked");
    assert_snapshot!("summary", session.keys("f"));
    session.keys("Esc f");
    assert_eq!(read("menu.txt"), GARBLED.as_bytes());
    shows(&session.keys("Enter"), "3 files repaired");
    assert_eq!(read("menu.txt"), "crème brûlée\nthé glacé\n".as_bytes());
    assert_eq!(read("mixed.txt"), LETTER.repeat(2).as_bytes());
    assert_eq!((read("letter.txt"), read(".mojiscope-undo/1/1")), (LETTER.into(), gbk()));
    assert!(!session.keys("Esc").contains("to repair"));
}

#[test]
fn converting_repairs_nothing_and_refuses_a_mix() {
    let folder = folder();
    let screen = table(folder.path(), None).keys("A c Enter");
    shows(&screen, "1 file converted · 1 unchanged · 1 refused");
    shows(&screen, "different encodings");
    assert_eq!(std::fs::read_to_string(folder.path().join("letter.txt")).unwrap(), LETTER);
    assert_eq!(std::fs::read_to_string(folder.path().join("menu.txt")).unwrap(), GARBLED);
}

#[test]
fn a_named_encoding_never_converts_a_file_twice() {
    let (folder, path) = file("letter.txt", LETTER);
    shows(&table(folder.path(), Some("windows-1252")).keys("c"), "1 unchanged");
    assert_eq!(std::fs::read_to_string(path).unwrap(), LETTER);
}

#[test]
fn members_open_by_their_repaired_names() {
    let folder = folder();
    let mut session = table(folder.path(), None);
    session.enter("/", "ZIP");
    let screen = session.keys("Enter");
    let (title, members) = screen.split_once('\n').unwrap();
    shows(title, "names.zip · 3 files · 3 with problems");
    assert_snapshot!("zip", members);
    shows(&session.keys("Enter w Enter"), "type the path");
    shows(&session.keys("Esc Esc Esc"), "1 of 1 with ZIP");
    shows(&zip(ZIP, 4).keys("Enter"), "(--pipe-limit)");
    shows(&zip(ZIP, 1 << 20).keys("f"), "read-only");
}

#[test]
fn a_broken_zip_says_so_and_still_shows_its_bytes() {
    let mut session = zip(&ZIP[..40], 1 << 20);
    shows(&session.keys(""), "its end is cut off");
    shows(&session.keys("b"), "50 4B 03 04");
}

#[test]
fn a_member_is_never_saved_over_its_archive() {
    let folder = folder();
    let path = folder.path().join("names.zip");
    let mut session = table(folder.path(), None);
    session.enter("/", "zip");
    session.enter("Enter Enter d w", path.to_str().unwrap());
    shows(&session.keys("Enter"), "that is the archive");
    assert_eq!(std::fs::read(path).unwrap(), ZIP);
}

#[test]
fn garbled_names_and_suspicious_characters_are_shown_and_names_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("rÃ©sumÃ©s")).unwrap();
    std::fs::write(at("rÃ©sumÃ©s/crÃ¨me brÃ»lÃ©e.txt"), "sound\n").unwrap();
    std::fs::write(at("hidden.txt"), "zero\u{200B}width\nGarcÃ\u{AD}a cafÃ©\n").unwrap();
    let mut session = table(folder.path(), None);
    shows(&session.keys(""), "garbled, 1 suspicious");
    shows(&session.keys(""), "name: crème brûlée");
    shows(&session.keys("n"), "2 names to repair");
    assert!(!at("résumés").exists());
    shows(&session.keys("Enter"), "mojiscope undo");
    assert!(at("résumés/crème brûlée.txt").exists());
    shows(&session.keys("Esc n"), "no name here is garbled");
    crate::rewrite::undo::undo(folder.path()).unwrap();
    assert!(at("rÃ©sumÃ©s/crÃ¨me brÃ»lÃ©e.txt").exists());
}
