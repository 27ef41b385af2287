//! The state of a stopped program, as a tree of variables.

use super::client::Reply;
use super::watch::{self, in_three_bases};
use cranelift_entity::EntityRef;
use schrodie_check::{Control, Op, Program, VariableId};
use schrodie_interp::Interpreter;
use schrodie_runtime::{Array, Fate, VariableKind};
use serde::Deserialize;
use serde_json::{Value, json};

/// The most children given for one request. Clients page through a longer list.
const MAX_CHILDREN: usize = 10_000;
const SCOPES: [&str; 6] = ["Scalars", "Arrays", "Stashes", "Cat boxes", "Ignored", "Abstained"];

/// Something with children. Its reference is its own encoding, so none has to be remembered.
#[derive(Clone, Copy)]
enum Parent {
    Scope(usize),
    Elements(VariableId),
    Stash(VariableId),
}

impl Parent {
    fn reference(self) -> usize {
        1 + match self {
            Self::Scope(index) => index,
            Self::Elements(variable) => SCOPES.len() + 2 * variable.index(),
            Self::Stash(variable) => SCOPES.len() + 2 * variable.index() + 1,
        }
    }

    fn from_reference(reference: usize, program: &Program) -> Result<Self, String> {
        match reference.checked_sub(1).map(|index| (index, index.checked_sub(SCOPES.len()))) {
            Some((index, None)) => Ok(Self::Scope(index)),
            Some((_, Some(code))) if code / 2 < program.variables.len() => {
                Ok(if code % 2 == 0 { Self::Elements } else { Self::Stash }(VariableId::new(
                    code / 2,
                )))
            }
            _ => Err("there is no such variable".into()),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Children {
    variables_reference: usize,
    #[serde(default)]
    start: usize,
    #[serde(default)]
    count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    variables_reference: usize,
    name: String,
    value: String,
}

pub struct Inspector<'a, 'p> {
    pub program: &'p Program,
    pub interpreter: &'a mut Interpreter<'p>,
}

pub fn scopes() -> Value {
    let scope = |(index, name)| json!({ "name": name, "variablesReference": Parent::Scope(index).reference(), "expensive": false });
    json!({ "scopes": SCOPES.iter().enumerate().map(scope).collect::<Value>() })
}

fn leaf(name: impl ToString, value: impl ToString) -> Value {
    json!({ "name": name.to_string(), "value": value.to_string(), "variablesReference": 0 })
}

fn branch(name: impl ToString, value: String, parent: Parent, children: usize) -> Value {
    let reference = if children > 0 { parent.reference() } else { 0 };
    json!({ "name": name.to_string(), "value": value, "variablesReference": reference, "indexedVariables": children })
}

fn summary(array: Option<&Array>) -> String {
    const SHOWN: usize = 8;
    array.map_or("no size yet".into(), |array| {
        let extents: Vec<String> = array.extents().iter().map(u64::to_string).collect();
        let mut elements: Vec<String> =
            (0..array.length().min(SHOWN)).map(|index| array.get(index).to_string()).collect();
        elements.extend((array.length() > SHOWN).then(|| "…".into()));
        format!("{}: {}", extents.join(" BY "), elements.join(" "))
    })
}

fn subscripts(array: &Array, mut index: usize) -> String {
    let mut parts = Vec::new();
    for &extent in array.extents().iter().rev() {
        parts.push(format!("#{}", index % extent as usize + 1));
        index /= extent as usize;
    }
    parts.reverse();
    format!("SUB {}", parts.join(" "))
}

impl Inspector<'_, '_> {
    /// The variables that the program names, and those in which the library has left a result.
    fn visible(&self) -> Vec<VariableId> {
        let is_visible = |id: &VariableId| {
            id.index() < self.program.named_variable_count || self.interpreter.scalar(*id) != 0
        };
        let mut ids: Vec<VariableId> =
            self.program.shared_variables.values().copied().filter(is_visible).collect();
        ids.sort_by_key(|&id| self.program.variables[id]);
        ids
    }

    fn named(&self, name: &str) -> Option<VariableId> {
        self.program
            .shared_variables
            .iter()
            .find(|(variable, _)| variable.to_string() == name.trim())
            .map(|(_, &id)| id)
    }

    fn variable(&self, id: VariableId) -> Value {
        let (name, machine) = (self.program.variables[id], self.interpreter.machine());
        let mut shown = if name.kind.is_array() {
            let array = machine.array(id.index());
            branch(name, summary(array), Parent::Elements(id), array.map_or(0, Array::length))
        } else if name.kind.is_scalar() {
            leaf(name, self.interpreter.scalar(id))
        } else {
            leaf(name, self.cat(id))
        };
        shown["evaluateName"] = name.to_string().into();
        shown
    }

    fn cat(&self, id: VariableId) -> String {
        let peek = |id: VariableId| self.interpreter.machine().peek_box(id.index());
        match peek(id) {
            None => "empty".into(),
            Some((value, Fate::Remains)) => format!("{value}, observed"),
            Some((_, Fate::Void)) => "VOID, observed".into(),
            Some((value, fate)) => {
                let partners = self
                    .visible()
                    .into_iter()
                    .filter(|&other| other != id && peek(other).is_some_and(|cat| cat.1 == fate));
                let partners: Vec<String> =
                    partners.map(|other| self.program.variables[other].to_string()).collect();
                let entangled = if partners.is_empty() {
                    String::new()
                } else {
                    format!(", entangled with {}", partners.join(" "))
                };
                format!("{value}, unobserved{entangled}")
            }
        }
    }

    fn stash_depth(&self, id: VariableId) -> usize {
        let machine = self.interpreter.machine();
        machine.stashed_scalars(id.index()).len() + machine.stashed_arrays(id.index()).len()
    }

    fn scope(&self, name: &str) -> Vec<Value> {
        let (program, ids) = (self.program, self.visible().into_iter());
        let of_kind = |test: fn(VariableKind) -> bool| {
            ids.clone()
                .filter(|&id| test(program.variables[id].kind))
                .map(|id| self.variable(id))
                .collect()
        };
        match name {
            "Scalars" => of_kind(VariableKind::is_scalar),
            "Arrays" => of_kind(VariableKind::is_array),
            "Cat boxes" => of_kind(|kind| kind == VariableKind::CatBox),
            "Ignored" => ids
                .filter(|&id| self.interpreter.is_ignored(id))
                .map(|id| self.variable(id))
                .collect(),
            "Stashes" => {
                let depths =
                    ids.map(|id| (id, self.stash_depth(id))).filter(|&(_, depth)| depth > 0);
                depths
                    .map(|(id, depth)| {
                        branch(
                            program.variables[id],
                            format!("{depth} deep"),
                            Parent::Stash(id),
                            depth,
                        )
                    })
                    .collect()
            }
            _ => {
                let code = program.user_statements().filter(|&id| {
                    !matches!(program.statements[id].op, Op::Control(Control::Unparsable(_)))
                });
                let counts = code
                    .map(|id| (id, self.interpreter.abstention(id)))
                    .filter(|&(_, count)| count > 0);
                let describe = |(id, count)| {
                    let (at, times) = (
                        program.locate(id),
                        if count > 1 { format!(" ({count} times)") } else { String::new() },
                    );
                    leaf(crate::file_and_line(&at), at.text + &times)
                };
                counts.take(MAX_CHILDREN).map(describe).collect()
            }
        }
    }

    pub fn children(&self, Children { variables_reference, start, count }: Children) -> Reply {
        let count = if count == 0 { MAX_CHILDREN } else { count.min(MAX_CHILDREN) };
        let machine = self.interpreter.machine();
        let variables: Value = match Parent::from_reference(variables_reference, self.program)? {
            Parent::Scope(index) => {
                self.scope(SCOPES[index]).into_iter().skip(start).take(count).collect()
            }
            Parent::Elements(id) => {
                let array = machine.array(id.index()).ok_or("the array has no size")?;
                (start..array.length())
                    .take(count)
                    .map(|index| leaf(subscripts(array, index), array.get(index)))
                    .collect()
            }
            Parent::Stash(id) => {
                let scalars = machine
                    .stashed_scalars(id.index())
                    .iter()
                    .rev()
                    .skip(start)
                    .map(u64::to_string);
                let arrays = machine
                    .stashed_arrays(id.index())
                    .iter()
                    .rev()
                    .skip(start)
                    .map(|array| summary(array.as_ref()));
                let name =
                    |place: usize| if place == 0 { "top".into() } else { format!("{place} below") };
                scalars
                    .chain(arrays)
                    .take(count)
                    .enumerate()
                    .map(|(place, value)| leaf(name(start + place), value))
                    .collect()
            }
        };
        Ok(json!({ "variables": variables }))
    }

    pub fn evaluate(&mut self, expression: &str) -> Reply {
        if let Some(id) =
            self.named(expression).filter(|&id| !self.program.variables[id].kind.is_scalar())
        {
            let mut shown = self.variable(id);
            shown["result"] = shown["value"].take();
            return Ok(shown);
        }
        let value = watch::evaluate(expression, self.program, self.interpreter)?;
        Ok(json!({ "result": in_three_bases(value), "variablesReference": 0 }))
    }

    pub fn assign(&mut self, Assignment { variables_reference, name, value }: Assignment) -> Reply {
        const REFUSAL: &str = "only a scalar or an element can be set";
        let (id, index) = match Parent::from_reference(variables_reference, self.program)? {
            Parent::Scope(index) if SCOPES[index] != "Stashes" => (
                self.named(&name)
                    .filter(|&id| self.program.variables[id].kind.is_scalar())
                    .ok_or(REFUSAL)?,
                None,
            ),
            Parent::Elements(id) => {
                let array = self.interpreter.machine().array(id.index()).ok_or(REFUSAL)?;
                (id, Some(element_index(array, &name).ok_or("there is no such element")?))
            }
            _ => return Err(REFUSAL.into()),
        };
        let (variable, wide) =
            (self.program.variables[id], watch::evaluate(&value, self.program, self.interpreter)?);
        let value = u64::try_from(wide).ok().filter(|&value| value <= variable.kind.max_value());
        let value = value.ok_or_else(|| format!("{wide} does not fit in {variable}"))?;
        match index.zip(self.interpreter.machine_mut().array_mut(id.index())) {
            Some((index, array)) => array.set(index, value),
            None => self.interpreter.set_scalar(id, value),
        }
        Ok(json!({ "value": value.to_string() }))
    }
}

/// The inverse of [`subscripts`].
fn element_index(array: &Array, name: &str) -> Option<usize> {
    let parts: Vec<&str> = name.split('#').skip(1).collect();
    if parts.len() != array.extents().len() {
        return None;
    }
    parts.iter().zip(array.extents()).try_fold(0, |index, (part, &extent)| {
        let offset = part
            .trim()
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|&offset| offset < extent as usize)?;
        Some(index * extent as usize + offset)
    })
}
