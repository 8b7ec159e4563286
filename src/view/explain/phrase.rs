//! Expressions in words. A set of cells is put as what is true of a cell in it, since such
//! phrases join with "and", "or" and "not" as sets do.

use crate::diagnostic::one_of;
use crate::grid::{Axis, KindSet};
use crate::model::{
    Arithmetic, Cells, Condition, Dirs, Domain, Expr, MarkId, Model, Node, Number, OneTile, Part,
    Range, Sets, Slot, Tiles, Typed,
};

use super::directions::directions;

/// Puts the expressions of a model into words.
pub struct Phrases<'m> {
    pub model: &'m Model,
}

/// The forms that a set's verbs take.
#[derive(Clone, Copy)]
struct Verbs {
    plural: bool,
    holds: bool,
}

impl Verbs {
    const ONE: Self = Self { plural: false, holds: true };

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
            (false, false) => "does not hold",
            (true, false) => "do not hold",
        }
    }
}

impl<'m> Phrases<'m> {
    /// What the spec calls a local name.
    pub fn name(&self, slot: Slot) -> Option<&'m str> {
        Some(&*self.model.locals[slot.index()]).filter(|name| !name.is_empty())
    }

    pub fn local(&self, slot: Slot) -> String {
        format!("`{}`", self.name(slot).unwrap_or_default())
    }

    /// A condition, or its opposite.
    pub fn claim(&self, expr: &Expr<Condition>, holds: bool) -> String {
        let verbs = Verbs { plural: false, holds };
        let either = |yes, no| if holds { yes } else { no };
        match expr.form() {
            Condition::Const(truth) => if *truth == holds { "always" } else { "never" }.into(),
            Condition::Not { condition } => self.claim(condition, !holds),
            Condition::And { .. } | Condition::Or { .. } => {
                joined(expr, holds, |part| self.claim(part, holds))
            }
            Condition::Equal { left, right } => {
                format!("{} {} {}", self.value(left), verbs.be(), self.value(right))
            }
            Condition::Less { left, right } => {
                inequality([left, right].map(|it| self.value(it)), left.constant().is_some(), holds)
            }
            Condition::KindIn { tile, kinds } => {
                format!("{} {} {}", self.value(tile), verbs.be(), self.kinds(*kinds))
            }
            Condition::Is { value, domain } => match domain.cells() {
                Some(set) => format!("{} {}", self.value(value), self.predicate(set, verbs)),
                None => format!("{} {} {}", self.value(value), verbs.be(), self.member(domain)),
            },
            Condition::Some { set } if let Some([a, b]) = compared_sets(set) => {
                format!(
                    "{} {} {}",
                    self.all_of(a),
                    either("differ from", "are the same as"),
                    self.all_of(b)
                )
            }
            Condition::Some { set } if holds => {
                format!("some cell {}", self.predicate(set, Verbs::ONE))
            }
            Condition::Some { set } => self.emptiness(set),
            Condition::All { slot, domain, body } => {
                let (name, domain, body) =
                    (self.local(*slot), self.member(domain), self.claim(body, holds));
                format!("for {} {name} ({domain}), {body}", either("every", "some"))
            }
            Condition::Connected { start, end, through, dirs } => {
                let [start, end, through] = [start, end, through].map(|set| self.briefly(set));
                let (path, dirs) = (either("a path", "no path"), self.member(dirs));
                format!("{path} leads from {start} to {end} over {through} (stepping {dirs})")
            }
            Condition::Matches { grid } => {
                format!(
                    "the board {} the same as `{}`",
                    verbs.be(),
                    self.model.grids[*grid].name.text()
                )
            }
            Condition::Distinct { set } => {
                format!(
                    "{} of {} hold the same tile",
                    either("no two", "some two"),
                    self.all_of(set)
                )
            }
            Condition::OnePiece { set, dirs } => {
                let verb = Verbs { plural: true, holds }.be();
                format!("{} {verb} in one piece (stepping {})", self.all_of(set), self.member(dirs))
            }
            Condition::SameList { left, right } => {
                format!("{} {} {}", self.value(left), verbs.be(), self.value(right))
            }
            Condition::Local(_) | Condition::If(_) => {
                format!("{} {} true", self.formula(expr), verbs.be())
            }
        }
    }

    fn emptiness(&self, set: &Expr<Cells>) -> String {
        match set.form() {
            Cells::Intersection { left, right } if let Cells::Complement { set } = right.form() => {
                format!("{} {}", self.each(left), self.predicate(set, Verbs::ONE))
            }
            _ => format!("no cell {}", self.predicate(set, Verbs::ONE)),
        }
    }

    /// Any one member of a collection.
    pub fn member(&self, collection: &impl Node) -> String {
        match collection.part() {
            Part::Cells(set) => self.such("any cell", set, false),
            Part::Dirs(dirs) if let Dirs::Single { dir } = dirs.form() => self.value(dir),
            Part::Dirs(dirs) if let Some(dirs) = dirs.constant() => directions(dirs),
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
        match set.kinds() {
            Some(kinds) if kinds != self.model.all_kinds() => self.kinds(kinds),
            _ => self.member(set),
        }
    }

    fn such(&self, noun: &str, set: &Expr<Cells>, plural: bool) -> String {
        match set.form() {
            Cells::Single { cell } => self.value(cell),
            Cells::Kinds(kinds) if *kinds == self.model.all_kinds() => noun.into(),
            _ => format!("{noun} that {}", self.predicate(set, Verbs { plural, holds: true })),
        }
    }

    /// What is true of a cell in the set.
    fn predicate(&self, set: &Expr<Cells>, verbs: Verbs) -> String {
        let place = match set.form() {
            Cells::Kinds(kinds) if *kinds == self.model.all_kinds() => "on the board".into(),
            Cells::Kinds(kinds) => return format!("{} {}", verbs.hold(), self.kinds(*kinds)),
            Cells::Holding { tile } => return format!("{} {}", verbs.hold(), self.value(tile)),
            Cells::Complement { set } => {
                return self.predicate(set, Verbs { holds: !verbs.holds, ..verbs });
            }
            Cells::Union { .. } | Cells::Intersection { .. } => {
                return joined(set, verbs.holds, |part| self.predicate(part, verbs));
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
            Cells::Local(_) | Cells::If(_) | Cells::Leaders | Cells::Landings(_) => {
                format!("in {}", self.formula(set))
            }
        };
        format!("{} {place}", verbs.be())
    }

    /// "Door", or "Gate b" for one of a family.
    pub fn marking(&self, mark: MarkId, value: &Expr<Number>) -> String {
        let mark = &self.model.marks[mark.index];
        value.constant().map_or_else(
            || format!("the {} of value {}", mark.name.text(), self.value(value)),
            |it| mark.member_name(it),
        )
    }

    fn fold(
        &self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
    ) -> String {
        let (name, domain) = (self.local(slot), self.member(domain));
        match (operator, body.form()) {
            (Arithmetic::Add, Number::If(it))
                if [it.then.constant(), it.otherwise.constant()] == [Some(1), Some(0)] =>
            {
                format!("the number of {name} ({domain}) for which {}", self.claim(&it.test, true))
            }
            (Arithmetic::Add, _) if self.name(slot).is_none() => {
                format!("the sum of the values in {}", domain.replacen("any", "every", 1))
            }
            _ => {
                let what = match operator {
                    Arithmetic::Min => "least",
                    Arithmetic::Max => "greatest",
                    _ => "sum of",
                };
                format!("the {what} {} over every {name} ({domain})", self.value(body))
            }
        }
    }

    fn kinds(&self, kinds: KindSet) -> String {
        let names = kinds.iter().map(|kind| self.model.kind(kind).name.text());
        if kinds.is_empty() { "no tile at all".into() } else { one_of(names) }
    }

    /// An expression of any type, as a noun.
    pub fn value(&self, expr: &impl Node) -> String {
        let expr = expr.part();
        match (expr, &expr.anatomy().1[..]) {
            _ if let Some(value) = expr.to_any().constant() => self.model.value_name(value),
            (_, [Part::Truth(test), then, otherwise]) => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                format!("({then} if {}, or else {otherwise})", self.claim(test, true))
            }
            (Part::Number(number), _) if let Number::Count { set } = number.form() => {
                format!("the number of {}", self.such("cells", set, true))
            }
            (Part::Number(number), _)
                if let Number::Fold { operator, slot, domain, body } = number.form() =>
            {
                self.fold(*operator, *slot, domain, body)
            }
            (Part::Tile(tile), _) if let OneTile::At { cell } = tile.form() => {
                format!("the tile at {}", self.value(cell))
            }
            (Part::Truth(condition), _) => format!("whether {}", self.claim(condition, true)),
            (Part::Cells(set), _) => self.all_of(set),
            _ => self.formula(&expr),
        }
    }
}

