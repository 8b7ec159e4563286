//! The page that describes a spec, with its parts on the board and on winning.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::engine::Puzzle;
use crate::grid::Kind;
use crate::model::{Members, Model};

use super::outline::Outline;
use super::phrase::Phrases;
use super::{formats, moves};

/// The rules of a puzzle's spec. The puzzle itself only lends its input values to the pictures.
pub fn rules(puzzle: &Puzzle) -> String {
    let (model, mut page) = (&*puzzle.model, Outline::default());
    let words = Phrases { model };
    page.say(model.title.as_deref().unwrap_or(model.sources[0].name()));
    if let [_, bases @ ..] = model.sources.as_slice()
        && !bases.is_empty()
    {
        page.say(format!("It extends {}.", bases.iter().map(|base| base.name()).join(" and ")));
    }
    page.section("Board", board(&words));
    page.section("Moves", moves::moves(puzzle));
    page.section("To win", winning(&words));
    page.section("Input", formats::input(&words, &model.input));
    page.section("Answer", formats::answer(model));
    page.to_string()
}

fn board(words: &Phrases) -> Outline {
    let (model, mut outline) = (words.model, Outline::default());
    outline.say(match &model.size {
        None => "It has the size of its grid as typed.".into(),
        Some(size) => {
            let edges = if size.wrapping { ", and its opposite edges are joined" } else { "" };
            let rows = words.value(&size.rows);
            let cols = words.value(&size.cols);
            format!("It is {rows} cells high and {cols} wide{edges}.")
        }
    });
    let legend = legend(words);
    let width = legend.iter().map(|(glyphs, _)| glyphs.width()).max().unwrap_or(0);
    for (glyphs, meaning) in legend {
        outline.show(&format!("  {glyphs}{}  {meaning}", " ".repeat(width - glyphs.width())));
    }
    for mark in &model.marks {
        outline.say(format!("{} is a mark, which stays under the tiles.", mark.name.text()));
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
    let marked = model.glyphs.iter().filter(|glyph| !glyph.marks.is_empty()).map(|glyph| {
        let marks = glyph.marks.iter().map(|&mark| model.marks[mark].name.text()).join(" and ");
        (visible(&glyph.text).into(), format!("{} on {marks}", model.tile_name(glyph.tile)))
    });
    tiles.chain(marked).collect()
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
    for goal in model.goals.iter().flat_map(|goal| {
        Some(goal.conjuncts()).filter(|parts| !parts.is_empty()).unwrap_or(vec![goal])
    }) {
        outline.say(format!("When the plan ends, {}.", words.claim(goal, true)));
    }
    for never in &model.nevers {
        outline.say(format!("A move is illegal if afterwards {}.", words.claim(never, true)));
    }
    if let Some(limit) = &model.limit {
        outline.say(format!("The number of moves is at most {}.", words.value(limit)));
    }
    outline.say(match model.optimal {
        true => "Only a cheapest plan is a right answer.",
        false => "Any such plan is a right answer.",
    });
    outline
}
