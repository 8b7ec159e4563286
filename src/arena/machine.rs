//! The machine as an arena.

use crate::engine::{MAX_MOVES, Move, Puzzle};
use crate::ir::Ir;
use crate::meter::Meter;
use crate::model::{Outcome, Side, Turn};

use super::compile::Compiler;
use super::node::{Number, Step, Test};
use super::planes::{Checkpoint, Layout, Position};
use super::run::Runner;
use super::{Arena, Halt, Key, Ply};

/// The work of making a move and taking it back, besides that of its loops.
const STEPS_PER_MOVE: usize = 6;
/// The meter is charged for so many steps at a time.
const STEPS_PER_PAYMENT: usize = 1 << 10;

pub struct Machine<'a, const N: usize> {
    runner: Runner<'a, N>,
    puzzle: &'a Puzzle,
    meter: Meter,
    /// By side.
    rules: [Rules<'a, N>; 2],
    /// By the code of a turn, and then by whether the mover is stuck: the lines in the order in which they are tried.
    endings: Vec<[Vec<(Test<'a, N>, Outcome)>; 2]>,
    /// Those that may hold just because the mover is stuck.
    stalemates: Vec<Vec<(Test<'a, N>, Outcome)>>,
    score: Number<'a, N>,
    /// By ply, once it has been made.
    effects: Vec<Option<Step<'a, N>>>,
    history: Vec<Checkpoint>,
}

struct Rules<'a, const N: usize> {
    /// What lists the moves of each action, and the place of the one that last had a legal move.
    listings: Vec<Step<'a, N>>,
    likeliest: usize,
    /// Whether a `never` holds.
    is_broken: Test<'a, N>,
    next: Turn,
}

impl<'a, const N: usize> Machine<'a, N> {
    pub fn new(puzzle: &'a Puzzle, ir: &'a Ir, meter: &Meter) -> Option<Self> {
        let is_plain = puzzle.shapes.is_empty()
            && ir.actions.iter().all(|it| it.once.is_none() && !it.has_too_many_moves);
        let (layout, model) = (is_plain.then(|| Layout::new(puzzle))??, &puzzle.model);
        let position = Position::new(puzzle, &layout)?;
        let mut compiler = Compiler::new(puzzle, ir, layout, meter);
        let rules = Side::BOTH.map(|side| Rules {
            listings: model
                .action_ids()
                .filter(|&id| model.action(id).side.unwrap_or_default() == side)
                .map(|id| compiler.listing(id))
                .collect(),
            likeliest: 0,
            is_broken: compiler
                .any_holds(ir.players.get(side as usize).map_or(&ir.nevers, |it| &it.nevers)),
            next: Turn::of(if model.is_game() { side.other() } else { side }),
        });
        let endings = (0..=Turn::LAST_CODE)
            .map(|code| {
                [false, true]
                    .map(|is_stuck| compiler.endings(Turn::from_code(code), is_stuck, |_, _| true))
            })
            .collect();
        let stalemates =
            (0..=Turn::LAST_CODE).map(|code| compiler.stalemates(Turn::from_code(code))).collect();
        let (score, puzzle, meter) = (compiler.score(), puzzle, meter.clone());
        Some(Self {
            runner: Runner::new(position, compiler),
            puzzle,
            meter,
            rules,
            endings,
            stalemates,
            score,
            effects: Vec::new(),
            history: Vec::new(),
        })
    }

    #[cold]
    fn compile(&mut self, ply: Ply) {
        self.effects.resize_with(self.runner.compiler.moves.len(), || None);
        self.effects[ply as usize] = Some(self.runner.compiler.effects_of(ply));
    }

    /// Returns whether the move is legal. If it is not, the position must be rewound all the same.
    #[inline(always)]
    fn carry_out(&mut self, ply: Ply) -> bool {
        if !matches!(self.effects.get(ply as usize), Some(Some(_))) {
            self.compile(ply);
        }
        let (runner, Some(effects)) = (&mut self.runner, &self.effects[ply as usize]) else {
            return false;
        };
        let rules = &self.rules[runner.position.turn.mover as usize];
        runner.again = Turn { is_begun: true, ..runner.position.turn };
        runner.position.turn = rules.next;
        runner.captures.clear();
        runner.steps += STEPS_PER_MOVE;
        runner.any_step(effects)
            && runner
                .position
                .vars
                .iter()
                .zip(&self.puzzle.var_ranges)
                .all(|(value, range)| range.contains(value))
            && !runner.test(&rules.is_broken)
    }
}

impl<const N: usize> Arena for Machine<'_, N> {
    fn turn(&self) -> Turn {
        self.runner.position.turn
    }

    fn key(&self) -> Key {
        self.runner.position.key()
    }

    fn offers(&mut self, offers: &mut Vec<Ply>) {
        let (runner, before) = (&mut self.runner, offers.len());
        std::mem::swap(&mut runner.offers, offers);
        for listing in &self.rules[runner.position.turn.mover as usize].listings {
            runner.any_step(listing);
        }
        std::mem::swap(&mut runner.offers, offers);
        runner.has_faulted |= offers.len() - before > MAX_MOVES;
    }

    fn make(&mut self, offer: Ply) -> bool {
        let before = self.runner.position.checkpoint();
        let is_legal = self.carry_out(offer);
        if is_legal {
            self.history.push(before)
        } else {
            self.runner.position.rewind(before)
        }
        is_legal
    }

    fn undo(&mut self) {
        self.history.pop().into_iter().for_each(|before| self.runner.position.rewind(before));
    }

    fn has_move(&mut self) -> bool {
        let side = self.turn().mover as usize;
        let (first, count) = (self.rules[side].likeliest, self.rules[side].listings.len());
        for place in (first..count).chain(0..first) {
            self.runner.offers.clear();
            self.runner.any_step(&self.rules[side].listings[place]);
            if (0..self.runner.offers.len()).any(|it| self.is_legal(self.runner.offers[it])) {
                self.rules[side].likeliest = place;
                return true;
            }
        }
        false
    }

    fn outcome_if(&mut self, is_stuck: bool) -> Option<Outcome> {
        for (test, outcome) in
            &self.endings[self.runner.position.turn.code() as usize][usize::from(is_stuck)]
        {
            if self.runner.test(test) {
                return Some(*outcome);
            }
        }
        (is_stuck && self.puzzle.model.is_game()).then_some(Outcome::Drawn)
    }

    fn outcome_if_stuck(&mut self) -> Outcome {
        let lines = &self.stalemates[self.runner.position.turn.code() as usize];
        lines.iter().find(|it| self.runner.test(&it.0)).map_or(Outcome::Drawn, |it| it.1)
    }

    fn score(&mut self) -> i64 {
        self.runner.number(&self.score)
    }

    fn chosen(&self, ply: Ply) -> &Move {
        &self.runner.compiler.moves[ply as usize]
    }

    fn check(&mut self) -> Result<(), Halt> {
        self.runner.steps += 1;
        if self.runner.steps >= STEPS_PER_PAYMENT || self.runner.has_faulted {
            self.meter.spend(std::mem::take(&mut self.runner.steps))?;
        }
        if self.runner.has_faulted { Err(Halt::Fault) } else { Ok(()) }
    }
}
