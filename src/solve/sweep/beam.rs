//! One beam search toward one corner.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Compiled, Edit, Layout, Matcher, Placement, Symbol};
use crate::grid::Cell;
use crate::solve::task::Exhausted;
use crate::solve::{Task, mix};

use super::{Cast, Ranking, tune};

/// How many pieces of each kind count as guards of the focus.
const GUARDS: usize = 4;

#[derive(Clone, Copy)]
pub struct Style {
    pub width: usize,
    /// How many pieces of each kind, nearest the focus, may move.
    pub crew: usize,
}

pub struct Beam<'b> {
    compiled: &'b Compiled<'b>,
    matcher: &'b Matcher<'b>,
    cast: Cast,
    ranking: &'b Ranking,
    style: Style,
    layout: Layout,
    /// The crew of the position being expanded, kind by kind.
    crew: Vec<(Symbol, SmallVec<[(u32, Cell); 8]>)>,
    /// Each position that has been in the beam: the one before it, and the move from there.
    history: Vec<(u32, Placement)>,
    seen: FxHashSet<u64>,
    edits: Vec<Edit>,
    guard_weight: f32,
    frac_weight: f32,
    patience: usize,
}

/// A position in the beam.
#[derive(Clone)]
struct Node {
    board: Vec<Symbol>,
    targets: Targets,
    /// Its place in the history.
    id: u32,
}

/// The ranks of the cells that hold targets, as bits.
#[derive(Clone)]
struct Targets(SmallVec<[u64; 8]>);

struct Candidate {
    score: f32,
    /// Two positions are taken for one when their focus and guards are the same.
    signature: u64,
    parent: u32,
    placement: Placement,
}

const ROOT: u32 = u32::MAX;

impl Targets {
    #[inline]
    fn flip(&mut self, rank: u32) {
        self.0[rank as usize / 64] ^= 1 << (rank % 64);
    }

    /// The highest rank, and the bits below it as a fraction.
    #[inline]
    fn top(&self) -> Option<(usize, f32)> {
        let word = self.0.iter().rposition(|&bits| bits != 0)?;
        let (zeros, below) =
            (self.0[word].leading_zeros(), if word > 0 { self.0[word - 1] } else { 0 });
        let window = (u128::from(self.0[word]) << 64 | u128::from(below)) << zeros << 1;
        Some((word * 64 + 63 - zeros as usize, (window >> 104) as u32 as f32 / (1 << 24) as f32))
    }
}

impl<'b> Beam<'b> {
    pub fn new(
        compiled: &'b Compiled,
        matcher: &'b Matcher,
        cast: Cast,
        ranking: &'b Ranking,
        style: Style,
    ) -> Self {
        let layout = Layout::new(&compiled.start, matcher.listed | cast.pieces);
        let crew = cast.pieces.iter().map(|symbol| (symbol, SmallVec::new())).collect();
        Self {
            compiled,
            matcher,
            cast,
            ranking,
            style,
            layout,
            crew,
            history: Vec::new(),
            seen: FxHashSet::default(),
            edits: Vec::new(),
            guard_weight: tune("G", 0.2) as f32,
            frac_weight: tune("F", 1.0) as f32,
            patience: tune("PAT", 60.0) as usize,
        }
    }

    pub fn run(mut self, task: &Task) -> Result<Option<Vec<Placement>>, Exhausted> {
        let mut root = Node {
            board: self.compiled.start.clone(),
            targets: Targets(smallvec::smallvec![0; self.compiled.start.len().div_ceil(64)]),
            id: ROOT,
        };
        for index in
            (0..root.board.len()).filter(|&index| self.cast.targets.contains(root.board[index]))
        {
            root.targets.flip(self.ranking.ranks[index]);
        }
        let (mut level, mut candidates, mut placements) = (vec![root], Vec::new(), Vec::new());
        let (mut best_focus, mut stalled) = (usize::MAX, 0);
        for _ in 0..task.limit() {
            task.tick(candidates.len())?;
            candidates.clear();
            for (parent, node) in level.iter_mut().enumerate() {
                placements.clear();
                self.muster(node);
                self.matcher.find(&self.layout, &mut placements);
                for &placement in &placements {
                    let Some((score, signature)) = self.appraise(node, placement) else {
                        return Ok(Some(self.plan(node.id, placement)));
                    };
                    candidates.push(Candidate {
                        score,
                        signature,
                        parent: parent as u32,
                        placement,
                    });
                }
            }
            level = self.select(&level, &mut candidates);
            let Some((focus, _)) = level.first().and_then(|best| best.targets.top()) else { break };
            (best_focus, stalled) =
                if focus < best_focus { (focus, 0) } else { (best_focus, stalled + 1) };
            if stalled > self.patience {
                break;
            }
        }
        Ok(None)
    }

