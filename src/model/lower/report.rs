//! Reports mistakes with the reason that they apply, and keeps lowering within its limits.

use super::*;
use crate::sorting::Order as _;
use crate::syntax::words;

/// The most operations that a whole spec is lowered to.
const MAX_WORK: usize = 2_000_000;

impl Lowerer<'_> {
    /// A `let`, a reaction or a template may be wrong for one use and right for the others, so a
    /// mistake that rests on what the use binds points there too.
    pub fn report(&mut self, mut error: Diagnostic) {
        self.work += 100;
        let is_bound = |word: &str| {
            self.move_names.contains(word) || self.locals.iter().any(|local| local.name == word)
        };
        if error.span().is_some_and(|span| words(span.text()).take(20).any(is_bound)) {
            if let Some(used) = self.expanding.first().filter(|used| !self.is_declaration(used)) {
                error = error.label(used, "when it is used here");
            } else if let Some(action) = &self.applying_to {
                error = error.label(action, "when it applies to this move");
            }
        }
        self.findings.push(error);
    }

    fn is_declaration(&self, name: &Span) -> bool {
        self.globals.get(name.text()).is_some_and(|global| global.1 == name)
    }

    /// Reports a mistake, and stands in for the expression at `span`.
    pub fn fail<F: Typed>(&mut self, error: Diagnostic, span: &Span) -> Expr<F> {
        self.report(error);
        Expr::broken(span)
    }

    /// The same, where an expression of any type would have done.
    pub fn refuse(&mut self, error: Diagnostic, span: &Span) -> Any {
        self.report(error);
        Any::unknown(span)
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        // A variant does not answer for the spec that it extends.
        if warning.span().is_some_and(|span| span.source == self.spec.sources[0]) {
            self.warnings.push(warning);
        }
    }

    /// Counts work, and returns whether to go on.
    pub fn spend(&mut self, work: usize, span: &Span) -> bool {
        self.work += work;
        if self.work > MAX_WORK && self.findings.is_empty() {
            let message = "these rules are too large once they are written out";
            let help =
                "a `let` counts wherever it is used, and a reaction once for each move; use fewer";
            let error = Diagnostic::error(Code::TooLarge, message)
                .label(span, format!("more than {MAX_WORK} operations by here"));
            self.findings.push(error.help(help));
        }
        self.work <= MAX_WORK && !self.findings.is_full()
    }

    /// Refuses an expression, and gives up on the rest of the spec.
    pub fn too_large(&mut self, span: &Span, excess: &str) -> Any {
        let message = "this expression is too large once its `let`s are written out";
        let error = Diagnostic::error(Code::TooLarge, message)
            .label(self.expanding.first().unwrap_or(span), excess)
            .help("use fewer layers of `let`, and let each use the one below it once");
        if self.work <= MAX_WORK && !self.findings.has(Code::TooLarge) {
            self.findings.push(error);
        }
        self.work = MAX_WORK + 1;
        Any::unknown(span)
    }

    pub fn warn_of_unused_names(&mut self) {
        let globals = self.globals.values().filter_map(|&(global, name)| match global {
            // A tile that no rule names is an obstacle, and an input may hold what no rule needs.
            Global::Tile(_) | Global::Player(_) | Global::Input(..) => None,
            Global::Grid(_) => Some((name, "compare the board with it: `goal matches NAME`")),
            _ => Some((name, "remove it")),
        });
        let mut unused: Vec<_> = globals
            .chain(self.declared_locals.iter().map(|name| (name, "remove it")))
            .filter(|(name, _)| !self.used.contains(name) && !name.text().starts_with('_'))
            .map(|(name, advice)| (name.clone(), advice))
            .collect();
        unused.order_by(|(name, _)| name.range().start);
        for (name, advice) in unused {
            let advice = advice.replace("NAME", name.text());
            let warning =
                Diagnostic::warning(Code::Unused, format!("{} is never used", quoted(name.text())))
                    .label(&name, "declared here")
                    .help(format!(
                        "{advice}, or call it {} to keep it",
                        quoted(&format!("_{}", name.text()))
                    ));
            self.warn(warning.fixed_by(self.riddance(&name)));
        }
    }

    /// The ways to deal with a name that nothing uses. Its `look`s go with it, and its grid keeps it.
    fn riddance(&self, name: &Span) -> Vec<Fix> {
        let is_same = |other: &Span| {
            other == name || self.is_declaration(name) && other.text() == name.text()
        };
        let lines = self.spec.declarations.iter().filter_map(|line| match &line.item {
            Item::Look(look) => Some((line, look.subject.head())).filter(|it| is_same(it.1)),
            _ => Some((line, line.name.as_ref().filter(|it| *it == name)?)),
        });
        let (lines, mut names): (Vec<_>, Vec<_>) = lines.unzip();
        names.extend(names.is_empty().then_some(name));
        ast::Statement::walk(self.input_block(), &mut |statement| match &statement.form {
            ast::StatementForm::Grid { name: Some(grid), .. } if grid != name && is_same(grid) => {
                names.push(grid)
            }
            _ => {}
        });
        if lines.iter().any(|line| line.replace) || names.iter().any(|it| it.source != name.source)
        {
            return Vec::new();
        }
        let lines = lines.iter().filter(|_| names.len() == lines.len()).map(|line| &line.span);
        let hidden = format!("_{}", name.text());
        let free = names.iter().filter(|_| !self.globals.contains_key(hidden.as_str()));
        let edits = free.map(|&it| (it.clone(), hidden.clone())).collect();
        let keep = Fix { edits, ..Fix::replace(name, hidden.clone()) };
        let remove = Fix::remove(lines, format!("Remove {}", quoted(name.text())));
        [keep, remove].into_iter().filter(|fix| !fix.edits.is_empty()).collect()
    }
}
