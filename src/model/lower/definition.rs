//! Writes out each `let` and `const` where it is used.

use super::*;

/// The longest chain of `let`s that use one another.
const MAX_EXPANSIONS: usize = 100;

impl<'a> Lowerer<'a> {
    pub fn constant(&mut self, name: &Span, body: &'a ast::Expr) -> Expr<Number> {
        let value = self.expand(name, &[], body, Vec::new(), &body.span);
        let value = self.coerce::<Number>(value);
        if value.ty() != Type::Unknown && value.constant().is_none() {
            let mut fault = None;
            value.part().visit(&mut |part| fault = fault.take().or_else(|| part.fault()));
            let error = Diagnostic::error(Code::WrongType, "a `const` must be a fixed number")
                .label(&body.span, "this depends on the board or the input")
                .help("write `let` in place of `const`");
            let is_own =
                |line: &&Declaration| matches!(&line.item, Item::Const(it) if it.span == body.span);
            let line = self.spec.declarations.iter().find(is_own);
            let error = error.fixed_by(line.map(|line| Fix::replace(&line.keyword.span, "let")));
            return self.fail(fault.unwrap_or(error), name);
        }
        let setting = self.settings.iter().rfind(|(set, _)| set == name.text());
        let value =
            setting.map_or(value.at(name), |&(_, number)| Expr::new(Number::Const(number), name));
        self.model.constants.extend(value.constant().map(|number| (name.text().into(), number)));
        value
    }

    /// The body of the `let` called `name`, with `args` in place of its parameters.
    pub fn expand(
        &mut self,
        name: &Span,
        parameters: &[Span],
        body: &'a ast::Expr,
        args: Vec<Any>,
        span: &Span,
    ) -> Any {
        if args.len() != parameters.len() {
            let usage = parameters.iter().map(Span::text).collect::<Vec<_>>();
            return self.wrong_count(name, &usage, args.len(), span);
        }
        if self.is_recursive(name) {
            return Any::unknown(span);
        }
        if self.expanding.len() >= MAX_EXPANSIONS {
            return self.too_large(span, &format!("more than {MAX_EXPANSIONS} layers of `let`"));
        }
        self.expanding.push(name.clone());
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        for (parameter, value) in parameters.iter().zip(args) {
            self.note_use(parameter, Some(parameter), value.ty());
            self.locals.push(Local::new(parameter.text(), value, parameter));
        }
        let value = self.expr(body);
        self.note_use(name, None, value.ty());
        self.locals.truncate(std::mem::replace(&mut self.frame, outer));
        self.expanding.pop();
        value.at(span)
    }

    /// Reports a circle of definitions once, from wherever it is first entered.
    fn is_recursive(&mut self, name: &Span) -> bool {
        if self.recursive.contains(name.text()) {
            return true;
        }
        let Some(start) = self.expanding.iter().position(|outer| outer.text() == name.text())
        else {
            return false;
        };
        let circle = &self.expanding[start..];
        self.recursive.extend(circle.iter().map(|member| member.text().to_owned()));
        let subject = quoted(name.text());
        let error = Diagnostic::error(Code::Recursive, format!("{subject} is defined by itself"))
            .label(name, "used here, within its own definition")
            .label_if(circle.get(1), format!("{subject} starts the circle here"))
            .help("break the circle; for what spreads from cell to cell, use `reach`");
        self.findings.push(error);
        true
    }

    /// Lowers what nothing uses, for its mistakes alone.
    pub fn check_unused_definitions(&mut self) {
        (self.sees_plan, self.is_in_input) = (true, true);
        self.within_any_move(|lowerer| {
            for (name, item) in lowerer.named_items() {
                if let Item::Let { parameters, .. } = item {
                    lowerer.declare_locals(parameters.iter());
                }
                match item {
                    _ if lowerer.used.contains(name) => {}
                    Item::Const(body) => drop(lowerer.constant(name, body)),
                    Item::Let { parameters, body } => {
                        let args = vec![Any::unknown(name); parameters.len()];
                        lowerer.expand(name, parameters, body, args, name);
                    }
                    _ => {}
                }
            }
        });
    }

    /// Notes the parameters of one declaration, which must differ and should be used.
    pub fn declare_locals(&mut self, names: impl Iterator<Item = &'a Span>) {
        let mut seen = FxHashMap::default();
        for name in names {
            self.declared_locals.insert(name.clone());
            if let Some(earlier) = seen.insert(name.text(), name) {
                let error = inheritance::duplicate(&quoted(name.text()), name, earlier);
                self.findings.push(error.help("rename one of them"));
            }
        }
    }

    /// Runs `inside` with every name that a move might bind, of no known type.
    pub fn within_any_move(&mut self, inside: impl FnOnce(&mut Self)) {
        let nowhere = self.spec.sources[0].span(0..0);
        self.scoped(|lowerer| {
            let names = lowerer.move_names.iter();
            lowerer
                .locals
                .extend(names.map(|name| Local::new(name, Any::unknown(&nowhere), &nowhere)));
            inside(lowerer);
        });
    }
}
