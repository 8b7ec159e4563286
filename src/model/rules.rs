use std::{borrow::Cow, sync::Arc};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Error, Findings, Source, Span};
use crate::grid::{Dir, Geometry, Kind, KindSet, Lattice, Tile};
use crate::syntax::{
    ast::{Declaration, Text},
    parse, parse_condition,
};

use super::*;

/// A spec with every name bound and every type checked.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub title: Option<String>,
    /// Left out, a board has the size of its grid as typed.
    pub size: Option<Size>,
    pub lattice: Lattice,
    /// Of a game.
    pub players: Option<Players>,
    /// The stipulation of every case, if one is given from outside.
    pub asked: Option<Stipulation>,
    pub kinds: Vec<TileKind>,
    pub blank: Option<Tile>,
    pub marks: Vec<Mark>,
    pub edges: Vec<EdgeMark>,
    /// Every glyph except those of numeric families, whose ranges depend on the input.
    pub glyphs: Vec<Glyph>,
    /// Never written, and read only in an input that needs them.
    pub spare_glyphs: Vec<Glyph>,
    pub glyph_patterns: Vec<GlyphPattern>,
    pub labels: Vec<Label>,
    pub outlines: Vec<Outline>,
    pub clues: Option<Clues>,
    pub vars: Vec<Var>,
    /// Expressions hold the values themselves. These are for telling people.
    pub constants: FxHashMap<String, i64>,
    /// Where each value of the input is first named.
    pub inputs: Vec<Span>,
    /// By input, for those that are read as words: each value with its spelling.
    pub words: FxHashMap<usize, Vec<(Value, String)>>,
    pub grids: Vec<NamedGrid>,
    /// The name of each slot. Those that lowering adds have none.
    pub locals: Vec<Arc<str>>,
    pub actions: Vec<Action>,
    pub goals: Vec<Expr<Condition>>,
    /// With the `lose` lines, which are the same to all but a player. In a game, each player has their own instead.
    pub nevers: Vec<Expr<Condition>>,
    /// By the spans of their conditions: the `lose` lines, and the words for players.
    pub losses: FxHashSet<Span>,
    pub captions: FxHashMap<Span, String>,
    pub wordings: Vec<Wording>,
    pub limit: Option<Expr<Number>>,
    pub ranking: Ranking,
    /// The `unique` line.
    pub unique: Option<Span>,
    /// `length`, `cost`, and each `uses(action)` that is asked for.
    pub metrics: Vec<Metric>,
    pub input: Vec<Step>,
    pub output: Output,
    pub examples: Vec<Example>,
    pub query: Query,
    /// The spec's own file, then each that it extends.
    pub sources: Vec<Source>,
    /// Those that only lowering can see. `check::lint` adds the rest.
    pub warnings: Vec<Diagnostic>,
}

/// What the `##` lines above a declaration say.
#[derive(Clone, Debug)]
pub struct Wording {
    pub keyword: String,
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Size {
    pub rows: Expr<Number>,
    pub cols: Expr<Number>,
    pub wrapping: bool,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: Span,
    pub range: Expr<Range>,
    pub start: Expr<Number>,
}

/// A second grid: a `layout`, or one that the input gives.
#[derive(Clone, Debug)]
pub struct NamedGrid {
    pub name: Span,
    pub layout: Option<Text>,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub title: String,
    pub input: Text,
    pub play: Option<Text>,
    /// Each with its line.
    pub expect: Vec<(Expectation, Span)>,
}

impl Model {
    /// Reads a spec and those it extends. `settings` replace the values of constants.
    pub fn load(source: &Source, settings: &[(String, i64)]) -> Result<Self, Error> {
        Self::load_with_query(source, settings, &[])
    }

