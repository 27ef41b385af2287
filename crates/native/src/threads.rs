//! The scheduler of a compiled program with threads or backtracking.
//!
//! Each copy of the variables has a state block of its own, so a switch of threads copies nothing.
//! The code returns at the end of a turn, unless its thread is alone, and for each [`Request`].

use crate::abi::{EntryPoint, Instance, Session, Threaded, state, task};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::{self, ManuallyDrop};
use core::ops::Range;
use schrodie_runtime::{Backtrack, Failure, Request, Stop};

struct Blocks {
    entry: EntryPoint,
    slots: Range<usize>,
    /// For each copy of the variables: its block, and whether its slots describe the arrays of the
    /// copy that it was made from.
    all: Vec<(Box<[u64]>, bool)>,
}

impl Blocks {
    #[inline]
    fn enter(&mut self, copy: usize, place: u64, is_alone: bool) -> &[u64] {
        let (block, is_stale) = &mut self.all[copy];
        block[state::ALONE] = is_alone.into();
        let mut perform = |task| {
            block[state::TASK] = task;
            // SAFETY: the block is a copy of the instance's, and all that it points to is alive. No
            // reference to the session is in use, and the machine has this copy's arrays loaded.
            unsafe { (self.entry)(block.as_mut_ptr()) }
        };
        if mem::take(is_stale) {
            perform(task::RECOVER);
        }
        perform(place);
        block
    }

    fn copy(&mut self, from: usize, to: usize) {
        match self.all.get_disjoint_mut([from, to]) {
            Ok([from, to]) => to.0[self.slots.clone()].copy_from_slice(&from.0[self.slots.clone()]),
            Err(_) => self.all.push(self.all[from].clone()),
        }
        self.all[to].1 = true;
    }
}

/// Runs the threads of an instance whose code has just started them.
pub(crate) fn run(mut instance: Instance) -> Option<Failure> {
    let mut blocks = Blocks {
        entry: instance.entry,
        slots: state::SLOTS..state::SLOTS + instance.shape.slots,
        all: vec![(instance.parts().0.into(), false)],
    };
    let outcome = take_turns(&mut instance, &mut blocks);
    let Threaded { threads, .. } = *ManuallyDrop::into_inner(instance.parts().1.threaded.take()?);
    let tables = instance.fault_tables();
    let location = |&place: &u64| tables.places[place as usize];
    let calls = threads.running.stack.iter().filter_map(location).collect();
    if let Err(stop) = outcome {
        let locate = |index: u32| tables.locations[index as usize].clone();
        return Failure::new(stop, location(&threads.running.place), calls, locate);
    }
    instance.parts().0.copy_from_slice(&blocks.all[threads.running.variables].0);
    instance.failure(calls)
}

/// Returns when the last thread has ended, the code has faulted, or a request has failed.
fn take_turns(instance: &mut Instance, blocks: &mut Blocks) -> Result<(), Stop> {
    loop {
        let threads = &Threaded::of(&mut instance.parts().1.threaded).threads;
        let copy = threads.running.variables;
        let block = blocks.enter(copy, threads.running.place, threads.is_alone());
        if block[state::TRAP_SITE] != 0 {
            return Ok(());
        }
        let Session { machine, threaded, .. } = instance.parts().1;
        let Threaded { threads, request: (request, place, entry), .. } = Threaded::of(threaded);
        threads.running.place = block[state::TASK];
        let mut has_ended = false;
        match mem::replace(request, Request::EndTurn) {
            Request::EndTurn => threads.end_turn(machine),
            Request::EndThread => has_ended = true,
            Request::Fork => {
                let entry = Some(*entry).filter(|&entry| entry != 0);
                blocks.copy(copy, threads.fork(machine, *place, entry)?);
            }
            Request::Weave => threads.weave(machine, *place)?,
            Request::Choose => blocks.copy(copy, threads.choose(machine, *place)?),
            Request::GoBack => has_ended = threads.go_back(machine)? == Backtrack::Shared,
        }
        if has_ended && !threads.end(machine) {
            return Ok(());
        }
    }
}
