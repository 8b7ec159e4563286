//! Lowers `look` and `clues` lines.

use unicode_width::UnicodeWidthStr;

use super::*;
use crate::grid::Dir;
use crate::syntax::ast::{ExprForm, Infix, Text};

impl<'a> Lowerer<'a> {
    /// A variant may have taken away what an inherited line is about. The line then lapses.
    pub fn looks(&mut self) {
        for line in &self.spec.declarations {
            let is_inherited = line.span.source != self.spec.sources[0];
            let may_lapse = is_inherited && matches!(line.item, Item::Look(_) | Item::Clues { .. });
            let outer = may_lapse.then(|| std::mem::take(self.findings));
            match &line.item {
                Item::Look(look) => self.look(look, is_inherited),
                Item::Clues { names, symmetric } => self.clues(names, *symmetric),
                _ => {}
            }
            outer.into_iter().for_each(|outer| *self.findings = outer);
        }
    }

    fn look(&mut self, line: &'a ast::Look, is_inherited: bool) {
        let (outline, traits) = match &line.traits[..] {
            [first, rest @ ..] if line.is_outline() => (Some(first), rest),
            traits => (None, traits),
        };
        let mut look = self.traits(traits);
        let global = self.globals.get(line.subject.head().text()).map(|it| it.0);
        match (outline, global, &line.place) {
            (Some(word), ..) => {
                self.outline(&line.subject, word.value == "dashed", look.colour, is_inherited)
            }
            (_, Some(Global::Input(input, _, arity)), Some(place)) => {
                let label = self.scoped(|it| it.label(&line.subject, (input, arity), place));
                self.model.labels.extend(label.map(|label| Label { colour: look.colour, ..label }));
            }
            (_, Some(Global::Tile(_) | Global::Edge(_)), Some(place)) => {
                let error = Diagnostic::error(
                    Code::WrongType,
                    "only a mark or a value of the input has a place",
                );
                self.report(error.label(
                    &place.first.span,
                    "a tile fills its cell, and an edge lies between two",
                ));
            }
            (_, Some(Global::Player(side)), _) => {
                for kind in self.model.kinds.iter_mut().filter(|it| it.side == Some(side)) {
                    kind.looks.common.colour = kind.looks.common.colour.or(look.colour);
                }
            }
            (_, Some(Global::Input(..)), None) => {
                let error =
                    Diagnostic::error(Code::Incomplete, "a value of the input needs a place")
                        .label(&line.subject.span, "where is it drawn?")
                        .help("add `at left`, `at top` or `at SET`");
                self.report(error);
            }
            _ => {
                look.corner = line.place.as_ref().and_then(|place| self.corner(place));
                let rival = (!line.rival.is_empty()).then(|| self.traits(&line.rival));
                self.style(&line.subject, look, rival);
            }
        }
    }

    fn traits(&mut self, traits: &[Text]) -> Look {
        let mut look = Look::default();
        for (index, part) in traits.iter().enumerate() {
            if let Some(colour) = Colour::parse(&part.value) {
                look.colour = Some(colour);
            } else if index == 0 && part.span.text().starts_with('"') {
                look.symbol = self.symbol(part);
            } else {
                let names = Colour::NAMED.map(|named| named.0);
                let help = format!("write `\"#rrggbb\"`, {}", one_of(names));
                self.unknown(
                    "colour",
                    &part.span,
                    names.into_iter().chain(ast::Look::OUTLINES),
                    &help,
                );
            }
        }
        look
    }

