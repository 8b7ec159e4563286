//! `sat` against brute force, on puzzles that are filled in and whose goals are random expressions
//! of every form. Programs are held to the engine on the same goals.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::diagnostic::Source;
use crate::engine::{Game, Position, Puzzle, Record, Score, Verdict};
use crate::format::{Writer, board_text};
use crate::model::Model;
use crate::solve::{Options, Portfolio, Task, sat};
use crate::{Judge, Judgement};

use super::generator::{expand, pick};
use super::{cases, puzzle};

const MAX_NODES: usize = 3000;

const HEAD: &str = r##"tile E "." blank; tile A "a"; tile W "#"; tile N 1..3; mark V 0..3; mark S "s".."t"
glyph "x" = A on S(1)
input {
  grid; grid target
  for c in cells { c gains V((2 * c.row + c.col * c.col) % 4) }
  for i in 1..2 { read k(i); read side(i): list }
  if k(1) > 2 { grid V }
}"##;

const MOVES: [&str; 16] = [
    "action put(c: E) COST { c becomes A }",
    "action put(c: E) COST { c becomes A }",
    "action put(c: E) COST { c becomes A }",
    "action put(c: E, t: tiles([N/N/A | N])) COST { c becomes t }",
    "action put(c: E, v: 1..[2/3]) [/costs v] { c becomes N(v) }",
    "action put(c: [E | A/~W]) [/once] COST { c cycles E, A[/, N(2)] }",
    "action put(r: 1..rows, q: 1..cols) if at(r, q) is E { let c = at(r, q); c becomes A }",
    "action put(c: E) COST { c becomes A }\naction more(c: A) COST { c becomes [N(1)/E/W] }",
    "action put(c: E) costs 3 { c becomes N(1) }\naction more(c: E | A) { if c is E { c becomes A } else { c becomes N(1) } }",
    "action put(c: [cells/~S/E]) [/once] COST { c gains S([1/1/1 + c.col % 2]) }",
    "action put(c: E, v: 1..2) { c gains S(v) }\n[/action more(c: S) { c loses S }]",
    "action put(c: E) if [no A & c + DIRS/no A & row(c.row)/count(A) < 2/count(A & column(c.col)) < 2] { c becomes A }",
    "action put(c: E & [~(A + orthogonal)/(A | W) + orthogonal/~(A + right)/row(count(A) + 1)]) { c becomes A }",
    "action put(c: E, v: 1..3) { require no N(v) & (row(c.row) | column(c.col)); c becomes N(v) }",
    "var fuel in 0..3 = [1/2/3]\naction put(c: E) [/if fuel > 1] { c becomes A; fuel = fuel - [1/c.V] }\n[/goal fuel == 0]",
    "action put along right COST { E -> A }",
];

