//! Compares the variables after a test's call of a routine with what the test expects.

use cranelift_entity::EntityRef;
use schrodie_check::Program;
use schrodie_interp::Interpreter;
use schrodie_options::{Contents, RoutineCall};
use schrodie_runtime::printable;

/// A line for each variable, if any of them differs.
pub fn unmet(call: &RoutineCall, program: &Program, interpreter: &Interpreter) -> Option<String> {
    let mut lines = String::new();
    let mut differs = false;
    for ((key, expected), &id) in call.expect.iter().zip(&program.call.as_ref()?.expected) {
        let variable = program.variables[id];
        let held = match interpreter.machine().array(id.index()) {
            Some(array) => Some(Contents {
                extents: array.extents().to_vec(),
                elements: (0..array.length()).map(|index| array.get(index)).collect(),
            }),
            None if variable.kind.is_array() => None,
            None => Some(Contents { extents: Vec::new(), elements: vec![interpreter.scalar(id)] }),
        };
        let name = match variable.to_string() {
            written if written == *key => written,
            written => format!("{written} ({})", printable(key)),
        };
        differs |= held.as_ref() != Some(expected);
        lines += &match held {
            Some(held) if held == *expected => {
                format!("{name}: expected {expected}, and it held that\n")
            }
            Some(held) => format!(
                "{name}: expected {expected}, but it held {held}{}\n",
                first_difference(expected, &held)
            ),
            None => format!("{name}: expected {expected}, but it had no size\n"),
        };
    }
    differs.then_some(lines)
}

fn first_difference(expected: &Contents, held: &Contents) -> String {
    let spell = |numbers: &[u64], mark, gap| {
        Vec::from_iter(numbers.iter().map(|n| format!("{mark}{n}"))).join(gap)
    };
    if expected.extents != held.extents {
        return format!("; its size is {}", spell(&held.extents, "", " BY "));
    }
    let mut pairs = (0..).zip(expected.elements.iter().zip(&held.elements));
    match pairs.find(|(_, (wanted, found))| wanted != found).filter(|_| !held.extents.is_empty()) {
        Some((index, (wanted, found))) => {
            format!("; SUB {} is {found}, not {wanted}", spell(&held.subscripts(index), "#", " "))
        }
        None => String::new(),
    }
}
