//! Sets and other collections in words. A set of cells with no name is put as what is true of a cell in it, since such
//! phrases join with "and", "or" and "not" as sets do.

use std::mem::discriminant;

use rustc_hash::FxHashSet;

use crate::diagnostic::one_of;
use crate::engine::Puzzle;
use crate::format::Family;
use crate::grid::{Axis, KindSet};
use crate::model::{
    Cells, Dirs, Expr, MarkId, Model, Node, Number, Part, Range, Sets, Slot, Tiles,
};

use super::directions::directions;
use super::outline::Outline;

/// Puts the expressions of a model into words.
pub struct Phrases<'m> {
    pub model: &'m Model,
    /// For a player, the board at hand. Whatever it settles is then worked out.
    pub puzzle: Option<&'m Puzzle>,
    /// For a contestant, who has not seen the spec: the tiles and marks that inputs have.
    pub inputs: Option<&'m FxHashSet<Family>>,
}

/// The forms that a set's verbs take.
#[derive(Clone, Copy)]
pub struct Verbs {
    pub plural: bool,
    pub holds: bool,
}

impl Verbs {
    pub const ONE: Self = Self { plural: false, holds: true };

    fn be(self) -> String {
        format!(
            "{}{}",
            if self.plural { "are" } else { "is" },
            if self.holds { "" } else { " not" }
        )
    }

    fn hold(self) -> &'static str {
        match (self.plural, self.holds) {
            (false, true) => "holds",
            (true, true) => "hold",
            (false, false) => "holds no",
            (true, false) => "hold no",
        }
    }
}

