//! The settings of a run in memory, from the environment and the project.

use crate::report::{CommandResult, Error};
use schrodie_driver::Options;
use schrodie_native::os;
use schrodie_runtime::Settings;
use std::env;

/// `SCHRODIE_SEED` wins over a project's `seed`, as an option on the command line would.
pub fn with_options(mut settings: Settings, options: &Options) -> Settings {
    settings.intrinsics = options.uses_intrinsics();
    if let Some(seed) = options.seed
        && env::var_os("SCHRODIE_SEED").is_none_or(|value| value.is_empty())
    {
        settings.seed = seed;
    }
    settings
}

/// The settings from the environment, for a command that runs a program in memory.
pub fn settings() -> CommandResult<Settings> {
    Settings::from_variables(os::environment, os::fresh_seed())
        .map_err(|problem| Error::usage(&problem))
}
