//! The header: the helpers in `helpers.h`, with the parts that depend on the program filled in.

use crate::code::Code;
use crate::expr::{Check, Op};
use crate::library::{Library, LibraryRoutine};
use crate::print::{string_literal, type_name};
use schrodie_desugar::Desugared;
use schrodie_ir::analysis::bit_length;
use schrodie_options::GENERATED_LINE;

/// The start of the name of each function of the compiled library.
pub const LIBRARY_PREFIX: &str = "schrodie_library";

pub fn text(program: &Desugared, code: &Code, library: &Library) -> String {
    let mut checks: Vec<Check> = Vec::new();
    for function in code.functions.values() {
        function.walk(|op| {
            if let Op::Check(check) = op
                && !checks.contains(check)
            {
                checks.push(*check);
            }
        });
    }
    let checks = Vec::from_iter(checks.into_iter().map(check)).join("\n");
    let routines =
        Vec::from_iter(library.compiled().map(|(_, it)| routine(program, it))).join("\n");
    let mut text = format!("{GENERATED_LINE}\n{}", include_str!("helpers.h"))
        .replace("@CHECKS@", &checks)
        .replace("@LIBRARY@", &routines);
    if code.functions.values().any(|function| function.has_explicit_stack) {
        text += &include_str!("stack.h").replace("@LIMIT@", &program.next_limit.to_string());
    }
    text
}

fn check(Check { name, max, code, cause }: Check) -> String {
    let result = type_name(bit_length(max));
    let failure = format!("fail(\"{}\", {})", code.name(), string_literal(cause.as_bytes()));
    format!(
        "static inline {result} {name}(u64 a) {{ if (a > {max}) {failure}; return ({result})a; }}"
    )
}

/// A function for each result. Those of a pure routine each call it. Otherwise the first does, and
/// keeps the other results for theirs.
fn routine(program: &Desugared, routine: &LibraryRoutine) -> String {
    let export = format!("{LIBRARY_PREFIX}_{}", routine.functions[0].0);
    let type_of = |&id| type_name(program.variables[id].kind.width());
    let operands = Vec::from_iter(routine.operands.iter().map(type_of).zip('a'..));
    let kept = |name: &str| format!("schrodie_last_{name}");
    let results = &routine.functions[..routine.results.len()];

    let mut types = String::from_iter(operands.iter().map(|(kind, _)| format!(", {kind}")));
    let mut call = format!("{export}(schrodie_state");
    call.extend(operands.iter().map(|(_, name)| format!(", {name}")));
    let mut text = String::new();
    for (name, width) in results {
        types += &format!(", {} *", type_name(*width));
        call += &format!(", &{}", kept(name));
        text += &format!("static {} {};\n", type_name(*width), kept(name));
    }
    text += &format!("int {export}(void *{types});");
    let parameters =
        Vec::from_iter(operands.iter().map(|(kind, name)| format!("{kind} {name}"))).join(", ");
    for (position, (name, width)) in routine.functions.iter().enumerate() {
        let calls = position == 0 || routine.is_pure;
        let parameters = if calls && !parameters.is_empty() { &parameters } else { "void" };
        let call = if calls { format!("{call}); ") } else { String::new() };
        text += &match width {
            0 => format!("\nstatic inline void {name}({parameters}) {{ {call}}}"),
            _ => format!(
                "\nstatic inline {} {name}({parameters}) {{ {call}return {}; }}",
                type_name(*width),
                kept(name)
            ),
        };
    }
    text
}

/// The names that the program's own must not hide: the header's functions, macros and types, and
/// the functions that a C compiler may call by itself.
pub fn identifiers(header: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words = header.split_inclusive(move |c| !is_part(c));
    let own = words.filter(|word| word.ends_with('(') || word.starts_with("schrodie_"));
    let others = "u16 u32 u64 argc argv memcmp memcpy memmove memset".split(' ');
    own.map(move |word| word.trim_end_matches(|c| !is_part(c))).chain(others)
}