/// The forms of each type. The first two have no parts. `?` is a new name, and `@` one in scope.
const FORMS: [(&str, &[&str]); 6] = [
    (
        "COND",
        &[
            "[some/no] [A/E/N/S]",
            "[1 == 1/matches target/not matches target]",
            "[some/no/no] SET",
            "all SET on SET",
            "SET [==/!=] SET",
            "NUM [==/==/!=/</<=/>/>=] NUM",
            "NUM [==/<=/>=] [1/2/3]",
            "count(SET) [==/<=/>=] [1/2/3]",
            "(COND) [and/or/==/!=] (COND)",
            "not (COND)",
            "if COND then COND else COND",
            "CELL is [/not] SET",
            "CELL [==/!=] CELL",
            "TILE [==/!=] TILE",
            "TILE is [N/A | E/tiles(N)]",
            "NUM is NUM..NUM",
            "CELL - CELL is DIRS",
            "[all/all/any] ? in SET: COND",
            "[all/any] h in GROUPS: [distinct(h & SET)/count(h & SET) == 1/some h & SET/connected(h & SET, DIRS)]",
            "[all/any] d in DIRS: no SET & SET + d",
            "all v in 1..NUM: count(N(1 + v % 3) & SET) < 2",
            "distinct(SET)",
            "no E and (all h in lines(right | down): distinct(h & ~W))",
            "[/not] connected(SET, DIRS)",
            "[/not] connected(SET, SET, SET, DIRS)",
            "runs(SET & [row(1)/column(1)/ray(at(0, 0), step(1, 1))]) [==/==/!=] [side(1)/side(2)/runs(SET & row(rows))]",
            "[all/any] ? in [A/E/N/~W]: [all [A/E/~W] on/[A/E/N] ==] [reach(@, [A/E/N/A | W/~W], DIRS)/region(@, DIRS)]",
            "[all/any] ? in [A/E/cells]: count([region(@, DIRS)/reach(@, SET, DIRS)]) [==/<=/>] [count(A)/count(E)/2/@.V]",
            "(all c in V(1): count(reach(c, ~A, orthogonal)) [==/<=/<] [2/3]) and [all E on/no N &] reach(V(1), ~A, orthogonal)",
            "count(A) [==/>=] [2/3] and (all q in A: [no A & q + DIRS/count(A & row(q.row)) == 1/all d in around: no A & ray(q, d)])",
        ],
    ),
    (
        "SET",
        &[
            "[A/A/A/E/E/N/~W/cells]",
            "[S/S(1)/V(1)/N(2)/row(1)/column(cols)/A | W]",
            "SET [&/|/& ~] SET",
            "~SET",
            "SET + DIRS",
            "CELL [+/| CELL +] DIRS",
            "TILE | [V/S](NUM)",
            "[row/column](NUM)",
            "ray(CELL, [right/down/step(1, 1)/CELL - CELL])",
            "between(CELL, CELL) | body(CELL)",
            "region(CELL, DIRS)",
            "reach(SET, SET, DIRS)",
            "if COND then SET else SET",
        ],
    ),
    (
        "NUM",
        &[
            "[0/1/2/3/rows]",
            "[count(A)/count(E)/k(1)/sum(N)]",
            "[count/count/sum](SET)",
            "NUM [+/+/-/*] NUM",
            "NUM [%/*/÷] [2/3/(1 + abs(NUM))]",
            "[1000003/-7/1] * count(SET) + [977/1] * sum(SET) - [1000003/0]",
            "[min/max](NUM, -NUM)",
            "CELL.[value/value/row/col/V]",
            "SET.[width/height]",
            "k(1 + NUM % 2)",
            "sum ? in SET: NUM",
            "count ? in SET: COND",
            "count h in GROUPS: some h & SET",
            "[min/max] ? in SET | at(1, 1): NUM",
            "if COND then NUM else NUM",
        ],
    ),
    (
        "CELL",
        &[
            "@",
            "@",
            "@",
            "@",
            "at(1 + NUM % rows, 1)",
            "if COND then CELL else CELL",
            "[@/@/@/@ + right]",
        ],
    ),
    (
        "TILE",
        &["@.tile", "@.tile", "CELL.tile", "N(1 + NUM % 3)", "if COND then CELL.tile else N(1)"],
    ),
    (
        "GROUPS",
        &[
            "lines(right | down)",
            "[each(V)/each(S)]",
            "lines(DIRS)",
            "blocks(1 + NUM % 2, 2)",
            "GROUPS | GROUPS",
        ],
    ),
];

/// Each type's name in a template is replaced by an expression of that type.
fn written(random: &mut Rng, template: &str, depth: usize, names: usize) -> String {
    let mut text = expand(random, template).replace('÷', "/").replace('?', &format!("c{names}"));
    let names = names + usize::from(template.contains('?'));
    // A name is not in scope in its own domain.
    let scope = |text: &str, at: usize| {
        names - usize::from(template.contains('?') && text[at..].contains(':'))
    };
    while let Some(at) = text.find('@') {
        let cell = match scope(&text, at) {
            0 => pick(random, &["at(1, 1)", "at(rows, cols)", "at(1, 2)"]).into(),
            names => format!("c{}", names - 1 - random.usize(..2) % names),
        };
        text.replace_range(at..=at, &cell);
    }
    for (name, forms) in FORMS {
        while let Some(at) = text.find(name) {
            let form = pick(random, if depth == 0 { &forms[..2] } else { forms });
            let part = written(random, form, depth.saturating_sub(1), scope(&text, at));
            text.replace_range(at..at + name.len(), &format!("({part})"));
        }
    }
    text
}

fn case(seed: u64) -> (String, String) {
    let random = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (rows, cols) = pick(random, &[(1, 4), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3)]);
    let moves = pick(random, &MOVES).replace("COST", "[///costs 2/costs 0/costs 1 + V1]");
    let moves = moves.replace("V1", if moves.contains("along") { "from.V" } else { "c.V" });
    let ranking = "[///////optimal/optimal/[minimize/maximize] NUM/[minimize/maximize] [length/cost/uses(put)/cost - NUM]/maximize NUM\nminimize length]";
    let lines = [
        &format!("board {rows} by {cols} [/////wrapping]"),
        &moves,
        "goal COND",
        "[/goal COND]",
        "[/////never COND]",
        "[///limit [1/2/3/4]]",
        ranking,
        "output { solved \"{board[//: tiles]}\" }",
    ];
    let depth = random.usize(1..4);
    let rules = lines.map(|line| written(random, line, depth, 0)).join("\n");
    let most = if moves.contains("v: 1") || moves.contains("tiles") { 4 } else { 9 };
    let mut grid = |most: usize| {
        let mut glyphs: Vec<_> = (0..rows * cols)
            .map(|at| pick(random, if at < most { b"......a#" } else { b"a#123" }))
            .collect();
        random.shuffle(&mut glyphs);
        String::from_utf8(glyphs).unwrap()
    };
    let (start, target) = (grid(most), grid(most));
    (
        format!("{HEAD}\n{rules}"),
        format!(
            "{start}\n{target}\n{}",
            expand(random, "[1/2]\n[0/1/2/1 1]\n[0/3]\n[1/3/1 2/0 1]\n")
        ),
    )
}

