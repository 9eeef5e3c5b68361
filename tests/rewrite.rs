//! Seeing changes before they happen, and replacing files, through the real binary.

mod folder;

use folder::{Folder, encode};
use serde_json::Value;

const NAMES: &str = "编号,姓名\n1,叶英\n2,孙建国\n3,赵小雨\n";

fn gbk(text: &str) -> Vec<u8> {
    encode(text, "GBK")
}

#[test]
fn the_listed_edits_give_what_fix_prints() {
    let input = ["cafÃ© crÃ¨me\n我们的城市很漂亮\n".into(), gbk("上海市浦东新区\n")].concat();
    let folder = Folder::with(&[("a.txt", &input)]);
    let mut edited = input.clone();
    for line in folder.run("fix --edits a.txt").1.lines().rev() {
        let edit: Value = serde_json::from_str(line).unwrap();
        let [offset, length] = ["offset", "length"].map(|key| edit[key].as_u64().unwrap() as usize);
        assert_eq!((&edit["path"], &edit["applied"]), (&"a.txt".into(), &true.into()));
        edited.splice(offset..offset + length, edit["text"].as_str().unwrap().bytes());
    }
    assert_eq!(edited, "café crème\n我们的城市很漂亮\n上海市浦东新区\n".as_bytes());
    assert_eq!(folder.run("fix a.txt").1.as_bytes(), edited);
    assert_eq!(folder.run("fix a.txt -o b.txt").0, 0);
    assert_eq!(folder.read("b.txt"), Some(edited));
}

#[test]
fn the_diff_is_unified() {
    let folder = Folder::with(&[("a.txt", "tea\ncafÃ©".as_bytes())]);
    let end = "\\ No newline at end of file\n";
    let diff =
        format!("--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n tea\n-cafÃ©\n{end}+café\n{end}");
    assert_eq!(folder.run("fix --diff a.txt").1, diff);
}

#[test]
fn a_doubtful_edit_is_listed_with_the_way_to_take_it() {
    let folder = Folder::with(&[("a.py", b"drink = 'caf\\u00c3\\u00a9'\n")]);
    let (status, text, warning) = folder.run("fix a.py");
    assert_eq!((status, &*text), (0, "drink = 'caf\\u00c3\\u00a9'\n"));
    assert!(warning.contains("--min-confidence 0.5 takes it"), "{warning}");
    assert_eq!(folder.run("fix a.py --min-confidence 0.5").1, "drink = 'caf\\u00e9'\n");
}

#[test]
fn a_folder_is_previewed_then_converted_with_originals_kept_and_refusals_last() {
    // It is not valid in the encoding of its neighbour.
    let unsure = b"\xE0\xF1\xE5\n";
    let folder = Folder::with(&[("a.txt", unsure), ("b.csv", &gbk(NAMES)), ("c.txt", b"plain\n")]);
    let (status, preview, _) = folder.run("convert --in-place --dry-run .");
    assert_eq!((status, preview.lines().count()), (1, 3), "{preview}");
    assert!(preview.contains("./b.csv: GBK (99%) \"编号,姓名\": would be converted"), "{preview}");
    assert_eq!(folder.read("b.csv"), Some(gbk(NAMES)));

    let (status, _, report) = folder.run("convert --in-place .");
    assert_eq!(status, 1);
    assert!(report.lines().last().unwrap().starts_with("  ./a.txt: perhaps"), "{report}");
    let files = ["a.txt", "b.csv", ".mojiscope-undo/1/1"].map(|name| folder.read(name).unwrap());
    assert_eq!(files, [unsure.to_vec(), NAMES.into(), gbk(NAMES)]);

    folder.write("old.csv.bak", &gbk(NAMES));
    let (status, _, report) = folder.run("fix --in-place --try cp1251 .");
    assert!(status == 0 && report.contains("skipped 1 backup"), "{report}");
    assert_eq!(folder.read("a.txt").unwrap(), "асе\n".as_bytes());
}

#[test]
fn printing_takes_the_best_reading_where_replacing_refuses() {
    let folder = Folder::with(&[("a.txt", b"\xE0\xF1\n")]);
    let (status, text, warning) = folder.run("fix a.txt");
    assert!(status == 0 && !text.contains('\u{FFFD}') && warning.contains("% sure"), "{warning}");
    assert_eq!(folder.run("fix --in-place a.txt").0, 1);
    assert_eq!(
        (folder.read("a.txt").unwrap(), folder.read("a.txt.bak")),
        (b"\xE0\xF1\n".into(), None)
    );
}

#[test]
fn a_sound_file_with_a_bom_is_no_damage() {
    let utf16 = b"\xFF\xFEK\0\xF6\0l\0n\0\n\0";
    let folder = Folder::with(&[("a.txt", utf16), ("b.txt", "\u{FEFF}Köln\n".as_bytes())]);
    assert_eq!([folder.run("fix --check .").0, folder.run("fix --in-place .").0], [0, 0]);
    assert_eq!(folder.read("a.txt").unwrap(), utf16);
}

#[test]
fn an_ignore_file_above_the_repository_hides_nothing() {
    let folder = Folder::with(&[
        (".gitignore", b"*\n"),
        ("repo/.git/HEAD", b""),
        ("repo/.gitignore", b"b.txt\n"),
        ("repo/a.txt", b"caf\xE9 noir\n"),
        ("repo/b.txt", b"caf\xE9 noir\n"),
    ]);
    let (status, lines, skipped) = folder.run("check --summary repo");
    assert_eq!((status, lines.lines().count(), &*skipped), (1, 2, "skipped 1 ignored path\n"));
}

#[test]
fn a_declaration_is_updated_unless_the_text_is_printed_as_by_iconv() {
    let xml = |label: &str| format!("<?xml version=\"1.0\" encoding=\"{label}\"?><a>{NAMES}</a>");
    let folder = Folder::with(&[("a.xml", &gbk(&xml("GBK")))]);
    let (_, text, warning) = folder.run("convert -f gbk a.xml");
    assert!(text == xml("GBK") && warning.contains("--declaration update"), "{warning}");
    assert_eq!(folder.run("convert a.xml").1, xml("UTF-8"));

    folder.run("convert a.xml --declaration keep -o stale.xml");
    let (status, findings, _) = folder.run("check --suspicious stale.xml");
    assert_eq!(status, 1);
    assert!(findings.starts_with("stale.xml:1:31: the XML declaration says GBK"), "{findings}");

    assert_eq!(folder.run("convert --in-place a.xml").0, 0);
    assert_eq!(folder.read("a.xml").unwrap(), xml("UTF-8").as_bytes());
    assert_eq!(folder.run("check --suspicious a.xml").0, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn writing_to_standard_output_by_name_appends() {
    let folder = Folder::with(&[("a.txt", "cafÃ©\n".as_bytes()), ("log", b"first\n")]);
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    let mut command = folder.command("fix a.txt -o /dev/stdout");
    command.stdout(log);
    assert!(command.status().unwrap().success());
    assert_eq!(folder.read("log").unwrap(), "first\ncafé\n".as_bytes());
}
