//! The breakpoints that the client has asked for, and what it has been told of each.
//!
//! A client may set them before `launch`. Until then each is judged by its own file alone. Once
//! there is a program they are all placed in it, and an event corrects each answer that was wrong.

use super::client::{Client, Request};
use super::conventions::Conventions;
use super::reply::{Reply, body};
use schrodie_check::{Program, StatementId};
use schrodie_debug::{BreakpointId, Debugger, SourceLocation, statement_on_line};
use schrodie_driver::{Disk, Files, Reader};
use schrodie_syntax::{FileId, Label, SourceFile, parse};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;

#[derive(Deserialize)]
struct Arguments {
    /// `setFunctionBreakpoints` has none.
    source: Option<Source>,
    breakpoints: Option<Vec<Wanted>>,
}

#[derive(Deserialize)]
struct Source {
    path: String,
}

/// The protocol's `SourceBreakpoint`, or with a name its `FunctionBreakpoint`.
#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    line: usize,
    column: Option<usize>,
    #[serde(default)]
    name: String,
    condition: Option<String>,
}

/// The protocol's `Breakpoint`, without its id.
#[derive(Clone, Default, PartialEq, Serialize)]
struct Status {
    verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

impl Status {
    fn verified() -> Self {
        Self { verified: true, ..Self::default() }
    }

    fn unverified(message: &'static str) -> Self {
        Self { message: Some(message), ..Self::default() }
    }

    /// A column is given only if one was asked for, since it makes editors draw a mark in the line.
    fn at(file: &SourceFile, offset: u32, wanted: &Wanted, conventions: Conventions) -> Self {
        let (line, column) = conventions.write_position(file, offset);
        Self { line: Some(line), column: wanted.column.and(Some(column)), ..Self::verified() }
    }
}

#[derive(Serialize)]
struct Breakpoint {
    id: BreakpointId,
    #[serde(flatten)]
    status: Status,
    #[serde(skip)]
    wanted: Wanted,
}

/// The breakpoints that one request replaces.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    File(PathBuf),
    Labels,
}

/// A launched program to put breakpoints in.
pub struct Debuggee<'a, 'p> {
    pub program: &'p Program,
    pub debugger: &'a mut Debugger<'p>,
    pub no_debug: bool,
}

#[derive(Default)]
pub struct Breakpoints {
    groups: BTreeMap<Group, Vec<Breakpoint>>,
    last_id: BreakpointId,
}

impl Breakpoints {
    /// Answers `setBreakpoints` or `setFunctionBreakpoints`.
    pub fn set(
        &mut self,
        request: &Request,
        conventions: Conventions,
        target: Option<Debuggee>,
    ) -> Reply {
        let arguments: Arguments = request.parse()?;
        let group = match arguments.source {
            Some(source) => Group::File(canonical(&conventions.read_path(&source.path))),
            None => Group::Labels,
        };
        let mut breakpoints = Vec::new();
        for wanted in arguments.breakpoints.unwrap_or_default() {
            self.last_id += 1;
            breakpoints.push(Breakpoint { id: self.last_id, status: Status::default(), wanted });
        }

        let replaced = self.groups.remove(&group).unwrap_or_default();
        match target {
            Some(mut target) => {
                for breakpoint in replaced {
                    target.debugger.remove_breakpoint(breakpoint.id);
                }
                target.install(&group, &mut breakpoints, conventions);
            }
            None => predict(&group, &mut breakpoints, conventions),
        }
        let reply = body(json!({ "breakpoints": breakpoints }));
        self.groups.insert(group, breakpoints);
        reply
    }

    /// Places the breakpoints that were set before `launch`, and tells the client of any change.
    pub fn install_all(&mut self, mut target: Debuggee, client: &mut Client) {
        for (group, breakpoints) in &mut self.groups {
            let predictions: Vec<Status> =
                breakpoints.iter().map(|breakpoint| breakpoint.status.clone()).collect();
            target.install(group, breakpoints, client.conventions);
            for (breakpoint, prediction) in breakpoints.iter().zip(predictions) {
                if breakpoint.status != prediction {
                    let change = json!({ "reason": "changed", "breakpoint": breakpoint });
                    client.event("breakpoint", change);
                }
            }
        }
    }

