//! Prices prose from left to right.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::format::{BIT, BOUNDARY, Character, MODEL, Model, NO_SCRIPT, bits, class};
use super::{Language, LanguageSet, Script};

/// One word of another language, on top of that language's rarity.
const FOREIGN_WORD: i16 = bits(7);
/// Going on in another language.
const LANGUAGE_CHANGE: i16 = bits(24);
/// Any language or script but the hinted one.
const AGAINST_HINT: i16 = bits(8);
const UNEXPECTED: i16 = bits(7);
/// Returning to a script that the text has used; a new one costs its rarity too.
const SCRIPT_CHANGE: i16 = bits(2);
/// A further script in a text that has words already, unless it is Latin.
const FURTHER_SCRIPT: i16 = bits(4);
const UNKNOWN_SCRIPT: i16 = bits(14);
/// Two scripts with nothing between them, as is usual only in Chinese, Japanese and Korean.
const JOIN: i16 = bits(12);
const CJK_JOIN: i16 = bits(2);
/// A capital after a small letter is common only in the names of code, which are ASCII.
pub(super) const CASE_BREAK: i16 = bits(8);
/// The most that a script's own punctuation costs, once the text has used that script.
const OWN_PUNCTUATION: i16 = bits(7);
/// A text that has used a kind of symbol is likely to use it again.
const FAMILIAR_DISCOUNT: i16 = bits(3);
/// What a `]` saves if a `[` is open, and costs if none is.
const BRACKET: i16 = bits(5);
/// The most that a guillemet costs if it closes another. Languages differ on which one opens.
const CLOSING_GUILLEMET: i16 = bits(4);
const REPEAT: i16 = bits(2);
/// Rulers, padding and drawn-out cries: after this many of one character, more of it say little.
const REPEATS_OF_A_RUN: u8 = 3;
const IN_A_RUN: i16 = bits(1) / 2;
/// A letter written as a base and marks; most of the price is for being such a text at all.
const FIRST_MARK: i16 = bits(7);
const NEXT_MARK: i16 = bits(1);
/// Letters after which a word's costs are moved into the total, before they can overflow.
const LONGEST_RUN: u8 = 32;
/// The languages of Latin, the first and widest script. Its loops have this fixed length, and vectorize.
const LANES: usize = 50;

/// A scorer without a hint. A clone of it is quicker to make than a new one.
pub static AT_START: LazyLock<Scorer> = LazyLock::new(|| Scorer::new(None));

/// The running cost of a text as prose. Cloning is cheap, so to compare spans in context, push what is to
/// their left once, and push each span and what is to its right into a clone.
#[derive(Clone)]
pub struct Scorer {
    model: &'static Model,
    /// The cost of the text up to the open word.
    total: i64,
    /// How far each language is behind the best one of its script.
    behind: [i16; Language::COUNT],
    rarity: [i16; Language::COUNT],
    /// The cost of the open word under each language of its script.
    word: [i16; LANES],
    run: u8,
    in_word: bool,
    symbols: [u16; 2],
    /// The rows of those symbols, if they were looked up.
    last_bigram: Option<Option<&'static [u8]>>,
    last_unigram: Option<&'static [u8]>,
    classes: [u8; 2],
    script: u8,
    hinted_script: Option<u8>,
    /// Sets of numbers modulo 128.
    seen_scripts: u128,
    seen_classes: u128,
    last_symbol: char,
    last_character: char,
    repeats: u8,
    /// How many more no-break spaces than plain ones there have lately been.
    hard_spaces: u8,
    open_brackets: u8,
    open_guillemet: Option<char>,
}

