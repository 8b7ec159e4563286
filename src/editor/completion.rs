//! What may be typed at the cursor: the grammar gives the keywords, and the line says which names.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::model::{BUILT_IN, BuiltIn, Colour, FIELDS, Files, Type, function_names};
use crate::model::{Objective, Slot, Template};
use crate::syntax::ast::Look;
use crate::syntax::ast::{Declaration, Item};
use crate::syntax::is_name;
use crate::syntax::{Home, Place, Want};

use super::document::Document;
use super::manual::{Usage, explanation, look_up};
use super::symbol::{Namespace, Sort, Symbol};

const OF_LINES: [(&str, Type); 3] = [("from", Type::Cell), ("to", Type::Cell), ("dir", Type::Dir)];
const OF_CAPTURES: [(&str, Type); 2] = [("to", Type::Cell), ("captured", Type::Tile)];

#[derive(Default)]
pub struct Completions {
    /// What each of them replaces.
    pub range: Range<usize>,
    /// The likeliest first. They are not yet narrowed by what has been typed.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub text: String,
    pub sort: Sort,
    ty: Type,
    pub detail: String,
    /// Its line of the manual, in Markdown.
    pub manual: Option<String>,
}

impl Offer {
    fn new(text: &str, sort: Sort, ty: Type) -> Self {
        let detail = if ty == Type::Unknown { "" } else { ty.describe() };
        Self { text: text.into(), sort, ty, detail: detail.into(), manual: None }
    }

    fn untyped(text: &str, sort: Sort) -> Self {
        Self::new(text, sort, Type::Unknown)
    }

    fn built_in(text: &str, sort: Sort, usage: Usage) -> Self {
        let entries = look_up(text, usage);
        let ty =
            entries.first().filter(|_| sort != Sort::Keyword).map_or(Type::Unknown, |it| it.ty);
        Self { manual: Some(explanation(&entries)), ..Self::new(text, sort, ty) }
    }
}

impl Document {
    pub fn completions(&self, offset: usize, files: &dyn Files) -> Completions {
        let in_hole = self.word_at(offset).map(|at| &self.lexemes[at].span).filter(|it| {
            it.line().text().trim_start().starts_with("glyph")
                && self.source().text()[..it.range().start].ends_with('{')
        });
        if let Some(word) = in_hole {
            return Completions {
                range: word.range(),
                offers: self.offers(|it| it.sort == Sort::Mark),
            };
        }
        let Some(place) = Place::at(self.source().text(), offset) else {
            return Completions::default();
        };
        let names = match place.want {
            Want::Nothing => Vec::new(),
            Want::Name => self.names(&place),
            Want::Value => self.values(&place),
            Want::Base => self.bases(files),
        };
        let is_closed = wish(&place).is_some()
            || matches!(place.before[..], [.., "."] | [.., "uses" | "can", "("] | ["board", "="]);
        let keywords = place.keywords.iter().filter(|_| !is_closed);
        let keywords = keywords
            .map(|it| Offer::built_in(it, Sort::Keyword, Usage::Keyword(place.home)))
            .collect_vec();
        let leads = match place.home {
            Home::Expression => place.before.last() == Some(&":"),
            _ => place.before.is_empty(),
        };
        let offers = if leads { [keywords, names] } else { [names, keywords] };
        let offers = offers.into_iter().flatten().unique_by(|it| it.text.clone()).collect();
        Completions { range: place.word, offers }
    }

    fn offers(&self, is_wanted: impl Fn(&Symbol) -> bool) -> Vec<Offer> {
        let offer = |symbol: &Symbol| {
            let ty = self.types_of(symbol).into_iter().exactly_one().unwrap_or(Type::Unknown);
            let offer = Offer::new(symbol.name.text(), symbol.sort, ty);
            let is_told_by_type = symbol.ty == Type::Unknown && ty != Type::Unknown;
            if is_told_by_type { offer } else { Offer { detail: symbol.noun.into(), ..offer } }
        };
        self.symbols.iter().filter(|it| is_wanted(it)).map(offer).collect()
    }

