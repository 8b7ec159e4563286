//! The positions of a compiled puzzle.

use std::sync::{Arc, OnceLock};

use crate::analysis::{Compiled, Edit, Layout, Matcher, Placement, SymbolSet, Vars, symmetries};
use crate::engine::{Game, Move};
use crate::meter::Exhausted;
use crate::program::Program;
use crate::solve::Task;

use super::codec::Codec;
use super::heuristic::Heuristic;
use super::macro_moves::{MacroMoves, Walks};
use super::masks::Masks;
use super::residue::Residue;
use super::scorecard::Scorecard;
use super::space::{Estimate, Halt, Space, Study, Successors, Traits, spread_by_expanding};

/// So many words for the successors at hand are not worth charging for.
const FEW_WORDS: usize = 1 << 14;
/// The work at each cell that a walker can get to.
const STEPS_PER_WALK: usize = 10;

#[derive(Clone)]
pub struct StencilSpace<'c> {
    compiled: &'c Compiled<'c>,
    tools: Arc<Tools<'c>>,

    heuristic: Option<Arc<Heuristic>>,
    /// Positions that these take to one another share a key: the least of theirs.
    symmetries: Vec<Vec<u32>>,
    macro_moves: Option<Arc<MacroMoves>>,

    layout: Layout,
    key: Vec<u64>,
    /// The key of the loaded position under each symmetry.
    images: Vec<u64>,
    goal: Scorecard<'c>,
    safe: Option<Scorecard<'c>>,
    residue: Option<Residue<'c>>,

    /// The successors of the last expansion, with all their edits.
    successors: Vec<Successor>,
    edits: Vec<Edit>,
    walks: Walks,
    placements: Vec<Placement>,
}

