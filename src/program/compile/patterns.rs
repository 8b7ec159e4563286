//! Finds all of a pattern's matches at once, as an AND of shifted sets.

use itertools::{Itertools, iproduct};

use crate::grid::{Dir, KindSet, Translation};
use crate::ir::{Effect, Expr, Pass, Pattern, Write};
use crate::model::{Arithmetic, Value};
use crate::program::op::{CycleCheck, Instr, Set, Source};
use crate::sorting::Ordered;

use super::{Binding, Compiler};

/// The most cells in all the patterns of a `repeat`, over all their directions, that are compared
/// pair by pair.
const MAX_COMPARED_CELLS: usize = 64;
/// On a wide board, a set of more cells than this is not worked out anew after each match.
const FEW_CELLS: usize = 64;

/// A pattern in one direction.
struct Rule<'r> {
    pattern: &'r Pattern,
    after: &'r [Write],
    dir: Dir,
    /// The kinds that each of its cells may hold.
    kinds: Vec<KindSet>,
}

impl Compiler<'_> {
    /// The cells from which a pattern matches in a direction, which is bound.
    pub(super) fn matches(&mut self, pattern: &Pattern, dir: Dir) -> Set {
        let steps =
            (0..pattern.before.len() as i64).map(|steps| Arithmetic::Multiply.scale(dir, steps));
        let Ok(steps) = steps.collect::<Result<Vec<_>, _>>() else {
            self.asm.emit(Instr::Fault);
            return self.board;
        };
        if self.geometry.wrapping
            && steps[1..].iter().any(|&it| self.geometry.shortest(it) == Dir::ZERO)
        {
            return self.and_not(self.board, self.board);
        }
        let (mut found, mut sets) = (self.board, Vec::<(&Expr, Set)>::new());
        for (item, &step) in pattern.before.iter().zip(&steps).ordered_by(|it| self.estimate(it.0))
        {
            let sources = self.sources(&[-step], found);
            let known = sets.iter().find(|known| known.0 == item).map(|known| known.1);
            let set = known.unwrap_or_else(|| self.cells_within(item, sources));
            sets.extend((sources == self.board).then_some((item, set)));
            found = self.spread(set, &[-step], found);
        }
        found
    }

    pub(super) fn pass(&mut self, Pass { from, dir, along, starts, body, pattern }: &Pass) {
        self.each(*dir, along, Effect::size(body), true, &mut |compiler| {
            let dir =
                compiler.fixed.bound(*dir).and_then(Value::as_dir).filter(|_| !compiler.is_wide());
            let is_crowded = compiler.is_wide() && compiler.estimate(starts) > FEW_CELLS;
            let candidates = |compiler: &mut Self| match pattern.as_ref().zip(dir) {
                Some((pattern, dir)) => compiler.matches(pattern, dir),
                None if is_crowded => compiler.board,
                None => compiler.cells(starts),
            };
            compiler.scan(candidates, |compiler, cell| {
                compiler.bind(*from, Binding::Cell(cell));
                let is_start = |it: &mut Self, branch| {
                    if is_crowded {
                        it.contains(starts, cell, branch)
                    } else {
                        it.asm.decide(true, branch)
                    }
                };
                compiler.only_if(true, is_start, |compiler| compiler.block(body));
            });
        });
    }

    /// Compiles a `repeat` of patterns no two of whose matches can overlap, as in gravity. They
    /// come to the same rest in any order, so all of a pattern's matches are rewritten at once.
    pub(super) fn settle(&mut self, body: &[Effect]) -> bool {
        let Some(rules) =
            self.rules(body).filter(|rules| !iproduct!(rules, rules).any(|(a, b)| a.overlaps(b)))
        else {
            return false;
        };
        self.repeat(CycleCheck::Never, |compiler| {
            rules.iter().for_each(|rule| compiler.scoped(|compiler| compiler.rewrite_all(rule)))
        });
        true
    }

    /// The patterns, if those are all the effects and each looks only at its own cells.
    fn rules<'r>(&mut self, body: &'r [Effect]) -> Option<Vec<Rule<'r>>> {
        (!self.coding.has_bodies && !self.geometry.wrapping).then_some(())?;
        let (mut rules, mut cells) = (Vec::new(), 0);
        for effect in body {
            let Effect::Pass(pass) = effect else { return None };
            let pattern = pass.pattern.as_ref()?;
            let after = pattern.after.as_deref()?;
            self.fixed.unbind(pattern.from);
            for dir in self.fixed.dir_list(&pass.along)? {
                cells += pattern.before.len();
                let is_short = dir != Dir::ZERO && (dir.length() as usize) < self.geometry.area();
                (cells <= MAX_COMPARED_CELLS && is_short).then_some(())?;
                self.bind_fixed(pattern.dir, Value::Dir(dir));

                let is_fixed = |write: &Write| !matches!(write, Write::Tile(tile) if !self.fixed.is_fixed(tile));
                after.iter().all(is_fixed).then_some(())?;
                let kinds =
                    pattern.before.iter().map(|set| self.own_kinds(set)).collect::<Option<_>>()?;
                rules.push(Rule { pattern, after, dir, kinds });
            }
        }
        Some(rules)
    }

    /// The kinds that a set's cells may hold, if nothing else that moves change bears on it.
    fn own_kinds(&mut self, set: &Expr) -> Option<KindSet> {
        let all = self.puzzle.model.all_kinds();
        let mut kinds =
            |factor: &Expr| factor.kinds().or(self.fixed.is_fixed(factor).then_some(all));
        set.factors().into_iter().try_fold(all, |shared, factor| Some(shared & kinds(factor)?))
    }

    fn rewrite_all(&mut self, &Rule { pattern, after, dir, .. }: &Rule) {
        self.bind_fixed(pattern.dir, Value::Dir(dir));
        let starts = self.matches(pattern, dir);
        let starts = self.snapshot_set(starts);
        let rewrite = |compiler: &mut Self| {
            let places = (0..pattern.before.len() as i32)
                .map(|place| compiler.spread(starts, &[dir * place], compiler.board));
            let places = places.collect_vec();
            let writes = after.iter().enumerate().filter_map(|(place, write)| {
                Some((
                    places[place],
                    match *write {
                        Write::Keep => return None,
                        Write::Tile(ref tile) => Source::Code(compiler.scalar(tile)),
                        Write::Copy(source) => {
                            let step = dir * (place as i32 - source as i32);
                            Source::Cells {
                                cells: places[source],
                                distance: Translation::of(compiler.geometry, step).next()?.distance,
                            }
                        }
                    },
                ))
            });
            let writes = writes.collect();
            compiler.asm.emit(Instr::Transfer(writes));
        };
        self.only_if(false, |compiler, branch| compiler.is_empty(starts, branch), rewrite);
    }
}

impl Rule<'_> {
    fn cells(&self) -> impl Iterator<Item = (Dir, KindSet, bool)> + Clone {
        let cells = (0..).zip(self.kinds.iter().zip(self.after));
        cells.map(|(place, (&kinds, write))| {
            (self.dir * place, kinds, !matches!(write, Write::Keep))
        })
    }

    /// Whether two matches can share a cell that one of them writes.
    fn overlaps(&self, other: &Self) -> bool {
        let pairs = || self.cells().cartesian_product(other.cells());
        let mut offsets = pairs().filter(|(a, b)| a.2 || b.2).map(|(a, b)| a.0 - b.0);
        offsets.any(|offset| {
            let is_itself = std::ptr::eq(self, other) && offset == Dir::ZERO;
            !is_itself && pairs().all(|(a, b)| a.0 - b.0 != offset || !(a.1 & b.1).is_empty())
        })
    }
}
