//! `break`, `watch` and `delete`, and the places that a user names.

use super::{Reply, Shell};
use schrodie_check::StatementId;
use schrodie_debug::{BreakpointId, Debugger, SourceLocation};
use schrodie_runtime::printable;
use schrodie_syntax::{FileId, Label};
use std::fmt;
use std::path::Path;

pub enum Breakpoint {
    At { statements: Vec<StatementId>, place: String, condition: Option<String> },
    Watch(String),
}

impl Breakpoint {
    pub fn install(&self, id: BreakpointId, debugger: &mut Debugger) -> Reply {
        match self {
            Self::At { statements, condition, .. } => {
                if let Some(condition) = condition {
                    debugger.check_expression(condition)?;
                }
                debugger.set_breakpoint(id, statements, condition.as_deref());
            }
            Self::Watch(expression) => debugger.set_watchpoint(id, expression)?,
        }
        Ok(())
    }

    pub fn describe(&self, id: BreakpointId) -> String {
        match self {
            Self::At { .. } => format!("Breakpoint {id} {self}"),
            Self::Watch(_) => format!("Watchpoint {id} {self}"),
        }
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At { place, condition: None, .. } => write!(f, "at {place}"),
            Self::At { place, condition: Some(condition), .. } => {
                write!(f, "at {place} if {}", printable(condition))
            }
            Self::Watch(expression) => write!(f, "on {}", printable(expression)),
        }
    }
}

impl Shell<'_> {
    pub(super) fn add_breakpoint(&mut self, text: &str) -> Reply {
        let padded = format!(" {text} ");
        let (place, condition) = match padded.split_once(" if ") {
            Some((place, condition)) => (place.trim(), Some(condition.trim().into())),
            None => (text, None),
        };
        // Elsewhere, as in `--trace=300`, a number by itself is a label.
        if let Ok(number) = place.parse()
            && !SourceLocation::Label(Label(number)).statements(self.program).is_empty()
        {
            let here = self.program.locate(self.current());
            let line =
                schrodie_runtime::Location { line: number.try_into().unwrap_or(u32::MAX), ..here }
                    .file_and_line();
            self.terminal.say(&format!(
                "{number} is taken as a line, as `break {line}` would say. For the label, write `break ({number})`."
            ));
        }
        let statements = self.statements_at(place)?;
        let mut place = self.program.locate(statements[0]).file_and_line();
        if statements.len() > 1 {
            place += &format!(" and {} more", statements.len() - 1);
        }
        self.add(Breakpoint::At { statements, place, condition })
    }

    pub(super) fn add_watchpoint(&mut self, expression: &str) -> Reply {
        self.add(Breakpoint::Watch(expression.into()))
    }

    fn add(&mut self, breakpoint: Breakpoint) -> Reply {
        let id = self.last_id + 1;
        breakpoint.install(id, &mut self.debugger)?;
        self.terminal.say(&breakpoint.describe(id));
        self.breakpoints.insert(id, breakpoint);
        self.last_id = id;
        Ok(())
    }

    pub(super) fn delete(&mut self, numbers: &str) -> Reply {
        let mut ids = Vec::new();
        for number in numbers.split_whitespace() {
            match number.parse() {
                Ok(id) if self.breakpoints.contains_key(&id) => ids.push(id),
                _ => return Err(format!("there is no breakpoint {number}").into()),
            }
        }
        if ids.is_empty() {
            ids.extend(self.breakpoints.keys());
        }
        for id in ids {
            self.breakpoints.remove(&id);
            self.debugger.remove_breakpoint(id);
        }
        Ok(())
    }

    /// At least one statement. No text stands for the current one.
    pub(super) fn statements_at(&self, text: &str) -> Reply<Vec<StatementId>> {
        if text.is_empty() {
            return Ok(vec![self.current()]);
        }
        let place = self.place(text)?;
        let statements = place.statements(self.program);
        if statements.is_empty() {
            return Err(match place {
                SourceLocation::Label(label) => {
                    format!("no statement has the label {label}").into()
                }
                _ => format!("there is no statement at line {text} or below it").into(),
            });
        }
        Ok(statements)
    }

    /// A number by itself is a line, so a numeric label needs its parentheses.
    pub(super) fn place(&self, text: &str) -> Reply<SourceLocation> {
        let (file, line) = match text.rsplit_once(':') {
            Some((name, line)) => (self.file_named(name)?, line),
            None => (self.program.statements[self.current()].span.file, text),
        };
        if let Ok(line) = line.parse::<usize>() {
            return Ok(SourceLocation::Line { file, line: line.saturating_sub(1) });
        }
        let label = Label::from_text(&text.to_ascii_uppercase())
            .ok_or(format!("`{text}` is not a place; write 12, main.i:12, (100) or NAME"))?;
        Ok(SourceLocation::Label(label))
    }

    fn file_named(&self, name: &str) -> Reply<FileId> {
        let program = self.program;
        let mut files: Vec<_> =
            program.user_statements().map(|id| program.statements[id].span.file).collect();
        files.dedup();
        let path = |file: FileId| Path::new(program.sources[file].name());
        if let Some(&file) = files.iter().find(|&&file| path(file) == Path::new(name)) {
            return Ok(file);
        }
        files.retain(|&file| path(file).ends_with(name));
        match files[..] {
            [file] => Ok(file),
            [] => Err(format!("the program has no file `{name}`").into()),
            _ => Err(format!("several files are called `{name}`; add the folder").into()),
        }
    }
}
