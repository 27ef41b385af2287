//! The last stage: machine code, in an object file or in memory.

use crate::{Cpu, Options, Outcome, optimized_ir};
pub use schrodie_codegen::Listing;
use schrodie_codegen::{Executable, Platform};
use schrodie_desugar::Desugared;
use schrodie_interp::Interpreter;
use schrodie_runtime::{Failure, Io, Settings};
use schrodie_syntax::{Diagnostic, ErrorCode};

/// An object file to link with the runtime's. It defines `main`, or else the exports, whose names
/// start with `prefix`.
pub fn object(program: &Desugared, options: &Options, prefix: &str) -> Outcome<Vec<u8>> {
    let ir = optimized_ir(program, options);
    let platform = build_platform(options)?;
    schrodie_codegen::object(ir, &platform, for_codegen(options), prefix).map_err(failed)
}

/// The code of [`object`], as text.
pub fn listing(program: &Desugared, options: &Options, kind: Listing) -> Outcome<String> {
    let ir = optimized_ir(program, options);
    let platform = build_platform(options)?;
    schrodie_codegen::listing(ir, &platform, for_codegen(options), kind).map_err(failed)
}

/// The code of [`object`], in this process.
pub fn in_memory(program: &Desugared, options: &Options) -> Outcome<Executable> {
    let ir = optimized_ir(program, options);
    let platform = Platform::host(options.cpu != Some(Cpu::Baseline)).map_err(failed)?;
    // Line tables belong to an object file.
    let options = schrodie_codegen::Options { debug_info: false, ..for_codegen(options) };
    Executable::compile(ir, &platform, options).map_err(failed)
}

/// A program that is ready to run in this process, any number of times.
pub enum Runnable<'a> {
    Interpreted(&'a Desugared),
    Compiled(Box<Executable>),
}

impl<'a> Runnable<'a> {
    /// `program` must have been checked without errors.
    pub fn new(program: &'a Desugared, options: &Options) -> Outcome<Self> {
        if options.interpret == Some(true) {
            return Ok(Self::Interpreted(program));
        }
        let as_program = Options { exports: Vec::new(), ..options.clone() };
        Ok(Self::Compiled(Box::new(in_memory(program, &as_program)?)))
    }

    /// Runs to the end, and returns the run-time error if there is one.
    pub fn run(&self, io: &mut dyn Io, settings: Settings) -> Option<Failure> {
        match self {
            Self::Interpreted(program) => Interpreter::new(program, io, settings).run(),
            Self::Compiled(executable) => executable.instantiate(io, settings).run(),
        }
    }
}

/// The object of a program that has been given its exports after it was checked, for this machine.
pub fn library_object(program: &Desugared, prefix: &str) -> Outcome<Vec<u8>> {
    let exports = program.exports.iter().map(|export| export.signature.clone()).collect();
    object(program, &Options { exports, ..Options::default() }, prefix)
}

fn build_platform(options: &Options) -> Outcome<Platform> {
    let is_native = options.cpu == Some(Cpu::Native);
    let platform = match &options.target {
        Some(triple) if !is_native => Platform::named(triple),
        _ => Platform::host(is_native),
    };
    platform.map_err(failed)
}

fn for_codegen(options: &Options) -> schrodie_codegen::Options {
    schrodie_codegen::Options {
        optimize: options.opt_level != Some(0),
        debug_info: options.debug_info.unwrap_or(false),
        ick_switches: options.ick_switches,
    }
}

fn failed(error: schrodie_codegen::Error) -> Box<Diagnostic> {
    Diagnostic::error(ErrorCode::NoOutput)
        .note(format!("cannot generate code: {error}"))
        .advise("`schrodie run --interpret` needs no code generator")
        .into()
}
