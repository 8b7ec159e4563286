//! Lowers tiles and glyphs.

use itertools::Itertools;

use super::*;
use crate::grid::{Kind, Tile};
use crate::model::inheritance::duplicate;
use crate::sorting::{Order as _, Ordered};
use crate::syntax::ast::{ExprForm, Glyphs, Infix, Text};

/// The most letters in one family.
const MAX_LETTERS: usize = 1000;
/// The most glyphs in one spec.
const MAX_GLYPHS: usize = 10_000;

impl<'a> Lowerer<'a> {
    pub fn tiles(&mut self) {
        let mut first_blank = None;
        for (name, item) in self.named_items() {
            let Item::Tile { glyphs, rival, blank, rigid } = item else { continue };
            if self.model.kinds.len() + usize::from(rival.is_some()) >= Kind::MAX {
                let message = format!("a spec has at most {} `tile` lines", Kind::MAX);
                let error = Diagnostic::error(Code::TooLarge, message)
                    .label(name, "one too many")
                    .help("use a family: `tile Letter \"A\"..\"Z\"`");
                self.report(error);
                break;
            }
            let sides = if rival.is_some() { Side::BOTH.map(Some) } else { [None; 2] };
            for (glyphs, side) in [glyphs].into_iter().chain(rival).zip(sides) {
                self.add_kind(name, glyphs, side, *rigid);
            }
            if let Some(keyword) = blank {
                self.set_blank(keyword, first_blank.replace(keyword));
            }
        }
        self.mark_families();
        self.edge_glyphs();
        for item in self.items() {
            if let Item::Glyph { glyph, rival, tile, marks, spare } = item {
                let known = self.model.glyphs.len();
                for (glyph, side) in [glyph].into_iter().chain(rival).zip(Side::BOTH) {
                    self.playing(side, |it| it.marked_glyph(glyph, tile, marks));
                }
                if *spare {
                    self.model.spare_glyphs.extend(self.model.glyphs.drain(known..));
                }
            }
        }
        self.check_glyphs();
    }

