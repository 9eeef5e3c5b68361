use super::compare::{Relation, differences};
use super::url::{Decoder, Part, normalize};
use super::*;
use crate::encoding::{Encoding, builtin};

const UTF_8: Encoding = Encoding::UTF_8;

fn rows(file: &str) -> impl Iterator<Item = impl Fn(&str) -> String> {
    file.lines().map(|line| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        move |key: &str| row[key].as_str().unwrap_or_default().to_owned()
    })
}

fn random_text(random: &mut fastrand::Rng) -> String {
    const PIECES: &[&str] = &[
        "%", "%2", "%2F", "%2e", "%25", "%u4E2D", "\\", "\\u", "&", "&amp;", "=", "=?", "+", " ",
        "/", "//", "?", "#", ":", ";", "@", ".", "é", "中", "😀", "a", "F", "0", "\r\n",
        "\u{FEFF}",
    ];
    let piece = |_| match random.u8(..4) {
        0 => random.char('\0'..='\u{FF}').to_string(),
        1 => random.char(..).to_string(),
        _ => PIECES[random.usize(..PIECES.len())].to_owned(),
    };
    (0..24).map(piece).collect()
}

fn unescaped(text: &str) -> (String, Vec<&'static str>) {
    let result = unescape(text.as_bytes(), None, &mut Charsets::default());
    let names = result.layers.iter().map(|layer| layer.style.name()).collect();
    (String::from_utf8(result.text).unwrap(), names)
}

#[test]
fn dialects_write_what_the_real_encoders_wrote() {
    let recorded = concat!(
        include_str!("../../tests/fixtures/web/url-dialects.jsonl"),
        include_str!("../../tests/fixtures/web/form-charsets.jsonl"),
        include_str!("../../tests/fixtures/web/go-roundtrip.jsonl"),
    );
    for row in rows(recorded) {
        let name = Some(row("dialect")).filter(|name| !name.is_empty());
        let dialect = Dialect::named(name.as_deref().unwrap_or("go-url")).unwrap();
        let charset = row("charset").parse().unwrap_or(UTF_8);
        assert_eq!(dialect.encode(&row("input"), charset), row("output"), "{}", dialect.name);
    }
}

#[test]
fn functions_name_their_dialects() {
    let name = |alias| Dialect::named(alias).unwrap().name;
    assert_eq!(name("encodeURIComponent"), "js-component");
    assert_eq!(name("escape"), "js-escape");
    assert_eq!(name("quote_plus"), "python-quote-plus");
    assert_eq!(name("QUERYESCAPE"), "go-query");
}

#[test]
fn decoding_undoes_every_reversible_dialect_and_style() {
    let mut random = fastrand::Rng::with_seed(6);
    let reversible = |d: &&Dialect| !d.keeps.contains('%') && !d.takes_whole_url();
    for _ in 0..300 {
        let text = random_text(&mut random);
        for dialect in DIALECTS.iter().filter(reversible) {
            let charset = if dialect.name == "js-escape" { builtin("ISO-8859-1") } else { UTF_8 };
            let mut out = Vec::new();
            Decoder::new(Some(charset), dialect.space_as_plus())
                .decode(dialect.encode(&text, UTF_8).as_bytes(), &mut out);
            assert_eq!(String::from_utf8(out).unwrap(), text, "{}", dialect.name);
        }
        for style in Style::ALL {
            let escaped = style.escape(&text, UTF_8).unwrap();
            let back = unescape(escaped.as_bytes(), Some(style), &mut Charsets::new(Some(UTF_8)));
            assert_eq!(String::from_utf8(back.text).unwrap(), text, "{escaped}");
        }
    }
}

#[test]
fn any_text_can_be_normalized_twice_and_searched_for_runs() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let text = random_text(&mut random);
        let url = format!("{}{text}", ["", "http://", "/", "x:"][random.usize(..4)]);
        let once = normalize(url.as_bytes());
        assert_eq!(normalize(once.as_bytes()), once, "{url:?}");
        let index = random.usize(..text.len());
        assert!(run_at(&text, index).is_none_or(|run| text.get(run.range).is_some()));
    }
}

#[test]
fn normalizing_keeps_the_structure() {
    let normal = |url: &str| normalize(url.as_bytes());
    assert_eq!(normal("HTTP://Me@Host/a%2fb/%7e's"), "http://Me@host/a%2Fb/~%27s");
    assert_eq!(
        normal("/%2e%2e/x;id=1?a=%26%3d%2b+&b=%b4%ba"),
        "/%2E%2E/x;id=1?a=%26%3D%2B+&b=%B4%BA"
    );
    assert_eq!(normal("mailto:a@b.c?subject=中"), "mailto:a@b.c?subject=%E4%B8%AD");
}

