//! What is checked and mended before the grammar sees a file.

use super::mending::Mending;
use super::usage::starts_declaration;
use super::{lexical, structure};
use crate::diagnostic::{Code, Diagnostic, Findings, Result, Source};
use crate::syntax::token::tokens;

/// The largest spec, in bytes, and its longest line, in characters.
const MAX_BYTES: usize = 1 << 20;
const MAX_LINE: usize = 20_000;

/// Makes a text fit for the grammar: within the limits, with its strings and brackets closed.
pub fn prepare(source: &Source, findings: &mut Findings) -> Result<Source> {
    check_size(source)?;
    // Stray bytes may lie in comments, which are no tokens.
    if source.expect_utf8().is_err() {
        tokens(source.text()).try_for_each(|token| source.span(token.range()).expect_utf8())?;
    }
    check_is_spec(source)?;
    let mut mending = Mending::new(source, findings);
    lexical::mend(&mut mending);
    let source = mending.finish().unwrap_or_else(|| source.clone());
    if findings.is_full() {
        return Ok(source);
    }
    let mut mending = Mending::new(&source, findings);
    structure::mend(&mut mending)?;
    Ok(mending.finish().unwrap_or(source))
}

fn check_size(source: &Source) -> Result<()> {
    let error = |message: String, at: usize, label| {
        Diagnostic::error(Code::TooLarge, message).label(&source.span(at..at + 1), label)
    };
    if source.text().len() > MAX_BYTES {
        let error =
            error(format!("this spec is larger than {} MB", MAX_BYTES >> 20), 0, "too large");
        return Err(error.help("keep boards in input files, and use sets in place of long lists"));
    }
    let mut start = 0;
    for line in source.text().split('\n') {
        if line.chars().nth(MAX_LINE).is_some() {
            let error =
                error(format!("this line has more than {MAX_LINE} characters"), start, "too long");
            return Err(error.help("break it after an operator, or use `\"\"\"` for a long string"));
        }
        start += line.len() + 1;
    }
    Ok(())
}

/// A board or a program given by mistake gets one error, and not one for each line.
fn check_is_spec(source: &Source) -> Result<()> {
    let starts_right = |line: &str| {
        tokens(line).next().map(|first| starts_declaration(&first.text.to_lowercase()))
    };
    let starts: Vec<bool> = source.text().lines().filter_map(starts_right).collect();
    if starts.len() < 3 || starts.contains(&true) {
        return Ok(());
    }
    let first = tokens(source.text()).next().unwrap_or_default();
    Err(Diagnostic::error(Code::Syntax, format!("{} is not a spec", source.name()))
        .label(&source.span(first.range()), "expected a declaration, such as `tile` or `goal`")
        .help("name a .rules file; `qimen new NAME` writes one to start from")
        .on_page("name a .rules file"))
}
