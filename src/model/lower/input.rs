//! Lowers the `input` block.

use super::*;
use crate::syntax::ast::{ExprForm, Statement, StatementForm};

impl<'a> Lowerer<'a> {
    fn input_block(&self) -> &'a [Statement] {
        self.items()
            .find_map(
                |item| if let Item::Input(block) = item { Some(block.as_slice()) } else { None },
            )
            .unwrap_or_default()
    }

    /// What `input` reads is known to the whole spec. A name may be read in several places.
    pub fn declare_inputs(&mut self) {
        walk(self.input_block(), &mut |statement| match &statement.form {
            StatementForm::Read(readings) => {
                for ast::Reading { name, chess } in readings {
                    let ty = if *chess { Type::Cell } else { Type::Number };
                    let known = self.globals.get(name.text()).map(|global| global.0);
                    if !matches!(known, Some(Global::Input(_, known)) if known == ty) {
                        self.declare(name, Global::Input(self.model.inputs.len(), ty));
                        self.model.inputs.push(name.clone());
                    }
                }
            }
            StatementForm::Grid { name: Some(name), .. } => {
                let known = self.globals.get(name.text()).map(|global| global.0);
                let is_read = |grid: usize| self.model.grids[grid].layout.is_none();
                if !matches!(known, Some(Global::Grid(grid)) if is_read(grid)) {
                    self.declare(name, Global::Grid(self.model.grids.len()));
                    self.model.grids.push(NamedGrid { name: name.clone(), layout: None });
                }
            }
            _ => {}
        });
    }

    pub fn input(&mut self) {
        let (block, mut cases) = (self.input_block(), Vec::new());
        walk(block, &mut |statement| {
            cases.extend(matches!(statement.form, StatementForm::Cases(..)).then_some(statement))
        });
        let is_outermost =
            |cases: &Statement| block.iter().any(|statement| std::ptr::eq(statement, cases));
        for (_, statement) in
            cases.iter().enumerate().filter(|(index, cases)| *index > 0 || !is_outermost(cases))
        {
            let error =
                Diagnostic::error(Code::Misplaced, "an input has one `cases`, in no other block");
            self.report(
                error
                    .label(&statement.span, "not possible here")
                    .help("to read several things within a case, use `for`"),
            );
        }
        self.model.input = self.steps(block);
        if self.model.input.iter().all(|step| matches!(step, Step::Require { .. })) {
            self.model.input.insert(0, Step::Grid { grid: None, style: GridStyle::default() });
        }
    }

    fn steps(&mut self, block: &'a [Statement]) -> Vec<Step> {
        self.scoped(|lowerer| block.iter().flat_map(|statement| lowerer.step(statement)).collect())
    }

    fn step(&mut self, statement: &'a Statement) -> Vec<Step> {
        let step = match &statement.form {
            StatementForm::Read(readings) => {
                let input = |reading: &ast::Reading| match self.globals.get(reading.name.text()) {
                    Some(&(Global::Input(input, _), _)) => {
                        Some(Datum { input, is_chess: reading.chess })
                    }
                    _ => None,
                };
                Step::Read(readings.iter().filter_map(input).collect())
            }
            StatementForm::Grid { name, spaced, inline } => {
                let grid = |name: &Span| match self.globals.get(name.text()) {
                    Some(&(Global::Grid(grid), _)) => Some(grid),
                    _ => None,
                };
                Step::Grid {
                    grid: name.as_ref().and_then(grid),
                    style: GridStyle { spaced: *spaced, inline: *inline },
                }
            }
            StatementForm::Skip => Step::Skip,
            StatementForm::Cases(until, body) => Step::Cases {
                until: self.cases(until),
                body: self.steps(body),
                span: statement.span.clone(),
            },
            StatementForm::Require(condition) => {
                self.totals = Some(Vec::new());
                let condition = self.typed(condition);
                Step::Require { condition, totals: self.totals.take().unwrap_or_default() }
            }
            StatementForm::If(condition, then, otherwise) => Step::If {
                condition: self.typed(condition),
                then: self.steps(then),
                otherwise: self.steps(otherwise),
            },
            StatementForm::For(name, domain, body) => {
                let (slot, domain, body) = self.each(name, domain, |lowerer| lowerer.steps(body));
                Step::For { slot, domain, body }
            }
            _ => return self.building(statement),
        };
        vec![step]
    }

    /// An effect, which here may also lay a mark.
    fn building(&mut self, statement: &'a Statement) -> Vec<Step> {
        if let StatementForm::Becomes(cells, ast::Expr { form: ExprForm::Name, span }) =
            &statement.form
            && let (None, Some(&(Global::Mark(mark), _))) =
                (self.local(span.text()), self.globals.get(span.text()))
        {
            self.global(span.text());
            return vec![Step::Mark { cells: self.typed(cells), mark }];
        }
        self.effect(statement).into_iter().map(Step::Effect).collect()
    }

    fn cases(&mut self, until: &'a ast::Cases) -> Cases {
        match until {
            ast::Cases::Counted(count) => Cases::Counted(self.typed(count)),
            ast::Cases::Until(text) => Cases::Until(text.value.clone()),
            ast::Cases::ToEnd => Cases::ToEnd,
        }
    }
}

fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        match &statement.form {
            StatementForm::Cases(_, body) | StatementForm::For(_, _, body) => walk(body, visit),
            StatementForm::If(_, then, otherwise) => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            _ => {}
        }
    }
}
