//! Which encoding a browser would use, by the HTML, CSS Syntax and Encoding standards.

use encoding_rs::{Encoding as Web, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

use super::html;

/// The bytes in which a browser looks for a declaration before it starts to parse.
const PRESCAN: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Html,
    Css,
    Script,
    Module,
}

/// What a browser knows when it fetches something. Labels are as they were written.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub kind: Kind,
    /// The start of the body; a `<meta>` beyond it is not found.
    pub body: &'a [u8],
    pub content_type: Option<&'a str>,
    /// The `charset` attribute of the `<link>` or `<script>`.
    pub attribute: Option<&'a str>,
    /// The encoding of the referring page, or of a parent frame of the same origin.
    pub page: Option<&'a str>,
}

/// What one rule found.
pub struct Rule {
    pub source: &'static str,
    pub label: Option<String>,
    /// `None` if there is no label, or browsers do not know it.
    pub encoding: Option<&'static Web>,
}

pub struct Ruling {
    /// In the order in which they apply. The first that has an encoding decides.
    pub rules: Vec<Rule>,
    pub encoding: &'static Web,
    pub source: &'static str,
    pub warnings: Vec<String>,
}

impl Rule {
    fn labelled(source: &'static str, label: Option<impl AsRef<[u8]>>) -> Self {
        let label = label.as_ref().map(AsRef::as_ref);
        let written = label.map(|label| String::from_utf8_lossy(label).into_owned());
        Self { source, label: written, encoding: label.and_then(Web::for_label) }
    }

    fn fixed(source: &'static str, encoding: Option<&'static Web>) -> Self {
        Self { source, label: None, encoding }
    }

    /// A label that could be read as ASCII cannot be right in saying UTF-16.
    fn in_ascii(source: &'static str, label: Option<&[u8]>) -> Self {
        let rule = Self::labelled(source, label);
        let encoding = rule.encoding.map(|encoding| match encoding {
            _ if is_utf16(encoding) => UTF_8,
            _ if encoding == X_USER_DEFINED && source == "meta" => WINDOWS_1252,
            _ => encoding,
        });
        Self { encoding, ..rule }
    }
}

fn is_utf16(encoding: &'static Web) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

impl Resource<'_> {
    pub fn ruling(self) -> Ruling {
        let start = &self.body[..self.body.len().min(PRESCAN)];
        let bom = Rule::fixed("bom", Web::for_bom(start).map(|(encoding, _)| encoding));
        let header = Rule::labelled("header", self.content_type.and_then(header_label));
        let attribute = Rule::labelled("attribute", self.attribute);
        let page = Rule::labelled("page", self.page);
        let default = |encoding| Rule::fixed("default", Some(encoding));
        let (meta, meta_end) = self.meta();
        let rules = match self.kind {
            Kind::Html => {
                // A frame does not inherit UTF-16.
                let page = Rule { encoding: page.encoding.filter(|&it| !is_utf16(it)), ..page };
                vec![bom, header, meta, xml(start), page, default(WINDOWS_1252)]
            }
            Kind::Css => vec![
                bom,
                header,
                Rule::in_ascii("at-charset", at_charset(start)),
                attribute,
                page,
                default(UTF_8),
            ],
            Kind::Script => vec![bom, header, attribute, page, default(UTF_8)],
            Kind::Module => vec![default(UTF_8)],
        };
        let decided = rules.iter().find_map(|rule| Some((rule.encoding?, rule.source)));
        let (encoding, source) = decided.expect("the last rule is a default");

        let mut warnings = Vec::new();
        for rule in rules.iter().take_while(|rule| rule.source != source) {
            if let Some(label) =
                rule.label.as_ref().filter(|label| Web::for_label(label.as_bytes()).is_none())
            {
                warnings.push(format!(
                    "browsers do not know the label {label:?} ({}), and ignore it",
                    rule.source
                ));
            }
        }
        if source == "meta" && meta_end > PRESCAN {
            warnings.push(format!(
                "the meta element ends at byte {meta_end}, too late for the prescan of {PRESCAN} bytes: \
                 a browser must parse the page again, and some do not; move it to the start of <head>"
            ));
        }
        if self.kind == Kind::Css
            && source != "at-charset"
            && at_charset(start).is_none()
            && has_loose_at_charset(start)
        {
            warnings.push(
                "the @charset rule is ignored: the file must start with exactly @charset \"NAME\";"
                    .to_owned(),
            );
        }
        if encoding == encoding_rs::REPLACEMENT {
            warnings.push(
                "browsers refuse this encoding, and show one U+FFFD for the whole text".to_owned(),
            );
        }
        Ruling { rules, encoding, source, warnings }
    }

    /// The first `<meta>` with a known label, else the first with any, and where it ends.
    fn meta(self) -> (Rule, usize) {
        let body = if self.kind == Kind::Html { self.body } else { &[] };
        let rules = || {
            html::meta_labels(body)
                .map(|(label, end)| (Rule::in_ascii("meta", Some(label)), end + 1))
        };
        let found = rules().find(|(rule, _)| rule.encoding.is_some()).or_else(|| rules().next());
        found.unwrap_or((Rule::fixed("meta", None), 0))
    }
}

fn xml(start: &[u8]) -> Rule {
    match start {
        [b'<', 0, b'?', 0, b'x', 0, ..] => Rule::fixed("xml", Some(UTF_16LE)),
        [0, b'<', 0, b'?', 0, b'x', ..] => Rule::fixed("xml", Some(UTF_16BE)),
        _ => Rule::in_ascii("xml", html::xml_label(start)),
    }
}

fn at_charset(start: &[u8]) -> Option<&[u8]> {
    let rest = start.strip_prefix(b"@charset \"")?;
    let end = rest.iter().position(|&byte| byte == b'"' || !byte.is_ascii())?;
    rest[end..].starts_with(b"\";").then_some(&rest[..end])
}

fn has_loose_at_charset(start: &[u8]) -> bool {
    Web::for_bom(start).is_none()
        && start.windows(8).any(|word| word.eq_ignore_ascii_case(b"@charset"))
}

/// The first `charset` parameter, by the MIME Sniffing Standard, which forgives what RFC 9110 does not.
fn header_label(content_type: &str) -> Option<String> {
    let (essence, mut rest) = content_type.split_once(';')?;
    essence
        .trim()
        .split_once('/')
        .filter(|(kind, subtype)| !kind.is_empty() && !subtype.is_empty())?;
    loop {
        let (name, after) = rest.split_at(rest.find([';', '='])?);
        let (value, after) = match after.strip_prefix("=\"") {
            Some(quoted) => unquote(quoted),
            None => (
                after.split(';').next()?.strip_prefix('=').unwrap_or("").trim_end().to_owned(),
                after,
            ),
        };
        if name.trim_start().eq_ignore_ascii_case("charset") && !value.is_empty() {
            return Some(value);
        }
        rest = after.split_once(';')?.1;
    }
}

/// A string after its opening quote, and what follows it.
fn unquote(quoted: &str) -> (String, &str) {
    let (mut value, mut characters) = (String::new(), quoted.chars());
    while let Some(character) = characters.next().filter(|&c| c != '"') {
        value.push(if character == '\\' { characters.next().unwrap_or('\\') } else { character });
    }
    (value, characters.as_str())
}
