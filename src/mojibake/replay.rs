//! Undoing a chain that is given, not found.

use super::channel::chain::{Chain, Link, Loss};
use super::channel::edited::{Edited, GappedText};
use super::channel::sites::Undone;
use super::channel::{losses, wide};
use super::line::report_losses;
use super::repair::{Mended, Repair};
use super::score::extent;

impl Link {
    /// Undoes it wherever it can be undone; `None` if that is nowhere.
    pub(super) fn undo(self, seen: GappedText) -> Option<Edited> {
        let edited = match self {
            Self::Lost(Loss::Replaced) => losses::mark_debris(seen, true)?,
            Self::Lost(Loss::DebugFill) => losses::mark_fills(seen)?,
            Self::Lost(Loss::QuestionMarks) => return None,
            Self::Misread(mistake) if mistake.spares_ascii() => {
                let mut undone = Undone::default();
                undone.undo(seen, mistake);
                extent::choose_readings(&mut undone, seen.text, mistake);
                let mut chosen = undone.all();
                // Any `â` might be a quote whose other bytes were dropped. Beside sound text, or
                // with nothing whole to confirm it, that is still scored.
                if chosen.contains(&false) || undone.sites.iter().all(|site| site.trails == 0) {
                    let best = extent::choose_sites(&undone, seen.text);
                    for ((chosen, best), site) in chosen.iter_mut().zip(best).zip(&undone.sites) {
                        *chosen &= best || !site.is_conjecture();
                    }
                }
                undone.apply(seen, &chosen, mistake)
            }
            Self::Misread(mistake) => {
                let (repair, length) = wide::undo(seen.text, mistake, false)?;
                Edited::whole(length, repair)
            }
        };
        (edited.text != seen.text).then_some(edited)
    }
}

impl Chain {
    /// The repairs that undo it wherever it fits in a line.
    pub(crate) fn repairs(&self, line: &str) -> Vec<Repair> {
        let mut repairs = self.replay(line).repairs(1.0, &[]);
        if self.links.contains(&Link::Lost(Loss::QuestionMarks)) {
            report_losses(line, &mut repairs, true);
        }
        repairs
    }

    pub(super) fn replay(&self, text: &str) -> Mended {
        let mut mended = Mended::new(text);
        for &link in self.links.iter().rev() {
            if let Some(edited) = link.undo(mended.edited.gapped()) {
                mended.take(link, edited);
            }
        }
        mended
    }
}
