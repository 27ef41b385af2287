//! The words of the state block that a register can stand in for.

use cranelift_entity::EntityRef;
use schrodie_ir::{Inst, Ir, SlotId, VariableId};
use schrodie_native::abi::{Shape, state};
use schrodie_runtime::StashWindow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Slot(SlotId),
    /// The address of the first free entry of a scalar's stash.
    StashTop(VariableId),
    /// How many words the frames take. A fault lists them, so it writes this one back.
    FrameCount,
}

impl Cell {
    /// The cell that an instruction reads or writes, and whether it leaves memory out of date when
    /// the cell is in a register.
    pub fn used_by(inst: Inst) -> Option<(Self, bool)> {
        Some(match inst {
            Inst::Get(slot) => (Self::Slot(slot), false),
            Inst::Set(slot, _) => (Self::Slot(slot), true),
            Inst::MakeRoom(variable, _) => (Self::StashTop(variable), false),
            Inst::Push(variable, _) | Inst::Pop(variable) => (Self::StashTop(variable), true),
            Inst::GetLocal(_) | Inst::SetLocal(..) | Inst::FrameCount => (Self::FrameCount, false),
            Inst::PushFrame(_) | Inst::DropFrames(_) | Inst::PopFrame => (Self::FrameCount, true),
            _ => return None,
        })
    }

    /// Where it is in the state block, in bytes.
    pub fn offset(self, ir: &Ir) -> i32 {
        match self {
            Self::Slot(slot) => word_offset(state::SLOTS + slot.index()),
            Self::StashTop(variable) => stash_offset(ir, variable, StashWindow::TOP_OFFSET),
            Self::FrameCount => word_offset(state::FRAME_COUNT),
        }
    }
}

pub fn word_offset(word: usize) -> i32 {
    i32::try_from(word * 8).expect("the limits on a program keep its state block small")
}

/// Where a field of a variable's [`StashWindow`] is.
pub fn stash_offset(ir: &Ir, variable: VariableId, field: usize) -> i32 {
    word_offset(shape(ir).stash(variable.index())) + field as i32
}

pub fn frames_offset(ir: &Ir) -> i32 {
    word_offset(shape(ir).frames())
}

fn shape(ir: &Ir) -> Shape {
    Shape { slots: ir.slots.len(), variables: ir.variables.len() }
}
