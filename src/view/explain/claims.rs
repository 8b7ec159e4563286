//! Conditions in words. Where a set has a name they speak of things, as in "no Box is left", and otherwise of cells.

use itertools::Itertools;

use crate::model::{Cells, Condition, Expr, Node, Side, Slot};

use super::phrase::{Phrases, Verbs};

impl Phrases<'_> {
    /// A condition, or its opposite.
    pub fn claim(&self, condition: &Expr<Condition>, holds: bool) -> String {
        let either = |yes, no| if holds { yes } else { no };
        let is = either("is", "is not");
        match condition.form() {
            _ if let Some(words) = self.as_written(condition.part(), holds) => words,
            Condition::Const(truth) => if *truth == holds { "always" } else { "never" }.into(),
            Condition::Not { condition } => self.claim(condition, !holds),
            Condition::And { left, right } => {
                join([left, right].map(|it| self.claim(it, holds)), either("and", "or"))
            }
            Condition::Or { left, right } => {
                join([left, right].map(|it| self.claim(it, holds)), either("or", "and"))
            }
            Condition::If(it) => {
                let [then, otherwise] = [&it.then, &it.otherwise].map(|it| self.claim(it, holds));
                format!("if {}, then {then}; if not, {otherwise}", self.claim(&it.test, true))
            }
            Condition::Equal { left, right }
                if holds
                    && right.is_fixed()
                    && let Some(noun) = self.counted(left.part()) =>
            {
                format!("the board has exactly {} {noun}", self.value(right))
            }
            Condition::Equal { left, right } => {
                format!("{} {is} {}", self.value(left), self.value(right))
            }
            Condition::SameList { left, right } => {
                format!("{} {is} {}", self.value(left), self.value(right))
            }
            Condition::Less { left, right } => {
                inequality([left, right].map(|it| self.value(it)), left.is_fixed(), holds)
            }
            Condition::KindIn { tile, kinds } => {
                format!("{} {is} {}", self.value(tile), self.kinds(*kinds))
            }
            Condition::Is { value, domain } => match domain.cells() {
                Some(set) => self.membership(value, set, holds),
                None => format!("{} {is} {}", self.value(value), self.member(domain)),
            },
            Condition::Some { set } => {
                self.presence(set, holds).unwrap_or_else(|| self.presence_of_cells(set, holds))
            }
            Condition::All { slot, domain, body } => {
                let body = match body.form() {
                    Condition::All { body, .. } if Self::goes_through_edges(domain) => body,
                    _ => body,
                };
                let (which, name, words) =
                    (either("every", "some"), self.local(*slot), self.claim(body, holds));
                match (
                    domain.cells().and_then(|set| self.noun_or_cell(set)),
                    self.of_it(*slot, &words),
                ) {
                    (Some(noun), Some(words)) => format!("for {which} {noun}, {words}"),
                    (Some(noun), None) => format!("for {which} {noun} {name}, {words}"),
                    (None, _) => format!("for {which} {name} ({}), {words}", self.member(domain)),
                }
            }
            Condition::Connected { start, end, through, dirs } => {
                let [start, end, through] = [start, end, through].map(|set| self.briefly(set));
                let (path, dirs) = (either("a path", "no path"), self.member(dirs));
                format!("{path} of {through} leads from {start} to {end} (stepping {dirs})")
            }
            Condition::Matches { grid } => {
                format!(
                    "the board {} the `{}`",
                    either("matches", "differs from"),
                    self.model.grids[*grid].name.text()
                )
            }
            Condition::Distinct { set } => format!(
                "{} of {} hold the same tile",
                either("no two", "some two"),
                self.all_of(set)
            ),
            Condition::OnePiece { set, dirs } => {
                format!(
                    "{} {} in one piece (stepping {})",
                    self.all_of(set),
                    either("are", "are not"),
                    self.member(dirs)
                )
            }
            Condition::Local(slot)
                if self.model.players.as_ref().is_some_and(|it| it.stuck == *slot) =>
            {
                let who = if self.puzzle.is_some() {
                    "the player to move"
                } else {
                    self.model.player(Side::First)
                };
                format!("{who} {} left without a legal move", either("is", "is not"))
            }
            Condition::Local(_) | Condition::JoinedEdges { .. } => {
                format!("{} {is} true", self.formula(condition))
            }
        }
    }

    fn membership(&self, cell: &impl Node, set: &Expr<Cells>, holds: bool) -> String {
        match self.noun(set).filter(|_| cell.is_fixed()) {
            Some(noun) => {
                format!("{}{noun} is at {}", if holds { "" } else { "no " }, self.value(cell))
            }
            None => format!(
                "{} {}",
                self.value(cell),
                self.predicate(set, Verbs { plural: false, holds })
            ),
        }
    }

    /// That a set has a cell, or that it has none, if names can say so.
    fn presence(&self, set: &Expr<Cells>, holds: bool) -> Option<String> {
        set.written().is_none().then_some(())?;
        if let Some([a, b]) = compared_sets(set) {
            return self.sameness(a, b).or_else(|| self.sameness(b, a)).filter(|_| !holds);
        }
        if let (Cells::Union { left, right }, None) = (set.form(), self.noun(set)) {
            let clauses = [self.presence(left, holds)?, self.presence(right, holds)?];
            return Some(join(clauses, if holds { "or" } else { "and" }));
        }
        let Cells::Intersection { left, right } = set.form() else {
            let noun = self.noun(set)?;
            return Some(if holds {
                format!("there is some {noun}")
            } else {
                format!("no {noun} is left")
            });
        };
        let (thing, place) = if self.noun(left).is_some() { (left, right) } else { (right, left) };
        let (noun, is_floor) = (self.noun(thing)?, thing.kinds().is_none());
        let verb = |place: &Expr<Cells>| match self.noun(place) {
            Some(other) if is_floor && place.kinds().is_some() => {
                Some(format!("has {other} on it"))
            }
            _ => Some(format!("is {}", self.place(place)?)),
        };
        Some(match (place.form(), holds) {
            (Cells::Complement { set }, false) if let Cells::Complement { set } = set.form() => {
                format!("no {noun} {}", verb(set)?)
            }
            (Cells::Complement { set }, true) => format!(
                "{} is not {}",
                self.one(thing)?,
                self.place(set).filter(|it| !it.contains(" or "))?
            ),
            (Cells::Complement { set }, false) => format!("every {noun} {}", verb(set)?),
            // The complement of some kinds has been folded into the others.
            (_, false) if is_floor && let Some(kind) = self.only_other(place) => {
                format!("every {noun} has {kind} on it")
            }
            (_, false) => format!("no {noun} {}", verb(place)?),
            (_, true) => format!("{} {}", self.one(thing)?, verb(place)?),
        })
    }

    /// The same of any set.
    fn presence_of_cells(&self, set: &Expr<Cells>, holds: bool) -> String {
        match set.form() {
            _ if let Some([a, b]) = compared_sets(set) => {
                let verb = if holds { "differ from" } else { "are the same as" };
                format!("{} {verb} {}", self.all_of(a), self.all_of(b))
            }
            _ if holds => format!("some cell {}", self.predicate(set, Verbs::ONE)),
            Cells::Intersection { left, right }
                if set.written().is_none()
                    && let Cells::Complement { set } = right.form() =>
            {
                format!("{} {}", self.each(left), self.predicate(set, Verbs::ONE))
            }
            _ => format!("no cell {}", self.predicate(set, Verbs::ONE)),
        }
    }

    /// "Some Box", or "Hero" if the board starts with one alone.
    fn one(&self, set: &Expr<Cells>) -> Option<String> {
        let count =
            self.puzzle.zip(set.kinds()).map(|(puzzle, kinds)| puzzle.start.board.count(kinds));
        Some(format!("{}{}", if count == Some(1) { "" } else { "some " }, self.noun(set)?))
    }

    /// That two sets have the same cells.
    fn sameness(&self, a: &Expr<Cells>, b: &Expr<Cells>) -> Option<String> {
        if let Cells::Region { cell, .. } = a.form()
            && self.is_whole_board(b)
        {
            return Some(format!("the patch at {} covers the board", self.value(cell)));
        }
        let (noun, place) = (self.noun(a)?, self.place(b)?);
        Some(format!("every {noun} is {place}, and nothing else is"))
    }

    /// The one kind that a set leaves out.
    fn only_other(&self, set: &Expr<Cells>) -> Option<&str> {
        let model = self.model;
        let kind = model.all_kinds().without(set.kinds()?).iter().exactly_one().ok()?;
        Some(model.kind(kind).name.text())
            .filter(|_| model.blank.is_none_or(|it| it.kind() != kind))
    }

    /// For a player, the words with "it" for a name, unless other names would make that unclear.
    pub fn of_it(&self, slot: Slot, words: &str) -> Option<String> {
        let name = self.puzzle.and(self.name(slot))?;
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        let words = words.replace('`', "");
        let runs = words.chars().chunk_by(|&it| is_letter(it));
        let runs = runs.into_iter().map(|run| String::from_iter(run.1)).collect_vec();
        if runs.iter().any(|run| run == "for" || run == "it" || run == "its") {
            return None;
        }
        Some(runs.iter().map(|run| if run == name { "it" } else { run }).join(""))
    }
}

