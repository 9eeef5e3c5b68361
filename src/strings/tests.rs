use super::*;
use crate::encoding::table::Table;

fn found(bytes: &[u8], options: Options) -> Vec<Found> {
    let mut all = Vec::new();
    let keep = |string| {
        all.push(string);
        ControlFlow::Continue(())
    };
    find(bytes, &options, keep).unwrap();
    all
}

/// Each string as `encoding: text`.
fn listed(bytes: &[u8], options: Options) -> Vec<String> {
    found(bytes, options).iter().map(|it| format!("{}: {}", it.encoding, it.text)).collect()
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.u8(..)).collect()
}

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    builtin(encoding).encode(text).unwrap()
}

const SAMPLES: [(&str, &str); 22] = [
    ("US-ASCII", "Press any key to continue"),
    ("UTF-8", "Die Datei ist zu groß"),
    ("UTF-8", "Το αρχείο δεν βρέθηκε"),
    ("UTF-16LE", "Company name"),
    ("UTF-16LE", "找不到指定的文件"),
    ("UTF-16LE", "Файл не найден"),
    ("UTF-16BE", "ファイルが見つかりません"),
    ("UTF-32LE", "Wide characters in a program"),
    ("GBK", "请按任意键继续"),
    ("Big5", "請按任意鍵繼續執行"),
    ("Shift_JIS", "ゲームを終了しますか"),
    ("EUC-JP", "設定を保存しました"),
    ("ISO-2022-JP", "お元気ですか"),
    ("EUC-KR", "파일을 찾을 수 없습니다"),
    ("windows-1251", "Нажмите любую клавишу"),
    ("IBM866", "ОШИБКА ЧТЕНИЯ ДИСКА"),
    ("KOI8-R", "Неверный пароль"),
    ("windows-1252", "Le fichier a été créé"),
    ("windows-1250", "Nie można otworzyć połączenia"),
    ("IBM850", "Ungültige Größe für die Datei"),
    ("windows-1253", "Δεν υπάρχει χώρος στον δίσκο"),
    ("IBM037", "CUSTOMER ACCOUNT NOT FOUND"),
];

#[test]
fn each_encoding_is_named_at_any_offset_and_across_blocks() {
    let ground = noise(1, BLOCK + 300);
    for (encoding, text) in SAMPLES {
        let own = encoded(text, encoding);
        for at in [100, 101, BLOCK - 9].map(|at| if encoding == "UTF-32LE" { at & !3 } else { at })
        {
            let bytes = [&ground[..at], &[0; 4], &own, &[0; 4], &ground[at..]].concat();
            let expected = (at as u64 + 4, own.len(), encoding, text);
            let all = found(&bytes, Options::default());
            let all = all.iter().filter(|it| it.encoding != ASCII || it.length > 12);
            let all = all.map(|it| (it.offset, it.length, it.encoding.name(), it.text.as_str()));
            assert_eq!(all.collect::<Vec<_>>(), [expected]);
        }
    }
}

#[test]
fn noise_and_tables_of_numbers_are_no_text() {
    let counting = (0..9000u16).flat_map(|n| (n / 3 + 0x400).to_le_bytes());
    let pointers = (0..4000u32).flat_map(|n| (0xE0E5_0000 + 24 * n).to_le_bytes());
    for bytes in [noise(2, 200_000), counting.collect(), pointers.collect(), vec![0xE0; 5000]] {
        let mut all = listed(&bytes, Options::default());
        all.retain(|it| !it.starts_with("US-ASCII"));
        assert_eq!(all, [""; 0]);
    }
}

#[test]
fn sure_strings_are_evidence_for_short_ones() {
    let within_noise =
        |text: &str| [noise(3, 60_000), encoded(text, "GBK"), noise(4, 60_000)].concat();
    let has = |bytes: &[u8], least_chars| {
        listed(bytes, Options { least_chars, ..Options::default() })
            .contains(&"GBK: 退出".to_owned())
    };
    let menu = within_noise("\0开始新的游戏\0退出\0读取以前保存的进度\0");
    assert!(has(&menu, None) && has(&menu, Some(2)) && !has(&menu, Some(3)));
    assert!(!has(&within_noise("\0退出\0"), None));
}

#[test]
fn the_fields_of_a_tag_are_found_though_nothing_ends_them() {
    // Whatever bytes come before it.
    for seed in 10..30 {
        let title = encoded("TAGЗвезда по имени Солнце\0\0\0\0", "windows-1251");
        let mut all = listed(&[noise(seed, 5000), title].concat(), Options::default());
        assert!(all.pop().unwrap().ends_with("Звезда по имени Солнце"), "{seed}");
    }
    let title = encoded("夜に駆ける", "UTF-16LE");
    let new =
        [&b"ID3\x03\0\0\0\0\x02\0TIT2\0\0\0\x0D\0\0\x01\xFF\xFE"[..], &title, b"TPE1\0\0\0\x09"]
            .concat();
    let expected = ["US-ASCII: TIT2", "UTF-16LE: 夜に駆ける"];
    assert_eq!(listed(&new, Options::default())[..2], expected);
}

