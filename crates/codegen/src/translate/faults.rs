//! Checks, and the cold blocks that record a fault.
//!
//! Neighbouring checks of one value against limits, as nested calls make of the NEXT stack's depth,
//! become one comparison with the lowest limit. Only if that fails are they made in turn. This is
//! sound because nothing between them can fail or be seen: a fault reads no slot. A library's
//! next call may, so there no store is passed, and a fault writes back what is in registers.
//!
//! ```text
//! fail_if depth > 79, site 1         if depth > 78 {
//! set .1, v0                   =>        if depth > 79 { site 1 } else { site 2 }
//! fail_if depth > 78, site 2         }
//!                                    set .1, v0
//! ```

use super::Translator;
use crate::cells::{Cell, word_offset};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_entity::EntityRef;
use schrodie_ir::{BinaryOp, Block, Inst, Value};
use schrodie_native::abi::state;

/// A check that fails if `value` is above `limit`, with a constant for its message.
#[derive(Clone, Copy)]
struct LimitCheck {
    value: Value,
    limit: u64,
    message: u64,
}

impl LimitCheck {
    fn of(block: &Block, inst: Inst) -> Option<Self> {
        let Inst::FailIf(condition, _, message) = inst else { return None };
        let Inst::Binary(BinaryOp::Lt, limit, value) = block[condition] else { return None };
        Some(Self { value, limit: block.as_constant(limit)?, message: block.as_constant(message)? })
    }
}

/// The checks from `start` on that can be made together.
fn limit_checks(block: &Block, start: usize, passes_stores: bool) -> Vec<LimitCheck> {
    let mut checks: Vec<LimitCheck> = Vec::new();
    for &(inst, _) in &block.insts[start..] {
        match LimitCheck::of(block, inst) {
            Some(check) if checks.first().is_none_or(|first| first.value == check.value) => {
                checks.push(check)
            }
            _ if !inst.has_effect() || (passes_stores && matches!(inst, Inst::Set(..))) => {}
            _ => break,
        }
    }
    checks
}

impl Translator<'_> {
    /// The instruction that is being translated, which is a `FailIf` with these operands.
    pub fn check(&mut self, block: &Block, condition: Value, message: Value) {
        if self.checks_made_early > 0 {
            self.checks_made_early -= 1;
            return;
        }
        let checks = limit_checks(block, self.values.len(), !self.layout.ir.is_reentered());
        let [earlier @ .., last] = &checks[..] else {
            self.fail_if(self.values[condition.index()], Some(self.values[message.index()]));
            return;
        };
        self.checks_made_early = earlier.len();
        let lowest = earlier.iter().fold(last.limit, |lowest, check| lowest.min(check.limit));
        let any_fails = self.exceeds(last.value, lowest);
        self.rarely(any_fails, |this| {
            for check in earlier {
                let fails = this.exceeds(check.value, check.limit);
                this.rarely(fails, |this| this.fail_with(check.message));
            }
            this.fail_with(last.message);
        });
    }

    fn exceeds(&mut self, value: Value, limit: u64) -> clif::Value {
        let value = self.word(value);
        let limit = self.constant(limit);
        self.b.ins().icmp(IntCC::UnsignedGreaterThan, value, limit)
    }

    fn fail_with(&mut self, message: u64) {
        let message = self.constant(message);
        self.fail(Some(message));
    }

    pub fn fail_if(&mut self, condition: clif::Value, message: Option<clif::Value>) {
        self.rarely(condition, |this| this.fail(message));
    }

    /// Lets `write` fill and end a cold block that runs if the condition holds, and goes on with the
    /// other case. So what the cold block needs costs nothing unless it runs.
    pub fn rarely(&mut self, condition: clif::Value, write: impl FnOnce(&mut Self)) {
        let is_cold = self.b.current_block().is_some_and(|block| self.b.func.layout.is_cold(block));
        let rare = self.b.create_block();
        let usual = self.b.create_block();
        self.b.ins().brif(condition, rare, &[], usual, &[]);
        self.start_cold_block(rare);
        write(self);
        self.b.switch_to_block(usual);
        self.b.seal_block(usual);
        if is_cold {
            self.b.set_cold_block(usual);
        }
    }

    /// Goes on in a rarely run block, whose only predecessor has been written.
    pub fn start_cold_block(&mut self, block: clif::Block) {
        self.b.switch_to_block(block);
        self.b.seal_block(block);
        self.b.set_cold_block(block);
    }

    /// Ends the block with a fault at the next trap site.
    pub fn fail(&mut self, message: Option<clif::Value>) {
        for held in self.held.iter().filter(|held| held.is_dirty) {
            if held.cell == Cell::FrameCount || self.layout.ir.is_reentered() {
                self.write_back(held.cell);
            }
        }
        self.next_site += 1;
        let site = self.constant(self.next_site.into());
        self.store_state(word_offset(state::TRAP_SITE), site);
        if let Some(message) = message {
            let message = self.widened(message);
            self.store_state(word_offset(state::FAULT_VALUE), message);
        }
        self.b.ins().jump(self.fault, &[]);
    }

    pub fn fault_handler(&mut self) {
        self.b.switch_to_block(self.fault);
        self.b.set_cold_block(self.fault);
        self.b.set_srcloc(clif::SourceLoc::default());
        self.b.ins().return_(&[]);
    }
}
