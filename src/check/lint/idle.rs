//! Moves that can never be made, reactions that never run, marks that no cell has, and lines that
//! are never written.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Inference;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::grid::KindSet;
use crate::model::{
    Action, Condition, EdgeStyle, Effect, Expr, Form, Home, Model, Node, Part, Segment, Verb,
};
use crate::sorting::Ordered;

use super::bounds::{is_empty, literal, truth, visit_effects};
use super::constant::fixed_size;

/// Where a move is ruled out, what is wrong there, and what to do.
type Obstacle<'m> = (&'m Span, String, &'static str);

pub fn moves(bounds: &Inference) -> impl Iterator<Item = Diagnostic> {
    let actions = &bounds.model.actions;
    actions.iter().filter_map(move |action| {
        let (span, label, help) = obstacle(bounds, action)?;
        // In a game, a line may be meant for one player alone.
        let mut twins =
            actions.iter().filter(|it| it.span == action.span && it.side != action.side);
        twins.all(|it| obstacle(bounds, it).is_some()).then_some(())?;
        let message = match action.form {
            Form::Piece => format!("{} can never move like this", quoted(action.name.text())),
            Form::Rewrite => "this pattern can never match".into(),
            Form::General => format!("{} can never be made", quoted(action.name.text())),
        };
        Some(Diagnostic::warning(Code::NeverApplies, message).label(span, label).help(help))
    })
}

fn obstacle<'m>(bounds: &Inference, action: &'m Action) -> Option<Obstacle<'m>> {
    empty_domain(bounds, action)
        .or_else(|| false_condition(bounds, action))
        .or_else(|| too_far(bounds.model, action))
}

fn empty_domain<'m>(bounds: &Inference, action: &'m Action) -> Option<Obstacle<'m>> {
    let mut domains = action.parameters.iter().map(|parameter| &parameter.domain);
    let empty = domains.find(|domain| is_empty(bounds, domain))?;
    let landings = action.landings().filter(|_| std::ptr::eq(empty, &action.parameters[2].domain));
    let set = landings.map_or(empty.part(), |landings| landings.onto.part());
    let (label, help) = match set {
        Part::Cells(cells) if cells.kinds().is_some_and(|kinds| !kinds.is_empty()) => (
            "no board holds this",
            "read a `grid` in `input`, or put the tile on the board there with `becomes`",
        ),
        Part::Range(_) => ("this range is empty", "write its lower end first"),
        _ => ("this is always empty", "`&` keeps what is in both sets; for either, write `|`"),
    };
    Some((set.span(), label.into(), help))
}

fn false_condition<'m>(bounds: &Inference, action: &'m Action) -> Option<Obstacle<'m>> {
    let is_false =
        |bounds: &Inference, condition: &Expr<Condition>| truth(bounds, condition) == Some(false);
    let chosen = bounds.within(action);
    let guard = action.guard.conjuncts().into_iter().rfind(|part| is_false(&chosen, part));
    let required = action.effects.iter().find_map(|effect| match effect {
        Effect::Require(condition) if is_false(bounds, condition) => Some(condition),
        _ => None,
    });
    let help = "change it, or remove the move; remember that a cell holds exactly one tile";
    Some((&guard.or(required)?.span, "this never holds".into(), help))
}

fn too_far<'m>(model: &Model, action: &'m Action) -> Option<Obstacle<'m>> {
    let steps = match (action.landings(), &action.pattern) {
        (Some(landings), _) => {
            let fewest = if landings.verb == Verb::Hop { 2 } else { 1 };
            if literal(&landings.within).is_some_and(|most| most < fewest) {
                let help = "allow more, or leave out `within`";
                return Some((&landings.within.span, "too few steps".into(), help));
            }
            fewest
        }
        (None, pattern) => pattern.as_ref()?.steps()? as i64,
    };
    let (rows, cols) = fixed_size(model)?;
    let fits = |step: i32, side: i64| i64::from(step).abs() * steps < side;
    let dirs = action.parameters[1].domain.constant_dirs()?;
    let any_fits = dirs.iter().any(|dir| fits(dir.rows, rows) && fits(dir.cols, cols));
    let label = format!("this does not fit a board of {rows} by {cols}");
    (!any_fits).then_some((&action.span, label, "shorten it, or make the board larger"))
}

