//! Lowers `look` lines.

use unicode_width::UnicodeWidthStr;

use super::*;
use crate::syntax::ast::Text;

impl<'a> Lowerer<'a> {
    pub fn look(&mut self, subject: &'a ast::Expr, parts: &[Text]) {
        let mut look = Look::default();
        for (index, part) in parts.iter().enumerate() {
            if let Some(colour) = Colour::parse(&part.value) {
                look.colour = Some(colour);
            } else if index == 0 && part.span.text().starts_with('"') {
                look.symbol = self.symbol(part);
            } else {
                let names = Colour::NAMED.map(|named| named.0);
                let help = format!("write `\"#rrggbb\"`, {}", one_of(names));
                self.unknown("colour", &part.span, names, &help);
            }
        }
        // A look is no use of the name.
        let name = subject.head();
        let unused =
            self.globals.get(name.text()).map(|it| it.1).filter(|it| !self.used.contains(it));
        let pick = |global| matches!(global, Global::Tile(_) | Global::Mark(_)).then_some(global);
        let global = self.global_as("tile or mark", name, "only tiles and marks have looks", pick);
        let member = global.and_then(|_| self.member_value(subject));
        unused.into_iter().for_each(|name| _ = self.used.remove(name));
        let looks = match global {
            Some(Global::Tile(kind)) => &mut self.model.kinds[kind.index()].looks,
            Some(Global::Mark(mark)) => &mut self.model.marks[mark.index].looks,
            _ => return,
        };
        match member {
            Some(value) => looks.members.push((value, look)),
            None => looks.common = look,
        }
    }

    /// The value in `Family(value)`.
    fn member_value(&mut self, subject: &'a ast::Expr) -> Option<i64> {
        let ast::ExprForm::Call(..) = subject.form else { return None };
        match self.expr(subject).part() {
            Part::Tile(tile) if let OneTile::Member { kind, value } = tile.form() => {
                self.findings.extend(self.model.kind(*kind).no_constant_member(value));
                self.constant_value(value)
            }
            Part::Cells(set) if let Cells::Marked { value, .. } = set.form() => {
                self.constant_value(value)
            }
            _ => None,
        }
    }

    fn symbol(&mut self, Text { value, span }: &Text) -> Option<String> {
        if (1..=2).contains(&value.width()) && !value.contains(char::is_control) {
            return Some(value.clone());
        }
        let error = Diagnostic::error(Code::BadGlyph, "a symbol is one or two columns wide")
            .label(span, "this does not fit a cell")
            .help("write one character, such as `\"●\"`");
        self.report(error);
        None
    }
}
