//! Keeps the stashes of a recursion in its frames, as C keeps local variables.
//!
//! A variable is *balanced* if, at each block, a fixed number of its entries have been pushed since
//! the newest frame was, and none is left when a frame is popped. Each of those entries can then be a
//! word of the frame. That needs no pointer to the stash's top, and no check that it is full or empty.
//!
//! The limit on the NEXT stack bounds such a stash. It must stay within the entries that are not
//! charged to the program's memory, so that E222 strikes where it would have.
//!
//! Assumes what `stashes` leaves: no entry is held in a slot while a frame is pushed, and each return
//! still switches on the frame that it pops.
//!
//! ```text
//! make_room $0, 0          set_local $0, 0, v0
//! push $0, v0              push_frame 0
//! push_frame 0       =>    …
//! …                        v1 = get_local $0, 0
//! v1 = pop $0
//! ```

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, FrameId, Inst, Ir, Local, VariableId};
use schrodie_runtime::UNCHARGED_STASH_ENTRIES;
use std::iter;

/// The budget: only the first variables that are stashed are considered.
const MAX_VARIABLES: usize = 32;
/// More than this many entries of one variable in one frame are better off on a stash.
const MAX_HEIGHT: u8 = 16;

/// For each variable, how many entries have been pushed since the newest frame was.
type Heights = [u8; MAX_VARIABLES];

struct Balance {
    positions: FxHashMap<VariableId, usize>,
    is_balanced: [bool; MAX_VARIABLES],
    /// The most entries that a variable has in a frame, for each NEXT entry that the frame stands for.
    per_call: [u32; MAX_VARIABLES],
    at_start: SecondaryMap<BlockId, Option<Heights>>,
    pending: Vec<BlockId>,
}

pub fn run(ir: &mut Ir) {
    // A library's stashes outlive its frames.
    if ir.is_reentered() || ir.frames.is_empty() {
        return;
    }
    let Some(returns) = return_targets(ir) else { return };
    let balance = Balance::find(ir, &returns);
    let is_local = |position: usize| {
        // Besides those in frames, there are the newest frame's entries, and a few in slots.
        let most = u64::from(balance.per_call[position]) * u64::from(ir.stack_capacity)
            + 2 * u64::from(MAX_HEIGHT);
        balance.is_balanced[position] && most <= UNCHARGED_STASH_ENTRIES as u64
    };
    let is_local: [bool; MAX_VARIABLES] = std::array::from_fn(is_local);

    let mut locals = FxHashMap::<(VariableId, u8), Local>::default();
    let mut local = |variable, height| {
        let position = locals.len() as u32;
        *locals.entry((variable, height)).or_insert(Local { variable, position })
    };
    for (id, block) in &mut ir.blocks {
        let Some(mut heights) = balance.at_start[id] else { continue };
        for (inst, _) in &mut block.insts {
            let position = balance.position(*inst).filter(|&position| is_local[position]);
            match (*inst, position) {
                (Inst::MakeRoom(..), Some(_)) => *inst = Inst::Const(0),
                (Inst::Push(variable, value), Some(position)) => {
                    *inst = Inst::SetLocal(local(variable, heights[position]), value);
                    heights[position] += 1;
                }
                (Inst::Pop(variable), Some(position)) => {
                    heights[position] -= 1;
                    *inst = Inst::GetLocal(local(variable, heights[position]));
                }
                (Inst::PushFrame(_), _) => heights = Heights::default(),
                _ => {}
            }
        }
    }
    ir.local_count = locals.len() as u32;
}

/// Where control goes on once each frame has been popped. `None` if frames also go in other ways.
fn return_targets(ir: &Ir) -> Option<SecondaryMap<FrameId, Vec<BlockId>>> {
    let mut targets = SecondaryMap::<FrameId, Vec<BlockId>>::new();
    for block in ir.blocks.values() {
        for (popped, &inst) in block.iter() {
            match (inst, &block.exit) {
                (Inst::PopFrame, Exit::Switch(index, cases))
                    if let Inst::Binary(BinaryOp::Sub, frame, first) = block[*index]
                        && frame == popped =>
                {
                    let first = block.as_constant(first)? as usize;
                    for (case, &target) in cases.iter().enumerate() {
                        targets[FrameId::new(first + case)].push(target);
                    }
                }
                (Inst::PopFrame | Inst::DropFrames(_) | Inst::FrameCount, _) => return None,
                _ => {}
            }
        }
    }
    Some(targets)
}

impl Balance {
    /// Visits each block once. A variable that reaches one with two heights is not balanced.
    fn find(ir: &Ir, returns: &SecondaryMap<FrameId, Vec<BlockId>>) -> Self {
        let mut this = Self {
            positions: FxHashMap::default(),
            is_balanced: [true; MAX_VARIABLES],
            per_call: [0; MAX_VARIABLES],
            at_start: SecondaryMap::new(),
            pending: Vec::new(),
        };
        for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
            let count = this.positions.len();
            if let Inst::Push(variable, _) = *inst
                && count < MAX_VARIABLES
            {
                this.positions.entry(variable).or_insert(count);
            }
        }
        this.reach(Ir::ENTRY, Heights::default());
        while let Some(id) = this.pending.pop() {
            let heights = this.at_start[id].unwrap_or_default();
            this.visit(ir, &ir.blocks[id], heights, returns);
        }
        this
    }

    fn position(&self, inst: Inst) -> Option<usize> {
        self.positions.get(&inst.stashed_variable()?).copied()
    }

    fn visit(
        &mut self,
        ir: &Ir,
        block: &Block,
        mut heights: Heights,
        returns: &SecondaryMap<FrameId, Vec<BlockId>>,
    ) {
        for (_, &inst) in block.iter() {
            match (inst, self.position(inst)) {
                (Inst::Push(..), Some(position)) if heights[position] < MAX_HEIGHT => {
                    heights[position] += 1
                }
                (Inst::Pop(_), Some(position)) if heights[position] > 0 => heights[position] -= 1,
                (Inst::Push(..) | Inst::Pop(_), Some(position)) => {
                    self.is_balanced[position] = false
                }
                (Inst::PushFrame(frame), _) => {
                    let calls =
                        iter::successors(Some(ir.frames[frame]), |&call| ir.calls[call].older);
                    let calls = calls.count() as u32;
                    for (most, height) in self.per_call.iter_mut().zip(heights) {
                        *most = u32::from(height).div_ceil(calls).max(*most);
                    }
                    // A return brings back the heights as they are now.
                    for &target in &returns[frame] {
                        self.reach(target, heights);
                    }
                    heights = Heights::default();
                }
                (Inst::PopFrame, _) => return self.require_equal(heights, Heights::default()),
                _ => {}
            }
        }
        for &target in block.exit.targets() {
            self.reach(target, heights);
        }
    }

    fn reach(&mut self, block: BlockId, heights: Heights) {
        match self.at_start[block] {
            Some(known) => self.require_equal(known, heights),
            None => {
                self.at_start[block] = Some(heights);
                self.pending.push(block);
            }
        }
    }

    fn require_equal(&mut self, a: Heights, b: Heights) {
        for position in 0..MAX_VARIABLES {
            self.is_balanced[position] &= a[position] == b[position];
        }
    }
}
