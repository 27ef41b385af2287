//! What happens when a statement finishes: a `COME FROM` or `NEXT FROM` may take control.
//!
//! A statement with no possible `COME FROM` site pays nothing, and one with a single candidate pays
//! one test.
//! With several, all are tested and counted, since two that fire together are an error.

use crate::{Lowering, SharedKey, SlotKey};
use schrodie_check::{Control, Op, StatementId, Trigger, UnitId};
use schrodie_ir::{BinaryOp, BlockId, Exit};
use schrodie_runtime::{Trap, TrapKind};
use schrodie_syntax::Gerund;

/// More dynamic `COME FROM` sites than this are tested by shared code.
const MAX_INLINE_COME_FROMS: usize = 4;

const LABEL: SlotKey = SlotKey::Scratch("finished_label");
const FIRED: SlotKey = SlotKey::Scratch("fired");
/// The position among the unit's dynamic `COME FROM` sites of the one that fired.
const COME_FROM: SlotKey = SlotKey::Scratch("come_from");
const PUSHES: SlotKey = SlotKey::Scratch("come_from_pushes");
/// In `COME_FROM`, the statement that names the label.
const STATIC_COME_FROM: u64 = u64::MAX;

/// The statements that have the same dynamic `COME FROM` sites.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ComeFromClass {
    unit: UnitId,
    gerund: Option<Gerund>,
    is_labelled: bool,
}

impl Lowering<'_> {
    pub(crate) fn finish(&mut self, id: StatementId) {
        let program = self.program;
        let statement = &program.statements[id];
        let class = ComeFromClass {
            unit: statement.unit,
            gerund: statement.gerund,
            is_labelled: statement.label.is_some(),
        };
        let dynamic_come_froms = self
            .dynamic_come_froms
            .entry(class)
            .or_insert_with(|| program.dynamic_come_froms_of(id).collect());
        let has_rival = program.static_come_froms_of(id).nth(1).is_some();
        match (statement.static_come_from, &dynamic_come_froms[..]) {
            (None, []) => self.fall_through(id),
            (Some(only), []) | (None, &[only]) if !has_rival => self.offer_to_one(id, only),
            _ if program.takes_turn(id) => self.offer_to_threads(id, class),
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

    /// Readies [`Self::test_against_label`].
    pub(crate) fn note_label(&mut self, id: StatementId) {
        self.set_constant(LABEL, self.label_of(id));
    }

    pub(crate) fn test_against_label(&mut self, candidate: StatementId) -> BlockId {
        self.test(candidate, |this| this.get(LABEL))
    }

    /// Lowers `test` for each dynamic `COME FROM` site of a class, in code that is shared if there
    /// are many.
    pub(crate) fn for_dynamic_come_froms(
        &mut self,
        class: ComeFromClass,
        test: fn(&mut Self, StatementId),
    ) {
        let test_all = |this: &mut Self| {
            for come_from in this.dynamic_come_froms[&class].clone() {
                test(this, come_from);
            }
        };
        if self.dynamic_come_froms[&class].len() > MAX_INLINE_COME_FROMS {
            self.share(SharedKey::DynamicComeFroms(class), test_all);
        } else {
            test_all(self);
        }
    }

    pub(crate) fn toggle_if_static(&mut self, candidate: StatementId) {
        if self.program.statements[candidate].is_static_come_from() {
            self.toggle(candidate);
        }
    }

    fn label_of(&self, id: StatementId) -> u64 {
        self.program.statements[id].label.map_or(0, |label| label.0)
    }

    fn pushes(&self, candidate: StatementId) -> bool {
        self.program.statements[candidate].is_next_from()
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
        if self.program.takes_turn(id) {
            self.blame(id);
            if self.pushes(candidate) {
                self.push_entry(after);
            }
            self.end_turn(candidate);
        } else {
            let target = self.entry_of(candidate);
            self.hand_over(id, target, self.pushes(candidate), after);
        }
        self.start(declined);
        self.toggle_if_static(candidate);
        self.continue_at(after);
        self.fall_through(id);
    }

    fn count_if_it_fires(&mut self, candidate: StatementId) {
        let come_froms = &self.program.unit_of(candidate).dynamic_come_froms;
        let position =
            come_froms.binary_search(&candidate).map_or(STATIC_COME_FROM, |found| found as u64);
        let declined = self.test_against_label(candidate);
        let fired = self.get(FIRED);
        let fired = self.block.binary_with(BinaryOp::Add, fired, 1);
        self.set(FIRED, fired);
        self.set_constant(COME_FROM, position);
        self.set_constant(PUSHES, self.pushes(candidate).into());
        self.continue_at(declined);
        self.toggle_if_static(candidate);
    }

    fn offer_to_all(&mut self, id: StatementId, class: ComeFromClass) {
        let static_come_from = self.program.statements[id].static_come_from;
        self.set_constant(FIRED, 0);
        self.note_label(id);
        if let Some(come_from) = static_come_from {
            self.count_if_it_fires(come_from);
        }
        self.for_dynamic_come_froms(class, Self::count_if_it_fires);

        self.blame(id);
        let fired = self.get(FIRED);
        let after = self.new_block();
        self.fail_if_above(fired, 1, Trap::new(TrapKind::ComeFromClash));
        self.require(fired, after);
        if let Some(static_come_from) = static_come_from {
            let come_from = self.get(COME_FROM);
            let by_dynamic_come_from = self.new_block();
            let is_static = self.block.binary_with(BinaryOp::Eq, come_from, STATIC_COME_FROM);
            self.require(is_static, by_dynamic_come_from);
            let target = self.entry_of(static_come_from);
            self.hand_over(id, target, self.pushes(static_come_from), after);
            self.start(by_dynamic_come_from);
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

    /// The block that goes to the `COME FROM` site in `COME_FROM`.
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
            .dynamic_come_froms
            .iter()
            .map(|&come_from| self.entry_of(come_from))
            .collect();
        let come_from = self.get(COME_FROM);
        self.end(Exit::Switch(come_from, targets));
        self.start(resumed);
        block
    }
}
