use std::fs;
use std::io::Write;
use std::path::Path;

use super::in_place::InPlace;
use super::*;
use crate::confidence::Grounds;
use crate::diagnosis::is_backup;

const GUESS: Grounds = Grounds { confidence: 0.95, is_guess: true, ..Grounds::CERTAIN };

fn begin(path: &Path, contents: &str) -> InPlace<'static> {
    let mut new = Guard::default().open(path).unwrap();
    contents.as_bytes().chunks(2).for_each(|piece| new.write_all(piece).unwrap());
    new
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_guess_keeps_a_backup_and_never_overwrites_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "first").unwrap();
    for contents in ["first!", "fir", "fir"] {
        begin(&path, contents).finish(GUESS, Method::AsText).unwrap();
    }
    begin(&path, "last").finish(Grounds::CERTAIN, Method::AsText).unwrap();
    assert_eq!(names(folder.path()), ["a", "a.bak", "a.bak.2"]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(["a", "a.bak", "a.bak.2"].map(read), ["last", "first", "first!"]);
    assert!(["a.bak", "a.bak.2"].iter().all(|name| is_backup(Path::new(name))));
    assert!(["a.bak.", "bak", "a.bak2"].iter().all(|name| !is_backup(Path::new(name))));
}

#[test]
fn a_doubtful_guess_and_a_changed_file_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    fs::write(&path, "one\n").unwrap();
    let doubt = Grounds { confidence: 0.4, ..GUESS };
    assert!(matches!(begin(&path, "1\n").finish(doubt, Method::AsText), Err(Refusal::Unsure(_))));
    let new = begin(&path, "1\n");
    fs::File::options().append(true).open(&path).unwrap().write_all(b"two\n").unwrap();
    assert!(matches!(new.finish(GUESS, Method::AsText), Err(Refusal::Changed)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "one\ntwo\n");
    assert_eq!(names(folder.path()), ["log"]);
}

#[cfg(unix)]
#[test]
fn the_longest_name_has_room_for_a_backup() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("中".repeat(85));
    fs::write(&path, "old").unwrap();
    begin(&path, "new").finish(GUESS, Method::AsText).unwrap();
    assert_eq!(names(folder.path()), ["中".repeat(83) + ".bak", "中".repeat(85)]);
}

#[cfg(unix)]
#[test]
fn access_stays_on_the_file_and_on_its_backup() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    // Only root may give a file away, and some file systems have no attributes.
    let _ = (chown(&path, Some(1234), Some(99)), xattr::set(&path, "user.origin", b"export"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o4750)).unwrap();
    let access = |path: &Path| {
        let metadata = fs::metadata(path).unwrap();
        (metadata.uid(), metadata.gid(), metadata.mode(), xattr::get(path, "user.origin").ok())
    };
    let before = access(&path);
    begin(&path, "new").finish(GUESS, Method::AsText).unwrap();
    assert_eq!([access(&path), access(&folder.path().join("a.bak"))], [before.clone(), before]);
}

#[cfg(unix)]
#[test]
fn links_stay_and_a_loop_of_them_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, ring] = ["file", "link", "ring"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink("file", &link).unwrap();
    std::os::unix::fs::symlink("ring", &ring).unwrap();
    begin(&link, "new").finish(Grounds::CERTAIN, Method::AsText).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
    assert!(
        Guard::default()
            .create(&ring, &[])
            .is_err_and(|refusal| refusal.to_string().contains("loop"))
    );
}
