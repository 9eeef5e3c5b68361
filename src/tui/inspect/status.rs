//! The first line: what is open, how it is read, and where the cursor is.

use indicatif::HumanBytes;
use ratatui::layout::Rect;

use crate::explain::{Row, Tone};
use crate::source::Arrival;
use crate::tui::document::Document;
use crate::tui::paint::{Canvas, cut_start, width};
use crate::tui::search::Search;
use crate::tui::viewport::Viewport;
use crate::tui::words::{self, say};

/// The name gives way to the facts, down to this.
const SHORTEST_NAME: u16 = 12;

/// Which facts go first when the line is short.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Aside,
    Useful,
    Vital,
}

/// The one count of problems: of the list if there is one, else of what the quick pass has found.
fn problems(doc: &Document) -> Option<(String, Tone, Rank)> {
    let (analysis, invalid) = (&doc.analysis, doc.analysis.census.invalid());
    let (listed, more) = (doc.listing.count(), if doc.listing.is_running() { "…" } else { "" });
    let progress = words::percent_done(analysis.census.reached(), doc.size());
    let counted = say!("count-invalid-sequences", invalid);
    Some(match &doc.listing.list {
        _ if doc.is_binary() => return None,
        Some(list) if listed > 0 && doc.open_count() == listed => {
            let text = say!("status-problems", listed, causes = list.cause_count());
            (text + more, Tone::Warning, Rank::Useful)
        }
        // The list knows nothing of what has been typed, but the quick pass does.
        Some(_)
            if doc.open_count() == 0
                && invalid > 0
                && doc.listing.is_finished()
                && !analysis.is_counting() =>
        {
            (counted, Tone::Bad, Rank::Useful)
        }
        Some(_) if doc.open_count() > 0 => {
            (say!("status-left", left = doc.open_count(), listed), Tone::Warning, Rank::Useful)
        }
        Some(_) if listed > 0 => (say!("status-none-left"), Tone::Plain, Rank::Useful),
        Some(_) if doc.listing.is_finished() => (say!("status-none"), Tone::Plain, Rank::Aside),
        _ if doc.awaits_list() => (say!("looking"), Tone::Dim, Rank::Aside),
        _ => {
            let (tone, rank) =
                if invalid > 0 { (Tone::Bad, Rank::Useful) } else { (Tone::Plain, Rank::Aside) };
            match analysis.is_counting() {
                _ if analysis.is_cancelled => {
                    (say!("status-stopped", counted, progress), tone, rank)
                }
                _ if invalid == 0 && analysis.has_mojibake => {
                    (say!("colour-mojibake"), Tone::Warning, Rank::Useful)
                }
                true => (format!("{counted}… {progress}%"), tone, rank),
                false => (counted, tone, rank),
            }
        }
    })
}

fn facts(doc: &Document, view: &Viewport, search: &Search) -> Vec<(String, Tone, Rank)> {
    let size = HumanBytes(doc.size() + doc.skipped).to_string();
    let mut facts = vec![match doc.source().arrival() {
        Arrival::Complete => (size, Tone::Plain, Rank::Aside),
        Arrival::Arriving => (say!("status-arriving", size), Tone::Warning, Rank::Vital),
        Arrival::Capped => (say!("status-capped", size), Tone::Warning, Rank::Vital),
        Arrival::Failed(error) => (say!("status-failed", size, error), Tone::Bad, Rank::Vital),
    }];
    facts.push((format!("{} ({})", doc.encoding(), doc.why()), Tone::Plain, Rank::Vital));
    facts.extend(problems(doc));
    let mut add = |text: Option<String>, tone, rank| facts.extend(text.map(|it| (it, tone, rank)));
    add(
        (doc.skipped > 0).then(|| say!("status-skipped", offset = doc.skipped)),
        Tone::Warning,
        Rank::Vital,
    );
    add(
        view.scene.is_provisional().then(|| say!("status-provisional")),
        Tone::Warning,
        Rank::Vital,
    );
    let records = doc.analysis.records.as_ref().map(|records| match view.columns() {
        Some(length) => say!("status-records", length = usize::from(length)),
        None => say!("status-records-suggested", length = records.length.to_string()),
    });
    let packed = doc.container.as_ref().map(|it| say!("status-unpacked", kind = it.name()));
    add(packed, Tone::Plain, Rank::Aside);
    add(records, Tone::Plain, Rank::Useful);
    add(doc.is_unsaved().then(|| say!("status-edited")), Tone::Good, Rank::Vital);
    add(search.summary(view.cursor), Tone::Strong, Rank::Vital);
    let selected = view.scene.selection.as_ref().map(|range| words::bytes(range.end - range.start));
    add(selected.map(|size| say!("status-selected", size)), Tone::Strong, Rank::Vital);
    facts
}

pub fn draw(canvas: &mut Canvas, area: Rect, doc: &Document, view: &Viewport, search: &Search) {
    let mut facts = facts(doc, view, search);
    let width_of =
        |facts: &[(String, Tone, Rank)]| facts.iter().map(|it| 3 + width(&it.0)).sum::<u16>();
    let line = view.scene.position.map_or("…".to_owned(), |position| position.to_string());
    let offset = format!("  0x{:X}", view.cursor + doc.skipped);
    let places = match doc.is_binary() {
        true => [format!("{offset} · {} ", view.cursor + doc.skipped), offset],
        false => [
            format!("{offset} · {} ", say!("status-line", line = &line)),
            format!("{offset} {line}"),
        ],
    };

    let name_width = 1 + width(&doc.name).min(SHORTEST_NAME);
    let fits = |facts: &[_], place: &str| name_width + width_of(facts) + width(place) <= area.width;
    while !fits(&facts, &places[1]) {
        let least =
            facts.iter().enumerate().filter(|it| it.1.2 < Rank::Vital).min_by_key(|it| it.1.2);
        let Some((index, _)) = least else { break };
        facts.remove(index);
    }
    let place = places.iter().find(|place| fits(&facts, place)).unwrap_or(&places[1]);
    let limit = area.width.saturating_sub(width(place));

    // The end of a path tells more than its start.
    let name = cut_start(&doc.name, limit.saturating_sub(1 + width_of(&facts)).max(SHORTEST_NAME));
    let named = Row::default().with(name, Tone::Strong);
    let row = facts.into_iter().fold(named, |row, it| row.with(" · ", Tone::Dim).with(it.0, it.1));
    canvas.line(1, area.y, limit, &row);
    canvas.text(limit, area.y, area.width, place, canvas.theme.tone(Tone::Plain));
}
