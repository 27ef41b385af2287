//! One statement: whether it runs, and where control goes.

use crate::flags::Change;
use crate::{Lowering, SlotKey};
use schrodie_check::{Control, Op, Program, StatementId, Target, VariableId};
use schrodie_ir::{BinaryOp, BlockId, Exit};
use schrodie_runtime::{Request, RuntimeCall, Trap, TrapKind};

impl Lowering<'_> {
    pub(crate) fn statement(&mut self, id: StatementId) {
        let statement = &self.program.statements[id];
        if matches!(statement.op, Op::Control(Control::ComeFrom { .. })) || self.never_runs(id) {
            if !statement.is_static_come_from() {
                self.toggle(id);
            }
            return self.finish(id);
        }
        // Control meets again at `done` before the toggle, and at `finished` after it.
        let mut done = None;
        self.guard(id, &mut done);
        let mut finished = None;
        let goes_on = self.body(id, &mut done, &mut finished);
        if let Some(done) = done {
            self.join(goes_on, done);
        }
        let goes_on = goes_on || done.is_some();
        if goes_on {
            self.toggle(id);
        }
        if let Some(finished) = finished {
            self.join(goes_on, finished);
        }
        if goes_on || finished.is_some() {
            self.finish(id);
        }
    }

    pub(crate) fn never_runs(&self, id: StatementId) -> bool {
        self.program.statements[id].starts_abstained
            && self.flags.counter(self.program, id).is_none()
    }

    pub(crate) fn join(&mut self, is_open: bool, block: BlockId) {
        if is_open { self.continue_at(block) } else { self.start(block) }
    }

    pub(crate) fn block_for(&mut self, meeting: &mut Option<BlockId>) -> BlockId {
        *meeting.get_or_insert_with(|| self.new_block())
    }

    /// Goes on if the statement is to run, and otherwise leaves for `skipped`.
    pub(crate) fn guard(&mut self, id: StatementId, skipped: &mut Option<BlockId>) {
        if self.program.statements[id].maybe && self.program.has_threads {
            let skipped = self.block_for(skipped);
            self.choose(id, skipped);
        } else {
            self.test_prefix(id, skipped);
        }
    }

    /// Tests abstention, then chance, then the thorn, and leaves for `skipped` if one says no.
    pub(crate) fn test_prefix(&mut self, id: StatementId, skipped: &mut Option<BlockId>) {
        let statement = &self.program.statements[id];
        let mut require = |this: &mut Self, condition| {
            let skipped = this.block_for(skipped);
            this.require(condition, skipped);
        };
        if let Some(counter) = self.flags.counter(self.program, id) {
            let count = self.get(SlotKey::Counter(counter));
            let runs = self.block.binary_with(BinaryOp::Eq, count, 0);
            require(self, runs);
        }
        if let Some(percent) = statement.chance {
            let percent = self.block.constant(percent.into());
            let runs = self.call(RuntimeCall::Chance, &[percent]);
            require(self, runs);
        }
        if let Some(cat_box) = statement.thorn {
            let runs = self.cat_remains(cat_box);
            require(self, runs);
        }
    }

    fn cat_remains(&mut self, cat_box: VariableId) -> schrodie_ir::Value {
        let index = self.index(cat_box);
        self.call(RuntimeCall::CatRemains, &[index])
    }

    /// Lowers the operation, and says whether the current block is still open.
    fn body(
        &mut self,
        id: StatementId,
        done: &mut Option<BlockId>,
        finished: &mut Option<BlockId>,
    ) -> bool {
        let control = match &self.program.statements[id].op {
            Op::Control(control) => control,
            Op::Data(data) => {
                self.data_operation(data);
                return true;
            }
        };
        match control {
            Control::Unparsable(_) => self.fail(TrapKind::Unparsable),
            Control::Fail(kind, shown) => {
                let trap = self.ir.trap(Trap::new(*kind));
                let exit = Exit::Fail(trap, self.get(SlotKey::Scalar(*shown)));
                self.end(exit);
            }
            Control::GiveUp => {
                self.toggle(id);
                self.give_up();
            }
            Control::TryAgain => {
                self.toggle(id);
                let start = self.entry_of(Program::START);
                self.end(Exit::Jump(start));
            }
            Control::Next(callee) => self.next(id, *callee, finished),
            Control::ThornNext(arms) => {
                for &(cat_box, callee) in arms {
                    let remains = self.cat_remains(cat_box);
                    let other_arms = self.new_block();
                    self.require(remains, other_arms);
                    self.next(id, callee, finished);
                    self.start(other_arms);
                }
                return true;
            }
            Control::Resume { count, strict } => {
                let can_be_zero = !strict && count.as_constant().is_none_or(|count| count == 0);
                let count = self.count(count);
                self.toggle(id);
                let on_zero = can_be_zero.then(|| self.block_for(finished));
                if self.uses_thread_stack(id) {
                    self.resume_in_thread(count, *strict, on_zero);
                } else {
                    self.end(Exit::Resume { count, strict: *strict, on_zero });
                }
            }
            Control::Forget(count) if self.uses_thread_stack(id) => {
                let count = self.count(count);
                self.call(RuntimeCall::PopEntries, &[count]);
                return true;
            }
            Control::Forget(count) => {
                let exit = Exit::Forget(self.count(count), self.block_for(done));
                self.end(exit);
            }
            Control::Abstain(added, target) => {
                let added = added.as_ref().map(|added| self.count(added));
                self.abstain(id, added, target);
                return true;
            }
            Control::Reinstate(target) => {
                self.change_target(id, target, Change::Reinstate);
                return true;
            }
            // A program without threads reaches these only to find that it has made no choice.
            Control::GoBack | Control::GoAhead | Control::Weave { .. }
                if !self.program.has_threads =>
            {
                self.fail(TrapKind::NoChoice)
            }
            Control::GoBack => {
                self.toggle(id);
                let finished = self.block_for(finished);
                self.go_back(finished);
            }
            Control::GoAhead => {
                self.call(RuntimeCall::GoAhead, &[]);
                return true;
            }
            Control::Weave { start, armed } => {
                self.change_target(id, &Target::Statement(*armed), Change::Reinstate);
                let start = self.entry_of(*start);
                self.branch_off(Request::Weave, start);
                return true;
            }
            Control::Jump(target) => {
                self.toggle(id);
                self.end_turn(*target);
            }
            Control::Create { shape, label } => {
                let label = self.count(label);
                self.set(SlotKey::Shape(*shape), label);
                return true;
            }
            Control::Created { .. } => unreachable!("it has been desugared"),
            Control::CallCreated { shape, enter, leave } => {
                let finished = self.block_for(finished);
                self.created(id, *shape, [enter, leave], finished);
            }
            // It acts when another statement finishes.
            Control::ComeFrom { .. } => return true,
        }
        false
    }

    fn next(&mut self, id: StatementId, callee: StatementId, finished: &mut Option<BlockId>) {
        self.toggle(id);
        let blocks = [self.entry_of(callee), self.block_for(finished)];
        if self.program.takes_turn(id) {
            return self.next_in_thread(callee, blocks[1]);
        }
        self.end(Exit::Next { blocks, limited: !self.program.is_bundled(id) });
    }

    pub(crate) fn fall_through(&mut self, id: StatementId) {
        self.blame(id);
        match self.program.successor(id) {
            Some(next) if self.program.takes_turn(id) => self.end_turn(next),
            Some(next) => {
                let next = self.entry_of(next);
                self.end(Exit::Jump(next));
            }
            None if matches!(self.program.statements[id].op, Op::Control(Control::TryAgain)) => {
                self.give_up()
            }
            None => self.fail(TrapKind::FellOff),
        }
    }
}
