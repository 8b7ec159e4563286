//! What each form is made of, and what it reads by itself. Whatever asks "does this depend on
//! that?" asks here.

use smallvec::{SmallVec, smallvec};

use crate::grid::{Kind, KindSet};
use crate::model::Slot;

use super::*;

/// Something outside an expression on which its value depends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    Local(Slot),
    Input(usize),
    /// The number of rows or of columns.
    Size,
    /// Which cells there are, as any set of cells does.
    Shape,
    /// A mark that no move changes, and one that some move does.
    Mark(usize),
    ChangingMark(usize),
    /// Which tiles there are of these kinds.
    Members(KindSet),
    Var(usize),
    /// Which cells hold one of these kinds.
    Kinds(KindSet),
    /// The very tiles in some cells.
    Tiles,
    /// Every tile of the board and of this grid.
    Grid(usize),
    /// Which cells are one body.
    Bodies,
}

impl Read {
    /// Whether a move can change it.
    pub fn is_position(self) -> bool {
        match self {
            Self::Var(_)
            | Self::ChangingMark(_)
            | Self::Kinds(_)
            | Self::Tiles
            | Self::Grid(_)
            | Self::Bodies => true,
            Self::Local(_)
            | Self::Input(_)
            | Self::Size
            | Self::Shape
            | Self::Mark(_)
            | Self::Members(_) => false,
        }
    }

    /// Whether there is none until there is a board. A family's range may use the board's size.
    pub fn needs_board(self) -> bool {
        !matches!(self, Self::Local(_) | Self::Input(_) | Self::Var(_))
    }
}

pub type Parts<'e> = SmallVec<[Part<'e>; 4]>;

pub trait Operands {
    /// What it reads by itself, and its parts in the order written.
    fn operands(&self) -> (Option<Read>, Parts<'_>);

    fn parts(&self) -> Parts<'_> {
        self.operands().1
    }
}

/// `form!(read; parts…)`, or `form!(parts…)` for one that reads nothing by itself.
macro_rules! form {
    ($read:expr; $($part:expr),*) => { (Some($read), smallvec![$($part.part()),*]) };
    ($($part:expr),*) => { (None, smallvec![$($part.part()),*]) };
}

fn members(kind: Kind) -> Read {
    Read::Members(KindSet::of(kind))
}

impl Operands for Number {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Const(_) => form!(),
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Input(input) => form!(Read::Input(*input);),
            Self::Entry { entry, .. } => entry.operands(),
            Self::Var(var) => form!(Read::Var(*var);),
            Self::Side(_) => form!(Read::Size;),
            Self::Binary { left, right, .. } => form!(left, right),
            Self::Negate { number } | Self::Abs { number } => form!(number),
            Self::Coordinate { cell, .. } => form!(cell),
            Self::Component { dir, .. } => form!(dir),
            Self::ValueOf { tile } => form!(tile),
            Self::Marked { mark, cell } => form!(mark.read(); cell),
            Self::Run { origin, dir, set } => form!(origin, dir, set),
            Self::Fold { domain, body, .. } => form!(domain, body),
            Self::Count { set } | Self::Extent { set, .. } => form!(set),
        }
    }
}

impl Operands for Condition {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Const(_) => form!(),
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Not { condition } => form!(condition),
            Self::And { left, right } | Self::Or { left, right } => form!(left, right),
            Self::Less { left, right } => form!(left, right),
            Self::Equal { left, right } => form!(left, right),
            Self::KindIn { tile, .. } => form!(tile),
            Self::Is { value, domain } => form!(value, domain),
            Self::Some { set } => form!(set),
            Self::All { domain, body, .. } => form!(domain, body),
            Self::Connected { start, end, through, dirs } => form!(start, end, through, dirs),
            Self::Matches { grid } => form!(Read::Grid(*grid);),
            Self::Distinct { set } => form!(Read::Tiles; set),
            Self::OnePiece { set, dirs } => form!(set, dirs),
            Self::JoinedEdges { planes } => (None, planes.iter().map(Node::part).collect()),
            Self::SameList { left, right } => form!(left, right),
        }
    }
}

