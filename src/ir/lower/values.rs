//! Lowers numbers, conditions, cells, directions, tiles and lists of numbers.

use std::ops::RangeInclusive;

use crate::engine::Frame;
use crate::ir::{Expr, Loop, Op};
use crate::model::{
    self, Arithmetic, Condition, Domain, Entry, List, Node, Number, OneCell, OneDir, OneTile,
    Reading, Slot, Type, Value,
};

use super::Lowering;

impl<'p> Lowering<'p> {
    pub(super) fn number(&mut self, number: &'p Number) -> Expr {
        let op = match number {
            Number::Const(number) => Op::Const(Value::Number(*number)),
            Number::Local(slot) => return self.local(*slot, Type::Number),
            Number::If(choice) => return self.choice(choice),
            Number::Input(input) => self.input(*input, Type::Number),
            Number::Entry { entry, reading } => self.entry(entry, Some(*reading)),
            Number::Var(var) => Op::Var(*var),
            Number::Side(axis) => {
                Op::Const(Value::Number(self.ir.puzzle.geometry().side(*axis).into()))
            }
            Number::Binary { operator, left, right } => Op::Arithmetic {
                operator: *operator,
                left: self.expr(left),
                right: self.expr(right),
            },
            Number::Negate { number } => {
                let (left, right) = (self.ir.number(0), self.expr(number));
                Op::Arithmetic { operator: Arithmetic::Subtract, left, right }
            }
            Number::Abs { number } => Op::Abs(self.expr(number)),
            Number::Coordinate { axis, cell } => {
                Op::Coordinate { axis: *axis, of: self.expr(cell) }
            }
            Number::Component { axis, dir } => Op::Coordinate { axis: *axis, of: self.expr(dir) },
            Number::ValueOf { tile } => Op::ValueOf(self.expr(tile)),
            Number::Count { set } => Op::Count(self.expr(set)),
            Number::Marked { mark, cell } => Op::MarkValue { mark: *mark, cell: self.expr(cell) },
            Number::Run { origin, dir, set } => {
                Op::Run { origin: self.expr(origin), dir: self.expr(dir), set: self.expr(set) }
            }
            Number::Fold { operator, slot, domain, body } => {
                Op::Fold(*operator, self.each(*slot, domain, body))
            }
            Number::Extent { axis, set } => Op::Extent { axis: *axis, set: self.expr(set) },
        };
        self.ir.make(op)
    }

    fn input(&self, input: usize, ty: Type) -> Op {
        self.ir.puzzle.inputs[input].map_or(Op::Fault(ty), Op::Const)
    }

    fn entry(&mut self, Entry { input, indices }: &'p Entry, reading: Option<Reading>) -> Op {
        Op::Entry { input: *input, indices: self.exprs(indices).into(), reading }
    }

    pub(super) fn each(&mut self, slot: Slot, domain: &'p Domain, body: &'p impl Node) -> Loop {
        Loop { slot, domain: self.bind(slot, domain), body: self.expr(body) }
    }

    pub(super) fn condition(&mut self, condition: &'p Condition) -> Expr {
        let op = match condition {
            Condition::Const(holds) => return self.ir.truth(*holds),
            Condition::Local(slot) => return self.local(*slot, Type::Truth),
            Condition::If(choice) => return self.choice(choice),
            Condition::Not { condition } => Op::Not(self.expr(condition)),
            Condition::And { left, right } => return self.connective([left, right], false),
            Condition::Or { left, right } => return self.connective([left, right], true),
            Condition::Less { left, right } => Op::Less(self.expr(left), self.expr(right)),
            Condition::Equal { left, right } => Op::Equal(self.expr(left), self.expr(right)),
            Condition::SameList { left, right } => Op::Equal(self.expr(left), self.expr(right)),
            Condition::KindIn { tile, kinds } => {
                Op::KindIn { tile: self.expr(tile), kinds: *kinds }
            }
            Condition::Is { value, domain } => {
                Op::Is { value: self.expr(value), domain: self.expr(domain) }
            }
            Condition::Some { set } => Op::Some(self.expr(set)),
            Condition::All { slot, domain, body } => Op::All(self.each(*slot, domain, body)),
            Condition::Connected { start, end, through, dirs } => {
                let [start, end, through] = [start, end, through].map(|set| self.expr(set));
                let dirs = self.expr(dirs);
                return self.connected(start, end, through, dirs);
            }
            Condition::Matches { grid } if self.ir.puzzle.grids[*grid].is_none() => {
                Op::Fault(Type::Truth)
            }
            Condition::Matches { grid } => Op::Matches { grid: *grid },
            Condition::Distinct { set } => Op::Distinct(self.expr(set)),
            Condition::JoinedEdges { planes } => Op::JoinedEdges(self.exprs(planes).into()),
            Condition::OnePiece { set, dirs } => {
                Op::OnePiece { set: self.expr(set), dirs: self.expr(dirs) }
            }
        };
        self.ir.make(op)
    }

