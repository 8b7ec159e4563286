//! Edges in terms of cells. A set of edges is a *plane* for each side: the cells of which that side is in the set.
//! An edge between two cells is thus in two planes, and one on the rim in one.

use itertools::Itertools;

use super::pattern::single;
use super::*;
use crate::grid::{Dir, Lattice};

/// Builds expressions about edges, all reported at one place.
#[derive(Clone, Copy)]
pub struct Planes<'s> {
    pub lattice: Lattice,
    pub wraps: bool,
    pub kinds: KindSet,
    pub span: &'s Span,
}

type Set = Expr<Cells>;

impl Lowerer<'_> {
    pub fn planes<'s>(&self, span: &'s Span) -> Planes<'s> {
        Planes { lattice: self.model.lattice, wraps: self.wraps, kinds: self.all_kinds, span }
    }
}

impl Planes<'_> {
    pub fn expr<F: Typed>(self, form: F) -> Expr<F> {
        Expr::new(form, self.span)
    }

    pub fn sides(self) -> impl Iterator<Item = Dir> + Clone {
        self.lattice.sides().iter().copied()
    }

    pub fn dir(self, dir: Dir) -> Expr<OneDir> {
        self.expr(OneDir::Const(dir))
    }

    pub fn dirs(self, dirs: impl IntoIterator<Item = Dir>) -> Expr<Dirs> {
        self.expr(Dirs::Const(dirs.into_iter().collect()))
    }

    pub fn nothing(self) -> Set {
        self.expr(Cells::Kinds(KindSet::default()))
    }

    pub fn board(self) -> Set {
        self.expr(Cells::Kinds(self.kinds))
    }

    pub fn either(self, sets: impl IntoIterator<Item = Set>) -> Set {
        let sets = sets.into_iter().filter(|set| *set != self.nothing());
        sets.reduce(|left, right| self.expr(Cells::Union { left, right }))
            .unwrap_or_else(|| self.nothing())
    }

    pub fn both(self, left: Set, right: Set) -> Set {
        match () {
            _ if left == self.board() || right == self.nothing() => right,
            _ if right == self.board() || left == self.nothing() => left,
            _ => self.expr(Cells::Intersection { left, right }),
        }
    }

    pub fn others(self, set: Set) -> Set {
        self.expr(
            set.kinds()
                .map_or(Cells::Complement { set }, |it| Cells::Kinds(self.kinds.without(it))),
        )
    }

    pub fn moved(self, set: Set, dir: Dir) -> Set {
        self.expr(Cells::Spread { set, dirs: self.dirs([dir]) })
    }

    pub fn shifted(self, cell: &Expr<OneCell>, dir: Dir) -> Expr<OneCell> {
        let shift = || self.expr(OneCell::Shift { cell: cell.clone(), dir: self.dir(dir) });
        if dir == Dir::ZERO { cell.clone() } else { shift() }
    }

    pub fn is_in(self, cell: Expr<OneCell>, set: Set) -> Expr<Condition> {
        self.expr(Condition::Is { value: cell.into(), domain: set.into() })
    }

    pub fn choice<F: Typed>(
        self,
        test: Expr<Condition>,
        then: Expr<F>,
        otherwise: Expr<F>,
    ) -> Expr<F> {
        Expr::choice(Choice { test, then, otherwise }, self.span)
    }

    /// The case that goes with a direction.
    pub fn switch<F: Typed>(
        self,
        dir: &Expr<OneDir>,
        cases: impl IntoIterator<Item = (Dir, Expr<F>)>,
        otherwise: Expr<F>,
    ) -> Expr<F> {
        cases.into_iter().fold(otherwise, |otherwise, (own, then)| {
            let test = Condition::Equal { left: dir.clone().into(), right: self.dir(own).into() };
            self.choice(self.expr(test), then, otherwise)
        })
    }

    /// The directions whose conditions hold.
    pub fn dirs_where(self, dirs: impl IntoIterator<Item = (Dir, Expr<Condition>)>) -> Expr<Dirs> {
        let each =
            dirs.into_iter().map(|(dir, test)| self.choice(test, self.dirs([dir]), self.dirs([])));
        each.reduce(|left, right| self.expr(Dirs::Union { left, right }))
            .unwrap_or_else(|| self.dirs([]))
    }

    /// A set of edges, from its plane for each side.
    pub fn edges(self, plane: impl FnMut(Dir) -> Set) -> Any {
        Any::tuple(Type::Edges, self.sides().map(plane).map(Any::from).collect(), self.span)
    }

    pub fn plane(self, edges: &Any, side: Dir) -> Set {
        edges.nth(self.lattice.side_number(side).unwrap_or(usize::MAX))
    }

    pub fn all_planes(self, edges: &Any) -> Vec<Set> {
        self.sides().map(|side| self.plane(edges, side)).collect()
    }

    /// The cells that have no neighbour on this side.
    pub fn rim(self, side: Dir) -> Set {
        if self.wraps { self.nothing() } else { self.others(self.moved(self.board(), -side)) }
    }

    /// The part of a plane in which each edge is met just once, at the cell by which it is named.
    pub fn named(self, edges: &Any, side: Dir) -> Set {
        let plane = self.plane(edges, side);
        if side > Dir::ZERO { plane } else { self.both(plane, self.rim(side)) }
    }

    /// The reverse: a set of edges from those parts.
    pub fn of_named(self, named: impl Fn(Dir) -> Set) -> Any {
        self.edges(|side| match side > Dir::ZERO {
            true => named(side),
            false => self.either([self.moved(named(-side), -side), named(side)]),
        })
    }

    /// An edge as a set of one. A step that crosses no edge of the board gives the empty set.
    pub fn single(self, edge: &Any) -> Any {
        let (cell, dir) = (edge.nth::<OneCell>(0), edge.nth(1));
        let across = |side: Dir| single(&self.shifted(&cell, -side));
        let plane = |side: Dir| {
            self.switch(&dir, [(side, single(&cell)), (-side, across(side))], self.nothing())
        };
        self.edges(plane).written_as("", &[edge])
    }

    pub fn contains(self, edges: &Any, edge: &Any) -> Expr<Condition> {
        let cell: Expr<OneCell> = edge.nth(0);
        let has = |side: Dir| {
            let near = self.is_in(cell.clone(), self.plane(edges, side));
            let far = self.is_in(self.shifted(&cell, side), self.plane(edges, -side));
            (side, self.choice(self.is_in(cell.clone(), self.board()), near, far))
        };
        self.switch(&edge.nth(1), self.sides().map(has), self.expr(Condition::Const(false)))
    }

    pub fn sides_of(self, set: &Set) -> Any {
        self.edges(|side| self.either([set.clone(), self.moved(set.clone(), -side)]))
    }

    /// A plane of the edges that have a set on just one side.
    pub fn border(self, set: &Set, side: Dir) -> Set {
        let ends = [set.clone(), self.moved(set.clone(), -side)];
        self.either(
            [0, 1].map(|end| self.both(ends[end].clone(), self.others(ends[1 - end].clone()))),
        )
    }

    pub fn beside(self, edges: &Any) -> Set {
        self.either(self.all_planes(edges))
    }

    pub fn count(self, edges: &Any) -> Expr<Number> {
        let sets =
            self.sides().map(|side| self.named(edges, side)).filter(|it| *it != self.nothing());
        let add =
            |left, right| self.expr(Number::Binary { operator: Arithmetic::Add, left, right });
        let counts = sets.map(|set| self.expr(Number::Count { set }));
        counts.reduce(add).unwrap_or_else(|| self.expr(Number::Const(0)))
    }

    /// The domains of two nested loops that go through a set of edges: cells, and then the sides of one.
    pub fn loops(self, edges: &Any, cell: &Expr<OneCell>) -> (Set, Expr<Dirs>) {
        let named = self.sides().map(|side| (side, self.named(edges, side))).collect_vec();
        let sides = named.iter().map(|(side, set)| (*side, self.is_in(cell.clone(), set.clone())));
        (self.either(named.iter().map(|it| it.1.clone())), self.dirs_where(sides))
    }

    /// The steps toward the corners of a cell that no earlier cell of the board has.
    pub fn own_corners(self, cell: &Expr<OneCell>) -> Expr<Dirs> {
        self.dirs_where(self.lattice.corners().map(|(toward, ring)| {
            let earlier = ring.into_iter().filter(|&step| step < Dir::ZERO);
            let is_off = |step| self.is_in(self.shifted(cell, step), self.board()).negated();
            (toward, earlier.map(is_off).fold(self.expr(Condition::Const(true)), Expr::and))
        }))
    }

    /// The edges that meet at a corner of a cell.
    pub fn meeting(self, cell: &Expr<OneCell>, toward: &Expr<OneDir>) -> Any {
        self.edges(|side| {
            let cases = self.lattice.corners().map(|(toward, ring)| {
                let steps = ring.iter().filter(|&&step| ring.contains(&(step + side)));
                (toward, self.either(steps.map(|&step| single(&self.shifted(cell, step)))))
            });
            self.switch(toward, cases, self.nothing())
        })
    }
}
