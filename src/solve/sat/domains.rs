//! A puzzle read as one of filling in: each move changes one cell, so a plan is a way to go for
//! each cell by itself.
//!
//! Claim: whatever a plan does at one cell is a path along that cell's edges, from its first state.
//! Reason: by induction on the moves. Each cell starts in state 0. The last round tries every move on
//! every state of its cell, with the other cells free to be in any of theirs, and finds no new state.
//! It leaves a move out only if its guard is false whatever they hold, and it declines if what a move
//! does or costs depends on them.

use itertools::Itertools;

use crate::engine::{Move, Position, Puzzle};
use crate::grid::{CellSet, Site};
use crate::ir::{Action, Effect};
use crate::model::{Marking, Model, View};
use crate::solve::Task;
use crate::sorting::Ordered;

use super::encoder::{Change, Encoder, SEVERAL_CELLS, State, counting};
use super::lit::{Cases, Lit};
use super::pareto_front::{Dominance, Edge, TOO_MANY_WAYS, Way};
use super::{Halt, ORDER_MATTERS};

const MAX_CELLS: usize = 250_000;
/// The most states of one cell, and the most moves in a row that it takes to reach one.
const MAX_STATES: usize = 1024;
const MAX_ROUNDS: usize = 32;

/// The moves at one cell, and those ways to go that no other beats.
pub struct Choices {
    pub edges: Vec<Edge>,
    pub ways: Cases<Way>,
}

/// Leaves moves out, so what is found with it proves nothing of the whole puzzle.
#[derive(Clone, Default)]
pub struct Narrowing {
    /// No move names a tile of more than this value.
    pub greatest_tile: Option<i64>,
    /// No move changes any other cell, or an edge that is named by one.
    pub cells: Option<CellSet>,
}

pub struct CellDomains<'p> {
    pub encoder: Encoder<'p>,
    pub cells: Vec<Choices>,
}

impl<'p> CellDomains<'p> {
    /// States are added until no move leads to a new one.
    pub fn of(task: &'p Task<'p>, until: u64) -> Result<Self, Halt> {
        Self::within(task, until, &Narrowing::default())
    }

    pub fn within(task: &'p Task<'p>, until: u64, narrowing: &Narrowing) -> Result<Self, Halt> {
        let (puzzle, dominance) = (task.puzzle, Dominance::of(task));
        check_form(task)?;
        let at_start = |index| vec![State::at_start(puzzle, index)];
        let has_sides = puzzle.model.marks.iter().any(|mark| mark.changes && mark.side().is_some());
        let layers = if has_sides { 1 + puzzle.model.lattice.sides().len() } else { 1 };
        let mut states = (0..layers * puzzle.geometry().area()).map(at_start).collect_vec();
        let mut openings = None;
        for _ in 0..MAX_ROUNDS {
            let mut encoder = Encoder::new(task, &states, &task.meter)?;
            (encoder.circuit.until, encoder.narrowing) = (until, narrowing.clone());
            let edges =
                edges(&mut encoder, &mut states, openings.as_deref(), dominance.is_monotone)?;
            openings.get_or_insert_with(|| edges.iter().map(Vec::len).collect_vec());
            if states.iter().zip(&*encoder.cells).all(|(now, before)| now.len() == before.len()) {
                let cells = edges.into_iter().enumerate().map(|(index, edges)| {
                    let ways = dominance.ways(puzzle, &edges, &encoder.circuit)?;
                    Ok::<_, Halt>(Choices { ways: choice_of(&mut encoder, index, ways), edges })
                });
                return Ok(Self { cells: cells.try_collect()?, encoder });
            }
        }
        Err(TOO_MANY_WAYS.into())
    }

