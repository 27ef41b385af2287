//! From the files that a user has chosen on disk to programs for the page.

use crate::Answer;
use schrodie_driver::{Files, PROJECT_FILE, ProgramSpec, Project, Reader, normalize};
use schrodie_syntax::{Diagnostic, SourceKind};
use serde::Deserialize;
use serde_json::{Value, json};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chosen {
    files: Vec<ChosenFile>,
    too_large: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct ChosenFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Chosen {
    fn find(&self, path: &Path) -> Option<&[u8]> {
        let file = self.files.iter().find(|file| normalize(&file.path) == path)?;
        Some(&file.bytes)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let read = self.files.iter().map(|file| &file.path);
        read.chain(&self.too_large).map(|path| normalize(path))
    }
}

impl Files for Chosen {
    fn read(&self, path: &Path, _limit: u64) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.find(path) {
            return Ok(bytes.to_vec());
        }
        let is_too_large = self.paths().any(|other| other == path);
        let reason =
            if is_too_large { "it is larger than 1 MB" } else { "it is not among these files" };
        Err(io::Error::other(reason))
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Some(self.find(path)?.len() as u64)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.paths().filter(|path| path.parent() == Some(folder)).collect()
    }
}

pub fn unpack(chosen: &Chosen) -> Answer {
    let project_files = chosen.paths().filter(|path| path.ends_with(PROJECT_FILE));
    let programs = match project_files.min_by_key(|path| path.components().count()) {
        Some(path) => listed_programs(&path, chosen)?,
        None => vec![loose_program(chosen)],
    };
    programs.iter().map(|program| for_page(program, chosen)).collect()
}

fn listed_programs(path: &Path, chosen: &Chosen) -> Answer<Vec<ProgramSpec>> {
    let project = Project::read(path, chosen).map_err(|error| cause(&error))?;
    if let Some(error) = project.diagnostics.iter().find(|found| found.is_error()) {
        let (line, _) =
            error.span().map_or((1, 1), |at| project.sources[at.file].position(at.start));
        return Err(format!("in line {line} of {PROJECT_FILE}, {}", cause(error)));
    }
    if project.programs.is_empty() {
        return Err(format!("{PROJECT_FILE} lists no program"));
    }
    Ok(project.programs)
}

/// A folder may hold notes and test data beside its sources.
fn loose_program(chosen: &Chosen) -> ProgramSpec {
    let is_source = |path: &PathBuf| SourceKind::of(path).is_some();
    let mut paths: Vec<PathBuf> = chosen.paths().collect();
    if paths.iter().any(is_source) {
        paths.retain(is_source);
    }
    ProgramSpec::of_files(paths)
}

fn for_page(program: &ProgramSpec, chosen: &Chosen) -> Answer {
    // Each list keeps its order, and the libraries go among the other tabs as they lie on disk.
    let mut places = Vec::new();
    for (is_library, paths) in [(false, &program.files), (true, &program.libs)] {
        let position = |path: &PathBuf| chosen.paths().position(|other| other == *path);
        let mut positions: Vec<_> = paths.iter().map(position).collect();
        positions.sort();
        places.extend(positions.into_iter().zip(paths).map(|(at, path)| (at, path, is_library)));
    }
    places.sort_by_key(|&(position, ..)| position);

    let mut reader = Reader::new(chosen);
    let mut files: Vec<Value> = Vec::new();
    for (_, path, is_library) in places {
        let source = reader.source(path).map_err(|error| cause(&error))?;
        if source.text().contains('\0') {
            return Err(format!("{} is not a text file", path.display()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        files.push(json!({ "name": name, "text": source.text(), "library": is_library }));
    }
    Ok(
        json!({ "name": program.name_or_stem(), "files": files, "options": program.written_options }),
    )
}

fn cause(error: &Diagnostic) -> String {
    let marks = error.marks.iter().map(|mark| &mark.message);
    marks.chain(&error.notes).next().unwrap_or(&error.message).clone()
}