#[test]
fn styles_spell_as_their_languages_do() {
    let spelled = |style: Style| style.escape("é中😀a", UTF_8).unwrap();
    assert_eq!(spelled(Style::Js), r"\u00e9\u4e2d\ud83d\ude00a");
    assert_eq!(spelled(Style::Rust), r"\u{e9}\u{4e2d}\u{1f600}a");
    assert_eq!(spelled(Style::Python), r"\xe9\u4e2d\U0001f600a");
    assert_eq!(spelled(Style::Css), r"\e9 \4e2d \1f600 a");
    assert_eq!(spelled(Style::Html), "&#xE9;&#x4E2D;&#x1F600;a");
    assert_eq!(Style::C.escape("中a", builtin("GBK")).unwrap(), r"\xd6\xd0\x61");
    assert_eq!(Style::MimeWord.escape("春节", builtin("GBK")).unwrap(), "=?GBK?B?tLq92g==?=");
}

#[test]
fn layers_are_recognised_and_named() {
    for (text, meaning, layers) in [
        (r"\xe4\xb8\xad", "中", &["c"][..]),
        (r"\344\270\255a", "中a", &["c"]),
        (r"\\u4e2d", "中", &["js", "js"]),
        (r"\4e2d \6587", "中文", &["css"]),
        (r"\N{SNOWMAN}", "☃", &["python"]),
        ("%u4E2D%FC", "中ü", &["percent"]),
        ("%2526%252320013%253B", "中", &["percent", "percent", "html"]),
        ("&amp;eacute; &#55357;&#56832;", "é 😀", &["html", "html"]),
        ("caf=C3=A9", "café", &["quoted-printable"]),
        ("Re: =?gb2312?B?tLq9?= =?GB2312?Q?=DA_x?=!", "Re: 春节 x!", &["mime-word"]),
    ] {
        assert_eq!(unescaped(text), (meaning.to_owned(), layers.to_vec()));
    }
}

#[test]
fn plain_text_is_left_alone() {
    for text in ["dGVzdA==", r"C:\new\table", "state=CA&w=80", "100% R&D", "?a=1&copy=2", "x =? y"]
    {
        assert_eq!(unescaped(text), (text.to_owned(), vec![]));
    }
}

#[test]
fn flawed_escapes_are_kept_and_pointed_at() {
    let result = unescape(br"\u4e2d\ud83d \u12", None, &mut Charsets::default());
    assert_eq!(result.text, r"中\ud83d \u12".as_bytes());
    let problems = result.layers.iter().flat_map(|layer| &layer.problems);
    let found: Vec<_> = problems.map(|problem| (problem.offset, problem.flaw)).collect();
    assert_eq!(found, [(6, Flaw::LoneSurrogate), (13, Flaw::Malformed)]);
}

#[test]
fn a_run_is_found_around_the_cursor() {
    let line = r"GET /s?wd=%B4%BA%BD%DA&x=\u4e2d end";
    let run = run_at(line, 14).unwrap();
    assert_eq!(&line[run.range], "%B4%BA%BD%DA");
    assert_eq!((&run.meaning.bytes[..], run.meaning.encoding), (&b"\xB4\xBA\xBD\xDA"[..], None));
    let meaning = run_at(line, 27).unwrap().meaning;
    assert_eq!((&meaning.bytes[..], meaning.encoding), ("中".as_bytes(), Some(UTF_8)));
    assert_eq!(run_at(line, 1), None);
    assert_eq!(unescape_to_bytes("=?GBK?B?tLo=?=").unwrap().encoding, Some(builtin("GBK")));
}

#[test]
fn differences_are_told_apart() {
    for (one, other, part, relation) in [
        ("/a'b", "/a%27b", Part::Path, Relation::Spelling),
        ("/a/b", "/a%2Fb", Part::Path, Relation::Structure),
        ("/?q=a+b", "/?q=a%20b", Part::Query, Relation::Plus),
        ("/%FC", "/%C3%BC", Part::Path, Relation::Charset),
        ("/a%20b", "/a%2520b", Part::Path, Relation::DoubleEncoding),
        ("/#a", "/#b", Part::Fragment, Relation::Content),
    ] {
        let found: Vec<_> = differences(one, other).iter().map(|d| (d.part, d.relation)).collect();
        assert_eq!(found, [(part, relation)]);
    }
}

#[test]
fn the_manual_has_the_current_table_of_dialects() {
    let row = |dialect: &Dialect| {
        let functions: Vec<_> = dialect.aliases.iter().map(|name| format!("`{name}`")).collect();
        let keeps = dialect.keeps.replace('|', "\\|");
        let space = dialect.encode(" ", UTF_8);
        format!("| `{}` | `` {keeps} `` | `{space}` | {} |\n", dialect.name, functions.join(", "))
    };
    let table: String = DIALECTS.iter().map(row).collect();
    let manual = include_str!("../../docs/escapes.md");
    assert!(manual.contains(&table), "put this table in docs/escapes.md:\n{table}");
}
