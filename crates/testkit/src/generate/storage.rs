//! Shapes that work on memory: tables, text, stashes, and more variables than there are registers.

use super::Generator;
use super::control::When;
use super::word::{nonzero, ones};

impl Generator {
    /// A run of constant stores to one or two arrays, which are then read.
    pub(super) fn constant_stores(&mut self) {
        let length = self.pick(&[3, 8, 9, 17, 40]);
        self.table(length);
    }

    pub(super) fn table(&mut self, length: u32) {
        let (sigil, width) = match self.width() {
            16 => (",", 16),
            32 => (";", 32),
            _ => (";;", 64),
        };
        let array = format!("{sigil}{}", self.random.u8(7..9));
        let columns = self.one_in(4).then(|| self.random.u32(1..4));
        let subscripts = |position: u32| match columns {
            Some(columns) => format!("#{} #{}", position / columns + 1, position % columns + 1),
            None => format!("#{}", position + 1),
        };
        match columns {
            Some(columns) => {
                self.put(format!("{array} <- #{} BY #{columns}", length.div_ceil(columns)));
            }
            // A size that the compiler cannot know, and that may be too small.
            None if self.one_in(4) => {
                self.put(format!("{array} <- '?#{length}$'.1~#1''~'#0$#65535'"));
            }
            None => self.put(format!("{array} <- #{length}")),
        }

        let mut positions: Vec<u32> = (0..length).collect();
        match self.random.u32(..8) {
            0 => positions.reverse(),
            1 => self.random.shuffle(&mut positions),
            2 => positions.fill_with(|| self.random.u32(..length)),
            3 => positions.retain(|_| !self.one_in(5)),
            _ => {}
        }
        if self.one_in(8) {
            self.only(When::Set("'.2~#1'"), |this| this.put(format!("IGNORE {array}")));
        }
        let is_interleaved = self.one_in(6);
        for position in positions {
            let element = format!("{array} SUB {}", subscripts(position));
            let bits = self.random.u64(..) & ones(width);
            let value = self.literal(width, bits);
            // About half of the runs have something odd in them.
            match self.random.u32(..16 * length) {
                0 => self.put(format!("{array} SUB {} <- {value}", subscripts(length + 3))),
                1 => self.put(format!("{array} SUB #0 <- {value}")),
                2 => self.put(format!("{element} <- #256$#0")),
                3 => self.put(format!("{array} SUB #1 #1 #1 <- {value}")),
                4 | 5 => self.put(format!("{element} <- .1")),
                6 | 7 => self.put(format!("READ OUT {element}")),
                8 => self.put(format!("{element} <- {array} SUB {}", subscripts(0))),
                9 => self.put(format!("%50 {element} <- {value}")),
                10 | 11 => self.put_dressed(format!("{element} <- {value}")),
                _ => self.assign(&element, &value),
            }
            if is_interleaved {
                self.put(format!(",1 SUB #{} <- #{position}", position % 3 + 1));
            }
        }

        // Text shows the low byte of every element, in one write.
        if columns.is_none() {
            self.put(format!("READ OUT {array}"));
        }
        for _ in 0..3 {
            let position = self.random.u32(..length);
            self.put(format!("READ OUT {array} SUB {}", subscripts(position)));
        }
        // The next run must not find this store in its data.
        self.put(format!("{array} SUB {} <- .2", subscripts(0)));
        self.put(format!("REMEMBER {array}"));
    }

    /// Copies text a character at a time, or a few.
    pub(super) fn text(&mut self) {
        let array = self.pick(&[",9", ",9", ";9"]);
        let length = self.pick(&[1, 1, 1, 1, 2, 3]);
        self.put(format!("{array} <- #{length}"));
        if self.one_in(8) {
            // This leaves little of the input, or nothing.
            let skipped = self.random.u32(500..700);
            self.put(format!(",10 <- #{skipped}"));
            self.put("WRITE IN ,10");
        }
        let count = self.random.u32(2..7);
        self.times(count, |this| {
            this.put_dressed(format!("WRITE IN {array}"));
            match this.random.u32(..12) {
                0 => this.put(format!("READ OUT {array} SUB #1")),
                1 => this.put(format!("{array} <- '.1~#1'$#1")),
                2 => this.put_dressed(format!("IGNORE {array}")),
                3 => this.put(format!("%10 {array} <- #1 BY #1")),
                4 | 5 => this.put(format!("{array} SUB #1 <- .1")),
                6 => this.put(format!("{array} SUB #1 <- #0")),
                7..=9 => this.library_sum(
                    16,
                    &format!("{array} SUB #1"),
                    ".3",
                    &format!("{array} SUB #1"),
                ),
                _ => {}
            }
            this.put_dressed(format!("READ OUT {array}"));
        });
    }

