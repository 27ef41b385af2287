//! The file of C: its comments, its globals, and its functions with callees first.

mod body;
mod comments;
mod expression;
mod names;

pub use expression::type_name;
pub use names::gerund_name;

use crate::code::{Code, End, FunctionId, Var};
use crate::expr::Op;
use crate::liveness::Liveness;
use crate::structure::{Item, structure};
use body::Body;
use comments::Comments;
use cranelift_entity::EntitySet;
use expression::Writer;
use names::{Names, Scope};
use schrodie_check::{Notes, Program, StatementId};
use schrodie_flow::{Count, Pop};
use schrodie_ir::Ir;
use schrodie_runtime::is_unprintable;

const MAX_COLUMNS: usize = 100;

pub struct Line {
    pub text: String,
    /// The statements of the source that it stands for.
    pub origins: Vec<StatementId>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, origins: Vec::new() }
    }
}

pub struct Printer<'a> {
    program: &'a Program,
    code: &'a Code,
    functions: &'a [FunctionId],
    names: Names<'a>,
    comments: Comments,
}

impl<'a> Printer<'a> {
    pub fn new(
        program: &'a Program,
        notes: &Notes,
        code: &'a Code,
        functions: &'a [FunctionId],
        header: &str,
    ) -> Self {
        let names = Names::of(program, code, functions, header);
        Self {
            program,
            code,
            functions,
            names,
            comments: Comments::place(program, notes, code, functions),
        }
    }

    pub fn name_of(&self, id: FunctionId) -> &str {
        self.names.function(id)
    }

