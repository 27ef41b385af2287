//! The author's comments, each with the statement before whose code it goes.

use crate::code::{Code, FunctionId};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_check::{Control, Notes, Op, Program, StatementId};
use schrodie_runtime::is_unprintable;

#[derive(Default)]
pub struct Comments {
    /// Those before the first code of the program.
    pub of_file: Vec<String>,
    pub above_function: FxHashMap<StatementId, Vec<String>>,
    pub before_statement: FxHashMap<StatementId, Vec<String>>,
    /// Those after the last statement that has any C.
    pub at_end: Vec<String>,
}

impl Comments {
    pub fn place(program: &Program, notes: &Notes, code: &Code, functions: &[FunctionId]) -> Self {
        let mut appearances: SecondaryMap<StatementId, u32> = SecondaryMap::new();
        let mut entries = EntitySet::new();
        for function in functions.iter().map(|&id| &code.functions[id]) {
            for &id in function.statements().flat_map(|statement| &statement.origins) {
                appearances[id] += 1;
            }
            entries.extend(function.entry);
        }
        let mut comments = Self::default();
        // A comment that has no C of its own waits for the next statement that has.
        let mut waiting = Vec::new();
        let mut opening = None;
        let mut is_at_top = code.main.is_some();
        for id in program.user_statements() {
            let statement = &program.statements[id];
            let is_prose = statement.is_comment();
            if entries.contains(id) {
                opening = Some(id);
            } else if !is_prose || statement.label.is_some() {
                opening = None;
            }
            is_at_top &= is_prose && opening.is_none();
            for &span in notes.comments.get(&id).into_iter().flatten() {
                waiting.extend(
                    program.sources.text(span).split(['\n', '\r']).filter_map(comment_line),
                );
            }
            // What is said of a trampoline that many tests share is about none of them.
            let is_trampoline = statement.label.is_some()
                && matches!(statement.op, Op::Control(Control::Resume { .. }));
            let is_shown = appearances[id] == 1 || appearances[id] > 1 && !is_trampoline;
            let place = match opening {
                Some(entry) => comments.above_function.entry(entry).or_default(),
                None if is_at_top => &mut comments.of_file,
                None if is_shown && !waiting.is_empty() => {
                    comments.before_statement.entry(id).or_default()
                }
                None => continue,
            };
            place.append(&mut waiting);
        }
        comments.at_end = waiting;
        comments
    }
}

/// A line of C that is a comment, whatever the text is. `None` if that is blank.
pub fn comment_line(text: &str) -> Option<String> {
    let mut line = String::from("// ");
    for c in text.trim().chars() {
        match c {
            _ if c.is_whitespace() => line.push(' '),
            _ if is_unprintable(c) => line.extend(c.escape_unicode()),
            _ => line.push(c),
        }
    }
    // Either would join the next line to this one.
    if line.ends_with('\\') || line.ends_with("??/") {
        line += " //";
    }
    (!text.trim().is_empty()).then_some(line)
}
