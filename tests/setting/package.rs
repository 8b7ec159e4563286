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
    let mut command = Command::new(folder.path().join(format!("p/{program}/qimen/run")));
    command.args(arguments).current_dir(folder.path());
    Run::of(command.stdin(File::open(folder.path().join(input)).unwrap()))
}

#[test]
fn a_package_has_tests_of_each_kind_which_its_own_programs_accept() {
    let folder = Folder::new();
    folder.qimen("package dominoes -o p --effort 40").success();
    let secrets = inputs(&folder, "secret");
    let named = |kind: &str| secrets.iter().filter(|it| it.0[3..] == *kind).collect::<Vec<_>>();
    for (kind, place, value) in [("max-t", 0, "500"), ("max-n", 1, "50"), ("min-m", 2, "1")] {
        assert_eq!(named(kind)[0].1.split_whitespace().nth(place), Some(value), "{kind}");
    }
    assert_eq!(["small", "large", "impossible", "hardest"].map(|it| named(it).len()), [4, 3, 3, 1]);
    assert_eq!(inputs(&folder, "sample").values().next().unwrap(), "1\n1 6\n.#..#.\n#.##.#\n");
    for name in secrets.keys() {
        let [input, answer] = ["in", "ans"].map(|it| format!("p/data/secret/{name}.{it}"));
        assert_eq!(call(&folder, "input_validators", &[], &input).status, 42);
        assert_eq!(
            call(&folder, "submissions/accepted", &[], &input).success(),
            folder.read(&answer)
        );
        assert_eq!(call(&folder, "output_validators", &[&input, &answer, "."], &answer).status, 42);
        assert!(!name.contains("impossible") || folder.read(&answer).lines().all(|it| it == "-1"));
    }
}

#[test]
fn a_package_stands_alone_with_its_bases_and_settings() {
    let folder = Folder::of(&[("a/base.rules", BASE), ("b/mine.rules", VARIANT)]);
    let run = folder.qimen("package b/mine.rules -o p --set widest=9 --effort 40");
    assert!(run.stderr.contains("`too wide` is no sample"), "{}", run.stderr);
    assert!(!run.stderr.contains("min-n"), "{}", run.stderr);
    run.success();
    ["a", "b"].iter().for_each(|it| fs::remove_dir_all(folder.path().join(it)).unwrap());
    assert_eq!(Vec::from_iter(inputs(&folder, "sample").into_keys()), ["01-two-cells"]);
    for (input, status) in [("9\n_________\n", 42), ("10\n__________\n", 43)] {
        folder.write("in", input);
        assert_eq!(call(&folder, "input_validators", &[], "in").status, status);
    }
    insta::assert_snapshot!(
        folder.read("p/problem.yaml") + &folder.read("p/problem_statement/problem.en.tex")
    );
    assert!(
        fs::read(folder.path().join("p/problem_statement/board.pdf")).unwrap().starts_with(b"%PDF")
    );
}

#[test]
fn under_optimal_the_checker_and_the_statement_want_a_cheapest_plan() {
    let folder = Folder::of(&[("in", "1\n3\nS01\n010\n00F\n")]);
    folder.write("best", folder.qimen("run bricks in --optimal").success());
    folder.write("longer", "2\n3 2\n2 3\n");
    folder.qimen("verify bricks in longer").success();
    folder.qimen("package bricks -o p --optimal --effort 20 --set t=1 --set n=4").success();
    let status = |answer| call(&folder, "output_validators", &["in", "best", "."], answer).status;
    assert_eq!([status("best"), status("longer")], [42, 43]);
    assert!(folder.read("p/problem_statement/problem.en.tex").contains("Only a cheapest plan"));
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
    let run = folder.qimen("package a.rules --effort 300 -o walk");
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
        let run =
            folder.qimen(&format!("package b.rules --effort 5 -o p{}", bound.replace(' ', "")));
        assert!(!run.stderr.contains("upper bound"), "{bound}: {run:?}");
    }
}
