//! Walkers on boards where neighbourhoods recur, and processes that spread over large ones.

use fastrand::Rng;
use itertools::Itertools;

use crate::engine::{Game, Plan, Puzzle, Verdict};
use crate::solve::{Options, Portfolio};
use crate::unit_tests::cases;

use super::brute_force::Truth;
use super::generator::{expand, pick};
use super::themes::TILES;
use super::{agrees, puzzle};

/// The tiles that a board has once, some rules, and their goals. `[a/b]` is a choice.
const WALKERS: [(&str, &str, &str); 10] = [
    (
        "b",
        "var k in 0..2 = 0\npiece B { [leap/leap/slide/slide/glide] DIRS [//onto E | A/onto E & ~M] TERMS }\n\
         [/reaction toll after move { if some B & M { k = k + 1 } }/never some B & (A + down)/never at(2, 2) is B]\n\
         [/action dash(p: B, d: orthogonal) if p + d is W and p + d * 2 is E and [p.row < 4/k == 0/p.col != 3] { move p, p + d * 2; k = k + 1 }]",
        "[at(rows, cols) is B/at(1, 2) is not E/some B & M and k == 1/any p in B: p.row == rows and p.col > 2/some B & (A + left)]",
    ),
    (
        "bb",
        "action go(d: DIRS) { [for p in B { if p + d is E { move p, p + d } }/move B & (~W - d) by d/let ready = B & (E - d); move ready by d] }\n\
         [/action near(p: B, q: B) if [p.row < q.row/p.col - q.col == 1/p.col == 1] and p + down is E { move p, p + down }]",
        "[all B on M | row(1)/some B & (B + down) and some B & M/at(1, cols) is B and at(2, 1) is B]",
    ),
    (
        "",
        "var y in [1..rows/1..rows/0..rows] = 1\nvar x in 1..cols = 2\n\
         [action walk(p: at(y, x) + DIRS) costs if p is M then 3 else 1 if p is not W { y = p.row; x = p.col }\
         /action walk(d: DIRS) { let next = y + d.row; require at(next, x + d.col) is not W; y = next; x = x + d.col }\
         /action walk(d: orthogonal) if at(y, x) is not A [/or x < 4/or x == y] { y = y + d.row; x = x + d.col }]\n\
         [/action flip() if at(y, x) is M { [y = x/x = 1/y = rows + 1 - y] }]",
        "[y == rows and x == cols/y > 4 and at(y, x) is M/y + x == 11/x == cols + 1]",
    ),
    (
        "[bc/bc/bcc/bbc/bca]",
        "var out in 0..1 = 0\npiece B { [leap/leap/slide/glide/hop] DIRS [//onto E | A/onto E | C] }\n\
         [/action wait() { }/action leave(p: B & M) { p becomes E; out = 1 }]\n\
         reaction burn after move { if [1 == 1/some A/count(C) < 6] { [(C + DIRS) & ~W/(C + orthogonal) & (E | B)/(C + down) & (E | B) & ~M] becomes C } }\n\
         [//never no B/never some B & (C + up)/never some B & M & ~(C + around)]",
        "[at(rows, cols) is B/some B & M/out == 1/no A/no B/some B & (C + left)/count(B & row(1)) > 0 and at(3, 3) is E]",
    ),
    (
        "b[cc/ccc/cccc]",
        "piece B { [leap/leap/slide] DIRS onto E | C TERMS }\n\
         [//action zap(p: B, q: C & (p + diagonal)) { q becomes E }/action drop(p: B & M, q: E & (p + up)) once { q becomes C }]",
        "[no C/no C/no C and some B & M/no C & ~row(1)]",
    ),
    (
        "b[/c]",
        "var k in [0..1/0..2/0..9] = 0\naction walk(p: B, d: DIRS) [//costs 2] if p + d is [E/E | A/E | C] [///and p + up is E/and p + up is not A] { move p, p + d }\n\
         action smash(p: B, d: [orthogonal/down/diagonal]) [//costs 3] if p + d is W [/and k < 2/and k == 0/and k > 0 or p + d is A] { move p, p + d; k = k + 1 }\n\
         [///action jump(p: B, d: orthogonal) if p + d is E and p + d * 2 is A { move p, p + d * 2 }/action rest() { k = k - 1 }/action leave(p: B & M) { p becomes E }]",
        "[at(rows, cols) is B/some B & M and k < 2/some B & M and k > 1/no C/no B/at(1, 1) is B and at(1, 2) is E]",
    ),
    (
        "b",
        "var k in 0..3 = 0\npiece B { leap [right | down/up | right/down | down + left | down + right/left | up + left | down + left/right | down | left] onto [E/E | A/E | A | W] TERMS }\n\
         [action pick(p: B & M) { p loses M; k = k + 1 }/reaction take after move { if some B & M { k = k + 1; B loses M } }/action pick(p: B & M) { (p + [up/right]) loses M; k = k + 1 }\
         /action look(p: B) if p + [up/down] is E { k = k + 1 }]",
        "[k == 2/k == 1 and some B & M/k == 3 and some B & (row(1) | row(rows))/k == 1 and at(3, 3) is E/count(M) < 2]",
    ),
    (
        "",
        "action drill(c: [A/A | W/cells]) [//costs 2] [///if c is not M] { [region(c, orthogonal)/region(c, around)/reach(c, A, orthogonal)/region(c, right | down)] becomes [E/E/W] }",
        "[no A/no A/no A | W/no A and some W]",
    ),
    (
        "b",
        "let high(p, q) = p.row - q.row\nlet wide(p, q) = (q - p).col\naction jump(p: B, q: [E/E & ~M/cells]) if [//q.col > p.col and/q is not A and] \
         [abs(high(p, q)) + abs(wide(p, q)) <= 2/high(p, q) * high(p, q) + wide(p, q) * wide(p, q) == 5/max(abs(high(p, q)), abs(wide(p, q))) < 2\
         /(high(p, q) == 1 and abs(wide(p, q)) < 3 or high(p, q) == 0 - 2 and p.col == q.col)/abs(high(p, q)) < 2 and wide(p, q) < 2] and q is E { move p, q }",
        "[at(rows, cols) is B/some B & M & row(2)/at(1, 1) is B]",
    ),
    (
        "b",
        "piece B { leap DIRS onto [E/E & ~M] }\nreaction flip after move { if [to is A + around/some B & (A + down)/from.row == 3/to is M] \
         { [let was = M; was loses M; (was + right) gains M/row(2) gains M/let was = A; C becomes A; was becomes C/A becomes E] } }",
        "[at(rows, cols) is B/some B & M & row(2)/some B & (C + left)/at(1, 1) is B and at(3, 3) is M]",
    ),
];

