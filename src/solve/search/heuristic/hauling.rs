//! Puzzles in which one *agent* takes part in every move, and carries at most one piece: a gap
//! among sliding tiles, or a porter among boxes. With all but a few pieces taken off the board,
//! such a puzzle can be solved from every position at once.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::{Compiled, Symbol, SymbolSet};
use crate::solve::Task;
use crate::solve::task::Exhausted;

use super::distances::homes;

/// In a table, the entry of a position from which the pieces cannot get home.
pub const LOST: u8 = u8::MAX;

pub struct Hauling {
    pub agent: Symbol,
    /// The cells that the agent or a piece can be in are *sites*. This is each cell's.
    pub sites: Vec<u8>,
    /// By the site where the agent ends.
    steps: Vec<Vec<Step>>,
}

struct Step {
    agent_from: u8,
    /// The sites between which a piece is carried, and the symbols that it may have.
    load: Option<(u8, u8)>,
    symbols: SymbolSet,
}

impl Hauling {
    pub fn new(compiled: &Compiled, pieces: SymbolSet) -> Option<Self> {
        let (geometry, possible) = (compiled.geometry, compiled.possible());
        let is_agent = |&symbol: &Symbol| {
            compiled.count(symbol) == 1
                && compiled.stencils.iter().all(|stencil| stencil.travel(symbol)[0].len() == 1)
        };
        let agent = (compiled.conserved() - pieces).iter().find(is_agent)?;
        let cells = (0..geometry.area())
            .filter(|&index| !(possible.at(index) & pieces.with(agent)).is_empty())
            .collect_vec();
        let mut sites = vec![0; geometry.area()];
        (cells.len() < 256).then(|| {
            cells.iter().zip(0..=u8::MAX).for_each(|(&index, site)| sites[index] = site)
        })?;
        let mut merged = BTreeMap::<_, SymbolSet>::new();
        for placement in compiled.placements(possible) {
            let travel = |symbol| {
                let [from, to] = compiled
                    .stencil(placement)
                    .travel(symbol)
                    .map(|offsets| geometry.neighbour(placement.anchor, *offsets.first()?));
                Some((sites[from?], sites[to?]))
            };
            let load = pieces.iter().find_map(|symbol| Some((symbol, travel(symbol)?)));
            let symbols = merged.entry((travel(agent)?, load.map(|load| load.1))).or_default();
            *symbols = *symbols | load.iter().map(|load| load.0).collect();
        }
        let mut steps = Vec::from_iter(cells.iter().map(|_| Vec::new()));
        for (((agent_from, agent_to), load), symbols) in merged {
            steps[usize::from(agent_to)].push(Step { agent_from, load, symbols });
        }
        Some(Self { agent, sites, steps })
    }

    /// How many sites there are.
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// For each placing of `group` and then the agent, as digits in base `size`, the fewest moves of
    /// those pieces that bring them home. Moves of other pieces are free, so groups add up.
    pub fn solve(
        &self,
        compiled: &Compiled,
        group: &[Symbol],
        task: &Task,
    ) -> Result<Vec<u8>, Exhausted> {
        let (size, pieces) = (self.size(), group.len());
        let weights = (1..=pieces).rev().map(|digit| size.pow(digit as u32)).collect_vec();
        let mut table = vec![LOST; size.pow(pieces as u32 + 1)];
        // A position is queued as its entry's place, and a byte for each site, the agent's last.
        let (mut level, mut next) = (Vec::<(u32, [u8; 8])>::new(), Vec::new());
        let choices = group.iter().chain([&self.agent]).map(|&symbol| {
            homes(compiled, symbol).into_iter().map(|cell| self.sites[cell]).collect_vec()
        });
        for sites in choices.multi_cartesian_product().filter(|sites| sites.iter().all_unique()) {
            let place = sites.iter().fold(0, |place, &site| place * size + usize::from(site));
            table[place] = 0;
            level.push((
                place as u32,
                std::array::from_fn(|at| sites.get(at).copied().unwrap_or(u8::MAX)),
            ));
        }
        let others = compiled.live.filter(|symbol| {
            compiled.count(symbol) > group.iter().filter(|&&own| own == symbol).count()
        });
        let mut moves: u8 = 0;
        while !level.is_empty() {
            task.tick(0)?;
            let further = (moves + 1).min(LOST - 1);
            while let Some((place, sites)) = level.pop() {
                if table[place as usize] < moves {
                    continue;
                }
                let (agent, holder) =
                    (sites[pieces], |site| sites[..pieces].iter().position(|&own| own == site));
                for step in &self.steps[usize::from(agent)] {
                    let (mut before, mut place) =
                        (sites, place as usize + usize::from(step.agent_from) - usize::from(agent));
                    let carried = step.load.and_then(|(from, to)| Some((holder(to)?, from, to)));
                    let is_free = |site| {
                        holder(site)
                            .is_none_or(|piece| carried.is_some_and(|carried| carried.0 == piece))
                    };
                    let is_possible = match carried {
                        Some((piece, ..)) => step.symbols.contains(group[piece]),
                        None => step.load.is_none() || !(step.symbols & others).is_empty(),
                    };
                    if !is_possible
                        || !is_free(step.agent_from)
                        || step.load.is_some_and(|(from, _)| !is_free(from))
                    {
                        continue;
                    }
                    before[pieces] = step.agent_from;
                    if let Some((piece, from, to)) = carried {
                        before[piece] = from;
                        place = place + weights[piece] * usize::from(from)
                            - weights[piece] * usize::from(to);
                    }
                    let (cost, queue) =
                        if carried.is_some() { (further, &mut next) } else { (moves, &mut level) };
                    if cost < table[place] {
                        table[place] = cost;
                        queue.push((place as u32, before));
                    }
                }
            }
            (moves, level, next) = (further, next, level);
        }
        Ok(table)
    }
}
