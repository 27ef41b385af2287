//! The diagnostics of source files and of `schrodie.json`.

use super::documents::Documents;
use super::positions::range_of;
use super::view::{self, View};
use super::{library, uris};
use lsp_types::{self as lsp, DiagnosticSeverity};
use schrodie_driver::{PROJECT_FILE, Project, find};
use schrodie_syntax::{Diagnostic, FileId, SourceFile, Sources, Span};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MAX_PUBLISHED: usize = 500;

/// What is wrong with one file, and the sources that it points into.
pub struct Problems {
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
    paths: Vec<PathBuf>,
    file: FileId,
}

/// The files to publish diagnostics for: those that are open, and the projects that govern them.
pub fn files_of_interest(documents: &Documents) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for path in documents.open.keys().filter(|path| !library::is_copy(path)) {
        paths.insert(path.clone());
        if let Some(project) = find::governing_project(path, documents) {
            paths.insert(project.path);
        }
    }
    paths
}

pub fn of_file(documents: &Documents, path: &Path) -> Vec<lsp::Diagnostic> {
    let Some(problems) = Problems::find(documents, path) else {
        return Vec::new();
    };
    let published = problems.placed().take(MAX_PUBLISHED);
    published.map(|(span, diagnostic)| problems.convert(documents, span, diagnostic)).collect()
}

impl Problems {
    /// `None` for a file that cannot be read, or is not the user's to fix.
    pub fn find(documents: &Documents, path: &Path) -> Option<Self> {
        let is_old = documents.open.get(path).is_some_and(|open| uris::is_old_version(&open.uri));
        if is_old || library::is_copy(path) {
            return None;
        }
        if path.ends_with(PROJECT_FILE) {
            return Some(Self::of_project(Project::read(path, documents).ok()?, documents));
        }
        Some(match View::all(documents, path).next()? {
            Ok(View { analysis, file, paths, .. }) => Self {
                diagnostics: analysis.diagnostics,
                sources: analysis.program.sources,
                paths,
                file,
            },
            Err(unreadable) => {
                let mut sources = Sources::default();
                let file = sources.add(SourceFile::new("", String::new()));
                Self { diagnostics: vec![*unreadable], sources, paths: vec![path.into()], file }
            }
        })
    }

    fn of_project(project: Project, documents: &Documents) -> Self {
        let named =
            project.programs.iter().flat_map(|spec| spec.sources().chain(spec.test_files()));
        let missing = project.missing(named, documents);
        Self {
            diagnostics: [project.diagnostics, missing].concat(),
            sources: project.sources,
            paths: vec![project.path],
            file: FileId::default(),
        }
    }

    pub fn source(&self) -> &SourceFile {
        &self.sources[self.file]
    }

    /// The diagnostics in the file. One about the whole program is at the top of each of its files.
    pub fn placed(&self) -> impl Iterator<Item = (Span, &Diagnostic)> {
        let top = Span::new(self.file, 0..0);
        let all = self.diagnostics.iter().map(move |found| (found.span().unwrap_or(top), found));
        all.filter(|(span, _)| span.file == self.file)
    }

    pub fn location(&self, documents: &Documents, span: Span) -> Option<lsp::Location> {
        view::location(documents, &self.sources, &self.paths, span)
    }

    pub fn convert(
        &self,
        documents: &Documents,
        span: Span,
        diagnostic: &Diagnostic,
    ) -> lsp::Diagnostic {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.marks.first().map(|mark| mark.message.clone()));
        lines.extend(diagnostic.notes.iter().cloned());
        lines.extend(diagnostic.fix.iter().map(|fix| format!("help: {}", fix.advice)));
        let mut related = Vec::new();
        for mark in diagnostic.marks.iter().skip(1) {
            if let Some(location) = self.location(documents, mark.span) {
                let message = mark.message.clone();
                related.push(lsp::DiagnosticRelatedInformation { location, message });
            }
        }
        let severity = if diagnostic.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        };
        lsp::Diagnostic {
            range: range_of(self.source(), span),
            severity: Some(severity),
            code: Some(lsp::NumberOrString::String(diagnostic.code.name().into())),
            source: Some("schrodie".into()),
            message: lines.join("\n"),
            related_information: Some(related),
            ..Default::default()
        }
    }
}
