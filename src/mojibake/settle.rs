//! A repair alters the evidence for the other lines, so once in a while another pass finds more.

use super::Chain;
use super::repairer::{Repair, Repairer};

const MOST_PASSES: usize = 8;

/// Repairs `repaired`, which one pass made of `text`, until nothing changes. What that finds is
/// reported by whole lines, since only they keep their place from pass to pass.
pub fn settle(text: &str, repaired: &mut String, report: &mut dyn FnMut(Repair)) {
    let mut found: Vec<(u64, Chain)> = Vec::new();
    for _ in 1..MOST_PASSES {
        let given = std::mem::take(repaired);
        Repairer::default().repair(&given, false, repaired, &mut |repair| {
            if repair.seen != repair.repaired {
                found.push((repair.line, repair.chain.clone()));
            }
        });
        if *repaired == given {
            break;
        }
    }
    for (line, chain) in &found {
        let ((offset, seen), (_, repaired)) = (nth_line(text, *line), nth_line(repaired, *line));
        report(Repair { offset: offset as u64, line: *line, column: 1, seen, repaired, chain });
    }
}

/// A line's offset and text, counting from 1; the last line if there are fewer.
fn nth_line(text: &str, line: u64) -> (usize, &str) {
    let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    let start = ends.take(line as usize - 1).last().map_or(0, |(at, _)| at + 1);
    (start, text[start..].split(['\n', '\r']).next().unwrap_or_default())
}
