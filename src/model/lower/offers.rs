//! Writes `attacked` and `can` out as loops over the parameters of moves.

use super::moves::Line;
use super::*;
use crate::syntax::ast::ExprForm;

/// The parameters of one line, and all that must hold of them.
type Offer = (Vec<Parameter>, Expr<Condition>);

impl<'a> Lowerer<'a> {
    pub fn attacked(&mut self, word: &Span) -> Any {
        let lines =
            self.named_items().filter(|it| matches!(it.1, Item::Piece { .. })).flat_map(Line::all);
        let Some(offers) = self.offers(word, self.me.other(), lines.collect()) else {
            return Any::unknown(word);
        };
        let nowhere = Expr::new(Cells::Kinds(KindSet::default()), word);
        let landings = offers.into_iter().map(|offer| landings(offer, &nowhere));
        let right = landings
            .reduce(|left, right| Expr::new(Cells::Union { left, right }, word))
            .unwrap_or(nowhere);
        Any::from(Expr::new(
            Cells::Intersection { left: self.cells_of(self.me, word), right },
            word,
        ))
        .written_as("attacked", &[])
    }

    /// `can(name)`.
    pub fn can(&mut self, name: &'a ast::Expr, span: &Span) -> Any {
        let moves = || self.named_items().filter(|it| !Line::all(*it).is_empty());
        let named = moves()
            .find(|it| matches!(name.form, ExprForm::Name) && it.0.text() == name.span.text());
        let Some(named) = named else {
            let known: Vec<_> = moves().map(|it| it.0.text()).collect();
            self.unknown_action(&name.span, known.into_iter());
            return Any::unknown(span);
        };
        let Some(offers) = self.offers(&name.span, self.me, Line::all(named)) else {
            return Any::unknown(span);
        };
        let each = offers.into_iter().map(|(parameters, guard)| exists(&parameters, guard, span));
        let any = each.reduce(|left, right| Expr::new(Condition::Or { left, right }, span));
        let label = Expr::new(Number::Const(0), &name.span).into();
        any.map_or(Any::unknown(span), |any| Any::from(any.at(span)).written_as("can", &[&label]))
    }

    /// The lines as they are for a player, without their effects. They see none of the names at hand.
    fn offers(&mut self, asked: &Span, side: Side, lines: Vec<Line<'a>>) -> Option<Vec<Offer>> {
        if self.asking.iter().any(|it| it.0.text() == asked.text() && it.1 == side) {
            let error = Diagnostic::error(Code::Recursive, format!("{} depends on itself", quoted(asked.text())))
                .label(asked, "this asks about the very moves that it restricts")
                .help("forbid the move afterwards, with `never` or `require`, which `attacked` and `can` do not see");
            if !self.findings.has(Code::Recursive) {
                self.findings.push(error);
            }
            return None;
        }
        self.asking.push((asked.clone(), side));
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.frame));
        let offer = |lowerer: &mut Self, line| {
            let rule = lowerer.rule(line);
            (rule.parameters, rule.condition)
        };
        let offers = lines
            .into_iter()
            .map(|line| self.playing(side, |it| it.scoped(|it| offer(it, line))))
            .collect();
        (self.locals, self.frame) = outer;
        self.asking.pop();
        Some(offers)
    }

    /// `attacked` has no blank cell, though it is natural to think that it has.
    pub fn check_attacked(&mut self, tested: &Any, set: &Any) {
        let is_blank = match tested.part() {
            Part::Cells(cells) => {
                matches!(cells.form(), Cells::Between { .. })
                    || cells.kinds().is_some_and(|it| {
                        self.model.blank.is_some_and(|blank| it == KindSet::of(blank.kind()))
                    })
            }
            _ => false,
        };
        if is_blank && set.part().written().is_some_and(|it| it.word == "attacked") {
            let warning = Diagnostic::warning(Code::Suspicious, "a blank cell is never `attacked`")
                .label(tested.span(), "only those of these cells count that hold my tiles")
                .help(
                    "put the piece there with `move`, and then `require` that it is not attacked",
                );
            self.warn(warning);
        }
    }
}

/// Whether a condition holds for some choice of these parameters.
fn exists(parameters: &[Parameter], condition: Expr<Condition>, span: &Span) -> Expr<Condition> {
    let for_all = |body, it: &Parameter| {
        Expr::new(Condition::All { slot: it.slot, domain: it.domain.clone(), body }, span)
    };
    parameters.iter().rfold(condition.negated(), for_all).negated()
}

/// The cells on which a line of a piece could land.
fn landings((parameters, guard): Offer, nowhere: &Expr<Cells>) -> Expr<Cells> {
    let span = &nowhere.span;
    let gather = |it: &Parameter, body| {
        Expr::new(Cells::Gather { slot: it.slot, domain: it.domain.clone(), body }, span)
    };
    let ([from, dir, to, became @ ..], Some(free)) =
        (&parameters[..], parameters[2].domain.cells())
    else {
        return Expr::broken(span);
    };
    let test = if became.iter().any(|it| guard.uses(it.slot)) {
        exists(became, guard, span)
    } else {
        guard
    };
    // The plain landings come first, since they rule most cells out at once.
    let allowed = if test.constant() == Some(true) {
        free.clone()
    } else {
        let then = pattern::single(&Expr::new(OneCell::Local(to.slot), span));
        let right =
            gather(to, Expr::choice(Choice { test, then, otherwise: nowhere.clone() }, span));
        Expr::new(Cells::Intersection { left: free.clone(), right }, span)
    };
    gather(from, gather(dir, allowed))
}
