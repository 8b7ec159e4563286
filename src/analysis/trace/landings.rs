//! Traces where a piece can stop, by the engine's own definition of the verbs.

use itertools::Itertools;

use crate::engine::{Walk, landings};
use crate::grid::Dir;
use crate::model::{Expr, Verb};

use super::{Halt, MAY_FAIL, Traced, Tracer};

impl<'a> Tracer<'a> {
    /// Whether a piece can stop at `offset`, looking no further than it must.
    pub(super) fn lands(&mut self, verb: Verb, args: &'a [Expr], offset: Dir) -> Traced<bool> {
        let from = self.offset(&args[0])?;
        let dir = self.dir(&args[1])?;
        let within = self.number(&args[2])?;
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
            &mut TracedWalk { tracer: self, body, dir, length: path.len(), sets: args },
            verb,
            within,
            &args[3],
            &args[4],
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
    sets: &'a [Expr],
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

    fn is_in(&mut self, steps: i32, set: &Expr) -> Traced<bool> {
        let set = self.sets.iter().find(|own| std::ptr::eq(*own, set)).ok_or(MAY_FAIL)?;
        self.whole(steps, |tracer, cell| tracer.contains(set, cell))
    }

    fn is_on_board(&mut self, steps: i32) -> Traced<bool> {
        self.whole(steps, |tracer, cell| Ok(tracer.holds(cell, tracer.alphabet.all)))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        steps as usize > self.length && (self.tracer.geometry.wrapping || self.dir == Dir::ZERO)
    }
}
