//! The positions of a compiled puzzle.

use std::sync::{Arc, OnceLock};

use crate::analysis::{
    Edit, GroundOperator, Layout, Matcher, PlanningTask, SymbolSet, Vars, symmetries,
};
use crate::engine::{Game, Move};
use crate::meter::Exhausted;
use crate::program::Program;
use crate::solve::Task;

use super::codec::Codec;
use super::goal_counters::GoalCounters;
use super::heuristic::Heuristic;
use super::macro_moves::{MacroMoves, Walks};
use super::masks::Masks;
use super::residual::ResidualGoal;
use super::space::{
    Estimate, Halt, Precomputation, Space, Successors, Traits, spread_by_expanding,
};

/// So many words for the successors at hand are not worth charging for.
const FEW_WORDS: usize = 1 << 14;
/// The work at each cell that a walker can get to.
const STEPS_PER_WALK: usize = 10;

#[derive(Clone)]
pub struct StencilSpace<'c> {
    planning: &'c PlanningTask<'c>,
    tools: Arc<Tools<'c>>,

    heuristic: Option<Arc<Heuristic>>,
    /// Positions that these take to one another share a key: the least of theirs.
    symmetries: Vec<Vec<u32>>,
    macro_moves: Option<Arc<MacroMoves>>,

    layout: Layout,
    key: Vec<u64>,
    /// The key of the loaded position under each symmetry.
    images: Vec<u64>,
    goal: GoalCounters<'c>,
    safe: Option<GoalCounters<'c>>,
    residual: Option<ResidualGoal<'c>>,

    /// The successors of the last expansion, with all their edits.
    successors: Vec<Successor>,
    edits: Vec<Edit>,
    walks: Walks,
    operators: Vec<GroundOperator>,
}

#[derive(Clone)]
struct Successor {
    operator: GroundOperator,
    /// Its place in `walks` if a walk comes first, and otherwise 0.
    walk: u32,
    cost: u64,
    edits: std::ops::Range<usize>,
}

struct Tools<'c> {
    matcher: Matcher<'c>,
    codec: Codec,
    masks: OnceLock<Option<Masks>>,
}

impl<'c> StencilSpace<'c> {
    /// The program is needed if the goal or `never` has more to it than can be counted.
    pub fn new(
        planning: &'c PlanningTask<'c>,
        codec: Codec,
        program: Option<&'c Program<'c>>,
    ) -> Result<Self, Exhausted> {
        let (model, matcher) = (&planning.puzzle.model, Matcher::new(planning)?);
        let space = Self {
            planning,

            heuristic: None,
            symmetries: Vec::new(),
            layout: planning.layout(matcher.listed),
            key: codec.encode(&planning.start, &planning.puzzle.start.vars),
            images: Vec::new(),
            goal: GoalCounters::new(&planning.goal, &planning.start),
            safe: (!model.nevers.is_empty())
                .then(|| GoalCounters::new(&planning.safe, &planning.start)),
            residual: program.map(|program| ResidualGoal::new(planning, program)),
            tools: Arc::new(Tools { masks: OnceLock::new(), matcher, codec }),
            macro_moves: None,
            successors: Vec::new(),
            edits: Vec::new(),
            walks: Walks::default(),
            operators: Vec::new(),
        };
        planning.meter.look().map(|()| space)
    }

    pub fn has_masks(&self) -> bool {
        self.masks().is_some()
    }

    fn masks(&self) -> Option<&Masks> {
        self.tools.masks.get_or_init(|| Masks::new(self.planning, &self.tools.codec)).as_ref()
    }

    fn list(&mut self, symbols: SymbolSet) {
        let old = &self.layout;
        self.layout = Layout::new(old.symbols(), &old.vars, old.listed() | symbols);
    }

    fn use_heuristic(&mut self, heuristic: Heuristic) -> Arc<Heuristic> {
        self.list(heuristic.listed);
        self.heuristic.insert(Arc::new(heuristic)).clone()
    }

    fn find_successors(&mut self) -> Result<(), Halt> {
        self.find_moves()?;
        let Self { planning, layout, successors, edits, safe: Some(safe), residual, .. } = self
        else {
            return Ok(());
        };
        let (mut residual, mut kept) =
            (residual.as_mut().filter(|_| !planning.safe.is_countable()), 0);
        for place in 0..successors.len() {
            let (edits, mut vars) =
                (&edits[successors[place].edits.clone()], Vars::from_slice(&layout.vars));
            planning.stencil(successors[place].operator).update(&mut vars);
            if safe.after(edits).is_clean()
                && residual.as_mut().map_or(Ok(true), |it| it.is_safe_after(edits, &vars))?
            {
                successors.swap(kept, place);
                kept += 1;
            }
        }
        successors.truncate(kept);
        Ok(())
    }

