//! Gather and scatter with a constant mask, as at most six steps of shifting.
//!
//! Each picked bit must move right by the number of unpicked bits below it. Step `n` moves the
//! bits whose distance has bit `n` set, and no two ever collide.

/// For each step, where the bits that it moves are before it, and how far they go.
pub fn gather_steps(mask: u64) -> impl DoubleEndedIterator<Item = (u64, u32)> {
    let mut steps = [0u64; 6];
    for (packed, position) in (0..).zip((0..64).filter(|bit| mask >> bit & 1 == 1)) {
        let distance: u32 = position - packed;
        for (step, moved) in steps.iter_mut().enumerate() {
            let travelled = distance & ((1 << step) - 1);
            *moved |= u64::from(distance >> step & 1) << (position - travelled);
        }
    }
    steps
        .into_iter()
        .enumerate()
        .filter(|&(_, moved)| moved != 0)
        .map(|(step, moved)| (moved, 1 << step))
}
