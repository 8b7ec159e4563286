//! One beam search along one ranking.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Compiled, Edit, Layout, Matcher, Placement, Stencil, Symbol, Vars};
use crate::grid::Dir;
use crate::meter::{Exhausted, Held};
use crate::solve::{Task, mix};

use super::crew::Crew;
use super::ranking::Ranks;
use super::{Cast, Ranking};

/// A position's score is its focus, then the targets just below that, and then its guards'
/// distances. In these units one rank is worth 500 steps, and the targets below at most 5.
const RANK_WEIGHT: u64 = 500 * STEP_WEIGHT;
const STEP_WEIGHT: u64 = (1 << 16) / 5;
/// For a place in the history, and a signature.
const BYTES_PER_POSITION: usize = 40;

#[derive(Clone, Copy)]
pub struct Style {
    pub width: usize,
    /// How many pieces of each kind, nearest the focus, may move.
    pub crew: usize,
    /// By how many ranks one move may set the focus back.
    pub setback: usize,
    /// A lone piece may move away from the focus only to within this many steps of it.
    pub leash: u32,
}

pub struct Beam<'b> {
    compiled: &'b Compiled<'b>,
    matcher: &'b Matcher<'b>,
    cast: Cast<'b>,
    ranking: &'b Ranking,
    style: Style,
    layout: Layout,
    crews: Vec<Crew>,
    /// For each stencil that moves just one piece, the offsets that it leaves and arrives at.
    trips: Vec<Option<(Dir, Dir)>>,
    /// Each position that has been in the beam: the one before it, and the move from there.
    history: Vec<(u32, Placement)>,
    seen: FxHashSet<u64>,
    candidates: Vec<Candidate>,
    placements: Vec<Placement>,
    edits: Vec<Edit>,
}

/// A position in the beam.
#[derive(Clone)]
struct Node {
    board: Vec<Symbol>,
    vars: Vars,
    targets: Ranks,
    /// Its place in the history.
    id: u32,
}

struct Candidate {
    /// Lower is better.
    score: u64,
    /// Two positions are taken for one when their focus and guards are the same.
    signature: u64,
    parent: u32,
    placement: Placement,
}

