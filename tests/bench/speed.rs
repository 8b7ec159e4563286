//! Times whole `qimen` processes: `cargo bench`, or `cargo bench -- WORD` for the rows that have it.
//!
//! `QIMEN_BESIDE` lists other builds, as `PATH` does. They are run in turn with this one, and each row
//! then says how many times as long as each of them this one takes.

#[path = "../solvers/boards.rs"]
mod boards;
#[path = "../editing/client.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod client;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use wait4::Wait4;

#[derive(Default)]
struct Timing {
    milliseconds: f64,
    megabytes: u64,
    output: String,
    /// The milliseconds of each other build.
    beside: Vec<f64>,
}

/// This build, and the others.
fn programs() -> Vec<PathBuf> {
    let others = std::env::var_os("QIMEN_BESIDE");
    let others = others.iter().flat_map(std::env::split_paths);
    [env!("CARGO_BIN_EXE_qimen").into()].into_iter().chain(others).collect()
}

/// The median of some rounds, in each of which every build has one run.
fn median(rounds: Vec<Vec<Timing>>) -> Timing {
    let mut builds = Vec::from_iter(rounds[0].iter().map(|_| Vec::new()));
    for round in rounds {
        builds.iter_mut().zip(round).for_each(|(runs, run)| runs.push(run));
    }
    let mut medians = builds.into_iter().map(|mut runs| {
        runs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
        runs.swap_remove(runs.len() / 2)
    });
    let own = medians.next().unwrap();
    Timing { beside: medians.map(|it| it.milliseconds).collect(), ..own }
}

/// The median of several runs, or of one if it is long.
fn time(command: &str, input: &str) -> Timing {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let run = |program| {
        let (began, mut output) = (Instant::now(), String::new());
        let mut qimen = Command::new(program);
        qimen
            .args(command.split(' '))
            .stdin(file.reopen().unwrap())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = qimen.spawn().unwrap();
        child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        let megabytes = child.wait4().unwrap().rusage.maxrss >> 20;
        let milliseconds = began.elapsed().as_secs_f64() * 1e3;
        Timing { milliseconds, megabytes, output, beside: Vec::new() }
    };
    let round = || Vec::from_iter(programs().into_iter().map(run));
    let mut rounds = vec![round()];
    rounds.extend((0..(1000.0 / rounds[0][0].milliseconds).min(8.0) as usize).map(|_| round()));
    median(rounds)
}

fn is_wanted(name: &str) -> bool {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).all(|word| name.contains(&word))
}

/// Times a command on each input, and prints a row with whatever `note` makes of the runs.
fn row(name: &str, command: &str, inputs: &[String], note: impl Fn(&[Timing]) -> String) {
    if !is_wanted(name) {
        return;
    }
    let runs: Vec<_> = inputs.iter().map(|input| time(command, input)).collect();
    report(name, &runs, &note(&runs));
}

fn report(name: &str, runs: &[Timing], note: &str) {
    let times = || runs.iter().map(|run| run.milliseconds);
    let mean = times().sum::<f64>() / runs.len() as f64;
    let worst = times().fold(0.0, f64::max);
    let megabytes = runs.iter().map(|run| run.megabytes).max().unwrap();
    let ratio = |other| times().sum::<f64>() / runs.iter().map(|it| it.beside[other]).sum::<f64>();
    let ratios =
        String::from_iter((0..runs[0].beside.len()).map(|it| format!(" {:5.2}", ratio(it))));
    println!("{name:34} {mean:9.1} {worst:9.1} {megabytes:6}{ratios}  {note}");
}

fn first_lines(runs: &[Timing]) -> String {
    runs.iter()
        .map(|run| run.output.lines().next().unwrap_or("nothing"))
        .collect::<Vec<_>>()
        .join(" ")
}

