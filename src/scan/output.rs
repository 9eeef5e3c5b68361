//! A buffer for fast writers.

/// Bytes that are overwritten in place, so that a writer can store whole blocks and keep part of each.
#[derive(Default)]
pub struct Output {
    buffer: Vec<u8>,
    length: usize,
}

impl Output {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        self.write_with(bytes.len(), |room| {
            room[..bytes.len()].copy_from_slice(bytes);
            bytes.len()
        });
    }

    /// `write` gets at least `wanted` bytes of room, and returns how many to keep.
    #[inline]
    pub fn write_with(&mut self, wanted: usize, write: impl FnOnce(&mut [u8]) -> usize) {
        if self.buffer.len() < self.length + wanted {
            self.buffer.resize(self.length + wanted + (16 << 10), 0);
        }
        self.length += write(&mut self.buffer[self.length..]);
    }
}
