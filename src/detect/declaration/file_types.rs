//! For each type of file: where it may declare its encoding, and what its reader does without that.

use std::path::Path;

use super::Declaration;
use super::places::{self, Place, Reach, START, Stretch};
use crate::encoding::Encoding;

/// What a file needs if it has no label, for its reader to get text beyond ASCII.
#[derive(Clone, Copy)]
pub enum Unlabelled {
    /// Its reader is told the encoding in some other way, or guesses it.
    Nothing,
    /// A label, unless the file is in the encoding that its reader assumes.
    Label { assumed: Option<Encoding>, place: &'static Place, insertions: &'static [Insertion] },
    /// `CHARSET` on each line beyond ASCII, in vCard 2.1. Later versions are UTF-8 and lack it.
    Parameters,
    /// A BOM: without one, Windows reads it in the system's code page.
    Bom,
    /// `\uXXXX`: Java reads it as ISO-8859-1 or as UTF-8, depending on the call.
    Escapes,
    /// Its reader takes no UTF-8 at all, and the user must be told so.
    Warning(&'static str),
}

/// A pattern for the start of a text in lower case, and what is inserted after its first match.
type Insertion = (&'static str, &'static str);

pub struct FileType {
    /// The ends of its files' names, or their whole names. A format's name counts as one.
    extensions: &'static str,
    /// How a text of this type starts, in lower case. After `#!`, a word of the first line.
    starts: &'static [&'static str],
    /// Where its reader looks for the encoding of the file.
    places: &'static [&'static Place],
    /// Where it names an encoding that may be another than its own: that of the page that a template
    /// prints, or of a file that it includes.
    output_places: &'static [&'static Place],
    /// Whether it can have comments for an editor. In data, such a line is only a value.
    has_comments: bool,
    /// Whether its reader believes a BOM, and so can read UTF-16.
    pub reads_bom: bool,
    pub unlabelled: Unlabelled,
}

#[rustfmt::skip]
mod table {
    use super::places::*;
    use super::{Encoding, FileType, Insertion, Unlabelled};
    use crate::encoding::builtin;

    const DATA: FileType = FileType {
        extensions: "", starts: &[], places: &[], output_places: &[],
        has_comments: false, reads_bom: true, unlabelled: Unlabelled::Nothing,
    };
    const CODE: FileType = FileType { has_comments: true, ..DATA };
    const SCRIPT: FileType = FileType { reads_bom: false, ..CODE };
    const UTF_8: Option<Encoding> = Some(Encoding::UTF_8);

    const fn label(assumed: Option<Encoding>, place: &'static Place, insertions: &'static [Insertion]) -> Unlabelled {
        Unlabelled::Label { assumed, place, insertions }
    }

