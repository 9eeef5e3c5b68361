use super::compare::{Relation, differences};
use super::notation::Notation;
use super::readers::Flaw;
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
    assert_eq!(normal("FILE:///C:/x/D:"), "file:///C:/x/D%3A");
    assert_eq!(normal("file:///c%3a/x"), "file:///c:/x");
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
    assert_eq!(Style::C.escape("a???/ b??", UTF_8).unwrap(), r"a??\?/ b??");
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
        (r"a\x9 b", "a\t b", &["c"]),
        (r"\u{1_F600}", "😀", &["rust"]),
        (r"\u4e2d\-\d", r"中-\d", &["js"]),
        ("=?iso-2022-jp?B?GyRCRnw=?= =?iso-2022-jp?B?S1wbKEI=?=", "日本", &["mime-word"]),
        ("=?iso-8859-1?Q?=93hi=94?=", "“hi”", &["mime-word"]),
        ("=?utf-7?Q?+Ti0?= =?utf-7?Q?a?= =?utf-8?Q?é?=", "中aé", &["mime-word"]),
        ("=?utf-8?B?tLq92g==?=", "=?utf-8?B?tLq92g==?=", &["mime-word"]),
        ("caf=C3=A9", "café", &["quoted-printable"]),
        ("Re: =?gb2312?B?tLq9?= =?GB2312?Q?=DA_x?=!", "Re: 春节 x!", &["mime-word"]),
    ] {
        assert_eq!(unescaped(text), (meaning.to_owned(), layers.to_vec()));
    }
}

#[test]
fn the_notations_of_tools_are_read() {
    for (text, meaning, layers) in [
        ("<E4><BF><AE><E5><A4><8D> it", "修复 it", &["less"][..]),
        ("caf<e9> au lait", "café au lait", &["less"]),
        ("<U+1EAB><U+0001F600>", "ẫ😀", &["r"]),
        (r"a\#303\#261o", "año", &["rsync"]),
        (r"\udcd0\udc9e\udcd1\udc82 \ud83d\udcf7", "От 📷", &["surrogateescape"]),
        ("Pr#U00fcfung #L01f600", "Prüfung 😀", &["unzip"]),
        ("IBM-PC M-bM-^@M-^T cafM-CM-)", "IBM-PC — café", &["cat"]),
        ("a; filename*=ISO-8859-15'de'%A4uro.txt; b", "a; filename=€uro.txt; b", &["rfc2231"]),
        ("name*0*=utf-8''%E4%B8; name*1*=%AD.txt", "name=中.txt", &["rfc2231"]),
    ] {
        assert_eq!(unescaped(text), (meaning.to_owned(), layers.to_vec()));
        let index = text.find(['<', '\\', '#', '*', '?', '^']).unwrap();
        assert!(run_at(text, index).is_some(), "{text}");
    }
    // One style inside another, which only the whole text shows.
    let words = "=?utf-8?Q?=C3=BC?=%0D%0A%20=?utf-8?Q?b?=";
    assert_eq!(unescaped(words), ("üb".to_owned(), vec!["percent", "mime-word"]));
    assert_eq!(unescaped(r"\\udcc3\\udca9"), ("é".to_owned(), vec!["js", "surrogateescape"]));
}

#[test]
fn a_notation_reads_each_byte_as_it_spells_it() {
    for (notation, byte) in Notation::ALL.iter().flat_map(|it| (0x80..=0xFF).map(move |b| (it, b)))
    {
        if let Some(spelled) = notation.spell(byte) {
            let read = notation.read(spelled.as_bytes());
            assert_eq!(read, Some((spelled.len(), readers::Unit::Byte(byte))), "{spelled}");
        }
    }
}

#[test]
fn a_character_that_is_cut_short_stays_escaped() {
    for (text, meaning) in [
        (r"'\xf0\x9f\x8d\x95\xf0\x9f...'", r"'🍕\xf0\x9f...'"),
        (r"\xf0\x9f...", r"\xf0\x9f..."),
        (r"\xe4\xb8\xad\xe6", r"中\xe6"),
        (r"...\xad\xe6\x96\x87", r"...\xad文"),
        ("%E4%B8%AD%E6%96", "中%E6%96"),
        ("<D0><BC><D0><B8><D1>", "ми<D1>"),
    ] {
        assert_eq!(unescaped(text).0, meaning);
    }
    assert_eq!(unescaped(r"caf\xe9...").0, "café...");
}

