//! The instructions.

use crate::grid::{Axis, Cell, Dir, Kind};
use crate::model::{ActionId, Arithmetic};

use super::cover::Cover;

/// The place of an instruction.
pub type Target = u32;

/// A register that holds a number, a truth, a tile's code, or a packed cell or direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u32);

/// A register that holds a set of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set(pub u32);

/// The cell at a fixed step from the one in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub base: Reg,
    pub step: Dir,
}

impl From<Reg> for Place {
    fn from(base: Reg) -> Self {
        Self { base, step: Dir::ZERO }
    }
}

/// What a register holds in place of a direction or a cell that is not there.
pub const NOTHING: i64 = i64::MAX;
/// Rows and columns in registers stay below this, so that the engine could add a step to them.
pub const FARTHEST: u32 = 1 << 28;

/// Packed directions add, and sort, as numbers do.
#[inline]
pub fn pack(dir: Dir) -> i64 {
    (i64::from(dir.rows) << 32) + i64::from(dir.cols)
}

#[inline]
pub fn unpack(packed: i64) -> Dir {
    Dir::new(((packed + (1 << 31)) >> 32) as i32, packed as i32)
}

#[inline]
pub fn pack_cell(cell: Cell) -> i64 {
    pack(cell - Cell::new(0, 0))
}

#[inline]
pub fn unpack_cell(packed: i64) -> Cell {
    Cell::new(0, 0) + unpack(packed)
}

/// Cell numbers that rise by `distance`, and the cells in which that may end.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub distance: isize,
    pub mask: Set,
}

/// What some cells are given.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Code(Reg),
    /// What these cells hold, whose numbers are lower by `distance`.
    Cells {
        cells: Set,
        distance: isize,
    },
}

/// A branch, which is taken if a test comes out `when`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub when: bool,
    pub to: Target,
}

impl Branch {
    /// For the opposite test.
    pub fn negated(self) -> Self {
        Self { when: !self.when, ..self }
    }
}

/// When a `repeat` looks for a pass whose writes come to nothing, which takes a hash of the
/// position. Otherwise it only asks whether anything was written.
#[derive(Clone, Copy, Debug)]
pub enum CycleCheck {
    Always,
    Later,
    Never,
}

#[derive(Debug)]
pub enum Instr {
    Jump(Target),
    /// Goes back, which is when work is counted.
    Loop(Target),
    Return(Reg),
    Fault,

    Less {
        left: Reg,
        right: Reg,
        branch: Branch,
    },
    Equal {
        left: Reg,
        right: Reg,
        branch: Branch,
    },
    /// Whether a cell is on the board, and holds one of some codes.
    Holds {
        cell: Place,
        codes: Cover,
        branch: Branch,
    },
    IsCode {
        code: Reg,
        codes: Cover,
        branch: Branch,
    },
    Contains {
        cell: Place,
        set: Set,
        branch: Branch,
    },
    /// Whether a cell is on the board, and is the first of its body.
    Leads {
        cell: Place,
        branch: Branch,
    },
    IsEmpty {
        set: Set,
        branch: Branch,
    },

    Copy {
        to: Reg,
        from: Reg,
    },
    /// The option in this place, from 1.
    Pick {
        to: Reg,
        options: Box<[Reg]>,
        place: Reg,
    },
    Arithmetic {
        to: Reg,
        operator: Arithmetic,
        left: Reg,
        right: Reg,
    },
    /// A direction, from its rows and columns.
    Pack {
        to: Reg,
        rows: Reg,
        cols: Reg,
    },
    /// A cell or a direction, moved `by` a direction, if it is not too far. Only a cell `wraps`.
    Locate {
        to: Reg,
        place: Place,
        by: Reg,
        wraps: bool,
    },
    Coordinate {
        to: Reg,
        from: Reg,
        axis: Axis,
    },
    TileAt {
        to: Reg,
        cell: Place,
    },
    ValueOf {
        to: Reg,
        tile: Reg,
    },
    Member {
        to: Reg,
        kind: Kind,
        value: Reg,
    },
    /// The value of a mark, which the cell must have.
    MarkValue {
        to: Reg,
        mark: usize,
        cell: Place,
    },
    Count {
        to: Reg,
        set: Set,
    },
    Extent {
        to: Reg,
        set: Set,
        axis: Axis,
    },

    CopySet {
        to: Set,
        from: Set,
    },
    /// The cells of `within` that hold one of some codes.
    Select {
        to: Set,
        codes: Cover,
        within: Set,
    },
    Holding {
        to: Set,
        tile: Reg,
        within: Set,
    },
    Marked {
        to: Set,
        mark: usize,
        value: Reg,
        within: Set,
    },
    And {
        to: Set,
        left: Set,
        right: Set,
    },
    AndNot {
        to: Set,
        left: Set,
        right: Set,
    },
    Or {
        to: Set,
        left: Set,
        right: Set,
    },
    Single {
        to: Set,
        cell: Place,
    },
    Spread {
        to: Set,
        set: Set,
        shifts: Box<[Shift]>,
        within: Set,
    },
    Flood {
        to: Set,
        seeds: Set,
        through: Set,
        shifts: Box<[Shift]>,
    },
    Body {
        to: Set,
        cell: Place,
    },
    /// A set that is built cell by cell.
    List {
        to: Set,
        listing: Box<Listing>,
    },