fn board(random: &mut Rng, singles: &str, filling: &str, (rows, cols): (usize, usize)) -> String {
    let drawn = std::iter::repeat_with(|| char::from(pick(random, filling.as_bytes())));
    let mut cells = singles.chars().chain(drawn).take(rows * cols).collect_vec();
    random.shuffle(&mut cells);
    String::from_iter(cells)
}

fn walkers_agree_with_brute_force() {
    let mut tallies = [[0; 3]; WALKERS.len()];
    for seed in 0..cases() / 2 {
        let (random, kind) = (&mut Rng::with_seed(seed as u64), seed % WALKERS.len());
        let (singles, rules, goal) = WALKERS[kind];
        let size @ (rows, cols) =
            if singles.len() < 2 && !(5..8).contains(&kind) { (9, 8) } else { (5, 5) };
        let rules = format!("board {rows} by {cols}\n{rules}\ngoal {goal}\n[///limit 6]\noptimal");
        let spec = format!("{TILES}{}", expand(random, &rules));
        let (singles, filling) =
            (expand(random, singles), if kind == 3 { "........m#" } else { "...........ma##" });
        let filling = if kind == 6 { "......mmma#" } else { filling };
        let board = board(random, &singles, filling, size);
        let puzzle = puzzle(&spec, &board);
        let Some(truth) = Truth::of(&puzzle) else { continue };
        for name in ["path", "search"] {
            let options = Options { patience: 1, threads: 1, ..Options::default() };
            let verdict =
                Portfolio::default().only(name).unwrap().solve(&puzzle, &options).unwrap().verdict;
            assert!(
                agrees(&verdict, &truth, &mut tallies[kind]),
                "{name}: {verdict:?}\n{spec}\n{board}"
            );
            // A plan that fails its replay would pass for undecided.
            assert!(
                !format!("{verdict:?}").contains("the plan that"),
                "{name}: {verdict:?}\n{spec}\n{board}"
            );
        }
    }
    assert!(tallies.iter().all(|it| it[0].min(it[2]) > cases() / 400), "{tallies:?}");
}

