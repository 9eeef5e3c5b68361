//! Tokens tile any input, start anywhere, have an explanation, and survive a round trip.
#![no_main]

use mojiscope::Encoding;
use mojiscope::internals::encoding::Decoder;
use mojiscope::internals::explain::Subject;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, u8, &[u8])| {
    let (index, start, distance, bytes) = input;
    let Some(encoding) = Encoding::all().nth(index.into()) else { return };
    let origin = Decoder::new(encoding, bytes);
    let tokens: Vec<_> = encoding.tokens(bytes).collect();
    assert_eq!(tokens.iter().map(|token| token.length).sum::<usize>(), bytes.len());
    for &token in tokens.iter().take(12) {
        assert!(!Subject::new(origin.encoding(), token, bytes, 0).rows().is_empty());
    }

    let base = usize::from(start).min(bytes.len());
    let at = usize::from(distance).min(bytes.len() - base);
    if let Some(decoder) = origin.at_sure_boundary(&bytes[base..], base as u64, at) {
        let expected = tokens.iter().copied().filter(|token| token.end() > decoder.offset());
        assert!(decoder.tokens(&bytes[decoder.offset() as usize..]).eq(expected));
    }

    let text = format!("a{}", encoding.decode(bytes));
    // UTF-8-MAC reads decomposed letters back as composed ones.
    if let Ok(written) = origin.encoding().encode(&text)
        && encoding.name() != "UTF-8-MAC"
    {
        assert_eq!(origin.encoding().decode(&written), text);
    }
});
