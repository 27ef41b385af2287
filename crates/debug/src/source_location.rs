//! From the places that a user names to the statements that are there.

use schrodie_check::{Control, Op, Program, Statement, StatementId};
use schrodie_syntax::{FileId, Label, SourceFile, Span};

/// Where a breakpoint is wanted. Lines count from 0.
#[derive(Clone, Copy, Debug)]
pub enum SourceLocation {
    Line {
        file: FileId,
        line: usize,
    },
    /// One of several statements on a line, by a byte offset in the file.
    InLine {
        file: FileId,
        line: usize,
        offset: u32,
    },
    Label(Label),
}

impl SourceLocation {
    /// The statements to stop before. Only a label can have more than one.
    pub fn statements(self, program: &Program) -> Vec<StatementId> {
        let (file, line, offset) = match self {
            Self::Line { file, line } => (file, line, None),
            Self::InLine { file, line, offset } => (file, line, Some(offset)),
            Self::Label(label) => return labelled(program, label),
        };
        let statements = program.user_statements().map(|id| (id, &program.statements[id]));
        let spans = statements
            .filter(|(_, statement)| statement.span.file == file && !is_comment(statement))
            .map(|(id, statement)| (id, statement.span));
        let found = statement_on_line(&program.sources[file], spans, line, offset);
        Vec::from_iter(found)
    }
}

fn is_comment(statement: &Statement) -> bool {
    let is_unparsable = matches!(statement.op, Op::Control(Control::Unparsable(_)));
    // A line with a `WHILE` stands for its left body.
    (statement.starts_abstained && is_unparsable) || statement.is_part
}

/// Chooses among a file's statements other than comments, and gives the key of the chosen one.
///
/// It is the one at `offset`, or else the line's first. A line that has only comments, or nothing,
/// stands for the next statement below it.
pub fn statement_on_line<Key>(
    file: &SourceFile,
    statements: impl IntoIterator<Item = (Key, Span)>,
    line: usize,
    offset: Option<u32>,
) -> Option<Key> {
    let mut last_on_line = None;
    for (key, span) in statements {
        if file.line_index(span.end) < line {
            continue;
        }
        if file.line_index(span.start) > line {
            // An offset beyond the line's last statement still means that statement.
            return last_on_line.or(Some(key));
        }
        if offset.is_none_or(|offset| offset < span.end) {
            return Some(key);
        }
        last_on_line = Some(key);
    }
    last_on_line
}

/// The statements with a label. The bundled library is never stopped in, so each call of one of its
/// routines stands for the routine.
fn labelled(program: &Program, label: Label) -> Vec<StatementId> {
    let is_entry = |callee| {
        let routine = program.routines.get(&callee);
        routine.is_some_and(|routine| Label::from_text(routine.label) == Some(label))
    };
    let mut found = Vec::new();
    for id in program.user_statements() {
        let statement = &program.statements[id];
        let calls_routine =
            matches!(statement.op, Op::Control(Control::Next(callee)) if is_entry(callee));
        if statement.label == Some(label) || calls_routine {
            found.push(id);
        }
    }
    found
}
