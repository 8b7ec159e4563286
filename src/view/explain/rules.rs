//! The page that describes a spec, with its parts on the board and on winning.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::one_of;
use crate::engine::Puzzle;
use crate::format::Family;
use crate::grid::Kind;
use crate::grid::Lattice;
use crate::model::{EdgeStyle, Glyph, GlyphPattern, Home, Members};

use super::outline::Outline;
use super::phrase::Phrases;
use super::{formats, moves, players};

/// The rules of a puzzle's spec. The puzzle itself only lends its input values to the pictures.
pub fn rules(puzzle: &Puzzle) -> String {
    let (model, mut page) = (&*puzzle.model, Outline::default());
    page.say(model.title.as_deref().unwrap_or(model.sources[0].name()));
    if let [_, bases @ ..] = model.sources.as_slice()
        && !bases.is_empty()
    {
        page.say(format!("It extends {}.", bases.iter().map(|base| base.name()).join(" and ")));
    }
    model.wordings_of("puzzle").for_each(|story| page.tell(story));
    let words = &Phrases::new(model);
    if model.is_game() {
        page.section("Players", players::players(words));
    }
    page.section("Board", board(words));
    page.section("Moves", moves::moves(words, puzzle));
    page.section("To win", winning(words));
    page.section(
        "Input",
        words.told(model.wordings_of("input"), || formats::input(words, &model.input)),
    );
    page.section("Answer", words.told(model.wordings_of("output"), || formats::answer(model)));
    page.to_string()
}

