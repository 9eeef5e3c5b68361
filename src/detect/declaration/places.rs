//! The places in which a text can name its encoding, and how the label is found in each.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::Declaration;
use super::names::{self, Names};
use crate::detect::html;
use crate::encoding::Encoding;

/// How far the start of a text reaches. Credits may fill the start of a page or a catalog.
pub(super) const START: usize = 16 << 10;
/// How far its end reaches. Emacs looks for local variables in the last 3000 characters.
const END: usize = 3000;
/// What `LABEL` stands for in a pattern.
const LABEL: &str = "([a-z0-9][a-z0-9_.-]*)";
const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Whole lines of a text, and whether they are its first and its last.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub bytes: &'a [u8],
    pub is_first: bool,
    pub is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Start,
    Anywhere,
    End,
}

/// Both kinds are given the text in lower case.
enum Finder {
    /// A regular expression with `LABEL` in it. It is compiled when its keyword is first seen.
    Pattern(&'static str, OnceLock<Regex>),
    Code(fn(&[u8]) -> Vec<&[u8]>),
}

pub struct Place {
    name: &'static str,
    pub(super) reach: Reach,
    /// A text without this word has no such label.
    keyword: &'static str,
    finder: Finder,
    names: &'static Names,
}

const fn pattern(
    name: &'static str,
    reach: Reach,
    keyword: &'static str,
    names: &'static Names,
    pattern: &'static str,
) -> Place {
    Place { name, reach, keyword, finder: Finder::Pattern(pattern, OnceLock::new()), names }
}

const fn code(
    name: &'static str,
    reach: Reach,
    keyword: &'static str,
    names: &'static Names,
    find: fn(&[u8]) -> Vec<&[u8]>,
) -> Place {
    Place { name, reach, keyword, finder: Finder::Code(find), names }
}

pub(super) use table::*;

#[rustfmt::skip]
mod table {
    use super::Reach::{Anywhere, End, Start};
    use super::names::*;
    use super::{Place, code, html, meta_labels, pattern, vcard_labels};

