//! The program's input and output, held in memory for the front end to fill and to drain.
//!
//! All that comes from outside the program is kept, so that a part of the run can be replayed: the
//! input that it has read, and what its calls of C have done.

use crate::log::Log;
use cranelift_entity::EntityRef;
use schrodie_check::{Data, Input, Op};
use schrodie_interp::{CCall, CRecorder};
use schrodie_runtime::{ErrorCode, Io, Machine, Stop};
use std::cell::RefCell;
use std::rc::Rc;
use std::{io, mem};

/// What a `WRITE IN` is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A line with a number on it.
    Number,
    /// Enough bytes to fill an array.
    Text,
}

/// The standard streams as imported C functions see them. A front end puts its own in place of the
/// process's, so that C reads the program's input and adds to its output.
pub trait CStreams {
    /// C is about to run. The input has grown by `added`, and its last `unread` bytes are still to read.
    fn lend(&mut self, added: &[u8], unread: usize) -> io::Result<()>;

    fn reclaim(&mut self) -> io::Result<CActivity>;
}

/// What a C function has done with the streams.
pub struct CActivity {
    pub unread: usize,
    pub has_reached_end: bool,
    pub output: Vec<u8>,
}

/// Clones share their state: one is the interpreter's, and one the debugger's.
#[derive(Clone, Default)]
pub(crate) struct Console(Rc<RefCell<State>>);

/// How far a run has got in what is kept.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    input: u64,
    c_calls: u64,
}

#[derive(Default)]
struct State {
    input: Log<u8>,
    has_input_ended: bool,
    output: Vec<u8>,
    /// Each with the position in the input after it.
    c_calls: Log<(CCall, u64)>,
    c_call_bytes: u64,
    position: Position,
    /// While it is, nothing is printed and C is not called.
    is_replaying: bool,
    /// With the input that has been added since they were last lent.
    c_streams: Option<(Box<dyn CStreams>, Vec<u8>)>,
}

fn bytes_of(call: &CCall) -> u64 {
    const OVERHEAD: usize = 128;
    let arrays: usize = call.arrays.iter().map(|(_, array)| OVERHEAD + array.bytes().len()).sum();
    (OVERHEAD + arrays) as u64
}

impl CRecorder for Console {
    fn is_replaying(&self) -> bool {
        let state = self.0.borrow();
        state.position.c_calls < state.c_calls.end()
    }

    fn replay(&mut self) -> CCall {
        let State { c_calls, position, .. } = &mut *self.0.borrow_mut();
        let (call, input) = c_calls.get(position.c_calls).expect("it is replaying");
        *position = Position { input: *input, c_calls: position.c_calls + 1 };
        call.clone()
    }

    fn record(&mut self, call: CCall) {
        let State { c_calls, c_call_bytes, position, .. } = &mut *self.0.borrow_mut();
        *c_call_bytes += bytes_of(&call);
        c_calls.extend([(call, position.input)]);
        position.c_calls += 1;
    }
}

impl Io for Console {
    /// Gives one byte at a time, so that the machine holds no more than it has looked at.
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        let State { input, position, .. } = &mut *self.0.borrow_mut();
        buffer.extend(input.get(position.input));
        position.input += buffer.len() as u64;
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        let state = &mut *self.0.borrow_mut();
        if !state.is_replaying {
            state.output.extend(bytes);
        }
        Ok(())
    }

    fn lend(&mut self, unread: &[u8]) -> Result<usize, Stop> {
        let State { input, position, c_streams, is_replaying, .. } = &mut *self.0.borrow_mut();
        position.input -= unread.len() as u64;
        if let Some((streams, added)) = c_streams.as_mut().filter(|_| !*is_replaying) {
            let left = (input.end() - position.input) as usize;
            streams.lend(&mem::take(added), left).map_err(cannot_share)?;
        }
        Ok(unread.len())
    }

    fn reclaim(&mut self) -> Result<(), Stop> {
        let State { input, output, position, has_input_ended, c_streams, .. } =
            &mut *self.0.borrow_mut();
        let Some((streams, _)) = c_streams else {
            return Ok(());
        };
        let activity = streams.reclaim().map_err(cannot_share)?;
        position.input = position.input.max(input.end().saturating_sub(activity.unread as u64));
        output.extend(activity.output);
        if activity.has_reached_end && !*has_input_ended {
            // To go on would give a result that no run with the whole input gives.
            let cause = "a C function wanted more input than has been typed, and a debugger cannot \
                         make it wait; give the input before the program starts";
            return Err(Stop::new(ErrorCode::NoInput, cause));
        }
        Ok(())
    }
}

