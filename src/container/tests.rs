use std::io::Read;

use super::samples::{AUDIO, dbf, gzip as gzipped, mp3, tar, xlsx, zip};
use super::*;
use crate::encoding::builtin;

fn open(name: &str, bytes: &[u8]) -> io::Result<Container> {
    let reading = Reading { encoding: None, hints: &Hints::default() };
    let opened = Container::of_bytes(&Source::from_bytes(bytes.to_vec()), name.as_ref(), reading)?;
    opened.ok_or_else(|| io::Error::other("no container"))
}

fn contents(name: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
    open(name, bytes)?.whole_contents()?.read(0, usize::MAX)
}

fn transcript(name: &str, bytes: &[u8]) -> String {
    String::from_utf8(contents(name, bytes).unwrap()).unwrap()
}

fn packed(name: &str, bytes: &[u8], revised: impl AsRef<[u8]>) -> io::Result<Vec<u8>> {
    let mut new = Vec::new();
    open(name, bytes)?.pack(&Source::from_bytes(revised.as_ref().to_vec()), &mut new).map(|()| new)
}

#[track_caller]
fn fails<T>(outcome: io::Result<T>, words: &str) {
    let message = outcome.err().map(|it| it.to_string()).unwrap_or_default();
    assert!(message.contains(words), "{message:?}");
}

#[test]
fn only_the_runs_that_change_are_written_anew() {
    let old = [
        "<t>a &#x26; b</t>",
        "<r><t>cafÃ</t></r><r><b/><t>© &lt;1</t></r>",
        "<t>Ã_x0081_\n_x005F_x0041_</t>",
    ];
    let new = [
        old[0],
        "<r><t>café</t></r><r><b/><t xml:space=\"preserve\"> &lt;1</t></r>",
        "<t>Á\n_x005F_x0041_</t>",
    ];
    let lines = "sheet 1 (sheet name)\tPeople\nPeople!B1\ta & b\nPeople!B2\tcafÃ© <1\nPeople!B3\tÃ\u{81}\nPeople!B3\t_x0041_\n";
    assert_eq!(transcript("a.xlsx", &xlsx(&old, &[])), lines);
    let revised = lines.replace("Ã©", "é").replace("Ã\u{81}", "Á");
    assert!(packed("a.xlsx", &xlsx(&old, &[]), revised).unwrap() == xlsx(&new, &[]));
}

#[test]
fn a_revision_must_keep_the_lines_the_places_and_the_pinned_texts() {
    let book = xlsx(&["<t>a</t>"], &[]);
    let lines = transcript("a.xlsx", &book);
    fails(packed("a.xlsx", &book, lines.replace("B1", "B2")), "relabelled at People!B1");
    fails(packed("a.xlsx", &book, lines.clone() + "more\n"), "at its end");
    fails(packed("a.xlsx", &book, lines.replace("\tPeople", "\tFolk")), "must stay");
    let signed = xlsx(&["<t>a</t>"], &[("_xmlsignatures/sig1.xml", "<a/>")]);
    fails(packed("a.xlsx", &signed, &lines), "it is signed");
}

#[test]
fn open_document_counts_repeated_cells_and_passes_over_formulas() {
    let content = r#"<d><spreadsheet><table name="S"><table-row number-rows-repeated="3"/><table-row>
        <table-cell number-columns-repeated="26"/><table-cell><p>a<span>b</span><s/>c</p></table-cell>
        <table-cell formula='=A1="Ã©"'><p>shown</p></table-cell><table-cell><p>Ã©</p></table-cell>
        </table-row></table></spreadsheet></d>"#;
    let lines = "sheet 1 (sheet name)\tS\nS!AA4\tab\nS!AA4\tc\nS!AC4 (quoted in a formula)\tÃ©\n";
    assert_eq!(transcript("a.ods", &zip(&[("content.xml", content)])), lines);
    let locked = [("content.xml", "?"), ("META-INF/manifest.xml", "<m><encryption-data/></m>")];
    fails(open("a.ods", &zip(&locked)), "encrypted");
}

