//! Lowers `look` lines.

use super::*;
use crate::syntax::ast::Text;

impl Lowerer<'_> {
    pub fn look(&mut self, name: &Span, parts: &[Text]) {
        let mut look = Look::default();
        for (index, part) in parts.iter().enumerate() {
            let is_quoted = part.span.text().starts_with('"');
            let width = unicode_width::UnicodeWidthStr::width(part.value.as_str());
            match Colour::parse(&part.value) {
                Some(colour) => look.colour = Some(colour),
                None if index == 0
                    && is_quoted
                    && (1..=2).contains(&width)
                    && !part.value.contains(char::is_control) =>
                {
                    look.symbol = Some(part.value.clone());
                }
                None if index == 0 && is_quoted => {
                    let error =
                        Diagnostic::error(Code::BadGlyph, "a symbol is one or two columns wide");
                    self.report(
                        error
                            .label(&part.span, "this does not fit a cell")
                            .help("write one character, such as `\"●\"`"),
                    );
                }
                None => {
                    let names = Colour::NAMED.map(|named| named.0);
                    self.unknown(
                        "colour",
                        &part.span,
                        names,
                        &format!("write `\"#rrggbb\"`, {}", one_of(names)),
                    );
                }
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
}
