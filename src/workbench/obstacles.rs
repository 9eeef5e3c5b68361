//! What would stop a conversion: invalid bytes, and characters that the target lacks.

use std::io;
use std::ops::{ControlFlow, Range};

use super::accept::{lacking, spell_within};
use super::replace::Splicer;
use crate::encoding::{Encoder, Encoding, Group};
use crate::messages::Phrase;
use crate::scan::{Atlas, Chunk, Start, Watch, for_each_chunk};

#[derive(Default)]
pub struct Obstacles {
    pub invalid: u64,
    pub lacking: u64,
    /// The first one's offset, its line, and what is wrong with it.
    pub first: Option<(u64, Option<u64>, Phrase)>,
}

/// Its bytes, and whether they are invalid.
type Obstacle = (Range<u64>, bool);

impl Obstacles {
    pub fn find(atlas: &Atlas, target: Encoding, watch: &Watch) -> io::Result<Self> {
        let (mut found, mut first) = (Self::default(), None);
        for_each(atlas, target, watch, |(range, is_invalid)| {
            *(if is_invalid { &mut found.invalid } else { &mut found.lacking }) += 1;
            first.get_or_insert(range.start);
            Ok(())
        })?;
        if let Some(offset) = first {
            atlas.chart(offset, watch)?;
            let (window, line) =
                (atlas.window(offset..offset + 1)?, atlas.position(offset)?.map(|it| it.line()));
            let why = window.chunk().tokens().next().and_then(|token| {
                let lack = || target.encode(&token.chars().collect::<String>()).err().map(lacking);
                window.chunk().subject(token).fault().map(|fault| fault.phrase).or_else(lack)
            });
            found.first = Some((offset, line, why.unwrap_or_default()));
        }
        Ok(found)
    }

    /// Writes U+FFFD for each, or `?` where either encoding lacks that.
    pub fn replace(
        atlas: &Atlas,
        target: Encoding,
        mut splicer: Splicer,
        watch: &Watch,
    ) -> io::Result<Splicer> {
        let has_mark = [atlas.encoding(), target].iter().all(|it| it.encode("\u{FFFD}").is_ok());
        let mark = if has_mark { "\u{FFFD}" } else { "?" };
        for_each(atlas, target, watch, |(range, _)| {
            let bytes = spell_within(mark, &range, atlas)?;
            splicer.push(range, &bytes)
        })?;
        splicer.version.is_lossy = true;
        Ok(splicer)
    }
}

fn for_each(
    atlas: &Atlas,
    target: Encoding,
    watch: &Watch,
    mut take: impl FnMut(Obstacle) -> Result<(), Phrase> + Send,
) -> io::Result<()> {
    let Some(start) = atlas.boundary(0, watch)? else { return Ok(()) };
    let has_all = target.group() == Group::Unicode && target.encode("\u{10000}").is_ok();
    let find = |chunk: &Chunk, found: &mut Vec<Obstacle>| {
        found.clear();
        if has_all {
            return found.extend(chunk.errors().map(|token| (token.offset..token.end(), true)));
        }
        let (mut encoder, mut bytes) = (Encoder::new(target), Vec::new());
        for token in chunk.tokens() {
            bytes.clear();
            if token.is_invalid() || token.chars().any(|c| encoder.push(c, &mut bytes).is_none()) {
                found.push((token.offset..token.end(), token.is_invalid()));
            }
        }
    };
    let mut failure = None;
    for_each_chunk(atlas.reader(start), Start::At(start), find, |chunk, found| {
        failure = found.drain(..).try_for_each(&mut take).err();
        if failure.is_some() {
            ControlFlow::Break(())
        } else {
            watch.advance(chunk.bytes().len() as u64)
        }
    })?;
    failure.map_or(Ok(()), |why| Err(io::Error::other(why)))
}
