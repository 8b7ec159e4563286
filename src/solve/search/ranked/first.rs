//! Finds the first of the best plans in dictionary order, depth first. Moves whose numbers are
//! equal are followed together.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diagnostic::Span;

use super::{Halt, Ranked, unbounded};

/// What is kept for each move that is still to be tried, and for each level.
const BYTES_PER_BRANCH: usize = size_of::<Branch>() + 8;
const BYTES_PER_LEVEL: usize = 256;

/// Where the plans are that start with one sequence of numbers.
struct Level {
    /// By label.
    members: Vec<Member>,
    /// The moves that are still to be tried, the first last.
    branches: Vec<Branch>,
    /// Whether some of the moves that have been tried lead back here.
    is_on_circle: bool,
}

#[derive(Clone, Copy)]
struct Member {
    label: u32,
    /// Its origin among the members of the level before, and its place among that one's successors.
    parent: u32,
    place: u32,
}

type Branch = (SmallVec<[i64; 2]>, Member);

impl Ranked<'_> {
    pub(super) async fn first(&mut self, ties: &Span) -> Result<Option<Vec<u32>>, Halt> {
        let (mut levels, mut depths) =
            (Vec::<Level>::new(), FxHashMap::<Vec<u32>, usize>::default());
        let (mut members, mut pending) = (vec![Member { label: 0, parent: 0, place: 0 }], 0);
        loop {
            self.task.pause().await;
            members.retain(|member| !self.labels.all[member.label as usize].is_closed);
            if let Some(&depth) = depths.get(&labels(&members)) {
                levels[depth].is_on_circle = true;
            } else if !members.is_empty() {
                let bytes = BYTES_PER_BRANCH * pending + BYTES_PER_LEVEL * levels.len();
                match self.branches(&members, bytes)? {
                    Ok(branches) => {
                        pending += branches.len();
                        depths.insert(labels(&members), levels.len());
                        levels.push(Level { members, branches, is_on_circle: false });
                    }
                    // Each turn of the circle would give an earlier plan.
                    Err(_) if levels.iter().any(|level| level.is_on_circle) => {
                        return Err(unbounded(
                            "no plan is first",
                            ties,
                            "longer plans come earlier for ever",
                        ));
                    }
                    Err(winner) => return Ok(Some(places(&levels, winner))),
                }
            }
            while let Some(spent) = levels.pop_if(|level| level.branches.is_empty()) {
                depths.remove(&labels(&spent.members));
                spent
                    .members
                    .iter()
                    .for_each(|it| self.labels.all[it.label as usize].is_closed = true);
            }
            let Some(level) = levels.last_mut() else { return Ok(None) };
            let equal =
                level.branches.chunk_by(|a, b| a.0 == b.0).next_back().map_or(0, <[_]>::len);
            let next = level.branches.drain(level.branches.len() - equal..).map(|branch| branch.1);
            members =
                next.sorted_by_key(|it| it.label).dedup_by(|a, b| a.label == b.label).collect();
            pending -= equal;
        }
    }

    /// The moves from some members, unless a best plan ends at one of them.
    fn branches(
        &mut self,
        members: &[Member],
        bytes: usize,
    ) -> Result<Result<Vec<Branch>, Member>, Halt> {
        let (mut branches, mut steps) = (Vec::<Branch>::new(), Vec::new());
        for (parent, &member) in (0..).zip(members) {
            if self.is_best(member.label)? {
                return Ok(Err(member));
            }
            self.steps(member.label, true, bytes + BYTES_PER_BRANCH * branches.len(), &mut steps)?;
            branches.extend(steps.iter().map(|step| {
                (
                    self.notes(step.place)[1..].into(),
                    Member { label: step.label, parent, place: step.place },
                )
            }));
        }
        branches.sort_by(|a, b| b.0.cmp(&a.0));
        Ok(Ok(branches))
    }

    /// Visits a label, and returns whether a plan that ends there has the best score.
    pub(super) fn is_best(&mut self, label: u32) -> Result<bool, Halt> {
        Ok(self
            .visit(label)?
            .is_some_and(|score| self.score.as_ref().is_none_or(|best| score == *best)))
    }
}

fn labels(members: &[Member]) -> Vec<u32> {
    members.iter().map(|member| member.label).collect()
}

fn places(levels: &[Level], mut member: Member) -> Vec<u32> {
    let back = |level: &Level| {
        let parent = level.members[member.parent as usize];
        std::mem::replace(&mut member, parent).place
    };
    let mut places = levels.iter().rev().map(back).collect_vec();
    places.reverse();
    places
}