impl Operands for OneCell {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Input(input) => form!(Read::Input(*input);),
            Self::At { row, col } => form!(row, col),
            Self::Shift { cell, dir } => form!(cell, dir),
        }
    }
}

impl Operands for OneDir {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Const(_) => form!(),
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Step { rows, cols } => form!(rows, cols),
            Self::Difference { to, from } => form!(to, from),
            Self::Sum { left, right } => form!(left, right),
            Self::Negate { dir } => form!(dir),
            Self::Scale { dir, by, .. } => form!(dir, by),
        }
    }
}

impl Operands for OneTile {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Const(_) => form!(),
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::At { cell } => form!(Read::Tiles; cell),
            Self::Member { kind, value } => form!(members(*kind); value),
        }
    }
}

impl Operands for Cells {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Single { cell } => form!(Read::Shape; cell),
            Self::Union { left, right } | Self::Intersection { left, right } => form!(left, right),
            Self::Complement { set } => form!(set),
            Self::Kinds(kinds) => form!(Read::Kinds(*kinds);),
            Self::Mark(mark) => form!(mark.read();),
            Self::Marked { mark, value } => form!(mark.read(); value),
            Self::Holding { tile } => form!(Read::Tiles; tile),
            Self::Spread { set, dirs } => form!(set, dirs),
            Self::Line { number, .. } => form!(Read::Shape; number),
            Self::Ray { origin, dir } => form!(Read::Shape; origin, dir),
            Self::Between { from, to } => form!(Read::Shape; from, to),
            Self::Region { cell, dirs } => form!(Read::Tiles; cell, dirs),
            Self::Reach { seeds, through, dirs } => form!(seeds, through, dirs),
            Self::Body { cell } => form!(Read::Bodies; cell),
            Self::Gather { domain, body, .. } => form!(Read::Shape; domain, body),
            Self::Leaders => form!(Read::Bodies;),
            Self::Landings(it) => {
                form!(Read::Bodies; it.from, it.dir, it.within, it.through, it.onto)
            }
        }
    }
}

impl Operands for Dirs {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Const(_) => form!(),
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Single { dir } | Self::Symmetric { dir } => form!(dir),
            Self::Union { left, right }
            | Self::Intersection { left, right }
            | Self::Except { left, right } => form!(left, right),
            Self::Negate { dirs } => form!(dirs),
            Self::Shift { dirs, by } => form!(dirs, by),
            Self::Scale { dirs, by, .. } => form!(dirs, by),
            Self::Gated { dirs, gates } => (
                None,
                [dirs.part()].into_iter().chain(gates.iter().map(|it| it.1.part())).collect(),
            ),
        }
    }
}

impl Operands for Tiles {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Kinds(kinds) => form!(Read::Members(*kinds);),
            Self::Union { left, right } | Self::Intersection { left, right } => form!(left, right),
        }
    }
}

impl Operands for Range {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Ends { low, high } => form!(low, high),
        }
    }
}

impl Operands for Sets {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Lines { dirs } => form!(Read::Shape; dirs),
            Self::Blocks { rows, cols } => form!(Read::Shape; rows, cols),
            Self::Each(mark) => form!(mark.read();),
            Self::Alike(_) => form!(Read::Tiles;),
            Self::Regions { set, dirs } => form!(set, dirs),
            Self::Union { left, right } => form!(left, right),
        }
    }
}

impl Operands for List {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        match self {
            Self::Local(slot) => form!(Read::Local(*slot);),
            Self::If(choice) => form!(choice.test, choice.then, choice.otherwise),
            Self::Entry(entry) => entry.operands(),
            Self::Runs { set } | Self::Shape { set } => form!(set),
        }
    }
}

impl Operands for Entry {
    fn operands(&self) -> (Option<Read>, Parts<'_>) {
        (Some(Read::Input(self.input)), self.indices.iter().map(Node::part).collect())
    }
}