fn founding_problems(random: &mut Rng) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench/slimes");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let table = read("shortest.tsv");
    let known: Vec<_> = table.lines().skip(1).filter_map(|line| line.split_once('\t')).collect();
    let winnable: Vec<_> = known.iter().map(|(name, _)| read(&format!("{name}.txt"))).collect();
    row("slimes, winnable", "run slimes", &winnable, |runs| {
        let moves: f64 =
            runs.iter().map(|run| run.output.lines().nth(1).unwrap().parse::<f64>().unwrap()).sum();
        format!(
            "{:.3} times the shortest known",
            moves / known.iter().map(|(_, moves)| moves.parse::<f64>().unwrap()).sum::<f64>()
        )
    });
    let lost = ["89-rooks", "sample-2", "two-knights-corner-slime", "two-knights-full"]
        .map(|name| read(&format!("lose-{name}.txt")));
    row("slimes, unwinnable", "run slimes", &lost, first_lines);
    let fields = [
        boards::bricks(200, |_, _| false),
        boards::bricks(200, |row, col| col > row),
        boards::bricks(200, |_, _| random.bool()),
    ];
    row("bricks 200x200", "run bricks", &fields, first_lines);
    row(
        "bricks 200x200, corridor",
        "run bricks",
        &[boards::bricks(200, |row, col| row < 199 && !boards::is_corridor(200, row, col))],
        first_lines,
    );
    row(
        "dominoes 50x50, random",
        "run dominoes",
        &[boards::random_dominoes(50, random)],
        first_lines,
    );
    row("dominoes 50x50, worst", "run dominoes", &[boards::opposite_dominoes(50)], first_lines);

    let mut answer = tempfile::NamedTempFile::new().unwrap();
    write!(answer, "500000\n{}", "25 25 25 26\n".repeat(500_000)).unwrap();
    let blank = format!("1\n50 50\n{}", boards::grid(100, 50, |_, _| '.'));
    row(
        "verify 500,000 flips",
        &format!("verify dominoes - {}", answer.path().display()),
        &[blank],
        first_lines,
    );
}

fn variants(random: &mut Rng) {
    for (spec, kinds) in boards::SLIMES_VARIANTS {
        let inputs: Vec<_> = (0..50).map(|_| boards::slimes(kinds, random)).collect();
        row(spec, &format!("run {spec} --time-limit 1"), &inputs, |runs| {
            format!(
                "{} of 50 decided",
                runs.iter().filter(|run| !run.output.contains("undecided")).count()
            )
        });
    }
    row(
        "slimes 20x20",
        "run slimes-sized --set height=20 --set width=20",
        &[boards::three_knights(20)],
        first_lines,
    );
}

fn classics() {
    let total = |runs: &[Timing]| {
        let counts = runs[0].output.split_whitespace().skip(1).step_by(2);
        format!("{} positions", counts.map(|count| count.parse::<u64>().unwrap()).sum::<u64>())
    };
    let lengths =
        |runs: &[Timing]| format!("{} moves", runs[0].output.lines().nth(1).unwrap_or("no"));
    let pegs = [boards::ENGLISH_PEGS.to_owned()];
    row("maze 1000x1000, open", "run maze", &[boards::maze(1000, |_, _| true)], lengths);
    row(
        "maze 1000x1000, corridor",
        "run maze",
        &[boards::maze(1000, |row, col| boards::is_corridor(1000, row, col))],
        lengths,
    );
    row(
        "lights 30x30, 32x32, 38x38",
        "run lights",
        &[30, 32, 38].map(|size| boards::grid(size, size, |_, _| '1')),
        first_lines,
    );
    row(
        "klotski",
        "run klotski --optimal",
        &["BAAC\nBAAC\nDEEF\nDGHF\nI..J\n".into()],
        first_lines,
    );
    let starts = ["a1", "b1", "c3", "d4", "b3", "d1"].map(|start| format!("8 8 {start}\n"));
    row("knights-tour 8x8", "run knights-tour", &starts, |runs| {
        format!("{} moves", runs[0].output.split_whitespace().count())
    });
    row("pegs, solve", "run pegs", &pegs, first_lines);
    row("pegs, count all, 1 thread", "count pegs --threads 1", &pegs, total);
    row("pegs, count all, 2 threads", "count pegs --threads 2", &pegs, total);
}

fn logic_puzzles() {
    for (name, spec) in boards::LOGIC {
        let solution = boards::logic(&format!("{name}.out"));
        row(
            &format!("logic, {name}"),
            &format!("run {spec}"),
            &[boards::logic(&format!("{name}.in"))],
            |runs| {
                if runs[0].output.split_whitespace().eq(solution.split_whitespace()) {
                    "right"
                } else {
                    "wrong"
                }
                .into()
            },
        );
    }
    row("logic, 50 queens", "run queens", &["50".into()], |runs| {
        format!("{} queens", runs[0].output.matches('Q').count())
    });
}

