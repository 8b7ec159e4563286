//! What moves do.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::grid::Tile;
use crate::ir::{Effect, Expr, Load, Op, Pass, Transport};
use crate::model::{Slot, Type};
use crate::solve::path::state::{FIRST_VAR, State};

use super::code::Code;
use super::sets::Turns;
use super::{Compiled, Compiler, UNSUPPORTED};

impl<'t> Compiler<'t> {
    pub(super) fn block(&mut self, effects: &'t [Effect]) -> Compiled<Code<'t>> {
        Ok(Code::all(effects.iter().map(|effect| self.effect(effect)).try_collect()?))
    }

    fn effect(&mut self, effect: &'t Effect) -> Compiled<Code<'t>> {
        Ok(match effect {
            Effect::Becomes { cells, tile } if let Op::Single(cell) = cells.op() => {
                let (cell, tile) = (self.value(cell)?, self.value(tile)?);
                Code::truth(move |state| {
                    let (tile, index) = (tile.tile(state), cell.index(state));
                    index.into_iter().for_each(|index| state.write(index, tile));
                    true
                })
            }
            Effect::Becomes { cells, tile } => {
                let (register, tile) = (self.register(), self.value(tile)?);
                let writes = self.write_each(cells, move |state, _| {
                    Some(Tile::from_bits(state.registers[register] as u32))
                })?;
                Code::all(vec![assignment(register, tile), writes])
            }
            Effect::Cycles { cells, tiles } => {
                let tiles: Option<Vec<_>> =
                    tiles.iter().map(|tile| self.fixed.value(tile)?.as_tile()).collect();
                let tiles = tiles.ok_or(UNSUPPORTED)?;
                self.write_each(cells, move |_, old| {
                    Some(tiles[(tiles.iter().position(|&it| it == old)? + 1) % tiles.len()])
                })?
            }
            Effect::Swap(a, b) => {
                let [a, b] = [self.value(a)?, self.value(b)?];
                Code::truth(move |state| {
                    let Some((a, b)) = a.index(state).zip(b.index(state)) else { return false };
                    let tiles = [state.board[b], state.board[a]];
                    state.write(a, tiles[0]);
                    state.write(b, tiles[1]);
                    true
                })
            }
            Effect::Move(transport) => self.carry(transport)?,
            Effect::Assign { var, value } => {
                assignment(FIRST_VAR + var, self.with_drift(value, self.drift_of_var(*var))?)
            }
            Effect::Let(bindings) => Code::all(
                bindings.iter().map(|(slot, value)| self.binding(*slot, value)).try_collect()?,
            ),
            Effect::Require(condition) => self.value(condition)?,
            Effect::If { condition, then, otherwise } => {
                self.value(condition)?.choice(self.block(then)?, self.block(otherwise)?)
            }
            Effect::For { slot, domain, body } => {
                let register = self.bind(*slot);
                let body = self.block(body)?;
                self.in_order(domain, register, body)?
            }
            Effect::Repeat(body) => self.repeat(body)?,
            Effect::Pass(pass) => self.pass(pass)?,
            Effect::OnCapture { reaction, to, captured, body } => {
                let ([to, captured], body) =
                    ([self.bind(*to), self.bind(*captured)], self.block(body)?);
                Code::truth(move |state| {
                    (0..state.captures.len()).all(|place| {
                        let (own, cell, tile) = state.captures[place];
                        (state.registers[to], state.registers[captured]) =
                            (cell, tile.to_bits().into());
                        own != *reaction || body.holds(state)
                    })
                })
            }
            Effect::Mark { cells, mark, value: None } => {
                let register = self.register();
                let lose = Code::partial(move |state| {
                    let index = state.index(state.registers[register])?;
                    state.lost_marks.push((mark.index, index as u32));
                    Some(1)
                });
                self.in_order(cells, register, lose)?
            }
            Effect::Rotate { .. } | Effect::Mark { .. } | Effect::Restore { .. } => {
                return Err(UNSUPPORTED);
            }
        })
    }

    fn binding(&mut self, slot: Slot, value: &'t Expr) -> Compiled<Code<'t>> {
        if self.fixed.bind_if_fixed(slot, value) {
            return Ok(Code::TRUE);
        } else if value.ty() != Type::Cells {
            let ((value, drift), register) = (self.drifting(value)?, self.bind(slot));
            self.drifts.insert(slot, drift);
            return Ok(assignment(register, value));
        }
        let register = self.bind(slot);
        self.snapshot(value, register)
    }

    /// Lists the cells of a set in a register's snapshot.
    fn snapshot(&mut self, value: &'t Expr, register: usize) -> Compiled<Code<'t>> {
        let push = Code::truth(move |state| {
            state.snapshots[register].push(state.registers[register]);
            true
        });
        let list = self.in_order(value, register, push)?;
        Ok(Code::truth(move |state| {
            state.snapshots[register].clear();
            list.holds(state)
        }))
    }

    /// `new` gives what becomes of a tile, if it changes.
    fn write_each(
        &mut self,
        cells: &'t Expr,
        new: impl Fn(&State, Tile) -> Option<Tile> + 't,
    ) -> Compiled<Code<'t>> {
        let register = self.register();
        let write = Code::partial(move |state| {
            let index = state.index(state.registers[register])?;
            new(state, state.board[index]).into_iter().for_each(|tile| state.write(index, tile));
            Some(1)
        });
        self.in_order(cells, register, write)
    }

    fn carry(
        &mut self,
        Transport { load, leaving, triggers }: &'t Transport,
    ) -> Compiled<Code<'t>> {
        let (from, to) = match load {
            Load::Body { from, to } => (from, to),
            Load::Cells { cells, dir } if triggers.is_empty() && !self.fixed.may_fail(dir) => {
                return self.shift(cells, dir, leaving);
            }
            Load::Cells { .. } => return Err(UNSUPPORTED),
        };
        let [from, to, leaving] = [self.value(from)?, self.value(to)?, self.value(leaving)?];
        let triggers: Vec<_> = triggers
            .iter()
            .map(|(reaction, set)| Ok((*reaction, self.test(set)?)))
            .collect::<Compiled<_>>()?;
        let blank = self.task.puzzle.model.blank;
        Ok(Code::truth(move |state| {
            let (source, cell) = (from.index(state), to.value(state));
            let Some((source, target)) = source.zip(state.index(cell)) else { return false };
            let (leaving, moved, captured) =
                (leaving.tile(state), state.board[source], state.board[target]);
            for (reaction, test) in &triggers {
                if Some(captured) != blank && source != target && test.passes(state, target, cell) {
                    state.captures.push((*reaction, cell, captured));
                }
            }
            state.write(source, leaving);
            state.write(target, moved);
            true
        }))
    }

    /// Moves the tiles of a set all at once.
    fn shift(&mut self, cells: &'t Expr, dir: &'t Expr, leaving: &'t Expr) -> Compiled<Code<'t>> {
        let register = self.register();
        let (list, leaving, dir) =
            (self.snapshot(cells, register)?, self.value(leaving)?, self.value(dir)?);
        let target = self.shifted(Code::Sum(register, 0), dir);
        Ok(Code::truth(move |state| {
            list.holds(state);
            let (leaving, mut parts) = (leaving.tile(state), SmallVec::<[_; 4]>::new());
            for place in 0..state.snapshots[register].len() {
                state.registers[register] = state.snapshots[register][place];
                let ends = state.index(state.registers[register]).zip(target.index(state));
                let Some((source, target)) = ends else { return false };
                parts.push((source, target, state.board[source]));
            }
            parts.iter().for_each(|&(source, ..)| state.write(source, leaving));
            parts.iter().for_each(|&(_, target, tile)| state.write(target, tile));
            true
        }))
    }

    /// It ends with a pass that writes nothing. One whose writes cancel goes on until the steps run out.
    fn repeat(&mut self, body: &'t [Effect]) -> Compiled<Code<'t>> {
        if Effect::any(body, |effect| matches!(effect, Effect::Assign { .. } | Effect::Mark { .. }))
        {
            return Err("a `repeat` changes a `var` or a mark");
        }
        let body = self.block(body)?;
        Ok(Code::truth(move |state| {
            loop {
                let writes = state.log.len();
                if !(state.tick(4) && body.holds(state)) {
                    return false;
                } else if state.log.len() == writes {
                    return true;
                }
            }
        }))
    }

    /// The next start is looked for anew each time, since the body may have made one.
    fn pass(
        &mut self,
        Pass { from, dir, along, starts, body, .. }: &'t Pass,
    ) -> Compiled<Code<'t>> {
        self.each(*dir, along, Turns::Dependent, &mut |compiler| {
            if compiler.is_of_pieces(starts) {
                return compiler.pass_over_pieces(*from, starts, body);
            }
            let [found, last, next] = [(); 3].map(|()| compiler.register());
            let note = Code::truth(move |state| {
                let registers = &mut state.registers;
                if registers[found] > registers[last] {
                    registers[next] = registers[next].min(registers[found]);
                }
                true
            });
            let seek = compiler.members(starts, found, note)?;
            let (from, body) = (compiler.bind(*from), compiler.block(body)?);
            Ok(Code::truth(move |state| {
                state.registers[last] = 0;
                loop {
                    state.registers[next] = i64::MAX;
                    seek.holds(state);
                    let cell = state.registers[next];
                    (state.registers[last], state.registers[from]) = (cell, cell);
                    if cell == i64::MAX || !(state.tick(4) && body.holds(state)) {
                        return cell == i64::MAX;
                    }
                }
            }))
        })
    }

    fn is_of_pieces(&self, set: &Expr) -> bool {
        let mut kinds = set.factors().into_iter().filter_map(Expr::kinds);
        kinds.any(|it| it.without(self.variables.pieces).is_empty())
    }

    /// The pieces are kept in reading order, so the next start needs no search.
    fn pass_over_pieces(
        &mut self,
        from: Slot,
        starts: &'t Expr,
        body: &'t [Effect],
    ) -> Compiled<Code<'t>> {
        let (starts, from) = (self.test(starts)?, self.bind(from));
        let body = self.block(body)?;
        Ok(Code::truth(move |state| {
            let mut first = 0;
            while let Some(&index) = state.pieces.cells().iter().find(|&&it| it >= first) {
                let cell = state.cell(index as usize);
                (first, state.registers[from]) = (index + 1, cell);
                state.read(cell);
                if starts.passes(state, index as usize, cell)
                    && !(state.tick(4) && body.holds(state))
                {
                    return false;
                }
            }
            true
        }))
    }
}

fn assignment(register: usize, value: Code) -> Code {
    Code::truth(move |state| {
        state.registers[register] = value.value(state);
        true
    })
}