    pub fn is_on_label(&self, id: BreakpointId) -> bool {
        let mut on_labels = self.groups.get(&Group::Labels).into_iter().flatten();
        on_labels.any(|breakpoint| breakpoint.id == id)
    }
}

impl Debuggee<'_, '_> {
    fn install(&mut self, group: &Group, breakpoints: &mut [Breakpoint], conventions: Conventions) {
        let file = match group {
            Group::File(path) => self.file_at(path),
            Group::Labels => None,
        };
        for Breakpoint { id, status, wanted } in breakpoints {
            let found = match (group, file) {
                _ if self.no_debug => Err("the program was started without debugging"),
                (Group::Labels, _) => self.on_label(wanted),
                (Group::File(_), Some(file)) => self.on_line(file, wanted, conventions),
                (Group::File(_), None) => Err("this file is not part of the program"),
            };
            match found {
                Ok((statements, placed)) => {
                    self.debugger.set_breakpoint(*id, &statements, wanted.condition.as_deref());
                    *status = placed;
                }
                Err(problem) => *status = Status::unverified(problem),
            }
        }
    }

    fn file_at(&self, path: &Path) -> Option<FileId> {
        let mut files = self.program.sources.iter();
        let (id, _) = files.find(|(_, file)| canonical(Path::new(file.name())) == path)?;
        Some(id)
    }

    fn on_label(&self, wanted: &Wanted) -> Result<(Vec<StatementId>, Status), &'static str> {
        let label = Label::from_text(&wanted.name).ok_or(NOT_A_LABEL)?;
        let statements = SourceLocation::Label(label).statements(self.program);
        if statements.is_empty() {
            return Err("no statement has this label");
        }
        Ok((statements, Status::verified()))
    }

    fn on_line(
        &self,
        file: FileId,
        wanted: &Wanted,
        conventions: Conventions,
    ) -> Result<(Vec<StatementId>, Status), &'static str> {
        let program = self.program;
        let source = &program.sources[file];
        let line = conventions.read_line(wanted.line);
        let place = match offset_of(wanted, source, conventions) {
            Some(offset) => SourceLocation::InLine { file, line, offset },
            None => SourceLocation::Line { file, line },
        };
        let statements = place.statements(program);
        let first = *statements.first().ok_or(NO_STATEMENT)?;
        let start = program.statements[first].span.start;
        Ok((statements, Status::at(source, start, wanted, conventions)))
    }
}

const NOT_A_LABEL: &str = "this is not a label";
const NO_STATEMENT: &str = "no statement is here";

/// Says where each breakpoint will probably go, while there is no program.
fn predict(group: &Group, breakpoints: &mut [Breakpoint], conventions: Conventions) {
    let Group::File(path) = group else {
        for breakpoint in breakpoints {
            breakpoint.status = match Label::from_text(&breakpoint.wanted.name) {
                Some(_) => Status::verified(),
                None => Status::unverified(NOT_A_LABEL),
            };
        }
        return;
    };
    let Some(file) = read_regular_file(path) else {
        for breakpoint in breakpoints {
            breakpoint.status = Status::unverified("this file cannot be read");
        }
        return;
    };
    let dialect = schrodie_check::choose_dialect(slice::from_ref(&file));
    let trees = parse(FileId::default(), file.text(), dialect);
    let spans: Vec<_> = trees.filter(|tree| !tree.is_comment()).map(|tree| tree.span).collect();
    for Breakpoint { status, wanted, .. } in breakpoints {
        let by_start = spans.iter().map(|&span| (span.start, span));
        let line = conventions.read_line(wanted.line);
        let offset = offset_of(wanted, &file, conventions);
        *status = match statement_on_line(&file, by_start, line, offset) {
            Some(start) => Status::at(&file, start, wanted, conventions),
            None => Status::unverified(NO_STATEMENT),
        };
    }
}

/// Reading anything else, such as a pipe, might never end.
fn read_regular_file(path: &Path) -> Option<SourceFile> {
    if !Disk.is_file(path) {
        return None;
    }
    Reader::new(&Disk).source(path).ok()
}

fn offset_of(wanted: &Wanted, file: &SourceFile, conventions: Conventions) -> Option<u32> {
    conventions.read_position(file, wanted.line, wanted.column?)
}

/// The editor and the launch configuration may reach one file by different links.
fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}
