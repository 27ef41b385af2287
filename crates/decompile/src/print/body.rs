//! The statements of one function, with each loop in the form that suits it.

use super::expression::Writer;
use super::{Line, MAX_COLUMNS, Printer};
use crate::code::{Function, Statement};
use crate::expr::Op;
use crate::structure::{Item, has};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_check::StatementId;
use schrodie_ir::{BinaryOp, BlockId};
use schrodie_options::CNames;

pub struct Body<'a> {
    pub printer: &'a Printer<'a>,
    pub writer: Writer<'a>,
    pub function: &'a Function,
    /// That of what it returns, if anything.
    pub result_width: Option<u32>,
    pub lines: Vec<Line>,
    pub indent: usize,
    pub commented: FxHashSet<StatementId>,
    pub labels: FxHashMap<BlockId, String>,
    pub label_names: CNames,
}

/// Whether a `continue` among these is for the loop that they are in.
fn continues(items: &[Item]) -> bool {
    has(items, |item| matches!(item, Item::Continue))
}

/// The condition on which a loop goes on, if this leaves it otherwise.
fn loop_test(item: &Item) -> Option<Statement> {
    let Item::If(condition, yes, no) = item else { return None };
    let is_exit = matches!(yes[..], [Item::Break]) && no.is_empty();
    is_exit.then(|| Statement { value: condition.value.negated(), ..condition.clone() })
}

