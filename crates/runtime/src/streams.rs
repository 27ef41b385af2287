//! A program's input and output: numbers, and text on the Turing tape.

use crate::{Array, ErrorCode, Numerals, Stop, numerals};
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

const MAX_LINE_BYTES: usize = 64 * 1024;

/// Where a program's bytes come from and go to.
pub trait Io {
    /// The next byte of input, or `None` at its end.
    fn read_byte(&mut self) -> Result<Option<u8>, Stop>;
    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop>;
}

/// Input and output in memory.
#[derive(Default)]
pub struct Buffers {
    pub input: VecDeque<u8>,
    pub output: Vec<u8>,
}

impl Buffers {
    pub fn with_input(input: &[u8]) -> Self {
        Self { input: input.iter().copied().collect(), output: Vec::new() }
    }
}

impl Io for Buffers {
    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        Ok(self.input.pop_front())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.extend(bytes);
        Ok(())
    }
}

impl<T: Io + ?Sized> Io for &mut T {
    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        (**self).read_byte()
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        (**self).write(bytes)
    }
}

pub(crate) struct Streams<'io> {
    io: Box<dyn Io + 'io>,
    last_byte_in: u8,
    tape_position_out: u8,
    /// The last number ended at a CR, so an LF that comes next belongs to it.
    after_return: bool,
    scratch: Vec<u8>,
}

impl<'io> Streams<'io> {
    pub fn new(io: Box<dyn Io + 'io>) -> Self {
        Self { io, last_byte_in: 0, tape_position_out: 0, after_return: false, scratch: Vec::new() }
    }

    pub fn write_number(&mut self, value: u128, numerals: Numerals) -> Result<(), Stop> {
        self.scratch.clear();
        numerals::format(value, numerals, &mut self.scratch);
        self.io.write(&self.scratch)
    }

    pub fn read_number(&mut self, width: u32) -> Result<u64, Stop> {
        self.scratch.clear();
        for _ in 0..=MAX_LINE_BYTES {
            match self.read_byte()? {
                None if self.scratch.is_empty() => {
                    let cause = "expected a number, but the input has ended";
                    return Err(Stop::new(ErrorCode::NoInput, cause));
                }
                end @ (None | Some(b'\n' | b'\r')) => {
                    self.after_return = end == Some(b'\r');
                    return numerals::parse(&self.scratch, width);
                }
                // The other half of a UTF-16 character.
                Some(0) => {}
                Some(byte) => self.scratch.push(byte),
            }
        }
        Err(Stop::new(
            ErrorCode::NoInput,
            "a line of numeric input is longer than the limit of 64 KiB",
        ))
    }

    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        let mut byte = self.io.read_byte()?;
        if core::mem::take(&mut self.after_return) {
            for line_end_byte in [0, b'\n'] {
                if byte == Some(line_end_byte) {
                    byte = self.io.read_byte()?;
                }
            }
        }
        Ok(byte)
    }

    /// The next element of text input: the distance from the previous byte, or 256 at the end.
    pub fn read_tape(&mut self) -> Result<u64, Stop> {
        Ok(self.read_byte()?.map_or(256, |byte| {
            byte.wrapping_sub(core::mem::replace(&mut self.last_byte_in, byte)).into()
        }))
    }

    pub fn write_tape(&mut self, text: &Array, skip_nul: bool) -> Result<(), Stop> {
        const BATCH: usize = 4096;
        self.scratch.clear();
        for index in 0..text.length() {
            self.tape_position_out = self.tape_position_out.wrapping_sub(text.get(index) as u8);
            if self.tape_position_out != 0 || !skip_nul {
                self.scratch.push(self.tape_position_out.reverse_bits());
            }
            if self.scratch.len() == BATCH {
                self.io.write(&self.scratch)?;
                self.scratch.clear();
            }
        }
        self.io.write(&self.scratch)
    }
}
