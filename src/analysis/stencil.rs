use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::grid::{CellSet, Dir};
use crate::model::{ActionId, Value};

use super::{Counter, Map, OFF, Symbol, SymbolSet};

/// One way in which an action, with its reactions, can go, wherever on the board it is anchored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub action: ActionId,
    pub args: SmallVec<[Argument; 3]>,
    pub cost: u64,
    /// Those that can change their cells come first. Cells that it neither tests nor changes are
    /// left out.
    pub effects: Vec<CellEffect>,
    /// The `var`s that it tests or changes. They only rule the stencil out, so a proof or a bound
    /// that ignores them stands.
    pub counters: Vec<Counter>,
    /// Where it may be anchored, if the rules depend on the place.
    pub anchors: Option<CellSet>,
    /// Whether it is no move, but stands for what some effects that are not traced may do.
    pub is_loose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// The cell at this step from the anchor.
    Near(Dir),
    Fixed(Value),
}

/// What one cell must hold, and what it becomes. No cell's fate depends on another's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellEffect {
    pub offset: Dir,
    /// With `OFF`, the cell need not be on the board.
    pub allowed: SymbolSet,
    pub map: Map,
}

impl CellEffect {
    /// One that changes nothing.
    pub fn test(offset: Dir, allowed: SymbolSet) -> Self {
        Self { offset, allowed, map: Map::default() }
    }

    /// The symbols that it changes.
    pub fn changed(&self) -> SymbolSet {
        self.allowed.filter(|symbol| self.map.apply(symbol) != symbol)
    }

    /// The symbols that it can take from its cell, or put in it.
    pub fn involved(&self) -> SymbolSet {
        self.changed() | self.map.image(self.changed())
    }

    /// Whether the cell must be on the board.
    pub fn is_firm(&self) -> bool {
        !self.allowed.contains(OFF)
    }

    /// The least and the most by which it changes the number of cells that hold one of `symbols`.
    pub fn gain(&self, symbols: SymbolSet) -> (i64, i64) {
        let gain = |symbol| {
            i64::from(symbols.contains(self.map.apply(symbol)))
                - i64::from(symbols.contains(symbol))
        };
        self.allowed
            .iter()
            .map(gain)
            .fold((1, -1), |(least, most), gain| (least.min(gain), most.max(gain)))
    }
}

impl Stencil {
    /// The effects that can change their cells.
    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = &CellEffect> + Clone {
        self.effects.iter().take_while(|effect| !effect.map.is_identity())
    }

    /// The memory that it takes, but for its anchors.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(self.args.as_slice())
            + size_of::<CellEffect>() * self.effects.capacity()
            + size_of::<Counter>() * self.counters.capacity()
    }

    /// Whether it can change a cell or a `var`.
    pub fn has_effect(&self) -> bool {
        self.effects.iter().any(|effect| !effect.map.is_identity())
            || self.counters.iter().any(Counter::is_write)
    }

    /// The symbols that it can take from a cell, or put in one.
    pub fn involved(&self) -> SymbolSet {
        self.writes().map(CellEffect::involved).collect()
    }

    /// Whether the `var`s allow it.
    #[inline]
    pub fn admits(&self, vars: &[i64]) -> bool {
        self.counters.iter().all(|counter| counter.allowed.contains(&vars[counter.var]))
    }

    #[inline]
    pub fn update(&self, vars: &mut [i64]) {
        for counter in &self.counters {
            vars[counter.var] = counter.after(vars[counter.var]);
        }
    }

    /// By how much it can change the number of cells that hold one of `symbols`.
    pub fn gain(&self, symbols: SymbolSet) -> RangeInclusive<i64> {
        let writes = self.effects.iter().filter(|effect| !effect.map.is_identity());
        let gains = writes.map(|effect| effect.gain(symbols));
        let (least, most) = gains.fold((0, 0), |sum, gain| (sum.0 + gain.0, sum.1 + gain.1));
        least..=most
    }

    /// The offsets that a conserved symbol leaves and those that it arrives at.
    pub fn travel(&self, symbol: Symbol) -> [SmallVec<[Dir; 2]>; 2] {
        [-1, 1].map(|gain| self.with_gain(SymbolSet::of(symbol), gain).collect())
    }

    /// The offsets at which it always changes the number of `symbols` by just so much.
    pub fn with_gain(&self, symbols: SymbolSet, gain: i64) -> impl Iterator<Item = Dir> {
        self.writes().filter(move |it| it.gain(symbols) == (gain, gain)).map(|it| it.offset)
    }
}
