//! From the text of `schrodie.json` to its programs.
//!
//! Parsing goes on past a mistake, so that an editor can use the rest while the file is typed.

mod test;

use super::PROJECT_FILE;
use crate::{ProgramSpec, normalize};
use jsonc_parser::ast::{ObjectProp, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use schrodie_options::forms::{Given, Single, Text};
use schrodie_options::{DECLARATIONS, Declaration};
use schrodie_syntax::{Diagnostic, ErrorCode, FileId, SourceFile, Span, Warning};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Editors use `$schema`, and it means nothing to us.
const PROJECT_KEYS: &[&str] = &["programs", "$schema"];
/// A program also has the keys of the options.
const PROGRAM_KEYS: &[&str] = &["name", "files", "libs", "tests"];

/// JSON with comments and trailing commas, as editors have it, and with no other liberty.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Default)]
pub struct Parsed {
    pub programs: Vec<ProgramSpec>,
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: BTreeMap<PathBuf, Span>,
}

pub fn parse(file: FileId, source: &SourceFile, folder: &Path) -> Parsed {
    let mut parser = Parser { file, folder, parsed: Parsed::default(), names: BTreeMap::new() };
    match parse_to_ast(source.text(), &CollectOptions::default(), &JSONC).map(|parsed| parsed.value)
    {
        Ok(Some(root)) => parser.project(&root),
        Ok(None) => {
            parser.report(mistake(Span::new(file, 0..0), format!("{PROJECT_FILE} is empty")))
        }
        Err(error) => {
            let text = source.text();
            let start = text.floor_char_boundary(error.range().start);
            let end = text.ceil_char_boundary(error.range().end.clamp(start, text.len()));
            parser.report(
                mistake(Span::new(file, start..end), error.kind().to_string().to_lowercase())
                    .note(format!("{PROJECT_FILE} is not JSON"))
                    .advise("keys and text go in double quotes, with a comma between items"),
            );
        }
    }
    parser.parsed.diagnostics.sort_by_key(Diagnostic::span);
    parser.parsed
}

fn mistake(span: Span, problem: impl Into<String>) -> Diagnostic {
    Diagnostic::error(ErrorCode::NoSource).at(span, problem)
}

struct Parser<'a> {
    file: FileId,
    folder: &'a Path,
    parsed: Parsed,
    /// The programs' names so far.
    names: BTreeMap<String, Span>,
}

/// The members of an object that have a known key and are not `null`.
type Fields<'a> = BTreeMap<&'static str, &'a Node<'a>>;

impl Parser<'_> {
    fn project(&mut self, root: &Node) {
        let Some(fields) = self.fields(root, "the project", PROJECT_KEYS) else {
            return;
        };
        for node in self.list(&fields, "programs") {
            if let Some(program) = self.program(node) {
                self.parsed.programs.push(program);
            }
        }
    }

    fn program(&mut self, node: &Node) -> Option<ProgramSpec> {
        let mut keys = PROGRAM_KEYS.to_vec();
        keys.extend(DECLARATIONS.iter().map(|option| option.key));
        let earlier_diagnostics = self.parsed.diagnostics.len();
        let fields = self.fields(node, "a program", &keys)?;

        let mut program = ProgramSpec {
            name: self.program_name(&fields),
            files: self.files(&fields, "files"),
            libs: self.files(&fields, "libs"),
            ..ProgramSpec::default()
        };
        for &Declaration { key, set, .. } in DECLARATIONS {
            self.field(&fields, key, |value| {
                program.written_options.insert(key.into(), value.clone());
                set(&mut program.options, Given::Json(value))
            });
        }
        program.options.output = program.options.output.map(|name| self.resolve(&name));
        for file in program.options.linked_files() {
            *file = self.resolve(file);
        }
        for node in self.list(&fields, "tests") {
            program.tests.extend(self.test(node, program.tests.len() + 1));
        }
        for call in program.tests.iter().filter_map(|test| test.call.as_ref()) {
            program.options.tested.extend(call.setup.iter().chain([&call.label]));
        }

        // A program's `allow` and `deny` also cover the warnings about its own keys.
        let mut own_diagnostics = self.parsed.diagnostics.split_off(earlier_diagnostics);
        program.options.apply_warning_levels(&mut own_diagnostics);
        self.parsed.diagnostics.extend(own_diagnostics);
        Some(program)
    }

    fn program_name(&mut self, fields: &Fields) -> Option<String> {
        let name = self.field(fields, "name", string)?;
        let span = self.span(fields["name"]);
        if let Some(first) = self.names.insert(name.clone(), span) {
            self.report(
                mistake(span, "two programs have this name").at(first, "the other is here"),
            );
        }
        Some(name)
    }

    fn files(&mut self, fields: &Fields, key: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for name in self.list(fields, key) {
            paths.extend(self.file(name));
        }
        paths
    }

    fn file(&mut self, name: &Node) -> Option<PathBuf> {
        let span = self.span(name);
        let Ok(text) = string(&name.clone().into()) else {
            self.report(mistake(span, "this must be the name of a file, in quotes"));
            return None;
        };
        let path = self.resolve(Path::new(&text));
        self.parsed.mentions.entry(path.clone()).or_insert(span);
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
        let node = *fields.get(key)?;
        match convert(&node.clone().into()) {
            Ok(value) => Some(value),
            Err(expected) => {
                self.report(mistake(self.span(node), format!("`{key}` must be {expected}")));
                None
            }
        }
    }

    fn list<'a>(&mut self, fields: &Fields<'a>, key: &str) -> &'a [Node<'a>] {
        let Some(&node) = fields.get(key) else {
            return &[];
        };
        let Some(list) = node.as_array() else {
            self.report(mistake(
                self.span(node),
                format!("`{key}` must be a list, in `[` and `]`"),
            ));
            return &[];
        };
        &list.elements
    }

    fn fields<'a>(
        &mut self,
        node: &'a Node<'a>,
        what: &str,
        keys: &[&'static str],
    ) -> Option<Fields<'a>> {
        let Some(object) = node.as_object() else {
            let problem = format!("{what} must be an object, in `{{` and `}}`");
            self.report(mistake(self.span(node), problem));
            return None;
        };
        let mut fields = Fields::new();
        for ObjectProp { name, value, .. } in &object.properties {
            let Some(&known) = keys.iter().find(|&&known| name.as_str() == known) else {
                self.report(unknown_key(name.as_str(), self.span(name), what, keys));
                continue;
            };
            if value.as_null_keyword().is_some() {
                continue;
            }
            if let Some(first) = fields.insert(known, value) {
                let error =
                    mistake(self.span(name), format!("`{known}` is set a second time here"));
                self.report(error.at(self.span(first), "its first value is here"));
            }
        }
        Some(fields)
    }

    fn span(&self, node: &impl Ranged) -> Span {
        Span::new(self.file, node.start()..node.end())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.parsed.diagnostics.push(diagnostic);
    }
}

fn string(value: &Value) -> Result<String, String> {
    Text("").parse(Given::Json(value))
}

fn unknown_key(key: &str, span: Span, what: &str, known: &[&str]) -> Diagnostic {
    let warning = Diagnostic::warning(Warning::UnknownKey, format!("{what} has no such key"))
        .at(span, "this is ignored");
    let written = key.to_lowercase();
    let distance = |known: &&&str| strsim::osa_distance(&written, &known.to_lowercase());
    match known.iter().min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= 2 => {
            warning.replace(format!("write `{nearest}`"), span, format!("\"{nearest}\""))
        }
        _ => warning.advise(format!("the keys are {}", known.join(", "))),
    }
}
