//! No mutation of a shipped spec panics, and whatever is said of one points inside its file.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use miette::Diagnostic;
use qimen::{Game, Source, Spec};

use super::workspace::workspace;

const MUTANTS_PER_SPEC: u64 = 120;

const INTRUDERS: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    "\"",
    "\"\"\"",
    "\n",
    "\\",
    "#",
    "//",
    "=",
    "!",
    "&&",
    "“",
    "，",
    "馬",
    "0",
    "-1",
    "9223372036854775807",
    " if ",
    " all ",
    " from ",
    " _ ",
    "\u{1b}",
];

fn specs_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("specs")
}

pub fn shipped_specs() -> impl Iterator<Item = PathBuf> {
    let folders = ["", "classics", "variants"].map(|folder| specs_folder().join(folder));
    let files = folders.into_iter().flat_map(|folder| folder.read_dir().unwrap());
    files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("rules".as_ref()))
}

/// Deletes, swaps, copies or inserts a few words and symbols.
fn mutant(text: &str, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
    let mut pieces: Vec<String> = runs.map(String::from_iter).collect();
    for _ in 0..rng.usize(1..4) {
        let [at, other] = [(); 2].map(|()| rng.usize(..pieces.len()));
        let is_word = |piece: &&String| piece.starts_with(char::is_alphanumeric);
        match rng.u8(..6) {
            0 => pieces[at].clear(),
            1 => pieces.swap(at, other),
            2 => pieces.insert(at, rng.choice(INTRUDERS).unwrap().into()),
            3 => pieces.truncate(at.max(other) + 1),
            // A word for a word mostly parses, and so tries the later stages.
            _ if let Some(word) = pieces[other..].iter().find(is_word).cloned() => {
                pieces[at..]
                    .iter_mut()
                    .filter(|piece| is_word(&&**piece))
                    .take(1)
                    .for_each(|piece| piece.clone_from(&word));
            }
            _ => {}
        }
    }
    pieces.concat()
}

/// Loads a spec, reads a board with it and lists the moves there.
fn exercise(spec: &str, board: &str) -> Result<(), qimen::Error> {
    let input = Spec::parse(&Source::new("a.rules", spec))?.read(&Source::new("board", board))?;
    for puzzle in input.puzzles.iter().take(2) {
        let mut game = Game::new(puzzle);
        game.is_won()?;
        game.moves()?;
    }
    Ok(())
}

fn assert_labels_fit(found: &dyn Diagnostic, spec: &str) {
    assert!(found.help().is_some(), "{found} has no help for:\n{spec}");
    for label in found.labels().into_iter().flatten() {
        assert!(
            found.source_code().unwrap().read_span(label.inner(), 0, 0).is_ok(),
            "{found} for:\n{spec}"
        );
    }
}

#[test]
fn mutants_load_and_play_or_fail_with_a_diagnostic() {
    let mut played = 0;
    for path in shipped_specs() {
        let text = std::fs::read_to_string(&path).unwrap();
        let name = path.file_stem().unwrap().to_string_lossy();
        let board = [&*name, name.split('-').next().unwrap()]
            .map(|name| specs_folder().join(format!("boards/{name}.txt")));
        let board =
            board.iter().find_map(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
        for spec in (0..MUTANTS_PER_SPEC).map(|seed| mutant(&text, seed)) {
            match std::panic::catch_unwind(|| exercise(&spec, &board))
                .unwrap_or_else(|_| panic!("{spec}"))
            {
                Ok(()) => played += 1,
                Err(error) => {
                    error.diagnostics().iter().for_each(|found| assert_labels_fit(found, &spec))
                }
            }
        }
    }
    assert!(played > 100, "only {played} mutants got as far as the engine");
}

#[test]
fn check_points_inside_each_mutant() {
    for path in shipped_specs() {
        let text = std::fs::read_to_string(path).unwrap();
        let mutants: Vec<_> = (1000..1030).map(|seed| mutant(&text, seed)).collect();
        let names: Vec<_> = (0..mutants.len()).map(|index| format!("{index}.rules")).collect();
        let workspace = names
            .iter()
            .zip(&mutants)
            .fold(workspace(), |workspace, (name, spec)| workspace.with(name, spec));
        let names = names.join(" ");

        assert_eq!(workspace.qimen(&format!("check {names}")).status, 1);
        for line in workspace.qimen(&format!("check --json {names}")).stdout.lines() {
            let found: serde_json::Value = serde_json::from_str(line).unwrap();
            let Ok(index) =
                found["file"].as_str().unwrap().trim_end_matches(".rules").parse::<usize>()
            else {
                continue;
            };
            let [line, column] =
                ["line", "column"].map(|key| found[key].as_u64().unwrap() as usize - 1);
            let line = mutants[index].split('\n').nth(line);
            assert!(
                line.is_some_and(|line| column <= line.chars().count()),
                "{found}:\n{}",
                mutants[index]
            );
        }
    }
}
