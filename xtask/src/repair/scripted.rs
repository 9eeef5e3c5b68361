//! Scripted text of the kinds that translations and packages have too little of: lists, charts,
//! drawings, quoted characters and unknown languages. They teach the fit what chance can do.

use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use mojiscope::Encoding;

use super::damage::Case;
use super::texts::Strings;

/// A kind of text, how many of it are made, and how.
type Kind<How> = (&'static str, usize, How);

type Script = fn(&mut Rng) -> String;
/// These are named after their kinds in the language model.
const WITHOUT_WORDS: [Kind<Script>; 6] = [
    ("lists", 5000, list),
    ("charts", 3000, sorted_list),
    ("charts", 2000, chart),
    ("drawings", 400, drawing),
    ("code", 500, formula),
    ("code", 3000, signs_in_code),
];
/// Each of these starts from a translated string in Latin letters.
type Variation = fn(&str, &mut Rng) -> String;
const VARIATIONS: [Kind<Variation>; 5] = [
    ("quoted mojibake", 300, quoted_mojibake),
    ("ruler", 400, ruler),
    ("signed word", 12_000, signed_word),
    ("look-alike", 3000, look_alike),
    ("unknown language", 20_000, unknown_language),
];

#[rustfmt::skip]
const ALPHABETS: [RangeInclusive<char>; 11] = [
    'à'..='ÿ', 'À'..='Þ', 'À'..='ÿ', 'Ā'..='ž', 'α'..='ω', 'а'..='я', 'Ѐ'..='џ', 'ぁ'..='ヶ', 'ｦ'..='ﾟ', '一'..='龥', '가'..='힣',
];
const CODE_PAGES: [&str; 8] =
    ["CP1252", "CP1252", "macintosh", "CP437", "CP1250", "CP1251", "CP1253", "CP866"];
const DOUBLE_BYTE: [&str; 4] = ["GBK", "Big5", "EUC-JP", "EUC-KR"];
/// `@` stands for the characters.
const SETTINGS: [&str; 10] = [
    "@",
    "@",
    "\"@\",",
    "/[@]/g",
    "chars = '@'",
    "assert(f(\"@\"));",
    "- @",
    "it shows @ here",
    "x = 2 @-y",
    "<td>@</td>",
];

pub fn has_made(case: &Case) -> bool {
    WITHOUT_WORDS.iter().map(|it| it.0).chain(VARIATIONS.map(|it| it.0)).any(|it| it == case.label)
}

pub fn without_words(random: &mut Rng) -> Vec<Case> {
    let kinds = WITHOUT_WORDS.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.1));
    kinds.map(|(label, _, script)| Case::sound(&script(random), label)).collect()
}

pub fn sound(strings: &Strings, random: &mut Rng) -> Vec<Case> {
    let is_latin = |text: &&String| text.chars().all(|c| c < 'ɐ');
    let sources: Vec<_> = strings.values().flatten().filter(is_latin).collect();
    let mut cases = without_words(random);
    for (label, _, script) in VARIATIONS.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.1)) {
        cases.push(Case::sound(&script(any::<&String>(&sources, random), random), label));
    }
    cases
}

/// Drawings from DOS that are read in Windows, and texts whose BOM is read as characters.
pub fn damaged(strings: &Strings, random: &mut Rng) -> Vec<Case> {
    const MISTAKES: [[&str; 2]; 3] =
        [["CP437", "CP1252"], ["CP866", "CP1251"], ["CP852", "CP1250"]];
    let texts: Vec<_> = strings.values().flatten().collect();
    let mut cases = Vec::new();
    for _ in 0..600 {
        let word = any(&texts, random).split(' ').find(|word| word.is_ascii()).unwrap_or("bin");
        // A rule alone is as likely a run of one letter.
        let figure = Some(drawing(random).replace("name", word))
            .filter(|it| it.contains(|c| c > '─' && c != '═'));
        cases.extend(figure.and_then(|it| Case::misread(&it, any(&MISTAKES, random), "drawing")));
        cases.extend(Case::misread(&format!("\u{FEFF}{word}"), ["UTF-8", "CP1252"], "BOM"));
    }
    cases
}

fn any<T: Clone>(items: &[T], random: &mut Rng) -> T {
    items[random.usize(..items.len())].clone()
}

fn decoded(names: &[&str], bytes: &[u8], random: &mut Rng) -> Vec<char> {
    let encoding: Encoding = any(names, random).parse().expect("it is built in");
    let is_printable =
        |c: &char| !c.is_control() && !('\u{E000}'..='\u{F8FF}').contains(c) && *c != '\u{FFFD}';
    encoding.decode(bytes).chars().filter(is_printable).collect()
}

/// The letters of an alphabet, or the signs of a code page.
fn repertoire(random: &mut Rng) -> Vec<char> {
    if random.bool() {
        return any(&ALPHABETS, random).filter(|c| c.is_alphabetic()).collect();
    }
    let mut signs = decoded(&CODE_PAGES, &Vec::from_iter(0x80..=0xFF), random);
    signs.retain(|c| !c.is_alphabetic());
    signs
}

fn set(characters: &[char], random: &mut Rng) -> String {
    let separator = any(&["", "", "", "", " ", ", ", "|"], random);
    let joined = characters.iter().map(char::to_string).collect::<Vec<_>>().join(separator);
    any(&SETTINGS, random).replace('@', &joined)
}

fn some(count: Range<usize>, random: &mut Rng) -> Vec<char> {
    let (all, count) = (repertoire(random), random.usize(count));
    let mut chosen = random.choose_multiple(all, count);
    random.shuffle(&mut chosen);
    chosen
}

fn list(random: &mut Rng) -> String {
    set(&some(3..16, random), random)
}

