//! Tilings and packings: each move uses up some cells that no other has. A plan is then a set of moves that do not
//! overlap, in any order, and each move is a variable.
//!
//! Claim: every plan has a model that scores no worse. Reason: a move changes a cell only from the tile that it starts
//! with, and to another. So no cell is changed twice, and the moves that change anything do not overlap.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::analysis::{Counter, GroundOperator, PlanningTask, SymbolSet, Update};
use crate::ir::Effect;
use crate::model::Slot;
use crate::solve::{Attempt, Task};

use super::Halt;
use super::encoder::{Binding, Encoder, SEVERAL_CELLS, State};
use super::formula::{Budget, Formula};
use super::linear_expr::LinearExpr;
use super::lit::Lit;
use super::pareto_front::Dominance;

/// The units of work that it leaves to the others first, in which a search ends on a small board.
const DEFERRAL: usize = 60;
const MAX_OPERATORS: usize = 1_000_000;
const BYTES_PER_WRITE: usize = 64;

/// A move, and what it makes of each of its cells. The first of them stands for what it adds to the `var`s.
struct Placement {
    operator: GroundOperator,
    writes: Vec<(usize, State)>,
}

/// Whether moves only put tiles down, and count them.
pub fn may_be_packing(task: &Task) -> bool {
    use Effect::{Assign, Becomes, For, If, Let, Require};
    let (model, writes) = (&task.puzzle.model, task.write_set());
    let is_other = |effect: &Effect| {
        !matches!(
            effect,
            Assign { .. } | Becomes { .. } | If { .. } | For { .. } | Let(_) | Require(_)
        )
    };
    !task.ir().actions.iter().any(|action| Effect::any(&action.effects, is_other))
        && (model.nevers.is_empty() && writes.marks.is_empty())
        && model.rigid_kinds().is_empty()
}

pub async fn attempt(task: &Task<'_>) -> Result<Attempt, Halt> {
    task.wait_for_stencils().await;
    let planning = task
        .planning()
        .ok()
        .filter(|it| it.loose_gap().is_none() && uses_up_cells(it))
        .ok_or(SEVERAL_CELLS)?;
    check_objectives(task)?;
    check_vars(task, planning)?;
    task.defer_for_reachability(DEFERRAL).await;
    let placements = placements(planning)?;
    let _memory = task.meter.reserve(
        BYTES_PER_WRITE * placements.iter().map(|it| 1 + it.writes.len()).sum::<usize>(),
    )?;
    task.begin()?;
    let mut encoder = Encoder::new(task, &states(task, &placements), &task.meter)?;
    let lits = placements.iter().map(|_| encoder.circuit.variable()).collect_vec();
    let mut facts = links(&mut encoder, &placements, &lits)?;
    let length = LinearExpr::count(lits.iter().copied());
    facts.extend(task.puzzle.limit.map(|it| length.at_most(&mut encoder.circuit, it.into())));
    for var in 0..task.puzzle.start.vars.len() {
        facts.push(encoder.var(var)?.is_within(&mut encoder.circuit, &last_values(planning, var)));
    }
    for goal in &task.ir().goals {
        facts.push(encoder.condition(goal)?);
    }
    encoder.bind(Slot::LENGTH, Binding::LinearExpr(length));
    let objectives = match (task.is_ranked(), task.wants_cheapest()) {
        (true, _) => encoder.objectives()?,
        (_, true) => vec![cost(planning, &placements, &lits)?],
        _ => Vec::new(),
    };
    if encoder.faults.iter().any(|&fault| fault != Lit::FALSE) {
        return Err(Halt::Fault);
    }
    let mut formula = Formula::new(&mut encoder.circuit, &facts, &encoder.cells, Budget::of(task))?;
    formula.watch(lits.iter().copied());
    if !formula.solve_in_turns(task, &[]).await? {
        return Ok(Attempt::Impossible(
            "no set of moves that do not overlap meets the goal".into(),
        ));
    }
    for objective in &objectives {
        formula.minimize(task, objective).await?;
    }
    let chosen = placements
        .iter()
        .zip(&lits)
        .filter(|(_, lit)| formula.holds(**lit))
        .map(|(it, _)| it.operator);
    Ok(match task.is_ranked() {
        true => Attempt::Best(chosen.map(|operator| planning.to_move(operator)).collect()),
        false => Attempt::plan(planning, chosen.collect(), task.wants_cheapest()),
    })
}

/// Whether no move changes a tile that a move can write. It is a quick test, which `placements` makes exact.
fn uses_up_cells(planning: &PlanningTask) -> bool {
    let writes = planning.stencils.iter().flat_map(|stencil| stencil.writes());
    let written: SymbolSet = writes.map(|it| it.map.image(it.changed())).collect();
    (written & planning.changing()).is_empty()
}

