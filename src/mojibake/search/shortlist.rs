//! A rough price for some bytes under every encoding at once, to pick the few worth scoring.

use std::sync::LazyLock;

use crate::encoding::double_byte::DoubleByte;
use crate::encoding::{Codec, Encoding, Token};
use crate::language::{char_cost, is_latin};
use crate::mojibake::channel::misreadings::WRITERS;
use crate::mojibake::channel::recover_bytes::{Cell, Kind};
use crate::mojibake::channel::vendor_codes::widest;

/// Room for every one of the [`WRITERS`]. A fixed length lets the sums vectorize.
pub const LANES: usize = 96;
const INVALID: f32 = 40.0;
const OUT_OF_SCRIPT: f32 = 7.0;
const OUT_OF_CASE: f32 = 6.0;

/// What stands beside a character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Apart,
    BesideLetter,
    AfterSmallLetter,
}

impl Setting {
    fn of(before: u8, after: u8) -> Self {
        match before.is_ascii_alphabetic() || after.is_ascii_alphabetic() {
            _ if before.is_ascii_lowercase() => Self::AfterSmallLetter,
            true => Self::BesideLetter,
            false => Self::Apart,
        }
    }

    fn price(self, c: char) -> f32 {
        let fits = || is_latin(c) || matches!(c, '’' | '“' | '”' | '«' | '»' | '…');
        char_cost(c)
            + if self != Self::Apart && !fits() { OUT_OF_SCRIPT } else { 0.0 }
            + if self == Self::AfterSmallLetter && c.is_uppercase() { OUT_OF_CASE } else { 0.0 }
    }
}

/// In quarters of a bit, by setting, high byte and writer.
static PRICES: LazyLock<Vec<[u8; LANES]>> = LazyLock::new(|| {
    let mut prices = vec![[0; LANES]; 3 * 128];
    let settings = [Setting::Apart, Setting::BesideLetter, Setting::AfterSmallLetter];
    for (lane, (writer, _)) in WRITERS.iter().enumerate() {
        let Codec::Single(page) = writer.codec() else { continue };
        for (index, row) in prices.iter_mut().enumerate() {
            let c = page.char(index as u8 | 0x80);
            row[lane] = (4.0 * c.map_or(INVALID, |c| settings[index / 128].price(c))) as u8;
        }
    }
    prices
});

static DOUBLE_BYTE: LazyLock<Vec<(usize, &DoubleByte)>> = LazyLock::new(|| {
    let sets = WRITERS.iter().enumerate().filter_map(|(lane, (writer, _))| match writer.codec() {
        Codec::Double(set) => Some((lane, widest(set))),
        _ => None,
    });
    sets.collect()
});

/// The lanes of the writers that are tables of codes.
static KEYED: LazyLock<Vec<usize>> = LazyLock::new(|| {
    (0..WRITERS.len()).filter(|&it| matches!(WRITERS[it].0.codec(), Codec::Table(_))).collect()
});

/// What an ASCII character costs, when it turns out to be a trail byte or the other way round.
const ASCII: f32 = 5.0;

/// The bits that each of the [`WRITERS`] would save on a short `text`, whose bytes are `cells`.
/// It holds for those whose index `is_wanted`.
pub fn gains(text: &str, cells: &[Cell], is_wanted: impl Fn(usize) -> bool) -> [f32; LANES] {
    let byte_at = |bytes: &[u8], index: usize| bytes.get(index).copied().unwrap_or(0);
    let mut before = 0.0;
    let mut sums = [0u16; LANES];
    let mut freed = 0.0;
    let prices = &*PRICES;
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.is_byte()) {
        let at = cell.at as usize;
        if cell.byte.is_ascii() {
            freed += if cell.kind == Kind::Later { ASCII } else { 0.0 };
            continue;
        }
        if let (Kind::First, Some(c)) = (cell.kind, text[at..].chars().next()) {
            let around =
                [at.wrapping_sub(1), at + c.len_utf8()].map(|at| byte_at(text.as_bytes(), at));
            before += Setting::of(around[0], around[1]).price(c);
        }
        let around =
            [index.wrapping_sub(1), index + 1].map(|at| cells.get(at).map_or(0, |c| c.byte));
        let row = &prices
            [Setting::of(around[0], around[1]) as usize * 128 + usize::from(cell.byte & 0x7F)];
        (0..LANES).for_each(|lane| sums[lane] = sums[lane].saturating_add(row[lane].into()));
    }
    let before = before - freed;
    let mut gains = sums.map(|sum| before - f32::from(sum) / 4.0);
    for &(lane, set) in DOUBLE_BYTE.iter().filter(|it| is_wanted(it.0)) {
        gains[lane] = before - double_byte_price(set, cells);
    }
    for &lane in KEYED.iter() {
        gains[lane] =
            if is_wanted(lane) { before - keyed_price(WRITERS[lane].0, cells) } else { f32::MIN };
    }
    gains
}

fn keyed_price(writer: Encoding, cells: &[Cell]) -> f32 {
    let bytes: Vec<u8> = cells.iter().filter(|cell| cell.is_byte()).map(|cell| cell.byte).collect();
    let price = |token: Token| match token.chars().next() {
        None => INVALID,
        Some(c) if c.is_ascii() => 0.0,
        Some(c) => char_cost(c) - if bytes[token.offset as usize].is_ascii() { ASCII } else { 0.0 },
    };
    writer.tokens(&bytes).map(price).sum()
}

fn double_byte_price(set: &DoubleByte, mut cells: &[Cell]) -> f32 {
    let mut bits = 0.0;
    while let [lead, rest @ ..] = cells {
        cells = rest;
        if lead.byte.is_ascii() || !lead.is_byte() {
            continue;
        }
        if let Some(c) = set.single(lead.byte) {
            bits += char_cost(c);
        } else if let [trail, rest @ ..] = rest {
            cells = rest;
            bits += match set.pair(lead.byte, trail.byte) {
                Some(c) => char_cost(c) - if trail.byte.is_ascii() { ASCII } else { 0.0 },
                None if trail.kind == Kind::Hole => 0.0,
                None => INVALID,
            };
        } else {
            bits += INVALID / 2.0;
        }
    }
    bits
}

/// How many UTF-8 lead bytes are followed by what may continue them, and how many are not.
pub fn utf8_signs(cells: &[Cell]) -> (usize, usize) {
    let leads = cells.windows(2).filter(|pair| matches!(pair[0].byte, 0xC2..=0xF4));
    leads.fold((0, 0), |(good, bad), pair| {
        let continues = pair[1].is_continuation() || pair[1].kind == Kind::Hole;
        (good + usize::from(continues), bad + usize::from(!continues && pair[1].byte != b'?'))
    })
}
