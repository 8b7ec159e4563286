//! Forbidden connections, whether they are worded with `connected` or with `reach`.

use crate::analysis::{Region, Separation};
use crate::engine::Evaluator;
use crate::grid::{CellSet, Dir};
use crate::model::{Cells, Dirs, Expr, Node, Part};

use super::Builder;

impl Builder<'_> {
    /// That no path leads from `start` to `end`.
    pub(super) fn separation(
        &self,
        [start, end, through]: [&Expr<Cells>; 3],
        steps: &Expr<Dirs>,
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
    pub(super) fn unreached(
        &self,
        mut sets: Vec<&Expr<Cells>>,
        is_some: bool,
    ) -> Option<Separation> {
        let flood = sets.remove(sets.iter().position(|set| has_reach(set))?);
        let [end] = sets[..] else { return None };
        if !is_some {
            return self.reaching(flood, end);
        }
        // For a single cell, lying outside is the same as not lying inside.
        let Cells::Complement { set: flood } = flood.form() else { return None };
        (self.fixed(end, |scope| scope.count(end))? == 1).then(|| self.reaching(flood, end))?
    }

    /// That `flood` has no cell of `end`.
    fn reaching(&self, flood: &Expr<Cells>, end: &Expr<Cells>) -> Option<Separation> {
        let (flood, end, last_step) = if let Cells::Spread { set, dirs } = flood.form() {
            (set, end, Some(self.dirs(dirs)?))
        } else if let Cells::Spread { set, dirs } = end.form() {
            (flood, set, Some(self.dirs(dirs)?.into_iter().rev().map(|dir| -dir).collect()))
        } else {
            (flood, end, None)
        };
        let Cells::Reach { seeds, through, dirs } = flood.form() else { return None };
        let paths = self.separation([seeds, end, through], dirs)?;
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

    fn dirs(&self, steps: &Expr<Dirs>) -> Option<Vec<Dir>> {
        Some(self.fixed(steps, |scope| scope.dirs(steps))?.into_vec())
    }
}

pub fn has_reach(set: &Expr<Cells>) -> bool {
    set.part()
        .any(&|part| matches!(part, Part::Cells(it) if matches!(it.form(), Cells::Reach { .. })))
}
