//! The players of a game, and how it ends.

use crate::model::{Condition, Expr, Model, Node, Outcome, Players, Side};
use crate::view::words::direction;

use super::outline::Outline;
use super::phrase::Phrases;

pub fn players(words: &Phrases) -> Outline {
    let Some(players) = &words.model.players else { return Outline::default() };
    words.told(words.model.wordings_of("players"), || {
        let [first, second] = Side::BOTH.map(|side| words.model.player(side));
        let mut outline = Outline::of(format!("{first} and {second} take turns, and {first} begins."));
        if let [Some(one), Some(other)] = Side::BOTH.map(|side| players[side].forward.map(|it| direction(words.model.lattice, it))) {
            outline.say(format!("Forward is {one} for {first}, and {other} for {second}."));
        }
        outline.say(format!("The rules are told for {first}. They hold for {second} too, with the players exchanged."));
        outline
    })
}

pub fn endings(words: &Phrases, players: &Players) -> Outline {
    let (model, mut outline) = (words.model, Outline::default());
    for never in &players[Side::First].nevers {
        let own = || {
            Outline::of(format!("A move is illegal if afterwards {}.", words.claim(never, true)))
        };
        outline.append(words.told(model.wording_at(&never.span), own));
    }
    for (outcome, condition) in &players[Side::First].endings {
        let caption =
            model.captions.get(&condition.span).map(|it| format!(" ({it})")).unwrap_or_default();
        let own = || {
            Outline::of(format!(
                "{} if {}{caption}.",
                result(model, *outcome),
                words.claim(condition, true)
            ))
        };
        outline.append(words.told(model.wording_at(&condition.span), own));
    }
    if players[Side::First].endings.len() > 1 {
        outline.say("After each turn these are tried in order, each first for the player who has just moved.");
    }
    let is_plainly_stuck = |it: &(Outcome, Expr<Condition>)| it.1.as_local() == Some(players.stuck);
    if !players[Side::First].endings.iter().any(is_plainly_stuck) {
        outline.say("Otherwise the game is drawn if the player to move has no legal move.");
    }
    outline.say("Endless play is a draw.");
    let lines = ["minimize", "maximize"].into_iter().flat_map(|it| model.wordings_of(it));
    outline.append(words.told(lines, || Outline::of(best_play(words))));
    outline
}

/// "White wins", for an outcome of the first player's.
fn result(model: &Model, outcome: Outcome) -> String {
    match outcome {
        Outcome::Won => format!("{} wins", model.player(Side::First)),
        Outcome::Lost => format!("{} loses", model.player(Side::First)),
        Outcome::Drawn => "The game is drawn".into(),
    }
}

fn best_play(words: &Phrases) -> String {
    let Some(line) = words.model.ranking.objectives.first() else {
        return "Both play perfectly: the winner wins as soon as possible, and the loser holds out for as long.".into();
    };
    let [raiser, other] = [Side::First, Side::Second]
        .map(|it| words.model.player(if line.is_maximized { it } else { it.other() }));
    format!(
        "Both play perfectly. Of ends with the same result, {raiser} prefers that in which {} is highest, and {other} the lowest.",
        words.value(&line.value)
    )
}
