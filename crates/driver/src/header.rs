//! The C header of a library.

use schrodie_check::{Binding, Signature};
use schrodie_options::{CNames, GENERATED_LINE};
use schrodie_syntax::Variable;

/// The names of all the functions that a library defines.
pub fn function_names(prefix: &str, exports: &[Signature]) -> Vec<String> {
    let exported = exports.iter().map(|export| export.c_name.as_str());
    ["new", "free", "error"]
        .into_iter()
        .chain(exported)
        .map(|name| format!("{prefix}_{name}"))
        .collect()
}

pub fn text(prefix: &str, exports: &[Binding]) -> String {
    let functions: String =
        exports.iter().map(|export| declaration(prefix, &export.signature)).collect();
    format!(
        r#"{GENERATED_LINE}
#ifndef SCHRODIE_{prefix}_H
#define SCHRODIE_{prefix}_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

/* Variables, stashes and abstention, which last from call to call. One thread may use it at a time. */
typedef struct {prefix}_state {prefix}_state;

/* A state in which every variable is 0. NULL if SCHRODIE_SEED or SCHRODIE_MEMORY is malformed. */
{prefix}_state *{prefix}_new(void);
void {prefix}_free({prefix}_state *state);
/* The report of the last error, or "". It is valid until the next error. */
const char *{prefix}_error(const {prefix}_state *state);

/* Each of these returns 0, or else nonzero after an error. A result may be NULL if it is not wanted.
   An array that is a result stays valid until the next call. */
{functions}
#ifdef __cplusplus
}}
#endif

#endif
"#
    )
}

fn declaration(prefix: &str, export: &Signature) -> String {
    let mut parameters = format!("{prefix}_state *state");
    let mut names = CNames::default();
    names.claim("state");
    let roles = [
        ("operand", "", &export.operands, &export.operand_names),
        ("result", "*", &export.results, &export.result_names),
    ];
    for (role, pointer, variables, known_names) in roles {
        for (position, variable @ Variable { kind, .. }) in (1..).zip(variables) {
            let number = format!("uint{}_t", kind.width());
            let name = match known_names.iter().find(|(named, _)| named == variable) {
                Some((_, name)) => names.claim(name),
                None => names.claim(&format!("{role}{position}")),
            };
            parameters += &if kind.is_array() {
                let length = names.claim(&format!("{name}_length"));
                format!(", const {number} *{pointer}{name}, size_t {pointer}{length}")
            } else {
                format!(", {number} {pointer}{name}")
            };
        }
    }
    format!("\n/* {export} */\nint {prefix}_{}({parameters});\n", export.c_name)
}
