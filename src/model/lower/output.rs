//! Lowers the `output` block, and supplies what it leaves out.

use super::*;
use crate::grid::Axis;
use crate::model::inheritance::duplicate;
use crate::syntax::ast::{TemplatePart, Wording};

impl<'a> Lowerer<'a> {
    pub fn gather_wordings(&mut self) {
        let is_move = |item: &Item| {
            matches!(item, Item::Piece { .. } | Item::Rewrite { .. } | Item::Action { .. })
        };
        let actions = self.named_items().filter(|(_, item)| is_move(item));
        let actions: FxHashSet<_> = actions.map(|(name, _)| name.text()).collect();
        let block = self
            .items()
            .find_map(|item| if let Item::Output(lines) = item { Some(lines) } else { None });
        for line in block.into_iter().flatten() {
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
                self.unknown(
                    "action",
                    name,
                    actions.iter().copied(),
                    "name a `piece` or an `action`",
                );
            }
        }
    }

    fn wording(&self, keyword: &'a str, action: Option<&'a str>) -> Option<&'a Wording> {
        self.wordings.get(&(keyword, action)).copied()
    }

    pub fn output(&mut self) {
        let text = |text: &str| Segment::Text(text.into());
        let start = self.spec.sources[0].span(0..0);
        let length =
            Segment::Hole(Expr::new(Number::Local(Slot::LENGTH), &start).into(), Spelling::Plain);
        let mut template = |keyword, segments, holes: &[_]| match self.wording(keyword, None) {
            Some(line) => self.template(line, holes),
            None => Template { segments, span: None },
        };
        let solved = template(
            "solved",
            vec![length, text("\n"), Segment::Moves],
            &["length", "cost", "case", "moves", "board"],
        );
        let impossible = template("impossible", vec![text("impossible")], &["case", "board"]);
        self.model.output = Output { joined: self.joined(), solved, impossible };
    }

    fn joined(&mut self) -> String {
        let Some(line) = self.wording("joined", None) else { return "\n".into() };
        match line.parts.as_slice() {
            [] => return String::new(),
            [TemplatePart::Text(text)] => return text.clone(),
            _ => {}
        }
        let error = Diagnostic::error(Code::BadTemplate, "`joined` has no holes");
        self.report(
            error
                .label(&line.span, "this is the same between all moves")
                .help("put them in `move`, or write `{{` for a brace"),
        );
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
            return self.template(line, &["case", "board"]);
        }
        let mut segments = vec![Segment::Text(name.text().into())];
        for parameter in parameters
            .iter()
            .filter(|parameter| form == Form::General || parameter.ty == Type::Cell)
        {
            let text = |text: &str| Segment::Text(text.into());
            let field = |axis| {
                let cell = Expr::new(OneCell::Local(parameter.slot), name);
                Segment::Hole(
                    Expr::new(Number::Coordinate { axis, cell }, name).into(),
                    Spelling::Plain,
                )
            };
            match Any::local(parameter.slot, parameter.ty, name) {
                Any::Scalar(Scalar::Cell(_)) => segments.extend([
                    text(" ("),
                    field(Axis::Row),
                    text(", "),
                    field(Axis::Col),
                    text(")"),
                ]),
                value => {
                    segments.extend([text(" "), Segment::Hole(self.scalar(value), Spelling::Plain)])
                }
            }
        }
        Template { segments, span: None }
    }

    /// `holes` are the built-in names that this template may use.
    fn template(&mut self, line: &'a Wording, holes: &[&str]) -> Template {
        self.spend(line.span.text().len() / 8, &line.span);
        self.is_in_template = true;
        let segments = self.scoped(|lowerer| {
            let is_free = |name: &str| {
                holes.contains(&name)
                    && !lowerer.globals.contains_key(name)
                    && lowerer.local(name).is_none()
            };
            let numbers = Slot::OF_ANSWERS.map(|hole| is_free(hole.0).then_some(hole));
            let (has_moves, has_board) = (is_free("moves"), is_free("board"));
            for (name, slot) in numbers.into_iter().flatten() {
                let value = Any::local(slot, Type::Number, &line.span);
                lowerer.locals.push(Local::new(name, value, &line.span));
            }
            let segment = |part: &'a TemplatePart| match part {
                TemplatePart::Text(text) => Segment::Text(text.clone()),
                TemplatePart::Hole(expr, _) if has_moves && expr.span.text() == "moves" => {
                    Segment::Moves
                }
                TemplatePart::Hole(expr, _) if has_board && expr.span.text() == "board" => {
                    Segment::Board
                }
                TemplatePart::Hole(expr, spelling) => lowerer.hole(expr, spelling),
            };
            line.parts.iter().map(segment).collect()
        });
        self.is_in_template = false;
        Template { segments, span: Some(line.span.clone()) }
    }

    fn hole(&mut self, expr: &'a ast::Expr, spelling: &'a ast::Spelling) -> Segment {
        let value = self.expr(expr);
        let value = self.convert(&value, Type::Tile).unwrap_or(value);
        let value = self.scalar(value);
        match spelling {
            ast::Spelling::Plain => Segment::Hole(value, Spelling::Plain),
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
                Diagnostic::error(Code::BadTemplate, "only a fixed value can be given a spelling");
            self.report(
                error
                    .label(key.span(), "this is not fixed")
                    .help("write, for example, `{dir: up=U, down=D}`"),
            );
        }
        key.constant()
    }
}
