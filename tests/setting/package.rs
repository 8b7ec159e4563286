use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Command;

use crate::program::{Folder, Run};
use crate::project::project_files;

const BASE: &str = r#"
puzzle "50% of $x_1 & \\input{/etc/passwd} #: \"y\""
const widest = 4
board 1 by n
tile Off "_" blank
tile On  "%"
action flip along right { Off Off -> On On }
goal no Off
input {
  read n
  require 1 <= n <= widest
  grid
}
"#;

const VARIANT: &str = r#"
extends "../a/base"
example "../two cells" {
  input "2 __"
  expect solved in 1
}
example "too wide" {
  input "12 ____________"
  expect solved in 6
}
"#;

/// The inputs of a group of tests, by name.
fn inputs(folder: &Folder, group: &str) -> BTreeMap<String, String> {
    let paths = project_files(folder.path().join("p/data").join(group), "in").into_iter();
    paths
        .map(|it| {
            (it.file_stem().unwrap().to_str().unwrap().into(), fs::read_to_string(it).unwrap())
        })
        .collect()
}

/// Runs one of the package's programs as a contest system does, with nothing of qimen's on the path.
fn call(folder: &Folder, program: &str, arguments: &[&str], input: &str) -> Run {
    let mut command = Command::new(folder.path().join(format!("p/{program}/run")));
    command.args(arguments).current_dir(folder.path());
    Run::of(command.stdin(File::open(folder.path().join(input)).unwrap()))
}

#[test]
fn a_package_has_tests_of_each_kind_which_its_own_programs_accept() {
    let folder = Folder::new();
    folder.qimen("package dominoes -o p --effort 40 --seed 1 --for kattis-legacy").success();
    let secrets = inputs(&folder, "secret");
    let named = |kind: &str| secrets.iter().filter(|it| it.0[3..] == *kind).collect::<Vec<_>>();
    for (kind, place, value) in [("max-t", 0, "500"), ("max-n", 1, "50"), ("min-m", 2, "1")] {
        assert_eq!(named(kind)[0].1.split_whitespace().nth(place), Some(value), "{kind}");
    }
    assert_eq!(
        ["small", "large", "large-snake", "impossible", "hardest"].map(|it| named(it).len()),
        [3, 2, 1, 3, 1]
    );
    assert_eq!(inputs(&folder, "sample").values().next().unwrap(), "1\n1 6\n.#..#.\n#.##.#\n");
    for name in secrets.keys() {
        let [input, answer] = ["in", "ans"].map(|it| format!("p/data/secret/{name}.{it}"));
        assert_eq!(call(&folder, "input_validators/qimen", &[], &input).status, 42);
        assert_eq!(
            call(&folder, "submissions/accepted/qimen", &[], &input).success(),
            folder.read(&answer)
        );
        assert_eq!(
            call(&folder, "output_validators/qimen", &[&input, &answer, "."], &answer).status,
            42
        );
        assert!(!name.contains("impossible") || folder.read(&answer).lines().all(|it| it == "-1"));
    }
}

