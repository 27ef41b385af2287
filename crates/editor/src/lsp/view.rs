//! A checked program, seen from one of its files.

use super::documents::Documents;
use super::library;
use super::positions::{offset_of, range_of};
use super::uris::path_of;
use lsp_types::{self as lsp, Uri};
use schrodie_check::{Analysis, Program, StatementId};
use schrodie_driver::{Files, Outcome, PROJECT_FILE, ProgramSpec, find};
use schrodie_syntax::{FileId, SourceFile, Sources, Span, Syntax};
use std::path::{Path, PathBuf};

pub struct View {
    pub analysis: Analysis,
    /// The program's.
    pub name: String,
    pub file: FileId,
    /// The user's files, by id. The bundled library's follow them.
    pub paths: Vec<PathBuf>,
}

impl View {
    /// Each program that the file is part of, checked when it is asked for.
    pub fn all<'a>(
        documents: &'a Documents,
        path: &Path,
    ) -> impl Iterator<Item = Outcome<Self>> + use<'a> {
        Self::found(documents, path, false)
    }

    /// The first of them as `build` sees it, even if the file looks like a library.
    pub fn as_program(documents: &Documents, uri: &Uri) -> Option<Self> {
        Self::found(documents, &path_of(uri), true).next()?.ok()
    }

    fn found<'a>(
        documents: &'a Documents,
        path: &Path,
        is_program: bool,
    ) -> impl Iterator<Item = Outcome<Self>> + use<'a> {
        let find::Found { mut programs, project } = match &documents.only_program {
            Some(only) => find::Found { programs: vec![only.clone()], project: None },
            None => find::programs_containing(path, documents),
        };
        if path.ends_with(PROJECT_FILE) {
            programs.clear();
        }
        let mut declared = project.iter().flat_map(|project| &project.programs);
        let is_declared = is_program
            || documents.only_program.is_some()
            || declared.any(|program| program.contains(path));
        let path = path.to_path_buf();
        programs
            .into_iter()
            .filter_map(move |spec| Self::check(documents, spec, &path, is_declared))
    }

    /// The first program that the document is part of.
    pub fn of(documents: &Documents, uri: &Uri) -> Option<Self> {
        Self::all(documents, &path_of(uri)).next()?.ok()
    }

    /// The program and the offset at a cursor.
    pub fn at(
        documents: &Documents,
        place: &lsp::TextDocumentPositionParams,
    ) -> Option<(Self, u32)> {
        let view = Self::of(documents, &place.text_document.uri)?;
        let offset = offset_of(view.source(), place.position);
        Some((view, offset))
    }

    fn check(
        documents: &Documents,
        mut spec: ProgramSpec,
        path: &Path,
        is_declared: bool,
    ) -> Option<Outcome<Self>> {
        // A missing file is reported in `schrodie.json`, and the rest can still be worked on.
        spec.files.retain(|file| documents.is_file(file));
        spec.libs.retain(|file| documents.is_file(file));
        let paths: Vec<PathBuf> = spec.sources().cloned().collect();
        let file = FileId(paths.iter().position(|other| other == path)? as u32);
        let analysis = if is_declared {
            schrodie_driver::check(&spec, documents)
        } else {
            schrodie_driver::check_program_or_library(&spec, documents)
        };
        Some(analysis.map(|analysis| Self { analysis, name: spec.name_or_stem(), file, paths }))
    }

    pub fn source(&self) -> &SourceFile {
        &self.analysis.program.sources[self.file]
    }

    /// How the file is read.
    pub fn syntax(&self) -> Syntax {
        let units = &self.analysis.program.units;
        let own = units.values().find(|unit| unit.files.contains(&self.file));
        own.unwrap_or(&units[Program::MAIN_UNIT]).syntax
    }

    /// `None` for a file of the bundled library.
    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.paths.get(file.0 as usize).map(PathBuf::as_path)
    }

    pub fn location(&self, documents: &Documents, span: Span) -> Option<lsp::Location> {
        location(documents, &self.analysis.program.sources, &self.paths, span)
    }

    /// The user's statements in this file.
    pub fn statements(&self) -> impl Iterator<Item = StatementId> {
        let program = &self.analysis.program;
        program.user_statements().filter(|&id| program.statements[id].span.file == self.file)
    }

    /// The statement that the cursor is in, or else the last one before it.
    pub fn statement_at(&self, offset: u32) -> Option<StatementId> {
        let trees = self.analysis.trees.iter().filter(|(_, tree)| tree.span.file == self.file);
        let before = trees.filter(|(_, tree)| tree.span.start <= offset);
        before.max_by_key(|(_, tree)| tree.span.start).map(|(id, _)| id)
    }
}

/// Where the editor finds a span. The sources after those with `paths` are the bundled library's.
pub fn location(
    documents: &Documents,
    sources: &Sources,
    paths: &[PathBuf],
    span: Span,
) -> Option<lsp::Location> {
    let file = &sources[span.file];
    let path = match paths.get(span.file.0 as usize) {
        Some(path) => path.clone(),
        None => library::copy_of(file)?,
    };
    Some(lsp::Location::new(documents.uri_of(&path)?, range_of(file, span)))
}
