use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Span, one_of};
use crate::engine::Puzzle;
use crate::grid::{Dir, Geometry};
use crate::ir::Ir;
use crate::meter::{Meter, Reservation};
use crate::sorting::Order as _;

use super::trace::{Stencils, Tracer};
use super::{
    Alphabet, CellEffect, Counter, Gap, Layout, Map, OFF, Price, RelaxedReachability, Requirement,
    Stencil, Symbol, SymbolSet, Traces, goals,
};

/// Why a puzzle has no stencils at all.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub why: String,
    pub span: Option<Span>,
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self { why, span: None }
    }
}

/// A puzzle as stencils over symbols. They allow every plan that the rules do, for no more than it
/// costs, so their proofs and bounds stand. They ignore `once`, and their `gaps`.
pub struct PlanningTask<'p> {
    pub puzzle: &'p Puzzle,
    pub ir: Arc<Ir>,
    /// What reading it is charged to. Once that has stopped, what is read may be cut short.
    pub meter: Meter,
    pub price: Price,
    pub geometry: Geometry,
    pub alphabet: Alphabet,
    pub start: Vec<Symbol>,
    pub stencils: Vec<Stencil>,
    pub gaps: Vec<Gap>,
    pub goal: Requirement,
    /// What `never` asks of every position after the first.
    pub safe: Requirement,
    /// The symbols that can ever be on the board.
    pub live: SymbolSet,
    /// The symbols of which some move can add one, and those of which some move can remove one.
    pub growing: SymbolSet,
    pub shrinking: SymbolSet,
    counts: Vec<usize>,
    reachable: OnceLock<RelaxedReachability>,
    memory: Reservation,
}

impl<'p> PlanningTask<'p> {
    /// Compiles a puzzle, or says why none of it can be.
    pub fn new(
        puzzle: &'p Puzzle,
        ir: &Arc<Ir>,
        price: Price,
        traces: Option<&mut Traces>,
        meter: &Meter,
    ) -> Result<Self, Refusal> {
        let mut ends = puzzle.var_ranges.iter().flat_map(|range| [range.start(), range.end()]);
        if ends.any(|end| end.unsigned_abs() >= Counter::MAX) {
            return Err("a `var` has too wide a range".to_owned().into());
        }
        let (alphabet, start) = Alphabet::new(puzzle, meter)
            .ok_or(format!("it has more than {OFF} different tiles"))?;
        let mut counts = vec![0; alphabet.len()];
        start.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
        let refusal = |gap: Gap| Refusal { why: gap.reason(&puzzle.model), span: Some(gap.span) };
        let traced = match traces {
            Some(traces) => traces.stencils(puzzle, ir, &alphabet, meter),
            None => Tracer::new(puzzle, ir, &alphabet, meter).stencils(),
        };
        let Stencils { mut stencils, gaps, memory } = traced.map_err(refusal)?;
        let present = alphabet.all.filter(|symbol| counts[usize::from(symbol)] > 0);
        let live = prune(&mut stencils, present, meter);
        for stencil in stencils.iter_mut().filter(|stencil| !stencil.is_loose) {
            stencil.cost = price.of(stencil.action, stencil.cost);
        }
        drop_twins(&mut stencils);
        stencils
            .iter_mut()
            .for_each(|stencil| stencil.effects.order_by(|effect| effect.map.is_identity()));
        let (growing, shrinking) = trends(&stencils, meter);
        let mut planning = Self {
            puzzle,
            ir: ir.clone(),
            meter: meter.clone(),
            price,
            geometry: puzzle.geometry(),
            goal: Requirement::new(alphabet.len(), start.len()),
            safe: Requirement::new(alphabet.len(), start.len()),
            alphabet,
            start,
            stencils,
            gaps,
            live,
            growing,
            shrinking,
            counts,
            reachable: OnceLock::new(),
            memory,
        };
        let mut memory = Reservation::new(meter);
        planning.goal = goals::compile(&planning, &ir.goals, true, &mut memory);
        // Between a stencil and the loose ones that finish its move, `never` may well hold.
        let nevers = if planning.loose_gap().is_some() { &[] } else { &ir.nevers[..] };
        planning.safe = goals::compile(&planning, nevers, false, &mut memory);
        planning.memory.absorb(memory);
        meter
            .is_running()
            .map(|()| planning)
            .map_err(|what| format!("{what} while compiling").into())
    }

