use unicode_normalization::UnicodeNormalization;

use super::*;

fn applied(text: &str, sites: Vec<Site>) -> String {
    let mut new = text.to_owned();
    sites.into_iter().rev().for_each(|site| new.replace_range(site.range, &site.text));
    new
}

fn cleaned(text: &str, kind: &str) -> String {
    applied(text, sites(text, Cleanups::from_iter([kind.parse().unwrap()])))
}

#[test]
fn each_kind_changes_its_own() {
    for (kind, text, clean) in [
        ("ligatures", "ﬁnal ﬂight, ĳs", "final flight, ijs"),
        ("width", "Hello，ＡＢ１２！", "Hello,AB12!"),
        ("width", "版本１．５，很好。ｶﾞｲﾄﾞ", "版本1.5，很好。ガイド"),
        ("controls", "\x1B[1;31mred\x1B[0m\0 it\u{92}s\x0Bok\u{81}\t\r\n", "red it’s ok\t\r\n"),
        ("invisible", "soft\u{AD}ware\u{200B} \u{202E}a\u{2028}b\u{E0041}", "software a b"),
        ("pdf", "使\u{2F64}\u{2F45}法，\u{2ED3}度", "使用方法，长度"),
        ("pdf", "La r´eunion a ´et´e report´ee `a Nˆımes", "La réunion a été reportée à Nîmes"),
        ("pdf", "M¨uller, fran¸cais", "Müller, français"),
        ("pdf", " \u{F0A7} 5 \u{F06D}m \u{F0B1} 2\u{F0B0} \u{F0FE}", " • 5 μm ± 2° ⎭"),
    ] {
        assert_eq!(cleaned(text, kind), clean);
        let others = Cleanup::all().filter(|it| it.name() != kind).collect();
        assert_eq!(applied(text, sites(text, others)), text);
    }
}

#[test]
fn what_a_text_needs_stays() {
    for text in [
        "it´s l´eau, qu´il, O´Neil, `a` and ``echo``",
        "می\u{200C}خواهم \u{200F}שלום 👨\u{200D}👩\u{200D}👧 1\u{FE0F}\u{20E3}",
        "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
        "你好，世界！（测试）\u{3000}œuvre ß æ ™ ²",
    ] {
        assert_eq!(applied(text, sites(text, Cleanups::ALL)), text);
    }
}

#[test]
fn the_places_of_nfc_give_the_normal_form() {
    let (mut random, pool) = (
        fastrand::Rng::with_seed(1),
        "aeo \u{301}\u{323}\u{302}é\u{1112}\u{1161}\u{11AB}하か\u{3099}\u{212B}\u{958}\u{9C7}\u{9BE}\u{F900}",
    );
    let pool: Vec<char> = pool.chars().collect();
    for _ in 0..3000 {
        let text: String =
            (0..random.usize(..24)).map(|_| pool[random.usize(..pool.len())]).collect();
        assert_eq!(applied(&text, decomposed(&text)), String::from_iter(text.nfc()), "{text:?}");
    }
}

#[test]
fn the_sift_by_bytes_passes_no_candidate() {
    for c in ('\0'..='\u{FFFF}').filter(|&c| !kinds_of(c).is_empty()) {
        assert!(search::may_start_candidate(c.to_string().as_bytes()[0]), "{c:?}");
    }
}
