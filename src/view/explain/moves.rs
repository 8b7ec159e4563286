//! Pieces, rewrites and general actions in words.

use crate::diagnostic::{Span, listed};
use crate::engine::Puzzle;
use crate::model::{
    Action, ActionId, Carry, Cells, Domain, Effect, Expr, Form, Landings, Node, Verb,
};
use crate::model::{Parameter, Read};
use itertools::Itertools;

use super::diagram::diagram;
use super::formula::as_written;
use super::outline::Outline;
use super::pattern::Line;
use super::phrase::Phrases;

/// What a piece or a pattern binds without naming it.
pub const LINE_PARAMETERS: [(&str, &str); 4] = [
    ("from", "the first cell of the move"),
    ("to", "the last cell of the move"),
    ("dir", "the direction of the move"),
    ("became", "the tile that the piece lands as"),
];

/// Each declaration of a move. Pieces are drawn with the input values of `puzzle`.
pub fn moves(words: &Phrases, puzzle: &Puzzle) -> Outline {
    let (model, mut outline) = (words.model, Outline::default());
    let ids: Vec<_> = model.own_action_ids().collect();
    let mut told: Vec<(Outline, &str)> = Vec::new();
    for lines in ids.chunk_by(|&a, &b| model.action(a).name == model.action(b).name) {
        let first = model.action(lines[0]);
        let wording = model.wording_at(&first.name);
        let mut inner = words.told(wording, || declaration(words, puzzle, lines));
        let (sequel, is_named) =
            (reactions(words, first), wording.is_none() || !words.is_for_contestant());
        match told.iter().find(|earlier| earlier.0 == sequel) {
            _ if sequel.is_empty() => {}
            Some((_, name)) => {
                inner.say(format!("Then the same happens as after the move {name}."))
            }
            None => {
                inner.nest("Then:", reactions(words, first));
                told.extend(is_named.then(|| (sequel, first.name.text())));
            }
        }
        if is_named { outline.nest(first.name.text(), inner) } else { outline.append(inner) }
    }
    model
        .wordings_of("reaction")
        .filter(|_| words.is_for_contestant())
        .for_each(|it| outline.tell(it));
    outline
}

fn declaration(words: &Phrases, puzzle: &Puzzle, lines: &[ActionId]) -> Outline {
    let mut outline = Outline::default();
    lines.iter().for_each(|&id| outline.append(line(words, puzzle, id)));
    if words.model.action(lines[0]).once.is_some() {
        outline.say("A plan may not make the same choice twice.");
    }
    outline
}

/// A contestant is told those that have the author's words just once, after all the moves.
fn reactions(words: &Phrases, action: &Action) -> Outline {
    let (mut outline, mut used) = (Outline::default(), Vec::new());
    let is_replaced = |name| words.is_for_contestant() && words.model.wording_at(name).is_some();
    for (name, places) in action.reactions.iter().filter(|it| !is_replaced(&it.0)) {
        let effects = &action.effects[places.clone()];
        Effect::visit(effects, &mut |part| used.extend(part.operands().0));
        outline.append(words.told(words.model.wording_at(name), || words.effects(effects)));
    }
    // A general action names its parameters itself, unless the author's words have taken its place.
    let meaning = |parameter: &Parameter| match action.form {
        Form::General => is_replaced(&action.name)
            .then(|| format!("what the move has chosen ({})", words.member(&parameter.domain))),
        _ => LINE_PARAMETERS.iter().find(|it| it.0 == parameter.name).map(|it| it.1.into()),
    };
    let parameters =
        action.parameters.iter().filter(|it| !it.is_side && used.contains(&Read::Local(it.slot)));
    let meanings = parameters
        .filter_map(|it| Some(format!("`{}` is {}", it.name, meaning(it)?)))
        .collect_vec();
    let mut introduction = Outline::default();
    if !meanings.is_empty() {
        introduction.say(format!("Here {}.", listed(meanings)));
    }
    introduction.append(outline);
    introduction
}

/// The lines of one piece or action, without their reactions.
pub fn moves_of(puzzle: &Puzzle, name: &str) -> String {
    let own =
        puzzle.model.own_action_ids().filter(|&id| puzzle.model.action(id).name.text() == name);
    own.map(|id| line(&Phrases::new(&puzzle.model), puzzle, id).to_string()).collect()
}

