//! The data that a compiled program carries beside its code, and its encoding.
//!
//! Only the [`Header`] and the [`Constants`] are read at start-up. The [`FaultTables`] are decoded
//! when a fault occurs.

use alloc::string::String;
use alloc::vec::Vec;
use schrodie_runtime::{Location, Trap, TrapKind, Variable, VariableKind};

pub struct Header {
    /// The words of state that the code uses.
    pub slot_count: u32,
    /// The most frames that the NEXT stack can hold.
    pub frame_capacity: u32,
    pub frame_words: u32,
    pub variables: Vec<Variable>,
}

pub struct Constants<'a> {
    /// The lookup tables, end to end.
    pub lookups: Vec<u64>,
    /// Each is from [`crate::store_table::encode`].
    pub store_tables: Vec<&'a [u8]>,
}

/// A NEXT entry, linked to the older entry beneath it.
#[derive(Clone, Copy)]
pub struct Call {
    /// `None` for a call inside the bundled library.
    pub location: Option<u32>,
    pub older: Option<u32>,
}

/// A place in the code that can fail.
#[derive(Clone, Copy)]
pub struct TrapSite {
    pub trap: Trap,
    /// `None` inside the bundled library.
    pub location: Option<u32>,
    /// The newest of the NEXT entries that the optimizer keeps off the stack here.
    pub calls: Option<u32>,
}

#[derive(Default)]
pub struct FaultTables {
    pub locations: Vec<Location>,
    pub calls: Vec<Call>,
    /// For each frame id, the newest of the calls that the frame stands for.
    pub frames: Vec<u32>,
    pub sites: Vec<TrapSite>,
    /// The location of each place where a thread can go on.
    pub places: Vec<Option<u32>>,
}

impl FaultTables {
    /// The locations of the NEXT entries, oldest first, when `site` fails above `frames`.
    pub(crate) fn stack(&self, frames: &[u64], site: TrapSite) -> Vec<u32> {
        let chains = frames.iter().map(|&id| self.frames[id as usize]).chain(site.calls);
        let mut stack = Vec::new();
        for newest in chains.rev() {
            let call = |index: u32| self.calls[index as usize];
            let chain = core::iter::successors(Some(call(newest)), |c| c.older.map(call));
            stack.extend(chain.filter_map(|call| call.location));
        }
        stack.reverse();
        stack
    }
}

pub fn encode(header: &Header, constants: &Constants, tables: &FaultTables) -> Vec<u8> {
    let mut out = Writer(Vec::new());
    out.numbers([header.slot_count, header.frame_capacity, header.frame_words]);
    out.list(&header.variables, |out, name| out.numbers([name.kind as u32, name.number.into()]));
    let lookups: Vec<u8> = constants.lookups.iter().flat_map(|word| word.to_le_bytes()).collect();
    out.bytes(&lookups);
    out.list(&constants.store_tables, |out, table| out.bytes(table));
    let mut file = "";
    out.list(&tables.locations, |out, at| {
        // An empty name repeats the one before it.
        out.text(if at.file == file { "" } else { &at.file });
        file = &at.file;
        out.numbers([at.line, at.column, at.has_plain_recursion.into()]);
        out.text(&at.text);
        out.text(&at.defect);
        out.text(&at.names);
    });
    let optional = |index: Option<u32>| index.map_or(0, |index| index + 1);
    out.list(&tables.calls, |out, call| out.numbers([call.location, call.older].map(optional)));
    out.list(&tables.frames, |out, &call| out.numbers([call]));
    out.list(&tables.sites, |out, &TrapSite { trap, location, calls }| {
        out.numbers([trap.kind as u32, trap.variable, trap.rank, trap.axis]);
        out.numbers([location, calls].map(optional));
    });
    out.list(&tables.places, |out, &location| out.numbers([optional(location)]));
    out.0
}

pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    /// Writes LEB128.
    pub fn numbers<const N: usize>(&mut self, numbers: [u32; N]) {
        for mut number in numbers {
            while number >= 0x80 {
                self.0.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.0.push(number as u8);
        }
    }

    fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.numbers([bytes.len() as u32]);
        self.0.extend(bytes);
    }

    pub fn list<'a, T>(&mut self, items: &'a [T], mut write: impl FnMut(&mut Self, &'a T)) {
        self.numbers([items.len() as u32]);
        for item in items {
            write(self, item);
        }
    }
}

/// Reads what [`encode`] wrote: first the header, then the constants, then the tables.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn header(&mut self) -> Header {
        Header {
            slot_count: self.number(),
            frame_capacity: self.number(),
            frame_words: self.number(),
            variables: self.list(|this| Variable {
                kind: VariableKind::ALL[this.number() as usize],
                number: this.number() as u16,
            }),
        }
    }

    pub fn constants(&mut self) -> Constants<'a> {
        let (words, _) = self.bytes().as_chunks();
        Constants {
            lookups: words.iter().copied().map(u64::from_le_bytes).collect(),
            store_tables: self.list(Self::bytes),
        }
    }

    pub fn tables(&mut self) -> FaultTables {
        let mut file = String::new();
        FaultTables {
            locations: self.list(|this| {
                if let name @ [_, ..] = this.bytes() {
                    file = String::from_utf8_lossy(name).into();
                }
                Location {
                    file: file.clone(),
                    line: this.number(),
                    column: this.number(),
                    has_plain_recursion: this.number() == 1,
                    text: String::from_utf8_lossy(this.bytes()).into(),
                    defect: String::from_utf8_lossy(this.bytes()).into(),
                    names: String::from_utf8_lossy(this.bytes()).into(),
                }
            }),
            calls: self.list(|this| Call { location: this.optional(), older: this.optional() }),
            frames: self.list(Self::number),
            sites: self.list(|this| TrapSite {
                trap: Trap {
                    kind: TrapKind::ALL[this.number() as usize],
                    variable: this.number(),
                    rank: this.number(),
                    axis: this.number(),
                },
                location: this.optional(),
                calls: this.optional(),
            }),
            places: self.list(Self::optional),
        }
    }

    fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    #[inline]
    pub fn number(&mut self) -> u32 {
        if let [small @ ..0x80, rest @ ..] = self.0 {
            self.0 = rest;
            return (*small).into();
        }
        self.long_number()
    }

    // Out of line, or every executable would carry a copy for each field that it reads.
    #[inline(never)]
    fn long_number(&mut self) -> u32 {
        let length = self.0.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
        self.take(length).iter().rfold(0, |number, &byte| number << 7 | u32::from(byte & 0x7F))
    }

    fn optional(&mut self) -> Option<u32> {
        self.number().checked_sub(1)
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.number();
        self.take(length as usize)
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| read(self)).collect()
    }
}
