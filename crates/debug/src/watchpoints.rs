//! Expressions and arrays that stop the program when they change.

use crate::breakpoints::BreakpointId;
use crate::inspector::element_name;
use crate::value::Value;
use crate::watch::Watch;
use cranelift_entity::EntityRef;
use schrodie_check::{Program, VariableId};
use schrodie_interp::{Interpreter, Store};
use schrodie_runtime::Array;
use std::collections::BTreeMap;

#[derive(Debug, PartialEq)]
pub struct Change {
    pub id: BreakpointId,
    /// Of a watched array, the one element that has changed, such as `SUB #2`.
    pub element: Option<String>,
    /// `None` while there is no value, as for an element of an array that has no size yet.
    pub old: Option<Value>,
    pub new: Option<Value>,
}

/// Each with what it was when it was last looked at.
enum Watchpoint {
    Expression(Watch, Option<u128>),
    Array(VariableId, Option<Array>),
}

#[derive(Default)]
pub(crate) struct Watchpoints(BTreeMap<BreakpointId, Watchpoint>);

impl Watchpoints {
    /// A [`Self::reset`] must follow, before the program runs.
    pub fn set(&mut self, id: BreakpointId, watch: Watch) {
        self.0.insert(id, Watchpoint::Expression(watch, None));
    }

    pub fn set_on_array(&mut self, id: BreakpointId, array: VariableId) {
        self.0.insert(id, Watchpoint::Array(array, None));
    }

    pub fn remove(&mut self, id: BreakpointId) {
        self.0.remove(&id);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the present values as the old ones.
    pub fn reset(&mut self, program: &Program, interpreter: &mut Interpreter) {
        interpreter.stop_journal();
        for watchpoint in self.0.values_mut() {
            match watchpoint {
                Watchpoint::Expression(watch, value) => {
                    *value = watch.value(program, interpreter).ok()
                }
                Watchpoint::Array(id, copy) => {
                    *copy = interpreter.machine().array(id.index()).cloned();
                    // The journal spares comparing the whole array after every statement.
                    interpreter.start_journal();
                }
            }
        }
    }

    /// What has changed since the last call.
    pub fn update(&mut self, program: &Program, interpreter: &mut Interpreter) -> Vec<Change> {
        let stores = interpreter.take_journal().stores;
        let mut changes = Vec::new();
        for (&id, watchpoint) in &mut self.0 {
            match watchpoint {
                Watchpoint::Expression(watch, value) => {
                    let new = watch.value(program, interpreter).ok();
                    if new != *value {
                        changes.push(Change {
                            id,
                            element: None,
                            old: value.map(Value::Number),
                            new: new.map(Value::Number),
                        });
                        *value = new;
                    }
                }
                Watchpoint::Array(variable, copy) => {
                    let array = interpreter.machine().array(variable.index());
                    // A `GO BACK` changes arrays with no store.
                    let whole =
                        program.has_threads.then_some(Store { variable: *variable, element: None });
                    for store in
                        stores.iter().chain(&whole).filter(|store| store.variable == *variable)
                    {
                        changes.extend(compare(id, copy, array, store.element));
                    }
                }
            }
        }
        changes
    }
}

/// Brings a copy up to date after a store, to one element or to the whole array.
fn compare(
    id: BreakpointId,
    copy: &mut Option<Array>,
    array: Option<&Array>,
    element: Option<usize>,
) -> Option<Change> {
    if let (Some(index), Some(copy), Some(array)) = (element, copy.as_mut(), array)
        && copy.extents() == array.extents()
    {
        let [old, new] = [&*copy, array].map(|it| Some(Value::Number(it.get(index).into())));
        copy.set(index, array.get(index));
        return (old != new).then(|| Change {
            id,
            element: Some(element_name(array, index)),
            old,
            new,
        });
    }
    (copy.as_ref() != array).then(|| {
        let old = std::mem::replace(copy, array.cloned());
        Change {
            id,
            element: None,
            old: Some(Value::of_array(old.as_ref())),
            new: Some(Value::of_array(array)),
        }
    })
}
