//! Conditions that must hold of every member of a domain, or of some.

use itertools::Itertools;

use crate::analysis::trace::Claim;
use crate::analysis::{Region, Requirement, SymbolSet};
use crate::ir::{Expr, Loop};
use crate::model::{Slot, Type, Value};

use super::sum::Sum;
use super::{GoalAnalysis, UNBOUNDED};

/// A quantifier is written out only until its constraints and separations are so many.
const MAX_PARTS: usize = 64;
/// The most cases of a goal that can be met in several ways, and the largest board for them.
const MAX_CASES: usize = 1024;
const MAX_AREA_OF_CASES: usize = 1024;

impl GoalAnalysis<'_> {
    /// Cell by cell if it can be, and otherwise written out for each member of a fixed domain.
    pub(super) fn quantified(&mut self, each: &Loop, wanted: bool) -> Requirement {
        let (Loop { slot, domain, body }, geometry) = (each, self.planning.geometry);
        let breaches = (domain.ty() == Type::Cells)
            .then(|| self.breaches(Claim::Each(each), geometry.cells()));
        match breaches.flatten() {
            Some(it) if wanted => return Requirement::forbidding(it.region),
            Some(it) if it.is_cell_by_cell => {
                return self.constraint(Sum::size(it.region), 1..=UNBOUNDED);
            }
            _ => {}
        }
        match self.fixed.collection(domain).filter(|_| domain.ty() != Type::Sets) {
            Some(members) if wanted || members.iter(geometry).exactly_one().is_ok() => {
                self.written_out(each, members.iter(geometry), wanted)
            }
            Some(members) => self.one_of(members.iter(geometry), |it, member| {
                it.instance(*slot, member, body, false)
            }),
            None if !wanted && domain.ty() == Type::Cells => {
                self.somewhere(&domain.factors(), Some(each))
            }
            None => self.rest(),
        }
    }

    fn instance(&mut self, slot: Slot, member: Value, body: &Expr, wanted: bool) -> Requirement {
        self.bound.push((slot, member));
        self.fixed.bind(slot, member);
        let requirement = self.requirement(body, wanted);
        self.fixed.unbind(slot);
        self.bound.pop();
        requirement
    }

    fn written_out(
        &mut self,
        each: &Loop,
        members: impl Iterator<Item = Value>,
        wanted: bool,
    ) -> Requirement {
        // Each operation may come to a region.
        let (words, mut all) = (each.body.size() * self.region_words(), self.nothing());
        for member in members {
            if self.words_left < words
                || all.constraints.len() + all.separations.len() >= MAX_PARTS
                || !self.has_steps_left()
            {
                return Requirement { has_rest: true, ..all };
            }
            self.words_left -= words;
            all = all.and(self.instance(each.slot, member, &each.body, wanted));
        }
        all
    }

    /// That some cell is in all of these sets, and fails the body of a loop if there is one.
    pub(super) fn somewhere(&mut self, factors: &[&Expr], failing: Option<&Loop>) -> Requirement {
        let geometry = self.planning.geometry;
        self.one_of(geometry.cells(), |analysis, cell| {
            let mut case = analysis.nothing();
            for set in factors {
                let breaches = analysis.breaches(Claim::Inside(set), [cell]);
                case = breaches
                    .into_iter()
                    .fold(case, |case, it| case.and(Requirement::forbidding(it.region)));
            }
            match failing.filter(|_| analysis.may_avoid(&case.forbidden)) {
                Some(each) => {
                    case.and(analysis.instance(each.slot, Value::Cell(cell), &each.body, false))
                }
                None => case,
            }
        })
    }

    /// What each of some cases forbids, of which one must hold. That is never all that they say.
    pub(super) fn one_of<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        requirement: impl Fn(&mut Self, T) -> Requirement,
    ) -> Requirement {
        let mut alternatives = Vec::new();
        for case in cases {
            if self.area() > MAX_AREA_OF_CASES
                || alternatives.len() >= MAX_CASES
                || self.words_left < self.region_words()
            {
                return self.rest();
            }
            self.words_left -= self.region_words();
            let case = requirement(self, case);
            alternatives.extend(case.cases().filter(|it| self.may_avoid(it)));
        }
        match self.memory.add(8 * self.region_words() * alternatives.len()) {
            Ok(()) => Requirement { alternatives, ..self.rest() },
            Err(_) => self.rest(),
        }
    }

    /// Whether each cell may come to hold something that is not in a region.
    fn may_avoid(&self, forbidden: &Region) -> bool {
        self.planning.start.iter().enumerate().all(|(index, &own)| {
            let symbols =
                if self.unsettled.contains(own) { self.unsettled } else { SymbolSet::of(own) };
            symbols.iter().any(|symbol| !forbidden.contains(index, symbol))
        })
    }
}