#[test]
fn a_column_is_widened_as_far_as_dbase_allows() {
    let old = dbf(&[&b"caf\xE9"[..], b"", b"ab\0x"], 4);
    let lines = |first: &str| format!("name of column 1\tNAME\nNAME[1]\t{first}\nNAME[3]\tab\n");
    assert_eq!(packed("a.dbf", &old, lines("café")).unwrap(), dbf(&["café", "", "ab\0x"], 5));
    fails(packed("a.dbf", &old, lines(&"é".repeat(128))), "NAME[1] takes 256 bytes");
    fails(packed("a.dbf", &old, lines("a").replace("\tNAME", "\tНазвание")), "takes 16 bytes");
    fails(packed("a.dbf", &old, contents("a.dbf", &old).unwrap()), "not UTF-8");
    fails(open("a.dbf", &old[..old.len() - 3]), "cut short");
}

#[test]
fn a_cpg_is_read_as_programs_write_it() {
    let cases = [
        ("\u{FEFF}utf-8\r\n", "UTF-8"),
        ("65001", "UTF-8"),
        ("ANSI 1251", "windows-1251"),
        ("OEM 866 ", "IBM866"),
        ("88592", "ISO-8859-2"),
        ("8859-15", "ISO-8859-15"),
        ("936", "GBK"),
    ];
    for (text, name) in cases {
        assert_eq!(dbase::parse_cpg(text), Some(builtin(name)), "{text}");
    }
    assert_eq!(["", "System", "UTF-16"].map(dbase::parse_cpg), [None; 3]);
}

#[test]
fn each_version_of_a_tag_gets_its_own_form_of_unicode() {
    let title = [&[0][..], &builtin("GBK").encode("春天的故事").unwrap()].concat();
    let wide = [&[1][..], &builtin("UTF-16LE").encode("\u{FEFF}春天的故事").unwrap()].concat();
    let utf8 = "\x03春天的故事".as_bytes();
    for (version, ids, new) in
        [(2, ["TT2", "PIC"], &wide[..]), (3, ["TIT2", "APIC"], &wide), (4, ["TIT2", "APIC"], utf8)]
    {
        let song = |title| mp3(version, &[(ids[0], title), (ids[1], b"\0\xFF\xD8")]);
        assert_eq!(
            contents("a", &song(&title)).unwrap(),
            [b"title\t", &title[1..], b"\n"].concat()
        );
        assert_eq!(packed("a", &song(&title), "title\t春天的故事\n").unwrap(), song(new));
    }
}

#[test]
fn true_latin_1_is_text_and_stays() {
    let song = mp3(3, &[("TIT2", b"\0Caf\xE9 des r\xEAves"), ("TPE1", b"\x01\xFF\xFE\xDC\0")]);
    let lines = transcript("a.mp3", &song);
    assert_eq!(lines, "title\tCafé des rêves\nartist\tÜ\n");
    assert_eq!(packed("a.mp3", &song, lines).unwrap(), song);
}

#[test]
fn an_unsynchronised_tag_is_read() {
    let body = b"TIT2\0\0\0\x05\0\0\x01\xFF\0\xFEa\0";
    let song = [&b"ID3\x03\0\x80\0\0\0\x10"[..], body, AUDIO].concat();
    assert_eq!(transcript("a.mp3", &song), "title\ta\n");
    assert_eq!(transcript("a.mp3", &packed("a.mp3", &song, "title\tb\n").unwrap()), "title\tb\n");
}

