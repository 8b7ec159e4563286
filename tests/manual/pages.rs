//! Runs the examples in the README and in docs/. Each page runs from top to bottom in a folder
//! that holds a copy of specs/.
//!
//! - A `rules` block is a whole spec, which must check clean and pass its examples, unless it is
//!   marked `rules fragment`.
//! - A block marked `file=NAME` is saved under that name.
//! - In a `console` block, `sh` runs each line that starts with `$ `, and the lines below it are
//!   what it prints. There `...` stands for any lines, and `[..]` for any text within a line.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::program::{Folder, PROGRAM, Run};
use crate::project::project_files;

struct Block<'a> {
    line: usize,
    /// The words after the opening fence.
    tags: Vec<&'a str>,
    text: String,
}

#[test]
fn the_examples_on_every_page_are_true() {
    let pages = project_files("docs", "md").into_iter().chain([PathBuf::from("README.md")]);
    let faults: Vec<_> = pages.flat_map(|page| faults(&page)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn wildcards_stand_for_lines_and_text() {
    assert!(lines_match(&["a", "...", "[..] ms", "..."], &["a", "b", "c", "12 ms"]));
    assert!(lines_match(&["a[..]c[..]c"], &["abccc"]));
    assert!(!lines_match(&["a", "..."], &["b", "a"]));
    assert!(!lines_match(&["a[..]"], &["a", "b"]));
    assert!(!lines_match(&["[..]b"], &["abc"]));
}

fn faults(page: &Path) -> Vec<String> {
    let folder = Folder::new();
    for file in ["rules", "txt"].iter().flat_map(|extension| project_files("specs", extension)) {
        folder.write(&file, fs::read_to_string(&file).unwrap());
    }
    let text = fs::read_to_string(page).unwrap();
    let fault = |block: Block| {
        let fault = run(&block, &folder).err()?;
        Some(format!("{}:{}: {fault}", page.display(), block.line))
    };
    blocks(&text).into_iter().filter_map(fault).collect()
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (page.lines().zip(1..), Vec::new());
    while let Some((fence, line)) = lines.next() {
        let Some((indent, tags)) = fence.split_once("```").filter(|cut| cut.0.trim().is_empty())
        else {
            continue;
        };
        let inside = lines.by_ref().map(|(text, _)| text.strip_prefix(indent).unwrap_or(text));
        let text = inside.take_while(|&text| text != "```").flat_map(|text| [text, "\n"]).collect();
        blocks.push(Block { line, tags: tags.split_whitespace().collect(), text });
    }
    blocks
}

fn run(block: &Block, folder: &Folder) -> Result<(), String> {
    let name = block.tags.iter().find_map(|tag| tag.strip_prefix("file=")).unwrap_or("block");
    folder.write(name, &block.text);
    if block.text.starts_with("#!") {
        fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    match block.tags.first() {
        Some(&"rules") if !block.tags.contains(&"fragment") => check_spec(name, folder),
        Some(&"console") => replay(&block.text, folder),
        _ => Ok(()),
    }
}

fn check_spec(name: &str, folder: &Folder) -> Result<(), String> {
    ["check --deny-warnings", "test"].into_iter().try_for_each(|command| {
        let run = folder.qimen(&format!("{command} {name}"));
        if run.status == 0 { Ok(()) } else { Err(run.stdout + &run.stderr) }
    })
}

fn replay(transcript: &str, folder: &Folder) -> Result<(), String> {
    let lines: Vec<_> = transcript.trim_end().lines().map(str::trim_end).collect();
    let mut status = 0;
    for exchange in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let command = exchange[0].strip_prefix("$ ").ok_or("a transcript starts with `$ `")?;
        let run = shell(&format!("exec 2>&1; (exit {status}); {command}"), folder);
        let printed: Vec<_> = run.stdout.trim_end().lines().map(str::trim_end).collect();
        let shown = exchange[1..].join("\n");
        if !lines_match(&shown.trim_end().lines().collect::<Vec<_>>(), &printed) {
            return Err(format!("`{command}` printed\n{}", run.stdout));
        }
        status = run.status;
    }
    Ok(())
}

fn shell(script: &str, folder: &Folder) -> Run {
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.env("PATH", format!("{programs}:{}", env::var("PATH").unwrap())).env("NO_COLOR", "1");
    shell.args(["-c", script]).current_dir(folder.path()).output().unwrap().into()
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|at| lines_match(rest, &printed[at..])),
        ([shown, rest @ ..], [line, later @ ..]) => {
            line_matches(shown, line) && lines_match(rest, later)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("[..]") else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|tail| line_matches(rest, tail))
    })
}
