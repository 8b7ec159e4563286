//! The ways that one cell can go, and which of them no other beats.
//!
//! Claim: for each path that a plan takes at one cell, some way that is kept ends in the same state,
//! and is no worse in any metric that matters. Reason: by induction on the path. The empty one is kept
//! at first. A path is dropped only for one that is as good and has spent no more `once` moves, which
//! can therefore go on in every way that it can; or for being longer than the limit by itself. Where an
//! objective may reward a move, "as good" means equal.

use crate::analysis::Criteria;
use crate::engine::{Move, Puzzle};
use crate::model::{Model, Node, Slot};
use crate::solve::Task;

use super::Halt;
use super::circuit::Circuit;
use super::lit::Lit;

/// The most ways that are compared for one cell.
const MAX_WAYS: usize = 4096;
pub const TOO_MANY_WAYS: &str = "one cell can be changed in too many ways";

/// A move from one state of its cell to another. States are numbered as in `Encoder::cells`.
pub struct Edge {
    pub chosen: Move,
    pub from: usize,
    pub to: usize,
    pub cost: u64,
    pub guard: Lit,
}

/// Some moves at one cell, one after another.
#[derive(Clone)]
pub struct Way {
    pub state: usize,
    pub edges: Vec<usize>,
    /// One for each of the model's.
    pub metrics: Vec<u64>,
}

/// Which metrics can make one way better than another.
pub struct Dominance {
    /// For each of the model's.
    pub matters: Vec<bool>,
    /// Whether less of each is never worse.
    pub is_monotone: bool,
}

impl Dominance {
    pub fn of(task: &Task) -> Self {
        let (Puzzle { model, limit, .. }, criteria) =
            (task.puzzle, Criteria::new(task.puzzle, false));
        let is_ranked = task.is_ranked();
        let is_read =
            |slot| is_ranked && model.ranking.objectives.iter().any(|it| it.value.uses(slot));
        let matters = |slot| {
            is_read(slot)
                || slot == Slot::COST && !is_ranked
                || slot == Slot::LENGTH && limit.is_some()
        };
        Self {
            matters: model.metrics.iter().map(|metric| matters(metric.slot)).collect(),
            is_monotone: !is_ranked
                || criteria.opaque.is_empty() && criteria.lines.iter().all(|it| it.is_monotone()),
        }
    }

    /// Whether one way ends as another does, and is no worse.
    fn covers(&self, own: &Way, other: &Way) -> bool {
        let metrics = own.metrics.iter().zip(&other.metrics).zip(&self.matters);
        own.state == other.state
            && metrics.filter(|it| *it.1).all(|((a, b), _)| a == b || self.is_monotone && a < b)
    }

    /// The ways of one cell, breadth first.
    pub fn ways(
        &self,
        puzzle: &Puzzle,
        edges: &[Edge],
        circuit: &Circuit,
    ) -> Result<Vec<Way>, Halt> {
        let model = &puzzle.model;
        let once = |edge: usize| {
            let chosen = &edges[edge].chosen;
            model.action(chosen.action).once.map(|action| (action, &chosen.args))
        };
        let has_spent = |way: &Way, edge| {
            once(edge).is_some() && way.edges.iter().any(|&it| once(it) == once(edge))
        };
        let is_freer = |own: &Way, other: &Way| {
            own.edges.iter().all(|&it| once(it).is_none() || has_spent(other, it))
        };
        let mut ways = vec![Way::staying(model, 0)];
        for place in 0..MAX_WAYS {
            let Some(way) = ways.get(place).cloned() else { return Ok(self.unbeaten(ways)) };
            for number in
                (0..edges.len()).filter(|&it| edges[it].from == way.state && !has_spent(&way, it))
            {
                circuit.spend(8 + 2 * ways.len())?;
                let next = way.then(model, number, &edges[number]);
                let is_covered =
                    ways.iter().any(|known| self.covers(known, &next) && is_freer(known, &next));
                if !is_covered && puzzle.allows(next.edges.len() as u64) && ways.len() < MAX_WAYS {
                    ways.push(next);
                }
            }
        }
        Err(TOO_MANY_WAYS.into())
    }

    fn unbeaten(&self, ways: Vec<Way>) -> Vec<Way> {
        let mut kept = Vec::<Way>::new();
        for way in ways {
            if !kept.iter().any(|known| self.covers(known, &way)) {
                kept.retain(|known| !self.covers(&way, known));
                kept.push(way);
            }
        }
        kept
    }
}

impl Way {
    pub fn staying(model: &Model, state: usize) -> Self {
        Self { state, edges: Vec::new(), metrics: vec![0; model.metrics.len()] }
    }

    pub fn cost(&self) -> u64 {
        self.metrics[Slot::COST.index()]
    }

    fn then(&self, model: &Model, number: usize, edge: &Edge) -> Self {
        let gains = model.metrics.iter().map(|metric| metric.gain(edge.chosen.action.0, edge.cost));
        let metrics = gains.zip(&self.metrics).map(|(gain, sum)| gain + sum).collect();
        Self { state: edge.to, edges: [&self.edges[..], &[number]].concat(), metrics }
    }
}
