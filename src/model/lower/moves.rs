//! Lowers pieces, rewrites and general actions to `Action`s, each with the reactions it sets off.

use super::pattern::{Rule, parameter, single};
use super::*;
use crate::syntax::ast::{Movement, Statement, Terms};

/// The most parameters of one action.
const MAX_PARAMETERS: usize = 64;

/// One line of a piece or of a rewrite, or a general action.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    name: &'a Span,
    /// Those of the whole declaration.
    terms: &'a Terms,
    is_once: bool,
    body: Body<'a>,
}

#[derive(Clone, Copy)]
enum Body<'a> {
    Piece(&'a Movement),
    /// With its directions.
    Rewrite(&'a ast::Expr, &'a ast::Pattern),
    General(&'a [(Span, ast::Expr)], &'a [Statement]),
}

impl<'a> Line<'a> {
    /// Those of a declaration.
    pub fn all((name, item): (&'a Span, &'a Item)) -> Vec<Self> {
        let line = |terms, is_once, body| Self { name, terms, is_once, body };
        match item {
            Item::Piece { terms, movements } => {
                movements.iter().map(|it| line(terms, false, Body::Piece(it))).collect()
            }
            Item::Rewrite { once, terms, along, patterns } => {
                patterns.iter().map(|it| line(terms, *once, Body::Rewrite(along, it))).collect()
            }
            Item::Action { once, terms, parameters, body } => {
                vec![line(terms, *once, Body::General(parameters, body))]
            }
            _ => Vec::new(),
        }
    }

    /// Its own, and then those of the declaration.
    fn terms(self) -> impl Iterator<Item = &'a Terms> {
        let own = match self.body {
            Body::Piece(line) => Some(&line.terms),
            Body::Rewrite(_, line) => Some(&line.terms),
            Body::General(..) => None,
        };
        own.into_iter().chain([self.terms])
    }

    fn form_and_span(self) -> (Form, &'a Span) {
        match self.body {
            Body::Piece(line) => (Form::Piece, &line.span),
            Body::Rewrite(_, line) => (Form::Rewrite, &line.span),
            Body::General(..) => (Form::General, self.name),
        }
    }
}

impl<'a> Lowerer<'a> {
    pub fn actions(&mut self) {
        for side in self.sides() {
            self.playing(side.unwrap_or_default(), |lowerer| {
                lowerer.gather_reactions();
                lowerer.named_items().for_each(|declared| lowerer.declared_actions(declared, side));
            });
        }
        self.check_idle_reactions();
    }

    fn declared_actions(&mut self, (name, item): (&'a Span, &'a Item), side: Option<Side>) {
        let (first, lines) = (ActionId(self.model.actions.len() as u32), Line::all((name, item)));
        if lines.is_empty() && matches!(item, Item::Piece { .. } | Item::Rewrite { .. }) {
            let warning = Diagnostic::warning(
                Code::NeverApplies,
                format!("{} has no moves", quoted(name.text())),
            )
            .label(name, "its block is empty")
            .help("add a line for each way to move, or remove it");
            self.warn(warning);
        }
        for line in lines {
            if self.spend(20 + self.reactions.len(), line.form_and_span().1) {
                let action = self.scoped(|lowerer| lowerer.action(line, first, side));
                self.model.actions.push(action);
            }
        }
    }

    /// Lowers a line with its `if`s, and leaves its parameters bound.
    pub fn rule(&mut self, line: Line<'a>) -> Rule {
        let rule = match line.body {
            Body::Piece(movement) => self.movement(line.name, movement),
            Body::Rewrite(along, pattern) => {
                let along = self.typed_steps(along);
                self.pattern(&along, pattern)
            }
            Body::General(parameters, body) => {
                // `once` tells moves apart by their arguments, which is a use of each.
                self.used.extend(
                    parameters.iter().filter(|_| line.is_once).map(|(name, _)| name.clone()),
                );
                self.general(line.name, parameters, if self.asking.is_empty() { body } else { &[] })
            }
        };
        let guards = line.terms().filter_map(|terms| terms.guard.as_ref());
        Rule {
            condition: guards.fold(rule.condition, |all, guard| all.and(self.typed(guard))),
            ..rule
        }
    }

    /// `first` is the first action of the same declaration.
    fn action(&mut self, line: Line<'a>, first: ActionId, side: Option<Side>) -> Action {
        let (Rule { parameters, condition: guard, mut effects, pattern }, (form, span)) =
            (self.rule(line), line.form_and_span());
        let costs = line.terms().filter_map(|terms| terms.cost.as_ref());
        // A line's own cost counts, but both are checked.
        let cost = costs.map(|cost| self.typed(cost)).reduce(|own, _| own);
        let captures = Effect::any(&effects, |effect| effect.triggers().is_some());
        let own_effects = effects.len();
        self.applying_to = Some(line.name.clone());
        let mut reactions = Vec::new();
        for (name, own) in self.react(captures) {
            reactions.push((name, effects.len()..effects.len() + own.len()));
            effects.extend(own);
        }
        let ties = self.ties();
        let template = self.move_template(line.name, form, &parameters);
        self.applying_to = None;
        Action {
            name: line.name.clone(),
            side,
            form,
            pattern,
            parameters,
            guard,
            cost: cost.unwrap_or_else(|| Expr::new(Number::Const(1), span)),
            once: line.is_once.then_some(first),
            effects,
            own_effects,
            reactions,
            ties,
            template,
            span: span.clone(),
        }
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
        if self.model.is_game() {
            movers = self.without(movers, self.cells_of(self.me.other(), piece)).at(piece);
        }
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
        let cells = single(&to);
        let mut effects =
            vec![Effect::Move(Carry { from, to, leaving, triggers: self.triggers.clone() })];
        let mut parameters = vec![
            parameter("from", from_slot, movers),
            parameter("dir", dir_slot, steps.dirs),
            parameter("to", to_slot, landings),
        ];
        if let Some(tiles) = &line.becoming {
            let tiles = self.expr(tiles);
            let tiles = self.tiles_of(&tiles, tiles.span());
            let (slot, tile) = self.bind_typed("became", &tiles.span);
            parameters.push(parameter("became", slot, tiles));
            effects.push(Effect::Becomes { cells, tile });
        }
        Rule {
            parameters,
            pattern: None,
            condition: Expr::new(Condition::Const(true), span),
            effects,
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
