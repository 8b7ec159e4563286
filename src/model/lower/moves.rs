//! Lowers pieces, rewrites and general actions to `Action`s, each with the reactions it sets off.

use super::pattern::{Rule, parameter};
use super::*;
use crate::syntax::ast::{Movement, Statement, Terms};

/// The most parameters of one action.
const MAX_PARAMETERS: usize = 64;

/// What the lines of one declaration share.
struct Header<'a> {
    name: &'a Span,
    form: Form,
    terms: &'a Terms,
    once: Option<ActionId>,
}

impl<'a> Lowerer<'a> {
    pub fn actions(&mut self) {
        self.gather_reactions();
        for (name, item) in self.named_items() {
            let first = ActionId(self.model.actions.len() as u32);
            let header =
                |form, terms, once: bool| Header { name, form, terms, once: once.then_some(first) };
            match item {
                Item::Piece { terms, movements } => {
                    for line in movements {
                        let rule = |lowerer: &mut Self| lowerer.movement(name, line);
                        let header = header(Form::Piece, terms, false);
                        self.action(header, Some(&line.terms), &line.span, rule);
                    }
                }
                Item::Rewrite { once, terms, along, patterns } => {
                    let along = self.typed_steps(along);
                    for line in patterns {
                        let rule = |lowerer: &mut Self| lowerer.pattern(&along, line);
                        let header = header(Form::Rewrite, terms, *once);
                        self.action(header, Some(&line.terms), &line.span, rule);
                    }
                }
                Item::Action { once, terms, parameters, body } => {
                    let rule = |lowerer: &mut Self| lowerer.general(name, parameters, body);
                    // `once` tells moves apart by their arguments, which is a use of each.
                    self.used
                        .extend(parameters.iter().filter(|_| *once).map(|(name, _)| name.clone()));
                    self.action(header(Form::General, terms, *once), None, name, rule);
                }
                _ => continue,
            }
            if self.model.actions.len() == first.0 as usize {
                let message = format!("{} has no moves", quoted(name.text()));
                let warning = Diagnostic::warning(Code::NeverApplies, message)
                    .label(name, "its block is empty")
                    .help("add a line for each way to move, or remove it");
                self.warn(warning);
            }
        }
        self.check_idle_reactions();
    }

    /// Adds an action. `rule` binds its parameters, and the rest is lowered in their scope.
    fn action(
        &mut self,
        header: Header<'a>,
        line: Option<&'a Terms>,
        span: &Span,
        rule: impl FnOnce(&mut Self) -> Rule,
    ) {
        if !self.spend(20 + self.reactions.len(), span) {
            return;
        }
        let action = self.scoped(|lowerer| {
            let Rule { parameters, condition, mut effects, pattern } = rule(lowerer);
            let terms = || line.into_iter().chain([header.terms]);
            let guards = terms().filter_map(|terms| terms.guard.as_ref());
            let guard = guards.fold(condition, |all, guard| all.and(lowerer.typed(guard)));
            let costs = terms().filter_map(|terms| terms.cost.as_ref());
            // A line's own cost counts, but both are checked.
            let cost = costs.map(|cost| lowerer.typed(cost)).reduce(|own, _| own);
            let captures = Effect::any(&effects, |effect| effect.triggers().is_some());
            let own_effects = effects.len();
            lowerer.applying_to = Some(header.name.clone());
            let mut reactions = Vec::new();
            for (name, own) in lowerer.react(captures) {
                reactions.push((name, effects.len()..effects.len() + own.len()));
                effects.extend(own);
            }
            let ties = lowerer.ties();
            let template = lowerer.move_template(header.name, header.form, &parameters);
            lowerer.applying_to = None;
            Action {
                name: header.name.clone(),
                form: header.form,
                pattern,
                parameters,
                guard,
                cost: cost.unwrap_or_else(|| Expr::new(Number::Const(1), span)),
                once: header.once,
                effects,
                own_effects,
                reactions,
                ties,
                template,
                span: span.clone(),
            }
        });
        self.model.actions.push(action);
    }

