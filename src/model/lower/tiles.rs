//! Lowers tiles, glyphs and looks.

use super::*;
use crate::grid::{Kind, Tile};
use crate::model::inheritance::duplicate;
use crate::syntax::ast::{Glyphs, Text};

/// The most letters in one family.
const MAX_LETTERS: usize = 1000;

impl<'a> Lowerer<'a> {
    pub fn tiles(&mut self) {
        let mut first_blank = None;
        for (name, item) in self.named_items() {
            let Item::Tile { glyphs, blank, rigid } = item else { continue };
            if self.model.kinds.len() == Kind::MAX {
                let error = Diagnostic::error(
                    Code::TooLarge,
                    format!("a spec has at most {} `tile` lines", Kind::MAX),
                );
                self.report(
                    error
                        .label(name, "one too many")
                        .help("use a family: `tile Letter \"A\"..\"Z\"`"),
                );
                break;
            }
            let members = self.members(Kind(self.model.kinds.len() as u8), glyphs);
            if let Some(keyword) = blank {
                self.set_blank(&members, keyword, first_blank.replace(keyword));
            }
            self.model.kinds.push(TileKind {
                name: name.clone(),
                members,
                rigid: *rigid,
                look: Look::default(),
            });
        }
        for (name, item) in self.named_items() {
            match item {
                Item::Glyph { glyph, tile, marks } => self.marked_glyph(glyph, tile, marks),
                Item::Look(parts) => self.look(name, parts),
                _ => {}
            }
        }
        self.check_glyphs();
    }

    fn members(&mut self, kind: Kind, glyphs: &'a Glyphs) -> Members {
        match glyphs {
            Glyphs::Listed(texts) => {
                let value =
                    texts[0].value.parse().ok().filter(|value| Tile::VALUES.contains(value));
                let tile = Tile::new(kind, value.unwrap_or(0));
                texts.iter().for_each(|text| {
                    self.add_glyph(text.value.clone(), tile, Vec::new(), &text.span)
                });
                Members::One(tile)
            }
            Glyphs::Letters(first, last) => Members::Letters(self.letters(kind, first, last)),
            Glyphs::Numbers(range) => {
                Members::Numbers(self.fixed(range, Type::Range, "a family's range"))
            }
        }
    }

    /// Adds a glyph for each letter, and returns the range of their values.
    fn letters(&mut self, kind: Kind, first: &Text, last: &Text) -> Expr {
        let span = &first.span.to(&last.span);
        let letters = first
            .value
            .parse::<char>()
            .ok()
            .zip(last.value.parse::<char>().ok())
            .map(|(first, last)| first..=last);
        let Some(letters) =
            letters.filter(|letters| (1..=MAX_LETTERS).contains(&letters.clone().count()))
        else {
            let error = Diagnostic::error(Code::BadGlyph, "this is not a range of letters")
                .label(span, "here");
            return self.fail(
                error.help(format!(
                    "write single letters, the earlier first, at most {MAX_LETTERS}: `\"A\"..\"Z\"`"
                )),
                span,
            );
        };
        let lowest = letters.start().to_digit(10).map_or(1, i64::from);
        let highest = lowest + letters.clone().count() as i64 - 1;
        letters.zip(lowest..).for_each(|(letter, value)| {
            self.add_glyph(letter.into(), Tile::new(kind, value), Vec::new(), span)
        });
        Expr::new(
            Op::Range,
            [lowest, highest].map(|end| Expr::of(Value::Number(end), span)),
            Type::Range,
            span,
        )
    }

    fn set_blank(&mut self, members: &Members, keyword: &Span, earlier: Option<&Span>) {
        if let Some(earlier) = earlier {
            self.report(
                duplicate("the blank tile", keyword, earlier)
                    .help("keep `blank` on the tile that pieces leave behind"),
            );
        }
        let Members::One(tile) = members else {
            let error = Diagnostic::error(Code::NoBlank, "a family cannot be the blank tile");
            return self.report(
                error.label(keyword, "here").help("give the blank tile a line of its own"),
            );
        };
        self.model.blank = Some(*tile);
    }

    fn marked_glyph(&mut self, glyph: &Text, tile: &Span, marks: &[Span]) {
        let tile = self.name(tile);
        let tile = self.coerce(tile, Type::Tile).constant();
        let pick = |global| if let Global::Mark(mark) = global { Some(mark) } else { None };
        let marks = marks
            .iter()
            .filter_map(|name| self.global_as("mark", name, "declare it with `mark Name`", pick));
        let marks: std::collections::BTreeSet<_> = marks.collect();
        if let Some(Value::Tile(tile)) = tile {
            self.add_glyph(glyph.value.clone(), tile, marks.into_iter().collect(), &glyph.span);
        }
    }

    fn add_glyph(&mut self, text: String, tile: Tile, marks: Vec<usize>, span: &Span) {
        if text.is_empty()
            || text != " " && text.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            let error =
                Diagnostic::error(Code::BadGlyph, "a glyph must be visible text or a single space");
            return self.report(
                error
                    .label(span, "this cannot stand in a grid")
                    .help("write one character, such as `\"#\"`"),
            );
        }
        self.model.glyphs.push(Glyph { text, tile, marks, span: span.clone() });
    }

    fn check_glyphs(&mut self) {
        let order = |span: &Span| {
            let file = self.spec.sources.iter().position(|source| *source == span.source);
            (std::cmp::Reverse(file), span.range().start)
        };
        let mut glyphs: Vec<_> = self.model.glyphs.iter().collect();
        glyphs.sort_by_key(|glyph| (&glyph.text, order(&glyph.span)));
        for pair in glyphs.windows(2).filter(|pair| pair[0].text == pair[1].text) {
            let error = duplicate(
                &format!("the glyph {}", quoted(&pair[0].text)),
                &pair[1].span,
                &pair[0].span,
            );
            self.diagnostics.push(error.help("give each tile a glyph of its own"));
        }
    }

    fn look(&mut self, name: &Span, parts: &[Text]) {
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
                        &format!("write `\"#rrggbb\"`, {}", crate::diagnostic::one_of(names)),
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
