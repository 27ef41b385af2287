//! The requests that read and set the program's state: `scopes`, `variables`, `setVariable` and
//! `evaluate`.

use super::reply::{Refusal, Reply, body};
use cranelift_entity::EntityRef;
use schrodie_check::{Program, VariableId};
use schrodie_debug::{Debugger, Item, Parent, Scope, Value, in_three_bases};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// An array can have a billion elements, which no message can hold. A request for more than this
/// many at once is refused, since a short answer would pass for the whole array.
const MAX_CHILDREN: usize = 2_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    variables_reference: usize,
    filter: Option<Filter>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Filter {
    Indexed,
    Named,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    variables_reference: usize,
    name: String,
    value: String,
}

#[derive(Serialize)]
struct Variables {
    variables: Vec<Variable>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Variable {
    name: String,
    value: String,
    variables_reference: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    indexed_variables: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluate_name: Option<String>,
}

impl Variable {
    fn new(item: Item, references: References) -> Self {
        Self {
            value: item.value.to_string(),
            variables_reference: item.children.map_or(0, |children| references.to(children.parent)),
            indexed_variables: item.children.map(|children| children.count),
            evaluate_name: item.is_variable.then(|| item.name.clone()),
            name: item.title(),
        }
    }
}

/// A reference encodes its parent, so that none has to be remembered. 0 means no children; the
/// scopes follow, and then each variable has two: for its elements and for its stash. Each thread has
/// such a range, in the order of their turns.
const FIRST_VARIABLE_REFERENCE: usize = 1 + Scope::ALL.len();

/// The range of one thread.
#[derive(Clone, Copy)]
struct References {
    first: usize,
}

impl References {
    fn per_thread(program: &Program) -> usize {
        FIRST_VARIABLE_REFERENCE + 2 * program.variables.len()
    }

    fn of(thread: u64, program: &Program, debugger: &Debugger) -> Result<Self, Refusal> {
        let turn = debugger.threads().position(|other| other == thread);
        let turn = turn.ok_or(Refusal::BadArguments("there is no such thread".into()))?;
        Ok(Self { first: turn * Self::per_thread(program) })
    }

    fn to(self, parent: Parent) -> usize {
        self.first
            + match parent {
                Parent::Scope(scope) => 1 + scope as usize,
                Parent::Elements(id) => FIRST_VARIABLE_REFERENCE + 2 * id.index(),
                Parent::Stash(id) => FIRST_VARIABLE_REFERENCE + 2 * id.index() + 1,
            }
    }
}

/// The thread and the parent that a reference stands for.
fn decode(
    reference: usize,
    program: &Program,
    debugger: &Debugger,
) -> Result<(u64, Parent), Refusal> {
    let per_thread = References::per_thread(program);
    let own = reference % per_thread;
    let thread = debugger.threads().nth(reference / per_thread).filter(|_| own > 0);
    let thread = thread.ok_or(Refusal::BadArguments("there is no such variable".into()))?;
    let Some(code) = own.checked_sub(FIRST_VARIABLE_REFERENCE) else {
        return Ok((thread, Parent::Scope(Scope::ALL[own - 1])));
    };
    let id = VariableId::new(code / 2);
    Ok((thread, if code % 2 == 0 { Parent::Elements(id) } else { Parent::Stash(id) }))
}

/// Variables are global, so every frame of a thread has the same scopes.
pub fn scopes(thread: u64, program: &Program, debugger: &Debugger) -> Reply {
    let references = References::of(thread, program, debugger)?;
    // The protocol has a list of threads of its own.
    let shown = Scope::ALL.into_iter().filter(|&scope| scope != Scope::Threads);
    let scopes = shown.map(|scope| {
        let reference = references.to(Parent::Scope(scope));
        json!({ "name": scope.name(), "variablesReference": reference, "expensive": false })
    });
    body(json!({ "scopes": scopes.collect::<Vec<_>>() }))
}

pub fn list(listing: Listing, program: &Program, debugger: &mut Debugger) -> Reply {
    let (thread, parent) = decode(listing.variables_reference, program, debugger)?;
    let references = References::of(thread, program, debugger)?;
    let inspector = debugger.inspector_at(thread, 0);
    let kind_of_children = match parent {
        Parent::Scope(_) => Filter::Named,
        Parent::Elements(_) | Parent::Stash(_) => Filter::Indexed,
    };
    if listing.filter.is_some_and(|filter| filter != kind_of_children) {
        return body(Variables { variables: Vec::new() });
    }

    let start = listing.start.unwrap_or(0);
    let total = inspector.count(parent);
    let end = match listing.count {
        None | Some(0) => total,
        Some(count) => start.saturating_add(count).min(total),
    };
    let wanted = start..end;
    if wanted.len() > MAX_CHILDREN {
        return Err(Refusal::Unavailable(format!(
            "{} values are too many to list; ask for at most {MAX_CHILDREN} at a time",
            wanted.len()
        )));
    }
    let items = inspector.items(parent, wanted)?;
    body(Variables {
        variables: items.into_iter().map(|item| Variable::new(item, references)).collect(),
    })
}

pub fn assign(assignment: Assignment, program: &Program, debugger: &mut Debugger) -> Reply {
    let (thread, parent) = decode(assignment.variables_reference, program, debugger)?;
    let value = debugger.assign(thread, parent, &assignment.name, &assignment.value)?;
    body(json!({ "value": value.to_string() }))
}

pub fn evaluate(
    expression: &str,
    (thread, frame): (u64, usize),
    program: &Program,
    debugger: &mut Debugger,
) -> Reply {
    let references = References::of(thread, program, debugger)?;
    let item = debugger.inspector_at(thread, frame).evaluate(expression)?;
    let result = match &item.value {
        Value::Number(number) => in_three_bases(*number),
        other => other.to_string(),
    };
    let mut evaluated = json!({ "result": result, "variablesReference": 0 });
    if let Some(children) = item.children {
        evaluated["variablesReference"] = references.to(children.parent).into();
        evaluated["indexedVariables"] = children.count.into();
    }
    body(evaluated)
}
