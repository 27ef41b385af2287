//! C-INTERCAL's command line, for the Makefiles that use it.

use clap::error::ErrorKind;
use clap::{ArgAction, Args};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const NAME: &str = "ick";

/// C-INTERCAL's other options: the letters, what they are for, and what to do here.
#[rustfmt::skip]
const LEFT_OUT: &[(&str, &str, &str)] = &[
    ("c", "stopping at C source", "no C is written here, but `schrodie build --emit obj` stops at an object file"),
    ("o", "printing C source", "no C is written here, but `schrodie build --emit asm` prints the code"),
    ("d", "debugging its parser", "`schrodie check` shows what does not parse"),
    ("hH", "debugging its optimizer", "`schrodie build --emit ir` shows the optimized program"),
    ("e", "linking with C and Befunge", "`schrodie build --import SIGNATURE --link FILE` calls C"),
    ("E", "leaving out the system library", "leave it off, since a program's own labels hide the library's"),
    ("g", "a debuggable executable and its C source", "`schrodie build -g` writes line tables for gdb"),
    ("l", "reporting likely bugs", "here warnings are always on, and `schrodie check` gives only those"),
    ("p", "profiling", "use `schrodie run --profile`"),
    ("y", "the yuk debugger", "use `schrodie debug`"),
    ("w", "tracing with +printflow", "use `schrodie run --trace`"),
    ("t", "refusing all that is newer than INTERCAL-72", "leave it off, since such programs compile without it"),
    ("C", "clockface numerals, with IIII for 4", "here 4 is always IV, or 4 if the program is run with `+wimpmode`"),
    ("v", "assigning to expressions and constants", "here constants are fixed, but you can assign to a variable that is overloaded, as by `.1/.2$.3`"),
    ("x", "CLC-INTERCAL's array I/O in Baudot", "here arrays use C-INTERCAL's tape, for which `schrodie text` writes the statements"),
    ("X", "Princeton spelling", "use Atari spelling, with `$` for mingle, `?` for exclusive or and `@` for whirlpool"),
    ("P", "PIC microcontrollers", "PIC-INTERCAL is left out, but `schrodie build --target` compiles for other computers"),
    ("u", "listing the files that it tries to open", "leave it off, since the libraries are built in"),
    ("U", "dumping core on an internal error", "leave it off, and set RUST_BACKTRACE=1 to see where one happened"),
    ("Y", "showing the commands that it runs", "`schrodie build --emit obj` shows how to link"),
];

#[derive(Args)]
#[command(disable_help_flag = true, args_override_self = true)]
pub struct Ick {
    /// Each is a program, named NAME.i or NAME.2i to NAME.7i; the executable NAME goes beside it
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Allow threads, WHILE and backtracking
    #[arg(short = 'm')]
    pub threads: bool,
    /// Changes nothing, and nor do -b, -f, -F and -O
    #[arg(short = 'a', short_aliases = ['b', 'f', 'F', 'O'])]
    _always_on: bool,
    /// Print help
    #[arg(short = '@', long, action = ArgAction::Help)]
    help: (),
}

/// The arguments with the subcommand in them, or `None` if they are not for `ick`.
pub fn translate(arguments: &[OsString]) -> Result<Option<Vec<OsString>>, clap::Error> {
    let is_ick = |program| {
        Path::new(program).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(NAME))
    };
    let rest = match arguments {
        [program, rest @ ..] if is_ick(program) => rest,
        [_, command, rest @ ..] if command == NAME => rest,
        _ => return Ok(None),
    };
    for argument in rest.iter().take_while(|argument| *argument != "--") {
        if let Some(letters) = argument.to_string_lossy().strip_prefix('-')
            && !letters.starts_with('-')
        {
            letters.chars().try_for_each(refuse_if_left_out)?;
        }
    }
    Ok(Some([&["schrodie".into(), NAME.into()], rest].concat()))
}

fn refuse_if_left_out(letter: char) -> Result<(), clap::Error> {
    let Some((_, purpose, advice)) = LEFT_OUT.iter().find(|row| row.0.contains(letter)) else {
        return Ok(());
    };
    let message = format!("`-{letter}` is C-INTERCAL's option for {purpose}; {advice}\n");
    Err(clap::Error::raw(ErrorKind::InvalidValue, message))
}
