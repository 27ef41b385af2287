//! The command line: its subcommands and their arguments.

mod flags;
mod ick;
mod legacy;

pub use ick::Ick;

use clap::{Args, CommandFactory, Parser, ValueEnum};
use flags::{Flags, groups};
use schrodie_options::Group::{
    Building, Checking, Debugging, Engine, Library, Limiting, Observing, Tuning,
};
use schrodie_syntax::Dialect;
use std::ffi::OsString;
use std::path::PathBuf;

/// An optimizing compiler for SCHRODIE and classic INTERCAL
#[derive(Parser)]
#[command(name = "schrodie", version, after_help = legacy::HELP)]
pub enum Command {
    /// Make a folder with a new project
    New {
        /// The folder, whose name is also the program's
        name: PathBuf,
    },
    /// Compile to a native executable
    Build(Build),
    /// Compile in memory and run
    Run(Run),
    /// Report errors and warnings
    Check(Check),
    /// Run the tests that schrodie.json lists
    Test(Test),
    /// Step through a program, with gdb's commands
    Debug(Debug),
    /// Show a program as plain C
    Decompile(Decompile),
    /// Say what an expression means, and compute it
    Eval(Eval),
    /// Say what an error or warning means, or list the codes
    Explain {
        /// A code such as E123 or W011
        code: Option<String>,
    },
    /// Lay source files out, in place; `-` filters standard input to standard output
    Fmt(Fmt),
    /// Print the statements that output a text
    Text(Text),
    /// Print the statements that fill an array with the numbers on standard input
    Table {
        /// An array, such as ,1 or ';;2', in quotes for the shell
        array: String,
    },
    /// Compile with the command line of C-INTERCAL
    Ick(Ick),
    /// Serve the Debug Adapter Protocol on standard input and output
    Dap,
    /// Serve the Language Server Protocol on standard input and output
    Lsp {
        /// Accepted because some clients always pass it
        #[arg(long, hide = true)]
        stdio: bool,
        /// Accepted likewise. The server ends when its input does, and so with the client
        #[arg(long = "clientProcessId", value_name = "PID", hide = true)]
        client_process_id: Option<u64>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// An error is wrong usage, or the answer to `--help` or `--version`.
pub fn parse(arguments: &[OsString]) -> Result<Command, clap::Error> {
    if let Some(translated) = ick::translate(arguments)? {
        return Command::try_parse_from(translated);
    }
    let translated = legacy::translate(arguments, &Command::command())?;
    Command::try_parse_from(translated.as_deref().unwrap_or(arguments))
}

#[derive(Args)]
pub struct Selection {
    /// The program's files, joined in this order, or a project's folder; `-` is standard input
    /// [default: the project in the current folder]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Take only this program of the project
    #[arg(short, long, value_name = "NAME")]
    pub program: Option<String>,
}

#[derive(Args)]
pub struct Source {
    #[command(flatten)]
    pub selection: Selection,
    /// Link another library, searched before the bundled one
    #[arg(long = "lib", value_name = "FILE")]
    pub libraries: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking, Tuning, Library, Building]) }>,
}

#[derive(Args)]
pub struct Decompile {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking]) }>,
    /// Print only one function, by its name or by its routine's label
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    pub routine: Option<String>,
    /// Write the C here, with the header and the runtime's object that compile it beside it
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking, Tuning, Library, Engine, Limiting, Observing]) }>,
    #[command(flatten)]
    pub start: Start,
}

/// What a run starts with.
#[derive(Args)]
pub struct Start {
    /// Read the program's input from this file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Start as this test of the project does: with its input, its seed and its call
    #[arg(long, value_name = "NAME")]
    pub test: Option<String>,
    /// The first lines of the program's input
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
#[command(mut_arg("files", |files| files.value_name("FOLDER").help(
    "The project's folder [default: the current one]"
)))]
pub struct Test {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking, Tuning, Library, Engine, Limiting]) }>,
    /// Run only the tests with this name
    #[arg(long, value_name = "NAME")]
    pub test: Option<String>,
    /// Write what each test prints to its `output` file
    #[arg(long)]
    pub bless: bool,
    #[command(flatten)]
    pub worker: Worker,
}

/// What `test` tells the process in which one test runs.
#[derive(Args)]
pub struct Worker {
    /// The file for the test's ending.
    #[arg(long, hide = true)]
    pub worker_record: Option<PathBuf>,
    /// The positions of the program among those selected, and of the test among the program's.
    #[arg(long, hide = true, default_value_t = 0)]
    pub worker_program: usize,
    #[arg(long, hide = true, default_value_t = 0)]
    pub worker_test: usize,
    #[arg(long, hide = true)]
    pub worker_library: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking]) }>,
    /// `json` writes one object a line to standard output
    #[arg(long, default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Args)]
pub struct Fmt {
    #[command(flatten)]
    pub selection: Selection,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    pub check: bool,
    /// Also add or remove PLEASEs until each file, or each program of a project, is polite
    #[arg(long)]
    pub polite: bool,
    /// Take the files as one program, with one dialect and one share of PLEASEs
    #[arg(long)]
    pub together: bool,
    /// The files' dialect [default: chosen from the files]
    #[arg(long, value_parser = flags::dialect())]
    pub dialect: Option<Dialect>,
    /// Read C-INTERCAL's threads, WHILE and backtracking as statements
    #[arg(long)]
    pub threads: bool,
}

#[derive(Args)]
pub struct Text {
    /// The text [default: standard input]
    #[arg(allow_hyphen_values = true)]
    pub text: Option<OsString>,
    /// End the text with a line end
    #[arg(long)]
    pub line: bool,
    /// Print through PUTTEXT and not on the tape, for pasting anywhere in a SCHRODIE program
    #[arg(long, conflicts_with_all = ["after", "array", "dialect"])]
    pub library: bool,
    /// Leave out GIVE UP, for pasting into a program; it needs --after
    #[arg(long)]
    pub fragment: bool,
    /// The text that the program has printed before; only its last byte matters
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub after: Option<OsString>,
    /// The number of the `,` array to use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub array: u16,
    /// The dialect to write for, which matters only if the text has a byte 0 [default: schrodie]
    #[arg(long, value_parser = flags::dialect())]
    pub dialect: Option<Dialect>,
}

#[derive(Args)]
pub struct Debug {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub flags: Flags<{ groups(&[Checking, Library, Debugging]) }>,
    #[command(flatten)]
    pub start: Start,
}

#[derive(Args)]
pub struct Eval {
    /// An INTERCAL expression, in quotes for the shell
    #[arg(allow_hyphen_values = true)]
    pub expression: String,
    /// The value of a variable or an element, in decimal, or after 0x or 0b
    #[arg(value_name = "VARIABLE=VALUE")]
    pub values: Vec<String>,
    /// The expression's dialect [default: classic, unless only SCHRODIE has such an expression]
    #[arg(long, value_parser = flags::dialect())]
    pub dialect: Option<Dialect>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
    /// For a process whose parent has shown the same messages.
    #[value(skip)]
    Silent,
}