    /// The same, with the text of each condition of its `query`.
    pub fn load_with_query(
        source: &Source,
        settings: &[(String, i64)],
        conditions: &[Source],
    ) -> Result<Self, Error> {
        let mut findings = Findings::default();
        let merged = inheritance::merge(source, &Disk, &mut findings, parse);
        let conditions = conditions.iter().filter_map(|it| parse_condition(it, &mut findings));
        let model = lower::lower(&merged, settings, &conditions.collect_vec(), &mut findings, None);
        findings.into_result(&merged.sources).map(|()| model)
    }

    /// As they were written, less those that a variant has taken away.
    pub fn declarations(&self) -> Vec<Declaration> {
        inheritance::merge(&self.sources[0], &Disk, &mut Findings::default(), parse).declarations
    }

    /// The same spec with some text of one of its files changed, unless it then has errors.
    pub fn edited(&self, settings: &[(String, i64)], span: &Span, text: &str) -> Option<Self> {
        let mut edited = span.source.text().to_owned();
        edited.replace_range(span.range(), text);
        let (edited, mut findings) = (Source::new(span.source.name(), edited), Findings::default());
        let parse = |source: &Source, findings: &mut Findings| {
            parse(if source.name() == edited.name() { &edited } else { source }, findings)
        };
        let merged = inheritance::merge(&self.sources[0], &Disk, &mut findings, parse);
        let model = lower::lower(&merged, settings, &[], &mut findings, None);
        findings.into_result(&merged.sources).ok().map(|()| model)
    }

    /// The names that a spec's settings may have.
    pub fn constants(source: &Source) -> Vec<String> {
        let merged = inheritance::merge(source, &Disk, &mut Findings::default(), parse);
        let constants = merged.declarations.into_iter().filter(|it| it.keyword.value == "const");
        constants.filter_map(|declaration| Some(declaration.name?.text().into())).collect()
    }

    /// The boards to play when none is given. A user's own spec starts with its example.
    pub fn sample_boards(&self, is_built_in: bool) -> impl Iterator<Item = Source> {
        let example = self.examples.first().map(|example| example.input.source());
        let shipped = self.shipped_board().map(|(board, _)| board);
        if is_built_in { [shipped, example] } else { [example, shipped] }.into_iter().flatten()
    }

    /// The board that ships with the spec or with the nearest that it extends, and that spec.
    pub fn shipped_board(&self) -> Option<(Source, &Source)> {
        self.sources.iter().find_map(|source| {
            let (_, name, _) = BuiltIn::all().find(|spec| spec.2 == source.text())?;
            Some((BuiltIn::board(name)?, source))
        })
    }

    /// Whether answers write cells as `e4`.
    pub fn spells_chess(&self) -> bool {
        let templates =
            self.actions.iter().map(|it| &it.template).chain(self.output.solved_templates());
        templates
            .flat_map(|it| &it.segments)
            .any(|it| matches!(it, Segment::Hole(_, Spelling::Chess)))
    }

    pub fn action(&self, id: ActionId) -> &Action {
        &self.actions[id.0 as usize]
    }

    pub fn action_ids(&self) -> impl Iterator<Item = ActionId> + use<> {
        (0..self.actions.len() as u32).map(ActionId)
    }

    /// The actions of the first player, or all if there are no players. The second player's are the same over again.
    pub fn own_action_ids(&self) -> impl Iterator<Item = ActionId> + use<'_> {
        self.action_ids().filter(|&id| self.action(id).side != Some(Side::Second))
    }

    pub fn is_game(&self) -> bool {
        self.players.is_some()
    }

    /// The first player's version of an action.
    pub fn own_action(&self, id: ActionId) -> ActionId {
        let is_seconds = self.action(id).side == Some(Side::Second);
        ActionId(id.0 - u32::from(is_seconds) * self.actions.len() as u32 / 2)
    }

    /// Whether a field of a FEN lays this mark.
    pub fn is_fen_mark(&self, mark: usize) -> bool {
        let lays = |fen: Fen| [fen.castling, fen.passant].contains(&Some(mark));
        Step::find(
            &self.input,
            |step| matches!(step, Step::Grid { style, .. } if style.fen.is_some_and(lays)),
        )
        .is_some()
    }

