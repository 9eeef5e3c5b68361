//! Undoing a chain that is given, not found.

use super::judge::{Choice, Edited};
use super::line::Mended;
use super::undo::Undone;
use super::{Chain, Link, whole};

impl Link {
    /// Undoes it wherever it can be undone; `None` if that is nowhere.
    pub(super) fn undo(self, text: &str) -> Option<Edited> {
        let edited = match self {
            Self::Lost(loss) => loss.mark(text, true)?,
            Self::Misread(mistake) if mistake.spares_ascii() => {
                let mut undone = Undone::default();
                undone.undo(text, mistake);
                let choice = Choice::new(text, &undone, mistake);
                let mut chosen = choice.all();
                // Any `é` might be a sequence whose end was dropped, so ruins are still judged.
                if chosen.contains(&false) {
                    chosen.iter_mut().zip(choice.best()).for_each(|(chosen, best)| *chosen |= best);
                }
                choice.apply(&chosen)
            }
            Self::Misread(mistake) => {
                let (repair, length) = whole::undo(text, mistake, false)?;
                Edited::whole(length, repair)
            }
        };
        (edited.text != text).then_some(edited)
    }
}

impl Chain {
    pub(super) fn replay(&self, text: &str) -> Mended {
        let mut mended = Mended { text: text.to_owned(), is_sure: true, ..Mended::default() };
        for &link in self.0.iter().rev() {
            if let Some(edited) = link.undo(&mended.text) {
                mended.apply(link, edited);
            }
        }
        mended
    }
}
