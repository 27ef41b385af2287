//! Bitwise operations on words of 16, 32 or 64 bits, as each dialect spells them.
//!
//! Every function takes and gives operands: text that needs no further grouping. Each operation is
//! also a place for a mistake, which turns the shape around it into a near miss.

use super::Generator;

const ODD_BITS: &str = "'#65535$#0'";
const EVEN_BITS: &str = "'#0$#65535'";

pub(super) fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// 1 if `operand` is not 0, or else 0.
pub(super) fn nonzero(operand: &str) -> String {
    format!("''{operand}~{operand}'~#1'")
}

impl Generator {
    /// Whether this is the place for the mistake that was planned, if one was.
    pub(super) fn mistakes(&mut self) -> bool {
        let is_here = self.places_before_mistake == Some(0);
        self.places_before_mistake =
            self.places_before_mistake.and_then(|count| count.checked_sub(1));
        is_here
    }

    /// A variable that nothing else uses.
    pub(super) fn new_variable(&mut self, width: u32) -> String {
        self.variables += 1;
        let sigil = match width {
            16 => ".",
            32 => ":",
            _ => "::",
        };
        format!("{sigil}{}", 100 + self.variables)
    }

    pub(super) fn literal(&self, width: u32, value: u64) -> String {
        match width {
            16 => format!("#{value}"),
            32 if self.is_schrodie => format!("##{value}"),
            32 => {
                let half = |first: u32| -> u64 {
                    (0..16).map(|bit| (value >> (2 * bit + first) & 1) << bit).sum()
                };
                format!("'#{}$#{}'", half(1), half(0))
            }
            _ => format!("####{value}"),
        }
    }

    /// A literal that a mistake changes by one bit, most often at an end.
    pub(super) fn mask(&mut self, width: u32, mut value: u64) -> String {
        if self.mistakes() {
            let anywhere = self.random.u32(..width);
            value ^= 1 << self.pick(&[0, width - 2, width - 1, anywhere]);
        }
        self.literal(width, value)
    }

    /// A classic mingle takes 16 bits, so a wider word is handled as its odd and its even bits.
    fn needs_halves(&mut self, width: u32) -> bool {
        width == 32 && (!self.is_schrodie || self.one_in(5))
    }

    /// `operator` is `&`, `V` or `?`.
    pub(super) fn bitwise(&mut self, width: u32, operator: &str, a: &str, b: &str) -> String {
        if self.needs_halves(width) {
            let [odd, even] = [ODD_BITS, EVEN_BITS].map(|half| {
                self.bitwise(16, operator, &format!("'{a}~{half}'"), &format!("'{b}~{half}'"))
            });
            return format!("'{odd}${even}'");
        }
        let operator = if self.mistakes() { self.pick(&["&", "V", "?"]) } else { operator };
        let a = if self.mistakes() { self.scalar_of(width) } else { a.into() };
        let mask = self.mask(width, ones(width));
        let mingled = if self.random.bool() { format!("{a}${b}") } else { format!("{b}${a}") };
        format!("''{operator}{mingled}'~'#0${mask}''")
    }

    /// `variable` must have this width, since `-` works at its operand's.
    pub(super) fn complement(&mut self, width: u32, variable: &str) -> String {
        if self.is_schrodie && self.random.bool() {
            return format!("'-{variable}'");
        }
        let all = self.mask(width, ones(width));
        self.bitwise(width, "?", variable, &all)
    }

    pub(super) fn doubled(&mut self, width: u32, operand: &str) -> String {
        if self.needs_halves(width) {
            let even = self.doubled(16, &format!("'{operand}~{ODD_BITS}'"));
            return format!("''{operand}~{EVEN_BITS}'${even}'");
        }
        let kept = self.mask(width, ones(width) >> 1);
        let filler = self.mask(16, 0);
        format!("''{operand}${filler}'~'{kept}$#1''")
    }

    pub(super) fn halved(&mut self, width: u32, operand: &str) -> String {
        format!("'{operand}~{}'", self.mask(width, ones(width) - 1))
    }

    pub(super) fn top_bit(&mut self, width: u32, operand: &str) -> String {
        format!("'{operand}~{}'", self.mask(width, 1 << (width - 1)))
    }

    /// Sets `variable` to a constant, or to a value that the compiler cannot know.
    pub(super) fn load(&mut self, width: u32, variable: &str) {
        let value = match self.random.u32(..8) {
            0 | 1 => {
                let any = self.random.u64(..);
                let top = 1 << (width - 1);
                let value = self.pick(&[0, 1, 1, 2, 10, top - 1, top, u64::MAX, any, any]);
                self.literal(width, value & ones(width))
            }
            2 => self.scalar_of(width),
            3 => format!("{}~#{}", self.scalar(), self.pick(&[1, 15, 255, 65535])),
            spelling => {
                self.put(format!("WRITE IN {variable}"));
                match (spelling, width) {
                    // The input has many small numbers, so this makes for long carries.
                    (4, _) => self.complement(width, variable),
                    (5 | 6, 32) => format!("'{variable}~#65535'$.2"),
                    (5 | 6, 64) => format!("''{variable}~#65535'$.2'$:2"),
                    _ => return,
                }
            }
        };
        self.assign(variable, &value);
    }

    pub(super) fn assign(&mut self, place: &str, value: &str) {
        self.put(format!("{place} <- {value}"));
    }
}
