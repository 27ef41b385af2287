//! Which programs a command works on: the files that it is given, or those of a project.

use crate::cli::{MessageFormat, Selection, Source, Start};
use crate::files::{DiskAndStdin, is_dash};
use crate::report::{self, CommandResult, Error};
use schrodie_check::Analysis;
use schrodie_driver::{Desugared, Disk, Options, PROJECT_FILE, ProgramSpec, Project, desugar};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::env;
use std::path::{Path, PathBuf};

pub struct Selected {
    /// At least one, each with the command line's options over its own.
    pub programs: Vec<ProgramSpec>,
    /// `None` if the command was given files.
    pub project: Option<Project>,
}

/// Shows the project's own diagnostics on the way.
pub fn programs(
    selection: &Selection,
    libs: &[PathBuf],
    options: &Options,
    format: MessageFormat,
) -> CommandResult<Selected> {
    let mut selected = match project_file(&selection.files)? {
        Some(path) => {
            let mut project = Project::read(&path, &Disk)?;
            options.apply_warning_levels(&mut project.diagnostics);
            report::stop_on_errors(&project.diagnostics, &project.sources, format)?;
            let programs = pick(&project, selection.program.as_deref())?;
            Selected { programs, project: Some(project) }
        }
        None if selection.program.is_some() => {
            return Err(Error::usage(
                "`-p` picks a program of a project; give a folder, not files",
            ));
        }
        None => Selected {
            programs: vec![ProgramSpec::of_files(selection.files.clone())],
            project: None,
        },
    };
    for program in &mut selected.programs {
        program.override_with(libs, options);
    }
    Ok(selected)
}

/// Where a run's input comes from, after its first lines.
pub enum Input {
    /// Standard input, or for a debugger, what is typed when the program needs it.
    Usual,
    File(PathBuf),
    Empty,
}

/// The one program that `run` or `debug` is to start, and its input.
pub fn to_start(
    source: &Source,
    options: &Options,
    start: &Start,
) -> CommandResult<(Selected, Input)> {
    let mut selected =
        programs(&source.selection, &source.libraries, options, MessageFormat::Human)?;
    let mut input = Input::Usual;
    if let Some(name) = &start.test {
        selected.keep_tests(name)?;
        for spec in &mut selected.programs {
            let [test] = &spec.tests.clone()[..] else {
                return Err(Error::usage(&format!(
                    "several tests are called `{}`; give each a `name`",
                    printable(name)
                )));
            };
            spec.start_as(test);
            input = test.input.clone().map_or(Input::Empty, Input::File);
        }
    }
    if !start.arguments.is_empty() {
        let lines = start.arguments.iter().map(|line| line.as_encoded_bytes().to_vec());
        for spec in &mut selected.programs {
            spec.options.args = Some(lines.clone().collect());
        }
    }
    Ok((selected, start.input.clone().map_or(input, Input::File)))
}

impl Selected {
    /// Drops the tests with other names, and the programs that are left with none.
    pub fn keep_tests(&mut self, name: &str) -> CommandResult {
        if self.project.is_none() {
            return Err(Error::usage(&format!(
                "tests are listed in {PROJECT_FILE}; give its folder, not files"
            )));
        }
        let tests = self.programs.iter().flat_map(|spec| &spec.tests);
        let known = Vec::from_iter(tests.map(|test| format!("`{}`", printable(&test.name))));
        for spec in &mut self.programs {
            spec.tests.retain(|test| test.name == name);
        }
        self.programs.retain(|spec| !spec.tests.is_empty());
        if self.programs.is_empty() {
            let others = if known.is_empty() {
                "and no other".into()
            } else {
                format!("only {}", known.join(", "))
            };
            return Err(Error::usage(&format!("there is no test `{}`, {others}", printable(name))));
        }
        Ok(())
    }

    /// For a command that takes one program: that program, checked and free of errors.
    pub fn check_only_program(&self) -> CommandResult<(&ProgramSpec, Desugared)> {
        let (spec, analysis) = self.analyze_only_program()?;
        let sources = &analysis.program.sources;
        report::stop_on_errors(&analysis.diagnostics, sources, MessageFormat::Human)?;
        Ok((spec, desugar(analysis.program)))
    }

    /// The same with its diagnostics not yet shown.
    pub fn analyze_only_program(&self) -> CommandResult<(&ProgramSpec, Analysis)> {
        let [spec] = &self.programs[..] else {
            let names = names(&self.programs);
            return Err(Error::usage(&format!(
                "the project has several programs; pick one with `-p NAME`: {names}"
            )));
        };
        self.require_runnable(spec, false)?;
        Ok((spec, schrodie_driver::check(spec, &DiskAndStdin)?))
    }

