//! What a call of the bundled library, or of an imported C function, does to the program's variables.

use rustc_hash::FxHashMap;
use schrodie_check::{Program, StatementId, VariableId};
use schrodie_syntax::{Label, Variable};
use schrodie_syslib::{BundledRoutine, Ending};

pub struct LibraryCall {
    pub label: Label,
    /// `None` for an import.
    pub routine: Option<&'static BundledRoutine>,
    pub operands: Vec<VariableId>,
    pub results: Vec<VariableId>,
}

/// By the statement at which each is entered. A routine that does not simply return is left out,
/// and is followed as if it were the program's own code.
pub(crate) fn calls(program: &Program) -> FxHashMap<StatementId, LibraryCall> {
    let ids = |names: &[Variable]| -> Vec<VariableId> {
        names.iter().filter_map(|name| program.shared_variables.get(name).copied()).collect()
    };
    let mut calls = FxHashMap::default();
    for (&entry, &routine) in &program.routines {
        if let Some(label) = Label::from_text(routine.label)
            && routine.ending == Ending::Returns
        {
            let (operands, results) = (ids(routine.operands), ids(routine.results));
            calls.insert(entry, LibraryCall { label, routine: Some(routine), operands, results });
        }
    }
    // The routines that are followed call kernels, which touch nothing of the program's.
    for (&entry, kernel) in &program.kernels {
        if let Some(label) = Label::from_text(kernel.label()) {
            let (operands, results) = (Vec::new(), Vec::new());
            calls.insert(entry, LibraryCall { label, routine: None, operands, results });
        }
    }
    for import in &program.imports {
        // An import's label is on the comment before its call.
        let entry = StatementId::from_u32(import.call.as_u32() - 1);
        let (operands, results) = (import.operands.clone(), import.results.clone());
        let label = import.signature.label;
        calls.insert(entry, LibraryCall { label, routine: None, operands, results });
    }
    calls
}
