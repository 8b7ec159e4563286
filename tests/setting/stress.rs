use crate::program::{Folder, PROGRAM, Run};

/// It takes every board for solvable.
const DOMINOES_WITHOUT_PARITY: &str = r#"
$QIMEN run dominoes | sed 's/^-1$/0/'
"#;

const SLIMES_WITH_TWO_PIECES: &str = r#"
board=$(cat)
answer=$(echo "$board" | $QIMEN run slimes)
pieces=$(echo "$board" | tr -cd CM | wc -c)
if [ "$answer" = WuJie ] && [ $pieces -ge 2 ]; then echo YouJie 0; else echo "$answer"; fi
"#;

const BRICKS_BY_THE_CORNERS: &str = r#"
awk 'function wrong(want,  k, count) {
  list = ""
  for (k = 1; k <= 4; k++)
    if (substr(row[r[k]], c[k], 1) != substr(want, k, 1)) { count++; list = list " " r[k] " " c[k] }
  return count + 0
}
NR == 1 { next }
!n { n = $1; read = 0; next }
{ row[++read] = $1 }
read == n {
  split("1 2 " n " " n - 1, r); split("2 1 " n - 1 " " n, c)
  count = wrong("0011"); if (count > 2) count = wrong("1100")
  print count list; n = 0
}'
"#;

fn stress(folder: &Folder, options: &str, script: &str) -> Run {
    folder.write("program.sh", script);
    Run::of(folder.command(&format!("stress {options} -- sh program.sh")).env("QIMEN", PROGRAM))
}

/// The input that is printed and the last line of the reason.
#[track_caller]
fn fault(options: &str, script: &str) -> (String, String) {
    let folder = Folder::new();
    let run = stress(&folder, options, script);
    assert_eq!(run.status, 1, "{}", run.stderr);
    folder.write("in", &run.stdout);
    folder.qimen(&format!("validate {} in", options.split(' ').next().unwrap())).success();
    (run.stdout, run.stderr.lines().last().unwrap().into())
}

#[test]
fn a_program_that_ignores_parity_fails_on_one_cell() {
    let (input, reason) = fault("dominoes", DOMINOES_WITHOUT_PARITY);
    assert!(["1\n1 1\n.\n#\n", "1\n1 1\n#\n.\n"].contains(&input.as_str()), "{input}");
    assert!(reason.starts_with("wrong answer: case 1: the goal"), "{reason}");
}

#[test]
fn a_program_that_trusts_two_pieces_fails_on_one_slime() {
    let run = stress(&Folder::new(), "slimes", SLIMES_WITH_TWO_PIECES);
    let left: String = run.stdout.matches(char::is_alphabetic).collect();
    assert_eq!((run.status, left.len(), left.matches('S').count()), (1, 3, 1), "{}", run.stdout);
    assert!(run.stderr.contains("[S]"), "{}", run.stderr);
}

#[test]
fn a_program_that_looks_at_the_corners_is_right_but_not_optimal() {
    let right = stress(&Folder::new(), "bricks --tests 20", BRICKS_BY_THE_CORNERS);
    assert_eq!(
        (right.status, &*right.stdout, &*right.stderr),
        (0, "", "No fault was found in 20 tests.\n")
    );
    let (input, reason) = fault("bricks --optimal", BRICKS_BY_THE_CORNERS);
    assert!(input.starts_with("1\n3\n") && reason.contains("another costs"), "{input}{reason}");
}

#[test]
fn a_fault_on_large_inputs_is_shrunk_to_where_it_starts() {
    let script = "tee in | $QIMEN run bricks; [ $(sed -n 2p in) -lt 30 ]";
    let (input, reason) = fault("bricks --tests 40 --set t=1", script);
    assert!(input.starts_with("1\n30\n") && !input[2..].contains('1'), "{input}");
    assert!(reason.starts_with("crash"), "{reason}");
}

#[test]
fn each_way_to_fail_is_named() {
    for (script, expected) in [
        ("exit 7", "crash: the program ended with exit status: 7"),
        ("kill -KILL $$", "crash: the program ended with signal: 9 (SIGKILL)"),
        ("echo maybe", "malformed answer"),
        ("printf '\\377\\376\\0'", "malformed answer"),
        ("yes", "too much output"),
        ("yes >&2", "too much output"),
    ] {
        let (input, reason) = fault("maze --time-limit 0", script);
        assert!(input.len() == 7 || input.len() == 8, "{input}");
        assert!(reason.starts_with(expected), "{script}: {reason}");
    }
}

#[test]
fn what_a_program_says_cannot_steer_the_terminal() {
    let run = stress(&Folder::new(), "maze", "printf 'a\\033]0;title\\007b' >&2; exit 1");
    assert!(run.stderr.contains("a ]0;title b"), "{:?}", run.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_left_running() {
    let start = "sleep 600 & echo $! >> pids; setsid sleep 600 & echo $! >> pids";
    for (options, end, status) in
        [("--tests 3", "$QIMEN run maze", 0), ("--time-limit 0.5", "wait", 1)]
    {
        let folder = Folder::new();
        let run = stress(&folder, &format!("maze {options}"), &format!("{start}; {end}"));
        assert_eq!(
            (run.status, run.stderr.contains("time-out")),
            (status, status == 1),
            "{}",
            run.stderr
        );
        let is_alive = |pid: &str| std::path::Path::new("/proc").join(pid).exists();
        assert!(!folder.read("pids").lines().any(is_alive));
    }
}

#[test]
fn no_shell_reads_the_command() {
    let folder = Folder::new();
    let run = Run::of(folder.command("stress maze --").arg("echo NO > file"));
    assert!(run.status == 2 && run.stderr.starts_with("cannot start `echo NO > file`"), "{run:?}");
    assert!(!folder.path().join("file").exists());
}

#[test]
fn inputs_differ_and_grow_and_have_both_verdicts() {
    let folder = Folder::new();
    let script = "tee in | $QIMEN run dominoes | tee -a answers; tr '\\n' ' ' < in >> inputs; echo >> inputs";
    stress(&folder, "dominoes --tests 40 --set t=1", script).success();
    let (inputs, answers) = (folder.read("inputs"), folder.read("answers"));
    let lengths: Vec<_> = inputs.lines().map(str::len).collect();
    assert_eq!(inputs.lines().collect::<std::collections::HashSet<_>>().len(), 40);
    assert!(lengths[0] < 30 && lengths.iter().any(|&it| it > 1000), "{lengths:?}");
    assert!((10..=20).contains(&answers.lines().filter(|it| *it == "-1").count()));
}
