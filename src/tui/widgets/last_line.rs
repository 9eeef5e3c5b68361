//! The last line: a prompt, progress or the keys that matter now, and above it any notice.

use ratatui::layout::Rect;

use super::Editor;
use crate::explain::{Row, Tone};
use crate::tui::keymap::Hint;
use crate::tui::paint::{Canvas, row_width, wrap};
use crate::tui::words;

const MOST_NOTICE_LINES: usize = 3;

/// How far some work has come, in bytes or files.
#[derive(Clone, Copy)]
pub struct Progress {
    pub done: u64,
    /// 0 if unknown.
    pub total: u64,
}

#[derive(Default)]
pub struct LastLine<'a> {
    /// What is asked, or what is going on.
    pub label: Row,
    pub editor: Option<&'a Editor>,
    pub hints: Vec<Hint>,
}

impl<'a> LastLine<'a> {
    pub fn hints(hints: Vec<Hint>) -> Self {
        Self { hints, ..Self::default() }
    }

    pub fn prompt(label: String, editor: &'a Editor, hints: Vec<Hint>) -> Self {
        Self { label: Row::default().with(label + " ", Tone::Strong), editor: Some(editor), hints }
    }

    pub fn waiting(label: String, Progress { done, total }: Progress) -> Self {
        let share = (total > 0).then(|| format!(" {}%", words::percent_done(done, total)));
        let label = Row::default().plain(format!("{label}…{}", share.unwrap_or_default()));
        Self { label, editor: None, hints: super::common_keys::WAITING.hints() }
    }

    pub fn draw(mut self, canvas: &mut Canvas, notice: Option<&(String, Tone)>) {
        let screen = canvas.buffer.area;
        let Some(y) = screen.height.checked_sub(1).filter(|&y| y > 0) else { return };
        let is_asking = !self.label.spans.is_empty();
        if let Some((text, tone)) = notice {
            // A notice takes the place of hints, but never hides what is being typed.
            draw_notice(canvas, text, *tone, if is_asking { y } else { y + 1 });
            if !is_asking {
                return;
            }
        }
        let mut x = canvas.line(1, y, screen.width, &self.label);
        if let Some(editor) = self.editor {
            x = editor.draw(canvas, x, y, screen.width);
        }
        let x = if is_asking { x + 2 } else { x };
        let room = screen.width.saturating_sub(x);
        // The last two lead to the help and the way out, so those before them go first.
        while row_width(&hint_row(&self.hints)) > room {
            self.hints.remove(self.hints.len().saturating_sub(3));
        }
        let hints = hint_row(&self.hints);
        let at_right = screen.width.saturating_sub(row_width(&hints) + 1).max(x);
        canvas.line(if self.editor.is_some() { at_right } else { x }, y, screen.width, &hints);
    }
}

/// It grows upwards from above `bottom`.
fn draw_notice(canvas: &mut Canvas, text: &str, tone: Tone, bottom: u16) {
    let (row, width) = (Row::default().with(text, tone), canvas.buffer.area.width);
    let room = width.saturating_sub(1);
    let height = (wrap(&row, room).len().min(MOST_NOTICE_LINES) as u16).min(bottom.div_ceil(5));
    canvas.clear(Rect::new(0, bottom - height, width, height));
    canvas.paragraphs(Rect::new(1, bottom - height, room, height), &[row]);
}

fn hint_row(hints: &[Hint]) -> Row {
    hints.iter().fold(Row::default(), |row, hint| {
        let gap = if row.spans.is_empty() { "" } else { "  " };
        row.plain(gap).with(hint.keys, Tone::Strong).with(format!(" {}", hint.meaning), Tone::Dim)
    })
}
