//! A program's input and output: numbers, and text on the Turing tape.
//!
//! Most programs write text through an array of one element. That case is inlined into the runtime
//! call, and touches only the buffer.

use crate::{Array, ErrorCode, Input, Interface, Io, Numerals, OutputBuffer, Stop, numerals};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{iter, mem};

const MAX_LINE_BYTES: usize = 64 * 1024;
/// The element that text input gives once it has ended.
const END_OF_TEXT: u64 = 256;

/// The byte at each position of the output tape. x86 has no instruction that reverses bits.
static TAPE: [u8; 256] = {
    let mut tape = [0; 256];
    let mut position = 0;
    while position < tape.len() {
        tape[position] = (position as u8).reverse_bits();
        position += 1;
    }
    tape
};

/// The tape that a statement's text goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tape {
    Program,
    /// The same, but output of byte 0 only moves it.
    ProgramWithoutNul,
    /// The bundled library's, which is at 0 for every element. So the library keeps no position,
    /// and never moves the program's.
    Library,
    /// The same, but its input stays unread.
    Lookahead,
}

impl Tape {
    pub const ALL: [Self; 4] =
        [Self::Program, Self::ProgramWithoutNul, Self::Library, Self::Lookahead];
}

pub(crate) struct Streams<'io> {
    io: Box<dyn Io + 'io>,
    output: Option<&'static OutputBuffer>,
    /// These win over a statement's own.
    numerals: Option<Numerals>,
    pub interface: Interface,
    pub input: Input,
    pub tape_position_out: u8,
    scratch: Vec<u8>,
}

impl<'io> Streams<'io> {
    pub fn new(io: Box<dyn Io + 'io>, numerals: Option<Numerals>, interface: Interface) -> Self {
        Self {
            interface,
            output: io.output_buffer(),
            io,
            numerals,
            input: Input::new(),
            tape_position_out: 0,
            scratch: Vec::new(),
        }
    }

    pub fn redirect(&mut self, io: Box<dyn Io + 'io>) {
        *self = Self::new(io, self.numerals, self.interface);
    }

    /// Lets C code go on with both streams from where the program is.
    pub fn lend(&mut self) -> Result<(), Stop> {
        self.input.lend(&mut *self.io)
    }

    pub fn reclaim(&mut self) -> Result<(), Stop> {
        self.io.reclaim()
    }

    pub fn write_number(&mut self, value: u128, numerals: Numerals) -> Result<(), Stop> {
        self.scratch.clear();
        numerals::format(value, self.numerals.unwrap_or(numerals), &mut self.scratch);
        self.io.write(&self.scratch)
    }