    /// Where the grammar wants a bare name. A new one cannot be offered.
    fn names(&self, place: &Place) -> Vec<Offer> {
        let of = |sorts: &[Sort]| self.offers(|it| sorts.contains(&it.sort));
        match (place.home, place.before.as_slice()) {
            (_, [.., owner, "."]) => self.fields(place, owner),
            (_, [.., "matches"]) => of(&[Sort::Grid]),
            (Home::Declarations, ["drop"]) => self
                .inherited()
                .map(|it| Offer::untyped(&it.keyword.value, Sort::Keyword))
                .collect(),
            (Home::Declarations, ["drop" | "replace", keyword]) => {
                let lines = self.inherited().filter(|it| it.keyword.value == *keyword);
                let sort = |line: &Declaration| {
                    Symbol::declared_by(line).first().map_or(Sort::Tile, |it| it.sort)
                };
                let offer = |line: &Declaration| {
                    Some(Offer::untyped(line.name.as_ref()?.text(), sort(line)))
                };
                lines.filter_map(offer).collect()
            }
            (Home::Declarations, line) => match line.strip_prefix(&["replace"]).unwrap_or(line) {
                ["piece"] => self.sets(),
                ["look"] => {
                    self.values(place).into_iter().filter(|it| it.sort != Sort::Constant).collect()
                }
                ["look", .., "at", _] => {
                    Look::SIDES.map(|it| Offer::untyped(it.0, Sort::Colour)).into()
                }
                ["look", ..] => {
                    let words = Colour::NAMED.map(|it| it.0).into_iter().chain(Look::OUTLINES);
                    words.map(|it| Offer::untyped(it, Sort::Colour)).collect()
                }
                ["glyph", _, "="] => of(&[Sort::Tile]),
                ["glyph", ..] => of(&[Sort::Mark]),
                _ => Vec::new(),
            },
            (Home::Patterns, _) => {
                let names = if self.is_game() { &["_", "Own", "Foe"][..] } else { &["_"] };
                let built_in =
                    names.iter().map(|it| Offer::built_in(it, Sort::Constant, Usage::Value));
                self.sets().into_iter().chain(built_in).collect()
            }
            (Home::Input, ["grid"]) => {
                self.offers(|it| it.sort == Sort::Mark && it.takes_arguments)
            }
            (Home::Input, [.., "castling" | "passant"]) => of(&[Sort::Mark]),
            (Home::Output, ["move"]) => self.moves(),
            _ => Vec::new(),
        }
    }

    fn inherited(&self) -> impl Iterator<Item = &Declaration> {
        let removed = self.removed.iter().filter(|it| self.is_own(&it.1)).map(|it| &it.0);
        let lines = self.declarations.iter().chain(removed);
        lines.filter(|it| !self.is_own(&it.span) && !matches!(it.item, Item::Extends(_)))
    }

    fn is_game(&self) -> bool {
        self.declarations.iter().any(|it| matches!(it.item, Item::Players(_)))
    }

    fn sets(&self) -> Vec<Offer> {
        let mut values =
            self.offers(|it| it.namespace == Namespace::Values && it.sort != Sort::Grid);
        values.retain(|it| matches!(it.ty, Type::Cells | Type::Unknown));
        values
    }

    fn moves(&self) -> Vec<Offer> {
        self.offers(|it| it.namespace == Namespace::Actions || self.piece(it.name.text()).is_some())
    }

    fn bases(&self, files: &dyn Files) -> Vec<Offer> {
        let own = Path::new(self.source().name());
        let beside = own.parent().map(|folder| files.list(folder)).unwrap_or_default();
        let beside = beside.iter().filter(|it| own.file_name() != Some(it.as_ref()));
        let offer = |name| Offer::untyped(name, Sort::File);
        let built_in = BuiltIn::all().map(|it| Offer { detail: "built in".into(), ..offer(it.1) });
        beside.map(|it| offer(it)).chain(built_in).collect()
    }

    fn fields(&self, place: &Place, owner: &str) -> Vec<Offer> {
        let values = self.offers(|it| it.namespace == Namespace::Values);
        let known = self.locals(place).into_iter().chain(values);
        let (names, has_marks): (&[&str], _) =
            match known.into_iter().find(|it| it.text == owner).map(|it| it.ty) {
                Some(Type::Cell) => (&["row", "col", "tile", "value"], true),
                Some(Type::Dir) => (&["row", "col"], false),
                Some(Type::Tile) => (&["value"], false),
                Some(Type::Cells) => (&["width", "height"], false),
                Some(Type::Unknown) | None => (&FIELDS, true),
                Some(_) => (&[], false),
            };
        let marks = self.offers(|it| has_marks && it.sort == Sort::Mark && it.takes_arguments);
        names.iter().map(|it| Offer::built_in(it, Sort::Field, Usage::Field)).chain(marks).collect()
    }

    fn values(&self, place: &Place) -> Vec<Offer> {
        match place.before.as_slice() {
            [.., "uses" | "can", "("] => return self.moves(),
            ["board", "="] => return self.offers(|it| it.sort == Sort::Grid),
            _ => {}
        }
        let locals = self.locals(place);

        let is_known = |name: &&str| match *name {
            "Own" | "Foe" | "forward" | "attacked" | "stuck" | "rank" | "theirs" => self.is_game(),
            "uses" => locals.iter().any(|it| it.text == "length"),
            "total" => place.home == Home::Input,
            _ => true,
        };
        let functions = function_names()
            .filter(is_known)
            .map(|it| Offer::built_in(it, Sort::Function, Usage::Function))
            .collect_vec();
        let names = BUILT_IN
            .into_iter()
            .filter(is_known)
            .map(|it| Offer::built_in(it, Sort::Constant, Usage::Value))
            .collect_vec();
        let own = self.offers(|it| it.namespace == Namespace::Values && it.sort != Sort::Grid);
        let restores =
            place.before.is_empty() && self.symbols.iter().any(|it| it.sort == Sort::Grid);
        let board = restores
            .then(|| Offer::built_in("board", Sort::Keyword, Usage::Keyword(Home::Effects)));
        let all = locals.into_iter().chain(board).chain(own).chain(names).chain(functions);
        all.filter(|it| wish(place).is_none_or(|fits| fits(it, place.home))).collect()
    }

