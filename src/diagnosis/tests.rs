use super::{Damage, Divider, explain, repair};
use crate::format::More;
use crate::mojibake::{Chain, Mistake, apply};

const TEXTS: [&str; 6] = [
    "Die Brücke über den Fluß ist seit März gesperrt.",
    "Завтра утром мы поедем на вокзал за билетами.",
    "请在周五之前把会议记录发给我。",
    "来週の予定をもう一度確認してください。",
    "오늘 저녁에 친구와 영화를 봅니다.",
    "Το πλοίο φεύγει από το λιμάνι στις οκτώ.",
];

fn misread(text: &str, chain: &str) -> String {
    let chain: Chain = chain.parse().unwrap();
    let step = |text: String, it: Mistake| it.read.decode(&it.written.encode(&text).unwrap());
    chain.mistakes().fold(text.to_owned(), step)
}

/// A line of a file in `tests/cases`.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    seen: String,
    /// The repair, unless the text is sound; and the same with lost characters guessed.
    text: Option<String>,
    guess: Option<String>,
}

impl Case {
    /// What is wrong with the result, if anything.
    fn fault(&self) -> Option<String> {
        let (text, found) = (self.text.as_ref().unwrap_or(&self.seen), repair(&self.seen));
        let is_right = found.text == *text
            && found.lossy == text.contains('\u{FFFD}')
            && self.guess.as_ref().is_none_or(|guess| *guess == guessed(&self.seen));
        (!is_right).then(|| format!("{}: {found:?}, guessed {:?}", self.about, guessed(&self.seen)))
    }
}