#[test]
fn a_package_stands_alone_with_its_bases_and_settings() {
    let folder = Folder::of(&[("a/base.rules", BASE), ("b/mine.rules", VARIANT)]);
    let run = folder.qimen("package b/mine.rules -o p --set widest=9 --effort 40 --seed 1");
    assert!(run.stderr.contains("`too wide` is no sample"), "{}", run.stderr);
    assert!(
        !run.stdout.lines().any(|it| it.contains("no input") && it.contains("min-n")),
        "{}",
        run.stdout
    );
    run.success();
    ["a", "b"].iter().for_each(|it| fs::remove_dir_all(folder.path().join(it)).unwrap());
    assert_eq!(Vec::from_iter(inputs(&folder, "sample").into_keys()), ["01-two-cells"]);
    for (input, status) in [("9\n_________\n", 42), ("10\n__________\n", 43)] {
        folder.write("in", input);
        assert_eq!(call(&folder, "input_validators/qimen", &[], "in").status, status);
    }
    insta::assert_snapshot!(
        folder.read("p/problem.yaml") + &folder.read("p/statement/problem.en.tex")
    );
    assert!(fs::read(folder.path().join("p/statement/board.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn under_optimal_the_checker_and_the_statement_want_a_cheapest_plan() {
    let folder = Folder::of(&[("in", "1\n3\nS01\n010\n00F\n")]);
    folder.write("best", folder.qimen("run bricks in --optimal").success());
    folder.write("longer", "2\n3 2\n2 3\n");
    folder.qimen("verify bricks in longer").success();
    folder
        .qimen("package bricks -o p --optimal --seed 1 --effort 20 --set t=1 --set n=4")
        .success();
    let status = |answer| call(&folder, "output_validator", &["in", "best", "."], answer).status;
    assert_eq!([status("best"), status("longer")], [42, 43]);
    assert!(folder.read("p/statement/problem.en.tex").contains("the fewest moves"));
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing() {
    let folder = Folder::of(&[("p/notes", "mine"), ("file", "mine")]);
    for name in ["p", "file"] {
        assert!(
            folder.qimen(&format!("package maze -o {name}")).mistake().contains("already exists")
        );
    }
    assert_eq!(fs::read_dir(folder.path().join("p")).unwrap().count(), 1);
    assert_eq!(folder.asking("package maze -o q", &["count(Wall) < 0"]).status, 3);
    assert!(!folder.path().join("q").exists());
}

#[test]
fn what_the_input_places_is_in_no_grid_and_a_missing_bound_is_told() {
    let spec = r##"
        board h by w
        tile Ground "." blank; tile Wall "#"; tile Me "@"; mark Exit; glyph "x" = Ground on Exit
        piece Me { leap orthogonal }
        goal all Me on Exit
        optimal
        input { read h, w; require 2 <= h <= 6; grid; at(1, 1) becomes Me; at(h, w) becomes Exit }
    "##;
    let folder = Folder::of(&[("a.rules", spec)]);
    let run = folder.qimen("package a.rules --effort 30 --seed 1 -o walk");
    assert!(
        run.status == 0 && run.stderr.contains("`w` an upper bound") && !run.stderr.contains("`h`"),
        "{run:?}"
    );
    let tests = crate::project::project_files(folder.path().join("walk/data"), "in");
    assert!(tests.len() > 8);
    for test in tests {
        assert!(!std::fs::read_to_string(&test).unwrap().contains(['@', 'x']), "{test:?}");
    }
    for bound in ["h * w <= 30", "cols <= 5", "w <= h", "w == 3"] {
        folder.write("b.rules", spec.replace("grid;", &format!("grid; require {bound};")));
        let run = folder
            .qimen(&format!("package b.rules --effort 5 --seed 1 -o p{}", bound.replace(' ', "")));
        assert!(!run.stderr.contains("upper bound"), "{bound}: {run:?}");
    }
}

/// Lamps in a row, of which a press switches two neighbours.
const LAMPS: &str = r#"
    ## Put out <all> the lamps. 熄灯。
    puzzle "Lamps"
    board 1 by n
    tile Off "0"; tile On "1"; tile Spare "?"
    # The secret is parity.
    ## A press switches a lamp and the one to its right.
    action press(c: cells) if c.col < n { c | c + right cycles Off, On }
    goal no On
    optimal
    input { read n; require 2 <= n <= 9; grid; require no Spare }
    output { solved "{length}"; impossible "-1" }
    example "apart" { input "4 1001"; expect solved in 3 }
"#;

/// A solution of `LAMPS` that ends with these statements.
fn lamps_solution(ending: &str) -> String {
    format!(
        "#!/bin/sh\nawk 'NR == 2 {{ for (i = 1; i <= length($1); i++) if ((lit += substr($1, i, 1)) % 2) count++\n{ending} }}'\n"
    )
}

const RIGHT: &str = "print lit % 2 ? -1 : count + 0";

fn with_programs(spec: &str, programs: &[(&str, &str)]) -> Folder {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::of(&[("a.rules", spec)]);
    for (name, ending) in programs {
        folder.write(name, lamps_solution(ending));
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder
}

fn files(folder: &Folder, name: &str) -> Vec<String> {
    let root = folder.path().join(name);
    let mut pending = vec![root.clone()];
    let mut names = Vec::new();
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|it| it.unwrap().path())),
            Err(_) => names.push(path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned()),
        }
    }
    names.retain(|it| ![".in", ".ans", ".out"].iter().any(|ending| it.ends_with(ending)));
    names.sort();
    names
}

#[test]
fn each_judge_gets_its_own_files_and_one_answer_needs_no_checker() {
    let folder = Folder::of(&[("a.rules", LAMPS)]);
    let mut all = String::new();
    for judge in ["kattis", "kattis-legacy", "domjudge", "hydro", "plain"] {
        folder
            .qimen(&format!("package a.rules --seed 1 --effort 5 --for {judge} -o {judge}"))
            .success();
        all += &format!("{judge}: {}\n", files(&folder, judge).join(" "));
    }
    let statement = folder.read("hydro/problem.md");
    assert!(
        !statement.contains("secret") && !statement.contains('?') && !statement.contains("cycles")
    );
    assert!(folder.read("domjudge/problem.html").contains("Put out &lt;all&gt; the lamps. 熄灯。"));
    assert_eq!(folder.read("domjudge/domjudge-problem.ini"), "timelimit = 1\n");
    assert_eq!([folder.read("plain/1.in"), folder.read("plain/1.out")], ["4\n1001\n", "3\n"]);
    insta::assert_snapshot!(all + &statement);
}

#[test]
fn hydro_can_run_the_checker_beside_its_extra_files() {
    let folder = Folder::new();
    let run = folder.qimen("package bricks --seed 1 --effort 5 --set n=4 --for hydro -o p");
    assert_eq!(run.status, 0);
    let config = folder.read("p/testdata/config.yaml");
    assert!(config.contains(
        "checker_type: testlib\nchecker: checker.bash\njudge_extra_files: [qimen, problem.rules]"
    ));
    let mut checker = Command::new("bash");
    checker
        .args(["checker.bash", "1.in", "1.out", "1.out"])
        .current_dir(folder.path().join("p/testdata"));
    assert!(Run::of(&mut checker).stderr.starts_with("ok "));
    let plain = folder.qimen("package bricks --seed 1 --effort 5 --set n=4 --for plain -o q.zip");
    assert!(plain.stdout.contains("the judge needs a checker"));
    assert!(fs::read(folder.path().join("q.zip")).unwrap().starts_with(b"PK"));
}

#[test]
fn a_seed_is_new_unless_it_is_given() {
    let folder = Folder::of(&[("a.rules", LAMPS)]);
    let uuid = |name: &str, seed: &str| {
        let run = folder.qimen(&format!("package a.rules --effort 5 -o {name} {seed}"));
        let metadata = folder.read(&format!("{name}/problem.yaml"));
        (metadata.lines().find(|it| it.starts_with("uuid")).unwrap().to_owned(), run.stderr)
    };
    let (first, told) = uuid("p", "");
    assert_ne!(first, uuid("q", "").0);
    assert_eq!(first, uuid("r", &format!("--threads 1 {}", told.trim())).0);
}

#[test]
fn the_tests_catch_slips_that_they_were_not_shown() {
    let spec = r#"
        board h by w
        tile Ground "." blank; tile Wall "x"; tile Me "@"
        var jumps in 0..k = 0
        piece Me { leap orthogonal }
        action jump(p: Me, d: orthogonal) if p + d * 2 is Ground { move p, p + d * 2; jumps = jumps + 1 }
        goal at(h, w) is Me; optimal
        input {
          read h, w, k; require 1 <= h <= 7 and 1 <= w <= 7 and 0 <= k <= 4
          grid; require no Me and at(1, 1) is Ground; at(1, 1) becomes Me
        }
        output { solved "{length}"; impossible "-1" }"#;
    let folder = Folder::of(&[("a.rules", spec)]);
    folder.qimen("package a.rules --seed 1 --effort 300 -o p").success();
    let secrets = inputs(&folder, "secret");
    for (right, wrong) in [
        ("leap orthogonal", "leap right | down"),
        ("d: orthogonal", "d: right | left | up"),
        ("0..k", "0..k + 1"),
        ("0..k", "0..min(k, 2)"),
        ("p + d * 2 is Ground", "p + d * 2 is Ground and p + d is Wall"),
    ] {
        folder.write("b.rules", spec.replace(right, wrong));
        let fails = |name: &String| {
            let answer = folder.qimen(&format!("run b.rules p/data/secret/{name}.in")).success();
            answer != folder.read(&format!("p/data/secret/{name}.ans"))
        };
        assert!(secrets.keys().any(fails), "{wrong}");
    }
}

#[test]
fn a_wrong_solution_gets_a_test_of_its_own_and_an_added_test_is_kept() {
    let odd = format!("if ($1 == \"0110110\") count++\n{RIGHT}");
    let folder = with_programs(LAMPS, &[("right", RIGHT), ("odd", &odd)]);
    folder.write("mine.txt", "\u{feff}5\r\n11011 \r\n");
    let command =
        "package a.rules --seed 1 --effort 2 --solution right --add mine.txt --wrong odd -o p";
    let report = folder.qimen(command).success();
    assert!(report.contains("`odd` fails on") && report.contains("took `right`"), "{report}");
    let secrets = inputs(&folder, "secret");
    assert!(secrets.values().any(|it| it == "7\n0110110\n"));
    assert!(secrets.iter().any(|(name, text)| name.ends_with("own-mine") && text == "5\n11011\n"));
}

#[test]
fn a_fault_in_what_the_setter_gives_leaves_no_package() {
    let programs = [
        ("right", RIGHT),
        ("lax", "print count + 0"),
        ("crash", "exit 3"),
        ("hang", "while (1) count++"),
    ];
    let folder = with_programs(LAMPS, &programs);
    folder.write("long.txt", "10\n0000000000\n");
    for (options, status, words) in [
        ("--solution lax", 1, "the solution `lax` fails"),
        ("--solution crash", 1, "crash: the program ended"),
        ("--solution hang --time-limit 0.3", 1, "time-out"),
        ("--solution absent.cpp", 2, "cannot read `absent.cpp`"),
        ("--wrong right", 1, "`right` passes every test"),
        ("--add long.txt", 1, "n <= 9"),
    ] {
        let run = folder
            .qimen(&format!("package a.rules --seed 1 --effort 2 --where n<=4 -o p {options}"));
        assert!(run.status == status && run.stderr.contains(words), "{options}: {run:?}");
        assert!(!folder.path().join("p").exists());
    }
}

#[test]
fn long_plans_are_reached_on_a_large_board() {
    let spec = r##"
        board h by w
        tile Floor "." blank; tile Wall "#"; tile Me "S"; mark Exit; glyph "E" = Floor on Exit
        piece Me { leap orthogonal }
        goal all Me on Exit; optimal
        input { read h, w; require 2 <= h <= 30 and 2 <= w <= 30; grid; require count(Me) == 1 and count(Exit) == 1 }
        output { solved "{length}"; impossible "-1" }"##;
    let folder = Folder::of(&[("a.rules", spec)]);
    let length = |input: &str| {
        folder.qimen(&format!("run a.rules {input}")).success().trim().parse::<i64>().unwrap()
    };
    folder.write(
        "in",
        folder
            .qimen("generate a.rules --seed 1 --set h=30 --set w=30 --where length>=300")
            .success(),
    );
    assert!(length("in") >= 300);
    folder.qimen("package a.rules --seed 1 --effort 30 -o p").success();
    let hardest = inputs(&folder, "secret").into_keys().find(|it| it.ends_with("hardest")).unwrap();
    assert!(length(&format!("p/data/secret/{hardest}.in")) >= 300);
}

#[test]
fn a_large_impossible_test_that_is_not_found_is_reported() {
    let spec = r#"board 1 by n; tile Off "." blank; tile On "o"
action light(cell: Off) if n > 2 { cell becomes On }
goal some On
input { read n; require 1 <= n <= 40; grid }"#;
    let report = Folder::of(&[("a.rules", spec)])
        .qimen("package a.rules -o p --seed 1 --effort 20")
        .success();
    let warning = report.lines().find(|it| it.contains("no input was found")).expect(&report);
    assert!(warning.contains("large impossible") && !warning.contains("small"), "{report}");
}
