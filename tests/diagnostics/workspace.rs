use serde_json::Value;

use crate::program::Folder;

/// A small spec with nothing wrong, for tests to add their mistakes to.
pub const SOUND: &str = "\
tile Floor \".\" blank
tile Wall \"#\"
tile Walker \"A\"
tile Coin \"o\"
piece Walker { leap orthogonal onto Floor | Coin }
goal no Coin
";

/// A folder with the sound spec as `base.rules`.
pub fn workspace() -> Folder {
    Folder::new().with("base.rules", SOUND)
}

impl Folder {
    /// What `check --json` finds in a spec.
    pub fn findings(&self, spec: &str) -> Vec<Value> {
        let run = self.qimen(&format!("check --json {spec}"));
        assert_eq!(run.stderr, "");
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
