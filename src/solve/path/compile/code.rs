use crate::grid::{KindSet, Tile};
use crate::model::{Type, Value};
use crate::program::{pack, pack_cell, unpack, unpack_cell};
use crate::solve::path::state::{State, ZERO};

/// Works out a value, which is packed into a number. Code for effects gives whether the move is still legal, and
/// code for the body of a loop whether to go on.
pub enum Code<'t> {
    /// A register plus a constant, which needs no call. Packed cells add as numbers do.
    Sum(usize, i64),
    Call(Box<dyn Fn(&mut State) -> i64 + 't>),
}

/// Tells whether a cell of the board is in a set, given its number and the packed cell.
pub enum Test<'t> {
    Always,
    Kinds(KindSet),
    Call(Box<TestFn<'t>>),
}

type TestFn<'t> = dyn Fn(&mut State, usize, i64) -> bool + 't;

impl<'t> Code<'t> {
    pub const TRUE: Self = Self::Sum(ZERO, 1);
    pub const FALSE: Self = Self::Sum(ZERO, 0);

    pub fn new(run: impl Fn(&mut State) -> i64 + 't) -> Self {
        Self::Call(Box::new(run))
    }

    pub fn truth(run: impl Fn(&mut State) -> bool + 't) -> Self {
        Self::new(move |state| run(state).into())
    }

    /// Of something that may have no value.
    pub fn partial(run: impl Fn(&mut State) -> Option<i64> + 't) -> Self {
        Self::new(move |state| run(state).unwrap_or_else(|| state.fail()))
    }

    pub fn constant(&self) -> Option<i64> {
        if let Self::Sum(ZERO, value) = *self { Some(value) } else { None }
    }

    #[inline(always)]
    pub fn value(&self, state: &mut State) -> i64 {
        match self {
            Self::Sum(register, constant) => state.registers[*register].wrapping_add(*constant),
            Self::Call(run) => run(state),
        }
    }

    #[inline(always)]
    pub fn holds(&self, state: &mut State) -> bool {
        self.value(state) != 0
    }

    #[inline(always)]
    pub fn tile(&self, state: &mut State) -> Tile {
        Tile::from_bits(self.value(state) as u32)
    }

    /// The number of its cell, if that is on the board.
    #[inline(always)]
    pub fn index(&self, state: &mut State) -> Option<usize> {
        let cell = self.value(state);
        state.index(cell)
    }

    /// Each in turn, for as long as they hold.
    pub fn all(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| part.constant() != Some(1));
        match parts.len() {
            0 => Self::TRUE,
            1 => parts.remove(0),
            2 => {
                let (second, first) = (parts.remove(1), parts.remove(0));
                Self::truth(move |state| first.holds(state) && second.holds(state))
            }
            _ => Self::truth(move |state| parts.iter().all(|part| part.holds(state))),
        }
    }

    pub fn choice(self, then: Self, otherwise: Self) -> Self {
        match self.constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self::new(move |state| {
                if self.holds(state) { then.value(state) } else { otherwise.value(state) }
            }),
        }
    }

    /// A function of its value, which may have none.
    pub fn map(self, apply: impl Fn(i64) -> Option<i64> + 't) -> Self {
        Self::partial(move |state| apply(self.value(state)))
    }

    pub fn zip(self, other: Self, apply: impl Fn(i64, i64) -> Option<i64> + 't) -> Self {
        Self::partial(move |state| apply(self.value(state), other.value(state)))
    }

    pub fn negated(self) -> Self {
        Self::truth(move |state| !self.holds(state))
    }
}

impl<'t> Test<'t> {
    pub fn new(run: impl Fn(&mut State, usize, i64) -> bool + 't) -> Self {
        Self::Call(Box::new(run))
    }

    #[inline(always)]
    pub fn passes(&self, state: &mut State, index: usize, cell: i64) -> bool {
        match self {
            Self::Always => true,
            Self::Kinds(kinds) => kinds.contains(state.board[index].kind()),
            Self::Call(run) => run(state, index, cell),
        }
    }

    /// The same of any cell. One off the board is in no set.
    #[inline(always)]
    pub fn contains(&self, state: &mut State, cell: i64) -> bool {
        state.index(cell).is_some_and(|index| self.passes(state, index, cell))
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Always, only) | (only, Self::Always) => only,
            (a, b) => Self::new(move |state, index, cell| {
                a.passes(state, index, cell) && b.passes(state, index, cell)
            }),
        }
    }
}

pub fn packed(value: Value) -> i64 {
    match value {
        Value::Number(number) => number,
        Value::Truth(holds) => holds.into(),
        Value::Cell(cell) => pack_cell(cell),
        Value::Dir(dir) => pack(dir),
        Value::Tile(tile) => tile.to_bits().into(),
    }
}

pub fn unpacked(ty: Type, value: i64) -> Value {
    match ty {
        Type::Cell => Value::Cell(unpack_cell(value)),
        Type::Dir => Value::Dir(unpack(value)),
        Type::Tile => Value::Tile(Tile::from_bits(value as u32)),
        _ => Value::Number(value),
    }
}
