//! Numbers, conditions, cells, directions and tiles.

use itertools::Itertools;

use crate::grid::{Axis, Cell, CellSet, Dir, KindSet, Tile};
use crate::ir::{Expr, Loop, Op};
use crate::model::{Arithmetic, Type, Value, arithmetic};
use crate::program::{pack, pack_cell, unpack, unpack_cell};
use crate::solve::path::Abstraction;

use super::code::Code;
use super::coordinates::{STILL, drift_along};
use super::sets::Turns;
use super::{Compiled, Compiler, MAX_SIZE, UNSUPPORTED};

/// A cell that is moved no farther than this cannot leave the range of cells.
const NEAR: i32 = 1 << 16;

impl<'t> Compiler<'t> {
    pub(super) fn values(&mut self, exprs: &'t [Expr]) -> Compiled<Vec<Code<'t>>> {
        exprs.iter().map(|expr| self.value(expr)).try_collect()
    }

    pub(super) fn grow(&mut self) -> Compiled<()> {
        self.size += 1;
        if self.size > MAX_SIZE { Err("the rules are too long for it") } else { Ok(()) }
    }

    pub(super) fn value(&mut self, expr: &'t Expr) -> Compiled<Code<'t>> {
        self.grow()?;
        if let Some(value) = self.fixed.value(expr) {
            return Ok(self.constant(value));
        }
        match (expr.op(), expr.ty()) {
            (Op::Local(_, Type::Number), _) => self.with_drift(expr, STILL),
            (Op::Local(slot, _), _) => self.local(*slot),
            (Op::If(it), _) => {
                Ok(self.value(&it.test)?.choice(self.value(&it.then)?, self.value(&it.otherwise)?))
            }
            (Op::Fault(_), _) => Ok(Code::partial(|_| None)),
            (_, Type::Number) => self.number(expr),
            (_, Type::Truth) => self.condition(expr),
            _ => self.other(expr),
        }
    }

    fn unary(
        &mut self,
        operand: &'t Expr,
        apply: impl Fn(i64) -> Option<i64> + 't,
    ) -> Compiled<Code<'t>> {
        Ok(self.value(operand)?.map(apply))
    }

    fn binary(
        &mut self,
        left: &'t Expr,
        right: &'t Expr,
        apply: impl Fn(i64, i64) -> Option<i64> + 't,
    ) -> Compiled<Code<'t>> {
        Ok(self.value(left)?.zip(self.value(right)?, apply))
    }

