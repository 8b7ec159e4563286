//! Regions that must each join two like cells, as in Numberlink.
//!
//! Claim: where each of those cells has one link and every other cell of the set has two, that is so if and only if
//! linked cells share a label and no region lacks such a cell. Reason: each region is then a loop, or a path between two
//! of those cells, and it carries the label of one to the other.

use itertools::Itertools;

use crate::grid::{CellSet, Tile};
use crate::ir::{Loop, Op};
use crate::solve::sat::Halt;
use crate::solve::sat::gate::{Graph, Reach};
use crate::solve::sat::linear_expr::LinearExpr;
use crate::solve::sat::lit::Lit;

use super::Encoder;
use super::premises::part_of;

pub struct Paths {
    steps: Reach,
    ends: CellSet,
    /// Whether the premise of the claim fails. The caller must prove that it cannot.
    pub is_tangled: Lit,
}

impl Encoder<'_> {
    /// The paths, if a goal says of each region just that some two of its fixed cells hold the same tile.
    pub fn paths(&mut self, Loop { slot, domain, body }: &Loop) -> Result<Option<Paths>, Halt> {
        let Op::Not(test) = body.op() else { return Ok(None) };
        let Op::Distinct(set) = test.op() else { return Ok(None) };
        let (geometry, ends) =
            (self.geometry(), part_of(set, *slot, &mut self.fixed, self.circuit.geometry));
        let ends =
            ends.filter(|ends| ends.iter().all(|index| self.tile_in(index as u32).len() == 1));
        let Some((ends, steps)) = ends.zip(self.only_way(|it| it.region_steps(domain))?) else {
            return Ok(None);
        };
        let mut tangles = Vec::new();
        for index in 0..geometry.area() {
            let links = steps
                .arcs(geometry, index)
                .map(|(next, gate)| self.link(&steps, [index, next], gate));
            let (links, is_end) = (LinearExpr::count(links.collect_vec()), ends.contains(index));
            let is_right = links.equals(&mut self.circuit, (2 - i64::from(is_end)).into())?;
            tangles.push(
                self.circuit
                    .and([!is_right, if is_end { Lit::TRUE } else { steps.through[index] }]),
            );
        }
        Ok(Some(Paths { is_tangled: self.circuit.or(tangles), steps, ends }))
    }

    fn link(&mut self, steps: &Reach, [a, b]: [usize; 2], gate: Lit) -> Lit {
        self.circuit.and([steps.through[a], steps.through[b], gate])
    }

    /// Whether each path joins like cells. It also leaves two guesses, which hold of most published puzzles.
    pub fn labelled(&mut self, paths: &Paths) -> Result<Lit, Halt> {
        let (Paths { steps, ends, .. }, geometry) = (paths, self.geometry());
        let (labels, mut parts, mut is_taut) = (self.labels(paths), Vec::new(), Vec::new());
        for (index, own) in labels.iter().enumerate() {
            parts.push(self.circuit.choose(steps.through[index], !own[0], own[0]));
            for (next, gate) in steps.arcs(geometry, index) {
                let link = self.link(steps, [index, next], gate);
                for (&own, &other) in own.iter().zip(&labels[next]).skip(1) {
                    parts.push(self.circuit.or([!link, !own, other]));
                    is_taut.push(self.circuit.or([gate, !own, !other]));
                }
                self.circuit.pay(own.len())?;
            }
        }
        let (is_taut, is_full) =
            (self.circuit.and(is_taut), self.circuit.and(steps.seeds.iter().map(|it| it.1)));
        self.circuit.guesses.extend([is_taut, is_full]);
        parts.push(self.circuit.one_piece(with_hub(steps, ends, geometry)));
        Ok(self.circuit.and(parts))
    }

    /// For each cell, whether it is on no path, and then whether it has each label.
    fn labels(&mut self, Paths { steps, ends, .. }: &Paths) -> Vec<Vec<Lit>> {
        let tiles = self.puzzle.start.board.tiles();
        let kinds: Vec<Tile> = ends.iter().map(|index| tiles[index]).unique().collect();
        let labels = |index: usize| match ends.contains(index) {
            true => [Lit::FALSE]
                .into_iter()
                .chain(kinds.iter().map(|&it| Lit::from(it == tiles[index])))
                .collect(),
            false if steps.through[index] == Lit::FALSE => {
                (0..=kinds.len()).map(|it| Lit::from(it == 0)).collect()
            }
            false => self.circuit.one_hot(1 + kinds.len()),
        };
        (0..tiles.len()).map(labels).collect()
    }
}

/// The same steps with one more node, which is linked to every end. They are in one piece unless there is a loop.
fn with_hub(steps: &Reach, ends: &CellSet, geometry: crate::grid::Geometry) -> Reach {
    let (hub, mut graph) = (steps.through.len(), Graph::default());
    (0..hub)
        .for_each(|node| steps.steps(geometry, node, 1).for_each(|next| graph.link(node, next)));
    ends.iter().for_each(|end| {
        [(end, hub), (hub, end)].into_iter().for_each(|(from, to)| graph.link(from, to))
    });
    Reach {
        seeds: steps.seeds.iter().copied().chain([(hub as u32, Lit::TRUE)]).collect(),
        through: steps.through.iter().copied().chain([Lit::TRUE]).collect(),
        dirs: Vec::new(),
        graph: Some(graph.into()),
    }
}
