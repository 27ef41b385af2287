//! What each subcommand does.

use crate::cli::{Build, Command, Cpu, Emit, Fmt, MessageFormat, Run};
use crate::files::{self, Kind, Outcome, Reader};
use crate::pipeline::{self, codegen_failed};
use crate::{explain, json, link, render, text};
use clap::CommandFactory;
use schrodie_check::politeness;
use schrodie_codegen::{Executable, Listing};
use schrodie_interp::Interpreter;
use schrodie_runtime::{printable, process};
use schrodie_syntax::{
    Diagnostic, Dialect, Edit, Encoding, ErrorCode, SourceFile, Sources, format,
};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn run(command: Command) -> ExitCode {
    let wants_json =
        matches!(&command, Command::Check(check) if check.message_format == MessageFormat::Json);
    let succeeded = |()| ExitCode::SUCCESS;
    let outcome = match command {
        Command::Build(options) => build(&options),
        Command::Run(options) => execute(&options),
        Command::Check(options) => pipeline::check(&options.source, options.message_format)
            .map(|program| status(program.is_some())),
        Command::Explain { code } => explain::run(code.as_deref()).map(succeeded),
        Command::Fmt(options) => format_files(&options),
        Command::Text(options) => text::run(options).map(succeeded),
        Command::Dap => {
            schrodie_editor::serve_debugger(io::BufReader::new(io::stdin()), io::stdout());
            Ok(ExitCode::SUCCESS)
        }
        Command::Lsp { .. } => Ok(status(schrodie_editor::serve_language(
            io::BufReader::new(io::stdin()),
            io::stdout(),
        ))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "schrodie", &mut script);
            files::print(&script).map(succeeded)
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

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn build(Build { source, tuning, output, emit, debug_info }: &Build) -> Outcome<ExitCode> {
    let Some(program) = pipeline::check(source, MessageFormat::Human)? else {
        return Ok(ExitCode::FAILURE);
    };
    let inputs = source.files.iter().chain(&source.libraries);
    let write = |path: &Path, bytes: &[u8], kind| {
        files::refuse_to_overwrite(path, inputs.clone())?;
        files::replace(path, bytes, kind)
    };
    let show = |listing: String| match output {
        Some(path) => write(path, listing.as_bytes(), Kind::Data),
        None => files::print(listing.as_bytes()),
    };
    let (ir, options) = (tuning.ir(&program), tuning.codegen(Cpu::Baseline, *debug_info));
    let stem = PathBuf::from(source.files[0].file_stem().unwrap_or_default());
    match emit {
        Some(Emit::Ir) => show(ir.to_string())?,
        Some(Emit::Clif) => show(
            schrodie_codegen::listing(ir, &program, options, Listing::Clif)
                .map_err(codegen_failed)?,
        )?,
        Some(Emit::Asm) => show(
            schrodie_codegen::listing(ir, &program, options, Listing::Assembly)
                .map_err(codegen_failed)?,
        )?,
        Some(Emit::Obj) => {
            let object = schrodie_codegen::object(ir, &program, options).map_err(codegen_failed)?;
            let own = output.clone().unwrap_or_else(|| stem.with_added_extension("o"));
            let runtime = own.with_extension("runtime.o");
            // The program's own object comes last, so that any failure leaves the old one.
            files::refuse_to_overwrite(&own, inputs.clone())?;
            write(&runtime, schrodie_runtime::OBJECT, Kind::Data)?;
            write(&own, &object, Kind::Data)?;
            let [own, runtime, stem] = [&own, &runtime, &stem].map(|path| shell_word(path));
            files::print(format!("link with: cc {own} {runtime} -o {stem}\n").as_bytes())?;
        }
        None => {
            let object = schrodie_codegen::object(ir, &program, options).map_err(codegen_failed)?;
            write(
                output.as_ref().unwrap_or(&stem),
                &link::link(&object, *debug_info)?,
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
    let options = tuning.codegen(Cpu::Native, false);
    let executable =
        Executable::compile(tuning.ir(&program), &program, options).map_err(codegen_failed)?;
    Ok(process::run(arguments, |io, settings| executable.run(io, settings)).into())
}

fn format_files(options: &Fmt) -> Outcome<ExitCode> {
    // Everything is read first, so that a wrong name changes nothing.
    let mut reader = Reader::new();
    let (mut encodings, mut sources) = (Vec::new(), Vec::new());
    for path in &options.files {
        let bytes = reader.bytes(path)?;
        let (text, encoding) = Encoding::decode(&bytes);
        if encoding.encode(&text) != bytes {
            let cause = format!(
                "{} is not valid in its own encoding, so rewriting it would lose bytes",
                path.display()
            );
            return Err(Diagnostic::error(ErrorCode::NoSource)
                .note(cause)
                .advise("save it as UTF-8")
                .into());
        }
        encodings.push(encoding);
        sources.push(SourceFile::new(path.to_string_lossy(), text));
    }
    let mut all_formatted = true;
    for ((path, file), encoding) in options.files.iter().zip(&sources).zip(encodings) {
        let dialect = options
            .dialect
            .map_or_else(|| schrodie_check::choose_dialect(std::slice::from_ref(file)), Into::into);
        let formatted = if options.polite {
            polite(file.text(), dialect)
        } else {
            format::format(file.text(), dialect)
        };
        if formatted == file.text() {
            continue;
        }
        if options.check {
            all_formatted = false;
            files::print(format!("{}\n", printable(file.name())).as_bytes())?;
        } else {
            files::replace(path, &encoding.encode(&formatted), Kind::Data)?;
        }
    }
    Ok(status(all_formatted))
}

/// The text with as few `PLEASE`s changed as make it polite, and formatted.
pub fn polite(text: &str, dialect: Dialect) -> String {
    let mut sources = Sources::default();
    let file = sources.add(SourceFile::new("", text.into()));
    let statements: Vec<_> = schrodie_syntax::parse(file, text, dialect).collect();
    let edits = politeness::repair(&statements.iter().collect::<Vec<_>>(), dialect, &sources);
    format::format(&Edit::apply(&edits, text), dialect)
}
