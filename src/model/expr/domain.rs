//! The forms that can be gone through: sets of cells, of directions, of tiles and of sets, and ranges.

use std::ops::RangeInclusive;

use crate::grid::{Axis, Dir, KindSet};
use crate::model::{Arithmetic, MarkId, Slot, Verb};

use super::{Choice, Domain, Expr, Number, OneCell, OneDir, OneTile};

#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    Local(Slot),
    If(Choice<Self>),
    Single {
        cell: Expr<OneCell>,
    },
    Union {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Intersection {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Complement {
        set: Expr<Self>,
    },
    Kinds(KindSet),
    Mark(MarkId),
    /// `Mark(value)`.
    Marked {
        mark: MarkId,
        value: Expr<Number>,
    },
    Holding {
        tile: Expr<OneTile>,
    },
    /// `set + dirs`.
    Spread {
        set: Expr<Self>,
        dirs: Expr<Dirs>,
    },
    /// `row(number)` or `column(number)`.
    Line {
        axis: Axis,
        number: Expr<Number>,
    },
    Ray {
        origin: Expr<OneCell>,
        dir: Expr<OneDir>,
    },
    Between {
        from: Expr<OneCell>,
        to: Expr<OneCell>,
    },
    Region {
        cell: Expr<OneCell>,
        dirs: Expr<Dirs>,
    },
    Reach {
        seeds: Expr<Self>,
        through: Expr<Self>,
        dirs: Expr<Dirs>,
    },
    Body {
        cell: Expr<OneCell>,
    },
    /// The union of `body` over a domain.
    Gather {
        slot: Slot,
        domain: Domain,
        body: Expr<Self>,
    },
    /// The first cell of each body, and every cell in none.
    Leaders,
    Landings(Box<Landings>),
}

/// Where a piece can stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Landings {
    pub verb: Verb,
    pub from: Expr<OneCell>,
    pub dir: Expr<OneDir>,
    pub within: Expr<Number>,
    pub through: Expr<Cells>,
    pub onto: Expr<Cells>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dirs {
    /// In reading order.
    Const(Vec<Dir>),
    Local(Slot),
    If(Choice<Self>),
    Single {
        dir: Expr<OneDir>,
    },
    Symmetric {
        dir: Expr<OneDir>,
    },
    Union {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Intersection {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    /// `left & ~right`.
    Except {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Negate {
        dirs: Expr<Self>,
    },
    Shift {
        dirs: Expr<Self>,
        by: Expr<OneDir>,
    },
    /// Multiplies or divides each.
    Scale {
        dirs: Expr<Self>,
        operator: Arithmetic,
        by: Expr<Number>,
    },
    /// Only a flood has these. A step to a side may enter just the cells that are listed with it.
    Gated {
        dirs: Expr<Self>,
        gates: Vec<(Dir, Expr<Cells>)>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tiles {
    Local(Slot),
    If(Choice<Self>),
    Kinds(KindSet),
    Union { left: Expr<Self>, right: Expr<Self> },
    Intersection { left: Expr<Self>, right: Expr<Self> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    Local(Slot),
    If(Choice<Self>),
    Ends { low: Expr<Number>, high: Expr<Number> },
}

/// Sets of cells, none empty and no two the same.
#[derive(Clone, Debug, PartialEq)]
pub enum Sets {
    Local(Slot),
    If(Choice<Self>),
    Lines {
        dirs: Expr<Dirs>,
    },
    Blocks {
        rows: Expr<Number>,
        cols: Expr<Number>,
    },
    Each(MarkId),
    /// `each` of a family of tiles.
    Alike(KindSet),
    /// The directions come with their opposites.
    Regions {
        set: Expr<Cells>,
        dirs: Expr<Dirs>,
    },
    Union {
        left: Expr<Self>,
        right: Expr<Self>,
    },
}

impl Expr<Cells> {
    /// The kinds, if it is just the cells that hold them.
    pub fn kinds(&self) -> Option<KindSet> {
        if let Cells::Kinds(kinds) = *self.form() { Some(kinds) } else { None }
    }

    /// The cell, if it is a set of just that.
    pub fn single(&self) -> Option<&Expr<OneCell>> {
        if let Cells::Single { cell } = self.form() { Some(cell) } else { None }
    }

    /// The sets of which it is the intersection; itself, if it is none.
    pub fn factors(&self) -> Vec<&Self> {
        match self.form() {
            Cells::Intersection { left, right } => [left.factors(), right.factors()].concat(),
            _ => vec![self],
        }
    }
}

impl Expr<Dirs> {
    pub fn constant(&self) -> Option<&[Dir]> {
        if let Dirs::Const(dirs) = self.form() { Some(dirs) } else { None }
    }
}

impl Expr<Range> {
    pub fn constant(&self) -> Option<RangeInclusive<i64>> {
        let Range::Ends { low, high } = self.form() else { return None };
        Some(low.constant()?..=high.constant()?)
    }
}