    const IN_XML: &[Insertion] = &[
        (r#"\A\s*<\?xml\s+version\s*=\s*["'][0-9.]+["']"#, r#" encoding="LABEL""#),
        (r"\A", "<?xml version=\"1.0\" encoding=\"LABEL\"?>\n"),
    ];
    /// A fragment has none of these, and takes the label of the page that includes it.
    const IN_HTML: &[Insertion] = &[
        (r"(?s)\A(?:[^<]|<!--.*?-->|<[!?][^>]*>|<html[^>]*>)*<head(?:\s[^>]*)?>", r#"<meta charset="LABEL">"#),
        (r"(?s)\A(?:[^<]|<!--.*?-->|<[!?][^>]*>)*<html(?:\s[^>]*)?>", r#"<meta charset="LABEL">"#),
        (r"\A\s*<!doctype[^>]*>", r#"<meta charset="LABEL">"#),
    ];
    const IN_SCRIPT: &[Insertion] = &[(r"\A(?:#![^\n]*\n)?", "# coding: LABEL\n")];
    const IN_LATEX: &[Insertion] = &[(r"(?m)^[ \t]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{[^}]*\}[^\n]*\n", "\\usepackage[LABEL]{inputenc}\n")];
    const IN_POD: &[Insertion] = &[(r"(?m)^()=(?:pod|head1)\b", "=encoding LABEL\n\n")];
    const IN_JSP: &[Insertion] = &[(r"\A", r#"<%@ page pageEncoding="LABEL" %>"#)];
    /// An included file has no directive, and must not get one.
    const IN_ASP: &[Insertion] = &[(r#"\A\s*<%\s*@\s*language\s*=\s*"?[a-z]+"?"#, r#" CodePage="LABEL""#)];
    /// Shells have `.rc` files too, so the label waits for a sign of Windows' resources.
    const IN_RESOURCES: &[Insertion] = &[(r#"(?m)\A()(?s:.*)^(?:#include\s*["<]|stringtable\b|\w+\s+(?:dialog|dialogex|menu|versioninfo)\b)"#, "#pragma code_page(LABEL)\n")];

    pub static EDITOR_PLACES: [&Place; 4] = [&EMACS_LINE, &MODELINE, &EMACS_VARIABLES, &LAST_MODELINE];
    pub static UNKNOWN: FileType = FileType { places: &[&BARE_CODING_LINE], ..CODE };

    pub static FILE_TYPES: [FileType; 23] = [
        FileType { extensions: "json jsonl ndjson csv tsv", ..DATA },
        FileType { extensions: "xml xsd wsdl xaml csproj vcxproj", places: &[&XML], unlabelled: label(UTF_8, &XML, IN_XML), ..CODE },
        FileType { extensions: "xhtml", places: &[&XML, &META], unlabelled: label(UTF_8, &XML, IN_XML), ..CODE },
        FileType { extensions: "html htm shtml hta", places: &[&XML, &META], unlabelled: label(None, &META, IN_HTML), ..CODE },
        FileType { extensions: "css scss less", starts: &["@charset"], places: &[&CHARSET_RULE], unlabelled: label(UTF_8, &CHARSET_RULE, &[(r"\A", "@charset \"LABEL\";\n")]), ..CODE },
        FileType { extensions: "po pot", places: &[&PO_HEADER], ..SCRIPT },
        FileType { extensions: "properties", unlabelled: Unlabelled::Escapes, ..SCRIPT },
        FileType { extensions: "vcard", places: &[&VCARD_CHARSET], unlabelled: Unlabelled::Parameters, ..DATA },
        FileType { extensions: "py pyw pyi pyx", starts: &["#!python"], places: &[&PYTHON_LINE], unlabelled: label(UTF_8, &PYTHON_LINE, IN_SCRIPT), ..SCRIPT },
        FileType { extensions: "rb rake gemspec ru rakefile gemfile", starts: &["#!ruby"], places: &[&RUBY_LINE], unlabelled: label(UTF_8, &RUBY_LINE, IN_SCRIPT), ..SCRIPT },
        FileType { extensions: "pl pm pod t", starts: &["#!perl", "=pod", "=head1", "=encoding"], places: &[&POD, &USE_UTF8], unlabelled: label(UTF_8, &POD, IN_POD), ..SCRIPT },
        FileType { extensions: "vim vimrc .vimrc _vimrc", starts: &["scriptencoding"], places: &[&SCRIPTENCODING], ..SCRIPT },
        FileType { extensions: "tex ltx sty cls dtx", starts: &["\\documentclass"], places: &[&INPUTENC_OPTION, &CJK_ENVIRONMENT, &TEX_COMMENT], output_places: &[&INPUTENCODING], unlabelled: label(UTF_8, &INPUTENC_OPTION, IN_LATEX), ..SCRIPT },
        FileType { extensions: "jsp", starts: &["<%@ page", "<%@page"], places: &[&PAGE_ENCODING], output_places: &[&PAGE_CONTENT_TYPE, &META, &XML], unlabelled: label(Some(builtin("ISO-8859-1")), &PAGE_ENCODING, IN_JSP), ..CODE },
        FileType { extensions: "jspf jspx tag tagx", places: &[&PAGE_ENCODING, &XML], output_places: &[&PAGE_CONTENT_TYPE, &META], ..CODE },
        FileType { extensions: "asp asa", starts: &["<%@"], places: &[&ASP_DIRECTIVE], output_places: &[&ASP_CODE_PAGE, &ASP_CHARSET, &META], unlabelled: label(None, &ASP_DIRECTIVE, IN_ASP), ..SCRIPT },
        FileType { extensions: "aspx ascx asax master", output_places: &[&ASP_DIRECTIVE, &ASP_CHARSET, &META], unlabelled: Unlabelled::Bom, ..CODE },
        FileType { extensions: "php phtml inc tpl twig erb rhtml ejs hbs mustache vm ftl vue cshtml cfm j2 jinja", starts: &["<?php"], places: &[&PHP_DECLARE], output_places: &[&PHP_HEADER, &META, &XML], ..CODE },
        FileType { extensions: "rc rc2", places: &[&CODE_PAGE_PRAGMA], unlabelled: label(None, &CODE_PAGE_PRAGMA, IN_RESOURCES), ..CODE },
        FileType { extensions: "ps1 psm1 psd1 iss nsi nsh ahk", unlabelled: Unlabelled::Bom, ..CODE },
        FileType { extensions: "vbs reg", unlabelled: Unlabelled::Warning("Windows reads this type of file as UTF-16 or in the system's code page, never as UTF-8"), ..CODE },
        FileType { extensions: "bat cmd", unlabelled: Unlabelled::Warning("cmd.exe reads this file in the console's code page; start it with chcp 65001"), ..SCRIPT },
        // What these quote of another type's syntax is an example or a string.
        FileType { extensions: "c cc cpp cs el go h hpp java js jsx kt lisp lua m md mjs org r rs rst scala sh swift tcl toml ts tsx yaml yml", ..CODE },
    ];
}

impl FileType {
    /// The type by the file's name, else by the name of its format, else by how the text starts.
    pub fn of(path: Option<&Path>, format: Option<&str>, head: &str) -> &'static Self {
        let named = |name: &str| {
            let is_it = |own: &str| own.eq_ignore_ascii_case(name);
            table::FILE_TYPES.iter().find(|it| it.extensions.split(' ').any(is_it))
        };
        let by_name = path.and_then(|it| it.extension().or(it.file_name())?.to_str());
        let first_line = head.trim_start_matches('\u{FEFF}').trim_start().lines().next();
        let first_line: String = first_line.unwrap_or_default().chars().take(80).collect();
        let first_line = first_line.to_ascii_lowercase();
        let is_its_start = |start: &&str| match start.strip_prefix("#!") {
            Some(program) => first_line.starts_with("#!") && first_line.contains(program),
            None => first_line.starts_with(start),
        };
        (by_name.and_then(named).or_else(|| named(format?)))
            .or_else(|| table::FILE_TYPES.iter().find(|it| it.starts.iter().any(is_its_start)))
            .unwrap_or(&table::UNKNOWN)
    }

    /// The labels that say what the file itself is in, in the order of their weight.
    pub fn declarations(&self, stretch: Stretch) -> Vec<Declaration> {
        places::search(self.places, stretch)
    }

    /// The labels that only an editor reads.
    pub fn editor_declarations(&self, stretch: Stretch) -> Vec<Declaration> {
        places::search(if self.has_comments { &table::EDITOR_PLACES } else { &[] }, stretch)
    }

    /// The labels that may be about another text, such as a template's output.
    pub fn output_declarations(&self, stretch: Stretch) -> Vec<Declaration> {
        places::search(self.output_places, stretch)
    }

    /// Whether a label is to be expected beyond the start of the file.
    pub fn has_late_labels(&self) -> bool {
        self.places.iter().chain(self.output_places).any(|it| it.reach != Reach::Start)
            || self.has_comments && !self.extensions.is_empty() && self.places.is_empty()
    }
}

impl Unlabelled {
    /// Where a label goes in a text that starts so, and its line with `LABEL` for the name.
    pub fn insertion(&self, head: &str) -> Option<(usize, String)> {
        let Self::Label { insertions, .. } = self else { return None };
        let text = head.trim_start_matches('\u{FEFF}');
        let lower_case = text.as_bytes()[..text.len().min(START)].to_ascii_lowercase();
        let is_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        insertions.iter().find_map(|(pattern, line)| {
            let found = places::compile(pattern).captures_iter(&lower_case).next()?;
            // An empty group marks the place, where the match must go on past it.
            let at = found.get_group(1).or(found.get_group(0))?.end;
            let line = if is_crlf { line.replace('\n', "\r\n") } else { (*line).to_owned() };
            Some((head.len() - text.len() + at, line))
        })
    }
}
