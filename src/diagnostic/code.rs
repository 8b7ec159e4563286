use std::fmt;

use serde::Serialize;

/// The stable name of a kind of mistake. `docs/errors.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    // Files.
    Unreadable,
    NotText,
    TooLarge,
    Unwritable,
    Usage,

    // Specs.
    Syntax,
    BadString,
    BadTemplate,
    BadGlyph,
    BadPattern,
    BadExtends,
    NothingToEdit,
    Duplicate,
    UnknownName,
    WrongType,
    WrongArguments,
    Misplaced,
    Recursive,
    NoBlank,
    Incomplete,

    // Warnings about specs.
    Unused,
    NeverApplies,
    StaticGoal,
    AmbiguousMove,
    NoEffect,
    Suspicious,

    // Evaluation.
    Overflow,
    DivisionByZero,
    OffBoard,
    OutOfRange,
    NotYetRead,
    EndlessRepeat,
    NoValue,
    Unbounded,

    // Boards.
    BadSize,
    BadRow,
    UnknownGlyph,
    BadValue,
    MissingInput,
    LeftOver,
    UnmetRequirement,
    TitleLine,
    OtherCase,
    LooseFormat,
    NotUnique,

    // Answers and examples.
    MalformedAnswer,
    WrongAnswer,
    CannotJudge,
    FailedExample,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
