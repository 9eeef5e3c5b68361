//! Styles. Every state shows by its attributes too, so nothing is lost without colour.

use anstyle::Effects;
use ratatui::style::{Color, Modifier, Style};

use crate::explain::Tone;
use crate::explain::cells::Class;
use crate::theme::{self, Palette};
use crate::tui::shell::Settings;

/// Stands on the bytes of a character that its glyph does not cover. Text seldom holds one.
pub const FILLER: char = '╌';

#[derive(Clone, Copy)]
pub struct Theme {
    color: bool,
    palette: Palette,
    pub ascii: bool,
}

/// Why bytes stand out, least important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    None,
    /// A problem that is neither invalid nor garbled.
    Suspicious,
    Mojibake,
    /// Edited, and not yet saved.
    Changed,
    /// A search's match, or a difference from the other input.
    Match,
    Selection,
    /// The token under the cursor.
    Token,
    /// The cursor itself, in the focused pane.
    Cursor,
}

impl Theme {
    pub fn new(settings: Settings) -> Self {
        Self { color: settings.color, palette: settings.palette, ascii: settings.ascii }
    }

    fn adopt(self, style: anstyle::Style) -> Style {
        let index = |color| match color {
            Some(anstyle::Color::Ansi(color)) if self.color => Some(Color::Indexed(color as u8)),
            Some(anstyle::Color::Ansi256(color)) if self.color => Some(Color::Indexed(color.0)),
            _ => None,
        };
        let effects = [(Effects::BOLD, Modifier::BOLD), (Effects::DIMMED, Modifier::DIM)];
        let modifiers = effects.into_iter().filter(|pair| style.get_effects().contains(pair.0));
        let colors = Style {
            fg: index(style.get_fg_color()),
            bg: index(style.get_bg_color()),
            ..Style::new()
        };
        modifiers.fold(colors, |style, (_, modifier)| style.add_modifier(modifier))
    }

    pub fn tone(self, tone: Tone) -> Style {
        self.adopt(self.palette.tone(tone))
    }

    pub fn selected_entry(self) -> Style {
        self.tone(Tone::Strong).add_modifier(Modifier::REVERSED)
    }

    /// Binary data has no faults, so there colour tells the kinds of bytes apart.
    pub fn data(self, class: Class) -> Style {
        match class {
            Class::Odd | Class::Control => self.adopt(self.palette.data()),
            _ => self.bytes(class, Highlight::None),
        }
    }

    /// Sound text has no colour, which is kept for faults and the cursor.
    #[inline]
    pub fn bytes(self, class: Class, highlight: Highlight) -> Style {
        let mut style = match class {
            Class::Null | Class::Blank => self.adopt(theme::DIM),
            Class::Control => self.adopt(self.palette.suspicious()),
            Class::Invalid => self.adopt(self.palette.invalid()),
            Class::Ascii | Class::Even | Class::Odd | Class::Special => Style::new(),
        };
        let is_invalid = class == Class::Invalid;
        if is_invalid && !self.color {
            style = style.add_modifier(Modifier::UNDERLINED | Modifier::ITALIC);
        }
        let is_painted = self.color && !is_invalid;
        match highlight {
            Highlight::None => style,
            Highlight::Suspicious if is_painted => {
                self.adopt(self.palette.suspicious()).add_modifier(Modifier::UNDERLINED)
            }
            Highlight::Mojibake if is_painted => {
                self.adopt(self.palette.mojibake()).add_modifier(Modifier::UNDERLINED)
            }
            Highlight::Suspicious | Highlight::Mojibake => style.add_modifier(Modifier::UNDERLINED),
            Highlight::Changed if is_painted => self.adopt(self.palette.changed()),
            Highlight::Changed => style.add_modifier(Modifier::ITALIC | Modifier::BOLD),
            Highlight::Match if self.color => self.adopt(self.palette.matched()),
            Highlight::Match => style.add_modifier(Modifier::UNDERLINED | Modifier::BOLD),
            Highlight::Selection if self.color => self.adopt(self.palette.selected()),
            Highlight::Token if self.color => self.adopt(theme::TOKEN),
            Highlight::Selection | Highlight::Token => style.add_modifier(Modifier::REVERSED),
            // The same on any byte, so that it stands out among invalid ones too.
            Highlight::Cursor => self.selected_entry().add_modifier(Modifier::UNDERLINED),
        }
    }
}

/// What `--ascii` draws for one of the inspector's own symbols.
pub fn in_ascii(c: char) -> char {
    match c {
        '─' | '−' => '-',
        '│' => '|',
        '┌' | '┐' | '└' | '┘' | '├' | '┤' | '┬' | '┴' | '┼' | '✓' => '+',
        '░' => ':',
        '█' => '#',
        '×' => 'x',
        FILLER | '·' | '…' | '␀' => '.',
        '✗' | '▒' => '!',
        '→' | '▸' => '>',
        '←' | '◂' => '<',
        '↑' => '^',
        '↓' => 'v',
        '¦' => '|',
        '␊' | '␤' => '$',
        '␁'..='␟' | '␡' | '⌧' | '⎋' => '^',
        '␣' => '_',
        '◌' | '⌀' | '⇄' | '◐' => '~',
        '✎' => '*',
        '▯' | '\u{FFFD}' => '?',
        other => other,
    }
}
