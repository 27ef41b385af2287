//! Where the user is, so that advice names a control that they have.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interface {
    /// Also an editor, whose user has the command line and `schrodie.json` at hand.
    #[default]
    CommandLine,
    Playground,
}

/// A change of options that a message can suggest.
#[derive(Clone, Copy, Debug)]
pub enum Switch {
    Classic,
    Schrodie,
    Threads,
    NoPoliteness,
    NextLimit,
}

impl Interface {
    /// How the user makes the change, in words that can follow "with".
    pub fn words_for(self, switch: Switch) -> &'static str {
        let (flag, control) = match switch {
            Switch::Classic => ("`--dialect classic`", "the Classic dialect (under Options)"),
            Switch::Schrodie => ("`--dialect schrodie`", "the SCHRODIE dialect (under Options)"),
            Switch::Threads => ("`--threads`", "Threads (under Options)"),
            Switch::NextLimit => ("`--next-limit N`", "a larger NEXT limit (under Options)"),
            Switch::NoPoliteness => {
                ("`--no-politeness`", "unticking Check politeness (under Options)")
            }
        };
        match self {
            Self::CommandLine => flag,
            Self::Playground => control,
        }
    }

    /// Words about a command or an environment variable, or none if the user has no such thing.
    pub fn if_shell(self, words: &'static str) -> &'static str {
        if self == Self::CommandLine { words } else { "" }
    }
}
