//! The program's input and output, held in memory for the front end to fill and to drain.

use cranelift_entity::EntityRef;
use schrodie_check::{Data, Input, Op};
use schrodie_runtime::{Buffers, Io, Machine, Stop};
use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

/// What a `WRITE IN` is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A line with a number on it.
    Number,
    /// Enough bytes to fill an array.
    Text,
}

/// Clones share their buffers: one is the interpreter's, and one the debugger's.
#[derive(Clone, Default)]
pub(crate) struct Console(Rc<RefCell<Buffers>>);

impl Io for Console {
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        self.0.borrow_mut().read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.0.borrow_mut().write(bytes)
    }
}

impl Console {
    /// Whether there is output that [`Self::take_output`] would give.
    pub fn has_output(&self) -> bool {
        let output = &self.0.borrow().output;
        output.len() > unfinished_character(output).len()
    }

    pub fn add_input(&self, bytes: &[u8]) {
        self.0.borrow_mut().input.extend(bytes);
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
        let buffers = self.0.borrow();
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
