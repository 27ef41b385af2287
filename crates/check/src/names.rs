//! What comments call a program's variables.

use crate::{Naming, Program, RoutineId, StatementId, VariableId};
use rustc_hash::FxHashMap;
use schrodie_syntax::{FileId, Variable};

/// So many names of one statement are listed.
const MAX_LISTED: usize = 8;

/// Where a name holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Routine(RoutineId),
    /// A name holds for the whole program. But if two files disagree, each keeps its own.
    File(FileId),
    Program,
}

/// In each scope the first name of a variable counts, and the first variable of a name.
#[derive(Default)]
pub struct Names {
    names: FxHashMap<(Scope, Variable), String>,
    variables: FxHashMap<(Scope, String), Variable>,
    /// For a debugger that is stopped outside the routine in which a name holds.
    anywhere: FxHashMap<String, Variable>,
}

impl Names {
    pub fn add(&mut self, naming: &Naming, routine: Option<RoutineId>) {
        let Naming { variable, name, span, .. } = naming;
        let scopes = match routine {
            Some(routine) => vec![Scope::Routine(routine)],
            None => vec![Scope::File(span.file), Scope::Program],
        };
        for scope in scopes {
            self.names.entry((scope, *variable)).or_insert_with(|| name.clone());
            self.variables.entry((scope, name.clone())).or_insert(*variable);
        }
        self.anywhere.entry(name.clone()).or_insert(*variable);
    }
}

impl Program {
    /// The scopes that a statement is in, innermost first.
    fn scopes(&self, at: StatementId) -> impl Iterator<Item = Scope> {
        let statement = &self.statements[at];
        let routine = statement.routine.map(Scope::Routine);
        routine.into_iter().chain([Scope::File(statement.span.file), Scope::Program])
    }

    /// What a variable is called at a statement.
    pub fn name_of(&self, variable: Variable, at: StatementId) -> Option<&str> {
        self.scopes(at)
            .find_map(|scope| self.names.names.get(&(scope, variable)))
            .map(String::as_str)
    }

    /// The variable that has a name at a statement, or else in some routine.
    pub fn variable_called(&self, name: &str, at: StatementId) -> Option<Variable> {
        let in_scope = |scope| self.names.variables.get(&(scope, name.to_string()));
        self.scopes(at).find_map(in_scope).or(self.names.anywhere.get(name)).copied()
    }

    /// `.10 (row)`, or `.10` if it has no name there.
    pub fn with_name(&self, id: VariableId, at: StatementId) -> String {
        let variable = self.variables[id];
        match self.name_of(variable, at) {
            Some(name) => format!("{variable} ({name})"),
            None => variable.to_string(),
        }
    }

    /// The names of a statement's variables, as a comment would give them.
    pub fn names_in(&self, at: StatementId) -> String {
        if self.names.names.is_empty() || self.is_bundled(at) {
            return String::new();
        }
        let mut listed = Vec::new();
        for id in self.statements[at].op.variables() {
            let variable = self.variables[id];
            // Desugaring adds variables, which may be spelled as the program's own are.
            if self.shared_variables.get(&variable) == Some(&id)
                && listed.len() < MAX_LISTED
                && let Some(name) = self.name_of(variable, at)
            {
                let words = format!("{variable} is {name}");
                if !listed.contains(&words) {
                    listed.push(words);
                }
            }
        }
        listed.join(", ")
    }
}