    /// The same moves on another position, in which each cell has these states and perhaps more.
    pub fn on(&self, mut encoder: Encoder<'p>) -> Result<Self, Halt> {
        let cells = self.cells.iter().enumerate().map(|(index, cell)| {
            let edges = cell.edges.iter().map(|edge| {
                let guard = encoder.guard(edge, index)?;
                Ok::<_, Halt>(Edge { guard, chosen: edge.chosen.clone(), ..*edge })
            });
            let (edges, mut ways) =
                (edges.try_collect()?, cell.ways.iter().map(|it| it.1.clone()).collect_vec());
            let added = self.encoder.cells[index].len()..encoder.cells[index].len();
            ways.extend(added.map(|state| Way::staying(&encoder.puzzle.model, state)));
            Ok::<_, Halt>(Choices { ways: choice_of(&mut encoder, index, ways), edges })
        });
        Ok(Self { cells: cells.try_collect()?, encoder })
    }

    pub fn has_guards(&self) -> bool {
        self.cells.iter().flat_map(|cell| &cell.edges).any(|edge| edge.guard != Lit::TRUE)
    }
}

impl Choices {
    pub fn moves(&self, way: &Way) -> Vec<Move> {
        way.edges.iter().map(|&edge| self.edges[edge].chosen.clone()).collect()
    }
}

/// What can be seen without a look at the board.
pub fn check_form(task: &Task) -> Result<(), Halt> {
    use Effect::{Move, OnCapture, Pass, Repeat, Restore, Rotate, Swap};
    let puzzle = task.puzzle;
    let is_other = |it: &Effect| {
        matches!(
            it,
            Swap(..)
                | Move(_)
                | Rotate { .. }
                | Repeat(_)
                | Restore { .. }
                | Pass(_)
                | OnCapture { .. }
        )
    };
    let sets_var = |effect: &Effect| matches!(effect, Effect::Assign { var, value } if counting(*var, value).is_none());
    // The commonest case is settled here, since the rest takes a pass over the board.
    let writes_several = |action: &Action| {
        let mut sets = action.effects.iter().filter_map(|effect| match effect {
            Effect::Becomes { cells, .. } => cells.single(),
            _ => None,
        });
        !sets.all_equal()
    };
    let actions = || task.ir().actions.iter();
    let fault = match () {
        _ if actions().any(|it| writes_several(it) || Effect::any(&it.effects, is_other)) => {
            SEVERAL_CELLS
        }
        _ if actions().any(|it| Effect::any(&it.effects, sets_var)) => {
            "a `var` does more than count"
        }
        _ if puzzle.start.board.count(puzzle.model.rigid_kinds()) > 0 => {
            "the board has rigid bodies"
        }
        _ if puzzle.geometry().area() > MAX_CELLS => "the board is too large",
        _ => return Ok(()),
    };
    Err(fault.into())
}

/// The moves of each cell from the states that the encoder has. Any others that they lead to are
/// added to `states`. `openings` is how many each cell has on the starting board.
fn edges(
    encoder: &mut Encoder,
    states: &mut [Vec<State>],
    openings: Option<&[usize]>,
    is_monotone: bool,
) -> Result<Vec<Vec<Edge>>, Halt> {
    let mut openings = openings.map(Vec::from);
    let mut edges = states.iter().map(|_| Vec::new()).collect_vec();
    let mut visit = |encoder: &mut Encoder, chosen: &Move, is_offered| {
        let Some(target) = encoder.target(chosen)? else {
            return check_idle(encoder, chosen, is_monotone);
        };
        let index = encoder.puzzle.geometry().site(target as usize).index;
        if encoder.narrowing.cells.as_ref().is_some_and(|it| !it.contains(index)) {
            return Ok(());
        }
        let (states, edges) = (&mut states[target as usize], &mut edges[target as usize]);
        let own = encoder.cells[target as usize].iter().position(|case| case.0 == is_offered);
        for from in own.map_or(0..encoder.cells[target as usize].len(), |own| own..own + 1) {
            if [!encoder.cells[target as usize].0[from].0, Lit::FALSE].contains(&is_offered) {
                continue;
            }
            let Some(Change { after, cost, guard }) =
                encoder.change(chosen, target, &states[from])?
            else {
                continue;
            };
            if let Some(left) =
                openings.as_mut().filter(|_| from == 0).map(|it| &mut it[target as usize])
            {
                *left = left.checked_sub(1).ok_or(ORDER_MATTERS)?;
            }
            let to = states.iter().position(|state| *state == after).unwrap_or(states.len());
            if to == states.len() {
                push_doubling(states, after);
            }
            push_doubling(edges, Edge { chosen: chosen.clone(), from, to, cost, guard });
            encoder.circuit.owe(states.len() / 4, 2 * size_of::<Edge>());
        }
        if states.len() > MAX_STATES { Err(TOO_MANY_WAYS.into()) } else { Ok(()) }
    };
    encoder.puzzle.model.action_ids().try_for_each(|id| encoder.each_move(id, &mut visit))?;
    Ok(edges)
}