    /// Whether a case may have a stipulation.
    fn may_be_stipulated(&self) -> bool {
        self.asked.is_some()
            || Step::find(&self.input, |step| matches!(step, Step::Stipulation)).is_some()
    }

    /// Whether an answer may be `solved` or `impossible`, which that of a game is only under a stipulation.
    pub fn has_solutions(&self) -> bool {
        !self.is_game() || self.may_be_stipulated()
    }

    /// The outcomes that an answer may give, from the best.
    pub fn told_outcomes(&self) -> impl Iterator<Item = (Outcome, &Template)> {
        Outcome::ALL.into_iter().zip(&self.output.outcomes).rev().filter(|_| self.asked.is_none())
    }

    /// Whether moves are written in an answer or in the input.
    pub fn writes_moves(&self) -> bool {
        self.has_solutions() && self.output.has_moves()
            || self.told_outcomes().any(|it| it.1.has_moves())
            || Step::find(&self.input, |step| matches!(step, Step::Moves)).is_some()
    }

    /// The `var`s that the spec declares.
    pub fn own_vars(&self) -> &[Var] {
        &self.vars[..self.players.as_ref().map_or(self.vars.len(), |it| it.turn)]
    }

    /// The `never` lines that hold for a player.
    pub fn nevers_of(&self, side: Option<Side>) -> &[Expr<Condition>] {
        self.players
            .as_ref()
            .zip(side)
            .map_or(&self.nevers, |(players, side)| &players[side].nevers)
    }

    /// The name of a player.
    pub fn player(&self, side: Side) -> &str {
        self.players.as_ref().map_or("", |players| players[side].name.text())
    }

    /// The two kinds of a tile with `vs`, the first player's first.
    pub fn pair(&self, kind: Kind) -> Option<[Kind; 2]> {
        let first = kind.0 - self.kinds.get(kind.index())?.side? as u8;
        Some([Kind(first), Kind(first + 1)])
    }

    /// "Box", or "White King".
    pub fn kind_name(&self, kind: Kind) -> String {
        let TileKind { name, side, .. } = self.kind(kind);
        side.map(|side| self.player(side)).into_iter().chain([name.text()]).join(" ")
    }

    /// Few names for some kinds: a player's for all of theirs, and a tile's for both players'. In the others,
    /// `link` joins the player to the tile.
    pub fn kind_names(&self, kinds: KindSet, link: &str) -> Vec<String> {
        let has_all = |it: &&Player| !it.kinds.is_empty() && it.kinds.without(kinds).is_empty();
        let whole = self
            .players
            .iter()
            .flat_map(|it| &it.both)
            .filter(has_all)
            .filter(|it| it.kinds.only().is_none())
            .collect_vec();
        let rest = whole.iter().fold(kinds, |rest, it| rest.without(it.kinds));
        let name = |kind: Kind| match (self.kind(kind), self.pair(kind)) {
            (TileKind { name, side: Some(side), .. }, Some(pair))
                if !pair.iter().all(|&it| rest.contains(it)) =>
            {
                [self.player(*side), name.text()].join(link)
            }
            (TileKind { name, .. }, _) => name.text().into(),
        };
        whole.iter().map(|it| it.name.text().into()).chain(rest.iter().map(name)).dedup().collect()
    }

    pub fn kind(&self, kind: Kind) -> &TileKind {
        &self.kinds[kind.index()]
    }

    pub fn all_kinds(&self) -> KindSet {
        KindSet::first(self.kinds.len())
    }

    pub fn rigid_kinds(&self) -> KindSet {
        self.all_kinds().iter().filter(|&kind| self.kind(kind).rigid).collect()
    }