impl Scorer {
    /// A scorer at the start of a line. A hint makes its language cheaper, and rules out none.
    pub fn new(hint: Option<Language>) -> Scorer {
        let rarity = std::array::from_fn(|index| {
            let language = Language(index as u8);
            match hint {
                Some(hint) if hint == language => 0,
                Some(hint) if hint.script() == language.script() => {
                    bits(language.rarity()) + AGAINST_HINT
                }
                _ => bits(language.rarity()),
            }
        });
        Scorer {
            model: &MODEL,
            total: 0,
            behind: rarity,
            rarity,
            word: [0; LANES],
            run: 0,
            in_word: false,
            symbols: [0, BOUNDARY],
            last_bigram: None,
            last_unigram: None,
            classes: [class::NEWLINE; 2],
            script: NO_SCRIPT,
            hinted_script: hint.map(|hint| hint.script() as u8),
            seen_scripts: 0,
            seen_classes: 0,
            last_symbol: '\0',
            last_character: '\0',
            repeats: 0,
            hard_spaces: 0,
            open_brackets: 0,
            open_guillemet: None,
        }
    }

    /// Makes it dearer for the text to start in any language but these.
    pub fn expecting(mut self, usual: LanguageSet) -> Scorer {
        for (index, behind) in self.behind.iter_mut().enumerate() {
            *behind += if usual.contains(Language(index as u8)) { 0 } else { UNEXPECTED };
        }
        self
    }

    /// Adds text. It may be cut anywhere, except that a letter and its marks cost less together.
    pub fn push(&mut self, text: &str) {
        let mut characters = text.char_indices().peekable();
        while let Some((start, character)) = characters.next() {
            let mut end = None;
            while let Some((at, mark)) = characters.next_if(|&(_, next)| composes(next)) {
                end = Some(at + mark.len_utf8());
            }
            match end {
                None => self.step(character),
                Some(end) => self.push_cluster(&text[start..end]),
            }
        }
    }

    /// The cost so far. A word that is still open may go on; push a space to end it.
    pub fn bits(&self) -> f32 {
        let open = self.in_word.then(|| self.lanes().map(|(_, cost)| cost).min()).flatten();
        (self.total + i64::from(open.unwrap_or(0))) as f32 / f32::from(BIT)
    }

    /// The likeliest language at this point of the text.
    pub fn language(&self) -> Option<Language> {
        self.lanes().min_by_key(|&(_, cost)| cost).map(|(language, _)| language)
    }

    /// Each language of the current script, and its cost with the open word.
    fn lanes(&self) -> impl Iterator<Item = (Language, i16)> {
        let languages = self.known_script().map_or(0..0, Script::languages);
        let foreign = loan_cost(&self.word, &self.rarity[languages.clone()]);
        let lanes = languages.zip(&self.word);
        lanes.map(move |(index, &word)| {
            (Language(index as u8), self.behind[index] + word.min(foreign))
        })
    }

    fn known_script(&self) -> Option<Script> {
        Script::ALL.get(usize::from(self.script)).map(|&(script, _)| script)
    }

    fn push_cluster(&mut self, cluster: &str) {
        self.pay_for_mark();
        cluster.nfc().for_each(|character| self.step(character));
    }

    fn pay_for_mark(&mut self) {
        let cost =
            if remember(&mut self.seen_classes, class::MARK) { NEXT_MARK } else { FIRST_MARK };
        self.total += i64::from(cost);
    }

    #[inline]
    fn step(&mut self, character: char) {
        let character = self.as_used(character);
        let next = self.model.character(character);
        let is_repeat = std::mem::replace(&mut self.last_character, character) == character;
        self.repeats = if is_repeat { REPEATS_OF_A_RUN.min(self.repeats + 1) } else { 0 };
        if self.repeats == REPEATS_OF_A_RUN && next.class < class::JUNK {
            self.total += i64::from(IN_A_RUN);
            return;
        }
        let [before, last] = self.classes;
        let transition =
            i16::from(self.model.transitions[class::transition(before, last, next.class)]);
        let cost = if next.class <= class::HANGUL {
            let breaks_case =
                [last, next.class] == [class::LOWER, class::UPPER] && !character.is_ascii();
            self.letter(next, transition) + if breaks_case { CASE_BREAK } else { 0 }
        } else if next.class == class::MARK
            && self.in_word
            && [self.script, NO_SCRIPT].contains(&next.script)
        {
            self.pay_for_mark();
            self.total += i64::from(next.extra);
            return;
        } else {
            self.end_word();
            if character.is_ascii() {
                self.punctuation(character, transition + i16::from(next.extra))
            } else {
                self.symbol(character, next, transition)
            }
        };
        self.total += i64::from(cost);
        self.classes = [last, next.class];
    }

