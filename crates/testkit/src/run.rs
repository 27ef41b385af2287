//! Runs a program in this process, in any of the ways that there are.

use schrodie_check::Analysis;
use schrodie_driver::Desugared;
use schrodie_driver::{Cpu, Options};
use schrodie_runtime::{Buffers, Failure, Io, Settings};
use schrodie_syntax::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// The reference, which runs the library's source.
    Interpreted,
    InterpretedWithIntrinsics,
    Unoptimized,
    WithoutIntrinsics,
    Optimized,
}

pub const COMPILED_WAYS: [Way; 3] = [Way::Unoptimized, Way::WithoutIntrinsics, Way::Optimized];
pub const ALL_WAYS: [Way; 5] = [
    Way::Interpreted,
    Way::InterpretedWithIntrinsics,
    Way::Unoptimized,
    Way::WithoutIntrinsics,
    Way::Optimized,
];

impl Way {
    pub fn options(self) -> Options {
        // The baseline makes a test compile to the same code on every machine.
        let mut options = Options { cpu: Some(Cpu::Baseline), ..Options::default() };
        match self {
            Self::Interpreted | Self::InterpretedWithIntrinsics => options.interpret = Some(true),
            Self::Unoptimized => options.opt_level = Some(0),
            Self::WithoutIntrinsics => options.intrinsics = Some(false),
            Self::Optimized => {}
        }
        options
    }
}

/// Checks one file without regard to politeness. Its name decides the dialect.
pub fn analyze(name: &str, text: &str) -> Analysis {
    let options = Options { politeness: Some(false), ..Options::default() };
    schrodie_driver::check_sources(vec![SourceFile::new(name, text.into())], Vec::new(), &options)
}

/// Like [`analyze`], for a program that must have no errors.
pub fn program(name: &str, text: &str) -> Desugared {
    let analysis = analyze(name, text);
    assert!(!analysis.has_errors(), "{:#?} in\n{text}", analysis.diagnostics);
    schrodie_driver::desugar(analysis.program)
}

/// A program that is ready to run many times.
pub struct Runnable<'a>(schrodie_driver::Runnable<'a>, Way);

impl<'a> Runnable<'a> {
    pub fn new(program: &'a Desugared, way: Way) -> Self {
        Self(schrodie_driver::Runnable::new(program, &way.options()).expect("the IR compiles"), way)
    }

    pub fn run_on(&self, io: &mut dyn Io, settings: Settings) -> Option<Failure> {
        self.0
            .run(io, Settings { intrinsics: self.1 == Way::InterpretedWithIntrinsics, ..settings })
    }

    pub fn run(&self, input: &str, seed: u64) -> (String, Option<Failure>) {
        let mut buffers = Buffers::with_input(input.as_bytes());
        let failure = self.run_on(&mut buffers, Settings::with_seed(seed));
        (String::from_utf8_lossy(&buffers.output).into(), failure)
    }
}
