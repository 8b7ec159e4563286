//! The positions of a compiled puzzle.

use std::sync::Arc;

use crate::analysis::{Compiled, Edit, Layout, Matcher, Placement, SymbolSet, symmetries};
use crate::engine::{Game, Move};
use crate::solve::Task;
use crate::solve::task::Exhausted;

use super::codec::Codec;
use super::heuristic::Heuristic;
use super::masks::Masks;
use super::scorecard::Scorecard;
use super::space::{Estimate, Halt, Space, Successors, Traits, spread_by_expanding};

/// The most words in the keys of one position's successors.
const MAX_SUCCESSOR_WORDS: usize = 1 << 25;

#[derive(Clone)]
pub struct StencilSpace<'c> {
    compiled: &'c Compiled<'c>,
    tools: Arc<Tools<'c>>,
    heuristic: Option<Arc<Heuristic>>,
    /// Positions that these take to one another share a key: the least of theirs.
    symmetries: Vec<Vec<u32>>,

    layout: Layout,
    key: Vec<u64>,
    /// The key of the loaded position under each symmetry.
    images: Vec<u64>,
    goal: Scorecard<'c>,
    safe: Option<Scorecard<'c>>,
    /// Judges what the compiled goal leaves out.
    referee: Option<Game<'c>>,

    /// The moves of the last expansion, and where each one's edits end.
    moves: Vec<Placement>,
    ends: Vec<usize>,
    edits: Vec<Edit>,
    scratch: Vec<Placement>,
}

struct Tools<'c> {
    matcher: Matcher<'c>,
    codec: Codec,
    masks: Option<Masks>,
}

impl<'c> StencilSpace<'c> {
    /// Unless the rules do not compile, or need more than a board to say what is legal.
    pub fn new(task: &'c Task<'c>) -> Option<Self> {
        let model = &task.puzzle.model;
        let compiled = task.compiled().ok().filter(|compiled| compiled.safe.is_countable())?;
        if model.actions.iter().any(|action| action.once.is_some()) {
            return None;
        }
        let (matcher, codec) = (Matcher::new(compiled), Codec::new(compiled));
        Some(Self {
            compiled,
            heuristic: None,
            symmetries: Vec::new(),
            layout: Layout::new(&compiled.start, matcher.listed),
            key: codec.encode(&compiled.start, |cell| cell),
            images: Vec::new(),
            goal: Scorecard::new(&compiled.goal, &compiled.start),
            safe: (!model.nevers.is_empty())
                .then(|| Scorecard::new(&compiled.safe, &compiled.start)),
            referee: (!compiled.goal.is_countable()).then(|| Game::new(task.puzzle)),
            tools: Arc::new(Tools { masks: Masks::new(compiled, &codec), matcher, codec }),
            moves: Vec::new(),
            ends: Vec::new(),
            edits: Vec::new(),
            scratch: Vec::new(),
        })
    }

    fn edits_of(&self, successor: usize) -> std::ops::Range<usize> {
        self.ends[successor]..self.ends[successor + 1]
    }

    fn use_heuristic(&mut self, heuristic: Heuristic) -> Arc<Heuristic> {
        self.layout =
            Layout::new(self.layout.symbols(), self.tools.matcher.listed | heuristic.listed);
        self.heuristic.insert(Arc::new(heuristic)).clone()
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
        self.load(&self.tools.codec.encode(&self.compiled.start, |cell| cell));
        let mut key = Vec::new();
        self.push_key(&[], &mut key);
        key
    }

    fn load(&mut self, key: &[u64]) {
        let Self { tools, layout, goal, safe, .. } = self;
        tools.codec.differences(&self.key, key, |index, new| {
            let edit = Edit { index, old: layout.set(index, new), new };
            goal.record(edit);
            safe.iter_mut().for_each(|safe| safe.record(edit));
        });
        self.key.iter_mut().zip(key).for_each(|(own, word)| *own = *word);
        self.images.clear();
        for symmetry in &self.symmetries {
            self.images
                .extend(tools.codec.encode(layout.symbols(), |cell| symmetry[cell as usize]));
        }
    }

