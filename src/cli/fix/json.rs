//! `fix --json` and `fix --edits`.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::cli::output::{write_json, write_json_value};
use crate::encoding::Encoding;
use crate::fix::{Block, Cause, Edit, Summary};

/// For one input; all are counted.
const MOST_REPAIRS: usize = 1000;

#[derive(Serialize)]
struct EditRow<'a> {
    path: Option<&'a str>,
    #[serde(flatten)]
    edit: &'a Edit,
}

pub fn write_edits(path: Option<&str>, block: &Block, out: &mut impl Write) -> io::Result<()> {
    block.edits.iter().try_for_each(|edit| write_json(out, &EditRow { path, edit }))
}

/// One object for an input. It is written in pieces, so that a text of any size is one value.
pub struct Report {
    /// What goes before the first text: an input that is refused prints nothing.
    opening: Vec<u8>,
    repairs: Vec<serde_json::Value>,
}

impl Report {
    pub fn new(path: Option<&str>) -> io::Result<Self> {
        let mut opening = Vec::from(*b"{\"path\":");
        write_json_value(&mut opening, &path)?;
        opening.extend(b",\"text\":\"");
        Ok(Self { opening, repairs: Vec::new() })
    }

    pub fn add(&mut self, block: &Block, out: &mut impl Write) -> io::Result<()> {
        let room = MOST_REPAIRS - self.repairs.len();
        self.repairs.extend(block.edits.iter().filter_map(repair).take(room));
        let (mut bytes, mut quoted) = (Vec::new(), Vec::new());
        block.write_to(&mut bytes)?;
        let text = match block.target {
            Encoding::UTF_8 => String::from_utf8_lossy(&bytes),
            other => other.decode(&bytes).into(),
        };
        write_json_value(&mut quoted, &text)?;
        out.write_all(&std::mem::take(&mut self.opening))?;
        out.write_all(&quoted[1..quoted.len() - 1])
    }

    /// There is no summary of an input that could not be read to its end.
    pub fn finish(&self, summary: Option<&Summary>, out: &mut impl Write) -> io::Result<()> {
        let Some(summary) = summary else {
            return out.write_all(if self.opening.is_empty() {
                b"\",\"incomplete\":true}\n"
            } else {
                b""
            });
        };
        let rest = json!({
            "changed": summary.changed,
            "lossy": summary.lossy,
            "encodings": summary.encodings.iter().map(|it| it.name()).collect::<Vec<_>>(),
            "causes": summary.causes.0,
            "repair_count": summary.repairs,
            "repairs": self.repairs,
            "doubtful_count": summary.doubtful,
            "restorable": summary.restorable,
        });
        let mut closing = Vec::new();
        write_json(&mut closing, &rest)?;
        out.write_all(&[&self.opening, &b"\","[..], &closing[1..]].concat())
    }
}

/// Its offset and length count in the decoded text.
fn repair(edit: &Edit) -> Option<serde_json::Value> {
    let Cause::Mojibake(chain) = &edit.cause else { return None };
    edit.applied.then(|| {
        json!({
            "offset": edit.text_offset,
            "length": edit.seen.len(),
            "line": edit.line,
            "column": edit.column,
            "chain": chain.to_string(),
            "lossy": edit.lossy,
            "message": chain.sentence(),
            "confidence": edit.confidence,
            "field": edit.field,
        })
    })
}
