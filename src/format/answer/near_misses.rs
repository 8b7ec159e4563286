use crate::diagnostic::Result;
use crate::engine::{Game, Hints, Illegal, Move, Objection, Stop};
use crate::model::{Action, Form, Value};

use super::binding::Evidence;
use super::text::FARTHEST;

/// The most moves that are tried in looking for the one that an illegal text meant.
const MAX_NEAR_MISSES: usize = 50_000;

/// The search for illegal moves that fit a text.
pub struct NearMisses<'s, 'p> {
    pub evidence: Evidence<'s>,
    pub game: &'s mut Game<'p>,
    pub found: &'s mut Vec<(Move, Objection)>,
}

impl NearMisses<'_, '_> {
    pub fn extend(&mut self, partial: Move) -> Result<()> {
        let action = self.game.puzzle.model.action(partial.action);
        let place = partial.args.len();
        let mut scope = self.game.scope_of(&partial);
        if self.found.len() >= MAX_NEAR_MISSES || !self.evidence.allow(&mut scope, place) {
            return Ok(());
        }
        let why = match partial.args.last() {
            Some(&arg) if !scope.is(arg, &action.parameters[place - 1].domain)? => {
                Illegal::Argument(place - 1)
            }
            _ if place < action.parameters.len() => {
                for arg in self.choices(action, &partial)? {
                    let mut longer = partial.clone();
                    longer.args.push(arg);
                    self.extend(longer)?;
                }
                return Ok(());
            }
            _ => match self.game.play(&partial) {
                Err(Stop::Illegal(why)) => *why,
                Err(Stop::Error(error)) => return Err(error),
                Ok(_) => {
                    self.game.undo();
                    return Ok(());
                }
            },
        };
        let objection = self.game.objection(&partial, &why)?;
        self.found.push((partial, objection));
        Ok(())
    }

    /// The values to try for the next parameter. `to` may be any cell along `dir`, free or not.
    fn choices(&mut self, action: &Action, partial: &Move) -> Result<Vec<Value>> {
        let place = partial.args.len();
        let geometry = self.game.puzzle.geometry();
        Ok(match (self.evidence.stated(place), &partial.args[..]) {
            // Its true row or column has been lost.
            (Some(Value::Cell(cell)), _)
                if i64::from(cell.row.abs().max(cell.col.abs())) == FARTHEST =>
            {
                Vec::new()
            }
            (Some(arg), _) => vec![arg],
            (None, &[Value::Cell(from), Value::Dir(dir)]) if action.form != Form::General => {
                let mut line: Vec<_> = geometry.ray(from, dir).collect();
                for _ in 0..2 {
                    line.push(geometry.shift(line.last().copied().unwrap_or(from), dir));
                }
                line.into_iter().map(Value::Cell).collect()
            }
            (None, _) => {
                let domain =
                    self.game.scope_of(partial).collection(&action.parameters[place].domain)?;
                domain.iter(geometry).take(MAX_NEAR_MISSES).collect()
            }
        })
    }
}