    /// Text from web pages and editors may have no-break spaces for all of its spaces.
    #[inline]
    fn as_used(&mut self, character: char) -> char {
        match character {
            ' ' => self.hard_spaces = self.hard_spaces.saturating_sub(1),
            '\u{A0}' => {
                self.hard_spaces = self.hard_spaces.saturating_add(1);
                if self.hard_spaces > 2 {
                    return ' ';
                }
            }
            _ => {}
        }
        character
    }

    #[inline]
    fn letter(&mut self, letter: Character, transition: i16) -> i16 {
        let mut cost = transition;
        if letter.script != self.script {
            if self.in_word {
                let cjk = [Script::Cjk as u8, Script::HalfwidthKana as u8];
                let usual = (cjk.contains(&letter.script) || cjk.contains(&self.script))
                    && (self.seen_scripts >> (letter.script % 128) & 1 == 1
                        || letter.script == Script::Latin as u8);
                cost = bits(1) + if usual { CJK_JOIN } else { JOIN };
                self.end_word();
            }
            cost += self.enter(letter.script);
            self.script = letter.script;
        }
        self.in_word = true;
        self.add_gram(letter.symbol);
        self.run += 1;
        if self.run == LONGEST_RUN {
            self.book_word();
        }
        cost + i16::from(letter.extra)
    }

    #[inline]
    fn punctuation(&mut self, character: char, cost: i16) -> i16 {
        match (character, self.open_brackets) {
            ('[', open) => self.open_brackets = open.saturating_add(1),
            (']', 0) => return cost + BRACKET,
            (']', _) => {
                self.open_brackets -= 1;
                return (cost - BRACKET).max(bits(1));
            }
            _ => {}
        }
        if self.repeats > 0 { cost.min(2 * REPEAT) } else { cost }
    }

    fn symbol(&mut self, character: char, symbol: Character, transition: i16) -> i16 {
        if matches!(character, '«' | '»') {
            if self.open_guillemet.take_if(|open| *open != character).is_some() {
                return (transition + i16::from(symbol.extra)).min(CLOSING_GUILLEMET);
            }
            self.open_guillemet = Some(character);
        }
        let mut cost = transition;
        if symbol.script != NO_SCRIPT {
            cost = cost.min(OWN_PUNCTUATION);
            if symbol.script != self.script {
                cost += self.enter(symbol.script);
            }
        }
        if !(class::SYMBOL..class::JUNK).contains(&symbol.class) {
            return cost + i16::from(symbol.extra);
        }
        if remember(&mut self.seen_classes, symbol.class) && symbol.script == NO_SCRIPT {
            cost = (cost - FAMILIAR_DISCOUNT).max(cost.min(FAMILIAR_DISCOUNT));
        }
        let extra = i16::from(symbol.extra);
        match std::mem::replace(&mut self.last_symbol, character) == character {
            true if self.classes[1] == symbol.class => (cost + extra).min(REPEAT),
            true => cost + extra.min(REPEAT),
            false => cost + extra,
        }
    }

    /// The cost of turning to a script.
    fn enter(&mut self, script: u8) -> i16 {
        let change = if self.seen_scripts == 0 { 0 } else { SCRIPT_CHANGE };
        if remember(&mut self.seen_scripts, script) || self.hinted_script == Some(script) {
            return change;
        }
        let rarity = Script::ALL
            .get(usize::from(script))
            .map_or(UNKNOWN_SCRIPT, |&(_, rarity)| bits(rarity));
        let surprise = match self.hinted_script {
            _ if script == Script::Latin as u8 => 0,
            Some(_) => AGAINST_HINT,
            None if change > 0 => FURTHER_SCRIPT,
            None => 0,
        };
        change + rarity + surprise
    }

