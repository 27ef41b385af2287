//! After `a = b`, uses whichever of the two means more to a reader, until one of them changes.
//! That leaves the other dead, or used only once.
//!
//! ```text
//! total = v3                  total = v3
//! read_out(v3)       =>       read_out(total)
//! ```

use super::Simplifier;
use crate::code::{Block, Code, Function, Role, Var};
use crate::expr::Op;
use cranelift_entity::SecondaryMap;
use schrodie_ir::BlockId;

/// So many of the latest copies are remembered.
const MAX_COPIES: usize = 16;

/// Each variable, with the one to use in its place.
type Copies = Vec<(Var, Var)>;

impl Simplifier<'_> {
    pub(super) fn propagate_copies(&self, code: &Code, function: &mut Function) {
        let predecessors = function.predecessors();
        let mut at_end: SecondaryMap<BlockId, Copies> = SecondaryMap::new();
        for (id, block) in &mut function.blocks {
            // A way back into a loop has not been seen yet, and so brings none.
            let mut ways_in = predecessors[id].iter().map(|&from| &at_end[from]);
            let mut copies = ways_in.next().cloned().unwrap_or_default();
            for other in ways_in {
                copies.retain(|copy| other.contains(copy));
            }
            self.propagate_in_block(code, block, &mut copies);
            copies.retain(|&(a, b)| [a, b].iter().all(|&it| code.variables.all[it].bit.is_some()));
            at_end[id] = copies;
        }
    }

    fn propagate_in_block(&self, code: &Code, block: &mut Block, copies: &mut Copies) {
        let mut last_target = None;
        for statement in &mut block.statements {
            let previous = std::mem::replace(&mut last_target, statement.target);
            let stand_in = |var| copies.iter().find(|copy| copy.0 == var).map(|copy| copy.1);
            if statement.value.any(&|part| part.var().and_then(stand_in).is_some()) {
                statement.value =
                    statement.value.replace(&mut |part| Some(stand_in(part.var()?)?.into()));
            }
            if let Op::Call(callee) = statement.value.op {
                let is_written =
                    |var| code.variables.may_contain(code.interfaces[callee].writes, var);
                copies.retain(|&(a, b)| !is_written(a) && !is_written(b));
            }
            let source = statement.value.var();
            let Some(target) = statement.target.filter(|&target| Some(target) != source) else {
                continue;
            };
            copies.retain(|&(a, b)| a != target && b != target);
            if let Some(source) = source {
                match [target, source].map(|var| self.importance(code, var)) {
                    [NAMED, NAMED] => {}
                    // A value that has just been computed can go straight to the target.
                    [own, other] if own == other && previous == Some(source) => {
                        copies.push((source, target))
                    }
                    [own, other] if own <= other => copies.push((target, source)),
                    _ => copies.push((source, target)),
                }
            }
            if copies.len() > MAX_COPIES {
                copies.remove(0);
            }
        }
    }

    fn importance(&self, code: &Code, var: Var) -> u8 {
        match code.variables.all[var].role {
            _ if self.is_named(code, var, self.scope) => NAMED,
            role if role.is_operand(self.program) => 1,
            Role::Temporary | Role::Scratch(..) | Role::Saved(..) | Role::Passed(_) => 0,
            _ => 2,
        }
    }
}

const NAMED: u8 = 3;
