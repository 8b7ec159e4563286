//! The files that each judge wants.

use std::{env, fs};

use clap::ValueEnum;
use itertools::Itertools;

use crate::cli::fault::Fault;
use crate::cli::saving::unwritten;
use crate::cli::submission::Submission;
use crate::diagnostic::Result;
use crate::model::standalone;
use crate::view::print::{Medium, Plate};
use crate::view::{pdf, svg, title, visible};

use super::archive::File;
use super::problem::{Case, Problem, TIME_MARGIN};

const SPEC: &str = "problem";
/// The limit on a submission's output, in megabytes, unless the package raises it.
const OUTPUT_LIMIT: usize = 8;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Layout {
    /// The problem package format 2025-09, which BAPCtools reads
    Kattis,
    /// The legacy format, which problemtools reads
    KattisLegacy,
    /// For DOMjudge's import of a problem
    Domjudge,
    /// For Hydro's import of a problem
    Hydro,
    /// A flat folder of 1.in, 1.out and so on, for Luogu, Polygon and others
    Plain,
}

struct Files<'p> {
    problem: &'p Problem<'p>,
    layout: Layout,
    all: Vec<File>,
}

impl Layout {
    pub fn files(self, problem: &Problem) -> Result<Vec<File>> {
        let mut files = Files { problem, layout: self, all: Vec::new() };
        match self {
            Self::Kattis | Self::KattisLegacy => files.kattis()?,
            Self::Domjudge => files.domjudge()?,
            Self::Hydro => files.hydro()?,
            Self::Plain => files.plain()?,
        }
        Ok(files.all)
    }

    /// Whether comparing texts, as this judge does it, would turn away a right answer.
    pub fn needs_checker(self, problem: &Problem) -> bool {
        let minds_case = matches!(self, Self::Hydro | Self::Plain);
        !problem.has_one_answer() || minds_case && problem.setup.model.output.ignores_case
    }

    /// The path of each test, without its ending. Judges run them in the order of their names.
    pub fn test_names(self, problem: &Problem) -> Vec<String> {
        let named = |folder: &str, cases: &[Case]| {
            let width = cases.len().to_string().len().max(2);
            let name = |(case, number): (&Case, usize)| {
                format!("data/{folder}/{number:0width$}{}", slug(&case.name, "-"))
            };
            cases.iter().zip(1..).map(name).collect_vec()
        };
        match self {
            Self::Hydro => {
                (1..=problem.cases().count()).map(|it| format!("testdata/{it}")).collect()
            }
            Self::Plain => (1..=problem.cases().count()).map(|it| it.to_string()).collect(),
            _ => [named("sample", &problem.samples), named("secret", &problem.secrets)].concat(),
        }
    }
}

/// The ASCII words of a name, each after a separator.
fn slug(name: &str, separator: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let slug: String = words.flat_map(|it| [separator, it]).flat_map(str::chars).take(60).collect();
    slug.trim_end_matches(separator).into()
}

