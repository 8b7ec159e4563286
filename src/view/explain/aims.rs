//! Goals, losses and objectives as a player is told them. `phrase` is exact and speaks of cells; this is
//! brief, speaks of things, and works out whatever the board has settled.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::grid::{Axis, Dir};
use crate::model::{Cells, Condition, Expr, Node, Slot};
use crate::view::words::spoken;

use super::phrase::{Phrases, compared_sets, inequality};

/// More letters than this tell a player nothing.
const MAX_LENGTH: usize = 280;

pub struct Aims<'p> {
    pub(super) phrases: Phrases<'p>,
    pub(super) puzzle: &'p Puzzle,
}

impl<'p> Aims<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self { phrases: Phrases { model: &puzzle.model }, puzzle }
    }

    /// The spec's own words for it, if it gives any.
    pub fn condition(&self, condition: &Expr<Condition>) -> String {
        let caption = self.puzzle.model.captions.get(&condition.span);
        caption.cloned().unwrap_or_else(|| match sentence(&self.claim(condition, true)) {
            words if words.chars().count() <= MAX_LENGTH => words,
            _ => format!(
                "Line {} of the rules, which is too long to put in words",
                condition.span.position().0
            ),
        })
    }

    fn claim(&self, condition: &Expr<Condition>, holds: bool) -> String {
        self.common_claim(condition, holds).unwrap_or_else(|| self.phrases.claim(condition, holds))
    }

    fn common_claim(&self, condition: &Expr<Condition>, holds: bool) -> Option<String> {
        let either = |yes, no| if holds { yes } else { no };
        let is = either("is", "is not");
        Some(match condition.form() {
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
            Condition::All { slot, domain, body } => {
                let (which, noun) = (either("every", "some"), self.noun_or_cell(domain.cells()?)?);
                let words = self.claim(body, holds);
                match self.of_it(*slot, &words) {
                    Some(words) => format!("for {which} {noun}, {words}"),
                    None => format!("for {which} {noun} {}, {words}", self.phrases.local(*slot)),
                }
            }
            Condition::Some { set } => self.presence(set, holds)?,
            Condition::Is { .. } => {
                let (cell, set) = condition.membership()?;
                let (is_fixed, cell, noun) =
                    (cell.is_fixed(), self.value(cell.part()), self.noun(set)?);
                if !is_fixed && set.kinds().is_some() {
                    format!("{cell} {} {noun}", either("holds", "holds no"))
                } else if !is_fixed {
                    format!("{cell} {is} {}", self.place(set)?)
                } else if holds {
                    format!("{noun} is at {cell}")
                } else {
                    format!("no {noun} is at {cell}")
                }
            }
            Condition::Less { left, right } => {
                inequality([left, right].map(|it| self.value(it.part())), left.is_fixed(), holds)
            }
            Condition::Equal { left, right }
                if holds
                    && right.is_fixed()
                    && let Some(noun) = self.counted(left.part()) =>
            {
                format!("the board has exactly {} {noun}", self.value(right.part()))
            }
            Condition::Equal { left, right } => {
                format!("{} {is} {}", self.value(left.part()), self.value(right.part()))
            }
            Condition::Matches { grid } => {
                let name = self.puzzle.model.grids[*grid].name.text();
                format!("the board {} the {name}", either("matches", "differs from"))
            }
            Condition::Connected { start, end, through, .. } => {
                let [start, end, through] = [start, end, through].map(|set| self.noun(set));
                format!(
                    "{} path of {} leads from {} to {}",
                    either("a", "no"),
                    through?,
                    start?,
                    end?
                )
            }
            _ => return None,
        })
    }

    /// That a set has a cell, or that it has none.
    fn presence(&self, set: &Expr<Cells>, holds: bool) -> Option<String> {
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

    /// "Some Box", or "Hero" if the board starts with one alone.
    fn one(&self, set: &Expr<Cells>) -> Option<String> {
        let is_alone = set.kinds().is_some_and(|kinds| self.puzzle.start.board.count(kinds) == 1);
        Some(format!("{}{}", if is_alone { "" } else { "some " }, self.noun(set)?))
    }

    /// That two sets have the same cells.
    fn sameness(&self, a: &Expr<Cells>, b: &Expr<Cells>) -> Option<String> {
        if let Cells::Region { cell, .. } = a.form()
            && self.is_whole_board(b)
        {
            return Some(format!("the patch at {} covers the board", self.value(cell.part())));
        }
        let (noun, place) = (self.noun(a)?, self.place(b)?);
        Some(format!("every {noun} is {place}, and nothing else is"))
    }

    fn is_whole_board(&self, set: &Expr<Cells>) -> bool {
        set.kinds() == Some(self.puzzle.model.all_kinds())
    }

    /// The words with "it" for a name, unless other names would make that unclear.
    pub(super) fn of_it(&self, slot: Slot, words: &str) -> Option<String> {
        let (name, words) = (self.phrases.name(slot)?, words.replace('`', "").replace('.', "’s "));
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        let runs = words.chars().chunk_by(|&it| is_letter(it));
        let runs = runs.into_iter().map(|run| String::from_iter(run.1)).collect_vec();
        if runs.iter().any(|run| run == "for" || run == "it" || run == "its") {
            return None;
        }
        let words = runs.iter().map(|run| if run == name { "it" } else { run }).join("");
        Some(words.replace("it’s ", "its "))
    }

    pub(super) fn noun_or_cell(&self, set: &Expr<Cells>) -> Option<String> {
        if self.is_whole_board(set) { Some("cell".into()) } else { self.noun(set) }
    }

    /// The one kind that a set leaves out.
    fn only_other(&self, set: &Expr<Cells>) -> Option<&str> {
        let model = &self.puzzle.model;
        let kind = model.all_kinds().without(set.kinds()?).iter().exactly_one().ok()?;
        Some(model.kind(kind).name.text())
            .filter(|_| model.blank.is_none_or(|it| it.kind() != kind))
    }

    /// The name of some tiles or of a mark. A `let` may have given several tiles one name.
    pub(super) fn noun(&self, set: &Expr<Cells>) -> Option<String> {
        let (model, text) = (&self.puzzle.model, set.span.text());
        // A name in lower case is likely to be a parameter's.
        let is_name =
            text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
        match set.form() {
            _ if let Some(kinds) = set.kinds().filter(|&it| it != model.all_kinds()) => {
                Some(if is_name && kinds.iter().count() > 1 {
                    text.into()
                } else {
                    self.phrases.briefly(set)
                })
            }
            Cells::Mark(mark) => Some(model.marks[mark.index].name.text().into()),
            Cells::Marked { mark, value } => Some(self.phrases.marking(*mark, value)),
            Cells::Holding { tile } => Some(self.value(tile.part())),
            _ => None,
        }
    }

    fn place(&self, set: &Expr<Cells>) -> Option<String> {
        Some(match set.form() {
            Cells::Single { cell } => format!("at {}", self.value(cell.part())),
            Cells::Line { axis, number } => {
                let line = if *axis == Axis::Row { "row" } else { "column" };
                format!("in {line} {}", self.value(number.part()))
            }
            Cells::Spread { set, dirs } if dirs.constant() == Some(&Dir::ORTHOGONAL) => {
                format!("next to {}", self.noun(set)?)
            }
            Cells::Union { left, right } if self.noun(set).is_none() => {
                format!("{} or {}", self.place(left)?, self.place(right)?)
            }
            _ => format!("on {}", self.noun(set)?),
        })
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

/// What is left of formulas, without the signs that only a programmer reads.
pub(super) fn plain(text: &str) -> String {
    let signs = [
        (" (stepping up, left, right or down)", ""),
        ("from any cell", "from some cell"),
        ("`at(", "("),
        ("`", ""),
        (" * ", " × "),
        (" % ", " mod "),
        ("..", " to "),
        (".", "’s "),
    ];
    spoken(&signs.iter().fold(text.to_owned(), |text, (sign, word)| text.replace(sign, word)))
}

pub(super) fn sentence(text: &str) -> String {
    let text = plain(text);
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
