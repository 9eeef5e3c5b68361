//! Work off the interface's thread. Whoever starts a task holds it, and takes its result.

use std::cell::Cell;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use crossterm::event::Event;

use super::preferences::LOCALE;
use crate::scan::Watch;

/// Everything that wakes the interface.
pub enum Message {
    Input(Event),
    TaskEnded,
    /// More of a pipe is there.
    Arrived,
    #[cfg(unix)]
    Suspend,
    InputFailed(io::Error),
}

/// What a result is about. It counts only while its document is still at that revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub document: u64,
    pub revision: u64,
}

impl Tag {
    /// For a result that holds under any edits. Its task is dropped when it no longer does.
    pub const LASTING: Self = Self { document: 0, revision: 0 };
}

pub struct Workers {
    inbox: Sender<Message>,
    /// Tasks whose [`Message::TaskEnded`] is still to come.
    running: Cell<usize>,
}

impl Workers {
    pub fn new(inbox: Sender<Message>) -> Self {
        Self { inbox, running: Cell::new(0) }
    }

    pub fn are_busy(&self) -> bool {
        self.running.get() > 0
    }

    pub fn note_ended(&self) {
        self.running.set(self.running.get() - 1);
    }

    pub fn start<T: Send + 'static>(
        &self,
        tag: Tag,
        work: impl FnOnce(&Watch) -> io::Result<T> + Send + 'static,
    ) -> Task<T> {
        let (watch, inbox) = (Arc::<Watch>::default(), self.inbox.clone());
        let (sender, result) = mpsc::channel();
        let task = Task(Some(Running { tag, watch: watch.clone(), result }));
        self.running.set(self.running.get() + 1);
        let locale = LOCALE.get();
        std::thread::spawn(move || {
            LOCALE.set(locale);
            // The task may have been dropped, and the interface may have quit.
            let _ = sender.send(work(&watch));
            let _ = inbox.send(Message::TaskEnded);
        });
        task
    }
}

struct Running<T> {
    tag: Tag,
    watch: Arc<Watch>,
    result: Receiver<io::Result<T>>,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.watch.cancel();
    }
}

/// Work under way, or none. Dropping or replacing it cancels the work.
pub struct Task<T>(Option<Running<T>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Task<T> {
    /// True until the result has been taken.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Asks the work to stop. Its result still comes.
    pub fn cancel(&self) {
        self.0.iter().for_each(|running| running.watch.cancel());
    }

    /// Bytes gone through so far.
    pub fn done(&self) -> u64 {
        self.0.as_ref().map_or(0, |running| running.watch.done())
    }

    /// The result, once. A task that is not about `current` is cancelled and gives none.
    pub fn take(&mut self, current: Tag) -> io::Result<Option<T>> {
        self.0.take_if(|running| running.tag != current);
        let result = self.0.as_ref().and_then(|running| running.result.try_recv().ok());
        self.0.take_if(|_| result.is_some());
        result.transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_for_an_earlier_revision_is_dropped() {
        let (inbox, messages) = mpsc::channel();
        let (workers, tag) = (Workers::new(inbox), Tag { document: 1, revision: 1 });
        let [mut fresh, mut stale] = [1, 2].map(|value| workers.start(tag, move |_| Ok(value)));
        messages.iter().take(2).for_each(|_| workers.note_ended());
        assert_eq!(fresh.take(tag).unwrap(), Some(1));
        assert_eq!(stale.take(Tag { revision: 2, ..tag }).unwrap(), None);
        assert!(!fresh.is_running() && !stale.is_running() && !workers.are_busy());
    }
}
