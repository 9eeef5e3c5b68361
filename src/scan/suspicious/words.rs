//! Words with a letter from another alphabet, and the code that only looks like one.

use std::sync::OnceLock;

use unicode_script::{Script, UnicodeScript};

use super::suspicion::{Kind, Placed, Suspicion};

/// Longer runs of letters are judged in pieces of this size.
pub const LONGEST_WORD: usize = 48;
/// The longest escape that is recognised, as `%2$-10.3lld`.
const LONGEST_ESCAPE: usize = 12;

/// Gathers letters into words.
#[derive(Clone, Default)]
pub struct Words {
    word: Vec<Placed>,
    /// The last characters, the latest last.
    recent: [char; LONGEST_ESCAPE],
    /// Whether the word's first letter ends a range, as the `z` of `a-z` does.
    ends_range: bool,
    /// Whether a `[` has come, and since then only letters and ASCII signs other than `]`.
    in_brackets: bool,
}

impl Words {
    /// Takes a character and tells whether it is a letter of a word. If not, the word before it is
    /// judged.
    #[inline]
    pub fn push(&mut self, placed: Placed, next: char, found: &mut Vec<Suspicion>) -> bool {
        let c = placed.c;
        let [.., before_last, last] = self.recent;
        self.recent.copy_within(1.., 0);
        self.recent[LONGEST_ESCAPE - 1] = c;
        let is_letter = alphabet(c).is_some();
        if is_letter
            && self.word.len() < LONGEST_WORD
            && !(c.is_ascii() && ends_escape(&self.recent))
        {
            if self.word.is_empty() {
                self.ends_range = is_range([before_last, last, c]);
            }
            self.word.push(placed);
            return true;
        }
        self.end(is_range([last, c, next]), found);
        self.in_brackets =
            c == '[' || self.in_brackets && (is_letter || c.is_ascii_graphic() && c != ']');
        false
    }

    #[inline]
    pub fn end(&mut self, starts_range: bool, found: &mut Vec<Suspicion>) {
        let changes =
            self.word.windows(2).filter(|pair| alphabet(pair[0].c) != alphabet(pair[1].c));
        // In `[A-Za-zА-я]`, the `zА` is where two ranges meet.
        let is_in_class = match (self.ends_range, starts_range) {
            (true, true) => true,
            (one, other) => self.in_brackets && (one || other),
        };
        if changes.count() > usize::from(is_in_class) {
            found.extend(look_alikes(&self.word));
        }
        self.word.clear();
    }
}

/// Whether this is a range from the first letter of an alphabet, as `a-f` or `А-я`.
fn is_range([first, dash, last]: [char; 3]) -> bool {
    dash == '-' && "aAаАαΑ".contains(first) && first < last && alphabet(first) == alphabet(last)
}

/// Whether the last character, a letter, closes an escape. It is then no part of the word after it,
/// as in `\nПривет`, `%luПривет` and roff's `\fBПривет`.
fn ends_escape(recent: &[char]) -> bool {
    let Some(start) = recent.iter().rposition(|c| matches!(c, '\\' | '%' | '\x1B')) else {
        return false;
    };
    let all_in =
        |chars: &[char], set: &str| chars.iter().all(|&c| c.is_ascii_digit() || set.contains(c));
    match recent[start..] {
        ['%', ref options @ .., _] => {
            all_in(options, "$#+-.*'hljztL") || all_in(options, "ABCDEF") && options.len() == 1
        }
        ['\x1B', '[', ref options @ .., _] | ['\\', 'e', '[', ref options @ .., _] => {
            all_in(options, ";")
        }
        ['\\', _] | ['\\', 'f' | '*', _] => true,
        ['\\', '(', first, _] | ['\\', 'f' | '*' | 'n', '(', first, _] => first.is_ascii_graphic(),
        ['\\', 'x', _, _] | ['\\', 'u', _, _, _, _] => {
            recent[start + 2..].iter().all(char::is_ascii_hexdigit)
        }
        _ => false,
    }
}

/// The scripts whose letters pass for each other's, with the letters that readers expect of them.
const ALPHABETS: [(Script, &str); 5] = [
    (Script::Latin, "abcdefghijklmnopqrstuvwxyzëï"),
    (Script::Cyrillic, "абвгдеёжзиіїйклмнопрстуфхцчшщъыьэюя"),
    (Script::Greek, "αβγδεζηθικλμνξοπρστυφχψω"),
    (Script::Armenian, "հոսօտլցզ"),
    (Script::Cherokee, ""),
];

/// An index into [`ALPHABETS`].
#[inline]
pub fn alphabet(c: char) -> Option<usize> {
    match c {
        '\0'..='\x7F' => c.is_ascii_alphabetic().then_some(0),
        'А'..='я' => Some(1),
        '\u{2000}'.. => None,
        _ => ALPHABETS.iter().position(|known| known.0 == c.script()).filter(|_| c.is_alphabetic()),
    }
}

/// By Unicode's table of confusables (UTS #39).
fn passes_for(c: char, index: usize) -> bool {
    static SHAPES: OnceLock<[Vec<String>; ALPHABETS.len()]> = OnceLock::new();
    let shape =
        |c: char| unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).collect::<String>();
    let both_cases =
        |letters: &str| (letters.to_uppercase() + letters).chars().map(shape).collect();
    SHAPES.get_or_init(|| ALPHABETS.map(|known| both_cases(known.1)))[index].contains(&shape(c))
}

/// The foreign letters of a mixed word, if they all pass for letters of its own script.
fn look_alikes(word: &[Placed]) -> Vec<Suspicion> {
    let foreign = |own| word.iter().filter(move |letter| alphabet(letter.c) != Some(own));
    // Science hangs small Greek letters on capitals and single letters (TNFα, γH, dα), and
    // capitals on any letter (MΩ, Δp).
    let is_symbol = |edge: Placed, inner: Placed| match edge.c {
        'α'..='ω' => inner.c.is_ascii_uppercase() || word.len() == 2,
        'Α'..='Ω' => !passes_for(edge.c, 0),
        _ => false,
    };
    let last = word.len() - 1;
    if foreign(0).count() == 1
        && (is_symbol(word[0], word[1]) || is_symbol(word[last], word[last - 1]))
    {
        return Vec::new();
    }
    let present = (0..ALPHABETS.len()).filter(|&own| foreign(own).count() < word.len());
    let disguised = present.filter(|&own| foreign(own).all(|letter| passes_for(letter.c, own)));
    // A word's own script is the one with the most letters, or Latin, the usual victim.
    let plausible = disguised.filter(|&own| own == 0 || foreign(own).count() * 2 <= word.len());
    let Some(own) = plausible.min_by_key(|&own| foreign(own).count()) else { return Vec::new() };
    foreign(own)
        .map(|&letter| Suspicion::new(letter, Kind::LookAlike(ALPHABETS[own].0), None))
        .collect()
}
