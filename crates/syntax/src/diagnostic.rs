//! Errors and warnings as data, shared by the terminal and the editor.

use crate::{ErrorCode, Span};

macro_rules! warnings {
    ($($variant:ident = $name:literal $slug:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning { $($variant,)* }

        impl Warning {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The code as users see it, such as `W001`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// A name in words, which the command line takes too.
            pub fn slug(self) -> &'static str {
                match self { $(Self::$variant => $slug,)* }
            }
        }
    };
}

warnings! {
    AsciiThorn = "W001" "ascii-thorn",
    TruncatedConstant = "W002" "truncated-constant",
    ImpliedDialect = "W003" "implied-dialect",
    Unparsable = "W010" "unparsable",
    EqualsSign = "W011" "equals-sign",
    UnbalancedMarks = "W012" "unbalanced-marks",
    CurlyQuotes = "W013" "curly-quotes",
    LowerCase = "W014" "lower-case",
    Misspelt = "W015" "misspelt-keyword",
    NotCovered = "W016" "not-covered",
    LineNumbers = "W017" "line-numbers",
    HiddenStatement = "W020" "hidden-statement",
    HiddenLabel = "W021" "hidden-label",
    SwallowedStatement = "W022" "swallowed-statement",
    NeverAssigned = "W030" "never-assigned",
    HidesRoutine = "W031" "hides-routine",
    UnsetOperands = "W032" "unset-operands",
    NarrowMask = "W033" "narrow-mask",
    SlatForDivision = "W034" "slat-for-division",
    StaleResult = "W035" "stale-result",
    UnusedLabel = "W036" "unused-label",
    BadResume = "W040" "bad-resume",
    LeakingLoop = "W041" "leaking-loop",
    RunsOffEnd = "W042" "runs-off-end",
    TrampolineFallsThrough = "W043" "trampoline-falls-through",
    ForgottenReturn = "W044" "forgotten-return",
    FileOrder = "W045" "file-order",
    DeadCall = "W046" "dead-call",
    FallsIntoRoutine = "W047" "falls-into-routine",
    UnbalancedStash = "W048" "unbalanced-stash",
    UnknownKey = "W050" "unknown-key",
    MalformedContract = "W060" "malformed-contract",
    BrokenContract = "W061" "broken-contract",
    MisusedRoutine = "W062" "misused-routine",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Error(ErrorCode),
    Warning(Warning),
}

impl Code {
    pub fn all() -> impl Iterator<Item = Self> {
        let errors = ErrorCode::ALL.iter().copied().map(Self::Error);
        errors.chain(Warning::ALL.iter().copied().map(Self::Warning))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Error(code) => code.name(),
            Self::Warning(warning) => warning.name(),
        }
    }

    /// Finds a code by its name in either case, by an error's number, or by a warning's slug.
    pub fn find(text: &str) -> Option<Self> {
        Self::all().find(|code| {
            text.eq_ignore_ascii_case(code.name())
                || text.eq_ignore_ascii_case(match code {
                    Self::Error(code) => &code.name()[1..],
                    Self::Warning(warning) => warning.slug(),
                })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A span with a few words about it.
#[derive(Clone, Debug)]
pub struct Mark {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

/// A suggested change. It has no edits if it takes a person to make it.
#[derive(Clone, Debug)]
pub struct Fix {
    pub advice: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// For an error, its traditional message.
    pub message: String,
    /// The first is the place at fault.
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn error(code: ErrorCode) -> Self {
        Self::new(Code::Error(code), Severity::Error, code.message().into())
    }

    pub fn warning(warning: Warning, message: impl Into<String>) -> Self {
        Self::new(Code::Warning(warning), Severity::Warning, message.into())
    }

    fn new(code: Code, severity: Severity, message: String) -> Self {
        Self { code, severity, message, marks: Vec::new(), notes: Vec::new(), fix: None }
    }

    pub fn at(mut self, span: Span, message: impl Into<String>) -> Self {
        self.marks.push(Mark { span, message: message.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        self.with_edits(advice, Vec::new())
    }

    pub fn replace(self, advice: impl Into<String>, span: Span, with: impl Into<String>) -> Self {
        self.with_edits(advice, vec![Edit { span, replacement: with.into() }])
    }

    pub fn with_edits(mut self, advice: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.fix = Some(Fix { advice: advice.into(), edits });
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.marks.first().map(|mark| mark.span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Edit {
    /// Applies edits that are in order and do not overlap.
    pub fn apply(edits: &[Self], text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut copied = 0;
        for edit in edits {
            edited += &text[copied..edit.span.start as usize];
            edited += &edit.replacement;
            copied = edit.span.end as usize;
        }
        edited + &text[copied..]
    }
}