/// Moves that circle back, under conditions that look at other cells. Objectives may reward moves,
/// and the start often wins already.
fn circling_case(seed: u64) -> (String, String) {
    const GUARD: &str = "[///if some N/if no W/if no N/if count(N) > 1/if some N & row(c.row)/if at(1, 1) is not W/if COND]";
    let random = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (rows, cols) = pick(random, &[(1, 2), (1, 3), (2, 2), (1, 4)]);
    let lines = [
        &format!("board {rows} by {cols}"),
        "action put(c: E) [/once] [//costs 0/costs 2] GUARD { c becomes A }",
        "action back(c: A) [/once/once] GUARD { c becomes [E/E/E/N(2)] }",
        "[/action open(c: W) GUARD { c becomes N(1) }/action open(c: W) { c becomes N(1) }]",
        "[///action shut(c: N) once GUARD { c becomes W }]",
        "goal [no N/no A and no N/some W/some A/some N/no E/COND]",
        "[/limit [2/3/4]/limit [2/3/4]]",
        "[/optimal/maximize [length/cost/uses(back)/length - 2 * count(A)]/[minimize/maximize] NUM\nmaximize length]",
        "output { solved \"{board}\" }",
    ];
    let rules = lines.map(|line| written(random, &line.replace("GUARD", GUARD), 1, 0)).join("\n");
    let mut grid =
        || String::from_iter((0..rows * cols).map(|_| pick(random, &['.', '.', '#', 'a'])));
    (format!("{HEAD}\n{rules}"), format!("{}\n{}\n1\n0\n0\n1\n", grid(), grid()))
}

/// Each board that a plan ends with, as an answer, and the best score of such a plan if any wins.
fn endings(puzzle: &Puzzle) -> Option<BTreeMap<String, Option<Score>>> {
    let ranking = &puzzle.model.ranking;
    let mut queue = VecDeque::from([(Game::new(puzzle), Record::default())]);
    let (mut endings, mut seen) = (BTreeMap::<_, Option<Score>>::new(), FxHashSet::default());
    // Longer plans are no better, unless an objective says so.
    let longest =
        if ranking.is_elaborate() { u64::MAX } else { 2 * puzzle.geometry().area() as u64 + 2 };
    while let Some((mut game, record)) = queue.pop_front() {
        let score = game.is_won().ok()?.then(|| game.score(&record, false)).transpose().ok()?;
        let known = endings
            .entry(board_text(puzzle, &game.position, puzzle.model.output.view()))
            .or_default();
        *known = known.take().into_iter().chain(score).min();
        let may_go_on = puzzle.allows(record.length + 1) && record.length < longest;
        for chosen in if may_go_on { game.moves().ok()? } else { Vec::new() } {
            let (mut next, mut record) = (game.clone(), record.clone());
            next.make_on(&chosen, &mut record).ok()?;
            queue.extend(seen.insert((next.state(), record.clone())).then_some((next, record)));
        }
        (seen.len() <= MAX_NODES).then_some(())?;
    }
    Some(endings)
}

#[derive(Debug, Default)]
struct FillingCounts {
    compared: usize,
    best: usize,
    solved: usize,
    impossible: usize,
    counted: usize,
    judged: usize,
    forced: usize,
}

fn sat_agrees_with_brute_force_on_verdict_cost_and_solutions() {
    let tally = compare((0..cases() as u64).map(|seed| (seed, case(seed))));
    let FillingCounts { compared, best, solved, impossible, counted, judged, forced } = tally;
    assert!(compared > cases() / 2 && best + solved + impossible > compared * 9 / 10, "{tally:?}");
    assert!(
        [best, impossible, counted, judged, forced].iter().all(|&it| it > cases() / 50),
        "{tally:?}"
    );
}