    /// The innermost first.
    fn locals(&self, place: &Place) -> Vec<Offer> {
        let bound = place.locals.iter().rev().map(|range| {
            let name = self.source().span(range.clone());
            let ty = self.types(&name).into_iter().exactly_one().unwrap_or(Type::Unknown);
            Offer::new(name.text(), Sort::Local, ty)
        });
        let unasked = self.bound_unasked(place).into_iter().map(|(name, ty)| Offer {
            manual: Offer::built_in(name, Sort::Local, Usage::Value).manual,
            ..Offer::new(name, Sort::Local, ty)
        });
        let indices = place.before.iter().skip_while(|&&it| it != "(").take_while(|&&it| it != ")");
        let indices = indices.filter(|it| {
            is_name(it)
                && place.before.iter().take(2).contains(&"look")
                && place.before.contains(&"at")
        });
        bound
            .chain(unasked)
            .chain(indices.map(|it| Offer::new(it, Sort::Local, Type::Number)))
            .collect()
    }

    /// The local names that the lines round a place bind without naming them.
    fn bound_unasked(&self, place: &Place) -> Vec<(&str, Type)> {
        // Those that are no numbers can only fill a whole hole.
        let is_number = |name| Slot::OF_ANSWERS.iter().any(|it| it.0 == name);
        let typed = |name| (name, if is_number(name) { Type::Number } else { Type::Unknown });
        let holes = |names: &[&'static str]| names.iter().copied().map(typed).collect_vec();
        let lines = place.headers.iter().chain([&place.before]);
        let mut lines = lines.map(|it| it.strip_prefix(&["replace"]).unwrap_or(it));
        let is_in_hole = place.home == Home::Expression;
        let outer = match (lines.next().unwrap_or_default(), lines.next().unwrap_or_default()) {
            (["piece" | "let", ..] | ["action", _, "along", ..], _) => OF_LINES.into(),
            (["reaction", _, _, "capture", ..], _) => {
                [OF_CAPTURES.into(), self.shared_parameters(None)].concat()
            }
            (["reaction" | "ties", ..], _) => self.shared_parameters(None),
            (["minimize" | "maximize" | "minimise" | "maximise", ..], _) => {
                holes(&Objective::NAMES)
            }
            (["input", ..], _) => holes(&["case"]),
            (["output", ..], ["move", action @ ..]) => {
                let parameters = self.shared_parameters(action.first().copied());
                [parameters, holes(&Template::MOVE_HOLES)].concat()
            }
            (["output", ..], ["solved" | "won" | "lost" | "drawn", ..]) if is_in_hole => {
                holes(&Template::PLAN_HOLES)
            }
            (["output", ..], ["solved", ..]) => Slot::OF_ANSWERS.map(|it| typed(it.0)).into(),
            (["output", ..], _) => holes(&Template::IMPOSSIBLE_HOLES),
            _ => Vec::new(),
        };
        if place.home == Home::Patterns { [OF_LINES.into(), outer].concat() } else { outer }
    }

    /// Those that every move has, or every one of this name.
    fn shared_parameters(&self, action: Option<&str>) -> Vec<(&str, Type)> {
        let is_meant =
            |it: &&Declaration| action.is_none() || it.name.as_ref().map(Span::text) == action;
        let ty = |name| self.types(name).pop().unwrap_or(Type::Unknown);
        let lists = self.declarations.iter().filter(is_meant).filter_map(|line| match &line.item {
            Item::Piece { .. } | Item::Rewrite { .. } => Some(OF_LINES.to_vec()),
            Item::Action { parameters, .. } => {
                Some(parameters.iter().map(|(name, _)| (name.text(), ty(name))).collect())
            }
            _ => None,
        });
        let shared = lists.reduce(|all, own| {
            all.into_iter().filter(|it| own.iter().any(|own| own.0 == it.0)).collect()
        });
        shared.unwrap_or_default()
    }
}

/// What the word before the cursor asks for, if it is particular.
fn wish(place: &Place) -> Option<fn(&Offer, Home) -> bool> {
    use Type::*;
    Some(match *place.before.last().filter(|_| place.want == Want::Value)? {
        "leap" | "slide" | "glide" | "hop" | "along" => {
            |it, _| matches!(it.ty, Dir | Dirs | Unknown)
        }
        "onto" | "through" | "of" | "no" | "some" | "on" => {
            |it, _| matches!(it.ty, Cells | Cell | Tile | Edge | Edges | Unknown)
        }
        "becomes" | "leaving" | "cycles" => |it, home| match it.sort {
            Sort::Mark => home == Home::Input,
            Sort::Constant | Sort::Function if it.manual.is_some() => false,
            _ => matches!(it.ty, Cells | Cell | Tile | Unknown),
        },
        "gains" | "loses" => |it, _| it.sort == Sort::Mark,
        _ => return None,
    })
}
