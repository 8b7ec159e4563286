//! What the machine runs: trees in which every cell, direction and tile is a constant.
//!
//! Only sets, truths and numbers are left to be worked out. A loop over cells has a tree for each cell, and so
//! has each value of a number that settles a cell or a tile. Those trees are compiled when they are first run.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::{Arithmetic, Verb};
use crate::program::Bits;

use super::Ply;
use super::compile::Compiler;
use super::planes::{Cells, Family, NOWHERE, Plane};

/// The cells of `mask` that are in a plane, or that are not.
#[derive(Clone, Copy, PartialEq)]
pub struct Term<const N: usize> {
    pub mask: Cells<N>,
    pub plane: Plane,
    /// All ones for those that are not.
    pub inversion: i8,
}

pub enum Set<'a, const N: usize> {
    Term(Term<N>),
    /// The intersection of terms, each with a distance that is added to the numbers of its cells.
    Product(Vec<(Term<N>, isize)>),
    Rays(Box<Rays<N>>),
    Walk(Box<Walk<'a, N>>),
    Intersection(Box<[Self; 2]>),
    Union(Vec<Self>),
    /// The cells of the first that are not in the second.
    Difference(Box<[Self; 2]>),
    Spread(Box<Self>, Vec<Shift<'a, N>>),
    /// The seeds, and all that the shifts lead to over the second set.
    Flood(Box<[Self; 2]>, Vec<Shift<'a, N>>),
    /// Its first cell alone.
    First(Box<Self>),
    If(Box<(Test<'a, N>, Self, Self)>),
    Gather(Box<Each<'a, N, Self>>),
    Register(usize),
    Switch(Box<Switch<'a, N, Self>>),
    Fault,
}

/// Where a piece can slide along some lines. Cell numbers rise along the first of them, and fall along the others.
#[derive(Clone)]
pub struct Rays<const N: usize> {
    pub rising: Vec<Cells<N>>,
    pub falling: Vec<Cells<N>>,
    pub through: Term<N>,
    pub onto: Term<N>,
}

/// Where a piece can stop along any line.
pub struct Walk<'a, const N: usize> {
    pub verb: Verb,
    pub line: Vec<usize>,
    /// Whether the next step would come back to the piece.
    pub is_circle: bool,
    pub through: Set<'a, N>,
    pub onto: Set<'a, N>,
}

/// Cell numbers that rise by `distance`, and the cells in which that may end.
pub struct Shift<'a, const N: usize> {
    pub distance: isize,
    pub within: Set<'a, N>,
}

pub enum Test<'a, const N: usize> {
    Const(bool),
    /// Whether a set has a cell, if the flag is true, and otherwise whether it has none.
    Some(Set<'a, N>, bool),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    Exists(Box<Each<'a, N, Self>>),
    Less(Box<[Number<'a, N>; 2]>),
    Equal(Box<[Number<'a, N>; 2]>),
    Shared(Rc<Self>),
    Switch(Box<Switch<'a, N, Self>>),
    Fault,
}

pub enum Number<'a, const N: usize> {
    Const(i64),
    Var(usize),
    Register(usize),
    Count(Set<'a, N>),
    /// The plane of the tile in a cell.
    TileAt(usize),
    ValueAt(usize),
    MarkAt(usize, Family),
    /// How many of some cells, from the first on, are in a set.
    Run(Vec<usize>, Set<'a, N>),
    Binary(Arithmetic, Box<[Self; 2]>),
    Fold(Arithmetic, Vec<Self>),
    FoldCells(Arithmetic, Box<Each<'a, N, Self>>),
    If(Box<(Test<'a, N>, Self, Self)>),
    Switch(Box<Switch<'a, N, Self>>),
    Fault,
}

/// An effect, or a part of the listing of moves.
pub enum Step<'a, const N: usize> {
    Block(Vec<Self>),
    Offer(Ply),
    Put(usize, Plane),
    Fill(Set<'a, N>, Plane),
    /// From a cell to another, leaving a tile.
    Carry(u16, u16, Plane),
    /// The cell to which each cell would go, and the tile that they leave.
    CarryAll(Box<(Set<'a, N>, Vec<Option<usize>>, Plane)>),
    Swap(usize, usize),
    Mark(Set<'a, N>, Box<(Family, Option<Plane>)>),
    Assign(usize, Box<Number<'a, N>>),
    Again,
    KeepSet(usize, Set<'a, N>),
    KeepNumber(usize, Box<Number<'a, N>>),
    /// Notes the tile in a cell for a reaction.
    Capture(usize, usize),
    /// Its cases are by `Capture::code`.
    OnCapture(usize, Cases<'a, N, Self>),
    If(Test<'a, N>, Box<[Self; 2]>),
    For(Box<Each<'a, N, Self>>),
    /// Asks whether each cell is in the set only when its turn comes.
    Scan(Box<Each<'a, N, Self>>),
    Repeat(Box<Self>),
    Switch(Box<Switch<'a, N, Self>>),
    Illegal,
    Fault,
}

/// Compiles the tree for one cell or number.
pub type Recipe<'a, const N: usize, T> = Rc<dyn Fn(&mut Compiler<'a, N>, i64) -> T + 'a>;

pub struct Each<'a, const N: usize, T> {
    pub set: Set<'a, N>,
    /// The cells whose trees are not yet known to do nothing.
    pub live: Cell<Cells<N>>,
    pub trees: Box<[OnceCell<Box<T>>]>,
    pub recipe: Recipe<'a, N, T>,
}

pub struct Switch<'a, const N: usize, T> {
    pub number: Number<'a, N>,
    pub cases: Cases<'a, N, T>,
}

pub struct Cases<'a, const N: usize, T> {
    pub trees: Box<RefCell<FxHashMap<i64, Rc<T>>>>,
    pub recipe: Recipe<'a, N, T>,
}

pub trait Node<'a, const N: usize>: Sized + 'a {
    const FAULT: Self;

    fn switch(switch: Box<Switch<'a, N, Self>>) -> Self;
    /// Whether a loop may leave it out.
    fn is_idle(&self) -> bool;
}

macro_rules! nodes {
    ($($node:ident: $idle:pat $(if $guard:expr)?),*) => {$(
        impl<'a, const N: usize> Node<'a, N> for $node<'a, N> {
            const FAULT: Self = Self::Fault;

            fn switch(switch: Box<Switch<'a, N, Self>>) -> Self {
                Self::Switch(switch)
            }

            fn is_idle(&self) -> bool {
                matches!(self, $idle $(if $guard)?)
            }
        }
    )*};
}

nodes!(
    Set: Self::Term(term) if term.constant().is_some_and(|it| Bits::is_empty(&it)),
    Test: Self::Const(false),
    Number: _ if false,
    Step: Self::Block(steps) if steps.is_empty()
);

impl<const N: usize> Term<N> {
    pub fn constant(&self) -> Option<Cells<N>> {
        match (self.plane, self.inversion) {
            (NOWHERE, 0) => Some(Bits::none()),
            (NOWHERE, _) => Some(self.mask),
            _ => Bits::is_empty(&self.mask).then_some(self.mask),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.plane, self.inversion) == (other.plane, other.inversion)
    }

    fn within(self, mask: Cells<N>) -> Self {
        Self { mask: self.mask.and(&mask), ..self }
    }
}

impl<'a, const N: usize> Set<'a, N> {
    pub fn of(mask: Cells<N>) -> Self {
        Self::Term(Term { mask, plane: NOWHERE, inversion: -1 })
    }

    pub fn constant(&self) -> Option<Cells<N>> {
        if let Self::Term(term) = self { term.constant() } else { None }
    }

    /// The cells that it may ever have, or more.
    pub fn bound(&self) -> Cells<N> {
        match self {
            Self::Term(term) => term.constant().unwrap_or(term.mask),
            Self::Rays(rays) => rays
                .rising
                .iter()
                .chain(&rays.falling)
                .fold(Bits::none(), |all: Cells<N>, ray| all.or(ray)),
            Self::Union(sets) => {
                sets.iter().fold(Bits::none(), |all: Cells<N>, set| all.or(&set.bound()))
            }
            _ => [!0; N],
        }
    }

    fn factors(&self) -> Option<Vec<(Term<N>, isize)>> {
        match self {
            Self::Term(term) => Some(vec![(*term, 0)]),
            Self::Product(factors) => Some(factors.clone()),
            _ => None,
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (fixed, set) | (set, fixed) if let Some(mask) = fixed.constant() => set.within(mask),
            (Self::Term(a), Self::Term(b)) if a.is_like(&b) => Self::Term(a.within(b.mask)),
            (a, b) if let Some((a, b)) = a.factors().zip(b.factors()) => {
                Self::Product([a, b].concat())
            }
            (a, b) => Self::Intersection([a, b].into()),
        }
    }

    pub fn within(self, mask: Cells<N>) -> Self {
        match self {
            _ if Bits::is_empty(&mask) => Self::of(mask),
            Self::Term(term) => Self::Term(term.within(mask)),
            Self::Union(sets) => {
                sets.into_iter().map(|set| set.within(mask)).fold(Self::of(Bits::none()), Self::or)
            }
            Self::Product(mut factors) => {
                factors
                    .iter_mut()
                    .for_each(|(term, distance)| *term = term.within(mask.shifted(-*distance)));
                let is_void = factors.iter().any(|it| Bits::is_empty(&it.0.mask));
                if is_void { Self::of(Bits::none()) } else { Self::Product(factors) }
            }
            set => Self::Intersection([Self::of(mask), set].into()),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (none, set) | (set, none) if none.is_idle() => set,
            (Self::Term(a), Self::Term(b)) if a.is_like(&b) => {
                Self::Term(Term { mask: a.mask.or(&b.mask), ..a })
            }
            (Self::Union(mut sets), set) | (set, Self::Union(mut sets)) => {
                sets.push(set);
                Self::Union(sets)
            }
            (a, b) => Self::Union(vec![a, b]),
        }
    }

    /// The other cells of `board`.
    pub fn complement(self, board: Cells<N>) -> Self {
        match self {
            Self::Term(term) => {
                Self::Term(Term { inversion: !term.inversion, ..term.within(board) })
                    .or(Self::of(board.and_not(&term.mask)))
            }
            Self::Union(sets) => {
                sets.into_iter().map(|set| set.complement(board)).fold(Self::of(board), Self::and)
            }
            set => Self::Difference([Self::of(board), set].into()),
        }
    }

    pub fn spread(self, shifts: Vec<Shift<'a, N>>) -> Self {
        let masks: Option<Vec<_>> =
            shifts.iter().map(|it| Some((it.distance, it.within.constant()?))).collect();
        match (self.constant(), self.factors(), masks.as_deref()) {
            (Some(cells), _, Some(masks)) => {
                Self::of(masks.iter().fold(Bits::none(), |all: Cells<N>, it| {
                    all.or(&cells.shifted(it.0).and(&it.1))
                }))
            }
            (_, Some(factors), Some(&[(by, mask)])) => Self::Product(
                factors.into_iter().map(|(term, distance)| (term, distance + by)).collect(),
            )
            .within(mask),
            _ => Self::Spread(self.into(), shifts),
        }
    }

    /// The union of two sets that never share a cell, if it is as quick to work out as one of them.
    fn merged(&self, other: &Self) -> Option<Self> {
        Bits::is_empty(&self.bound().and(&other.bound())).then_some(())?;
        match (self, other) {
            (Self::Term(a), Self::Term(b)) if a.is_like(b) => {
                Some(Self::Term(*a).or(Self::Term(*b)))
            }
            (Self::Rays(a), Self::Rays(b)) if (a.through, a.onto) == (b.through, b.onto) => {
                let [rising, falling] = [[&a.rising, &b.rising], [&a.falling, &b.falling]]
                    .map(|[a, b]| [&a[..], b].concat());
                Some(Self::Rays(Rays { rising, falling, ..**a }.into()))
            }
            _ => None,
        }
    }
}

impl<'a, const N: usize> Test<'a, N> {
    pub fn some(set: Set<'a, N>) -> Self {
        set.constant().map_or(Self::Some(set, true), |cells| Self::Const(!Bits::is_empty(&cells)))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Const(holds) => Self::Const(!holds),
            Self::Some(set, has_any) => Self::Some(set, !has_any),
            Self::Not(test) => *test,
            Self::All(tests) => Self::Any(tests.into_iter().map(Self::negated).collect()),
            Self::Any(tests) => Self::All(tests.into_iter().map(Self::negated).collect()),
            test => Self::Not(test.into()),
        }
    }

    /// It takes no more of the tests than it needs.
    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for test in tests {
            match test {
                Self::Const(true) => {}
                Self::Const(false) => return test,
                Self::All(tests) => all.extend(tests),
                test => all.push(test),
            }
        }
        if all.len() > 1 { Self::All(all) } else { all.pop().unwrap_or(Self::Const(true)) }
    }

    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::all(tests.into_iter().map(Self::negated)).negated()
    }
}

impl<'a, const N: usize> Step<'a, N> {
    pub const NOTHING: Self = Self::Block(Vec::new());

    pub fn block(steps: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for step in steps {
            match step {
                Self::Block(steps) => all.extend(steps),
                step => all.push(step),
            }
        }
        if all.len() == 1 { all.remove(0) } else { Self::Block(all) }
    }

    pub fn choice(test: Test<'a, N>, mut branch: impl FnMut(bool) -> Self) -> Self {
        match test {
            Test::Const(holds) => branch(holds),
            test => match [branch(true), branch(false)] {
                both if both.iter().all(Self::is_idle) => Self::NOTHING,
                both => Self::If(test, both.into()),
            },
        }
    }

    /// Listings of moves, in any order. The loops over the lines of one piece become one.
    pub fn listings(listings: impl IntoIterator<Item = Self>) -> Self {
        let merged =
            listings.into_iter().filter(|it| !it.is_idle()).coalesce(|a, b| match (a, b) {
                (Self::For(a), Self::For(b)) if let Some(set) = a.set.merged(&b.set) => {
                    let (own, first, second) = (a.set.bound(), a.recipe.clone(), b.recipe.clone());
                    let recipe = move |compiler: &mut Compiler<'a, N>, cell| {
                        if Bits::contains(&own, cell as usize) {
                            first(compiler, cell)
                        } else {
                            second(compiler, cell)
                        }
                    };
                    Ok(Self::For(Each { set, recipe: Rc::new(recipe), ..*a }.into()))
                }
                both => Err(both),
            });
        Self::block(merged)
    }
}
