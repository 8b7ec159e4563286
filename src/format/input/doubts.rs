use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rigour {
    /// Takes boards as people save them.
    Lenient,
    /// Takes the format and nothing else.
    Exact,
}

/// What can be read but may not be meant: warnings to a lenient reader, errors to an exact one.
pub struct Doubts {
    pub rigour: Rigour,
    pub warnings: Vec<Diagnostic>,
}

impl Doubts {
    /// Raises a doubt, unless it was raised before: a slip in every case is one warning.
    pub fn raise(
        &mut self,
        code: Code,
        message: &str,
        explain: impl FnOnce(Diagnostic) -> Diagnostic,
    ) -> Result<()> {
        if self.rigour == Rigour::Exact {
            return Err(explain(Diagnostic::error(code, message)));
        }
        let warning = Diagnostic::warning(code, message);
        if !self.warnings.iter().any(|earlier| earlier.to_string() == warning.to_string()) {
            self.warnings.push(explain(warning));
        }
        Ok(())
    }
}
