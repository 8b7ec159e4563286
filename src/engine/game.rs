use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::grid::{Board, Cell, Tile};
use crate::meter::Meter;
use crate::model::{ActionId, Condition, Expr, Outcome, Side, Turn, Value};

use super::completion::Completion;
use super::{Change, Execution, Frame, Hints, Illegal, Position, Puzzle, Scope, State, Stop};

/// The work of making a move, besides that of its expressions.
const STEPS_PER_MOVE: usize = 8;

/// An action with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub(crate) action: ActionId,
    pub(crate) args: SmallVec<[Value; 3]>,
}

/// A puzzle being played: the one place where moves are checked, made and taken back.
#[derive(Clone, Debug)]
pub struct Game<'p> {
    pub(crate) puzzle: &'p Puzzle,
    pub(crate) position: Position,
    frame: Frame,
    /// For each move that can be taken back, where its changes start in the log.
    history: Vec<usize>,
    /// Whether a move may lose the game, as a player's may.
    is_losable: bool,
}

impl<'p> Game<'p> {
    /// A game at the puzzle's start.
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self {
            puzzle,
            position: puzzle.start.for_play(),
            frame: Frame::default(),
            history: Vec::new(),
            is_losable: false,
        }
    }

    /// A game whose moves and goals fail to evaluate once the meter stops.
    pub(crate) fn metered(puzzle: &'p Puzzle, meter: &Meter) -> Self {
        Self { frame: Frame::metered(meter), ..Self::new(puzzle) }
    }

    /// A game in which a move may bring about a `loss`, after which none is legal.
    pub(crate) fn losable(puzzle: &'p Puzzle) -> Self {
        Self { is_losable: true, ..Self::new(puzzle) }
    }

    /// The value of the `mark` with this name, if a cell has it. That of a plain mark is 0.
    pub fn mark(&self, cell: Cell, name: &str) -> Option<i64> {
        self.puzzle.mark_in(&self.position, cell, name)
    }

    /// The tile in a cell, if the cell is on the board.
    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        self.board().tile(cell)
    }

    /// The value of the `var` with this name, if there is one.
    pub fn var(&self, name: &str) -> Option<i64> {
        let var = self.puzzle.model.own_vars().iter().position(|var| var.name.text() == name)?;
        Some(self.position.vars[var])
    }

    /// The position, as a value that can be kept in a set.
    pub fn state(&self) -> State {
        self.position.state(&self.puzzle.model)
    }

    pub(crate) fn board(&self) -> &Board {
        &self.position.board
    }

    /// A fresh scope on the current position.
    #[inline]
    pub(crate) fn scope(&mut self) -> Scope<'_> {
        self.frame.reset();
        self.resumed()
    }

    /// A fresh scope in which the arguments of a move are bound.
    #[inline]
    pub(crate) fn scope_of(&mut self, chosen: &Move) -> Scope<'_> {
        let parameters = &self.puzzle.model.action(chosen.action).parameters;
        let scope = self.scope();
        parameters
            .iter()
            .zip(&chosen.args)
            .for_each(|(parameter, &arg)| scope.frame.bind(parameter.slot, arg));
        scope
    }

    #[inline]
    fn resumed(&mut self) -> Scope<'_> {
        Scope { puzzle: self.puzzle, position: &self.position, frame: &mut self.frame }
    }

    /// Whether every goal holds. In a game, whether the player who was to move at the start has won.
    pub fn is_won(&mut self) -> Result<bool> {
        match self.puzzle.mover() {
            Some(side) => Ok(self.outcome(side)? == Some(Outcome::Won)),
            None => Ok(self.unmet_goal()?.is_none()),
        }
    }

    pub(crate) fn unmet_goal(&mut self) -> Result<Option<&'p Expr<Condition>>> {
        for goal in &self.puzzle.model.goals {
            let mut scope = self.scope();
            scope.charge(1, &goal.span)?;
            if !scope.truth(goal)? {
                return Ok(Some(goal));
            }
        }
        Ok(None)
    }

    /// Every legal move, action by action, with arguments in reading order.
    pub fn moves(&mut self) -> Result<Vec<Move>> {
        let mut legal = Vec::new();
        self.each_move(|_, chosen, _| legal.push(chosen))?;
        Ok(legal)
    }

    /// Tries each legal move in turn.
    pub(crate) fn each_move(&mut self, mut visit: impl FnMut(&Self, Move, u64)) -> Result<()> {
        self.all_candidates()?
            .into_iter()
            .try_for_each(|candidate| self.try_move(candidate, &mut visit))
    }

    /// Makes a candidate if it is legal, and takes it back once `visit` has seen it and its cost.
    pub(crate) fn try_move(
        &mut self,
        candidate: Move,
        visit: impl FnOnce(&Self, Move, u64),
    ) -> Result<()> {
        match self.make(&candidate) {
            Ok(cost) => {
                visit(self, candidate, cost);
                self.undo();
            }
            Err(Stop::Illegal(_)) => {}
            Err(Stop::Error(error)) => return Err(error),
        }
        Ok(())
    }

    /// Whether one of this position's candidates can be made.
    pub(crate) fn is_legal(&mut self, candidate: &Move) -> Result<bool> {
        let mut is_legal = false;
        self.try_move(candidate.clone(), |_, _, _| is_legal = true)?;
        Ok(is_legal)
    }

    /// The `candidates` of every action.
    pub(crate) fn all_candidates(&mut self) -> Result<Vec<Move>> {
        if self.is_cut_short()? { Ok(Vec::new()) } else { self.all_offers() }
    }

    /// The same, even if the game is over.
    pub(crate) fn all_offers(&mut self) -> Result<Vec<Move>> {
        let mut offers = Vec::new();
        for action in self.puzzle.model.action_ids() {
            self.offers(action, &&[][..], &mut offers)?;
        }
        Ok(offers)
    }

    /// Adds the moves of an action that pass its domains and its guard; making one may still
    /// fail. Where `fixed` gives an argument, no other is tried.
    pub(crate) fn candidates(
        &mut self,
        id: ActionId,
        fixed: &[Option<Value>],
        found: &mut Vec<Move>,
    ) -> Result<()> {
        self.candidates_with(id, &fixed, found)
    }

    /// The `candidates` that agree with some hints.
    #[inline]
    pub(crate) fn candidates_with(
        &mut self,
        id: ActionId,
        hints: &impl Hints,
        found: &mut Vec<Move>,
    ) -> Result<()> {
        if self.is_cut_short()? { Ok(()) } else { self.offers(id, hints, found) }
    }

    /// The same, even if the game is over.
    #[inline]
    pub(crate) fn offers(
        &mut self,
        id: ActionId,
        hints: &impl Hints,
        found: &mut Vec<Move>,
    ) -> Result<()> {
        if self.is_movers(id) {
            Completion::list(id, hints, found, &mut self.scope())
        } else {
            Ok(())
        }
    }

    /// Makes a move and returns its cost. If the move is illegal, nothing changes and the error
    /// says why.
    pub fn apply(&mut self, chosen: &Move) -> Result<u64> {
        self.play(chosen).map_err(|stop| self.refusal(chosen, stop))
    }

    pub(crate) fn refusal(&mut self, chosen: &Move, stop: Stop) -> Diagnostic {
        match stop {
            Stop::Illegal(why) => {
                self.objection(chosen, &why).map_or_else(|error| error, Into::into)
            }
            Stop::Error(error) => error,
        }
    }

    /// Makes a move if it is legal, and returns its cost.
    pub(crate) fn play(&mut self, chosen: &Move) -> Result<u64, Stop> {
        self.admit(chosen)?;
        self.make(chosen)
    }

    /// Checks that a move is among the `candidates`.
    pub(crate) fn admit(&mut self, chosen: &Move) -> Result<(), Stop> {
        let action = self.puzzle.action_of(chosen).ok_or(Illegal::Malformed)?;
        if self.is_cut_short()? {
            return Err(Illegal::GameOver.into());
        } else if !self.is_movers(chosen.action) {
            return Err(Illegal::OutOfTurn.into());
        }
        let mut scope = self.scope();
        for (place, (parameter, &arg)) in action.parameters.iter().zip(&chosen.args).enumerate() {
            if !scope.is(arg, &parameter.domain)? {
                return Err(Illegal::Argument(place).into());
            }
            scope.frame.bind(parameter.slot, arg);
        }
        if !scope.truth(&action.guard)? {
            return Err(Illegal::Guard.into());
        }
        Ok(())
    }

    /// Makes one of the `candidates` of this position, if it is legal, and returns its cost.
    pub(crate) fn make(&mut self, candidate: &Move) -> Result<u64, Stop> {
        let start = self.position.log().len();
        let cost = self.carry_out(candidate).inspect_err(|_| self.position.rewind(start))?;
        self.history.push(start);
        Ok(cost)
    }

    fn carry_out(&mut self, chosen: &Move) -> Result<u64, Stop> {
        if self.is_losable
            && let Some(loss) = self.loss()?
        {
            return Err(Illegal::Never(loss.span.clone()).into());
        }
        let puzzle = self.puzzle;
        let action = self.puzzle.model.action(chosen.action);
        let mut scope = self.scope_of(chosen);
        scope.charge(STEPS_PER_MOVE, &action.span)?;
        let cost = scope.number(&action.cost)?;
        if action
            .once
            .is_some_and(|action| !self.position.spend(Move { action, args: chosen.args.clone() }))
        {
            return Err(Illegal::Spent.into());
        }
        if let Some((players, side)) = puzzle.model.players.as_ref().zip(action.side) {
            self.position.assign(players.turn, Turn::of(side.other()).code());
        }
        Execution { puzzle, position: &mut self.position, frame: &mut self.frame }
            .block(&action.effects)?;
        for (var, (&value, range)) in self.position.vars.iter().zip(&puzzle.var_ranges).enumerate()
        {
            if !range.contains(&value) {
                return Err(Illegal::OutOfRange(var, value).into());
            }
        }
        if let Some(never) = self.never_broken_by(action.side)? {
            return Err(Illegal::Never(never.span.clone()).into());
        }
        Ok(action.checked_cost(cost)?)
    }

    /// The first `never` that holds.
    pub(crate) fn broken_never(&mut self) -> Result<Option<&'p Expr<Condition>>> {
        self.never_broken_by(None)
    }

    /// The same, for a player of a game.
    pub(crate) fn never_broken_by(
        &mut self,
        side: Option<Side>,
    ) -> Result<Option<&'p Expr<Condition>>> {
        let model = &self.puzzle.model;
        for never in model.nevers_of(side) {
            if !(self.is_losable && model.losses.contains(&never.span))
                && self.resumed().truth(never)?
            {
                return Ok(Some(never));
            }
        }
        Ok(None)
    }

    /// The first `lose` line that the last move has brought about.
    pub(crate) fn loss(&mut self) -> Result<Option<&'p Expr<Condition>>> {
        let (model, has_moved) = (&self.puzzle.model, !self.history.is_empty());
        for loss in model.nevers.iter().filter(|it| has_moved && model.losses.contains(&it.span)) {
            if self.scope().truth(loss)? {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }

    /// Takes back the last move, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.history.pop().map(|start| self.position.rewind(start)).is_some()
    }

    /// What the last move changed, in order. A cell may change more than once.
    pub(crate) fn last_changes(&self) -> &[Change] {
        self.history.last().map_or(&[], |&start| &self.position.log()[start..])
    }

    /// All the work that it has done.
    pub(crate) fn steps(&self) -> u64 {
        self.frame.steps
    }

    /// The puzzle of winning from here, now that so many moves of the limit are used.
    pub(crate) fn remainder(&self, made: usize) -> Puzzle {
        let mut puzzle = self.puzzle.clone();
        puzzle.start = self.position.clone();
        puzzle.start.clear_log();
        puzzle.stipulation = puzzle.stipulation.filter(|_| made == 0);
        puzzle.limit = puzzle.limit.map(|limit| limit - made as u64);
        puzzle
    }

    /// Frees the memory that taking moves back would need.
    pub(crate) fn forget_history(&mut self) {
        self.history.clear();
        self.position.clear_log();
    }
}
