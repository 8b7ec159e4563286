use smallvec::SmallVec;

use crate::analysis::{Edit, Requirement, Symbol};

/// The running counts by which a board meets the countable part of a condition, or does not.
#[derive(Clone)]
pub struct GoalCounters<'c> {
    condition: &'c Requirement,
    /// How many cells hold a forbidden symbol.
    pub faults: i64,
    sums: SmallVec<[i64; 2]>,
}

impl<'c> GoalCounters<'c> {
    pub fn new(condition: &'c Requirement, board: &[Symbol]) -> Self {
        let sums = condition.constraints.iter().map(|constraint| constraint.sum(board)).collect();
        Self { condition, faults: condition.forbidden.size(board) as i64, sums }
    }

    #[inline]
    pub fn record(&mut self, Edit { index, old, new }: Edit) {
        let index = index as usize;
        let forbidden = &self.condition.forbidden;
        self.faults +=
            i64::from(forbidden.contains(index, new)) - i64::from(forbidden.contains(index, old));
        for (sum, constraint) in self.sums.iter_mut().zip(&self.condition.constraints) {
            *sum += constraint.weight(index, new) - constraint.weight(index, old);
        }
    }

    #[inline]
    pub fn after(&self, edits: &[Edit]) -> Self {
        let mut card = Self { sums: SmallVec::from_slice(&self.sums), ..*self };
        edits.iter().for_each(|&edit| card.record(edit));
        card
    }

    /// How far each constraint is from its range.
    #[inline]
    pub fn gaps(&self) -> impl Iterator<Item = u64> {
        self.sums
            .iter()
            .zip(&self.condition.constraints)
            .map(|(&sum, constraint)| constraint.gap(sum))
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        self.faults == 0 && self.gaps().all(|gap| gap == 0)
    }
}