    pub fn read_number(&mut self, width: u32) -> Result<u64, Stop> {
        let at_hand = self.input.at_hand();
        // A line that ends in any other way, or not yet, is gathered byte by byte.
        if let Some(end) = at_hand.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0))
            && at_hand[end] == b'\n'
            && end <= MAX_LINE_BYTES
        {
            let number = numerals::parse(&at_hand[..end], width, self.interface);
            self.input.skip(end + 1);
            return number;
        }
        self.scratch.clear();
        for _ in 0..=MAX_LINE_BYTES {
            match self.read_byte()? {
                None if self.scratch.is_empty() => {
                    let cause = "expected a number, but the input has ended";
                    return Err(Stop::new(ErrorCode::NoInput, cause));
                }
                end @ (None | Some(b'\n' | b'\r')) => {
                    if end == Some(b'\r') {
                        self.input.note_return();
                    }
                    return numerals::parse(&self.scratch, width, self.interface);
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

    #[inline]
    fn read_byte(&mut self) -> Result<Option<u8>, Stop> {
        self.input.read(&mut *self.io)
    }

    /// The next byte, or 256 at the end of the input.
    pub fn byte_or_end(&mut self) -> Result<u64, Stop> {
        Ok(self.read_byte()?.map_or(END_OF_TEXT, u64::from))
    }

    /// The same, but leaves the byte unread.
    pub fn peek_byte_or_end(&mut self) -> Result<u64, Stop> {
        Ok(self.input.peek(&mut *self.io)?.map_or(END_OF_TEXT, u64::from))
    }

    /// Writes a byte if that only takes appending it to the buffer, and says whether so.
    #[inline]
    pub fn write_buffered_byte(&mut self, byte: u8) -> bool {
        self.output.is_some_and(|output| output.append(iter::once(byte)))
    }

    pub fn write_byte(&mut self, byte: u8) -> Result<(), Stop> {
        self.io.write(&[byte])
    }

    /// Reads as many elements as `text` has, and stores them unless it is `ignored`.
    pub fn read_tape(&mut self, text: &mut Array, tape: Tape, ignored: bool) -> Result<(), Stop> {
        if tape == Tape::Library {
            for index in 0..text.length() {
                text.set(index, self.byte_or_end()?);
            }
            return Ok(());
        }
        if tape == Tape::Lookahead {
            text.set(0, self.peek_byte_or_end()?);
            return Ok(());
        }
        if ignored {
            for _ in 0..text.length() {
                self.read_element()?;
            }
            return Ok(());
        }
        match text.element_bytes() {
            2 => self.read_elements::<2>(text.bytes_mut().as_chunks_mut().0),
            4 => self.read_elements::<4>(text.bytes_mut().as_chunks_mut().0),
            _ => self.read_elements::<8>(text.bytes_mut().as_chunks_mut().0),
        }
    }

    /// The element for a byte of text is its distance from the byte before.
    pub fn read_element(&mut self) -> Result<u64, Stop> {
        let Some(byte) = self.read_byte()? else { return Ok(END_OF_TEXT) };
        Ok(byte.wrapping_sub(mem::replace(&mut self.input.last_byte, byte)).into())
    }

    fn read_elements<const N: usize>(&mut self, mut places: &mut [[u8; N]]) -> Result<(), Stop> {
        let store = |place: &mut [u8; N], element: u64| {
            place.copy_from_slice(&element.to_le_bytes()[..N]);
        };
        // One element, for which input may be awaited, and then all that are at hand.
        while let [first, rest @ ..] = places {
            store(first, self.read_element()?);
            let at_hand = self.input.at_hand();
            let count = at_hand.len().min(rest.len());
            let mut previous = self.input.last_byte;
            for (place, &byte) in rest.iter_mut().zip(at_hand) {
                store(place, byte.wrapping_sub(previous).into());
                previous = byte;
            }
            self.input.last_byte = previous;
            self.input.skip(count);
            places = &mut rest[count..];
        }
        Ok(())
    }

    /// Writes one element if that only takes appending a byte to the buffer, and says whether so.
    #[inline]
    pub fn write_buffered_element(&mut self, element: u64) -> bool {
        let position = self.tape_position_out.wrapping_sub(element as u8);
        // Position 0 is NUL, which one dialect skips.
        if position != 0 && self.write_buffered_byte(TAPE[usize::from(position)]) {
            self.tape_position_out = position;
            return true;
        }
        false
    }

    pub fn write_tape(&mut self, text: &Array, tape: Tape) -> Result<(), Stop> {
        if tape == Tape::Library {
            for index in 0..text.length() {
                self.write_byte((text.get(index) as u8).wrapping_neg().reverse_bits())?;
            }
            return Ok(());
        }
        let skip_nul = tape == Tape::ProgramWithoutNul;
        match text.element_bytes() {
            2 => self.write_elements::<2>(text.bytes().as_chunks().0, skip_nul),
            4 => self.write_elements::<4>(text.bytes().as_chunks().0, skip_nul),
            _ => self.write_elements::<8>(text.bytes().as_chunks().0, skip_nul),
        }
    }

    fn write_elements<const N: usize>(
        &mut self,
        elements: &[[u8; N]],
        skip_nul: bool,
    ) -> Result<(), Stop> {
        const BATCH: usize = 4096;
        for batch in elements.chunks(BATCH) {
            self.scratch.resize(batch.len(), 0);
            let mut position = self.tape_position_out;
            for (byte, element) in self.scratch.iter_mut().zip(batch) {
                // The tape has 256 positions, so only the lowest byte counts.
                position = position.wrapping_sub(element[0]);
                *byte = TAPE[usize::from(position)];
            }
            self.tape_position_out = position;
            if skip_nul && self.scratch.contains(&0) {
                self.scratch.retain(|&byte| byte != 0);
            }
            self.io.write(&self.scratch)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Io, Machine, Settings, Stop, Tape, Variable, VariableKind};
    use alloc::vec;
    use alloc::vec::Vec;
    use core::slice::Chunks;

    struct Pieces<'a>(Chunks<'a, u8>);

    impl Io for Pieces<'_> {
        fn read(&mut self, buffer: &mut Vec<u8>) -> Result<(), Stop> {
            buffer.extend(self.0.next().unwrap_or_default());
            Ok(())
        }

        fn write(&mut self, _: &[u8]) -> Result<(), Stop> {
            unreachable!("the test only reads")
        }
    }

    #[test]
    fn input_is_the_same_however_it_arrives() {
        let input = b"ONE TWO\n34\r\nACFJO5\x006\n7\rPQ";
        for kind in VariableKind::ALL.into_iter().filter(|kind| kind.is_array()) {
            for piece in 1..=input.len() {
                let names = vec![Variable { kind, number: 1 }];
                let io = Pieces(input.chunks(piece));
                let mut machine = Machine::new(names, io, Settings::with_seed(0));
                machine.add_extent(5).unwrap();
                machine.dimension(0, false).unwrap();
                for (numbers, text) in
                    [([12, 34], [65, 2, 3, 4, 5]), ([56, 7], [1, 1, 256, 256, 256])]
                {
                    assert_eq!([(); 2].map(|()| machine.read_number(16).unwrap()), numbers);
                    machine.read_text(0, Tape::Program, false).unwrap();
                    assert_eq!([0, 1, 2, 3, 4].map(|at| machine.array(0).unwrap().get(at)), text);
                }
            }
        }
    }
}
