//! Lowers sets of cells, ranges, and collections of sets, directions and tiles.

use itertools::iproduct;

use crate::engine::Frame;
use crate::grid::{Axis, Dir};
use crate::ir::builder::Builder;
use crate::ir::{Expr, Landings, Op};
use crate::model::{self, Arithmetic, Cells, Dirs, Node, OneCell, Range, Sets, Tiles, Type, Value};

use super::Lowering;

/// A longer list of tiles is not taken apart to be combined with another.
const MAX_ITEMS: usize = 1 << 16;

impl<'p> Lowering<'p> {
    pub(super) fn cells(&mut self, set: &'p Cells) -> Expr {
        let op = match set {
            Cells::Local(slot) => return self.local(*slot, Type::Cells),
            Cells::If(choice) => return self.choice(choice),
            Cells::Single { cell } => Op::Single(self.expr(cell)),
            Cells::Union { left, right } => Op::Union(self.expr(left), self.expr(right)),
            Cells::Intersection { left, right } => {
                Op::Intersection(self.expr(left), self.expr(right))
            }
            Cells::Complement { set } => Op::Complement(self.expr(set)),
            Cells::Kinds(kinds) => Op::Kinds(*kinds & self.ir.all_kinds()),
            Cells::Mark(mark) => Op::Marked { mark: *mark, value: None },
            Cells::Marked { mark, value } => {
                Op::Marked { mark: *mark, value: Some(self.expr(value)) }
            }
            Cells::Holding { tile } => Op::Holding(self.expr(tile)),
            Cells::Spread { set, dirs } => {
                Op::Spread { set: self.expr(set), dirs: self.expr(dirs) }
            }
            Cells::Line { axis, number } => Op::Line { axis: *axis, number: self.expr(number) },
            Cells::Ray { origin, dir } => {
                Op::Ray { origin: self.expr(origin), dir: self.expr(dir) }
            }
            Cells::Between { from, to } => Op::Between { from: self.expr(from), to: self.expr(to) },
            Cells::Region { cell, dirs } => return self.region(cell, dirs),
            Cells::Reach { seeds, through, dirs } => {
                let [seeds, through] = [seeds, through].map(|set| self.expr(set));
                Op::Flood { seeds, through, dirs: self.expr(dirs) }
            }
            Cells::Body { cell } => Op::Body(self.expr(cell)),
            Cells::Gather { slot, domain, body } => Op::Gather(self.each(*slot, domain, body)),
            Cells::Leaders => Op::Leaders,
            Cells::Landings(piece) => Op::Landings(Box::new(Landings {
                verb: piece.verb,
                from: self.expr(&piece.from),
                dir: self.expr(&piece.dir),
                within: self.expr(&piece.within),
                through: self.expr(&piece.through),
                onto: self.expr(&piece.onto),
            })),
        };
        self.ir.make(op)
    }

    /// A flood through the cells that hold the same tile. Off the board there is none, and it is empty.
    fn region(&mut self, cell: &'p model::Expr<OneCell>, dirs: &'p model::Expr<Dirs>) -> Expr {
        let (cell, dirs) = (self.expr(cell), self.expr(dirs));
        let (board, none) = (self.ir.board(), self.ir.no_cells());
        let (is_on_board, tile) =
            (self.ir.is(cell.clone(), board), self.ir.make(Op::TileAt(cell.clone())));
        let alike = self.ir.make(Op::Holding(tile));
        let (seeds, through) =
            (self.ir.make(Op::Single(cell)), self.ir.choice(is_on_board, alike, none));
        self.ir.make(Op::Flood { seeds, through, dirs })
    }

    pub(super) fn range(&mut self, range: &'p Range) -> Expr {
        let op = match range {
            Range::Local(slot) => return self.local(*slot, Type::Range),
            Range::If(choice) => return self.choice(choice),
            Range::Ends { low, high } => Op::Range { low: self.expr(low), high: self.expr(high) },
        };
        self.ir.make(op)
    }

    pub(super) fn sets(&mut self, sets: &'p Sets) -> Expr {
        let op = match sets {
            Sets::Local(slot) => return self.local(*slot, Type::Sets),
            Sets::If(choice) => return self.choice(choice),
            Sets::Lines { dirs } => Op::Lines { dirs: self.expr(dirs) },
            Sets::Blocks { rows, cols } => {
                Op::Blocks { rows: self.expr(rows), cols: self.expr(cols) }
            }
            Sets::Each(mark) => Op::ByValue(*mark),
            Sets::Alike(kinds) => Op::ByTile(*kinds),
            Sets::Regions { set, dirs } => {
                Op::Regions { set: self.expr(set), dirs: self.expr(dirs) }
            }
            Sets::Union { left, right } => Op::Union(self.expr(left), self.expr(right)),
        };
        self.ir.make(op)
    }

