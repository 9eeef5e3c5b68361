//! What happened to a text, in the notation of `--chain`.

use std::fmt;
use std::str::FromStr;

use super::spoilers::Spoilers;
use crate::encoding::{Codec, Encoding, UnknownEncoding};

/// Text written in one encoding and read in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mistake {
    /// What its bytes are in.
    pub written: Encoding,
    /// What they were taken to be in.
    pub read: Encoding,
}

impl Mistake {
    /// Whether ASCII came through unharmed, so that lines and words can be repaired one by one.
    pub(crate) fn spares_ascii(self) -> bool {
        self.written.codec().extends_ascii() && self.read.codec().is_ascii_compatible()
    }

    /// Whether sound text often passes for its result by chance. Only UTF-8 that a code page has read
    /// is *strict*: few texts have its shape.
    pub(in crate::mojibake) fn is_lax(self) -> bool {
        self.written != Encoding::UTF_8 || !matches!(self.read.codec(), Codec::Single(_))
    }
}

/// Damage that no decoding undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// A decoder put U+FFFD for bytes that it rejected.
    Replaced,
    /// An encoder put `?` for characters that it lacked.
    QuestionMarks,
    /// A debugger's pattern for unwritten memory was read as text.
    DebugFill,
}

const LOSS_NAMES: [(Loss, &str); 3] = [
    (Loss::Replaced, "replaced"),
    (Loss::QuestionMarks, "question-marks"),
    (Loss::DebugFill, "debug-fill"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    Misread(Mistake),
    Lost(Loss),
}

/// Links in the order in which they happened: `UTF-8>windows-1252>UTF-8>windows-1252`.
///
/// ```
/// let chain: mojiscope::Chain = "utf8>cp936".parse()?;
/// assert_eq!(chain.to_string(), "UTF-8>GBK");
/// assert_eq!(chain.mistakes().next().unwrap().written, mojiscope::Encoding::UTF_8);
/// # Ok::<(), mojiscope::BadChain>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Chain {
    pub(in crate::mojibake) links: Vec<Link>,
    /// These are looked for whatever the chain, so the notation leaves them out.
    pub(in crate::mojibake) spoilers: Spoilers,
}

impl Chain {
    pub(in crate::mojibake) fn of(links: Vec<Link>) -> Self {
        Self { links, spoilers: Spoilers::default() }
    }

    /// Its misreadings, without its losses.
    pub fn mistakes(&self) -> impl DoubleEndedIterator<Item = Mistake> {
        self.links.iter().filter_map(|link| match link {
            Link::Misread(mistake) => Some(*mistake),
            Link::Lost(_) => None,
        })
    }

    /// Whether two chains are the same but for their spoilers.
    pub(crate) fn has_links_of(&self, other: &Self) -> bool {
        self.links == other.links
    }

    /// The same with one more mistake at its end.
    pub(crate) fn then(mut self, mistake: Mistake) -> Self {
        self.links.push(Link::Misread(mistake));
        self
    }

    /// The same without its last link.
    pub(crate) fn before_last(&self) -> Self {
        Self::of(self.links[..self.links.len().saturating_sub(1)].to_vec())
    }

    /// Adds what happened before the rest. Reading bytes and writing them back is no mistake, so
    /// `A>B` before `B>C` is `A>C`.
    pub(in crate::mojibake) fn prepend(&mut self, link: Link) {
        match (link, self.links.first_mut()) {
            (Link::Misread(earlier), Some(Link::Misread(later)))
                if earlier.read == later.written && earlier.read != Encoding::UTF_8 =>
            {
                later.written = earlier.written;
            }
            (Link::Lost(_), Some(first)) if *first == link => {}
            _ => self.links.insert(0, link),
        }
    }

    /// Parses a chain, with the caller's way to look up an encoding.
    pub(crate) fn parse<E: From<BadChain>>(
        text: &str,
        encoding: impl Fn(&str) -> Result<Encoding, E>,
    ) -> Result<Self, E> {
        let mut links = Vec::new();
        let mut names = text.split('>').map(str::trim);
        while let Some(name) = names.next() {
            links.push(match LOSS_NAMES.iter().find(|loss| loss.1.eq_ignore_ascii_case(name)) {
                Some(&(loss, _)) => Link::Lost(loss),
                None => {
                    let read = names.next().ok_or(BadChain::Unpaired)?;
                    Link::Misread(Mistake { written: encoding(name)?, read: encoding(read)? })
                }
            });
        }
        Ok(Self::of(links))
    }
}

/// Why a text is no [`Chain`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadChain {
    /// It ends in half a pair.
    #[error("a chain names pairs of encodings, written as > read as: 'UTF-8>GBK', in quotes")]
    Unpaired,
    /// One of its names is no encoding.
    #[error(transparent)]
    Unknown(#[from] UnknownEncoding),
}

impl FromStr for Chain {
    type Err = BadChain;

    fn from_str(text: &str) -> Result<Self, BadChain> {
        Self::parse(text, |name| Ok(name.parse()?))
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, link) in self.links.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ">" })?;
            match *link {
                Link::Misread(Mistake { written, read }) => write!(f, "{written}>{read}")?,
                Link::Lost(loss) => f.write_str(LOSS_NAMES[loss as usize].1)?,
            }
        }
        Ok(())
    }
}
