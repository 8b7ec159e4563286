//! Packs the position into a key, and back.

use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

use crate::program::bits::Bits;
use crate::program::key::{Outgrown, Reader, Writer};

use super::Core;

/// The bits of each entry in a list of differences. An entry of 0 is none.
const ENTRY_BITS: u32 = 32;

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
        let (area, entries) = (self.geometry.area(), &mut self.scratch);
        entries.clone_from(&self.differences);
        for (plane, cells) in &self.journal {
            entries.extend(cells.iter().map(|index| (1 + plane * area + index) as u32));
        }
        self.steps += 4 * entries.len();
        entries.sort_unstable();
        let mut written = 0;
        for same in entries.chunk_by(u32::eq).filter(|same| same.len() % 2 == 1) {
            written += 1;
            writer.write(same[0].into(), ENTRY_BITS);
        }
        (written..room).for_each(|_| writer.write(0, ENTRY_BITS));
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
        let area = self.geometry.area() as u32;
        self.scratch.clear();
        self.scratch
            .extend((0..room).map(|_| reader.read(ENTRY_BITS) as u32).filter(|&entry| entry != 0));
        let mut flip = |entry: u32| {
            let (plane, index) = ((entry - 1) / area, (entry - 1) % area);
            self.sets[plane as usize].flip(index as usize);
            changed.iter_mut().for_each(|changed| changed.push(index as usize));
        };
        // A plane that loses its cells before it gains others never spans the way between them.
        let pairs = || self.differences.iter().merge_join_by(&self.scratch, Ord::cmp);
        pairs().filter_map(EitherOrBoth::just_left).for_each(|&entry| flip(entry));
        pairs().filter_map(EitherOrBoth::just_right).for_each(|&entry| flip(entry));
        std::mem::swap(&mut self.differences, &mut self.scratch);
    }
}
