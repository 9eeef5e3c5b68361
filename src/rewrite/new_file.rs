//! Files that appear under their name whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use tempfile::TempPath;

use super::original::folder_of;
use super::{Refusal, access};

/// A new file that has no name while it is written, so that a kill leaves nothing behind. It then
/// gets a short one, since a name built from a path's own may be too long.
pub(super) struct NewFile {
    pub file: AtomicWriteFile,
    name: TempPath,
}

impl NewFile {
    /// `is_private` shuts others out until it gets the access of the file that it stands for.
    pub fn beside(path: &Path, is_private: bool) -> io::Result<Self> {
        let open = |name: &Path| {
            #[cfg_attr(not(unix), allow(unused_mut))]
            let mut options = AtomicWriteFile::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if is_private { 0o600 } else { 0o666 },
            );
            #[cfg(not(unix))]
            let _ = is_private;
            options.open(name)
        };
        let made = tempfile::Builder::new().prefix(".mojiscope-").make_in(folder_of(path), open)?;
        let (file, name) = made.into_parts();
        Ok(Self { file, name })
    }

    /// Puts it on the disk, under its short name.
    pub fn seal(self) -> io::Result<TempPath> {
        self.file.commit().map(|()| self.name)
    }
}

/// A copy of a file with its access and its time, under a short name beside `place`.
pub(super) fn copy_of(path: &Path, place: &Path) -> Result<TempPath, Refusal> {
    let (mut original, mut new_file) = (File::open(path)?, NewFile::beside(place, true)?);
    io::copy(&mut original, new_file.file.as_file_mut())?;
    new_file.file.set_modified(original.metadata()?.modified()?)?;
    access::copy(&original, new_file.file.as_file())?;
    Ok(new_file.seal()?)
}

/// Fails with `AlreadyExists` if `new` is taken.
pub(super) fn rename_unless_taken(old: &Path, new: &Path) -> io::Result<()> {
    #[cfg(all(feature = "cli", any(target_os = "linux", target_vendor = "apple")))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, old, CWD, new, RenameFlags::NOREPLACE) {
            // NFS and some FUSE file systems cannot look and rename in one step.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            outcome => return Ok(outcome?),
        }
    }
    match fs::symlink_metadata(new) {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => fs::rename(old, new),
        Err(error) => Err(error),
    }
}

/// Replaces a symbolic link in one step.
pub(super) fn relink(path: &Path, target: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let make = |name: &Path| std::os::unix::fs::symlink(target, name);
    #[cfg(windows)]
    let make = |name: &Path| match folder_of(path).join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, name),
        false => std::os::windows::fs::symlink_file(target, name),
    };
    let made = tempfile::Builder::new().prefix(".mojiscope-").make_in(folder_of(path), make)?;
    Ok(made.into_temp_path().persist(path)?)
}
