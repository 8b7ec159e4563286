//! One beam search along one ranking.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Edit, GroundOperator, Layout, Matcher, PlanningTask, Stencil, Symbol, Vars};
use crate::grid::{Cell, Dir};
use crate::meter::{Exhausted, Reservation};
use crate::solve::{Task, mix};

use super::nearest_pieces::NearestPieces;
use super::ranking::Ranks;
use super::{Ranking, Roles, Style};

/// A position's score is its focus, then the targets just below that, and then its guards'
/// distances, in steps. A rank is worth more steps than guards stray, so that progress comes first.
const STEPS_PER_RANK: u64 = 500;
/// All the targets just below the focus are worth only a short walk, so they mostly break ties.
const STEPS_PER_WINDOW: u64 = 5;
const STEP_WEIGHT: u64 = (1 << u16::BITS) / STEPS_PER_WINDOW;
const RANK_WEIGHT: u64 = STEPS_PER_RANK * STEP_WEIGHT;
/// So many bits of the signature break ties in the score at random, and leave room for the score.
const TIE_BITS: u32 = 24;
/// The focus may stand still while pieces cross the board so often, and for a few moves besides.
const STALL_CROSSINGS: i32 = 2;
const STALL_MOVES: i32 = 20;
/// Many candidates are alike, so this many are kept for each place in the beam.
const CHOICE: usize = 2;
/// Loading a board is one quick pass, so this many cells cost as much as weighing one move.
const CELLS_PER_WORK: usize = 4;
/// For a place in the history, and a signature.
const BYTES_PER_POSITION: usize = 40;

pub struct Beam<'b> {
    planning: &'b PlanningTask<'b>,
    matcher: &'b Matcher<'b>,
    roles: Roles<'b>,
    ranking: &'b Ranking,
    style: Style,
    layout: Layout,
    nearest: Vec<NearestPieces>,
    displacements: Vec<Option<Displacement>>,
    /// Each position that has been in the beam: the one before it, and the move from there.
    history: Vec<(u32, GroundOperator)>,
    seen: FxHashSet<u64>,
    candidates: Vec<Candidate>,
    /// No candidate with a higher score is kept.
    cutoff: u64,
    /// How far it lies above the best score, at most.
    margin: u64,
    operators: Vec<GroundOperator>,
    edits: Vec<Edit>,
}

/// Of a stencil that moves just one piece: the offsets that it leaves and arrives at.
#[derive(Clone, Copy)]
struct Displacement {
    from: Dir,
    to: Dir,
    /// Whether it leaves the targets alone.
    is_quiet: bool,
}

/// A position in the beam.
struct Node {
    board: SmallVec<[Symbol; 128]>,
    vars: Vars,
    targets: Ranks,
    score: u64,
    /// Its place in the history.
    id: u32,
}

struct Candidate {
    /// Lower is better.
    score: u64,
    /// Two positions are taken for one when their focus and guards are the same.
    signature: u64,
    parent: u32,
    operator: GroundOperator,
}

