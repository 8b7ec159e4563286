//! Forbidden connections: that a flood does not get to some cells.

use crate::analysis::{Region, Requirement, Separation};
use crate::grid::{CellSet, Dir};
use crate::ir::{Expr, Op};

use super::GoalAnalysis;

impl GoalAnalysis<'_> {
    /// That no cell is in all of these sets, if one of them is a flood.
    pub(super) fn unreached(&mut self, factors: &[&Expr]) -> Option<Requirement> {
        let (flood, others) = split_flood(factors)?;
        let end = self.kept_region(&others)?;
        self.separation(flood, end)
    }

    /// That some cell is in all of these sets, if they are one fixed cell and what a flood leaves out.
    pub(super) fn outside_flood(&mut self, factors: &[&Expr]) -> Option<Requirement> {
        let (outside, others) = split_flood(factors)?;
        let (Op::Complement(flood), [only]) = (outside.op(), &others[..]) else { return None };
        let end = self.fixed.cell_set(only).filter(|cells| cells.len() == 1)?;
        self.separation(flood, self.by_cell(&end))
    }

    /// That a fixed cell is in a set or is not, if that is to say that a flood leaves it out.
    pub(super) fn membership(
        &mut self,
        cell: &Expr,
        set: &Expr,
        wanted: bool,
    ) -> Option<Requirement> {
        let index = self.planning.geometry.index(self.fixed.value(cell)?.as_cell()?)?;
        let end = self.by_cell(&CellSet::of(self.area(), [index]));
        match set.op() {
            Op::Complement(flood) if wanted => self.separation(flood, end),
            _ => (!wanted).then(|| self.separation(set, end))?,
        }
    }

    /// That a flood, or the cells one step from it, have no cell of `end`.
    fn separation(&mut self, set: &Expr, end: Region) -> Option<Requirement> {
        let (flood, last_steps) = match set.op() {
            Op::Spread { set, dirs } => (set, Some(self.fixed.dir_list(dirs)?)),
            _ => (set, None),
        };
        let Op::Flood { seeds, through, dirs } = flood.op() else { return None };
        let (start, through) = (self.kept_region(&[seeds])?, self.kept_region(&[through])?);
        let mut dirs = self.fixed.dir_list(dirs)?;
        dirs.retain(|&dir| dir != Dir::ZERO);
        let end = match last_steps {
            None => {
                end.joined(&through.clone().joined(&start, CellSet::union), CellSet::intersection)
            }
            Some(steps) => {
                // A separation also forbids a path of no steps, which a flood's neighbours do not have.
                let shared = start.clone().joined(&end, CellSet::intersection).symbols();
                let may_stay =
                    steps.contains(&Dir::ZERO) || (shared & self.planning.live).is_empty();
                (may_stay && steps.iter().filter(|&&dir| dir != Dir::ZERO).eq(&dirs))
                    .then_some(end)?
            }
        };
        Some(Requirement {
            separations: vec![Separation { start, end, through, dirs }],
            ..self.nothing()
        })
    }
}

/// The first set that has a flood in it, and the others.
fn split_flood<'e>(factors: &[&'e Expr]) -> Option<(&'e Expr, Vec<&'e Expr>)> {
    let place =
        factors.iter().position(|set| set.any(&|part| matches!(part.op(), Op::Flood { .. })))?;
    Some((factors[place], [&factors[..place], &factors[place + 1..]].concat()))
}