    /// Fails unless the program has a file to start in, or only routines are called, and all of its files are there.
    pub fn require_runnable(&self, spec: &ProgramSpec, for_tests: bool) -> CommandResult {
        let calls_routines = spec.options.call.is_some()
            || (!spec.tests.is_empty()
                && spec.tests.iter().all(|test| test.call.is_some())
                && !spec.libs.is_empty()
                && for_tests);
        if spec.files.is_empty() && !calls_routines {
            let name = printable(&spec.name_or_stem());
            return Err(Diagnostic::error(ErrorCode::NoSource)
                .note(format!("the program `{name}` has no file to start in"))
                .advise(format!("list its `files` in {PROJECT_FILE}"))
                .into());
        }
        self.require_files(spec.sources(), MessageFormat::Human)
    }

    /// Fails if the project names one of these files and it is not there, and shows where it does.
    pub fn require_files<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a PathBuf>,
        format: MessageFormat,
    ) -> CommandResult {
        let Some(project) = &self.project else {
            return Ok(());
        };
        report::stop_on_errors(&project.missing(paths, &Disk), &project.sources, format)
    }
}

/// The `schrodie.json` that the arguments stand for, or `None` if they are source files.
fn project_file(arguments: &[PathBuf]) -> CommandResult<Option<PathBuf>> {
    match arguments {
        [] => match locate(Path::new(".")) {
            Some(path) => Ok(Some(path)),
            None => Err(Error::usage(&format!(
                "no FILE is given, and there is no {PROJECT_FILE} in this folder or above it"
            ))),
        },
        [file] if file.ends_with(PROJECT_FILE) => Ok(Some(shortest_name(file))),
        [folder] if folder.is_dir() && !is_dash(folder) => match locate(folder) {
            Some(path) => Ok(Some(path)),
            None => Err(no_project(folder).into()),
        },
        _ => Ok(None),
    }
}

fn locate(folder: &Path) -> Option<PathBuf> {
    let path = Project::locate(&dunce::canonicalize(folder).ok()?, &Disk)?;
    Some(shortest_name(&path))
}

/// Names a project's file from the current folder, where that is near, since messages show the
/// name. The folder's links are resolved, so that a `..` in the project means what it seems to.
fn shortest_name(file: &Path) -> PathBuf {
    let folder = file.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    let (Some(folder), Ok(current)) = (folder, env::current_dir()) else {
        return file.into();
    };
    if let Ok(down) = folder.strip_prefix(&current) {
        return down.join(PROJECT_FILE);
    }
    if let Ok(up) = current.strip_prefix(&folder) {
        return up.components().map(|_| "..").collect::<PathBuf>().join(PROJECT_FILE);
    }
    folder.join(PROJECT_FILE)
}

fn no_project(folder: &Path) -> Diagnostic {
    let name = folder.display();
    let pattern = folder.join("*.schrodie");
    Diagnostic::error(ErrorCode::NoSource)
        .note(format!("{name} is a folder, and there is no {PROJECT_FILE} in it or above it"))
        .advise(format!("write one, or name the files in it, as in `{}`", pattern.display()))
}

fn pick(project: &Project, wanted: Option<&str>) -> CommandResult<Vec<ProgramSpec>> {
    let all = &project.programs;
    if all.is_empty() {
        return Err(Diagnostic::error(ErrorCode::NoSource)
            .note(format!("{} lists no program", project.path.display()))
            .advise(r#"the least is `{ "programs": [{ "files": ["main.i"] }] }`"#)
            .into());
    }
    let Some(wanted) = wanted else {
        return Ok(all.clone());
    };
    // A name that is written out counts before one that is taken from a file.
    let mut picked = all.clone();
    if all.iter().any(|program| program.name.as_deref() == Some(wanted)) {
        picked.retain(|program| program.name.as_deref() == Some(wanted));
    } else {
        picked.retain(|program| program.name_or_stem() == wanted);
    }
    let wanted = printable(wanted);
    match picked.len() {
        0 => Err(Error::usage(&format!(
            "the project has no program `{wanted}`, only {}",
            names(all)
        ))),
        1 => Ok(picked),
        _ => Err(Error::usage(&format!(
            "several programs are called `{wanted}`, after their first file; give each a `name`"
        ))),
    }
}

fn names(programs: &[ProgramSpec]) -> String {
    let names = programs.iter().map(|program| format!("`{}`", printable(&program.name_or_stem())));
    names.collect::<Vec<_>>().join(", ")
}
