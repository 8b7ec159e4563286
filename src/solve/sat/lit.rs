//! Literals, and the values that are made of them.

use std::ops::Not;

use smallvec::SmallVec;

/// The output of a gate, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

/// Literals of which one must hold.
pub type Clause = SmallVec<[Lit; 4]>;

/// Each value that something may have, with when it does. Exactly one of the literals holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cases<T>(pub SmallVec<[(Lit, T); 2]>);

/// The cells that a set may have, rising, each with when it does.
pub type Members = Vec<(u32, Lit)>;

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    /// The output of the gate with this number.
    pub fn of_gate(gate: usize) -> Self {
        Self(2 * gate as u32)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn constant(self) -> Option<bool> {
        (self.gate() == 0).then_some(self == Self::TRUE)
    }

    /// Itself, or else its opposite.
    pub fn signed(self, is_kept: bool) -> Self {
        Self(self.0 ^ u32::from(!is_kept))
    }

    /// The number of its gate.
    pub fn gate(self) -> usize {
        self.index() / 2
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is never evaluated may as well be false.
impl Default for Lit {
    fn default() -> Self {
        Self::FALSE
    }
}

impl From<bool> for Lit {
    fn from(holds: bool) -> Self {
        Self::TRUE.signed(holds)
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        self.signed(false)
    }
}