pub(super) fn board(words: &Phrases) -> Outline {
    let model = words.model;
    let mut outline = words.told(model.wordings_of("board"), || Outline::of(size(words)));
    let legend = legend(words);
    let width = legend.iter().map(|(glyphs, _)| glyphs.width()).max().unwrap_or(0);
    if words.is_for_contestant()
        && !legend.is_empty()
        && model.wordings_of("board").next().is_none()
    {
        outline.say("A cell is written as one of these:");
    }
    for (glyphs, meaning) in legend {
        outline.show(&format!("  {glyphs}{}  {meaning}", " ".repeat(width - glyphs.width())));
    }
    let others = ["tile", "glyph", "const", "let", "layout"];
    others.into_iter().flat_map(|it| model.wordings_of(it)).for_each(|text| outline.tell(text));
    for edge in &model.edges {
        let (name, style) = (edge.name.text(), edge.style);
        let glyphs = edge.range.as_ref().map_or_else(
            || one_of(edge.glyphs.iter().unique().map(|it| format!("`{it}`"))),
            |it| words.member(it),
        );
        let what = if style == EdgeStyle::Linking {
            "links the middles of two neighbouring cells"
        } else {
            "lies along the side of a cell"
        };
        let how = match (edge.first_mark, style) {
            (None, _) => " It follows from the position.",
            (_, EdgeStyle::Parting) => " The rim of the board always has it.",
            _ => "",
        };
        let own = || Outline::of(format!("{name} {what}, and is written as {glyphs}.{how}"));
        outline.append(words.told(model.wording_at(&edge.name), own));
    }
    for mark in model.marks.iter().filter(|mark| mark.side().is_none()) {
        let what = if mark.range.is_some() {
            "a family of marks, of which one can lie"
        } else if mark.changes {
            "a mark, which lies"
        } else {
            "a mark, which stays"
        };
        let (name, changes) =
            (mark.name.text(), if mark.changes { " Moves change it." } else { "" });
        let own = || {
            Outline::of(match &mark.range {
                _ if !words.is_for_contestant() => {
                    format!("{name} is {what} under the tiles.{changes}")
                }
                Some(_) => format!(
                    "A cell may have a {name}, which is a number, whatever else is on it.{changes}"
                ),
                None => format!("A cell may be marked {name}, whatever else is on it.{changes}"),
            })
        };
        outline.append(words.told(model.wording_at(&mark.name), own));
    }
    for var in model.own_vars() {
        let (name, range, start) =
            (var.name.text(), words.member(&var.range), words.value(&var.start));
        let own = || Outline::of(format!("`{name}` must stay {range}, and starts at {start}."));
        outline.append(words.told(model.wording_at(&var.name), own));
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

fn size(words: &Phrases) -> String {
    let hexagons = " Its cells are hexagons, and its columns slant down to the right.";
    extent(words) + if words.model.lattice == Lattice::Hex { hexagons } else { "" }
}

fn extent(words: &Phrases) -> String {
    let Some(size) = &words.model.size else {
        return if words.is_for_contestant() {
            "The board is a grid of cells."
        } else {
            "It has the size of its grid as typed."
        }
        .into();
    };
    let edges = if size.wrapping { ", and its opposite edges are joined" } else { "" };
    let (rows, cols) = (words.value(&size.rows), words.value(&size.cols));
    let cells = if rows == "1" { "cell" } else { "cells" };
    match words.is_for_contestant() {
        true => format!(
            "The board is {rows} {cells} high and {cols} wide{edges}. A cell is named by its row and its column, and the top left one is (1, 1)."
        ),
        false => format!("It is {rows} {cells} high and {cols} wide{edges}."),
    }
}

/// Glyphs, and what they stand for. A contestant is shown only those that inputs or answers have.
fn legend(words: &Phrases) -> Vec<(String, String)> {
    let model = words.model;
    let shows_board = model.output.solved_templates().any(|it| it.has_board());
    let is_seen = |family| shows_board || words.inputs.is_none_or(|it| it.contains(&family));
    let tiles = model.all_kinds().iter().filter(|&kind| is_seen(Family::Tiles(kind)));
    let tiles = tiles.map(|kind| (glyphs(words, kind), meaning(words, kind)));
    let is_possible = |glyph: &&Glyph| {
        is_seen(Family::Tiles(glyph.tile.kind()))
            && glyph.marks.iter().all(|it| is_seen(Family::Marks(it.mark)))
    };
    let is_of_family = |glyph: &Glyph| {
        model.marks.iter().flat_map(|mark| &mark.glyphs).any(|it| it.span == glyph.span)
    };
    let families = model
        .marks
        .iter()
        .enumerate()
        .filter(|it| {
            is_seen(Family::Marks(it.0)) && matches!(it.1.home, Home::Board | Home::OwnGrid)
        })
        .filter_map(|(_, mark)| {
            let glyphs = match &mark.glyphs[..] {
                [first, .., last] => format!("{}..{}", first.text, last.text),
                [only] => only.text.clone(),
                [] => words.code(mark.range.as_ref()?),
            };
            let ground = model
                .blank
                .filter(|_| !mark.has_own_grid())
                .map(|blank| format!("{} on ", model.tile_name(blank)));
            Some((glyphs, ground.unwrap_or_default() + mark.name.text()))
        });
    let marked = model
        .glyphs
        .iter()
        .filter(is_possible)
        .filter(|glyph| !glyph.marks.is_empty() && !is_of_family(glyph))
        .map(|glyph| {
            let marks = glyph
                .marks
                .iter()
                .map(|it| model.marks[it.mark].member_name(it.value))
                .join(" and ");
            (visible(&glyph.text).into(), format!("{} on {marks}", model.tile_name(glyph.tile)))
        });
    let patterns = model.glyph_patterns.iter().map(|GlyphPattern { glyph, holes, .. }| {
        let fixed = glyph.marks.iter().map(|it| model.marks[it.mark].member_name(it.value));
        let marks = holes
            .iter()
            .map(|hole| model.marks[hole.1].name.text().to_owned())
            .chain(fixed)
            .join(" and ");
        (
            glyph.text.clone(),
            format!(
                "{} on {marks}; a value that is left out is not there",
                model.tile_name(glyph.tile)
            ),
        )
    });
    tiles.chain(families).chain(marked).chain(patterns).collect()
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

fn meaning(words: &Phrases, kind: Kind) -> String {
    let (model, tile) = (words.model, words.model.kind(kind));
    let notes = [
        (!matches!(tile.members, Members::One(_)), ", a family of distinct tiles"),
        (
            model.blank.is_some_and(|blank| blank.kind() == kind) && !words.is_for_contestant(),
            ", the blank tile",
        ),
        (tile.rigid, "; touching cells with one glyph move as a body"),
    ];
    let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
    model.kind_name(kind) + &String::from_iter(notes)
}

pub(super) fn winning(words: &Phrases) -> Outline {
    if let Some(both) = &words.model.players {
        return players::endings(words, both);
    }
    let (model, mut outline) = (words.model, Outline::default());
    let caption = |span| {
        let own = model.captions.get(span).filter(|_| model.wording_at(span).is_none());
        let lead = if words.is_for_contestant() { "That is:" } else { "Players are told:" };
        own.map(|it| format!(" {lead} {it}")).unwrap_or_default()
    };
    for goal in &model.goals {
        let parts =
            Some(goal.conjuncts()).filter(|it| !it.is_empty() && caption(&goal.span).is_empty());
        let sentence = |part| {
            format!("When the plan ends, {}.{}", words.claim(part, true), caption(&goal.span))
        };
        let mut own = Outline::default();
        parts.unwrap_or(vec![goal]).into_iter().for_each(|part| own.say(sentence(part)));
        outline.append(words.told(model.wording_at(&goal.span), || own));
    }
    if model.goals.is_empty() {
        outline.say("A plan may end anywhere.");
    }
    for never in &model.nevers {
        let verdict =
            if model.losses.contains(&never.span) { "loses the game" } else { "is illegal" };
        let own = format!(
            "A move {verdict} if afterwards {}.{}",
            words.claim(never, true),
            caption(&never.span)
        );
        outline.append(words.told(model.wording_at(&never.span), || Outline::of(own)));
    }
    if let Some(limit) = &model.limit {
        let own = || Outline::of(format!("The number of moves is at most {}.", words.value(limit)));
        outline.append(words.told(model.wordings_of("limit"), own));
    }
    let lines = ["optimal", "minimize", "maximize", "ties"]
        .into_iter()
        .flat_map(|it| model.wordings_of(it));
    outline.append(words.told(lines, || ranking(words)));
    if model.unique.is_some() {
        outline.append(words.told(model.wordings_of("unique"), || {
            Outline::of("A valid input has exactly one solution.")
        }));
    }
    outline
}

fn ranking(words: &Phrases) -> Outline {
    let (ranking, mut outline) = (&words.model.ranking, Outline::default());
    if !ranking.is_elaborate() {
        outline.say(match (ranking.is_cheapest, words.is_for_contestant()) {
            (true, true) if words.model.has_uniform_cost() => "Find a plan with the fewest moves.",
            (true, true) if words.model.actions.iter().any(|it| it.cost.constant() == Some(1)) => {
                "Find a plan of the least total cost. A move costs 1 unless another cost is given."
            }
            (true, true) => "Find a plan of the least total cost.",
            (true, false) => "Only a cheapest plan is a right answer.",
            (false, true) if words.model.wordings_of("output").next().is_some() => return outline,
            (false, _) => "Any such plan is a right answer.",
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
