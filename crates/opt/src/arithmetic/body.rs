//! A loop that only computes on slots and makes checks, and what one round of it does.

use crate::bdd::{self, Bit, Diagrams, Word};
use cranelift_entity::EntityRef;
use schrodie_ir::analysis::Liveness;
use schrodie_ir::{BlockId, Exit, Inst, Ir, SlotId, UnaryOp};

const MAX_BLOCKS: usize = 16;
const MAX_INSTS: usize = 250;
const MAX_SLOTS: usize = 12;

/// A state is a value for each of `slots`, and the other lists are in that order too.
pub struct Body<'a> {
    ir: &'a Ir,
    /// The header is first, and every other edge among them goes forward.
    blocks: &'a [BlockId],
    pub slots: Vec<SlotId>,
    /// The positions of the slots whose value at the header matters.
    pub inputs: Vec<usize>,
    pub is_written: Vec<bool>,
}

/// One way for a round to end: at the header again, or at an exit.
pub struct Outcome {
    pub target: BlockId,
    /// When it happens, and the state then, as functions of the state before.
    pub condition: Bit,
    pub state: Vec<Word>,
}

pub struct Round {
    pub outcomes: Vec<Outcome>,
    /// When some check in it fails. The outcomes are as if none did.
    pub fails: Bit,
}

impl<'a> Body<'a> {
    /// Whether a loop is small, and has no effect but on slots, unless a check fails.
    pub fn is_candidate(ir: &Ir, blocks: &[BlockId]) -> bool {
        let only_computes = |&id: &BlockId| {
            let block = &ir.blocks[id];
            matches!(block.exit, Exit::Jump(_) | Exit::Branch(..))
                && block.iter().all(|(_, inst)| {
                    inst.is_pure()
                        || matches!(inst, Inst::Get(_) | Inst::Set(..) | Inst::FailIf(..))
                })
        };
        blocks.len() <= MAX_BLOCKS
            && blocks.iter().map(|&id| ir.blocks[id].insts.len()).sum::<usize>() <= MAX_INSTS
            && blocks.iter().all(only_computes)
    }

    /// `blocks` must be a candidate, in the order of the loop nest.
    pub fn new(ir: &'a Ir, blocks: &'a [BlockId], liveness: &Liveness) -> Option<Self> {
        let mut slots = Vec::new();
        let mut written = Vec::new();
        for (position, &id) in blocks.iter().enumerate() {
            for (_, &inst) in ir.blocks[id].iter() {
                if let Inst::Get(slot) | Inst::Set(slot, _) = inst
                    && !slots.contains(&slot)
                {
                    slots.push(slot);
                }
                if let Inst::Set(slot, _) = inst {
                    written.push(slot);
                }
            }
            for target in ir.blocks[id].exit.targets() {
                // That would be a loop within this one.
                if blocks[1..=position].contains(target) {
                    return None;
                }
            }
        }
        let inputs = (0..slots.len())
            .filter(|&slot| liveness.is_live_into(blocks[0], slots[slot]))
            .collect();
        let is_written = slots.iter().map(|slot| written.contains(slot)).collect();
        (slots.len() <= MAX_SLOTS).then_some(Self { ir, blocks, slots, inputs, is_written })
    }

    pub fn header(&self) -> BlockId {
        self.blocks[0]
    }

    pub fn width(&self, position: usize) -> u32 {
        self.ir.slots[self.slots[position]].width
    }

    fn position(&self, slot: SlotId) -> usize {
        self.slots.iter().take_while(|&&other| other != slot).count()
    }

    /// Tries the loop on sample values. Gives the exit taken, unless it takes more rounds than a
    /// word has bits. Checks are passed over.
    pub fn try_on(&self, state: &mut [u64]) -> Option<BlockId> {
        const MAX_ROUNDS: usize = 66;
        for _ in 0..MAX_ROUNDS {
            let target = self.try_round(state)?;
            if target != self.header() {
                return Some(target);
            }
        }
        None
    }

    /// The sample after one round, if the loop goes on then.
    pub fn after_round(&self, sample: &[u64]) -> Option<Vec<u64>> {
        let mut state = sample.to_vec();
        (self.try_round(&mut state)? == self.header()).then_some(state)
    }

