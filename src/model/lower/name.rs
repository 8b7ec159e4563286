//! What a name means: a local, one of the spec's own names, or a built-in one, in that order.

use super::*;
use crate::grid::{Axis, Dir, Kind, Lattice};
use crate::model::inheritance::duplicate;

#[derive(Clone, Copy)]
pub enum Global<'a> {
    Const(&'a ast::Expr),
    Let(&'a [Span], &'a ast::Expr),
    /// Of a tile with `vs`, it is the first player's kind.
    Tile(Kind),
    Player(Side),
    Mark(MarkId),
    /// One that is stored. Any other is a `Let`.
    Edge(usize),
    Var(usize),
    /// With how it is written, and how many indices it takes.
    Input(usize, Notation, usize),
    Grid(usize),
}

pub struct Local {
    pub name: String,
    pub value: Any,
    /// For a snapshot of a set that names one tile: that tile.
    pub origin: Option<Expr<OneTile>>,
    pub declared: Span,
}

impl Local {
    pub fn new(name: &str, value: Any, declared: &Span) -> Self {
        Self { name: name.into(), value, origin: None, declared: declared.clone() }
    }
}

pub const BUILT_IN: [&str; 22] = [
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
    "edges",
    "corners",
    "upleft",
    "upright",
    "downleft",
    "downright",
    "Own",
    "Foe",
    "forward",
    "attacked",
    "stuck",
];
/// Bound by pieces, rewrites and reactions.
pub const BOUND_BY_MOVES: [&str; 5] = ["from", "to", "dir", "captured", "became"];

impl<'a> Lowerer<'a> {
    pub fn declare_globals(&mut self) {
        let (mut kinds, mut vars) = (0..Kind::MAX, 0..);
        for item in self.items() {
            if let Item::Players(players) = item {
                players
                    .iter()
                    .zip(Side::BOTH)
                    .for_each(|((name, _), side)| self.declare(name, Global::Player(side)));
            }
            if let Item::Board { wrapping, hex, .. } = *item {
                (self.wraps, self.model.lattice) =
                    (wrapping, if hex { Lattice::Hex } else { Lattice::Square });
            }
        }
        for (name, item) in self.named_items() {
            let global = match item {
                Item::Const(value) => Global::Const(value),
                Item::Let { parameters, body } => Global::Let(parameters, body),
                Item::Tile { rival, .. } => {
                    let first = kinds.next().unwrap_or(0);
                    rival.iter().for_each(|_| _ = kinds.next());
                    Global::Tile(Kind(first as u8))
                }
                Item::Var { .. } => Global::Var(vars.next().unwrap_or(0)),
                Item::Mark(_) => self.declare_mark(name),
                Item::Edge { style, value, .. } => self.declare_edge(name, *style, value.as_ref()),
                Item::Layout(text) => {
                    self.model
                        .grids
                        .push(NamedGrid { name: name.clone(), layout: Some(text.clone()) });
                    Global::Grid(self.model.grids.len() - 1)
                }
                Item::Action { parameters, .. } => {
                    self.move_names.extend(parameters.iter().map(|(name, _)| name.text()));
                    continue;
                }
                _ => continue,
            };
            self.declare(name, global);
        }
        self.move_names.extend(BOUND_BY_MOVES);
        self.all_kinds = KindSet::first(kinds.start);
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
        let &(global, declared) = self.globals.get(name)?;
        self.used.insert(declared.clone());
        Some(global)
    }

    /// Binds a name to a new slot, until `scoped` ends.
    pub fn bind(&mut self, name: &str, ty: Type, span: &Span) -> Slot {
        let slot = Slot(self.model.locals.len() as u32);
        self.model.locals.push(name.into());
        self.locals.push(Local::new(name, Any::local(slot, ty, span), span));
        if span.text() == name {
            self.note_use(span, Some(span), ty);
        }
        slot
    }

    pub fn note_use(&mut self, place: &Span, local: Option<&Span>, ty: Type) {
        if let Some(uses) = &mut self.uses {
            uses.insert(Use { place: place.clone(), local: local.cloned(), ty });
        }
    }

    /// The same for a type that is known, with an expression that reads the slot.
    pub fn bind_typed<F: Typed>(&mut self, name: &str, span: &Span) -> (Slot, Expr<F>) {
        let slot = self.bind(name, F::TYPE, span);
        (slot, Expr::new(F::local(slot), span))
    }

