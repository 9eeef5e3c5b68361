//! Why two systems spell one text differently.

use super::dialect::{self, CharClass, DIALECTS, Dialect};
use super::equivalent::resolved_parts;
use super::parts::{Part, decoded, spelled_bytes, split};
use super::url::{Decoder, normalized_parts};
use crate::encoding::Encoding;

/// Dialects that write a text alike.
pub struct Group {
    pub dialects: Vec<&'static Dialect>,
    pub output: String,
}

/// A character that is not always written the same way.
pub struct Disputed {
    pub character: char,
    pub class: CharClass,
    pub spellings: Vec<String>,
}

impl Disputed {
    /// Whether it is reserved, and bare in only some spellings. RFC 3986 lets those mean other things.
    pub fn may_change_meaning(&self) -> bool {
        let is_bare = |spelling: &String| spelling.chars().eq([self.character]);
        matches!(self.class, CharClass::GenDelim | CharClass::SubDelim)
            && self.spellings.iter().any(is_bare)
    }
}

pub fn groups(text: &str, charset: Encoding) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for dialect in DIALECTS {
        let output = dialect.encode(text, charset);
        match groups.iter_mut().find(|group| group.output == output) {
            Some(group) => group.dialects.push(dialect),
            None => groups.push(Group { dialects: vec![dialect], output }),
        }
    }
    groups
}

/// The characters of `text` on which the dialects differ, in order of appearance.
pub fn disputed(text: &str, charset: Encoding) -> Vec<Disputed> {
    let mut seen = std::collections::HashSet::new();
    let spell = |character: char| {
        let mut spellings = Vec::new();
        for dialect in DIALECTS.iter().filter(|dialect| !dialect.takes_whole_url()) {
            let spelling = dialect.encode(&character.to_string(), charset);
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
        Disputed { character, class: CharClass::of(character), spellings }
    };
    text.chars().filter(|&c| seen.insert(c)).map(spell).filter(|c| c.spellings.len() > 1).collect()
}

/// How two spellings of a part relate, from closest to farthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Identical,
    /// Only the escaping differs.
    Spelling,
    /// A default port, an empty path, dot segments or Punycode.
    Equivalent,
    /// One has `+` where the other has a space.
    Plus,
    /// The same text as different bytes.
    Charset,
    /// A delimiter is bare in one and escaped in the other.
    Structure,
    /// One is the other, escaped once more.
    DoubleEncoding,
    Content,
}

impl Relation {
    /// Whether both name one resource.
    pub fn is_same(self) -> bool {
        self <= Self::Equivalent
    }

    /// Its name in JSON, and in words.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Identical => ("identical", "identical"),
            Self::Spelling => ("spelling", "the same after decoding; only the escaping differs"),
            Self::Equivalent => ("equivalent", "the same to a client, which sends both alike"),
            Self::Plus => ("plus", "the same only where + is read as a space, as in a form"),
            Self::Charset => ("charset", "different bytes: the same text in two charsets"),
            Self::Structure => {
                ("structure", "different: a delimiter is bare in one and escaped in the other")
            }
            Self::DoubleEncoding => ("double-encoding", "different: one is encoded twice"),
            Self::Content => ("content", "different, even after decoding"),
        }
    }
}

/// One URL's side of a [`Difference`].
pub struct Side {
    pub written: String,
    pub decoded: String,
    pub charset: Option<Encoding>,
    /// The dialects that would write it, at once or piece by piece between its delimiters.
    pub dialects: Vec<&'static str>,
}

pub struct Difference {
    pub part: Part,
    pub relation: Relation,
    pub sides: [Side; 2],
    /// Each with its spelling in the first URL and in the second.
    pub characters: Vec<Disputed>,
    /// Whether Go's trust in paths that look escaped accounts for it.
    pub go_keeps_both: bool,
}

/// The parts in which two URLs differ.
pub fn differences(one: &str, other: &str) -> Vec<Difference> {
    let urls = [one, other].map(|url| url.trim_ascii().as_bytes());
    let (parts, normal) = (urls.map(split), urls.map(normalized_parts));
    let resolved = urls.map(resolved_parts);
    let difference = |part: Part| {
        let written = parts.map(|parts| parts[part as usize]);
        let [one, other] = [&normal[0][part as usize], &normal[1][part as usize]];
        let sides = written.map(|text| side(text, part));
        let bytes = written.map(decoded);
        let relation = match () {
            () if written[0] == written[1] => return None,
            () if one == other => Relation::Spelling,
            () if resolved[0][part as usize] == resolved[1][part as usize] => Relation::Equivalent,
            () if one.replace('+', "%20") == other.replace('+', "%20") => Relation::Plus,
            () if bytes[0] == bytes[1] => Relation::Structure,
            () if sides[0].decoded == sides[1].decoded => Relation::Charset,
            () if decoded(&bytes[0]) == decoded(&bytes[1]) => Relation::DoubleEncoding,
            () => Relation::Content,
        };
        let characters = if bytes[0] == bytes[1] { respelled(written) } else { Vec::new() };
        let through_go =
            sides.each_ref().map(|side| dialect::through_go(&side.written, Encoding::UTF_8));
        let go_keeps_both = part == Part::Path
            && relation == Relation::Spelling
            && respelled(through_go.each_ref().map(|path| path.as_bytes()))
                .iter()
                .any(|disputed| "!'()*[]".contains(disputed.character));
        Some(Difference { part, relation, sides, characters, go_keeps_both })
    };
    Part::ALL.into_iter().filter_map(difference).collect()
}

fn side(written: &[u8], part: Part) -> Side {
    let mut text = Vec::new();
    let charset = Decoder::new(None, false).decode(written, &mut text).charsets.first().copied();
    let charset = charset.map(|(_, charset)| charset);
    let [written, text] = [written, &text].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let delimiters: &[char] = if part == Part::Path { &['/'] } else { &['?', '#', '&', '='] };
    let writes = |dialect: &&Dialect| {
        written.split(delimiters).all(|piece| {
            let mut plain = Vec::new();
            Decoder::new(charset, dialect.space_as_plus()).decode(piece.as_bytes(), &mut plain);
            let charset = charset.unwrap_or(Encoding::UTF_8);
            dialect.encode(&String::from_utf8_lossy(&plain), charset) == piece
        })
    };
    let dialects = DIALECTS.iter().filter(|dialect| !dialect.takes_whole_url()).filter(writes);
    let dialects = dialects.filter(|_| part != Part::Origin).map(|dialect| dialect.name).collect();
    Side { written, decoded: text, charset, dialects }
}

/// The characters that two spellings of the same bytes write differently.
fn respelled(written: [&[u8]; 2]) -> Vec<Disputed> {
    let (bytes, sides) = (decoded(written[0]), written.map(spelled_bytes));
    let mut found: Vec<Disputed> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for token in Encoding::UTF_8.tokens(&bytes) {
        let spellings = sides.each_ref().map(|side| {
            let units = side[token.offset as usize..][..token.length].iter();
            let spelling: Vec<u8> = units.flat_map(|(_, spelling)| spelling.to_vec()).collect();
            String::from_utf8_lossy(&spelling).into_owned()
        });
        if spellings[0] != spellings[1] && seen.insert(spellings.clone()) {
            let character = token.chars().next().unwrap_or(char::REPLACEMENT_CHARACTER);
            let class = CharClass::of(character);
            found.push(Disputed { character, class, spellings: spellings.into() });
        }
    }
    found
}