    /// Gives a tile, a mark or an edge a look. That is no use of its name.
    fn style(&mut self, subject: &'a ast::Expr, look: Look, rival: Option<Look>) {
        let name = subject.head();
        let unused =
            self.globals.get(name.text()).map(|it| it.1).filter(|it| !self.used.contains(it));
        let edge = self.model.edges.iter().position(|edge| edge.name.text() == name.text());
        let pick = |global| matches!(global, Global::Tile(_) | Global::Mark(_)).then_some(global);
        let help = "only tiles, marks, edges and values of the input have looks";
        let global =
            edge.map(Global::Edge).or_else(|| self.global_as("tile or mark", name, help, pick));
        let member = global.and_then(|_| self.member_value(subject));
        unused.into_iter().for_each(|name| _ = self.used.remove(name));
        let pair = if let Some(Global::Tile(kind)) = global { self.model.pair(kind) } else { None };
        if rival.is_some() && pair.is_none() && global.is_some() {
            let error = Diagnostic::error(
                Code::WrongType,
                "only a tile with `vs` has a look for each player",
            );
            self.report(
                error
                    .label(name, "this is the same for both")
                    .help("remove `vs` and what follows it"),
            );
        }
        let give = |looks: &mut Looks, look: Look| match (member, &subject.form) {
            (Some(value), _) => looks.members.push((value, look)),
            (None, ExprForm::Name) => looks.common = look.or(&looks.common),
            (None, _) => {}
        };
        if let Some([_, second]) = pair {
            // One colour for both would hide whose each is.
            give(
                &mut self.model.kinds[second.index()].looks,
                rival.unwrap_or(Look { colour: None, ..look.clone() }),
            );
        }
        match global {
            Some(Global::Tile(kind)) if kind.index() < self.model.kinds.len() => {
                give(&mut self.model.kinds[kind.index()].looks, look)
            }
            Some(Global::Mark(mark)) => give(&mut self.model.marks[mark.index].looks, look),
            Some(Global::Edge(edge)) => give(&mut self.model.edges[edge].looks, look),
            _ => {}
        }
    }

