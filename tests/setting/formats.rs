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