    /// The first cell of a set from the number in `cursor` on, which then passes it.
    NextCell {
        to: Reg,
        cursor: Reg,
        set: Set,
        done: Target,
    },
    /// The least of some directions that is greater than the one in `to`.
    NextDir {
        to: Reg,
        dirs: Box<[Reg]>,
        done: Target,
    },
    NextCapture {
        cell: Reg,
        tile: Reg,
        cursor: Reg,
        reaction: u32,
        done: Target,
    },

    Put {
        cell: Place,
        tile: Reg,
    },
    Swap {
        a: Place,
        b: Place,
        illegal: Target,
    },
    /// Moves what is in one cell, which is in no body.
    Carry {
        from: Place,
        to: Place,
        leaving: Reg,
        illegal: Target,
    },
    CarryGroup(Box<GroupMove>),
    Rotate {
        cells: Set,
        dir: Reg,
    },
    /// The cells gain a mark with this value, or else lose it.
    Mark {
        cells: Set,
        mark: usize,
        value: Option<Reg>,
    },
    Capture {
        cell: Place,
        reaction: u32,
    },
    /// Writes sets that do not overlap, all at once.
    Transfer(Box<[(Set, Source)]>),
    Assign {
        var: Reg,
        value: Reg,
    },
    /// Starts a `repeat`, whose state is in three registers.
    Repeat {
        state: [Reg; 3],
        cycle_check: CycleCheck,
    },
    /// Ends a pass of it, and goes back unless the pass changed nothing.
    Again {
        state: [Reg; 3],
        start: Target,
    },

    /// Uses up a move of a `once` action, unless that has been done.
    Spend {
        action: ActionId,
        args: Box<[Place]>,
        illegal: Target,
    },
    /// Hands in the position, if the `var`s and `never` allow it.
    Emit {
        action: ActionId,
        args: Box<[Place]>,
        cost: Reg,
        ties: Box<[Reg]>,
    },
    /// Goes back to the position that was loaded.
    Undo,
}

#[derive(Debug)]
pub enum Listing {
    Line {
        axis: Axis,
        number: Reg,
    },
    Ray {
        origin: Place,
        dir: Reg,
    },
    Between {
        from: Place,
        to: Place,
    },
    Leaders {
        within: Set,
    },
    /// By directions that are not fixed.
    Spread {
        set: Set,
        dirs: Box<[Reg]>,
    },
}

#[derive(Debug)]
pub enum Group {
    /// The body at a cell, and where that cell goes.
    Body {
        from: Place,
        to: Place,
    },
    Cells {
        cells: Set,
        dir: Reg,
    },
}

#[derive(Debug)]
pub struct GroupMove {
    pub group: Group,
    pub leaving: Reg,
    pub triggers: Vec<(u32, Set)>,
    pub illegal: Target,
}

impl Instr {
    /// Where it may go, other than on.
    pub fn target(&mut self) -> Option<&mut Target> {
        use Instr::*;
        match self {
            Less { branch, .. }
            | Equal { branch, .. }
            | Holds { branch, .. }
            | IsCode { branch, .. }
            | Contains { branch, .. }
            | Leads { branch, .. }
            | IsEmpty { branch, .. } => Some(&mut branch.to),
            Jump(target) | Loop(target) | Again { start: target, .. } => Some(target),
            NextCell { done, .. } | NextDir { done, .. } | NextCapture { done, .. } => Some(done),
            Swap { illegal, .. } | Carry { illegal, .. } | Spend { illegal, .. } => Some(illegal),
            CarryGroup(group) => Some(&mut group.illegal),
            MarkValue { .. } | Marked { .. } | Mark { .. } | Rotate { .. } => None,
            Pick { .. } | CopySet { .. } | Body { .. } => None,
            Return(_) | Fault | Copy { .. } | Arithmetic { .. } | Pack { .. } | Locate { .. } => {
                None
            }
            Coordinate { .. } | TileAt { .. } | ValueOf { .. } | Member { .. } | Count { .. } => {
                None
            }
            Extent { .. }
            | Select { .. }
            | Holding { .. }
            | And { .. }
            | AndNot { .. }
            | Or { .. } => None,
            Single { .. }
            | Spread { .. }
            | Flood { .. }
            | List { .. }
            | Put { .. }
            | Capture { .. } => None,
            Transfer(_) | Assign { .. } | Repeat { .. } | Emit { .. } | Undo => None,
        }
    }
}
