//! The last effects of a move are *scenic* if they work on whole sets and take no notice of the pieces, as when a fire
//! spreads or the wind blows. What they do depends on the scenery alone, so the engine runs them once for each.
//! They may be under a *guard*, which is an `if` that does notice the pieces, as when stepping on a switch flips all doors.

use crate::grid::KindSet;
use crate::model::{ActionId, Effect, Model, Node, Part, Read, Slot};

use super::variables::Variables;

/// The place from which some effects may be scenic.
pub fn start(effects: &[Effect]) -> usize {
    let is_write = |effect: &Effect| matches!(effect, Effect::Becomes { .. } | Effect::Mark { .. });
    let may_be = |&first: &usize| {
        Effect::any(&effects[first..], is_write)
            && Check { variables: None, names: Vec::new() }
                .block(unguarded(&effects[first..], None).1)
    };
    (0..effects.len()).find(may_be).unwrap_or(effects.len())
}

/// Whether those effects treat a piece just as they treat the ground.
pub fn are_blind(model: &Model, variables: &Variables) -> bool {
    let mut check = Check { variables: Some(variables), names: Vec::new() };
    model.action_ids().all(|action| check.block(of(model, variables, action).1))
}

/// Whether an action's scenic effects have a guard, and those effects.
pub fn of<'m>(model: &'m Model, variables: &Variables, action: ActionId) -> (bool, &'m [Effect]) {
    let own = variables.own_effects[action.0 as usize];
    unguarded(&model.action(action).effects[own..], Some(variables))
}

fn unguarded<'m>(effects: &'m [Effect], variables: Option<&Variables>) -> (bool, &'m [Effect]) {
    let check = Check { variables, names: Vec::new() };
    match effects {
        [Effect::If { condition, then, otherwise }]
            if otherwise.is_empty() && !check.is_blind(condition.part()) =>
        {
            (true, then)
        }
        _ => (false, effects),
    }
}

struct Check<'v> {
    /// If they are known yet.
    variables: Option<&'v Variables>,
    /// Those that the effects bind themselves.
    names: Vec<Slot>,
}

impl Check<'_> {
    fn block(&mut self, effects: &[Effect]) -> bool {
        effects.iter().all(|effect| match effect {
            Effect::Let { slot, value } => {
                self.names.push(*slot);
                self.is_blind(value.part())
            }
            Effect::Mark { cells, value, .. } => {
                self.is_blind(cells.part()) && value.iter().all(|it| self.is_blind(it.part()))
            }
            // Ground that is written over a piece would leave no trace in the scenery.
            Effect::Becomes { cells, tile } if let Some(tile) = tile.constant() => {
                let spares = |kinds: KindSet| (kinds & self.underfoot()).is_empty();
                cells.single().is_none()
                    && self.is_blind(cells.part())
                    && self.variables.is_none_or(|it| !it.is_piece(tile))
                    && (spares(KindSet::of(tile.kind()))
                        || cells.factors().iter().any(|it| it.kinds().is_some_and(spares)))
            }
            Effect::If { condition, then, otherwise } => {
                self.is_blind(condition.part()) && self.block(then) && self.block(otherwise)
            }
            _ => false,
        })
    }

    fn underfoot(&self) -> KindSet {
        self.variables.map(Variables::underfoot).unwrap_or_default()
    }

    fn is_blind(&self, part: Part) -> bool {
        let (read, parts) = part.operands();
        let is_fine = match read {
            Some(Read::Local(slot)) => self.names.contains(&slot),
            Some(Read::Kinds(kinds)) => {
                [KindSet::default(), self.underfoot()].contains(&(kinds & self.underfoot()))
            }
            Some(Read::Var(_) | Read::Tiles | Read::Grid(_) | Read::Bodies) => false,
            _ => true,
        };
        is_fine && parts.into_iter().all(|part| self.is_blind(part))
    }
}
