//! A scene and its pictures, as the page takes them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::engine::{Game, Puzzle};
use crate::grid::{Cell, Tile};
use crate::model::Side;
use crate::sorting::Ordered;
use crate::view::play::Activity;
use crate::view::play::{Button, Entry, Player};
use crate::view::svg::{Picture, swatch};
use crate::view::{Looks, Thing, Window};

use super::failure::Remark;

/// A larger board scrolls, since a page stalls on many more drawings.
const MAX_SIDE: usize = 60;
const MAX_LISTED: usize = 40;

/// The window follows the play, unless it is put at a `corner`.
pub fn frame(player: &mut Player, window: &mut Window, corner: Option<Cell>) -> Value {
    let (scene, puzzle) = (player.scene(MAX_LISTED), player.game().puzzle);
    match corner {
        Some(corner) => *window = window_at(puzzle, corner),
        None => {
            scene.focus().for_each(|it| window.follow(puzzle.geometry(), MAX_SIDE, MAX_SIDE, it))
        }
    }
    let (movable, filled) = (player.movable(), player.filled());
    let (looks, list) = (player.looks(), &scene.list);
    let emphases = scene.emphases.iter().ordered_by(|it| it.0);
    json!({
        "title": scene.title,
        "facts": scene.facts,
        "case": scene.case,
        "made": scene.made,
        "ahead": scene.ahead,
        "stage": stage(looks, player.game(), *window),
        "motion": scene.motion,
        "emphases": emphases.collect_vec(),
        "movable": movable,
        "filled": filled,
        "hint": scene.hint,
        "steps": scene.steps,
        "hasPaths": scene.has_paths,
        "hasSides": scene.has_sides,
        "arrows": scene.arrows,
        "hasArrows": scene.has_arrows,
        "buttons": scene.buttons.iter().map(|it| button(looks, it)).collect_vec(),
        "list": {
            "heading": format!("{}{}", list.heading, list.place),
            "entries": list.entries.iter().map(|it| entry(looks, it)).collect_vec(),
            "count": list.count,
            "menu": list.menu,
            "isTyped": list.is_typed,
        },
        "players": puzzle.model.is_game().then(|| Side::BOTH.map(|it| puzzle.model.player(it))),
        "opponent": player.opponent(),
        "canErase": scene.can_erase,
        "notes": scene.notes,
        "legend": legend(looks),
        "activity": match scene.activity {
            Activity::Waiting => "waiting",
            Activity::Thinking { .. } => "thinking",
            Activity::Hinting => "hinting",
            Activity::Playing(_) => "playing",
            Activity::Helping => "helping",
        },
        "news": scene.news,
        "trouble": scene.trouble.first().map(Remark::new),
        "paper": scene.paper.map(|(is_painted, is_jotting)| json!({ "isPainted": is_painted, "isJotting": is_jotting })),
        "jottings": scene.jottings,
        "clashes": scene.clashes,
    })
}

pub fn window_at(puzzle: &Puzzle, corner: Cell) -> Window {
    Window::at(puzzle.geometry(), MAX_SIDE as i32, corner)
}

/// The board and its targets.
pub fn stage(looks: &Looks, game: &Game, window: Window) -> Value {
    let geometry = game.puzzle.geometry();
    let target = |(name, tiles)| (name, Picture::of_target(looks, tiles, window));
    json!({
        "board": Picture::of_position(looks, game, window),
        "targets": looks.targets().into_iter().map(target).collect_vec(),
        "size": [geometry.rows, geometry.cols],
        "part": window.caption(geometry),
    })
}

fn legend(looks: &Looks) -> Vec<(String, String)> {
    looks.legend().into_iter().map(|(name, ends)| (name, swatch(looks, ends[0]))).collect()
}

fn button(looks: &Looks, Button { control, diagonal, is_legal, is_hinted }: &Button) -> Value {
    json!({
        "key": control.key,
        "label": control.label,
        "drawing": drawing(looks, control.tile),
        "diagonal": diagonal,
        "edge": control.edge,
        "isLegal": is_legal,
        "isHinted": is_hinted,
    })
}

fn entry(looks: &Looks, Entry { place, key, words, tile, has_control }: &Entry) -> Value {
    json!({ "place": place, "key": key, "words": words, "drawing": drawing(looks, *tile), "hasControl": has_control })
}

fn drawing(looks: &Looks, tile: Option<Tile>) -> Option<String> {
    tile.map(|tile| swatch(looks, Thing::Tile(tile)))
}