    /// The value in `Family(value)`.
    fn member_value(&mut self, subject: &'a ast::Expr) -> Option<i64> {
        let ExprForm::Call(..) = subject.form else { return None };
        let member = self.expr(subject);
        match member.part().written().map_or(&member, |it| &it.operands[0]).part() {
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

    /// A side or a corner of a cell.
    fn corner(&mut self, place: &ast::Place) -> Option<Dir> {
        let words = [&place.first.span].into_iter().chain(&place.second);
        let corner = words
            .map(|word| side_named(word.text()))
            .try_fold(Dir::ZERO, |sum, side| Some(sum + side?));
        let is_corner = |it: &Dir| it.reduced().1 == 1 && place.condition.is_none();
        corner.filter(is_corner).or_else(|| {
            let error = Diagnostic::error(Code::WrongType, "a mark is drawn in its own cell")
                .label(&place.first.span, "expected a side or a corner, and nothing after it")
                .help("write `at top`, `at bottom left` or the like");
            self.report(error);
            None
        })
    }

    fn label(
        &mut self,
        subject: &'a ast::Expr,
        (input, arity): (usize, usize),
        place: &'a ast::Place,
    ) -> Option<Label> {
        let names = if let ExprForm::Call(_, names) = &subject.form { &names[..] } else { &[] };
        let side = side_named(place.first.span.text());
        let (message, help) = match () {
            _ if names.len() != arity
                || names.iter().any(|it| !matches!(it.form, ExprForm::Name)) =>
            {
                (
                    "each index of this value needs a name",
                    "write it as it is read: `look side(r) at left`",
                )
            }
            _ if place.second.is_some() || side.is_some() && arity != 1 => (
                "this value cannot be drawn there",
                "one with one index goes `at left`, `right`, `top` or `bottom`; any goes at a set, as in `at Cage(k)`",
            ),
            _ => {
                self.global(subject.head().text());
                let indices = names
                    .iter()
                    .map(|it| self.bind(it.span.text(), Type::Number, &it.span))
                    .collect();
                let condition = place.condition.as_ref().map(|it| self.typed(it));
                let place =
                    side.map_or_else(|| Place::Inside(self.typed(&place.first)), Place::Outside);
                let is_sound = !matches!(&place, Place::Inside(set) if set.ty() == Type::Unknown)
                    && condition.iter().all(|it: &Expr<Condition>| it.ty() != Type::Unknown);
                return is_sound.then_some(Label {
                    input,
                    indices,
                    place,
                    condition,
                    colour: None,
                });
            }
        };
        let error =
            Diagnostic::error(Code::WrongArguments, message).label(&subject.span, "this value");
        self.report(error.help(help));
        None
    }

    /// The name of a family stands for the cells of each of its values.
    fn outline(
        &mut self,
        subject: &'a ast::Expr,
        is_dashed: bool,
        colour: Option<Colour>,
        is_inherited: bool,
    ) {
        let (span, mut areas, mut mark) = (&subject.span, self.expr(subject), None);
        let is_family = |kind| {
            self.model
                .kinds
                .get(crate::grid::Kind::index(kind))
                .is_some_and(|it| it.range().is_some())
        };
        let plain = |kinds: KindSet| kinds.iter().filter(|&it| !is_family(it)).collect();
        let kinds = if let Part::Cells(set) = areas.part() { set.kinds().map(plain) } else { None };
        let kinds = kinds.filter(|it: &KindSet| it.iter().count() == 1).unwrap_or_default();
        match areas.part() {
            Part::Cells(set) if let Cells::Mark(id) = *set.form() => {
                mark = Some(id.index);
                areas = Expr::new(Sets::Each(id), span).into();
            }
            Part::Cells(set)
                if let Some(kinds) = set.kinds().filter(|it| it.iter().all(is_family)) =>
            {
                areas = Expr::new(Sets::Alike(kinds), span).into();
            }
            Part::Sets(sets) if let Sets::Each(id) = *sets.form() => mark = Some(id.index),
            // Such as the boxes of a Sudoku, in a variant that has others.
            Part::Sets(_) if is_inherited && !self.model.rules_have(areas.part()) => return,
            _ => {}
        }
        let edges = if edges::is_edges(&areas) {
            self.coerce_to(areas, Type::Edges)
        } else {
            self.border(areas, span)
        };
        if edges.ty() != Type::Unknown {
            let planes = self.planes(span).all_planes(&edges);
            self.model.outlines.push(Outline { planes, is_dashed, colour, mark, kinds });
        }
    }

    fn clues(&mut self, names: &'a ast::Expr, is_symmetric: bool) {
        let (kinds, marks, inputs) = Default::default();
        let mut clues = Clues { kinds, marks, inputs, is_symmetric };
        self.model.clues = self.add_clues(names, &mut clues).map(|()| clues);
    }

    fn add_clues(&mut self, names: &'a ast::Expr, clues: &mut Clues) -> Option<()> {
        let help = "name tiles, marks, edges or values of the input, as in `clues White | Black`";
        match (&names.form, self.global(names.head().text())) {
            (ExprForm::Infix(Infix::Union, _, left, right), _) => {
                return self.add_clues(left, clues).and(self.add_clues(right, clues));
            }
            (ExprForm::Bracketed(inner), _) => return self.add_clues(inner, clues),
            (ExprForm::Name, Some(Global::Let([], body))) => {
                let is_sound = self.expr(names).ty() != Type::Unknown;
                return is_sound.then(|| self.add_clues(body, clues))?;
            }
            (ExprForm::Name, Some(Global::Tile(kind))) => {
                clues.kinds = clues.kinds | KindSet::of(kind)
            }
            (ExprForm::Name, Some(Global::Mark(mark))) => clues.marks.push(mark.index),
            (ExprForm::Name, Some(Global::Edge(edge))) => {
                let (lattice, edge) = (self.model.lattice, &self.model.edges[edge]);
                clues
                    .marks
                    .extend(lattice.sides().iter().filter_map(|&side| edge.mark(lattice, side)));
            }
            (ExprForm::Name | ExprForm::Call(..), Some(Global::Input(input, _, 1..))) => {
                clues.inputs.push(input)
            }
            (ExprForm::Name, None) => return self.global_as("clue", &names.span, help, |_| None),
            _ => {
                let error = Diagnostic::error(Code::WrongType, "this cannot be a clue");
                self.report(
                    error.label(&names.span, "not something that an input lays").help(help),
                );
                return None;
            }
        }
        Some(())
    }
}

fn side_named(word: &str) -> Option<Dir> {
    ast::Look::SIDES
        .iter()
        .find(|side| side.0 == word)
        .map(|&(_, (rows, cols))| Dir::new(rows, cols))
}
