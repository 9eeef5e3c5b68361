//! Workbooks, documents and slides: zip files of XML parts.
//!
//! `ooxml` and `open_document` say which parts hold text, and where. Only the runs that change are
//! written anew; the rest of their part, and every other member, is copied.

mod cells;
mod ooxml;
mod open_document;
mod paragraphs;
mod xml;

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use super::limits::{Spool, check_growth};
use super::transcript::{Revision, Text, Visit};
use super::{Archive, Candidate, Holder, Label, MemberUpdate, Reading, broken, unwritable};
use crate::encoding::Encoding;
use crate::format::transcript::Pin;
use crate::source::{Source, Stream};
use cells::Pins;
use paragraphs::{Paragraph, Role, Spelling};
use xml::{Element, Node};

const EXTENSIONS: &str =
    "xlsx xlsm xltx xltm docx docm dotx dotm pptx pptm potx ppsx ods ots odt ott odp otp";

/// The members of a document, by their names in lower case.
struct Package {
    archive: Archive,
    by_name: HashMap<String, usize>,
}

/// Gives each element of one part its role.
type Roles<'a> = Box<dyn FnMut(&Element) -> Role + 'a>;

/// Where the texts of a document are.
trait Layout: Send + Sync {
    /// The parts that hold text, in the order of reading. None comes twice.
    fn parts(&self) -> Vec<(&str, Spelling, Roles<'_>)>;

    fn sheet_names(&self) -> Vec<&str>;

    fn pins(&self) -> &Pins;
}

struct Document {
    package: Package,
    layout: Box<dyn Layout>,
}

pub fn is_it(file: &Candidate) -> bool {
    let is_listed = |extension: &str| EXTENSIONS.split(' ').any(|it| it == extension);
    let by_content = || infer::get(&file.head).is_some_and(|it| is_listed(it.extension()));
    file.head.starts_with(b"PK\x03\x04")
        && (is_listed(&file.extension) || file.extension != "zip" && by_content())
}

pub fn open(file: &Candidate, _: Reading) -> io::Result<Arc<dyn Holder>> {
    let archive = Archive::open(file.source.clone())?;
    // Members may share their packed bytes, so the limit of each alone is not enough.
    let size = archive.members().iter().fold(0, |sum, it| it.size.saturating_add(sum));
    check_growth(file.source.size(), size)?;
    let names = archive.members().iter().map(|it| String::from_utf8_lossy(&it.stored));
    let by_name = names.map(|name| name.replace('\\', "/").to_lowercase()).zip(0..).collect();
    let package = Package { archive, by_name };
    if open_document::is_encrypted(&package)? {
        return Err(io::Error::other("it is encrypted; save a copy without the password first"));
    }
    let layout: Box<dyn Layout> = match package.has(open_document::CONTENT) {
        true => Box::new(open_document::survey(&package)?),
        false => Box::new(ooxml::survey(&package)?),
    };
    Ok(Arc::new(Document { package, layout }))
}

impl Package {
    fn index_of(&self, name: &str) -> io::Result<usize> {
        let index = self.by_name.get(&name.to_lowercase()).copied();
        index.ok_or_else(|| broken("document", format_args!("it lacks {name}")))
    }

    fn has(&self, name: &str) -> bool {
        self.index_of(name).is_ok()
    }

    fn unpack(&self, name: &str) -> io::Result<Stream> {
        self.archive.unpack(self.index_of(name)?)
    }

    fn read(&self, name: &str, visit: impl FnMut(Node) -> io::Result<()>) -> io::Result<()> {
        xml::read(name, self.unpack(name)?, visit)
    }