/// A clause that has a comma or a quantifier is put in brackets, unless it is such a run itself.
fn join(clauses: [String; 2], word: &str) -> String {
    let link = format!(", {word} ");
    let is_plain = |text: &str| {
        let mut rests = text.split(&link).flat_map(|part| part.split(", ").skip(1));
        // The comma in a cell does not count.
        !text.starts_with("for ")
            && rests
                .all(|rest| rest.starts_with(|it: char| it.is_ascii_digit() || it.is_uppercase()))
    };
    clauses.map(|it| if is_plain(&it) { it } else { format!("({it})") }).join(&link)
}

/// `less < more`, or its opposite. A bound is told last.
fn inequality([less, more]: [String; 2], is_lower_bound: bool, holds: bool) -> String {
    match (is_lower_bound, holds) {
        (true, true) => format!("{more} is more than {less}"),
        (true, false) => format!("{more} is at most {less}"),
        (false, true) => format!("{less} is less than {more}"),
        (false, false) => format!("{less} is at least {more}"),
    }
}

/// The two sides of an `==` between sets, which was lowered to the cells in only one of them.
fn compared_sets(differences: &Expr<Cells>) -> Option<[&Expr<Cells>; 2]> {
    let Cells::Union { left: first, right: second } = differences.form() else { return None };
    let Cells::Intersection { left: a, right: not_b } = first.form() else { return None };
    let Cells::Intersection { left: b, right: not_a } = second.form() else { return None };
    (a.span == not_a.span && b.span == not_b.span).then_some([a, b])
}
