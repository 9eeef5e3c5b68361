//! Workbooks, tables, tags, gzip and archives, opened from a folder's table and saved whole.

use super::*;
use crate::container::samples::{dbf, gunzip, gzip, mp3, tar, xlsx};

/// The file is open in front of its folder's table.
fn opened(name: &str, bytes: &[u8]) -> (tempfile::TempDir, PathBuf, Session) {
    let (folder, path) = file(name, bytes);
    let origin = Origin::Folder(folder.path().to_owned());
    let subject = Subject::Files { name: "inbox".into(), origin, encoding: None, archive: None };
    let mut session = Session::with(subject, (100, 30), COLOR);
    session.keys("Enter");
    (folder, path, session)
}

#[test]
fn a_workbook_has_its_cells_in_the_list_and_is_saved_whole() {
    let (_folder, path, mut session) =
        opened("a.xlsx", &xlsx(&["<t>Zoë</t>", "<t>JosÃ© GarcÃ\u{AD}a</t>"], &[]));
    shows(&session.keys(""), "People!B2");
    shows(&session.keys("P"), "50 4B 03 04");
    shows(&session.keys("Esc p"), "José");
    shows(&session.keys("A w Enter"), "saved");
    assert!(std::fs::read(path).unwrap() == xlsx(&["<t>Zoë</t>", "<t>José García</t>"], &[]));
}

#[test]
fn a_tag_shows_its_own_bytes_and_is_not_saved_half_decoded() {
    let title = [&[0][..], &builtin("GBK").encode("春天的故事").unwrap()].concat();
    let (_folder, path, mut session) = opened("a.mp3", &mp3(4, &[("TIT2", &title)]));
    shows(&session.keys(""), "B4 BA");
    shows(&session.keys("End h d w Enter"), "not UTF-8");
    shows(&session.keys("Esc u p A w Enter"), "saved");
    assert_eq!(std::fs::read(path).unwrap(), mp3(4, &[("TIT2", "\x03春天的故事".as_bytes())]));
}

#[test]
fn a_table_is_saved_with_its_label() {
    let towns = ["Северный район", "Старый город"];
    let (_folder, path, mut session) =
        opened("a.dbf", &dbf(&towns.map(|it| builtin("IBM866").encode(it).unwrap()), 14));
    shows(&session.keys("p A w Enter"), "saved");
    assert_eq!(std::fs::read(&path).unwrap(), dbf(&towns, 27));
    assert_eq!(std::fs::read(path.with_extension("cpg")).unwrap(), b"UTF-8");
}

#[test]
fn gzip_is_saved_as_gzip() {
    let (_folder, path, mut session) = opened("a.txt.gz", &gzip("crÃ¨me brÃ»lÃ©e\n".as_bytes()));
    shows(&session.keys("p A w Enter"), "saved");
    assert_eq!(gunzip(&std::fs::read(path).unwrap()), "crème brûlée\n".as_bytes());
}

#[test]
fn an_archive_is_written_with_its_repaired_names_and_members() {
    let of = |name: &[u8], text: &str| {
        tar(&[(b'0', name, text.as_bytes()), (b'0', b"b.bin", &[0, 1, 2, 0xFF, 0, 0])])
    };
    let old = of(&builtin("GBK").encode("会议记录.txt").unwrap(), "crÃ¨me brÃ»lÃ©e\n");
    let (_folder, path, mut session) = opened("a.tar", &old);
    shows(&session.keys("Enter"), "63 72 C3 83");
    shows(&session.keys("Esc w"), "2 changes to write");
    assert!(std::fs::read(&path).unwrap() == old);
    shows(&session.keys("Enter"), "2 changes written");
    assert!(std::fs::read(&path).unwrap() == of("会议记录.txt".as_bytes(), "crème brûlée\n"));
    assert!(std::fs::read(path.with_extension("tar.bak")).unwrap() == old);
    assert!(!session.keys("Esc").contains("with problems"));
}