    /// The same, with its memory and all further work charged to this meter.
    pub fn charged_to(self, meter: &Meter) -> Result<Self, Refusal> {
        let bytes = { self.memory }.bytes();
        let memory = meter.reserve(bytes).map_err(|what| format!("{what} while compiling"))?;
        Ok(Self { meter: meter.clone(), memory, ..self })
    }

    /// The same puzzle from its end to its start, if every move can be undone. Only its positions, its
    /// moves and its goal mean anything.
    pub fn reversed(&self) -> Option<Self> {
        let (stencils, goal) = self.undoing()?;
        let bytes = stencils.iter().map(|it| it.bytes() + self.start.len() / 8).sum();
        Some(Self {
            memory: self.meter.reserve(bytes).ok()?,
            meter: self.meter.clone(),
            ir: self.ir.clone(),
            price: self.price.clone(),
            alphabet: self.alphabet.clone(),
            start: self.start.clone(),
            stencils,
            gaps: Vec::new(),
            goal,
            safe: self.safe.clone(),
            growing: self.shrinking,
            shrinking: self.growing,
            counts: self.counts.clone(),
            reachable: self.reachable().clone().into(),
            ..*self
        })
    }

    /// A gap through which cells change in ways that no stencil makes. Without one, a plan of
    /// stencils is a plan of moves, though it may be illegal.
    pub fn loose_gap(&self) -> Option<&Gap> {
        let loose = self.stencils.iter().find(|stencil| stencil.is_loose)?;
        self.gaps.iter().rfind(|gap| gap.action == loose.action)
    }

    /// The goals and `never` lines that are not all said by forbidden cells and counts.
    pub fn uncounted(&self) -> Vec<Span> {
        let (model, mut spans) = (&self.puzzle.model, Vec::new());
        for (lines, conditions, wanted) in
            [(&model.goals, &self.ir.goals, true), (&model.nevers, &self.ir.nevers, false)]
        {
            for (line, condition) in lines.iter().zip(conditions.chunks(1)) {
                let requirement =
                    goals::compile(self, condition, wanted, &mut Reservation::new(&self.meter));
                spans.extend(requirement.has_rest.then(|| line.span.clone()));
            }
        }
        spans
    }

    /// The starting position, with the cells of these symbols listed.
    pub fn layout(&self, listed: SymbolSet) -> Layout {
        Layout::new(&self.start, &self.puzzle.start.vars, listed)
    }

    /// How many cells hold a symbol at the start.
    pub fn count(&self, symbol: Symbol) -> usize {
        self.counts[usize::from(symbol)]
    }

    /// How many cells hold one of `symbols` at the start.
    pub fn total(&self, symbols: SymbolSet) -> usize {
        symbols.iter().map(|symbol| self.count(symbol)).sum()
    }

    /// The symbols whose numbers no move changes.
    pub fn conserved(&self) -> SymbolSet {
        self.live - self.growing - self.shrinking
    }

    /// The symbols that some move overwrites.
    pub fn changing(&self) -> SymbolSet {
        self.stencils.iter().flat_map(Stencil::writes).map(CellEffect::changed).collect()
    }

    /// The symbols that a cell can gain or lose.
    pub fn unsettled(&self) -> SymbolSet {
        self.stencils.iter().map(Stencil::involved).collect()
    }

    /// The cost of every move, if they all cost the same.
    pub fn uniform_cost(&self) -> Option<u64> {
        let costs = self.stencils.iter().map(|stencil| stencil.cost);
        costs.dedup().at_most_one().ok().map(|cost| cost.unwrap_or(1))
    }