    /// Tries one round, and gives where it ends: at an exit, or at the header.
    fn try_round(&self, state: &mut [u64]) -> Option<BlockId> {
        let mut id = self.header();
        let mut values: Vec<u64> = Vec::new();
        loop {
            let block = &self.ir.blocks[id];
            values.clear();
            for (_, &inst) in block.iter() {
                values.push(match inst {
                    Inst::Const(constant) => constant,
                    Inst::Get(slot) => state[self.position(slot)],
                    Inst::Set(slot, value) => {
                        state[self.position(slot)] = values[value.index()];
                        0
                    }
                    Inst::Unary(op, a) => op.apply(values[a.index()]),
                    Inst::Binary(op, a, b) => op.apply(values[a.index()], values[b.index()]),
                    Inst::Choose(condition, a, b) => {
                        values[if values[condition.index()] != 0 { a } else { b }.index()]
                    }
                    Inst::FailIf(..) => 0,
                    _ => return None,
                });
            }
            let is_second =
                block.exit.operand().is_some_and(|condition| values[condition.index()] == 0);
            id = block.exit.targets()[usize::from(is_second)];
            if !self.blocks[1..].contains(&id) {
                return Some(id);
            }
        }
    }

    /// A state in which every bit is a variable of its own.
    pub fn unknown_state(&self, diagrams: &mut Diagrams) -> Vec<Word> {
        let count = self.slots.len();
        (0..count).map(|slot| diagrams.unknown(slot, count, self.width(slot))).collect()
    }

    /// Whether, wherever `premise` holds, a round passes its checks and comes back to the header
    /// with the inputs that are expected.
    pub fn steps_as_expected(
        &self,
        diagrams: &mut Diagrams,
        before: &[Word],
        premise: Bit,
        expected: &[Word],
    ) -> Option<bool> {
        let round = self.round(diagrams, before)?;
        let going_on = round.outcomes.iter().find(|outcome| outcome.target == self.header())?;
        let is_as_expected = |&input: &usize| {
            diagrams.are_equal_if(premise, &going_on.state[input], &expected[input])
        };
        Some(
            self.inputs.iter().all(is_as_expected)
                && diagrams.implies(premise, going_on.condition)
                && diagrams.and(premise, round.fails) == Bit::FALSE,
        )
    }

    /// Every way for one round to end, from any state.
    pub fn round(&self, diagrams: &mut Diagrams, before: &[Word]) -> Option<Round> {
        let mut fails = Bit::FALSE;
        let mut pending =
            vec![Outcome { target: self.header(), condition: Bit::TRUE, state: before.into() }];
        for &id in self.blocks {
            // The paths that meet at a block go on as one.
            let position = pending.iter().position(|path| path.target == id)?;
            let Outcome { condition, mut state, .. } = pending.swap_remove(position);
            let (holds, fails_here) = self.evaluate(id, diagrams, &mut state)?;
            let fails_here = diagrams.and(condition, fails_here);
            fails = diagrams.or(fails, fails_here);
            let cases = [holds, diagrams.not(holds)];
            for (&target, case) in self.ir.blocks[id].exit.targets().iter().zip(cases) {
                let condition = diagrams.and(condition, case);
                match pending.iter_mut().find(|path| path.target == target) {
                    Some(other) => {
                        other.condition = diagrams.or(other.condition, condition);
                        for (merged, word) in other.state.iter_mut().zip(&state) {
                            *merged = diagrams.choose_word(condition, word, merged);
                        }
                    }
                    None => pending.push(Outcome { target, condition, state: state.clone() }),
                }
            }
        }
        Some(Round { outcomes: pending, fails })
    }

    /// Applies a block to a state, and gives when it goes to its first target and when it fails.
    fn evaluate(
        &self,
        id: BlockId,
        diagrams: &mut Diagrams,
        state: &mut [Word],
    ) -> Option<(Bit, Bit)> {
        let mut fails = Bit::FALSE;
        let block = &self.ir.blocks[id];
        let mut values: Vec<Word> = Vec::new();
        for (_, &inst) in block.iter() {
            values.push(match inst {
                Inst::Const(constant) => bdd::constant(constant),
                Inst::Get(slot) => state[self.position(slot)],
                Inst::Set(slot, value) => {
                    state[self.position(slot)] = values[value.index()];
                    bdd::constant(0)
                }
                Inst::FailIf(condition, ..) => {
                    let holds = diagrams.is_nonzero(&values[condition.index()]);
                    fails = diagrams.or(fails, holds);
                    bdd::constant(0)
                }
                Inst::Unary(UnaryOp::Reverse, a) => {
                    bdd::moved(&values[a.index()], u64::reverse_bits)
                }
                Inst::Binary(op, a, b) => {
                    diagrams.binary(op, &values[a.index()], &values[b.index()])?
                }
                Inst::Choose(condition, a, b) => {
                    let holds = diagrams.is_nonzero(&values[condition.index()]);
                    diagrams.choose_word(holds, &values[a.index()], &values[b.index()])
                }
                _ => return None,
            });
        }
        let holds = match block.exit.operand() {
            Some(condition) => diagrams.is_nonzero(&values[condition.index()]),
            None => Bit::TRUE,
        };
        Some((holds, fails))
    }
}
