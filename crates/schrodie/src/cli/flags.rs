//! The flags for a program's options, made from their declarations.

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use schrodie_options::forms::{Given, Shape, Single};
use schrodie_options::{DECLARATIONS, DIALECTS, Declaration, Group, Options};
use schrodie_syntax::Dialect;
use std::ffi::OsString;

/// The options that a command has been given. `GROUPS` says which it has flags for.
pub struct Flags<const GROUPS: u16>(pub Options);

/// The set of these groups, as [`Flags`] takes it.
pub const fn groups(members: &[Group]) -> u16 {
    match members {
        [first, rest @ ..] => 1 << *first as u16 | groups(rest),
        [] => 0,
    }
}

fn declarations(set: u16) -> impl Iterator<Item = &'static Declaration<Options>> {
    DECLARATIONS.iter().filter(move |option| set & groups(&[option.group]) != 0)
}

/// The name of the flag that turns a switch off.
fn negation(option: &Declaration<Options>) -> String {
    format!("no-{}", option.long_flag())
}

impl<const GROUPS: u16> Args for Flags<GROUPS> {
    fn augment_args(command: Command) -> Command {
        command.args(declarations(GROUPS).flat_map(flags_for))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn flags_for(option: &'static Declaration<Options>) -> Vec<Arg> {
    let mut flag =
        Arg::new(option.key).long(option.long_flag()).short(option.short_flag).help(option.help);
    if matches!(option.group, Group::Limiting | Group::Observing) {
        flag = flag.conflicts_with("no-interpret");
    }
    // Setting it on trial lets clap report a bad value in its own way.
    let checked = OsStringValueParser::new().try_map(|word| {
        let trial = (option.set)(&mut Options::default(), Given::Argument(&word));
        trial.map(|()| word).map_err(|expected| format!("expected {expected}"))
    });
    vec![match (option.shape)() {
        Shape::Switch { off } => {
            let opposite = Arg::new(negation(option))
                .long(negation(option))
                .help(off)
                .overrides_with(option.key);
            return vec![flag.action(ArgAction::SetTrue), opposite.action(ArgAction::SetTrue)];
        }
        Shape::Choice(names) => flag
            .value_name(option.key.to_uppercase())
            .value_parser(PossibleValuesParser::new(names).map(OsString::from)),
        Shape::Number(_) => flag.value_name("N").value_parser(checked),
        Shape::Text { name } => {
            flag.value_name(name).value_parser(checked).value_hint(ValueHint::AnyPath)
        }
        // A library is linked as `-lNAME`.
        Shape::List { name } => flag
            .value_name(name)
            .value_parser(checked)
            .value_hint(ValueHint::AnyPath)
            .action(ArgAction::Append)
            .allow_hyphen_values(true),
        Shape::SwitchOrText { name } => {
            flag.value_name(name).value_parser(checked).num_args(0..=1).require_equals(true)
        }
    }]
}

impl<const GROUPS: u16> FromArgMatches for Flags<GROUPS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Options::default());
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in declarations(GROUPS) {
            let mut set = |given: Given| {
                (option.set)(&mut self.0, given)
                    .map_err(|expected| clap::Error::raw(ErrorKind::InvalidValue, expected))
            };
            if let Shape::Switch { .. } = (option.shape)() {
                // With neither flag, it is left to `schrodie.json`.
                let is_on = matches.get_flag(option.key);
                if is_on || matches.get_flag(&negation(option)) {
                    set(Given::Json(&is_on.into()))?;
                }
            } else if let Some(words) = matches.get_many::<OsString>(option.key) {
                if words.len() == 0 {
                    set(Given::Json(&true.into()))?;
                }
                for word in words {
                    set(Given::Argument(word))?;
                }
            }
        }
        Ok(())
    }
}

/// For a command that takes a dialect, but no program's options.
pub fn dialect() -> impl TypedValueParser<Value = Dialect> {
    let names = PossibleValuesParser::new(DIALECTS.0.iter().map(|&(name, _)| name));
    names.try_map(|name| DIALECTS.parse(Given::Argument(name.as_ref())))
}
