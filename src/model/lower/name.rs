//! What a name means: a local, one of the spec's own names, or a built-in one, in that order.

use super::*;
use crate::grid::{Dir, Kind, KindSet};
use crate::model::inheritance::duplicate;

#[derive(Clone, Copy)]
pub enum Global<'a> {
    Const(&'a ast::Expr),
    Let(&'a [Span], &'a ast::Expr),
    Tile(Kind),
    Mark(usize),
    Var(usize),
    Input(usize, Type),
    Grid(usize),
}

pub struct Local {
    pub name: String,
    pub value: Expr,
    /// For a snapshot: what it was taken of, which may also serve as a tile.
    pub origin: Option<Expr>,
}

const BUILT_IN: [&str; 11] = [
    "rows",
    "cols",
    "cells",
    "body",
    "up",
    "down",
    "left",
    "right",
    "orthogonal",
    "diagonal",
    "around",
];
/// Bound by moves and reactions. A `let` may use them where it is used within those.
const BOUND_BY_MOVES: [&str; 4] = ["from", "to", "dir", "captured"];
/// The deepest chain of `let`s.
const MAX_EXPANSIONS: usize = 100;

impl<'a> Lowerer<'a> {
    pub fn declare_globals(&mut self) {
        let (mut kinds, mut vars) = (0..Kind::MAX, 0..);
        for (name, item) in self.named_items() {
            let global = match item {
                Item::Const(value) => Global::Const(value),
                Item::Let { parameters, body } => Global::Let(parameters, body),
                Item::Tile { .. } => Global::Tile(Kind(kinds.next().unwrap_or(0) as u8)),
                Item::Var { .. } => Global::Var(vars.next().unwrap_or(0)),
                Item::Mark => {
                    self.model.marks.push(Mark { name: name.clone(), look: Look::default() });
                    Global::Mark(self.model.marks.len() - 1)
                }
                Item::Layout(text) => {
                    self.model
                        .grids
                        .push(NamedGrid { name: name.clone(), layout: Some(text.clone()) });
                    Global::Grid(self.model.grids.len() - 1)
                }
                _ => continue,
            };
            self.declare(name, global);
        }
        self.declare_inputs();
    }

    pub fn declare(&mut self, name: &'a Span, global: Global<'a>) {
        let Some(&(_, other)) = self.globals.get(name.text()) else {
            self.globals.insert(name.text(), (global, name));
            return;
        };
        let is_earlier = other.source == name.source && name.range().start < other.range().start;
        let (later, earlier) = if is_earlier { (other, name) } else { (name, other) };
        self.report(duplicate(&quoted(name.text()), later, earlier).help("rename one of them"));
    }

