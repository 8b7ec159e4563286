//! A *hazard* is a tile that spreads after every move and only ever gets in the way, as fire does.
//!
//! Claim: the earliest arrival at a position is then as good as any later one, so the time need be no part of it.
//! Reason: the later board is the earlier one with the hazard in some more cells. No move writes or removes the hazard,
//! no condition gains by it, and no effect notices it. So each move from the later board can be made from the earlier
//! one, and the boards stay so related.

use std::ops::BitOr;

use itertools::Itertools;

use crate::analysis::WriteSet;
use crate::engine::{Change, Execution, Frame, Position, Puzzle};
use crate::grid::{KindSet, Tile};
use crate::ir::{Effect, Expr, Op};
use crate::model::{self, Node, Verb};
use crate::solve::Task;

use super::scenic;
use super::variables::Variables;

#[derive(Clone, Copy)]
pub struct Hazard<'t> {
    pub tile: Tile,
    /// The kinds that it may replace.
    prey: KindSet,
    /// The scenic effects of every action.
    effects: &'t [model::Effect],
}

/// How a set may change when the hazard takes more cells. A condition grows if it comes to hold.
#[derive(Clone, Copy, Default, PartialEq)]
struct Trend {
    grows: bool,
    shrinks: bool,
}

const STEADY: Trend = Trend { grows: false, shrinks: false };
const UNKNOWN: Trend = Trend { grows: true, shrinks: true };

impl BitOr for Trend {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { grows: self.grows || other.grows, shrinks: self.shrinks || other.shrinks }
    }
}

impl Trend {
    fn reversed(self) -> Self {
        Self { grows: self.shrinks, shrinks: self.grows }
    }
}

impl<'t> Hazard<'t> {
    pub fn of(task: &'t Task<'t>, variables: &Variables) -> Option<Self> {
        let actions = || task.puzzle.model.actions.iter().zip(&variables.own_effects);
        let model = &task.puzzle.model;
        model.action_ids().all(|it| !scenic::of(model, variables, it).0).then_some(())?;
        let mut scenic = actions().map(|(action, &own)| &action.effects[own..]);
        let effects = scenic.next().filter(|first| scenic.all(|other| are_same(first, other)))?;
        let tile = tiles_written(effects).into_iter().all_equal_value().ok()??;
        let inference = WriteSet::of_puzzle(task.puzzle).1;
        let mut prey = KindSet::default();
        for (action, &own) in actions() {
            let moved = WriteSet::of_effects(&inference, action, 0..own).kinds();
            (!moved.contains(tile.kind())).then_some(())?;
            prey =
                prey | WriteSet::of_effects(&inference, action, own..action.effects.len()).removed;
        }
        let prey =
            if prey.contains(variables.ground.kind()) { prey | variables.pieces } else { prey };
        Some(Self { tile, prey, effects })
            .filter(|it| tile != variables.ground && it.never_helps(task, variables))
    }

    fn never_helps(&self, task: &Task, variables: &Variables) -> bool {
        let notices = |effect: &Effect| match effect {
            Effect::Require(condition) => self.trend(condition).grows,
            _ => effect.exprs().into_iter().any(|it| self.trend(it) != STEADY),
        };
        let (ir, mut actions) = (task.ir(), task.ir().actions.iter().zip(&variables.own_effects));
        actions.all(|(action, &own)| {
            action.head().all(|it| !self.trend(it).grows)
                && !Effect::any(&action.effects[..own], notices)
        }) && ir.goals.iter().all(|goal| !self.trend(goal).grows)
            && ir.nevers.iter().all(|never| !self.trend(never).shrinks)
    }