/// Reactions to the capture of what nothing lands on.
pub fn reactions(bounds: &Inference) -> impl Iterator<Item = Diagnostic> {
    let blank: KindSet = bounds.model.blank.iter().map(|tile| tile.kind()).collect();
    let mut sets = FxHashMap::default();
    for action in &bounds.model.actions {
        Effect::walk(&action.effects, &mut |effect| {
            let Some(triggers) = effect.triggers() else { return };
            let onto = match action.form {
                Form::Piece => bounds.kinds(action.parameters[2].domain.part()),
                _ => bounds.present,
            };
            for (reaction, set) in triggers {
                let runs = &mut sets.entry(*reaction).or_insert((set, false)).1;
                *runs = *runs || !(onto & bounds.kinds(set.part())).without(blank).is_empty();
            }
        });
    }
    sets.into_iter().ordered_by(|it| it.0).filter(|(_, (_, runs))| !runs).map(|(_, (set, _))| {
        Diagnostic::warning(Code::NeverApplies, "this reaction never runs")
            .label(&set.span, "no move captures this")
            .help("a piece captures what it lands on, unless that is blank; allow it with `onto`")
    })
}

pub fn marks(model: &Model) -> impl Iterator<Item = Diagnostic> {
    let glyphs = model.glyphs.iter().chain(&model.spare_glyphs);
    let mut laid: FxHashSet<_> = glyphs.flat_map(|it| &it.marks).map(|it| it.mark).collect();
    visit_effects(model, |effect| {
        if let Effect::Mark { mark, value: Some(_), .. } = effect {
            laid.insert(mark.index);
        }
    });
    laid.extend(model.numbered_marks().map(|(mark, _)| mark));
    laid.extend(model.marks.iter().positions(|it| matches!(it.home, Home::Hole | Home::Rooms)));
    laid.extend((0..model.marks.len()).filter(|&it| model.is_fen_mark(it)));
    for edge in &model.edges {
        let own = model.lattice.sides().iter().filter_map(|&side| edge.mark(model.lattice, side));
        if model.reads_edges()
            || edge.style == EdgeStyle::Parting
            || own.clone().any(|it| laid.contains(&it))
        {
            laid.extend(own);
        }
    }
    let is_unused = |name| model.warnings.iter().any(|warning| warning.span() == Some(name));
    let marks = model.marks.iter().enumerate();
    let missing = marks.filter(move |(index, it)| !laid.contains(index) && !it.has_own_grid());
    let missing = missing.map(|it| it.1).dedup_by(|a, b| a.name == b.name);
    missing.filter(move |mark| !is_unused(&mark.name)).map(|mark| {
        let name = mark.name.text();
        let (noun, label, help) = match mark.side() {
            Some(_) => (
                "edge",
                "no move draws it, and no grid shows it",
                "read the board with `grid drawn`".into(),
            ),
            None => (
                "cell",
                "no glyph shows this mark",
                format!("add a line such as `glyph \"x\" = Floor on {name}`"),
            ),
        };
        Diagnostic::warning(Code::NeverApplies, format!("no {noun} ever has {}", quoted(name)))
            .label(&mark.name, label)
            .help(help)
    })
}

/// Empty lines at the end of an answer.
pub fn last_lines(model: &Model) -> impl Iterator<Item = Diagnostic> {
    model.output.solved_templates().chain([&model.output.impossible]).filter_map(|template| {
        let (Segment::Text(text), span) = (template.segments.last()?, template.span.as_ref()?)
        else {
            return None;
        };
        // A long string has already lost the newline before its closing quotes.
        let empty_line = if span.text().starts_with("\"\"\"") { "\n" } else { "\n\n" };
        text.ends_with(empty_line).then(|| {
            Diagnostic::warning(Code::NoEffect, "the last empty line is not written")
                .label(span, "this ends with an empty line")
                .help("remove it, and write `ended \"\\n\\n\"` for an empty line after each answer")
        })
    })
}