impl Files<'_> {
    fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.all.push(File { path: path.into(), bytes: bytes.into(), is_program: false });
    }

    fn add_program(&mut self, path: String, bytes: impl Into<Vec<u8>>) {
        self.all.push(File { path, bytes: bytes.into(), is_program: true });
    }

    fn needs_checker(&self) -> bool {
        self.layout.needs_checker(self.problem)
    }

    /// The default validator of these judges ignores case unless it is told not to.
    fn is_case_sensitive(&self) -> bool {
        !self.needs_checker() && !self.problem.setup.model.output.ignores_case
    }

    fn kattis(&mut self) -> Result<()> {
        let is_legacy = self.layout == Layout::KattisLegacy;
        let folder = if is_legacy { "problem_statement" } else { "statement" };
        let picture = self.problem.picture();
        if let Some(puzzle) = &picture {
            self.add(
                format!("{folder}/board.pdf"),
                pdf::picture(&Plate::new(puzzle, &puzzle.start, Medium::Statement)),
            );
        }
        let statement =
            self.problem.statement().latex(picture.as_ref().map(|it| (it, "board.pdf")));
        self.add(format!("{folder}/problem.en.tex"), statement);
        self.add("problem.yaml", self.metadata());
        self.tests("ans");
        self.script("input_validators/qimen", "validate --protocol kattis")?;
        if self.needs_checker() {
            self.checker(if is_legacy { "output_validators/qimen" } else { "output_validator" })?;
        } else if self.is_case_sensitive() && !is_legacy {
            for group in ["sample", "secret"] {
                self.add(
                    format!("data/{group}/test_group.yaml"),
                    "output_validator_args: [case_sensitive]\n",
                );
            }
        }
        self.submissions();
        let has_source = self.problem.solution.as_ref().is_some_and(|it| it.source.is_some());
        match has_source || self.problem.cases().any(|it| !it.answer.is_solved) {
            true => {}
            false if is_legacy => {
                self.script("submissions/accepted/qimen", &format!("run{}", self.optimal()))?
            }
            false => self.add("submissions/accepted/qimen.py", self.python_submission()),
        }
        Ok(())
    }

    fn domjudge(&mut self) -> Result<()> {
        let picture = self.svg()?;
        self.add(
            "problem.html",
            self.problem.statement().html(&self.problem.sample_texts(), picture.as_deref()),
        );
        self.add("problem.yaml", self.metadata());
        self.add("domjudge-problem.ini", format!("timelimit = {}\n", self.problem.time_limit()));
        self.tests("ans");
        self.submissions();
        if self.needs_checker() { self.checker("output_validators/qimen") } else { Ok(()) }
    }

    fn hydro(&mut self) -> Result<()> {
        self.markdown("additional_file/board.svg", "file://board.svg")?;
        self.add("problem.yaml", format!("{}title: {}\n", self.origin(), self.title()));
        self.tests("out");
        let mut config =
            format!("type: default\ntime: {}s\nmemory: 256m\n", self.problem.time_limit());
        if self.needs_checker() {
            let names = self.qimen("testdata")?.join(", ");
            // Hydro tells a checker's language by its ending, and runs it beside the extra files.
            let command = format!("verify --protocol testlib{}{}", self.optimal(), self.settings());
            self.add_program("testdata/checker.bash".into(), format!("#!/bin/bash\nchmod +x qimen 2> /dev/null\nexec ./qimen {command} {SPEC}.rules \"$@\"\n"));
            config += &format!(
                "checker_type: testlib\nchecker: checker.bash\njudge_extra_files: [{names}]\n"
            );
        }
        let cases = (1..=self.problem.cases().count())
            .map(|it| format!("      - {{ input: {it}.in, output: {it}.out }}\n"));
        self.add(
            "testdata/config.yaml",
            format!(
                "{config}subtasks:\n  - score: 100\n    type: min\n    cases:\n{}",
                cases.format("")
            ),
        );
        Ok(())
    }

    fn plain(&mut self) -> Result<()> {
        self.tests("out");
        self.add(
            "problem.md",
            self.problem.statement().markdown(&self.problem.sample_texts(), None),
        );
        Ok(())
    }

    fn svg(&self) -> Result<Option<String>> {
        self.problem.picture().map(|it| svg::still(&it, &[], 0, true)).transpose()
    }

    fn markdown(&mut self, path: &str, link: &str) -> Result<()> {
        let picture = self.svg()?;
        let text = self
            .problem
            .statement()
            .markdown(&self.problem.sample_texts(), picture.as_ref().map(|_| link));
        self.add("problem.md", text);
        picture.into_iter().for_each(|it| self.add(path, it));
        Ok(())
    }

    fn tests(&mut self, ending: &str) {
        for (name, case) in
            self.layout.test_names(self.problem).into_iter().zip(self.problem.cases())
        {
            self.add(format!("{name}.in"), case.input.text.as_str());
            self.add(format!("{name}.{ending}"), case.answer.text.as_str());
        }
    }

    fn origin(&self) -> String {
        format!("# Written by `qimen package --seed {}`.\n", self.problem.seed)
    }

    /// A string of JSON is one of YAML.
    fn title(&self) -> serde_json::Value {
        visible(&title(&self.problem.setup.model)).into()
    }

    fn metadata(&self) -> String {
        let (mut text, mut limits) = (self.origin(), Vec::new());
        if self.layout == Layout::Kattis {
            text += "problem_format_version: 2025-09\n";
        }
        text += &format!("name: {}\nuuid: {}\n", self.title(), self.problem.uuid());
        match self.layout {
            Layout::Kattis => {}
            _ if self.needs_checker() => text += "validation: custom\n",
            _ if self.is_case_sensitive() => text += "validator_flags: case_sensitive\n",
            _ => {}
        }
        // The legacy format has no limit of its own, and takes it from the accepted submissions.
        limits.push(match self.layout {
            Layout::KattisLegacy => format!("time_multiplier: {TIME_MARGIN}"),
            _ => format!("time_limit: {}", self.problem.time_limit()),
        });
        // Another right answer may be longer than ours.
        let megabytes =
            (2 * self.problem.cases().map(|it| it.answer.text.len()).max().unwrap_or(0))
                .div_ceil(1 << 20);
        limits.extend((megabytes > OUTPUT_LIMIT).then(|| format!("output: {megabytes}")));
        format!("{text}limits:\n  {}\n", limits.join("\n  "))
    }

    /// Judges take only source code.
    fn submissions(&mut self) {
        let folder = |fault: &Fault| match fault {
            // This format holds the other folders to their verdicts on every test.
            _ if self.layout == Layout::Kattis => "rejected",
            Fault::Wrong(_) | Fault::Malformed(_) | Fault::Flood => "wrong_answer",
            Fault::Crash(..) => "run_time_error",
            Fault::TimeOut(_) => "time_limit_exceeded",
        };
        let wrong =
            self.problem.wrong.iter().map(|(it, fault, _)| (folder(fault), it)).collect_vec();
        for (folder, Submission { path, source, .. }) in
            self.problem.solution.iter().map(|it| ("accepted", it)).chain(wrong)
        {
            let Some(source) = source else { continue };
            let stem = slug(&path.file_stem().unwrap_or_default().to_string_lossy(), "_");
            let ending = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("py")) {
                "py"
            } else {
                "cpp"
            };
            let stem = stem.strip_prefix('_').unwrap_or("solution");
            let paths = (1..).map(|it| {
                format!(
                    "submissions/{folder}/{stem}{}.{ending}",
                    if it > 1 { format!("_{it}") } else { String::new() }
                )
            });
            let free = paths.into_iter().find(|path| self.all.iter().all(|it| it.path != *path));
            self.add(free.unwrap_or_default(), source.as_slice());
        }
    }

    fn optimal(&self) -> &'static str {
        if self.problem.setup.options.optimal { " --optimal" } else { "" }
    }

    fn settings(&self) -> String {
        let constants =
            self.problem.constants.iter().map(|(name, value)| format!(" --set '{name}={value}'"));
        constants.chain(self.problem.setup.model.asked.map(|it| format!(" --ask '{it}'"))).join("")
    }

    fn checker(&mut self, folder: &str) -> Result<()> {
        self.script(folder, &format!("verify --protocol kattis{}", self.optimal()))
    }

    /// Puts the spec and this program in a folder, and returns their names.
    fn qimen(&mut self, folder: &str) -> Result<Vec<String>> {
        let mut names = vec!["qimen".to_owned()];
        for (name, text) in standalone(&self.problem.setup.model.sources, SPEC) {
            self.add(format!("{folder}/{name}"), text);
            names.push(name);
        }
        let path = format!("{folder}/qimen");
        let own = env::current_exe()
            .and_then(fs::read)
            .map_err(|error| unwritten(path.as_ref(), error.kind()))?;
        self.add_program(path, own);
        Ok(names)
    }

    /// A judge copies each such folder by itself, so each has the spec and qimen.
    fn script(&mut self, folder: &str, command: &str) -> Result<()> {
        self.qimen(folder)?;
        let run = format!(
            "#!/bin/sh\nhere=$(dirname \"$0\")\nexec \"$here/qimen\" {command}{} \"$here/{SPEC}.rules\" \"$@\"\n",
            self.settings()
        );
        self.add_program(format!("{folder}/run"), run);
        // An archive may lose the right to run a file.
        self.add_program(
            format!("{folder}/build"),
            "#!/bin/sh\ncd \"$(dirname \"$0\")\" && chmod +x qimen run\n",
        );
        Ok(())
    }

    /// A submission of this format must be a short source file, so this one borrows the validator's copy of qimen.
    fn python_submission(&self) -> String {
        let settings = self
            .problem
            .constants
            .iter()
            .flat_map(|(name, value)| ["--set".into(), format!("{name}={value}")]);
        let words = ["run".into()]
            .into_iter()
            .chain(self.optimal().split_whitespace().map(String::from))
            .chain(settings);
        format!(
            "#!/usr/bin/env python3\n\
             # Runs qimen on the rules. It works only within this package.\n\
             import os\n\n\
             here = os.path.dirname(os.path.realpath(__file__))\n\
             home = os.path.join(here, \"..\", \"..\", \"input_validators\", \"qimen\")\n\
             qimen = os.path.join(home, \"qimen\")\n\
             os.execv(qimen, [qimen, *{}, os.path.join(home, \"{SPEC}.rules\")])\n",
            serde_json::Value::from_iter(words)
        )
    }
}