    /// A condition that is `decisive` as soon as one of its sides is: true for "or", false for "and".
    fn connective(
        &mut self,
        [left, right]: [&'p model::Expr<Condition>; 2],
        decisive: bool,
    ) -> Expr {
        let left = self.expr(left);
        if left.is_always(decisive) {
            return left;
        }
        let right = self.expr(right);
        if decisive { self.ir.or(left, right) } else { self.ir.and(left, right) }
    }

    /// One flood serves for any end. So if it is the start that varies, the flood goes backward.
    fn connected(&mut self, start: Expr, end: Expr, through: Expr, dirs: Expr) -> Expr {
        if start.single().is_some() && end.single().is_none() {
            let back = self.ir.each_dir(&dirs, |ir, dir| ir.opposite(dir));
            return self.connected(end, start, through, back);
        }
        let reached = self.ir.flood_and_rim(start, through, dirs);
        self.ir.meet(reached, end)
    }

    pub(super) fn cell(&mut self, cell: &'p OneCell) -> Expr {
        let op = match cell {
            OneCell::Local(slot) => return self.local(*slot, Type::Cell),
            OneCell::If(choice) => return self.choice(choice),
            OneCell::Input(input) => self.input(*input, Type::Cell),
            OneCell::At { row, col } => Op::At { row: self.expr(row), col: self.expr(col) },
            OneCell::Shift { cell, dir } => {
                Op::Shift { cell: self.expr(cell), dir: self.expr(dir) }
            }
        };
        self.ir.make(op)
    }

    pub(super) fn dir(&mut self, dir: &'p OneDir) -> Expr {
        let op = match dir {
            OneDir::Const(dir) => Op::Const(Value::Dir(*dir)),
            OneDir::Local(slot) => return self.local(*slot, Type::Dir),
            OneDir::If(choice) => return self.choice(choice),
            OneDir::Step { rows, cols } => {
                Op::Step { rows: self.expr(rows), cols: self.expr(cols) }
            }
            OneDir::Difference { to, from } => {
                Op::Difference { to: self.expr(to), from: self.expr(from) }
            }
            OneDir::Sum { left, right } => Op::Sum(self.expr(left), self.expr(right)),
            OneDir::Negate { dir } => {
                let dir = self.expr(dir);
                return self.ir.opposite(dir);
            }
            OneDir::Scale { dir, operator, by } => {
                Op::Scale { dir: self.expr(dir), operator: *operator, by: self.expr(by) }
            }
        };
        self.ir.make(op)
    }

    pub(super) fn tile(&mut self, tile: &'p OneTile) -> Expr {
        let op = match tile {
            OneTile::Const(tile) => Op::Const(Value::Tile(*tile)),
            OneTile::Local(slot) => return self.local(*slot, Type::Tile),
            OneTile::If(choice) => return self.choice(choice),
            OneTile::At { cell } => Op::TileAt(self.expr(cell)),
            OneTile::Member { kind, value } => {
                let values = self.ir.puzzle.scope(&mut Frame::default()).values(*kind).ok();
                Op::Member { kind: *kind, value: self.within(value, values) }
            }
        };
        self.ir.make(op)
    }

    /// A number that is a fault unless it is one of these `values`.
    pub(super) fn within(
        &mut self,
        number: &'p model::Expr<Number>,
        values: Option<RangeInclusive<i64>>,
    ) -> Expr {
        let (number, fault) = (self.expr(number), self.ir.make(Op::Fault(Type::Number)));
        let Some((low, high)) = values.map(RangeInclusive::into_inner) else { return fault };
        let (low, high) = (self.ir.number(low), self.ir.number(high));
        let values = self.ir.make(Op::Range { low, high });
        let is_within = self.ir.is(number.clone(), values);
        self.ir.choice(is_within, number, fault)
    }

    pub(super) fn list(&mut self, list: &'p List) -> Expr {
        let op = match list {
            List::Local(slot) => return self.local(*slot, Type::List),
            List::If(choice) => return self.choice(choice),
            List::Entry(entry) => self.entry(entry, None),
            List::Shape { set } => Op::Shape(self.expr(set)),
            List::Runs { set } => Op::Runs(self.expr(set)),
        };
        self.ir.make(op)
    }
}