    /// The successors, whatever `never` says of them.
    fn find_moves(&mut self) -> Result<(), Exhausted> {
        let Self { planning, layout, successors, edits, operators, .. } = self;
        successors.clear();
        edits.clear();
        if let Some(macro_moves) = &self.macro_moves {
            let start = layout.cells(macro_moves.walker)[0];
            macro_moves.find(
                layout.symbols(),
                start,
                &mut self.walks,
                |operator, walk, moves, own| {
                    let cost = moves * planning.stencil(operator).cost;
                    successors.push(Successor {
                        operator,
                        walk,
                        cost,
                        edits: edits.len()..edits.len() + own.len(),
                    });
                    edits.extend(own.iter().copied());
                },
            );
            return planning.meter.spend(STEPS_PER_WALK * self.walks.len());
        }
        operators.clear();
        self.tools.matcher.find(layout, operators)?;
        for &operator in operators.iter() {
            let start = edits.len();
            planning.edits(operator, layout.symbols(), edits);
            if edits.len() > FEW_WORDS {
                planning.meter.spend(edits.len() - start)?;
                planning.meter.reserve(size_of_val(edits.as_slice()))?;
            }
            let stencil = planning.stencil(operator);
            if edits.len() > start || !stencil.counters.is_empty() {
                successors.push(Successor {
                    operator,
                    walk: 0,
                    cost: stencil.cost,
                    edits: start..edits.len(),
                });
            }
        }
        Ok(())
    }

    /// Appends the key of the position after some edits.
    #[inline]
    fn push_key(&self, edits: &[Edit], keys: &mut Vec<u64>) {
        let (codec, start) = (&self.tools.codec, keys.len());
        keys.extend(self.key.iter().copied());
        codec.edit(&mut keys[start..], edits, |cell| cell);
        for (symmetry, image) in self.symmetries.iter().zip(self.images.chunks_exact(codec.words)) {
            keys.extend(image.iter().copied());
            let (least, other) = keys[start..].split_at_mut(codec.words);
            codec.edit(other, edits, |cell| symmetry[cell as usize]);
            if other < least {
                least.copy_from_slice(other);
            }
            keys.truncate(start + codec.words);
        }
    }
}

