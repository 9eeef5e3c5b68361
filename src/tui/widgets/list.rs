//! The selected entry of a list of any length, and the part of the list that is in view.

use std::ops::Range;

use crossterm::event::{KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;

use crate::explain::Tone;
use crate::tui::keymap::{Keymap, bind, typed_char};
use crate::tui::paint::Canvas;

#[derive(Clone, Copy)]
pub enum Move {
    Down,
    Up,
    PageDown,
    PageUp,
    First,
    Last,
}

pub const KEYS: Keymap<Move> = Keymap {
    title: "title-list",
    beneath: None,
    bindings: &[
        bind("down", "↓ j", Move::Down),
        bind("up", "↑ k", Move::Up),
        bind("page-down", "PgDn Ctrl-F", Move::PageDown),
        bind("page-up", "PgUp Ctrl-B", Move::PageUp),
        bind("start", "Home g", Move::First),
        bind("end", "End G", Move::Last),
    ],
};

#[derive(Clone, Default)]
pub struct ListCursor {
    pub selected: usize,
    count: usize,
    first: usize,
    area: Rect,
    /// Of the entries in view.
    heights: Vec<u16>,
}

impl ListCursor {
    /// Lays the list out, with the selected entry in view.
    pub fn arrange(&mut self, count: usize, area: Rect, entry_height: u16) {
        self.arrange_by(count, area, |_| entry_height);
    }

    /// The same, for entries of different heights. Only those near the selection are asked about.
    pub fn arrange_by(
        &mut self,
        count: usize,
        area: Rect,
        mut height_of: impl FnMut(usize) -> u16,
    ) {
        (self.count, self.area) = (count, area);
        self.selected = self.selected.min(count.saturating_sub(1));
        // The heights of as many entries as fit, and of one at least.
        let mut fitting = |indices: &mut dyn Iterator<Item = usize>| {
            let (mut heights, mut used) = (Vec::new(), 0u16);
            for height in indices.map(|index| height_of(index).max(1)) {
                used = used.saturating_add(height);
                if used > area.height && !heights.is_empty() {
                    break;
                }
                heights.push(height);
            }
            heights
        };
        let end = count.min(self.selected + 1);
        let earliest = end - fitting(&mut (0..end).rev()).len();
        self.first = self.first.clamp(earliest, self.selected);
        if self.first + usize::from(area.height) > count {
            self.first = self.first.min(count - fitting(&mut (0..count).rev()).len());
        }
        self.heights = fitting(&mut (self.first..count));
    }

    fn room(&self) -> usize {
        self.heights.len().max(1)
    }

    pub fn visible(&self) -> Range<usize> {
        self.first..self.first + self.heights.len()
    }

    /// Each entry in view, with its lines on the screen.
    pub fn places(&self) -> impl Iterator<Item = (usize, Rect)> + use<> {
        let (area, mut next_y) = (self.area, self.area.y);
        let place = move |height: u16| {
            let y = next_y;
            next_y = y.saturating_add(height);
            Rect { y, height: height.min(area.bottom().saturating_sub(y)), ..area }
        };
        self.visible().zip(self.heights.clone().into_iter().map(place)).filter(|it| it.1.height > 0)
    }

    /// True if the key is one that moves.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        KEYS.action(key).map(|movement| self.go(movement)).is_some()
    }

    /// The same, where letters are typed into a filter.
    pub fn press_unless_typed(&mut self, key: KeyEvent) -> bool {
        typed_char(key).is_none() && self.press(key)
    }

    pub fn go(&mut self, movement: Move) {
        let target = match movement {
            Move::Down => self.selected + 1,
            Move::Up => self.selected.saturating_sub(1),
            Move::PageDown => self.selected + self.room(),
            Move::PageUp => self.selected.saturating_sub(self.room()),
            Move::First => 0,
            Move::Last => self.count,
        };
        self.selected = target.min(self.count.saturating_sub(1));
    }

    /// The wheel moves, and a click selects. True for a click on an entry.
    pub fn mouse(&mut self, event: MouseEvent) -> bool {
        match event.kind {
            MouseEventKind::ScrollDown => self.go(Move::Down),
            MouseEventKind::ScrollUp => self.go(Move::Up),
            MouseEventKind::Down(MouseButton::Left) => {
                let at = (event.column, event.row).into();
                let clicked = self.places().find(|(_, place)| place.contains(at));
                return clicked.map(|(index, _)| self.selected = index).is_some();
            }
            _ => {}
        }
        false
    }

    /// Writes the first column of an entry, and returns where the next one starts.
    pub fn draw_name(&self, canvas: &mut Canvas, index: usize, place: Rect, name: &str) -> u16 {
        let (marker, style) = if index == self.selected {
            ('▸', canvas.theme.selected_entry())
        } else {
            (' ', canvas.theme.tone(Tone::Plain))
        };
        canvas.fit(place.x, place.y, place.right(), &format!("{marker}{name} "), style) + 1
    }
}
