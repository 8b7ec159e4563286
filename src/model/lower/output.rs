//! Lowers the `output` block, and supplies what it leaves out.

use itertools::Itertools;

use super::*;
use crate::grid::{Axis, Dir};
use crate::model::inheritance::duplicate;
use crate::syntax::ast::{TemplatePart, Wording};

impl<'a> Lowerer<'a> {
    pub fn gather_wordings(&mut self) {
        let is_move = |item: &Item| {
            matches!(item, Item::Piece { .. } | Item::Rewrite { .. } | Item::Action { .. })
        };
        let actions = self.named_items().filter(|(_, item)| is_move(item));
        let actions: FxHashSet<_> = actions.map(|(name, _)| name.text()).collect();

        for line in self.output_lines().filter(|line| line.condition.is_none()) {
            let (keyword, action) = (&line.keyword, line.action.as_ref());
            let first =
                *self.wordings.entry((&keyword.value, action.map(Span::text))).or_insert(line);
            if !std::ptr::eq(first, line) {
                let error = duplicate(&quoted(&keyword.value), &keyword.span, &first.keyword.span);
                self.report(error.help("keep one of them"));
            }
            // An inherited template may outlive an action that a variant drops.
            let own = action.filter(|name| name.source == self.spec.sources[0]);
            if let Some(name) = own.filter(|name| !actions.contains(name.text())) {
                self.unknown_action(name, actions.iter().copied());
            }
        }
    }

    fn output_lines(&self) -> impl Iterator<Item = &'a Wording> + use<'a> {
        self.items()
            .find_map(|item| if let Item::Output(lines) = item { Some(lines) } else { None })
            .into_iter()
            .flatten()
    }