    /// Loads a position, and keeps in its lists only the pieces nearest the focus.
    fn muster(&mut self, node: &Node) {
        let (geometry, focus) =
            (self.compiled.geometry, self.ranking.cells[node.targets.top().map_or(0, |top| top.0)]);
        self.layout.load(&node.board);
        for (symbol, crew) in &mut self.crew {
            crew.clear();
            crew.extend(
                self.layout
                    .cells(*symbol)
                    .iter()
                    .map(|&index| (index, geometry.cell(index as usize))),
            );
            if crew.len() > self.style.crew {
                crew.select_nth_unstable_by_key(self.style.crew, |&(index, cell)| {
                    ((cell - focus).length(), index)
                });
                crew.truncate(self.style.crew);
                self.layout.narrow(*symbol, |index| crew.iter().any(|member| member.0 == *index));
            }
        }
    }

    /// The score and signature of the position after a move, unless that wins. Lower is better.
    #[inline]
    fn appraise(&mut self, node: &mut Node, placement: Placement) -> Option<(f32, u64)> {
        self.edits.clear();
        self.compiled.edits(placement, &node.board, &mut self.edits);
        self.flip_targets(&mut node.targets);
        let top = node.targets.top();
        self.flip_targets(&mut node.targets);
        let (rank, fraction) = top?;
        let (focus, mut distance, mut signature) = (self.ranking.cells[rank], 0, mix(rank as u64));
        for (symbol, crew) in &self.crew {
            // Distances in the high bits and cells in the low ones, so that they sort together.
            let mut guards = [u32::MAX; GUARDS];
            let mut offer = |index: u32, cell: Cell| {
                let mut key = (cell - focus).length() << 16 | index;
                for guard in &mut guards {
                    (*guard, key) = (key.min(*guard), key.max(*guard));
                }
            };
            crew.iter()
                .filter(|member| self.edits.iter().all(|edit| edit.index != member.0))
                .for_each(|&(index, cell)| offer(index, cell));
            self.edits.iter().filter(|edit| edit.new == *symbol).for_each(|edit| {
                offer(
                    edit.index,
                    self.ranking.cells[self.ranking.ranks[edit.index as usize] as usize],
                )
            });
            for guard in guards.into_iter().take_while(|&guard| guard != u32::MAX) {
                distance += guard >> 16;
                signature = mix(signature ^ u64::from(guard) << 8 ^ u64::from(*symbol));
            }
        }
        Some((
            100.0 * rank as f32 + self.frac_weight * fraction + self.guard_weight * distance as f32,
            signature,
        ))
    }

    #[inline]
    fn flip_targets(&self, targets: &mut Targets) {
        for edit in self.edits.iter().filter(|edit| {
            self.cast.targets.contains(edit.old) != self.cast.targets.contains(edit.new)
        }) {
            targets.flip(self.ranking.ranks[edit.index as usize]);
        }
    }

    /// The best candidates that are like no position before them.
    fn select(&mut self, level: &[Node], candidates: &mut Vec<Candidate>) -> Vec<Node> {
        let mut next = Vec::with_capacity(self.style.width);
        let order = |candidate: &Candidate| (candidate.score.to_bits(), candidate.signature);
        let mut rest = candidates.as_mut_slice();
        while next.len() < self.style.width && !rest.is_empty() {
            let share = rest.len().min(4 * self.style.width);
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
        next
    }

    fn advance(&mut self, parent: &Node, placement: Placement) -> Node {
        let mut node = Node { id: self.history.len() as u32, ..parent.clone() };
        self.history.push((parent.id, placement));
        self.edits.clear();
        self.compiled.edits(placement, &parent.board, &mut self.edits);
        self.flip_targets(&mut node.targets);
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
