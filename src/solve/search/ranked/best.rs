//! Finds the best score.

use crate::solve::buckets::Buckets;

use super::{FINITE, Halt, Label, Metrics, NONE, Ranked, Space, unbounded};

impl Ranked<'_> {
    /// Sets the `score`, and returns the label at which a plan ends that has it. With no objective
    /// it is the start, whether or not any plan wins.
    pub(super) async fn best(&mut self) -> Result<Option<u32>, Halt> {
        let Some(start) = self.start()? else { return Ok(None) };
        if self.criteria.lines.is_empty() {
            return Ok(Some(start));
        }
        let (mut open, mut steps, mut last) = (Buckets::new(), Vec::new(), None);
        open.push(self.priority(start), start);
        while let Some((_, id)) = open.pop() {
            self.task.pause().await;
            self.task.meter.spend(4)?;
            let Label { bound, is_closed, .. } = self.labels.all[id as usize];
            let is_hopeless = |search: &Self| {
                search
                    .score
                    .as_ref()
                    .is_some_and(|score| search.floor(search.labels.metrics(id), bound) >= *score)
            };
            if is_closed || is_hopeless(self) {
                continue;
            }
            if let Some(score) = self.visit(id)?
                && self.score.as_ref().is_none_or(|best| score < *best)
            {
                (self.score, last) = (Some(score), Some(id));
            }
            if !is_hopeless(self) {
                self.steps(id, false, open.bytes(), &mut steps)?;
                steps.iter().for_each(|step| open.push(self.priority(step.label), step.label));
            }
        }
        match last.map_or(FINITE, |last| self.labels.all[last as usize].endless) {
            FINITE => Ok(last),
            line => {
                let line = &self.task.puzzle.model.ranking.objectives[usize::from(line)];
                Err(unbounded("no plan is best", &line.span, "longer plans improve this for ever"))
            }
        }
    }

    fn start(&mut self) -> Result<Option<u32>, Halt> {
        let (key, metrics) =
            (self.space.start(), Metrics::from_elem(0, self.task.puzzle.model.metrics.len()));
        let start = Label {
            parent: NONE,
            place: 0,
            older: NONE,
            bound: 0,
            endless: FINITE,
            is_closed: false,
        };
        let add = |_| self.labels.add(&key, &metrics, start, &self.task.meter);
        Ok(self.space.estimate().map(add).transpose()?)
    }

    /// By the first lines, as long as moves only worsen them. Then, where the first win is surely a
    /// best one, nearest to the goal first. Otherwise shortest first, which reopens few labels.
    fn priority(&self, id: u32) -> [u64; 3] {
        let (lines, metrics) = (&self.criteria.lines, self.labels.metrics(id));
        let bound = self.labels.all[id as usize].bound.into();
        let sums =
            lines.iter().take_while(|line| line.is_monotone()).map(|line| line.weigh(metrics));
        let mut sums = sums.map(|sum| u64::try_from(sum).unwrap_or(u64::MAX));
        let [first, second] = [(); 2].map(|()| sums.next().unwrap_or(0));
        let is_plain =
            lines.iter().all(|line| line.is_monotone() && line.rest.start() == line.rest.end());
        let first = self.criteria.bounded().map_or(first, |_| first.saturating_add(bound));
        [first, second, if is_plain { bound } else { metrics[0] }]
    }
}
