//! Which variables may still be read. A read counts only if its statement is needed, so a counter
//! that nothing tests is dead although it reads itself.

use crate::code::{Block, Code, End, Function, FunctionId, Statement, Var};
use crate::expr::Op;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use schrodie_flow::VariableSet;
use schrodie_ir::BlockId;
use std::collections::BTreeSet;

pub struct Liveness {
    pub at_start: SecondaryMap<BlockId, VariableSet>,
    outputs: VariableSet,
}

/// The live variables at one point of a block.
pub struct Live<'a> {
    code: &'a Code,
    pub lasting: VariableSet,
    /// Those with no place in a set.
    fleeting: FxHashSet<Var>,
}

impl Liveness {
    pub fn of(code: &Code, id: FunctionId, function: &Function) -> Self {
        let mut liveness =
            Self { at_start: SecondaryMap::new(), outputs: code.interfaces[id].outputs };
        let predecessors = function.predecessors();
        // The blocks are in reverse postorder.
        let mut pending: BTreeSet<BlockId> = function.blocks.keys().collect();
        let mut cursor = pending.last().copied().unwrap_or_default();
        // Finishing each sweep before the next keeps loops in a row from being solved again and again.
        while let Some(&block) = pending.range(..=cursor).next_back().or(pending.last()) {
            pending.remove(&block);
            cursor = block;
            let mut live = liveness.at_end(code, &function.blocks[block]);
            live.pass_block(&function.blocks[block], |_, _| {});
            if live.lasting != liveness.at_start[block] {
                liveness.at_start[block] = live.lasting;
                pending.extend(&predecessors[block]);
            }
        }
        liveness
    }

    pub fn at_end<'a>(&self, code: &'a Code, block: &Block) -> Live<'a> {
        let mut lasting =
            if block.end == End::Return { self.outputs } else { VariableSet::default() };
        for &target in block.end.targets() {
            lasting |= self.at_start[target];
        }
        Live { code, lasting, fleeting: FxHashSet::default() }
    }
}

impl Live<'_> {
    pub fn contains(&self, var: Var) -> bool {
        let variable = &self.code.variables.all[var];
        variable.is_untracked
            || variable
                .bit
                .map_or_else(|| self.fleeting.contains(&var), |bit| self.lasting.get(bit))
    }

    fn set(&mut self, var: Var, is_live: bool) {
        match self.code.variables.all[var].bit {
            Some(bit) => self.lasting.set(bit, is_live),
            None if is_live => self.fleeting.extend([var]),
            None => _ = self.fleeting.remove(&var),
        }
    }

    /// Goes back through a block, and shows `after_call` each callee, with what is live after it.
    pub fn pass_block(
        &mut self,
        block: &Block,
        mut after_call: impl FnMut(FunctionId, VariableSet),
    ) {
        self.pass(block.operand(), &mut after_call);
        for statement in block.body().iter().rev() {
            if self.needs(statement) {
                self.pass(statement, &mut after_call);
            }
        }
    }

    /// Removes the stores in a block that nothing reads.
    pub fn sweep(&mut self, block: &mut Block) {
        let mut kept: Vec<Statement> = Vec::new();
        for statement in std::mem::take(&mut block.statements).into_iter().rev() {
            match kept.last_mut() {
                Some(next) if !self.needs(&statement) => next.absorb(statement.origins),
                _ => self.pass(kept.push_mut(statement), &mut |_, _| {}),
            }
        }
        kept.reverse();
        block.statements = kept;
    }

    fn needs(&self, statement: &Statement) -> bool {
        !statement.value.effect.is_removable()
            || statement.target.is_some_and(|it| self.contains(it))
    }

    fn pass(
        &mut self,
        statement: &Statement,
        after_call: &mut impl FnMut(FunctionId, VariableSet),
    ) {
        if let Some(target) = statement.target {
            self.set(target, false);
        }
        statement.value.walk(&mut |part| match part.op {
            Op::Var(var) => self.set(var, true),
            Op::Call(callee) => {
                after_call(callee, self.lasting);
                // A result that the callee may leave alone is one of its reads.
                let interface = &self.code.interfaces[callee];
                self.lasting = self.lasting & !interface.writes | interface.reads;
            }
            _ => {}
        });
    }
}