fn so_it_does_where_moves_circle_back_and_look_at_other_cells() {
    let tally = compare((0..cases() as u64 / 2).map(|seed| (seed, circling_case(seed))));
    assert!([tally.best, tally.impossible].iter().all(|&it| it > cases() / 50), "{tally:?}");
}

fn compare(cases: impl Iterator<Item = (u64, (String, String))>) -> FillingCounts {
    let mut tally = FillingCounts::default();
    for (seed, (spec, board)) in cases {
        // A constant may be out of range for its family.
        if Model::load(&Source::new("spec", &spec), &[]).is_err() {
            continue;
        }
        let (puzzle, text) = (puzzle(&spec, &board), format!("seed {seed}\n{spec}\n{board}"));
        let Some(endings) = endings(&puzzle) else { continue };
        let best = endings.values().flatten().min();
        let is_right = |score: &Option<Score>| {
            score.is_some() && (score.as_ref() == best || !puzzle.model.ranking.is_asked())
        };
        let right: BTreeSet<_> =
            endings.iter().filter(|it| is_right(it.1)).map(|it| format!("{}\n", it.0)).collect();
        tally.compared += 1;
        check_verdict("sat", &puzzle, best, &text, &mut tally);
        check_verdict("search", &puzzle, best, &text, &mut FillingCounts::default());
        check_solutions(&puzzle, &right, &text, &mut tally);
        let random = &mut Rng::with_seed(seed);
        let wrong = random.choice(endings.keys().collect::<Vec<_>>()).map(|it| format!("{it}\n"));
        for answer in wrong.iter().chain(random.choice(&right)) {
            let judgement = Judge::default()
                .verify(std::slice::from_ref(&puzzle), &Source::new("answer", answer));
            let is_fair = match judgement {
                Judgement::Accepted => right.contains(answer),
                Judgement::Wrong(_) => !right.contains(answer),
                _ => false,
            };
            assert!(is_fair, "{judgement:?} for\n{answer}{text}");
            tally.judged += 1;
        }
    }
    println!("{tally:?}");
    tally
}

fn options() -> Options {
    Options { threads: 1, time_limit: None, ..Options::default() }
}

fn check_verdict(
    solver: &str,
    puzzle: &Puzzle,
    best: Option<&Score>,
    text: &str,
    tally: &mut FillingCounts,
) {
    let solution = Portfolio::default().only(solver).unwrap().solve(puzzle, &options());
    // Positions beyond the limit, or behind a `never`, may fail to evaluate.
    let Ok(solution) = solution else { return assert!(solver != "sat", "{solution:?}: {text}") };
    match solution.verdict {
        Verdict::Solved(plan) if plan.is_optimal() => {
            let (mut game, record) = Game::after(puzzle, plan.moves()).unwrap();
            assert_eq!(Some(&game.score(&record, false).unwrap()), best, "{solver}: {text}");
            tally.best += 1;
        }
        Verdict::Solved(_) => tally.solved += 1,
        Verdict::Impossible(_) => {
            assert_eq!(best, None, "{solver}: {text}");
            tally.impossible += 1;
        }
        Verdict::Undecided(why) => {
            assert!(!why.contains("misses the goal") || text.contains("+ right"), "{why}: {text}")
        }
    }
}

/// The list is that of the right answers, and they all share a cell that is called forced.
fn check_solutions(
    puzzle: &Puzzle,
    right: &BTreeSet<String>,
    text: &str,
    tally: &mut FillingCounts,
) {
    let options = options();
    let task = Task::new(puzzle, &options);
    let Some(listed) = sat::list(&task, MAX_NODES).unwrap() else { return };
    let answers = listed
        .plans
        .iter()
        .map(|plan| Writer::new(puzzle).solved(plan.moves(), &plan.record).unwrap());
    assert_eq!((&answers.collect(), listed.plans.len()), (right, right.len()), "{text}");
    tally.counted += 1;
    if let Some((moves, true)) = sat::hint(&task) {
        let after = |moves| Game::after(puzzle, moves).unwrap().0.position;
        let cell = |position: &Position, at| (position.board.tiles()[at], position.marks_at(at));
        let (first, last) = (after(&moves[..1]), after(&moves));
        let at =
            (0..puzzle.geometry().area()).find(|&at| cell(&first, at) != cell(&puzzle.start, at));
        let agrees =
            |at| listed.plans.iter().all(|plan| cell(&after(plan.moves()), at) == cell(&last, at));
        assert!(at.is_none_or(agrees), "{text}");
        tally.forced += 1;
    }
}

unit_tests![
    sat_agrees_with_brute_force_on_verdict_cost_and_solutions,
    so_it_does_where_moves_circle_back_and_look_at_other_cells,
];
