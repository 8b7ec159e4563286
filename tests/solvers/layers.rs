//! The shape of the source that `docs/architecture.md` describes.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 19] = [
    "sorting",
    "diagnostic",
    "meter",
    "grid",
    "syntax",
    "model",
    "engine",
    "format",
    "ir",
    "analysis",
    "program",
    "arena",
    "solve",
    "check",
    "generate",
    "view",
    "editor",
    "playground",
    "cli",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn a_folder_imports_only_those_above_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        for file in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            for (line, later) in
                code.flat_map(|line| LAYERS[place + 1..].iter().map(move |later| (line, later)))
            {
                assert!(
                    !line.contains(&format!("crate::{later}")),
                    "{} imports {later}",
                    file.display()
                );
            }
        }
    }
}
