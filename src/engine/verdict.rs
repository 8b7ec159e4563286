use std::{fmt, sync::Arc};

use crate::diagnostic::{Result, Span, quoted};

use crate::meter::Meter;
use crate::model::Outcome;

use super::{Game, Move, Position, Puzzle, Record, Stop};

/// What is known of a puzzle.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It can be won, by this plan. Of a game, the plan is a solution of its stipulation, or else has its outcome.
    Solved(Plan),
    /// No plan within the limit wins, for this reason.
    Impossible(String),
    /// Neither was proved, for this reason.
    Undecided(String),
}

/// Moves that win. Only the engine makes one, by replaying them.
#[derive(Clone, Debug)]
pub struct Plan {
    moves: Vec<Move>,
    pub(crate) record: Record,
    /// Whether it is proved that no plan is better.
    pub(crate) optimal: bool,
    /// The last position, if the answer shows it and it takes long to get to.
    pub(crate) end: Option<Arc<Position>>,
}

/// A plan in the making, whose moves the engine checks one by one.
pub struct Replay<'p> {
    pub game: Game<'p>,
    record: Record,
    moves: Vec<Move>,
}

/// With less work than this, and than a few passes over the board, making a plan's moves again is no loss.
const FEW_STEPS: usize = 1 << 18;
const FEW_PASSES: usize = 2;

/// Why some moves are not a plan.
#[derive(Clone, Debug)]
pub enum Flaw {
    TooLong,
    /// The move in this place, from 0, is illegal for this reason.
    Illegal(usize, String),
    /// This goal does not hold at the end.
    GoalUnmet(Span),
}

/// Follows "the plan".
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => f.write_str("is over the limit"),
            Self::Illegal(place, why) => write!(f, "breaks a rule at move {}: {why}", place + 1),
            Self::GoalUnmet(goal) => write!(f, "misses the goal {}", quoted(goal.text())),
        }
    }
}

impl<'p> Replay<'p> {
    pub fn new(puzzle: &'p Puzzle, meter: &Meter) -> Self {
        Self { game: Game::metered(puzzle, meter), record: Record::default(), moves: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Makes a move if it is legal.
    pub fn make(&mut self, chosen: Move) -> Result<(), Stop> {
        self.game.forget_history();
        self.game.admit(&chosen)?;
        self.game.make_on(&chosen, &mut self.record).map(|()| self.moves.push(chosen))
    }

    /// The moves so far, if they are within the limit and meet the goal.
    pub fn finish(self) -> Result<Result<Plan, Flaw>> {
        let (Self { mut game, record, moves }, optimal) = (self, false);
        if !game.puzzle.allows(moves.len() as u64) {
            return Ok(Err(Flaw::TooLong));
        } else if let Some(goal) = game.unmet_goal()? {
            return Ok(Err(Flaw::GoalUnmet(goal.span.clone())));
        }
        let is_far = game.steps() > (FEW_STEPS + FEW_PASSES * game.board().tiles().len()) as u64;
        game.forget_history();
        let end =
            (is_far && game.puzzle.model.output.ends_by_position()).then(|| game.position.into());
        Ok(Ok(Plan { moves, record, optimal, end }))
    }
}

impl Plan {
    /// Plays the moves from the start, within the limit and to the goal.
    pub(crate) fn replay(
        puzzle: &Puzzle,
        moves: Vec<Move>,
        meter: &Meter,
    ) -> Result<Result<Self, Flaw>> {
        if !puzzle.allows(moves.len() as u64) {
            return Ok(Err(Flaw::TooLong));
        }
        let mut replay = Replay::new(puzzle, meter);
        for (place, chosen) in moves.iter().enumerate() {
            replay.game.forget_history();
            match replay
                .game
                .admit(chosen)
                .and_then(|()| replay.game.make_on(chosen, &mut replay.record))
            {
                Ok(()) => {}
                Err(Stop::Illegal(why)) => {
                    return Ok(Err(Flaw::Illegal(
                        place,
                        replay.game.objection(chosen, &why)?.message(),
                    )));
                }
                Err(Stop::Error(error)) => return Err(error),
            }
        }
        Replay { moves, ..replay }.finish()
    }

    /// The same, as the line of play in a game with this outcome.
    pub(crate) fn with_outcome(mut self, outcome: Option<Outcome>, optimal: bool) -> Self {
        (self.record.outcome, self.optimal) = (outcome, optimal);
        self
    }

    /// What a game without a stipulation comes to, for the player to move. The plan then has no moves, unless
    /// best play was asked for or the answer shows it.
    pub fn outcome(&self) -> Option<Outcome> {
        self.record.outcome
    }

    /// The turns of a line of best play that are the winner's, or in a draw those of the player who begins it.
    pub(crate) fn winners_turns(&self) -> u64 {
        (self.record.length + u64::from(self.outcome() != Some(Outcome::Lost))) / 2
    }

    /// What it keeps on the heap.
    pub(crate) fn bytes(&self) -> usize {
        let spilled = self.moves.iter().filter(|it| it.args.spilled());
        self.moves.capacity() * size_of::<Move>()
            + spilled.map(|it| 2 * size_of_val(&it.args[..])).sum::<usize>()
            + size_of_val(&self.record.ties[..])
            + self.end.as_ref().map_or(0, |end| 2 * size_of_val(end.board.tiles()))
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> u64 {
        self.record.cost
    }

    /// Whether it is proved that no plan is better: by the spec's objectives and ties, or else by
    /// its cost.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }
}
