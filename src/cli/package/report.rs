//! What the setter is told at the end.

use std::path::Path;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::counted;
use crate::generate::Suite;
use crate::model::Outcome;
use crate::view::visible;

use super::archive::is_zip;
use super::layout::Layout;
use super::problem::{Case, Problem};

/// So many letters of an answer are shown.
const ANSWER_WIDTH: usize = 36;
/// Hydro imports no more files for one problem, unless its administrator allows it.
const HYDRO_FILES: usize = 100;

pub fn report(problem: &Problem, suite: &Suite, layout: Layout, output: &Path) -> String {
    let names = layout.test_names(problem);
    let mut lines = table(problem, &names);
    lines.push(String::new());
    if suite.rivals > 0 {
        let caught = suite.rivals - suite.survivors.len();
        let rest = if suite.survivors.is_empty() {
            "."
        } else {
            ". These pass. Some may be right on every input; `--add` a test for each that is not:"
        };
        lines.push(format!(
            "The tests catch {caught} of {} of the rules{rest}",
            counted(suite.rivals, "wrong version")
        ));
        lines.extend(suite.survivors.iter().map(|it| format!("  {}", visible(it))));
    }
    for (wrong, _, input) in &problem.wrong {
        let test = problem
            .cases()
            .position(|it| it.input.text == *input)
            .map_or("", |it| last_part(&names[it]));
        lines.push(format!("{} fails on the test {test}.", wrong.name()));
    }
    lines.extend(warnings(problem, suite, layout, output));
    let whose = problem.solution.as_ref().map_or("qimen".into(), |it| it.name());
    lines.push(format!(
        "The time limit is {} s; the slowest test took {whose} {:.2} s.",
        problem.time_limit(),
        problem.slowest().as_secs_f64()
    ));
    let (samples, secrets) =
        (counted(problem.samples.len(), "sample"), counted(problem.secrets.len(), "secret test"));
    lines.push(format!("Wrote {samples} and {secrets} to {}.\n", output.display()));
    lines.join("\n")
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn table(problem: &Problem, names: &[String]) -> Vec<String> {
    let row = |(case, name): (&Case, &String)| {
        let boards = case.input.puzzles.iter().map(|it| it.geometry());
        let board = boards.max_by_key(|it| it.area()).map(|it| format!("{}x{}", it.rows, it.cols));
        let name = if let Some(name) = name.strip_prefix("data/") {
            name.trim_start_matches("secret/").into()
        } else {
            format!("{} {}", last_part(name), visible(&case.name))
        };
        [
            name,
            case.input.puzzles.len().to_string(),
            board.unwrap_or_default(),
            case.input.text.len().to_string(),
            answer(case),
        ]
    };
    let head = ["test", "cases", "board", "bytes", "answer"].map(String::from);
    let rows = [head].into_iter().chain(problem.cases().zip(names).map(row)).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    rows.iter()
        .map(|[name, cases, board, bytes, answer]| {
            format!("{name:a$}  {cases:>b$}  {board:>c$}  {bytes:>d$}  {answer}")
        })
        .collect()
}

/// Its start or, for several cases, the spread of their plans.
fn answer(case: &Case) -> String {
    let findings = &case.input.findings;
    let by = if case.answer.is_solved { "" } else { " (by your solution alone)" };
    if findings.len() > 1 && findings.iter().all(|it| it.is_solvable.is_some()) {
        let lengths =
            findings.iter().filter_map(|it| Some(it.plan.as_ref()?.length)).minmax().into_option();
        let unsolved = findings.iter().filter(|it| it.is_solvable == Some(false));
        let words = unsolved.map(|it| {
            it.plan.as_ref().and_then(|it| it.outcome).map_or("impossible", Outcome::word)
        });
        let counts =
            words.sorted().dedup_with_count().map(|(count, word)| format!("{count} {word}"));
        let spread = lengths.map(|(low, high)| {
            if low == high { counted(low, "move") } else { format!("{low} to {high} moves") }
        });
        return spread.into_iter().chain(counts).join(", ");
    }
    let words = case.answer.text.split_whitespace().take(ANSWER_WIDTH).join(" ");
    let dots = if words.chars().count() > ANSWER_WIDTH { "…" } else { "" };
    format!("{}{dots}{by}", visible(&String::from_iter(words.chars().take(ANSWER_WIDTH))))
}

fn warnings(problem: &Problem, suite: &Suite, layout: Layout, output: &Path) -> Vec<String> {
    let is_kattis = matches!(layout, Layout::Kattis | Layout::KattisLegacy);
    let output = output.canonicalize().unwrap_or_default();
    let name = if is_zip(&output) { output.file_stem() } else { output.file_name() };
    let is_short = name
        .unwrap_or_default()
        .as_encoded_bytes()
        .iter()
        .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let has_program = problem
        .solution
        .iter()
        .chain(problem.wrong.iter().map(|it| &it.0))
        .any(|it| it.source.is_none());
    let missing = format!(
        "no input was found for these tests: {}.",
        suite.missing.iter().unique().join(", ")
    );
    let warnings = [
        (
            suite.is_beyond_solvers && problem.solution.is_none(),
            "qimen cannot answer most inputs of full size, so the large tests are smaller or easier than the bounds allow. \
             Give `--solution` to have full ones.",
        ),
        (!suite.missing.is_empty(), &missing),
        (
            layout == Layout::Plain && layout.needs_checker(problem),
            "an input may have several right answers, so the judge needs a checker, and this layout has none. \
             Luogu and Polygon take one only as C++ source, which qimen cannot write.",
        ),
        (
            is_kattis && has_program,
            "judges take only source code, so the programs that you gave are not among the submissions.",
        ),
        (
            is_kattis && !is_short,
            "this judge wants the folder's name to have only the letters a-z and digits.",
        ),
        (
            layout == Layout::Hydro && 2 * problem.cases().count() + 4 > HYDRO_FILES,
            "Hydro may refuse more than 100 files; its setting `limit.problem_files` says.",
        ),
    ];
    warnings.into_iter().filter(|it| it.0).map(|it| format!("warning: {}", it.1)).collect()
}
