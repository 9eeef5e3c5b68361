use super::*;

#[test]
fn right_readings_cost_less_than_misreadings() {
    for (right, wrong) in [
        ("déjà vu", "dÃ©jÃ\u{A0} vu"),
        ("联通", "ÁªÍ¨"),
        ("打开文件", "鎵撳紑鏂囦欢"),
        ("Добрый вечер", "дНАПШИ БЕВЕП"),
        ("Dziękuję bardzo", "Dziêkujê bardzo"),
        ("teşekkürler", "teþekkürler"),
        ("það er gott", "şağ er gott"),
        ("학교", "切嘘"),
        ("ありがとう", "､｢､熙ｬ､ﾈ､ｦ"),
        ("it’s", "it\u{92}s"),
        ("┌────┐", "ÚÄÄÄÄ¿"),
        ("Καλημέρα", "Êáëçì\u{DD}ñá"),
    ] {
        assert!(cost(right) + 5.0 < cost(wrong), "{right} {} against {}", cost(right), cost(wrong));
    }
}

#[test]
fn decomposed_text_costs_little_more_than_composed() {
    let composed = cost("Tiếng Việt rất đẹp");
    let as_in_windows_1258 = cost("Tiê\u{301}ng Viê\u{323}t râ\u{301}t đe\u{323}p");
    assert!((composed..composed + 12.0).contains(&as_in_windows_1258));
}

fn bits(text: &str) -> Bits {
    Plausibility::of(text).bits
}

#[test]
fn text_without_spelling_is_cheaper_as_another_kind_and_prose_is_not() {
    for text in [
        "aeiouàâéèêëîïôùûü",
        "ÀÁÂÃÄÅÆÇÈÉÊË",
        "ㅅㅓㅇㅜㄹㄷㅐㅎㅏㄱㅛ",
        "[¡¢£¤¥¦§¨©]",
        "ぁあぃいぅうぇえぉお",
    ] {
        assert!(bits(text).least + 10.0 < bits(text).as_prose, "{text}");
    }
    for text in
        ["Le château est fermé en été.", "Сегодня мы идём в театр.", "明日は雨が降るでしょう。"]
    {
        assert_eq!(bits(text).least, bits(text).as_prose, "{text}");
    }
}

#[test]
fn any_letters_have_a_bounded_cost() {
    let mut random = fastrand::Rng::with_seed(25);
    for alphabet in ['À'..='ÿ', 'Ѐ'..='џ', 'Α'..='Ρ', 'ก'..='ฮ'] {
        let text: String = (0..200).map(|_| random.char(alphabet.clone())).collect();
        assert!(bits(&text).least < 200.0 * 10.0, "{alphabet:?} {:?}", bits(&text));
    }
}

#[test]
fn what_repeats_costs_the_same_in_every_reading() {
    let again = |word: &str| {
        bits(&format!("{word} ").repeat(21)).as_prose - bits(&format!("{word} ")).as_prose
    };
    for word in ["дей", "äåé", "联通", "ÁªÍ¨"] {
        assert!((again(word) - again("мир")).abs() < 5.0, "{word} {}", again(word));
    }
}

#[test]
fn prose_with_a_strange_accent_costs_little_more_than_without() {
    let (plain, strange) = ("the weather is better here", "thě wěathěr is běttěr hěrě");
    let respelled = respelled::bits(strange).unwrap();
    assert!(respelled < bits(plain).as_prose + 30.0 && respelled < bits(strange).as_prose);
    assert_eq!(respelled::bits(plain), None);
}

#[test]
fn names_the_language() {
    for (tag, text) in [
        ("de", "Morgen früh fahren wir über die Brücke."),
        ("uk", "Сьогодні ввечері ми підемо до театру."),
        ("zh-Hant", "<p class=\"note\">這個問題很難說清楚</p>"),
        ("ja", "明日は雨が降るでしょう。"),
    ] {
        assert_eq!(identify(text).map(Language::tag), Some(tag));
    }
    assert_eq!(identify("12 + 34"), None);
}

#[test]
fn a_hint_favours_its_language() {
    let under = |tag| {
        let mut scorer = Scorer::new(Language::from_tag(tag));
        scorer.push("中文");
        scorer.bits()
    };
    assert!(under("zh_CN.UTF-8") < cost("中文") && cost("中文") < under("Russian"));
}

#[test]
fn cutting_a_text_does_not_change_its_cost() {
    let text = "Größe: 12 m², «размер» 大きさ size";
    for (cut, _) in text.char_indices() {
        let mut scorer = Scorer::new(None);
        scorer.push(&text[..cut]);
        scorer.push(&text[cut..]);
        assert_eq!(scorer.bits(), cost(text));
    }
}

#[test]
fn every_character_has_a_price_and_long_words_do_not_overflow() {
    for character in ('\0'..=char::MAX).step_by(7) {
        assert!(char_cost(character) > 0.0 && cost(&character.to_string()) > 0.0, "{character:?}");
    }
    assert!(cost(&"ÿþ".repeat(50_000)) > 400_000.0);
}

#[test]
fn a_known_word_counts_once_in_any_case_and_spelling() {
    use words::known_letters;
    assert_eq!(known_letters("većina"), 4);
    assert_eq!(known_letters("VEĆINA, većina"), 4);
    assert_eq!(known_letters("veæina listasın"), 0);
    assert_eq!(known_letters("правительство"), 5);
    assert_eq!(known_letters("government"), 0);
    assert_eq!([known_letters("fișier"), known_letters("fişier")], [4, 4]);
}
