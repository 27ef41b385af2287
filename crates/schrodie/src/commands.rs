//! What each subcommand does.

use crate::cli::{self, Build, Command, Cpu, Emit, MessageFormat, Run};
use crate::files::{Outcome, is_dash};
use crate::output::{self, Kind};
use crate::pipeline::{self, codegen_failed};
use crate::{explain, fmt, json, link, render, stdio, text};
use clap::CommandFactory;
use schrodie_codegen::{Executable, Listing};
use schrodie_interp::Interpreter;
use schrodie_native::process;
use schrodie_syntax::Sources;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn run(arguments: &[OsString]) -> ExitCode {
    let command = match cli::parse(arguments) {
        Ok(command) => command,
        Err(message) => return show_usage(&message),
    };
    let wants_json =
        matches!(&command, Command::Check(check) if check.message_format == MessageFormat::Json);
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match command {
        Command::Build(options) => build(&options),
        Command::Run(options) => execute(&options),
        Command::Check(options) => pipeline::check(&options.source, options.message_format)
            .map(|program| status(program.is_some())),
        Command::Explain { code } => explain::run(code.as_deref()).map(succeeded),
        Command::Fmt(options) => fmt::run(&options).map(status),
        Command::Text(options) => text::run(options).map(succeeded),
        Command::Dap => {
            schrodie_editor::serve_debugger(io::BufReader::new(stdio::INPUT), stdio::OUTPUT);
            Ok(ExitCode::SUCCESS)
        }
        Command::Lsp { .. } => Ok(status(schrodie_editor::serve_language(
            io::BufReader::new(stdio::INPUT),
            stdio::OUTPUT,
        ))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "schrodie", &mut script);
            stdio::print(&script).map(succeeded)
        }
    };
    outcome.unwrap_or_else(|error| {
        let (errors, sources) = ([*error], Sources::default());
        if !wants_json || json::report(&errors, &sources).is_err() {
            render::report(&errors, &sources);
        }
        ExitCode::FAILURE
    })
}

/// Shows help or a complaint about the usage. Clap's own way hides a failure to write.
fn show_usage(message: &clap::Error) -> ExitCode {
    let text =
        |colour| if colour { message.render().ansi().to_string() } else { message.to_string() };
    if message.use_stderr() {
        stdio::complain(text(stdio::wants_colour(&io::stderr())).as_bytes());
        return ExitCode::from(2);
    }
    match stdio::print(text(stdio::wants_colour(&io::stdout())).as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            render::report(&[*error], &Sources::default());
            ExitCode::FAILURE
        }
    }
}

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn build(Build { source, tuning, output, emit, debug_info, linker }: &Build) -> Outcome<ExitCode> {
    let Some(program) = pipeline::check(source, MessageFormat::Human)? else {
        return Ok(ExitCode::FAILURE);
    };
    let inputs: Vec<_> = source.files.iter().chain(&source.libraries).collect();
    let write = |path: &Path, bytes: &[u8], kind| {
        output::protect_sources(path, &inputs)?;
        output::write(path, bytes, kind)
    };
    let show = |listing: String| match output {
        Some(path) => write(path, listing.as_bytes(), Kind::Data),
        None => stdio::print(listing.as_bytes()),
    };
    let (ir, options) = (tuning.ir(&program), tuning.codegen(*debug_info));
    let platform = tuning.platform(Cpu::Baseline)?;
    let first = &source.files[0];
    let stem =
        if is_dash(first) { "stdin".as_ref() } else { first.file_stem().unwrap_or_default() };
    // The executable for `-.i` is a file too.
    let stem = if stem == "-" { PathBuf::from("./-") } else { PathBuf::from(stem) };
    match emit {
        Some(Emit::Ir) => show(ir.to_string())?,
        Some(Emit::Clif) => show(
            schrodie_codegen::listing(ir, &platform, options, Listing::Clif)
                .map_err(codegen_failed)?,
        )?,
        Some(Emit::Asm) => show(
            schrodie_codegen::listing(ir, &platform, options, Listing::Assembly)
                .map_err(codegen_failed)?,
        )?,
        Some(Emit::Obj) => {
            let object =
                schrodie_codegen::object(ir, &platform, options).map_err(codegen_failed)?;
            let own = output.clone().unwrap_or_else(|| stem.with_added_extension("o"));
            if output::is_stream(&own) {
                // There is no folder for the runtime's object to go in.
                write(&own, &object, Kind::Data)?;
                return Ok(ExitCode::SUCCESS);
            }
            let runtime = own.with_extension("runtime.o");
            // The program's own object comes last, so that any failure leaves the old one.
            output::protect_sources(&own, &inputs)?;
            write(&runtime, schrodie_native::OBJECT, Kind::Data)?;
            write(&own, &object, Kind::Data)?;
            let [own, runtime, stem] = [&own, &runtime, &stem].map(|path| shell_word(path));
            stdio::print(format!("link with: cc {own} {runtime} -o {stem}\n").as_bytes())?;
        }
        None => {
            let object =
                schrodie_codegen::object(ir, &platform, options).map_err(codegen_failed)?;
            write(
                output.as_ref().unwrap_or(&stem),
                &link::link(&object, linker.as_deref(), *debug_info)?,
                Kind::Executable,
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A path as it can be pasted into a command.
fn shell_word(path: &Path) -> String {
    let text = render::escaped(&path.to_string_lossy());
    let text = if text.starts_with(['-', '@']) { format!("./{text}") } else { text };
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn execute(Run { source, tuning, interpret, arguments }: &Run) -> Outcome<ExitCode> {
    let Some(program) = pipeline::check(source, MessageFormat::Human)? else {
        return Ok(ExitCode::FAILURE);
    };
    let arguments = arguments.iter().map(|argument| argument.as_encoded_bytes());
    if *interpret {
        return Ok(process::run(arguments, |io, settings| {
            Interpreter::new(&program, io, settings).run()
        })
        .into());
    }
    let options = tuning.codegen(false);
    let platform = tuning.platform(Cpu::Native)?;
    let executable =
        Executable::compile(tuning.ir(&program), &platform, options).map_err(codegen_failed)?;
    Ok(process::run(arguments, |io, settings| executable.run(io, settings)).into())
}
