//! Where a piece can stop. The verbs are defined once, for the engine and for the compiler.

use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::grid::{Cell, Dir};
use crate::model::{Cells, Expr, Landings, Verb};

use super::Scope;

/// A piece setting out in one direction, asked about the place so many steps along.
pub trait Walk {
    type Error;
    type Set;

    /// Whether the piece is then in `set`, all of it on the board.
    fn is_in(&mut self, steps: i32, set: &Self::Set) -> Result<bool, Self::Error>;
    fn is_on_board(&mut self, steps: i32) -> Result<bool, Self::Error>;
    /// Whether the piece is then where it began.
    fn is_back(&mut self, steps: i32) -> bool;
}

/// The numbers of steps after which the piece may stop, going at most `within`.
pub fn landings<W: Walk>(
    walk: &mut W,
    verb: Verb,
    [through, onto]: [&W::Set; 2],
    within: i64,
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
        let goes_on = walk.is_in(steps, through)?
            || std::mem::take(&mut must_hop) && walk.is_on_board(steps)?;
        if !goes_on {
            break;
        }
    }
    if verb == Verb::Glide {
        stops.drain(..stops.len().saturating_sub(1));
    }
    Ok(stops)
}

/// Why a cell is not among a piece's landings.
pub enum Obstacle {
    /// Its steps do not lead there.
    OutOfLine,
    /// It goes at most so many steps.
    TooFar(i64),
    /// It cannot pass through this cell.
    Blocked(Cell),
    /// It cannot land on this cell.
    Taken(Cell),
    NothingToHop,
    /// It would glide on.
    NoStop,
}

struct BoardWalk<'s, 'a> {
    scope: &'s mut Scope<'a>,
    body: SmallVec<[Cell; 4]>,
    dir: Dir,
}

impl BoardWalk<'_, '_> {
    /// A cell of the piece that is not in `set` after so many steps.
    fn outside(&mut self, steps: i32, set: &Expr<Cells>) -> Result<Option<Cell>> {
        self.scope.charge(self.body.len(), &set.span)?;
        for &cell in &self.body {
            let cell = self.moved(cell, steps);
            if !self.scope.contains(set, cell)? {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    fn obstacle(&mut self, piece: &Landings, from: Cell, to: Cell) -> Result<Obstacle> {
        let verb = piece.verb;
        let farthest = if verb == Verb::Leap { 1 } else { self.scope.geometry().area() as i32 };
        let Some(steps) = (1..=farthest).find(|&steps| self.moved(from, steps) == to) else {
            return Ok(Obstacle::OutOfLine);
        };
        let within = self.scope.number(&piece.within)?;
        let mut must_hop = verb == Verb::Hop;
        if i64::from(steps) > within {
            return Ok(Obstacle::TooFar(within));
        }
        for step in 1..steps {
            if let Some(cell) = self.outside(step, &piece.through)?
                && !std::mem::take(&mut must_hop)
            {
                return Ok(Obstacle::Blocked(cell));
            }
        }
        Ok(match self.outside(steps, &piece.onto)? {
            Some(cell) => Obstacle::Taken(cell),
            None if must_hop => Obstacle::NothingToHop,
            None => Obstacle::NoStop,
        })
    }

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
    type Set = Expr<Cells>;

    fn is_in(&mut self, steps: i32, set: &Expr<Cells>) -> Result<bool> {
        Ok(self.outside(steps, set)?.is_none())
    }

    fn is_on_board(&mut self, steps: i32) -> Result<bool> {
        Ok(self.body.iter().all(|&cell| self.scope.geometry().contains(self.moved(cell, steps))))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        self.moved(self.body[0], steps) == self.body[0]
    }
}

impl Scope<'_> {
    pub(super) fn landings(&mut self, piece: &Landings) -> Result<SmallVec<[Cell; 8]>> {
        let within = self.number(&piece.within)?;
        self.walk(piece, |walk, from| {
            let stops = landings(walk, piece.verb, [&piece.through, &piece.onto], within)?;
            Ok(stops.into_iter().map(|steps| walk.moved(from, steps)).collect())
        })
    }

    /// Whether no number of a piece's steps could lead to a cell. It may say no where none does.
    #[inline]
    pub(super) fn is_out_of_line(&mut self, piece: &Landings, to: Cell) -> Result<bool> {
        let (way, dir) = (to - self.cell(&piece.from)?, self.dir(&piece.dir)?);
        let [a, b, c, d] = [way.rows, way.cols, dir.rows, dir.cols].map(i64::from);
        let is_in_line =
            if piece.verb == Verb::Leap { way == dir } else { a * d == b * c && a * c + b * d > 0 };
        Ok(!is_in_line && !self.geometry().wrapping)
    }

    pub(super) fn obstacle(&mut self, piece: &Landings, to: Cell) -> Result<Obstacle> {
        self.walk(piece, |walk, from| walk.obstacle(piece, from, to))
    }

    /// Lifts the piece off the board while `go` walks it.
    fn walk<T>(
        &mut self,
        piece: &Landings,
        go: impl FnOnce(&mut BoardWalk, Cell) -> Result<T>,
    ) -> Result<T> {
        let (from, dir) = (self.cell(&piece.from)?, self.dir(&piece.dir)?);
        let body: SmallVec<_> = self.puzzle.shapes.body(&self.position.board, from).collect();
        if body.len() > 1 {
            self.frame.lifted.extend(&body);
        }
        let result = go(&mut BoardWalk { scope: self, body, dir }, from);
        self.frame.lifted.clear();
        result
    }
}
