//! Where a piece can stop. The verbs are defined once, for the engine and for the compiler.

use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::grid::{Cell, Dir};
use crate::model::{Expr, Verb};

use super::Scope;

/// A piece setting out in one direction, asked about the place so many steps along.
pub trait Walk {
    type Error;

    /// Whether the piece is then in `set`, all of it on the board.
    fn is_in(&mut self, steps: i32, set: &Expr) -> Result<bool, Self::Error>;
    fn is_on_board(&mut self, steps: i32) -> Result<bool, Self::Error>;
    /// Whether the piece is then where it began.
    fn is_back(&mut self, steps: i32) -> bool;
}

/// The numbers of steps after which the piece may stop, going at most `within`.
pub fn landings<W: Walk>(
    walk: &mut W,
    verb: Verb,
    within: i64,
    through: &Expr,
    onto: &Expr,
) -> Result<SmallVec<[i32; 8]>, W::Error> {
    let mut stops = SmallVec::new();
    if verb == Verb::Leap {
        stops.extend((within > 0 && walk.is_in(1, onto)?).then_some(1));
        return Ok(stops);
    }
    let mut must_hop = verb == Verb::Hop;
    for steps in 1..=within.clamp(0, i32::MAX.into()) as i32 {
        if walk.is_back(steps) {
            // A glide that nothing stops never ends.
            stops.retain(|_| verb != Verb::Glide);
            break;
        }
        if !must_hop && walk.is_in(steps, onto)? {
            stops.push(steps);
        }
        if !walk.is_in(steps, through)?
            && !(std::mem::take(&mut must_hop) && walk.is_on_board(steps)?)
        {
            break;
        }
    }
    if verb == Verb::Glide {
        stops.drain(..stops.len().saturating_sub(1));
    }
    Ok(stops)
}

struct BoardWalk<'s, 'a> {
    scope: &'s mut Scope<'a>,
    body: SmallVec<[Cell; 4]>,
    dir: Dir,
}

impl BoardWalk<'_, '_> {
    fn moved(&self, cell: Cell, steps: i32) -> Cell {
        let geometry = self.scope.geometry();
        let along = |start: i32, step: i32, size: i32| {
            let end = i64::from(start) + i64::from(step) * i64::from(steps);
            if geometry.wrapping {
                (end - 1).rem_euclid(size.into()) + 1
            } else {
                end.clamp(0, i64::from(size) + 1)
            }
        };
        Cell::new(
            along(cell.row, self.dir.rows, geometry.rows) as i32,
            along(cell.col, self.dir.cols, geometry.cols) as i32,
        )
    }
}

impl Walk for BoardWalk<'_, '_> {
    type Error = Diagnostic;

    fn is_in(&mut self, steps: i32, set: &Expr) -> Result<bool> {
        self.scope.charge(self.body.len(), &set.span)?;
        for &cell in &self.body {
            if !self.scope.contains(set, self.moved(cell, steps))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_on_board(&mut self, steps: i32) -> Result<bool> {
        Ok(self.body.iter().all(|&cell| self.scope.geometry().contains(self.moved(cell, steps))))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        self.moved(self.body[0], steps) == self.body[0]
    }
}

impl Scope<'_> {
    pub(super) fn landings(&mut self, verb: Verb, args: &[Expr]) -> Result<SmallVec<[Cell; 8]>> {
        let (from, dir, within) =
            (self.cell(&args[0])?, self.dir(&args[1])?, self.number(&args[2])?);
        let body: SmallVec<_> = self.puzzle.shapes.body(&self.position.board, from).collect();
        if body.len() > 1 {
            self.frame.lifted = body.clone();
        }
        let mut walk = BoardWalk { scope: self, body, dir };
        let stops = landings(&mut walk, verb, within, &args[3], &args[4]);
        walk.scope.frame.lifted.clear();
        Ok(stops?.into_iter().map(|steps| walk.moved(from, steps)).collect())
    }
}
