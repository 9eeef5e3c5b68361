//! Restores members' paths part by part, so that a folder has one name in all of its members.

use std::collections::HashMap;

use super::Member;
use crate::encoding::Encoding;
use crate::names::Restored;
use crate::names::restore::{self, Name, without_new_powers};

pub fn restore(members: &mut [Member], given: Option<Encoding>) {
    let (mut numbers, mut folders, mut names) = (HashMap::new(), HashMap::new(), Vec::new());
    for member in members.iter() {
        for (folder, name) in parts(member).filter(|(_, name)| !name.bytes.is_ascii()) {
            numbers.entry(name).or_insert_with(|| {
                let count = folders.len();
                names.push((*folders.entry(folder).or_insert(count), name));
                names.len() - 1
            });
        }
    }
    let answers = restore::in_folders(&names, given);
    let answer = |name: &Name| answers[*numbers.get(name)?].as_ref();
    let restored: Vec<_> = members.iter().map(|member| whole_path(member, answer)).collect();
    members.iter_mut().zip(restored).for_each(|(member, restored)| member.restored = restored);
    mark_collisions(members);
}

/// The path to start from, and whether it is said to be UTF-8.
fn best_stored(member: &Member) -> (&[u8], bool) {
    match &member.unicode_path {
        // An archive could show one path to a scanner, and unpack to another.
        Some(path) if !member.is_marked && without_new_powers(path, &member.stored) == *path => {
            (path.as_bytes(), true)
        }
        _ => (&member.stored, member.is_marked),
    }
}

/// Each part of a path, after the path of its folder. No encoding has `/` inside a character.
fn parts(member: &Member) -> impl Iterator<Item = (&[u8], Name<'_>)> {
    let ((path, is_marked), mut start) = (best_stored(member), 0);
    path.split(|&byte| byte == b'/').map(move |bytes| {
        let folder = &path[..start];
        start += bytes.len() + 1;
        (folder, Name { bytes, is_marked })
    })
}

fn whole_path<'a>(
    member: &'a Member,
    answer: impl Fn(&Name<'a>) -> Option<&'a Restored>,
) -> Option<Restored> {
    let changed = || parts(member).filter_map(|(_, name)| answer(&name));
    let text = |(_, name): (_, Name<'a>)| match answer(&name) {
        Some(restored) => restored.name.as_str().into(),
        None => String::from_utf8_lossy(name.bytes),
    };
    let name = parts(member).map(text).collect::<Vec<_>>().join("/");
    if name.as_bytes() == member.stored {
        return None;
    }
    let Some(least_sure) = changed().min_by(|a, b| a.confidence.total_cmp(&b.confidence)) else {
        let mut encodings = Encoding::concrete().filter(|it| it.codec().is_ascii_compatible());
        let encoding = encodings.find(|it| it.decode(&member.stored) == name);
        let sure = restore::decoded(name.as_bytes(), Encoding::UTF_8, 1.0);
        return Some(Restored { encoding: encoding.unwrap_or(Encoding::UTF_8), ..sure });
    };
    Some(Restored { name, lossy: changed().any(|it| it.lossy), ..least_sure.clone() })
}

/// Folders of one name merge. A file must not take the name of another member, or of its folder.
fn mark_collisions(members: &mut [Member]) {
    let will_change = |it: &Member| it.restored.as_ref().is_some_and(|it| it.hindrance().is_none());
    if !members.iter().any(will_change) {
        return;
    }
    // The paths form a tree, so that a deep one costs no more than its length. For each name in a
    // folder: its own number as a folder, and the stored name of the file that has it, if one does.
    let mut owners = HashMap::<(usize, Vec<u8>), (usize, Option<Vec<u8>>)>::new();
    let (staying, changing): (Vec<_>, Vec<_>) = members.iter_mut().partition(|it| !will_change(it));
    for member in staying.into_iter().chain(changing) {
        let changes = will_change(member);
        let path = if changes { member.name().into_bytes() } else { member.stored.clone() };
        let names: Vec<_> =
            path.strip_suffix(b"/").unwrap_or(&path).split(|&it| it == b'/').collect();
        let file = (!member.is_folder()).then(|| member.stored.clone());
        let owner = |depth: usize| file.as_ref().filter(|_| depth + 1 == names.len());
        let mut folder = Some(0);
        let is_taken = names.iter().enumerate().any(|(depth, name)| {
            let found = folder.and_then(|folder| owners.get(&(folder, name.to_vec())));
            folder = found.map(|it| it.0);
            found.is_some_and(|it| it.1.as_ref() != owner(depth))
        });
        if let Some(restored) = member.restored.as_mut().filter(|_| changes && is_taken) {
            restored.collides = true;
            continue;
        }
        names.iter().enumerate().fold(0, |folder, (depth, name)| {
            let number = owners.len() + 1;
            let entry = owners.entry((folder, name.to_vec())).or_insert((number, None));
            entry.1 = owner(depth).cloned();
            entry.0
        });
    }
}
