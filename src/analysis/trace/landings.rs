//! Traces where a piece can stop, by the engine's own definition of the verbs.

use itertools::Itertools;

use crate::engine::{Walk, landings};
use crate::grid::Dir;
use crate::ir::{Landings, Scalars};
use crate::model::Verb;

use super::{Halt, Traced, Tracer};

impl<'a> Tracer<'a> {
    /// Whether a piece can stop at `offset`, looking no further than it must.
    pub(super) fn lands(&mut self, piece: &Landings, offset: Dir) -> Traced<bool> {
        let verb = piece.verb;
        let from = self.offset(&piece.from)?;
        let dir = self.dir(&piece.dir)?;
        let within = self.number(&piece.within)?;
        let path = self.course(verb, from, dir)?;
        let Some(steps) = path.iter().position(|&cell| cell == offset).map(|at| at as i32 + 1)
        else {
            return Ok(false);
        };
        self.spend(path.len() / 4)?;
        let body = self.body(from)?;
        self.lifted = if body.len() > 1 { body.clone() } else { Vec::new() };
        let within = if verb == Verb::Glide { within } else { within.min(steps.into()) };
        let length = path.len();
        let mut walk =
            TracedWalk { tracer: self, piece, body, dir, length, target: steps, is_past: false };
        let stops = landings(&mut walk, verb, [&Ground::Through, &Ground::Onto], within);
        self.lifted.clear();
        Ok(stops?.contains(&steps))
    }
}

struct TracedWalk<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    piece: &'t Landings,
    body: Vec<Dir>,
    dir: Dir,
    /// After more steps than this, the piece is off the board or back where it began.
    length: usize,
    /// The steps to the stop that is asked about, and whether the piece has found a later one.
    target: i32,
    is_past: bool,
}

enum Ground {
    Through,
    Onto,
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
    type Set = Ground;

    /// Each test doubles the cases, so it makes none that cannot change whether the piece stops at the target.
    fn is_in(&mut self, steps: i32, ground: &Ground) -> Traced<bool> {
        let Landings { through, onto, .. } = self.piece;
        let (set, is_idle) = match ground {
            Ground::Through => (through, self.is_past),
            Ground::Onto => (onto, steps < self.target),
        };
        if is_idle && !through.may_fail() && !onto.may_fail() {
            return Ok(false);
        }
        let is_in = self.whole(steps, |tracer, cell| tracer.contains(set, cell))?;
        self.is_past |= is_in && matches!(ground, Ground::Onto) && steps > self.target;
        Ok(is_in)
    }

    fn is_on_board(&mut self, steps: i32) -> Traced<bool> {
        self.whole(steps, |tracer, cell| Ok(tracer.holds(cell, tracer.alphabet.all)))
    }

    fn is_back(&mut self, steps: i32) -> bool {
        steps as usize > self.length && (self.tracer.geometry.wrapping || self.dir == Dir::ZERO)
    }
}
