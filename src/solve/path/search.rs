//! The best score of each position: by breadth-first search where all moves weigh the same, by Dijkstra's algorithm
//! where none is a gain, and otherwise by the Bellman-Ford algorithm, or in topological order if moves only go forward.

use std::cmp::Reverse;
use std::collections::VecDeque;

use radix_heap::RadixHeapMap;
use rustc_hash::FxHashMap;

use crate::engine::Move;
use crate::meter::Reservation;
use crate::solve::Task;
use crate::solve::solver::NoAnswer;

use super::compile::Rules;
use super::gave_up;
use super::memo::Memo;
use super::ranks::Rank;
use super::state::State;
use super::variables::Variables;
use super::weights::{LOW_BITS, Weights};

/// The work of a position and of a move, besides what their rules count.
const STEPS_PER_POSITION: usize = 12;
const STEPS_PER_MOVE: usize = 8;
/// It charges the meter, and may pause, after about so many steps.
const STEPS_PER_BATCH: usize = 4096;
/// It gives up with more than so many classes and places, if only one place in so many is used.
const FEW_CLASSES: usize = 64;
const FEW_PLACES: usize = 1 << 18;
const SPARSE: usize = 64;
/// Several pieces that make more classes than this move freely, and a search with a lower bound does better.
const FEW_FORMATIONS: usize = 256;
/// With more sceneries than this, a search with a lower bound may well do better.
const FEW_SCENERIES: usize = 128;
/// Rules that take more steps than this for each position, and a few passes over the board, are quicker on planes.
const MOST_STEPS_PER_VISIT: usize = 2_000;
const SPARE_STEPS_PER_CELL: usize = 4;
/// Once positions are improved so many times each, it puts them in order. After the second number, some circle of
/// moves is likely to be a gain.
const FEW_PASSES: usize = 2;
const MOST_PASSES: usize = 8;

#[derive(Clone, Copy)]
pub struct Method {
    /// Whether a move may have a negative weight.
    pub has_gains: bool,
    /// Whether the number of moves so far is part of the position, so that no plan is over the limit.
    pub counts_length: bool,
}

pub enum End {
    /// By a best plan, if the limit is left aside.
    Won(Vec<Move>),
    Exhausted {
        positions: usize,
        met_limit: bool,
    },
    /// The method does not allow for the gain that it has met.
    MetGain,
}

/// The two halves of a score, and one more than the rank that it comes from. Zeros mean that it is not reached, so the
/// system need not provide the memory of places that never are.
type Entry = [u32; 3];

enum Queue {
    InOrder(VecDeque<(i64, Rank)>),
    ByScore(RadixHeapMap<Reverse<i64>, Rank>),
    /// Every position, each after all that it leads to. They are taken from the end.
    Topological(Vec<Rank>),
}

pub struct Search<'t> {
    task: &'t Task<'t>,
    rules: &'t Rules<'t>,
    state: State<'t>,
    memo: Option<Memo<'t>>,
    /// By class and place.
    entries: Vec<Vec<Entry>>,
    queue: Queue,
    method: Method,
    stops_at_first_win: bool,
    /// If the score tells the length: the score at which the limit is reached.
    last_score: i64,
    /// The best win so far.
    best: Option<(i64, Rank)>,
    positions: usize,
    visits: usize,
    /// The steps of the rules that the moves they found do not account for.
    idle_steps: usize,
    met_limit: bool,
    memory: Reservation,
}

impl Queue {
    #[inline]
    fn push(&mut self, score: i64, rank: Rank) {
        match self {
            Self::InOrder(queue) => queue.push_back((score, rank)),
            Self::ByScore(heap) => heap.push(Reverse(score), rank),
            Self::Topological(_) => {}
        }
    }

    /// With the score that it was queued with.
    #[inline]
    fn pop(&mut self) -> Option<(Option<i64>, Rank)> {
        match self {
            Self::InOrder(queue) => queue.pop_front().map(|(score, rank)| (Some(score), rank)),
            Self::ByScore(heap) => heap.pop().map(|(score, rank)| (Some(score.0), rank)),
            Self::Topological(ranks) => ranks.pop().map(|rank| (None, rank)),
        }
    }

    fn bytes(&self) -> usize {
        let length = match self {
            Self::InOrder(queue) => queue.len(),
            Self::ByScore(heap) => heap.len(),
            Self::Topological(ranks) => ranks.len(),
        };
        2 * length * size_of::<(i64, Rank)>()
    }
}

#[inline]
fn score_of(&[low, high, _]: &Entry) -> i64 {
    (u64::from(high) << u32::BITS | u64::from(low)).cast_signed()
}

