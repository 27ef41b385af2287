//! The commands that show a stopped program, and `set`.

use super::{Reply, Shell};
use schrodie_check::StatementId;
use schrodie_debug::{ArrayPreview, Item, Parent, Scope, SourceLocation, Value, in_three_bases};
use schrodie_runtime::{is_unprintable, printable};
use schrodie_syntax::FileId;

const LISTED_LINES: usize = 10;
const PRINTED_ELEMENTS: usize = 200;

const VARIABLES: &[Scope] = &[Scope::Scalars, Scope::Arrays, Scope::CatBoxes];
const TOPICS: [(&str, &[Scope]); 6] = [
    ("variables", VARIABLES),
    ("locals", VARIABLES),
    ("stashes", &[Scope::Stashes]),
    ("ignored", &[Scope::Ignored]),
    ("abstained", &[Scope::Abstained]),
    ("threads", &[Scope::Threads]),
];

impl Shell<'_> {
    /// The statement to run next, or the one that has failed.
    pub(super) fn current(&self) -> StatementId {
        self.debugger.current()
    }

    pub(super) fn backtrace(&mut self) -> Reply {
        if !self.has_started || self.debugger.has_ended() {
            return Err("the program is not running, so it has no NEXT stack".into());
        }
        let mut depth = 0;
        for run in self.debugger.frames().chunk_by(PartialEq::eq) {
            let at = self.program.locate(run[0].statement);
            let place = at.file_and_line();
            let mut line = format!("#{depth}  {} at {place}  {}", run[0].routine, at.text);
            if run.len() > 1 {
                line += &format!("  ({} times)", run.len());
            }
            self.terminal.say(&line);
            depth += run.len();
        }
        Ok(())
    }

    pub(super) fn print(&mut self, expression: &str) -> Reply {
        let mut inspector = self.debugger.inspector();
        let mut item = inspector.evaluate(expression)?;
        if let Value::Array(Some(preview)) = &mut item.value
            && let Some(children) = item.children
        {
            preview.has_more = children.count > PRINTED_ELEMENTS;
            preview.first_elements.clear();
            for element in inspector.items(children.parent, 0..PRINTED_ELEMENTS)? {
                if let Value::Number(number) = element.value {
                    preview.first_elements.push(number as u64);
                }
            }
        }
        drop(inspector);
        self.terminal.say(&table(&item).unwrap_or_else(|| equation(&item)));
        Ok(())
    }

    pub(super) fn set(&mut self, text: &str) -> Reply {
        let text = text.strip_prefix("variable ").or(text.strip_prefix("var ")).unwrap_or(text);
        let (place, expression) = text
            .split_once("<-")
            .or(text.split_once('='))
            .ok_or("write `set VARIABLE = EXPRESSION`")?;
        let item = self.debugger.set(place, expression)?;
        self.terminal.say(&equation(&item));
        Ok(())
    }

    pub(super) fn info(&mut self, topic: &str) -> Reply {
        let mut lines = Vec::new();
        if "breakpoints".starts_with(topic) || "watchpoints".starts_with(topic) {
            for (&id, breakpoint) in &self.breakpoints {
                lines.push(breakpoint.describe(id));
            }
        } else {
            let (_, scopes) = TOPICS.iter().find(|(name, _)| name.starts_with(topic)).ok_or(
                "the topics are breakpoints, variables, stashes, ignored, abstained and threads",
            )?;
            for &scope in *scopes {
                self.describe_scope(scope, &mut lines)?;
            }
        }
        if lines.is_empty() {
            lines.push("There are none.".into());
        }
        self.terminal.say(&lines.join("\n"));
        Ok(())
    }

    fn describe_scope(&mut self, scope: Scope, lines: &mut Vec<String>) -> Reply {
        let inspector = self.debugger.inspector();
        for item in inspector.items(Parent::Scope(scope), 0..usize::MAX)? {
            let separator = if item.is_variable { " = " } else { "  " };
            lines.push(format!("{}{separator}{}", item.title(), item.value));
            if let (Scope::Stashes, Some(children)) = (scope, item.children) {
                for entry in inspector.items(children.parent, 0..LISTED_LINES)? {
                    lines.push(format!("    {}: {}", entry.name, entry.value));
                }
            }
        }
        Ok(())
    }

    pub(super) fn list(&mut self, place: &str) -> Reply {
        let (file, first) = match self.listed_to {
            Some(rest) if place.is_empty() => rest,
            _ => {
                let (file, line) = match self.place(place) {
                    Ok(SourceLocation::Line { file, line }) => (file, line),
                    _ => self.line_of(self.statements_at(place)?[0]),
                };
                (file, line.saturating_sub(LISTED_LINES / 2))
            }
        };
        let source = &self.program.sources[file];
        let count = source.line_count() - usize::from(source.text().ends_with('\n'));
        if first >= count {
            return Err(format!("{} ends at line {count}", source.name()).into());
        }
        let end = count.min(first + LISTED_LINES);
        let is_running = self.has_started && !self.debugger.has_ended();
        let current = is_running.then(|| self.line_of(self.current()));
        for line in first..end {
            let mark = if current == Some((file, line)) { "=>" } else { "" };
            let text = escaped(&source.text()[source.line_range(line)]);
            self.terminal.say(format!("{mark:2} {:>4}  {text}", line + 1).trim_end());
        }
        self.listed_to = Some((file, end));
        Ok(())
    }

    fn line_of(&self, id: StatementId) -> (FileId, usize) {
        let span = self.program.statements[id].span;
        (span.file, self.program.sources[span.file].line_index(span.start))
    }
}

fn equation(item: &Item) -> String {
    let name = printable(&item.title());
    match &item.value {
        Value::Number(number) => format!("{name} = {}", in_three_bases(*number)),
        value => format!("{name} = {value}"),
    }
}

/// An array of several axes, with a line for each row and its columns lined up.
fn table(item: &Item) -> Option<String> {
    let Value::Array(Some(ArrayPreview { extents, first_elements, has_more })) = &item.value else {
        return None;
    };
    let [_, .., columns] = extents[..] else { return None };
    let size = Vec::from_iter(extents.iter().map(u64::to_string)).join(" BY ");
    let width = first_elements.iter().max()?.to_string().len();
    let mut text = format!("{} = {size}:", printable(&item.title()));
    for row in first_elements.chunks(columns as usize) {
        text += "\n ";
        text.extend(row.iter().map(|element| format!(" {element:width$}")));
    }
    Some(text + if *has_more { " …" } else { "" })
}

/// A line of source with its spacing, and with nothing that a terminal would act on.
fn escaped(line: &str) -> String {
    let mut shown = String::new();
    for c in line.chars() {
        if c != '\t' && is_unprintable(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}
