//! Settles an answer that has no moves: a length, a cost or a board.

use crate::check::determinacy::{is_settled, shows_all};
use crate::diagnostic::{Result, Span, counted, quoted};
use crate::engine::Plan;
use crate::format::answer::{Field, Form, Text};

use super::answer::Answer;
use super::board::ShownBoard;
use super::rejection::{self, trimmed};
use super::ruling::Ruling;
use super::statement::{Claim, Statement};
use super::witness::{Misfit, Witness};

impl<'a> Ruling<'a> {
    /// A length or a cost with no moves to show for it must be that of a best plan, or else
    /// what `qimen run` prints.
    pub(super) fn check_summary(
        &mut self,
        line: usize,
        fields: &[Field],
        place: &Span,
    ) -> Result<()> {
        let model = &self.puzzle.model;
        let form = Form::new(model, line);
        let (pattern, is_unique) = (form.opening, is_settled(model, form));
        let text = Text::of(self.answer.source.text(), model);
        let witness = Witness { puzzle: self.puzzle, line, pattern, fields, text };
        let read = self.plan_behind(self.answer, line, fields)?;
        if let Some(plan) = &read
            && witness.fault_of(plan)?.is_none()
            && (self.wants_best() || !model.metrics.iter().any(|it| pattern.mentions(it.slot)))
        {
            return self.check_plan(&self.score(plan)?, place);
        }
        if let Some((jury, case)) = self.jury {
            if jury.cases[case].iter().any(|theirs| self.is_alike(line, fields, jury, theirs)) {
                return Ok(());
            }
            if is_unique || matches!(self.jury_claim(), Some(Claim::Impossible)) {
                let theirs = trimmed(jury.source, jury.cases[case][0].range());
                return Err(
                    self.wrong(place, &format!("the jury's answer is {}", quoted(theirs.text())))
                );
            }
        }
        if let Some((claimed, _)) =
            pattern.count(fields).filter(|_| is_unique && !model.ranking.is_elaborate())
            && let Some(plan) = self.rival(place)
            && (plan.moves().len() as i64) < claimed
        {
            let fact = format!("it can be won in {}", counted(plan.moves().len(), "move"));
            return Err(self.wrong(place, &fact));
        }
        self.solve_summary(&witness, read, is_unique, place)
    }

    /// A best plan that ends with the board in some `solved` line, if reading the board gives one.
    pub(super) fn plan_behind(
        &self,
        answer: &Answer,
        line: usize,
        fields: &[Field],
    ) -> Result<Option<Plan>> {
        let pattern = Form::new(&self.puzzle.model, line).opening;
        let board = ShownBoard::find(self.puzzle, answer.source, pattern, fields);
        board.map_or(Ok(None), |board| board.plan(&self.judge.options))
    }

    fn solve_summary(
        &mut self,
        witness: &Witness<'a, '_>,
        read: Option<Plan>,
        is_unique: bool,
        place: &Span,
    ) -> Result<()> {
        let Some(plan) = self.plan(self.wants_best(), place)? else {
            return Err(self.wrong(place, "no plan wins"));
        };
        let Some(mut fault) = witness.fault_of(&plan)? else { return Ok(()) };
        let mut best = None;
        if self.wants_best()
            || self.puzzle.model.metrics.iter().any(|it| witness.pattern.mentions(it.slot))
        {
            let plan =
                if plan.is_optimal() { plan } else { self.plan(true, place)?.unwrap_or(plan) };
            let Some(other) = witness.fault_of(&plan)? else { return Ok(()) };
            (fault, best) = (other, Some(self.score(&plan)?));
        }
        let exists = match read {
            _ if is_unique => Some(false),
            Some(plan) if witness.fault_of(&plan)?.is_none() => {
                return best.map_or(Ok(()), |best| {
                    self.compare(&self.score(&plan)?, &best, "the best", place)
                });
            }
            Some(plan) if shows_all(&self.puzzle.model) => {
                fault = witness.fault_of(&plan)?.unwrap_or(fault);
                Some(false)
            }
            _ => witness.exists(best.as_ref(), &self.judge.options)?,
        };
        match (exists, fault) {
            (Some(true), _) => Ok(()),
            (None, _) => Err(self.undecided(place, "no plan was found that ends like this")),
            (_, Misfit::Line(line)) => Err(rejection::other_form(self.puzzle, line, place)),
            (_, Misfit::Hole(mismatch)) if mismatch.hole.expr().is_none() => {
                let kind =
                    if self.puzzle.model.ranking.is_elaborate() { "best" } else { "cheapest" };
                let whose = best.map_or("winning", |_| kind);
                Err(self.wrong(place, &format!("no {whose} plan ends with this board")))
            }
            (_, Misfit::Hole(mismatch)) => {
                Err(rejection::mismatch(self.puzzle, self.answer.source, mismatch))
            }
        }
    }

    pub(super) fn is_alike(
        &self,
        line: usize,
        fields: &[Field],
        jury: &Answer,
        theirs: &Statement,
    ) -> bool {
        let Claim::Summary(their_line, theirs) = &theirs.claim else { return false };
        line == *their_line
            && fields.iter().zip(theirs).all(|(ours, theirs)| {
                let [a, b] = [(self.answer, ours), (jury, theirs)].map(|(answer, field)| {
                    let text = Text::of(answer.source.text(), &self.puzzle.model);
                    text.folded(&text.0[field.range.clone()])
                });
                a.split_whitespace().eq(b.split_whitespace())
            })
    }
}
