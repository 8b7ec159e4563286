//! The operations.

use smallvec::{SmallVec, smallvec};

use crate::grid::{Axis, Dir, Kind, KindSet};
use crate::model::{Arithmetic, MarkId, Reading, Slot, Type, Value, Verb};

use super::Expr;

/// Operands are evaluated in order. Only `If`, `And`, `Run`, guarded lists and loops leave some out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    Const(Value),
    Local(Slot, Type),
    If(Choice),
    /// It has no value. Only the engine can say why.
    Fault(Type),

    // Numbers
    Var(usize),
    Arithmetic { operator: Arithmetic, left: Expr, right: Expr },
    Abs(Expr),
    /// The row or the column of a cell or a direction.
    Coordinate { axis: Axis, of: Expr },
    ValueOf(Expr),
    MarkValue { mark: MarkId, cell: Expr },
    /// A number from a table of the input or, with no `reading`, a list.
    Entry { input: usize, indices: Box<[Expr]>, reading: Option<Reading> },
    Count(Expr),
    Extent { axis: Axis, set: Expr },
    /// How many cells in a line, from `origin` on, are in the set.
    Run { origin: Expr, dir: Expr, set: Expr },
    /// The sum, the product, the least or the greatest.
    Fold(Arithmetic, Loop),

    // Truths
    Not(Expr),
    And(Expr, Expr),
    Less(Expr, Expr),
    Equal(Expr, Expr),
    KindIn { tile: Expr, kinds: KindSet },
    Is { value: Expr, domain: Expr },
    /// Whether a set has a cell.
    Some(Expr),
    All(Loop),
    Matches { grid: usize },
    Distinct(Expr),
    /// The directions come with their opposites.
    OnePiece { set: Expr, dirs: Expr },
    /// Whether edges are in one piece. They are a plane for each side.
    JoinedEdges(Box<[Expr]>),

    // Cells, directions and tiles
    At { row: Expr, col: Expr },
    Shift { cell: Expr, dir: Expr },
    Step { rows: Expr, cols: Expr },
    Difference { to: Expr, from: Expr },
    Sum(Expr, Expr),
    /// Multiplies or divides a direction.
    Scale { dir: Expr, operator: Arithmetic, by: Expr },
    TileAt(Expr),
    /// The value is among those of the family.
    Member { kind: Kind, value: Expr },

    // Sets of cells
    Single(Expr),
    /// Also of sets of sets.
    Union(Expr, Expr),
    Intersection(Expr, Expr),
    Complement(Expr),
    Kinds(KindSet),
    Holding(Expr),
    Marked { mark: MarkId, value: Option<Expr> },
    Spread { set: Expr, dirs: Expr },
    Line { axis: Axis, number: Expr },
    Ray { origin: Expr, dir: Expr },
    Between { from: Expr, to: Expr },
    /// The seeds, and all that steps over cells of `through` get to.
    Flood { seeds: Expr, through: Expr, dirs: Expr },
    /// The union of the body.
    Gather(Loop),
    Body(Expr),
    /// The first cell of each body, and every cell in none.
    Leaders,
    Landings(Box<Landings>),

    // Other collections
    Range { low: Expr, high: Expr },
    /// Directions or tiles, rising.
    ConstList(Type, Box<[Value]>),
    /// The values whose guards hold, rising and each once. A guard comes before its value.
    GuardedList(Type, Box<[(Expr, Expr)]>),
    Lines { dirs: Expr },
    Blocks { rows: Expr, cols: Expr },
    /// A set of cells for each value that a mark has.
    ByValue(MarkId),
    /// One for each tile of these kinds that the board has.
    ByTile(KindSet),
    /// The directions come with their opposites.
    Regions { set: Expr, dirs: Expr },
    /// The directions of a flood, whose steps to a side may enter only the cells that are listed with that side.
    /// As a plain list it is undefined, so a back end that knows nothing of gates leaves the flood to the engine.
    Gated { dirs: Expr, gates: Box<[(Dir, Expr)]> },
    Runs(Expr),
    Shape(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub test: Expr,
    pub then: Expr,
    pub otherwise: Expr,
}

/// A body that is evaluated with a slot bound to each member of a domain in turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub slot: Slot,
    pub domain: Expr,
    pub body: Expr,
}

/// Where a piece can stop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Landings {
    pub verb: Verb,
    pub from: Expr,
    pub dir: Expr,
    pub within: Expr,
    pub through: Expr,
    pub onto: Expr,
}

