//! The command line.

use crate::{debug, eval, ick, legacy};
use clap::{Args, CommandFactory, Parser, ValueEnum};
use schrodie_check::{MAX_NEXT_LIMIT, Signature};
use schrodie_driver::{MAX_OPT_LEVEL, Options, WarningLevels, WarningSet};
use schrodie_syntax::Label;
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
    /// Run the tests that schrodie.json lists
    Test(Test),
    /// Step through a program, with gdb's commands
    Debug(debug::Debug),
    /// Say what an expression means, and compute it
    Eval(eval::Eval),
    /// Say what an error or warning means, or list the codes
    Explain {
        /// A code such as E123 or W011
        code: Option<String>,
    },
    /// Lay source files out, in place; `-` filters standard input to standard output
    Fmt(Fmt),
    /// Print the statements that output a text
    Text(Text),
    /// Compile with the command line of C-INTERCAL
    Ick(ick::Ick),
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
    /// The program's dialect [default: chosen from its files]
    #[arg(long)]
    pub dialect: Option<Dialect>,
    /// Allow C-INTERCAL's threads, WHILE and backtracking
    #[arg(long)]
    pub threads: bool,
    /// Do not, whatever schrodie.json says
    #[arg(long, overrides_with = "threads")]
    pub no_threads: bool,
    /// How numbers are printed [default: as the dialect does]
    #[arg(long)]
    pub numerals: Option<Numerals>,
    /// Skip the politeness check
    #[arg(long)]
    pub no_politeness: bool,
    /// Check politeness, whatever schrodie.json says
    #[arg(long, overrides_with = "no_politeness")]
    pub politeness: bool,
    /// The entries that the NEXT stack holds [default: 80]
    #[arg(long, value_name = "N",
          value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_NEXT_LIMIT)))]
    pub next_limit: Option<u32>,
    /// Keep quiet about a warning, or about all `warnings`
    #[arg(short = 'A', long, value_name = "WARNING", value_delimiter = ',')]
    pub allow: Vec<WarningSet>,
    /// Make a warning an error, or all `warnings`
    #[arg(short = 'D', long, value_name = "WARNING", value_delimiter = ',')]
    pub deny: Vec<WarningSet>,
    /// Make a routine a C function of the library, as in 'GCD(::1,::2)->::3'
    #[arg(long, value_name = "SIGNATURE", value_parser = Signature::of_export)]
    pub export: Vec<Signature>,
    /// Make a C function a routine, as in 'toupper=UPPER(:1)->:3'
    #[arg(long, value_name = "SIGNATURE", value_parser = Signature::of_import)]
    pub import: Vec<Signature>,
    /// Look for imports in this library, object or C file, or in -lNAME
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub link: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Engine {
    /// Use the reference interpreter
    #[arg(long)]
    pub interpret: bool,
    /// Compile, whatever schrodie.json says
    #[arg(long, overrides_with = "interpret")]
    pub no_interpret: bool,
    /// Interpret, and stop with an error after N statements
    #[arg(long, value_name = "N", conflicts_with = "no_interpret",
          value_parser = clap::value_parser!(u64).range(1..))]
    pub max_steps: Option<u64>,
}

#[derive(Args)]
pub struct Tuning {
    /// 0 turns optimization off [default: 2]
    #[arg(short = 'O', value_name = "LEVEL",
          value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_OPT_LEVEL)))]
    pub level: Option<u8>,
    /// Run library routines from their SCHRODIE source
    #[arg(long)]
    pub no_intrinsics: bool,
    /// Replace them with machine operations, whatever schrodie.json says
    #[arg(long, overrides_with = "no_intrinsics")]
    pub intrinsics: bool,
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
    /// Where to write; `-` is standard output [default: the program's name, or its first file's without the extension]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Make a library for C, or stop at an earlier form; listings go to standard output unless -o is given
    #[arg(long)]
    pub emit: Option<Emit>,
    /// Write line tables for gdb and perf
    #[arg(short = 'g')]
    pub debug_info: bool,
    /// Write none, whatever schrodie.json says
    #[arg(long, overrides_with = "debug_info")]
    pub no_debug_info: bool,
    /// The C compiler that links [default: $CC, or else the target's usual one]
    #[arg(long, value_name = "COMMAND")]
    pub linker: Option<String>,
    /// Compile for another platform, such as x86_64-pc-windows-gnu [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub tuning: Tuning,
    #[command(flatten)]
    pub engine: Engine,
    /// Interpret, and show each statement on standard error, from the start or from a label on
    #[arg(long, value_name = "FROM", require_equals = true, conflicts_with = "no_interpret",
          value_parser = label)]
    pub trace: Option<Option<Label>>,
    /// Interpret, and count the statements of each routine and line
    #[arg(long, conflicts_with = "no_interpret")]
    pub profile: bool,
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
    pub tuning: Tuning,
    #[command(flatten)]
    pub engine: Engine,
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
    /// `json` writes one object a line to standard output
    #[arg(long, default_value = "human")]
    pub message_format: MessageFormat,
}

