use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use crate::diagnostic::counted;
use crate::generate::{Order, Rng};

use super::console::{Failure, Outcome, Status, note, print};
use super::generating::{Generating, GeneratorSetup};
use super::saving::{NewFiles, expect_absent};
use super::solving::{Interrupt, Solving};
use super::spec::SpecArg;
use super::submission::Submission;

/// Print a new input in the spec's format
#[derive(Args)]
#[command(after_help = "`--set` also fixes a number that `input` reads, or `rows` or `cols`.
Exit status: 3 if nothing fits. Ctrl-C prints the best so far.

Examples:
  qimen generate dominoes --set n=50 --set m=50
  qimen generate rush-hour --where 'length >= 30'
  qimen generate chess --ask '#2' --like position.fen
  qimen generate sudoku --count 20 -o puzzles")]
pub struct Generate {
    #[command(flatten)]
    spec: SpecArg,
    /// Write N different inputs, as 01.in and so on, each with its answer in 01.ans
    #[arg(long, value_name = "N", requires = "output", value_parser = value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// The folder for them
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Your own solution, to answer what qimen cannot: a program, or C++ or Python source
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    solving: Solving,
}

impl Generate {
    pub fn execute(self) -> Outcome {
        let setup = self.generating.open(&self.spec, &self.solving)?;
        let solution = self.solution.as_deref().map(Submission::open).transpose()?;
        let mut rng = Rng::new(self.generating.fresh_seed());
        let mut interrupt = Interrupt::catch(&setup.options);
        if let Some(folder) = &self.output {
            interrupt = interrupt.and_termination();
            let mut files = NewFiles::default();
            let written =
                self.write(folder, &mut files, &setup, solution.as_ref(), &mut rng, &interrupt);
            // The inputs so far are worth having if no more are found, but not if the disk or the solution fails.
            if !matches!(written, Err(Failure::Mistakes(_) | Failure::Refusal(Status::MISTAKE, _)))
            {
                files.keep();
            }
            written?;
        } else {
            let generator = setup.generator();
            let found = generator.find(
                &generator.composed(self.generating.order(&generator)),
                &mut rng,
                &setup.watcher(""),
            );
            let generated = found.map_err(|search| setup.shortfall(&search, &interrupt))?;
            if solution.is_some() {
                setup.answer("the new input", &generated, solution.as_ref())?;
            }
            setup.remark(&generated);
            print(&generated.text)?;
        }
        Ok(if interrupt.has_come() { Interrupt::STATUS } else { Status::DONE })
    }

    fn write(
        &self,
        folder: &Path,
        files: &mut NewFiles,
        setup: &GeneratorSetup,
        solution: Option<&Submission>,
        rng: &mut Rng,
        interrupt: &Interrupt,
    ) -> Result<(), Failure> {
        let count = self.count.unwrap_or(1) as usize;
        let width = count.to_string().len().max(2);
        let paths = |number: usize| {
            ["in", "ans"].map(|ending| folder.join(format!("{number:0width$}.{ending}")))
        };
        (1..=count).flat_map(paths).try_for_each(|path| expect_absent(&path))?;
        let generator = setup.generator();
        let mut order = Order {
            needs_answer: solution.is_none(),
            ..generator.composed(self.generating.order(&generator))
        };
        for number in 1..=count {
            let name = format!("input {number} of {count}: ");
            setup.show(&name);
            let found = generator.find(&order, rng, &setup.watcher(&name));
            if found.is_err() && number > 1 {
                setup.progress.clear();
                note(&format!(
                    "Wrote only {} to {}.",
                    counted(number - 1, "input"),
                    folder.display()
                ));
            }
            let generated = found.map_err(|search| setup.shortfall(&search, interrupt))?;
            let Some(answer) = setup.answer(&format!("input {number}"), &generated, solution)?
            else {
                let why = format!(
                    "input {number} is undecided within the time limit; raise `--time-limit`, or give `--solution`"
                );
                return Err(Failure::Refusal(Status::UNDECIDED, why));
            };
            setup.remark(&generated);
            files.folder(folder)?;
            for (path, text) in paths(number).iter().zip([&generated.text, &answer.text]) {
                files.file(path, text.as_bytes())?;
            }
            order.excluded.insert(generated.text);
            if interrupt.has_come() {
                return Ok(());
            }
        }
        Ok(print(&format!("Wrote {} to {}.\n", counted(count, "input"), folder.display()))?)
    }
}
