//! A lone piece that slides would pass each cell once for every cell behind it. Positions are taken cheapest first, so a
//! slide can end where an earlier one in the same direction has passed: all the stops beyond have been offered for no more.

use crate::ir::{Action, Effect, Landings, Load, Op, Transport};
use crate::model::{ActionId, Value, Verb};

use super::code::Code;
use super::{Compiled, Compiler};

/// The place of a piece's last parameter, after its cell and its direction.
pub const LANDING: usize = 2;

impl<'t> Compiler<'t> {
    /// The landings of an action, if it is a slide whose outcome and cost do not depend on where it starts.
    pub(super) fn plain_slide(&mut self, action: &'t Action) -> Option<&'t Landings> {
        let ([from, _, to], [Effect::Move(transport)]) =
            (&action.parameters[..], &action.effects[..])
        else {
            return None;
        };
        let (Op::Landings(piece), Transport { load: Load::Body { from: a, to: b }, leaving, .. }) =
            (to.domain.op(), transport)
        else {
            return None;
        };
        let geometry = self.task.puzzle.geometry();
        let is_plain = piece.verb == Verb::Slide
            && !geometry.wrapping
            && piece.within.constant_number() >= Some(geometry.rows.max(geometry.cols).into())
            && [a, &piece.from].iter().all(|it| it.is_local(from.slot))
            && b.is_local(to.slot)
            && leaving.constant() == Some(Value::Tile(self.variables.ground))
            && action.guards.iter().all(|guard| guard.is_always(true))
            && action.cost.constant_number().is_some()
            && [&piece.through, &piece.onto]
                .iter()
                .all(|set| set.is_closed() && set.is_pointwise());
        is_plain.then_some(piece)
    }

    pub(super) fn slide(&mut self, id: ActionId, piece: &'t Landings) -> Compiled<Code<'t>> {
        self.anchor();
        let (from, dir) = (self.value(&piece.from)?, self.value(&piece.dir)?);
        let (through, onto) = (self.test(&piece.through)?, self.test(&piece.onto)?);
        let register = self.bind(self.task.ir().action(id).parameters[LANDING].slot);
        let attempt = self.attempt(id)?;
        Ok(Code::truth(move |state| {
            let (mut cell, dir) = (from.value(state), dir.value(state));
            let track = state.track(id, cell, dir);
            while dir != 0
                && let Some(index) = state.index(cell + dir)
            {
                cell += dir;
                let goes_on = through.passes(state, index, cell);
                if goes_on && track.is_some_and(|it| !state.shortcuts.pass(it, index)) {
                    break;
                }
                state.registers[register] = cell;
                if onto.passes(state, index, cell) && !attempt.holds(state) || !state.tick(2) {
                    return false;
                } else if !goes_on {
                    break;
                }
            }
            true
        }))
    }
}