    fn wording(&self, keyword: &'a str, action: Option<&'a str>) -> Option<&'a Wording> {
        self.wordings.get(&(keyword, action)).copied()
    }

    pub fn output(&mut self) {
        let mut solved = self.solved();
        let mut impossible = match self.wording("impossible", None) {
            Some(line) => self.template(line, &Template::IMPOSSIBLE_HOLES),
            None => Template { segments: vec![Segment::Text("impossible".into())], span: None },
        };
        let mut outcomes = self.outcomes();
        let (joined, mut ended) = (self.plain_text("joined"), self.plain_text("ended"));
        let words: String = ended.drain(..ended.trim_end().len()).collect();
        for template in solved
            .iter_mut()
            .map(|it| &mut it.template)
            .chain([&mut impossible])
            .chain(&mut outcomes)
        {
            template.segments.extend((!words.is_empty()).then(|| Segment::Text(words.clone())));
        }
        let ignores_case = self.wording("ignore", None).is_some();
        self.model.output = Output { joined, solved, impossible, outcomes, ended, ignores_case };
    }

    fn outcomes(&mut self) -> Vec<Template> {
        let is_game = self.model.is_game();
        let template = |outcome: Outcome| match self.wording(outcome.word(), None) {
            Some(line) => self
                .needs_players(&line.keyword.span, "")
                .then(|| self.template(line, &Template::PLAN_HOLES)),
            None => is_game.then(|| Template {
                segments: vec![Segment::Text(outcome.to_string())],
                span: None,
            }),
        };
        Outcome::ALL.into_iter().filter_map(template).collect()
    }

    fn solved(&mut self) -> Vec<Solved> {
        let lines: Vec<_> =
            self.output_lines().filter(|line| line.keyword.value == "solved").collect();
        let mut forms = Vec::new();
        for line in &lines {
            let test = line.condition.as_ref();
            let condition = test.map(|test| {
                self.about_plan(&Template::PLAN_HOLES, &test.span, |it| it.typed(test))
            });
            forms.push(Solved { condition, template: self.template(line, &Template::PLAN_HOLES) });
        }
        match (lines.iter().position(|line| line.condition.is_none()), lines.last()) {
            (_, None) => forms.push(Solved { condition: None, template: self.counted_moves() }),
            (None, Some(last)) if self.spec.lost_words.is_empty() => {
                let error =
                    Diagnostic::error(Code::Incomplete, "every `solved` line has a condition")
                        .label(&last.span, "this is the last")
                        .help("add one without `if`, for all other plans");
                self.report(error);
            }
            (Some(last), _)
                if let Some(later) = lines[last..].iter().find(|line| line.condition.is_some()) =>
            {
                let warning =
                    Diagnostic::warning(Code::NeverApplies, "this `solved` line is never written")
                        .label(&later.span, "it comes too late")
                        .label(&lines[last].span, "this one always holds")
                        .help("put the line without a condition last");
                self.warn(warning);
                forms.truncate(last + 1);
            }
            _ => {}
        }
        forms
    }

    /// `"{length}\n{moves}"`.
    fn counted_moves(&self) -> Template {
        let length = Expr::new(Number::Local(Slot::LENGTH), &self.spec.sources[0].span(0..0));
        let length = Segment::Hole(length.into(), Spelling::Plain);
        Template { segments: vec![length, Segment::Text("\n".into()), Segment::Moves], span: None }
    }

    /// The text of `joined` or of `ended`.
    fn plain_text(&mut self, keyword: &'a str) -> String {
        let Some(line) = self.wording(keyword, None) else { return "\n".into() };
        match line.parts.as_slice() {
            [] => return String::new(),
            [TemplatePart::Text(text)] => return text.clone(),
            _ => {}
        }
        let (label, home) = if keyword == "joined" {
            ("between all moves", "move")
        } else {
            ("after all answers", "solved")
        };
        let error = Diagnostic::error(Code::BadTemplate, format!("`{keyword}` has no holes"))
            .label(&line.span, format!("this is the same {label}"))
            .help(format!("put them in `{home}`, or write `{{{{` for a brace"));
        self.report(error);
        String::new()
    }

    /// The template of the action whose parameters are in scope.
    pub fn move_template(
        &mut self,
        name: &'a Span,
        form: Form,
        parameters: &[Parameter],
    ) -> Template {
        if let Some(line) =
            self.wording("move", Some(name.text())).or_else(|| self.wording("move", None))
        {
            return self.template(line, &Template::MOVE_HOLES);
        }
        let text = |text: &str| Segment::Text(text.into());
        let hole = |value| Segment::Hole(value, Spelling::Plain);
        let mut segments = vec![text(name.text())];
        let mut values = Vec::<Any>::new();
        for parameter in parameters.iter().filter(|it| form == Form::General || it.ty == Type::Cell)
        {
            let value = Any::local(parameter.slot, parameter.ty, name);
            match values.pop_if(|_| parameter.is_side) {
                Some(cell) => {
                    values.extend(self.ends(&Any::tuple(Type::Edge, vec![cell, value], name)))
                }
                None => values.push(value),
            }
        }
        for value in values {
            match value {
                Any::Scalar(Scalar::Cell(cell)) => {
                    let field = |axis| Number::Coordinate { axis, cell: cell.clone() };
                    let [row, col] =
                        [Axis::Row, Axis::Col].map(|it| hole(Expr::new(field(it), name).into()));
                    segments.extend([text(" ("), row, text(", "), col, text(")")]);
                }
                value => segments.extend([text(" "), hole(self.scalar(value))]),
            }
        }
        if form == Form::Piece && parameters.len() > 3 {
            let glyphs = self
                .model
                .glyphs
                .iter()
                .map(|it| it.tile)
                .unique()
                .map(|it| (Value::Tile(it), format!(" {}", self.model.glyph(it, &[]))));
            segments.extend(self.became(name, glyphs.collect()));
        }
        Template { segments, span: None }
    }

    /// The hole `{became}`, unless the move at hand has no `becoming`. A piece that stays as it is counts as
    /// the blank tile, which is spelt as nothing.
    fn became(&mut self, span: &Span, mut table: Vec<(Value, String)>) -> Option<Segment> {
        let [became, from] =
            ["became", "from"].map(|name| self.local(name).map(|it| it.value.clone()));
        let (otherwise, cell) = (became?.typed::<OneTile>()?.clone(), from?.typed()?.clone());
        let (then, right) =
            (self.blank("`becoming`", span), Expr::new(OneTile::At { cell }, span).into());
        let test = Expr::new(Condition::Equal { left: otherwise.clone().into(), right }, span);
        let blank = Value::Tile(then.constant()?);
        table.retain(|it| it.0 != blank);
        table.push((blank, String::new()));
        let tile = Expr::choice(Choice { test, then, otherwise: otherwise.clone() }, span)
            .written_as("became", &[&otherwise.into()]);
        Some(Segment::Hole(tile.into(), Spelling::Table(table)))
    }

    /// The cells on the two sides of an edge, the upper or left first.
    fn ends(&self, edge: &Any) -> [Any; 2] {
        let (planes, cell, dir) = (self.planes(edge.span()), edge.nth::<OneCell>(0), edge.nth(1));
        [Dir::min, Dir::max].map(|pick| {
            let end = |side| (side, planes.shifted(&cell, pick(side, Dir::ZERO)));
            Any::from(planes.switch(&dir, planes.sides().map(end), cell.clone()))
                .written_as("end", &[edge])
        })
    }

    /// `holes` are the built-in names that this template may use.
    fn template(&mut self, line: &'a Wording, holes: &[&str]) -> Template {
        self.spend(line.span.text().len() / 8, &line.span);
        self.is_in_template = true;
        let [has_moves, has_board] =
            ["moves", "board"].map(|name| holes.contains(&name) && self.is_free(name));
        let segments = self.about_plan(holes, &line.span, |lowerer| {
            let segment = |part: &'a TemplatePart| match part {
                TemplatePart::Text(text) => vec![Segment::Text(text.clone())],
                TemplatePart::Hole(expr, _) if has_moves && expr.span.text() == "moves" => {
                    vec![Segment::Moves]
                }
                TemplatePart::Hole(expr, spelling) if has_board && expr.span.text() == "board" => {
                    vec![Segment::Board(match spelling {
                        ast::Spelling::Tiles => View::Tiles,
                        ast::Spelling::Drawn => {
                            lowerer.expect_drawable(&expr.span);
                            View::Drawn
                        }
                        _ => View::Whole,
                    })]
                }
                TemplatePart::Hole(expr, spelling)
                    if expr.span.text() == "became"
                        && holes.contains(&"became")
                        && !lowerer.globals.contains_key("became")
                        && lowerer
                            .local("became")
                            .is_none_or(|it| it.declared.text() != "became") =>
                {
                    let tile = Any::local(Slot::LENGTH, Type::Tile, &expr.span);
                    let table = match lowerer.hole(tile, spelling) {
                        Segment::Hole(_, Spelling::Table(table)) => table,
                        _ => Vec::new(),
                    };
                    Vec::from_iter(lowerer.became(&expr.span, table))
                }
                TemplatePart::Hole(expr, spelling) => match lowerer.expr(expr) {
                    edge if edge.ty() == Type::Edge => {
                        let [first, second] =
                            lowerer.ends(&edge).map(|end| lowerer.hole(end, spelling));
                        vec![first, Segment::Text(" ".into()), second]
                    }
                    value => vec![lowerer.hole(value, spelling)],
                },
            };
            line.parts.iter().flat_map(segment).collect()
        });
        self.is_in_template = false;
        Template { segments, span: Some(line.span.clone()) }
    }

    fn hole(&mut self, value: Any, spelling: &'a ast::Spelling) -> Segment {
        let value = self.convert(&value, Type::Tile).unwrap_or(value);
        let value = self.scalar(value);
        match spelling {
            ast::Spelling::Plain => Segment::Hole(value, Spelling::Plain),
            ast::Spelling::Tiles | ast::Spelling::Drawn => {
                let word = if matches!(spelling, ast::Spelling::Tiles) { "tiles" } else { "drawn" };
                let error =
                    Diagnostic::error(Code::BadTemplate, format!("only the board has `: {word}`"))
                        .label(value.span(), "not the board")
                        .help(format!("write `{{board: {word}}}`"));
                self.report(error);
                Segment::Hole(value, Spelling::Plain)
            }
            ast::Spelling::Lower => Segment::Hole(
                self.coerce::<OneTile>(Any::Scalar(value)).into(),
                Spelling::Table(self.lower_case()),
            ),
            ast::Spelling::Chess => {
                Segment::Hole(self.coerce::<OneCell>(Any::Scalar(value)).into(), Spelling::Chess)
            }
            ast::Spelling::Table(entries) => {
                let table = entries
                    .iter()
                    .filter_map(|(key, text)| Some((self.key(key, value.ty())?, text.clone())));
                let table = Spelling::Table(table.collect());
                Segment::Hole(value, table)
            }
        }
    }

    fn key(&mut self, key: &'a ast::Expr, ty: Type) -> Option<Value> {
        let key = if ty == Type::Unknown { return None } else { self.expr(key) };
        let key = self.coerce_to(key, ty);
        if key.ty() != Type::Unknown && key.constant().is_none() {
            let error =
                Diagnostic::error(Code::BadTemplate, "only a fixed value can be given a spelling")
                    .label(key.span(), "this is not fixed")
                    .help("write, for example, `{dir: up=U, down=D}`");
            self.report(error);
        }
        key.constant()
    }
}
