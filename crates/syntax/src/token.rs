//! The tokens of both dialects, in all their spellings.

use crate::VariableKind as Kind;
use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    And,
    Or,
    Xor,
    /// `-`
    Invert,
    /// `|`, which reverses the bits and inverts them.
    Mirror,
    /// `^`, in other bases than 2: it adds neighbouring digits.
    Sum,
    /// `@` or `2@`, in other bases, with the digit that it prefers.
    Whirlpool(u8),
}

/// A kind of statement, as `ABSTAIN` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gerund {
    Calculating,
    Nexting,
    Forgetting,
    Resuming,
    Stashing,
    Retrieving,
    Ignoring,
    Remembering,
    Abstaining,
    Reinstating,
    ComingFrom,
    NextingFrom,
    ReadingOut,
    WritingIn,
    TryingAgain,
    Entangling,
    Commenting,
    GoingBack,
    GoingAhead,
    Creating,
    /// C-INTERCAL accepts these words, but they name no statement.
    Empty,
}

/// The English keywords, for completion and for catching misspellings.
#[rustfmt::skip]
pub const KEYWORDS: &[&str] = &[
    "DO", "PLEASE", "NOT", "NOTE", "ONCE", "AGAIN", "SUB", "BY", "FROM", "VOID",
    "NEXT", "FORGET", "RESUME", "STASH", "RETRIEVE", "IGNORE", "REMEMBER", "ABSTAIN", "REINSTATE",
    "READ OUT", "WRITE IN", "COME FROM", "NEXT FROM", "GIVE UP", "TRY AGAIN", "ENTANGLE",
    "CALCULATING", "NEXTING", "FORGETTING", "RESUMING", "STASHING", "RETRIEVING", "IGNORING",
    "REMEMBERING", "ABSTAINING", "REINSTATING", "COMING FROM", "NEXTING FROM", "READING OUT",
    "WRITING IN", "TRYING AGAIN", "ENTANGLING", "COMMENTS",
];

/// Those that exist only with threads.
pub const THREAD_KEYWORDS: &[&str] =
    &["MAYBE", "WHILE", "GO BACK", "GO AHEAD", "GOING BACK", "GOING AHEAD"];

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern blank = r"[\s\x1A\u{200B}\u{FEFF}]")]
#[logos(subpattern digits = r"[0-9]((?&blank)*[0-9])*")]
#[logos(subpattern backspace = r"\x08|\^H")]
#[logos(skip r"(?&blank)+")]
pub enum Token {
    #[regex("DO|FAC")]
    Do,
    #[regex("PLEASE((?&blank)*DO)?|PLACET((?&blank)*FACERE)?")]
    Please,
    #[regex("MAYBE((?&blank)*DO)?")]
    Maybe,
    #[regex("MAYBE(?&blank)*PLEASE((?&blank)*DO)?")]
    MaybePlease,
    #[regex("NOT|N'T|NON|¬")]
    Not,
    #[token("%")]
    Percent,
    #[regex("ONCE|QUONDAM")]
    Once,
    #[regex("AGAIN|ITERUM")]
    Again,

    #[regex("NEXT|DEINDE")]
    Next,
    #[regex("FORGET|ALIENERE")]
    Forget,
    #[regex("RESUME|RECOLERE")]
    Resume,
    #[regex("STASH|EXUERE")]
    Stash,
    #[regex("RETRIEVE|INUERE")]
    Retrieve,
    #[regex("IGNORE|DISSIMULARE")]
    Ignore,
    #[regex("REMEMBER|MEMINISSE")]
    Remember,
    #[regex("ABSTAIN|ABSTINERE")]
    Abstain,
    #[token("FROM")]
    From,
    #[regex("REINSTATE|REINSTARE")]
    Reinstate,
    #[regex("READ(?&blank)*OUT|LEGERE(?&blank)*EX")]
    ReadOut,
    #[regex("WRITE(?&blank)*IN|SCRIBERE(?&blank)*IN")]
    WriteIn,
    #[regex("COME(?&blank)*FROM|ADVENIRE(?&blank)*DE")]
    ComeFrom,
    #[regex("NEXT(?&blank)*FROM|DEINDERE(?&blank)*A")]
    NextFrom,
    #[regex("GIVE(?&blank)*UP|CONCEDERE|DESPERARE")]
    GiveUp,
    #[regex("TRY(?&blank)*AGAIN|CONOR(?&blank)*ITERUM")]
    TryAgain,
    #[token("ENTANGLE")]
    Entangle,
    #[token("WHILE")]
    While,
    #[regex("GO(?&blank)*BACK|REDIRE")]
    GoBack,
    #[regex("GO(?&blank)*AHEAD|GRASSOR")]
    GoAhead,
    #[regex("CREATE|CONFICE")]
    Create,

