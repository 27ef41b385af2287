//! What happens when a statement finishes: a `COME FROM` or `NEXT FROM` may take control.
//!
//! A statement with no possible taker pays nothing, and one with a single candidate pays one test.
//! With several, all are tested and counted, since two that fire together are an error.

use crate::{Lowering, SharedKey, SlotKey};
use schrodie_check::{Control, Op, StatementId, Trigger, UnitId};
use schrodie_ir::{BinaryOp, BlockId, Exit};
use schrodie_runtime::{Trap, TrapKind};
use schrodie_syntax::Gerund;

/// More dynamic takers than this are tested by shared code.
const MAX_INLINE_TAKERS: usize = 4;

const LABEL: SlotKey = SlotKey::Scratch("finished_label");
const FIRED: SlotKey = SlotKey::Scratch("fired");
/// The position among the unit's dynamic takers of the one that fired.
const TAKER: SlotKey = SlotKey::Scratch("taker");
const PUSHES: SlotKey = SlotKey::Scratch("taker_pushes");
/// In `TAKER`, the statement that names the label.
const STATIC_TAKER: u64 = u64::MAX;

/// The statements that have the same dynamic_takers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TakerClass {
    unit: UnitId,
    gerund: Option<Gerund>,
    is_labelled: bool,
}

impl Lowering<'_> {
    pub(crate) fn finish(&mut self, id: StatementId) {
        let program = self.program;
        let statement = &program.statements[id];
        let class = TakerClass {
            unit: statement.unit,
            gerund: statement.gerund,
            is_labelled: statement.label.is_some(),
        };
        let dynamic_takers = self
            .dynamic_takers
            .entry(class)
            .or_insert_with(|| program.dynamic_takers_of(id).collect());
        match (statement.static_taker, &dynamic_takers[..]) {
            (None, []) => self.fall_through(id),
            (Some(only), []) | (None, &[only]) => self.offer_to_one(id, only),
            _ => self.offer_to_all(id, class),
        }
    }

    /// Goes on if `candidate` fires, and otherwise to the block returned.
    fn test(
        &mut self,
        candidate: StatementId,
        label: impl FnOnce(&mut Self) -> schrodie_ir::Value,
    ) -> BlockId {
        let mut declined = Some(self.new_block());
        let otherwise = self.block_for(&mut declined);
        self.blame(candidate);
        if let Op::Control(Control::ComeFrom { trigger: Trigger::Computed(wanted), .. }) =
            &self.program.statements[candidate].op
        {
            let wanted = self.count(wanted);
            let label = label(self);
            let matches = self.block.binary(BinaryOp::Eq, wanted, label);
            self.require(matches, otherwise);
        }
        if self.never_runs(candidate) {
            let never = self.block.constant(0);
            self.require(never, otherwise);
        }
        self.guard(candidate, &mut declined);
        otherwise
    }

    fn toggle_if_static(&mut self, candidate: StatementId) {
        if self.program.statements[candidate].is_static_taker() {
            self.toggle(candidate);
        }
    }

    fn label_of(&self, id: StatementId) -> u64 {
        self.program.statements[id].label.map_or(0, |label| label.0)
    }

    fn pushes(&self, candidate: StatementId) -> bool {
        matches!(
            self.program.statements[candidate].op,
            Op::Control(Control::ComeFrom { pushes: true, .. })
        )
    }

    /// Hands control from `id` to `target`, with an entry that resumes at `after` if it `pushes`.
    fn hand_over(&mut self, id: StatementId, target: BlockId, pushes: bool, after: BlockId) {
        self.blame(id);
        self.end(if pushes {
            Exit::Next { blocks: [target, after], limited: true }
        } else {
            Exit::Jump(target)
        });
    }

    fn offer_to_one(&mut self, id: StatementId, candidate: StatementId) {
        let label = self.label_of(id);
        let after = self.new_block();
        let declined = self.test(candidate, |this| this.block.constant(label));
        self.toggle_if_static(candidate);
        let target = self.entry_of(candidate);
        self.hand_over(id, target, self.pushes(candidate), after);
        self.start(declined);
        self.toggle_if_static(candidate);
        self.continue_at(after);
        self.fall_through(id);
    }

    fn count_if_it_fires(&mut self, candidate: StatementId, position: u64) {
        let declined = self.test(candidate, |this| this.get(LABEL));
        let fired = self.get(FIRED);
        let fired = self.block.binary_with(BinaryOp::Add, fired, 1);
        self.set(FIRED, fired);
        self.set_constant(TAKER, position);
        self.set_constant(PUSHES, self.pushes(candidate).into());
        self.continue_at(declined);
        self.toggle_if_static(candidate);
    }

    fn offer_to_all(&mut self, id: StatementId, class: TakerClass) {
        let static_taker = self.program.statements[id].static_taker;
        self.set_constant(FIRED, 0);
        self.set_constant(LABEL, self.label_of(id));
        if let Some(taker) = static_taker {
            self.count_if_it_fires(taker, STATIC_TAKER);
        }
        let test_takers = |this: &mut Self| {
            for taker in this.dynamic_takers[&class].clone() {
                let position = this.program.units[class.unit]
                    .dynamic_takers
                    .partition_point(|&other| other < taker);
                this.count_if_it_fires(taker, position as u64);
            }
        };
        if self.dynamic_takers[&class].len() > MAX_INLINE_TAKERS {
            self.share(SharedKey::DynamicTakers(class), test_takers);
        } else {
            test_takers(self);
        }

        self.blame(id);
        let fired = self.get(FIRED);
        let after = self.new_block();
        self.fail_if_above(fired, 1, Trap::new(TrapKind::ComeFromClash));
        self.require(fired, after);
        if let Some(static_taker) = static_taker {
            let taker = self.get(TAKER);
            let by_dynamic_taker = self.new_block();
            let is_static = self.block.binary_with(BinaryOp::Eq, taker, STATIC_TAKER);
            self.require(is_static, by_dynamic_taker);
            let target = self.entry_of(static_taker);
            self.hand_over(id, target, self.pushes(static_taker), after);
            self.start(by_dynamic_taker);
        }
        let dispatcher = self.dispatcher(class.unit);
        if !self.program.units[class.unit].with_gerund(Gerund::NextingFrom).is_empty() {
            let pushes = self.get(PUSHES);
            let plainly = self.new_block();
            self.require(pushes, plainly);
            self.hand_over(id, dispatcher, true, after);
            self.start(plainly);
        }
        self.hand_over(id, dispatcher, false, after);
        self.start(after);
        self.fall_through(id);
    }

    /// The block that goes to the taker in `TAKER`.
    fn dispatcher(&mut self, unit: UnitId) -> BlockId {
        if let Some(&block) = self.dispatchers.get(&unit) {
            return block;
        }
        let block = self.new_block();
        let resumed = self.new_block();
        self.dispatchers.insert(unit, block);
        self.end(Exit::Jump(resumed));
        self.start(block);
        let targets = self.program.units[unit]
            .dynamic_takers
            .iter()
            .map(|&taker| self.entry_of(taker))
            .collect();
        let taker = self.get(TAKER);
        self.end(Exit::Switch(taker, targets));
        self.start(resumed);
        block
    }
}
