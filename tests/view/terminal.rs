//! `play` on a pseudo-terminal, between two readings of that terminal's settings.

use std::io::{Read, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use pty_process::blocking::{self, Pty};

use crate::program::{Folder, PROGRAM};

const SCRIPT: &str =
    r#"stty -g > before; sh -c 'echo $$ > pid; exec "$0" play "$1"' "$0" "$1"; stty -g > after"#;

struct Sitting {
    folder: Folder,
    terminal: Pty,
    shell: Child,
}

impl Sitting {
    fn start(spec: &str, files: &[(&str, &str)]) -> Self {
        Self::run(SCRIPT, spec, files)
    }

    fn run(script: &str, spec: &str, files: &[(&str, &str)]) -> Self {
        let mut sitting = Self::spawn(script, spec, files);
        sitting.wait_for("q quit");
        sitting
    }

    fn spawn(script: &str, spec: &str, files: &[(&str, &str)]) -> Self {
        let (folder, (terminal, device)) = (Folder::of(files), blocking::open().unwrap());
        terminal.resize(pty_process::Size::new(24, 100)).unwrap();
        let command = blocking::Command::new("sh").args(["-c", script, PROGRAM, spec]);
        let shell = command.current_dir(folder.path()).env("NO_COLOR", "1").spawn(device).unwrap();
        Self { folder, terminal, shell }
    }

    /// Fails if the program ends first.
    fn wait_for(&mut self, text: &str) {
        let (mut shown, mut byte) = (Vec::new(), [0]);
        while !shown.ends_with(text.as_bytes()) {
            let read = self.terminal.read_exact(&mut byte);
            assert!(read.is_ok(), "no {text:?} in {}", String::from_utf8_lossy(&shown));
            shown.extend(byte);
        }
    }

    fn press(&mut self, keys: &str) {
        self.terminal.write_all(keys.as_bytes()).unwrap();
    }

    fn assert_restored(mut self) {
        // The mouse is let go, the cursor shown, and the first screen brought back.
        ["\x1b[?1000l", "\x1b[?25h", "\x1b[?1049l"]
            .into_iter()
            .for_each(|code| self.wait_for(code));
        assert!(self.shell.wait().unwrap().success());
        assert_eq!(self.folder.read("before"), self.folder.read("after"));
    }
}

fn signal(folder: &Folder, name: &str) {
    let kill = format!("kill -{name} {}", folder.read("pid"));
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn the_terminal_is_restored_however_the_game_ends() {
    for keys in ["q", "\x03"] {
        let mut sitting = Sitting::start("sokoban", &[]);
        sitting.press(keys);
        sitting.assert_restored();
    }
    for name in ["TERM", "INT", "HUP"] {
        let sitting = Sitting::start("sokoban", &[]);
        signal(&sitting.folder, name);
        sitting.assert_restored();
    }
}

/// No search of this ends: there are 2^60 positions, and the goal does not compile.
const ENDLESS: &str = r#"
    tile Off "." blank; tile On "o"
    board 6 by 10
    action light(cell: Off) { cell becomes On }
    action dim(cell: On) { cell becomes Off }
    goal count(On) * count(On) == 7
    input { board = dark }
    layout dark "..........  ..........  ..........  ..........  ..........  .........."
"#;

/// Keys that leave the game waiting, solving, and in the middle of an escape sequence.
const STATES: [(&str, &str); 3] = [("", ""), ("h", "Thinking"), ("?\x1b[", "undo")];

fn endless(script: &str, (keys, sign): (&str, &str)) -> Sitting {
    let mut sitting = Sitting::run(script, "endless.rules", &[("endless.rules", ENDLESS)]);
    sitting.press(keys);
    sitting.wait_for(sign);
    sitting
}

#[test]
fn a_signal_ends_the_game_whatever_it_is_doing() {
    for state in STATES {
        let sitting = endless(SCRIPT, state);
        signal(&sitting.folder, "TERM");
        sitting.assert_restored();
    }
}

#[test]
fn the_game_ends_with_its_terminal() {
    // The hang-up's signal goes to the first process alone, which in the second script ignores it.
    let leader = r#"echo $$ > pid; exec "$0" play "$1" --time-limit 0"#;
    let child =
        r#"trap '' HUP; sh -c 'echo $$ > pid; exec "$0" play "$1" --time-limit 0' "$0" "$1"; :"#;
    for (script, state) in [leader, child].into_iter().flat_map(|it| STATES.map(|s| (it, s))) {
        let Sitting { folder, terminal, mut shell } = endless(script, state);
        drop(terminal);
        let closed = Instant::now();
        while shell.try_wait().unwrap().is_none() {
            if closed.elapsed() > Duration::from_secs(10) {
                signal(&folder, "KILL");
                panic!("still running after {state:?} in {script}");
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

const STROLL: &str = r#"
    tile Floor "." blank; tile Walker "@"
    layout start "@.."
    piece Walker { leap right }
    goal at(1, 3) is Walker
    input { board = start }
"#;

#[test]
fn a_spec_with_no_input_is_played_saved_and_reloaded() {
    let mut sitting = Sitting::start("stroll.rules", &[("stroll.rules", STROLL)]);
    sitting.press("\x1b[C");
    sitting.wait_for("1 move");
    // Each edit changes the length, since some file systems keep only coarse times.
    sitting.folder.write("stroll.rules", STROLL.replace("is Walker", "is Walkers"));
    sitting.wait_for("unknown name `Walkers`");
    sitting.folder.write("stroll.rules", STROLL.replace("at(1, 3)", "at(1, 2)"));
    sitting.wait_for("Reloaded.");
    sitting.press("w");
    sitting.wait_for("Wrote answer.txt.");
    assert_eq!(sitting.folder.read("answer.txt"), "1\nWalker (1, 1) (1, 2)\n");
    assert!(sitting.folder.qimen("render stroll.rules -o -").success().contains("1 / 1"));
    sitting.press("q");
    sitting.assert_restored();
}

#[test]
fn moves_are_never_saved_over_another_kind_of_file() {
    let files = [("in", "1 2 AB"), ("notes", "Dear diary"), ("answer", "YES 1 R")];
    let script = r#""$0" play maze in -o "$1""#;
    Sitting::spawn(script, "notes", &files).wait_for("notes exists, and is not an answer");
    Sitting::run(script, "answer", &files).press("q");
}

#[test]
fn run_says_why_a_case_is_impossible() {
    let mut sitting = Sitting::spawn(r#""$0" run "$1" in > out"#, "maze", &[("in", "1 3 A#B")]);
    sitting.wait_for("case 1 is impossible: ");
    assert_eq!(sitting.folder.read("out"), "NO\n");
}