    /// Whether a tile may be a number of several digits, which only spaces can part from the next.
    pub fn has_long_numbers(&self) -> bool {
        let are_digits = |range: &Expr<Range>| {
            range.constant().is_some_and(|it| *it.start() >= 0 && *it.end() <= 9)
        };
        let is_long = |kind: &TileKind| matches!(&kind.members, Members::Numbers(range) if !are_digits(range));
        !self.glyph_patterns.is_empty()
            || self.kinds.iter().any(is_long)
            || self.numbered_marks().any(|(_, range)| !are_digits(range))
    }

    /// The families of marks whose numbers stand in the board's grid, each with its range.
    pub fn numbered_marks(&self) -> impl Iterator<Item = (usize, &Expr<Range>)> {
        let is_in_board = |mark: &Mark| mark.home == Home::Board && self.blank.is_some();
        let marks = self.marks.iter().enumerate().filter(move |(_, mark)| is_in_board(mark));
        marks.filter_map(|(index, mark)| Some((index, mark.numbers()?)))
    }

    /// Whether all moves cost the same, and something.
    pub fn has_uniform_cost(&self) -> bool {
        let costs = self.actions.iter().map(|action| action.cost.constant()).all_equal_value();
        costs.is_ok_and(|cost| cost > Some(0))
    }

    pub fn has_changing_marks(&self) -> bool {
        self.marks.iter().any(|mark| mark.changes)
    }

    /// The author's words for the declaration that a span is in.
    pub fn wording_at(&self, span: &Span) -> Option<&str> {
        let covers = |it: &&Wording| {
            it.span.source == span.source && it.span.range().contains(&span.range().start)
        };
        self.wordings.iter().find(covers).map(|it| it.text.as_str())
    }

    /// Those for the declarations with a keyword.
    pub fn wordings_of(&self, keyword: &str) -> impl Iterator<Item = &str> {
        self.wordings.iter().filter(move |it| it.keyword == keyword).map(|it| it.text.as_str())
    }

    /// Whether the turns of a loop each read one letter, so that together they are one word.
    pub fn reads_letters(&self, body: &[Step]) -> bool {
        let is_letter = |datum: &Datum| {
            self.words
                .get(&datum.entry.input)
                .is_some_and(|it| it.iter().all(|it| it.1.chars().count() == 1))
        };
        let mut texts =
            body.iter().filter(|it| !matches!(it, Step::Require { .. } | Step::Effect(_)));
        matches!((texts.next(), texts.next()), (Some(Step::Read(data)), None) if data.len() == 1 && is_letter(&data[0]))
    }

    /// What players are told of a goal or a loss.
    pub fn caption<'m>(&'m self, condition: &'m Expr<Condition>) -> &'m str {
        self.captions.get(&condition.span).map_or(condition.span.text(), String::as_str)
    }

    /// Whether the input has spaces between the cells of some grid.
    pub fn is_spaced(&self) -> bool {
        Step::find(&self.input, |step| matches!(step, Step::Grid { style, .. } if style.spaced))
            .is_some()
    }

    /// Whether the input or the answer has a drawn grid.
    pub fn is_drawn(&self) -> bool {
        self.output.view() == View::Drawn || self.reads_edges()
    }

    /// Whether a board that is generated must have just one solution.
    pub fn is_unique_wanted(&self) -> bool {
        self.unique.is_some() || self.clues.is_some()
    }

    /// The mark whose values a drawn grid of this layer gives by its walls.
    pub fn rooms_in(&self, layer: Layer) -> Option<usize> {
        match layer {
            Layer::Mark(mark) => Some(mark),
            _ => self.marks.iter().position(|mark| mark.home == Home::Rooms),
        }
    }

    /// Whether the input has a drawn grid.
    pub fn reads_edges(&self) -> bool {
        Step::find(&self.input, |step| matches!(step, Step::Grid { style, .. } if style.drawn))
            .is_some()
    }

    pub fn wrapping(&self) -> bool {
        self.size.as_ref().is_some_and(|size| size.wrapping)
    }