#[test]
fn ascii_keeps_its_last_letter_before_utf16() {
    let bytes = [b"\0\0kernel32.dll\0".to_vec(), encoded("Open the file\0", "UTF-16LE")].concat();
    let expected = ["US-ASCII: kernel32.dll", "UTF-16LE: Open the file"];
    assert_eq!(listed(&bytes, Options::default()), expected);
}

#[test]
fn a_table_finds_a_game_s_text() {
    let letters = ('A'..='Z').chain('a'..='z').chain([' ', '.']);
    let rows: String = (0x80..).zip(letters).map(|(code, c)| format!("{code:02X}={c}\n")).collect();
    let table = Table::parse("game", (rows + "C0=the \nFE=<wait>\n").as_bytes()).unwrap().0;
    let encoding = Encoding::from_table(table);
    let text = "Welcome to the castle.<wait>The king is waiting.";
    let own = encoding.encode(text).unwrap();
    let bytes = [noise(5, 9000), vec![0xFF], own, vec![0xFF], noise(6, 9000)].concat();
    let all = found(&bytes, Options { encoding: Some(encoding), ..Options::default() });
    assert!(all.len() < 4 && all.iter().any(|it| it.offset == 9001 && it.text == text), "{all:?}");
}

#[test]
fn all_lists_what_is_unlike_text() {
    let bytes = [&noise(7, 100)[..], b"\x01q{~Z\x01"].concat();
    let has = |all| {
        listed(&bytes, Options { all, ..Options::default() }).contains(&"US-ASCII: q{~Z".into())
    };
    assert!(has(true) && !has(false));
}

#[test]
fn a_string_longer_than_a_block_comes_whole_in_pieces() {
    for encoding in ["GBK", "UTF-8", "UTF-16LE"] {
        let text = "这是一段很长的文字，中间没有换行，一直写到文件的末尾。".repeat(3000);
        let all = found(&encoded(&text, encoding), Options::default());
        assert!(all.iter().map(|it| it.text.as_str()).collect::<String>() == text, "{encoding}");
    }
}

#[test]
fn strings_are_in_order_and_are_what_their_bytes_say() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..40 {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..900) {
            let (encoding, text) = random.choice(SAMPLES).unwrap();
            let own = encoded(text, encoding);
            bytes.extend(&own[random.usize(..3)..]);
            bytes.extend((0..random.usize(..4)).map(|_| random.u8(..) * random.u8(..2)));
        }
        let given = ["UTF-16", "Shift_JIS", "ISO-2022-JP", "UTF-32BE", "IBM037", "UTF-7"];
        let encoding = given.get(round % 10).map(|name| builtin(name));
        let options = Options { encoding, least_chars: Some(1 + round % 3), all: round % 7 == 0 };
        let mut end = 0;
        for string in found(&bytes, options) {
            assert!(string.offset >= end, "{string:?}");
            end = string.offset + string.length as u64;
            let own = &bytes[string.offset as usize..end as usize];
            assert_eq!(string.encoding.decode(own), string.text, "{options:?}");
        }
    }
}

#[test]
fn the_main_encoding_is_that_of_the_text_beyond_ascii() {
    let main = |bytes: &[u8]| main_encoding(bytes).unwrap().map(Encoding::name);
    let program = b"\x01\0GetProcAddress\0LoadLibraryA\0kernel32.dll\0".repeat(4);
    assert_eq!(main(&program), Some("US-ASCII"));
    assert_eq!(main(&[program, encoded("无法打开指定的文件\0", "GBK")].concat()), Some("GBK"));
    assert_eq!(main(&noise(9, 100_000)), None);
}

#[test]
fn short_padded_values_are_found_one_by_one() {
    let towns = ["Омск", "Тула", "Старый город", "Тверь"].repeat(20);
    let field = |town: &&str| encoded(&format!("{town:20}"), "windows-1251");
    let bytes = [vec![0; 64], towns.iter().flat_map(field).collect()].concat();
    for encoding in [None, Some(builtin("windows-1251"))] {
        let all = found(&bytes, Options { encoding, ..Options::default() });
        assert_eq!(Vec::from_iter(all.iter().map(|it| &*it.text)), towns);
    }
}

#[test]
fn a_short_string_keeps_its_accent_and_is_listed_in_a_named_encoding() {
    let amid_noise =
        |own: &[u8]| [&noise(1, 60_000)[..], b"\0", own, b"\0", &noise(2, 60_000)].concat();
    let all = listed(&amid_noise(b"Herr M\xFCller"), Options::default());
    assert!(all.iter().any(|it| it.ends_with(": Herr Müller")), "{all:?}");
    let encoding = Some(builtin("KOI8-R"));
    let all = listed(
        &amid_noise(&encoded("выход", "KOI8-R")),
        Options { encoding, ..Options::default() },
    );
    assert!(all.contains(&"KOI8-R: выход".to_owned()), "{all:?}");
}