    #[inline]
    fn add_gram(&mut self, symbol: u16) {
        let [first, second] = self.symbols;
        self.symbols = [second, symbol];
        let Some(script) = self.known_script() else {
            return;
        };
        let [unigrams, bigrams, trigrams] = &self.model.grams[script as usize];
        let lanes = script.languages().len();
        let word = &mut self.word[..lanes];
        // Misread text backs off at every letter, so what the last letter looked up is kept.
        let (last_bigram, last_unigram) = (self.last_bigram.take(), self.last_unigram.take());
        if first != 0 && !trigrams.is_empty() && !matches!(last_bigram, Some(None)) {
            if let Some(row) = trigrams.row([first, second, symbol]) {
                return add(word, row);
            }
            if let Some(context) = last_bigram.unwrap_or_else(|| bigrams.row([0, first, second])) {
                add(word, &context[lanes..]);
            }
        }
        if let Some(row) = self.last_bigram.insert(bigrams.row([0, second, symbol])) {
            return add(word, row);
        }
        let context = last_unigram.or_else(|| unigrams.row([0, 0, second]));
        self.last_unigram = unigrams.row([0, 0, symbol]);
        if let (Some(context), Some(row)) = (context, self.last_unigram) {
            add(word, &context[lanes..]);
            add(word, row);
        }
    }

    #[inline]
    fn end_word(&mut self) {
        if self.in_word {
            self.add_gram(BOUNDARY);
            self.book_word();
            (self.symbols, self.last_unigram) = ([0, BOUNDARY], None);
            self.in_word = false;
        }
    }

    /// Moves the open word's cost into the total.
    fn book_word(&mut self) {
        self.run = 0;
        let Some(script) = self.known_script() else {
            return;
        };
        let best = match script {
            Script::Latin => advance(&mut self.behind[..LANES], &self.word, &self.rarity[..LANES]),
            _ => advance(
                &mut self.behind[script.languages()],
                &self.word,
                &self.rarity[script.languages()],
            ),
        };
        self.total += i64::from(best);
        self.word = [0; LANES];
    }
}

/// The cost of a word as a loan from the language that suits it best.
#[inline(always)]
fn loan_cost(word: &[i16], rarity: &[i16]) -> i16 {
    (0..rarity.len())
        .fold(i16::MAX - FOREIGN_WORD, |best, lane| best.min(rarity[lane] + word[lane]))
        + FOREIGN_WORD
}

/// One step of Viterbi's algorithm over languages. Returns what the best path paid.
#[inline(always)]
fn advance(behind: &mut [i16], word: &[i16], rarity: &[i16]) -> i16 {
    let loan = loan_cost(word, rarity);
    let mut best = i16::MAX;
    for lane in 0..behind.len() {
        behind[lane] += loan.min(word[lane]);
        best = best.min(behind[lane]);
    }
    for lane in 0..behind.len() {
        behind[lane] = (behind[lane] - best).min(LANGUAGE_CHANGE + rarity[lane]);
    }
    best
}

#[inline(always)]
fn add(word: &mut [i16], row: &[u8]) {
    if let (Some(word), Some(&row)) = (word.first_chunk_mut::<LANES>(), row.first_chunk::<LANES>())
    {
        (0..LANES).for_each(|lane| word[lane] += i16::from(row[lane]));
    } else {
        word.iter_mut().zip(row).for_each(|(sum, &cost)| *sum += i16::from(cost));
    }
}

/// Adds a number to a set, and tells whether it was there already.
fn remember(set: &mut u128, number: u8) -> bool {
    let bit = 1 << (number % 128);
    std::mem::replace(set, *set | bit) & bit != 0
}

/// Accents, Hangul vowels and finals, and kana voicing marks: what decomposed text leaves apart.
#[inline]
pub fn composes(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}' | '\u{1160}'..='\u{11FF}' | '\u{3099}' | '\u{309A}')
}
