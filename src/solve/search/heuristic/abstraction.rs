//! Puzzles in which one *agent* takes part in every move, and carries at most one piece: a gap
//! among sliding tiles, or a porter among boxes. With all but a few pieces taken off the board,
//! such a puzzle can be solved from every position at once.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::{PlanningTask, Symbol, SymbolSet};
use crate::sorting::Ordered;

use crate::meter::{Exhausted, Reservation};

use super::distances::homes;
use super::pattern_database::{self, LOST, Table};
use super::piece_group::{MAX_PIECES, PieceGroup};

pub struct Abstraction {
    pub agent: Symbol,
    /// The cells that the agent or a piece can be in are *sites*. This is each cell's.
    pub sites: Vec<u8>,
    /// By the site where the agent ends.
    steps: Vec<Vec<AbstractMove>>,
}

struct AbstractMove {
    agent_from: u8,
    /// The sites between which a piece is carried, and the symbols that it may have.
    load: Option<(u8, u8)>,
    symbols: SymbolSet,
}

impl Abstraction {
    pub fn new(planning: &PlanningTask, pieces: SymbolSet) -> Option<Self> {
        let geometry = planning.geometry;
        let reachable = planning.reachable();
        let is_agent = |&symbol: &Symbol| {
            planning
                .stencils
                .iter()
                .all(|stencil| stencil.is_loose || stencil.travel(symbol)[0].len() == 1)
        };
        let agent = (planning.lone_movers() - pieces).iter().find(is_agent)?;
        let cells = reachable.holders(pieces.with(agent));
        let mut sites = vec![0; geometry.area()];
        (cells.len() < 256).then(|| {
            cells.iter().zip(0..=u8::MAX).for_each(|(&index, site)| sites[index] = site)
        })?;
        let mut merged = FxHashMap::<_, SymbolSet>::default();
        for operator in planning.operators(reachable).filter(|&it| !planning.stencil(it).is_loose) {
            let travel = |symbol| {
                let [from, to] = planning
                    .stencil(operator)
                    .travel(symbol)
                    .map(|offsets| geometry.neighbour(operator.anchor, *offsets.first()?));
                Some((sites[from?], sites[to?]))
            };
            let load = pieces.iter().find_map(|symbol| Some((symbol, travel(symbol)?)));
            let symbols = merged.entry((travel(agent)?, load.map(|load| load.1))).or_default();
            *symbols = *symbols | load.iter().map(|load| load.0).collect();
        }
        let mut steps = Vec::from_iter(cells.iter().map(|_| Vec::new()));
        for (((agent_from, agent_to), load), symbols) in merged.into_iter().ordered() {
            steps[usize::from(agent_to)].push(AbstractMove { agent_from, load, symbols });
        }
        Some(Self { agent, sites, steps })
    }

    /// How many sites there are.
    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// The sites from which a piece of this symbol can get home, rising.
    pub fn live_sites(&self, planning: &PlanningTask, symbol: Symbol) -> Vec<u8> {
        let loads = self
            .steps
            .iter()
            .flatten()
            .filter(|step| step.symbols.contains(symbol))
            .filter_map(|step| step.load)
            .collect_vec();
        let (mut live, mut done) = (self.homes(planning, symbol), 0);
        while let Some(&site) = live.get(done) {
            live = live
                .into_iter()
                .chain(loads.iter().filter(|load| load.1 == site).map(|load| load.0))
                .unique()
                .collect();
            done += 1;
        }
        live.into_iter().ordered().collect()
    }

    fn homes(&self, planning: &PlanningTask, symbol: Symbol) -> Vec<u8> {
        homes(planning, symbol).into_iter().map(|cell| self.sites[cell]).collect()
    }

    /// For each placing of a pattern and each site of the agent, the fewest moves that bring those pieces home.
    pub fn solve(
        &self,
        planning: &PlanningTask,
        pattern: &PieceGroup,
    ) -> Result<(Vec<u8>, Reservation), Exhausted> {
        let entries = pattern.placings * self.size();
        drop(planning.meter.reserve(entries)?);
        let mut table = Dense { pattern, sites: self.size(), moves: vec![LOST; entries] };
        let others = planning.live.filter(|symbol| {
            planning.count(symbol) > pattern.symbols.iter().filter(|&&own| own == symbol).count()
        });
        let predecessors = |sites: Sites| {
            let steps = self.steps[usize::from(sites[pattern.symbols.len()])].iter();
            steps.filter_map(move |step| step.undo(sites, pattern, others))
        };
        pattern_database::build(
            &mut table,
            self.goals(planning, pattern),
            predecessors,
            &planning.meter,
        )?;
        Ok((table.moves, planning.meter.reserve(entries)?))
    }

    fn goals(&self, planning: &PlanningTask, pattern: &PieceGroup) -> Vec<Sites> {
        let placings = match pattern.symbols.as_slice() {
            [first, ..] if pattern.is_alike => self
                .homes(planning, *first)
                .into_iter()
                .combinations(pattern.symbols.len())
                .take_while(|_| planning.meter.spend(8).is_ok())
                .collect_vec(),
            symbols => symbols
                .iter()
                .map(|&symbol| self.homes(planning, symbol))
                .multi_cartesian_product()
                .take_while(|_| planning.meter.spend(8).is_ok())
                .collect(),
        };
        let with_agent = placings
            .into_iter()
            .cartesian_product(self.homes(planning, self.agent))
            .map(|(sites, agent)| [sites, vec![agent]].concat());
        planning
            .meter
            .paced(16, with_agent)
            .filter(|sites| sites.iter().all_unique())
            .map(|sites| std::array::from_fn(|at| sites.get(at).copied().unwrap_or(u8::MAX)))
            .collect()
    }
}

/// The site of each piece of a pattern, and then the agent's.
type Sites = [u8; MAX_PIECES + 2];

/// An entry for every position.
struct Dense<'p> {
    pattern: &'p PieceGroup,
    sites: usize,
    moves: Vec<u8>,
}

impl Table for Dense<'_> {
    type Position = Sites;
    const STEPS: usize = 5;

    #[inline]
    fn entry(&mut self, sites: &Sites) -> &mut u8 {
        let pieces = self.pattern.symbols.len();
        &mut self.moves
            [self.pattern.place(&sites[..pieces]) * self.sites + usize::from(sites[pieces])]
    }

    fn bytes(&self) -> usize {
        self.moves.len()
    }
}

impl AbstractMove {
    /// The position before this step, and whether the pattern's table counts the step.
    #[inline]
    fn undo(
        &self,
        mut sites: Sites,
        pattern: &PieceGroup,
        others: SymbolSet,
    ) -> Option<(Sites, bool)> {
        let pieces = pattern.symbols.len();
        let holder = |sites: &Sites, site| sites[..pieces].iter().position(|&own| own == site);
        let carried = self.load.and_then(|(_, to)| holder(&sites, to));
        if let Some((from, _)) = self.load {
            let fits = carried.map_or(!(self.symbols & others).is_empty(), |piece| {
                self.symbols.contains(pattern.symbols[piece])
            });
            (fits && holder(&sites, from).is_none()).then_some(())?;
            if let Some(piece) = carried {
                sites[piece] = from;
                sites[..if pattern.is_alike { pieces } else { 0 }].sort_unstable();
            }
        }
        sites[pieces] = self.agent_from;
        holder(&sites, self.agent_from)
            .is_none()
            .then_some((sites, carried.is_some() || pattern.is_alike))
    }
}
