//! The garbled names that `check --suspicious` reports along with each file.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::input::Input;
use super::names::printable_bytes;
use crate::container;
use crate::explain::printable;
use crate::names::{Archive, Restored, entries};
use crate::source::Source;

/// Those on disk that are still to be reported.
pub struct GarbledNames(HashMap<PathBuf, Restored>);

pub struct Garbled {
    /// The file or folder; for a member, its archive.
    input: Input,
    member: Option<Vec<u8>>,
    restored: Restored,
}

impl GarbledNames {
    /// All are judged at once, since they are evidence for each other.
    pub fn under(inputs: &[Input]) -> Self {
        let inputs = Input::or_stdin(inputs);
        let roots: Vec<&Path> = inputs.iter().filter_map(Input::path).collect();
        // The check itself reports what cannot be read.
        let found = entries(&roots, None, |_, _| {});
        Self(found.into_iter().map(|entry| (entry.path, entry.restored)).collect())
    }

    /// The names of a file, of its folders and of its members. A folder comes with its first file.
    pub fn take(&mut self, input: &Input, source: &Source) -> Vec<Garbled> {
        let Some(path) = input.path() else { return Vec::new() };
        let on_disk = path.ancestors().filter_map(|path| self.0.remove_entry(path));
        let on_disk = on_disk.map(|(path, restored)| Garbled {
            input: path.into_os_string().into(),
            member: None,
            restored,
        });
        let is_archive = container::Archive::is_likely(source, Some(path));
        let archive = is_archive.then(|| Archive::open(source.clone(), None).ok()).flatten();
        let members = archive.iter().flat_map(Archive::members).filter_map(|member| {
            let restored = member.restored?.clone();
            Some(Garbled { input: input.clone(), member: Some(member.stored.clone()), restored })
        });
        on_disk.chain(members).filter(|it| it.restored.is_needed()).collect()
    }
}

impl Garbled {
    /// The command that shows the way to repair it.
    pub fn command(&self) -> String {
        format!("mojiscope names {}", self.input.shell_word())
    }
}

impl fmt::Display for Garbled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let member = self.member.as_ref().map(|it| format!("{}: ", printable_bytes(it)));
        let (name, cause) = (printable(&self.restored.name), self.restored.cause());
        let (path, member) = (self.input.name(), member.unwrap_or_default());
        write!(f, "{path}: {member}garbled name, probably {name} ({cause})")
    }
}

/// With the keys of `names --json`.
impl Serialize for Garbled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = serde_json::json!({
            "path": self.input.as_given(),
            "member": self.member.as_deref().map(String::from_utf8_lossy),
            "name": self.restored.name,
            "encoding": self.restored.encoding.name(),
        });
        object.serialize(serializer)
    }
}
