//! The `require` statement.

use itertools::Itertools;

use crate::diagnostic::{Code, Result, quoted};

use crate::model::{Condition, Expr, Node, Number, Part, Read, Value};

use super::reader::{Reader, Total};

impl Reader<'_> {
    pub fn require(
        &mut self,
        condition: &Expr<Condition>,
        totals: &[(usize, Expr<Number>)],
    ) -> Result<()> {
        for (input, term) in totals {
            self.draft.puzzle.inputs[*input] = Some(Value::Number(self.total(*input, term)?));
        }
        self.draft.scope(condition)?;

        match self.broken_part(condition) {
            Ok(None) => Ok(()),
            Ok(Some(broken)) => self.report(condition, broken, totals),
            // The board may be fine, and a bound that is only stated should not stand in its way.
            Err(error) if error.kind() == Code::TooLarge => {
                self.draft.frame.rest();
                let message =
                    format!("the input is too large to check {}", quoted(condition.span.text()));
                self.warnings.raise(Code::TooLarge, &message, |warning| {
                    warning
                        .label(&condition.span, "this takes too many steps")
                        .help("loop over smaller sets, or use set operators in place of loops")
                })
            }
            Err(error) => Err(error),
        }
    }

    /// Points at what the `broken` part of a condition looks at.
    fn report(
        &mut self,
        condition: &Expr<Condition>,
        broken: &Expr<Condition>,
        totals: &[(usize, Expr<Number>)],
    ) -> Result<()> {
        let message = format!("the input breaks {}", quoted(condition.span.text()));
        let counts = self.counts_in(broken);
        let draft = &self.draft;
        self.warnings.raise(Code::UnmetRequirement, &message, |warning| {
            let mut warning = draft.blame(warning, &[broken.part()]);
            let on_board = broken.reads_position()
                || broken.reads(&|read| matches!(read, Read::Mark(_) | Read::Size));
            if let Some(board) = draft.board_place.as_ref().filter(|_| on_board) {
                warning = warning.label(board, format!("the board of case {}", draft.puzzle.case));
            }
            let sums = totals
                .iter()
                .filter(|(input, _)| broken.reads(&|read| read == Read::Input(*input)));
            for (input, term) in sums {
                let Some(Value::Number(sum)) = draft.puzzle.inputs[*input] else { continue };
                let label = format!("by here, {} adds up to {sum}", quoted(term.span.text()));
                warning = warning.label(&self.cursor.last_line(), label);
            }
            if warning.span().is_none() {
                warning = warning.label(&self.cursor.last_line(), "after reading this");
            }
            let found = if counts.is_empty() { counts } else { format!("; {counts}") };
            warning
                .label(&broken.span, format!("required here{found}"))
                .help("mend the input, or loosen the `require`")
        })
    }

    /// "`count(Box)` is 3", for each count in a condition that needs no local name.
    fn counts_in(&mut self, condition: &Expr<Condition>) -> String {
        let mut counts = Vec::new();
        condition.part().visit(&mut |part| match part {
            Part::Number(count) if matches!(count.form(), Number::Count { .. }) => {
                counts.push(count)
            }
            _ => {}
        });
        counts.retain(|count| !count.reads(&|read| matches!(read, Read::Local(_))));
        let found = counts.into_iter().unique_by(|count| count.span.text()).filter_map(|count| {
            let number = self.draft.scope(count).ok()?.number(count).ok()?;
            Some(format!("{} is {number}", quoted(count.span.text())))
        });
        found.take(4).join(", ")
    }

    /// The first operand of `and` that does not hold, or the whole condition.
    fn broken_part<'e>(
        &mut self,
        condition: &'e Expr<Condition>,
    ) -> Result<Option<&'e Expr<Condition>>> {
        match condition.form() {
            Condition::And { left: first, right: second } => match self.broken_part(first)? {
                None => self.broken_part(second),
                broken => Ok(broken),
            },
            _ => Ok((!self.draft.scope(condition)?.truth(condition)?).then_some(condition)),
        }
    }

    /// The sum over the cases so far, the one being read included.
    fn total(&mut self, input: usize, term: &Expr<Number>) -> Result<i64> {
        let total = self.totals.entry(input).or_default();
        for puzzle in &self.puzzles[total.cases..] {
            self.draft.frame.rest();
            let mut scope = puzzle.scope(&mut self.draft.frame);
            *total = Total {
                cases: total.cases + 1,
                sum: total.sum.saturating_add(scope.number(term)?),
            };
        }
        let own = if self.is_past_cases { 0 } else { self.draft.scope(term)?.number(term)? };
        Ok(total.sum.saturating_add(own))
    }
}
