//! Small edits to the text of the rules. A contestant's slip is nearly always a slightly different puzzle: a direction
//! is missing, a bound is off by one, or a condition is forgotten.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::generate::Generator;
use crate::generate::bounds::{End, LARGE, Variable};
use crate::grid::Dir;
use crate::model::{Cells, Condition, Expr, Node, Number, Part, Scalar};
use crate::syntax::ast::{Declaration, Item, Statement, StatementForm};

const ALWAYS: &str = "1 == 1";
const NEVER: &str = "1 == 0";
/// A longer list of directions is not tried without each of them.
const MAX_DIRS: usize = 8;

/// Some text of a spec, and what takes its place.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    /// Follows the old text in a sentence.
    pub change: String,
    /// Whether it may show only where numbers are large.
    pub is_numeric: bool,
}

#[derive(Default)]
struct Edits(Vec<Edit>);

/// Some of them leave a spec with errors.
pub fn edits(generator: &Generator) -> Vec<Edit> {
    let (model, mut edits) = (generator.model, Edits::default());
    let mut visit = |part: Part| edits.part(part, generator);
    model.visit_rules(&mut visit);
    model
        .vars
        .iter()
        .flat_map(|it| [it.range.part(), it.start.part()])
        .for_each(|it| it.visit(&mut visit));
    model.limit.iter().for_each(|it| it.part().visit(&mut visit));
    for action in &model.actions {
        action.guard.conjuncts().into_iter().for_each(|it| edits.forget(&it.span));
        if action.cost.constant() != Some(1) {
            edits.put(&action.cost.span, "1", "is 1");
        }
    }
    model.declarations().iter().for_each(|it| edits.declaration(it, model.goals.len()));
    edits.0.into_iter().unique_by(|it| (it.span.clone(), it.text.clone())).collect()
}

impl Edits {
    fn put(&mut self, span: &Span, text: impl Into<String>, change: impl Into<String>) {
        self.0.push(Edit {
            span: span.clone(),
            text: text.into(),
            change: change.into(),
            is_numeric: false,
        });
    }

    fn forget(&mut self, condition: &Span) {
        self.put(condition, ALWAYS, "always holds");
    }

    fn remove(&mut self, span: &Span) {
        self.put(span, "", "is left out");
    }

    fn renumber(&mut self, span: &Span, text: String, change: String) {
        self.0.push(Edit { span: span.clone(), text, change, is_numeric: true });
    }

    fn off_by_one(&mut self, number: &Expr<Number>) {
        for (sign, word) in [("+", "more"), ("-", "less")] {
            self.renumber(
                &number.span,
                format!("(({}) {sign} 1)", number.span.text()),
                format!("is 1 {word}"),
            );
        }
    }

    fn part(&mut self, part: Part, generator: &Generator) {
        match part {
            // What lowering has added has the span of a whole rule.
            _ if part.span().text().contains(['{', '\n']) => {}
            Part::Dirs(dirs) if let Some(all) = dirs.constant() => self.dirs(&dirs.span, all),
            Part::Number(number) => self.number(number, generator),
            Part::Truth(condition) => self.condition(condition),
            Part::Cells(set) => self.cells(set),
            _ => {}
        }
    }

    fn dirs(&mut self, span: &Span, all: &[Dir]) {
        for lost in all.iter().filter(|_| (2..=MAX_DIRS).contains(&all.len())) {
            let rest = all
                .iter()
                .filter(|it| *it != lost)
                .map(|it| format!("step({}, {})", it.rows, it.cols));
            self.put(span, format!("({})", rest.format(" | ")), format!("lacks {lost}"));
        }
        if all == Dir::ORTHOGONAL {
            self.put(span, "around", "has the diagonals too");
        }
    }

    fn number(&mut self, number: &Expr<Number>, generator: &Generator) {
        if let Number::Const(_) | Number::Input(_) = number.form() {
            self.off_by_one(number);
        }
        // An array that is one too short.
        if let Number::Input(input) = *number.form()
            && generator.bounds.stated().contains(&(Variable::Input(input), End::High))
            && let Some(&[_, most]) = generator.bounds.ends.get(&Variable::Input(input))
            && most < LARGE
        {
            let text = format!("min({}, {})", number.span.text(), most - 1);
            self.renumber(&number.span, text, format!("is at most {}", most - 1));
        }
    }

    fn condition(&mut self, condition: &Expr<Condition>) {
        match condition.form() {
            Condition::And { left, right } => {
                [left, right].into_iter().for_each(|it| self.forget(&it.span))
            }
            Condition::Or { left, right } => {
                [left, right].into_iter().for_each(|it| self.put(&it.span, NEVER, "never holds"))
            }
            Condition::Less { left, right }
            | Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) }
                if [left, right]
                    .iter()
                    .all(|it| !matches!(it.form(), Number::Const(_) | Number::Input(_))) =>
            {
                self.off_by_one(right)
            }
            _ => {}
        }
    }

    fn cells(&mut self, set: &Expr<Cells>) {
        let text = set.span.text().trim_matches(['(', ')']);
        match set.form() {
            Cells::Union { left, right } | Cells::Intersection { left, right } => {
                for kept in [left, right]
                    .map(|it| it.span.text())
                    .into_iter()
                    .filter(|it| *it != set.span.text())
                {
                    self.put(&set.span, format!("({kept})"), format!("is only `{kept}`"));
                }
            }
            // Names of tiles have been folded into one set.
            Cells::Kinds(_) if text.contains('|') => {
                for lost in text.split('|').map(str::trim) {
                    let rest = text.split('|').filter(|it| it.trim() != lost).join("|");
                    self.put(&set.span, format!("({rest})"), format!("lacks {lost}"));
                }
            }
            _ => {}
        }
    }

    fn declaration(&mut self, Declaration { item, span, .. }: &Declaration, goals: usize) {
        match item {
            Item::Piece { movements, .. } => movements.iter().for_each(|it| self.remove(&it.span)),
            Item::Rewrite { patterns, .. } => patterns.iter().for_each(|it| self.remove(&it.span)),
            Item::Action { body, .. } | Item::Reaction { body, .. } => {
                Statement::walk(body, &mut |it| self.statement(it))
            }
            Item::Never(it) | Item::Ending(_, it) => {
                self.put(&it.condition.span, NEVER, "never holds")
            }
            Item::Goal(it) if goals > 1 => self.forget(&it.condition.span),
            Item::Limit(_) | Item::Ties(_) => self.remove(span),
            _ => {}
        }
        for (word, applies) in [
            (
                " once",
                matches!(item, Item::Action { once: true, .. } | Item::Rewrite { once: true, .. }),
            ),
            (" wrapping", matches!(item, Item::Board { wrapping: true, .. })),
        ] {
            let start =
                span.text().find(word).filter(|_| applies).map(|it| span.range().start + it + 1);
            start
                .into_iter()
                .for_each(|start| self.remove(&span.source.span(start..start + word.len() - 1)));
        }
    }

    fn statement(&mut self, Statement { form, span }: &Statement) {
        match form {
            StatementForm::Let(..) | StatementForm::For(..) => {}
            StatementForm::If(condition, ..) => {
                self.forget(&condition.span);
                self.put(&condition.span, NEVER, "never holds");
            }
            StatementForm::Repeat(_) => {
                let start = span.range().start;
                self.put(
                    &span.source.span(start..start + "repeat".len()),
                    format!("if {ALWAYS}"),
                    "runs just once",
                );
            }
            StatementForm::Rewrite(_, patterns) => {
                patterns.iter().for_each(|it| self.remove(&it.span))
            }
            _ => self.remove(span),
        }
    }
}
