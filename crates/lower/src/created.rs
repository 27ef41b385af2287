//! Created statements. Each is a `NEXT` to its unit's one routine, which searches for the label.

use crate::{Helper, Lowering, SlotKey};
use schrodie_check::{Data, StatementId};
use schrodie_ir::{BinaryOp, BlockId, Exit};
use schrodie_runtime::{Trap, TrapKind};

const WANTED: SlotKey = SlotKey::Scratch("created_label");

impl Lowering<'_> {
    pub(crate) fn created(
        &mut self,
        id: StatementId,
        shape: usize,
        [enter, leave]: [&Data; 2],
        finished: BlockId,
    ) {
        let label = self.get(SlotKey::Shape(shape));
        let is_meaningless = self.block.binary_with(BinaryOp::Eq, label, 0);
        self.fail_if(is_meaningless, Trap::new(TrapKind::NoMeaning), label);
        self.set(WANTED, label);
        self.data_operation(enter);
        self.toggle(id);
        let search = self.routine(Helper::Search(self.program.statements[id].unit));
        let resumed = self.new_block();
        if self.program.has_threads {
            self.push_entry(resumed);
            self.end(Exit::Jump(search));
        } else {
            self.end(Exit::Next { blocks: [search, resumed], limited: true });
        }
        self.start(resumed);
        self.data_operation(leave);
        self.end(Exit::Jump(finished));
    }

    /// A binary search.
    pub(crate) fn write_search(&mut self, callees: &[(u64, StatementId)]) {
        let (lower, upper) = callees.split_at(callees.len() / 2);
        let wanted = self.get(WANTED);
        let Some(&(label, callee)) = upper.first() else {
            let trap = self.ir.trap(Trap::new(TrapKind::NoLabel));
            return self.end(Exit::Fail(trap, wanted));
        };
        if !lower.is_empty() {
            let above = self.new_block();
            let is_below = self.block.binary_with(BinaryOp::Lt, wanted, label);
            self.require(is_below, above);
            self.write_search(lower);
            self.start(above);
            return self.write_search(upper);
        }
        let is_missing = self.block.binary_with(BinaryOp::Ne, wanted, label);
        self.fail_if(is_missing, Trap::new(TrapKind::NoLabel), wanted);
        let entry = self.entry_of(callee);
        if !self.program.has_threads || self.uses_thread_stack(callee) {
            return self.end(Exit::Jump(entry));
        }
        // The bundled routine cannot resume to the entry on the thread's stack, so this does.
        let back = self.new_block();
        self.end(Exit::Next { blocks: [entry, back], limited: false });
        self.start(back);
        let count = self.block.constant(1);
        self.resume_in_thread(count, true, None);
    }
}
