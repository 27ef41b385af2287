//! The program's input and output, held in memory for the front end to fill and to drain.

use cranelift_entity::EntityRef;
use schrodie_check::{Data, Input, Op};
use schrodie_runtime::{Buffers, ErrorCode, Io, Machine, Stop};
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

#[derive(Default)]
struct State {
    buffers: Buffers,
    has_input_ended: bool,
    /// With the input that has been added since they were last lent.
    c_streams: Option<(Box<dyn CStreams>, Vec<u8>)>,
}

impl Io for Console {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        self.0.borrow_mut().buffers.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.0.borrow_mut().buffers.write(bytes)
    }

    fn lend(&mut self, unread: &[u8]) -> Result<usize, Stop> {
        let State { buffers, c_streams, .. } = &mut *self.0.borrow_mut();
        for &byte in unread.iter().rev() {
            buffers.input.push_front(byte);
        }
        if let Some((streams, added)) = c_streams {
            streams.lend(&mem::take(added), buffers.input.len()).map_err(cannot_share)?;
        }
        Ok(unread.len())
    }

    fn reclaim(&mut self) -> Result<(), Stop> {
        let State { buffers, has_input_ended, c_streams } = &mut *self.0.borrow_mut();
        let Some((streams, _)) = c_streams else {
            return Ok(());
        };
        let activity = streams.reclaim().map_err(cannot_share)?;
        buffers.input.drain(..buffers.input.len().saturating_sub(activity.unread));
        buffers.output.extend(activity.output);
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
        state.c_streams = Some((streams, state.buffers.input.iter().copied().collect()));
    }

    pub fn add_input(&self, bytes: &[u8]) {
        let state = &mut *self.0.borrow_mut();
        state.buffers.input.extend(bytes);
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
        let buffers = &self.0.borrow().buffers;
        let mut unread = machine.unread_input().iter().chain(&buffers.input);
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
        self.0.borrow().buffers.output.len()
    }

    pub fn take_bytes(&self) -> Vec<u8> {
        mem::take(&mut self.0.borrow_mut().buffers.output)
    }

    /// The output so far. Half a UTF-8 character waits for its other half, unless this is the end.
    pub fn take_output(&self, is_final: bool) -> String {
        let output = &mut self.0.borrow_mut().buffers.output;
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
