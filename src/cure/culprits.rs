//! The programs and calls that usually make each mistake, with their cures.

use crate::detect::declaration::names::{CODE_PAGES, JAVA, MYSQL, PYTHON};
use crate::encoding::{Encoding, Group};
use crate::messages::{Phrase, phrase};
use crate::mojibake::{Chain, Mistake};

/// Each gives its sentence, if it makes that mistake and has a cure for it. The likeliest come first.
const CULPRITS: &[fn(Mistake) -> Option<Phrase>] = &[
    |it| (it.written.codec().unit_length() == 2).then(|| phrase!("culprit-redirection")),
    |it| {
        let name = PYTHON.write(it.written).filter(|_| is_windows_default(it.read))?;
        Some(phrase!("culprit-python", name))
    },
    |it| {
        let is_default = is_windows_default(it.read) || is_western(it.read);
        Some(phrase!("culprit-java", name = JAVA.write(it.written).filter(|_| is_default)?))
    },
    |it| {
        let name = MYSQL.write(it.written).filter(|_| it.read.name() == "windows-1252")?;
        (name != "latin1").then(|| phrase!("culprit-mysql", name))
    },
    |it| {
        let is_page = is_western(it.read) && it.written.codec().is_ascii_compatible();
        is_page.then(|| phrase!("culprit-http", written = it.written))
    },
    |it| {
        let is_default = is_windows_default(it.read) || it.read.group() == Group::Mac;
        (is_default && it.written == Encoding::UTF_8).then(|| phrase!("culprit-excel"))
    },
    |it| {
        let is_its = is_windows_default(it.read) && it.written == Encoding::UTF_8;
        is_its.then(|| phrase!("culprit-get-content"))
    },
    |it| {
        let name = CODE_PAGES.write(it.written).filter(|_| is_console_default(it.read))?;
        Some(phrase!("culprit-console", name))
    },
    |it| is_console_default(it.read).then(|| phrase!("culprit-pipe", written = it.written)),
    |it| (it.read.group() == Group::Dos).then(|| phrase!("culprit-zip")),
    |it| (it.read.group() == Group::Mac).then(|| phrase!("culprit-mac", written = it.written)),
    |it| {
        (it.read == Encoding::UTF_8).then(|| phrase!("culprit-assumes-utf8", written = it.written))
    },
    |it| (it.read.codec().unit_length() > 1).then(|| phrase!("culprit-byte-order")),
];

/// Whether some edition of Windows gives it to programs that name no encoding.
fn is_windows_default(encoding: Encoding) -> bool {
    encoding.group() == Group::Windows || is_east_asian_default(encoding)
}

fn is_console_default(encoding: Encoding) -> bool {
    encoding.group() == Group::Dos || is_east_asian_default(encoding)
}

fn is_east_asian_default(encoding: Encoding) -> bool {
    ["GBK", "gb18030", "Big5", "Shift_JIS", "EUC-KR"].contains(&encoding.name())
}

fn is_western(encoding: Encoding) -> bool {
    ["windows-1252", "ISO-8859-1"].contains(&encoding.name())
}

/// The usual culprits of each different mistake in a chain.
pub fn culprits(chain: &Chain) -> Vec<Phrase> {
    let mut all = Vec::new();
    for mistake in chain.mistakes() {
        let own: Vec<_> = CULPRITS.iter().filter_map(|culprit| culprit(mistake)).collect();
        let other = own.is_empty().then(|| phrase!("culprit-system", written = mistake.written));
        for culprit in own.into_iter().chain(other) {
            if !all.contains(&culprit) {
                all.push(culprit);
            }
        }
    }
    all
}

#[test]
fn each_mistake_has_its_own_culprits() {
    let told = |chain: &str| Phrase::clauses(culprits(&chain.parse().unwrap())).to_string();
    for (chain, named, unnamed) in [
        ("UTF-8>windows-1252", "SET NAMES utf8mb4", "chcp"),
        ("UTF-8>GBK", "encoding=\"utf-8\"", "MySQL"),
        ("Shift_JIS>ISO-8859-1", "forName(\"windows-31j\")", "Excel"),
        ("UTF-8>IBM850", "chcp 65001", "Python"),
        ("UTF-16LE>windows-1252", "Out-File", "HTTP"),
        ("windows-1251>KOI8-R", "own system's", "Java"),
    ] {
        assert!(told(chain).contains(named) && !told(chain).contains(unnamed), "{}", told(chain));
    }
    assert_eq!(told("UTF-8>GBK>UTF-8>GBK"), told("UTF-8>GBK"));
    assert_eq!(told("replaced"), "");
}
