/// Some bits within one word of a key.
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: u32,
    pub shift: u8,
    pub width: u8,
}

impl Field {
    /// The next field, after `used` bits, that tells so many `options` apart.
    pub fn allot(used: &mut usize, options: usize) -> Self {
        let width = width(options);
        if width == 0 {
            return Self::default();
        }
        let start = if *used % 64 + width > 64 { used.next_multiple_of(64) } else { *used };
        *used = start + width;
        Self { word: (start / 64) as u32, shift: (start % 64) as u8, width: width as u8 }
    }

    #[inline]
    pub fn mask(self) -> u64 {
        !(u64::MAX << self.width) << self.shift
    }

    #[inline]
    pub fn get(self, key: &[u64]) -> u32 {
        ((key[self.word as usize] & self.mask()) >> self.shift) as u32
    }

    #[inline]
    pub fn set(self, key: &mut [u64], value: u32) {
        let word = &mut key[self.word as usize];
        *word = *word & !self.mask() | u64::from(value) << self.shift;
    }
}

/// The bits that tell so many things apart.
pub fn width(options: usize) -> usize {
    options.next_power_of_two().ilog2() as usize
}
