use super::Region;

/// Weights and constants stay below this, so that no sum overflows.
const MAX_NUMBER: u64 = 1 << 30;

/// A number that depends on the position only through the sizes of regions.
pub struct Sum {
    /// Each region with its weight.
    pub terms: Vec<(i64, Region)>,
    pub constant: i64,
}

impl Sum {
    pub fn size(region: Region) -> Self {
        Self { terms: vec![(1, region)], constant: 0 }
    }

    pub fn constant(number: i64) -> Option<Self> {
        Self { terms: Vec::new(), constant: 1 }.times(number)
    }

    pub fn plus(mut self, other: Self) -> Option<Self> {
        self.terms.extend(other.terms);
        self.constant += other.constant;
        self.times(1)
    }

    /// Unless a number grows too large.
    pub fn times(mut self, factor: i64) -> Option<Self> {
        let weights = self.terms.iter_mut().map(|term| &mut term.0);
        for number in weights.chain([&mut self.constant]) {
            *number = number.checked_mul(factor).filter(|it| it.unsigned_abs() < MAX_NUMBER)?;
        }
        self.terms.retain(|term| term.0 != 0);
        Some(self)
    }
}