impl Op {
    pub(super) fn operands_mut(&mut self) -> SmallVec<[&mut Expr; 4]> {
        use Op::*;
        match self {
            Const(_) | Local(..) | Fault(_) | Var(_) | Matches { .. } => smallvec![],
            Kinds(_) | Leaders | ConstList(..) | ByValue(_) | ByTile(_) => smallvec![],
            Shape(set) => smallvec![set],
            JoinedEdges(planes) => planes.iter_mut().collect(),
            Gated { dirs, gates } => {
                [dirs].into_iter().chain(gates.iter_mut().map(|it| &mut it.1)).collect()
            }
            Abs(a) | ValueOf(a) | Count(a) | Not(a) | Some(a) | Distinct(a) => smallvec![a],
            TileAt(a) | Single(a) | Complement(a) | Holding(a) | Body(a) | Runs(a) => smallvec![a],
            Coordinate { of: a, .. } | MarkValue { cell: a, .. } => smallvec![a],
            Extent { set: a, .. } | KindIn { tile: a, .. } | Lines { dirs: a } => smallvec![a],
            Member { value: a, .. } | Line { number: a, .. } => smallvec![a],
            And(a, b) | Less(a, b) | Equal(a, b) | Sum(a, b) => smallvec![a, b],
            Union(a, b) | Intersection(a, b) => smallvec![a, b],
            Arithmetic { left, right, .. } => smallvec![left, right],
            Is { value, domain } => smallvec![value, domain],
            OnePiece { set, dirs } | Regions { set, dirs } | Spread { set, dirs } => {
                smallvec![set, dirs]
            }
            At { row, col } => smallvec![row, col],
            Shift { cell: origin, dir } | Ray { origin, dir } => smallvec![origin, dir],
            Step { rows, cols } | Blocks { rows, cols } => smallvec![rows, cols],
            Difference { to, from } | Between { from, to } => smallvec![from, to],
            Scale { dir, by, .. } => smallvec![dir, by],
            Range { low, high } => smallvec![low, high],
            Run { origin, dir, set } => smallvec![origin, dir, set],
            Flood { seeds, through, dirs } => smallvec![seeds, through, dirs],
            If(Choice { test, then, otherwise }) => smallvec![test, then, otherwise],
            Fold(_, each) | All(each) | Gather(each) => smallvec![&mut each.domain, &mut each.body],
            Marked { value, .. } => value.iter_mut().collect(),
            Entry { indices, .. } => indices.iter_mut().collect(),
            GuardedList(_, items) => items.iter_mut().flat_map(|(a, b)| [a, b]).collect(),
            Landings(piece) => {
                let self::Landings { from, dir, within, through, onto, .. } = &mut **piece;
                smallvec![from, dir, within, through, onto]
            }
        }
    }

    pub(super) fn ty(&self) -> Type {
        use Op::*;
        match self {
            Const(value) => value.ty(),
            Local(_, ty) | Fault(ty) | ConstList(ty, _) | GuardedList(ty, _) => *ty,
            If(Choice { then: like, .. }) | Union(like, _) => like.ty(),
            Entry { reading: None, .. } | Runs(_) | Shape(_) => Type::List,
            JoinedEdges(_) => Type::Truth,
            Gather(_) => Type::Cells,
            Gated { .. } => Type::Dirs,
            Var(_) | Arithmetic { .. } | Abs(_) | Coordinate { .. } | ValueOf(_) => Type::Number,
            MarkValue { .. } | Entry { .. } | Count(_) | Extent { .. } => Type::Number,
            Run { .. } | Fold(..) => Type::Number,
            Not(_) | And(..) | Less(..) | Equal(..) | KindIn { .. } | Is { .. } => Type::Truth,
            Some(_) | All(_) | Matches { .. } | Distinct(_) | OnePiece { .. } => Type::Truth,
            At { .. } | Shift { .. } => Type::Cell,
            Step { .. } | Difference { .. } | Sum(..) | Scale { .. } => Type::Dir,
            TileAt(_) | Member { .. } => Type::Tile,
            Single(_) | Intersection(..) | Complement(_) | Kinds(_) | Holding(_) => Type::Cells,
            Marked { .. } | Spread { .. } | Line { .. } | Ray { .. } => Type::Cells,
            Between { .. } | Flood { .. } | Body(_) | Leaders | Landings(_) => Type::Cells,
            Range { .. } => Type::Range,
            Lines { .. } | Blocks { .. } | ByValue(_) | ByTile(_) | Regions { .. } => Type::Sets,
        }
    }
}
