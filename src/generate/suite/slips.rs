//! Searches with the faults that contestants' searches have, on the true rules.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{BuildHasher, Hash, Hasher};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::analysis::WriteSet;
use crate::engine::{Game, Move, Plan, Puzzle, Verdict};
use crate::grid::Kind;
use crate::meter::Meter;
use crate::model::Model;

/// What making a move and remembering its position costs, and so much more for each cell.
const STEPS_PER_MOVE: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    /// It takes positions to be the same that differ only in this.
    ForgetsVar(usize),
    ForgetsTiles(Kind),
    ForgetsMark(usize),
    /// It keeps the first way to a position that it meets, though a later one may be cheaper.
    KeepsFirstWay,
    /// It looks for a win only after a move.
    SkipsStart,
}

impl Slip {
    /// Those that can matter, where the answer is a cheapest plan or any.
    pub fn all(model: &Model) -> Vec<Self> {
        let writes = WriteSet::of_model(model);
        let kinds = writes
            .kinds()
            .iter()
            .filter(|&kind| model.blank.is_some_and(|it| it.kind() != kind))
            .collect_vec();
        let has_more = kinds.len() + writes.vars.len() + writes.marks.len() > 1;
        let slips = (writes.vars.iter().copied().map(Self::ForgetsVar))
            .chain(kinds.into_iter().map(Self::ForgetsTiles))
            .chain(writes.marks.iter().copied().map(Self::ForgetsMark))
            .filter(|_| has_more)
            .chain(
                (model.ranking.is_cheapest && !model.has_uniform_cost())
                    .then_some(Self::KeepsFirstWay),
            )
            .chain([Self::SkipsStart]);
        slips.filter(|_| !model.ranking.is_elaborate() && !model.is_game()).collect()
    }

    pub fn describe(self, model: &Model) -> String {
        let forgets = |name: &str| format!("a search that remembers positions without `{name}`");
        match self {
            Self::ForgetsVar(var) => forgets(model.vars[var].name.text()),
            Self::ForgetsTiles(kind) => forgets(model.kind(kind).name.text()),
            Self::ForgetsMark(mark) => forgets(model.marks[mark].name.text()),
            Self::KeepsFirstWay => "a search that keeps the first way to each position".into(),
            Self::SkipsStart => "a search that misses a win in no moves".into(),
        }
    }

    /// What it takes the verdict to be, unless the meter stops.
    pub fn solve(self, puzzle: &Puzzle, truth: &Verdict, meter: &Meter) -> Option<Verdict> {
        let impossible = Verdict::Impossible(String::new());
        Some(match (self, truth) {
            (Self::SkipsStart, Verdict::Solved(plan)) if plan.moves().is_empty() => impossible,
            // Each slip only loses plans.
            (Self::SkipsStart, _) | (_, Verdict::Impossible(_)) => truth.clone(),
            _ => match self.search(puzzle, meter)? {
                Some(moves) => Verdict::Solved(Plan::replay(puzzle, moves, meter).ok()?.ok()?),
                None => impossible,
            },
        })
    }

    /// Dijkstra's algorithm.
    fn search(self, puzzle: &Puzzle, meter: &Meter) -> Option<Option<Vec<Move>>> {
        let (mut seen, mut queue) = (FxHashSet::default(), BinaryHeap::from([Reverse((0, 0))]));
        let mut nodes = vec![Some((Game::metered(puzzle, meter), Vec::new()))];
        let closes_early = self == Self::KeepsFirstWay;
        while let Some(Reverse((cost, node))) = queue.pop() {
            let (mut game, moves) = nodes[node].take()?;
            if !seen.insert(self.fingerprint(&game)) && !closes_early {
                continue;
            } else if game.is_won().ok()? {
                return Some(Some(moves));
            } else if !puzzle.allows(moves.len() as u64 + 1) {
                continue;
            }
            game.forget_history();
            for candidate in game.all_candidates().ok()? {
                meter.spend(STEPS_PER_MOVE + puzzle.geometry().area() + moves.len()).ok()?;
                let Ok(own) = game.make(&candidate) else { continue };
                let print = self.fingerprint(&game);
                let is_new = if closes_early { seen.insert(print) } else { !seen.contains(&print) };
                if is_new {
                    queue.push(Reverse((cost + own, nodes.len())));
                    nodes.push(Some((game.clone(), [&moves[..], &[candidate]].concat())));
                }
                game.undo();
            }
        }
        meter.is_running().ok().map(|()| None)
    }

    fn fingerprint(self, game: &Game) -> u64 {
        let (position, model, mut hasher) =
            (&game.position, &game.puzzle.model, FxBuildHasher.build_hasher());
        for tile in position.board.tiles() {
            model
                .blank
                .filter(|_| self == Self::ForgetsTiles(tile.kind()))
                .unwrap_or(*tile)
                .hash(&mut hasher);
        }
        for (var, value) in position.vars.iter().enumerate() {
            (self != Self::ForgetsVar(var)).then_some(value).hash(&mut hasher);
        }
        for (mark, marks) in position.marks.iter().enumerate() {
            let is_kept = model.marks[mark].changes && self != Self::ForgetsMark(mark);
            is_kept.then(|| marks.iter().collect_vec()).hash(&mut hasher);
        }
        position
            .spent
            .iter()
            .map(|it| FxBuildHasher.hash_one(it))
            .fold(hasher.finish(), u64::wrapping_add)
    }
}
