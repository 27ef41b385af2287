//! The boundary between compiled code and the [`Machine`].
//!
//! Compiled code is an [`EntryPoint`]. It gets a block of words, laid out as [`state`] says, calls
//! [`crate::runtime_calls`] for whatever it does not do inline, and returns when the program ends or faults.

use crate::image::{Constants, FaultTables, Reader};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::ManuallyDrop;
use core::slice;
use schrodie_runtime::{
    CFunction, Failure, Io, Machine, Request, Settings, StashWindow, Stop, Threads,
};

/// Word indices in the state block.
pub mod state {
    pub(crate) const SESSION: usize = 0;
    /// How many words the frames take. That is their number, unless they have locals.
    pub const FRAME_COUNT: usize = 1;
    /// One more than the index of the trap site that stopped the program, or 0.
    pub const TRAP_SITE: usize = 2;
    pub const FAULT_VALUE: usize = 3;
    /// 1 once a runtime call has failed. Compiled code tests it after each that can.
    pub const RUNTIME_CALL_FAILED: usize = 4;
    /// The address of the lookup tables.
    pub const LOOKUPS: usize = 5;
    /// In a library, the address of what owns the block.
    pub(crate) const OWNER: usize = 6;
    /// The address of the machine's [`schrodie_runtime::Input`].
    pub const INPUT: usize = 7;
    /// The result of a runtime call that was made through a function that keeps every register.
    pub const RARE_RESULT: usize = 8;
    /// The program's own slots start here. They are all 0 at first. [`super::Shape`] places the rest.
    pub const SLOTS: usize = 9;
    /// In a library, the first slot says what to do. It holds one of [`super::task`].
    pub const TASK: usize = SLOTS;
    /// With threads, that holds the place at which to go on. The next says whether no other is waiting.
    pub(crate) const ALONE: usize = SLOTS + 1;
}

/// What a library's code can be entered for.
pub mod task {
    /// Once, before anything else.
    pub const INITIALIZE: u64 = 0;
    /// After a fault, which may have come between a change to an array and that to its slots.
    pub const RECOVER: u64 = 1;
    /// The exports follow in order.
    pub const FIRST_EXPORT: u64 = 2;
}

/// Word indices of what follows the slots in the state block.
#[derive(Clone, Copy)]
pub struct Shape {
    pub slots: usize,
    pub variables: usize,
}

impl Shape {
    /// A variable's [`StashWindow`].
    pub fn stash(self, variable: usize) -> usize {
        state::SLOTS + self.slots + variable * (size_of::<StashWindow>() / 8)
    }

    /// The NEXT stack. Each frame is its id, and then the locals of the code that pushed it.
    pub fn frames(self) -> usize {
        self.stash(self.variables)
    }
}

pub type EntryPoint = unsafe extern "C" fn(state: *mut u64);

/// The function that an executable's `main` calls, with `argc`, `argv`, and a [`Descriptor`].
pub const MAIN_SYMBOL: &str = "schrodie_main";

/// What an object file tells the runtime about its program.
#[repr(C)]
pub struct Descriptor {
    pub entry: EntryPoint,
    pub image: *const u8,
    pub image_length: usize,
    pub imports: *const CFunction,
    pub import_count: usize,
}

impl Descriptor {
    /// The image and the imports.
    ///
    /// # Safety
    ///
    /// It must be one that the compiler wrote.
    pub unsafe fn parts(&self) -> (&'static [u8], &'static [CFunction]) {
        // SAFETY: the compiler gives the address and length of constant data.
        unsafe {
            (
                slice::from_raw_parts(self.image, self.image_length),
                slice::from_raw_parts(self.imports, self.import_count),
            )
        }
    }
}

/// What the runtime calls work on, for the length of one run.
pub(crate) struct Session<'io> {
    pub machine: Machine<'io>,
    /// Why the last runtime call failed.
    pub stop: Option<Stop>,
    /// The location that it blames, if that is not its trap site's.
    pub culprit: Option<u32>,
    pub store_tables: Vec<&'io [u8]>,
    /// Only a program that starts threads sets these, and its scheduler drops the first. So the
    /// linker leaves all their code out of any other program.
    pub threaded: Option<ManuallyDrop<Box<Threaded>>>,
    pub scheduler: Option<fn(Instance) -> Option<Failure>>,
}

/// The program's start is the first place after the tasks.
const START: u64 = task::RECOVER + 1;

/// The threads of a program that has started them.
///
/// Both a place and an entry of the NEXT stack are a value for [`state::TASK`].
pub(crate) struct Threaded {
    pub threads: Threads<u64, u64>,
    /// With its place and its entry.
    pub request: (Request, u64, u64),
    common: Vec<u64>,
}

impl Threaded {
    pub fn new(machine: &mut Machine, common_words: usize) -> Self {
        let threads = Threads::new(machine, START);
        Self { threads, request: (Request::EndTurn, 0, 0), common: vec![0; common_words] }
    }

    pub fn common_address(&mut self) -> u64 {
        self.common.as_mut_ptr() as u64
    }

    pub fn of(started: &mut Option<ManuallyDrop<Box<Self>>>) -> &mut Self {
        started.as_mut().expect("the code starts its threads first of all")
    }
}