    /// Whether every way to a position has the same number of moves, since each changes some
    /// symbol's number by the same amount.
    pub fn is_graded(&self) -> bool {
        let grades = |symbol| {
            let mut gains = self.stencils.iter().map(|it| it.gain(SymbolSet::of(symbol)));
            gains.all_equal_value().is_ok_and(|it| it.start() == it.end() && *it.start() != 0)
        };
        !self.puzzle.model.has_changing_marks()
            && self.loose_gap().is_none()
            && self.live.iter().any(grades)
    }

    /// What each cell can ever hold, as closely as is affordable.
    pub fn reachable(&self) -> &RelaxedReachability {
        self.reachable.get_or_init(|| RelaxedReachability::fine(self))
    }

    /// What some symbols are called in a sentence, as "a, b or c".
    pub fn names(&self, symbols: SymbolSet) -> String {
        one_of(self.each_name(symbols))
    }

    /// Each name that one of `symbols` has.
    pub fn each_name(&self, symbols: SymbolSet) -> impl Iterator<Item = String> {
        let name = |symbol| self.puzzle.model.tile_name(self.alphabet.content(symbol).tile);
        symbols.iter().map(name).unique()
    }
}

/// Drops what needs a symbol that can never appear, and returns those that can.
fn prune(stencils: &mut Vec<Stencil>, present: SymbolSet, meter: &Meter) -> SymbolSet {
    let mut live = present.with(OFF);
    let mut known = SymbolSet::default();
    let applies = |stencil: &Stencil, live: SymbolSet| {
        stencil.effects.iter().all(|effect| !(effect.allowed & live).is_empty())
    };
    while std::mem::replace(&mut known, live) != live {
        let applying = stencils.iter().filter(|stencil| applies(stencil, known));
        let writes = meter.paced(known.len(), applying.flat_map(|stencil| &stencil.effects));
        live = writes.fold(live, |live, effect| live | effect.map.image(effect.allowed & live));
    }
    stencils.retain_mut(|stencil| {
        for effect in
            stencil.effects.iter_mut().filter(|effect| !(effect.allowed - live).is_empty())
        {
            effect.allowed = effect.allowed & live;
            effect.map = Map::new(effect.allowed, |symbol| effect.map.apply(symbol));
        }
        stencil.effects.retain(|effect| effect.allowed != live || !effect.map.is_identity());
        applies(stencil, live) && stencil.has_effect()
    });
    live - SymbolSet::of(OFF)
}

/// Keeps one of stencils that do the same from different anchors, as `swap a, b` and `swap b, a`
/// do.
fn drop_twins(stencils: &mut Vec<Stencil>) {
    let mut seen = FxHashSet::default();
    stencils.retain(|Stencil { effects, counters, cost, anchors, is_loose, .. }| {
        let is_free = !is_loose
            && anchors.is_none()
            && effects.iter().any(|effect| effect.offset == Dir::ZERO && effect.is_firm());
        let moved = |effect: &CellEffect| CellEffect {
            offset: effect.offset - effects[0].offset,
            ..effect.clone()
        };
        !is_free || seen.insert((*cost, counters.clone(), effects.iter().map(moved).collect_vec()))
    });
}

fn trends(stencils: &[Stencil], meter: &Meter) -> (SymbolSet, SymbolSet) {
    let mut growing = SymbolSet::default();
    let mut shrinking = SymbolSet::default();
    for stencil in stencils {
        let involved = stencil.involved();
        for symbol in meter.paced(stencil.effects.len() * involved.len(), involved.iter()) {
            let gain = stencil.gain(SymbolSet::of(symbol));
            growing = if *gain.end() > 0 { growing.with(symbol) } else { growing };
            shrinking = if *gain.start() < 0 { shrinking.with(symbol) } else { shrinking };
        }
    }
    (growing, shrinking)
}