impl<'t> Search<'t> {
    pub fn new(
        task: &'t Task<'t>,
        variables: &'t Variables,
        weights: &Weights,
        rules: &'t Rules<'t>,
        method: Method,
    ) -> Result<Self, NoAnswer> {
        let area = task.puzzle.geometry().area();
        task.meter.spend(area / 4)?;
        let mut state = State::new(
            task.puzzle,
            variables,
            rules.registers,
            &weights.accumulators,
            method.counts_length,
        );
        state.hubs = (!method.has_gains).then(Default::default);
        let uniform = weights.uniform(task.ir());
        let is_in_order = method.has_gains || uniform.is_some();
        let last_score = uniform
            .filter(|&it| it > 0)
            .and_then(|weight| weight.checked_mul(task.limit().try_into().ok()?));
        Ok(Self {
            task,
            rules,
            state,
            // On a small board too few neighbourhoods are alike.
            memo: rules
                .fixed_sets
                .as_ref()
                .filter(|_| area >= task.options.patience)
                .map(|sets| Memo::new(sets, area)),
            entries: Vec::new(),
            queue: if is_in_order {
                Queue::InOrder(VecDeque::new())
            } else {
                Queue::ByScore(RadixHeapMap::new())
            },
            method,
            stops_at_first_win: weights.is_monotone() && !method.has_gains,
            last_score: last_score.unwrap_or(i64::MAX),
            best: None,
            positions: 0,
            visits: 0,
            idle_steps: 0,
            met_limit: method.counts_length,
            memory: Reservation::new(&task.meter),
        })
    }

    pub async fn run(mut self) -> Result<End, NoAnswer> {
        let start = self.state.rank();
        self.add_classes()?;
        self.improve(start, 0, start);
        let mut may_sort = self.method.has_gains;
        loop {
            self.task.set_confident(self.state.sceneries.varied <= FEW_SCENERIES).await;
            self.task.pause().await;
            let (before, end) = (self.positions, self.batch()?);
            self.task.note(self.positions - before);
            if let Some(end) = end {
                return Ok(end);
            } else if self.visits > FEW_PASSES * self.positions && std::mem::take(&mut may_sort) {
                if let Some(ranks) = self.topological_order(start).await? {
                    (self.queue, self.visits) = (Queue::Topological(ranks), 0);
                }
            } else if self.visits > MOST_PASSES * self.positions + STEPS_PER_BATCH {
                return Err(gave_up("plans may get better for ever"));
            } else if self.idle_steps
                > MOST_STEPS_PER_VISIT * (self.visits + FEW_CLASSES)
                    + self.state.board.len() * SPARE_STEPS_PER_CELL
            {
                return Err(gave_up("its moves look at much of the board"));
            }
            self.reserve()?;
        }
    }

    /// Every position in post-order, by depth-first search, unless moves can go round in a circle.
    async fn topological_order(&mut self, start: Rank) -> Result<Option<Vec<Rank>>, NoAnswer> {
        let (mut is_finished, mut order) = (FxHashMap::default(), Vec::new());
        let (mut pending, mut memory) = (vec![(start, false)], Reservation::new(&self.task.meter));
        while let Some((rank, is_leaving)) = pending.pop() {
            match is_finished.get(&rank) {
                _ if is_leaving => order.push(rank),
                Some(true) => continue,
                Some(false) => return Ok(None),
                None => {
                    self.find_successors(rank)?;
                    pending.push((rank, true));
                    pending.extend(self.state.successors.iter().map(|it| (it.0, false)));
                    memory.set(32 * is_finished.len() + 16 * pending.len())?;
                    self.task.pause().await;
                }
            }
            is_finished.insert(rank, is_leaving);
        }
        self.add_classes().map(|()| Some(order))
    }

    /// Lists the successors of the loaded position.
    #[inline]
    fn run_moves(&mut self, rank: Rank) {
        let run = |state: &mut State| _ = self.rules.moves.holds(state);
        self.state.successors.clear();
        match &mut self.memo {
            Some(memo) if memo.is_useful() => memo.expand(&mut self.state, rank, run),
            _ => run(&mut self.state),
        }
    }

    fn find_successors(&mut self, rank: Rank) -> Result<(), NoAnswer> {
        self.state.load(rank);
        self.run_moves(rank);
        let moves = STEPS_PER_MOVE * self.state.successors.len();
        self.task.meter.spend(STEPS_PER_POSITION + moves + self.state.take_steps())?;
        self.check()
    }

    fn batch(&mut self) -> Result<Option<End>, NoAnswer> {
        let mut steps = 0;
        while steps < STEPS_PER_BATCH {
            let Some((queued, rank)) = self.queue.pop() else { return self.end(steps) };
            steps += STEPS_PER_POSITION;
            let score = score_of(self.entry(rank));
            if queued.is_some_and(|it| it != score) {
                continue;
            }
            self.visits += 1;
            self.state.load(rank);
            if self.note_win(score, rank)? && self.stops_at_first_win {
                return self.end(steps);
            } else if score >= self.last_score {
                self.met_limit = true;
            } else if !self.expand(score, rank)? {
                return Ok(Some(End::MetGain));
            }
            let moves = STEPS_PER_MOVE * self.state.successors.len();
            self.idle_steps += self.state.steps.saturating_sub(2 * moves);
            steps += self.state.take_steps() + moves;
        }
        Ok(self.task.meter.spend(steps).map(|()| None)?)
    }