fn cases(file: &str) -> impl Iterator<Item = Case> {
    file.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn guessed(seen: &str) -> String {
    let mut repairs = Damage::default().of_text(seen);
    for repair in &mut repairs {
        if let Some(guess) = repair.guess.take() {
            repair.replacement = guess.replacement;
        }
    }
    apply(seen, &repairs)
}

/// The repair of a text that comes in parts of about `size` bytes.
fn streamed(text: &str, size: usize) -> String {
    let (mut damage, mut divider) = (Damage::default(), Divider::new(None, None, ""));
    let (is_wide, mut out, mut done) = (damage.check_for_wide(text), String::new(), 0);
    let ends = (size..text.len()).step_by(size).filter(|&end| text.is_char_boundary(end));
    for end in ends.chain([text.len()]) {
        let (part, more) =
            (&text[done..end], if end < text.len() { More::Follows } else { More::None });
        let (repairs, length) = match is_wide {
            true => damage.repair_wide(part, more == More::Follows),
            false => {
                let divided = divider.divide(part, more, &[0..part.len(); 1]);
                (
                    damage.learn(&divided.texts(part)).into_iter().map(|it| it.1).collect(),
                    divided.scanned.length,
                )
            }
        };
        out += &apply(&part[..length], &repairs);
        done += length;
    }
    out
}

#[test]
fn damaged_cases_are_repaired_and_sound_ones_left_alone() {
    let files = [
        include_str!("../../tests/cases/damaged.jsonl"),
        include_str!("../../tests/cases/sound.jsonl"),
    ];
    let faults: Vec<_> =
        files.into_iter().flat_map(cases).filter_map(|case| case.fault()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn known_failures_still_fail() {
    for case in cases(include_str!("../../tests/cases/known-failures.jsonl")) {
        assert!(case.fault().is_some(), "{:?} is right now: move it to the other cases", case.seen);
    }
}

#[test]
fn a_doubtful_repair_is_shown_and_not_applied() {
    let doubtful = explain("Gyõr");
    assert!(doubtful.iter().all(|it| !it.is_applied && it.confidence < 0.5));
    assert!(doubtful.iter().any(|it| it.text == "Győr"));
}

#[test]
fn diagnoses_name_a_chain_that_replays() {
    for (seen, text, chain) in [
        ("cafÃ©", "café", "UTF-8>windows-1252"),
        ("cafÃƒÂ©", "café", "UTF-8>windows-1252>UTF-8>windows-1252"),
        ("ÖÐÎÄ±àÂë", "中文编码", "GBK>windows-1252"),
        ("淇濆瓨", "保存", "UTF-8>GBK"),
        ("Äµê╡Éαû╛Åæ.pdf", "取扱説明書.pdf", "Shift_JIS>IBM437"),
        ("锟斤拷", "\u{FFFD}\u{FFFD}", "UTF-8>GBK"),
        ("烫烫烫", "\u{FFFD}", "debug-fill"),
        ("屯屯屯", "\u{FFFD}", "debug-fill"),
    ] {
        let best = &explain(seen)[0];
        assert_eq!((best.text.as_str(), best.is_applied), (text, true));
        assert!(best.chain.to_string().ends_with(chain), "{}", best.chain);
        assert!(best.confidence > 0.8, "{seen}: {}", best.confidence);
        assert_eq!(
            apply(seen, &best.chain.to_string().parse::<Chain>().unwrap().repairs(seen)),
            text
        );
    }
}

#[test]
fn a_loss_is_named_first() {
    assert_eq!(explain("锟斤拷")[0].chain.to_string(), "replaced>UTF-8>GBK");
}

#[test]
fn steps_go_from_the_original_to_what_is_seen() {
    let best = explain("Un cafÃƒÂ©").remove(0);
    let steps: Vec<_> =
        best.steps.iter().map(|it| (&*it.before, it.bytes.len(), &*it.after)).collect();
    assert_eq!(steps, [("é", 2, "Ã©"), ("Ã©", 4, "ÃƒÂ©")]);
    assert_eq!(best.chain.sentence(), "UTF-8 read as windows-1252, twice");
}

#[test]
fn pairs_that_no_table_lists_are_found() {
    // Part of it reads the same under IBM437, which must not hide the chain that explains it all.
    assert_eq!(
        repair(&misread("Мы ждём поезда у реки", "ISO-8859-5>IBM866")).chains,
        ["ISO-8859-5>IBM866"]
    );
    for (index, chain) in [
        (0, "macintosh>windows-1251"),
        (0, "UTF-16BE>ISO-8859-1"),
        (0, "UTF-8>UTF-16LE"),
        (1, "ISO-8859-5>IBM866"),
        (1, "windows-1251>KOI8-R>windows-1251>KOI8-R"),
        (2, "GBK>macintosh"),
        (2, "GBK>ISO-8859-1>UTF-8>IBM850"),
        (3, "Shift_JIS>gb18030"),
        (3, "ISO-2022-JP>windows-1252"),
        (4, "UTF-16LE>UTF-16BE"),
        (5, "IBM737>IBM852"),
    ] {
        let text = format!("{}{}", TEXTS[index], " ".repeat(TEXTS[index].len() % 2));
        assert_eq!(repair(&misread(&text, chain)).text, text, "{chain}");
    }
}

#[test]
fn two_rounds_of_utf8_are_not_taken_for_a_shuffle() {
    let text = "Глубина цвета для файла формата ICO не поддерживается";
    let chain = "UTF-8>windows-1251>UTF-8>windows-1251";
    let repaired = repair(&misread(text, chain));
    assert_eq!((repaired.text.as_str(), repaired.chains), (text, vec![chain.to_owned()]));
}

#[test]
fn a_round_of_utf8_is_priced_with_what_it_leads_to() {
    let rule = format!("    ┌{}┐", "─".repeat(60));
    for (text, chain) in [
        ("    --《论语》", "GBK>windows-1252>UTF-8>windows-1252"),
        (&rule, "UTF-8>IBM850>UTF-8>windows-1252"),
    ] {
        assert_eq!(repair(&misread(text, chain)).text, text);
    }
}

#[test]
fn the_characters_of_other_vendors_decoders_are_understood() {
    for (text, chain, ours, theirs) in [
        ("請把檔案放在任何位置", "Big5>gb18030", '\u{FE17}', '\u{E794}'),
        ("請把檔案放在任何位置", "Big5>gb18030", '\u{FE19}', '\u{E796}'),
        ("アメリカに行きたい", "UTF-8>gb18030", '€', '\u{E76C}'),
        ("こけしを買いました", "UTF-8>Shift_JIS", '￠', '¢'),
    ] {
        let seen = misread(text, chain);
        assert!(seen.contains(ours), "{seen}");
        assert_eq!(repair(&seen.replace(ours, &theirs.to_string())).text, repair(&seen).text);
        assert_ne!(repair(&seen).text, seen);
    }
}

#[test]
fn decomposed_mojibake_is_repaired_and_its_neighbours_stay_decomposed() {
    let apart =
        |text: &str| -> String { unicode_normalization::UnicodeNormalization::nfd(text).collect() };
    for (text, chain) in [
        ("取扱説明書", "Shift_JIS>IBM437"),
        (TEXTS[1], "windows-1251>windows-1252"),
        ("Prévisions générales", "UTF-8>windows-1252"),
    ] {
        let (folder, name) = (apart("Büro/"), apart(&misread(text, chain)));
        assert_eq!(repair(&format!("{folder}{name}")).text, format!("{folder}{text}"));
    }
    assert_eq!(explain("cafA\u{303}©")[0].steps[0].before, "é");
    let vietnamese = "Tiếng Việt rất đẹp và dễ học";
    assert_eq!(repair(&misread(vietnamese, "UTF-8>windows-1258")).text, vietnamese);
    for text in TEXTS.into_iter().chain([vietnamese]) {
        assert!(!repair(&apart(text)).changed, "{text}");
    }
}

#[test]
fn only_the_damaged_field_is_marked() {
    let field = misread("张伟明", "GBK>windows-1252");
    let line = format!("7,北京市海淀区,{field},“ok”\r\n");
    let repairs = Damage::default().of_text(&line);
    assert_eq!(repairs.iter().map(|it| &line[it.range.clone()]).collect::<Vec<_>>(), [field]);
}

#[test]
fn other_lines_settle_a_doubtful_one() {
    assert!(!repair("Gyõr").changed);
    let text = "Győr\nA következő vonat hétfőn érkezik\nElőször a főnök műszerét kérjük\n";
    assert_eq!(repair(&misread(text, "windows-1250>windows-1252")).text, text);
}

#[test]
fn no_cut_in_a_huge_line_splits_a_character() {
    let text = "a".to_owned() + &TEXTS[2].repeat(2500);
    let twice = "UTF-8>windows-1252>UTF-8>windows-1252";
    for chain in ["UTF-8>windows-1252", twice, "GBK>windows-1252", "UTF-16LE>ISO-8859-1"] {
        assert!(streamed(&misread(&text, chain), 50_000) == text, "{chain}");
    }
}

#[test]
fn damage_deep_in_a_clean_input_is_found() {
    let clean: String = (0..3000).map(|n| format!("{n} {}\n", TEXTS[n % TEXTS.len()])).collect();
    let rare = misread(TEXTS[1], "KOI8-R>windows-1252");
    let text = streamed(&format!("{clean}un cafÃ©\n{clean}{rare}"), 70_000);
    assert!(text == format!("{clean}un café\n{clean}{}", TEXTS[1]));
}

#[test]
fn any_mixture_keeps_its_line_ends_and_is_repaired_in_one_run() {
    let mut random = fastrand::Rng::with_seed(5);
    let readers = ["UTF-8", "windows-1252", "windows-1251", "macintosh", "IBM437", "GBK", "EUC-KR"];
    for _ in 0..150 {
        let mut line = |_| {
            let text: String =
                random.choice(TEXTS).unwrap().chars().skip(random.usize(..8)).collect();
            let chain = format!("UTF-8>{}", random.choice(readers).unwrap());
            misread(&text, &chain) + random.choice(["\n", "\r\n", "\r"]).unwrap()
        };
        let seen: String = (0..3).map(&mut line).collect();
        let once = repair(&seen).text;
        let ends = |text: &str| text.replace(|c| c != '\r' && c != '\n', "");
        assert_eq!(ends(&once), ends(&seen));
        assert_eq!(repair(&once).text, once, "{seen:?}");
    }
}

#[test]
fn a_word_that_comes_again_is_no_new_evidence() {
    assert!(!repair(&"Привет".repeat(118)).changed);
    let text = "Привет, мир! ".repeat(40);
    assert_eq!(repair(&misread(&text, "windows-1251>windows-1252")).text, text);
}
