//! How hard to look. A short input gets a thorough search of every line. A long one gets that for
//! its start and now and then; its other lines are searched only if they look odd.

/// The lines that get a thorough search before any is hurried, and how seldom one does after that.
const FIRST_LINES: u64 = 256;
const LINES_TO_A_THOROUGH_ONE: u64 = 1024;
/// A long line counts for several.
const BYTES_TO_A_LINE: usize = 128;

/// How wide one search is. All figures are in the language model's bits.
pub struct Care {
    pub is_thorough: bool,
    /// How much more than its oddness a text can gain.
    pub slack: f32,
    /// How many of a reader's writers are scored in full.
    pub finalists: usize,
    /// How far the shortlist's estimate may fall short, in all and for each byte.
    pub estimate_error: (f32, f32),
    /// By how much a rival may lose and still be scored, to tell how sure the winner is.
    pub margin: f32,
    /// How much odder than it looks a text is taken to be.
    pub unseen_oddness: f32,
}

pub const HURRIED: Care = Care {
    is_thorough: false,
    slack: -8.0,
    finalists: 3,
    estimate_error: (0.0, 1.0),
    margin: 8.0,
    unseen_oddness: 0.0,
};
pub const THOROUGH: Care = Care {
    is_thorough: true,
    slack: 10.0,
    finalists: 6,
    estimate_error: (8.0, 3.0),
    margin: 20.0,
    unseen_oddness: 0.0,
};
/// For a sample of many lines, whose small gains add up although no stretch is odd.
pub const POOLED: Care = Care { unseen_oddness: 24.0, ..THOROUGH };
/// For showing a person the candidates that lose.
pub const PATIENT: Care = Care {
    slack: 28.0,
    estimate_error: (26.0, 3.0),
    margin: 44.0,
    unseen_oddness: f32::INFINITY,
    ..THOROUGH
};

#[derive(Default)]
pub struct Budget {
    lines: u64,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.lines >= FIRST_LINES
    }

    /// The care for the next line that may be damaged.
    pub fn take(&mut self, line: &str) -> &'static Care {
        let before = self.lines;
        self.lines += 1 + (line.len() / BYTES_TO_A_LINE) as u64;
        let is_due = before / LINES_TO_A_THOROUGH_ONE < self.lines / LINES_TO_A_THOROUGH_ONE;
        if before < FIRST_LINES || is_due { &THOROUGH } else { &HURRIED }
    }
}
