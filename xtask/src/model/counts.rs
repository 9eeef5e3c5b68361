//! Counts each language's letter sequences.

use std::collections::BTreeMap;

use anyhow::Result;
use fst::{IntoStreamer, Streamer};
use mojiscope::internals::language::format::{BOUNDARY, class};
use mojiscope::internals::language::{Language, Script};
use unicode_normalization::UnicodeNormalization;

use super::characters::{classify, fold, national_sets};
use super::corpus::{Alphabet, Corpus, Respelling};
use crate::packages::{Packages, read};

pub type Gram = [u16; 3];
pub type Tally = BTreeMap<Gram, f64>;

/// The letters that Lingua's frequencies stand for, beside some 200,000 of running text.
const LINGUA_LETTERS: f64 = 2e6;
const KEYWORD_WEIGHT: f64 = 0.5;
const NAME_WEIGHT: f64 = 1.0;
/// Lingua's corpora have mojibake, such as `siê` for `się`, which the model must not learn as spelling.
const MISREAD_SHARE: f64 = 0.002;
const JIEBA_WEIGHT: f64 = 0.02;

/// Other spellings of a language: letters, what replaces them, and how often against the usual one.
const RESPELLINGS: &[(&str, &str, &str, f64)] = &[
    // Capitals, which fold to these letters.
    ("tr", "iı", "İi", 0.08),
    ("az", "iı", "İi", 0.08),
    ("el", "άέήίόύώς", "αεηιουωσ", 0.1),
    // windows-1256 lacks the Persian yeh.
    ("fa", "ی", "ي", 0.3),
    ("fa", "ک", "ك", 0.1),
    ("ur", "ی", "ي", 0.2),
];

pub struct Counts {
    pub language: Language,
    /// Each letter or word end with the two symbols before it.
    pub trigrams: Tally,
    /// Letters counted without their neighbours.
    pub letters: BTreeMap<u16, f64>,
    /// How often a letter was followed by something that was not recorded.
    pub unfollowed: BTreeMap<u16, f64>,
}

pub fn count(packages: &Packages, corpus: &Corpus) -> Result<Counts> {
    let language = corpus.language;
    let mut counts = Counts {
        language,
        trigrams: Tally::new(),
        letters: BTreeMap::new(),
        unfollowed: BTreeMap::new(),
    };
    for (texts, weight) in [
        (&corpus.sentences, 1.0),
        (&corpus.messages, 1.0),
        (&corpus.keywords, KEYWORD_WEIGHT),
        (&corpus.names, NAME_WEIGHT),
    ] {
        for text in texts {
            match language.tag() {
                "he-visual" => counts.add_text(&text.chars().rev().collect::<String>(), weight),
                "ja-halfwidth" => counts.add_text(&halfwidth(text), weight),
                _ => counts.add_text(text, weight),
            }
        }
    }
    let frequencies =
        corpus.lingua.map(|name| lingua(packages, name)).transpose()?.unwrap_or_default();
    match language.script() {
        Script::Cjk => counts.add_cjk(packages, &frequencies)?,
        _ if language.tag().starts_with("und") => {}
        Script::Latin | Script::Cyrillic | Script::Arabic | Script::Greek | Script::Hebrew => {
            counts.add_lingua(&frequencies);
            counts.discount_foreign_letters(&Alphabet::read(packages, language)?);
        }
        // Lingua drops the vowel signs of the other scripts, and no legacy encodings compete for most.
        _ => {}
    }
    for &(_, from, to, weight) in RESPELLINGS.iter().filter(|row| row.0 == language.tag()) {
        let pairs: BTreeMap<u16, u16> = from.encode_utf16().zip(to.encode_utf16()).collect();
        for (gram, count) in counts.trigrams.clone() {
            *counts
                .trigrams
                .entry(gram.map(|symbol| *pairs.get(&symbol).unwrap_or(&symbol)))
                .or_default() += count * weight;
        }
    }
    Ok(counts)
}

impl Counts {
    fn symbol(&self, character: char) -> Option<u16> {
        let (class, script) = classify(character);
        let own = class <= class::HANGUL && script == self.language.script() as u8;
        u16::try_from(u32::from(fold(character).0)).ok().filter(|_| own)
    }

    fn add_text(&mut self, text: &str, weight: f64) {
        let mut context = [0, BOUNDARY];
        for character in text.chars().filter(|&c| classify(c).0 != class::MARK).chain([' ']) {
            let symbol = self.symbol(character).unwrap_or(BOUNDARY);
            if [context[1], symbol] != [BOUNDARY; 2] {
                *self.trigrams.entry([context[0], context[1], symbol]).or_default() += weight;
            }
            context = [if symbol == BOUNDARY { 0 } else { context[1] }, symbol];
        }
    }

