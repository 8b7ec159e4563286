/// A parameter or another local name. Each binding in a model has its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u32);

impl Slot {
    /// The values that `output` templates may use.
    pub const LENGTH: Self = Self(0);
    pub const COST: Self = Self(1);
    pub const CASE: Self = Self(2);
    pub const OF_ANSWERS: [(&str, Self); 3] =
        [("length", Self::LENGTH), ("cost", Self::COST), ("case", Self::CASE)];

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
