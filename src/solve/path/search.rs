//! The best score of each position: by breadth-first search where all moves weigh the same, by Dijkstra's algorithm
//! where none is a gain, and otherwise by the Bellman-Ford algorithm, or in one sweep or in topological order if moves only go forward.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Move;
use crate::meter::Reservation;
use crate::solve::Task;
use crate::solve::solver::NoAnswer;

use super::compile::Rules;
use super::frontier::{Frontier, Queue};
use super::hazard::Timeline;
use super::looks::Looks;
use super::memo::Memo;
use super::order::Orders;
use super::ranks::Rank;
use super::resources::Dominance;
use super::state::State;
use super::trail::Trail;
use super::variables::Variables;
use super::weights::{LOW_BITS, Weights};
use super::{Abstraction, gave_up};

/// The work of a position and of a move, besides what their rules count.
const STEPS_PER_POSITION: usize = 12;
const STEPS_PER_MOVE: usize = 8;
/// The work of a new class, and the bytes of its memory that count as one more step.
const STEPS_PER_CLASS: usize = 40;
const BYTES_PER_STEP: usize = 96;
/// It charges the meter, and may pause, after about so many steps.
const STEPS_PER_BATCH: usize = 4096;
/// It gives up with more than so many classes and bytes for them, if that is more than so many bytes for each position.
const FEW_CLASSES: usize = 64;
const FEW_BYTES: usize = 3 << 20;
const SPARSE: usize = 768;
/// Several pieces that make more classes than this move freely, and a search with a lower bound may well do better.
/// It goes on only by layers, and with so few pieces that it can hope to look at all their positions.
const FEW_FORMATIONS: usize = 256;
const MOST_LOOSE_PIECES: usize = 2;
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
    /// The orders of the cells in which no move is known to go back. With gains, it sweeps the board in the first.
    pub orders: Orders,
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
    /// A move goes back in the order of the sweep, and only these are left.
    WentBack(Orders),
}