    /// Forgets the names that `inside` binds.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let result = inside(self);
        self.locals.truncate(outer);
        result
    }

    /// A local name. Those from where a `let` is used yield to the spec's own, but never to a
    /// built-in one: a new built-in must not change what a spec means.
    pub fn local(&self, name: &str) -> Option<&Local> {
        let first = if self.globals.contains_key(name) { self.frame } else { 0 };
        self.locals[first..].iter().rfind(|local| local.name == name)
    }

    pub fn name(&mut self, span: &Span) -> Any {
        self.work += self.locals.len() / 16;
        if let Some(local) = self.local(span.text()) {
            let value = local.value.clone();
            let declared = local.declared.clone();
            self.note_use(span, Some(&declared), value.ty());
            self.used.insert(declared);
            return value.at(span);
        }
        let value = self.outer_name(span);
        self.note_use(span, None, value.ty());
        value
    }

    fn outer_name(&mut self, span: &Span) -> Any {
        match self.global(span.text()) {
            Some(Global::Const(value)) => self.constant(span, value).into(),
            Some(Global::Let(parameters, body)) => {
                self.expand(span, parameters, body, Vec::new(), span)
            }
            Some(Global::Tile(kind)) => {
                Expr::new(Cells::Kinds(self.kinds_named(kind)), span).into()
            }
            Some(Global::Player(side)) => self.cells_of(side, span).into(),
            Some(Global::Mark(mark)) => Expr::new(Cells::Mark(mark), span).into(),
            Some(Global::Edge(edge)) => self.marked_edges(edge, None, span),
            Some(Global::Var(var)) => Expr::new(Number::Var(var), span).into(),
            Some(Global::Input(input, notation, arity)) => {
                self.input_value(span, (input, notation, arity), Vec::new(), span)
            }
            Some(Global::Grid(_)) => {
                let message = format!("{} is a whole grid", quoted(span.text()));
                let error = Diagnostic::error(Code::WrongType, message);
                let help = format!(
                    "write `matches {0}` to compare the board with it, or `board = {0}`",
                    span.text()
                );
                self.refuse(error.label(span, "not a value").help(help), span)
            }
            None => self.built_in(span).unwrap_or_else(|| self.unknown_value(span)),
        }
    }

    fn built_in(&mut self, span: &Span) -> Option<Any> {
        let dir = |dir| Expr::new(OneDir::Const(dir), span);
        let symmetric =
            |rows, cols| Expr::new(Dirs::Symmetric { dir: dir(Dir::new(rows, cols)) }, span);
        let (planes, is_hex) = (self.planes(span), self.model.lattice == Lattice::Hex);
        Some(match span.text() {
            "edges" => planes.edges(|_| planes.board()).written_as("edges", &[]),
            "corners" => Any::tuple(Type::Corners, Vec::new(), span).written_as("corners", &[]),
            "orthogonal" | "around" if is_hex => planes.dirs(planes.sides()).into(),
            "diagonal" if is_hex => return None,
            "Own" | "Foe" | "forward" | "attacked" | "stuck" => self.game_word(span),
            "rows" => Expr::new(Number::Side(Axis::Row), span).into(),
            "cols" => Expr::new(Number::Side(Axis::Col), span).into(),
            "case" if self.is_in_input => Any::local(Slot::CASE, Type::Number, span),
            "cells" => self.everywhere(span).into(),
            "orthogonal" => symmetric(0, 1).into(),
            "diagonal" => symmetric(1, 1).into(),
            "around" => {
                Expr::new(Dirs::Union { left: symmetric(0, 1), right: symmetric(1, 1) }, span)
                    .into()
            }
            "body" => {
                let first_cell = || self.locals.iter().find(|local| local.value.ty() == Type::Cell);
                let mover = self.local("from").or_else(first_cell)?;
                let (mover, declared) = (mover.value.clone(), mover.declared.clone());
                self.used.insert(declared);
                Expr::new(Cells::Body { cell: self.coerce(mover) }, span).into()
            }
            name => dir(self.model.lattice.named().iter().find(|named| named.0 == name)?.1).into(),
        })
    }

    pub fn everywhere(&self, span: &Span) -> Expr<Cells> {
        Expr::new(Cells::Kinds(self.all_kinds), span)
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
            let known = self.globals.iter().filter(|(_, global)| pick(global.0).is_some());
            let known: Vec<_> = known.map(|entry| *entry.0).collect();
            self.unknown(what, name, known, help);
            return None;
        };
        if pick(global).is_none() {
            let message = format!("{} is not a {what}", quoted(name.text()));
            let error = Diagnostic::error(Code::WrongType, message);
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
