//! Two paths in the plane cannot cross. So if two sets share no cell and each is in one piece, no
//! square of four cells has one of them on each diagonal. Cuts would take very long to learn that.
//!
//! Reason: a path between the cells of one diagonal, with that diagonal, is a closed curve that has one
//! cell of the other diagonal on each side. Two paths from the rim close round the outside of the board.
//! The premises are steps to a side only, a board that does not wrap, and no cell open to both.

use itertools::Itertools;

use crate::grid::{Cell, Dir};
use crate::meter::Exhausted;

use super::cases::membership;
use super::formula::Formula;
use super::gate::Reach;
use super::lit::{Lit, Members};

/// Where `whole` holds, any two of the `cells` are joined by what the flood passes.
struct Joined<'j> {
    whole: Lit,
    cells: &'j Members,
    reach: &'j Reach,
}

impl Formula<'_> {
    pub fn forbid_crossings(&mut self) -> Result<(), Exhausted> {
        let geometry = self.circuit.geometry;
        let is_on_rim = |&(index, _): &(u32, Lit)| {
            let cell = geometry.cell(index as usize);
            Dir::ORTHOGONAL.iter().any(|&dir| !geometry.contains(cell + dir))
        };
        let (pieces, floods) = (self.connections.pieces.clone(), &self.connections.floods);
        let floods = floods.iter().map(|&id| self.circuit.flood(id)).collect_vec();
        let pieces = pieces.iter().map(|(whole, reach)| Joined {
            whole: *whole,
            cells: &reach.seeds,
            reach,
        });
        // What is flooded from the rim is joined round the outside of the board.
        let floods = floods.iter().filter(|(reach, _)| reach.seeds.iter().all(is_on_rim));
        let floods = floods.map(|(reach, cells)| Joined { whole: Lit::TRUE, cells, reach });
        let is_planar = |it: &Joined| {
            !geometry.wrapping
                && it.reach.graph.is_none()
                && it.reach.dirs.iter().all(|dir| dir.length() == 1)
        };
        let (pieces, floods) =
            (pieces.filter(is_planar).collect_vec(), floods.filter(is_planar).collect_vec());
        for (place, own) in pieces.iter().enumerate() {
            for other in pieces[..place].iter().chain(&floods) {
                self.circuit.pay(geometry.area())?;
                if self.are_apart(own.reach, other.reach) {
                    geometry
                        .cells()
                        .try_for_each(|corner| self.forbid_square(corner, own, other))?;
                }
            }
        }
        Ok(())
    }

    fn are_apart(&self, own: &Reach, other: &Reach) -> bool {
        let excludes =
            |a: Lit, b: Lit| a == !b || [a, b].contains(&Lit::FALSE) || self.conflicts.has(a, b);
        own.through.iter().zip(&*other.through).all(|(&a, &b)| excludes(a, b))
            && other.seeds.iter().all(|&(index, lit)| excludes(own.through[index as usize], lit))
    }

    fn forbid_square(
        &mut self,
        corner: Cell,
        own: &Joined,
        other: &Joined,
    ) -> Result<(), Exhausted> {
        let geometry = self.circuit.geometry;
        let diagonals = [[Dir::ZERO, Dir::DOWN + Dir::RIGHT], [Dir::DOWN, Dir::RIGHT]];
        let members = |joined: &Joined, steps: [Dir; 2]| {
            steps.map(|step| {
                geometry
                    .index(corner + step)
                    .map_or(Lit::FALSE, |it| membership(joined.cells, it as u32))
            })
        };
        for [first, second] in [diagonals, [diagonals[1], diagonals[0]]] {
            let claims = [[own.whole, other.whole], members(own, first), members(other, second)];
            self.implication(claims.as_flattened(), &[])?;
        }
        Ok(())
    }
}
