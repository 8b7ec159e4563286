//! Runs a move that writes one cell.

use smallvec::SmallVec;

use crate::engine::Move;
use crate::ir::{Action, Effect, Expr, Op, Scalars};
use crate::model::{ActionId, Arithmetic, Marking};
use crate::solve::sat::Halt;
use crate::solve::sat::lit::{Cases, Lit};

use super::{Binding, Encoder, State};

pub const SEVERAL_CELLS: &str = "a move may change more than one cell";
const OTHER_CELLS: &str = "what a move does, or what it costs, depends on other cells";
const MAY_FAIL: &str = "a move may fail to evaluate";
/// The most ways that a move may go before its first write.
const MAX_WAYS: usize = 4096;

type Visit<'v> = &'v mut dyn FnMut(&mut Encoder, &Move, Lit) -> Result<(), Halt>;

/// What a move does to a cell in one state.
#[derive(Clone)]
pub struct Change {
    pub after: State,
    pub cost: u64,
    /// Whether the other cells allow it.
    pub guard: Lit,
}

impl Encoder<'_> {
    /// Visits the moves of an action, each with whether its arguments are in their domains.
    pub fn each_move(&mut self, id: ActionId, visit: Visit) -> Result<(), Halt> {
        self.complete(&mut Move { action: id, args: SmallVec::new() }, Lit::TRUE, visit)
    }

    fn complete(&mut self, partial: &mut Move, is_offered: Lit, visit: Visit) -> Result<(), Halt> {
        let parameters = &self.ir.action(partial.action).parameters;
        let Some(parameter) = parameters.get(partial.args.len()) else {
            return visit(self, partial, is_offered);
        };
        let members = match (self.narrowing.greatest_tile, parameter.domain.constant_list()) {
            (Some(most), Some(values)) => {
                let kept =
                    values.iter().filter(|it| it.as_tile().is_none_or(|tile| tile.value() <= most));
                kept.map(|&value| (Lit::TRUE, Binding::Value(value))).collect()
            }
            _ => self.unfailing(|it| it.members(&parameter.domain))?,
        };
        let _memory = self.circuit.meter.reserve(size_of_val(&members[..]))?;
        for (is_member, member) in members {
            partial.args.extend(member.value());
            self.bind(parameter.slot, member);
            let is_offered = self.circuit.and([is_offered, is_member]);
            self.complete(partial, is_offered, visit)?;
            partial.args.pop();
        }
        Ok(())
    }

    fn unfailing<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let known = self.faults.len();
        let result = inside(self)?;
        if self.faults.len() == known { Ok(result) } else { Err(MAY_FAIL.into()) }
    }

    fn bind_arguments(&mut self, chosen: &Move) {
        let parameters = &self.ir.action(chosen.action).parameters;
        parameters
            .iter()
            .zip(&chosen.args)
            .for_each(|(it, &arg)| self.bind(it.slot, Binding::Value(arg)));
    }

    /// The cell that a move writes, if it can be made and writes any.
    pub fn target(&mut self, chosen: &Move) -> Result<Option<u32>, Halt> {
        let (action, mut ways) = (self.ir.action(chosen.action), 0);
        let guard = self.unfailing(|it| it.allows(action))?;
        let mut first_writes = |it: &mut Self| {
            it.split(None, |it| {
                ways += 1;
                (ways < MAX_WAYS).then_some(()).ok_or(OTHER_CELLS)?;
                it.first_write(&action.effects)
            })
        };
        let targets = self.unfailing(|it| it.assuming(guard, |it| first_writes(it).map(Some)))?;
        let mut targets = targets.iter().flat_map(Cases::iter).filter_map(|case| case.1);
        let first = targets.next();
        if targets.all(|other| Some(other) == first) {
            Ok(first)
        } else {
            Err(SEVERAL_CELLS.into())
        }
    }

    /// Whether the guard of a move that writes no cell may hold, now that its arguments are bound.
    pub fn may_be_made(&mut self, chosen: &Move) -> Result<bool, Halt> {
        let action = self.ir.action(chosen.action);
        let guard = self.allows(action)?;
        let cost = self.unfailing(|it| it.assuming(guard, |it| it.amount(&action.cost)))?;
        let is_cost = |end: i128| u32::try_from(end).is_ok();
        if is_cost(cost.least) && is_cost(cost.most()) {
            Ok(guard != Lit::FALSE)
        } else {
            Err(MAY_FAIL.into())
        }
    }

    /// The guard, but for what it asks of `var`s, which is left to the replay.
    fn allows(&mut self, action: &Action) -> Result<Lit, Halt> {
        let (mut reached, mut guard) = (Lit::TRUE, Lit::TRUE);
        for part in &action.guards {
            self.path.push(reached);
            let holds = if reached == Lit::FALSE { Ok(reached) } else { self.condition(part) };
            self.path.pop();
            let holds = holds?;
            reached = self.circuit.and([reached, holds]);
            if holds == Lit::FALSE || !part.any(&|it| matches!(it.op(), Op::Var(_))) {
                guard = self.circuit.and([guard, holds]);
            }
        }
        Ok(guard)
    }

    /// Within `split`.
    fn first_write(&mut self, effects: &[Effect]) -> Result<Option<u32>, Halt> {
        let mut first = None;
        self.run(effects, &mut |it, effect| {
            if let Effect::Becomes { .. } | Effect::Cycles { .. } | Effect::Mark { .. } = effect {
                first = it.written(effect)?.map(|member| member.0);
            } else if let Effect::Require(condition) = effect {
                it.condition(condition)?;
            }
            Ok(first.is_none())
        })?;
        Ok(first)
    }

    /// The site that an effect may write, and when it does.
    fn written(&mut self, effect: &Effect) -> Result<Option<(u32, Lit)>, Halt> {
        let (Effect::Becomes { cells, .. }
        | Effect::Cycles { cells, .. }
        | Effect::Mark { cells, .. }) = effect
        else {
            return Ok(None);
        };
        match (&self.cells(cells, None)?[..], effect) {
            ([_, _, ..], _) => Err(SEVERAL_CELLS.into()),
            (&[(index, lit)], Effect::Mark { mark, .. }) => {
                Ok(Some((self.site(index, mark.index), lit)))
            }
            (cells, _) => Ok(cells.first().copied()),
        }
    }

    /// Within `split`: goes through effects, and hands each plain one to `apply` while that says
    /// to go on. Returns whether it got to the end.
    fn run(
        &mut self,
        effects: &[Effect],
        apply: &mut dyn FnMut(&mut Self, &Effect) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        for effect in effects {
            let goes_on = match effect {
                Effect::Let(bindings) => {
                    for (slot, value) in bindings {
                        let binding = self.snapshot(value)?;
                        self.bind(*slot, binding);
                    }
                    true
                }
                Effect::If { condition, then, otherwise } => {
                    let block = if self.truth(condition)? { then } else { otherwise };
                    self.run(block, apply)?
                }
                Effect::For { slot, domain, body } => self.members(domain)?.into_iter().try_fold(
                    true,
                    |goes_on, (is_member, member)| {
                        self.bind(*slot, member);
                        Ok::<_, Halt>(
                            goes_on && (!self.fork_on(is_member) || self.run(body, apply)?),
                        )
                    },
                )?,
                plain => apply(self, plain)?,
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What a move does to its `target` in this state, unless it cannot be made then.
    pub fn change(
        &mut self,
        chosen: &Move,
        target: u32,
        before: &State,
    ) -> Result<Option<Change>, Halt> {
        self.pinned = Some((target, Cases::one(before.clone())));
        self.bind_arguments(chosen);
        let change = self.unfailing(|it| it.pinned_change(chosen));
        self.pinned = None;
        change
    }

    fn pinned_change(&mut self, chosen: &Move) -> Result<Option<Change>, Halt> {
        let (action, mut guard) = (self.ir.action(chosen.action), Lit::TRUE);
        for (parameter, &arg) in action.parameters.iter().zip(&chosen.args) {
            let ways = self.split(Lit::FALSE, |it| it.contains(&parameter.domain, arg))?;
            let is_member = self.circuit.switch(ways.0);
            guard = self.circuit.and([guard, is_member]);
            if guard == Lit::FALSE {
                return Ok(None);
            }
        }
        let is_allowed = self.allows(action)?;
        guard = self.circuit.and([guard, is_allowed]);
        if guard == Lit::FALSE {
            return Ok(None);
        }
        let cost =
            u32::try_from(self.amount(&action.cost)?.constant().ok_or(OTHER_CELLS)?).map(u64::from);
        self.split((), |it| {
            it.run(&action.effects, &mut |it, effect| it.apply(effect, &mut guard))?;
            if it.forks.taken.is_empty() { Ok(()) } else { Err(OTHER_CELLS.into()) }
        })?;
        let (after, cost) = (self.pinned_state().clone(), cost.map_err(|_| MAY_FAIL)?);
        Ok((guard != Lit::FALSE).then_some(Change { after, cost, guard }))
    }

    fn pinned_state(&mut self) -> &mut State {
        &mut self.pinned.as_mut().expect("a move's cell is pinned").1.0[0].1
    }

    /// Within `split`: returns whether the move may still be legal.
    fn apply(&mut self, effect: &Effect, guard: &mut Lit) -> Result<bool, Halt> {
        match effect {
            Effect::Becomes { tile, .. } => {
                let tile = self.tile(tile)?;
                self.write(effect, |state| state.tile = tile)?
            }
            Effect::Cycles { tiles, .. } => {
                let tiles =
                    tiles.iter().map(|tile| self.tile(tile)).collect::<Result<Vec<_>, _>>()?;
                let next =
                    |old| Some(tiles[(tiles.iter().position(|&it| it == old)? + 1) % tiles.len()]);
                self.write(effect, |state| state.tile = next(state.tile).unwrap_or(state.tile))?
            }
            Effect::Mark { mark, value, .. } => {
                let value = value.as_ref().map(|value| self.number(value)).transpose()?;
                self.write(effect, |State { marks, .. }| {
                    marks.retain(|it| it.mark != mark.index);
                    marks.extend(value.map(|value| Marking { mark: mark.index, value }));
                    marks.sort_unstable();
                })?
            }
            Effect::Assign { var, value } => {
                let (operator, step) = counting(*var, value).ok_or(OTHER_CELLS)?;
                let step = self.number(step)?;
                let added = &mut self.pinned_state().added[*var];
                *added = operator.apply(*added, step)?;
            }
            Effect::Require(condition) => {
                let holds = self.condition(condition)?;
                *guard = self.circuit.and([*guard, holds]);
            }
            _ => return Err(SEVERAL_CELLS.into()),
        }
        Ok(*guard != Lit::FALSE)
    }

    fn write(&mut self, effect: &Effect, change: impl FnOnce(&mut State)) -> Result<(), Halt> {
        match self.written(effect)? {
            Some((index, _)) if self.pinned.as_ref().is_none_or(|it| it.0 != index) => {
                Err(SEVERAL_CELLS.into())
            }
            Some((_, Lit::TRUE)) => {
                change(self.pinned_state());
                Ok(())
            }
            Some(_) => Err(OTHER_CELLS.into()),
            None => Ok(()),
        }
    }
}

/// The operator and the step, if a `var`'s new value is its old one plus or minus something.
pub fn counting(var: usize, value: &Expr) -> Option<(Arithmetic, &Expr)> {
    let Op::Arithmetic { operator, left, right } = value.op() else { return None };
    match operator {
        Arithmetic::Add | Arithmetic::Subtract if *left.op() == Op::Var(var) => {
            Some((*operator, right))
        }
        Arithmetic::Add if *right.op() == Op::Var(var) => Some((*operator, left)),
        _ => None,
    }
}