    /// The spec's own meaning of a name, which is then known to be used.
    pub fn global(&mut self, name: &str) -> Option<Global<'a>> {
        let (&name, &(global, _)) = self.globals.get_key_value(name)?;
        self.used.insert(name);
        Some(global)
    }

    /// Binds a name to a new slot, until `scoped` ends.
    pub fn bind(&mut self, name: &str, ty: Type, span: &Span) -> (Slot, Expr) {
        let slot = Slot(self.slots);
        self.slots += 1;
        let value = Expr::leaf(Op::Local(slot), ty, span);
        self.locals.push(Local { name: name.into(), value: value.clone(), origin: None });
        (slot, value)
    }

    /// Forgets the names that `inside` binds.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let result = inside(self);
        self.locals.truncate(outer);
        result
    }

    /// A local name. Those from where a `let` is used yield to the spec's own names.
    pub fn local(&self, name: &str) -> Option<&Local> {
        let first = if self.globals.contains_key(name) { self.frame } else { 0 };
        self.locals[first..].iter().rfind(|local| local.name == name)
    }

    pub fn name(&mut self, span: &Span) -> Expr {
        if let Some(local) = self.local(span.text()) {
            return local.value.clone().at(span);
        }
        match self.global(span.text()) {
            Some(Global::Const(value)) => self.constant(span, value),
            Some(Global::Let(parameters, body)) => {
                self.expand(span, parameters, body, Vec::new(), span)
            }
            Some(Global::Tile(kind)) => Expr::leaf(Op::Kinds(KindSet::of(kind)), Type::Cells, span),
            Some(Global::Mark(mark)) => Expr::leaf(Op::Mark(mark), Type::Cells, span),
            Some(Global::Var(var)) => Expr::leaf(Op::Var(var), Type::Number, span),
            Some(Global::Input(input, ty)) => Expr::leaf(Op::Input(input), ty, span),
            Some(Global::Grid(_)) => {
                let error = Diagnostic::error(
                    Code::WrongType,
                    format!("{} is a whole grid", quoted(span.text())),
                );
                let help = format!(
                    "write `matches {0}` to compare the board with it, or `board = {0}`",
                    span.text()
                );
                self.fail(error.label(span, "not a value").help(help), span)
            }
            None => self.built_in(span).unwrap_or_else(|| self.unknown_value(span)),
        }
    }

    fn built_in(&mut self, span: &Span) -> Option<Expr> {
        let symmetric = |rows, cols| {
            Expr::new(
                Op::Symmetric,
                [Expr::of(Value::Dir(Dir::new(rows, cols)), span)],
                Type::Dirs,
                span,
            )
        };
        Some(match span.text() {
            "rows" => Expr::leaf(Op::Rows, Type::Number, span),
            "cols" => Expr::leaf(Op::Cols, Type::Number, span),
            "cells" => self.everywhere(span),
            "orthogonal" => symmetric(0, 1),
            "diagonal" => symmetric(1, 1),
            "around" => Expr::new(Op::Union, [symmetric(0, 1), symmetric(1, 1)], Type::Dirs, span),
            "body" => {
                let first_cell = || self.locals.iter().find(|local| local.value.ty == Type::Cell);
                let mover = self.local("from").or_else(first_cell)?.value.clone();
                Expr::new(Op::Body, [self.coerce(mover, Type::Cell)], Type::Cells, span)
            }
            name => Expr::of(Value::Dir(Dir::NAMED.iter().find(|named| named.0 == name)?.1), span),
        })
    }

    pub fn everywhere(&self, span: &Span) -> Expr {
        Expr::leaf(Op::Kinds(self.all_kinds()), Type::Cells, span)
    }

    pub fn all_kinds(&self) -> KindSet {
        KindSet::first(
            self.items().filter(|item| matches!(item, Item::Tile { .. })).take(Kind::MAX).count(),
        )
    }

    fn constant(&mut self, name: &Span, body: &'a ast::Expr) -> Expr {
        let value = self.expand(name, &[], body, Vec::new(), &body.span);
        let value = self.coerce(value, Type::Number);
        if value.ty != Type::Unknown && value.constant().is_none() {
            let error = Diagnostic::error(Code::WrongType, "a `const` must be a fixed number");
            return self.fail(
                error.label(&body.span, "this cannot be worked out yet").help("use `let` for it"),
                name,
            );
        }
        let setting = self.settings.iter().rfind(|(set, _)| set == name.text());
        setting.map_or(value.at(name), |&(_, number)| Expr::of(Value::Number(number), name))
    }

    /// The body of the `let` called `name`, with `args` in place of its parameters.
    pub fn expand(
        &mut self,
        name: &Span,
        parameters: &[Span],
        body: &'a ast::Expr,
        args: Vec<Expr>,
        span: &Span,
    ) -> Expr {
        let Some((&key, &(_, declared))) = self.globals.get_key_value(name.text()) else {
            return Expr::unknown(span);
        };
        if args.len() != parameters.len() {
            let usage = parameters.iter().map(Span::text).collect::<Vec<_>>();
            return self.wrong_count(name, &usage, args.len(), span);
        }
        if self.expanding.contains(&key) {
            let error =
                Diagnostic::error(Code::Recursive, format!("{} is defined by itself", quoted(key)))
                    .label(name, "used here, within its own definition")
                    .label(declared, "defined here");
            return self.fail(
                error.help("for what spreads from cell to cell, use `reach` or `connected`"),
                span,
            );
        }
        if self.expanding.len() >= MAX_EXPANSIONS {
            return self.too_large(span);
        }
        self.expanding.push(key);
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        let bound = parameters.iter().zip(args).map(|(name, value)| Local {
            name: name.text().into(),
            value,
            origin: None,
        });
        self.locals.extend(bound);
        let value = self.expr(body);
        self.locals.truncate(std::mem::replace(&mut self.frame, outer));
        self.expanding.pop();
        value.at(span)
    }

    /// Lowers what nothing uses, for its mistakes alone.
    pub fn check_unused_definitions(&mut self) {
        for (name, item) in self.named_items() {
            match item {
                _ if self.used.contains(name.text()) => {}
                Item::Const(body) => drop(self.constant(name, body)),
                Item::Let { parameters, body } => self.within_any_move(name, |lowerer| {
                    lowerer.expand(
                        name,
                        parameters,
                        body,
                        vec![Expr::unknown(name); parameters.len()],
                        name,
                    );
                }),
                _ => {}
            }
        }
    }

    pub fn within_any_move(&mut self, span: &Span, inside: impl FnOnce(&mut Self)) {
        self.scoped(|lowerer| {
            for name in BOUND_BY_MOVES {
                lowerer.bind(name, Type::Unknown, span);
            }
            inside(lowerer);
        });
    }

    fn unknown_value(&mut self, span: &Span) -> Expr {
        let mut known: Vec<String> = self.locals.iter().map(|local| local.name.clone()).collect();
        known.extend(self.globals.keys().copied().chain(BUILT_IN).map(String::from));
        let help = match span.text() {
            "body" => "`body` is the body of the moving cell; elsewhere write `body(cell)`",
            "captured" => "`captured` is known in a `reaction … after capture of …`",
            name if BOUND_BY_MOVES.contains(&name) => {
                "piece lines and rewrites have `from`, `to` and `dir`; other actions have only their own parameters"
            }
            _ => "declare it with `tile`, `mark`, `const`, `let` or `read`",
        };
        self.unknown("name", span, known.iter().map(String::as_str), help);
        Expr::unknown(span)
    }

    /// Reports an unknown name, unless a line that did not parse may have declared it.
    pub fn unknown<'k>(
        &mut self,
        what: &str,
        name: &Span,
        known: impl IntoIterator<Item = &'k str>,
        help: &str,
    ) {
        let declares = |junk: &Span| {
            junk.text()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name.text())
        };
        if self.spec.base_is_missing || self.spec.junk.iter().any(declares) {
            return;
        }
        let near = closest(name.text(), known.into_iter().filter(|known| *known != name.text()));
        let error =
            Diagnostic::error(Code::UnknownName, format!("unknown {what} {}", quoted(name.text())));
        self.report(
            error
                .label(name, "not known here")
                .help(near.map_or(help.into(), |near| format!("did you mean `{near}`?"))),
        );
    }

    /// The global of one sort that `name` must be; `pick` recognises the sort.
    pub fn global_as<T>(
        &mut self,
        what: &str,
        name: &Span,
        help: &str,
        pick: fn(Global<'a>) -> Option<T>,
    ) -> Option<T> {
        let Some(global) = self.global(name.text()) else {
            let known: Vec<_> = self
                .globals
                .iter()
                .filter(|(_, global)| pick(global.0).is_some())
                .map(|entry| *entry.0)
                .collect();
            self.unknown(what, name, known, help);
            return None;
        };
        if pick(global).is_none() {
            let error = Diagnostic::error(
                Code::WrongType,
                format!("{} is not a {what}", quoted(name.text())),
            );
            self.report(error.label(name, format!("expected a {what}")).help(help));
        }
        pick(global)
    }

    pub fn grid(&mut self, name: &Span) -> Option<usize> {
        let help = format!(
            "read it in `input` with `grid {0}`, or declare `layout {0} \"\"\"…\"\"\"`",
            name.text()
        );
        self.global_as("grid", name, &help, |global| {
            if let Global::Grid(grid) = global { Some(grid) } else { None }
        })
    }
}