fn cannot_share(error: io::Error) -> Stop {
    Stop::new(ErrorCode::NoOutput, format!("cannot pass the input and output to C: {error}"))
}

impl Console {
    pub fn share_with_c(&self, streams: Box<dyn CStreams>) {
        let state = &mut *self.0.borrow_mut();
        state.c_streams =
            Some((streams, state.input.from(state.position.input).copied().collect()));
    }

    pub fn position(&self) -> Position {
        self.0.borrow().position
    }

    pub fn replay_from(&self, position: Position) {
        let state = &mut *self.0.borrow_mut();
        state.position = position;
        state.is_replaying = true;
    }

    /// From here on the run is new. Any calls of C that were kept beyond this point are dropped.
    pub fn stop_replaying(&self) {
        let State { c_calls, c_call_bytes, position, is_replaying, .. } = &mut *self.0.borrow_mut();
        *c_call_bytes -=
            c_calls.drop_from(position.c_calls).map(|(call, _)| bytes_of(&call)).sum::<u64>();
        *is_replaying = false;
    }

    pub fn forget_before(&self, position: Position) {
        let State { input, c_calls, c_call_bytes, .. } = &mut *self.0.borrow_mut();
        // The machine may hold the last byte unread, and put it back for C.
        drop(input.drop_before(position.input.saturating_sub(1)));
        *c_call_bytes -=
            c_calls.drop_before(position.c_calls).map(|(call, _)| bytes_of(&call)).sum::<u64>();
    }

    /// The memory that only going back needs.
    pub fn kept_bytes(&self) -> u64 {
        let state = self.0.borrow();
        state.position.input - state.input.first() + state.c_call_bytes
    }

    pub fn add_input(&self, bytes: &[u8]) {
        let state = &mut *self.0.borrow_mut();
        // A program that has met the end must meet it again in a replay.
        if state.has_input_ended {
            return;
        }
        state.input.extend(bytes.iter().copied());
        if let Some((_, added)) = &mut state.c_streams {
            added.extend(bytes);
        }
    }

    pub fn end_input(&self) {
        self.0.borrow_mut().has_input_ended = true;
    }

    pub fn has_input_ended(&self) -> bool {
        self.0.borrow().has_input_ended
    }

    /// The first thing that the operation would read and that the input does not hold yet.
    ///
    /// The interpreter cannot be suspended in the middle of a statement, so this is asked before.
    pub fn missing_input(&self, op: &Op, machine: &Machine) -> Option<InputKind> {
        let Op::Data(data) = op else {
            return None;
        };
        let items = data.steps().iter().flat_map(|step| match step {
            Data::WriteIn { items, .. } => &items[..],
            _ => &[],
        });
        let state = self.0.borrow();
        let mut unread =
            machine.unread_input().iter().chain(state.input.from(state.position.input));
        for item in items {
            match item {
                Input::Number(_) => {
                    if !unread.any(|&byte| byte == b'\n') {
                        return Some(InputKind::Number);
                    }
                }
                Input::Text(array) => {
                    // With an array of no size, the statement fails without reading any more.
                    let length = machine.array(array.index())?.length();
                    if unread.nth(length - 1).is_none() {
                        return Some(InputKind::Text);
                    }
                }
            }
        }
        None
    }

    pub fn output_length(&self) -> usize {
        self.0.borrow().output.len()
    }

    pub fn take_bytes(&self) -> Vec<u8> {
        mem::take(&mut self.0.borrow_mut().output)
    }

    /// The output so far. Half a UTF-8 character waits for its other half, unless this is the end.
    pub fn take_output(&self, is_final: bool) -> String {
        let output = &mut self.0.borrow_mut().output;
        let held_back = if is_final { 0 } else { unfinished_character(output).len() };
        let complete = output.drain(..output.len() - held_back);
        String::from_utf8_lossy(complete.as_slice()).into_owned()
    }
}

/// The bytes at the end that more bytes could make into a character.
fn unfinished_character(bytes: &[u8]) -> &[u8] {
    let Some(last) = bytes.utf8_chunks().last() else {
        return &[];
    };
    match str::from_utf8(last.invalid()) {
        Err(error) if error.error_len().is_none() => last.invalid(),
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_character_waits_for_the_rest_or_for_the_end() {
        let mut console = Console::default();
        for (written, is_final, shown) in [
            (&b"a\xC3"[..], false, "a"),
            (b"\xA9\xFF", false, "é\u{FFFD}"),
            (b"\xC3", true, "\u{FFFD}"),
        ] {
            assert!(console.write(written).is_ok());
            assert_eq!(console.take_output(is_final), shown);
        }
    }
}
