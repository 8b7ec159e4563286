use itertools::Itertools;

use crate::analysis::{CellEffect, Counter, Map, Symbol, SymbolSet};
use crate::grid::{Axis, Dir, Geometry};

/// All the boards on which a trace has gone the same way so far, and what it has done to them.
#[derive(Clone, Debug, Default)]
pub struct SymbolicState {
    /// By offset.
    pub effects: Vec<CellEffect>,
    /// One for each `var`.
    pub counters: Vec<Counter>,
    /// For each capture: the reaction that it triggers, the cell, and what was there.
    pub captures: Vec<(usize, Dir, Symbol)>,
    /// The answers that the test at hand has had about changing marks, in the order asked.
    pub guesses: Vec<bool>,
}

/// The ways that a trace has gone.
pub type States = Vec<SymbolicState>;

impl SymbolicState {
    #[inline]
    pub fn effect(&self, offset: Dir) -> Option<&CellEffect> {
        self.effects
            .binary_search_by_key(&offset, |effect| effect.offset)
            .ok()
            .map(|at| &self.effects[at])
    }

    /// Narrows what the cell held at first.
    pub fn restrict(&mut self, offset: Dir, allowed: SymbolSet) -> &mut CellEffect {
        let at = self.effects.binary_search_by_key(&offset, |effect| effect.offset).unwrap_or_else(
            |at| {
                self.effects.insert(at, CellEffect::test(offset, allowed));
                at
            },
        );
        let effect = &mut self.effects[at];
        if !effect.map.is_identity() {
            effect.map = Map::new(allowed, |symbol| effect.map.apply(symbol));
        }
        effect.allowed = allowed;
        effect
    }

    /// Whether some cell has been assumed to hold nothing at all.
    pub fn is_impossible(&self) -> bool {
        self.effects.iter().any(|effect| effect.allowed.is_empty())
    }

    /// The least and the greatest offset along an axis of the cells that must be on the board.
    fn span(&self, axis: Axis) -> Option<(i32, i32)> {
        let firm = self.effects.iter().filter(|effect| effect.is_firm());
        firm.map(|effect| effect.offset.along(axis)).minmax().into_option()
    }

    /// Whether the cells that must be on the board are close enough together for that.
    pub fn fits(&self, geometry: Geometry) -> bool {
        let width = |axis| self.span(axis).map_or(0, |(low, high)| high - low);
        width(Axis::Row) < geometry.rows && width(Axis::Col) < geometry.cols
    }

    /// Whether a cell lies among cells that are on the board, and so is on it too.
    pub fn surrounds(&self, offset: Dir) -> bool {
        [Axis::Row, Axis::Col].into_iter().all(|axis| {
            self.span(axis).is_some_and(|(low, high)| (low..=high).contains(&offset.along(axis)))
        })
    }

    /// Joins states that differ in one cell, until none do. `unknown` is what any cell may hold.
    pub fn merge(mut states: Vec<Self>, unknown: SymbolSet) -> Vec<Self> {
        let simplify = |state: &mut Self| {
            state.effects.retain(|effect| effect.allowed != unknown || !effect.map.is_identity())
        };
        states.retain(|state| !state.is_impossible());
        if let [only] = states.as_mut_slice() {
            simplify(only);
            return states;
        }
        let mut merged: Vec<Self> = Vec::with_capacity(states.len());
        'states: for mut state in states {
            loop {
                simplify(&mut state);
                let mut twin = None;
                for (at, other) in merged.iter().enumerate() {
                    match state.likeness(other) {
                        Likeness::Same => continue 'states,
                        Likeness::Twins(place) => twin = Some((at, place)),
                        Likeness::Unlike => {}
                    }
                }
                let Some((at, place)) = twin else { break };
                let own = &mut state.effects[place];
                let other = &merged.remove(at).effects[place];
                let side =
                    |symbol| if own.allowed.contains(symbol) { &own.map } else { &other.map };
                own.map =
                    Map::new(own.allowed | other.allowed, |symbol| side(symbol).apply(symbol));
                own.allowed = own.allowed | other.allowed;
            }
            merged.push(state);
        }
        merged
    }

    #[inline]
    fn likeness(&self, other: &Self) -> Likeness {
        if self.effects.len() != other.effects.len() {
            return Likeness::Unlike;
        }
        let mut likeness = Likeness::Same;
        for (place, (a, b)) in self.effects.iter().zip(&other.effects).enumerate() {
            if a.offset != b.offset {
                return Likeness::Unlike;
            } else if a.allowed != b.allowed {
                if matches!(likeness, Likeness::Twins(_)) || !(a.allowed & b.allowed).is_empty() {
                    return Likeness::Unlike;
                }
                likeness = Likeness::Twins(place);
            }
        }
        // The rest takes longer to compare, and few pairs get this far.
        let mut pairs = self.effects.iter().zip(&other.effects);
        let is_like = pairs.all(|(a, b)| a.allowed != b.allowed || a == b)
            && self.captures == other.captures
            && self.counters == other.counters;
        if is_like { likeness } else { Likeness::Unlike }
    }
}

enum Likeness {
    Same,
    /// They differ only in the effect in this place, where they allow no symbol in common.
    Twins(usize),
    Unlike,
}
