//! The files of a package, in the "legacy" version of the format, which is the one that contest systems read.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io};

use itertools::Itertools;

use crate::cli::generating::GeneratorSetup;
use crate::cli::saving::{NewFiles, unwritten};
use crate::diagnostic::Result;
use crate::engine::Puzzle;
use crate::generate::{GeneratedInput, Rng};
use crate::model::{Model, standalone};
use crate::view::{explain, pdf, svg, title, visible};

const SPEC: &str = "problem";
const PICTURE: &str = "board.pdf";
/// A larger board cannot be made out on a page.
const MOST_CELLS: usize = 2_500;
/// The format's limit on a submission's output, in megabytes, unless the package raises it.
const OUTPUT_LIMIT: usize = 8;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub specimen: GeneratedInput,
    pub answer: String,
}

pub struct Problem<'a> {
    pub setup: &'a GeneratorSetup,
    /// Those that `--set` has changed.
    pub constants: Vec<(String, i64)>,
    pub seed: u64,
    pub samples: Vec<Case>,
    pub secrets: Vec<Case>,
}

impl Problem<'_> {
    /// It leaves nothing behind if it fails.
    pub fn write(&self, root: &Path) -> Result<()> {
        let files = &mut NewFiles::default();
        self.statement(files, &root.join("problem_statement"))?;
        files.file(&root.join("problem.yaml"), self.metadata().as_bytes())?;
        data(files, &root.join("data/sample"), &self.samples)?;
        data(files, &root.join("data/secret"), &self.secrets)?;
        let optimal = if self.setup.options.optimal { " --optimal" } else { "" };
        for (folder, command) in [
            ("input_validators", "validate --protocol kattis".into()),
            ("output_validators", format!("verify --protocol kattis{optimal}")),
            ("submissions/accepted", format!("run{optimal}")),
        ] {
            self.program(files, &root.join(folder).join("qimen"), &command)?;
        }
        files.keep();
        Ok(())
    }

    fn metadata(&self) -> String {
        // A string of JSON is one of YAML.
        let name = serde_json::Value::from(visible(&title(&self.setup.model)));
        let mut text = format!(
            "# Written by `qimen package --seed {}`.\nname: {name}\nuuid: {}\nvalidation: custom\n",
            self.seed,
            self.uuid()
        );
        // Another right answer may be longer than ours.
        let longest = self.secrets.iter().chain(&self.samples).map(|it| it.answer.len()).max();
        let megabytes = (2 * longest.unwrap_or(0)).div_ceil(1 << 20);
        if megabytes > OUTPUT_LIMIT {
            text += &format!("limits:\n  output: {megabytes}\n");
        }
        text
    }

    /// It depends on the spec and the seed alone.
    fn uuid(&self) -> uuid::Uuid {
        let bytes = self.setup.model.sources.iter().flat_map(|it| it.text().bytes());
        let mut rng = Rng::new(
            bytes.fold(self.seed, |sum, it| sum.wrapping_mul(257).wrapping_add(it.into())),
        );
        uuid::Builder::from_random_bytes(std::array::from_fn(|_| rng.below(256) as u8)).into_uuid()
    }

    fn statement(&self, files: &mut NewFiles, folder: &Path) -> Result<()> {
        files.folder(folder)?;
        let mut model = Model::clone(&self.setup.model);
        model.ranking.is_cheapest |= self.setup.options.optimal;
        let first = self.samples.first().and_then(|it| it.specimen.puzzles.first());
        let mut puzzle = first.cloned().unwrap_or_else(|| Puzzle::unread(self.setup.model.clone()));
        puzzle.model = Arc::new(model);
        let is_drawn = first.is_some_and(|it| it.geometry().area() <= MOST_CELLS);
        if is_drawn {
            files.file(&folder.join(PICTURE), &pdf::picture(&puzzle))?;
            files.file(&folder.join("board.svg"), svg::still(&puzzle, &[], 0, true)?.as_bytes())?;
        }
        let text = explain::statement(&puzzle, is_drawn.then_some(PICTURE));
        files.file(&folder.join("problem.en.tex"), text.as_bytes())
    }

    /// A contest system copies each such folder by itself, so each has the spec and qimen.
    fn program(&self, files: &mut NewFiles, folder: &Path, command: &str) -> Result<()> {
        files.folder(folder)?;
        for (name, text) in standalone(&self.setup.model.sources, SPEC) {
            files.file(&folder.join(name), text.as_bytes())?;
        }
        let settings =
            self.constants.iter().map(|(name, value)| format!(" --set '{name}={value}'")).join("");
        let run = format!(
            "#!/bin/sh\nhere=$(dirname \"$0\")\nexec \"$here/qimen\" {command}{settings} \"$here/{SPEC}.rules\" \"$@\"\n"
        );
        files.program(&folder.join("run"), run.as_bytes())?;
        // An archive may lose the right to run a file.
        files.program(
            &folder.join("build"),
            b"#!/bin/sh\ncd \"$(dirname \"$0\")\" && chmod +x qimen run\n",
        )?;
        let (path, own): (_, io::Result<_>) =
            (folder.join("qimen"), env::current_exe().and_then(fs::read));
        files.program(&path, &own.map_err(|error| unwritten(&path, error.kind()))?)
    }
}

/// Tests are run in the order of their names.
fn data(files: &mut NewFiles, folder: &Path, cases: &[Case]) -> Result<()> {
    files.folder(folder)?;
    let width = cases.len().to_string().len().max(2);
    for (case, number) in cases.iter().zip(1..) {
        let words =
            case.name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let name: String = words.flat_map(|it| ["-", it]).flat_map(str::chars).take(60).collect();
        for (ending, text) in [("in", &case.specimen.text), ("ans", &case.answer)] {
            let name = format!("{number:0width$}{}.{ending}", name.trim_end_matches('-'));
            files.file(&folder.join(name), text.as_bytes())?;
        }
    }
    Ok(())
}
