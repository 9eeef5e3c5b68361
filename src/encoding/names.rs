//! Finding an encoding by any of its spellings.

use std::str::FromStr;

use super::Encoding;

/// A name that no built-in encoding has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown encoding {name:?}; did you mean {nearest}?")]
pub struct UnknownEncoding {
    name: String,
    nearest: Encoding,
}

/// Vendors put these before a code page's number.
const PAGE_PREFIXES: [&str; 8] = ["windows", "csibm", "win", "ibm", "dos", "oem", "cp", "ms"];

/// One spelling for `CP-1252`, `windows_1252`, `x-cp1252` and `1252`.
fn fold(name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    let name = name.strip_prefix("x-").or(name.strip_prefix("x_")).unwrap_or(&name);
    let folded: String = name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).collect();
    let number = PAGE_PREFIXES.iter().find_map(|prefix| folded.strip_prefix(prefix));
    number.unwrap_or(&folded).parse::<u32>().map_or(folded, |page| format!("cp{page}"))
}

impl Encoding {
    fn spellings(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name()).chain(self.aliases())
    }

    /// Whether writing under this name starts with a BOM, as `utf-8-sig` and `UTF-16` do.
    pub(crate) fn name_implies_bom(name: &str) -> bool {
        matches!(fold(name).as_str(), "utf8sig" | "utf8bom")
            || name.parse().is_ok_and(Self::follows_bom)
    }

    /// Whether a name or the description holds what someone has typed so far.
    pub(crate) fn matches_filter(self, filter: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
        let wanted = plain(filter);
        self.spellings().chain([self.about()]).any(|text| plain(text).contains(&wanted))
    }
}

/// Ignores case, `-`, `_` and spaces, and knows the spellings of iconv, Python, Java and Windows.
impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let wanted = fold(name);
        let spellings =
            || Self::all().flat_map(|known| known.spellings().map(move |name| (known, name)));
        if let Some((found, _)) = spellings().find(|(_, name)| fold(name) == wanted) {
            return Ok(found);
        }
        let typed = name.to_ascii_lowercase();
        let distance = |name: &str| {
            let as_typed = strsim::damerau_levenshtein(&name.to_ascii_lowercase(), &typed);
            as_typed.min(strsim::damerau_levenshtein(&fold(name), &wanted))
        };
        let nearest = spellings().min_by_key(|(_, name)| distance(name));
        Err(UnknownEncoding {
            name: name.to_owned(),
            nearest: nearest.map_or(Self::UTF_8, |(known, _)| known),
        })
    }
}