    #[regex("CALCULATING|CALCULANDUM", |_| Gerund::Calculating)]
    #[regex("NEXTING|PROXIMANDUM", |_| Gerund::Nexting)]
    #[regex("FORGETTING|ALIENENDUM", |_| Gerund::Forgetting)]
    #[regex("RESUMING|RECOLERENDUM", |_| Gerund::Resuming)]
    #[regex("STASHING|EXUENDUM", |_| Gerund::Stashing)]
    #[regex("RETRIEVING|INUENDUM", |_| Gerund::Retrieving)]
    #[regex("IGNORING|DISSIMULANDUM", |_| Gerund::Ignoring)]
    #[regex("REMEMBERING|MEMINISSENDUM", |_| Gerund::Remembering)]
    #[regex("ABSTAINING|ABSTINENDUM", |_| Gerund::Abstaining)]
    #[regex("REINSTATING|REINSTATANDUM", |_| Gerund::Reinstating)]
    #[regex("COMING(?&blank)*FROM|ADVENENDUM", |_| Gerund::ComingFrom)]
    #[regex("NEXTING(?&blank)*FROM|DEINDENDUM", |_| Gerund::NextingFrom)]
    #[regex("READING(?&blank)*OUT|LEGENDUM", |_| Gerund::ReadingOut)]
    #[regex("WRITING(?&blank)*IN|SCRIBENDUM", |_| Gerund::WritingIn)]
    #[regex("TRYING(?&blank)*AGAIN", |_| Gerund::TryingAgain)]
    #[token("ENTANGLING", |_| Gerund::Entangling)]
    #[regex("COMMENT(S|ING)?|COMMEMERO", |_| Gerund::Commenting)]
    #[regex("GOING(?&blank)*BACK|REDENDUM", |_| Gerund::GoingBack)]
    #[regex("GOING(?&blank)*AHEAD", |_| Gerund::GoingAhead)]
    #[regex("CREATING|CREATION|CONFICENDUM", |_| Gerund::Creating)]
    #[regex("WHILING|LOOPING|PINNING", |_| Gerund::Empty)]
    Gerund(Gerund),

    #[regex(r"\((?&blank)*(?&digits)(?&blank)*\)")]
    Label,
    #[regex(r"\([A-Z][A-Z0-9]{0,7}\)")]
    NamedLabel,
    #[regex(r"[⟨<](?&blank)*(?&digits)(?&blank)*\|(?&blank)*[ψ?](?&blank)*[⟩>]")]
    Thorn,
    #[regex("(?&digits)")]
    Number,
    #[token("VOID")]
    Void,

    /// The start of a constant, with its width.
    #[token("#", |_| 16u8)]
    #[token("##", |_| 32u8)]
    #[token("####", |_| 64u8)]
    Mesh(u8),
    #[token(".", |_| Kind::Spot)]
    #[token(":", |_| Kind::TwoSpot)]
    #[token("::", |_| Kind::FourSpot)]
    #[token("[]", |_| Kind::CatBox)]
    ScalarSigil(Kind),
    #[token(",", |_| Kind::Tail)]
    #[token(";", |_| Kind::Hybrid)]
    #[token(";;", |_| Kind::DoubleHybrid)]
    ArraySigil(Kind),
    #[token("SUB")]
    Sub,
    #[regex("BY|MULTIPLICATUS(?&blank)*A")]
    By,
    #[token("<-")]
    Gets,
    #[token("+")]
    Plus,

    #[regex(r"[$¢£¤½\u{20A0}-\u{20AC}\u{9F2}\u{9F3}\u{E3F}]|c(?&backspace)[/|]")]
    Mingle,
    #[token("~")]
    Select,
    #[token("/")]
    Slat,
    #[token("&", |_| UnaryOp::And)]
    #[token("V", |_| UnaryOp::Or)]
    #[regex(r"[?¥¾∀]|V(?&backspace)-", |_| UnaryOp::Xor)]
    #[token("-", |_| UnaryOp::Invert)]
    #[token("|", |_| UnaryOp::Mirror)]
    #[token("^", |_| UnaryOp::Sum)]
    #[token("@", |_| UnaryOp::Whirlpool(1))]
    #[regex("[0-9]@", |lexer| UnaryOp::Whirlpool(lexer.slice().as_bytes()[0] - b'0'))]
    Unary(UnaryOp),
    #[token("'")]
    Spark,
    #[token("\"")]
    Ears,
    #[token("!")]
    Wow,

    /// Anything else.
    Text,
    /// `NOTE` and the rest of its line, as the body of a statement in SCHRODIE.
    Note,
    /// The same after a complete body. It is no part of the statement, and counts as a blank.
    Remark,

    // The pass in `marks` turns sparks, ears and wows into these.
    Open,
    Close,
    /// A unary operator that covers the whole group which it opens.
    GroupUnary(UnaryOp),
}

impl Token {
    pub fn starts_statement(self) -> bool {
        matches!(self, Self::Do | Self::Please | Self::Maybe | Self::MaybePlease)
    }

    /// Whether a well-formed statement can have this as its last token.
    pub(crate) fn can_end_statement(self) -> bool {
        matches!(
            self,
            Self::Number
                | Self::Void
                | Self::Spark
                | Self::Ears
                | Self::Label
                | Self::NamedLabel
                | Self::Gerund(_)
                | Self::Next
                | Self::GiveUp
                | Self::TryAgain
                | Self::Once
                | Self::Again
        )
    }

    pub fn needs_threads(self) -> bool {
        matches!(self, Self::Maybe | Self::MaybePlease | Self::While | Self::GoBack | Self::GoAhead)
    }

    pub fn is_label(self) -> bool {
        matches!(self, Self::Label | Self::NamedLabel)
    }

    /// Whether a well-formed statement with this token makes its program SCHRODIE. The checker
    /// searches the text for these before it parses, so a new one must be listed there too.
    pub fn implies_schrodie(self) -> bool {
        matches!(
            self,
            Self::ScalarSigil(Kind::FourSpot | Kind::CatBox)
                | Self::ArraySigil(Kind::DoubleHybrid)
                | Self::Mesh(32 | 64)
                | Self::Thorn
                | Self::Entangle
        )
    }

    pub fn is_schrodie_only(self) -> bool {
        self.implies_schrodie()
            || matches!(
                self,
                Self::NamedLabel
                    | Self::Void
                    | Self::Gerund(Gerund::Entangling)
                    | Self::Unary(UnaryOp::Invert | UnaryOp::Mirror)
            )
    }
}
