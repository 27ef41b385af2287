//! Turns a stash into locals, in each function that retrieves just what it has stashed.
//!
//! Assumes that calls are whole statements. While such an entry is on the stash, no callee may
//! take it or leave another on top of it.
//!
//! ```text
//! stash(n_stash, n)                  saved_n = n
//! fib()                     =>       fib()
//! n = retrieve(n_stash)              n = saved_n
//! ```

use crate::code::{Code, End, Function, FunctionId, Role, Statement};
use crate::expr::Op;
use cranelift_entity::SecondaryMap;
use schrodie_check::VariableId;
use schrodie_flow::{VariableSet, Variables};
use schrodie_ir::{BlockId, Ir};
use std::collections::BTreeMap;

/// Past these, a stash stays as it is.
const MAX_LEVELS: u8 = 8;
const MAX_STASHES: usize = 64;

/// How many entries the function has on each stash, where it has any.
type Levels = BTreeMap<VariableId, u8>;

struct Survey {
    /// The stashes whose levels depend on the path, go below 0, or do not end at 0.
    unbalanced: VariableSet,
    /// Each call, with the stashes on which the function then has entries.
    calls: Vec<(FunctionId, VariableSet)>,
    /// Each `STASH` and `RETRIEVE` by its place, with the level of its entry.
    uses: Vec<(BlockId, usize, VariableId, u8)>,
}

pub fn turn_stashes_into_locals(code: &mut Code, sets: &Variables) {
    let surveys: Vec<_> = code.functions.iter().map(|(id, it)| (id, survey(it, sets))).collect();
    let mut disturbed = surveys.iter().map(|(id, survey)| (*id, survey.unbalanced)).collect();
    code.add_callees_sets(&mut disturbed, |_| VariableSet::default());
    for (id, survey) in surveys {
        let mut kept = survey.unbalanced;
        for (callee, open) in survey.calls {
            kept |= disturbed[callee] & open;
        }
        for (block, position, variable, level) in survey.uses {
            if sets.contains(kept, variable) {
                continue;
            }
            let Statement { target, value, .. } =
                &mut code.functions[id].blocks[block].statements[position];
            let width = match target {
                Some(target) => code.variables.all[*target].width,
                None => code.variables.width_of(&value.operands[1]),
            };
            let saved = code.variables.with_role(Role::Saved(variable, level), width);
            *value = if target.is_some() { saved.into() } else { value.operands[1].clone() };
            target.get_or_insert(saved);
        }
    }
}

fn survey(function: &Function, sets: &Variables) -> Survey {
    let mut survey =
        Survey { unbalanced: VariableSet::default(), calls: Vec::new(), uses: Vec::new() };
    let mut at_start: SecondaryMap<BlockId, Option<Levels>> = SecondaryMap::new();
    at_start[Ir::ENTRY] = Some(Levels::new());
    // In reverse postorder, some way into each block comes before it.
    for (id, block) in &function.blocks {
        let mut levels = at_start[id].clone().unwrap_or_default();
        for (position, Statement { value, .. }) in block.statements.iter().enumerate() {
            if let Op::Call(callee) = value.op {
                survey.calls.push((callee, sets.set_of(levels.keys().copied())));
            }
            let ("stash" | "retrieve", Some(&Op::Handle(variable))) =
                (value.helper_name(), value.operands.first().map(|it| &it.op))
            else {
                continue;
            };
            let old = levels.remove(&variable).unwrap_or(0);
            let new =
                if value.helper_name() == "stash" { Some(old + 1) } else { old.checked_sub(1) };
            match new.filter(|&new| new <= MAX_LEVELS && levels.len() < MAX_STASHES) {
                Some(new) => {
                    survey.uses.push((id, position, variable, old.min(new)));
                    levels.extend((new > 0).then_some((variable, new)));
                }
                None => survey.unbalanced |= sets.set_of([variable]),
            }
        }
        if block.end == End::Return {
            survey.unbalanced |= sets.set_of(levels.keys().copied());
        }
        for &target in block.end.targets() {
            let other = at_start[target].get_or_insert_with(|| levels.clone());
            let all = levels.keys().chain(other.keys());
            survey.unbalanced |=
                sets.set_of(all.filter(|it| levels.get(it) != other.get(it)).copied());
        }
    }
    survey
}