fn sorted_list(random: &mut Rng) -> String {
    let mut chosen = some(3..16, random);
    chosen.sort_unstable();
    set(&chosen, random)
}

/// Characters in the order of their codes.
fn chart(random: &mut Rng) -> String {
    let codes = (random.u8(0xA1..0xF8)..=0xFE).take(random.usize(4..24));
    let characters = if random.bool() {
        decoded(&CODE_PAGES, &Vec::from_iter(codes), random)
    } else {
        let row = random.u8(0xA1..0xF8);
        decoded(&DOUBLE_BYTE, &Vec::from_iter(codes.flat_map(|cell| [row, cell])), random)
    };
    set(&characters, random)
}

/// One character many times over. These letters have the bytes of the rules of DOS.
fn ruler(_: &str, random: &mut Rng) -> String {
    let characters =
        Vec::from_iter(repertoire(random).into_iter().filter(|&c| !"ÄÍÌДН".contains(c)));
    any(&characters, random).to_string().repeat(random.usize(4..40))
}

fn drawing(random: &mut Rng) -> String {
    #[rustfmt::skip]
    const FIGURES: [&str; 12] = [
        "┌#┐", "└#┘", "├#┼#┤", "│ name │", "╔=╗\n║ name ║\n╚=╝", "╠=╣", "├#name", "│   └#name", "#", "=", "print(\"#\")", "# name #",
    ];
    let (figure, length) = (any(&FIGURES, random), random.usize(3..12));
    figure.replace('#', &"─".repeat(length)).replace('=', &"═".repeat(length))
}

/// Code that names its variables with Greek letters.
fn formula(random: &mut Rng) -> String {
    let pattern = any(
        &["cos@ = cos(@), sin# = sin(#)", "d@ = @ - #", "let @x = 2 * #;", "max@ = f(@1, #2)"],
        random,
    );
    let [one, other] = [(); 2].map(|()| random.char('α'..='ω').to_string());
    pattern.replace('@', &one).replace('#', &other)
}

/// An operator or two, or a letter that is named.
fn signs_in_code(random: &mut Rng) -> String {
    set(&some(1..3, random), random)
}

/// Code that mends mojibake, or a row of its table.
fn quoted_mojibake(_: &str, random: &mut Rng) -> String {
    let pattern = any(&["'@' => '#', ", "s.replace(\"@\", \"#\"); ", "(\"@\", \"#\"),"], random);
    if random.u8(..8) == 0 {
        let mark = any(&["ï»¿", "ï¿½"], random);
        return any(&["s.replace(/^@/, '')", "if (head == \"@\") {", "mark = '@'"], random)
            .replace('@', mark);
    }
    let count = random.usize(1..5);
    let entry = |_| {
        let sound =
            any(&decoded(&CODE_PAGES, &Vec::from_iter(0x80..=0xFF), random), random).to_string();
        let garbled = String::from_iter(decoded(&["CP1252"], sound.as_bytes(), random));
        pattern.replace('@', &garbled).replace('#', &sound)
    };
    (0..count).map(entry).collect()
}

/// A text that ends in a letter beyond ASCII and a sign, which may be the bytes of one character.
fn signed_word(text: &str, random: &mut Rng) -> String {
    let text = if random.bool() { text.to_owned() } else { unknown_language(text, random) };
    let words: Vec<_> = text.split(' ').collect();
    let last =
        words.iter().rposition(|word| word.ends_with(|c: char| !c.is_ascii() && c.is_alphabetic()));
    let Some(last) = last else { return String::new() };
    let text = words[random.usize(..=last)..=last].join(" ");
    // `Â` and a sign are real mojibake.
    let text =
        if random.bool() && !text.ends_with(['â', 'Â']) { text.to_uppercase() } else { text };
    any(&["@…", "“@”", "„@“", "«@»", "@”", "@\u{A0}: %s", "@\u{A0}PDF", "@™", "@’", "@?"], random)
        .replace('@', &text)
}

/// Latin text with one letter typed in Cyrillic. That is a slip or a trick, and no mojibake.
fn look_alike(text: &str, random: &mut Rng) -> String {
    let words: Vec<_> = text.split(' ').filter(|word| word.is_ascii()).collect();
    let (latin, cyrillic) =
        any(&[("a", "а"), ("e", "е"), ("o", "о"), ("c", "с"), ("p", "р")], random);
    words.join(" ").replacen(latin, cyrillic, 1)
}

/// Text in which one letter is always spelled with another accent, as in a language that the model
/// lacks, or by a writer who errs.
fn unknown_language(text: &str, random: &mut Rng) -> String {
    const ACCENTED: [&str; 9] =
        ["aàáâãäåăą", "cçćč", "eèéêëěę", "iìíîïı", "nñńň", "oòóôõöøő", "sšşś", "uùúûüůű", "yýÿ"];
    let families = ACCENTED
        .iter()
        .flat_map(|family| text.matches(|c| family.contains(c)).map(move |it| (it, family)));
    let Some((letter, family)) = random.choice(families.collect::<Vec<_>>()) else {
        return String::new();
    };
    let other = any(&Vec::from_iter(family.chars().skip(1)), random);
    // A letter that has the other's byte in a neighbouring code page would be real mojibake.
    let pages = ["CP1250", "CP1252", "CP1254", "CP1257"];
    let is_mojibake = |written| {
        pages.iter().any(|read| {
            Case::misread(letter, [written, read], "").is_some_and(|it| it.input.starts_with(other))
        })
    };
    if pages.into_iter().any(is_mojibake) {
        return String::new();
    }
    let respelled = text.replace(letter, &other.to_string());
    // In capitals, a whole sentence with a stray `Ã` is more often real mojibake.
    if random.u8(..6) == 0 && text.len() < 30 { respelled.to_uppercase() } else { respelled }
}
