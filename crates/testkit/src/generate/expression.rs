//! Random expressions: arbitrary ones, and the idioms that the optimizer looks for, with mistakes.

use super::Generator;

impl Generator {
    pub(super) fn width(&mut self) -> u32 {
        self.pick(&[16, 16, 32, if self.is_schrodie { 64 } else { 16 }])
    }

    pub(super) fn scalar_of(&mut self, width: u32) -> String {
        match width {
            16 => format!(".{}", self.random.u8(1..6)),
            32 => format!(":{}", self.random.u8(1..4)),
            _ => format!("::{}", self.random.u8(1..4)),
        }
    }

    pub(super) fn scalar(&mut self) -> String {
        let width = self.width();
        self.scalar_of(width)
    }

    fn subscript(&mut self) -> String {
        match self.random.u32(..3) {
            _ if self.is_wild() => self.scalar(),
            0 => format!("#{}", self.random.u8(1..4)),
            // 1 or 3. It starts with ears, which cannot close the element's own sparks.
            _ => format!("\"'{}~#{}'$#1\"", self.scalar(), 1 << self.random.u8(..4)),
        }
    }

    fn element(&mut self) -> (String, u32) {
        let first = self.subscript();
        match self.random.u32(..4) {
            0 => (format!(",2 SUB {first} {}", self.subscript()), 16),
            1 => (format!(";1 SUB {first}"), 32),
            2 if self.is_schrodie => (format!(";;1 SUB {first}"), 64),
            _ => (format!(",1 SUB {first}"), 16),
        }
    }

    pub(super) fn place(&mut self) -> (String, u32) {
        let width = self.width();
        if self.one_in(4) { self.element() } else { (self.scalar_of(width), width) }
    }

    fn constant(&mut self) -> String {
        let bits = match self.random.u32(..6) {
            0 => self.random.u64(..4),
            1 => 1 << self.random.u32(..64),
            2 => u64::MAX << self.random.u32(..16),
            3 => 0x5555_5555_5555_5555 << self.random.u32(..2),
            _ => self.random.u64(..) >> self.pick(&[0, 56, 60]),
        };
        match self.width() {
            16 => format!("#{}", bits as u16),
            32 if !self.is_schrodie => format!("'#{}$#{}'", (bits >> 16) as u16, bits as u16),
            32 => format!("##{}", bits as u32),
            _ => format!("####{bits}"),
        }
    }

    fn unary(&mut self) -> &'static str {
        let count = if self.is_schrodie { 5 } else { 3 };
        self.pick(&["&", "V", "?", "-", "|"][..count])
    }

    /// An operand that may be mingled.
    fn narrow(&mut self, depth: u32) -> String {
        let width = if self.is_schrodie { self.width() } else { 16 };
        format!("'{}'", self.masked(depth, width))
    }

    pub(super) fn masked(&mut self, depth: u32, width: u32) -> String {
        if depth == 0 || self.one_in(3) {
            return self.scalar_of(width);
        }
        let all = match width {
            16 => self.pick(&["#65535", "'#0$#65535'", "'#65535$#0'"]),
            32 => "'#65535$#65535'",
            _ => self.pick(&["VOID", "'#0$VOID'", "'VOID$#0'"]),
        };
        format!("'{}'~{all}", self.expression(depth - 1))
    }

    /// An expression whose value fits in `width` bits, unless the program is being reckless.
    pub(super) fn fitting(&mut self, width: u32) -> String {
        if self.is_wild() { self.expression(3) } else { self.masked(4, width) }
    }

    pub(super) fn expression(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 14 }) {
            0 | 1 => self.scalar(),
            2 => self.constant(),
            3 if self.has_boxes && self.one_in(4) => format!("[]{}", self.random.u8(1..4)),
            3 => format!("'{}'", self.element().0),
            4 => format!("'{}{}'", self.unary(), self.expression(inner)),
            5 if self.is_wild() => format!("{}${}", self.scalar(), self.scalar()),
            5 | 6 => format!("{}${}", self.narrow(inner), self.narrow(inner)),
            7 | 8 => format!("'{}{}${}'", self.unary(), self.narrow(inner), self.narrow(inner)),
            9 => format!("'{}'~{}", self.expression(inner), self.constant()),
            10 if self.is_wild() => {
                format!("'{}'~'{}'", self.expression(inner), self.expression(inner))
            }
            10 => format!("'{}'~{}", self.expression(inner), self.narrow(inner)),
            11 => self.one_or_two(),
            12 => {
                let (counted, picked) = (self.scalar(), self.constant());
                let from = if self.one_in(3) { self.constant() } else { counted.clone() };
                format!("'{}{from}~{counted}'~{picked}", self.unary())
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.scalar_of(16));
                let mask =
                    if self.random.bool() { format!("\"'?{a}${b}'~'#0$#65535'\"") } else { b };
                let flip = self.pick(&["#32768", "#32768", "#0", "#1"]);
                format!("'{a}~{mask}'~'\"?'?{mask}~{mask}'${flip}\"~\"#0$#65535\"'")
            }
        }
    }

    pub(super) fn one_or_two(&mut self) -> String {
        let (operand, base) = (self.scalar(), self.random.u8(1..3));
        match self.random.u32(..3) {
            0 => format!("\"?'\"{operand}~{operand}\"~#1'$#{base}\"~#3"),
            _ => format!("\"?'{operand}~#{}'$#{base}\"~#3", 1 << self.random.u8(..5)),
        }
    }

    pub(super) fn small_count(&mut self) -> String {
        match self.random.u32(..8) {
            0 => format!("{}~#{}", self.scalar(), self.random.u8(1..8)),
            1 => self.one_or_two(),
            2 => self.scalar(),
            _ => format!("#{}", self.pick(&[0, 1, 1, 1, 2, 2, 3, 20])),
        }
    }
}
