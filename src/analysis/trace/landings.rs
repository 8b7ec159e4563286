//! Traces where a piece can stop, by the engine's own definition of the verbs.

use itertools::Itertools;

use crate::engine::{Walk, landings};
use crate::grid::Dir;
use crate::ir::{Expr, Landings, Scalars};
use crate::model::Verb;

use super::{Halt, Traced, Tracer};

impl<'a> Tracer<'a> {
    /// Whether a piece can stop at `offset`, looking no further than it must.
    pub(super) fn lands(&mut self, piece: &Landings, offset: Dir) -> Traced<bool> {
        let verb = piece.verb;
        let from = self.offset(&piece.from)?;
        let dir = self.dir(&piece.dir)?;
        let within = self.number(&piece.within)?;
        let path =
            if verb == Verb::Leap { vec![self.step(from, dir)?] } else { self.ray(from, dir)? };
        let Some(steps) = path.iter().position(|&cell| cell == offset).map(|at| at as i32 + 1)
        else {
            return Ok(false);
        };
        self.spend(path.len() / 4)?;
        let body = self.body(from)?;
        self.lifted = if body.len() > 1 { body.clone() } else { Vec::new() };
        let within = if verb == Verb::Glide { within } else { within.min(steps.into()) };
        let stops = landings(
            &mut TracedWalk { tracer: self, body, dir, length: path.len() },
            verb,
            [&piece.through, &piece.onto],
            within,
        );
        self.lifted.clear();
        Ok(stops?.contains(&steps))
    }
}

struct TracedWalk<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    body: Vec<Dir>,
    dir: Dir,
    /// After more steps than this, the piece is off the board or back where it began.
    length: usize,
}

impl<'a> TracedWalk<'_, 'a> {
    fn whole(
        &mut self,
        steps: i32,
        test: impl Fn(&mut Tracer<'a>, Dir) -> Traced<bool>,
    ) -> Traced<bool> {
        let cells: Vec<_> = self
            .body
            .iter()
            .map(|&cell| self.tracer.step(cell, self.tracer.geometry.shortest(self.dir) * steps))
            .try_collect()?;
        Ok(steps as usize <= self.length
            && !self.tracer.any(&cells, |tracer, cell| Ok(!test(tracer, cell)?))?)
    }
}

impl Walk for TracedWalk<'_, '_> {
    type Error = Halt;
    type Set = Expr;

    fn is_in(&mut self, steps: i32, set: &Expr) -> Traced<bool> {
        self.whole(steps, |tracer, cell| tracer.contains(set, cell))
    }

    fn is_on_board(&mut self, steps: i32) -> Traced<bool> {
        self.whole(steps, |tracer, cell| Ok(tracer.holds(cell, tracer.alphabet.all)))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        steps as usize > self.length && (self.tracer.geometry.wrapping || self.dir == Dir::ZERO)
    }
}
