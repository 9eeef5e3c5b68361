//! Remembers yes-or-no answers about texts, for all threads and in fixed memory.

use std::sync::atomic::{AtomicU64, Ordering};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const SLOTS: usize = 1 << 17;

/// Each slot has a hash, with the answer in its lowest bit. A newer text takes an older one's slot.
static ANSWERS: [AtomicU64; SLOTS] = [const { AtomicU64::new(0) }; SLOTS];

/// `answer` must depend on nothing but `question` and `text`.
#[inline]
pub fn remembered(question: u64, text: &str, answer: impl FnOnce() -> bool) -> bool {
    let hash = xxh3_64_with_seed(text.as_bytes(), question) & !1;
    let slot = &ANSWERS[(hash >> 1) as usize % SLOTS];
    match slot.load(Ordering::Relaxed) {
        known if known & !1 == hash => known & 1 == 1,
        _ => {
            let answer = answer();
            slot.store(hash | u64::from(answer), Ordering::Relaxed);
            answer
        }
    }
}
