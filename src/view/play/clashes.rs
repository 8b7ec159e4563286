//! The cells that break a goal for good, in a puzzle whose cells are only ever filled in.
//!
//! Most goals fail until the last cell is filled. A failure counts only if no further filling could mend it.

use crate::analysis::WriteSet;
use crate::diagnostic::Result;
use crate::engine::{Game, Scope};
use crate::grid::Cell;
use crate::model::{Cells, Condition, Expr, List, Node, Number, OneTile, Scalar};

/// More would only slow each key down.
const MOST: usize = 2_000;

struct Inspection<'a> {
    scope: Scope<'a>,
    writes: &'a WriteSet,
    found: Vec<usize>,
}

pub fn clashes(game: &mut Game, writes: &WriteSet) -> Result<Vec<Cell>> {
    let puzzle = game.puzzle;
    let mut inspection = Inspection { scope: game.scope(), writes, found: Vec::new() };
    puzzle.model.goals.iter().try_for_each(|goal| inspection.condition(goal, true))?;
    inspection.found.sort_unstable();
    inspection.found.dedup();
    Ok(inspection.found.into_iter().map(|it| puzzle.geometry().cell(it)).collect())
}

impl Inspection<'_> {
    fn condition(&mut self, condition: &Expr<Condition>, wanted: bool) -> Result<()> {
        match (condition.form(), wanted) {
            _ if self.found.len() > MOST => {}
            (Condition::Not { condition }, _) => self.condition(condition, !wanted)?,
            (Condition::And { left, right }, true) | (Condition::Or { left, right }, false) => {
                [left, right].into_iter().try_for_each(|it| self.condition(it, wanted))?
            }
            (Condition::Or { left, right }, true)
                if self.is_settled(left) && !self.scope.truth(left)? =>
            {
                self.condition(right, true)?
            }
            (Condition::All { slot, domain, body }, true)
                if self.is_settled(domain)
                    || domain.cells().is_some_and(|it| self.only(it, true)) =>
            {
                let members = self.scope.collection(domain)?;
                for member in members.iter(self.scope.geometry()) {
                    self.scope.frame.bind_member(*slot, &members, member);
                    self.condition(body, true)?;
                }
            }
            (Condition::Some { set }, false) => self.blame(set)?,
            (Condition::Distinct { set }, true) if self.only(set, true) => {
                let (repeats, tiles) =
                    (self.scope.repeats(set)?, self.scope.position.board.tiles());
                let is_final = |it: &usize| !self.writes.removed.contains(tiles[*it].kind());
                self.found.extend(repeats.into_iter().filter(is_final));
            }
            (Condition::Less { left, right }, true) => self.excess(left, right, 1)?,
            (Condition::Less { left, right }, false) => self.excess(right, left, 0)?,
            (
                Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) },
                true,
            ) => {
                self.excess(left, right, 0)?;
                self.excess(right, left, 0)?;
            }
            (Condition::SameList { left, right }, true) => {
                self.overlong(left, right)?;
                self.overlong(right, left)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A count that should stay so far below a bound.
    fn excess(&mut self, count: &Expr<Number>, bound: &Expr<Number>, margin: i64) -> Result<()> {
        match count.form() {
            Number::Count { set }
                if (self.is_settled(bound) || self.is_final_value(bound)?)
                    && self.scope.number(count)? + margin > self.scope.number(bound)? =>
            {
                self.blame(set)
            }
            _ => Ok(()),
        }
    }

    fn overlong(&mut self, runs: &Expr<List>, clue: &Expr<List>) -> Result<()> {
        let List::Runs { set } = runs.form() else { return Ok(()) };
        let [own, wanted] = [self.scope.list(runs)?, self.scope.list(clue)?];
        let sum = |list: &[i64]| list.iter().copied().fold(0, i64::saturating_add);
        let is_over = sum(&own) > sum(&wanted) || own.iter().max() > wanted.iter().max();
        if is_over && self.is_settled(clue) { self.blame(set) } else { Ok(()) }
    }

    fn blame(&mut self, set: &Expr<Cells>) -> Result<()> {
        if self.only(set, true) {
            self.found.extend(self.scope.cells(set)?.iter().take(MOST));
        }
        Ok(())
    }

    fn is_settled(&self, expr: &impl Node) -> bool {
        !expr.reads(&|read| self.writes.affects(read))
    }

    /// Whether it is the value of a cell that no move changes any more, as a clue is.
    fn is_final_value(&mut self, number: &Expr<Number>) -> Result<bool> {
        let Number::ValueOf { tile } = number.form() else { return Ok(false) };
        let OneTile::At { cell } = tile.form() else { return Ok(false) };
        let tile = self.scope.cell(cell).map(|it| self.scope.position.board.tile(it))?;
        Ok(self.is_settled(cell) && tile.is_some_and(|it| !self.writes.removed.contains(it.kind())))
    }

    /// Whether moves can only make a set grow, or else only make it shrink.
    fn only(&self, set: &Expr<Cells>, grows: bool) -> bool {
        let WriteSet { removed, written, .. } = *self.writes;
        match set.form() {
            Cells::Kinds(kinds) => {
                let (from, to) = if grows { (removed, written) } else { (written, removed) };
                (from & *kinds).is_empty() || to.without(*kinds).is_empty()
            }
            Cells::Union { left, right } | Cells::Intersection { left, right } => {
                self.only(left, grows) && self.only(right, grows)
            }
            Cells::Complement { set } => self.only(set, !grows),
            Cells::Spread { set, dirs } => self.only(set, grows) && self.is_settled(dirs),
            Cells::Reach { seeds, through, dirs } => {
                self.only(seeds, grows) && self.only(through, grows) && self.is_settled(dirs)
            }
            _ => self.is_settled(set),
        }
    }
}