    fn for_each_element(&self, name: &str, mut visit: impl FnMut(&Element)) -> io::Result<()> {
        self.read(name, |node| {
            if let Node::Start(element) = node {
                visit(&element);
            }
            Ok(())
        })
    }
}

impl Document {
    fn visit_sheet_names(&self, visit: Visit) -> io::Result<()> {
        (1..).zip(self.layout.sheet_names()).try_for_each(|(number, name): (u64, &str)| {
            let place = format!("sheet {number}");
            visit(Text { place: &place, pin: Some(Pin::SHEET_NAME), bytes: name.as_bytes() })
        })
    }

    fn text_of<'a>(&self, paragraph: &'a Paragraph, text: &'a str) -> Text<'a> {
        let pin = paragraph.pin.or_else(|| self.layout.pins().of(text));
        Text { place: &paragraph.place, pin, bytes: text.as_bytes() }
    }

    /// Appends a part to `spool` with its revised texts, unless none of them differs.
    fn revise(
        &self,
        (name, spelling, mut roles): (&str, Spelling, Roles),
        revision: &mut Revision,
        spool: &mut Spool,
    ) -> io::Result<bool> {
        // A second reading of the part trails the parser, and gives the bytes between the changes.
        let (mut old, mut copied) = (BufReader::new(self.package.unpack(name)?), 0);
        paragraphs::read(
            name,
            self.package.unpack(name)?,
            spelling,
            &mut roles,
            &mut |paragraph| {
                let text = paragraph.text();
                let new = revision.of(self.text_of(paragraph, &text))?;
                if new == text {
                    return Ok(());
                }
                for (range, spelled) in paragraph.splices(&new, spelling)? {
                    io::copy(&mut old.by_ref().take(range.start - copied), spool)?;
                    io::copy(&mut old.by_ref().take(range.end - range.start), &mut io::sink())?;
                    spool.write_all(spelled.as_bytes())?;
                    copied = range.end;
                }
                Ok(())
            },
        )?;
        if copied > 0 {
            io::copy(&mut old, spool)?;
        }
        Ok(copied > 0)
    }
}

impl Holder for Document {
    fn label(&self) -> Label {
        Label::Certain(Encoding::UTF_8)
    }

    fn texts(&self, visit: Visit) -> io::Result<()> {
        self.visit_sheet_names(visit)?;
        for (name, spelling, mut roles) in self.layout.parts() {
            paragraphs::read(name, self.package.unpack(name)?, spelling, &mut roles, &mut |it| {
                visit(self.text_of(it, &it.text()))
            })?;
        }
        Ok(())
    }

    fn write(&self, revised: &Source, out: &mut dyn Write) -> io::Result<()> {
        let archive = &self.package.archive;
        if archive.is_signed() {
            return Err(unwritable(
                "it is signed, and a change would void that; remove the signature in its program first",
            ));
        }
        let (mut revision, mut spool) = (Revision::new(revised), Spool::new()?);
        let mut changes = vec![MemberUpdate::default(); archive.members().len()];
        self.visit_sheet_names(&mut |name| revision.of(name).map(drop))?;
        for part in self.layout.parts() {
            let (index, start) = (self.package.index_of(part.0)?, spool.size());
            if self.revise(part, &mut revision, &mut spool)? {
                changes[index].contents = Some(start..spool.size());
            }
        }
        revision.finish()?;
        archive.write(&changes, &spool.into_source()?, out)
    }
}

#[test]
fn a_repair_is_dealt_back_to_the_runs_that_it_came_from() {
    let cases: [(&[&str], &[&str]); 5] = [
        (&["un cafÃ", "© noir"], &["un café", " noir"]),
        (&["JosÃ© ", "GarcÃ\u{AD}a", "!"], &["José ", "García", "!"]),
        (&["åŒ—äº¬", "å¸‚"], &["北京", "市"]),
        (&["ÖÐÎÄ", "±àÂë"], &["中文", "编码"]),
        (&["ï»¿", "a", "b"], &["", "a", "bc"]),
    ];
    for (old, new) in cases {
        assert_eq!(paragraphs::deal(old, &new.concat()), new);
    }
}
