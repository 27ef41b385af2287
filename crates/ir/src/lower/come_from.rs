//! What happens when a statement finishes: a `COME FROM` or `NEXT FROM` may take control.
//!
//! A statement that nothing watches pays nothing, and one with a single candidate pays one test.
//! With several, all are tested and counted, since two that fire together are an error.

use super::{Lowering, SharedKey, SlotKey};
use crate::{BinaryOp, BlockId, Exit};
use schrodie_check::{Op, Origin, StatementId, UnitId};
use schrodie_runtime::{Trap, TrapKind};
use schrodie_syntax::Gerund;

/// More watchers than this are tested by shared code.
const MAX_INLINE_WATCHERS: usize = 4;

const LABEL: SlotKey = SlotKey::Scratch("finished_label");
const FIRED: SlotKey = SlotKey::Scratch("fired");
/// The position among the unit's watchers of the one that fired.
const TAKER: SlotKey = SlotKey::Scratch("taker");
const PUSHES: SlotKey = SlotKey::Scratch("taker_pushes");
/// In `TAKER`, the statement that claims the label.
const CLAIM: u64 = u64::MAX;

/// The statements that have the same watchers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Audience {
    unit: UnitId,
    gerund: Option<Gerund>,
    is_labelled: bool,
}

impl Lowering<'_> {
    pub(super) fn finish(&mut self, id: StatementId) {
        let program = self.program;
        let statement = &program.statements[id];
        let audience = Audience {
            unit: statement.unit,
            gerund: statement.gerund,
            is_labelled: statement.label.is_some(),
        };
        let watchers =
            self.watchers.entry(audience).or_insert_with(|| program.watchers_of(id).collect());
        match (statement.claimed_by, &watchers[..]) {
            (None, []) => self.fall_through(id),
            (Some(only), []) | (None, &[only]) => self.offer_to_one(id, only),
            _ => self.offer_to_all(id, audience),
        }
    }

    /// Goes on if `candidate` fires, and otherwise to the block returned.
    fn test(
        &mut self,
        candidate: StatementId,
        label: impl FnOnce(&mut Self) -> crate::Value,
    ) -> BlockId {
        let mut declined = Some(self.new_block());
        let otherwise = self.block_for(&mut declined);
        self.blame(candidate);
        if let Op::ComeFrom { origin: Origin::Computed(wanted), .. } =
            &self.program.statements[candidate].op
        {
            let (wanted, label) = (self.count(wanted), label(self));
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

    fn toggle_claim(&mut self, candidate: StatementId) {
        if self.program.statements[candidate].is_claim() {
            self.toggle(candidate);
        }
    }

    fn label_of(&self, id: StatementId) -> u64 {
        self.program.statements[id].label.map_or(0, |label| label.0)
    }

    fn pushes(&self, candidate: StatementId) -> bool {
        matches!(self.program.statements[candidate].op, Op::ComeFrom { pushes: true, .. })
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
        let (label, after) = (self.label_of(id), self.new_block());
        let declined = self.test(candidate, |this| this.block.constant(label));
        self.toggle_claim(candidate);
        let target = self.entry_of(candidate);
        self.hand_over(id, target, self.pushes(candidate), after);
        self.start(declined);
        self.toggle_claim(candidate);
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
        self.toggle_claim(candidate);
    }

    fn offer_to_all(&mut self, id: StatementId, audience: Audience) {
        let claim = self.program.statements[id].claimed_by;
        self.set_constant(FIRED, 0);
        self.set_constant(LABEL, self.label_of(id));
        claim.into_iter().for_each(|claim| self.count_if_it_fires(claim, CLAIM));
        let test_watchers = |this: &mut Self| {
            for watcher in this.watchers[&audience].clone() {
                let position = this.program.units[audience.unit]
                    .watchers
                    .partition_point(|&other| other < watcher);
                this.count_if_it_fires(watcher, position as u64);
            }
        };
        if self.watchers[&audience].len() > MAX_INLINE_WATCHERS {
            self.share(SharedKey::Watchers(audience), test_watchers);
        } else {
            test_watchers(self);
        }

        self.blame(id);
        let (fired, after) = (self.get(FIRED), self.new_block());
        self.fail_if_above(fired, 1, Trap::new(TrapKind::ComeFromClash));
        self.require(fired, after);
        if let Some(claim) = claim {
            let (taker, by_watcher) = (self.get(TAKER), self.new_block());
            let is_claimed = self.block.binary_with(BinaryOp::Eq, taker, CLAIM);
            self.require(is_claimed, by_watcher);
            let target = self.entry_of(claim);
            self.hand_over(id, target, self.pushes(claim), after);
            self.start(by_watcher);
        }
        let dispatcher = self.dispatcher(audience.unit);
        if !self.program.units[audience.unit].with_gerund(Gerund::NextingFrom).is_empty() {
            let (pushes, plainly) = (self.get(PUSHES), self.new_block());
            self.require(pushes, plainly);
            self.hand_over(id, dispatcher, true, after);
            self.start(plainly);
        }
        self.hand_over(id, dispatcher, false, after);
        self.start(after);
        self.fall_through(id);
    }

    /// The block that goes to the watcher in `TAKER`.
    fn dispatcher(&mut self, unit: UnitId) -> BlockId {
        if let Some(&block) = self.dispatchers.get(&unit) {
            return block;
        }
        let (block, resumed) = (self.new_block(), self.new_block());
        self.dispatchers.insert(unit, block);
        self.end(Exit::Jump(resumed));
        self.start(block);
        let targets = self.program.units[unit]
            .watchers
            .iter()
            .map(|&watcher| self.entry_of(watcher))
            .collect();
        let taker = self.get(TAKER);
        self.end(Exit::Switch(taker, targets));
        self.start(resumed);
        block
    }
}
