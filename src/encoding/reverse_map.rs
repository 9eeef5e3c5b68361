//! Character to code, in two steps: small for a code page, and quick for any set.

/// Planes 0 to 2 hold every character of a legacy encoding's tables.
const PAGE_COUNT: usize = 0x300;
const ABSENT: u32 = u32::MAX;

pub struct ReverseMap {
    page_of: [u16; PAGE_COUNT],
    pages: Vec<[u32; 256]>,
}

impl ReverseMap {
    pub fn new() -> Self {
        Self { page_of: [0; PAGE_COUNT], pages: vec![[ABSENT; 256]] }
    }

    pub fn insert(&mut self, c: char, code: u32) {
        let page = &mut self.page_of[c as usize >> 8];
        if *page == 0 {
            *page = self.pages.len() as u16;
            self.pages.push([ABSENT; 256]);
        }
        self.pages[usize::from(*page)][c as usize & 0xFF] = code;
    }

    #[inline]
    pub fn get(&self, c: char) -> Option<u32> {
        let page = *self.page_of.get(c as usize >> 8)?;
        Some(self.pages[usize::from(page)][c as usize & 0xFF]).filter(|&code| code != ABSENT)
    }
}
