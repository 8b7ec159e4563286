//! Lowers families of marks, and what names or changes a mark.

use itertools::Itertools;

use super::*;
use crate::syntax::ast::{ExprForm, Glyphs, Statement, StatementForm};

impl<'a> Lowerer<'a> {
    pub fn declare_mark(&mut self, name: &Span) -> Global<'a> {
        let is_in_hole = self.items().any(|item| match item {
            Item::Glyph { glyph, marks, .. } => {
                marks.iter().any(|it| it.span.text() == name.text() && self.has_hole(glyph, it))
            }
            _ => false,
        });
        Global::Mark(self.add_mark(name, if is_in_hole { Home::Hole } else { Home::Board }))
    }

    /// Whether a glyph has a hole for a mark that it lists. Only a family without a value can have one.
    pub fn has_hole(&self, glyph: &ast::Text, mark: &ast::Expr) -> bool {
        let name = mark.span.text();
        glyph.value.contains(&format!("{{{name}}}"))
            && self.named_items().any(|it| {
                it.0.text() == name
                    && matches!(it.1, Item::Mark(Some(Glyphs::Letters(..) | Glyphs::Numbers(_))))
            })
    }

    /// Every expression must know which marks are part of the position, so that is settled first.
    pub fn add_mark(&mut self, name: &Span, home: Home) -> MarkId {
        let changes = self.items().any(|item| match item {
            Item::Action { body, .. } | Item::Reaction { body, .. } => changes_mark(body, name),
            _ => false,
        });
        let (name, glyphs, looks) = (name.clone(), Vec::new(), Looks::default());
        self.model.marks.push(Mark { name, range: None, glyphs, changes, home, looks });
        MarkId { index: self.model.marks.len() - 1, changes }
    }

    pub fn mark_families(&mut self) {
        let marks = self
            .items()
            .filter_map(|item| if let Item::Mark(glyphs) = item { Some(glyphs) } else { None });
        let places = self.model.marks.iter().positions(|mark| mark.side().is_none()).collect_vec();
        for (mark, glyphs) in places.into_iter().zip(marks) {
            self.model.marks[mark].range = match glyphs {
                Some(Glyphs::Letters(first, last)) => Some(self.mark_letters(mark, first, last)),
                Some(Glyphs::Numbers(range)) => Some(self.fixed(range, "a family's range")),
                Some(Glyphs::Listed(texts)) => {
                    texts.iter().for_each(|text| self.mark_glyph(mark, text));
                    None
                }
                None => None,
            };
        }
    }

    /// A plain mark's glyph stands for the blank tile with that mark.
    fn mark_glyph(&mut self, mark: usize, text: &ast::Text) {
        if let Some(tile) = self.blank("a mark's glyph", &text.span).constant() {
            self.add_glyph(text.value.clone(), tile, vec![Marking { mark, value: 0 }], &text.span);
        }
    }

    fn mark_letters(&mut self, mark: usize, first: &ast::Text, last: &ast::Text) -> Expr<Range> {
        let (known, tile) = (self.model.glyphs.len(), self.model.blank.unwrap_or_default());
        let range = self.letters(first, last, |value| (tile, vec![Marking { mark, value }]));
        self.model.marks[mark].glyphs = self.model.glyphs[known..].to_vec();
        if self.model.marks[mark].home != Home::Board || self.model.blank.is_none() {
            self.model.glyphs.truncate(known);
        }
        range
    }

    /// Whether anything but a glyph lays a mark.
    pub fn is_gained(&self, mark: usize) -> bool {
        let mark = &self.model.marks[mark];
        mark.changes || changes_mark(self.input_block(), &mark.name)
    }

    /// The family of marks that a name stands for, if it does.
    pub fn mark_family(&mut self, name: &str) -> Option<MarkId> {
        let &(Global::Mark(mark), _) = self.globals.get(name)? else { return None };
        self.model.marks[mark.index].range.as_ref()?;
        self.global(name).map(|_| mark)
    }

    /// `Family(value)`.
    pub fn marked(&mut self, mark: MarkId, value: Any, span: &Span) -> Expr<Cells> {
        let (value, family) = (self.coerce::<Number>(value), &self.model.marks[mark.index]);
        match value.constant().zip(family.range.as_ref().and_then(|range| range.constant())) {
            Some((number, values)) if !values.contains(&number) => {
                self.fail(family.no_member(number, &value.span, &values), span)
            }
            _ => Expr::new(Cells::Marked { mark, value }, span),
        }
    }

    /// A plain mark or a member of a family, with its value. A whole family has none.
    pub fn one_mark(&mut self, expr: &'a ast::Expr) -> Option<(MarkId, Option<Expr<Number>>)> {
        let pick = |global| if let Global::Mark(mark) = global { Some(mark) } else { None };
        if !matches!(expr.form, ExprForm::Name | ExprForm::Call(..)) {
            let error = Diagnostic::error(Code::WrongType, "expected the name of a mark")
                .label(&expr.span, "not one mark")
                .help("write `Door`, or `Toll(3)` for one of a family");
            self.report(error);
            return None;
        }
        let mark = self.global_as("mark", expr.head(), "declare it with `mark Name`", pick)?;
        if let ExprForm::Name = expr.form {
            let is_plain = self.model.marks[mark.index].range.is_none();
            return Some((mark, is_plain.then(|| Expr::new(Number::Const(0), &expr.span))));
        }
        let Cells::Marked { value, .. } = self.typed::<Cells>(expr).form().clone() else {
            return None;
        };
        Some((mark, Some(value)))
    }

    /// The same, where a whole family will not do.
    pub fn one_member(&mut self, expr: &'a ast::Expr) -> Option<(MarkId, Expr<Number>)> {
        let (mark, value) = self.one_mark(expr)?;
        Some((mark, value.unwrap_or_else(|| self.which_member(expr))))
    }

    pub fn which_member(&mut self, family: &ast::Expr) -> Expr<Number> {
        let message = format!("{} is a family of marks", quoted(family.span.text()));
        let error =
            Diagnostic::error(Code::WrongType, message).label(&family.span, "which of them?");
        self.fail(error.help(format!("give a value: `{}(1)`", family.span.text())), &family.span)
    }

    /// A value that must be known without a board.
    pub fn constant_value(&mut self, value: &Expr<Number>) -> Option<i64> {
        if value.constant().is_none() && value.ty() != Type::Unknown {
            let error = Diagnostic::error(Code::WrongType, "this must be a fixed number")
                .label(&value.span, "it depends on the board or the input")
                .help("write a number or a `const`");
            self.report(error);
        }
        value.constant()
    }

    pub fn gains(&mut self, cells: &'a ast::Expr, mark: &'a ast::Expr) -> Option<Effect> {
        let cells = self.written_cells(cells);
        let (mark, value) = self.one_member(mark)?;
        Some(Effect::Mark { cells, mark, value: Some(value) })
    }

    /// To lose one member of a family, a cell must have that one.
    pub fn loses(&mut self, cells: &'a ast::Expr, lost: &'a ast::Expr) -> Option<Effect> {
        let mut cells = self.written_cells(cells);
        let (mark, value) = self.one_mark(lost)?;
        if let (Some(value), ExprForm::Call(..)) = (value, &lost.form) {
            let (span, right) =
                (cells.span.clone(), Expr::new(Cells::Marked { mark, value }, &lost.span));
            cells = Expr::new(Cells::Intersection { left: cells, right }, &span);
        }
        Some(Effect::Mark { cells, mark, value: None })
    }
}

fn changes_mark(block: &[Statement], name: &Span) -> bool {
    let mut found = false;
    Statement::walk(block, &mut |statement| {
        if let StatementForm::Gains(_, mark) | StatementForm::Loses(_, mark) = &statement.form {
            found |= mark.head().text() == name.text();
        }
    });
    found
}