    /// Lingua counts only inside words. Whatever no letter precedes or follows is a word's edge.
    fn add_lingua(&mut self, frequencies: &BTreeMap<String, f64>) {
        let mut found = Tally::new();
        for (gram, &frequency) in frequencies {
            let Some(mut symbols) =
                gram.chars().map(|c| self.symbol(c)).collect::<Option<Vec<u16>>>()
            else {
                continue;
            };
            if self.language.tag() == "he-visual" {
                symbols.reverse();
            }
            let mut add = |gram: Gram, sign: f64| {
                *found.entry(gram).or_default() += sign * frequency * LINGUA_LETTERS
            };
            match symbols[..] {
                [a] => {
                    add([0, BOUNDARY, a], 1.0);
                    add([BOUNDARY, a, BOUNDARY], 1.0);
                }
                [a, b] => {
                    add([BOUNDARY, a, b], 1.0);
                    add([a, b, BOUNDARY], 1.0);
                    add([0, BOUNDARY, b], -1.0);
                    add([BOUNDARY, a, BOUNDARY], -1.0);
                    add([BOUNDARY, b, BOUNDARY], -1.0);
                }
                [a, b, c] => {
                    add([a, b, c], 1.0);
                    add([BOUNDARY, b, c], -1.0);
                    add([a, b, BOUNDARY], -1.0);
                    add([BOUNDARY, b, BOUNDARY], 1.0);
                }
                _ => {}
            }
        }
        for (gram, count) in found.into_iter().filter(|&(_, count)| count > 0.01) {
            *self.trigrams.entry(gram).or_default() += count;
        }
    }

    fn discount_foreign_letters(&mut self, alphabet: &Alphabet) {
        let misread = alphabet.misread();
        let share = |symbol: u16| match char::from_u32(symbol.into()) {
            Some(letter) if letter.is_ascii() || letter == 'İ' || alphabet.own.contains(letter) => {
                1.0
            }
            Some(letter) if misread.contains(&letter) => MISREAD_SHARE,
            Some(letter) if alphabet.borrowed.contains(letter) => 0.2,
            _ => 0.02,
        };
        for (gram, count) in &mut self.trigrams {
            *count *= gram.map(share).into_iter().fold(1.0, f64::min);
        }
    }

    fn add_cjk(&mut self, packages: &Packages, frequencies: &BTreeMap<String, f64>) -> Result<()> {
        let tag = self.language.tag();
        let traditional =
            (tag == "zh-Hant").then(|| Respelling::traditional(packages)).transpose()?;
        let spell = |text: &str| {
            traditional.as_ref().map_or_else(|| text.to_owned(), |it| it.convert(text))
        };
        let singles = frequencies.iter().filter(|(gram, _)| gram.chars().count() == 1);
        let singles = singles.flat_map(|(gram, frequency)| {
            Some((spell(gram).chars().next()?, frequency * LINGUA_LETTERS))
        });
        for (character, count) in singles.chain(national_sets(tag)) {
            if let Some(symbol) = self.symbol(character) {
                *self.letters.entry(symbol).or_default() += count;
            }
        }
        if !tag.starts_with("zh") {
            return Ok(());
        }
        for line in read(&packages.path("jieba-rs/src/data/dict.txt"))?.lines() {
            let [word, count, ..] = line.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let count = count.parse::<f64>()? * JIEBA_WEIGHT;
            let Some(symbols) =
                spell(word).chars().map(|c| self.symbol(c)).collect::<Option<Vec<u16>>>()
            else {
                continue;
            };
            for pair in symbols.windows(2) {
                *self.trigrams.entry([0, pair[0], pair[1]]).or_default() += count;
            }
            *self.letters.entry(symbols[0]).or_default() += count;
            *self.unfollowed.entry(symbols[symbols.len() - 1]).or_default() += count;
        }
        Ok(())
    }
}

/// How often each sequence of up to three letters starts at a letter. Lingua stores the logarithm of
/// the last letter's probability after the others.
fn lingua(packages: &Packages, name: &str) -> Result<BTreeMap<String, f64>> {
    let map = fst::Map::new(std::fs::read(packages.lingua(name, "models/ngrams.fst"))?)?;
    let mut frequencies = BTreeMap::new();
    let mut stream = map.into_stream();
    while let Some((gram, value)) = stream.next() {
        let gram = str::from_utf8(gram)?;
        if let Some((last, _)) = gram.char_indices().last().filter(|_| gram.chars().count() <= 3) {
            let prefix =
                if last == 0 { 1.0 } else { *frequencies.get(&gram[..last]).unwrap_or(&0.0) };
            frequencies.insert(gram.to_owned(), prefix * f64::from_bits(value).exp());
        }
    }
    Ok(frequencies)
}

/// Katakana as JIS X 0201 writes them.
fn halfwidth(text: &str) -> String {
    let narrow = |wide: char| ('ｦ'..='ﾟ').find(|narrow| std::iter::once(*narrow).nfkd().eq([wide]));
    text.nfd()
        .map(|c| if ('\u{3099}'..='ー').contains(&c) { narrow(c).unwrap_or(c) } else { c })
        .collect()
}
