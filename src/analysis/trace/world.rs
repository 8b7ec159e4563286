use itertools::Itertools;

use crate::analysis::{Counter, Map, Symbol, SymbolSet, Touch};
use crate::grid::{Dir, Geometry};

/// All the boards on which a trace has gone the same way so far, and what it has done to them.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// By offset.
    pub touches: Vec<Touch>,
    /// One for each `var`.
    pub counters: Vec<Counter>,
    /// For each capture: the reaction that it triggers, the cell, and what was there.
    pub captures: Vec<(usize, Dir, Symbol)>,
    /// The answers that the test at hand has had about changing marks, in the order asked.
    pub guesses: Vec<bool>,
}

impl World {
    #[inline]
    pub fn touch(&self, offset: Dir) -> Option<&Touch> {
        self.touches
            .binary_search_by_key(&offset, |touch| touch.offset)
            .ok()
            .map(|at| &self.touches[at])
    }

    /// Narrows what the cell held at first.
    pub fn restrict(&mut self, offset: Dir, allowed: SymbolSet) -> &mut Touch {
        let at =
            self.touches.binary_search_by_key(&offset, |touch| touch.offset).unwrap_or_else(|at| {
                self.touches.insert(at, Touch { offset, allowed, map: Map::default() });
                at
            });
        let touch = &mut self.touches[at];
        if !touch.map.is_identity() {
            touch.map = Map::new(allowed, |symbol| touch.map.apply(symbol));
        }
        touch.allowed = allowed;
        touch
    }

    /// Whether some cell has been assumed to hold nothing at all.
    pub fn is_impossible(&self) -> bool {
        self.touches.iter().any(|touch| touch.allowed.is_empty())
    }

    /// Whether the cells that must be on the board are close enough together for that.
    pub fn fits(&self, geometry: Geometry) -> bool {
        let firm = || self.touches.iter().filter(|touch| touch.is_firm()).map(|touch| touch.offset);
        let span = |along: fn(Dir) -> i32| {
            firm().map(along).minmax().into_option().map_or(0, |(low, high)| high - low)
        };
        span(|offset| offset.rows) < geometry.rows && span(|offset| offset.cols) < geometry.cols
    }

    /// Whether a cell lies among cells that are on the board, and so is on it too.
    pub fn surrounds(&self, offset: Dir) -> bool {
        let firm = || {
            self.touches.iter().filter(|touch| touch.is_firm()).map(|touch| touch.offset - offset)
        };
        let spans = |along: fn(Dir) -> i32| {
            firm().any(|step| along(step) <= 0) && firm().any(|step| along(step) >= 0)
        };
        spans(|step| step.rows) && spans(|step| step.cols)
    }

    /// Joins worlds that differ in one cell, until none do. `unknown` is what any cell may hold.
    pub fn merge(mut worlds: Vec<Self>, unknown: SymbolSet) -> Vec<Self> {
        let simplify = |world: &mut Self| {
            world.touches.retain(|touch| touch.allowed != unknown || !touch.map.is_identity())
        };
        worlds.retain(|world| !world.is_impossible());
        if let [only] = worlds.as_mut_slice() {
            simplify(only);
            return worlds;
        }
        let mut merged: Vec<Self> = Vec::with_capacity(worlds.len());
        'worlds: for mut world in worlds {
            loop {
                simplify(&mut world);
                if merged.iter().any(|other| world.is_like(other) && world.touches == other.touches)
                {
                    continue 'worlds;
                }
                let twin = merged
                    .iter()
                    .enumerate()
                    .rev()
                    .find_map(|(at, other)| Some((at, world.sole_difference(other)?)));
                let Some((at, place)) = twin else { break };
                let own = &mut world.touches[place];
                let other = &merged.remove(at).touches[place];
                let side =
                    |symbol| if own.allowed.contains(symbol) { &own.map } else { &other.map };
                own.map =
                    Map::new(own.allowed | other.allowed, |symbol| side(symbol).apply(symbol));
                own.allowed = own.allowed | other.allowed;
            }
            merged.push(world);
        }
        merged
    }

    fn is_like(&self, other: &Self) -> bool {
        self.touches.len() == other.touches.len()
            && self.captures == other.captures
            && self.counters == other.counters
    }

    fn sole_difference(&self, other: &Self) -> Option<usize> {
        self.is_like(other).then_some(())?;
        let mut sole = None;
        for (place, (a, b)) in self.touches.iter().zip(&other.touches).enumerate() {
            let is_twin = || a.offset == b.offset && (a.allowed & b.allowed).is_empty();
            if a != b && (sole.replace(place).is_some() || !is_twin()) {
                return None;
            }
        }
        sole
    }
}
