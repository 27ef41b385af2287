//! Which files an output of `build` may replace.
//!
//! None may replace a source, or a file that a project names. A name that the user has not typed after
//! `-o` may replace only a file of the kind that is being written.

use super::{Kind, Output, is_stream};
use crate::files::is_dash;
use schrodie_driver::find::governing_project;
use schrodie_driver::{
    Disk, Outcome, ProgramSpec, Project, Reader, is_plainly_a_program, normalize,
};
use schrodie_syntax::{Diagnostic, ErrorCode, SourceKind};
use std::fs;
use std::path::{self, Path, PathBuf};

pub struct Protected<'a> {
    pub program: &'a ProgramSpec,
    pub project: Option<&'a Project>,
    /// What the user has typed after `-o`.
    pub typed_name: Option<&'a Path>,
}

impl Protected<'_> {
    pub fn check(&self, output: &Output) -> Outcome {
        let Some(problem) = self.problem(output) else {
            return Ok(());
        };
        Err(Diagnostic::error(ErrorCode::NoOutput)
            .note(format!("the output {} {problem}", output.path.display()))
            .advise("choose another name with `-o`")
            .into())
    }

    fn problem(&self, &Output { path, kind, .. }: &Output) -> Option<String> {
        let is_typed = self.typed_name == Some(path);
        if is_regular(path)
            && includes(self.program.sources().chain(&self.program.options.links), path)
        {
            return Some("is one of the source files".into());
        }
        if is_stream(path) {
            return None;
        }
        if is_regular(path) {
            let is_same_kind = Kind::of(path) == Some(kind);
            if is_named_as_source(path) || !is_same_kind && is_source(path) {
                return Some("would replace a source file".into());
            }
            if let Some(project) = self.project_that_names(path, is_same_kind) {
                return Some(format!("would replace a file that {} needs", project.display()));
            }
            if !is_typed && !is_same_kind {
                return Some(format!(
                    "would replace {}, which is not {}",
                    name_of(path),
                    kind.in_words()
                ));
            }
        }
        (!is_typed && path.is_symlink())
            .then(|| "is a symbolic link, so it would replace some other file".into())
    }

    /// A build of plain files follows no project, but it must not damage one either.
    fn project_that_names(&self, path: &Path, is_same_kind: bool) -> Option<PathBuf> {
        let above = |file: &Path| governing_project(&normalize(&path::absolute(file).ok()?), &Disk);
        let nearby: Vec<Project> =
            [path, &self.program.files[0]].into_iter().filter_map(above).collect();
        let names_it = |project: &&Project| {
            let mut needed = vec![&project.path];
            for program in &project.programs {
                needed.extend(program.sources().chain(program.test_files()));
                // One program may link what another builds.
                needed.extend(program.options.links.iter().filter(|_| !is_same_kind));
            }
            includes(needed.into_iter(), path)
        };
        self.project.into_iter().chain(&nearby).find(names_it).map(|project| project.path.clone())
    }
}

fn name_of(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or_default().display()
}

/// Telling whether two files are one opens them, which on a pipe would wait.
fn is_regular(path: &Path) -> bool {
    path.is_file() && !is_dash(path)
}

pub fn includes<'a>(files: impl Iterator<Item = &'a PathBuf>, path: &Path) -> bool {
    let mut regular_files = files.filter(|file| is_regular(file));
    regular_files.any(|file| same_file::is_same_file(file, path).unwrap_or(false))
}

/// By its own name, or by that of the file that it leads to.
pub fn is_named_as_source(path: &Path) -> bool {
    let target = fs::canonicalize(path).unwrap_or_default();
    [path, &target].iter().any(|name| SourceKind::of(name).is_some())
}

/// Whether it is C, or a program of ours under some other name.
fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "c")
        || Reader::new(&Disk).source(path).is_ok_and(|file| is_plainly_a_program(&file))
}
