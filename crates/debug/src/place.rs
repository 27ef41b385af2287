//! From the places that a user names to the statements that are there.

use schrodie_check::{Analysis, Control, Op, StatementId};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::{FileId, Label, SourceFile};

/// Where a breakpoint is wanted. Lines count from 0.
#[derive(Clone, Copy, Debug)]
pub enum Place {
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

impl Place {
    /// The statements to stop before. Only a label can have more than one.
    pub fn statements(self, analysis: &Analysis) -> Vec<StatementId> {
        let (file, line, offset) = match self {
            Self::Line { file, line } => (file, line, None),
            Self::InLine { file, line, offset } => (file, line, Some(offset)),
            Self::Label(label) => return labelled(analysis, label),
        };
        let in_file = analysis.trees.iter().filter(|(_, tree)| tree.span.file == file);
        let found = statement_on_line(&analysis.program.sources[file], in_file, line, offset);
        Vec::from_iter(found)
    }
}

/// Chooses among a file's statements, and gives the key that came with the chosen one.
///
/// It is the one at `offset`, or else the line's first. A line that has only comments, or nothing,
/// stands for the next statement below it.
pub fn statement_on_line<'a, Key>(
    file: &SourceFile,
    statements: impl IntoIterator<Item = (Key, &'a Statement)>,
    line: usize,
    offset: Option<u32>,
) -> Option<Key> {
    let mut last_on_line = None;
    for (key, tree) in statements {
        if tree.is_comment() || file.line_index(tree.span.end) < line {
            continue;
        }
        if file.line_index(tree.span.start) > line {
            // An offset beyond the line's last statement still means that statement.
            return last_on_line.or(Some(key));
        }
        if offset.is_none_or(|offset| offset < tree.span.end) {
            return Some(key);
        }
        last_on_line = Some(key);
    }
    last_on_line
}

/// The statements with a label. The bundled library is never stopped in, so each call of one of its
/// routines stands for the routine.
fn labelled(analysis: &Analysis, label: Label) -> Vec<StatementId> {
    let program = &analysis.program;
    let mut found = Vec::new();
    for id in program.user_statements() {
        let statement = &program.statements[id];
        let routine = analysis.labels.routine(program.unit_of(id).dialect, label);
        let calls_routine =
            matches!(statement.op, Op::Control(Control::Next(callee)) if Some(callee) == routine);
        if statement.label == Some(label) || calls_routine {
            found.push(id);
        }
    }
    found
}
