//! Binds names, checks types, and builds the `Model`.
//!
//! After a mistake an expression has the type `Unknown`, of which nothing more is said, so one
//! pass reports every independent mistake.

mod call;
mod coercion;
mod effect;
mod expression;
mod input;
mod moves;
mod name;
mod operator;
mod output;
mod pattern;
mod tiles;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inheritance::Merged;
use super::*;
use crate::diagnostic::{Code, Diagnostic, Span, closest, quoted};
use crate::syntax::ast::{self, Declaration, Item};
use name::{Global, Local};

struct Lowerer<'a> {
    spec: &'a Merged,
    settings: &'a [(String, i64)],
    diagnostics: &'a mut Vec<Diagnostic>,
    model: Model,
    globals: FxHashMap<&'a str, (Global<'a>, &'a Span)>,
    /// The globals that some expression has named.
    used: FxHashSet<&'a str>,
    locals: Vec<Local>,
    /// Where in `locals` the `let` being expanded starts.
    frame: usize,
    expanding: Vec<&'a str>,
    slots: u32,
    /// How many expressions have been lowered, and how deep the one at hand is.
    work: usize,
    depth: u32,
    /// What a `move` in the effects at hand may trigger.
    triggers: Vec<(usize, Expr)>,
    /// The sums over cases in the `require` at hand, where those are allowed.
    totals: Option<Vec<(usize, Expr)>>,
}

pub fn lower(
    spec: &Merged,
    settings: &[(String, i64)],
    diagnostics: &mut Vec<Diagnostic>,
) -> Model {
    let mut lowerer = Lowerer {
        spec,
        settings,
        diagnostics,
        model: Model::default(),
        globals: FxHashMap::default(),
        used: FxHashSet::default(),
        locals: Vec::new(),
        frame: 0,
        expanding: Vec::new(),
        slots: Slot::CASE.0 + 1,
        work: 0,
        depth: 0,
        triggers: Vec::new(),
        totals: None,
    };
    lowerer.declare_globals();
    lowerer.tiles();
    spec.declarations.iter().for_each(|declaration| lowerer.declaration(declaration));
    lowerer.input();
    lowerer.actions();
    lowerer.output();
    lowerer.check_unused_definitions();
    lowerer.check_settings();
    lowerer.check_complete();
    lowerer.model
}

impl<'a> Lowerer<'a> {
    fn items(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.spec.declarations.iter().map(|declaration| &declaration.item)
    }

    /// Each declaration that has a name.
    fn named_items(&self) -> impl Iterator<Item = (&'a Span, &'a Item)> + use<'a> {
        self.spec
            .declarations
            .iter()
            .filter_map(|declaration| Some((declaration.name.as_ref()?, &declaration.item)))
    }

    fn report(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
    }

    /// Reports a mistake, and stands in for the expression at `span`.
    fn fail(&mut self, error: Diagnostic, span: &Span) -> Expr {
        self.report(error);
        Expr::unknown(span)
    }

    fn declaration(&mut self, declaration: &'a Declaration) {
        match (&declaration.item, &declaration.name) {
            (Item::Title(title), _) => self.model.title = Some(title.value.clone()),
            (Item::Board { rows, cols, wrapping }, _) => {
                let [rows, cols] =
                    [rows, cols].map(|side| self.fixed(side, Type::Number, "a board's size"));
                self.model.size = Some(Size { rows, cols, wrapping: *wrapping });
            }
            (Item::Var { range, start }, Some(name)) => {
                let (range, start) =
                    (self.typed(range, Type::Range), self.typed(start, Type::Number));
                self.model.vars.push(Var { name: name.clone(), range, start });
            }
            (Item::Goal(goal), _) => {
                let goal = self.typed(goal, Type::Truth);
                self.model.goals.push(goal);
            }
            (Item::Never(never), _) => {
                let never = self.typed(never, Type::Truth);
                self.model.nevers.push(never);
            }
            (Item::Limit(limit), _) => self.model.limit = Some(self.typed(limit, Type::Number)),
            (Item::Optimal, _) => self.model.optimal = true,
            (Item::Example { title, input: Some(input), expect: Some((expect, span)) }, _) => {
                let (title, input) = (title.value.clone(), input.clone());
                self.model.examples.push(Example {
                    title,
                    input,
                    expect: *expect,
                    span: span.clone(),
                });
            }
            (Item::Example { title, input, .. }, _) if self.spec.junk.is_empty() => {
                let (part, line) = if input.is_none() {
                    ("input", "input \"\"\"…\"\"\"")
                } else {
                    ("expect", "expect solved")
                };
                let error =
                    Diagnostic::error(Code::Incomplete, format!("this example has no `{part}`"));
                self.report(error.label(&title.span, "here").help(format!("add a line `{line}`")));
            }
            _ => {}
        }
    }

    /// An expression that is needed before there is a board.
    fn fixed(&mut self, expr: &'a ast::Expr, ty: Type, what: &str) -> Expr {
        let expr = self.typed(expr, ty);
        if !expr.mentions(&|op| matches!(op, Op::Count | Op::Some | Op::Is | Op::Member(_)))
            && !expr.reads_position()
        {
            return expr;
        }
        let error = Diagnostic::error(
            Code::Misplaced,
            format!("{what} cannot depend on what is on the board"),
        );
        self.fail(
            error.label(&expr.span, "here").help("use numbers, constants and values from `read`"),
            &expr.span,
        )
    }

    fn check_settings(&mut self) {
        let constants =
            || self.globals.iter().filter(|(_, global)| matches!(global.0, Global::Const(_)));
        let constants: Vec<&str> = constants().map(|(name, _)| *name).collect();
        for (name, _) in
            self.settings.iter().filter(|(name, _)| !constants.contains(&name.as_str()))
        {
            let help = match closest(name, constants.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("declare it in the spec: `const {name} = 1`"),
            };
            let message = format!("the spec has no constant {} to set", quoted(name));
            self.report(Diagnostic::error(Code::UnknownName, message).help(help));
        }
    }

    fn check_complete(&mut self) {
        if !self.spec.junk.is_empty() || self.spec.base_is_missing {
            return;
        }
        let source = &self.spec.sources[0];
        let end = source.span(source.text().len()..source.text().len());
        let parts = [
            (self.model.kinds.is_empty(), "tiles", "tile Empty \".\" blank"),
            (self.model.actions.is_empty(), "moves", "piece Walker { leap orthogonal }"),
            (self.model.goals.is_empty(), "goal", "goal no Walker"),
        ];
        for (index, (_, part, line)) in parts.into_iter().enumerate().filter(|(_, part)| part.0) {
            let error =
                Diagnostic::error(Code::Incomplete, format!("{} has no {part}", source.name()));
            let is_first = parts[..index].iter().all(|part| !part.0);
            let error = if is_first { error.label(&end, "the spec ends here") } else { error };
            self.report(error.help(format!("add a line such as `{line}`")));
        }
    }
}
