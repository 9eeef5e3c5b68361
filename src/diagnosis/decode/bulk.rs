//! Decodes long stretches by the fast path of conversion.

use crate::encoding::{Decoder, Encoder, Encoding};
use crate::scan::{Output, Transcoder};

/// A shorter stretch does not pay for the fast path's table.
const WORTH_A_TABLE: usize = if cfg!(test) { 64 } else { 32 << 10 };

#[derive(Default)]
pub struct Bulk {
    /// For the encoding of the first long stretch. A mix has few long ones.
    transcoder: Option<(Encoding, Transcoder)>,
    output: Output,
}

impl Bulk {
    /// Whether [`Self::read`] serves for a stretch of this length.
    pub fn takes(&mut self, decoder: &Decoder, length: usize) -> bool {
        if self.transcoder.is_none() && length >= WORTH_A_TABLE {
            let transcoder = Transcoder::new(decoder.codec(), Encoder::new(Encoding::UTF_8));
            self.transcoder = transcoder.map(|it| (decoder.encoding(), it));
        }
        self.transcoder.as_ref().is_some_and(|own| own.0 == decoder.encoding())
    }

    /// Adds a start of `bytes` to `text`. It may stop at any token.
    pub fn read(&mut self, decoder: &mut Decoder, bytes: &[u8], text: &mut String) {
        // The first token may be a BOM, which the table would take for a character.
        let Some((_, transcoder)) = self.transcoder.as_ref().filter(|_| decoder.offset() > 0)
        else {
            return;
        };
        self.output.clear();
        transcoder.run(bytes, decoder, &mut Encoder::new(Encoding::UTF_8), &mut self.output);
        text.push_str(simdutf8::basic::from_utf8(self.output.bytes()).expect("it writes UTF-8"));
    }
}
