//! The scroll bar in the right gutter, tinted where in the whole input things lie.

use std::ops::Range;

use super::Viewport;
use super::layout::Layout;
use crate::explain::Tone;

use crate::scan::{Feature, MatchCounts};
use crate::tui::document::Document;
use crate::tui::paint::Canvas;

/// How many of a band's problems are looked at, to find one that is still open.
const PROBLEMS_TRIED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Match,
    Invalid,
    /// Any other problem.
    Problem,
}

/// One row of the overview.
#[derive(Clone, Copy)]
pub struct Band {
    pub mark: Option<Mark>,
    /// At or just before what it marks.
    pub offset: u64,
    is_on_screen: bool,
}

pub fn bands(
    layout: &Layout,
    doc: &Document,
    on_screen: &Range<u64>,
    counts: Option<&MatchCounts>,
) -> Vec<Band> {
    let overview = doc.analysis.census.overview();
    let most_important = |range: &Range<u64>| {
        let matched = counts.and_then(|counts| counts.first_within(range.clone()));
        if matched.is_some() || doc.is_binary() {
            return matched.map(|offset| (Mark::Match, offset));
        }
        let listed = || doc.open_problems(range, PROBLEMS_TRIED).first().map(|it| it.focus);
        match overview.within(range.clone()) {
            Some((Feature::Invalid, offset)) => Some((Mark::Invalid, offset)),
            Some((Feature::Mojibake, offset)) => Some((Mark::Problem, offset)),
            _ => listed().map(|offset| (Mark::Problem, offset)),
        }
    };
    let band = |row| {
        let range = layout.overview_range(row, doc.size());
        let found = if range.is_empty() { None } else { most_important(&range) };
        Band {
            mark: found.map(|it| it.0),
            offset: found.map_or(range.start, |it| it.1),
            is_on_screen: range.start < on_screen.end && on_screen.start < range.end,
        }
    };
    (0..layout.area.height).map(band).collect()
}

pub fn draw(view: &Viewport, canvas: &mut Canvas) {
    let (Some(x), theme) = (view.layout.overview_x(), canvas.theme) else { return };
    for (y, band) in (view.layout.area.y..).zip(&view.scene.overview) {
        let symbol = match (band.is_on_screen, band.mark) {
            (true, _) => '█',
            (false, Some(_)) => '▒',
            (false, None) => '░',
        };
        let tone = match band.mark {
            Some(Mark::Match) => Tone::Good,
            Some(Mark::Invalid) => Tone::Bad,
            Some(Mark::Problem) => Tone::Warning,
            None => Tone::Dim,
        };
        canvas.symbol(x, y, symbol, theme.tone(tone));
    }
}
