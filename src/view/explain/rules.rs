//! The page that describes a spec, with its parts on the board and on winning.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::engine::Puzzle;
use crate::grid::Kind;
use crate::model::{Glyph, Members, Model};

use super::outline::Outline;
use super::phrase::Phrases;
use super::{formats, moves};

/// The rules of a puzzle's spec. The puzzle itself only lends its input values to the pictures.
pub fn rules(puzzle: &Puzzle) -> String {
    let (model, mut page) = (&*puzzle.model, Outline::default());
    page.say(model.title.as_deref().unwrap_or(model.sources[0].name()));
    if let [_, bases @ ..] = model.sources.as_slice()
        && !bases.is_empty()
    {
        page.say(format!("It extends {}.", bases.iter().map(|base| base.name()).join(" and ")));
    }
    sections(puzzle).into_iter().for_each(|(heading, outline)| page.section(heading, outline));
    page.to_string()
}

pub(super) fn sections(puzzle: &Puzzle) -> [(&'static str, Outline); 5] {
    let words = Phrases::new(&puzzle.model);
    [
        ("Board", board(&words)),
        ("Moves", moves::moves(puzzle)),
        ("To win", winning(&words)),
        ("Input", formats::input(&words, &words.model.input)),
        ("Answer", formats::answer(words.model)),
    ]
}

fn board(words: &Phrases) -> Outline {
    let (model, mut outline) = (words.model, Outline::default());
    outline.say(match &model.size {
        None => "It has the size of its grid as typed.".into(),
        Some(size) => {
            let edges = if size.wrapping { ", and its opposite edges are joined" } else { "" };
            let rows = words.value(&size.rows);
            let cols = words.value(&size.cols);
            let cells = if rows == "1" { "cell" } else { "cells" };
            format!("It is {rows} {cells} high and {cols} wide{edges}.")
        }
    });
    let legend = legend(words);
    let width = legend.iter().map(|(glyphs, _)| glyphs.width()).max().unwrap_or(0);
    for (glyphs, meaning) in legend {
        outline.show(&format!("  {glyphs}{}  {meaning}", " ".repeat(width - glyphs.width())));
    }
    for mark in &model.marks {
        let what = if mark.range.is_some() {
            "a family of marks, of which one can lie"
        } else if mark.changes {
            "a mark, which lies"
        } else {
            "a mark, which stays"
        };
        let changes = if mark.changes { " Moves change it." } else { "" };
        outline.say(format!("{} is {what} under the tiles.{changes}", mark.name.text()));
    }
    for var in &model.vars {
        let (name, range) = (var.name.text(), words.member(&var.range));
        outline
            .say(format!("`{name}` must stay {range}, and starts at {}.", words.value(&var.start)));
    }
    for (name, layout) in
        model.grids.iter().filter_map(|grid| Some((&grid.name, grid.layout.as_ref()?)))
    {
        let mut grid = Outline::default();
        grid.show(&layout.value);
        outline.nest(format!("`{}` is this grid:", name.text()), grid);
    }
    outline
}

/// Glyphs, and what they stand for.
fn legend(words: &Phrases) -> Vec<(String, String)> {
    let model = words.model;
    let tiles = model.all_kinds().iter().map(|kind| (glyphs(words, kind), meaning(model, kind)));
    let is_of_family = |glyph: &Glyph| {
        model.marks.iter().flat_map(|mark| &mark.glyphs).any(|it| it.span == glyph.span)
    };
    let families = model.marks.iter().filter_map(|mark| {
        let glyphs = match &mark.glyphs[..] {
            [first, .., last] => format!("{}..{}", first.text, last.text),
            [only] => only.text.clone(),
            [] => words.code(mark.range.as_ref()?),
        };
        let ground = model
            .blank
            .filter(|_| !mark.has_own_grid)
            .map(|blank| format!("{} on ", model.tile_name(blank)));
        Some((glyphs, ground.unwrap_or_default() + mark.name.text()))
    });
    let marked =
        model.glyphs.iter().filter(|glyph| !glyph.marks.is_empty() && !is_of_family(glyph)).map(
            |glyph| {
                let marks = glyph
                    .marks
                    .iter()
                    .map(|it| model.marks[it.mark].member_name(it.value))
                    .join(" and ");
                (visible(&glyph.text).into(), format!("{} on {marks}", model.tile_name(glyph.tile)))
            },
        );
    tiles.chain(families).chain(marked).collect()
}

fn glyphs(words: &Phrases, kind: Kind) -> String {
    let own = words.model.glyphs.iter().filter(|glyph| glyph.tile.kind() == kind);
    let texts = own.filter(|glyph| glyph.marks.is_empty()).map(|glyph| visible(&glyph.text));
    match (&words.model.kind(kind).members, texts.collect_vec().as_slice()) {
        (Members::Numbers(range), _) => words.code(range),
        (Members::Letters(_), [first, .., last]) => format!("{first}..{last}"),
        (_, texts) => texts.join(" "),
    }
}

fn visible(glyph: &str) -> &str {
    if glyph == " " { "(space)" } else { glyph }
}

fn meaning(model: &Model, kind: Kind) -> String {
    let tile = model.kind(kind);
    let notes = [
        (!matches!(tile.members, Members::One(_)), ", a family of distinct tiles"),
        (model.blank.is_some_and(|blank| blank.kind() == kind), ", the blank tile"),
        (tile.rigid, "; touching cells with one glyph move as a body"),
    ];
    let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
    [tile.name.text()].into_iter().chain(notes).collect()
}

fn winning(words: &Phrases) -> Outline {
    let (model, mut outline) = (words.model, Outline::default());
    let caption = |span| {
        model.captions.get(span).map(|it| format!(" Players are told: {it}")).unwrap_or_default()
    };
    for goal in &model.goals {
        let parts =
            Some(goal.conjuncts()).filter(|it| !it.is_empty() && caption(&goal.span).is_empty());
        for part in parts.unwrap_or(vec![goal]) {
            outline.say(format!(
                "When the plan ends, {}.{}",
                words.claim(part, true),
                caption(&goal.span)
            ));
        }
    }
    if model.goals.is_empty() {
        outline.say("A plan may end anywhere.");
    }
    for never in &model.nevers {
        let verdict =
            if model.losses.contains(&never.span) { "loses the game" } else { "is illegal" };
        outline.say(format!(
            "A move {verdict} if afterwards {}.{}",
            words.claim(never, true),
            caption(&never.span)
        ));
    }
    if let Some(limit) = &model.limit {
        outline.say(format!("The number of moves is at most {}.", words.value(limit)));
    }
    outline.append(ranking(words));
    if model.unique.is_some() {
        outline.say("A valid input has exactly one solution.");
    }
    outline
}

fn ranking(words: &Phrases) -> Outline {
    let (ranking, mut outline) = (&words.model.ranking, Outline::default());
    if !ranking.is_elaborate() {
        outline.say(if ranking.is_cheapest {
            "Only a cheapest plan is a right answer."
        } else {
            "Any such plan is a right answer."
        });
        return outline;
    }
    let lines = ranking.objectives.iter().map(|line| {
        format!(
            "{} {}",
            if line.is_maximized { "maximizes" } else { "minimizes" },
            words.value(&line.value)
        )
    });
    let numbers = words
        .model
        .actions
        .iter()
        .take(1)
        .flat_map(|action| &action.ties)
        .map(|it| words.value(it))
        .join(", ");
    let ties = ranking
        .ties
        .iter()
        .map(|_| format!("comes first in dictionary order, comparing moves by {numbers}"));
    let mut inner = Outline::default();
    for (place, line) in lines.chain(ties).enumerate() {
        inner
            .say(format!("{} {line}.", if place == 0 { "One that" } else { "Of those, one that" }));
    }
    outline.nest("Only a best plan is a right answer:", inner);
    outline
}
