//! Packs the position into a key, and back.

use smallvec::SmallVec;

use crate::program::bits::Bits;
use crate::program::key::{Outgrown, PlaneBit};

use super::Core;

impl<B: Bits> Core<'_, B> {
    #[inline]
    pub(super) fn push_key(&mut self, keys: &mut Vec<u64>) -> Result<(), Outgrown> {
        let start = keys.len();
        if B::IS_WIDE {
            keys.resize(start + self.format.words, 0);
        } else {
            // For a few words this is quicker than a call to fill them.
            (0..self.format.words).for_each(|_| keys.push(0));
        }
        let key = &mut keys[start..];
        if !self.spent.is_empty() {
            key[..self.spent.len()].copy_from_slice(&self.spent);
            self.spending.into_iter().for_each(|bit| key[bit / 64] |= 1 << (bit % 64));
        }
        self.format.vars.write(key, &self.numbers);
        if self.lists_differences() {
            return self.write_differences(&mut key[self.format.differences.clone()]);
        }
        for (plane, (words, rest)) in self.sets.iter().zip(&self.format.planes) {
            let plane = plane.shifted(-(self.program.changing.start as isize));
            key[words.clone()].iter_mut().zip(0..).for_each(|(word, at)| *word = plane.word(at));
            rest.set(key, plane.word(words.len()));
        }
        Ok(())
    }

    #[inline]
    fn lists_differences(&self) -> bool {
        B::IS_WIDE && !self.format.differences.is_empty()
    }

    fn write_differences(&mut self, words: &mut [u64]) -> Result<(), Outgrown> {
        let entries = &mut self.scratch;
        entries.clear();
        self.differences.iter().chain(&self.flips).for_each(|&bit| entries.push(bit));
        for (plane, cells) in &self.journal {
            entries.extend(cells.iter().map(|index| self.program.plane_bits.of(*plane, index)));
        }
        self.steps += 4 * entries.len();
        entries.sort_unstable();
        let odd = entries.chunk_by(PlaneBit::eq).filter(|same| same.len() % 2 == 1);
        for (place, same) in odd.enumerate() {
            *words.get_mut(place / 2).ok_or(Outgrown::Board)? |=
                u64::from(same[0].0) << (place % 2 * 32);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read_key(&mut self, key: &[u64], changed: Option<&mut Vec<usize>>) {
        self.spent.iter_mut().zip(key).for_each(|(own, word)| *own = *word);
        if self.lists_differences() {
            self.read_differences(&key[self.format.differences.clone()], changed);
        } else {
            self.read_planes(key, changed);
        }
        self.format.vars.read(key, &mut self.numbers);
        self.steps += key.len();
    }

    #[inline(always)]
    fn read_planes(&mut self, key: &[u64], changed: Option<&mut Vec<usize>>) {
        let (span, mut differing) = (&self.program.changing, B::none());
        let mut words = SmallVec::<[u64; 8]>::from_elem(0, span.len() / 64 + 1);
        for (plane, (whole, rest)) in self.format.planes.iter().enumerate() {
            words.iter_mut().zip(&key[whole.clone()]).for_each(|(own, word)| *own = *word);
            words[whole.len()] = rest.get(key);
            let mut toggled = B::from_words(&words).shifted(span.start as isize);
            toggled.toggle(&self.sets[plane].and(self.cells(self.program.span)));
            self.sets[plane].toggle(&toggled);
            if changed.is_some() {
                differing = differing.or(&toggled);
            }
        }
        changed.into_iter().for_each(|changed| changed.extend(differing.iter()));
    }

    fn read_differences(&mut self, words: &[u64], mut changed: Option<&mut Vec<usize>>) {
        self.scratch.clear();
        let entries = words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        self.scratch.extend(entries.filter(|&entry| entry != 0).map(PlaneBit));
        let mut flip = |bit: PlaneBit| {
            let (plane, index) = self.program.plane_bits.plane_and_index(bit);
            self.sets[plane].flip(index);
            changed.iter_mut().for_each(|changed| changed.push(index));
        };
        // A plane that loses its cells before it gains others never spans the way between them.
        for (bits, kept) in [(&self.differences, &self.scratch), (&self.scratch, &self.differences)]
        {
            bits.iter().filter(|bit| kept.binary_search(bit).is_err()).for_each(|&bit| flip(bit));
        }
        std::mem::swap(&mut self.differences, &mut self.scratch);
    }
}