    pub(super) fn dirs(&mut self, dirs: &'p Dirs) -> Expr {
        match dirs {
            Dirs::Const(dirs) => self
                .ir
                .make(Op::ConstList(Type::Dirs, dirs.iter().copied().map(Value::Dir).collect())),
            Dirs::Local(slot) => self.local(*slot, Type::Dirs),
            Dirs::If(choice) => self.choice(choice),
            Dirs::Single { dir } => {
                let dir = self.expr(dir);
                self.ir.only_dir(dir)
            }
            Dirs::Symmetric { dir } => {
                let dir = self.expr(dir);
                self.images(dir)
            }
            Dirs::Union { left, right } => self.joined(left, right),
            Dirs::Intersection { left, right } => self.sifted(left, right, true),
            Dirs::Except { left, right } => self.sifted(left, right, false),
            Dirs::Negate { dirs } => {
                let dirs = self.expr(dirs);
                self.ir.each_dir(&dirs, Builder::opposite)
            }
            Dirs::Gated { dirs, gates } => {
                let dirs = self.expr(dirs);
                let gates = gates.iter().map(|(dir, set)| (*dir, self.expr(set))).collect();
                self.ir.make(Op::Gated { dirs, gates })
            }
            Dirs::Shift { dirs, by } => self.combined(dirs, by, Op::Sum),
            Dirs::Scale { dirs, operator, by } => {
                self.combined(dirs, by, |dir, by| Op::Scale { dir, operator: *operator, by })
            }
        }
    }

    pub(super) fn tiles(&mut self, tiles: &'p model::Expr<Tiles>) -> Expr {
        match tiles.form() {
            Tiles::Local(slot) => self.local(*slot, Type::Tiles),
            Tiles::If(choice) => self.choice(choice),
            Tiles::Kinds(_) => {
                let listed = self.ir.puzzle.scope(&mut Frame::default()).tiles(tiles);
                let values = listed.map(|tiles| tiles.into_iter().map(Value::Tile).collect());
                self.ir.make(
                    values.map_or(Op::Fault(Type::Tiles), |it| Op::ConstList(Type::Tiles, it)),
                )
            }
            Tiles::Union { left, right } => self.joined(left, right),
            Tiles::Intersection { left, right } => self.sifted(left, right, true),
        }
    }

    /// A direction under each turn and reflection of a square.
    fn images(&mut self, of: Expr) -> Expr {
        let [a, b] = [Axis::Row, Axis::Col].map(|axis| {
            let (left, right) =
                (self.ir.number(0), self.ir.make(Op::Coordinate { axis, of: of.clone() }));
            [
                right.clone(),
                self.ir.make(Op::Arithmetic { operator: Arithmetic::Subtract, left, right }),
            ]
        });
        let pairs = iproduct!(a, b).flat_map(|(a, b)| [(a.clone(), b.clone()), (b, a)]);
        let item = |(rows, cols)| (self.ir.truth(true), self.ir.make(Op::Step { rows, cols }));
        let items = pairs.map(item).collect();
        self.ir.make(Op::GuardedList(Type::Dirs, items))
    }

    pub(super) fn items(&mut self, list: &Expr) -> Vec<(Expr, Expr)> {
        let is_long = list.constant_list().is_some_and(|values| values.len() > MAX_ITEMS);
        let list = if is_long { &self.ir.make(Op::Fault(list.ty())) } else { list };
        self.ir.items(list)
    }

    fn joined(&mut self, left: &'p impl Node, right: &'p impl Node) -> Expr {
        let (left, right) = (self.expr(left), self.expr(right));
        let items = [self.items(&left), self.items(&right)].concat();
        self.ir.make(Op::GuardedList(left.ty(), items.into()))
    }

    pub(super) fn either_list(&mut self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        let mut items = vec![self.idle_item(&test, then.ty())];
        for (list, test) in [(&then, test.clone()), (&otherwise, self.ir.not(test))] {
            for (guard, value) in self.items(list) {
                items.push((self.ir.and(test.clone(), guard), value));
            }
        }
        self.guarded(then.ty(), items)
    }

    /// The members of one list that are in another, or those that are not.
    fn sifted(&mut self, list: &'p impl Node, others: &'p impl Node, is_shared: bool) -> Expr {
        let (list, others) = (self.expr(list), self.expr(others));
        let mut items = vec![self.idle_item(&others, list.ty())];
        for (guard, value) in self.items(&list) {
            let is_in = self.ir.is(value.clone(), others.clone());
            let is_kept = if is_shared { is_in } else { self.ir.not(is_in) };
            items.push((self.ir.and(guard, is_kept), value));
        }
        self.guarded(list.ty(), items)
    }

    fn combined(
        &mut self,
        dirs: &'p impl Node,
        by: &'p impl Node,
        combine: impl Fn(Expr, Expr) -> Op,
    ) -> Expr {
        let (dirs, by) = (self.expr(dirs), self.expr(by));
        let mut items = vec![self.idle_item(&by, Type::Dirs)];
        for (guard, dir) in self.items(&dirs) {
            items.push((guard, self.ir.make(combine(dir, by.clone()))));
        }
        self.guarded(Type::Dirs, items)
    }

    /// An item that is never in its list. Its guard fails if `operand` does, as the list must even when it
    /// has no members.
    fn idle_item(&mut self, operand: &Expr, ty: Type) -> (Expr, Expr) {
        let value = self.ir.make(Op::Const(placeholder(ty)));
        let test = match operand.ty() == ty {
            true => self.ir.is(value.clone(), operand.clone()),
            false => self.ir.make(Op::Equal(operand.clone(), operand.clone())),
        };
        let never = self.ir.truth(false);
        (self.ir.and(test, never), value)
    }

    fn guarded(&mut self, ty: Type, mut items: Vec<(Expr, Expr)>) -> Expr {
        items.retain(|(guard, _)| !guard.is_always(false));
        self.ir.make(Op::GuardedList(ty, items.into()))
    }
}

/// Some value that a list of this type could have.
pub(super) fn placeholder(ty: Type) -> Value {
    if ty == Type::Dirs { Value::Dir(Dir::ZERO) } else { Value::Tile(Default::default()) }
}
