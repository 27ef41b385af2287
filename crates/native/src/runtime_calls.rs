//! The functions that compiled code calls: one for each [`RuntimeCall`], and [`select`].

use crate::abi::Threaded;
use crate::abi::{Session, state};
use crate::store_table;
use crate::threads;
use alloc::boxed::Box;
use core::mem::ManuallyDrop;
use schrodie_runtime::{
    Numerals, Operator, Request, RuntimeCall, StashWindow, Stop, Tape, Turn, bits,
};

/// The name of [`select`] in the runtime object.
pub const SELECT_SYMBOL: &str = "schrodie_select";

hide!("schrodie_select");

#[cfg_attr(standalone, unsafe(export_name = "schrodie_select"))]
pub extern "C" fn select(value: u64, mask: u64) -> u64 {
    bits::select(value, mask)
}

/// # Safety
///
/// `block` must be one that an `Instance` made. It points to a session that outlives the run, and
/// that is borrowed only by the runtime call under way.
unsafe fn session<'a>(block: *mut u64) -> &'a mut Session<'a> {
    // SAFETY: the caller's promise.
    unsafe { &mut *(*block.add(state::SESSION) as *mut Session) }
}

/// Notes why a runtime call has failed, and gives the value that it returns.
///
/// # Safety
///
/// As for [`session`].
#[cold]
unsafe fn fail(block: *mut u64, stop: Stop) -> u64 {
    // SAFETY: the caller's promise, and the block has this word.
    unsafe {
        session(block).stop = Some(stop);
        *block.add(state::RUNTIME_CALL_FAILED) = 1;
    }
    0
}

/// Gives each body a function that takes the state block and the runtime call's operands.
///
/// A failure is noted in the state block, because Windows cannot return a second register.
///
/// After `with` come the other fields of the session that a body needs.
///
/// After `unless` comes a fast path, which gives the result if it has done the work. The body is
/// kept out of line, so that the fast path saves no registers.
macro_rules! runtime_calls {
    ($(
        $variant:ident = fn $name:ident($machine:ident $(, $arg:ident)*)
        $(with $($field:ident),+)? $(unless ($fast_path:expr))? $body:block
    )*) => {
        /// A runtime call's name in the runtime object.
        pub fn symbol(runtime_call: RuntimeCall) -> &'static str {
            match runtime_call { $(RuntimeCall::$variant => concat!("schrodie_", stringify!($name)),)* }
        }

        /// A runtime call's address in this process.
        pub fn address(runtime_call: RuntimeCall) -> *const u8 {
            match runtime_call { $(RuntimeCall::$variant => $name as *const u8,)* }
        }

        $(
            const _: () = assert!(RuntimeCall::$variant.arity() == <[&str]>::len(&[$(stringify!($arg)),*]));

            hide!(concat!("schrodie_", stringify!($name)));

            #[cfg_attr(standalone, unsafe(export_name = concat!("schrodie_", stringify!($name))))]
            unsafe extern "C" fn $name(block: *mut u64 $(, $arg: u64)*) -> u64 {
                fn serve(session: &mut Session $(, $arg: u64)*) -> Result<u64, Stop> {
                    let Session { machine: $machine, $($($field,)+)? .. } = session;
                    $body
                }

                #[inline(never)]
                unsafe extern "C" fn general(block: *mut u64 $(, $arg: u64)*) -> u64 {
                    // SAFETY: the block is that of the runtime call.
                    let session = unsafe { session(block) };
                    serve(session $(, $arg)*).unwrap_or_else(|stop| {
                        // SAFETY: as above.
                        unsafe { fail(block, stop) }
                    })
                }

                $(
                    // SAFETY: compiled code passes the block that an `Instance` made.
                    let $machine = unsafe { &mut session(block).machine };
                    if let Some(result) = $fast_path {
                        return result;
                    }
                )?
                // SAFETY: compiled code passes the block that an `Instance` made.
                unsafe { general(block $(, $arg)*) }
            }
        )*
    };
}

/// The program's own tapes come before this one.
const LIBRARY_TAPE: u64 = Tape::Library as u64;

