use crate::program::Folder;

const ROOM: &str = "#######\n#     #\n# $#. #\n# $ . #\n#@    #\n#######\n";

fn count(text: &str, glyphs: &str) -> usize {
    text.chars().filter(|&it| glyphs.contains(it)).count()
}

#[test]
fn a_seed_settles_the_input_whatever_the_threads() {
    let folder = Folder::new();
    for (spec, conditions) in
        [("sokoban", &["length >= 25"][..]), ("hitori", &[]), ("dominoes", &[])]
    {
        let input = |options| folder.generated(spec, options, conditions);
        let first = input("--seed 5 --threads 1");
        assert_eq!(first, input("--seed 5 --threads 3"));
        assert_ne!(first, input("--seed 6"));
    }
}

#[test]
fn a_seed_that_was_not_given_is_told() {
    let run = Folder::new().qimen("generate maze");
    assert_eq!(Folder::new().qimen(&format!("generate maze {}", run.stderr)).success(), run.stdout);
}

#[test]
fn a_room_of_a_given_size_needs_a_long_plan() {
    let folder = Folder::new();
    let conditions = ["count(Box) == 3", "cost >= 60"];
    let room = folder.generated("sokoban", "--seed 1 --set rows=7 --set cols=7", &conditions);
    assert_eq!(room.trim_end().lines().map(str::len).collect::<Vec<_>>(), [7; 7]);
    assert_eq!(count(&room, "$*"), 3);
    assert!(folder.cheapest("sokoban")["cost"].as_u64().unwrap() >= 60);
}

#[test]
fn conditions_on_the_verdict_hold() {
    let folder = Folder::new();
    folder.generated("rush-hour", "--seed 1", &["length >= 16"]);
    assert!(folder.cheapest("rush-hour")["length"].as_u64().unwrap() >= 16);
    folder.generated("maze", "--seed 1", &["length == 11", "solutions == 1"]);
    assert_eq!(folder.cheapest("maze")["length"], 11);
    assert_eq!(folder.qimen("run maze in --all --json").success().lines().count(), 1);
    folder.generated("slimes", "--seed 1", &["not solvable"]);
    assert_eq!(folder.cheapest("slimes")["verdict"], "impossible");
}

#[test]
fn a_sudoku_has_one_solution_and_few_clues() {
    let sudoku = Folder::new().generated("sudoku", "--seed 1", &["count(Digit) <= 26"]);
    assert!((17..=26).contains(&count(&sudoku, "123456789")), "{sudoku}");
}

#[test]
fn like_keeps_the_scenery_and_the_number_of_each_tile() {
    let folder = Folder::of(&[("room", ROOM)]);
    let walls = |text: &str| text.trim_end().replace(|it| !"#\n".contains(it), " ");
    for seed in 1..=4 {
        let room =
            folder.generated("sokoban", &format!("--like room --seed {seed}"), &["solvable"]);
        assert_eq!(walls(&room), walls(ROOM));
        assert_eq!(["$*", ".*+", "@+"].map(|it| count(&room, it)), [2, 2, 1]);
    }
}

#[test]
fn more_effort_finds_a_harder_input() {
    let folder = Folder::of(&[("room", ROOM)]);
    let [brief, long] = [8, 400].map(|effort| {
        folder.generated(
            "sokoban",
            &format!("--like room --seed 1 --hardest --effort {effort}"),
            &[],
        );
        folder.cheapest("sokoban")["length"].as_u64().unwrap()
    });
    assert!(brief < long, "{brief} {long}");
}

#[test]
fn count_writes_different_inputs_with_right_answers_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.qimen("generate maze --seed 1 --count 3 -o tests").success();
    let inputs = [1, 2, 3].map(|it| {
        folder.qimen(&format!("verify maze tests/0{it}.in tests/0{it}.ans")).success();
        folder.read(&format!("tests/0{it}.in"))
    });
    assert!(inputs[0] != inputs[1] && inputs[1] != inputs[2] && inputs[0] != inputs[2]);
    let again = folder.qimen("generate maze --seed 2 --count 3 -o tests").mistake();
    assert!(again.contains("01.in already exists"), "{again}");
    assert_eq!(folder.read("tests/01.in"), inputs[0]);
}

#[test]
fn the_condition_that_fails_most_is_named() {
    for (options, conditions, named) in [
        ("bricks --effort 50", &["n <= 5", "length >= 3"][..], "`length >= 3`"),
        ("bricks --set n=2", &[], "n"),
        ("slimes", &["count(Rook) >= 1", "count(Slime) > 90"], "`count(Slime) > 90`"),
    ] {
        let run = Folder::new().asking(&format!("generate {options} --seed 1"), conditions);
        assert_eq!((run.status, run.stdout.as_str()), (3, ""), "{options}");
        let line = run.stderr.lines().find(|it| it.contains("most often")).unwrap();
        assert!(line.rsplit(": ").next().unwrap().contains(named), "{line}");
    }
}

#[test]
fn mistakes_in_the_options_are_pointed_at() {
    let folder = Folder::of(&[("bad", "2 2\nA?\n.B\n")]);
    for (options, condition, expected) in [
        ("", "lenght > 3", "did you mean `length`?"),
        ("", "length >", "--where"),
        ("", "count(Wall)", "--where"),
        ("--set q=3", "solvable", "--set"),
        ("--like bad", "solvable", "bad:2:2"),
    ] {
        let error =
            folder.asking(&format!("generate maze --seed 1 {options}"), &[condition]).mistake();
        assert!(error.contains(expected), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far() {
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    // It may come before there is any input, so it is tried ever later.
    let run = (0..7).find_map(|doublings| {
        let mut command = folder.command("generate maze --seed 1 --hardest --effort 4000000000");
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300 << doublings));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        Some(child.wait_with_output().unwrap()).filter(|it| !it.stdout.is_empty())
    });
    let run = run.unwrap();
    assert_eq!(run.status.code(), Some(130));
    folder.write("in", run.stdout);
    assert_eq!(folder.cheapest("maze")["verdict"], "solved");
}

#[test]
fn spaces_at_the_ends_of_lines_do_not_matter_to_like() {
    let folder = Folder::of(&[("room", ROOM), ("spaced", &ROOM.replace('\n', "  \n"))]);
    let [plain, spaced] = ["room", "spaced"]
        .map(|it| folder.generated("sokoban", &format!("--like {it} --seed 1"), &[]));
    assert_eq!(plain, spaced);
}

#[test]
fn work_may_run_out_before_a_board_of_numbers_is_read() {
    let rules = "board 4 by 4; tile Number 1..16
        action turn(c: cells & ~row(4) & ~column(4)) {
          swap c, c + down; swap c + down, c + down + right; swap c + down + right, c + right
        }
        goal all c in cells: c.value == (c.row - 1) * 4 + c.col
        input { grid spaced }";
    let run = Folder::of(&[("turn.rules", rules)])
        .qimen("generate turn.rules --hardest --effort 8 --seed 1");
    assert!([0, 3].contains(&run.status), "{}", run.stderr);
}