/// Stencils leave out moves that change nothing, and tell moves apart only by what they change and by their price.
fn check_objectives(task: &Task) -> Result<(), &'static str> {
    let (model, Dominance { matters, is_monotone }) = (&task.puzzle.model, Dominance::of(task));
    let mut read = model.metrics.iter().zip(matters).filter(|it| it.1).map(|it| it.0.slot);
    let is_plain = model.ranking.ties.is_none() && is_monotone && read.all(|it| it == Slot::LENGTH);
    (is_plain || !task.is_ranked())
        .then_some(())
        .ok_or("it ranks tilings only by their last position, or by fewest moves")
}

/// The clauses know the `var`s only as sums. Where moves test them, that allows too much. The plan is then still
/// cheapest if it costs what was thought, but nothing shows that it has the objectives that were thought.
fn check_vars(task: &Task, planning: &PlanningTask) -> Result<(), &'static str> {
    let is_plain = |counter: &Counter| {
        let range = &task.puzzle.var_ranges[counter.var];
        let mut untested = Counter { allowed: range.clone(), ..*counter };
        untested.confine(range);
        matches!(counter.update, Update::Add(_)) && (untested == *counter || !task.is_ranked())
    };
    let is_traced = task.puzzle.start.vars.is_empty() || planning.gaps.is_empty();
    (is_traced && planning.stencils.iter().flat_map(|it| &it.counters).all(is_plain))
        .then_some(())
        .ok_or("in a tiling, moves may only add to the `var`s")
}

/// A `var` ends as it starts, or as some move can leave it.
fn last_values(planning: &PlanningTask, var: usize) -> RangeInclusive<i64> {
    let counters = planning.stencils.iter().flat_map(|it| &it.counters);
    let writes = counters.filter(|it| it.var == var && it.is_write());
    let ends =
        writes.flat_map(|it| [it.allowed.start(), it.allowed.end()].map(|&end| it.after(end)));
    let start = planning.puzzle.start.vars[var];
    ends.fold(start..=start, |all, end| end.min(*all.start())..=end.max(*all.end()))
}

fn placements(planning: &PlanningTask) -> Result<Vec<Placement>, Halt> {
    if planning.start.len() * planning.stencils.len() > MAX_OPERATORS {
        return Err("the board is too large".into());
    }
    let reachable = planning.reachable();
    let placement = |operator| {
        let writes = planning.grounded(operator, reachable).map(|effect| {
            let start = planning.start[effect.index];
            let is_used_up = effect.before == SymbolSet::of(start) && effect.is_write();
            let tile = planning.alphabet.content(effect.map.apply(start)).tile;
            is_used_up.then(|| {
                (effect.index, State { tile, ..State::at_start(planning.puzzle, effect.index) })
            })
        });
        let mut writes: Vec<_> = writes.collect::<Option<_>>().ok_or(SEVERAL_CELLS)?;
        for counter in &planning.stencil(operator).counters {
            writes.first_mut().ok_or(SEVERAL_CELLS)?.1.added[counter.var] = counter.after(0);
        }
        Ok(Placement { operator, writes })
    };
    planning.operators(reachable).map(placement).collect()
}

/// What each cell can come to hold, its own tile first.
fn states(task: &Task, placements: &[Placement]) -> Vec<Vec<State>> {
    let mut states = (0..task.puzzle.geometry().area())
        .map(|index| vec![State::at_start(task.puzzle, index)])
        .collect_vec();
    for (index, state) in placements.iter().flat_map(|it| &it.writes) {
        if !states[*index].contains(state) {
            states[*index].push(state.clone());
        }
    }
    states
}

/// That at most one move changes each cell, and that the cell holds what that move writes.
fn links(encoder: &mut Encoder, placements: &[Placement], lits: &[Lit]) -> Result<Vec<Lit>, Halt> {
    let (Encoder { circuit, cells, .. }, mut facts) = (encoder, Vec::new());
    let mut writers = vec![Vec::new(); cells.len()];
    for (placement, &lit) in placements.iter().zip(lits) {
        placement.writes.iter().for_each(|(index, state)| writers[*index].push((lit, state)));
    }
    for (states, writers) in cells.iter().zip(&writers) {
        circuit.pay(states.len() * writers.len())?;
        facts.push(!circuit.count_at_least(&writers.iter().map(|it| it.0).collect_vec(), 2));
        for (holds, state) in states.iter().skip(1) {
            let own = writers.iter().filter(|it| it.1 == state).map(|it| it.0);
            facts.extend(own.clone().map(|lit| circuit.or([!lit, *holds])));
            facts.push(circuit.or(own.chain([!*holds])));
        }
    }
    Ok(facts)
}

/// What the moves cost whose literals hold.
fn cost(planning: &PlanningTask, moves: &[Placement], lits: &[Lit]) -> Result<LinearExpr, Halt> {
    moves.iter().zip(lits).try_fold(LinearExpr::default(), |total, (it, &lit)| {
        total.plus(LinearExpr::count([lit]).times(planning.cost(it.operator) as i64)?)
    })
}