    pub fn file(&self, header_name: &str) -> Vec<Line> {
        let mut opening = vec![schrodie_options::GENERATED_LINE.to_string()];
        opening.extend(self.comments.of_file.iter().cloned());
        opening.push(format!("#include \"{header_name}\""));
        let plain = |texts: Vec<String>| Vec::from_iter(texts.into_iter().map(Line::from));
        let mut parts = vec![plain(opening), plain(self.declarations())];
        parts.extend(self.functions.iter().map(|&id| self.function(id)));
        parts.push(plain(self.comments.at_end.clone()));

        let mut lines = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            lines.extend((!lines.is_empty()).then(|| String::new().into()));
            lines.extend(part);
        }
        lines
    }

    fn declarations(&self) -> Vec<String> {
        let mut items = Vec::new();
        for (&id, name) in &self.names.handles {
            let kind = self.program.variables[id].kind;
            let type_name =
                if kind.is_array() { format!("Array{}", kind.width()) } else { "Stash".into() };
            items.push((
                format!("static const {type_name}"),
                format!("{name} = {{{}}}", id.as_u32()),
            ));
        }
        for (&var, name) in &self.names.globals {
            items.push((format!("static {}", self.type_of(var)), name.clone()));
        }
        let mut lines = declare(items, 0);
        // Only a recursion through several functions calls one that is not yet defined.
        let mut declared = EntitySet::new();
        for &id in self.functions {
            declared.insert(id);
            for callee in
                self.code.functions[id].callees().into_iter().filter(|&it| declared.insert(it))
            {
                lines.push(
                    self.signature(callee, &self.names.scope(callee, &self.code.functions[callee]))
                        + ";",
                );
            }
        }
        lines
    }

    fn type_of(&self, var: Var) -> &'static str {
        type_name(self.code.variables.all[var].width)
    }

    fn result_width(&self, id: FunctionId) -> Option<u32> {
        let of_result =
            self.code.interfaces[id].result.map(|var| self.code.variables.all[var].width);
        of_result.or((self.code.functions[id].exits.len() > 1).then_some(32))
    }

    fn signature(&self, id: FunctionId, scope: &Scope) -> String {
        if Some(id) == self.code.main {
            return "int main(int argc, char **argv)".into();
        }
        let function = &self.code.functions[id];
        let interface = &self.code.interfaces[id];
        let parameters = interface.parameters.iter().chain(&interface.references);
        let parameters =
            parameters.map(|&var| format!("{} {}", self.type_of(var), scope.value_of(var)));
        let parameters =
            Some(Vec::from_iter(parameters).join(", ")).filter(|list| !list.is_empty());
        let never_returns = function.routine.is_some() && function.exits.is_empty();
        format!(
            "static {}{}{} {}({})",
            if self.code.uncalled.contains(&id) { "UNUSED " } else { "" },
            if never_returns { "_Noreturn " } else { "" },
            self.result_width(id).map_or("void", type_name),
            self.name_of(id),
            parameters.as_deref().unwrap_or("void"),
        )
    }

    pub fn function(&self, id: FunctionId) -> Vec<Line> {
        let function = &self.code.functions[id];
        let scope = self.names.scope(id, function);
        let mut body = Body {
            printer: self,
            writer: Writer { code: self.code, scope: &scope },
            function,
            result_width: self.result_width(id),
            lines: Vec::new(),
            indent: 0,
            commented: Default::default(),
            labels: Default::default(),
            label_names: Default::default(),
        };
        let entry = Vec::from_iter(function.entry);
        let opening = entry.iter().filter_map(|entry| self.comments.above_function.get(entry));
        for text in opening.flatten().cloned().chain(self.ways_out(id)) {
            body.lines.push(Line { text, origins: entry.clone() });
        }
        body.lines.push(Line { text: self.signature(id, &scope) + " {", origins: entry });
        body.indent = 1;
        for text in self.locals(id, &scope) {
            body.line(&text, &[]);
        }
        if Some(id) == self.code.main {
            body.line("start(argc, argv);", &[]);
        }

        let mut items = structure(function);
        let mut closing = Vec::new();
        if body.result_width.is_none()
            && let Some(Item::Return(last)) = items.last()
        {
            closing = last.origins.clone();
            items.pop();
            items.push(Item::Note(closing.clone()));
        }
        body.items(&items);
        if body.result_width.is_some() && function.blocks.values().all(|it| it.end != End::Return) {
            body.line("return 0;", &[]);
        }
        body.indent = 0;
        body.line("}", &closing);
        body.lines
    }

    fn locals(&self, id: FunctionId, scope: &Scope) -> Vec<String> {
        let function = &self.code.functions[id];
        let interface = &self.code.interfaces[id];
        let variables = &self.code.variables;
        let unset = Liveness::of(self.code, id, function).at_start[Ir::ENTRY];
        let mut read = rustc_hash::FxHashSet::default();
        for statement in function.statements() {
            statement.value.walk(&mut |part| {
                if let Op::Var(var) | Op::Address(var) = part.op {
                    read.insert(var);
                }
            });
        }
        let mut items = Vec::new();
        for &var in &scope.locals[interface.parameters.len() + interface.references.len()..] {
            let starts_at_zero =
                variables.all[var].is_untracked || variables.may_contain(unset, var);
            let kind = format!(
                "{}{}",
                if read.contains(&var) { "" } else { "UNUSED " },
                self.type_of(var)
            );
            items.push((
                kind,
                format!("{}{}", scope.name(var), if starts_at_zero { " = 0" } else { "" }),
            ));
        }
        declare(items, 4)
    }

    /// Says what the code that a function returns means.
    fn ways_out(&self, id: FunctionId) -> Vec<String> {
        let exits = &self.code.functions[id].exits;
        let is_plain = |&(exit, _): &(schrodie_flow::Exit, u64)| exit.is_return();
        if exits.len() < 2 && exits.iter().all(is_plain) {
            return Vec::new();
        }
        let mut lines = Vec::new();
        for &(exit, code) in exits {
            let count = match exit.count {
                Count::Exactly(count) => format!("#{count}"),
                Count::AtLeast(_) => "of more".into(),
            };
            let statement = match exit.pop {
                Pop::Resume { .. } => format!("a RESUME {count}"),
                Pop::Forget(id) => {
                    format!("a FORGET {count} (at {})", self.names.place_of(id).replace('_', " "))
                }
            };
            lines.push(if exits.len() > 1 {
                format!("{code} for {statement}")
            } else {
                format!("by {statement}")
            });
        }
        if lines.len() <= 2 {
            return vec![format!("// Returns {}.", lines.join(", and "))];
        }
        let lines = lines.into_iter().map(|line| format!("//   {line}"));
        ["// Returns:".to_string()].into_iter().chain(lines).collect()
    }
}

/// Lines that declare these, each a type and a declarator, with those of one type together.
fn declare(mut items: Vec<(String, String)>, indent: usize) -> Vec<String> {
    items.sort_by(|a, b| a.0.cmp(&b.0));
    let mut lines: Vec<String> = Vec::new();
    for group in items.chunk_by(|a, b| a.0 == b.0) {
        let mut line = String::new();
        for (kind, declarator) in group {
            if !line.is_empty() && indent + line.len() + declarator.len() + 3 > MAX_COLUMNS {
                lines.push(std::mem::take(&mut line) + ";");
            }
            line = if line.is_empty() {
                format!("{kind} {declarator}")
            } else {
                format!("{line}, {declarator}")
            };
        }
        lines.push(line + ";");
    }
    lines
}

pub fn string_literal(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    let octal = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("\\{byte:03o}")));
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' | '\n' | '\t' | '\r' => literal.extend(c.escape_default()),
                // Two would start a trigraph.
                '?' if literal.ends_with('?') => literal += "\\?",
                _ if is_unprintable(c) => literal += &octal(c.to_string().as_bytes()),
                _ => literal.push(c),
            }
        }
        literal += &octal(chunk.invalid());
    }
    literal + "\""
}