#[test]
fn gzip_is_read_as_zcat_reads_it_from_a_file_or_a_pipe() {
    let file = [gzipped(b"one "), gzipped(b"two"), vec![0; 9]].concat();
    assert_eq!(contents("a.gz", &file).unwrap(), b"one two");
    fails(contents("a.gz", &file[..15]), "cut short");
    for (piped, wanted) in
        [(&file[..], &b"one two"[..]), (b"\x1F\x8Bx", b"\x1F\x8Bx"), (b"\x1F", b"\x1F")]
    {
        let bytewise =
            io::Cursor::new(piped[..1].to_vec()).chain(io::Cursor::new(piped[1..].to_vec()));
        let mut read = Vec::new();
        let opened = gzip::unpacked(Opened::Stream(Box::new(bytewise))).unwrap();
        opened.into_stream().read_to_end(&mut read).unwrap();
        assert_eq!(read, wanted);
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    fails(contents("a.gz", &gzipped(&vec![b'a'; 4 << 20])), "grows more than 400 times");
    fails(contents("a.xlsx", &xlsx(&[&"<r>".repeat(300)], &[])), "nests over 256");
    fails(contents("a.xlsx", &xlsx(&[&"a".repeat(9 << 20)], &[])), "over 8 MiB");
}

fn renamed(bytes: &[u8], change: MemberUpdate) -> io::Result<Vec<u8>> {
    let archive = Archive::open(Source::from_bytes(bytes.to_vec()))?;
    let (mut changes, mut new) =
        (vec![MemberUpdate::default(); archive.members().len()], Vec::new());
    changes.iter_mut().take(1).for_each(|first| *first = change.clone());
    archive.write(&changes, &Source::from_bytes(b"new".to_vec()), &mut new).map(|()| new)
}

#[test]
fn a_tar_member_gets_a_long_header_only_if_it_needs_one() {
    let of = |name: &[u8], data: &[u8]| tar(&[(b'0', name, data), (b'2', b"link", b"x")]);
    let (old, long) = (of(b"\xE9", &[7; 600]), "é".repeat(60));
    let change = |name: &str| MemberUpdate {
        name: Some(name.into()),
        contents: Some(0..3),
        ..MemberUpdate::default()
    };
    assert_eq!(renamed(&old, change("é")).unwrap(), of("é".as_bytes(), b"new"));
    let new =
        Archive::open(Source::from_bytes(renamed(&gzipped(&old), change(&long)).unwrap())).unwrap();
    assert_eq!(
        Vec::from_iter(new.members().iter().map(|it| &*it.stored)),
        [long.as_bytes(), b"link"]
    );
    assert_eq!(io::read_to_string(new.unpack(0).unwrap()).unwrap(), "new");
    fails(renamed(&old[..700], MemberUpdate::default()), "cut short");
}

#[test]
fn a_damaged_file_is_an_error_or_is_written_back_with_the_same_texts() {
    let files = [
        ("a.xlsx", xlsx(&["<r><t>cafÃ</t></r><r><t>©</t></r>"], &[])),
        ("a.dbf", dbf(&["café", "thé"], 6)),
        ("a.mp3", mp3(4, &[("TIT2", b"\0caf\xE9"), ("COMM", b"\x01eng\0\0\xFF\xFEa\0")])),
        ("a.gz", gzipped(b"some text")),
        ("a.tar", tar(&[(b'x', b"x", b"10 path=a\n"), (b'0', b"b", b"c")])),
    ];
    let (mut random, mut survivors) = (fastrand::Rng::with_seed(1), 0);
    for (name, whole) in files.iter().cycle().take(1500) {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = *random.choice(&[0, 1, 4, b'<', 0x7F, 0xFF]).unwrap();
        let _ = renamed(&bytes, MemberUpdate { name: Some("é".into()), ..MemberUpdate::default() });
        if let Ok(old) = contents(name, &bytes)
            && let Ok(new) = packed(name, &bytes, &old)
        {
            assert_eq!(contents(name, &new).unwrap(), old, "{name}");
            survivors += 1;
        }
    }
    assert!(survivors > 200, "{survivors}");
}
