//! Lowers effects.

use super::*;
use crate::syntax::ast::{ExprForm, Statement, StatementForm};

impl<'a> Lowerer<'a> {
    pub fn effects(&mut self, block: &'a [Statement]) -> Vec<Effect> {
        self.scoped(|lowerer| {
            block.iter().flat_map(|statement| lowerer.effect(statement)).collect()
        })
    }

    pub fn effect(&mut self, Statement { form, span }: &'a Statement) -> Vec<Effect> {
        if !self.spend(1 + self.triggers.len(), span) {
            return Vec::new();
        }
        let effect = match form {
            StatementForm::Becomes(_, tile)
                if matches!(self.globals.get(tile.head().text()), Some((Global::Edge(_), _))) =>
            {
                let error = Diagnostic::error(Code::WrongType, "an edge is a mark, and no tile")
                    .label(&tile.span, "this is an edge");
                self.report(
                    error.help(format!("write `gains {}` in place of `becomes`", tile.span.text())),
                );
                return Vec::new();
            }
            StatementForm::Becomes(cells, tile) => {
                Effect::Becomes { cells: self.written_cells(cells), tile: self.typed(tile) }
            }
            StatementForm::Cycles(cells, tiles) => Effect::Cycles {
                cells: self.written_cells(cells),
                tiles: tiles.iter().map(|tile| self.typed(tile)).collect(),
            },
            StatementForm::Swap(a, b) => Effect::Swap(self.typed(a), self.typed(b)),
            StatementForm::Move(from, to) => Effect::Move(Carry {
                from: self.typed(from),
                to: self.typed(to),
                leaving: self.blank("`move`", span),
                triggers: self.triggers.clone(),
            }),
            StatementForm::MoveBy(cells, dir) => Effect::Shift(Shift {
                cells: self.written_cells(cells),
                dir: self.typed(dir),
                leaving: self.blank("`move`", span),
                triggers: self.triggers.clone(),
            }),
            StatementForm::RotateBy(cells, dir) => {
                Effect::Rotate { cells: self.written_cells(cells), dir: self.typed(dir) }
            }
            StatementForm::Rotate(cells) => return self.rotation(cells),
            StatementForm::Gains(edges, mark) | StatementForm::Loses(edges, mark)
                if let Some(effects) =
                    self.edge_change(edges, mark, matches!(form, StatementForm::Gains(..))) =>
            {
                return effects;
            }
            // An unknown mark may be one of cells or one of edges.
            StatementForm::Gains(places, mark) | StatementForm::Loses(places, mark)
                if !self.globals.contains_key(mark.head().text()) =>
            {
                self.expr(places);
                self.one_mark(mark);
                return Vec::new();
            }
            StatementForm::Gains(cells, mark) => return Vec::from_iter(self.gains(cells, mark)),
            StatementForm::Loses(cells, mark) => return Vec::from_iter(self.loses(cells, mark)),
            StatementForm::Rewrite(along, patterns) => return self.rewrite_pass(along, patterns),
            StatementForm::Repeat(body) => {
                Effect::Repeat { body: self.effects(body), span: span.clone() }
            }
            StatementForm::Assign(name, value) => {
                return self.assignment(name, value, span).into_iter().collect();
            }
            StatementForm::Let(name, value) => return self.snapshot(name, value),
            StatementForm::If(condition, then, otherwise) => Effect::If {
                condition: self.typed(condition),
                then: self.effects(then),
                otherwise: self.effects(otherwise),
            },
            StatementForm::For(name, domain, body) => {
                let (mut effects, domain) = self.domain_at_start(domain);
                let (loops, body) = self.each(name, domain, |lowerer| lowerer.effects(body));
                effects.extend(
                    loops.rev().fold(body, |body, (slot, domain)| {
                        vec![Effect::For { slot, domain, body }]
                    }),
                );
                return effects;
            }
            StatementForm::Require(condition) => Effect::Require(self.typed(condition)),
            StatementForm::Again => return Vec::from_iter(self.again(span)),
            StatementForm::Read(_)
            | StatementForm::Fen { .. }
            | StatementForm::Moves
            | StatementForm::Stipulation
            | StatementForm::Grid { .. }
            | StatementForm::Skip
            | StatementForm::Line(_)
            | StatementForm::Cases(..) => {
                self.report(misplaced_reading(span));
                return Vec::new();
            }
        };
        vec![effect]
    }

