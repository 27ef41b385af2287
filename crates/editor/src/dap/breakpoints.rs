//! Breakpoints by line and by label. They can be set before there is a program to bind them to.

use super::client::{Client, Reply, Request};
use crate::read_source;
use schrodie_check::{Analysis, Control, Op, StatementId};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::{FileId, Label, SourceFile, parse};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, slice};

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    line: usize,
    #[serde(default)]
    name: String,
    condition: Option<String>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
struct Arguments {
    source: Option<Source>,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Default)]
pub struct Breakpoints {
    /// By file, with lines counted from 0. Those by label are under `None`.
    wanted: BTreeMap<Option<PathBuf>, Vec<Wanted>>,
    /// The conditions of the breakpoints on each statement; `None` always holds.
    bound: HashMap<StatementId, Vec<Option<String>>>,
}

fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The first statement, comments aside, that ends on or after a line.
fn at_line<'a, T>(
    file: &SourceFile,
    statements: impl IntoIterator<Item = (T, &'a Statement)>,
    line: usize,
) -> Option<(T, usize)> {
    let mut code = statements.into_iter().filter(|(_, tree)| !tree.is_comment());
    code.find(|(_, tree)| file.line_index(tree.span.end) >= line)
        .map(|(id, tree)| (id, file.line_index(tree.span.start)))
}

fn statement_at(analysis: &Analysis, path: &Path, line: usize) -> Option<(StatementId, usize)> {
    let (id, file) = analysis
        .program
        .sources
        .iter()
        .find(|(_, file)| canonical(Path::new(file.name())) == path)?;
    at_line(file, analysis.trees.iter().filter(|(_, tree)| tree.span.file == id), line)
}

/// The statements with a label. A bundled routine stops at each of its calls instead.
fn labelled(Analysis { program, labels, .. }: &Analysis, name: &str) -> Vec<StatementId> {
    let Some(label) = Label::from_text(name) else {
        return Vec::new();
    };
    let stops = |&id: &StatementId| {
        let (statement, routine) =
            (&program.statements[id], labels.routine(program.unit_of(id).dialect, label));
        statement.label == Some(label)
            || matches!(statement.op, Op::Control(Control::Next(callee)) if Some(callee) == routine)
    };
    program.user_statements().filter(stops).collect()
}

impl Breakpoints {
    pub fn set(
        &mut self,
        request: &Request,
        analysis: Option<&Analysis>,
        client: &Client,
    ) -> Reply {
        let Arguments { source, mut breakpoints } = request.arguments()?;
        let path = source.map(|source| canonical(&source.path));
        breakpoints
            .iter_mut()
            .for_each(|wanted| wanted.line = wanted.line.saturating_sub(client.first_line));
        let describe = |wanted: &Wanted| {
            let (line, problem) = match (&path, analysis) {
                (Some(path), Some(analysis)) => (
                    statement_at(analysis, path, wanted.line).map(|found| Some(found.1)),
                    "no statement of the program is here",
                ),
                (Some(path), None) => {
                    (line_in_lone_file(path, wanted.line).map(Some), "no statement is here")
                }
                (None, Some(analysis)) => (
                    labelled(analysis, &wanted.name).first().map(|_| None),
                    "no statement has this label",
                ),
                (None, None) => {
                    (Label::from_text(&wanted.name).map(|_| None), "this is not a label")
                }
            };
            match line {
                Some(Some(line)) => json!({ "verified": true, "line": line + client.first_line }),
                Some(None) => json!({ "verified": true }),
                None => json!({ "verified": false, "message": problem }),
            }
        };
        let described: Value = breakpoints.iter().map(describe).collect();
        self.wanted.insert(path, breakpoints);
        analysis.into_iter().for_each(|analysis| self.bind(analysis));
        Ok(json!({ "breakpoints": described }))
    }

    pub fn bind(&mut self, analysis: &Analysis) {
        self.bound.clear();
        for (path, wanted) in self
            .wanted
            .iter()
            .flat_map(|(path, list)| list.iter().map(move |wanted| (path, wanted)))
        {
            let statements = match path {
                Some(path) => statement_at(analysis, path, wanted.line)
                    .map(|found| found.0)
                    .into_iter()
                    .collect(),
                None => labelled(analysis, &wanted.name),
            };
            let condition =
                wanted.condition.clone().filter(|condition| !condition.trim().is_empty());
            statements
                .into_iter()
                .for_each(|id| self.bound.entry(id).or_default().push(condition.clone()));
        }
    }

    pub fn conditions_at(&self, id: StatementId) -> &[Option<String>] {
        self.bound.get(&id).map_or(&[], Vec::as_slice)
    }
}

fn line_in_lone_file(path: &Path, line: usize) -> Option<usize> {
    let file = SourceFile::new(path.to_string_lossy(), read_source(path).ok()?);
    let dialect = schrodie_check::choose_dialect(slice::from_ref(&file));
    let statements: Vec<Statement> = parse(FileId::default(), file.text(), dialect).collect();
    at_line(&file, statements.iter().enumerate(), line).map(|found| found.1)
}
