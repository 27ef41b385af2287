//! From the text of `schrodie.json` to its programs.
//!
//! Parsing goes on past a mistake, so that an editor can use the rest while the file is typed.

use super::PROJECT_FILE;
use super::json::Node;
use crate::options::{self, SETTERS};
use crate::{ProgramSpec, Test, normalize};
use schrodie_syntax::{Code, Diagnostic, ErrorCode, FileId, SourceFile, Span, Warning};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Editors use `$schema`, and it means nothing to us.
const PROJECT_KEYS: &[&str] = &["programs", "$schema"];
/// A program also has the keys of the options.
const PROGRAM_KEYS: &[&str] = &["name", "files", "libs", "tests"];
const TEST_KEYS: &[&str] = &["name", "args", "input", "output", "seed", "error"];

#[derive(Default)]
pub struct Parsed {
    pub programs: Vec<ProgramSpec>,
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: Vec<(PathBuf, Span)>,
}

pub fn parse(file: FileId, source: &SourceFile, folder: &Path) -> Parsed {
    let mut parser = Parser { folder, parsed: Parsed::default(), names: BTreeMap::new() };
    match Node::root(file, source) {
        Ok(root) => parser.project(root),
        Err((span, problem)) => parser.report(
            mistake(span, problem)
                .note(format!("{PROJECT_FILE} is not JSON"))
                .advise("JSON has double quotes, no comments, and no comma before `]` or `}`"),
        ),
    }
    parser.parsed.diagnostics.sort_by_key(Diagnostic::span);
    parser.parsed
}

fn mistake(span: Span, problem: impl Into<String>) -> Diagnostic {
    Diagnostic::error(ErrorCode::NoSource).at(span, problem)
}

struct Parser<'a> {
    folder: &'a Path,
    parsed: Parsed,
    /// The programs' names so far.
    names: BTreeMap<String, Span>,
}

/// The members of an object that have a known key and are not `null`.
type Fields<'a> = BTreeMap<&'static str, Node<'a>>;

impl Parser<'_> {
    fn project(&mut self, root: Node) {
        let Some(fields) = self.fields(root, "the project", PROJECT_KEYS) else {
            return;
        };
        for node in self.list(&fields, "programs") {
            if let Some(program) = self.program(node) {
                self.parsed.programs.push(program);
            }
        }
    }

    fn program(&mut self, node: Node) -> Option<ProgramSpec> {
        let mut keys = PROGRAM_KEYS.to_vec();
        keys.extend(SETTERS.iter().map(|&(key, _)| key));
        let earlier_diagnostics = self.parsed.diagnostics.len();
        let fields = self.fields(node, "a program", &keys)?;

        let mut program = ProgramSpec {
            name: self.program_name(&fields),
            files: self.files(&fields, "files"),
            libs: self.files(&fields, "libs"),
            ..ProgramSpec::default()
        };
        for &(key, setter) in SETTERS {
            self.field(&fields, key, |value| setter(&mut program.options, value));
        }
        program.options.output = program.options.output.map(|name| self.resolve(&name));
        for file in program.options.linked_files() {
            *file = self.resolve(file);
        }
        for node in self.list(&fields, "tests") {
            program.tests.extend(self.test(node));
        }

        // A program's `allow` and `deny` also cover the warnings about its own keys.
        let mut own_diagnostics = self.parsed.diagnostics.split_off(earlier_diagnostics);
        program.options.warnings.apply(&mut own_diagnostics);
        self.parsed.diagnostics.extend(own_diagnostics);
        Some(program)
    }

    fn program_name(&mut self, fields: &Fields) -> Option<String> {
        let name = self.field(fields, "name", options::string)?;
        let span = fields["name"].span;
        if let Some(first) = self.names.insert(name.clone(), span) {
            self.report(
                mistake(span, "two programs have this name").at(first, "the other is here"),
            );
        }
        Some(name)
    }

    fn test(&mut self, node: Node) -> Option<Test> {
        let fields = self.fields(node, "a test", TEST_KEYS)?;
        Some(Test {
            name: self.field(&fields, "name", options::string),
            args: self.field(&fields, "args", options::lines),
            input: fields.get("input").and_then(|&name| self.file(name)),
            output: fields.get("output").and_then(|&name| self.file(name)),
            seed: self.field(&fields, "seed", options::seed),
            error: self.field(&fields, "error", error_code),
        })
    }

    fn files(&mut self, fields: &Fields, key: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for name in self.list(fields, key) {
            paths.extend(self.file(name));
        }
        paths
    }

    fn file(&mut self, name: Node) -> Option<PathBuf> {
        let Ok(text) = options::string(&name.value()) else {
            self.report(mistake(name.span, "this must be the name of a file, in quotes"));
            return None;
        };
        let path = self.resolve(Path::new(&text));
        self.parsed.mentions.push((path.clone(), name.span));
        Some(path)
    }

    fn resolve(&self, name: &Path) -> PathBuf {
        let path = normalize(&self.folder.join(name));
        // On a command line a bare `-` is a standard stream, but here it is a file.
        if path == Path::new("-") { "./-".into() } else { path }
    }

    /// The value under a key, if there is one and `convert` takes it.
    fn field<T>(
        &mut self,
        fields: &Fields,
        key: &str,
        convert: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Option<T> {
        let node = fields.get(key)?;
        match convert(&node.value()) {
            Ok(value) => Some(value),
            Err(expected) => {
                self.report(mistake(node.span, format!("`{key}` must be {expected}")));
                None
            }
        }
    }

    fn list<'a>(&mut self, fields: &Fields<'a>, key: &str) -> Vec<Node<'a>> {
        let Some(node) = fields.get(key) else {
            return Vec::new();
        };
        let Some(items) = node.items() else {
            self.report(mistake(node.span, format!("`{key}` must be a list, in `[` and `]`")));
            return Vec::new();
        };
        items
    }

    fn fields<'a>(
        &mut self,
        object: Node<'a>,
        what: &str,
        keys: &[&'static str],
    ) -> Option<Fields<'a>> {
        let Some(members) = object.members() else {
            self.report(mistake(
                object.span,
                format!("{what} must be an object, in `{{` and `}}`"),
            ));
            return None;
        };
        let mut fields = Fields::new();
        for (key, value) in members {
            let name = key.value();
            let Some(&known) = keys.iter().find(|&known| name == *known) else {
                self.report(unknown_key(key, what, keys));
                continue;
            };
            if value.is_null() {
                continue;
            }
            if let Some(first) = fields.insert(known, value) {
                let error = mistake(key.span, format!("`{known}` is set a second time here"));
                self.report(error.at(first.span, "its first value is here"));
            }
        }
        Some(fields)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.parsed.diagnostics.push(diagnostic);
    }
}

fn error_code(value: &Value) -> Result<ErrorCode, String> {
    match value.as_str().and_then(Code::find) {
        Some(Code::Error(code)) => Ok(code),
        _ => Err(r#"the code of an error, such as "E241"; `schrodie explain` lists them"#.into()),
    }
}

fn unknown_key(key: Node, what: &str, known: &[&str]) -> Diagnostic {
    let warning = Diagnostic::warning(Warning::UnknownKey, format!("{what} has no such key"))
        .at(key.span, "this is ignored");
    let written = key.value().as_str().unwrap_or_default().to_lowercase();
    let distance = |known: &&&str| strsim::osa_distance(&written, &known.to_lowercase());
    match known.iter().min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= 2 => {
            warning.replace(format!("write `{nearest}`"), key.span, format!("\"{nearest}\""))
        }
        _ => warning.advise(format!("the keys are {}", known.join(", "))),
    }
}
