//! What `generate` prints, `validate` accepts.

use fastrand::Rng;

use crate::program::Folder;
use crate::project::project_files;

#[test]
fn every_built_in_spec_has_inputs() {
    let folder = Folder::new();
    for path in project_files("specs", "rules") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inputs = [1, 2].map(|seed| folder.generated(name, &format!("--seed {seed}"), &[]));
        assert!(inputs.iter().all(|it| !it.trim().is_empty()), "{name}");
    }
}

/// Picks a way to read the size, the board and some numbers, and bounds for them.
fn random_spec(random: &mut Rng) -> String {
    let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
    let [low, high] = [pick(&["1", "2", "5"]), pick(&["6", "9", "40"])];
    let size = pick(&["read n, m", "read n\nread m", "read m, n"]);
    let shape = pick(&["n <= m", "n * m <= 60", "n % 2 == 0", "n + m >= 9", "n != m", "n == m"]);
    let board = pick(&[
        "grid",
        "grid spaced",
        "grid inline",
        "grid\nrequire count(Rock) == 2 and count(Hero) == 1",
        "grid\nrequire at(1, 1) is Hero and count(Rock) >= rows",
        "grid\nrequire no Rock & (Hero + orthogonal) and some Hero",
        "read r, c\nrequire 1 <= r <= n and 1 <= c <= m\nat(r, c) becomes Hero",
        "read k\nrequire 0 <= k <= n * m\nfor i in 1..k {\nread r, c\nat(r, c) becomes Rock\n}",
    ]);
    let extra = pick(&[
        "",
        "read x\nrequire -5 <= x <= -2",
        "read x, y\nrequire 0 <= x < y <= 1000000000",
        "line { for i in 1..m {\nread a(i)\nrequire 1 <= a(i) <= n\n} }",
        "read x\nrequire 0 <= x <= 1\nif x == 1 {\nread y\nrequire 7 <= y <= 8\n}",
    ]);
    let case = format!(
        "{size}\nrequire {low} <= n <= {high} and {low} <= m <= {high} and {shape}\n{board}\n{extra}\n"
    );
    let input = pick(&[
        "CASE",
        "cases {\nCASE}",
        "cases until \"0 0\" {\nCASE}",
        "read t\ncases t {\nCASE}\nrequire 2 <= t <= 9 and total(n * m) <= 400",
    ]);
    format!(
        "board n by m\ntile Floor \".\" blank\ntile Rock \"#\"\ntile Hero \"@\"\n\
         piece Hero {{ leap orthogonal onto Floor | Rock }}\ngoal no Rock\ninput {{\n{}\n}}\n",
        input.replace("CASE", &case)
    )
}

#[test]
fn seeded_formats_have_inputs() {
    let mut random = Rng::with_seed(16);
    let cases = std::env::var("QIMEN_CASES").map_or(120, |it| it.parse().unwrap());
    for seed in 0..cases {
        let spec = random_spec(&mut random);
        println!("{spec}");
        Folder::of(&[("a.rules", &spec)]).generated("a.rules", &format!("--seed {seed}"), &[]);
    }
}

