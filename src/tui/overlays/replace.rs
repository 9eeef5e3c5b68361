//! `:s/OLD/NEW/`, which replaces every match in the selection, else in the whole input.

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use ratatui::layout::Rect;

use super::{Context, Overlay, Reply};
use crate::scan::{Case, Pattern};
use crate::source::literal;
use crate::tui::document::Document;
use crate::tui::keymap::plain_key;
use crate::tui::tasks::Task;
use crate::tui::widgets::{LastLine, Progress};
use crate::tui::words::say;
use crate::workbench::replace::{ReplaceAll, Replacement, Splicer};

pub struct Replace {
    old: String,
    task: Task<Splicer>,
}

/// OLD, NEW and the flags. The first character divides them, and a backslash escapes it.
fn parts(command: &str) -> Option<[String; 3]> {
    let mut chars = command.chars();
    let divider = chars.next().filter(|&c| plain_key(c).is_ascii_punctuation() && c != '\\')?;
    let (mut parts, mut index) = (<[String; 3]>::default(), 0);
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            _ if c == divider => index += 1,
            (_, Some(next)) if next == divider => parts.get_mut(index)?.push(next),
            (_, next) => parts.get_mut(index)?.extend([c].into_iter().chain(next)),
        }
    }
    (1..3).contains(&index).then_some(parts)
}

/// With `\n`, `\r`, `\t` and `\\` as in most languages. Any other backslash stays.
fn unescaped(text: &str) -> String {
    let piece = |piece: &str| piece.replace(r"\n", "\n").replace(r"\r", "\r").replace(r"\t", "\t");
    text.split(r"\\").map(piece).collect::<Vec<_>>().join(r"\")
}

impl Replace {
    /// `command` is what follows the `s`.
    pub fn start(command: &str, cx: &mut Context) -> Result<Self> {
        let usage = || say!("replace-usage");
        let [old, new, flags] = parts(command).with_context(usage)?;
        // Vim's g asks for what is done anyway.
        ensure!(flags.trim().chars().all(|flag| "rxig".contains(flag)), usage());
        let case = if flags.contains('i') { Case::Folded } else { Case::Exact };
        let text = Replacement::Text(unescaped(&new));
        let (pattern, replacement) = if flags.contains('x') {
            (
                Pattern::bytes(literal::hex_pattern(&old)?)?,
                Replacement::Bytes(literal::hex_bytes(&new)?),
            )
        } else if flags.contains('r') {
            (Pattern::regex(&old, case)?, text)
        } else {
            (Pattern::text(&unescaped(&old), cx.doc.encoding(), case)?, text)
        };
        let within = cx.view.scene.selection.clone().unwrap_or(0..cx.doc.size());
        let job = ReplaceAll {
            pattern: Arc::new(pattern),
            replacement,
            within,
            keeps_length: cx.doc.has_fixed_offsets(),
        };
        let (atlas, splicer) =
            (cx.doc.analysis.atlas.clone(), Splicer::new(cx.doc.version(), cx.doc.skipped));
        Ok(Self {
            old,
            task: cx
                .shell
                .workers
                .start(cx.doc.tag(), move |watch| job.run(&atlas, splicer, watch)),
        })
    }
}

impl Overlay for Replace {
    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        let Some(Splicer { version, count, .. }) = self.task.take(cx.doc.tag())? else {
            ensure!(self.task.is_running(), say!("replace-overtaken"));
            return Ok(Reply::Stay);
        };
        ensure!(count > 0, say!("replace-none", old = &self.old));
        cx.view.anchor = None;
        cx.view.jump(version.place.saturating_sub(cx.doc.skipped));
        cx.doc.change(version)?;
        cx.shell.tell(say!("replace-done", key "undo", key "save", count));
        Ok(Reply::Close)
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        LastLine::waiting(
            say!("waiting-replace"),
            Progress { done: self.task.done(), total: doc.size() },
        )
    }

    fn is_waiting(&self) -> bool {
        true
    }
}
