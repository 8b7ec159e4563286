//! Lowers what is best: `optimal`, `minimize`, `maximize` and `ties by`.

use itertools::Itertools;

use super::*;
use crate::syntax::ast::ExprForm;

impl<'a> Lowerer<'a> {
    /// It comes after the actions, which `uses` names.
    pub fn ranking(&mut self) {
        let all = Some(0..self.model.actions.len() as u32);
        self.model.metrics = vec![
            Metric { slot: Slot::LENGTH, counted: all },
            Metric { slot: Slot::COST, counted: None },
        ];
        for Declaration { item, span, .. } in &self.spec.declarations {
            let (value, is_maximized) = match item {
                Item::Optimal if self.model.is_game() => {
                    self.model.ranking.is_cheapest = true;
                    continue;
                }
                Item::Optimal => (Expr::new(Number::Local(Slot::COST), span), false),
                Item::Objective { is_maximized, value } if self.model.is_game() => {
                    (self.score(value), *is_maximized)
                }
                Item::Objective { is_maximized, value } => (
                    self.about_plan(&Objective::NAMES, span, |lowerer| lowerer.typed(value)),
                    *is_maximized,
                ),
                Item::Ties(_) => {
                    self.model.ranking.ties = Some(span.clone());
                    continue;
                }
                _ => continue,
            };
            let span = span.clone();
            self.model.ranking.objectives.push(Objective { value, is_maximized, span });
        }
        self.model.ranking.is_cheapest |= self.asks_for_cheapest();
    }

    /// The one objective of a game.
    fn score(&mut self, value: &'a ast::Expr) -> Expr<Number> {
        if let Some(first) = self.model.ranking.objectives.first() {
            let error =
                inheritance::duplicate("the score of the game", &value.span, &first.value.span);
            self.report(error.help("join them in one number, such as `100 * a + b`"));
        }
        self.typed(value)
    }

    fn asks_for_cheapest(&self) -> bool {
        let (ranking, is_uniform) = (&self.model.ranking, self.model.has_uniform_cost());
        let is_cost = |line: &Objective| {
            let slot = line.value.as_local().filter(|_| !line.is_maximized);
            slot == Some(Slot::COST) || slot == Some(Slot::LENGTH) && is_uniform
        };
        ranking.ties.is_none()
            && !ranking.objectives.is_empty()
            && ranking.objectives.iter().all(is_cost)
    }

    /// The numbers of `ties by`, for the action whose parameters are in scope.
    pub fn ties(&mut self) -> Vec<Expr<Number>> {
        let numbers = self
            .items()
            .find_map(|item| if let Item::Ties(numbers) = item { Some(numbers) } else { None });
        numbers.into_iter().flatten().map(|number| self.typed(number)).collect()
    }

    /// Runs `inside` with those of these names of `Slot::OF_ANSWERS` that the spec leaves free.
    pub fn about_plan<T>(
        &mut self,
        names: &[&str],
        span: &Span,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.sees_plan = names.contains(&"length");
        let result = self.scoped(|lowerer| {
            for (name, slot) in Slot::OF_ANSWERS {
                if names.contains(&name) && lowerer.is_free(name) {
                    let value = Any::local(slot, Type::Number, span);
                    lowerer.locals.push(Local::new(name, value, span));
                }
            }
            inside(lowerer)
        });
        self.sees_plan = false;
        result
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.globals.contains_key(name) && self.local(name).is_none()
    }

    /// `uses(action)`.
    pub fn uses(&mut self, name: &Span, args: &[ast::Expr], span: &Span) -> Any {
        let [ast::Expr { form: ExprForm::Name, span: action }] = args else {
            let message = format!("`{}` takes the name of one move", name.text());
            let error = Diagnostic::error(Code::WrongArguments, message)
                .label(span, "here")
                .help("write `uses(push)`, for an `action` or a `piece`");
            return self.refuse(error, span);
        };
        if !self.sees_plan || self.model.is_game() {
            let error =
                Diagnostic::error(Code::Misplaced, "`uses` counts the moves of a whole plan");
            let help = "use it in `minimize`, `maximize` or `solved`; a rule can count in a `var`";
            return self.refuse(error.label(span, "not possible here").help(help), span);
        }
        let lines = self.model.actions.iter().positions(|it| it.name.text() == action.text());
        let Some((first, last)) = lines.minmax().into_option() else {
            let names = self.model.actions.iter().map(|it| it.name.clone()).collect_vec();
            self.unknown_action(action, names.iter().map(Span::text));
            return Any::unknown(span);
        };
        let counted = Some(first as u32..last as u32 + 1);
        let known = self.model.metrics.iter().skip(2).find(|metric| metric.counted == counted);
        let slot = known.map(|metric| metric.slot).unwrap_or_else(|| {
            let slot = Slot(self.model.locals.len() as u32);
            self.model.locals.push(format!("uses({})", action.text()).into());
            self.model.metrics.push(Metric { slot, counted });
            slot
        });
        Any::local(slot, Type::Number, span)
    }
}
