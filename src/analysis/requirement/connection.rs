//! Forbidden connections, whether they are worded with `connected` or with `reach`.

use crate::analysis::{Region, Separation};
use crate::grid::{CellSet, Dir};
use crate::model::{Expr, Op};

use super::Builder;

impl Builder<'_> {
    /// That no path leads from `start` to `end`.
    pub(super) fn separation(
        &self,
        [start, end, through, steps]: [&Expr; 4],
    ) -> Option<Separation> {
        Some(Separation {
            start: self.kept_region(start)?,
            end: self.kept_region(end)?,
            through: self.kept_region(through)?,
            dirs: self.dirs(steps)?,
        })
    }

    /// That some cell is in all these sets, or that none is, if one of them is a `reach` and that
    /// comes to a separation.
    pub(super) fn unreached(&self, mut sets: Vec<&Expr>, is_some: bool) -> Option<Separation> {
        let flood = sets.remove(sets.iter().position(|set| has_reach(set))?);
        let [end] = sets[..] else { return None };
        if !is_some {
            return self.reaching(flood, end);
        }
        // For a single cell, lying outside is the same as not lying inside.
        let is_single = self.fixed(end, |scope| scope.count(end))? == 1;
        (flood.op == Op::Complement && is_single).then(|| self.reaching(&flood.args[0], end))?
    }

    /// That `flood` has no cell of `end`.
    fn reaching(&self, flood: &Expr, end: &Expr) -> Option<Separation> {
        let (flood, end, last_step) = match (&*flood.args, &*end.args) {
            ([inner, step], _) if flood.op == Op::Spread => (inner, end, Some(self.dirs(step)?)),
            (_, [inner, step]) if end.op == Op::Spread => {
                (flood, inner, Some(self.dirs(step)?.into_iter().rev().map(|dir| -dir).collect()))
            }
            _ => (flood, end, None),
        };
        let (Op::Reach, [start, through, steps]) = (&flood.op, &*flood.args) else { return None };
        let paths = self.separation([start, end, through, steps])?;
        let Some(last_step) = last_step else {
            let crossable = paths.through.clone().joined(&paths.start, CellSet::union);
            return Some(Separation {
                end: paths.end.joined(&crossable, CellSet::intersection),
                ..paths
            });
        };
        // A path of no steps would count for `connected`, and not here.
        let shared: Region = paths.start.clone().joined(&paths.end, CellSet::intersection);
        (last_step == paths.dirs && (shared.symbols() & self.compiled.live).is_empty())
            .then_some(paths)
    }

    fn dirs(&self, steps: &Expr) -> Option<Vec<Dir>> {
        Some(self.fixed(steps, |scope| scope.dirs(steps))?.into_vec())
    }
}

pub fn has_reach(set: &Expr) -> bool {
    set.mentions(&|op| *op == Op::Reach)
}
