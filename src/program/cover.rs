//! Sets of codes as sums of products of planes.

use itertools::Itertools;

use super::Code;

/// The codes that have these `bits` where it `cares`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    pub cares: Code,
    pub bits: Code,
}

/// A set of codes. Those that no cell can hold are in it or not, whichever is simpler.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    pub cubes: Box<[Cube]>,
    /// Whether it is the codes that are in no cube.
    pub is_inverted: bool,
}

/// So many codes, each `1 << shift` after the one before.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub first: Code,
    pub len: u32,
    pub shift: u32,
}

impl Cube {
    fn meets(self, other: Self) -> bool {
        (self.bits ^ other.bits) & self.cares & other.cares == 0
    }

    /// Stops caring for each plane that does not keep it apart from `others`. It keeps planes that
    /// must be set, since those are the sparse ones.
    fn widened(self, others: &[Self]) -> Self {
        let planes = planes(self.cares & !self.bits).chain(planes(self.bits));
        planes.fold(self, |cube, plane| {
            let wider = Self { cares: cube.cares & !(1 << plane), bits: cube.bits & !(1 << plane) };
            if others.iter().any(|&other| wider.meets(other)) { cube } else { wider }
        })
    }
}

/// The planes whose bits are set.
#[inline]
pub fn planes(mut bits: Code) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let plane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(plane)
    })
}

impl Stretch {
    pub fn last(self) -> Option<Code> {
        Some(self.first + (self.len.checked_sub(1)? << self.shift))
    }

    /// It in aligned blocks.
    fn cubes(self, planes: usize) -> impl Iterator<Item = Cube> {
        let (mut next, end) = (self.first >> self.shift, (self.first >> self.shift) + self.len);
        std::iter::from_fn(move || {
            let free = (end - next).checked_ilog2()?.min(next.trailing_zeros());
            let cares = !(((1 << free) - 1) << self.shift) & ((1 << planes) - 1);
            let cube = Cube { cares, bits: next << self.shift };
            next += 1 << free;
            Some(cube)
        })
    }
}

impl Cover {
    /// The codes `inside` and none of those `outside`, unless it is simpler to say the opposite.
    pub fn new(inside: &[Stretch], outside: &[Stretch], planes: usize) -> Self {
        let [inside, outside] =
            [inside, outside].map(|side| side.iter().flat_map(|it| it.cubes(planes)).collect_vec());
        let cover = |own: &[Cube], others, is_inverted| {
            let mut cubes: Vec<Cube> = Vec::new();
            for &cube in own {
                if !cubes.iter().any(|known| known.cares & !cube.cares == 0 && known.meets(cube)) {
                    cubes.push(cube.widened(others));
                }
            }
            Self { cubes: cubes.into(), is_inverted }
        };
        let work =
            |cover: &Self| cover.cubes.iter().map(|it| 1 + it.cares.count_ones()).sum::<u32>();
        std::cmp::min_by_key(cover(&inside, &outside, false), cover(&outside, &inside, true), work)
    }

    #[inline]
    pub fn contains(&self, code: Code) -> bool {
        self.cubes.iter().any(|cube| code & cube.cares == cube.bits) != self.is_inverted
    }

    /// The plane, if it is just the cells whose bit there is set.
    pub fn plane(&self) -> Option<usize> {
        let [Cube { cares, bits }] = *self.cubes else { return None };
        (cares == bits && bits.is_power_of_two() && !self.is_inverted)
            .then(|| bits.ilog2() as usize)
    }
}