impl Body<'_> {
    pub fn line(&mut self, text: &str, origins: &[StatementId]) {
        self.comment(origins);
        self.bare_line(text, origins);
    }

    fn bare_line(&mut self, text: &str, origins: &[StatementId]) {
        self.lines.push(Line { text: "    ".repeat(self.indent) + text, origins: origins.into() });
    }

    fn inner_comment(&mut self, origins: &[StatementId]) {
        self.indent += 1;
        self.comment(origins);
        self.indent -= 1;
    }

    fn comment(&mut self, origins: &[StatementId]) {
        let comments = &self.printer.comments.before_statement;
        let mut commented = Vec::from_iter(origins.iter().filter(|id| comments.contains_key(id)));
        commented.sort();
        for &id in commented {
            for text in comments[&id].iter().filter(|_| !self.commented.contains(&id)) {
                self.lines
                    .push(Line { text: "    ".repeat(self.indent) + text, origins: vec![id] });
            }
            self.commented.insert(id);
        }
    }

    fn nested(&mut self, items: &[Item]) {
        self.indent += 1;
        self.items(items);
        self.indent -= 1;
    }

    pub fn items(&mut self, mut items: &[Item]) {
        while let Some((item, rest)) = items.split_first() {
            items = rest;
            match item {
                Item::Do(start) if let Some(length) = self.for_loop(Some(start), rest) => {
                    items = &rest[length..]
                }
                Item::Do(statement) => self.statement(statement),
                Item::Note(origins) => self.comment(origins),
                Item::If(condition, yes, no) => self.conditional(condition, yes, no),
                Item::Loop(body) => self.plain_loop(body),
                Item::Label(block) => {
                    let label = self.label(*block);
                    let is_last = rest.iter().all(|it| matches!(it, Item::Note(_) | Item::Stopped));
                    self.indent -= 1;
                    self.line(&format!("{label}:{}", if is_last { ";" } else { "" }), &[]);
                    self.indent += 1;
                }
                _ => {
                    if let Some((text, origins)) = self.way_out(item) {
                        self.line(&text, origins);
                    }
                }
            }
        }
    }

    fn way_out<'i>(&mut self, item: &'i Item) -> Option<(String, &'i [StatementId])> {
        Some(match item {
            Item::Goto(block) => (format!("goto {};", self.label(*block)), &[]),
            Item::Break => ("break;".into(), &[]),
            Item::Continue => ("continue;".into(), &[]),
            Item::Return(Statement { value, origins, .. }) => match self.result_width {
                Some(width) => (format!("return {};", self.writer.value(value, width)), origins),
                None => ("return;".into(), origins),
            },
            _ => return None,
        })
    }

    fn label(&mut self, block: BlockId) -> String {
        let name = self.labels.entry(block).or_insert_with(|| {
            let origins = self.function.blocks[block].statements.iter().flat_map(|it| &it.origins);
            let statements = &self.printer.program.statements;
            let first = origins.take(8).min_by_key(|&&id| (statements[id].label.is_none(), id));
            let place = first.map_or(block.to_string(), |&id| self.printer.names.place_of(id));
            self.label_names.claim(&format!("at_{place}"))
        });
        name.clone()
    }

    fn statement_text(&self, Statement { target, value, .. }: &Statement) -> String {
        let Some(target) = *target else { return self.writer.effect(value) };
        let name = self.writer.scope.value_of(target);
        let value = self.writer.value(value, self.writer.code.variables.all[target].width);
        match value.strip_prefix(&name).filter(|_| !name.starts_with('*')) {
            Some(" + 1") => name + "++",
            Some(" - 1") => name + "--",
            _ => format!("{name} = {value}"),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let text = self.statement_text(statement) + ";";
        let has_text = statement.value.any(&|part| matches!(part.op, Op::Text(_)));
        let pieces: Vec<String> = match statement.value.helper_name() {
            _ if 4 * self.indent + text.len() <= MAX_COLUMNS => {
                return self.line(&text, &statement.origins);
            }
            "fill" => text.split_inclusive(", ").map(String::from).collect(),
            // C joins strings that are side by side.
            _ if has_text => split_at_line_ends(&text),
            _ => split_after_operators(&text),
        };
        self.wrapped(pieces.iter().map(String::as_str), &statement.origins);
    }

    fn wrapped<'t>(&mut self, pieces: impl Iterator<Item = &'t str>, origins: &[StatementId]) {
        let mut rows = vec![String::new()];
        for piece in pieces {
            let row = rows.last_mut().expect("there is a row");
            if !row.is_empty() && 4 * self.indent + row.len() + piece.len() > MAX_COLUMNS {
                rows.push(format!("    {piece}"));
            } else {
                *row += piece;
            }
        }
        // Each row takes its share of the source, which for a table is about its own part.
        let mut origins = origins.to_vec();
        origins.sort();
        self.comment(&origins);
        let mut shares = origins.chunks(origins.len().div_ceil(rows.len()).max(1));
        for row in rows {
            self.line(row.trim_end(), shares.next().unwrap_or_default());
        }
    }

    fn conditional<'i>(
        &mut self,
        mut condition: &'i Statement,
        mut yes: &'i [Item],
        mut no: &'i [Item],
    ) {
        let test = self.writer.condition(&condition.value);
        if let ([only], []) = (yes, no)
            && let Some((text, origins)) = self.way_out(only)
        {
            return self
                .line(&format!("if ({test}) {text}"), &[&condition.origins, origins].concat());
        }
        self.line(&format!("if ({test}) {{"), &condition.origins);
        loop {
            self.nested(yes);
            let [Item::If(next, next_yes, next_no)] = no else { break };
            (condition, yes, no) = (next, next_yes, next_no);
            let text = format!("}} else if ({}) {{", self.writer.condition(&condition.value));
            self.bare_line(&text, &condition.origins);
            self.inner_comment(&condition.origins);
        }
        if !no.is_empty() {
            self.line("} else {", &[]);
            self.nested(no);
        }
        self.line("}", &[]);
    }

    /// Writes a `for` if `items` start with a loop that ends by stepping a variable of its test, and
    /// `start` sets that variable. Gives how many of `items` that took.
    fn for_loop(&mut self, start: Option<&Statement>, items: &[Item]) -> Option<usize> {
        let position = items.iter().position(|item| !matches!(item, Item::Note(_)))?;
        let Item::Loop(body) = &items[position] else { return None };
        let test = loop_test(body.first()?)?;
        let last = body.iter().rposition(|item| !matches!(item, Item::Note(_)))?;
        let Item::Do(step) = &body[last] else { return None };
        let counter = step.target.filter(|&it| test.value.reads(it) && step.value.reads(it))?;
        let is_count = step.value.size <= 5
            && step.value.any(&|it| {
                matches!(it.op, Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Shr))
            });
        if !is_count
            || last == 1
            || continues(body)
            || start.is_some_and(|it| it.target != Some(counter))
        {
            return None;
        }
        let origins = start.into_iter().chain([&test]).flat_map(|it| it.origins.iter().copied());
        self.comment(&Vec::from_iter(origins.clone()));
        self.items(&items[..position]);
        let first = start.map(|start| self.statement_text(start)).unwrap_or_default();
        let head = format!(
            "for ({first}; {}; {}) {{",
            self.writer.condition(&test.value),
            self.statement_text(step)
        );
        self.bare_line(&head, &Vec::from_iter(origins.chain(step.origins.iter().copied())));
        self.nested(&body[1..last]);
        self.inner_comment(&step.origins);
        self.nested(&body[last + 1..]);
        self.line("}", &[]);
        Some(position + 1)
    }

    fn plain_loop(&mut self, body: &[Item]) {
        if let Some(test) = body.first().and_then(loop_test) {
            self.line(&format!("while ({}) {{", self.writer.condition(&test.value)), &test.origins);
            self.nested(&body[1..]);
            self.line("}", &[]);
        } else if let Some(test) = body.last().and_then(loop_test).filter(|_| !continues(body)) {
            self.line("do {", &[]);
            self.nested(&body[..body.len() - 1]);
            self.inner_comment(&test.origins);
            self.line(
                &format!("}} while ({});", self.writer.condition(&test.value)),
                &test.origins,
            );
        } else {
            self.line("for (;;) {", &[]);
            self.nested(body);
            self.line("}", &[]);
        }
    }
}

fn split_after_operators(text: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for word in text.split_inclusive(' ') {
        *pieces.last_mut().expect("there is a piece") += word;
        if matches!(word, "+ " | "- " | "| " | "^ " | "&& " | "|| ") {
            pieces.push(String::new());
        }
    }
    pieces
}

/// Ends the last string of a call after each `\n` that has more text after it, and starts another.
fn split_at_line_ends(call: &str) -> Vec<String> {
    let mut pieces = vec![String::new()];
    let mut rest = call.chars();
    while let Some(c) = rest.next() {
        let piece = pieces.last_mut().expect("there is a piece");
        piece.push(c);
        if c == '\\' {
            piece.extend(rest.next());
            if piece.ends_with('n') && !rest.as_str().starts_with('"') {
                *piece += "\" ";
                pieces.push("\"".into());
            }
        }
    }
    pieces
}
