/// The stable name of a kind of mistake. `docs/errors.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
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
