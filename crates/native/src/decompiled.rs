//! The runtime as the C from `schrodie decompile` calls it. Its header declares these functions.
//!
//! That C is linked with a library of the routines that it calls. It shares that library's machine,
//! so both see the same input, output and chances. An error in either ends the process.

use crate::library::Library;
use crate::process::{self, StandardStreams, without_place};
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use core::ffi::{CStr, c_char, c_int};
use core::{ptr, slice};
use schrodie_runtime::{
    ErrorCode, Failure, Fault, Machine, Numerals, Stop, Tape, Trap, Turn, bits,
};

unsafe extern "C" {
    safe fn exit(status: c_int) -> !;
}

struct Program {
    library: *mut Library,
    streams: *mut StandardStreams,
    ignored_arrays: BTreeSet<usize>,
}

static mut PROGRAM: *mut Program = ptr::null_mut();

fn program() -> &'static mut Program {
    // SAFETY: `main` calls `schrodie_c_start` first. It has one thread, and no function here keeps
    // the reference beyond its own step.
    unsafe { &mut *PROGRAM }
}

fn machine() -> &'static mut Machine<'static> {
    // SAFETY: as in `program`, and the library is never freed.
    unsafe { (*program().library).instance.machine() }
}

fn end(failure: Option<Failure>) -> ! {
    // SAFETY: the machine, which also points to the streams, is not used again.
    exit(unsafe { &mut *program().streams }.close(failure).into())
}

fn or_end<T>(result: Result<T, Stop>) -> T {
    result.unwrap_or_else(|stop| end(without_place(stop)))
}

fn is_ignored(array: usize) -> bool {
    program().ignored_arrays.contains(&array)
}

fn check_subscript(array: usize, rank: usize, axis: usize, subscript: u64) -> u64 {
    let extent = machine().extent(array, rank, axis);
    if !(1..=extent).contains(&subscript) {
        let trap = Trap::subscript(array as u32, rank, axis);
        end(without_place(machine().explain(trap, subscript, None, 0)));
    }
    extent
}

fn index(array: usize, subscripts: &[u64]) -> usize {
    let mut index = 0;
    for (axis, &subscript) in subscripts.iter().enumerate() {
        index = index * check_subscript(array, subscripts.len(), axis, subscript) + subscript - 1;
    }
    index as usize
}

/// The header promises that each pointer is to as many numbers as it says, or to a string.
macro_rules! functions {
    ($(fn $name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        hide!(concat!("schrodie_c_", stringify!($name)));

        const _: () = {
            #[unsafe(export_name = concat!("schrodie_c_", stringify!($name)))]
            unsafe extern "C" fn exported($($parameter: $kind),*) $(-> $result)? $body
        };
    )*};
}

functions! {
    fn start(state: *mut u64, argc: c_int, argv: *const *const c_char) -> *mut u64 {
        if state.is_null() {
            // The library has said what is wrong with the environment.
            exit(process::WRONG_USAGE.into());
        }
        // SAFETY: these are a new library's state and the arguments of `main`, and the streams are never freed.
        unsafe {
            let library = crate::library::owner(state);
            let argv = slice::from_raw_parts(argv, argc as usize);
            let lines = argv.iter().skip(1).map(|&argument| CStr::from_ptr(argument).to_bytes());
            let streams = Box::into_raw(Box::new(StandardStreams::open(lines, (*library).calls_c)));
            (*library).instance.machine().redirect(&mut *streams);
            (*library).end_process = Some(end);
            PROGRAM = Box::into_raw(Box::new(Program { library, streams, ignored_arrays: BTreeSet::new() }));
        }
        state
    }
    fn give_up() -> ! {
        end(None)
    }
    fn fail(code: *const c_char, message: *const c_char, cause: *const c_char) -> ! {
        // SAFETY: the header's promise.
        let text = |text| String::from(unsafe { CStr::from_ptr(text) }.to_string_lossy());
        let code = ErrorCode::ALL.iter().copied().find(|it| it.name() == text(code));
        let code = code.unwrap_or(ErrorCode::Unparsable);
        let message = if message.is_null() { code.message().into() } else { text(message) };
        end(without_place(Stop::Fault(Box::new(Fault { code, message, cause: text(cause) }))))
    }
    fn element(array: usize, rank: usize, subscripts: *const u64) -> u64 {
        // SAFETY: the header's promise.
        let index = index(array, unsafe { slice::from_raw_parts(subscripts, rank) });
        machine().array_mut(array).map_or(0, |it| it.address() + (index * it.element_bytes()) as u64)
    }
    fn store(array: usize, count: usize, numbers: *const u64) {
        // SAFETY: the header's promise.
        let [subscripts @ .., value] = (unsafe { slice::from_raw_parts(numbers, count) }) else { return };
        let index = index(array, subscripts);
        or_end(machine().check_fit(array, *value));
        if let Some(elements) = machine().array_mut(array).filter(|_| !is_ignored(array)) {
            elements.set(index, *value);
        }
    }
    fn dimension(array: usize, rank: usize, extents: *const u64) {
        // SAFETY: the header's promise.
        for &extent in unsafe { slice::from_raw_parts(extents, rank) } {
            or_end(machine().add_extent(extent));
        }
        or_end(machine().dimension(array, is_ignored(array)));
    }
    fn check_subscript(array: usize, rank: usize, axis: usize, subscript: u64) {
        check_subscript(array, rank, axis, subscript);
    }
    fn turn(to: usize, from: usize, mirrors: u64, flips: u64) {
        let turn = Turn { mirror: mirrors != 0, flip: flips != 0 };
        or_end(machine().turn_array(to, from, turn, is_ignored(to)));
    }
    fn ignore(array: usize, is_ignored: u64) {
        program().ignored_arrays.remove(&array);
        program().ignored_arrays.extend((is_ignored != 0).then_some(array));
    }
    fn stash_array(array: usize) {
        or_end(machine().stash_array(array));
    }
    fn retrieve_array(array: usize) {
        or_end(machine().retrieve_array(array, is_ignored(array)));
    }
    fn stash(scalar: usize, value: u64) {
        or_end(machine().stash_scalar(scalar, value));
    }
    fn retrieve(scalar: usize) -> u64 {
        or_end(machine().retrieve_scalar(scalar))
    }
    fn read_out(high: u64, low: u64, is_roman: u64) {
        let numerals = if is_roman != 0 { Numerals::Roman } else { Numerals::Arabic };
        or_end(machine().write_number(u128::from(high) << 64 | u128::from(low), numerals));
    }
    fn read_out_text(array: usize, skips_nul: u64) {
        let tape = if skips_nul != 0 { Tape::ProgramWithoutNul } else { Tape::Program };
        or_end(machine().write_text(array, tape));
    }
    fn write_in(width: u64) -> u64 {
        or_end(machine().read_number(width as u32))
    }
    fn write_in_text(array: usize) {
        or_end(machine().read_text(array, Tape::Program, is_ignored(array)));
    }
    fn chance(percent: u64) -> u64 {
        machine().chance(percent as u8).into()
    }
    fn select(value: u64, mask: u64) -> u64 {
        bits::select(value, mask)
    }
    fn spread(value: u64, mask: u64) -> u64 {
        bits::deposit(value, mask)
    }
}