    fn add_kind(&mut self, name: &Span, glyphs: &'a Glyphs, side: Option<Side>, rigid: bool) {
        let kind = Kind(self.model.kinds.len() as u8);
        let members = self.members(kind, glyphs);
        if let Some((players, side)) = self.model.players.as_mut().zip(side) {
            let own = &mut players.both[side as usize].kinds;
            *own = *own | KindSet::of(kind);
        } else if side == Some(Side::Second) && !self.spec.may_declare("players") {
            let error = Diagnostic::error(Code::Misplaced, "`vs` needs two players")
                .label(name, "this tile has a glyph for each");
            self.report(error.help("add a line such as `players White up, Black down`"));
        }
        let values = |members: &Members| match members {
            Members::One(_) => None,
            Members::Letters(it) | Members::Numbers(it) => Some(it.constant()),
        };
        if side == Some(Side::Second)
            && self
                .model
                .kinds
                .last()
                .is_some_and(|first| values(&first.members) != values(&members))
        {
            let error = Diagnostic::error(Code::BadGlyph, "the two players' tiles do not match")
                .label(name, "each needs as many as the other");
            self.report(error.help(r#"write `"K" vs "k"`, or `"A".."C" vs "a".."c"`"#));
        }
        self.model.kinds.push(TileKind {
            name: name.clone(),
            members,
            side,
            rigid,
            looks: Looks::default(),
        });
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
            Glyphs::Letters(first, last) => Members::Letters(
                self.letters(first, last, |value| (Tile::new(kind, value), Vec::new())),
            ),
            Glyphs::Numbers(range) if let Some(error) = self.unquoted(range) => {
                self.report(error);
                Members::One(Tile::new(kind, 0))
            }
            Glyphs::Numbers(range) => Members::Numbers(self.fixed(range, "a family's range")),
        }
    }

    /// The error for a glyph without its quotes, which parses as a family's range.
    fn unquoted(&self, range: &ast::Expr) -> Option<Diagnostic> {
        let is_bare = |expr: &ast::Expr| {
            matches!(expr.form, ExprForm::Name) && !self.globals.contains_key(expr.span.text())
        };
        let help = match (&range.form, range.span.text()) {
            (_, "blank" | "rigid") => "write its glyph first, such as `\".\"`".into(),
            (ExprForm::Infix(Infix::Range, _, first, last), _)
                if is_bare(first) && is_bare(last) && last.span.text().chars().count() == 1 =>
            {
                format!(
                    "write {}",
                    quoted(&format!("\"{}\"..\"{}\"", first.span.text(), last.span.text()))
                )
            }
            (form, text) if is_bare(range) || matches!(form, ExprForm::Number(_)) => {
                format!("write {}", quoted(&format!("\"{text}\"")))
            }
            _ => return None,
        };
        let error = Diagnostic::error(Code::BadGlyph, "a tile needs a glyph in quotes");
        Some(error.label(&range.span, "expected text in quotes").help(help))
    }

    /// Adds a glyph for each letter, and returns the range of their values.
    pub fn letters(
        &mut self,
        first: &Text,
        last: &Text,
        meaning: impl Fn(i64) -> (Tile, Vec<Marking>),
    ) -> Expr<Range> {
        let span = &first.span.to(&last.span);
        let [start, end] = [first, last].map(|text| text.value.parse::<char>().ok());
        let letters = start.zip(end).map(|(start, end)| start..=end);
        let Some(letters) =
            letters.filter(|letters| (1..=MAX_LETTERS).contains(&letters.clone().count()))
        else {
            let error = Diagnostic::error(Code::BadGlyph, "this is not a range of letters")
                .label(span, "expected two single letters in order")
                .help(format!(
                    "write single letters, the earlier first, at most {MAX_LETTERS}: `\"A\"..\"Z\"`"
                ));
            return self.fail(error, span);
        };
        let lowest = letters.start().to_digit(10).map_or(1, i64::from);
        let highest = lowest + letters.clone().count() as i64 - 1;
        letters.zip(lowest..).for_each(|(letter, value)| {
            let (tile, marks) = meaning(value);
            self.add_glyph(letter.into(), tile, marks, span)
        });
        let [low, high] = [lowest, highest].map(|end| Expr::new(Number::Const(end), span));
        Expr::new(Range::Ends { low, high }, span)
    }

    /// Makes the last kind the blank one.
    fn set_blank(&mut self, keyword: &Span, earlier: Option<&Span>) {
        if let Some(earlier) = earlier {
            self.report(
                duplicate("the blank tile", keyword, earlier)
                    .help("keep `blank` on the tile that pieces leave behind"),
            );
        }
        let Some(&TileKind { members: Members::One(tile), side: None, .. }) =
            self.model.kinds.last()
        else {
            let error = Diagnostic::error(Code::NoBlank, "a family cannot be the blank tile")
                .label(keyword, "it stands for several tiles")
                .help("give the blank tile a line of its own");
            return self.report(error);
        };
        self.model.blank = Some(tile);
    }

    fn marked_glyph(&mut self, glyph: &Text, tile: &Span, marks: &'a [ast::Expr]) {
        let tile = self.name(tile);
        let tile = self.coerce::<OneTile>(tile).constant();
        let (holes, marks): (Vec<_>, Vec<_>) =
            marks.iter().partition(|mark| self.has_hole(glyph, mark));
        let marks = marks.into_iter().filter_map(|expr| {
            let (mark, value) = self.one_member(expr)?;
            Some(Marking { mark: mark.index, value: self.constant_value(&value)? })
        });
        // Of two in one family, the later counts.
        let marks = marks
            .ordered_by(|it| it.mark)
            .coalesce(|a, b| if a.mark == b.mark { Ok(b) } else { Err((a, b)) })
            .collect();
        let known = self.model.glyphs.len();
        if let Some(tile) = tile {
            self.add_glyph(glyph.value.clone(), tile, marks, &glyph.span);
        }
        if !holes.is_empty()
            && let Some(glyph) = self.model.glyphs.split_off(known).pop()
        {
            self.glyph_pattern(glyph, &holes);
        }
    }

    fn glyph_pattern(&mut self, glyph: Glyph, names: &[&ast::Expr]) {
        let holes = names.iter().filter_map(|name| {
            let hole = format!("{{{}}}", name.span.text());
            let start = glyph.text.find(&hole)?;
            Some((start, start + hole.len(), self.mark_family(name.span.text())?.index))
        });
        let (mut done, places) = (0, holes.ordered().dedup().collect_vec());
        let with_text = |(start, end, mark)| {
            (glyph.text[std::mem::replace(&mut done, end)..start].to_owned(), mark)
        };
        let holes = places.into_iter().map(with_text).collect_vec();
        let is_number = |hole: &(String, usize)| self.model.marks[hole.1].numbers().is_some();
        let runs_on = holes
            .iter()
            .tuple_windows()
            .any(|(a, b)| is_number(a) && is_number(b) && b.0.is_empty());
        if runs_on || holes.len() > GlyphPattern::MAX_HOLES {
            let message = format!(
                "a glyph has at most {} holes, with a sign between two numbers",
                GlyphPattern::MAX_HOLES
            );
            let error = Diagnostic::error(Code::BadGlyph, message)
                .label(&glyph.span, "this could not be read back");
            return self.report(error.help(r#"write, for example, `"{Down}/{Across}"`"#));
        }
        self.model.glyph_patterns.push(GlyphPattern {
            ending: glyph.text[done..].into(),
            glyph,
            holes,
        });
    }

    pub fn add_glyph(&mut self, text: String, tile: Tile, marks: Vec<Marking>, span: &Span) {
        if text.is_empty()
            || text != " " && text.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            let error =
                Diagnostic::error(Code::BadGlyph, "a glyph must be visible text or a single space")
                    .label(span, "this cannot stand in a grid")
                    .help("write one character, such as `\"#\"`");
            return self.report(error);
        }
        if self.model.glyphs.len() == MAX_GLYPHS {
            let message = format!("a spec has at most {MAX_GLYPHS} glyphs");
            let error = Diagnostic::error(Code::TooLarge, message)
                .label(span, "too many by here")
                .help("use a family of numbers: `tile Number 1..n`");
            self.report(error);
        }
        self.model.glyphs.push(Glyph { text, tile, marks, span: span.clone() });
    }

    fn check_glyphs(&mut self) {
        let glyphs = self.model.glyphs.iter().ordered_by(|glyph| &glyph.text);
        let twins = glyphs.tuple_windows().filter(|(a, b)| a.text == b.text);
        let mut clashes: Vec<_> =
            twins.map(|(a, b)| (a.text.clone(), [&a.span, &b.span])).collect();
        // A listed glyph that is a number is as a family of one.
        let numbers = self.model.glyphs.iter().filter_map(|Glyph { text, span, .. }| {
            let value = text.parse().ok().filter(|value: &i64| value.to_string() == *text)?;
            Some((value..=value, span))
        });
        let mut numbers = numbers.collect_vec();
        let of_tiles = self.model.kinds.iter().filter_map(|kind| {
            if let Members::Numbers(range) = &kind.members { Some(range) } else { None }
        });
        // A family that effects lay need not be in the grid, and there its numbers yield to the tiles'.
        // A line that did not parse may have given a family a glyph with a hole.
        let of_marks = self.model.numbered_marks().filter(|&(mark, _)| {
            !self.is_gained(mark) && !self.spec.may_name(self.model.marks[mark].name.text())
        });
        for range in of_tiles.chain(of_marks.map(|(_, range)| range)) {
            let Some(values) = range.constant() else { continue };
            clashes.extend(numbers.iter().find_map(|(other, span)| {
                let shared = values.start().max(other.start());
                (values.contains(shared) && other.contains(shared))
                    .then(|| (shared.to_string(), [*span, &range.span]))
            }));
            numbers.push((values, &range.span));
        }
        for (glyph, mut places) in clashes {
            let file =
                |span: &Span| self.spec.sources.iter().position(|source| *source == span.source);
            places.order_by(|span| (std::cmp::Reverse(file(span)), span.range().start));
            let error = duplicate(&format!("the glyph {}", quoted(&glyph)), places[1], places[0]);
            let is_family = |mark: &&Mark| {
                mark.range.as_ref().is_some_and(|range| places.contains(&&range.span))
            };
            self.findings.push(error.help(match self.model.marks.iter().find(is_family) {
                Some(mark) => format!(
                    "use other glyphs, or read the mark by itself with `grid {}` in `input`",
                    mark.name.text()
                ),
                None => "give each tile a glyph of its own".into(),
            }));
        }
    }
}
