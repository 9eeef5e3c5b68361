use super::*;
use crate::encoding::builtin;

fn compared(a: &[u8], b: &[u8], chosen: [Option<Encoding>; 2]) -> (Comparison, Vec<Difference>) {
    let sources = [a, b].map(|bytes| Source::from_bytes(bytes.to_vec()));
    let reading = Reading::of(sources.each_ref(), chosen).unwrap();
    compared_as(&sources, reading)
}

fn compared_as(sources: &[Source; 2], reading: Reading) -> (Comparison, Vec<Difference>) {
    let mut all = Vec::new();
    let keep = |difference: &Difference| {
        all.push(difference.clone());
        ControlFlow::Continue(())
    };
    (compare(sources.each_ref(), reading, &Watch::default(), keep).unwrap().unwrap(), all)
}

fn verdict(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> String {
    compared(a.as_ref(), b.as_ref(), [None; 2]).0.verdict()
}

fn log(lines: Range<u32>) -> String {
    lines.map(|n| format!("2024-05-01 INFO café request {n} served from the cache\n")).collect()
}

#[test]
fn verdicts() {
    let same_look = [
        ("\u{FEFF}résumé à 5 €\r\n", "résumé à 5 €\n", "A has a BOM and CRLF"),
        ("résumé", "re\u{301}sume\u{301}", "B has 2 decomposed letters"),
        ("한글", "\u{1112}\u{1161}\u{11AB}\u{1100}\u{1173}\u{11AF}", "B has 2 decomposed letters"),
        ("é 1\n", "e\u{301}\u{A0}1\r\n", "B has CRLF, a decomposed letter and a no-break space"),
        ("a\tb", "a b ", "A has a tab; B has an extra space"),
        ("admin", "ad\u{200B}min\u{200E}", "B has a zero-width space and a bidi control"),
        ("paypal", "p\u{430}yp\u{430}l", "B has 2 look-alike characters"),
        ("it's a file", "it’s a ﬁle", "B has 2 look-alike characters"),
        ("one\ntwo\n", "one\ntwo", "B has no final line end"),
    ];
    for (a, b, expected) in same_look {
        assert_eq!(verdict(a, b), format!("they look the same; {expected}"));
    }
    assert_eq!(verdict("abc", "abc"), "the same bytes");
    assert_eq!(verdict("", ""), "the same bytes");
    assert_eq!(verdict("abc", "\u{FEFF}abc"), "the same text; B has a BOM");
    assert_eq!(verdict("联通", b"\xC1\xAA\xCD\xA8"), "the same text; B is GBK");
    assert_eq!(verdict("one\n", "one\n\n"), "the text differs in 1 place");
    assert_eq!(verdict("", "a"), "the text differs in 1 place");
    assert_eq!(verdict("cafe au lait", b"caf\xE9 au lait"), "the text differs in 1 place");
    assert_eq!(verdict("кот спит", "кит спит"), "the text differs in 1 place");
}

#[test]
fn mojibake_is_told_from_content() {
    let garbled = ["voilÃ\u{A0} le cafÃ©", "voil? le caf?", "voilÃƒÂ\u{A0} le cafÃƒÂ©"];
    for seen in garbled {
        let expected = "the same text but for mojibake; B has 2 garbled passages";
        assert_eq!(verdict("voilà le café", seen), expected, "{seen}");
    }
    assert!(verdict("ÖÐÎÄ±àÂë\n", "中文编码\n").ends_with("A has a garbled passage"));
    assert!(verdict("cafÃ©", "café").ends_with("A has a garbled passage"));
    let both = verdict("中文 café, room 1", "中文 cafÃ©, room 2");
    assert_eq!(both, "the text differs in 1 place; B has a garbled passage");
}

#[test]
fn two_codes_for_one_character_are_the_same_text() {
    let (comparison, _) = compared(b"a\x87\x90", b"a\x81\xE0", [Some(builtin("Shift_JIS")); 2]);
    assert!(comparison.same_text && !comparison.same_bytes);
    assert_eq!(comparison.tallies[0].first.cause.kind, Kind::Encoding);
}

#[test]
fn a_removed_line_does_not_shift_lines_that_look_alike() {
    let (a, b) = (log(0..900), log(0..400) + &log(401..900));
    let (_, all) = compared(a.as_bytes(), b.as_bytes(), [None; 2]);
    assert_eq!(all.len(), 1);
    assert_eq!((all[0].places[0].line, all[0].sentence().as_str()), (401, "only in A"));
}

#[test]
fn a_block_longer_than_any_window_is_one_difference() {
    let (a, b) = (log(0..200) + &log(700..1200), log(0..1200));
    let (comparison, all) = compared(a.as_bytes(), b.as_bytes(), [None; 2]);
    assert_eq!((all.len(), comparison.unaligned), (1, None));
    let added = &all[0].places[1].range;
    assert_eq!(added.end - added.start, log(200..700).len() as u64);
}

#[test]
fn every_line_may_differ() {
    let a = log(0..600);
    let cases = [
        (a.replace('\n', "\r\n"), Kind::LineEndings),
        (a.replace('é', "Ã©"), Kind::Mojibake),
        (a.replace('é', "e\u{301}"), Kind::Normalization),
        (a.replace("INFO", "WARN"), Kind::Content),
    ];
    for (b, kind) in cases {
        let kinds = compared(a.as_bytes(), b.as_bytes(), [None; 2]).0.by_kind();
        let counts: Vec<_> = kinds.iter().map(|it| (it.first.cause.kind, it.count)).collect();
        assert_eq!(counts, [(kind, 600)]);
    }
}

#[test]
fn a_patch_in_padding_stays_in_place() {
    let (a, mut b) = (vec![0; 9000], vec![0; 9000]);
    b[5000] = 7;
    let (_, all) = compared_as(&[a, b].map(Source::from_bytes), Reading::BYTES);
    let ranges: Vec<_> = all.iter().map(|it| it.places.clone().map(|it| it.range)).collect();
    assert_eq!(ranges, [[5000..5001, 5000..5001]]);
}

#[test]
fn unrelated_inputs_are_not_aligned() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [2000, 50_000] {
        let [a, b] = [(); 2].map(|()| (0..size).map(|_| random.u8(..)).collect::<Vec<u8>>());
        assert_eq!(verdict(a, b), "too different to align");
    }
}

