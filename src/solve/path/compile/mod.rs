//! Turns the rules into closures. They look at cells one at a time, so a move costs the same on a board of any size.

mod code;
mod coordinates;
mod effects;
mod sets;
mod slides;
mod values;

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::{MAX_MOVES, Move};
use crate::grid::CellSet;
use crate::ir::{Effect, Expr, PartialEvaluator};
use crate::model::{ActionId, Slot, Value};
use crate::solve::Task;

use super::Abstraction;
use super::hub::hub;
use super::memo::Event;
use super::scenic;
use super::state::{FIRST_VAR, State, ZERO};
use super::variables::Variables;
use super::weights::{Line, Weights};
use code::{Code, unpacked};
use coordinates::Drift;
use sets::Turns;

/// The most operations that are compiled, counting those of unrolled loops each time.
const MAX_SIZE: usize = 20_000;
const UNSUPPORTED: &str = "a rule works on large sets of cells";

type Compiled<T> = Result<T, &'static str>;

pub struct Rules<'t> {
    pub registers: usize,
    /// Appends the state's successors.
    pub moves: Code<'t>,
    /// If the moves never ask where on the board they are: the fixed sets that the rules read.
    pub fixed_sets: Option<Vec<CellSet>>,
    pub is_won: Code<'t>,
    /// Whether the goal does ask that.
    pub is_goal_anchored: bool,
    /// With a hazard, moves end before it spreads. That, and the test that no `never` holds, come when a position is loaded.
    pub abstraction: Abstraction<'t>,
    pub is_safe: Rc<Code<'t>>,
    /// What the last position adds to a score.
    pub ending: Code<'t>,
}

struct Compiler<'t> {
    task: &'t Task<'t>,
    variables: &'t Variables,
    weights: &'t Weights,
    abstraction: Abstraction<'t>,
    fixed: PartialEvaluator<'t>,
    locals: FxHashMap<Slot, usize>,
    registers: usize,
    size: usize,
    /// Of the numbers that `let`s have named.
    drifts: FxHashMap<Slot, Drift>,
    /// Whether what has been compiled so far asks where on the board it is, and the fixed sets that it reads.
    is_anchored: bool,
    fixed_sets: Vec<CellSet>,
    /// That no `never` holds.
    is_safe: Rc<Code<'t>>,
}

pub fn compile<'t>(
    task: &'t Task<'t>,
    variables: &'t Variables,
    weights: &'t Weights,
    abstraction: Abstraction<'t>,
) -> Compiled<Rules<'t>> {
    let (ir, model, geometry) = (task.ir(), &task.puzzle.model, task.puzzle.geometry());
    let mut compiler = Compiler {
        task,
        variables,
        weights,
        abstraction,
        fixed: PartialEvaluator::new(task.puzzle, &task.meter, |read| {
            task.write_set().affects(read)
        }),
        locals: FxHashMap::default(),
        registers: FIRST_VAR + model.vars.len(),
        size: 0,
        drifts: FxHashMap::default(),
        // On a small board too few neighbourhoods are alike for a memo.
        is_anchored: variables.pieces.is_empty() && variables.cursor.is_none()
            || geometry.wrapping
            || geometry.area() < task.options.patience,
        fixed_sets: Vec::new(),
        is_safe: Code::TRUE.into(),
    };
    let is_safe =
        Rc::new(Code::all(compiler.values(&ir.nevers)?.into_iter().map(Code::negated).collect()));
    if abstraction.hazard.is_none() {
        compiler.is_safe = is_safe.clone();
    }
    let moves = Code::all(model.action_ids().map(|id| compiler.action(id)).try_collect()?);
    let are_moves_anchored = compiler.is_anchored;
    let is_won = Code::all(compiler.values(&ir.goals)?);
    let fixed_sets = (!are_moves_anchored).then(|| std::mem::take(&mut compiler.fixed_sets));
    let (is_goal_anchored, ending) = (compiler.is_anchored, compiler.ending()?);
    let _ = task.meter.spend(20 * compiler.size);
    Ok(Rules {
        registers: compiler.registers,
        moves,
        fixed_sets,
        is_won,
        is_goal_anchored,
        abstraction,
        is_safe,
        ending,
    })
}

impl<'t> Compiler<'t> {
    fn register(&mut self) -> usize {
        self.registers += 1;
        self.registers - 1
    }

    /// Gives a local name a register of its own.
    fn bind(&mut self, slot: Slot) -> usize {
        let register = self.register();
        self.fixed.unbind(slot);
        self.drifts.remove(&slot);
        self.locals.insert(slot, register);
        register
    }

    /// Notes that the rules ask where on the board they are.
    fn anchor(&mut self) {
        self.is_anchored = true;
    }

    /// Notes that the rules can tell these cells from the others.
    fn tell_apart(&mut self, cells: impl FnOnce() -> CellSet) {
        let cells = (!self.is_anchored).then(cells).filter(|it| !self.fixed_sets.contains(it));
        self.fixed_sets.extend(cells);
    }

