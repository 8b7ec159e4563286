//! The files of a package, in the "legacy" version of the format, which is the one that contest systems read.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs, io};

use itertools::Itertools;

use crate::cli::generating::Workshop;
use crate::cli::saving::{create_file, create_folder, create_program, uncreated};
use crate::diagnostic::Result;
use crate::engine::Puzzle;
use crate::generate::{Dice, Specimen};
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
    pub specimen: Specimen,
    pub answer: String,
}

pub struct Problem<'a> {
    pub workshop: &'a Workshop,
    /// Those that `--set` has changed.
    pub constants: Vec<(String, i64)>,
    pub seed: u64,
    pub samples: Vec<Case>,
    pub secrets: Vec<Case>,
}

impl Problem<'_> {
    pub fn write(&self, root: &Path) -> Result<()> {
        let folder = |name: &str| create_folder(&root.join(name)).map(|()| root.join(name));
        self.statement(&folder("problem_statement")?)?;
        create_file(&root.join("problem.yaml"), self.metadata().as_bytes())?;
        data(&folder("data/sample")?, &self.samples)?;
        data(&folder("data/secret")?, &self.secrets)?;
        let optimal = if self.workshop.options.optimal { " --optimal" } else { "" };
        self.program(&folder("input_validators/qimen")?, "validate --protocol kattis")?;
        self.program(
            &folder("output_validators/qimen")?,
            &format!("verify --protocol kattis{optimal}"),
        )?;
        self.program(&folder("submissions/accepted/qimen")?, &format!("run{optimal}"))
    }

    fn metadata(&self) -> String {
        // A string of JSON is one of YAML.
        let name = serde_json::Value::from(visible(&title(&self.workshop.model)));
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
    fn uuid(&self) -> String {
        let bytes = self.workshop.model.sources.iter().flat_map(|it| it.text().bytes());
        let mut dice = Dice::new(
            bytes.fold(self.seed, |sum, it| sum.wrapping_mul(257).wrapping_add(it.into())),
        );
        let digit =
            |it| if it == 'x' { char::from(b"0123456789abcdef"[dice.below(16)]) } else { it };
        "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".chars().map(digit).collect()
    }

    fn statement(&self, folder: &Path) -> Result<()> {
        let mut model = Model::clone(&self.workshop.model);
        model.ranking.is_cheapest |= self.workshop.options.optimal;
        let first = self.samples.first().and_then(|it| it.specimen.puzzles.first());
        let mut puzzle =
            first.cloned().unwrap_or_else(|| Puzzle::unread(self.workshop.model.clone()));
        puzzle.model = Arc::new(model);
        let is_drawn = first.is_some_and(|it| it.geometry().area() <= MOST_CELLS);
        if is_drawn {
            create_file(&folder.join(PICTURE), &pdf::picture(&puzzle))?;
            create_file(&folder.join("board.svg"), svg::still(&puzzle, &[], 0, true)?.as_bytes())?;
        }
        let text = explain::statement(&puzzle, is_drawn.then_some(PICTURE));
        create_file(&folder.join("problem.en.tex"), text.as_bytes())
    }

    /// A contest system copies each such folder by itself, so each has the spec and qimen.
    fn program(&self, folder: &Path, command: &str) -> Result<()> {
        for (name, text) in standalone(&self.workshop.model.sources, SPEC) {
            create_file(&folder.join(name), text.as_bytes())?;
        }
        let settings =
            self.constants.iter().map(|(name, value)| format!(" --set '{name}={value}'")).join("");
        let run = format!(
            "#!/bin/sh\nhere=$(dirname \"$0\")\nexec \"$here/qimen\" {command}{settings} \"$here/{SPEC}.rules\" \"$@\"\n"
        );
        create_program(&folder.join("run"), run.as_bytes())?;
        // An archive may lose the right to run a file.
        create_program(
            &folder.join("build"),
            b"#!/bin/sh\ncd \"$(dirname \"$0\")\" && chmod +x qimen run\n",
        )?;
        let (path, own): (_, io::Result<_>) =
            (folder.join("qimen"), env::current_exe().and_then(fs::read));
        create_program(&path, &own.map_err(|error| uncreated(&path, error.kind()))?)
    }
}

/// Tests are run in the order of their names.
fn data(folder: &Path, cases: &[Case]) -> Result<()> {
    let width = cases.len().to_string().len().max(2);
    for (case, number) in cases.iter().zip(1..) {
        let words =
            case.name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let name: String = words.flat_map(|it| ["-", it]).flat_map(str::chars).take(60).collect();
        for (ending, text) in [("in", &case.specimen.text), ("ans", &case.answer)] {
            let name = format!("{number:0width$}{}.{ending}", name.trim_end_matches('-'));
            create_file(&folder.join(name), text.as_bytes())?;
        }
    }
    Ok(())
}