    pub static XML: Place = code("the XML declaration", Start, "<?xml", &IANA,
        |text| Vec::from_iter(html::xml_label(text.trim_ascii_start())));
    pub static META: Place = code("the meta element", Start, "<meta", &WEB, meta_labels);
    pub static CHARSET_RULE: Place = pattern("the @charset rule", Start, "@charset", &WEB,
        r#"\A\s*@charset\s*["']LABEL"#);
    /// Python reads the second line only if the first is blank or a comment.
    pub static PYTHON_LINE: Place = pattern("the coding line", Start, "coding", &PYTHON,
        r"\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*LABEL");
    pub static RUBY_LINE: Place = pattern("the coding line", Start, "coding", &RUBY,
        r"\A(?:#![^\n]*\n)?[ \t]*(?:<%)?#[^\r\n]*?coding[ \t]*[:=][ \t]*LABEL");
    /// A script that comes through a pipe has no name, so the comment must say nothing else.
    pub static BARE_CODING_LINE: Place = pattern("the coding line", Start, "coding", &PYTHON,
        r"\A(?:#[^\n]*\n)??#[ \t]*(?:en)?coding[ \t]*[:=][ \t]*LABEL[ \t]*[\r\n]");
    pub static EMACS_LINE: Place = pattern("the coding line", Start, "-*-", &UNIX,
        r#"\A(?:(?:#!|'\\")[^\n]*\n)?[^\r\n]*?-\*-(?:[^\r\n]*;)?[ \t]*(?:en)?coding:[ \t]*LABEL[^\r\n]*-\*-"#);
    pub static EMACS_VARIABLES: Place = pattern("the local variables", End, "local variables:", &UNIX,
        r"local variables:(?s:.*?)\bcoding:[ \t]*LABEL(?s:.*?)\bend:");
    /// Vim reads a modeline in the first five lines and in the last five.
    pub static MODELINE: Place = pattern("the modeline", Start, "enc", &UNIX,
        r"\A(?:[^\n]*\n){0,4}?(?:[^\n]*[ \t])?(?:vim?|ex):(?:[^\n]*[ \t:])?(?:fileencoding|fenc)=LABEL");
    pub static LAST_MODELINE: Place = pattern("the modeline", End, "enc", &UNIX,
        r"\s(?:vim?|ex):(?:[^\n]*[ \t:])?(?:fileencoding|fenc)=LABEL(?:[^\n]*\n){0,5}[^\n]*\z");
    pub static SCRIPTENCODING: Place = pattern("scriptencoding", Anywhere, "scripte", &UNIX,
        r"(?m)^[ \t]*:?scripte[a-z]*[ \t]+LABEL");
    pub static POD: Place = pattern("the =encoding line", Anywhere, "=encoding", &UNIX,
        r"(?m)^=encoding[ \t]+LABEL");
    pub static USE_UTF8: Place = pattern("use utf8", Anywhere, "utf8", &PERL,
        r"(?m)^[ \t]*use[ \t]+(utf8)[ \t]*;");
    /// Of several options, the last is the one in force.
    pub static INPUTENC_OPTION: Place = pattern("the inputenc option", Anywhere, "{inputen", &INPUTENC,
        r"(?m)^[^%\n]*?\\(?:usepackage|requirepackage)\s*\[(?:[^\]]*,)?\s*LABEL\s*\]\s*\{inputen[cx]\}");
    pub static INPUTENCODING: Place = pattern(r"\inputencoding", Anywhere, r"\inputencoding", &INPUTENC,
        r"(?m)^[^%\n]*?\\inputencoding\s*\{LABEL\}");
    pub static CJK_ENVIRONMENT: Place = pattern("the CJK environment", Anywhere, "{cjk", &CJK,
        r"(?m)^[^%\n]*?\\begin\{cjk\*?\}(?:\[[^\]]*\])?\{LABEL\}");
    pub static TEX_COMMENT: Place = pattern("the !TeX encoding line", Start, "!tex", &IANA,
        r"(?m)^%[ \t]*!tex[ \t]+encoding[ \t]*=[ \t]*LABEL");
    /// The header is the first message, and may be wrapped anywhere.
    pub static PO_HEADER: Place = pattern("the Content-Type line", Start, "charset=", &GETTEXT,
        r#"(?m)^msgid\s*""\s*msgstr\s*(?:"(?:[^"\\\n]|\\.)*"\s*)*?"(?:[^"\\\n]|\\.)*?charset=(?:"\s*")?LABEL"#);
    pub static MAIL_HEADER: Place = pattern("the Content-Type line", Start, "content-type: text/", &IANA,
        r#"(?m)^"?content-type: text/[^\r\n]*?charset\s*=\s*["']?LABEL"#);
    pub static PAGE_ENCODING: Place = pattern("the page directive", Anywhere, "pageencoding", &JAVA,
        r#"<(?:%@\s*|jsp:directive\.)(?:page|tag)\b[^>]*?\bpageencoding\s*=\s*["']LABEL"#);
    pub static PAGE_CONTENT_TYPE: Place = pattern("the page directive", Anywhere, "contenttype", &JAVA,
        r#"<(?:%@\s*|jsp:directive\.)page\b[^>]*?\bcontenttype\s*=\s*["'][^"']*?charset\s*=\s*LABEL"#);
    pub static ASP_DIRECTIVE: Place = pattern("the CodePage directive", Start, "codepage", &CODE_PAGES,
        r#"<%\s*@[^>]*?\bcodepage\s*=\s*"?LABEL"#);
    pub static ASP_CODE_PAGE: Place = pattern("the response's code page", Anywhere, ".codepage", &CODE_PAGES,
        r#"\b(?:response|session)\.codepage\s*=\s*"?([0-9]+)"#);
    pub static ASP_CHARSET: Place = pattern("the response's charset", Anywhere, ".charset", &WEB,
        r#"\bresponse\.charset\s*=\s*"LABEL"#);
    pub static PHP_DECLARE: Place = pattern("the declare statement", Start, "declare", &IANA,
        r#"\bdeclare\s*\(\s*encoding\s*=\s*["']LABEL"#);
    pub static PHP_HEADER: Place = pattern("the Content-Type header", Anywhere, "content-type:", &WEB,
        r#"\bheader\s*\(\s*["']content-type:\s*text/html\s*;\s*charset\s*=\s*LABEL"#);
    pub static CODE_PAGE_PRAGMA: Place = pattern("the code_page pragma", Anywhere, "code_page", &CODE_PAGES,
        r"(?m)^[ \t]*#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*([0-9]+)");
    pub static VCARD_CHARSET: Place = code("the CHARSET parameter", Anywhere, ";charset=", &IANA, vcard_labels);

    /// The places that are telling in a text of unknown type, the weightiest first.
    pub static EVIDENCE: [&Place; 17] = [
        &XML, &CHARSET_RULE, &PYTHON_LINE, &EMACS_LINE, &MODELINE, &PAGE_ENCODING, &ASP_DIRECTIVE,
        &META, &PO_HEADER, &MAIL_HEADER, &INPUTENC_OPTION, &CJK_ENVIRONMENT, &TEX_COMMENT, &POD,
        &SCRIPTENCODING, &CODE_PAGE_PRAGMA, &VCARD_CHARSET,
    ];
}

/// The first label is the one that browsers take. A later one in a script or the body is content.
fn meta_labels(page: &[u8]) -> Vec<&[u8]> {
    let content = ["<script", "<body"].iter().filter_map(|it| memmem::find(page, it.as_bytes()));
    let content = content.min().unwrap_or(page.len());
    let labels = html::meta_labels(page).enumerate();
    labels.filter(|(index, (_, end))| *index == 0 || *end < content).map(|it| it.1.0).collect()
}

/// A value in quoted-printable or Base64 is ASCII, so no conversion makes its label false.
fn vcard_labels(text: &[u8]) -> Vec<&[u8]> {
    fn label(line: &[u8]) -> Option<&[u8]> {
        let colon = memchr::memchr(b':', line).filter(|_| line[0].is_ascii_alphabetic())?;
        let mut parameters = line[..colon].split(|&byte| byte == b';').skip(1);
        let wrappings: [&[u8]; 3] = [b"quoted-printable", b"base64", b"encoding=b"];
        let is_wrapped = parameters.clone().any(|it| wrappings.iter().any(|end| it.ends_with(end)));
        let label = parameters.find_map(|it| it.strip_prefix(b"charset="))?;
        let unquoted = label.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\""));
        (!is_wrapped || !line.is_ascii()).then_some(unquoted.unwrap_or(label))
    }
    text.split(|&byte| byte == b'\n').filter_map(label).collect()
}

/// The labels in some places of a stretch, in the order of the places.
pub(super) fn search(places: &[&'static Place], stretch: Stretch) -> Vec<Declaration> {
    let Stretch { bytes, is_first, is_last } = stretch;
    let start = if is_first && bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let mut found = Vec::new();
    let mut lower_case: [Option<Vec<u8>>; 3] = Default::default();
    for &place in places {
        let within = match place.reach {
            Reach::Start if is_first => start..bytes.len().min(START),
            Reach::Anywhere => start..bytes.len(),
            Reach::End if is_last => start.max(bytes.len().saturating_sub(END))..bytes.len(),
            Reach::Start | Reach::End => continue,
        };
        let text = lower_case[place.reach as usize]
            .get_or_insert_with(|| bytes[within.clone()].to_ascii_lowercase());
        found.extend(place.labels(text).into_iter().filter_map(|label| {
            let name = without_line_end(str::from_utf8(&text[label.clone()]).ok()?);
            let start = within.start + label.start;
            let label = start..start + name.len();
            Some(Declaration { encoding: place.names.read(name)?, place, label })
        }));
    }
    found
}

/// Emacs names the line ends too.
fn without_line_end(label: &str) -> &str {
    let is_name = |rest: &&str| *rest != "x" && !rest.is_empty();
    let stripped = ["-unix", "-dos", "-mac"].iter().find_map(|end| label.strip_suffix(end));
    stripped.filter(is_name).unwrap_or(label).trim_end_matches(['-', '.'])
}

impl Place {
    fn labels(&self, text: &[u8]) -> Vec<Range<usize>> {
        if memmem::find(text, self.keyword.as_bytes()).is_none() {
            return Vec::new();
        }
        match &self.finder {
            Finder::Code(find) => {
                let range = |label: &[u8]| {
                    let start = label.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
                    (!label.is_empty()).then(|| start..start + label.len())
                };
                find(text).into_iter().map(<[u8]>::trim_ascii).filter_map(range).collect()
            }
            Finder::Pattern(pattern, compiled) => {
                let regex = compiled.get_or_init(|| compile(&pattern.replace("LABEL", LABEL)));
                regex.captures_iter(text).filter_map(|it| Some(it.get_group(1)?.range())).collect()
            }
        }
    }

    /// The label for `encoding`, if the reader of this place has one.
    pub fn spell(&self, encoding: Encoding, old: &str) -> Option<String> {
        let name = self.names.write(encoding)?;
        // The web's labels are written in either case, so the author's choice is kept.
        let is_lower = std::ptr::eq(self.names, &names::WEB) && !old.contains(char::is_uppercase);
        Some(if is_lower { name.to_ascii_lowercase() } else { name })
    }
}

/// A pattern of the tables, for bytes in lower case.
pub(super) fn compile(pattern: &str) -> Regex {
    let mut builder = Regex::builder();
    builder.syntax(syntax::Config::new().unicode(false).utf8(false));
    builder.configure(Regex::config().utf8_empty(false));
    builder.build(pattern).expect("the tables' patterns are tested")
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
