//! `mojiscope names`, through the real binary.

mod piped;

use std::fs;
use std::path::Path;

fn names(folder: &Path, more: &[&str]) -> piped::Outcome {
    piped::run(&[&["names", folder.to_str().unwrap()], more].concat(), b"")
}

#[test]
fn listing_changes_nothing_and_applying_renames_children_first() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("RÃ©sumÃ©s");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("cafÃ©.txt"), "x").unwrap();
    let listed = names(root.path(), &[]);
    assert!(listed.stdout.contains("cafÃ©.txt → café.txt") && listed.stderr.contains("--apply"));
    let one = piped::json(&["names", "--json", folder.join("cafÃ©.txt").to_str().unwrap()]);
    assert_eq!((&one["name"], &one["applied"]), (&"café.txt".into(), &false.into()));

    // The folder is named twice, and before what is in it.
    let applied = names(&folder, &[root.path().to_str().unwrap(), "--apply"]);
    assert_eq!((applied.status, applied.stdout.lines().count()), (0, 2), "{}", applied.stderr);
    assert_eq!(fs::read(root.path().join("Résumés/café.txt")).unwrap(), b"x");
    assert_eq!(names(root.path(), &[]).stderr, "no garbled names\n");
}

#[test]
fn nothing_is_overwritten() {
    let root = tempfile::tempdir().unwrap();
    let files = ["cafÃ©.txt", "café.txt", "rÃ©sumÃ©", "rÃƒÂ©sumÃƒÂ©"];
    files.iter().for_each(|name| fs::write(root.path().join(name), name).unwrap());
    let outcome = names(root.path(), &["--apply"]);
    assert_eq!((outcome.status, outcome.stdout.matches("that name is taken").count()), (1, 2));
    fs::remove_dir_all(root.path().join(".mojiscope-undo")).unwrap();
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 4);
    assert_eq!(fs::read_to_string(root.path().join("café.txt")).unwrap(), "café.txt");
}

// macOS and Windows refuse names that are not Unicode.
#[cfg(target_os = "linux")]
#[test]
fn legacy_names_are_decoded_and_links_are_not_followed() {
    use std::os::unix::ffi::OsStrExt;
    let [root, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let gbk = |name: &str| "gbk".parse::<mojiscope::Encoding>().unwrap().encode(name).unwrap();
    let path = |folder: &Path, name| folder.join(std::ffi::OsStr::from_bytes(&gbk(name)));
    fs::write(path(root.path(), "会议记录\x1B[2J.doc"), "").unwrap();
    fs::write(path(elsewhere.path(), "年度报告.xls"), "").unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), path(root.path(), "快捷方式")).unwrap();
    let outcome = names(root.path(), &["--apply"]);
    assert!(outcome.status == 0 && !outcome.stdout.contains('\x1B'), "{}", outcome.stdout);
    assert!(root.path().join("会议记录\x1B[2J.doc").exists());
    assert!(root.path().join("快捷方式").is_symlink());
    assert_eq!(names(&root.path().join("快捷方式"), &["--apply"]).stdout, "");
    assert!(path(elsewhere.path(), "年度报告.xls").exists());
}

#[test]
fn a_zip_is_listed_and_copied() {
    let (archive, folder) =
        (Path::new("assets/samples/names-gbk.zip"), tempfile::tempdir().unwrap());
    let copy = folder.path().join("copy.zip");
    let outcome = names(archive, &["-o", copy.to_str().unwrap()]);
    assert!(
        outcome.status == 0 && outcome.stdout.contains("→ 资料/会议记录.txt"),
        "{}",
        outcome.stdout
    );
    assert_eq!(names(&copy, &[]).stderr, "no garbled names\n");
    assert_eq!(names(archive, &["--apply"]).status, 1);
}

#[test]
fn a_broken_zip_gets_a_clear_error_and_no_copy() {
    let folder = tempfile::tempdir().unwrap();
    let (archive, copy) = (folder.path().join("a.zip"), folder.path().join("b.zip"));
    fs::write(&archive, &fs::read("assets/samples/names-gbk.zip").unwrap()[..200]).unwrap();
    for more in [&[][..], &["-o", copy.to_str().unwrap()]] {
        let outcome = names(&archive, more);
        assert!(outcome.status == 2 && outcome.stderr.contains("cut off"), "{}", outcome.stderr);
    }
    assert!(!copy.exists());
}

#[test]
fn check_reports_garbled_names_as_suspicious() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("RÃ©sumÃ©s");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("cafÃ©.png"), (0..=255).collect::<Vec<u8>>()).unwrap();
    fs::write(folder.join("crème.txt"), "x\n").unwrap();
    fs::copy("assets/samples/names-gbk.zip", root.path().join("a.zip")).unwrap();
    let path = root.path().to_str().unwrap();
    let check = |more: &[&str]| piped::run(&[&["check", path], more].concat(), b"");
    assert_eq!((check(&[]).status, check(&["--suspicious", "-q"]).status), (0, 1));
    let report = check(&["--suspicious"]).stdout;
    for name in ["Résumés", "café.png", "资料/会议记录.txt"] {
        assert_eq!(report.matches(&format!("probably {name} (")).count(), 1, "{report}");
    }
    assert!(!report.contains("crème"));
    let rows = check(&["--suspicious", "--json"]).stdout;
    let first: serde_json::Value = serde_json::from_str(rows.lines().next().unwrap()).unwrap();
    assert_eq!(first["garbled_names"][0]["name"], "café.png");
}