    /// Lowers the body of a loop. Returns it with the loops that go round it, the outermost first.
    pub fn each<T>(
        &mut self,
        name: &Span,
        domain: Any,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (std::vec::IntoIter<(Slot, Domain)>, T) {
        self.scoped(|lowerer| (lowerer.bind_each(name, domain).into_iter(), body(lowerer)))
    }

    /// Binds a name to each member of a collection in turn.
    pub fn bind_each(&mut self, name: &Span, collection: Any) -> Vec<(Slot, Domain)> {
        if matches!(collection.ty(), Type::Edge | Type::Edges | Type::Corners) {
            return self.bind_edges(name, &collection);
        }
        let (domain, member) = self.domain(collection);
        vec![(self.bind(name.text(), member, name), domain)]
    }

    /// The domain of a `for`. Edges take two loops, and the inner one must not see what the body has done.
    pub fn domain_at_start(&mut self, domain: &'a ast::Expr) -> (Vec<Effect>, Any) {
        let (mut effects, mut domain) = (Vec::new(), self.expr(domain));
        if domain.ty() == Type::Edges {
            domain = self.remember_tuple("", &domain, &mut effects);
        }
        (effects, domain)
    }

    /// `cell.tile` would stand for every cell with that tile, which is seldom meant.
    pub fn written_cells(&mut self, cells: &'a ast::Expr) -> Expr<Cells> {
        let ExprForm::Field(cell, field) = &cells.form else {
            return self.typed(cells);
        };
        let name = quoted(&format!(".{}", field.text()));
        let meant = quoted(&format!("{} becomes …", cell.span.text()));
        let alike = quoted(&format!("Family({}.value) becomes …", cell.span.text()));
        let error = Diagnostic::error(Code::WrongType, format!("{name} cannot be written"))
            .label(&cells.span, "expected a cell or a set of cells")
            .help(format!(
                "for the cell itself, write {meant}; for all cells with its number, {alike}"
            ));
        self.fail(error, &cells.span)
    }

    /// The first cell swaps with each of the others. All are worked out before any is written.
    fn rotation(&mut self, cells: &'a [ast::Expr]) -> Vec<Effect> {
        let mut effects = Vec::new();
        let mut note = |cell| {
            let cell: Expr<OneCell> = self.typed(cell);
            if !cell.reads_position() {
                return cell;
            }
            let (slot, snapshot) = self.bind_typed("", &cell.span);
            effects.push(Effect::Let { slot, value: cell.into() });
            snapshot
        };
        let cells: Vec<_> = cells.iter().map(&mut note).collect();
        effects.extend(cells[1..].iter().map(|cell| Effect::Swap(cells[0].clone(), cell.clone())));
        effects
    }

    fn snapshot(&mut self, name: &Span, value: &'a ast::Expr) -> Vec<Effect> {
        let (mut value, mut effects) = (self.expr(value), Vec::new());
        if let Any::List(_) = value {
            value = self.coerce_to(value, Type::Number);
        }
        if let Any::Tuple(_) = value {
            let kept = self.remember_tuple(name.text(), &value, &mut effects);
            self.declared_locals.insert(name.clone());
            self.bind_tuple(name, kept);
            return effects;
        }
        // A set that names one tile also serves as that tile, as it was chosen here.
        let tile = value.typed().and_then(|set| self.named_tile(set));
        let origin = tile.map(|tile| self.remember(tile, &mut effects));
        let slot = self.bind(name.text(), value.ty(), name);
        self.declared_locals.insert(name.clone());
        self.locals.last_mut().into_iter().for_each(|local| local.origin = origin.clone());
        effects.push(Effect::Let { slot, value });
        effects
    }

    /// A tile that later effects cannot change.
    pub fn remember(&mut self, tile: Expr<OneTile>, effects: &mut Vec<Effect>) -> Expr<OneTile> {
        if tile.constant().is_some() || tile.ty() == Type::Unknown {
            return tile;
        }
        let (slot, snapshot) = self.bind_typed("", &tile.span);
        effects.push(Effect::Let { slot, value: tile.into() });
        snapshot
    }

    fn assignment(&mut self, name: &Span, value: &'a ast::Expr, span: &Span) -> Option<Effect> {
        if name.text() == "board"
            && !self.globals.contains_key("board")
            && matches!(value.form, ExprForm::Name)
        {
            return Some(Effect::Restore { grid: self.grid(&value.span)?, span: span.clone() });
        }
        if self.local(name.text()).is_some() {
            let message = format!("{} cannot be changed", quoted(name.text()));
            let error = Diagnostic::error(Code::WrongType, message);
            let help =
                format!("only a `var` can; to write a cell, use `{} becomes Tile`", name.text());
            self.report(error.label(name, "not a `var`").help(help));
            return None;
        }
        let value = self.typed(value);
        let help = format!("only a `var` can change: `var {} in 0..9 = 0`", name.text());
        let var = self.global_as("var", name, &help, |global| {
            if let Global::Var(var) = global { Some(var) } else { None }
        })?;
        Some(Effect::Assign { var, value })
    }
}

fn misplaced_reading(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Misplaced, "a move cannot read the input")
        .label(span, "this reads")
        .help("put this line in `input { }`, outside any `repeat`")
}