/// Each row is for twenty seeds.
fn generating() {
    let room = "sokoban --set rows=7 --set cols=7 --where count(Box)==3 --where cost>=60";
    for (name, request) in [
        ("slimes", "slimes"),
        ("bricks 200x200", "bricks --set n=200"),
        ("dominoes 50x50", "dominoes --set n=50 --set m=50"),
        ("dominoes, 500 cases", "dominoes --set t=500"),
        ("sokoban of 60 moves", room),
        ("rush-hour of 30", "rush-hour --where length>=30"),
        ("sudoku, 26 clues", "sudoku --where count(Digit)<=26"),
        ("slimes won in 2", "slimes --where length==2"),
    ] {
        let name = format!("generate {name}");
        if is_wanted(&name) {
            let runs: Vec<_> = (1..=20)
                .map(|seed| time(&format!("generate {request} --seed {seed}"), ""))
                .collect();
            let found =
                runs.iter().filter(|it| !it.output.is_empty() && it.milliseconds <= 1e4).count();
            report(&name, &runs, &format!("{found} of 20 within 10 s"));
        }
    }
}

/// A spec of 500 lines, with thirty kinds of piece that each have moves, an action and an example.
fn long_spec() -> String {
    let mut spec = String::from(
        "puzzle \"Long\"\ntile Empty \".\" blank\ntile Prey \"*\"\nmark Home\nglyph \"_\" = Empty on Home\n",
    );
    spec += "reaction split after capture of Prey {\n  Empty & (to + orthogonal) & ~Home becomes Prey\n}\ngoal no Prey\n";
    spec += "output { move \"{from.tile} {from.row} {from.col} {to.row} {to.col}\" }\n";
    for (kind, glyph) in ('A'..='Z').chain('a'..='d').enumerate() {
        spec += &format!(
            "\ntile P{kind} \"{glyph}\"\nlook P{kind} blue\nlet near{kind}(cell) = count(P{kind} & cell + around)\n\
             piece P{kind} {{\n  slide orthogonal within {kind} + 1 onto Prey\n  leap symmetric(1, {kind} % 3 + 1) if near{kind}(to) < 2\n}}\n\
             action trade{kind}(from: P{kind}, to: Home & Empty) costs 2 {{\n  if near{kind}(from) == 0 {{ swap from, to }}\n}}\n\
             example \"capture {kind}\" {{\n  input \"{glyph}*\"\n  expect solved\n}}\n# The end of {kind}.\n"
        );
    }
    spec + &"# And so on.\n".repeat(10)
}

/// From a change to its diagnostics, for each key of a line that is typed into the middle of the spec.
fn editing() {
    let (name, spec) = ("lsp, a change in 500 lines", long_spec());
    assert_eq!(spec.lines().count(), 500);
    if !is_wanted(name) {
        return;
    }
    let (folder, (before, after)) =
        (tempfile::tempdir().unwrap(), spec.split_once("tile P15").unwrap());
    let start = |program: &PathBuf| {
        let mut client = client::Client::of(program, folder.path()).introduced();
        client.open("long.rules", &spec);
        assert!(client.diagnostics("long.rules").iter().all(|it| it["severity"] != 1));
        client
    };
    let mut clients = Vec::from_iter(programs().iter().map(start));
    let line =
        "action hide(from: P1, to: Empty) if near1(to) == 0 { move from, to } # out of sight";
    let time = |client: &mut client::Client, typed: usize| {
        let began = Instant::now();
        client.change("long.rules", &format!("{before}{}\ntile P15{after}", &line[..typed]));
        client.receive();
        Timing { milliseconds: began.elapsed().as_secs_f64() * 1e3, ..Timing::default() }
    };
    let runs = (0..=line.len()).map(|typed| {
        median((0..5).map(|_| clients.iter_mut().map(|it| time(it, typed)).collect()).collect())
    });
    report(name, &runs.collect::<Vec<_>>(), &format!("{} changes", line.len() + 1));
}

fn main() {
    println!("{:34} {:>9} {:>9} {:>6}", "", "mean ms", "worst ms", "MB");
    founding_problems(&mut Rng::with_seed(1));
    variants(&mut Rng::with_seed(2));
    classics();
    logic_puzzles();
    generating();
    editing();
}