impl Source {
    pub fn options(&self) -> Options {
        Options {
            dialect: self.dialect.map(Into::into),
            threads: switch(self.threads, self.no_threads),
            numerals: self.numerals.map(Into::into),
            politeness: switch(self.politeness, self.no_politeness),
            next_limit: self.next_limit,
            warnings: WarningLevels {
                allow: self.allow.clone(),
                deny: self.deny.clone(),
                fallback: None,
            },
            exports: self.export.clone(),
            imports: self.import.clone(),
            links: self.link.clone(),
            ..Options::default()
        }
    }

    fn tuned_options(&self, tuning: &Tuning) -> Options {
        Options {
            opt_level: tuning.level,
            intrinsics: switch(tuning.intrinsics, tuning.no_intrinsics),
            cpu: tuning.cpu.map(Into::into),
            ..self.options()
        }
    }
}

impl Build {
    pub fn options(&self) -> Options {
        Options {
            output: self.output.clone(),
            emit: self.emit.map(Into::into),
            debug_info: switch(self.debug_info, self.no_debug_info),
            linker: self.linker.clone(),
            target: self.target.clone(),
            ..self.source.tuned_options(&self.tuning)
        }
    }
}

impl Run {
    pub fn options(&self) -> Options {
        Options {
            interpret: switch(self.engine.interpret, self.engine.no_interpret),
            args: input_lines(&self.arguments),
            trace: self.trace.map(|_| true),
            trace_from: self.trace.flatten(),
            max_steps: self.engine.max_steps,
            profile: self.profile.then_some(true),
            ..self.source.tuned_options(&self.tuning)
        }
    }
}

impl Test {
    pub fn options(&self) -> Options {
        Options {
            interpret: switch(self.engine.interpret, self.engine.no_interpret),
            max_steps: self.engine.max_steps,
            ..self.source.tuned_options(&self.tuning)
        }
    }
}

/// The arguments after `--`. With none, the lines are left to `schrodie.json`.
pub fn input_lines(arguments: &[OsString]) -> Option<Vec<Vec<u8>>> {
    let lines = arguments.iter().map(|line| line.as_encoded_bytes().to_vec());
    (!arguments.is_empty()).then(|| lines.collect())
}

fn label(text: &str) -> Result<Label, &'static str> {
    Label::from_text(text).ok_or("a label is a number, or a name of up to 8 capitals and digits")
}

/// An option with a flag for each value. With neither flag, it is left to `schrodie.json`.
fn switch(on: bool, off: bool) -> Option<bool> {
    (on || off).then_some(on)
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
    #[arg(long)]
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
    #[arg(long)]
    pub dialect: Option<Dialect>,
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

impl From<Cpu> for schrodie_driver::Cpu {
    fn from(cpu: Cpu) -> Self {
        match cpu {
            Cpu::Baseline => Self::Baseline,
            Cpu::Native => Self::Native,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    Obj,
    Ir,
    Clif,
    Asm,
    Shared,
    Static,
}

impl From<Emit> for schrodie_driver::Emit {
    fn from(emit: Emit) -> Self {
        match emit {
            Emit::Obj => Self::Obj,
            Emit::Ir => Self::Ir,
            Emit::Clif => Self::Clif,
            Emit::Asm => Self::Asm,
            Emit::Shared => Self::Shared,
            Emit::Static => Self::Static,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
    /// For a process whose parent has shown the same messages.
    #[value(skip)]
    Silent,
}
