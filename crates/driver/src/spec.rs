//! A program before it is read: the names of its files, its options and its tests.

use crate::Options;
use schrodie_options::RoutineCall;
use schrodie_syntax::ErrorCode;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct ProgramSpec {
    /// The `name` that it has in `schrodie.json`.
    pub name: Option<String>,
    /// Joined in this order.
    pub files: Vec<PathBuf>,
    /// Each is a unit of its own, and is searched before the bundled library.
    pub libs: Vec<PathBuf>,
    pub options: Options,
    pub tests: Vec<Test>,
    /// The options as `schrodie.json` spells them, for a tool that keeps them in that form.
    pub written_options: serde_json::Map<String, serde_json::Value>,
}

/// One run of a program, and what it must do.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// Its own, or its output file's, or its routine's, or `test N`.
    pub name: String,
    /// The first lines of input, in place of the program's own `args`.
    pub args: Option<Vec<Vec<u8>>>,
    /// A file with the rest of the input.
    pub input: Option<PathBuf>,
    /// A file with all that the program must print. Without one, it may print anything.
    pub output: Option<PathBuf>,
    pub seed: Option<u64>,
    /// The error that it must end with.
    pub error: Option<ErrorCode>,
    pub timeout: Option<Duration>,
    /// The routine that it calls, in place of running the program from its start.
    pub call: Option<RoutineCall>,
    /// Each may be a misspelt check, so a test that has one cannot pass.
    pub unknown_keys: Vec<String>,
}

impl ProgramSpec {
    pub fn of_files(files: Vec<PathBuf>) -> Self {
        Self { files, ..Self::default() }
    }

    /// Its name, or else its first file's without the extension.
    pub fn name_or_stem(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let stem = self.sources().next().and_then(|first| first.file_stem());
        stem.unwrap_or_default().to_string_lossy().into()
    }

    /// The files and then the libraries, which is the order of their `FileId`s once checked.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.libs)
    }

    /// The files that its tests take their input and their expected output from.
    pub fn test_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tests.iter().flat_map(|test| test.input.iter().chain(&test.output))
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.sources().any(|source| source == path)
    }

    /// Makes a run start as a test does, but for its input file.
    pub fn start_as(&mut self, test: &Test) {
        let options = &mut self.options;
        options.args = test.args.clone().or(options.args.take());
        options.seed = test.seed.or(options.seed);
        if test.call.is_some() {
            options.call = test.call.clone();
            options.interpret = Some(true);
        }
    }

    /// Applies what a command line or a launch configuration says, which wins over a project.
    pub fn override_with(&mut self, libs: &[PathBuf], options: &Options) {
        let own_libs = std::mem::replace(&mut self.libs, libs.to_vec());
        self.libs.extend(own_libs.into_iter().filter(|own| !libs.contains(own)));
        self.options = options.clone().over(std::mem::take(&mut self.options));
    }
}
