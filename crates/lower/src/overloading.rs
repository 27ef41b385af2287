//! Following what an overloaded scalar stands for.
//!
//! Each scalar has a routine for reading and one for storing, which switch on the number of the
//! meaning. They are called as the bundled library's are, so an error in one blames its caller, and the
//! optimizer can inline them.

use crate::{Lowering, SlotKey};
use schrodie_check::{Access, Data, VariableId};
use schrodie_desugar::MAX_MEANING_DEPTH;
use schrodie_ir::{BinaryOp, BlockId, Exit};
use schrodie_runtime::{Trap, TrapKind};

/// The meaning's number, on the way in. On the way out, 0 if its steps were under way already.
const NUMBER: SlotKey = SlotKey::Scratch("meaning");
const DEPTH: SlotKey = SlotKey::Scratch("meanings_under_way");

impl Lowering<'_> {
    pub(crate) fn follow(
        &mut self,
        overloaded: usize,
        meaning: VariableId,
        access: Access,
        otherwise: &Data,
    ) {
        let [plainly, back, done] = [(); 3].map(|()| self.new_block());
        let number = self.get(SlotKey::Scalar(meaning));
        self.set(NUMBER, number);
        self.require(number, plainly);
        let routine = self.routine(crate::Helper::Meanings(overloaded, access));
        self.end(Exit::Next { blocks: [routine, back], limited: false });
        self.start(back);
        let was_followed = self.get(NUMBER);
        self.end(Exit::Branch(was_followed, [done, plainly]));
        self.start(plainly);
        self.data_operation(otherwise);
        self.continue_at(done);
    }

    pub(crate) fn write_meanings(&mut self, overloaded: usize, access: Access) {
        let meanings = &self.program.meanings[overloaded];
        let starts: Vec<BlockId> = meanings.iter().map(|_| self.new_block()).collect();
        let number = self.get(NUMBER);
        let position = self.block.binary_with(BinaryOp::Sub, number, 1);
        self.end(Exit::Switch(position, starts.clone()));

        let declined = self.new_block();
        self.start(declined);
        self.return_from_meaning(false);
        for (position, (meaning, start)) in meanings.iter().zip(starts).enumerate() {
            let under_way = SlotKey::UnderWay(overloaded, position, access);
            self.start(start);
            let is_under_way = self.get(under_way);
            let is_free = self.block.binary_with(BinaryOp::Eq, is_under_way, 0);
            self.require(is_free, declined);
            self.change_depth(BinaryOp::Add);
            self.set_constant(under_way, 1);
            self.data_operation(meaning.steps(access));
            self.set_constant(under_way, 0);
            self.change_depth(BinaryOp::Sub);
            self.return_from_meaning(true);
        }
    }

    fn change_depth(&mut self, op: BinaryOp) {
        let depth = self.get(DEPTH);
        if op == BinaryOp::Add {
            let is_full = self.block.binary_with(BinaryOp::Eq, depth, MAX_MEANING_DEPTH.into());
            self.fail_if(is_full, Trap::new(TrapKind::OverloadedTooDeep), depth);
        }
        let depth = self.block.binary_with(op, depth, 1);
        self.set(DEPTH, depth);
    }

    fn return_from_meaning(&mut self, was_followed: bool) {
        self.set_constant(NUMBER, was_followed.into());
        let count = self.block.constant(1);
        self.end(Exit::Resume { count, strict: false, on_zero: None });
    }

    /// After an error in a library, nothing is under way any more.
    pub(crate) fn abandon_meanings(&mut self) {
        for (overloaded, meanings) in self.program.meanings.iter().enumerate() {
            self.set_constant(DEPTH, 0);
            for position in 0..meanings.len() {
                for access in [Access::Read, Access::Store] {
                    self.set_constant(SlotKey::UnderWay(overloaded, position, access), 0);
                }
                self.split_if_long();
            }
        }
    }
}
