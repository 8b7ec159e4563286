//! The specs that ship with the program.

use std::fs;

use qimen::Spec;

use crate::program::{Folder, Run};
use crate::project::project_files;

#[test]
fn every_spec_has_examples_and_passes_them() {
    let specs =
        project_files("specs", "rules").into_iter().map(|file| file.canonicalize().unwrap());
    let run = Run::of(Folder::new().command("test --time-limit 120").args(specs));
    assert_eq!(run.stderr, "");
    assert!(run.success().ends_with(" passed\n"));
}

/// Cargo does not rebuild the program when a file is added to specs/.
#[test]
fn the_built_in_specs_are_the_files() {
    let listed = Folder::new().qimen("list").success();
    let mut names: Vec<_> = listed.lines().filter_map(|line| line.split_once("  ")).collect();
    names.sort();
    let mut files = project_files("specs", "rules");
    files.sort_by_key(|file| file.file_stem().map(ToOwned::to_owned));
    assert_eq!(names.len(), files.len());
    for ((name, gist), file) in names.into_iter().zip(files) {
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(name, file.file_stem().unwrap());
        assert!(gist.ends_with('.'), "{name} should open with a comment that says what it is");
        assert!(text.replace("\n#", "").starts_with(&format!("# {}", gist.trim())), "{name}");
        assert!(Spec::built_in(name).is_some(), "{name}");
    }
}