runtime_calls! {
    Chance = fn chance(machine, percent) {
        Ok(machine.chance(percent as u8).into())
    }
    WriteNumber = fn write_number(machine, low, high, roman) {
        let numerals = if roman != 0 { Numerals::Roman } else { Numerals::Arabic };
        machine.write_number(u128::from(high) << 64 | u128::from(low), numerals).map(|()| 0)
    }
    ReadNumber = fn read_number(machine, width) {
        machine.read_number(width as u32)
    }
    WriteText = fn write_text(machine, array, tape)
    unless ((tape < LIBRARY_TAPE && machine.write_character(array as usize)).then_some(0)) {
        machine.write_text(array as usize, Tape::ALL[tape as usize]).map(|()| 0)
    }
    ReadText = fn read_text(machine, array, ignored, tape) {
        machine.read_text(array as usize, Tape::ALL[tape as usize], ignored != 0).map(|()| 0)
    }
    WriteByte = fn write_byte(machine, byte)
    unless (machine.write_buffered_byte(byte as u8).then_some(0)) {
        machine.write_byte(byte as u8).map(|()| 0)
    }
    ReadByte = fn read_byte(machine) {
        machine.read_byte()
    }
    PeekByte = fn peek_byte(machine) {
        machine.peek_byte()
    }
    ReadElement = fn read_element(machine) {
        machine.read_element()
    }
    MakeBuffer = fn make_buffer(machine, array) {
        machine.make_buffer(array as usize).map(|()| 0)
    }
    AddExtent = fn add_extent(machine, extent) {
        machine.add_extent(extent).map(|()| 0)
    }
    Dimension = fn dimension(machine, array, ignored) {
        machine.dimension(array as usize, ignored != 0).map(|()| 0)
    }
    TurnArray = fn turn_array(machine, to, from, mirror, flip, ignored) {
        let turn = Turn { mirror: mirror != 0, flip: flip != 0 };
        machine.turn_array(to as usize, from as usize, turn, ignored != 0).map(|()| 0)
    }
    StoreTable = fn store_table(machine, table, all_fit) with store_tables, culprit {
        let table = store_tables[table as usize];
        if all_fit == 0 {
            let (location, stop) = store_table::first_failure(table, machine);
            *culprit = Some(location);
            return Err(stop);
        }
        store_table::copy(table, machine);
        Ok(0)
    }
    Elements = fn elements(machine, array) {
        Ok(machine.array_mut(array as usize).map_or(0, |array| array.address()))
    }
    Extent = fn extent(machine, array, rank, axis) {
        Ok(machine.extent(array as usize, rank as usize, axis as usize))
    }
    StashArray = fn stash_array(machine, array) {
        machine.stash_array(array as usize).map(|()| 0)
    }
    RetrieveArray = fn retrieve_array(machine, array, ignored) {
        machine.retrieve_array(array as usize, ignored != 0).map(|()| 0)
    }
    GrowStash = fn grow_stash(machine, scalar, window) {
        let scalar = scalar as usize;
        // SAFETY: compiled code passes this stash's window in the state block, with its top stored,
        // and nothing else changes the stash during a run.
        let window = unsafe { &mut *(window as *mut StashWindow) };
        // SAFETY: as above.
        unsafe { machine.stashes_mut()[scalar].catch_up(*window) };
        machine.grow_stash(scalar)?;
        *window = machine.stashes_mut()[scalar].window();
        Ok(0)
    }
    AddArgument = fn add_argument(machine, value) {
        machine.add_argument(value);
        Ok(0)
    }
    AddArrayArgument = fn add_array_argument(machine, array, ignored) {
        machine.add_array_argument(array as usize, ignored != 0).map(|()| 0)
    }
    CallC = fn call_c(machine, import) {
        machine.call_c(import as usize)
    }
    CopyArray = fn copy_array(machine, array, address, length, ignored) {
        // SAFETY: the header tells the caller to pass that many elements, or else null.
        let elements = |bytes| unsafe { core::slice::from_raw_parts(address as *const u8, bytes) };
        if ignored == 0 {
            machine.copy_array(array as usize, if address == 0 { 0 } else { length }, elements)?;
        }
        Ok(0)
    }
    AssignArrays = fn assign_arrays(machine) {
        machine.assign_arrays();
        Ok(0)
    }
    FillBox = fn fill_box(machine, cat_box, value) {
        machine.fill_box(cat_box as usize, value);
        Ok(0)
    }
    Entangle = fn entangle(machine, first, second) {
        machine.entangle(first as usize, second as usize).map(|()| 0)
    }
    ReadBox = fn read_box(machine, cat_box) {
        Ok(machine.observe(cat_box as usize)?.unwrap_or(u64::MAX))
    }
    CatRemains = fn cat_remains(machine, cat_box) {
        Ok(machine.observe(cat_box as usize)?.is_some().into())
    }
    Operate = fn operate(_machine, operator, left, right) {
        Operator::from_code(operator).apply(left, right)
    }
    StartThreads = fn start_threads(machine, words) with threaded, scheduler {
        *scheduler = Some(threads::run);
        let started = ManuallyDrop::new(Box::new(Threaded::new(machine, words as usize)));
        Ok(threaded.insert(started).common_address())
    }
    Request = fn request(_machine, kind, place, entry) with threaded {
        Threaded::of(threaded).request = (Request::ALL[kind as usize], place, entry);
        Ok(0)
    }
    GoAhead = fn go_ahead(machine) with threaded {
        Threaded::of(threaded).threads.go_ahead(machine).map(|()| 0)
    }
    Depth = fn depth(_machine) with threaded {
        Ok(Threaded::of(threaded).threads.running.stack.len() as u64)
    }
    PushEntry = fn push_entry(_machine, place) with threaded {
        Threaded::of(threaded).threads.running.stack.push(place);
        Ok(0)
    }
    PopEntries = fn pop_entries(_machine, count) with threaded {
        let stack = &mut Threaded::of(threaded).threads.running.stack;
        let kept = (stack.len() as u64).saturating_sub(count) as usize;
        let oldest = stack.get(kept).copied();
        stack.truncate(kept);
        Ok(oldest.unwrap_or(0))
    }
    StashScalar = fn stash_scalar(machine, scalar, value) {
        machine.stash_scalar(scalar as usize, value).map(|()| 0)
    }
    RetrieveScalar = fn retrieve_scalar(machine, scalar) {
        machine.retrieve_scalar(scalar as usize)
    }
}