impl<'b> Beam<'b> {
    pub fn new(
        compiled: &'b Compiled,
        matcher: &'b Matcher,
        cast: Cast<'b>,
        ranking: &'b Ranking,
        style: Style,
    ) -> Self {
        Self {
            compiled,
            matcher,
            cast,
            ranking,
            style,
            layout: compiled.layout(matcher.listed | cast.pieces),
            crews: cast.pieces.iter().map(Crew::new).collect(),
            trips: compiled.stencils.iter().map(|stencil| trip(stencil, cast)).collect(),
            history: Vec::new(),
            seen: FxHashSet::default(),
            candidates: Vec::new(),
            placements: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// Gives up when the focus has stood still for longer than crossing the board a few times
    /// takes.
    pub fn run(mut self, task: &Task) -> Result<Option<Vec<Placement>>, Exhausted> {
        let board = self.compiled.start.clone();
        let geometry = self.compiled.geometry;
        let targets = self.ranking.of(&board, self.cast);
        let mut level = vec![Node { board, vars: self.layout.vars.clone(), targets, id: u32::MAX }];
        let mut held = Held::new(&task.meter);
        let (mut lowest_focus, mut stalled) = (usize::MAX, 0);
        for _ in 0..task.limit() {
            task.note(self.candidates.len());
            let remembered = self.history.len() * BYTES_PER_POSITION;
            held.set(
                remembered + 2 * level.len() * geometry.area() + size_of_val(&self.candidates[..]),
            )?;
            self.candidates.clear();
            for (parent, node) in (0..).zip(&mut level) {
                if let Some(last) = self.expand(parent, node)? {
                    return Ok(Some(self.plan(node.id, last)));
                }
            }
            level = self.select(&level);
            let Some((focus, _)) = level.first().and_then(|best| best.targets.top()) else { break };
            (lowest_focus, stalled) =
                if focus < lowest_focus { (focus, 0) } else { (lowest_focus, stalled + 1) };
            if stalled > 20 + 2 * (geometry.rows + geometry.cols) {
                break;
            }
        }
        Ok(None)
    }

    /// Adds a position's successors to the candidates, unless a move wins.
    fn expand(&mut self, parent: u32, node: &mut Node) -> Result<Option<Placement>, Exhausted> {
        let Some(old_top @ (old_rank, _)) = node.targets.top() else { return Ok(None) };
        self.layout.load(&node.board);
        self.layout.vars.copy_from_slice(&node.vars);
        self.crews.iter_mut().for_each(|crew| {
            crew.muster(&mut self.layout, self.ranking, old_rank, self.style.crew)
        });
        let has_nevers = !self.compiled.puzzle.model.nevers.is_empty();
        self.placements.clear();
        self.matcher.find(&self.layout, &mut self.placements)?;
        self.compiled
            .meter
            .spend(node.board.len() / 4 + self.placements.len() * self.crews.len())?;
        for &placement in &self.placements {
            if self.strays(placement, old_rank) {
                continue;
            }
            self.edits.clear();
            self.compiled.edits(placement, &node.board, &mut self.edits);
            if has_nevers
                && self.edits.iter().any(|edit| {
                    self.compiled.safe.forbidden.contains(edit.index as usize, edit.new)
                })
            {
                continue;
            }
            let Some((rank, below)) = self.top_after(&mut node.targets, old_top) else {
                return Ok(Some(placement));
            };
            if rank > old_rank + self.style.setback {
                continue;
            }
            let mut score = RANK_WEIGHT * rank as u64 + u64::from(below);
            let mut signature = mix(rank as u64);
            for crew in &self.crews {
                let guards = crew.guards_after(&self.edits, self.ranking, rank);
                score += STEP_WEIGHT * u64::from(guards.distance);
                signature = signature.wrapping_add(guards.signature);
            }
            self.candidates.push(Candidate { score, signature, parent, placement });
        }
        Ok(None)
    }

    #[inline]
    fn strays(&self, placement: Placement, focus: usize) -> bool {
        self.trips[placement.stencil()].is_some_and(|(from, to)| {
            let anchor = placement.anchor - self.ranking.cell(focus);
            (anchor + to).length() > (anchor + from).length().max(self.style.leash)
        })
    }

    /// The ranks of the targets that the edits at hand remove or add.
    #[inline]
    fn flips(&self) -> impl Iterator<Item = u32> {
        let is_target = |edit: &Edit, symbol| self.cast.is_target(edit.index as usize, symbol);
        let flips = self
            .edits
            .iter()
            .filter(move |edit| is_target(edit, edit.old) != is_target(edit, edit.new));
        flips.map(|edit| self.ranking.rank(edit.index))
    }

    /// What `Ranks::top` would give after the edits at hand, unless they leave few enough targets.
    #[inline]
    fn top_after(&self, targets: &mut Ranks, before: (usize, u16)) -> Option<(usize, u16)> {
        let mut flips = SmallVec::<[u32; 8]>::new();
        self.flips().for_each(|rank| flips.push(rank));
        if flips.is_empty() {
            return Some(before);
        }
        flips.iter().for_each(|&rank| targets.flip(rank));
        let top =
            targets.top().filter(|_| self.cast.spared == 0 || targets.len() > self.cast.spared);
        flips.iter().for_each(|&rank| targets.flip(rank));
        top
    }

    /// The best candidates that are like no position before them. Only a few need sorting.
    fn select(&mut self, level: &[Node]) -> Vec<Node> {
        let mut next = Vec::with_capacity(self.style.width);
        let mut candidates = std::mem::take(&mut self.candidates);
        let order = |candidate: &Candidate| candidate.score << 24 | candidate.signature >> 40;
        let mut rest = candidates.as_mut_slice();
        while next.len() < self.style.width && !rest.is_empty() {
            let share = rest.len().min(3 * self.style.width);
            rest.select_nth_unstable_by_key(share - 1, order);
            let (best, others) = rest.split_at_mut(share);
            best.sort_unstable_by_key(order);
            for candidate in best {
                if next.len() < self.style.width && self.seen.insert(candidate.signature) {
                    next.push(self.advance(&level[candidate.parent as usize], candidate.placement));
                }
            }
            rest = others;
        }
        self.candidates = candidates;
        next
    }

    fn advance(&mut self, parent: &Node, placement: Placement) -> Node {
        let mut node = Node { id: self.history.len() as u32, ..parent.clone() };
        self.history.push((parent.id, placement));
        self.edits.clear();
        self.compiled.edits(placement, &parent.board, &mut self.edits);
        self.compiled.stencil(placement).update(&mut node.vars);
        self.flips().for_each(|rank| node.targets.flip(rank));
        self.edits.iter().for_each(|edit| node.board[edit.index as usize] = edit.new);
        node
    }

    fn plan(&self, id: u32, last: Placement) -> Vec<Placement> {
        let steps = std::iter::successors(Some((id, last)), |&(id, _)| {
            self.history.get(id as usize).copied()
        });
        let mut plan: Vec<_> = steps.map(|(_, placement)| placement).collect();
        plan.reverse();
        plan
    }
}

fn trip(stencil: &Stencil, cast: Cast) -> Option<(Dir, Dir)> {
    let with_gain =
        |gain| stencil.writes().filter(move |touch| touch.gain(cast.pieces) == (gain, gain));
    Some((with_gain(-1).exactly_one().ok()?.offset, with_gain(1).exactly_one().ok()?.offset))
}