/// A list starts with room for four by itself, and most cells need only one or two.
fn push_doubling<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len().max(1));
    }
    list.push(item);
}

/// Claim: a move that writes no cell can be left out of every plan, unless it sets a `var` or is
/// rewarded. Reason: the positions stay the same, and the plan gets no longer and no worse.
fn check_idle(encoder: &mut Encoder, chosen: &Move, is_monotone: bool) -> Result<(), Halt> {
    let effects = &encoder.ir.action(chosen.action).effects;
    let is_idle = is_monotone && !Effect::any(effects, |it| matches!(it, Effect::Assign { .. }));
    if encoder.may_be_made(chosen)? && !is_idle {
        Err("a move may change no cell".into())
    } else {
        Ok(())
    }
}

/// Gives each way a literal: that of its state, and a new one where several end there.
fn choice_of(encoder: &mut Encoder, index: usize, ways: Vec<Way>) -> Cases<Way> {
    let (circuit, mut cases) = (&mut encoder.circuit, Cases(Default::default()));
    for (state, &(ends_there, _)) in encoder.cells[index].iter().enumerate() {
        let own = ways.iter().filter(|way| way.state == state).collect_vec();
        if own.is_empty() {
            circuit.axioms.push(!ends_there);
        }
        let picks = circuit.one_hot(own.len().max(1)).into_iter().zip(own);
        cases.0.extend(picks.map(|(pick, way)| (circuit.and([ends_there, pick]), way.clone())));
    }
    circuit.owe(ways.len(), 3 * size_of::<Way>() * ways.len());
    cases
}

impl Encoder<'_> {
    /// That of an edge of the cell with this number, on the position at hand.
    pub fn guard(&mut self, edge: &Edge, index: usize) -> Result<Lit, Halt> {
        let before = self.cells[index].0[edge.from].1.clone();
        Ok(self.change(&edge.chosen, index as u32, &before)?.map_or(Lit::FALSE, |it| it.guard))
    }
}

impl State {
    /// How a site in this state is written in a `{board}`.
    pub fn shown(&self, puzzle: &Puzzle, site: usize, view: View) -> String {
        let (model, Site { index, side }) = (&puzzle.model, puzzle.geometry().site(site));
        let fixed =
            puzzle.start.marks_at(index).into_iter().filter(|it| !model.marks[it.mark].changes);
        let marks: Vec<Marking> = fixed.chain(self.marks.iter().copied()).ordered().collect();
        side.map_or_else(
            || model.shown(self.tile, &marks, view),
            |side| model.shown_side(side, &marks, view),
        )
    }

    /// Puts a site of the starting position in this state.
    pub fn write(&self, model: &Model, position: &mut Position, site: usize) {
        let Site { index, side } = position.board.geometry().site(site);
        if side.is_none() {
            position.write(index, self.tile.into());
        }
        for mark in model.marks.iter().positions(|mark| mark.changes && mark.side() == side) {
            position.mark(mark, index, self.mark(mark));
        }
        position
            .vars
            .iter_mut()
            .zip(&self.added)
            .for_each(|(var, added)| *var = var.saturating_add(*added));
    }
}
