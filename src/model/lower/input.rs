//! Lowers the `input` block.

use super::*;
use crate::syntax::ast::{Statement, StatementForm};

impl<'a> Lowerer<'a> {
    pub fn input_block(&self) -> &'a [Statement] {
        let block = self
            .items()
            .find_map(|it| if let Item::Input(block) = it { Some(block) } else { None });
        block.map_or(&[], Vec::as_slice)
    }

    /// What `input` reads is known to the whole spec. A name may be read in several places.
    pub fn declare_inputs(&mut self) {
        Statement::walk(self.input_block(), &mut |statement| match &statement.form {
            StatementForm::Read(readings) => {
                for ast::Reading { name, indices, notation, words } in readings {
                    let shape = (*notation, indices.len());
                    let known = self.globals.get(name.text()).map(|global| global.0);
                    if !matches!(known, Some(Global::Input(_, a, b)) if (a, b) == shape) {
                        let input = self.model.inputs.len();
                        self.declare(name, Global::Input(input, shape.0, shape.1));
                        self.model.inputs.push(name.clone());
                        self.word_tables.extend((!words.is_empty()).then_some((input, &words[..])));
                    }
                }
            }
            StatementForm::Grid { name: Some(name), .. } => {
                let known = self.globals.get(name.text()).map(|global| global.0);
                let is_read = |grid: usize| self.model.grids[grid].layout.is_none();
                if let Some(Global::Mark(mark)) = known {
                    self.model.marks[mark.index].has_own_grid = true;
                } else if !matches!(known, Some(Global::Grid(grid)) if is_read(grid)) {
                    self.declare(name, Global::Grid(self.model.grids.len()));
                    self.model.grids.push(NamedGrid { name: name.clone(), layout: None });
                }
            }
            _ => {}
        });
    }

    pub fn input(&mut self) {
        let (block, mut cases) = (self.input_block(), Vec::new());
        Statement::walk(block, &mut |statement| {
            cases.extend(matches!(statement.form, StatementForm::Cases(..)).then_some(statement))
        });
        let is_outermost =
            |cases: &Statement| block.iter().any(|statement| std::ptr::eq(statement, cases));
        let is_first_right = cases.first().is_some_and(|first| is_outermost(first));
        for statement in cases.into_iter().skip(is_first_right.into()) {
            let error =
                Diagnostic::error(Code::Misplaced, "an input has one `cases`, in no other block")
                    .label(&statement.span, "not possible here")
                    .help("to read several things within a case, use `for`");
            self.report(error);
        }
        self.is_in_input = true;
        self.model.input = self.steps(block);
        self.is_in_input = false;
        if self.model.input.iter().all(|step| matches!(step, Step::Require { .. })) {
            let grid = Step::Grid { layer: Layer::Board, style: GridStyle::default() };
            self.model.input.insert(0, grid);
        }
    }

    fn steps(&mut self, block: &'a [Statement]) -> Vec<Step> {
        self.scoped(|lowerer| block.iter().flat_map(|statement| lowerer.step(statement)).collect())
    }

    fn step(&mut self, statement: &'a Statement) -> Vec<Step> {
        let step = match &statement.form {
            StatementForm::Read(readings) => {
                Step::Read(readings.iter().filter_map(|it| self.datum(it)).collect())
            }
            StatementForm::Grid { name, spaced, inline } => Step::Grid {
                layer: name.as_ref().map_or(Layer::Board, |name| self.layer(name)),
                style: GridStyle { spaced: *spaced, inline: *inline },
            },
            StatementForm::Skip => Step::Skip,
            StatementForm::Line(body) => Step::Line(self.line(body)),
            StatementForm::Cases(until, body) => {
                let until = match until {
                    ast::Cases::Counted(count) => Cases::Counted(self.typed(count)),
                    ast::Cases::Until(text) => Cases::Until(text.value.clone()),
                    ast::Cases::ToEnd => Cases::ToEnd,
                };
                Step::Cases { until, body: self.steps(body), span: statement.span.clone() }
            }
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

    fn datum(&mut self, reading: &'a ast::Reading) -> Option<Datum> {
        let indices = reading.indices.iter().map(|index| self.typed(index)).collect();
        let &(Global::Input(input, ..), _) = self.globals.get(reading.name.text())? else {
            return None;
        };
        if reading.notation == Notation::Word {
            self.expect_same_words(input, reading);
        }
        Some(Datum { entry: Entry { input, indices }, notation: reading.notation })
    }

    /// What was read under a name, for these indices.
    pub fn input_value(
        &mut self,
        name: &Span,
        (input, notation, arity): (usize, Notation, usize),
        indices: Vec<Any>,
        span: &Span,
    ) -> Any {
        if indices.len() != arity {
            return self.wrong_count(name, &vec!["index"; arity], indices.len(), span);
        }
        let entry =
            Entry { input, indices: indices.into_iter().map(|it| self.coerce(it)).collect() };
        let number = |place| {
            Expr::new(Number::Entry { entry: entry.clone(), reading: Reading::Place(place) }, span)
        };
        match (notation, arity) {
            (Notation::Number, 0) => Expr::new(Number::Input(input), span).into(),
            (Notation::Chess, 0) => Expr::new(OneCell::Input(input), span).into(),
            (Notation::Number, _) => number(0).into(),
            (Notation::Chess, _) => {
                Expr::new(OneCell::At { row: number(0), col: number(1) }, span).into()
            }
            (Notation::Word, 0) => self.word_value(input, Expr::new(Number::Input(input), span)),
            (Notation::Word, _) => self.word_value(input, number(0)),
            (Notation::List, _) => Expr::new(List::Entry(entry), span).into(),
        }
    }

    fn layer(&mut self, name: &Span) -> Layer {
        match self.globals.get(name.text()).map(|global| global.0) {
            Some(Global::Grid(grid)) => Layer::Named(grid),
            Some(Global::Mark(mark)) => {
                if self.model.marks[mark.index].range.is_none() {
                    let message =
                        format!("{} has no glyphs to make a grid of", quoted(name.text()));
                    let help = format!("make it a family, such as `mark {} 0..1`", name.text());
                    self.report(
                        Diagnostic::error(Code::WrongType, message)
                            .label(name, "a plain mark")
                            .help(help),
                    );
                }
                Layer::Mark(mark.index)
            }
            _ => Layer::Board,
        }
    }

    fn line(&mut self, body: &'a [Statement]) -> Vec<Step> {
        Statement::walk(body, &mut |Statement { form, span }| {
            if let StatementForm::Line(_) | StatementForm::Skip = form {
                let error = Diagnostic::error(Code::Misplaced, "this cannot be part of one line")
                    .label(span, "it takes lines of its own")
                    .help("put it outside `line { }`");
                self.report(error);
            }
        });
        self.steps(body)
    }

    /// Whether an input holds any text.
    pub fn reads_text(&self) -> bool {
        let block = self.input_block();
        let mut reads = block.iter().all(|it| matches!(it.form, StatementForm::Require(_)));
        Statement::walk(block, &mut |it| {
            reads |= matches!(it.form, StatementForm::Read(_) | StatementForm::Grid { .. })
        });
        reads
    }

    /// An effect. Here `becomes` may also lay a mark.
    fn building(&mut self, statement: &'a Statement) -> Vec<Step> {
        if let StatementForm::Becomes(cells, mark) = &statement.form
            && let (None, Some((Global::Mark(_), _))) =
                (self.local(mark.head().text()), self.globals.get(mark.head().text()))
        {
            return self.gains(cells, mark).into_iter().map(Step::Effect).collect();
        }
        self.effect(statement).into_iter().map(Step::Effect).collect()
    }
}
