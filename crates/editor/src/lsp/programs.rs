//! Finds the files that make up a program: from `schrodie.json`, or else from their labels.

use super::documents::Documents;
use crate::DialectName;
use schrodie_syntax::ast::Body;
use schrodie_syntax::{FileId, Label, SourceFile, parse};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, slice};

const SETTINGS_FILE: &str = "schrodie.json";
/// Neighbours are read on every change, so only this many, of this size, are considered.
const MAX_NEIGHBOURS: usize = 100;
const MAX_NEIGHBOUR_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(default)]
pub struct Layout {
    pub files: Vec<PathBuf>,
    pub libs: Vec<PathBuf>,
    pub dialect: Option<DialectName>,
    pub politeness: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self { files: Vec::new(), libs: Vec::new(), dialect: None, politeness: true }
    }
}

#[derive(Deserialize)]
struct Settings {
    programs: Vec<Layout>,
}

/// Always at least one: the file by itself, if nothing else.
pub fn containing(path: &Path, documents: &Documents) -> Vec<Layout> {
    let has_file =
        |layout: &Layout| layout.files.iter().chain(&layout.libs).any(|file| file == path);
    let mut layouts = Vec::new();
    if path.is_absolute() {
        layouts.extend(declared(path).into_iter().filter(has_file));
        if layouts.is_empty() {
            layouts.extend(inferred(&neighbours(path, documents)).filter(has_file));
        }
    }
    if layouts.is_empty() {
        layouts.push(Layout { files: vec![path.into()], ..Layout::default() });
    }
    layouts
}

fn declared(path: &Path) -> Vec<Layout> {
    let read = |folder: &Path| {
        serde_json::from_str::<Settings>(&crate::read_source(&folder.join(SETTINGS_FILE)).ok()?)
            .ok()
    };
    let Some((folder, mut settings)) =
        path.ancestors().skip(1).find_map(|folder| Some((folder, read(folder)?)))
    else {
        return Vec::new();
    };
    for name in settings
        .programs
        .iter_mut()
        .flat_map(|layout| layout.files.iter_mut().chain(&mut layout.libs))
    {
        let mut resolved = folder.to_path_buf();
        for component in name.components() {
            match component {
                Component::ParentDir => drop(resolved.pop()),
                Component::CurDir => {}
                other => resolved.push(other),
            }
        }
        *name = resolved;
    }
    settings.programs
}

/// What a file shows of its place in a program.
struct Outline {
    path: PathBuf,
    defines: BTreeSet<Label>,
    /// The labels that it uses and that neither it nor the bundled library has.
    needs: BTreeSet<Label>,
    gives_up: bool,
    /// Whether it starts with a label, as a file of subroutines does.
    starts_labelled: bool,
}

impl Outline {
    fn of(path: PathBuf, file: &SourceFile) -> Self {
        static ROUTINES: LazyLock<BTreeSet<Label>> = LazyLock::new(|| {
            let labels = schrodie_check::check(Vec::new(), Vec::new(), &Default::default()).labels;
            labels
                .callable(schrodie_check::Program::MAIN_UNIT, schrodie_syntax::Dialect::Schrodie)
                .collect()
        });
        let dialect = schrodie_check::choose_dialect(slice::from_ref(file));
        let statements: Vec<_> = parse(FileId::default(), file.text(), dialect).collect();
        let defines: BTreeSet<Label> =
            statements.iter().filter_map(|statement| statement.label?.as_label()).collect();
        let used = statements
            .iter()
            .flat_map(|statement| statement.body.label_operands())
            .filter_map(|label| label.as_label());
        let mut significant = statements
            .iter()
            .filter(|statement| statement.label.is_some() || statement.defect().is_none());
        Self {
            path,
            needs: used
                .filter(|label| !defines.contains(label) && !ROUTINES.contains(label))
                .collect(),
            defines,
            gives_up: statements
                .iter()
                .any(|statement| matches!(statement.body, Body::GiveUp | Body::TryAgain)),
            starts_labelled: significant.next().is_some_and(|statement| statement.label.is_some()),
        }
    }

    /// A whole program that happens to have a label which another lacks does not serve it.
    fn serves(&self, user: &Self) -> bool {
        (self.starts_labelled || !self.gives_up || !user.gives_up)
            && !self.defines.is_disjoint(&user.needs)
    }

    /// Statements that only run on into the next file, such as a table.
    fn is_preamble(&self) -> bool {
        !self.gives_up && !self.starts_labelled && self.needs.is_empty()
    }
}

fn neighbours(path: &Path, documents: &Documents) -> Vec<Outline> {
    let is_source = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        schrodie_check::SOURCE_EXTENSIONS.iter().any(|known| extension == *known)
    };
    let is_small = |path: &PathBuf| {
        fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_NEIGHBOUR_BYTES)
    };
    let listed =
        path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let mut paths: BTreeSet<PathBuf> = listed
        .map(|entry| entry.path())
        .filter(is_source)
        .filter(is_small)
        .take(MAX_NEIGHBOURS)
        .collect();
    paths.extend(documents.open.keys().filter(|other| other.parent() == path.parent()).cloned());
    paths
        .into_iter()
        .filter_map(|path| documents.source(&path).map(|file| Outline::of(path, &file)))
        .collect()
}

/// A program for each main file: its preambles, itself, and the files that have the labels it needs.
fn inferred(outlines: &[Outline]) -> impl Iterator<Item = Layout> {
    let is_served_from = |outline: &Outline| {
        let is_mutual = |user: &Outline| {
            user.serves(outline)
                && (user.starts_labelled, &user.path) > (outline.starts_labelled, &outline.path)
        };
        outlines.iter().any(|user| outline.serves(user) && !is_mutual(user))
    };
    let unserving = || outlines.iter().filter(|outline| !is_served_from(outline));
    let mains: Vec<&Outline> = unserving().filter(|outline| !outline.is_preamble()).collect();
    let preambles: Vec<&Outline> =
        unserving().filter(|outline| outline.is_preamble() && mains.len() == 1).collect();
    mains.into_iter().map(move |main| {
        let (mut members, mut layout) = (vec![main], Layout::default());
        layout.files.extend(preambles.iter().chain(&members).map(|outline| outline.path.clone()));
        let is_wanted = |members: &[&Outline], other: &Outline| {
            let is_missing =
                |label: &Label| !members.iter().any(|member| member.defines.contains(label));
            members.iter().any(|user| {
                other.serves(user) && other.defines.intersection(&user.needs).any(is_missing)
            })
        };
        while let Some(next) = outlines.iter().find(|other| is_wanted(&members, other)) {
            // Labels that would clash show that the file is a unit of its own.
            let clashes = members.iter().any(|member| !member.defines.is_disjoint(&next.defines));
            if clashes { &mut layout.libs } else { &mut layout.files }.push(next.path.clone());
            members.push(next);
        }
        // Politeness depends on which files are joined and which are libraries, which is a guess.
        Layout { politeness: layout.files.len() + layout.libs.len() == 1, ..layout }
    })
}
