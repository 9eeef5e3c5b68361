//! Where the parts of the page go. Neighbouring frames share a border, and an absent one is empty.

use ratatui::layout::Rect;

use super::{Panes, lessons};
use crate::tui::overlays::Place;
use crate::tui::paint::split_below;

use crate::tui::viewport::natural_width;

const NARROWEST_SIDE: u16 = 36;
/// Rows get 32 bytes only if the side panel keeps this much.
const ROOMY_SIDE: u16 = 48;

/// A lower frame under this height is no place for a list.
const LOWEST_LIST: u16 = 5;

#[derive(Clone, Copy, Default)]
pub struct Regions {
    pub status: Rect,
    pub lesson: Rect,
    /// All frames together.
    pub body: Rect,
    pub view: Rect,
    pub bits: Rect,
    pub side: Rect,
    pub overlay: Rect,
}

impl Regions {
    pub(super) fn new(
        area: Rect,
        panes: &Panes,

        place: Option<Place>,
        has_bits: bool,
        has_lesson: bool,
    ) -> Self {
        let status = Rect { height: area.height.min(1), ..area };
        let lesson_height = if has_lesson && area.height >= 12 { lessons::HEIGHT } else { 0 };
        let lesson = Rect { y: status.bottom(), height: lesson_height, ..area };
        let body = Rect { y: lesson.bottom(), height: area.bottom() - lesson.bottom(), ..area };

        let width_for = |columns| natural_width(&panes.doc, columns);
        let roomy = if area.width >= width_for(32) + ROOMY_SIDE { 32 } else { 16 };
        let main_width = width_for(panes.view.columns().unwrap_or(roomy));
        // Flowing text has a use for any width.
        let wants_side = !panes.view.is_reading || place == Some(Place::Panel);
        let has_side = wants_side && area.width >= main_width + NARROWEST_SIDE;
        let main = Rect { width: if has_side { main_width } else { body.width }, ..body };
        let mut side = match has_side {
            true => Rect { x: main.right() - 1, width: body.width - main.width + 1, ..body },
            false => Rect::default(),
        };

        let is_below = matches!(place, Some(Place::Lower | Place::Wide))
            || place == Some(Place::Panel) && !has_side;
        let lower_height = match body.height {
            _ if !has_bits && !is_below => 0,
            // The panes keep a third of the height.
            18.. if place == Some(Place::Wide) => body.height - (body.height / 3).max(5) + 1,
            34.. => 15,
            18.. => 12,
            8.. => (body.height - 3) / 2 + 2,
            _ => 0,
        };
        let (view, mut bits) = split_below(main, lower_height);
        let overlay = match place {
            Some(Place::Panel) if has_side => std::mem::take(&mut side),
            Some(Place::Wide) if lower_height >= LOWEST_LIST => {
                side.height = side.height.min(view.height);
                Rect { width: body.width, ..std::mem::take(&mut bits) }
            }
            _ if is_below && lower_height >= LOWEST_LIST => std::mem::take(&mut bits),
            Some(Place::Line) | None => Rect::default(),
            Some(_) => {
                (bits, side) = Default::default();
                body
            }
        };
        Self { status, lesson, body, view, bits, side, overlay }
    }
}
