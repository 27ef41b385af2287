//! The program's input and output, which never touch the protocol's streams.

use schrodie_check::{Data, Input, Op};
use schrodie_runtime::{Buffers, Io, Machine, Stop};
use std::cell::RefCell;
use std::rc::Rc;

/// One end is the interpreter's and the other the session's.
#[derive(Clone)]
pub struct Console(Rc<RefCell<Buffers>>);

impl Io for Console {
    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        self.0.borrow_mut().read_byte()
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.0.borrow_mut().write(bytes)
    }
}

impl Console {
    pub fn new(input: &[u8]) -> Self {
        Self(Rc::new(RefCell::new(Buffers::with_input(input))))
    }

    pub fn type_line(&self, line: &str) {
        self.0.borrow_mut().input.extend(line.bytes().chain(*b"\n"));
    }

    /// Whether the operation would read past the input that there is so far.
    pub fn would_run_dry(&self, op: &Op, machine: &Machine) -> bool {
        let Op::Data(Data::WriteIn { items, .. }) = op else {
            return false;
        };
        let buffers = self.0.borrow();
        let mut input = buffers.input.iter();
        !items.iter().all(|item| match item {
            Input::Number(_) => input.any(|&byte| byte == b'\n'),
            Input::Text(array) => machine
                .array(array.as_u32() as usize)
                .is_none_or(|text| input.nth(text.length() - 1).is_some()),
        })
    }

    /// The output so far. Half a UTF-8 character waits for its other half, unless this is the end.
    pub fn take_output(&self, is_final: bool) -> String {
        let output = &mut self.0.borrow_mut().output;
        let tail = output.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_partial =
            !is_final && std::str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let complete = output.len() - if is_partial { tail.len() } else { 0 };
        String::from_utf8_lossy(output.drain(..complete).as_slice()).into()
    }
}