#[test]
fn the_founding_problems_come_at_their_full_limits() {
    let folder = Folder::new();
    let first_words = |spec, options: &str, count| {
        let input = folder.generated(spec, &format!("--seed 1 {options}"), &[]);
        input.split_whitespace().take(count).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(first_words("bricks", "--set n=200", 2), "1 200");
    assert_eq!(first_words("bricks", "--set t=50", 1), "50");
    assert_eq!(first_words("dominoes", "--set n=50 --set m=50", 3), "1 50 50");
    assert_eq!(first_words("dominoes", "--set t=500", 1), "500");
    assert_eq!(folder.generated("slimes", "--seed 1", &[]).len(), 100);
}

const WALK: &str = r##"
board n by m
tile Floor "." blank
tile Rock "#"
tile Hero "@"
piece Hero { leap orthogonal }
goal at(n, m) is Hero
"##;

fn walk(input: &str) -> Folder {
    Folder::of(&[("a.rules", &format!("{WALK}{input}"))])
}

#[test]
fn a_grid_of_numbers_has_nothing_else_and_not_what_the_input_places() {
    let spec = "board n by m\ntile Road \".\" blank\ntile Cart \"@\"\nmark Toll 0..99\n\
        piece Cart { leap orthogonal costs to.Toll }\ngoal at(n, m) is Cart\n\
        input { read n, m; grid spaced; at(1, 1) becomes Cart }";
    let folder = Folder::of(&[("a.rules", spec)]);
    for options in ["--seed 1", "--seed 2", "--seed 3 --hardest --effort 200"] {
        let input = folder.generated("a.rules", options, &[]);
        assert!(input.split_whitespace().all(|it| it.parse::<u8>().is_ok()), "{input}");
    }
}

#[test]
fn with_no_sample_a_grid_lacks_what_the_player_puts_on_it() {
    let spec = "board 6 by 6\ntile Sea \".\" blank\ntile Land \"#\"\ntile Bridge \"=\"\n\
        action build(c: Sea & ((Land | Bridge) + orthogonal)) { c becomes Bridge }\n\
        goal connected(Land | Bridge, orthogonal)";
    let folder = Folder::of(&[("a.rules", spec)]);
    for options in ["--seed 1", "--seed 2", "--seed 3 --hardest --effort 20"] {
        let input = folder.generated("a.rules", options, &[]);
        assert!(input.contains('#') && !input.contains('='), "{input}");
    }
}

#[test]
fn a_list_of_different_cells_may_fill_the_board() {
    let folder = walk(
        "input { read n, m, k\n at(1, 1) becomes Hero\n for i in 1..k { read r, c\n\
         require at(r, c) is Floor\n at(r, c) becomes Rock } }",
    );
    let input = folder.generated("a.rules", "--seed 1 --set n=20 --set m=20 --set k=399", &[]);
    assert_eq!(input.lines().collect::<std::collections::BTreeSet<_>>().len(), 400);
}

#[test]
fn many_cases_each_meet_a_condition() {
    let folder = walk("input { read t; cases t { read n, m; grid; at(1, 1) becomes Hero } }");
    folder.generated("a.rules", "--seed 1 --set t=30", &["not solvable"]);
    assert_eq!(folder.qimen("run a.rules in").success(), "impossible\n".repeat(30));
}

#[test]
fn cases_with_a_closing_line_are_several() {
    let folder = walk("input { cases until \"0 0\" { read n, m; at(1, 1) becomes Hero } }");
    assert!(folder.generated("a.rules", "--seed 1", &[]).lines().count() > 2);
}

#[test]
fn solvable_lists_come_from_a_played_board() {
    let folder = Folder::of(&[("a.rules", "extends \"nonogram\"\ndrop unique")]);
    let input = folder.generated("a.rules", "--seed 1 --set height=8 --set width=8", &["solvable"]);
    assert!(input.lines().skip(1).filter(|it| it.contains(' ')).count() > 4, "{input}");
}

#[test]
fn a_drawn_board_gets_walls_without_a_sample() {
    let spec = r#"board 4 by 4
        tile Floor "." blank; tile Mouse "M"; mark Exit; glyph "E" = Floor on Exit; edge Wall "|" "-"
        piece Mouse { leap orthogonal across ~Wall }
        goal all Mouse on Exit
        input { grid drawn; require count(Mouse) == 1 and count(Exit) == 1 }"#;
    let folder = Folder::of(&[("a.rules", spec)]);
    let input = folder.generated("a.rules", "--seed 1", &[]);
    assert!(input.contains('|') && input.contains('-'), "{input}");
    // Without walls, no plan is longer than 6.
    folder.generated("a.rules", "--seed 1", &["length >= 10"]);
    assert!(folder.cheapest("a.rules")["length"].as_u64().unwrap() >= 10);
}
