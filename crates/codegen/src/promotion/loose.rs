//! Finds the slots whose high bits a loop can leave dirty.
//!
//! A sum of 16 bits is masked in every round, and the next round has to wait for that. But if nothing
//! in the loop looks at the high bits, the mask can wait until the slot leaves its register or the loop.
//! Such a slot is *loose*.
//!
//! ```text
//! v0 = get .1             only its low 16 bits are demanded
//! v2 = add v0, v1
//! v3 = and v2, 0xffff     so this is left out
//! set .1, v3
//! ```

use schrodie_ir::analysis::Demand;
use schrodie_ir::{BinaryOp, Block, BlockId, Inst, Ir, SlotId};
use schrodie_runtime::bits::low_ones;

/// The budget: each slot that turns out not to be loose costs another pass over the loop.
const MAX_LOOSE: usize = 6;

/// The bits that a block demands of its values, if these slots are loose in it.
pub fn demand(ir: &Ir, block: &Block, loose: &[SlotId]) -> Demand {
    Demand::of(block, |inst| match inst {
        Inst::Store(element, _) => low_ones(8 * ir.element_bytes[element.array]),
        Inst::Set(slot, _) if loose.contains(&slot) => low_ones(ir.slots[slot].width),
        _ => u64::MAX,
    })
}

/// Those of the `candidates` that can be loose in all of `blocks`, and gain by it.
pub fn loose_slots(
    ir: &Ir,
    blocks: &[BlockId],
    candidates: impl Iterator<Item = SlotId>,
) -> Vec<SlotId> {
    let blocks = || blocks.iter().map(|&id| &ir.blocks[id]);
    let is_masked = |&slot: &SlotId| {
        blocks().any(|block| {
            block.iter().any(|(_, &inst)| {
                matches!(inst, Inst::Set(stored, value) if stored == slot
                    && matches!(block[value], Inst::Binary(BinaryOp::And, ..)))
            })
        })
    };
    let is_narrow = |&slot: &SlotId| matches!(ir.slots[slot].width, 16 | 32);
    let mut loose: Vec<SlotId> =
        candidates.filter(is_narrow).filter(is_masked).take(MAX_LOOSE).collect();
    let mut count = 0;
    while !loose.is_empty() && loose.len() != count {
        count = loose.len();
        for block in blocks() {
            let demand = demand(ir, block, &loose);
            for (value, &inst) in block.iter() {
                if let Inst::Get(slot) = inst
                    && demand[value] > low_ones(ir.slots[slot].width)
                {
                    loose.retain(|&other| other != slot);
                }
            }
        }
    }
    loose
}