/// A program's state, on which its code can be entered.
pub struct Instance<'io> {
    pub(crate) entry: EntryPoint,
    /// Compiled code holds addresses in both, so no reference to either is kept.
    block: *mut [u64],
    session: *mut Session<'io>,
    _lookups: Vec<u64>,
    pub(crate) shape: Shape,
    frame_words: usize,
    /// The rest of the image.
    fault_tables: &'io [u8],
}

impl<'io> Instance<'io> {
    /// # Safety
    ///
    /// `entry` must be code that the compiler generated together with `image`, and must outlive this.
    pub unsafe fn new(
        entry: EntryPoint,
        image: &'io [u8],
        io: impl Io + 'io,
        settings: Settings,
    ) -> Self {
        let mut image = Reader(image);
        let header = image.header();
        let shape = Shape { slots: header.slot_count as usize, variables: header.variables.len() };
        let Constants { lookups, store_tables } = image.constants();
        let mut machine = Machine::new(header.variables, io, settings);
        let frame_words = header.frame_words as usize;
        // The newest locals lie above all the frames.
        let mut block =
            vec![0u64; shape.frames() + (header.frame_capacity as usize + 1) * frame_words];
        for (variable, stash) in machine.stashes_mut().iter_mut().enumerate() {
            let words = &mut block[shape.stash(variable)..shape.stash(variable + 1)];
            // SAFETY: these words have the size and the alignment of a window.
            unsafe { words.as_mut_ptr().cast::<StashWindow>().write(stash.window()) };
        }
        let session = Box::into_raw(Box::new(Session {
            machine,
            stop: None,
            culprit: None,
            store_tables,
            threaded: None,
            scheduler: None,
        }));
        block[state::LOOKUPS] = lookups.as_ptr() as u64;
        block[state::SESSION] = session as u64;
        // SAFETY: the session has just been made, and stays where it is until it is dropped.
        block[state::INPUT] = unsafe { (*session).machine.input_address() };
        let block = Box::into_raw(block.into_boxed_slice());
        Self { entry, block, session, _lookups: lookups, shape, frame_words, fault_tables: image.0 }
    }

    pub(crate) fn block_address(&self) -> *mut u64 {
        self.block.cast()
    }

    pub(crate) fn parts(&mut self) -> (&mut [u64], &mut Session<'io>) {
        // SAFETY: both are owned, and no code is running on them while `self` is borrowed.
        unsafe { (&mut *self.block, &mut *self.session) }
    }

    fn enter(&mut self) {
        // SAFETY: the block is laid out as the code expects, and all that it points to is alive.
        unsafe { (self.entry)(self.block_address()) };
    }

    /// Runs a program to its end, and returns its run-time error if it has one.
    pub fn run(mut self) -> Option<Failure> {
        self.enter();
        match self.parts().1.scheduler {
            Some(scheduler) => scheduler(self),
            None => self.failure(Vec::new()),
        }
    }

    /// Does one of a library's [`task`]s, and returns its run-time error if it has one.
    pub fn perform(&mut self, task: u64) -> Option<Failure> {
        let (block, _) = self.parts();
        block[state::TASK] = task;
        block[state::FRAME_COUNT] = 0;
        self.enter();
        self.recover()
    }

    /// If a library's code has faulted, readies it for the next call and returns the error.
    pub(crate) fn recover(&mut self) -> Option<Failure> {
        if self.parts().0[state::TRAP_SITE] == 0 {
            return None;
        }
        let failure = self.failure(Vec::new());
        let (block, session) = self.parts();
        block[state::TRAP_SITE] = 0;
        block[state::RUNTIME_CALL_FAILED] = 0;
        session.machine.drop_pending();
        self.perform(task::RECOVER);
        failure
    }

    pub(crate) fn fault_tables(&self) -> FaultTables {
        Reader(self.fault_tables).tables()
    }

    /// The error, if the code has faulted. `calls` are the NEXT entries beneath its frames.
    pub(crate) fn failure(&mut self, mut calls: Vec<u32>) -> Option<Failure> {
        let site = self.parts().0[state::TRAP_SITE].checked_sub(1)?;
        let (shape, frame_words, tables) = (self.shape, self.frame_words, self.fault_tables());
        let (block, session) = self.parts();
        let site = tables.sites[site as usize];
        let frames = &block[shape.frames()..][..block[state::FRAME_COUNT] as usize];
        let frames: Vec<u64> = frames.iter().copied().step_by(frame_words).collect();
        calls.extend(tables.stack(&frames, site));
        let locate = |index: u32| tables.locations[index as usize].clone();
        let stop = session.stop.take().unwrap_or_else(|| {
            let at = site.location.map(locate);
            session.machine.explain(site.trap, block[state::FAULT_VALUE], at.as_ref(), calls.len())
        });
        Failure::new(stop, session.culprit.take().or(site.location), calls, locate)
    }

    pub(crate) fn machine(&mut self) -> &mut Machine<'io> {
        &mut self.parts().1.machine
    }
}

impl Drop for Instance<'_> {
    fn drop(&mut self) {
        // SAFETY: both came from `Box::into_raw`, and nothing uses them again.
        unsafe {
            drop(Box::from_raw(self.block));
            drop(Box::from_raw(self.session));
        }
    }
}
