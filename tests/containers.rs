//! Containers and archives, through the real binary.

mod folder;

use folder::containers::{dbf, gunzip, gzip, mp3, tar, xlsx};
use folder::{Folder, encode};

const TOWNS: [&str; 2] = ["Северный район", "Старый город"];

fn legacy_table() -> Vec<u8> {
    dbf(&TOWNS.map(|it| encode(it, "IBM866")), 14)
}

#[test]
fn a_finding_names_its_cell_and_a_workbook_is_never_printed() {
    let folder = Folder::with(&[("a.xlsx", &xlsx(&["<t>Zoë</t>", "<t>KÃ¶ln</t>"], &[]))]);
    let (status, out, _) = folder.run("fix --check a.xlsx");
    assert!(status == 1 && out.contains("in People!B2"), "{out}");
    assert!(matches!(folder.run("fix a.xlsx"), (2, out, _) if out.is_empty()));
    assert_eq!(folder.run("fix a.xlsx -o b.xlsx").0, 0);
    assert!(folder.read("b.xlsx") == Some(xlsx(&["<t>Zoë</t>", "<t>Köln</t>"], &[])));
    assert_eq!(folder.run("fix --check b.xlsx").0, 0);
}

#[test]
fn gzip_has_the_format_of_its_inner_name() {
    let packed = gzip(br#"greeting=Gr\u00c3\u00bc\u00c3\u0178e"#);
    let folder = Folder::with(&[("a.properties.gz", &packed)]);
    let repaired = r"greeting=Gr\u00fc\u00dfe";
    assert_eq!(folder.run("fix a.properties.gz").1, repaired);
    assert!(folder.run("dump a.properties.gz").1.contains("1F 8B 08"));
    folder.run("fix a.properties.gz -o plain");
    folder.run("fix --in-place a.properties.gz");
    assert_eq!(folder.read("plain").unwrap(), repaired.as_bytes());
    assert_eq!(gunzip(&folder.read("a.properties.gz").unwrap()), repaired.as_bytes());
}

#[test]
fn a_folder_opens_containers_on_request_and_undo_removes_a_new_label() {
    let folder =
        Folder::with(&[("a.dbf", &legacy_table()), ("b.dbf", &legacy_table()), ("b.cpg", b"866")]);
    let before = folder.snapshot();
    assert!(folder.run("convert --in-place .").2.contains("2 containers; --containers"));
    assert_eq!(folder.snapshot(), before);
    assert_eq!(folder.run("convert --in-place --containers .").0, 0);
    assert_eq!(folder.read("a.dbf"), Some(dbf(&TOWNS, 27)));
    assert_eq!(["a.cpg", "b.cpg"].map(|it| folder.read(it).unwrap()), [b"UTF-8"; 2]);
    assert_eq!(folder.run("undo .").0, 0);
    assert_eq!(folder.snapshot(), before);

    folder.run("fix --in-place --containers .");
    folder.write("a.dbf", &dbf(&["edited"], 9));
    assert_eq!(folder.run("undo .").0, 1);
    assert_eq!(folder.read("a.cpg").unwrap(), b"UTF-8");
}

#[test]
fn a_table_that_cannot_take_its_text_is_left_without_a_label() {
    let long = dbf(&[encode(&"Старый город и река ".repeat(10), "IBM866")], 200);
    let folder = Folder::with(&[("a.dbf", &long), ("b.dbf", &legacy_table())]);
    let before = folder.snapshot();
    for command in ["fix --in-place a.dbf", "convert --in-place a.dbf"] {
        assert!(
            matches!(folder.run(command), (1, _, why) if why.contains("room for 254")),
            "{command}"
        );
    }
    assert!(folder.run("convert b.dbf -o b.new").2.contains("would share b.cpg"));
    assert_eq!(folder.run("convert --in-place -t koi8-r b.dbf").0, 1);
    assert_eq!(folder.snapshot(), before);
}

#[test]
fn a_table_in_utf8_only_needs_its_label() {
    let folder = Folder::with(&[("a.dbf", &dbf(&TOWNS, 30)), ("a.cpg", b"1252")]);
    assert_eq!(folder.run("fix --check a.dbf").0, 1);
    folder.run("fix --in-place a.dbf");
    assert_eq!(
        (folder.read("a.dbf"), folder.read("a.cpg")),
        (Some(dbf(&TOWNS, 30)), Some(b"UTF-8".into()))
    );
    assert_eq!(folder.run("fix --check a.dbf").0, 0);
}

#[test]
fn an_album_is_evidence_for_a_track_with_a_short_title() {
    let song = |title: &str, encoding| {
        mp3(
            4,
            &[(
                "TIT2",
                &[&[if encoding == "UTF-8" { 3 } else { 0 }][..], &encode(title, encoding)]
                    .concat(),
            )],
        )
    };
    let titles = ["這是我們的故事", "月亮代表一個夢想", "雨"];
    let folder = Folder::with(&[]);
    titles
        .iter()
        .enumerate()
        .for_each(|(number, it)| folder.write(&format!("{number}.mp3"), &song(it, "Big5")));
    assert_eq!(folder.run("fix --in-place 0.mp3 1.mp3 2.mp3").0, 0);
    assert_eq!(folder.read("2.mp3"), Some(song("雨", "UTF-8")));
    let alone = Folder::with(&[("2.mp3", &song("雨", "Big5"))]);
    alone.run("fix --in-place 2.mp3");
    assert_eq!(alone.read("2.mp3"), Some(song("雨", "Big5")));
}

#[test]
fn kinds_that_are_not_opened_are_named_and_never_called_clean() {
    let padded = |start: &[u8]| [start, &[0; 600]].concat();
    let kinds: [(&[u8], &str); 3] = [
        (b"PAR1", "read_parquet"),
        (b"\xD0\xCF\x11\xE0", "soffice"),
        (b"7z\xBC\xAF\x27\x1C", "7z x"),
    ];
    for (start, way_out) in kinds {
        let (status, _, why) = Folder::with(&[("a", &padded(start))]).run("fix --check a");
        assert!(status == 2 && why.contains(way_out), "{why}");
    }
    assert_eq!(Folder::with(&[("a.7z", &padded(kinds[2].0))]).run("names a.7z").0, 2);
}

#[test]
fn a_link_in_a_tar_file_follows_the_name_of_its_target() {
    let of = |encoding, twin: &str| {
        let [first, second] = ["会议记录.txt", "年度报告.txt"].map(|it| encode(it, encoding));
        let taken = if twin.is_empty() { second } else { encode("年度报告.txt", "GBK") };
        tar(&[
            (b'0', &first, b"a"),
            (b'2', b"soft", &first),
            (b'0', &taken, b"b"),
            (b'1', b"hard", &taken),
            (b'0', twin.as_bytes(), b""),
        ])
    };
    for (twin, status) in [("", 0), ("年度报告.txt", 1)] {
        let folder = Folder::with(&[("a.tar", &of("GBK", twin))]);
        assert_eq!(folder.run("names a.tar -o b.tar").0, status);
        assert!(folder.read("b.tar") == Some(of("UTF-8", twin)), "{twin}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_unzip_has_mangled_is_left_for_its_archive() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::with(&[("out/x", b"")]);
    std::fs::write(
        folder.path("out").join(std::ffi::OsStr::from_bytes(b"\xF4\xEE\xEF\xD7.txt")),
        "",
    )
    .unwrap();
    assert!(
        matches!(folder.run("names --apply out"), (1, out, _) if out.contains("unzip has mangled"))
    );
    folder.write("a.zip", &folder::containers::zip(&[(encode("東京.txt", "Shift_JIS"), "")]));
    assert!(folder.run("names out").2.contains("mojiscope names a.zip -o a.utf8.zip"));
}

#[cfg(unix)]
#[test]
fn links_follow_a_rename_and_its_undo() {
    let folder = Folder::with(&[("rÃ©sumÃ©s/Ã©tÃ©.txt", b"found")]);
    let links =
        [("top", "./rÃ©sumÃ©s/Ã©tÃ©.txt"), ("rÃ©sumÃ©s/inner", "Ã©tÃ©.txt"), ("lost", "nÃ©ant")];
    links.iter().for_each(|it| std::os::unix::fs::symlink(it.1, folder.path(it.0)).unwrap());
    assert_eq!(folder.run("names --apply .").0, 0);
    assert_eq!(["top", "résumés/inner"].map(|it| folder.read(it).unwrap()), [b"found"; 2]);
    assert_eq!(folder.run("undo .").0, 0);
    for (path, target) in links {
        assert_eq!(folder.path(path).read_link().unwrap().as_os_str(), target);
    }
}
