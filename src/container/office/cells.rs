//! What the spreadsheet formats share: the names of cells, and the texts that formulas depend on.

use std::collections::HashMap;

use crate::format::constraints::hash;
use crate::format::transcript::Pin;

/// Both count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
}

impl Cell {
    /// From a name such as `B7`.
    pub fn parse(name: &str) -> Option<Self> {
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
        let push =
            |column: u32, letter: u8| column.checked_mul(26)?.checked_add(u32::from(letter - b'@'));
        Some(Self { row: digits.parse().ok()?, column: letters.bytes().try_fold(0, push)? })
    }

    /// `People!B7`.
    pub fn place(self, sheet: &str) -> String {
        let (mut letters, mut rest) = (String::new(), self.column);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        format!("{sheet}!{letters}{}", self.row)
    }
}

/// The texts that something else in a workbook spells out, and that must therefore stay. They are
/// kept as hashes.
#[derive(Default)]
pub struct Pins(HashMap<u64, Pin>);

impl Pins {
    pub fn add(&mut self, text: &str, pin: Pin) {
        if !text.is_ascii() {
            self.0.insert(hash(text), pin);
        }
    }

    /// Adds the strings in a formula. A string may be a pattern, or a list of allowed values.
    pub fn add_formula(&mut self, formula: &str) {
        if formula.is_ascii() {
            return;
        }
        for string in formula.split('"').skip(1).step_by(2) {
            let pattern = string.trim_start_matches(['=', '<', '>']).trim_matches('*');
            let texts = [string, pattern].into_iter().chain(string.split(',').map(str::trim));
            texts.for_each(|text| self.add(text, Pin::IN_FORMULA));
        }
    }

    pub fn of(&self, text: &str) -> Option<Pin> {
        if self.0.is_empty() { None } else { self.0.get(&hash(text)).copied() }
    }
}
