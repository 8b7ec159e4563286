use crate::program::Folder;

use super::on;

const CRAM: &str = r##"puzzle "Cram"
    board h by w; players First, Second
    tile Empty "." blank; tile Taken "#"
    action place along right | down { Empty Empty -> Taken Taken }
    lose stuck
    input { read h, w; require 1 <= h <= 4 and 1 <= w <= 4; grid }
    output { won "First"; lost "Second" }
    example "one place" { input "1 2 .."; expect output "First" }"##;

#[test]
fn a_generated_problem_has_one_key_and_no_quicker_one() {
    let folder = Folder::of(&[("like", "4k3/pp3r2/8/8/3B4/2N5/1Q3P2/4K2R w K -\n")]);
    let problem = folder.qimen("generate chess --ask #2 --like like --seed 1").success();
    assert!(problem.ends_with(" w - - #2\n"), "{problem}");
    assert_eq!(on("chess", problem.trim(), "run --all").success().lines().count(), 1);
    assert_eq!(on("chess", problem.trim(), "run --ask #1").success(), "impossible\n");
    on("chess", problem.trim(), "validate").success();
}

#[test]
fn generated_moves_are_legal() {
    let moves = Folder::new().qimen("generate connect-four --seed 3 --where solvable").success();
    assert_eq!(on("connect-four", moves.trim(), "run").success().lines().next(), Some("won"));
}

#[cfg(unix)]
#[test]
fn stress_finds_a_game_that_a_program_gets_wrong() {
    let folder = Folder::of(&[("cram.rules", CRAM)]);
    for (claim, truth) in [("First", "Second\n"), ("Second", "First\n")] {
        let run = folder.qimen(&format!("stress cram.rules -- echo {claim}"));
        assert_eq!(run.status, 1, "{}", run.stderr);
        assert_eq!(on(CRAM, run.stdout.trim(), "run").success(), truth);
    }
}

#[test]
fn a_package_has_games_that_each_player_wins() {
    let folder = Folder::of(&[("cram.rules", CRAM)]);
    folder.qimen("package cram.rules -o cram --seed 1 --effort 20").success();
    let files = std::fs::read_dir(folder.path().join("cram/data/secret"))
        .unwrap()
        .map(|it| it.unwrap().path());
    let answers: Vec<_> = files
        .filter(|it| it.extension().unwrap() == "ans")
        .map(|it| std::fs::read_to_string(it).unwrap())
        .collect();
    for winner in ["First\n", "Second\n"] {
        assert!(answers.iter().filter(|it| *it == winner).count() > 2, "{answers:?}");
    }
}

#[test]
fn the_report_of_a_package_calls_a_lost_game_lost() {
    let spec = CRAM.replace("read h, w; require 1 <= h <= 4 and 1 <= w <= 4; grid", "read t; require 1 <= t <= 9; cases t { read h, w; require 1 <= h <= 3 and 1 <= w <= 3; grid }").replace("1 2 ..", "1 1 2 ..");
    let report = Folder::of(&[("a.rules", &spec)])
        .qimen("package a.rules -o p --seed 1 --effort 5")
        .success();
    assert!(report.contains(" lost\n") && !report.contains("impossible"), "{report}");
}
