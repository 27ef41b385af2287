//! Runs a program in this process, in any of the ways that there are.

use schrodie_check::{Analysis, Options, Program};
use schrodie_codegen::Executable;
use schrodie_interp::Interpreter;
use schrodie_opt::Level;
use schrodie_runtime::{Buffers, Failure, Io, Settings};
use schrodie_syntax::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Interpreted,
    Compiled(Level),
}

pub const COMPILED_WAYS: [Way; 3] =
    [Way::Compiled(Level::None), Way::Compiled(Level::NoIntrinsics), Way::Compiled(Level::Full)];
pub const ALL_WAYS: [Way; 4] =
    [Way::Interpreted, COMPILED_WAYS[0], COMPILED_WAYS[1], COMPILED_WAYS[2]];

/// Checks one file without regard to politeness. Its name decides the dialect.
pub fn analyze(name: &str, text: &str) -> Analysis {
    let options = Options { politeness: false, ..Options::default() };
    schrodie_check::check(vec![SourceFile::new(name, text.into())], Vec::new(), &options)
}

/// Like [`analyze`], for a program that must have no errors.
pub fn program(name: &str, text: &str) -> Program {
    let analysis = analyze(name, text);
    assert!(!analysis.has_errors(), "{:#?} in\n{text}", analysis.diagnostics);
    analysis.program
}

/// A program that is ready to run many times.
pub struct Runnable<'a> {
    program: &'a Program,
    executable: Option<Executable>,
}

impl<'a> Runnable<'a> {
    pub fn new(program: &'a Program, way: Way) -> Self {
        let Way::Compiled(level) = way else {
            return Self { program, executable: None };
        };
        let ir = schrodie_opt::optimize(schrodie_lower::lower(program), level);
        let options =
            schrodie_codegen::Options { optimize: level != Level::None, ..Default::default() };
        Self {
            program,
            executable: Some(
                Executable::compile(
                    ir,
                    &schrodie_codegen::Platform::host(false).expect("Cranelift knows this machine"),
                    options,
                )
                .expect("the IR compiles"),
            ),
        }
    }

    pub fn run_on(&self, io: &mut dyn Io, settings: Settings) -> Option<Failure> {
        match &self.executable {
            Some(executable) => executable.run(io, settings),
            None => Interpreter::new(self.program, io, settings).run(),
        }
    }

    pub fn run(&self, input: &str, seed: u64) -> (String, Option<Failure>) {
        let mut buffers = Buffers::with_input(input.as_bytes());
        let failure = self.run_on(&mut buffers, Settings::with_seed(seed));
        (String::from_utf8_lossy(&buffers.output).into(), failure)
    }
}
