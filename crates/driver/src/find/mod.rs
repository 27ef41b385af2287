//! Finds the program that a file belongs to: from `schrodie.json`, or else from its neighbours.

mod neighbours;

use crate::{Files, Options, ProgramSpec, Project, check, normalize};
use std::path::{Path, PathBuf};

pub struct Found {
    /// At least one: the file by itself, if nothing else. A file of routines may be in several.
    pub programs: Vec<ProgramSpec>,
    /// The `schrodie.json` that governs the file, whose diagnostics are the caller's to show.
    pub project: Option<Project>,
}

/// The programs that a file is part of. A relative path is a document that is not on any disk, so
/// it stands alone.
pub fn programs_containing(path: &Path, files: &dyn Files) -> Found {
    let project = governing_project(path, files);
    let mut programs = declared(path, project.as_ref());
    if programs.is_empty() {
        programs = inferred(path, files);
    }
    Found { programs, project }
}

/// The `program` of a debugger's launch configuration, in absolute paths.
pub enum Launched {
    File(PathBuf),
    List(Vec<PathBuf>),
}

/// The program to debug, with the launch configuration's `libs` and `options` over its own, and
/// the project whose diagnostics are the caller's to show. If those include an error, the program
/// is only a guess.
///
/// A list of files is debugged as given, and so is a file that compiles alone and is in no
/// `schrodie.json`. For any other file it is the first of [`programs_containing`].
pub fn program_to_debug(
    launched: Launched,
    libs: &[PathBuf],
    options: &Options,
    files: &dyn Files,
) -> (ProgramSpec, Option<Project>) {
    let libs: Vec<PathBuf> = libs.iter().map(|lib| normalize(lib)).collect();
    let with_launch_settings = |mut program: ProgramSpec| {
        program.override_with(&libs, options);
        program
    };
    let path = match launched {
        Launched::List(paths) => return (with_launch_settings(ProgramSpec::of_files(paths)), None),
        Launched::File(path) => normalize(&path),
    };

    let project = governing_project(&path, files);
    if let Some(program) = declared(&path, project.as_ref()).into_iter().next() {
        return (with_launch_settings(program), project);
    }
    // A project that does not list the file matters only if a mistake may be the reason.
    let project = project.filter(Project::has_errors);

    let alone = with_launch_settings(ProgramSpec::of_files(vec![path.clone()]));
    let has_errors = check(&alone, files).is_ok_and(|analysis| analysis.has_errors());
    if !has_errors {
        return (alone, project);
    }
    let mut program = inferred(&path, files).swap_remove(0);
    // A neighbour that the launch names as a library is not also joined.
    program.files.retain(|file| *file == path || !libs.contains(file));
    (with_launch_settings(program), project)
}

/// The nearest project above a file. One that lists nothing, and has no mistake, is passed over.
pub fn governing_project(path: &Path, files: &dyn Files) -> Option<Project> {
    if !path.is_absolute() {
        return None;
    }
    let mut folder = path.parent()?.to_path_buf();
    loop {
        let found = Project::locate(&folder, files)?;
        if let Ok(project) = Project::read(&found, files)
            && (!project.programs.is_empty() || project.has_errors())
        {
            return Some(project);
        }
        folder = found.parent()?.parent()?.into();
    }
}

fn declared(path: &Path, project: Option<&Project>) -> Vec<ProgramSpec> {
    let programs = project.iter().flat_map(|project| &project.programs);
    programs.filter(|program| program.contains(path)).cloned().collect()
}

/// Never empty.
fn inferred(path: &Path, files: &dyn Files) -> Vec<ProgramSpec> {
    let mut programs = Vec::new();
    if let Some(folder) = path.parent()
        && path.is_absolute()
    {
        programs = neighbours::programs_in(folder, files);
        programs.retain(|program| program.contains(path));
    }
    if programs.is_empty() {
        programs.push(ProgramSpec::of_files(vec![path.into()]));
    }
    programs
}
