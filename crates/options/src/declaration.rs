//! What is known of an option, and the macro that makes all the rest from that.

use crate::forms::{Given, Shape};

/// What an option is for, which decides the commands that have a flag for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// What the program means, so every command needs it.
    Checking,
    /// How it is compiled.
    Tuning,
    /// How the library is run, which holds for the interpreter too.
    Library,
    Building,
    /// Whether it is interpreted.
    Engine,
    /// These two need the interpreter. A debugger has no use for them, and editors have a `trace` and
    /// a `profile` of their own.
    Limiting,
    Observing,
    Debugging,
    /// What a run starts with. The command line gives that in other ways than by a flag.
    Starting,
}

/// An option of the struct `O`.
pub struct Declaration<O> {
    /// In `schrodie.json` and in a launch configuration.
    pub key: &'static str,
    pub short_flag: Option<char>,
    pub group: Group,
    pub help: &'static str,
    pub shape: fn() -> Shape,
    /// Sets it, or adds to it if it is a list. The error says what the value must be.
    pub set: fn(&mut O, Given) -> Result<(), String>,
}

impl<O> Declaration<O> {
    /// Without its dashes: `next-limit` for the key `nextLimit`.
    pub fn long_flag(&self) -> String {
        let mut flag = String::new();
        for letter in self.key.chars() {
            if letter.is_ascii_uppercase() {
                flag.push('-');
            }
            flag.push(letter.to_ascii_lowercase());
        }
        flag
    }
}

/// Each entry is its help, as a doc comment, and then `field: Type = Group "key" ['f'], form;`.
macro_rules! options {
    ($(
        #[doc = $help:literal]
        $field:ident: $type:ty = $group:ident $key:literal $($short:literal)?, $form:expr;
    )*) => {
        /// An option that is `None` or empty has not been set, and leaves the choice to
        /// [`Options::over`] or to its default.
        #[derive(Clone, Debug, Default)]
        pub struct Options {
            $(#[doc = $help] pub $field: $type,)*
            /// Only a front end sets these last four. This one is whether the executable takes
            /// C-INTERCAL's switches, such as `+wimpmode`.
            pub ick_switches: bool,
            pub interface: Interface,
            /// The routines that the program's tests call.
            pub tested: Vec<Label>,
            /// What the interpreter runs in place of the program's start.
            pub call: Option<RoutineCall>,
        }

        pub const DECLARATIONS: &[Declaration<Options>] = &[$(
            Declaration {
                key: $key,
                short_flag: [$(Some($short),)? None][0],
                group: Group::$group,
                help: $help.trim_ascii(),
                shape: || $form.shape(),
                set: |options, given| $form.read(given, &mut options.$field),
            },
        )*];

        impl Options {
            /// These options, and those of `base` where these are not set.
            pub fn over(self, base: Self) -> Self {
                Self {
                    $($field: $form.over(self.$field, base.$field),)*
                    ick_switches: self.ick_switches || base.ick_switches,
                    interface: self.interface,
                    tested: [self.tested, base.tested].concat(),
                    call: self.call.or(base.call),
                }
            }
        }
    };
}

pub(crate) use options;