impl Space for StencilSpace<'_> {
    #[inline]
    fn words(&self) -> usize {
        self.key.len()
    }

    fn start(&mut self) -> Vec<u64> {
        self.load(&self.tools.codec.encode(&self.planning.start, &self.planning.puzzle.start.vars));
        let mut key = Vec::new();
        self.push_key(&[], &mut key);
        key
    }

    fn load(&mut self, key: &[u64]) {
        let Self { planning, tools, layout, goal, safe, residual, .. } = self;
        let mut changes = 0;
        tools.codec.differences(&self.key, key, |index, new| {
            let edit = Edit { index, old: layout.set(index, new), new };
            changes += 1;
            goal.record(edit);
            safe.iter_mut().for_each(|safe| safe.record(edit));
            residual.iter_mut().for_each(|residual| residual.write(index, new));
        });
        // Whoever reads the position next meets the stop.
        let _ = planning.meter.spend(changes + 16 * key.len() * self.symmetries.len());
        tools.codec.vars.read(key, &mut layout.vars);
        self.key.iter_mut().zip(key).for_each(|(own, word)| *own = *word);
        self.images.clear();
        self.images.resize(self.symmetries.len() * key.len(), 0);
        for (at, symmetry) in self.symmetries.iter().enumerate() {
            tools.codec.turn(key, symmetry, &mut self.images[at * key.len()..]);
        }
    }

    #[inline]
    fn is_won(&mut self) -> Result<bool, Halt> {
        match &mut self.residual {
            Some(residual) if self.goal.is_clean() && !self.planning.goal.is_countable() => {
                residual.is_won(&self.layout.vars)
            }
            _ => Ok(self.goal.is_clean()),
        }
    }

    fn expand(&mut self, found: &mut Successors) -> Result<(), Halt> {
        self.find_successors()?;
        let (meter, words) = (&self.planning.meter, self.words());
        let total = found.keys.len() + self.successors.len() * words;
        let _keys = (total > FEW_WORDS).then(|| meter.reserve(8 * total)).transpose()?;
        for successor in &self.successors {
            meter.spend((successor.edits.len() + words / 4) * (1 + self.symmetries.len()))?;
            self.push_key(&self.edits[successor.edits.clone()], &mut found.keys);
            let key = found.keys.len() - self.words()..;
            self.tools
                .codec
                .update(&mut found.keys[key], &self.planning.stencil(successor.operator).counters);
            found.costs.push(successor.cost);
        }
        Ok(())
    }

    fn follow(&mut self, _: &Successors, successor: usize, plan: &mut Vec<Move>) {
        let Successor { operator, walk, edits, .. } = self.successors[successor].clone();
        if let Some(macro_moves) = &self.macro_moves {
            plan.extend(
                macro_moves
                    .walk(&self.walks, walk)
                    .into_iter()
                    .map(|step| self.planning.to_move(step)),
            );
        }
        plan.push(self.planning.to_move(operator));
        let mut key = smallvec::SmallVec::<[u64; 4]>::from_slice(&self.key);
        self.tools.codec.edit(&mut key, &self.edits[edits], |cell| cell);
        self.tools.codec.update(&mut key, &self.planning.stencil(operator).counters);
        self.load(&key);
    }

    fn mirror(&mut self, game: &Game) -> Result<Vec<u64>, Halt> {
        let symbol = |index| {
            self.planning
                .alphabet
                .symbol(game.board().content(index))
                .expect("all that rules write has a symbol")
        };
        let board = (0..self.planning.start.len()).map(symbol).collect::<Vec<_>>();
        self.planning.meter.spend(2 * board.len())?;
        self.load(&self.tools.codec.encode(&board, &game.position.vars));
        let mut key = Vec::new();
        self.push_key(&[], &mut key);
        Ok(key)
    }

    fn estimate(&mut self) -> Option<Estimate> {
        let heuristic = self
            .heuristic
            .clone()
            .unwrap_or_else(|| self.use_heuristic(Heuristic::new(self.planning)));
        // Whoever goes on from here meets the stop.
        let _ = self.planning.meter.spend(heuristic.steps);
        heuristic.estimate(&self.layout, &self.goal)
    }

    #[inline]
    fn estimate_after(&mut self, successor: usize, _: &[u64], bound: u64) -> Option<Estimate> {
        let heuristic = self.heuristic.as_deref()?;
        let edits = &self.edits[self.successors[successor].edits.clone()];
        let Successor { operator, walk, .. } = self.successors[successor];
        if walk == 0 && heuristic.ignores(operator) {
            return Some(heuristic.of_bound(bound));
        }
        self.planning.meter.spend(heuristic.steps + edits.len()).ok()?;
        self.layout.apply(edits);
        let estimate = heuristic.estimate(&self.layout, &self.goal.after(edits));
        self.layout.revert(edits);
        estimate
    }

    fn mobility_after(&mut self, successor: usize, _: &[u64]) -> Result<u64, Halt> {
        let edits = &self.edits[self.successors[successor].edits.clone()];
        self.layout.apply(edits);
        self.operators.clear();
        let found = self.tools.matcher.find(&self.layout, &mut self.operators);
        self.layout.revert(edits);
        found?;
        Ok(self.operators.len() as u64)
    }

    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        let Some(masks) = self.masks() else {
            return spread_by_expanding(self, keys, successors);
        };
        Ok(masks.spread(keys, &mut successors.keys, &self.planning.meter)?)
    }

    #[inline]
    fn effort(&self) -> usize {
        1 + self.words() / 16
            + if self.planning.goal.is_countable() { 0 } else { self.layout.symbols().len() / 64 }
    }

    fn traits(&self) -> Traits {
        let planning = self.planning;
        Traits {
            step_cost: planning.uniform_cost().filter(|&cost| cost > 0),
            is_graded: planning.is_graded(),
            has_stencils: true,
            arrangements: self.heuristic.as_ref().and_then(|heuristic| heuristic.arrangements()),
        }
    }

    fn precompute(&mut self, depth: Precomputation, task: &Task) -> Result<bool, Exhausted> {
        let deeper = Heuristic::precomputed(self.planning, depth, task)?
            .map(|heuristic| self.use_heuristic(heuristic));
        if depth == Precomputation::Thorough {
            return Ok(deeper.is_some());
        }
        self.symmetries = symmetries(self.planning);
        self.macro_moves = MacroMoves::new(self.planning).map(Arc::new);
        self.list(self.macro_moves.iter().map(|macro_moves| macro_moves.walker).collect());
        Ok(deeper.is_some() || self.macro_moves.is_some() || !self.symmetries.is_empty())
    }
}