fn the_lowest_pass_is_the_least_height_at_which_a_flood_gets_across() {
    const SIDE: usize = 40;
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let heights =
            (0..SIDE * SIDE).map(|_| random.i64(0..[20, 100_000][seed as usize % 2])).collect_vec();
        let gets_across = |&most: &i64| {
            let (mut is_reached, mut pending) = (vec![false; heights.len()], vec![0]);
            while let Some(cell) = pending.pop() {
                let beside = (0..heights.len()).filter(|it| {
                    (it / SIDE).abs_diff(cell / SIDE) + (it % SIDE).abs_diff(cell % SIDE) == 1
                });
                pending.extend(beside.filter(|&it| {
                    heights[it] <= most && !std::mem::replace(&mut is_reached[it], true)
                }));
            }
            is_reached[heights.len() - 1]
        };
        let sorted = heights.iter().copied().sorted().collect_vec();
        let lowest = sorted[sorted.partition_point(|it| !gets_across(it))];
        let spec = format!(
            "board {SIDE} by {SIDE}\ntile E \".\" blank\ntile B \"b\"\nmark H 0..100000\nvar top in 0..100000 = 0\n\
             piece B {{ leap orthogonal }}\nreaction climb after move {{ top = max(to.H, top) }}\n\
             goal at(rows, cols) is B\nminimize top\ninput {{ grid spaced; at(1, 1) becomes B }}"
        );
        let puzzle =
            puzzle(&spec, &heights.chunks(SIDE).map(|row| row.iter().join(" ")).join("\n"));
        let plan = plan_within(&puzzle, 1_000_000);
        assert_eq!(Game::after(&puzzle, plan.moves()).unwrap().0.var("top"), Some(lowest));
    }
}

/// Each would take many times these steps if its positions were looked at one by one.
fn fires_slides_and_tours_cost_a_few_passes_over_the_board() {
    let open = |things: &[(usize, usize, char)]| {
        let mut cells = vec!['.'; 300 * 300];
        things.iter().for_each(|&(row, col, glyph)| cells[(row - 1) * 300 + col - 1] = glyph);
        String::from_iter(cells)
    };
    let burn = "reaction burn after move { if some A { (C + orthogonal) & (E | B) becomes C } }";
    let zigzag =
        (1..=12).map(|it| (1 + it % 2 * 9, 1 + 10 * it, 'c')).chain([(1, 1, 'b')]).collect_vec();
    for (rules, board, length) in [
        (
            format!("piece B {{ leap orthogonal onto E | A }}\n{burn}\ngoal no A"),
            open(&[(1, 1, 'c'), (3, 3, 'b'), (300, 300, 'a')]),
            594,
        ),
        (
            "piece B { slide orthogonal }\ngoal at(300, 300) is B".into(),
            open(&[(1, 1, 'b'), (299, 300, '#'), (300, 1, '#')]),
            3,
        ),
        ("piece B { leap orthogonal onto E | C }\ngoal no C".into(), open(&zigzag), 228),
    ] {
        let puzzle = puzzle(&format!("{TILES}board 300 by 300\n{rules}\noptimal"), &board);
        assert_eq!(plan_within(&puzzle, 100_000_000).moves().len(), length, "{rules}");
    }
}

/// Each trail would be another board, and each order of the regions another plan.
fn trails_and_regions_cost_a_few_passes_over_the_board() {
    let striped = |stripe: char| {
        let cell = |index: usize| if index % 4 == 3 { stripe } else { '.' };
        String::from_iter(std::iter::once('b').chain((1..201 * 200).map(cell)))
    };
    let walk = "goal at(201, 200) is B\naction walk along orthogonal { B E -> E B }";
    let smash = "action smash(p: B, d: orthogonal) if p + d is W { move p, p + d; k = k + 1 }";
    let pick = "piece B { leap right | down }\naction pick(p: B & M) { p loses M; k = k + 1 }";
    for (rules, board, length) in [
        (format!("var k in 0..50 = 0\n{walk}\n{smash}\noptimal"), striped('#'), 399),
        (
            format!("var k in 0..999 = 0\n{walk}\n{smash}\nminimize k\nminimize length"),
            striped('#'),
            399,
        ),
        (
            format!("var k in 0..999 = 0\n{pick}\ngoal at(201, 200) is B\nmaximize k"),
            striped('m'),
            399 + 250,
        ),
        (
            "action drill(c: A) { region(c, around) becomes E }\ngoal no A\noptimal".into(),
            striped('a'),
            50,
        ),
    ] {
        let puzzle = puzzle(&format!("{TILES}board 201 by 200\n{rules}"), &board);
        assert_eq!(plan_within(&puzzle, 400_000_000).moves().len(), length, "{rules}");
    }
}

