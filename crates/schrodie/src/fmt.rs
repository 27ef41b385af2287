//! `schrodie fmt`: lays files out in place, and filters streams.

use crate::cli::{Fmt, MessageFormat};
use crate::files::DiskAndStdin;
use crate::output::{self, Kind, Output};
use crate::report::{CommandResult, Error};
use crate::select::{self, Selected};
use crate::stdio;
use schrodie_check::{choose_syntax, politeness, too_many_tokens};
use schrodie_driver::{Files, Options, Outcome, Reader, decode, is_plainly_a_program};
use schrodie_runtime::printable;
use schrodie_syntax::{
    Diagnostic, Dialect, Encoding, ErrorCode, SourceFile, SourceKind, Syntax, format,
};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Making one program polite can unbalance another that shares a file, so it may take some rounds.
const MAX_POLITENESS_ROUNDS: usize = 32;

/// A file as it was read, and its text so far.
struct Draft {
    path: PathBuf,
    original: SourceFile,
    encoding: Encoding,
    text: String,
}

impl Draft {
    fn has_changed(&self) -> bool {
        self.text != self.original.text()
    }
}

/// Files with one dialect and one share of `PLEASE`s.
struct Group {
    /// Indices of drafts.
    members: Vec<usize>,
    syntax: Syntax,
    /// A library's politeness is never checked.
    is_library: bool,
}

struct Job {
    reader: Reader<'static>,
    drafts: Vec<Draft>,
    drafts_by_path: HashMap<PathBuf, usize>,
    groups: Vec<Group>,
}

pub fn run(command: &Fmt) -> CommandResult {
    let options = Options {
        dialect: command.dialect,
        threads: command.threads.then_some(true),
        ..Options::default()
    };
    let selected = select::programs(&command.selection, &[], &options, MessageFormat::Human)?;
    // Every refusal comes before the first write, so that one wrong name changes nothing.
    let mut job = Job::read(&selected, command.together)?;
    if command.polite {
        job.make_polite()?;
    }
    job.lay_out();
    if command.check { job.list_changes() } else { job.write() }
}

impl Job {
    fn read(selected: &Selected, together: bool) -> CommandResult<Self> {
        let reader = Reader::new(&DiskAndStdin);
        let mut job =
            Self { reader, drafts: Vec::new(), drafts_by_path: HashMap::new(), groups: Vec::new() };
        for program in &selected.programs {
            selected.require_files(program.sources(), MessageFormat::Human)?;
            let dialect = program.options.dialect;
            let threads = program.options.allows_threads();
            if together || selected.project.is_some() {
                job.add_group(&program.files, dialect, threads, false)?;
            } else {
                for file in program.files.chunks(1) {
                    job.add_group(file, dialect, threads, false)?;
                }
            }
            for library in program.libs.chunks(1) {
                job.add_group(library, None, threads, true)?;
            }
        }
        Ok(job)
    }

    fn add_group(
        &mut self,
        paths: &[PathBuf],
        dialect: Option<Dialect>,
        threads: bool,
        is_library: bool,
    ) -> Outcome {
        let mut members = Vec::new();
        let mut sources = Vec::new();
        for path in paths {
            let index = self.draft_of(path)?;
            let original = &self.drafts[index].original;
            sources.push(SourceFile::new(original.name(), original.text().into()));
            members.push(index);
        }
        if let Some(error) = too_many_tokens(sources.iter().map(SourceFile::text)) {
            return Err(error.into());
        }
        let syntax = choose_syntax(&sources, dialect, threads);
        self.groups.push(Group { members, syntax, is_library });
        Ok(())
    }

    /// A file that several programs share is read, and written, once.
    fn draft_of(&mut self, path: &Path) -> Outcome<usize> {
        if let Some(&index) = self.drafts_by_path.get(path) {
            return Ok(index);
        }
        let (original, encoding) = read(path, &mut self.reader)?;
        let text = original.text().into();
        self.drafts_by_path.insert(path.into(), self.drafts.len());
        self.drafts.push(Draft { path: path.into(), original, encoding, text });
        Ok(self.drafts.len() - 1)
    }

    fn make_polite(&mut self) -> Outcome {
        for _ in 0..MAX_POLITENESS_ROUNDS {
            let mut has_changed = false;
            for group in self.groups.iter().filter(|group| !group.is_library) {
                let texts: Vec<&str> =
                    group.members.iter().map(|&index| self.drafts[index].text.as_str()).collect();
                let polite_texts = politeness::make_polite(&texts, group.syntax);
                for (&index, text) in group.members.iter().zip(polite_texts) {
                    has_changed |= self.drafts[index].text != text;
                    self.drafts[index].text = text;
                }
            }
            if !has_changed {
                return Ok(());
            }
        }
        Err(Diagnostic::error(ErrorCode::TooRude)
            .note("the programs share files, and making one polite makes another impolite")
            .advise("list the shared files under `libs`, or take one program with `-p`")
            .into())
    }

    fn lay_out(&mut self) {
        for group in &self.groups {
            for &index in &group.members {
                let draft = &mut self.drafts[index];
                draft.text = format::format(&draft.text, group.syntax);
            }
        }
    }

    fn list_changes(&self) -> CommandResult {
        let mut result = Ok(());
        for draft in self.drafts.iter().filter(|draft| draft.has_changed()) {
            stdio::print(format!("{}\n", printable(draft.original.name())).as_bytes())?;
            result = Err(Error::Reported);
        }
        result
    }

    fn write(&self) -> CommandResult {
        let mut results = Vec::new();
        for draft in &self.drafts {
            let bytes = draft.encoding.encode(&draft.text);
            if output::is_stream(&draft.path) {
                results.push((Path::new("-"), bytes));
            } else if draft.has_changed() {
                output::require_writable(&draft.path)?;
                results.push((&draft.path, bytes));
            }
        }
        let outputs =
            results.iter().map(|(path, bytes)| Output { path, bytes, kind: Kind::Source });
        Ok(output::write(&outputs.collect::<Vec<_>>())?)
    }
}

/// Reads a file, unless formatting would damage it.
fn read(path: &Path, reader: &mut Reader) -> Outcome<(SourceFile, Encoding)> {
    let bytes = reader.bytes(path)?;
    let (text, encoding) = decode(path, &bytes)?;
    let source = SourceFile::new(DiskAndStdin.name(path), text);
    let (problem, advice) = if source.text().contains('\0') {
        ("is not text", "name only source files")
    } else if encoding.encode(source.text()) != bytes {
        ("is not valid in its own encoding, so rewriting it would lose bytes", "save it as UTF-8")
    } else if SourceKind::of(source.name()).is_some()
        || output::is_stream(path)
        || is_plainly_a_program(&source)
    {
        return Ok((source, encoding));
    } else {
        (
            "is not named like a source file, and is not plainly a program",
            "if it is one, end its name in `.i` or `.schrodie`, or filter it through `schrodie fmt -`",
        )
    };
    let cause = format!("{} {problem}", source.name());
    Err(Diagnostic::error(ErrorCode::NoSource).note(cause).advise(advice).into())
}
