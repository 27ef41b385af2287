//! A project: the programs that a `schrodie.json` lists.

mod parse;

use crate::{Files, Outcome, ProgramSpec, Reader};
use schrodie_syntax::{Diagnostic, ErrorCode, SourceFile, Sources, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const PROJECT_FILE: &str = "schrodie.json";

pub struct Project {
    /// The path of its `schrodie.json`. The programs' paths start as this one does.
    pub path: PathBuf,
    /// Whatever could be made out, even if the file has mistakes.
    pub programs: Vec<ProgramSpec>,
    /// The mistakes in the file, and its unknown keys.
    pub diagnostics: Vec<Diagnostic>,
    /// Holds the one file that the diagnostics point into.
    pub sources: Sources,
    /// Each file that it names for reading, and where it first does.
    mentions: BTreeMap<PathBuf, Span>,
}

impl Project {
    /// The path of the `schrodie.json` in an absolute folder, or else of the nearest one above it.
    pub fn locate(folder: &Path, files: &dyn Files) -> Option<PathBuf> {
        let mut candidates = folder.ancestors().map(|folder| folder.join(PROJECT_FILE));
        candidates.find(|path| files.is_file(path))
    }

    /// Fails only if the file cannot be read. Its mistakes are in [`Project::diagnostics`].
    pub fn read(path: &Path, files: &dyn Files) -> Outcome<Self> {
        Ok(Self::parse(path, Reader::new(files).source(path)?))
    }

    fn parse(path: &Path, source: SourceFile) -> Self {
        let mut sources = Sources::default();
        let file = sources.add(source);
        let folder = path.parent().unwrap_or(Path::new(""));
        let parse::Parsed { programs, diagnostics, mentions } =
            parse::parse(file, &sources[file], folder);
        Self { path: path.into(), programs, diagnostics, sources, mentions }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// An error, at its place in `schrodie.json`, for each of these files that is not there.
    pub fn missing<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
        files: &dyn Files,
    ) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for path in BTreeSet::from_iter(paths).into_iter().filter(|path| !files.is_file(path)) {
            if let Some(&span) = self.mentions.get(path) {
                errors.push(
                    Diagnostic::error(ErrorCode::NoSource)
                        .at(span, format!("there is no file {}", path.display()))
                        .advise(format!("names start from the folder of {PROJECT_FILE}")),
                );
            }
        }
        errors.sort_by_key(Diagnostic::span);
        errors
    }
}