#[derive(Clone)]
struct Successor {
    placement: Placement,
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
        compiled: &'c Compiled<'c>,
        codec: Codec,
        program: Option<&'c Program<'c>>,
    ) -> Result<Self, Exhausted> {
        let (model, matcher) = (&compiled.puzzle.model, Matcher::new(compiled)?);
        let space = Self {
            compiled,

            heuristic: None,
            symmetries: Vec::new(),
            layout: compiled.layout(matcher.listed),
            key: codec.encode(&compiled.start, &compiled.puzzle.start.vars),
            images: Vec::new(),
            goal: Scorecard::new(&compiled.goal, &compiled.start),
            safe: (!model.nevers.is_empty())
                .then(|| Scorecard::new(&compiled.safe, &compiled.start)),
            residue: program.map(|program| Residue::new(compiled, program)),
            tools: Arc::new(Tools { masks: OnceLock::new(), matcher, codec }),
            macro_moves: None,
            successors: Vec::new(),
            edits: Vec::new(),
            walks: Walks::default(),
            placements: Vec::new(),
        };
        compiled.meter.look().map(|()| space)
    }

    pub fn has_masks(&self) -> bool {
        self.masks().is_some()
    }

    fn masks(&self) -> Option<&Masks> {
        self.tools.masks.get_or_init(|| Masks::new(self.compiled, &self.tools.codec)).as_ref()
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
        let Self { compiled, layout, successors, edits, safe: Some(safe), residue, .. } = self
        else {
            return Ok(());
        };
        let (mut residue, mut kept) =
            (residue.as_mut().filter(|_| !compiled.safe.is_countable()), 0);
        for place in 0..successors.len() {
            let (edits, mut vars) =
                (&edits[successors[place].edits.clone()], Vars::from_slice(&layout.vars));
            compiled.stencil(successors[place].placement).update(&mut vars);
            if safe.after(edits).is_clean()
                && residue.as_mut().map_or(Ok(true), |it| it.is_safe_after(edits, &vars))?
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
        let Self { compiled, layout, successors, edits, placements, .. } = self;
        successors.clear();
        edits.clear();
        if let Some(macro_moves) = &self.macro_moves {
            let start = layout.cells(macro_moves.walker)[0];
            macro_moves.find(
                layout.symbols(),
                start,
                &mut self.walks,
                |placement, walk, moves, own| {
                    let cost = moves * compiled.stencil(placement).cost;
                    successors.push(Successor {
                        placement,
                        walk,
                        cost,
                        edits: edits.len()..edits.len() + own.len(),
                    });
                    edits.extend(own.iter().copied());
                },
            );
            return compiled.meter.spend(STEPS_PER_WALK * self.walks.len());
        }
        placements.clear();
        self.tools.matcher.find(layout, placements)?;
        for &placement in placements.iter() {
            let start = edits.len();
            compiled.edits(placement, layout.symbols(), edits);
            if edits.len() > FEW_WORDS {
                compiled.meter.spend(edits.len() - start)?;
                compiled.meter.hold(size_of_val(edits.as_slice()))?;
            }
            let stencil = compiled.stencil(placement);
            if edits.len() > start || !stencil.counters.is_empty() {
                successors.push(Successor {
                    placement,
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
        self.load(&self.tools.codec.encode(&self.compiled.start, &self.compiled.puzzle.start.vars));
        let mut key = Vec::new();
        self.push_key(&[], &mut key);
        key
    }

    fn load(&mut self, key: &[u64]) {
        let Self { compiled, tools, layout, goal, safe, residue, .. } = self;
        let mut changes = 0;
        tools.codec.differences(&self.key, key, |index, new| {
            let edit = Edit { index, old: layout.set(index, new), new };
            changes += 1;
            goal.record(edit);
            safe.iter_mut().for_each(|safe| safe.record(edit));
            residue.iter_mut().for_each(|residue| residue.write(index, new));
        });
        // Whoever reads the position next meets the stop.
        let _ = compiled.meter.spend(changes + 16 * key.len() * self.symmetries.len());
        tools.codec.read_vars(key, &mut layout.vars);
        self.key.iter_mut().zip(key).for_each(|(own, word)| *own = *word);
        self.images.clear();
        self.images.resize(self.symmetries.len() * key.len(), 0);
        for (at, symmetry) in self.symmetries.iter().enumerate() {
            tools.codec.turn(key, symmetry, &mut self.images[at * key.len()..]);
        }
    }

    #[inline]
    fn is_won(&mut self) -> Result<bool, Halt> {
        match &mut self.residue {
            Some(residue) if self.goal.is_clean() && !self.compiled.goal.is_countable() => {
                residue.is_won(&self.layout.vars)
            }
            _ => Ok(self.goal.is_clean()),
        }
    }

    fn expand(&mut self, found: &mut Successors) -> Result<(), Halt> {
        self.find_successors()?;
        let (meter, words) = (&self.compiled.meter, self.words());
        let total = found.keys.len() + self.successors.len() * words;
        let _keys = (total > FEW_WORDS).then(|| meter.hold(8 * total)).transpose()?;
        for successor in &self.successors {
            meter.spend((successor.edits.len() + words / 4) * (1 + self.symmetries.len()))?;
            self.push_key(&self.edits[successor.edits.clone()], &mut found.keys);
            let key = found.keys.len() - self.words()..;
            self.tools
                .codec
                .update(&mut found.keys[key], &self.compiled.stencil(successor.placement).counters);
            found.costs.push(successor.cost);
        }
        Ok(())
    }

    fn follow(&mut self, _: &Successors, successor: usize, plan: &mut Vec<Move>) {
        let Successor { placement, walk, edits, .. } = self.successors[successor].clone();
        if let Some(macro_moves) = &self.macro_moves {
            plan.extend(
                macro_moves
                    .walk(&self.walks, walk)
                    .into_iter()
                    .map(|step| self.compiled.to_move(step)),
            );
        }
        plan.push(self.compiled.to_move(placement));
        let mut key = smallvec::SmallVec::<[u64; 4]>::from_slice(&self.key);
        self.tools.codec.edit(&mut key, &self.edits[edits], |cell| cell);
        self.tools.codec.update(&mut key, &self.compiled.stencil(placement).counters);
        self.load(&key);
    }

    fn mirror(&mut self, game: &Game) -> Result<Vec<u64>, Halt> {
        let symbol = |index| {
            self.compiled
                .alphabet
                .symbol(game.board().content(index))
                .expect("all that rules write has a symbol")
        };
        let board = (0..self.compiled.start.len()).map(symbol).collect::<Vec<_>>();
        self.compiled.meter.spend(2 * board.len())?;
        self.load(&self.tools.codec.encode(&board, &game.position.vars));
        let mut key = Vec::new();
        self.push_key(&[], &mut key);
        Ok(key)
    }

    fn estimate(&mut self) -> Option<Estimate> {
        let heuristic = self
            .heuristic
            .clone()
            .unwrap_or_else(|| self.use_heuristic(Heuristic::new(self.compiled)));
        // Whoever goes on from here meets the stop.
        let _ = self.compiled.meter.spend(heuristic.steps);
        heuristic.estimate(&self.layout, &self.goal)
    }

    #[inline]
    fn estimate_after(&mut self, successor: usize, _: &[u64], bound: u64) -> Option<Estimate> {
        let heuristic = self.heuristic.as_deref()?;
        let edits = &self.edits[self.successors[successor].edits.clone()];
        let Successor { placement, walk, .. } = self.successors[successor];
        if walk == 0 && heuristic.ignores(placement) {
            return Some(heuristic.of_bound(bound));
        }
        self.compiled.meter.spend(heuristic.steps + edits.len()).ok()?;
        self.layout.apply(edits);
        let estimate = heuristic.estimate(&self.layout, &self.goal.after(edits));
        self.layout.revert(edits);
        estimate
    }

    fn mobility_after(&mut self, successor: usize, _: &[u64]) -> Result<u64, Halt> {
        let edits = &self.edits[self.successors[successor].edits.clone()];
        self.layout.apply(edits);
        self.placements.clear();
        let found = self.tools.matcher.find(&self.layout, &mut self.placements);
        self.layout.revert(edits);
        found?;
        Ok(self.placements.len() as u64)
    }

    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        let Some(masks) = self.masks() else {
            return spread_by_expanding(self, keys, successors);
        };
        Ok(masks.spread(keys, &mut successors.keys, &self.compiled.meter)?)
    }

    #[inline]
    fn effort(&self) -> usize {
        1 + self.words() / 16
            + if self.compiled.goal.is_countable() { 0 } else { self.layout.symbols().len() / 64 }
    }

    fn traits(&self) -> Traits {
        let compiled = self.compiled;
        Traits {
            step_cost: compiled.uniform_cost().filter(|&cost| cost > 0),
            is_graded: compiled.is_graded(),
            has_stencils: true,
            arrangements: self.heuristic.as_ref().and_then(|heuristic| heuristic.arrangements()),
        }
    }

    fn study(&mut self, depth: Study, task: &Task) -> Result<bool, Exhausted> {
        let deeper = Heuristic::studied(self.compiled, depth, task)?
            .map(|heuristic| self.use_heuristic(heuristic));
        if depth == Study::Thorough {
            return Ok(deeper.is_some());
        }
        self.symmetries = symmetries(self.compiled);
        self.macro_moves = MacroMoves::new(self.compiled).map(Arc::new);
        self.list(self.macro_moves.iter().map(|macro_moves| macro_moves.walker).collect());
        Ok(deeper.is_some() || self.macro_moves.is_some() || !self.symmetries.is_empty())
    }
}
