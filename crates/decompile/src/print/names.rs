//! The identifiers of the C. A name that C or the header has taken gets a suffix.

use crate::code::{Code, Function, FunctionId, Role, Var};
use crate::expr::Op;
use rustc_hash::FxHashMap;
use schrodie_check::{Program, StatementId, VariableId};
use schrodie_lower::Counter;
use schrodie_options::CNames;
use schrodie_syntax::Gerund;
use std::collections::BTreeMap;

/// Those of the whole file.
pub struct Names<'a> {
    program: &'a Program,
    code: &'a Code,
    taken: CNames,
    functions: FxHashMap<FunctionId, String>,
    pub globals: BTreeMap<Var, String>,
    pub handles: BTreeMap<VariableId, String>,
}

/// Those of one function.
pub struct Scope<'a> {
    names: &'a Names<'a>,
    references: &'a [Var],
    /// With its parameters, in the order that they are first used.
    pub locals: Vec<Var>,
    by_var: FxHashMap<Var, String>,
}

impl<'a> Names<'a> {
    pub fn of(
        program: &'a Program,
        code: &'a Code,
        functions: &[FunctionId],
        header: &str,
    ) -> Self {
        let mut names = Self {
            program,
            code,
            taken: CNames::default(),
            functions: FxHashMap::default(),
            globals: BTreeMap::new(),
            handles: BTreeMap::new(),
        };
        for name in crate::header::identifiers(header) {
            names.taken.reserve(name);
        }
        // A variable's name is seen more often than a function's, so it has the first choice.
        for &id in functions {
            let scope = code.functions[id].entry.unwrap_or(Program::START);
            code.functions[id].walk(|op| match *op {
                Op::Var(var) | Op::Address(var)
                    if code.variables.all[var].is_global && !names.globals.contains_key(&var) =>
                {
                    let name =
                        names.taken.claim(&names.wanted(code.variables.all[var].role, scope, true));
                    names.globals.insert(var, name);
                }
                Op::Handle(id) if !names.handles.contains_key(&id) => {
                    let suffix = if program.variables[id].kind.is_array() { "" } else { "_stash" };
                    let name = names.taken.claim(&(names.of_source(id, scope, true) + suffix));
                    names.handles.insert(id, name);
                }
                _ => {}
            });
        }
        for &id in functions {
            let name = if Some(id) == code.main {
                "main".into()
            } else {
                names.taken.claim(&code.functions[id].name)
            };
            names.functions.insert(id, name);
        }
        names
    }

    /// A global takes a routine's own name for it only if the program has none.
    fn of_source(&self, id: VariableId, scope: StatementId, is_global: bool) -> String {
        let variable = self.program.variables[id];
        let at = |scope| self.program.name_of(variable, scope);
        let name = at(Program::START).filter(|_| is_global).or(at(scope));
        let prefix = match (variable.kind.is_array(), variable.kind.width()) {
            (false, 16) => "v",
            (false, 32) => "w",
            (false, _) => "x",
            (true, 16) => "tail",
            (true, 32) => "hybrid",
            (true, _) => "wide",
        };
        name.map_or_else(|| format!("{prefix}{}", variable.number), String::from)
    }

    fn wanted(&self, role: Role, scope: StatementId, is_global: bool) -> String {
        match role {
            Role::Source(id) => self.of_source(id, scope, is_global),
            Role::Ignored(id) => format!("{}_is_ignored", self.of_source(id, scope, true)),
            Role::Saved(id, _) => format!("saved_{}", self.of_source(id, scope, false)),
            Role::Abstained(Counter::Own(id)) => format!("abstained_{}", self.place_of(id)),
            Role::Abstained(Counter::Class { gerund, .. }) => {
                format!("abstained_{}", gerund_name(gerund))
            }
            Role::Depth => "depth".into(),
            Role::Passed(name) | Role::Scratch(name, 0) => name.into(),
            Role::Scratch(name, number) => format!("{name}{number}"),
            Role::Temporary => "t".into(),
        }
    }

    /// Its label, or else its line.
    pub fn place_of(&self, id: StatementId) -> String {
        let statement = &self.program.statements[id];
        match statement.label {
            Some(label) => {
                label.name().map_or(label.0.to_string(), |name| name.to_ascii_lowercase())
            }
            None => format!(
                "line_{}",
                self.program.sources[statement.span.file].line_index(statement.span.start) + 1
            ),
        }
    }

    pub fn scope(&'a self, id: FunctionId, function: &Function) -> Scope<'a> {
        let interface = &self.code.interfaces[id];
        let mut scope = Scope {
            names: self,
            references: &interface.references,
            locals: Vec::new(),
            by_var: FxHashMap::default(),
        };
        let mut taken = CNames::default();
        let mut temporaries = 0;
        let mut add = |var: Var| {
            let variable = &self.code.variables.all[var];
            if variable.is_global || scope.by_var.contains_key(&var) {
                return;
            }
            let mut wanted =
                self.wanted(variable.role, function.entry.unwrap_or(Program::START), false);
            if variable.role == Role::Temporary {
                temporaries += 1;
                wanted += &temporaries.to_string();
            }
            scope.by_var.insert(var, taken.claim_within(&self.taken, &wanted));
            scope.locals.push(var);
        };
        for &var in interface.parameters.iter().chain(&interface.references) {
            add(var);
        }
        function.walk(|op| {
            if let Op::Var(var) | Op::Address(var) = *op {
                add(var);
            }
        });
        scope
    }

    pub fn function(&self, id: FunctionId) -> &str {
        &self.functions[&id]
    }
}

impl Scope<'_> {
    pub fn name(&self, var: Var) -> &str {
        self.by_var.get(&var).unwrap_or_else(|| &self.names.globals[&var])
    }

    pub fn value_of(&self, var: Var) -> String {
        format!("{}{}", if self.references.contains(&var) { "*" } else { "" }, self.name(var))
    }

    pub fn address_of(&self, var: Var) -> String {
        format!("{}{}", if self.references.contains(&var) { "" } else { "&" }, self.name(var))
    }

    pub fn handle(&self, id: VariableId) -> &str {
        &self.names.handles[&id]
    }

    pub fn function(&self, id: FunctionId) -> &str {
        self.names.function(id)
    }
}

/// Such as `reading_out`.
pub fn gerund_name(gerund: Gerund) -> String {
    let mut name = String::new();
    for letter in format!("{gerund:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