fn switches_leaps_and_large_bodies_cost_a_few_passes_over_the_board() {
    let flip = "piece B { leap orthogonal }\nreaction flip after move { if to.col % 2 == 0 { let was = M; cells gains M; was loses M } }";
    let leap =
        "action leap(p: B, q: E) if abs(p.row - q.row) + abs(p.col - q.col) <= 3 { move p, q }";
    let walker = |rules| format!("{rules}\ngoal at(100, 100) is B");
    let block = (0..8).map(|_| "hhhhhhhhhh".to_owned() + &".".repeat(90)).join("");
    for (rules, start, length) in [
        (walker(flip), "b", 198),
        (walker(leap), "b", 66),
        (
            "piece H { leap orthogonal }\ngoal at(93, 91) is H and at(100, 100) is H".into(),
            &block,
            182,
        ),
    ] {
        let puzzle = puzzle(
            &format!("{TILES}board 100 by 100\n{rules}\noptimal"),
            &format!("{start:.<10000}"),
        );
        assert_eq!(plan_within(&puzzle, 100_000_000).moves().len(), length, "{rules}");
    }
}

fn a_trail_that_the_rules_can_see_is_not_forgotten() {
    let settling = "board 1 by 2\ntile E \".\" blank\ntile B \"b\"\nmark M\nmark N\nglyph \"m\" = E on M, N\n\
        action go(p: B) { move p, p + right; repeat { (B & ~M) loses N; B loses M } }\n\
        goal at(1, 2) is B and no B & N\noptimal";
    let family = "board 3 by 5\ntile N 1..2\ntile B \"b\"\ntile W \"#\"\ntile X \"X\"\n\
        piece B { leap right onto N | W leaving N(1); leap down onto N leaving N(1) if from + left is N(1) | W }\n\
        goal at(2, 4) is B\noptimal";
    for (spec, board, length) in [(settling, "bm", 1), (family, "1b21X\nXXX1X\n#####", 3)] {
        assert_eq!(plan_within(&puzzle(spec, board), 1_000_000).moves().len(), length, "{spec}");
    }
}

fn a_region_is_the_same_whatever_its_size() {
    for (seed, wrapping) in [(0, ""), (1, "wrapping")] {
        let rules = "action look() { }\ngoal all c in row(7): region(c, around) == reach(c, c.tile, around)";
        let board = board(&mut Rng::with_seed(seed), "", "......aa#", (64, 70));
        let puzzle = puzzle(&format!("{TILES}board 64 by 70 {wrapping}\n{rules}"), &board);
        assert!(Game::new(&puzzle).is_won().unwrap());
    }
}

fn plan_within(puzzle: &Puzzle, steps: u64) -> Plan {
    let options =
        Options { step_limit: Some(steps), time_limit: None, threads: 1, ..Options::default() };
    match Portfolio::default().solve(puzzle, &options).unwrap().verdict {
        Verdict::Solved(plan) if plan.is_optimal() => plan,
        other => panic!("{other:?}"),
    }
}

/// A copy of a game has no journal, and so works each set out in full.
fn a_game_that_looks_only_near_changes_makes_the_same_moves() {
    let effect = "[(C + DIRS) & E/E & (C + right) & ~M/(C + down + down) & ~W/C & (C + up) & (C + left)/~(E + orthogonal) & A] becomes [C/C/E/A]";
    for seed in 0..cases() as u64 / 60 {
        let random = &mut Rng::with_seed(seed);
        let rules = format!(
            "board 64 by 70 [//wrapping]\naction a() {{ {effect}; {effect} }}\naction b() {{ {effect} }}\ngoal no E"
        );
        let spec = format!("{TILES}{}", expand(random, &rules));
        let puzzle = puzzle(&spec, &board(random, "cc", "..........ma##", (64, 70)));
        let mut game = Game::new(&puzzle);
        for _ in 0..30 {
            let (chosen, mut plain) = (random.choice(game.moves().unwrap()).unwrap(), game.clone());
            game.apply(&chosen).and(plain.apply(&chosen)).unwrap();
            assert!(game.state() == plain.state(), "{spec}");
            if random.u8(..5) == 0 {
                game.undo();
            }
        }
    }
}

unit_tests![
    walkers_agree_with_brute_force,
    the_lowest_pass_is_the_least_height_at_which_a_flood_gets_across,
    fires_slides_and_tours_cost_a_few_passes_over_the_board,
    trails_and_regions_cost_a_few_passes_over_the_board,
    switches_leaps_and_large_bodies_cost_a_few_passes_over_the_board,
    a_trail_that_the_rules_can_see_is_not_forgotten,
    a_region_is_the_same_whatever_its_size,
    a_game_that_looks_only_near_changes_makes_the_same_moves
];
