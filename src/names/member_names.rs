//! Restores members' paths part by part, so that a folder has one name in all of its members.

use std::collections::{HashMap, HashSet};

use super::restore::{self, Name, without_new_powers};
use super::tidy::{Tidying, may_be_escaped, tidied};
use super::{Restored, one_encoding};
use crate::container::Member;
use crate::encoding::Encoding;

/// What a member's path and its link's target should be, if they are not that already.
pub struct Answer {
    pub name: Option<Restored>,
    pub link: Option<Restored>,
}

/// With `also`, names are tidied in those ways, and the other ways are reported.
pub fn restore<'a>(
    members: &'a [Member],
    given: Option<Encoding>,
    also: Option<&[Tidying]>,
) -> Vec<Answer> {
    let (mut seen, mut folders, mut names) = (HashSet::new(), HashMap::new(), Vec::new());
    let targets = members.iter().filter_map(|it| Some((&it.link.as_ref()?.target[..], false)));
    let paths = || members.iter().map(best_stored).chain(targets.clone());
    for path in paths() {
        for (folder, name) in parts(path).filter(|(_, name)| !name.bytes.is_ascii()) {
            if seen.insert(name) {
                let count = folders.len();
                names.push((*folders.entry(folder).or_insert(count), name));
            }
        }
    }
    let mut answers = restore::in_folders(&names, given);
    if given.is_none() {
        let is_from_dos =
            members.iter().filter(|it| !it.stored.is_ascii()).all(|it| it.is_from_dos);
        one_encoding::settle(
            &Vec::from_iter(names.iter().map(|it| it.1)),
            &mut answers,
            is_from_dos,
        );
    }
    let mut answers: HashMap<_, _> = names.iter().map(|it| it.1).zip(answers).collect();
    if let Some(also) = also.filter(|it| !it.is_empty()) {
        let escaped = paths().flat_map(parts).map(|it| it.1).filter(|it| may_be_escaped(it.bytes));
        escaped.for_each(|name| _ = answers.entry(name).or_default());
        for (name, answer) in &mut answers {
            *answer = tidied(name.bytes, answer.take(), also, given).filter(|it| !it.is_unasked);
        }
    }
    let answer = |name: &Name<'a>| answers.get(name)?.as_ref();
    let of_member = |member| Answer {
        name: whole_path(best_stored(member), &member.stored, answer),
        link: member
            .link
            .as_ref()
            .and_then(|it| whole_path((&it.target, false), &it.target, answer)),
    };
    let mut all: Vec<_> = members.iter().map(of_member).collect();
    mark_collisions(members, &mut all);
    follow_targets(members, &mut all);
    // Last, so that what is only reported holds no repair back.
    for (member, answer) in members.iter().zip(&mut all).filter(|_| also.is_some()) {
        let stored = &member.stored[..];
        if answer.name.is_none() && (!stored.is_ascii() || may_be_escaped(stored)) {
            let tidy =
                |(_, name): (_, Name<'a>)| Some((name, tidied(name.bytes, None, &[], given)?));
            let tidy: HashMap<_, _> = parts((stored, true)).filter_map(tidy).collect();
            answer.name = whole_path((stored, true), stored, |name| tidy.get(name));
        }
    }
    all
}

/// A link keeps its target if the member that it leads to keeps its name.
fn follow_targets(members: &[Member], answers: &mut [Answer]) {
    let left = members.iter().zip(&*answers).filter_map(|(member, answer)| {
        let restored = answer.name.as_ref().filter(|it| it.hindrance().is_some())?;
        Some((resolved(&member.stored), restored.clone()))
    });
    let left: HashMap<_, _> = left.collect();
    for (member, answer) in members.iter().zip(answers) {
        let Some((link, restored)) = member.link.as_ref().zip(answer.link.as_mut()) else {
            continue;
        };
        let path = match link.is_hard {
            true => link.target.clone(),
            false => [&member.stored[..], b"/../", &link.target].concat(),
        };
        if let Some(target) = left.get(&resolved(&path)) {
            *restored = Restored { name: std::mem::take(&mut restored.name), ..target.clone() };
        }
    }
}

/// A path without `.`, `..` and empty parts.
fn resolved(path: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for part in path.split(|&byte| byte == b'/') {
        match part {
            b"" | b"." => {}
            b".." => _ = kept.pop(),
            name => kept.push(name),
        }
    }
    kept.join(&b'/')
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
fn parts((path, is_marked): (&[u8], bool)) -> impl Iterator<Item = (&[u8], Name<'_>)> {
    let mut start = 0;
    path.split(|&byte| byte == b'/').map(move |bytes| {
        let folder = &path[..start];
        start += bytes.len() + 1;
        (folder, Name { bytes, is_marked })
    })
}

fn whole_path<'a, 'b>(
    path: (&'a [u8], bool),
    stored: &[u8],
    answer: impl Fn(&Name<'a>) -> Option<&'b Restored>,
) -> Option<Restored> {
    let changed = || parts(path).filter_map(|(_, name)| answer(&name));
    let text = |(_, name): (_, Name<'a>)| match answer(&name) {
        Some(restored) => restored.name.as_str().into(),
        None => String::from_utf8_lossy(name.bytes),
    };
    let name = parts(path).map(text).collect::<Vec<_>>().join("/");
    if name.as_bytes() == stored {
        return None;
    }
    let Some(least_sure) = changed().min_by(|a, b| a.confidence.total_cmp(&b.confidence)) else {
        let mut encodings = Encoding::concrete().filter(|it| it.codec().is_ascii_compatible());
        let encoding = encodings.find(|it| it.decode(stored) == name);
        let sure = restore::decoded(name.as_bytes(), Encoding::UTF_8, 1.0);
        return Some(Restored { encoding: encoding.unwrap_or(Encoding::UTF_8), ..sure });
    };
    Some(Restored { name, lossy: changed().any(|it| it.lossy), ..least_sure.clone() })
}

/// Folders of one name merge. A file must not take the name of another member, or of its folder.
fn mark_collisions(members: &[Member], answers: &mut [Answer]) {
    let will_change = |it: &Answer| it.name.as_ref().is_some_and(|it| it.hindrance().is_none());
    if !answers.iter().any(will_change) {
        return;
    }
    // The paths form a tree, so that a deep one costs no more than its length. For each name in a
    // folder: its own number as a folder, and the stored name of the file that has it, if one does.
    let mut owners = HashMap::<(usize, Vec<u8>), (usize, Option<Vec<u8>>)>::new();
    let (staying, changing): (Vec<_>, Vec<_>) =
        members.iter().zip(answers).partition(|it| !will_change(it.1));
    for (member, answer) in staying.into_iter().chain(changing) {
        let changes = will_change(answer);
        let new = answer.name.as_ref().filter(|_| changes);
        let path = new.map_or_else(|| member.stored.clone(), |it| it.name.clone().into_bytes());
        let names: Vec<_> =
            path.strip_suffix(b"/").unwrap_or(&path).split(|&it| it == b'/').collect();
        let file = (!member.is_folder).then(|| member.stored.clone());
        let owner = |depth: usize| file.as_ref().filter(|_| depth + 1 == names.len());
        let mut folder = Some(0);
        let is_taken = names.iter().enumerate().any(|(depth, name)| {
            let found = folder.and_then(|folder| owners.get(&(folder, name.to_vec())));
            folder = found.map(|it| it.0);
            found.is_some_and(|it| it.1.as_ref() != owner(depth))
        });
        if let Some(restored) = answer.name.as_mut().filter(|_| changes && is_taken) {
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