#[test]
fn plain_text_is_left_alone() {
    for text in [
        "<dd>one<dd><dd>two",
        "cell <B2>",
        "an IBM-compatible PROGRAM-ID; press M-x",
        "main.rs#L123456",
        "a *= 'b'",
        "dGVzdA==",
        r"C:\new\table",
        r"C:\xampp\x64",
        r"a\-b",
        "state=CA&w=80",
        "100% R&D",
        "?a=1&copy=2",
        "x =? y",
    ] {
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
        ("http://a:80/", "http://a/", Part::Origin, Relation::Equivalent),
        ("https://[::1]:0443/", "https://[::1]:/", Part::Origin, Relation::Equivalent),
        ("https://a:80/", "https://a/", Part::Origin, Relation::Content),
        ("http://BÜCHER。de", "http://xn--bcher-kva.de", Part::Origin, Relation::Equivalent),
        ("http://xn--a-.de", "http://a.de", Part::Origin, Relation::Content),
        ("http://a%40b", "http://a@b", Part::Origin, Relation::Structure),
        ("http://a", "http://a/", Part::Path, Relation::Equivalent),
        ("/../a/./b/../c/..", "/a/", Part::Path, Relation::Equivalent),
        ("../a", "a", Part::Path, Relation::Content),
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

#[test]
fn javascript_drops_a_backslash_that_means_nothing() {
    let read = |style| unescape(br"\-\d\a\\d\n", Some(style), &mut Charsets::default()).text;
    assert_eq!(read(Style::Js), b"-da\\d\n");
    assert!(read(Style::Json).starts_with(br"\-\d"));
}

fn unwrapped(text: &str, style: Option<Style>) -> Vec<String> {
    let (mut unwrapper, mut answers) = (Unwrapper::new(style), Vec::new());
    let mut answer = |line: Line| {
        let text = unescape(line.text, style, &mut Charsets::default()).text;
        String::from_utf8(text).map(|text| answers.push(text))
    };
    for (number, text) in (1..).zip(text.lines()) {
        unwrapper.push(Line { text: text.as_bytes(), end: b"\r\n", number }, &mut answer).unwrap();
    }
    unwrapper.finish(answer).unwrap();
    answers
}

#[test]
fn base64_may_be_wrapped_at_any_width() {
    for text in ["春节快乐, and more", "only ASCII, and padded", "abcdefghi"] {
        let digits = Style::Base64.escape(text, UTF_8).unwrap().into_bytes();
        for width in 1..=digits.len() {
            let wrapped = String::from_utf8(digits.chunks(width).collect::<Vec<_>>().join(&b'\n'));
            assert_eq!(unwrapped(&wrapped.unwrap(), Some(Style::Base64)), [text], "{width}");
        }
    }
    let list = "YQ==\n5Lit5paH\n5Lit\n5Lit5paH5Lit\n\nw6k\nw6k\nw6k";
    assert_eq!(
        unwrapped(list, Some(Style::Base64)),
        ["a", "中文", "中", "中文中", "", "é", "é", "é"]
    );
}

#[test]
fn only_headers_with_encoded_words_are_unfolded() {
    let mail = "Subject:\n =?utf-8?B?5Lg=?=\n\t=?utf-8?B?rQ==?=\n end\nReceived: a\n b\n\
                \n  one: =?utf-8?Q?a?=\n  two: =?utf-8?Q?b?=";
    assert_eq!(
        unwrapped(mail, None),
        ["Subject: 中 end", "Received: a", " b", "", "  one: a", "  two: b"]
    );
}

#[test]
fn punycode_is_decoded_in_hosts_only() {
    let decode = |line: &str| {
        let mut out = Vec::new();
        Decoder::new(None, false).decode(line.as_bytes(), &mut out);
        String::from_utf8(out).unwrap()
    };
    assert_eq!(decode("http://www.XN--R8JZ45G.xn--p1ai/xn--p1ai"), "http://www.例え.рф/xn--p1ai");
    assert_eq!(
        decode("me@xn--bcher-kva.de xn--ihqwcrb4cv8a8dqg056pqjye"),
        "me@bücher.de 他们为什么不说中文"
    );
    for kept in ["xn--", "xn--a-", "xn--a", "xn--99999999999999a", "axn--p1ai", "--"] {
        assert_eq!(decode(kept), kept);
    }
}