    /// Shuffles eight adjacent bits a few times, as printing a character does. In a near miss, a
    /// ninth bit or another variable reaches the result.
    pub(super) fn byte_functions(&mut self) {
        // The larger count is more than the optimizer makes tables for.
        for _ in 0..self.pick(&[1, 1, 2, 10]) {
            let [input, byte] = [(); 2].map(|()| self.new_variable(16));
            self.put(format!("WRITE IN {input}"));
            let bits =
                self.pick(&[0xff, 0xff, 0xff, 0x7f, 0x1ff, 0x17f]) << self.pick(&[0, 0, 1, 7]);
            self.put(format!("{byte} <- {input}~#{bits}"));
            for _ in 0..self.random.u32(2..5) {
                let half = self.pick(&[0x0f, 0xf0, 0x33, 0x55, 0x69, 0x17]);
                let other_half = 0x1ff ^ half;
                self.put(format!("{byte} <- '{byte}~#{half}'$'{byte}~#{other_half}'"));
                match self.random.u32(..12) {
                    0 => self.put(format!("{byte} <- '?{byte}$.1'~#21845")),
                    1 => self.library_sum(16, &byte, &byte, "#77"),
                    2 => self.stir(".7", &byte),
                    _ => {}
                }
            }
            self.put(format!("READ OUT {byte}"));
        }
    }

    /// A subroutine that stashes and calls itself, to about the depth of the NEXT stack.
    pub(super) fn recursion(&mut self) {
        let [depth, kept] = [(); 2].map(|()| self.new_variable(16));
        let calls_twice = self.one_in(3);
        let mut stashed = format!("{depth} + {kept}");
        if self.random.bool() {
            stashed += &format!(" + {}", self.variable_list());
        }
        let stashes_at_entry = self.one_in(3);
        let routine = self.subroutine(|this, itself| {
            if stashes_at_entry {
                this.put(format!("STASH {kept} + {kept}"));
            }
            this.only(When::Set(&nonzero(&depth)), |this| {
                this.library_sum(16, &depth, &depth, "#65535");
                for _ in 0..=u32::from(calls_twice) {
                    this.put(format!("STASH {stashed}"));
                    this.put(format!("{kept} <- '?{kept}${depth}'~'#0$#65535'"));
                    this.call(itself);
                    if this.one_in(8) {
                        this.put_dressed(format!("RETRIEVE {stashed}"));
                    } else {
                        this.put(format!("RETRIEVE {stashed}"));
                    }
                    this.put(format!(".7 <- '?\"'.7$#0'~'#32767$#1'\"${kept}'~'#0$#65535'"));
                }
            });
            if stashes_at_entry {
                this.put(format!("RETRIEVE {kept} + {kept}"));
            }
        });
        let levels = match self.random.u32(..3) {
            _ if calls_twice => self.random.u32(1..7),
            0 => self.random.u32(1..20),
            _ => self.next_limit.saturating_sub(self.random.u32(1..7)),
        };
        self.put(format!("{depth} <- '?#{levels}$'.1~#1''~'#0$#65535'"));
        self.assign(&kept, ".2");
        self.call(routine);
        self.put(format!("READ OUT .7 + {kept}"));
    }

    /// Stashes a scalar until that is charged to the program's memory, which may then run out.
    pub(super) fn growing_stash(&mut self) {
        self.memory_limit = self.random.u64(300..9000);
        let stashed = self.scalar_of(16);
        self.times(16, |this| {
            for _ in 0..this.random.u32(4..12) {
                this.put(format!("STASH {stashed} + .7"));
            }
            this.put("RETRIEVE .7");
        });
    }

    /// A loop in which 40 or more variables are live.
    pub(super) fn crowded_loop(&mut self) {
        let count = self.random.usize(40..56);
        let variables: Vec<String> = (0..count).map(|_| self.new_variable(16)).collect();
        self.put(format!("WRITE IN {}", variables[..3].join(" + ")));
        self.times(3, |this| {
            for (position, variable) in variables.iter().enumerate() {
                let previous = &variables[(position + count - 1) % count];
                match this.random.u32(..40) {
                    0 => this.simple_statement(),
                    1 => this.library_sum(16, variable, variable, previous),
                    2 => this.only(When::Set(&format!("'{previous}~#1'")), |this| {
                        this.assign(variable, previous);
                    }),
                    3 => this.times(2, |this| this.stir(variable, previous)),
                    _ => this.stir(variable, previous),
                }
            }
        });
        self.print_digest(&variables);
    }

    pub(super) fn stir(&mut self, variable: &str, other: &str) {
        self.put(format!("{variable} <- '?{variable}${other}'~'#0$#65535'"));
    }

    /// Prints one number that depends on all the variables, since writes are rationed.
    pub(super) fn print_digest(&mut self, variables: &[String]) {
        for group in variables.chunks(8) {
            for variable in group {
                self.stir(".7", variable);
            }
            self.put(".7 <- .?7");
        }
        self.put("READ OUT .7");
    }
}
