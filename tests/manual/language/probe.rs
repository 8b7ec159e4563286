//! Ways to ask what a few lines of rules do. Here `/` parts the rows of a board.

use std::collections::HashSet;

use qimen::{Diagnostic, Game, Options, Portfolio, Puzzle, Source, Spec, Verdict};

use crate::program::{Folder, Run};

const TILES: &str = r##"
tile Empty "." blank; tile Wall "#"; tile A "A"; tile B "B"; tile C "C"
mark Spot; glyph "_" = Empty on Spot; glyph "a" = A on Spot
"##;

/// Completes `rules` with the tiles above, an idle move and a goal, if it has none of its own.
pub fn spec(rules: &str) -> String {
    let lacks = |words: &[&str]| !rules.split_whitespace().any(|word| words.contains(&word));
    let defaults = [
        (!rules.contains(" blank"), TILES),
        (lacks(&["piece", "action"]), "action idle { }\n"),
        (lacks(&["goal"]), "goal rows > 0\n"),
    ];
    let missing = defaults.into_iter().filter(|default| default.0).map(|default| default.1);
    missing.chain([rules]).collect()
}

#[track_caller]
fn puzzle(rules: &str, input: &str) -> Puzzle {
    let input = Source::new("input", input.replace('/', "\n"));
    let read = Spec::parse(&Source::new("spec", spec(rules))).and_then(|spec| spec.read(&input));
    read.unwrap_or_else(|error| panic!("{error}\n{rules}")).puzzles.remove(0)
}

/// Each legal move from the start: its text, its cost and the board after it.
#[track_caller]
fn outcomes(rules: &str, input: &str) -> Vec<(String, u64, String)> {
    let puzzle = puzzle(rules, input);
    let moves = Game::new(&puzzle).moves().unwrap_or_else(|error| panic!("{error}\n{rules}"));
    let outcome = |chosen| {
        let mut game = Game::new(&puzzle);
        let text = game.text(chosen).unwrap();
        let cost = game.apply(chosen).unwrap();
        (text, cost, game.to_string().trim_end_matches('\n').replace('\n', "/"))
    };
    moves.iter().map(outcome).collect()
}

/// Asserts the boards that one move leads to, in any order, each once for every move that does.
#[track_caller]
pub fn leads(rules: &str, input: &str, expected: &[&str]) {
    let mut boards: Vec<_> = outcomes(rules, input).into_iter().map(|outcome| outcome.2).collect();
    let mut expected = expected.to_vec();
    boards.sort();
    expected.sort();
    assert_eq!(boards, expected, "from {input} under\n{rules}");
    search_agrees(rules, input);
}

/// Asserts that search, which has its own form of the rules, meets as many positions as the engine
/// in the first few moves. Only where the board is the whole position can they be told apart here.
#[track_caller]
fn search_agrees(rules: &str, input: &str) {
    const DEPTH: usize = 3;
    if ["var ", "once", "rigid"].iter().any(|word| rules.contains(word)) {
        return;
    }
    let puzzle = puzzle(rules, input);
    let mut layer = vec![Game::new(&puzzle)];
    let mut seen = HashSet::from([layer[0].to_string()]);
    let mut expected = String::new();
    for depth in 0..=DEPTH {
        expected.extend((!layer.is_empty()).then(|| format!("{depth} {}\n", layer.len())));
        let Ok(next) = layer.iter().map(successors).collect::<Result<Vec<_>, _>>() else {
            return;
        };
        layer = next.into_iter().flatten().filter(|game| seen.insert(game.to_string())).collect();
    }
    let counted = qimen(&format!("count --depth {DEPTH}"), rules, input).success();
    assert_eq!(counted, expected, "from {input} under\n{rules}");
}

fn successors<'p>(game: &Game<'p>) -> Result<Vec<Game<'p>>, Diagnostic> {
    let after = |chosen| {
        let mut next = game.clone();
        next.apply(chosen).map(|_| next)
    };
    game.clone().moves()?.iter().map(after).collect()
}

/// The text of each legal move from the start, in order.
#[track_caller]
pub fn moves(rules: &str, input: &str) -> Vec<String> {
    outcomes(rules, input).into_iter().map(|outcome| outcome.0).collect()
}

#[track_caller]
pub fn costs(rules: &str, input: &str) -> Vec<u64> {
    outcomes(rules, input).into_iter().map(|outcome| outcome.1).collect()
}

/// The cost of a cheapest plan, or none if the puzzle is impossible.
#[track_caller]
pub fn cheapest(rules: &str, input: &str) -> Option<u64> {
    let mut options = Options::default();
    options.optimal = true;
    match Portfolio::default().solve(&puzzle(rules, input), &options).unwrap().verdict {
        Verdict::Solved(plan) => Some(plan.cost()),
        Verdict::Impossible(_) => None,
        other => panic!("{other:?}\n{rules}"),
    }
}

/// Runs a command that takes a spec and an input.
pub fn qimen(command: &str, rules: &str, input: &str) -> Run {
    Folder::of(&[("spec.rules", &spec(rules)), ("input", &input.replace('/', "\n"))])
        .qimen(&format!("{command} spec.rules input"))
}

/// How many positions are first reached at each depth.
#[track_caller]
pub fn depths(rules: &str, input: &str) -> Vec<u64> {
    let lines = qimen("count", rules, input).success();
    lines.lines().map(|line| line.split_once(' ').unwrap().1.parse().unwrap()).collect()
}

#[track_caller]
pub fn answer(rules: &str, input: &str) -> String {
    qimen("run --optimal", rules, input).success()
}

/// Asserts that `qimen run` stops with the error that has this code.
#[track_caller]
pub fn fails(rules: &str, input: &str, code: &str) {
    let errors = qimen("run", rules, input).mistake();
    assert!(errors.contains(code), "{errors}");
}

/// Asserts what each expression is on a board, as a template's hole spells it.
#[track_caller]
pub fn values(rules: &str, input: &str, table: &[(&str, &str)]) {
    for (expr, expected) in table {
        if let Ok(holds) = expected.parse::<bool>() {
            let goal = format!("{rules}\ngoal {expr}");
            assert_eq!(cheapest(&goal, input), holds.then_some(0), "{goal}");
        }
        let rules = format!("{rules}\noutput {{ move \"{{{expr}}}\" }}");
        assert_eq!(moves(&rules, input), [*expected], "{expr}");
    }
}

/// Asserts the cells of each set, as `11 23` for (1, 1) and (2, 3). Listing a set, testing a cell
/// against it and counting it must agree.
#[track_caller]
pub fn sets(rules: &str, input: &str, table: &[(&str, &str)]) {
    for (set, expected) in table {
        let count = expected.split_whitespace().count();
        let sized = format!("count({set}) == {count} and (some ({set})) == ({count} > 0)");
        for header in [format!("(c: {set})"), format!("(c: cells) if c is ({set})")] {
            let rules = format!(
                "{rules}\naction pick{header} {{ }}\noutput {{ move \"{{c.row}}{{c.col}}\" }}"
            );
            assert_eq!(moves(&rules, input).join(" "), *expected, "{header}");
        }
        values(rules, input, &[(&sized, "true")]);
        for paint in [format!("(c: {set}) {{ c"), format!("{{ {set}")] {
            search_agrees(&format!("{rules}\ntile P \"p\"\naction x {paint} becomes P }}"), input);
        }
    }
}
