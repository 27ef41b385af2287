//! Guesses the programs in a folder from the labels that its files define and need.

use crate::outline::Outline;
use crate::{Files, PROJECT_FILE, ProgramSpec, Reader};
use schrodie_syntax::SourceKind;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// An editor has them read on every change, so only this many, of this size, are considered.
const MAX_NEIGHBOURS: usize = 100;
const MAX_NEIGHBOUR_BYTES: u64 = 1 << 20;

struct Neighbour {
    path: PathBuf,
    outline: Outline,
}

/// A program for each main file: its preambles, itself, and the files with the labels it needs.
pub fn programs_in(folder: &Path, files: &dyn Files) -> Vec<ProgramSpec> {
    let neighbours = read_folder(folder, files);
    let mut mains = Vec::new();
    let mut preambles = Vec::new();
    for file in &neighbours {
        if neighbours.iter().any(|user| is_subordinate(file, user)) {
            continue;
        }
        if file.outline.is_preamble() {
            preambles.push(file.path.clone());
        } else {
            mains.push(file);
        }
    }
    // With several programs, nothing says which one a preamble leads into.
    if mains.len() != 1 {
        preambles.clear();
    }
    mains.into_iter().map(|main| gather(main, &preambles, &neighbours)).collect()
}

fn read_folder(folder: &Path, files: &dyn Files) -> Vec<Neighbour> {
    let listed: BTreeSet<PathBuf> = files.list(folder).into_iter().collect();
    let mut neighbours = Vec::new();
    let mut saved_files = 0;
    for path in listed {
        // A file that is open is a source whatever its name, and costs no reading.
        let is_open = files.open_text(&path).is_some() && !path.ends_with(PROJECT_FILE);
        if !is_open {
            if saved_files == MAX_NEIGHBOURS || !is_small_source(&path, files) {
                continue;
            }
            saved_files += 1;
        }
        if let Ok(source) = Reader::new(files).source(&path) {
            neighbours.push(Neighbour { path, outline: Outline::of(&source) });
        }
    }
    neighbours
}

fn is_small_source(path: &Path, files: &dyn Files) -> bool {
    SourceKind::of(path).is_some()
        && files.size(path).is_some_and(|size| size <= MAX_NEIGHBOUR_BYTES)
}

/// Whether `file` is a part of the program that `user` is in, and so not a main file.
fn is_subordinate(file: &Neighbour, user: &Neighbour) -> bool {
    if !file.outline.serves(&user.outline) {
        return false;
    }
    if !user.outline.serves(&file.outline) {
        return true;
    }
    // Of two that serve each other, the main one starts without a label, or else comes first.
    (file.outline.starts_labelled, &file.path) > (user.outline.starts_labelled, &user.path)
}

fn gather(main: &Neighbour, preambles: &[PathBuf], neighbours: &[Neighbour]) -> ProgramSpec {
    let mut program = ProgramSpec::of_files(preambles.to_vec());
    program.files.push(main.path.clone());
    let mut members = vec![&main.outline];
    while let Some(next) = neighbours.iter().find(|other| is_wanted(&other.outline, &members)) {
        // Labels that would clash show that the file is a unit of its own.
        if members.iter().any(|member| !member.defines.is_disjoint(&next.outline.defines)) {
            program.libs.push(next.path.clone());
        } else {
            program.files.push(next.path.clone());
        }
        members.push(&next.outline);
    }
    // Politeness depends on which files are joined and which are libraries, which is a guess.
    if program.sources().count() > 1 {
        program.options.politeness = Some(false);
    }
    program
}

/// Whether a file has a label that one of the members needs, and none of them has.
fn is_wanted(file: &Outline, members: &[&Outline]) -> bool {
    let is_missing = |label| !members.iter().any(|member| member.defines.contains(label));
    members
        .iter()
        .any(|user| file.serves(user) && file.defines.intersection(&user.needs).any(is_missing))
}
