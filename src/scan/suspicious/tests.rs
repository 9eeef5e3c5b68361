use super::*;
use crate::encoding::Encoding;

fn reasons(text: &str) -> Vec<(u64, &'static str)> {
    let mut scanner = Scanner::new(Encoding::UTF_8);
    Encoding::UTF_8.tokens(text.as_bytes()).for_each(|token| scanner.push(token));
    scanner.finish();
    scanner.found.iter().map(|found| (found.range.start, found.reason())).collect()
}

#[test]
fn finds_each_kind() {
    let cases = [
        ("a\u{202E}b", 1, "bidi-control"),
        ("a\u{200B}b", 1, "invisible"),
        ("a\u{200D}b", 1, "invisible"),
        ("a\u{E0041}", 1, "invisible"),
        ("\u{FEFF}a\u{FEFF}", 4, "inner-bom"),
        ("it\u{92}s", 2, "c1-control"),
        ("a\0", 1, "control"),
        ("\u{FFFD}", 0, "replacement-character"),
        ("\u{FFFF}", 0, "noncharacter"),
        ("p\u{430}ypal", 1, "look-alike"),
        ("Мoсква", 2, "look-alike"),
        ("\\fBМoсква", 5, "look-alike"),
        ("C:\\dat\u{430}", 6, "look-alike"),
        ("[\u{430}pple-store]", 1, "look-alike"),
        ("\u{441}oca-cola", 0, "look-alike"),
        ("\u{39F}pen", 0, "look-alike"),
        ("cafe\u{301}", 3, "nfc"),
        ("x\u{1112}\u{1161}\u{11AB}", 1, "nfc"),
        ("a ﬁne day", 2, "ligatures"),
        ("pａypal", 1, "width"),
        ("It&amp;#39;s", 2, "entities"),
        ("使\u{2F64}", 3, "pdf"),
        ("r´eunion", 1, "pdf"),
        ("\u{F0B7} item", 0, "pdf"),
        ("1 םולש", 2, "visual-hebrew"),
        ("\u{1031}\u{1000}\u{102C}", 0, "zawgyi"),
        ("\u{1000}\u{1004}\u{1039}\u{1038}", 6, "zawgyi"),
        ("a\r\nb\nc\r\n", 4, "mixed-line-endings"),
    ];
    for (text, offset, reason) in cases {
        assert_eq!(reasons(text), [(offset, reason)], "{text:?}");
    }
}

#[test]
fn ordinary_text_has_none() {
    let text = "\u{FEFF}می\u{200C}خواهم क्\u{200D}ष ශ්\u{200D}රී 👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 \
                    1\u{FE0F}\u{20E3} 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}\r\n\
                    שלום עולם, קוב_ץ, [ךםןףץ], ကောင်း ကမ္ဘာ ကျေးဇူး\r\n\
                    5 μm, kΩ, TNFα, USB线, SMSка, \\tПривет, Wi-Fi-сеть, café\u{A0}!\r\n";
    assert_eq!(reasons(text), []);
}

#[test]
fn symbols_escapes_and_ranges_are_no_words() {
    let texts = [
        "10 MΩ, ΔT, Δp, ΣX",
        r"\fBкак\fP \f(CBкак \(emкак \*(Aqкак \xABкак \u00eaкак",
        "%2$sкак %-8cкак %luкак %2Cкак \x1B[1;32Hкак",
        "[A-Za-zА-я] [а-яёa-z] [a-zё] [ёa-z] [ a-zа-я] tr a-zа-я",
    ];
    for text in texts {
        assert_eq!(reasons(text), [], "{text}");
    }
}

#[test]
fn what_people_write_on_purpose_is_not_reported() {
    for text in [
        "你好，世界！（ＮＨＫの１２月）ｶﾀｶﾅ",
        "caf&eacute; &amp;lt; AT&amp;T; R&D;",
        "it´s l´eau, `echo`, ĳs, уда\u{301}рение",
        "\u{2F00} \u{2F01}\u{2F02} '\u{F07B}' \x1B[1m",
    ] {
        assert_eq!(reasons(text), [], "{text}");
    }
}