impl<'m> Phrases<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, puzzle: None, inputs: None }
    }

    pub fn for_player(puzzle: &'m Puzzle) -> Self {
        Self { model: &puzzle.model, puzzle: Some(puzzle), inputs: None }
    }

    pub fn is_for_contestant(&self) -> bool {
        self.inputs.is_some()
    }

    /// The author's words for something, if there are any, and these. A contestant is told only one of the two.
    pub fn told<'t>(
        &self,
        wordings: impl IntoIterator<Item = &'t str>,
        own: impl FnOnce() -> Outline,
    ) -> Outline {
        let mut outline = Outline::default();
        wordings.into_iter().for_each(|text| outline.tell(text));
        if outline.is_empty() || !self.is_for_contestant() {
            outline.append(own());
        }
        outline
    }

    /// What the spec calls a local name.
    pub fn name(&self, slot: Slot) -> Option<&'m str> {
        Some(&*self.model.locals[slot.index()]).filter(|name| !name.is_empty())
    }

    pub fn local(&self, slot: Slot) -> String {
        format!("`{}`", self.name(slot).unwrap_or_default())
    }

    /// Any one member of a collection.
    pub fn member(&self, collection: &impl Node) -> String {
        match collection.part() {
            part if let Some(words) = self.member_as_written(part) => words,
            Part::Cells(set) => self.such("any cell", set, false),
            Part::Dirs(dirs) if let Dirs::Single { dir } = dirs.form() => self.value(dir),
            Part::Dirs(dirs) if let Some(dirs) = dirs.constant() => {
                directions(self.model.lattice, dirs)
            }
            Part::Tiles(tiles) if let Tiles::Kinds(kinds) = tiles.form() => {
                format!("a tile of {}", self.kinds(*kinds))
            }
            Part::Range(range) if let Range::Ends { low, high } = range.form() => {
                format!("a number from {} to {}", self.value(low), self.value(high))
            }
            Part::Sets(sets) if let Sets::Lines { dirs } = sets.form() => {
                format!("a whole line that goes {}", self.member(dirs))
            }
            Part::Sets(sets) if let Sets::Blocks { rows, cols } = sets.form() => {
                format!("a block of {} by {}", self.value(rows), self.value(cols))
            }
            Part::Sets(sets) if let Sets::Each(mark) = sets.form() => {
                format!("the cells of one {}", self.model.marks[mark.index].name.text())
            }
            Part::Sets(sets) if let Sets::Alike(kinds) = sets.form() => {
                format!("the cells of one {}", self.kinds(*kinds))
            }
            Part::Sets(sets) if let Sets::Regions { set, dirs } = sets.form() => {
                format!("one piece of {}, stepping {}", self.all_of(set), self.member(dirs))
            }
            Part::Sets(sets) if let Sets::Union { left, right } = sets.form() => {
                format!("{}, or {}", self.member(left), self.member(right))
            }
            _ => format!("one of {}", self.formula(collection)),
        }
    }

    pub fn all_of(&self, set: &Expr<Cells>) -> String {
        self.such("the cells", set, true)
    }

    pub fn each(&self, set: &Expr<Cells>) -> String {
        self.such("every cell", set, false)
    }

    /// A cell of a set, by the names of its tiles alone if that says it all.
    pub fn briefly(&self, set: &Expr<Cells>) -> String {
        let set = unglossed(set);
        match set.kinds() {
            Some(kinds) if kinds != self.model.all_kinds() => self.kinds(kinds),
            _ => self.noun(set).unwrap_or_else(|| self.member(set)),
        }
    }

    pub fn such(&self, noun: &str, set: &Expr<Cells>, plural: bool) -> String {
        match set.form() {
            _ if let Some(words) = self.as_written(set.part(), true) => match plural {
                true => words,
                false => format!("{noun} among {words}"),
            },
            Cells::Single { cell } => self.value(cell),
            Cells::Kinds(kinds) if *kinds == self.model.all_kinds() => noun.into(),
            _ => format!("{noun} that {}", self.predicate(set, Verbs { plural, holds: true })),
        }
    }

    /// What is true of a cell in the set.
    pub fn predicate(&self, set: &Expr<Cells>, verbs: Verbs) -> String {
        let place = match set.form() {
            _ if let Some(words) = self.as_written(set.part(), true) => format!("among {words}"),
            Cells::Kinds(kinds) if *kinds == self.model.all_kinds() => "on the board".into(),
            Cells::Kinds(kinds) => return format!("{} {}", verbs.hold(), self.kinds(*kinds)),
            Cells::Holding { tile } => return format!("{} {}", verbs.hold(), self.value(tile)),
            Cells::Complement { set } => {
                return self.predicate(set, Verbs { holds: !verbs.holds, ..verbs });
            }
            Cells::Union { .. } | Cells::Intersection { .. } => {
                return self.joined(set, verbs);
            }
            Cells::Single { cell } => self.value(cell),
            Cells::Mark(mark) => format!("on {}", self.model.marks[mark.index].name.text()),
            Cells::Marked { mark, value } => format!("on {}", self.marking(*mark, value)),
            Cells::Spread { set, dirs } => {
                format!("one step ({}) from {}", self.member(dirs), self.briefly(set))
            }
            Cells::Line { axis: Axis::Row, number } => format!("in row {}", self.value(number)),
            Cells::Line { axis: Axis::Col, number } => format!("in column {}", self.value(number)),
            Cells::Ray { origin, dir } => {
                format!("on the line that goes {} from {}", self.value(dir), self.value(origin))
            }
            Cells::Between { from, to } => {
                format!("between {} and {}", self.value(from), self.value(to))
            }
            Cells::Region { cell, dirs } => {
                format!(
                    "joined to {} by its own tile (stepping {})",
                    self.value(cell),
                    self.member(dirs)
                )
            }
            Cells::Reach { seeds, through, dirs } => {
                let (seeds, through) = (self.briefly(seeds), self.briefly(through));
                format!("reached from {seeds} over {through} (stepping {})", self.member(dirs))
            }
            Cells::Body { cell } => format!("in the body at {}", self.value(cell)),
            Cells::Local(_)
            | Cells::If(_)
            | Cells::Gather { .. }
            | Cells::Leaders
            | Cells::Landings(_) => {
                format!("in {}", self.formula(set))
            }
        };
        format!("{} {place}", verbs.be())
    }

    /// What is true of a cell in a run of unions or of intersections. Negation exchanges "and" with "or".
    fn joined(&self, set: &Expr<Cells>, verbs: Verbs) -> String {
        let (Cells::Union { left, right } | Cells::Intersection { left, right }) = set.form()
        else {
            return self.predicate(set, verbs);
        };
        let operand = |part: &Expr<Cells>| match discriminant(part.form())
            != discriminant(set.form())
            && is_compound(part)
        {
            true => format!("({})", self.predicate(part, verbs)),
            false => self.predicate(part, verbs),
        };
        let is_conjunction = matches!(set.form(), Cells::Intersection { .. }) == verbs.holds;
        format!(
            "{} {} {}",
            operand(left),
            if is_conjunction { "and" } else { "or" },
            operand(right)
        )
    }

    pub fn is_whole_board(&self, set: &Expr<Cells>) -> bool {
        set.kinds() == Some(self.model.all_kinds())
    }

    pub fn noun_or_cell(&self, set: &Expr<Cells>) -> Option<String> {
        if self.is_whole_board(set) { Some("cell".into()) } else { self.noun(set) }
    }

    /// The name of some tiles or of a mark. A `let` may have given several tiles one name.
    pub fn noun(&self, set: &Expr<Cells>) -> Option<String> {
        let (model, text) = (self.model, set.span.text());
        // A name in lower case is likely to be a parameter's.
        let is_name =
            text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
        match set.form() {
            _ if set.written().is_some() => None,
            _ if let Some(kinds) = set.kinds().filter(|&it| it != model.all_kinds()) => {
                Some(if is_name && kinds.iter().count() > 1 {
                    text.into()
                } else {
                    self.kinds(kinds)
                })
            }
            Cells::Mark(mark) => Some(model.marks[mark.index].name.text().into()),
            Cells::Marked { mark, value } => Some(self.marking(*mark, value)),
            Cells::Holding { tile } => Some(self.value(tile)),
            _ => None,
        }
    }

    pub fn place(&self, set: &Expr<Cells>) -> Option<String> {
        Some(match set.form() {
            _ if set.written().is_some() => return None,
            Cells::Single { cell } => format!("at {}", self.value(cell)),
            Cells::Line { axis, number } => {
                let line = if *axis == Axis::Row { "row" } else { "column" };
                format!("in {line} {}", self.value(number))
            }
            Cells::Spread { set, dirs } if dirs.constant() == Some(self.model.lattice.sides()) => {
                format!("next to {}", self.noun(set)?)
            }
            Cells::Union { left, right } if self.noun(set).is_none() => {
                format!("{} or {}", self.place(left)?, self.place(right)?)
            }
            _ => format!("on {}", self.noun(set)?),
        })
    }

    /// "Door", or "Gate b" for one of a family.
    pub fn marking(&self, mark: MarkId, value: &Expr<Number>) -> String {
        let mark = &self.model.marks[mark.index];
        value.constant().map_or_else(
            || format!("the {} of value {}", mark.name.text(), self.value(value)),
            |it| mark.member_name(it),
        )
    }

    pub fn kinds(&self, kinds: KindSet) -> String {
        let names = self.model.kind_names(kinds, " ").into_iter();
        if kinds.is_empty() { "no tile at all".into() } else { one_of(names) }
    }
}

fn is_compound(set: &Expr<Cells>) -> bool {
    match set.form() {
        Cells::Complement { set } => is_compound(set),
        form => matches!(form, Cells::Union { .. } | Cells::Intersection { .. }),
    }
}

/// A set as it was written, without the gates that `across` has added.
pub fn unglossed(set: &Expr<Cells>) -> &Expr<Cells> {
    set.written()
        .filter(|it| it.word.is_empty())
        .and_then(|it| it.operands[0].typed())
        .unwrap_or(set)
}