    /// That of a board of this size.
    pub fn geometry(&self, rows: i32, cols: i32) -> Geometry {
        Geometry { rows, cols, wrapping: self.wrapping(), lattice: self.lattice }
    }

    /// How a tile is written, together with exactly these marks if some glyph says so.
    /// Failing that, it shows what marks it can.
    pub fn glyph(&self, tile: Tile, marks: &[Marking]) -> String {
        let find = |marks: &[Marking]| {
            let glyph = self.glyphs.iter().find(|glyph| glyph.tile == tile && glyph.marks == marks);
            let patterns = self.glyph_patterns.iter().filter(|_| !marks.is_empty());
            let spelt = || patterns.clone().find_map(|it| it.spell(tile, marks, &self.marks));
            glyph.map(|glyph| glyph.text.clone()).or_else(spelt)
        };
        let family = |marking: &Marking| {
            let mark = &self.marks[marking.mark];
            mark.glyph(marking.value)
                .filter(|_| self.blank == Some(tile) && mark.home == Home::Board)
        };
        let in_board = || {
            marks.iter().copied().filter(|it| self.marks[it.mark].is_in_cell()).collect::<Vec<_>>()
        };
        find(marks)
            .or_else(|| find(&in_board()))
            .or_else(|| marks.iter().find_map(family))
            .or_else(|| find(&[]))
            .unwrap_or_else(|| tile.value().to_string())
    }

    /// How a cell is written in a `{board}`.
    pub fn shown(&self, tile: Tile, marks: &[Marking], view: View) -> String {
        self.glyph(tile, if view == View::Tiles { &[] } else { marks })
    }

    /// How one side of a cell with these marks is written in a `{board}`.
    pub fn shown_side(&self, side: Dir, marks: &[Marking], view: View) -> String {
        let glyph = |marking: &Marking| match self.marks[marking.mark].home {
            Home::Side(edge, own) if own == side => {
                Some(self.edges[edge].glyph(self.lattice, side, marking.value))
            }
            _ => None,
        };
        marks.iter().filter(|_| view == View::Drawn).find_map(glyph).unwrap_or_default()
    }

    /// "n", or "side(3)".
    pub fn input_name(&self, input: usize, indices: &[i64]) -> Cow<'_, str> {
        match (self.inputs[input].text(), indices) {
            (name, []) => name.into(),
            (name, _) => format!("{name}({})", indices.iter().join(", ")).into(),
        }
    }

    /// What a value is called in a sentence.
    pub fn value_name(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Truth(truth) => truth.to_string(),
            Value::Cell(cell) => cell.to_string(),
            Value::Dir(dir) => self.lattice.name(dir).into(),
            Value::Tile(tile) => self.tile_name(tile),
        }
    }

    /// What a tile is called in a sentence: "Box", or "Car B" for one of a family.
    pub fn tile_name(&self, tile: Tile) -> String {
        let name = self.kind_name(tile.kind());
        match self.kind(tile.kind()).members {
            Members::One(_) => name,
            _ => format!("{name} {}", self.glyph(tile, &[])),
        }
    }

    /// Whether the rules have an expression like this.
    pub fn rules_have(&self, wanted: Part) -> bool {
        let mut is_found = false;
        self.visit_rules(&mut |part| is_found |= part == wanted);
        is_found
    }

    /// Visits every expression that bears on what is legal, what wins and what is best.
    pub fn visit_rules<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        self.actions.iter().for_each(|action| action.visit(visit));
        self.goals.iter().chain(&self.nevers).for_each(|condition| condition.part().visit(visit));
        for Player { nevers, endings, .. } in self.players.iter().flat_map(|it| &it.both) {
            nevers
                .iter()
                .chain(endings.iter().map(|it| &it.1))
                .for_each(|condition| condition.part().visit(visit));
        }
        self.ranking.objectives.iter().for_each(|objective| objective.value.part().visit(visit));
    }
}
