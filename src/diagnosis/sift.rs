//! Cuts texts into lines, and tells which of them are suspects, on all cores.

use std::ops::Range;

use rayon::prelude::*;

use crate::mojibake::{Cue, Mesh, Signs, lines};

/// Fewer bytes are sifted in less time than it takes to hand them to a thread.
const BYTES_TO_A_TASK: usize = 32 << 10;

/// The column or JSON path whose cells are evidence for each other. Running text has none.
pub type Scope<'a> = Option<&'a str>;

/// A scope as a key. No column has the name that stands for none.
pub fn name_of(scope: Scope<'_>) -> &str {
    scope.unwrap_or(".")
}

/// Running text, or a cell, a string or another whole value. It may have line ends.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub text: &'a str,
    pub scope: Scope<'a>,
}

/// A line, or a piece of a long one, that has more than plain ASCII.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub scope: Scope<'a>,
    /// The index of its [`Text`], and its offset in that.
    pub owner: usize,
    pub start: usize,
    pub signs: Signs,
    /// Why it is a suspect, if it is one.
    pub cue: Option<Cue>,
}

impl Line<'_> {
    /// Whether it is a suspect, or may show that text was lost.
    pub fn needs_a_look(&self) -> bool {
        let shows_loss = || {
            self.text.contains(char::REPLACEMENT_CHARACTER)
                || self.text.matches('?').nth(1).is_some()
        };
        self.cue.is_some() || self.signs.may_have_lost && shows_loss()
    }
}

/// The lines of some texts, in order.
pub fn sift<'a>(texts: &[Text<'a>], mesh: Mesh) -> Vec<Line<'a>> {
    let sift_part = |found: &mut Vec<Line<'a>>, owner: usize, part: Range<usize>| {
        let Text { text, scope } = texts[owner];
        found.extend(lines(&text[part.clone()]).map(|range| {
            let start = part.start + range.start;
            let text = &text[start..part.start + range.end];
            let signs = Signs::of(text);
            Line { text, scope, owner, start, signs, cue: mesh.cue(text, signs) }
        }));
    };
    let size: usize = texts.iter().map(|it| it.text.len()).sum();
    if size < 2 * BYTES_TO_A_TASK {
        let mut found = Vec::new();
        (0..texts.len()).for_each(|owner| sift_part(&mut found, owner, 0..texts[owner].text.len()));
        return found;
    }
    let parts: Vec<_> = (0..texts.len())
        .flat_map(|owner| parts(texts[owner].text).map(move |it| (owner, it)))
        .collect();
    let tasks = parts.par_chunks(parts.len().div_ceil(size / BYTES_TO_A_TASK)).map(|task| {
        let mut found = Vec::new();
        task.iter().for_each(|(owner, part)| sift_part(&mut found, *owner, part.clone()));
        found
    });
    let found: Vec<_> = tasks.collect();
    let mut all = Vec::with_capacity(found.iter().map(Vec::len).sum());
    found.into_iter().for_each(|own| all.extend(own));
    all
}

/// A text in parts of whole lines, each enough for a task.
fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let from = bytes.len().min(start + BYTES_TO_A_TASK);
        // A NUL may be the other half of a line end in UTF-16.
        let mut ends = memchr::memchr_iter(b'\n', &bytes[from..]).map(|at| from + at + 1);
        let end = ends.find(|&end| bytes.get(end) != Some(&0)).unwrap_or(bytes.len());
        (start < end).then(|| std::mem::replace(&mut start, end)..end)
    })
}
