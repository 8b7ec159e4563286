use std::ops;

use smallvec::SmallVec;

/// What a cell holds, numbered densely for one puzzle by its `Alphabet`.
pub type Symbol = u8;

/// What a cell off the board holds. No move changes it.
pub const OFF: Symbol = Symbol::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolSet([u64; 4]);

/// What each symbol becomes. Those past its end stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map(SmallVec<[Symbol; 16]>);

impl SymbolSet {
    pub fn of(symbol: Symbol) -> Self {
        Self::default().with(symbol)
    }

    #[inline]
    pub fn with(self, symbol: Symbol) -> Self {
        // Writing one word by its index would keep the set out of the processor's registers.
        let bit = |word| u64::from(word == usize::from(symbol / 64)) << (symbol % 64);
        Self(std::array::from_fn(|word| self.0[word] | bit(word)))
    }

    pub fn insert(&mut self, symbol: Symbol) {
        *self = self.with(symbol);
    }

    #[inline]
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.0[usize::from(symbol / 64)] >> (symbol % 64) & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(self) -> Option<Symbol> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some((word as u32 * 64 + self.0[word].trailing_zeros()) as Symbol)
    }

    /// The symbol, if there is exactly one.
    pub fn only(self) -> Option<Symbol> {
        self.first().filter(|&symbol| self == Self::of(symbol))
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Symbol> + Clone {
        std::iter::from_fn(move || self.first().inspect(|&symbol| self = self - Self::of(symbol)))
    }

    #[inline]
    pub fn filter(self, keep: impl Fn(Symbol) -> bool) -> Self {
        self.iter().filter(|&symbol| keep(symbol)).collect()
    }
}

impl FromIterator<Symbol> for SymbolSet {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        symbols.into_iter().fold(Self::default(), Self::with)
    }
}

/// The union of some sets.
impl FromIterator<Self> for SymbolSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), |all, set| all | set)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, |$a:ident, $b:ident| $word:expr) => {
        impl ops::$operator for SymbolSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|at| {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    $word
                }))
            }
        }
    };
}

set_operator!(BitAnd, bitand, |a, b| a & b);
set_operator!(BitOr, bitor, |a, b| a | b);
set_operator!(Sub, sub, |a, b| a & !b);

impl Map {
    /// `change` on `domain`, and no change elsewhere. Maps that act alike are equal.
    pub fn new(domain: SymbolSet, change: impl Fn(Symbol) -> Symbol) -> Self {
        let mut table = SmallVec::new();
        for symbol in domain.iter().filter(|&symbol| symbol != OFF && change(symbol) != symbol) {
            table.extend(table.len() as Symbol..symbol);
            table.push(change(symbol));
        }
        Self(table)
    }

    #[inline]
    pub fn apply(&self, symbol: Symbol) -> Symbol {
        self.0.get(usize::from(symbol)).copied().unwrap_or(symbol)
    }

    pub fn image(&self, symbols: SymbolSet) -> SymbolSet {
        if self.is_identity() {
            symbols
        } else {
            symbols.iter().map(|symbol| self.apply(symbol)).collect()
        }
    }

    #[inline]
    pub fn is_identity(&self) -> bool {
        self.0.is_empty()
    }
}
