//! Looking for text, bytes, code points or a regular expression.

use std::fmt::Write as _;
use std::ops::Range;

use memchr::memmem::Finder;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::chunks::{BEHIND, Chunk};
use crate::encoding::{Codec, Encoding, Group, LOOKAHEAD, builtin};
use crate::explain::properties::describe;
use crate::messages::{Phrase, phrase};

/// A match must fit the context that a chunk has past its end.
const LONGEST_TEXT: usize = 200;
const LONGEST_BYTES: usize = 1000;

/// Why a query cannot be looked for.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatternError(pub Phrase);

impl PatternError {
    fn empty() -> Self {
        Self(phrase!("search-empty"))
    }

    fn too_long() -> Self {
        Self(phrase!("search-too-long", characters = LONGEST_TEXT, bytes = LONGEST_BYTES))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub range: Range<u64>,
    /// For a search in any encoding: those that spell the text so, commonest first.
    pub encodings: Vec<Encoding>,
}

/// Whether a small letter also matches its capital.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Exact,
    Folded,
}

impl Case {
    /// As in less and Vim: text without a capital matches either case.
    pub fn by_look(text: &str) -> Self {
        if text.contains(char::is_uppercase) { Self::Exact } else { Self::Folded }
    }

    /// The characters that `c` matches.
    fn variants(self, c: char) -> Vec<char> {
        let mut capitals = c.to_uppercase();
        let capital = capitals.next().filter(|_| capitals.len() == 0);
        let other_sigma = [('σ', 'ς'), ('ς', 'σ')].into_iter().find(|pair| pair.0 == c);
        let others = capital.into_iter().chain(other_sigma.map(|pair| pair.1));
        std::iter::once(c).chain(others.filter(|&it| it != c && self == Self::Folded)).collect()
    }
}

pub struct Needle {
    bytes: Vec<Option<u8>>,
    /// The longest stretch without wildcards, and where it stands.
    anchor: Finder<'static>,
    anchor_at: usize,
    encodings: Vec<Encoding>,
}

impl Needle {
    fn new(bytes: Vec<Option<u8>>) -> Self {
        let stretch = |at: usize| bytes[at..].iter().map_while(|&byte| byte);
        let anchor_at = (0..bytes.len()).max_by_key(|&at| stretch(at).count()).unwrap_or(0);
        let anchor = Finder::new(&stretch(anchor_at).collect::<Vec<u8>>()).into_owned();
        Self { bytes, anchor, anchor_at, encodings: Vec::new() }
    }

    fn exact(bytes: &[u8]) -> Self {
        Self::new(bytes.iter().copied().map(Some).collect())
    }

    fn starts(&self, bytes: &[u8]) -> bool {
        let agrees =
            |(wanted, byte): (&Option<u8>, &u8)| wanted.is_none_or(|wanted| wanted == *byte);
        bytes.len() >= self.bytes.len() && self.bytes.iter().zip(bytes).all(agrees)
    }

    /// Every place in the chunk where the bytes stand, overlapping ones too.
    fn places<'a>(&'a self, chunk: &'a Chunk) -> impl Iterator<Item = Range<u64>> + 'a {
        let haystack = chunk.from(chunk.offset());
        let mut from = 0;
        std::iter::from_fn(move || {
            let at = from + self.anchor.find(haystack.get(from + self.anchor_at..)?)?;
            from = at + 1;
            (at < chunk.bytes().len()).then_some(at)
        })
        .filter(|&at| self.starts(&haystack[at..]))
        .map(|at| chunk.offset() + at as u64)
        .map(|start| start..start + self.bytes.len() as u64)
    }
}

pub enum Pattern {
    /// Bytes at any offset.
    Bytes(Vec<Needle>),
    /// Text whose bytes are known; a hit counts only on a token boundary.
    Encoded(Box<Needle>),
    /// The same, where some characters have a second spelling: the other case.
    Folded(Regex),
    /// Text that shifts, tables or twin codes can spell in several ways: what each character may be.
    Decoded(Vec<Vec<char>>),
    /// A regular expression over the decoded text.
    Regex(Regex),
}

impl Pattern {
    pub fn bytes(bytes: Vec<Option<u8>>) -> Result<Self, PatternError> {
        match bytes.len() {
            0 => Err(PatternError::empty()),
            length if length > LONGEST_BYTES => Err(PatternError::too_long()),
            _ if bytes.iter().all(Option::is_none) => {
                Err(PatternError(phrase!("search-only-wildcards")))
            }
            _ => Ok(Self::Bytes(vec![Needle::new(bytes)])),
        }
    }