impl<'b> Beam<'b> {
    pub fn new(
        planning: &'b PlanningTask,
        matcher: &'b Matcher,
        roles: Roles<'b>,
        ranking: &'b Ranking,
        style: Style,
    ) -> Self {
        Self {
            planning,
            matcher,
            roles,
            ranking,
            style,
            layout: planning.layout(matcher.listed | roles.pieces),
            nearest: roles.pieces.iter().map(NearestPieces::new).collect(),
            displacements: planning.stencils.iter().map(|it| displacement(it, roles)).collect(),
            history: Vec::new(),
            seen: FxHashSet::default(),
            candidates: Vec::new(),
            cutoff: u64::MAX,
            margin: style.catch_up.map_or(u64::MAX, |steps| RANK_WEIGHT - steps * STEP_WEIGHT),
            operators: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// Gives up when the focus has stood still for too long.
    pub fn run(mut self, task: &Task) -> Result<Option<Vec<GroundOperator>>, Exhausted> {
        let board = SmallVec::from_slice(&self.planning.start);
        let geometry = self.planning.geometry;
        let targets = self.ranking.of(&board, self.roles);
        let mut level =
            vec![Node { board, vars: self.layout.vars.clone(), targets, score: 0, id: u32::MAX }];
        let mut memory = Reservation::new(&task.meter);
        let (mut lowest_focus, mut stalled) = (usize::MAX, 0);
        for _ in 0..task.limit() {
            task.note(self.candidates.len());
            let remembered = self.history.len() * BYTES_PER_POSITION;
            // This level and the next are held at once.
            memory.set(
                remembered + 2 * level.len() * geometry.area() + size_of_val(&self.candidates[..]),
            )?;
            self.candidates.clear();
            self.cutoff = u64::MAX;
            for (parent, node) in (0..).zip(&mut level) {
                if let Some(last) = self.expand(parent, node)? {
                    return Ok(Some(self.plan(node.id, last)));
                }
            }
            level = self.select(&level);
            let Some((focus, _)) = level.first().and_then(|best| best.targets.top()) else { break };
            (lowest_focus, stalled) =
                if focus < lowest_focus { (focus, 0) } else { (lowest_focus, stalled + 1) };
            if stalled > STALL_MOVES + STALL_CROSSINGS * (geometry.rows + geometry.cols) {
                break;
            }
        }
        Ok(None)
    }

    /// Adds a position's successors to the candidates, unless a move wins.
    fn expand(
        &mut self,
        parent: u32,
        node: &mut Node,
    ) -> Result<Option<GroundOperator>, Exhausted> {
        let Some(old_top @ (old_rank, _)) = node.targets.top() else { return Ok(None) };
        self.layout.load(&node.board);
        self.layout.vars.copy_from_slice(&node.vars);
        self.nearest.iter_mut().for_each(|pieces| {
            pieces.pick(&mut self.layout, self.ranking, old_rank, self.style.movers)
        });
        let has_nevers = !self.planning.puzzle.model.nevers.is_empty();
        let focus = self.ranking.cell(old_rank);
        self.operators.clear();
        self.matcher.find(&self.layout, &mut self.operators)?;
        self.planning
            .meter
            .spend(node.board.len() / CELLS_PER_WORK + self.operators.len() * self.nearest.len())?;
        for &operator in &self.operators {
            if self.is_hopeless(operator, focus, node.score) {
                continue;
            }
            self.edits.clear();
            self.planning.edits(operator, &node.board, &mut self.edits);
            if has_nevers
                && self.edits.iter().any(|edit| {
                    self.planning.safe.forbidden.contains(edit.index as usize, edit.new)
                })
            {
                continue;
            }
            let Some((rank, below)) = self.top_after(&mut node.targets, old_top) else {
                return Ok(Some(operator));
            };
            let mut score = RANK_WEIGHT * rank as u64 + u64::from(below);
            if rank > old_rank + self.style.retreat || score > self.cutoff {
                continue;
            }
            let mut signature = mix(!(rank as u64));
            for pieces in &self.nearest {
                let guards = pieces.guards_after(&self.edits, self.ranking, rank);
                score += STEP_WEIGHT * u64::from(guards.distance);
                signature = signature.wrapping_add(guards.signature);
            }
            if score <= self.cutoff && !self.seen.contains(&signature) {
                self.cutoff = self.cutoff.min(score.saturating_add(self.margin));
                self.candidates.push(Candidate { score, signature, parent, operator });
            }
        }
        self.thin();
        Ok(None)
    }

    /// Whether a lone piece strays, or makes a position so much worse that it has no chance.
    #[inline]
    fn is_hopeless(&self, operator: GroundOperator, focus: Cell, score: u64) -> bool {
        self.displacements[operator.stencil()].is_some_and(|Displacement { from, to, is_quiet }| {
            let anchor = operator.anchor - focus;
            let (before, after) = ((anchor + from).length(), (anchor + to).length());
            after > before.max(self.style.leash)
                || is_quiet
                    && score + STEP_WEIGHT * u64::from(after)
                        > self.cutoff.saturating_add(STEP_WEIGHT * u64::from(before))
        })
    }

    /// Drops the worse candidates once there are plenty, so that no more like them need weighing.
    fn thin(&mut self) {
        let kept = self.style.width * CHOICE;
        if self.candidates.len() / 2 > kept {
            let worst = self.candidates.select_nth_unstable_by_key(kept, |it| it.score).1.score;
            self.cutoff = self.cutoff.min(worst);
            self.candidates.truncate(kept);
        }
    }

    /// The ranks of the targets that the edits at hand remove or add.
    #[inline]
    fn flips(&self) -> impl Iterator<Item = u32> {
        let is_target = |edit: &Edit, symbol| self.roles.is_target(edit.index as usize, symbol);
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
            targets.top().filter(|_| self.roles.spared == 0 || targets.len() > self.roles.spared);
        flips.iter().for_each(|&rank| targets.flip(rank));
        top
    }

    /// The best candidates that are like no position before them.
    fn select(&mut self, level: &[Node]) -> Vec<Node> {
        let mut next = Vec::with_capacity(self.style.width);
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|it| it.score <= self.cutoff);
        candidates.sort_unstable_by_key(|it| {
            it.score << TIE_BITS | it.signature >> (u64::BITS - TIE_BITS)
        });
        for candidate in &candidates {
            if next.len() < self.style.width && self.seen.insert(candidate.signature) {
                next.push(self.advance(&level[candidate.parent as usize], candidate));
            }
        }
        self.candidates = candidates;
        next
    }

    fn advance(&mut self, parent: &Node, &Candidate { operator, score, .. }: &Candidate) -> Node {
        let mut node = Node {
            board: SmallVec::from_slice(&parent.board),
            vars: parent.vars.clone(),
            targets: parent.targets.clone(),
            score,
            id: self.history.len() as u32,
        };
        self.history.push((parent.id, operator));
        self.edits.clear();
        self.planning.edits(operator, &parent.board, &mut self.edits);
        self.planning.stencil(operator).update(&mut node.vars);
        self.flips().for_each(|rank| node.targets.flip(rank));
        self.edits.iter().for_each(|edit| node.board[edit.index as usize] = edit.new);
        node
    }

    fn plan(&self, id: u32, last: GroundOperator) -> Vec<GroundOperator> {
        let steps = std::iter::successors(Some((id, last)), |&(id, _)| {
            self.history.get(id as usize).copied()
        });
        let mut plan: Vec<_> = steps.map(|(_, operator)| operator).collect();
        plan.reverse();
        plan
    }
}

fn displacement(stencil: &Stencil, roles: Roles) -> Option<Displacement> {
    Some(Displacement {
        from: stencil.with_gain(roles.pieces, -1).exactly_one().ok()?,
        to: stencil.with_gain(roles.pieces, 1).exactly_one().ok()?,
        is_quiet: stencil.writes().all(|effect| effect.gain(roles.targets) == (0, 0)),
    })
}