    fn trend(&self, expr: &Expr) -> Trend {
        let of_operands =
            || expr.operands().iter().map(|it| self.trend(it)).fold(STEADY, Trend::bitor);
        match expr.op() {
            _ if !expr.reads_position() => STEADY,
            Op::Kinds(kinds) if kinds.contains(self.tile.kind()) => {
                Trend { grows: !self.prey.without(*kinds).is_empty(), shrinks: false }
            }
            Op::Kinds(kinds) => Trend { grows: false, shrinks: !(self.prey & *kinds).is_empty() },
            Op::Not(_) | Op::Complement(_) => of_operands().reversed(),
            Op::All(each) => self.trend(&each.domain).reversed() | self.trend(&each.body),
            Op::And(..) | Op::Union(..) | Op::Intersection(..) | Op::Gather(_) => of_operands(),
            Op::Some(_) | Op::Is { .. } | Op::Spread { .. } => of_operands(),
            Op::Landings(piece) if matches!(piece.verb, Verb::Leap | Verb::Slide) => of_operands(),
            Op::TileAt(_)
            | Op::Holding(_)
            | Op::Matches { .. }
            | Op::Distinct(_)
            | Op::ByTile(_) => UNKNOWN,
            _ if of_operands() == STEADY => STEADY,
            _ => UNKNOWN,
        }
    }
}

/// Whether two blocks of scenic effects are known to do the same.
fn are_same(own: &[model::Effect], other: &[model::Effect]) -> bool {
    use model::Effect::{Becomes, If, Let};
    own.len() == other.len()
        && own.iter().zip(other).all(|pair| match pair {
            (Becomes { cells, tile }, Becomes { cells: a, tile: b }) => (cells, tile) == (a, b),
            (Let { slot, value }, Let { slot: a, value: b }) => {
                (slot, value.part()) == (a, b.part())
            }
            (If { condition, then, otherwise }, If { condition: a, then: b, otherwise: c }) => {
                condition == a && are_same(then, b) && are_same(otherwise, c)
            }
            _ => false,
        })
}

/// The tile of each write, if it writes a constant one.
fn tiles_written(effects: &[model::Effect]) -> Vec<Option<Tile>> {
    let of = |effect: &model::Effect| match effect {
        model::Effect::Becomes { tile, .. } => vec![tile.constant()],
        model::Effect::If { then, otherwise, .. } => {
            [tiles_written(then), tiles_written(otherwise)].concat()
        }
        model::Effect::Let { .. } => Vec::new(),
        _ => vec![None],
    };
    effects.iter().flat_map(of).collect()
}

/// The cells that a hazard takes after each move. The engine works them out as they are needed.
pub struct Timeline<'t> {
    puzzle: &'t Puzzle,
    pub hazard: Hazard<'t>,
    position: Position,
    frame: Frame,
    cells: Vec<u32>,
    /// Where those of each move start, and where the last end.
    starts: Vec<usize>,
}

impl<'t> Timeline<'t> {
    pub fn new(task: &'t Task<'t>, variables: &Variables, hazard: Hazard<'t>) -> Self {
        let (puzzle, mut position) = (task.puzzle, task.puzzle.start.for_play());
        let board = &mut position.board;
        puzzle
            .start
            .board
            .find(variables.pieces)
            .for_each(|it| board.set(it, variables.ground.into()));
        Self {
            puzzle,
            hazard,
            position,
            frame: Frame::metered(&task.meter),
            cells: Vec::new(),
            starts: vec![0],
        }
    }

    /// Those after the move in this place, from 0, unless the effects fail. Each place comes after those before it.
    pub fn taken_after(&mut self, place: usize) -> Option<&[u32]> {
        let is_still = matches!(self.starts[..], [.., a, b] if a == b);
        if place + 1 == self.starts.len() && !is_still {
            let Self { puzzle, position, frame, .. } = self;
            frame.reset();
            Execution { puzzle, position, frame }.block(self.hazard.effects).ok()?;
            self.cells.extend(position.log().iter().filter_map(Change::cell).map(|it| it as u32));
            self.starts.push(self.cells.len());
            position.clear_log();
        }
        Some(self.starts.get(place + 1).map_or(&[], |&end| &self.cells[self.starts[place]..end]))
    }

    pub fn bytes(&self) -> usize {
        2 * (size_of_val(&self.cells[..]) + size_of_val(&self.starts[..]))
    }
}