    pub fn text(text: &str, encoding: Encoding, case: Case) -> Result<Self, PatternError> {
        check_length(text)?;
        let variants: Vec<Vec<char>> = text.chars().map(|c| case.variants(c)).collect();
        let codec = encoding.codec();
        if codec.is_stateful() || matches!(codec, Codec::Table(_)) {
            return Ok(Self::Decoded(variants));
        }
        let lacking = |error: crate::Unencodable| {
            PatternError(phrase!("search-lacking", encoding, character = describe(error.character)))
        };
        let bytes = encoding.encode(text).map_err(lacking)?;
        Ok(match codec {
            Codec::Double(set) if variants.iter().flatten().any(|&c| set.has_twin_codes(c)) => {
                Self::Decoded(variants)
            }
            _ if variants.iter().any(|own| own.len() > 1) => {
                any_spelling(&variants, encoding).map_or(Self::Decoded(variants), Self::Folded)
            }
            _ => Self::Encoded(Box::new(Needle::exact(&bytes))),
        })
    }

    /// `^` and `$` match at each line, and `.` at no line end.
    pub fn regex(expression: &str, case: Case) -> Result<Self, PatternError> {
        check_length(expression)?;
        let syntax = syntax::Config::new()
            .multi_line(true)
            .crlf(true)
            .case_insensitive(case == Case::Folded);
        Regex::builder().syntax(syntax).build(expression).map(Self::Regex).map_err(|error| {
            // A syntax error's first lines repeat the expression, with a caret under the place.
            let text = error.syntax_error().map_or(error.to_string(), ToString::to_string);
            let why = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
            PatternError(phrase!("search-bad-regex", why))
        })
    }

    /// What replaces `found`: under a regular expression, `template` with its groups for `$1` and `${name}`.
    pub fn expand(&self, found: &str, template: &str) -> Option<String> {
        let Self::Regex(regex) = self else { return Some(template.to_owned()) };
        let mut groups = regex.create_captures();
        regex.captures(found, &mut groups);
        let is_whole = groups.get_match().is_some_and(|it| it.len() == found.len());
        is_whole.then(|| groups.interpolate_string(found, template))
    }

    pub fn text_in_any_encoding(text: &str) -> Result<Self, PatternError> {
        check_length(text)?;
        let mut needles: Vec<Needle> = Vec::new();
        let encodings = Encoding::concrete().filter(|encoding| !encoding.codec().is_stateful());
        // Of encodings that spell the text alike, these are the names that people know.
        let known = [Encoding::UTF_8, builtin("GBK"), builtin("windows-1252")];
        let is_unicode = |encoding: &Encoding| encoding.group() == Group::Unicode;
        let rest = encodings.filter(|encoding| !known.contains(encoding));
        for encoding in known.into_iter().chain(rest) {
            let Ok(bytes) = encoding.encode(text) else { continue };
            // One byte in some code page is found everywhere, and tells nothing.
            if bytes.len() == 1 && !is_unicode(&encoding) {
                continue;
            }
            match needles.iter_mut().find(|needle| needle.anchor.needle() == bytes) {
                Some(same) => same.encodings.push(encoding),
                None => needles.push(Needle { encodings: vec![encoding], ..Needle::exact(&bytes) }),
            }
        }
        Ok(Self::Bytes(needles))
    }

    /// The matches that start in the chunk, in order, lazily where there is one needle.
    pub fn matches<'a>(&'a self, chunk: &'a Chunk) -> Box<dyn Iterator<Item = Match> + 'a> {
        let plain = |range| Match { range, encodings: Vec::new() };
        let mut rest = *chunk;
        let on_boundary = move |range: &Range<u64>| {
            rest = rest.part(rest.boundary_at(range.start), rest.end_offset());
            rest.offset() == range.start
        };
        match self {
            Self::Bytes(needles) => {
                let mut streams: Vec<_> = needles
                    .iter()
                    .map(|needle| {
                        let places = needle.places(chunk);
                        (
                            needle,
                            places
                                .filter(move |at| !is_echo(needle, needles, chunk, at.start))
                                .peekable(),
                        )
                    })
                    .collect();
                Box::new(std::iter::from_fn(move || {
                    let heads = streams.iter_mut().enumerate();
                    let (_, index) =
                        heads.filter_map(|(i, s)| Some((s.1.peek()?.start, i))).min()?;
                    let (needle, places) = &mut streams[index];
                    Some(Match { range: places.next()?, encodings: needle.encodings.clone() })
                }))
            }
            Self::Encoded(needle) => Box::new(needle.places(chunk).filter(on_boundary).map(plain)),
            Self::Folded(regex) => {
                Box::new(regex_places(regex, chunk).filter(on_boundary).map(plain))
            }
            Self::Decoded(text) => Box::new(decoded_places(text, chunk).map(plain)),
            Self::Regex(regex) => Box::new(expression_places(regex, chunk).into_iter().map(plain)),
        }
    }
}

