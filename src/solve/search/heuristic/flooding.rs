//! A bound for puzzles in which each move recolours the region of one fixed cell, until the board is all alike.
//!
//! A cell's *depth* is the fewest changes of colour on a way to it from that cell. Claim: a cell of depth `d` joins the
//! region no sooner than at move `d`, and by a move of its own colour. For a move only takes in regions that touch,
//! and changes no cell outside. So each colour needs a move of its own, no sooner than its greatest depth.

use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::engine::Puzzle;
use crate::grid::Dir;
use crate::ir::{Effect, Expr, Op};
use crate::model::{Members, Value};
use crate::program::Code;
use crate::solve::Task;

#[derive(Clone)]
pub struct Flooding {
    seed: usize,
    /// By cell.
    neighbours: Vec<SmallVec<[u32; 4]>>,
    least_cost: u64,
    colours: Vec<Code>,
    is_seen: Vec<bool>,
    queue: VecDeque<(u32, u32)>,
}

/// On a larger board, the bound would take too long.
const MAX_CELLS: usize = 4096;

impl Flooding {
    pub fn new(task: &Task) -> Option<Self> {
        // A search for a best plan takes bounds in the units of its first objective, and this one is a cost.
        (!task.puzzle.model.ranking.is_elaborate()).then_some(())?;
        let (ir, geometry) = (task.ir(), task.puzzle.geometry());
        let regions = ir.actions.iter().map(|action| recoloured(&action.effects).map(|it| it.0));
        let region = regions.dedup().exactly_one().ok()??;
        let Op::Flood { seeds, through, dirs } = region.op() else { return None };
        let seed = seeds.single()?;
        let is_alike =
            matches!(through.op(), Op::Holding(tile) if *tile.op() == Op::TileAt(seed.clone()));
        let is_goal = |goal| makes_alike(goal, true, region, task.puzzle);
        (is_alike && geometry.area() <= MAX_CELLS && ir.goals.iter().any(is_goal)).then_some(())?;
        let dirs: Vec<Dir> =
            dirs.constant_list()?.iter().map(|it| it.as_dir()).collect::<Option<_>>()?;
        let around = |cell| dirs.iter().filter_map(move |&dir| geometry.neighbour(cell, dir));
        let Value::Cell(seed) = seed.constant()? else { return None };
        Some(Self {
            seed: geometry.index(seed)?,
            neighbours: geometry
                .cells()
                .map(|it| around(it).map(|it| it as u32).collect())
                .collect(),
            least_cost: ir
                .actions
                .iter()
                .map(|it| it.cost.constant_number())
                .min()??
                .try_into()
                .ok()?,
            colours: Vec::new(),
            is_seen: Vec::new(),
            queue: VecDeque::new(),
        })
    }

    /// The work of one bound.
    pub fn steps(&self) -> usize {
        4 * self.neighbours.len()
    }

    pub fn bound(&mut self, colour: impl Fn(usize) -> Code) -> u64 {
        let Self { neighbours, colours, is_seen, queue, .. } = self;
        colours.clear();
        colours.extend((0..neighbours.len()).map(colour));
        is_seen.clear();
        is_seen.resize(colours.len(), false);
        // Each colour with its greatest depth so far, rising by that.
        let mut deepest = SmallVec::<[(Code, u32); 16]>::new();
        queue.push_back((self.seed as u32, 0));
        while let Some((cell, depth)) = queue.pop_front() {
            if std::mem::replace(&mut is_seen[cell as usize], true) {
                continue;
            }
            let own = colours[cell as usize];
            if depth > 0 && deepest.last() != Some(&(own, depth)) {
                deepest.retain(|it| it.0 != own);
                deepest.push((own, depth));
            }
            for &next in neighbours[cell as usize].iter().filter(|&&it| !is_seen[it as usize]) {
                if colours[next as usize] == own {
                    queue.push_front((next, depth));
                } else {
                    queue.push_back((next, depth + 1));
                }
            }
        }
        self.least_cost * deepest.iter().fold(0, |moves, it| u64::from(it.1).max(moves + 1))
    }
}

/// The cells that some effects give one tile, and that tile, if they write no other.
pub fn recoloured(effects: &[Effect]) -> Option<(&Expr, &Expr)> {
    let writes = |it: &&Effect| !matches!(it, Effect::Assign { .. } | Effect::Require(_));
    match effects.iter().filter(writes).exactly_one().ok()? {
        Effect::Becomes { cells, tile } => Some((cells, tile)),
        _ => None,
    }
}

/// Whether all cells hold one tile whenever a condition `holds`, or else whenever it does not.
fn makes_alike(condition: &Expr, holds: bool, region: &Expr, puzzle: &Puzzle) -> bool {
    let again = |part, holds| makes_alike(part, holds, region, puzzle);
    let is_one_tile = |kinds: crate::grid::KindSet| {
        kinds
            .iter()
            .exactly_one()
            .is_ok_and(|it| matches!(puzzle.model.kind(it).members, Members::One(_)))
    };
    let is_alike = |set: &Expr| {
        set == region || matches!(set.op(), Op::Holding(_)) || set.kinds().is_some_and(is_one_tile)
    };
    match (condition.op(), holds) {
        (Op::Not(inner), _) => again(inner, !holds),
        (Op::And(left, right), true) => again(left, true) || again(right, true),
        (Op::And(left, right), false) => again(left, false) && again(right, false),
        (Op::All(each), false) => again(&each.body, false),
        (Op::Some(set), false) => match set.op() {
            Op::Complement(rest) => is_alike(rest),
            _ => set.kinds().is_some_and(|it| is_one_tile(puzzle.model.all_kinds().without(it))),
        },
        (Op::Equal(a, b), true) => [(a, b), (b, a)].iter().any(|(count, area)| {
            matches!(count.op(), Op::Count(set) if is_alike(set))
                && area.constant_number() == Some(puzzle.geometry().area() as i64)
        }),
        _ => false,
    }
}
