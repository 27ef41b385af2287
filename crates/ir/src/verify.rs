//! Checks the rules that every pass may assume and must keep.

use crate::{BinaryOp, Block, Exit, Inst, Ir, Origin, Value};
use cranelift_entity::EntityRef;
use std::ops::Deref;

/// IR that is ready for code generation, and cannot be changed.
///
/// Code is run with no checks but those in its IR, so the back end takes nothing else.
pub struct Finished(Ir);

impl Finished {
    /// The IR must come from a program, keep every rule, and have its NEXT stack resolved.
    pub fn new(ir: Ir) -> Result<Self, String> {
        require(!ir.source_map.spans.is_empty(), "the IR was not lowered from a program")?;
        verify(&ir)?;
        let is_resolved = !ir.blocks.values().any(|block| block.exit.uses_next_stack());
        require(is_resolved, "the NEXT stack is not resolved")?;
        Ok(Self(ir))
    }

    pub fn into_ir(self) -> Ir {
        self.0
    }
}

impl Deref for Finished {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        &self.0
    }
}

/// Names the first broken rule and where it is broken.
pub fn verify(ir: &Ir) -> Result<(), String> {
    require(!ir.blocks.is_empty(), "there is no entry block")?;
    for (id, call) in &ir.calls {
        require(
            call.older.is_none_or(|older| older < id),
            "a call is older than the one beneath it",
        )?;
    }
    require(
        ir.frames.values().all(|&call| ir.calls.is_valid(call)),
        "a frame has an unknown call",
    )?;
    require(
        ir.kernels.iter().all(|kernel| ir.blocks.is_valid(kernel.entry)),
        "a kernel has no block",
    )?;
    let mut uses_next_stack = false;
    let mut uses_frames = false;
    for (id, block) in &ir.blocks {
        for (value, inst) in block.iter() {
            verify_inst(ir, block, value).map_err(|rule| format!("{id}, {value}: {rule}"))?;
            uses_frames |= matches!(
                inst,
                Inst::FrameCount | Inst::PushFrame(_) | Inst::DropFrames(_) | Inst::PopFrame
            );
        }
        verify_exit(ir, block).map_err(|rule| format!("{id}, exit: {rule}"))?;
        uses_next_stack |= block.exit.uses_next_stack();
    }
    require(!(uses_next_stack && uses_frames), "the NEXT stack is only partly resolved")
}

fn require(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.into()) }
}

fn verify_operand(block: &Block, operand: Value, position: usize) -> Result<(), String> {
    require(operand.index() < position, "an operand is used before it is defined")?;
    require(block[operand].has_value(), "an operand has no value")
}

fn verify_origin(ir: &Ir, origin: Origin) -> Result<(), String> {
    require(
        origin.calls.expand().is_none_or(|call| ir.calls.is_valid(call)),
        "the origin has an unknown call",
    )
}

fn verify_inst(ir: &Ir, block: &Block, value: Value) -> Result<(), String> {
    let (inst, origin) = block.insts[value.index()];
    let mut operands = Vec::new();
    inst.for_each_operand(|operand| operands.push(operand));
    for operand in operands {
        verify_operand(block, operand, value.index())?;
    }
    verify_origin(ir, origin)?;
    let kind_of = |variable| ir.variables.get(variable).map(|name| name.kind);
    match inst {
        Inst::Get(slot) | Inst::Set(slot, _) => {
            require(ir.slots.is_valid(slot), "the slot is unknown")
        }
        Inst::FailIf(_, trap, _) => require(ir.traps.is_valid(trap), "the trap is unknown"),
        Inst::Lookup(table, _) => require(ir.lookups.is_valid(table), "the table is unknown"),
        Inst::PushFrame(frame) => require(ir.frames.is_valid(frame), "the frame is unknown"),
        Inst::GetLocal(local) | Inst::SetLocal(local, _) => {
            require(local.position < ir.local_count, "the local is unknown")
        }
        Inst::FrameCount | Inst::DropFrames(_) => {
            require(ir.local_count == 0, "frames with locals are counted")
        }
        Inst::Binary(BinaryOp::Scatter, _, mask) => {
            require(block.as_constant(mask).is_some(), "the mask of a scatter is not a constant")
        }
        Inst::Load(element) | Inst::Store(element, _) => require(
            kind_of(element.array).is_some_and(|kind| kind.is_array()),
            "the variable is not an array",
        ),
        Inst::MakeRoom(variable, _) | Inst::Push(variable, _) | Inst::Pop(variable) => require(
            kind_of(variable).is_some_and(|kind| kind.is_scalar()),
            "the variable is not a scalar",
        ),
        _ => Ok(()),
    }
}

fn verify_exit(ir: &Ir, block: &Block) -> Result<(), String> {
    if let Some(operand) = block.exit.operand() {
        verify_operand(block, operand, block.insts.len())?;
    }
    verify_origin(ir, block.exit_origin)?;
    for &target in block.exit.targets() {
        require(ir.blocks.is_valid(target), "a target is unknown")?;
        require(target != Ir::ENTRY, "a target is the entry block")?;
    }
    match block.exit {
        Exit::Fail(trap, _) => require(ir.traps.is_valid(trap), "the trap is unknown"),
        Exit::Switch(_, ref targets) => require(!targets.is_empty(), "a switch has no targets"),
        Exit::Resume { count, strict: false, on_zero: None } => require(
            block.as_constant(count).is_some_and(|count| count > 0),
            "a count of 0 has nowhere to go",
        ),
        _ => Ok(()),
    }
}