pub struct Search<'t> {
    task: &'t Task<'t>,
    rules: &'t Rules<'t>,
    state: State<'t>,
    memo: Option<Memo>,
    dominance: Option<Dominance>,
    /// If there is a hazard: its timeline, how many moves have been made on it, and their score.
    timeline: Option<Timeline<'t>>,
    time: (usize, i64),
    start: Rank,
    frontier: Frontier,
    method: Method,
    stops_at_first_win: bool,
    is_bottleneck: bool,
    has_loose_pieces: bool,
    /// If the score tells the length: the score at which the limit is reached.
    last_score: i64,
    /// The best win so far.
    best: Option<(i64, Rank)>,
    visits: usize,
    /// The steps of the rules that the moves they found do not account for.
    idle_steps: usize,
    met_limit: bool,
    memory: Reservation,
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
        let Abstraction { hazard, trail } = rules.abstraction;
        let (uniform, start) = (weights.uniform(task.ir()), state.rank());
        state.shortcuts.are_on = !method.has_gains && trail.is_none();
        (state.hazard, state.trail) = (hazard.map(|it| it.tile), trail);
        if state.has_anchor() && (method.has_gains || trail == Some(Trail::Behind)) {
            state.orders = method.orders;
        }
        let sweep = state.orders.first().map(|order| (order, state.geometry));
        let frontier = match uniform {
            _ if method.has_gains => {
                Frontier::scores(start, Queue::InOrder(Default::default()), sweep)
            }
            Some(_) => Frontier::layers(),
            None => Frontier::scores(start, Queue::ByScore(Default::default()), None),
        };
        let looks = |sets| Looks::new(task.puzzle, variables, sets, hazard.is_some());
        let looks = rules.fixed_sets.as_deref().and_then(looks);
        state.has_exact_looks = looks.as_ref().is_none_or(|it| it.is_exact);
        let last_score = uniform
            .filter(|&it| it > 0)
            .and_then(|weight| weight.checked_mul(task.limit().try_into().ok()?));
        Ok(Self {
            task,
            rules,
            dominance: (!method.has_gains && area >= task.options.patience)
                .then(|| Dominance::of(task, &state.ranks))
                .flatten(),
            method: Method { orders: state.orders, ..method },
            state,
            memo: looks.map(|it| Memo::new(it, task.puzzle.geometry())),
            timeline: hazard.map(|it| Timeline::new(task, variables, it)),
            time: (0, 0),
            start,
            frontier,
            stops_at_first_win: weights.is_monotone() && !method.has_gains,
            last_score: last_score.unwrap_or(i64::MAX),
            is_bottleneck: weights.is_bottleneck,
            has_loose_pieces: false,
            best: None,
            visits: 0,
            idle_steps: 0,
            met_limit: method.counts_length,
            memory: Reservation::new(&task.meter),
        })
    }

    pub async fn run(mut self) -> Result<End, NoAnswer> {
        self.add_classes()?;
        self.frontier.offer(&self.state.ranks, self.start, 0);
        let mut may_sort = self.method.has_gains;
        loop {
            let is_simple = self.state.sceneries.varied <= FEW_SCENERIES && !self.has_loose_pieces;
            self.task.set_confident(is_simple).await;
            self.task.pause().await;
            let (before, end) = (self.frontier.positions(), self.batch()?);
            let positions = self.frontier.positions();
            self.task.note(positions - before);
            if let Some(end) = self.change_of_order()?.or(end) {
                return Ok(end);
            } else if self.visits > FEW_PASSES * positions && std::mem::take(&mut may_sort) {
                if let Some(ranks) = self.topological_order().await? {
                    self.frontier.reorder(Queue::Topological(ranks));
                    self.visits = 0;
                }
            } else if self.visits > MOST_PASSES * positions + STEPS_PER_BATCH {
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

    /// All that the search has found is void if it has seen a trail that it had forgotten.
    fn change_of_order(&self) -> Result<Option<End>, NoAnswer> {
        let orders = self.state.orders;
        if orders == Orders::NONE && self.state.trail == Some(Trail::Behind) {
            return Err(gave_up("the piece can come back to what it has changed"));
        }
        let is_changed = self.method.has_gains && orders.first() != self.method.orders.first();
        Ok(is_changed.then_some(End::WentBack(orders)))
    }

    /// Every position in post-order, by depth-first search, unless moves can go round in a circle.
    async fn topological_order(&mut self) -> Result<Option<Vec<Rank>>, NoAnswer> {
        let (mut is_finished, mut order) = (FxHashMap::default(), Vec::new());
        let (mut pending, mut memory) =
            (vec![(self.start, false)], Reservation::new(&self.task.meter));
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

    /// Lists the successors of a position if the memo knows them. It knows of no position that wins, unless the goal is anchored.
    #[inline(always)]
    fn recall(&mut self, rank: Rank) -> bool {
        let Some(memo) = &mut self.memo else { return false };
        memo.recall(rank, self.state.anchor(rank), &mut self.state.successors)
    }

    /// Lists the successors of the loaded position.
    #[inline(always)]
    fn run_moves(&mut self) -> Result<(), NoAnswer> {
        self.state.successors.clear();
        self.rules.moves.holds(&mut self.state);
        self.check()
    }

    fn find_successors(&mut self, rank: Rank) -> Result<(), NoAnswer> {
        if !self.recall(rank) {
            self.state.load(rank);
            self.run_moves()?;
        }
        let moves = STEPS_PER_MOVE * self.state.successors.len();
        Ok(self.task.meter.spend(STEPS_PER_POSITION + moves + self.state.take_steps())?)
    }

    fn batch(&mut self) -> Result<Option<End>, NoAnswer> {
        let mut steps = 0;
        while steps < STEPS_PER_BATCH {
            let Some((score, rank)) = self.frontier.take(&self.state.ranks) else {
                return self.end(steps);
            };
            if let Some(dominance) = &mut self.dominance {
                if dominance.is_dominated(&self.state.ranks, rank) {
                    steps += 1;
                    continue;
                }
                dominance.take(&self.state.ranks, rank);
            }
            self.visits += 1;
            if self.timeline.is_some() && score != self.time.1 {
                self.time = (self.time.0 + 1, score);
                self.spread_hazard(self.time.0 - 1)?;
            }
            let is_recalled = self.recall(rank);
            if (!is_recalled || self.rules.is_goal_anchored)
                && self.note_win(score, rank, is_recalled)?
                && self.stops_at_first_win
            {
                return self.end(steps);
            } else if score >= self.last_score {
                (self.met_limit, self.state.trace) = (true, None);
                self.state.successors.clear();
            } else if !is_recalled {
                self.expand(rank)?;
            }
            for &(next, weight) in &self.state.successors {
                if weight < 0 && !self.method.has_gains {
                    return Ok(Some(End::MetGain));
                }
                let score = if self.is_bottleneck {
                    score.max(weight)
                } else {
                    score.checked_add(weight).ok_or_else(too_large)?
                };
                let ranks = &self.state.ranks;
                if self.dominance.as_ref().is_none_or(|it| !it.is_dominated(ranks, next)) {
                    self.frontier.offer(ranks, next, score);
                }
            }
            let moves = STEPS_PER_MOVE * self.state.successors.len();
            self.idle_steps += self.state.steps.saturating_sub(2 * moves);
            steps += STEPS_PER_POSITION + self.state.take_steps() + moves;
        }
        Ok(self.task.meter.spend(steps).map(|()| None)?)
    }

    /// Lets the hazard, if there is one, spread as it does after the move in this place.
    #[inline(never)]
    fn spread_hazard(&mut self, place: usize) -> Result<(), NoAnswer> {
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        let cells =
            timeline.taken_after(place).ok_or_else(|| gave_up("a rule fails to evaluate"))?;
        self.state.spread_hazard(cells);
        self.memo.iter_mut().for_each(|memo| memo.looks.turn_to_twins(cells));
        Ok(())
    }

    /// Whether the move to the loaded position was legal, now that the hazard has spread.
    #[inline(always)]
    fn is_legal(&mut self) -> bool {
        self.timeline.is_none() || self.time.0 == 0 || self.rules.is_safe.holds(&mut self.state)
    }

    /// Loads a position, and returns whether it wins. The memo learns what the goal reads along with the moves.
    #[inline]
    fn note_win(&mut self, score: i64, rank: Rank, is_recalled: bool) -> Result<bool, NoAnswer> {
        self.state.load(rank);
        let anchored =
            self.rules.is_goal_anchored.then(|| self.rules.is_won.holds(&mut self.state));
        // No `never` is tested at the start, so it is like no other position.
        if !is_recalled && self.memo.is_some() && self.state.has_anchor() && rank != self.start {
            self.state.start_trace();
        }
        let is_won =
            anchored.unwrap_or_else(|| self.state.scope(|state| self.rules.is_won.holds(state)));
        // Only positions that do not meet the goal are learnt.
        self.state.trace.take_if(|_| is_won);
        let is_won = self.state.is_astray || is_won && self.is_legal();
        if is_won {
            let total = score
                .checked_add(self.rules.ending.value(&mut self.state))
                .ok_or_else(too_large)?;
            self.best = self.best.filter(|best| best.0 <= total).or(Some((total, rank)));
        }
        self.check().map(|()| is_won)
    }

    /// Runs the moves of the loaded position, for the memo to learn from.
    #[inline]
    fn expand(&mut self, rank: Rank) -> Result<(), NoAnswer> {
        if !self.state.is_astray && self.is_legal() {
            self.run_moves()?
        } else {
            self.state.successors.clear()
        }
        if self.method.has_gains && self.state.trail.is_none() && self.state.orders != Orders::NONE
        {
            self.state.note_steps(rank);
        }
        if let Some(memo) = self.memo.as_mut().filter(|_| self.state.has_anchor()) {
            memo.learn(rank, self.state.anchor(rank), self.state.trace.take().as_deref());
            self.memo.take_if(|memo| !memo.is_useful());
        }
        if self.frontier.classes() < self.state.ranks.classes() {
            self.add_classes()
        } else {
            Ok(())
        }
    }

    #[inline]
    fn check(&self) -> Result<(), NoAnswer> {
        match self.state.has_failed {
            false => Ok(()),
            true if self.state.sceneries.is_full() => Err(gave_up(
                "the board changes in too many ways; if a piece need only pass over some tile, make that a mark",
            )),
            true => Err(gave_up(
                "there are too many pieces, or a rule takes too long or may fail to evaluate",
            )),
        }
    }

    #[inline(never)]
    fn add_classes(&mut self) -> Result<(), NoAnswer> {
        let classes = self.state.ranks.classes();
        let (bytes, pieces) =
            (self.frontier.class_bytes(&self.state.ranks), self.state.pieces.cells().len());
        let is_sparse = classes > FEW_CLASSES
            && classes * bytes > FEW_BYTES.max(SPARSE * self.frontier.positions());
        self.has_loose_pieces |= pieces > 1 && classes > FEW_FORMATIONS && self.stops_at_first_win;
        let may_finish =
            pieces <= MOST_LOOSE_PIECES && matches!(self.frontier, Frontier::Layers(_));
        if is_sparse || self.has_loose_pieces && !may_finish {
            return Err(gave_up("the positions are too varied for it"));
        }
        self.reserve()?;
        self.state.sceneries.steps +=
            (classes - self.frontier.classes()) * (STEPS_PER_CLASS + bytes / BYTES_PER_STEP);
        self.frontier.grow(&self.state.ranks);
        self.dominance.iter_mut().for_each(|it| it.grow(&self.state.ranks));
        Ok(())
    }

    fn reserve(&mut self) -> Result<(), NoAnswer> {
        const BYTES_PER_CLASS: usize = 128;
        let State { ranks, sceneries, shortcuts, board, .. } = &self.state;
        let classes = ranks.classes() * (self.frontier.class_bytes(ranks) + BYTES_PER_CLASS);

        Ok(self.memory.set(
            classes
                + sceneries.bytes
                + shortcuts.bytes(board.len())
                + self.memo.as_ref().map_or(0, Memo::bytes)
                + self.timeline.as_ref().map_or(0, Timeline::bytes)
                + self.dominance.as_ref().map_or(0, Dominance::bytes)
                + self.frontier.queue_bytes(),
        )?)
    }

    fn end(&mut self, steps: usize) -> Result<Option<End>, NoAnswer> {
        self.task.meter.spend(steps)?;
        let positions = self.frontier.positions();
        // No sum of the second objective along a best way may have spilled into the first.
        if self.state.most_second.saturating_mul(positions as u64 + 1) >= 1 << (LOW_BITS - 1) {
            return Err(too_large());
        }
        Ok(Some(match self.best {
            Some((_, last)) => End::Won(self.plan(last)?),
            None => End::Exhausted { positions, met_limit: self.met_limit },
        }))
    }

    fn plan(&mut self, last: Rank) -> Result<Vec<Move>, NoAnswer> {
        let ranks = self.frontier.way_back(&self.state.ranks, last);
        let _memory = self.task.reserve_plan(ranks.len())?;
        // On a cell that the piece has trodden, a move may cost more than the search has reckoned.
        let cells = ranks.iter().skip(1).map(|&rank| self.state.anchor(rank));
        if matches!(self.state.trail, Some(Trail::Trodden(_))) && !cells.dedup().all_unique() {
            return Err(gave_up("the piece comes back to what it has changed"));
        }
        let mut plan = Vec::with_capacity(ranks.len());
        (self.memo, self.state.trace) = (None, None);
        (self.state.shortcuts.are_on, self.state.moves) = (false, Some(Vec::new()));
        if self.timeline.is_some() {
            self.state.rewind_hazard();
        }
        for (place, &[next, rank]) in ranks.array_windows().rev().enumerate() {
            self.find_successors(rank)?;
            self.spread_hazard(place)?;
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