    /// Returns whether the loaded position wins.
    #[inline]
    fn note_win(&mut self, score: i64, rank: Rank) -> Result<bool, NoAnswer> {
        let is_won = self.rules.is_won.holds(&mut self.state);
        if is_won {
            let total = score
                .checked_add(self.rules.ending.value(&mut self.state))
                .ok_or_else(too_large)?;
            self.best = self.best.filter(|best| best.0 <= total).or(Some((total, rank)));
        }
        self.check().map(|()| is_won)
    }

    /// Returns whether the method allows for all the moves from the loaded position.
    #[inline]
    fn expand(&mut self, score: i64, rank: Rank) -> Result<bool, NoAnswer> {
        self.run_moves(rank);
        self.check()?;
        if self.entries.len() < self.state.ranks.classes() {
            self.add_classes()?;
        }
        for place in 0..self.state.successors.len() {
            let (next, weight) = self.state.successors[place];
            if weight < 0 && !self.method.has_gains {
                return Ok(false);
            }
            self.improve(next, score.checked_add(weight).ok_or_else(too_large)?, rank);
        }
        Ok(true)
    }

    #[inline]
    fn check(&self) -> Result<(), NoAnswer> {
        if self.state.has_failed {
            Err(gave_up("the positions are too varied for it, or a rule may fail to evaluate"))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn entry(&mut self, rank: Rank) -> &mut Entry {
        let (class, place) = self.state.ranks.split(rank);
        &mut self.entries[class][place]
    }

    #[inline(always)]
    fn improve(&mut self, rank: Rank, score: i64, parent: Rank) {
        let entry = self.entry(rank);
        let is_new = entry[2] == 0;
        if is_new || score < score_of(entry) {
            *entry = [score as u32, (score >> u32::BITS) as u32, parent + 1];
            self.positions += usize::from(is_new);
            self.queue.push(score, rank);
        }
    }

    #[inline(never)]
    fn add_classes(&mut self) -> Result<(), NoAnswer> {
        let (classes, places) = (self.state.ranks.classes(), self.state.ranks.places);
        let is_sparse =
            classes > FEW_CLASSES && classes * places > FEW_PLACES.max(SPARSE * self.positions);
        let has_loose_pieces = self.state.pieces.cells().len() > 1
            && classes > FEW_FORMATIONS
            && self.stops_at_first_win;
        if is_sparse || has_loose_pieces {
            return Err(gave_up("the positions are too varied for it"));
        }
        self.reserve()?;
        self.state.sceneries.steps += (classes - self.entries.len()) * (40 + places / 8);
        self.entries.resize_with(classes, || vec![[0; 3]; places]);
        Ok(())
    }

    fn reserve(&mut self) -> Result<(), NoAnswer> {
        const BYTES_PER_CLASS: usize = 128;
        let State { ranks, sceneries, hubs, .. } = &self.state;
        let classes = ranks.classes() * (ranks.places * size_of::<Entry>() + BYTES_PER_CLASS);

        let hubs = hubs.as_ref().map_or(0, |it| BYTES_PER_CLASS * it.len());
        Ok(self.memory.set(
            classes
                + sceneries.bytes
                + hubs
                + self.memo.as_ref().map_or(0, Memo::bytes)
                + self.queue.bytes(),
        )?)
    }

    fn end(&mut self, steps: usize) -> Result<Option<End>, NoAnswer> {
        self.task.meter.spend(steps)?;
        // No sum of the second objective along a best way may have spilled into the first.
        if self.state.most_second.saturating_mul(self.positions as u64 + 1) >= 1 << (LOW_BITS - 1) {
            return Err(too_large());
        }
        Ok(Some(match self.best {
            Some((_, last)) => End::Won(self.plan(last)?),
            None => End::Exhausted { positions: self.positions, met_limit: self.met_limit },
        }))
    }

    fn plan(&mut self, last: Rank) -> Result<Vec<Move>, NoAnswer> {
        let parent = |&rank: &Rank| Some(self.entry(rank)[2] - 1).filter(|&it| it != rank);
        let ranks = Vec::from_iter(std::iter::successors(Some(last), parent));
        let _memory = self.task.reserve_plan(ranks.len())?;
        let mut plan = Vec::with_capacity(ranks.len());
        (self.memo, self.state.hubs, self.state.moves) = (None, None, Some(Vec::new()));
        for &[next, rank] in ranks.array_windows().rev() {
            self.find_successors(rank)?;
            let moves = self
                .state
                .successors
                .iter()
                .zip(self.state.moves.iter_mut().flat_map(|it| it.drain(..)));
            plan.extend(
                moves.filter(|(it, _)| it.0 == next).min_by_key(|(it, _)| it.1).map(|it| it.1),
            );
        }
        Ok(plan)
    }
}

fn too_large() -> NoAnswer {
    gave_up("the objectives are too large for it")
}
