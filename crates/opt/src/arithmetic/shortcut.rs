//! Puts a guarded shortcut in front of a loop: where the guard holds, many rounds are done at once.
//!
//! The loop stays, and does whatever rounds are left. So a shortcut need not know where the loop
//! tests for its end, or what it does then.

use super::body::Body;
use super::{Budget, candidates, guard_loop};
use crate::bdd::Diagrams;
use schrodie_ir::analysis::{Liveness, Loops};
use schrodie_ir::{Block, Ir, SlotId, Value};

/// `slots` gives the slot at each position of the loop's state.
pub trait Shortcut: Sized {
    /// What the loop seems to do with samples. Nothing relies on this.
    fn guess(body: &Body) -> Option<Self>;

    /// Whether the loop does what was guessed, in every round that would be skipped.
    fn prove(&self, body: &Body, diagrams: &mut Diagrams) -> Option<bool>;

    /// Writes the guard's condition.
    fn applies(&self, block: &mut Block, slots: &[SlotId]) -> Value;

    /// Writes what the skipped rounds would have stored.
    fn skip(&self, block: &mut Block, slots: &[SlotId]);
}

pub fn add<S: Shortcut>(ir: &mut Ir) {
    let loops = Loops::new(ir);
    let candidates = candidates(ir, &loops);
    if candidates.is_empty() {
        return;
    }
    let liveness = Liveness::new(ir);
    let mut budget = Budget::new(ir);
    let mut proved = Vec::new();
    for id in candidates {
        if let Some(body) = Body::new(ir, loops.blocks(id), &liveness)
            && let Some(shortcut) = S::guess(&body)
            && budget.spend(|diagrams| shortcut.prove(&body, diagrams)) == Some(true)
        {
            proved.push((id, body.slots.clone(), shortcut));
        }
    }
    for (id, slots, shortcut) in &proved {
        let skip = guard_loop(ir, loops.blocks(*id), |_, block| shortcut.applies(block, slots));
        shortcut.skip(&mut ir.blocks[skip], slots);
    }
    if !proved.is_empty() {
        crate::tidy::run(ir);
    }
}
