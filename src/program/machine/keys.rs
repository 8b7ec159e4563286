//! Packs the position into a key, and back.

use smallvec::SmallVec;

use crate::program::bits::Bits;
use crate::program::key::{Outgrown, PlaneBit, Reader, Writer};

use super::Core;

impl<B: Bits> Core<'_, B> {
    #[inline]
    pub(super) fn push_key(&mut self, keys: &mut Vec<u64>) -> Result<(), Outgrown> {
        let start = keys.len();
        if !self.spent.is_empty() {
            keys.extend_from_slice(&self.spent);
            self.spending.into_iter().for_each(|bit| keys[start + bit / 64] |= 1 << (bit % 64));
        }
        let mut writer = Writer::new(keys);
        match self.format.sparse_words.filter(|_| B::IS_WIDE) {
            Some(words) => self.write_differences(2 * words, &mut writer)?,
            None => self.write_planes(&mut writer),
        }
        for (&(lowest, bits), value) in self.format.vars.iter().zip(&self.numbers) {
            writer.write(value.wrapping_sub(lowest) as u64, bits);
        }
        writer.finish(start + self.key_words);
        Ok(())
    }

    #[inline(always)]
    fn write_planes(&self, writer: &mut Writer) {
        let span = &self.format.span;
        for plane in &self.sets[..self.live_planes] {
            let plane = plane.shifted(-(span.start as isize));
            (0..span.len() / 64).for_each(|place| writer.write(plane.word(place), 64));
            writer.write(plane.word(span.len() / 64), span.len() as u32 % 64);
        }
    }

    fn write_differences(&mut self, room: usize, writer: &mut Writer) -> Result<(), Outgrown> {
        let entries = &mut self.scratch;
        entries.clear();
        self.differences.iter().chain(&self.flips).for_each(|&bit| entries.push(bit));
        for (plane, cells) in &self.journal {
            entries.extend(cells.iter().map(|index| self.program.plane_bits.of(*plane, index)));
        }
        self.steps += 4 * entries.len();
        entries.sort_unstable();
        let mut written = 0;
        for same in entries.chunk_by(PlaneBit::eq).filter(|same| same.len() % 2 == 1) {
            written += 1;
            writer.write(same[0].0.into(), u32::BITS);
        }
        (written..room).for_each(|_| writer.write(0, u32::BITS));
        if written <= room { Ok(()) } else { Err(Outgrown::Board) }
    }

    #[inline]
    pub(super) fn read_key(&mut self, key: &[u64], changed: Option<&mut Vec<usize>>) {
        let (spent, rest) = key.split_at(self.spent.len());
        self.spent.iter_mut().zip(spent).for_each(|(own, word)| *own = *word);
        let mut reader = Reader::new(rest);
        match self.format.sparse_words.filter(|_| B::IS_WIDE) {
            Some(words) => self.read_differences(2 * words, &mut reader, changed),
            None => self.read_planes(&mut reader, changed),
        }
        for (&(lowest, bits), var) in self.format.vars.iter().zip(&mut self.numbers) {
            *var = lowest.wrapping_add(reader.read(bits) as i64);
        }
        self.steps += key.len();
    }

    #[inline(always)]
    fn read_planes(&mut self, reader: &mut Reader, changed: Option<&mut Vec<usize>>) {
        let (span, mut differing) = (&self.format.span, B::none());
        let mut words = SmallVec::<[u64; 8]>::from_elem(0, span.len() / 64 + 1);
        for plane in 0..self.live_planes {
            for (place, word) in words.iter_mut().enumerate() {
                *word = reader.read((span.len() - 64 * place).min(64) as u32);
            }
            let mut toggled = B::from_words(&words).shifted(span.start as isize);
            toggled.toggle(&self.sets[plane].and(self.cells(self.program.span)));
            self.sets[plane].toggle(&toggled);
            if changed.is_some() {
                differing = differing.or(&toggled);
            }
        }
        changed.into_iter().for_each(|changed| changed.extend(differing.iter()));
    }

    fn read_differences(
        &mut self,
        room: usize,
        reader: &mut Reader,
        mut changed: Option<&mut Vec<usize>>,
    ) {
        self.scratch.clear();
        let entries = (0..room).map(|_| reader.read(u32::BITS) as u32);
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