/// `less < more`, or its opposite. A bound is told last.
pub fn inequality([less, more]: [String; 2], is_lower_bound: bool, holds: bool) -> String {
    match (is_lower_bound, holds) {
        (true, true) => format!("{more} is more than {less}"),
        (true, false) => format!("{more} is at most {less}"),
        (false, true) => format!("{less} is less than {more}"),
        (false, false) => format!("{less} is at least {more}"),
    }
}

/// The operands of a run of one connective. Negation exchanges "and" with "or".
fn joined<F: Typed>(expr: &Expr<F>, holds: bool, words: impl Fn(&Expr<F>) -> String) -> String {
    let is_conjunction = is_conjunction(expr.part());
    let (mut pending, mut operands) = (vec![expr.part()], Vec::new());
    while let Some(part) = pending.pop() {
        if self::is_conjunction(part) == is_conjunction {
            pending.extend(part.anatomy().1.into_iter().rev());
        } else if let Some(operand) = F::of(part) {
            operands.push(if is_compound(part) {
                format!("({})", words(operand))
            } else {
                words(operand)
            });
        }
    }
    operands.join(if is_conjunction == Some(holds) { " and " } else { " or " })
}

/// Whether it means "and" or "or", if it means one of them.
fn is_conjunction(part: Part) -> Option<bool> {
    match part {
        Part::Truth(it) if let Condition::And { .. } = it.form() => Some(true),
        Part::Truth(it) if let Condition::Or { .. } = it.form() => Some(false),
        Part::Cells(it) if let Cells::Intersection { .. } = it.form() => Some(true),
        Part::Cells(it) if let Cells::Union { .. } = it.form() => Some(false),
        _ => None,
    }
}

fn is_compound(part: Part) -> bool {
    match part {
        Part::Truth(it) if let Condition::Not { condition } = it.form() => {
            is_compound(condition.part())
        }
        Part::Cells(it) if let Cells::Complement { set } = it.form() => is_compound(set.part()),
        Part::Truth(it) if let Condition::All { .. } = it.form() => true,
        _ => is_conjunction(part).is_some(),
    }
}

/// The two sides of an `==` between sets, which was lowered to the cells in only one of them.
pub fn compared_sets(differences: &Expr<Cells>) -> Option<[&Expr<Cells>; 2]> {
    let Cells::Union { left: first, right: second } = differences.form() else { return None };
    let Cells::Intersection { left: a, right: not_b } = first.form() else { return None };
    let Cells::Intersection { left: b, right: not_a } = second.form() else { return None };
    (a.span == not_a.span && b.span == not_b.span).then_some([a, b])
}
