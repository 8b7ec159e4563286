//! A search from the positions that the goal means, to meet one from the start.

use itertools::Itertools;

use crate::analysis::PlanningTask;
use crate::solve::Task;

use super::best_first::{BestFirst, Order, Outcome};
use super::codec::Codec;
use super::space::{Halt, Space, retrace};
use super::stencil_space::StencilSpace;

pub struct Backward<'c> {
    pub search: BestFirst,
    space: StencilSpace<'c>,
    /// How many nodes of the forward search, and of this one, have been looked for in the other.
    compared: [usize; 2],
}

impl<'c> Backward<'c> {
    /// `forward` is a space of the same stencils without precomputation, so that the keys agree.
    pub fn new(
        order: Order,
        reversed: &'c PlanningTask<'c>,
        forward: &mut impl Space,
        task: &Task,
    ) -> Result<Option<Self>, Halt> {
        let Ok(planning) = task.planning() else { return Ok(None) };
        let (codec, mut keys) = (Codec::new(planning)?, Vec::new());
        for board in planning.endings().unwrap_or_default() {
            let key = codec.encode(&board, &[]);
            forward.load(&key);
            if forward.is_won()? {
                keys.push(key);
            }
        }
        if keys.is_empty() {
            return Ok(None);
        }
        let mut space = StencilSpace::new(reversed, codec, None)?;
        let search = BestFirst::from(&[order], keys, &mut space, &task.meter)?;
        Ok(Some(Self { search, space, compared: [0; 2] }))
    }

    /// Takes a turn after one of the forward search. It proves nothing.
    pub fn run(
        &mut self,
        forward: &BestFirst,
        space: &mut impl Space,
        task: &Task,
        work: usize,
    ) -> Result<Outcome, Halt> {
        let is_over = !matches!(
            self.search.explore(&mut self.space, task, task.after(work))?,
            Outcome::Paused
        );
        let (back, sizes) = (&self.search, [forward.positions(), self.search.positions()]);
        let [there, here] = std::mem::replace(&mut self.compared, sizes);
        let fresh = (there..sizes[0]).map(|it| forward.key(it as u32));
        let fresh =
            task.meter.paced(4, fresh.chain((here..sizes[1]).map(|it| back.key(it as u32))));
        let meetings = fresh.filter_map(|key| Some((forward.find(key)?, back.find(key)?)));
        let length = |&(there, here): &(u32, u32)| forward.length(there) + back.length(here);
        let Some((there, here)) =
            meetings.filter(|it| length(it) <= task.limit()).min_by_key(length)
        else {
            return Ok(if is_over {
                Outcome::Exhausted { is_proof: false }
            } else {
                Outcome::Paused
            });
        };
        let keys =
            forward.way(there).into_iter().skip(1).chain(back.way(here).into_iter().rev().skip(1));
        Ok(Outcome::Won(retrace(space, keys.collect_vec().into_iter())?))
    }
}
