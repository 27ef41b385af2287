//! The command line.

use crate::legacy;
use clap::{Args, Parser, ValueEnum};
use schrodie_check::{DEFAULT_NEXT_LIMIT, MAX_NEXT_LIMIT};
use schrodie_syntax::{Code, Warning};
use std::ffi::OsString;
use std::path::PathBuf;

/// An optimizing compiler for SCHRODIE and classic INTERCAL
#[derive(Parser)]
#[command(name = "schrodie", version, after_help = legacy::HELP)]
pub enum Command {
    /// Compile to a native executable
    Build(Build),
    /// Compile in memory and run
    Run(Run),
    /// Report errors and warnings
    Check(Check),
    /// Say what an error or warning means, or list the codes
    Explain {
        /// A code such as E123 or W011
        code: Option<String>,
    },
    /// Lay source files out, in place
    Fmt(Fmt),
    /// Print the statements that output a text
    Text(Text),
    /// Serve the Debug Adapter Protocol on standard input and output
    Dap,
    /// Serve the Language Server Protocol on standard input and output
    Lsp {
        /// Accepted because some clients always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// An error is wrong usage, or the answer to `--help` or `--version`.
pub fn parse(arguments: &[OsString]) -> Result<Command, clap::Error> {
    let translated = legacy::translate(arguments)?;
    Command::try_parse_from(translated.as_deref().unwrap_or(arguments))
}

#[derive(Args)]
pub struct Source {
    /// The program's files, joined in this order; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Link another library, searched before the bundled one
    #[arg(long = "lib", value_name = "FILE")]
    pub libraries: Vec<PathBuf>,
    /// The program's dialect [default: chosen from its files]
    #[arg(long)]
    pub dialect: Option<Dialect>,
    /// How numbers are printed [default: as the dialect does]
    #[arg(long)]
    pub numerals: Option<Numerals>,
    /// Skip the politeness check
    #[arg(long)]
    pub no_politeness: bool,
    /// The entries that the NEXT stack holds
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NEXT_LIMIT,
          value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_NEXT_LIMIT)))]
    pub next_limit: u32,
    /// Keep quiet about a warning, or about all `warnings`
    #[arg(short = 'A', long, value_name = "WARNING", value_parser = warning, value_delimiter = ',')]
    pub allow: Vec<WarningSet>,
    /// Make a warning an error, or all `warnings`
    #[arg(short = 'D', long, value_name = "WARNING", value_parser = warning, value_delimiter = ',')]
    pub deny: Vec<WarningSet>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WarningSet {
    All,
    One(Warning),
}

fn warning(text: &str) -> Result<WarningSet, String> {
    match Code::find(text) {
        Some(Code::Warning(warning)) => Ok(WarningSet::One(warning)),
        _ if matches!(text, "warnings" | "all") => Ok(WarningSet::All),
        _ => Err("not a warning; `schrodie explain` lists them".into()),
    }
}

#[derive(Args)]
pub struct Tuning {
    /// 0 turns optimization off
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=3))]
    pub level: u8,
    /// Run library routines from their SCHRODIE source
    #[arg(long)]
    pub no_intrinsics: bool,
    /// The processors that the code must run on [default: baseline for build, native for run]
    #[arg(long)]
    pub cpu: Option<Cpu>,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub tuning: Tuning,
    /// Where to write; `-` is standard output [default: the first file's name without its extension]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Stop at an earlier form; listings go to standard output unless -o is given
    #[arg(long)]
    pub emit: Option<Emit>,
    /// Write line tables for gdb and perf
    #[arg(short = 'g')]
    pub debug_info: bool,
    /// The C compiler that links [default: $CC, or else cc]
    #[arg(long, value_name = "COMMAND")]
    pub linker: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub tuning: Tuning,
    /// Use the reference interpreter
    #[arg(long)]
    pub interpret: bool,
    /// The first lines of the program's input
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub source: Source,
    /// `json` writes one object a line to standard output
    #[arg(long, default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Args)]
pub struct Fmt {
    /// The files; `-` filters standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    pub check: bool,
    /// Also add or remove PLEASEs until each file is polite
    #[arg(long)]
    pub polite: bool,
    /// Take the files as one program, with one dialect and one share of PLEASEs
    #[arg(long)]
    pub together: bool,
    /// The files' dialect [default: chosen from the files]
    #[arg(long)]
    pub dialect: Option<Dialect>,
}

#[derive(Args)]
pub struct Text {
    /// The text [default: standard input]
    #[arg(allow_hyphen_values = true)]
    pub text: Option<OsString>,
    /// End the text with a line end
    #[arg(long)]
    pub line: bool,
    /// Leave out GIVE UP, for pasting into a program
    #[arg(long)]
    pub fragment: bool,
    /// The text that the program has printed before; only its last byte matters
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub after: Option<OsString>,
    /// The number of the `,` array to use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub array: u16,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Dialect {
    Classic,
    Schrodie,
}

impl From<Dialect> for schrodie_syntax::Dialect {
    fn from(dialect: Dialect) -> Self {
        match dialect {
            Dialect::Classic => Self::Classic,
            Dialect::Schrodie => Self::Schrodie,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Numerals {
    Roman,
    Arabic,
}

impl From<Numerals> for schrodie_runtime::Numerals {
    fn from(numerals: Numerals) -> Self {
        match numerals {
            Numerals::Roman => Self::Roman,
            Numerals::Arabic => Self::Arabic,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Cpu {
    Baseline,
    Native,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    Obj,
    Ir,
    Clif,
    Asm,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}