    fn general(
        &mut self,
        name: &Span,
        declared: &'a [(Span, ast::Expr)],
        body: &'a [Statement],
    ) -> Rule {
        let mut parameters = Vec::new();
        self.declare_locals(declared.iter().map(|(name, _)| name));
        if let Some((excess, _)) = declared.get(MAX_PARAMETERS) {
            let message = format!("an action has at most {MAX_PARAMETERS} parameters");
            let error = Diagnostic::error(Code::TooLarge, message);
            self.report(error.label(excess, "one too many").help("split it into several actions"));
        }
        for (name, domain) in declared {
            let mut domain = self.expr(domain);
            if matches!(domain.ty(), Type::Sets | Type::Corners) {
                let error = Diagnostic::error(Code::WrongType, "a move cannot name a whole set")
                    .label(domain.span(), "each of these is a set of cells")
                    .help("take a cell or a number, such as `r: 1..rows`, and write `row(r)`");
                domain = self.refuse(error, name);
            }
            for (place, (slot, domain)) in self.bind_each(name, domain).into_iter().enumerate() {
                let (is_side, name) = (place > 0, name.text());
                let name = if is_side { &format!("{name}.side") } else { name };
                parameters.push(Parameter { is_side, ..parameter(name, slot, domain) });
            }
        }
        let condition = Expr::new(Condition::Const(true), name);
        Rule { parameters, pattern: None, condition, effects: self.effects(body) }
    }

    fn movement(&mut self, piece: &Span, line: &'a Movement) -> Rule {
        let span = &line.span;
        self.check_leap(line);
        let movers = self.name(piece);
        let mut movers = self.coerce(movers);
        if !self.model.rigid_kinds().is_empty() {
            let right = Expr::new(Cells::Leaders, piece);
            movers = Expr::new(Cells::Intersection { left: movers, right }, piece);
        }
        let (from_slot, from) = self.bind_typed("from", span);
        let steps = self.typed_steps(&line.directions);
        let (dir_slot, dir) = self.bind_typed("dir", span);
        let within = line.within.as_ref().map(|steps| self.typed(steps));
        let mut within = within.unwrap_or_else(|| Expr::new(Number::Const(i64::MAX), span));
        let onto = self.set_or_blank(&line.onto, span);
        let is_needed = line.verb != Verb::Leap || line.through.is_some();
        let through = if is_needed { self.set_or_blank(&line.through, span) } else { onto.clone() };
        let [through, onto] = [through, onto].map(|set| self.entered(set, &steps, &dir));
        // An edge stops a hop, which would otherwise take the cell behind it for what it hops over.
        if line.verb == Verb::Hop && !steps.gates.is_empty() {
            let origin = Expr::new(OneCell::Shift { cell: from.clone(), dir: dir.clone() }, span);
            let right = Expr::new(
                Number::Run { origin, dir: dir.clone(), set: self.gate(&steps, &dir) },
                span,
            );
            let least = Number::Binary { operator: Arithmetic::Min, left: within.clone(), right };
            within = Expr::new(least, span).written_as("", &[&within.into()]);
        }
        let landings = Landings { verb: line.verb, from: from.clone(), dir, within, through, onto };
        let landings = Expr::new(Cells::Landings(landings.into()), span);
        let (to_slot, to) = self.bind_typed("to", span);
        let leaving = match &line.leaving {
            Some(tile) => self.typed(tile),
            None => self.blank("a moving piece", span),
        };
        let carry = Carry { from, to, leaving, triggers: self.triggers.clone() };
        Rule {
            parameters: vec![
                parameter("from", from_slot, movers),
                parameter("dir", dir_slot, steps.dirs),
                parameter("to", to_slot, landings),
            ],
            pattern: None,
            condition: Expr::new(Condition::Const(true), span),
            effects: vec![Effect::Move(carry)],
        }
    }

    fn check_leap(&mut self, line: &Movement) {
        for (clause, value) in [("within", &line.within), ("through", &line.through)] {
            if let (Verb::Leap, Some(value)) = (line.verb, value) {
                let message = format!("`{clause}` does nothing for a `leap`");
                let warning = Diagnostic::warning(Code::NoEffect, message)
                    .label(&value.span, "a leap is one step, over anything")
                    .help(format!("remove `{clause}`, or write `slide` in place of `leap`"))
                    .fixed_by([Fix::replace(&line.span.start("leap".len()), "slide")]);
                self.warn(warning);
            }
        }
    }

    fn set_or_blank(&mut self, set: &'a Option<ast::Expr>, span: &Span) -> Expr<Cells> {
        match (set, self.model.blank) {
            (Some(set), _) => self.typed(set),
            (None, Some(blank)) => Expr::new(Cells::Kinds(KindSet::of(blank.kind())), span),
            (None, None) => {
                Expr::new(Cells::Holding { tile: self.blank("a moving piece", span) }, span)
            }
        }
    }
}