    #[inline]
    fn is_won(&mut self) -> Result<bool, Halt> {
        let (true, Some(referee)) = (self.goal.is_clean(), &mut self.referee) else {
            return Ok(self.goal.is_clean());
        };
        for (index, &symbol) in self.layout.symbols().iter().enumerate() {
            referee.position.write(index, self.compiled.alphabet.content(symbol));
        }
        referee.forget_history();
        Ok(referee.is_won()?)
    }

    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt> {
        self.scratch.clear();
        self.tools.matcher.find(&self.layout, &mut self.scratch);
        if self.scratch.len() * self.words() > MAX_SUCCESSOR_WORDS {
            return Err(Exhausted::Memory.into());
        }
        self.moves.clear();
        self.edits.clear();
        self.ends.clear();
        self.ends.push(0);
        for at in 0..self.scratch.len() {
            let (placement, start) = (self.scratch[at], self.edits.len());
            self.compiled.edits(placement, self.layout.symbols(), &mut self.edits);
            let edits = &self.edits[start..];
            if edits.is_empty()
                || self.safe.as_ref().is_some_and(|safe| !safe.after(edits).is_clean())
            {
                self.edits.truncate(start);
                continue;
            }
            self.push_key(edits, &mut successors.keys);
            successors.costs.push(self.compiled.stencil(placement).cost);
            self.moves.push(placement);
            self.ends.push(self.edits.len());
        }
        Ok(())
    }

    fn follow(&mut self, successor: usize) -> Move {
        let mut key = self.key.clone();
        self.tools.codec.edit(&mut key, &self.edits[self.edits_of(successor)], |cell| cell);
        self.load(&key);
        self.compiled.to_move(self.moves[successor])
    }

    fn estimate(&mut self) -> Option<Estimate> {
        let heuristic = self
            .heuristic
            .clone()
            .unwrap_or_else(|| self.use_heuristic(Heuristic::new(self.compiled)));
        heuristic.estimate(&self.layout, &self.goal)
    }

    #[inline]
    fn estimate_after(&mut self, successor: usize, bound: u64) -> Option<Estimate> {
        let (heuristic, edits) =
            (self.heuristic.as_deref()?, &self.edits[self.edits_of(successor)]);
        if heuristic.ignores(self.moves[successor]) {
            return Some(heuristic.of_bound(bound));
        }
        self.layout.apply(edits);
        let estimate = heuristic.estimate(&self.layout, &self.goal.after(edits));
        self.layout.revert(edits);
        estimate
    }

    fn mobility_after(&mut self, successor: usize) -> u64 {
        let edits = &self.edits[self.edits_of(successor)];
        self.layout.apply(edits);
        self.scratch.clear();
        self.tools.matcher.find(&self.layout, &mut self.scratch);
        self.layout.revert(edits);
        self.scratch.len() as u64
    }

    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        let Some(masks) = &self.tools.masks else {
            return spread_by_expanding(self, keys, successors);
        };
        masks.spread(keys, &mut successors.keys);
        Ok(())
    }

    #[inline]
    fn effort(&self) -> usize {
        1 + self.words() / 16
            + self.referee.as_ref().map_or(0, |_| self.layout.symbols().len() / 64)
    }

    fn traits(&self) -> Traits {
        let compiled = self.compiled;
        let grades = |symbol| {
            let gain = compiled
                .stencils
                .first()
                .map_or(0, |stencil| *stencil.gain(SymbolSet::of(symbol)).start());
            gain != 0
                && compiled
                    .stencils
                    .iter()
                    .all(|stencil| stencil.gain(SymbolSet::of(symbol)) == (gain..=gain))
        };
        Traits {
            step_cost: compiled.uniform_cost().filter(|&cost| cost > 0),
            is_graded: compiled.live.iter().any(grades),
            is_well_informed: self
                .heuristic
                .as_ref()
                .is_some_and(|heuristic| heuristic.has_patterns()),
        }
    }

    fn study(&mut self, task: &Task) -> Result<bool, Exhausted> {
        let deeper =
            Heuristic::studied(self.compiled, task)?.map(|heuristic| self.use_heuristic(heuristic));
        self.symmetries = symmetries(self.compiled);
        Ok(deeper.is_some() || !self.symmetries.is_empty())
    }

    fn fork(&self) -> Option<Self> {
        Some(self.clone())
    }
}
