use crate::diagnostic::{Code, Diagnostic, Span};

/// The deepest nesting of brackets, blocks and `else if`.
pub const MAX_NESTING: usize = 200;

pub fn too_deep(place: &Span) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, "this is nested too deeply")
        .label(place, format!("brackets, blocks and `else if` nest up to {MAX_NESTING} deep"))
        .help("use fewer levels, and name the parts with `let`")
}