    fn number(&mut self, expr: &'t Expr) -> Compiled<Code<'t>> {
        let puzzle = self.task.puzzle;
        match expr.op() {
            Op::Var(_)
            | Op::Coordinate { .. }
            | Op::Arithmetic { operator: Arithmetic::Add | Arithmetic::Subtract, .. } => {
                self.with_drift(expr, STILL)
            }
            Op::Arithmetic { operator, left, right } => {
                self.binary(left, right, |a, b| operator.apply(a, b).ok())
            }
            Op::Abs(number) => self.unary(number, i64::checked_abs),
            Op::ValueOf(tile) => self.unary(tile, |it| Some(Tile::from_bits(it as u32).value())),
            Op::MarkValue { mark, cell } => {
                let cell = self.value(cell)?;
                Ok(Code::partial(move |state| {
                    cell.index(state).and_then(|it| state.mark_value(*mark, it))
                }))
            }
            Op::Entry { input, indices, reading: Some(reading) } => {
                let indices = self.values(indices)?;
                Ok(Code::partial(move |state| {
                    let key = (*input, indices.iter().map(|index| index.value(state)).collect());
                    reading.of(puzzle.entries.get(&key)?).ok()
                }))
            }
            Op::Count(set) if set.kinds() == Some(self.variables.pieces) => {
                Ok(Code::new(|state| state.pieces.cells().len() as i64))
            }
            Op::Count(set) => {
                let register = self.register();
                self.fold(Arithmetic::Add, Code::TRUE, |compiler, body| {
                    compiler.in_order(set, register, body)
                })
            }
            Op::Fold(operator, Loop { slot, domain, body }) => {
                let register = self.bind(*slot);
                let term = self.value(body)?;
                self.fold(*operator, term, |compiler, body| {
                    compiler.in_order(domain, register, body)
                })
            }
            _ => Err(UNSUPPORTED),
        }
    }

    fn fold(
        &mut self,
        operator: Arithmetic,
        term: Code<'t>,
        each: impl FnOnce(&mut Self, Code<'t>) -> Compiled<Code<'t>>,
    ) -> Compiled<Code<'t>> {
        let [result, has_result] = [self.register(), self.register()];
        let so_far = move |registers: &[i64]| {
            (registers[has_result] != 0).then_some(registers[result]).or(operator.identity())
        };
        let add = Code::partial(move |state| {
            let term = term.value(state);
            (state.registers[result], state.registers[has_result]) =
                (operator.fold(so_far(&state.registers), term).ok()?, 1);
            Some(1)
        });
        let each = each(self, add)?;
        Ok(Code::partial(move |state| {
            state.registers[has_result] = 0;
            each.holds(state);
            so_far(&state.registers)
        }))
    }

    fn condition(&mut self, expr: &'t Expr) -> Compiled<Code<'t>> {
        match expr.op() {
            Op::Not(condition) => Ok(self.value(condition)?.negated()),
            Op::And(left, right) => Ok(Code::all(vec![self.value(left)?, self.value(right)?])),
            Op::Less(left, right) => self.comparison([left, right], |a, b| a < b),
            Op::Equal(left, right) if left.ty() != Type::List => {
                self.comparison([left, right], |a, b| a == b)
            }
            Op::KindIn { tile, kinds } => self
                .unary(tile, |it| Some(kinds.contains(Tile::from_bits(it as u32).kind()).into())),
            Op::Is { value, domain }
                if let Some((Value::Cell(cell), kinds)) =
                    self.fixed.value(value).zip(domain.kinds()) =>
            {
                Ok(self.fixed_cell_holds(cell, kinds))
            }
            Op::Is { value, domain } if value.ty() == Type::Cell => {
                let (cell, test) = (self.value(value)?, self.test(domain)?);
                Ok(Code::truth(move |state| {
                    let cell = cell.value(state);
                    test.contains(state, cell)
                }))
            }
            Op::Is { value, domain } => match domain.op() {
                Op::Range { low, high } => {
                    let [value, low, high] =
                        [self.value(value)?, self.value(low)?, self.value(high)?];
                    Ok(Code::truth(move |state| {
                        (low.value(state)..=high.value(state)).contains(&value.value(state))
                    }))
                }
                _ => {
                    let members = self.fixed_members(domain).ok_or(UNSUPPORTED)?;
                    self.unary(value, move |it| Some(members.contains(&it).into()))
                }
            },
            Op::Some(set) => {
                let register = self.register();
                Ok(self.members(set, register, Code::FALSE)?.negated())
            }
            Op::All(Loop { slot, domain, body }) => {
                self.each(*slot, domain, Turns::Dependent, &mut |compiler| compiler.value(body))
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// This does not anchor the rules, unless a hazard or a trail may change the answer. The cell has a look of its own, and holds what it did at the start unless it is a
    /// piece's, or one that the move has written. The trace has read all those.
    fn fixed_cell_holds(&mut self, cell: Cell, kinds: KindSet) -> Code<'t> {
        let geometry = self.task.puzzle.geometry();
        let index = geometry.index(cell);
        self.tell_apart(|| CellSet::of(geometry.area(), index));
        let Abstraction { hazard, trail } = self.abstraction;
        let may_change = (hazard.is_some() || trail.is_some())
            && !kinds.without(self.variables.pieces).is_empty();
        if may_change {
            self.anchor();
        }
        Code::truth(move |state| {
            if may_change {
                state.watch(pack_cell(cell));
            }
            index.is_some_and(|index| kinds.contains(state.board[index].kind()))
        })
    }

    /// A cell, a direction or a tile.
    fn other(&mut self, expr: &'t Expr) -> Compiled<Code<'t>> {
        let geometry = self.task.puzzle.geometry();
        let cell = move |cell: Result<Cell, _>| Some(pack_cell(geometry.wrap(cell.ok()?)));
        let dir = |dir: Result<Dir, _>| dir.ok().map(pack);
        match expr.op() {
            Op::At { row, col } => {
                let row = self.with_drift(row, drift_along(Axis::Row))?;
                let col = self.with_drift(col, drift_along(Axis::Col))?;
                Ok(row.zip(col, move |row, col| cell(arithmetic::at(row, col))))
            }
            Op::Shift { cell, dir } => {
                let (cell, dir) = (self.value(cell)?, self.value(dir)?);
                Ok(self.shifted(cell, dir))
            }
            Op::Step { rows, cols } => {
                self.binary(rows, cols, move |rows, cols| dir(arithmetic::step(rows, cols)))
            }
            Op::Difference { to, from } => self
                .binary(to, from, move |to, from| dir(arithmetic::near(unpack(to) - unpack(from)))),
            Op::Sum(left, right) => {
                self.binary(left, right, move |a, b| dir(arithmetic::near(unpack(a) + unpack(b))))
            }
            Op::Scale { dir: own, operator, by } => {
                self.binary(own, by, move |own, by| dir(operator.scale(unpack(own), by)))
            }
            Op::TileAt(cell) => {
                let cell = self.value(cell)?;
                Ok(Code::partial(move |state| {
                    cell.index(state).map(|index| state.board[index].to_bits().into())
                }))
            }
            Op::Member { kind, value } => {
                self.unary(value, |it| Some(Tile::new(*kind, it).to_bits().into()))
            }
            _ => Err(UNSUPPORTED),
        }
    }

    pub(super) fn shifted(&self, cell: Code<'t>, dir: Code<'t>) -> Code<'t> {
        let geometry = self.task.puzzle.geometry();
        let is_near = |step: i64| unpack(step).rows.abs().max(unpack(step).cols.abs()) < NEAR;
        match (&cell, dir.constant()) {
            (&Code::Sum(register, own), Some(step))
                if !geometry.wrapping && is_near(own) && is_near(step) =>
            {
                Code::Sum(register, own + step)
            }
            _ => Code::partial(move |state| {
                let cell =
                    arithmetic::shift(unpack_cell(cell.value(state)), unpack(dir.value(state)));
                Some(pack_cell(geometry.wrap(cell.ok()?)))
            }),
        }
    }
}
