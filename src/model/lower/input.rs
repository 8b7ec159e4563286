//! Lowers the `input` block.

use itertools::Itertools;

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
            StatementForm::Grid { name: Some(name), drawn, .. } if !self.is_drawn_keyword(name) => {
                let known = self.globals.get(name.text()).map(|global| global.0);
                let is_read = |grid: usize| self.model.grids[grid].layout.is_none();
                if let Some(Global::Mark(mark)) = known {
                    self.model.marks[mark.index].home =
                        if *drawn && !self.reads_board() { Home::Rooms } else { Home::OwnGrid };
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
        if self
            .model
            .input
            .iter()
            .all(|step| matches!(step, Step::Require { .. } | Step::Stipulation))
        {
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
            StatementForm::Grid { name, spaced, inline, drawn } => {
                let drawn = *drawn || name.as_ref().is_some_and(|name| self.is_drawn_keyword(name));
                let name = name.as_ref().filter(|name| !self.is_drawn_keyword(name));
                let style = GridStyle { spaced: *spaced, inline: *inline, drawn, fen: None };
                self.grid_step(name, style, &statement.span)
            }
            StatementForm::Fen { castling, passant } => {
                let [castling, passant] =
                    [castling, passant].map(|name| self.plain_mark(name.as_ref()?));
                let style = GridStyle {
                    inline: true,
                    fen: Some(Fen { castling, passant }),
                    ..GridStyle::default()
                };
                Step::Grid { layer: Layer::Board, style }
            }
            StatementForm::Moves | StatementForm::Stipulation
                if !self.needs_players(&statement.span, "") =>
            {
                return Vec::new();
            }
            StatementForm::Moves => Step::Moves,
            StatementForm::Stipulation => Step::Stipulation,
            StatementForm::Again => {
                let error = Diagnostic::error(Code::Misplaced, "`again` belongs to a move")
                    .label(&statement.span, "not possible in `input`");
                self.report(error.help("put it in an `action` or a `reaction`"));
                return Vec::new();
            }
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
                let (effects, domain) = self.domain_at_start(domain);
                let (loops, body) = self.each(name, domain, |lowerer| lowerer.steps(body));
                let body = loops
                    .rev()
                    .fold(body, |body, (slot, domain)| vec![Step::For { slot, domain, body }]);
                return effects.into_iter().map(Step::Effect).chain(body).collect();
            }
            _ => return self.building(statement),
        };
        vec![step]
    }

    fn plain_mark(&mut self, name: &Span) -> Option<usize> {
        let help = format!("declare it with `mark {}`", name.text());
        let mark = self.global_as("mark", name, &help, |it| {
            if let Global::Mark(mark) = it { Some(mark.index) } else { None }
        })?;
        if self.model.marks[mark].range.is_some() {
            self.report(
                Diagnostic::error(Code::WrongType, "a FEN lays only plain marks")
                    .label(name, "a family")
                    .help(help),
            );
        }
        Some(mark)
    }

    /// In `grid drawn` the word names a second grid only if the spec uses it so.
    fn is_drawn_keyword(&self, name: &Span) -> bool {
        let names_it = |source: &crate::diagnostic::Source| {
            let tokens = crate::syntax::tokens(source.text()).map(|token| token.text);
            tokens.tuple_windows().any(|pair| matches!(pair, ("matches" | "=" | "mark", "drawn")))
        };
        name.text() == "drawn" && !self.spec.sources.iter().any(names_it)
    }

    fn reads_board(&self) -> bool {
        let mut reads = false;
        Statement::walk(
            self.input_block(),
            &mut |it| reads |= matches!(&it.form, StatementForm::Grid { name, .. } if name.iter().all(|it| self.is_drawn_keyword(it))),
        );
        reads
    }

    /// A picture of rooms is the board too, unless another grid is.
    fn grid_step(&mut self, name: Option<&Span>, style: GridStyle, span: &Span) -> Step {
        let mut layer = name.map_or(Layer::Board, |name| self.layer(name));
        let message = match layer {
            _ if !style.drawn => None,
            _ if style.inline => Some("a drawn grid cannot be on one line"),
            Layer::Mark(mark) if self.model.marks[mark].glyphs.is_empty() => {
                layer = if self.reads_board() { layer } else { Layer::Board };
                None
            }
            Layer::Board => None,
            _ => Some("only the board, or a family of numbered rooms, can be drawn"),
        };
        if let Some(message) = message {
            let help = "write `grid drawn`, or `grid Room drawn` with `mark Room 1..rows * cols`";
            self.report(Diagnostic::error(Code::WrongType, message).label(span, "here").help(help));
        }
        if style.drawn {
            self.expect_drawable(span);
        }
        Step::Grid { layer, style }
    }

    /// A picture has one character for each edge.
    pub fn expect_drawable(&mut self, span: &Span) {
        let is_long = |range: &&Expr<Range>| {
            range.constant().is_none_or(|it| *it.start() < 0 || *it.end() > 9)
        };
        if let Some(range) = self.model.edges.iter().flat_map(|edge| &edge.range).find(is_long) {
            let error =
                Diagnostic::error(Code::BadGlyph, "a drawn grid has one character for each edge")
                    .label(&range.span, "these may be longer")
                    .label(span, "drawn here")
                    .help("keep the family within `0..9`");
            self.report(error);
        }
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
        let mut reads = block
            .iter()
            .all(|it| matches!(it.form, StatementForm::Require(_) | StatementForm::Stipulation));
        Statement::walk(block, &mut |it| {
            reads |= matches!(
                it.form,
                StatementForm::Read(_)
                    | StatementForm::Grid { .. }
                    | StatementForm::Fen { .. }
                    | StatementForm::Moves
            )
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
        if let StatementForm::Becomes(edges, mark) = &statement.form
            && let Some(effects) = self.edge_change(edges, mark, true)
        {
            return effects.into_iter().map(Step::Effect).collect();
        }
        self.effect(statement).into_iter().map(Step::Effect).collect()
    }
}