/// Matches the bytes of any choice among `variants`. `None` if a character has no code of its own.
fn any_spelling(variants: &[Vec<char>], encoding: Encoding) -> Option<Regex> {
    let escaped = |c: &char| {
        let (bytes, mut text) = (encoding.encode(&c.to_string()).ok()?, String::new());
        bytes.iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
        Some(text)
    };
    let choice = |own: &Vec<char>| {
        let spellings: Vec<String> = own.iter().filter_map(escaped).collect();
        (!spellings.is_empty()).then(|| format!("(?:{})", spellings.join("|")))
    };
    let pattern: String = variants.iter().map(choice).collect::<Option<_>>()?;
    let of_bytes = syntax::Config::new().unicode(false).utf8(false);
    Regex::builder()
        .configure(Regex::config().utf8_empty(false))
        .syntax(of_bytes)
        .build(&pattern)
        .ok()
}

/// Every match that starts in the chunk, overlapping ones too.
fn regex_places<'a>(regex: &'a Regex, chunk: &'a Chunk) -> impl Iterator<Item = Range<u64>> + 'a {
    let (haystack, mut from) = (chunk.from(chunk.offset()), 0);
    std::iter::from_fn(move || {
        let found = regex.find(haystack.get(from..)?)?;
        let [start, end] =
            [found.start(), found.end()].map(|at| chunk.offset() + (from + at) as u64);
        from += found.start() + 1;
        (start < chunk.end_offset()).then_some(start..end)
    })
}

/// The matches that start in the chunk and are not empty. The search starts in the context before
/// it, so that anchors hold, and a match that began there is not found again by its tail.
fn expression_places(regex: &Regex, chunk: &Chunk) -> Vec<Range<u64>> {
    let (window, base) = chunk.window();
    let behind = ((chunk.offset() - base) as usize).saturating_sub(BEHIND - LOOKAHEAD);
    let is_own = |range: &Range<u64>| {
        !range.is_empty() && (chunk.offset()..chunk.end_offset()).contains(&range.start)
    };
    if chunk.decoder.encoding() == Encoding::UTF_8 {
        let has_bom = base + behind as u64 == 0 && window.starts_with("\u{FEFF}".as_bytes());
        let first = if has_bom { 3 } else { behind };
        let offset = |at: usize| base + (first + at) as u64;
        return regex
            .find_iter(&window[first..])
            .map(|it| offset(it.start())..offset(it.end()))
            .filter(is_own)
            .collect();
    }
    let start = chunk.decoder.at_sure_boundary(window, base, behind).unwrap_or(chunk.decoder);
    // As in UTF-8, an invalid sequence is a byte that no expression matches.
    let (mut text, mut places) = (Vec::new(), Vec::new());
    for token in start.tokens(&window[(start.offset() - base) as usize..]) {
        token.chars().for_each(|c| text.extend(c.encode_utf8(&mut [0; 4]).as_bytes()));
        text.extend(token.is_invalid().then_some(0xFF));
        places.push((text.len(), token.offset..token.end()));
    }
    let token_at = |index: usize| &places[places.partition_point(|place| place.0 <= index)].1;
    let found = regex.find_iter(&text).filter(|it| !it.is_empty());
    found.map(|it| token_at(it.start()).start..token_at(it.end() - 1).end).filter(is_own).collect()
}

fn check_length(text: &str) -> Result<(), PatternError> {
    match text.chars().count() {
        0 => Err(PatternError::empty()),
        1..=LONGEST_TEXT => Ok(()),
        _ => Err(PatternError::too_long()),
    }
}

/// Latin text in UTF-16 or UTF-32 also reads in the other byte order, off its alignment.
fn is_echo(needle: &Needle, all: &[Needle], chunk: &Chunk, start: u64) -> bool {
    let unit = needle.encodings.first().map_or(1, |encoding| encoding.codec().unit_length()) as u64;
    let (window, base) = chunk.window();
    let holds_twin = |offset: u64| {
        let bytes = offset.checked_sub(base).and_then(|index| window.get(index as usize..));
        let twins = all.iter().filter(|other| other.bytes.len() == needle.bytes.len());
        bytes.is_some_and(|bytes| { twins }.any(|twin| twin.starts(bytes)))
    };
    let aligned = start - start % unit;
    aligned != start && (holds_twin(aligned) || holds_twin(aligned + unit))
}

fn decoded_places<'a>(
    text: &'a [Vec<char>],
    chunk: &'a Chunk,
) -> impl Iterator<Item = Range<u64>> + 'a {
    let mut tokens = chunk.decoder.tokens(chunk.from(chunk.offset()));
    std::iter::from_fn(move || {
        loop {
            let first = tokens.next().filter(|token| token.offset < chunk.end_offset())?;
            // One code of a table may stand for a whole word, and the text may start inside it.
            for (skipped, _) in first.chars().enumerate().filter(|&(_, c)| text[0].contains(&c)) {
                let run =
                    std::iter::once(first).chain(tokens.clone()).take_while(|t| !t.is_invalid());
                let mut coming = run
                    .flat_map(|token| token.chars().map(move |c| (c, token.end())))
                    .skip(skipped);
                let end = text.iter().try_fold(0, |_, wanted| {
                    coming.next().filter(|(c, _)| wanted.contains(c)).map(|(_, end)| end)
                });
                if let Some(end) = end {
                    return Some(first.offset..end);
                }
            }
        }
    })
}