fn line(words: &Phrases, puzzle: &Puzzle, id: ActionId) -> Outline {
    let action = puzzle.model.action(id);
    let mut outline = Outline::default();
    match (action.form, action.parameters.as_slice()) {
        (Form::Piece, [from, dir, _, became @ ..])
            if let Some((movers, landings)) = from.domain.cells().zip(action.landings()) =>
        {
            outline.say(movement(words, movers, &dir.domain, landings));
            outline.append(leaving(words, action));
            became
                .iter()
                .for_each(|it| outline.say(format!("It lands as {}.", words.member(&it.domain))));
        }
        (Form::Rewrite, [_, dir, _]) if words.is_for_contestant() => {
            outline.say(format!(
                "Choose a place where {}.",
                Line::of(&action.span)
                    .in_words(&words.member(&dir.domain))
                    .replace(", they come", ". They come")
            ));
        }
        (Form::Rewrite, [_, dir, _]) => {
            let pattern = as_written(&action.span);
            let along = words.member(&dir.domain);
            outline.say(format!("Rewrite `{pattern}` on cells in a line ({along})."));
        }
        (_, parameters) => parameters.iter().filter(|it| !it.is_side).for_each(|parameter| {
            outline.say(format!(
                "Choose `{}`: {}.",
                parameter.name,
                words.member(&parameter.domain)
            ));
        }),
    }
    outline.append(terms(words, action));
    match action.form {
        Form::Piece if words.is_for_contestant() => {}
        Form::Piece => diagram(puzzle, id).iter().for_each(|picture| outline.show(picture)),
        Form::General if action.own_effects == 0 => outline.say("It changes nothing by itself."),
        Form::General => outline.append(words.effects(&action.effects[..action.own_effects])),
        Form::Rewrite => {}
    }
    outline
}

fn movement(words: &Phrases, movers: &Expr<Cells>, dirs: &Domain, landings: &Landings) -> String {
    let Landings { verb, within, through, onto, .. } = landings;
    let movers = match movers.form() {
        Cells::Intersection { left, right } if *right.form() == Cells::Leaders => left,
        _ => movers,
    };
    let (dirs, through) = (words.member(dirs), words.briefly(through));
    let way = match verb {
        Verb::Leap => format!("leaps one step ({dirs}) over anything"),
        Verb::Slide => format!("slides one or more steps ({dirs}) through {through}"),
        Verb::Glide => format!("glides as far as it can ({dirs}) through {through}"),
        Verb::Hop => format!("hops ({dirs}) through {through} and over exactly one other tile"),
    };
    let bound = match within.constant() {
        Some(i64::MAX) => String::new(),
        _ => format!(" The number of steps is at most {}.", words.value(within)),
    };
    let place = if movers.kinds().is_some() { "" } else { "The tile in " };
    format!("{place}{} {way}, onto {}.{bound}", words.briefly(movers), words.briefly(onto))
}

/// What a piece leaves behind, unless that is the blank tile.
fn leaving(words: &Phrases, action: &Action) -> Outline {
    let mut outline = Outline::default();
    if let Some(Effect::Move(Carry { leaving, .. })) = action.effects.first()
        && leaving.constant().is_none_or(|tile| Some(tile) != words.model.blank)
    {
        outline.say(format!("It leaves {} behind.", words.value(leaving)));
    }
    outline
}

/// The condition and the cost, less what a pattern has shown already.
fn terms(words: &Phrases, action: &Action) -> Outline {
    let mut outline = Outline::default();
    for condition in action.guard.conjuncts() {
        if !in_pattern(words, condition, action) {
            outline.say(format!("Only if {}.", words.claim(condition, true)));
        }
    }
    if action.cost.constant() != Some(1) && !in_pattern(words, &action.cost, action) {
        outline.say(format!("It costs {}.", words.value(&action.cost)));
    }
    outline
}

fn in_pattern(words: &Phrases, expr: &impl Node, action: &Action) -> bool {
    let covers = |line: &Span| {
        line.source == expr.span().source && line.range().contains(&expr.span().range().start)
    };
    let terms = || Line::of(&action.span).terms.filter(|_| words.is_for_contestant());
    action.form == Form::Rewrite && covers(&action.span) && !terms().is_some_and(|it| covers(&it))
}
