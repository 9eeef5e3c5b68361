//! The colours of both front ends.
//!
//! The usual ones are middle tones of the 256-colour cube, which read on black and on white alike.
//! The terminal's own yellow and cyan would vanish on a light theme. The inspector has further
//! palettes, for a user who says what the background is.

use anstyle::{Ansi256Color, Color, Style};

use crate::explain::Tone;
use crate::explain::cells::Class;

const RED: u8 = 160;
const BRIGHT_RED: u8 = 196;
const ORANGE: u8 = 166;
const GREEN: u8 = 28;
const TEAL: u8 = 30;
const BLUE: u8 = 33;
const PURPLE: u8 = 133;
const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GREY: u8 = 243;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Palette {
    /// For any background.
    #[default]
    Auto,
    Dark,
    Light,
    /// Sets blue against orange, where the others set green against red.
    ColourBlind,
}

/// A palette's colours, by their index among the 256.
struct Colours {
    bad: u8,
    warning: u8,
    good: u8,
    mojibake: u8,
    /// Bytes of binary data that are not ASCII.
    data: u8,
    fields: [u8; 5],
    /// The backgrounds of invalid, changed, matching and selected bytes.
    papers: [u8; 4],
}

#[rustfmt::skip]
const COLOURS: [Colours; 4] = [
    Colours { bad: BRIGHT_RED, warning: ORANGE, good: GREEN, mojibake: PURPLE, data: BLUE, fields: [GREEN, PURPLE, TEAL, ORANGE, BLUE], papers: [RED, 114, 221, 26] },
    Colours { bad: 203, warning: 215, good: 114, mojibake: 177, data: 75, fields: [114, 177, 80, 215, 75], papers: [RED, 114, 221, 26] },
    Colours { bad: RED, warning: 130, good: 22, mojibake: 90, data: 25, fields: [22, 90, 24, 130, 20], papers: [RED, 157, 228, 26] },
    Colours { bad: 202, warning: 136, good: BLUE, mojibake: 168, data: 67, fields: [BLUE, 202, 36, 168, 136], papers: [130, 117, 227, 19] },
];

const fn ink(color: u8) -> Style {
    Ansi256Color(color).on_default()
}

const fn ink_on(color: u8, paper: u8) -> Style {
    ink(color).bg_color(Some(Color::Ansi256(Ansi256Color(paper))))
}

pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BAD: Style = ink_on(WHITE, RED).bold();
/// The rest of the character that the cursor is on.
pub const TOKEN: Style = ink_on(WHITE, GREY);

/// The colours of `dump`.
pub fn of_class(class: Class) -> Style {
    match class {
        Class::Null => DIM,
        Class::Ascii => Style::new(),
        Class::Blank => ink(GREEN),
        Class::Control => ink(PURPLE),
        Class::Even => ink(TEAL),
        Class::Odd => ink(BLUE),
        Class::Special => ink(ORANGE),
        Class::Invalid => BAD,
    }
}

pub fn of_tone(tone: Tone) -> Style {
    Palette::Auto.tone(tone)
}

impl Palette {
    /// As the settings file names them.
    pub const NAMED: [(&str, Self); 4] = [
        ("auto", Self::Auto),
        ("dark", Self::Dark),
        ("light", Self::Light),
        ("colour-blind", Self::ColourBlind),
    ];

    fn colours(self) -> &'static Colours {
        &COLOURS[self as usize]
    }

    pub fn tone(self, tone: Tone) -> Style {
        let colours = self.colours();
        match tone {
            Tone::Plain => Style::new(),
            Tone::Strong => STRONG,
            Tone::Dim => DIM,
            Tone::Field(index) => ink(colours.fields[index % 5]),
            Tone::Bad => ink(colours.bad).bold(),
            Tone::Warning => ink(colours.warning).bold(),
            Tone::Good => ink(colours.good).bold(),
        }
    }

    pub fn mojibake(self) -> Style {
        ink(self.colours().mojibake)
    }

    pub fn suspicious(self) -> Style {
        ink(self.colours().warning)
    }

    pub fn data(self) -> Style {
        ink(self.colours().data)
    }

    pub fn invalid(self) -> Style {
        ink_on(WHITE, self.colours().papers[0]).bold()
    }

    pub fn changed(self) -> Style {
        ink_on(BLACK, self.colours().papers[1])
    }

    pub fn matched(self) -> Style {
        ink_on(BLACK, self.colours().papers[2])
    }

    pub fn selected(self) -> Style {
        ink_on(WHITE, self.colours().papers[3])
    }
}
