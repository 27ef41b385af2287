//! Hands an element that one round stores to the next round's load of it, in a slot.
//!
//! A table that is filled from its own last entry otherwise waits for memory in every round. It is
//! sound because nothing else in the loop writes to the array. The first round's load moves in front
//! of the loop, so it must be one that is sure to happen.
//!
//! ```text
//!                                      b0: set forwarded, …element .1 - 1…
//! b1: v0 = get .1                      b1: v0 = get .1
//!     v1 = sub v0, 1                       v1 = get forwarded
//!     v2 = load $0, base, v1     =>        v2 = …
//!     v3 = …                               store $0, base, v0, v2
//!     store $0, base, v0, v3               set forwarded, v2
//!     …add 1 to .1…                        …add 1 to .1…
//! ```

use super::induction::{Emitter, Induction};
use super::{InnerLoop, for_each_loop};
use cranelift_entity::EntityRef;
use schrodie_ir::analysis::bit_length;
use schrodie_ir::{BlockId, Element, Inst, Ir, Value};

/// An instruction that loads or stores an element.
#[derive(Clone, Copy)]
struct Access {
    block: BlockId,
    position: Value,
    element: Element,
}

pub fn run(ir: &mut Ir) {
    for_each_loop(ir, |ir, inner| {
        if inner.has(ir, |inst| matches!(inst, Inst::Call(..))) {
            return;
        }
        let mut stores = Vec::new();
        for &block in &inner.blocks {
            for (position, &inst) in ir.blocks[block].iter() {
                if let Inst::Store(element, value) = inst {
                    stores.push((Access { block, position, element }, value));
                }
            }
        }
        let mut induction = None;
        for load in certain_loads(ir, inner) {
            let mut writers =
                stores.iter().filter(|store| store.0.element.array == load.element.array);
            let (Some(&(store, value)), None) = (writers.next(), writers.next()) else { continue };
            let induction = induction.get_or_insert_with(|| Induction::new(ir, inner));
            if is_read_next_round(induction, inner, store, load) {
                forward(ir, induction, inner, load, (store.block, value));
            }
        }
    });
}

/// The loads that the first round makes, whatever it finds.
fn certain_loads(ir: &Ir, inner: &InnerLoop) -> Vec<Access> {
    let mut loads = Vec::new();
    for &block in &inner.blocks {
        for (position, &inst) in ir.blocks[block].iter() {
            match inst {
                Inst::Load(element) if inner.is_in_every_round(block) => {
                    loads.push(Access { block, position, element })
                }
                _ if inst.can_fail() => return loads,
                _ => {}
            }
        }
        if inner.can_leave_from(ir, block) || inner.latches.contains(&block) {
            break;
        }
    }
    loads
}

fn is_read_next_round(
    induction: &mut Induction,
    inner: &InnerLoop,
    store: Access,
    load: Access,
) -> bool {
    let place = |access: Access| (inner.position(access.block), access.position);
    let [base, other_base] =
        [load, store].map(|access| induction.term(access.block, access.element.base));
    if !inner.is_in_every_round(store.block)
        || place(store) < place(load)
        || base != other_base
        || !induction.is_invariant(base)
        || induction.is_opaque(induction.term(load.block, load.element.index))
    {
        return false;
    }
    let [loaded, stored] = [load, store].map(|access| {
        let index = induction.term(access.block, access.element.index);
        induction.linear(index, None, &|_| true)
    });
    induction.step(&loaded, None).is_some_and(|step| loaded.plus(&step) == stored)
}

fn forward(
    ir: &mut Ir,
    induction: &Induction,
    inner: &InnerLoop,
    load: Access,
    (block, stored): (BlockId, Value),
) {
    let width = bit_length(ir.contents[load.element.array].max);
    let slot = ir.add_slot(format!("forwarded/{}", ir.slots.len()), width);
    let mut preheader = Emitter::new(ir.blocks[inner.preheader].clone());
    let first_load = Inst::Load(load.element).map_operands(|operand| {
        preheader.emit(&induction.numbering, induction.term(load.block, operand))
    });
    let first = preheader.block.push(first_load);
    preheader.block.push(Inst::Set(slot, first));
    ir.blocks[inner.preheader] = preheader.block;
    ir.blocks[load.block].insts[load.position.index()].0 = Inst::Get(slot);
    ir.blocks[block].push(Inst::Set(slot, stored));
}
