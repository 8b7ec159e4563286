//! Lowers `edge` declarations, and what names, combines or changes edges.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::expression::some;
use super::*;
use crate::grid::Dir;
use crate::syntax::ast::{ExprForm, Glyphs, Text};

pub fn is_edges(value: &Any) -> bool {
    matches!(value.ty(), Type::Edge | Type::Edges)
}

impl<'a> Lowerer<'a> {
    pub fn declare_edge(
        &mut self,
        name: &Span,
        style: EdgeStyle,
        value: Option<&'a ast::Expr>,
    ) -> Global<'a> {
        let edge = self.model.edges.len();
        let first_mark = value.is_none().then_some(self.model.marks.len());
        for &side in self.model.lattice.sides().iter().filter(|_| value.is_none()) {
            self.add_mark(name, Home::Side(edge, side));
        }
        let (glyphs, range, planes, looks) = Default::default();
        self.model.edges.push(EdgeMark {
            name: name.clone(),
            glyphs,
            range,
            style,
            first_mark,
            planes,
            looks,
        });
        value.map_or(Global::Edge(edge), |value| Global::Let(&[], value))
    }

    fn edge_items(&self) -> impl Iterator<Item = (usize, &'a Span, &'a Glyphs)> + use<'a> {
        let edges = self.named_items().filter_map(|(name, item)| match item {
            Item::Edge { glyphs, .. } => Some((name, glyphs)),
            _ => None,
        });
        edges.enumerate().map(|(edge, (name, glyphs))| (edge, name, glyphs))
    }

    pub fn edge_glyphs(&mut self) {
        for (edge, name, glyphs) in self.edge_items() {
            match glyphs {
                Glyphs::Numbers(range) => {
                    let range = Some(self.fixed(range, "a family's range"));
                    let marks = self
                        .model
                        .marks
                        .iter_mut()
                        .filter(|it| it.side().is_some() && it.name == *name);
                    marks.for_each(|mark| mark.range = range.clone());
                    self.model.edges[edge].range = range;
                }
                Glyphs::Listed(texts) => self.model.edges[edge].glyphs = self.side_glyphs(texts),
                Glyphs::Letters(..) => {}
            }
        }
    }

    /// A glyph for each forward side. The last serves for those that have none of their own.
    fn side_glyphs(&mut self, texts: &[Text]) -> Vec<String> {
        let count = self.model.lattice.forward_sides().len();
        let is_bad = |it: &Text| it.value.width() != 1 || it.value.trim().chars().count() != 1;
        if let Some(text) = texts.iter().find(|it| is_bad(it)).or(texts.get(count)) {
            let message = format!("an edge has at most {count} glyphs, each of one character");
            let error =
                Diagnostic::error(Code::BadGlyph, message).label(&text.span, "this does not fit");
            self.report(error.help("write the one between left and right, and then the one between rows: `\"|\" \"-\"`"));
        }
        (0..count).map(|place| texts[place.min(texts.len() - 1)].value.clone()).collect()
    }

    /// Gives each declaration its planes, and adds the goal of one that is `parting`.
    pub fn edge_planes(&mut self) {
        for (edge, name, _) in self.edge_items() {
            let (was_used, is_stored) =
                (self.used.contains(name), self.model.edges[edge].first_mark.is_some());
            let edges = self.name(name);
            let edges = self.coerce_to(edges, Type::Edges);
            self.model.edges[edge].planes = self.planes(name).all_planes(&edges);
            if self.model.edges[edge].style == EdgeStyle::Parting {
                let goal = self.parts_regions(&edges, name);
                self.model
                    .captions
                    .insert(name.clone(), format!("Every {} parts two regions", name.text()));
                self.model.goals.push(goal);
            } else if is_stored && !was_used {
                self.used.remove(name);
            }
        }
    }

    fn parts_regions(&mut self, walls: &Any, span: &Span) -> Expr<Condition> {
        let planes = self.planes(span);
        let open = self.edge_complement(walls, span);
        let steps = self.across(planes.dirs(planes.sides()).into(), open, span);
        let domain = self.regions(planes.board().into(), steps, span).into();
        let (slot, room) = self.scoped(|lowerer| lowerer.bind_typed::<Cells>("region", span));
        let within = planes.lattice.forward_sides().iter().map(|&side| {
            let inner = planes.both(room.clone(), planes.moved(room.clone(), -side));
            planes.both(inner, planes.plane(walls, side))
        });
        let body = some(planes.either(within), span).negated();
        planes.expr(Condition::All { slot, domain, body }).written_as("parting", &[walls])
    }

    fn side_mark(&self, edge: usize, side: Dir) -> MarkId {
        let index = self.model.edges[edge].mark(self.model.lattice, side).unwrap_or_default();
        MarkId { index, changes: self.model.marks[index].changes }
    }

    /// The edges that have a mark, or one member of its family.
    pub fn marked_edges(&mut self, edge: usize, value: Option<Any>, span: &Span) -> Any {
        let (planes, first) = (self.planes(span), self.side_mark(edge, Dir::DOWN));
        let whole = match value {
            Some(value) => self.marked(first, value, span),
            None => planes.expr(Cells::Mark(first)),
        };
        let has_rim = self.model.edges[edge].style == EdgeStyle::Parting;
        let edges = planes.of_named(|side| {
            let mark = self.side_mark(edge, side);
            match whole.form() {
                Cells::Marked { value, .. } => {
                    planes.expr(Cells::Marked { mark, value: value.clone() })
                }
                _ if has_rim => planes.either([planes.expr(Cells::Mark(mark)), planes.rim(side)]),
                _ => planes.expr(Cells::Mark(mark)),
            }
        });
        edges.written_as("edge mark", &[&whole.into()])
    }

    /// The family of edges that a name stands for, if it does.
    pub fn edge_family(&mut self, name: &str) -> Option<usize> {
        let &(Global::Edge(edge), _) = self.globals.get(name)? else { return None };
        self.model.edges[edge].range.as_ref()?;
        self.global(name).map(|_| edge)
    }

    /// `edge.Family`.
    pub fn edge_value(&mut self, family: usize, edge: Any, span: &Span) -> Any {
        let (planes, edge) = (self.planes(span), self.coerce_to(edge, Type::Edge));
        let cell = edge.nth(0);
        let value =
            |cell, side| planes.expr(Number::Marked { mark: self.side_mark(family, side), cell });
        let cases = planes.sides().map(|side| {
            let ends = [cell.clone(), planes.shifted(&cell, side)];
            let [first, second] =
                if side > Dir::ZERO { ends } else { [ends[1].clone(), cell.clone()] };
            let (is_named, forward) =
                (planes.is_in(first.clone(), planes.board()), side.max(-side));
            (side, planes.choice(is_named, value(first, forward), value(second, -forward)))
        });
        // No cell has the mark of a step that crosses no edge.
        let beyond = planes.expr(OneCell::At {
            row: planes.expr(Number::Const(0)),
            col: planes.expr(Number::Const(0)),
        });
        let name = planes.expr(Cells::Mark(self.side_mark(family, Dir::DOWN))).into();
        planes
            .switch(&edge.nth(1), cases, value(beyond, Dir::DOWN))
            .written_as("edge value", &[&edge, &name])
            .into()
    }

    /// The built-in functions that give edges or take them.
    pub fn edge_function(&mut self, function: &'static str, args: &[Any], span: &Span) -> Any {
        let (planes, first) = (self.planes(span), args[0].clone());
        let result = match function {
            "side" => {
                let (cell, dir) =
                    (self.coerce::<OneCell>(first), self.coerce::<OneDir>(args[1].clone()));
                self.expect_sides(&planes.expr(Dirs::Single { dir: dir.clone() }));
                Any::tuple(Type::Edge, vec![cell.into(), dir.into()], span)
            }
            "sides" => planes.sides_of(&self.coerce(first)),
            "border" => return self.border(first, span),
            _ => {
                let edges = self.coerce_to(first, Type::Edges);
                match function {
                    "beside" => planes.beside(&edges).into(),
                    "count" => {
                        return planes.count(&edges).written_as("count edges", &[&edges]).into();
                    }
                    _ => {
                        let name = edges.span().text();
                        if self
                            .model
                            .edges
                            .iter()
                            .any(|it| it.name.text() == name && it.style == EdgeStyle::Linking)
                        {
                            let warning = Diagnostic::warning(
                                Code::NeverApplies,
                                "these lines run through cells, and do not meet at corners",
                            );
                            let help = format!(
                                "write `connected(beside({name}), orthogonal across {name})`"
                            );
                            self.report(
                                warning
                                    .label(span, "this joins edges at the corners of cells")
                                    .help(help),
                            );
                        }
                        planes
                            .expr(Condition::JoinedEdges { planes: planes.all_planes(&edges) })
                            .into()
                    }
                }
            }
        };
        result.written_as(function, &args.iter().collect_vec())
    }

    pub fn border(&mut self, areas: Any, span: &Span) -> Any {
        let planes = self.planes(span);
        let Any::Domain(domain @ Domain::Sets(_)) = &areas else {
            let set = self.coerce(areas);
            return planes
                .edges(|side| planes.border(&set, side))
                .written_as("border", &[&set.into()]);
        };
        let (slot, set) = self.scoped(|lowerer| lowerer.bind_typed("", span));
        let plane = |side| {
            planes.expr(Cells::Gather {
                slot,
                domain: domain.clone(),
                body: planes.border(&set, side),
            })
        };
        planes.edges(plane).written_as("borders", &[&areas])
    }

    pub fn edge_complement(&mut self, edges: &Any, span: &Span) -> Any {
        let (planes, edges) = (self.planes(span), self.coerce_to(edges.clone(), Type::Edges));
        planes.edges(|side| planes.others(planes.plane(&edges, side))).written_as("~", &[&edges])
    }

    /// `a & b` or `a | b`.
    pub fn edge_operation(&mut self, symbol: &'static str, a: Any, b: Any, span: &Span) -> Any {
        let (planes, [a, b]) =
            (self.planes(span), [a, b].map(|it| self.coerce_to(it, Type::Edges)));
        let plane = |side| {
            let [a, b] = [&a, &b].map(|it| planes.plane(it, side));
            if symbol == "&" { planes.both(a, b) } else { planes.either([a, b]) }
        };
        planes.edges(plane).written_as(symbol, &[&a, &b])
    }

    pub fn some_edge(&mut self, edges: Any, span: &Span) -> Expr<Condition> {
        let edges = self.coerce_to(edges, Type::Edges);
        some(self.planes(span).beside(&edges), span).written_as("some edge", &[&edges])
    }

    /// That every edge of one set is in another.
    pub fn edges_within(&mut self, inner: Any, outer: &Any, span: &Span) -> Expr<Condition> {
        let others = self.edge_complement(outer, span);
        let excess = self.edge_operation("&", inner.clone(), others, span);
        self.some_edge(excess, span).negated().written_as("edges on", &[&inner, outer])
    }

    /// Binds a name to each edge of a set, or to the edges at each corner. Either takes two nested loops.
    pub fn bind_edges(&mut self, name: &Span, domain: &Any) -> Vec<(Slot, Domain)> {
        let (planes, is_corner) = (self.planes(domain.span()), domain.ty() == Type::Corners);
        let (cell_slot, cell) = self.bind_typed::<OneCell>(name.text(), domain.span());
        let (dir_slot, dir) = self.bind_typed::<OneDir>("", name);
        let (cells, dirs, member) = if is_corner {
            (planes.board(), planes.own_corners(&cell), planes.meeting(&cell, &dir))
        } else {
            let (cells, dirs) = planes.loops(&self.coerce_to(domain.clone(), Type::Edges), &cell);
            (cells, dirs, Any::tuple(Type::Edge, vec![cell.clone().into(), dir.into()], name))
        };
        self.bind_tuple(name, member.written_as("name", &[&cell.into()]));
        vec![(cell_slot, cells.written_as("members", &[domain]).into()), (dir_slot, dirs.into())]
    }

    pub fn bind_tuple(&mut self, name: &Span, value: Any) {
        self.note_use(name, Some(name), value.ty());
        self.locals.push(Local::new(name.text(), value, name));
    }

    /// The same tuple, which later effects cannot change.
    pub fn remember_tuple(&mut self, name: &str, tuple: &Any, effects: &mut Vec<Effect>) -> Any {
        let mut names = [name].into_iter().chain(std::iter::repeat(""));
        let mut keep = |part: &Any| {
            let slot = self
                .scoped(|lowerer| lowerer.bind(names.next().unwrap_or(""), part.ty(), part.span()));
            effects.push(Effect::Let { slot, value: part.clone().written_as("", &[tuple]) });
            Any::local(slot, part.ty(), part.span())
        };
        let parts = tuple.parts().iter().map(&mut keep).collect_vec();
        let (word, first) =
            if name.is_empty() || parts.is_empty() { ("", tuple) } else { ("name", &parts[0]) };
        Any::tuple(tuple.ty(), parts.clone(), tuple.span()).written_as(word, &[first])
    }

    /// `edges gains Mark` or `edges loses Mark`, unless the mark is one of cells.
    pub fn edge_change(
        &mut self,
        edges: &'a ast::Expr,
        mark: &'a ast::Expr,
        gains: bool,
    ) -> Option<Vec<Effect>> {
        let Global::Edge(edge) = self.globals.get(mark.head().text())?.0 else { return None };
        let (planes, mut effects, edges) = (self.planes(&edges.span), Vec::new(), self.expr(edges));
        let (mut edges, named) = (self.coerce_to(edges, Type::Edges), self.expr(mark));
        let member = named.part().written().and_then(|it| it.operands[0].typed::<Cells>().cloned());
        let mut value = match member.as_ref().map(Expr::form) {
            Some(Cells::Marked { value, .. }) => value.clone(),
            _ if gains && self.model.edges[edge].range.is_some() => self.which_member(mark),
            _ => planes.expr(Number::Const(0)),
        };
        if !gains && matches!(mark.form, ExprForm::Call(..)) {
            edges = self.edge_operation("&", edges, named, planes.span);
        }
        // The planes are written one after another, and none may see that.
        let is_changing = |read| matches!(read, Read::ChangingMark(_));
        if edges.reads(&is_changing) || self.is_in_input {
            edges = self.remember_tuple("", &edges, &mut effects);
        }
        if value.reads(&is_changing) {
            let (slot, kept) = self.bind_typed("", planes.span);
            effects.push(Effect::Let { slot, value: std::mem::replace(&mut value, kept).into() });
        }
        let has_rim = self.model.edges[edge].style == EdgeStyle::Parting;
        for side in planes.sides().filter(|&side| !has_rim || side > Dir::ZERO) {
            let inside = if has_rim { planes.others(planes.rim(side)) } else { planes.board() };
            let cells = planes.both(planes.named(&edges, side), inside).written_as("", &[&edges]);
            effects.push(Effect::Mark {
                cells,
                mark: self.side_mark(edge, side),
                value: gains.then(|| value.clone()),
            });
        }
        Some(effects)
    }
}
