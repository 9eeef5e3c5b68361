//! Two inputs side by side.

use insta::assert_snapshot;

use super::*;

fn pair(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> Session {
    let input = |name, bytes: &[u8]| Input::of_bytes(name, bytes.to_vec(), None);
    Session::with(
        Subject::Two(Box::new([input("a.txt", a.as_ref()), input("b.txt", b.as_ref())])),
        (80, 24),
        COLOR,
    )
}

#[test]
fn the_verdict_comes_first_and_then_each_difference() {
    let mut session = pair("café au lait\n10 km\n", "cafe\u{301} au lait\n10\u{A0}km\n");
    assert_snapshot!("pair", session.keys(""));
    let screen = session.keys("}");
    for text in ["Difference 2 of 2 · B has a no-break space", "11000010 10100000", "U+0020 SPACE"]
    {
        shows(&screen, text);
    }
    shows(&session.keys("}"), "no further difference");
    shows(&session.keys("{"), "Difference 1 of 2");
    shows(&session.keys("o Enter"), " b.txt · 22 B");
    shows(&session.keys("Esc"), "▸B b.txt");
}

#[test]
fn the_other_cursor_keeps_to_the_same_character() {
    let text = "订单已经发货，请注意查收。\n".repeat(3000);
    let mut session = pair(&text, builtin("GBK").encode(&text).unwrap());
    shows(&session.keys(""), "the same text; B is GBK");
    for (keys, place) in [("t l l j j", " · 3:3"), ("G k 0", " · 2999:1"), ("o k l", " · 2998:2")]
    {
        let screen = session.keys(keys);
        assert_eq!(screen.matches(place).count(), 2, "{screen}");
    }
    shows(&session.enter("e", "big5"), "B is Big5");
}

#[test]
fn one_inserted_byte_shifts_nothing_in_binary_data() {
    let a: Vec<u8> =
        (0..4000u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8 & 0x8F).collect();
    let mut session = pair(&a, [&a[..1000], &[0x77], &a[1000..]].concat());
    shows(&session.keys(""), "Difference 1 of 1 · only in B");
    let screen = session.enter(":", "2000");
    shows(&screen, "a.txt · 0x7D0");
    shows(&screen, "b.txt · 0x7D1");
}
