//! Seeded text for the benchmarks: the translated messages of this system's programs, as prose, CSV
//! rows and log lines. They are drawn at random, so that branch predictors cannot learn the order.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs;

use fastrand::Rng;
use mojiscope::Encoding;

const CATALOGS: &str = "/usr/share/locale";
/// Fewer would repeat so often that caches and predictors flatter the result.
const FEWEST_MESSAGES: usize = 1000;

/// A language, by the name of its folder of gettext catalogs.
#[derive(Clone, Copy)]
pub struct Tongue(pub &'static str);

pub const CHINESE: Tongue = Tongue("zh_CN");
pub const TRADITIONAL_CHINESE: Tongue = Tongue("zh_TW");
pub const JAPANESE: Tongue = Tongue("ja");
pub const KOREAN: Tongue = Tongue("ko");
pub const FRENCH: Tongue = Tongue("fr");
pub const RUSSIAN: Tongue = Tongue("ru");
pub const VIETNAMESE: Tongue = Tongue("vi");
pub const ENGLISH: Tongue = Tongue("en_GB");
pub const FIVE_TONGUES: &[Tongue] = &[CHINESE, JAPANESE, RUSSIAN, FRENCH, ENGLISH];

impl Tongue {
    /// Its distinct messages that all of `encodings` can hold, each on one line.
    pub fn messages(self, encodings: &[Encoding]) -> Vec<String> {
        thread_local!(static READ: RefCell<HashMap<&'static str, Vec<String>>> = RefCell::default());
        let mut messages =
            READ.with_borrow_mut(|read| read.entry(self.0).or_insert_with(|| self.read()).clone());
        messages.retain(|message| encodings.iter().all(|it| it.encode(message).is_ok()));
        assert!(messages.len() >= FEWEST_MESSAGES, "too few catalogs in {CATALOGS}/{}", self.0);
        messages
    }

    fn read(self) -> Vec<String> {
        let folder = format!("{CATALOGS}/{}/LC_MESSAGES", self.0);
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        // The catalogs of ISO codes are lists of names, not text.
        let paths = paths.filter(|path| !path.to_string_lossy().contains("/iso_"));
        let mut messages: Vec<String> = paths
            .flat_map(|path| crate::model::translations(&path).unwrap_or_default())
            .map(|message| message.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|message| !message.is_empty() && !message.contains(char::is_control))
            .collect();
        messages.sort();
        messages.dedup();
        messages
    }

    /// Its runs of letters beyond ASCII.
    fn words(self) -> Vec<String> {
        let messages = self.messages(&[]);
        let runs =
            messages.iter().flat_map(|it| it.split(|c: char| c.is_ascii() || !c.is_alphabetic()));
        runs.filter(|word| (1..=20).contains(&word.len())).map(str::to_owned).collect()
    }
}

/// About `size` bytes of whole lines, each in one of the tongues.
pub fn text(tongues: &[Tongue], size: usize) -> String {
    let messages: Vec<_> = tongues.iter().map(|tongue| tongue.messages(&[])).collect();
    text_of(&messages, size)
}

/// About `size` bytes of whole lines, each made from one of the lists of messages.
pub fn text_of(lists: &[Vec<String>], size: usize) -> String {
    let (mut rng, mut text) = (Rng::with_seed(1), String::with_capacity(size + 1000));
    while text.len() < size {
        let _ = match rng.u8(..4) {
            0 => write!(text, "{},{}.{:02},", rng.u32(..1_000_000), rng.u32(..500), rng.u32(..100)),
            1 => write!(
                text,
                "2026-03-{:02} 10:{:02}:{:02} INFO ",
                rng.u8(1..29),
                rng.u8(..60),
                rng.u8(..60)
            ),
            _ => Ok(()),
        };
        let messages = &lists[rng.usize(..lists.len())];
        for left in (0..rng.u8(1..4)).rev() {
            text += &messages[rng.usize(..messages.len())];
            text.push(if left == 0 { '\n' } else { ' ' });
        }
    }
    text
}

/// A web server's log, with percent-encoded searches.
pub fn access_log(size: usize) -> String {
    let (mut rng, mut log) = (Rng::with_seed(2), String::new());
    let words = [CHINESE, RUSSIAN].map(Tongue::words).concat();
    while log.len() < size {
        let mut word = || {
            words[rng.usize(..words.len())]
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect::<String>()
        };
        let path = format!("/wiki/{}?q={}%20{}", word(), word(), word());
        let (host, length) = (rng.u8(..), rng.u32(..90_000));
        let _ = writeln!(
            log,
            r#"192.0.2.{host} - - [03/Mar/2026:10:00:00 +0000] "GET {path} HTTP/1.1" 200 {length} "-" "Mozilla/5.0""#
        );
    }
    log
}