    fn constant(&mut self, value: Value) -> Code<'t> {
        if matches!(value, Value::Cell(_)) {
            self.anchor();
        }
        Code::Sum(ZERO, code::packed(value))
    }

    fn register_of(&self, slot: Slot) -> Compiled<usize> {
        self.locals.get(&slot).copied().ok_or(UNSUPPORTED)
    }

    fn local(&mut self, slot: Slot) -> Compiled<Code<'t>> {
        match self.fixed.bound(slot) {
            Some(value) => Ok(self.constant(value)),
            None => Ok(Code::Sum(self.register_of(slot)?, 0)),
        }
    }

    /// Tries an action's moves, unless a guard that has no use for the parameters rules them all out.
    fn action(&mut self, id: ActionId) -> Compiled<Code<'t>> {
        let action = self.task.ir().action(id);
        let may_reorder = !action.parameters.is_empty() && !action.head().any(Expr::may_fail);
        let early = action.guards.iter().filter(|it| may_reorder && it.is_closed());
        let early = Code::all(early.map(|guard| self.value(guard)).try_collect()?);
        let moves = early.choice(self.parameters(id, 0)?, Code::TRUE);
        Ok(self.scope(moves))
    }

    /// Code whose reads have no bearing on what follows it.
    fn scope(&self, code: Code<'t>) -> Code<'t> {
        if self.is_anchored {
            code
        } else {
            Code::truth(move |state| state.scope(|state| code.holds(state)))
        }
    }

    /// Tries every value of an action's parameters from this one on.
    fn parameters(&mut self, id: ActionId, first: usize) -> Compiled<Code<'t>> {
        let action = self.task.ir().action(id);
        let Some(parameter) = action.parameters.get(first) else { return self.attempt(id) };
        if first == slides::LANDING
            && let Some(piece) = self.plain_slide(action)
        {
            return self.slide(id, piece);
        }
        let puzzle = self.task.puzzle;
        let hub = hub(puzzle.model.action(id), self.variables.pieces, self.variables.ground)
            .filter(|_| first == 0);
        let choices =
            self.each(parameter.slot, &parameter.domain, Turns::Independent, &mut |compiler| {
                let rest = compiler.parameters(id, first + 1)?;
                let Some(marks) = hub.clone() else { return Ok(rest) };
                compiler.anchor();
                Ok(Code::truth(move |state| {
                    !state.is_first_at_hub(id, &marks) || rest.holds(state)
                }))
            })?;
        Ok(self.scope(choices))
    }

    /// Makes the move whose parameters are bound, and takes it back.
    fn attempt(&mut self, id: ActionId) -> Compiled<Code<'t>> {
        let action = self.task.ir().action(id);
        if action.has_too_many_moves {
            return Err("a position has too many moves");
        }
        let args: Vec<_> = action
            .parameters
            .iter()
            .map(|it| Ok((it.ty, self.local(it.slot)?)))
            .collect::<Compiled<_>>()?;
        let (guard, cost) = (Code::all(self.values(&action.guards)?), self.value(&action.cost)?);
        let (effects, is_safe) = (self.effects(id)?, self.is_safe.clone());

        let (weights, start) = (self.weights, &self.task.puzzle.start.vars);
        let weigh = move |state: &State, line: &Line, cost: i64| {
            let mut weight =
                line.per_cost.checked_mul(cost)?.checked_add(line.per_move[id.0 as usize])?;
            for (&var, per_unit) in weights.accumulators.iter().zip(&line.per_unit) {
                let gain = state.registers[FIRST_VAR + var].checked_sub(start[var])?;
                weight = weight.checked_add(gain.checked_mul(*per_unit)?)?;
            }
            Some(weight)
        };
        Ok(Code::partial(move |state| {
            state.note(Event::Open);
            if !guard.holds(state) {
                state.note(Event::Close);
                return Some(1);
            }
            let cost = u32::try_from(cost.value(state)).ok()?.into();
            if effects.holds(state) && state.end_move() && is_safe.holds(state) {
                let mut weight = weigh(state, &weights.lines[0], cost)?;
                if let Some(second) = weights.lines.get(1) {
                    weight = state.joined(weight, weigh(state, second, cost)?)?;
                }
                let rank = state.rank();
                state.successors.push((rank, weight));
                state.note(Event::Found(rank, weight));
                if state.moves.is_some() {
                    let args =
                        args.iter().map(|(ty, arg)| unpacked(*ty, arg.value(state))).collect();
                    state.moves.as_mut()?.push(Move { action: id, args });
                }
            }
            state.undo();
            state.note(Event::Close);
            (state.successors.len() < MAX_MOVES).then_some(1)
        }))
    }

    fn effects(&mut self, id: ActionId) -> Compiled<Code<'t>> {
        let effects = &self.task.ir().action(id).effects;
        let (own, scenic) = effects.split_at(self.variables.own_effects[id.0 as usize]);
        let sequel = Code::partial(move |state| state.go_on_to_sequel(id).map(|()| 1));
        let own = self.block(own)?;
        let (is_guarded, _) = scenic::of(&self.task.puzzle.model, self.variables, id);
        let rest = match scenic {
            _ if scenic.is_empty() || self.abstraction.hazard.is_some() => Code::TRUE,
            _ if !is_guarded => sequel,
            [Effect::If { condition, .. }] => self.value(condition)?.choice(sequel, Code::TRUE),
            _ => return Err(UNSUPPORTED),
        };
        Ok(Code::all(vec![own, rest]))
    }

    /// The objectives for no moves at all, with every accumulator as it starts.
    fn ending(&mut self) -> Compiled<Code<'t>> {
        self.task
            .puzzle
            .model
            .metrics
            .iter()
            .for_each(|metric| self.fixed.bind(metric.slot, Value::Number(0)));
        let mut lines = Vec::new();
        for (place, line) in self.weights.lines.iter().enumerate() {
            lines.push(match line.ending {
                Some(sign) => (sign, self.value(&self.task.ir().objectives[place])?),
                None => (0, Code::FALSE),
            });
        }
        Ok(Code::partial(move |state| {
            let mut values =
                lines.iter().map(|(sign, value)| value.value(state).checked_mul(*sign));
            match (values.next()??, values.next()) {
                (first, Some(second)) => state.joined(first, second?),
                (only, None) => Some(only),
            }
        }))
    }
}
