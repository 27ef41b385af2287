//! The files that the editor has open, and the way from its positions to ours and back.

use super::programs::{self, Layout};
use crate::{read_source, utf16_position};
use lsp_types::{self as lsp, Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use schrodie_check::{Analysis, Options, StatementId};
use schrodie_syntax::{FileId, SourceFile, Span};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

#[derive(Default)]
pub struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
}

/// A checked program, seen from one of its files.
pub struct View {
    pub analysis: Analysis,
    pub file: FileId,
    /// The user's files, by id. The bundled library's follow them.
    paths: Vec<PathBuf>,
}

/// A document that is not on disk gets a relative path, which has no neighbours.
pub fn path_of(uri: &Uri) -> PathBuf {
    match uri.scheme().map(|scheme| scheme.as_str()) {
        Some("file") => {
            percent_decode_str(uri.path().as_str()).decode_utf8_lossy().into_owned().into()
        }
        _ => uri.as_str().into(),
    }
}

fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    format!("file://{}", utf8_percent_encode(path.to_str()?, ESCAPED)).parse().ok()
}

/// Where copies of the bundled library's files are kept for the editor to open.
pub fn library_folder() -> Option<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    Some(cache?.join("schrodie").join(env!("CARGO_PKG_VERSION")))
}

fn library_copy(file: &SourceFile) -> Option<PathBuf> {
    let path = library_folder()?.join(file.name());
    if fs::read_to_string(&path).ok().as_deref() != Some(file.text()) {
        fs::create_dir_all(path.parent()?).ok()?;
        fs::write(&path, file.text()).ok()?;
    }
    Some(path)
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset_of(file: &SourceFile, Position { line, character }: Position) -> u32 {
    if line as usize >= file.line_count() {
        return file.text().len() as u32;
    }
    let range = file.line_range(line as usize);
    let mut units = 0;
    let mut chars = file.text()[range.clone()].char_indices();
    let past = chars.find(|(_, c)| {
        units += c.len_utf16();
        units > character as usize
    });
    past.map_or(range.end, |(index, _)| range.start + index) as u32
}

pub fn range_of(file: &SourceFile, span: Span) -> lsp::Range {
    let [start, end] = [span.start, span.end].map(|offset| {
        let (line, column) = utf16_position(file, offset);
        Position::new(line as u32, column)
    });
    lsp::Range::new(start, end)
}

impl Documents {
    pub fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.open.insert(path_of(&uri), Document { uri, version, text });
    }

    pub fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(document) = self.open.get_mut(&path_of(&params.text_document.uri)) else {
            return;
        };
        document.version = params.text_document.version;
        for lsp::TextDocumentContentChangeEvent { range, text, .. } in params.content_changes {
            let Some(range) = range else {
                document.text = text;
                continue;
            };
            let file = SourceFile::new("", document.text.clone());
            let [start, end] =
                [range.start, range.end].map(|position| offset_of(&file, position) as usize);
            document.text.replace_range(start.min(end)..end, &text);
        }
    }

    pub fn close(&mut self, params: lsp::DidCloseTextDocumentParams) -> Uri {
        self.open.remove(&path_of(&params.text_document.uri));
        params.text_document.uri
    }

    /// A file as the editor has it, or else as it is on disk.
    pub fn source(&self, path: &Path) -> Option<SourceFile> {
        let text = self
            .open
            .get(path)
            .map(|document| document.text.clone())
            .or_else(|| read_source(path).ok())?;
        Some(SourceFile::new(path.to_string_lossy(), text))
    }

    /// Each program that the file is part of, checked when it is asked for.
    pub fn views(&self, path: &Path) -> impl Iterator<Item = View> + use<'_> {
        let path = path.to_path_buf();
        programs::containing(&path, self)
            .into_iter()
            .filter_map(move |layout| self.check(layout, &path))
    }

    pub fn view(&self, uri: &Uri) -> Option<View> {
        self.views(&path_of(uri)).next()
    }

    /// The program and the offset at a cursor.
    pub fn view_at(&self, place: &lsp::TextDocumentPositionParams) -> Option<(View, u32)> {
        let view = self.view(&place.text_document.uri)?;
        let offset = offset_of(view.source(), place.position);
        Some((view, offset))
    }

    fn check(&self, layout: Layout, path: &Path) -> Option<View> {
        let mut paths = Vec::new();
        let mut read = |names: &[PathBuf]| {
            let found = names
                .iter()
                .filter_map(|name| self.source(name).inspect(|_| paths.push(name.clone())));
            found.collect::<Vec<_>>()
        };
        let (files, libraries) = (read(&layout.files), read(&layout.libs));
        let file = FileId(
            paths.iter().position(|other| other == path).filter(|_| !files.is_empty())? as u32,
        );
        let options = Options {
            dialect: layout.dialect.map(Into::into),
            politeness: layout.politeness,
            ..Options::default()
        };
        Some(View { analysis: schrodie_check::check(files, libraries, &options), file, paths })
    }

    pub fn location(&self, view: &View, span: Span) -> Option<lsp::Location> {
        let file = &view.analysis.program.sources[span.file];
        let path = view.path(span.file).map(Path::to_path_buf).or_else(|| library_copy(file))?;
        let uri =
            self.open.get(&path).map(|document| document.uri.clone()).or_else(|| uri_of(&path))?;
        Some(lsp::Location::new(uri, range_of(file, span)))
    }
}

impl View {
    pub fn source(&self) -> &SourceFile {
        &self.analysis.program.sources[self.file]
    }

    /// `None` for a file of the bundled library.
    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.paths.get(file.0 as usize).map(PathBuf::as_path)
    }

    /// The statement that the cursor is in, or else the last one before it.
    pub fn statement_at(&self, offset: u32) -> Option<StatementId> {
        let trees = self.analysis.trees.iter().filter(|(_, tree)| tree.span.file == self.file);
        trees.take_while(|(_, tree)| tree.span.start <= offset).last().map(|(id, _)| id)
    }
}
