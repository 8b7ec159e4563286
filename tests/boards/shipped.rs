use std::fs;

pub struct Board {
    /// The name of the board and of its built-in spec.
    pub name: String,
    pub text: String,
}

pub fn boards() -> Vec<Board> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/specs/boards")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(paths.len() >= 13);
    let board = |path: &std::path::PathBuf| Board {
        name: path.file_stem().unwrap().to_str().unwrap().into(),
        text: fs::read_to_string(path).unwrap(),
    };
    paths.iter().map(board).collect()
}
