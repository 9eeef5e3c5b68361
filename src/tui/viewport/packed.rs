//! Packed decimals in the reading view, where each is shown as its number.

use std::io;

use super::Viewport;
use super::flow::{Cluster, Line};
use crate::explain::cells::Class;
use crate::tui::document::Document;
use crate::workbench::records::unpacked;

impl Viewport {
    /// The line with one cluster for each packed field.
    pub(super) fn with_numbers(&self, mut line: Line, doc: &Document) -> io::Result<Line> {
        let whole = line.range();
        for field in doc.packed_within(&whole).into_iter().filter(|_| self.is_reading) {
            let number =
                unpacked(&doc.source().read(field.start, (field.end - field.start) as usize)?);
            let is_within = whole.start <= field.start && field.end <= whole.end;
            let Some(number) = number.filter(|_| is_within) else { continue };
            let [first, end] = [field.start, field.end]
                .map(|offset| line.clusters.partition_point(|it| it.range.start < offset));
            let text = line.text.len()..line.text.len() + number.len();
            line.text += &number;
            let cluster =
                Cluster { range: field, text, width: number.len() as u16, class: Class::Special };
            line.clusters.splice(first..end, [cluster]);
        }
        Ok(line)
    }
}
