//! Lowers `look` lines.

use unicode_width::UnicodeWidthStr;

use super::*;
use crate::syntax::ast::Text;

impl Lowerer<'_> {
    pub fn look(&mut self, name: &Span, parts: &[Text]) {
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
        match self.globals.get(name.text()).map(|global| global.0) {
            Some(Global::Tile(kind)) => self.model.kinds[kind.index()].look = look,
            Some(Global::Mark(mark)) => self.model.marks[mark].look = look,
            _ => {
                let pick =
                    |global| matches!(global, Global::Tile(_) | Global::Mark(_)).then_some(());
                self.global_as("tile or mark", name, "only tiles and marks have looks", pick);
            }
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
