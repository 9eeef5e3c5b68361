//! The filter of known words.

use std::collections::BTreeSet;

use mojiscope::internals::language::words::Word;

use super::corpus::Corpus;

/// As many as the model's size limit leaves room for.
const BITS_A_WORD: usize = 13;

pub fn filter(corpora: &[Corpus]) -> Vec<u8> {
    let written = corpora.iter().filter(|corpus| corpus.language.tag() != "und-fonipa");
    let texts = written.flat_map(|it| [&it.sentences, &it.messages, &it.keywords, &it.names]);
    let words: BTreeSet<_> = texts.flatten().flat_map(|text| Word::all_in(text)).collect();
    println!("{} known words", words.len());
    let mut filter = vec![0; words.len() * BITS_A_WORD / 8];
    for word in words {
        word.bits(filter.len()).for_each(|(byte, mask)| filter[byte] |= mask);
    }
    filter
}