/// What stands between the differences is the same text, and each is where it is said to be.
#[test]
fn differences_account_for_everything() {
    let mut random = fastrand::Rng::with_seed(2);
    let words = ["a", "the ", "\n", "\r\n", " ", "中文", "字", "x1,", "and so on ", "、", "\t"];
    let names = ["UTF-8", "gb18030", "UTF-16LE", "Shift_JIS", "ISO-2022-JP", "UTF-7"];
    for _ in 0..300 {
        let length = *random.choice(&[5, 100, 3000]).unwrap();
        let mut text: Vec<&str> = (0..length).map(|_| random.choice(words).unwrap()).collect();
        let a = text.concat();
        for _ in 0..random.usize(..6) {
            let start = random.usize(..=text.len());
            let most = *random.choice(&[2, 30, 900]).unwrap();
            let removed = start..text.len().min(start + random.usize(..most));
            let added = random.usize(..most);
            let added: Vec<_> = (0..added).map(|_| random.choice(words).unwrap()).collect();
            text.splice(removed, added);
        }
        let texts = [a, text.concat()];
        let first = builtin(random.choice(names).unwrap());
        let encodings = [first, if random.bool() { first } else { Encoding::UTF_8 }];
        let bytes = [0, 1].map(|side| encodings[side].encode(&texts[side]).unwrap());
        let (comparison, all) = compared(&bytes[0], &bytes[1], encodings.map(Some));
        assert_eq!(comparison.same_text, texts[0] == texts[1]);
        assert_eq!(comparison.same_bytes, bytes[0] == bytes[1]);
        let [rest_of_a, rest_of_b] = [0, 1].map(|side| {
            let mut places = all.iter().map(|it| &it.places[side]).peekable();
            let (mut rest, mut line) = (String::new(), 1);
            let tokens: Vec<_> = encodings[side].tokens(&bytes[side]).collect();
            for token in tokens {
                while places.next_if(|place| place.range.end <= token.offset).is_some() {}
                match places.peek().filter(|place| place.range.contains(&token.offset)) {
                    Some(place) if place.range.start == token.offset => {
                        assert_eq!(place.line, line);
                    }
                    Some(_) => {}
                    None => rest.extend(token.chars()),
                }
                line += token.chars().filter(|&c| c == '\n').count() as u64;
            }
            rest
        });
        assert!(rest_of_a == rest_of_b, "{encodings:?} {texts:?}");
    }
}

#[test]
fn long_lines_of_few_letters_are_aligned_only_if_they_are_related() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut letters = || Vec::from_iter((0..100_000).map(|_| b"ACGT"[random.usize(..4)]));
    let (a, b) = (letters(), letters());
    let pieces = |text: &[u8]| {
        let units = Vec::from_iter(text.iter().map(|&byte| u32::from(byte)));
        pieces::Cutter::new(cursor::Mode::Bytes).cut(&units, 0..units.len())
    };
    assert!(pieces::resemblance([&pieces(&a), &pieces(&b)]) < 0.1);
    let mut mutated = a.clone();
    mutated.iter_mut().step_by(50).for_each(|letter| *letter = b'N');
    assert!(pieces::resemblance([&pieces(&a), &pieces(&mutated)]) > 0.5);
    let keys = [&a, &mutated].map(|text| Vec::from_iter(text.iter().map(|&it| u32::from(it))));
    let changed =
        segments::stretches_in_steps([&keys[0], &keys[1]]).into_iter().map(|it| match it {
            segments::Stretch::Changed([in_a, _]) => in_a.len(),
            segments::Stretch::Equal(_) => 0,
        });
    assert_eq!(changed.sum::<usize>(), 2000);
}
