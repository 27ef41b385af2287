//! Spellings that become one instruction: rotations, and a computed `ABSTAIN` that is an `if`.

use super::Generator;
use super::word::ones;

impl Generator {
    /// Joins a word's low bits to its high ones. A mistake in a mask makes that a near miss.
    pub(super) fn rotation(&mut self) {
        let width = if self.is_schrodie && self.random.bool() { 64 } else { 32 };
        let [word, high, low] = [(); 3].map(|()| self.new_variable(width));
        self.load(width, &word);
        self.places_before_mistake = self.one_in(3).then(|| self.random.u32(..4));
        let count = self.random.u32(1..width);
        let kept = self.mask(width, ones(width) << count & ones(width));
        self.assign(&low, &format!("{word}~{kept}"));
        let (sigil, routine) = if width == 64 { ("::", "TIMES64") } else { (":", "1549") };
        let factor = self.mask(width, 1 << (width - count));
        self.put(format!("{sigil}1 <- {word}"));
        self.put(format!("{sigil}2 <- {factor}"));
        self.call(routine);
        self.put(format!("{high} <- {sigil}3"));
        if self.one_in(3) {
            self.library_sum(width, &word, &high, &low);
        } else {
            let operator = self.pick(&["V", "?"]);
            let joined = self.bitwise(width, operator, &high, &low);
            self.assign(&word, &joined);
        }
        self.places_before_mistake = None;
        let shown = self.pick(&[u64::MAX, u64::MAX, 0xFFFF_FFFF, 0xFFFF_0000, 0x8000_0001]);
        self.put(format!("READ OUT {word}~{}", self.literal(width, shown & ones(width))));
    }

    /// A count above 1 outlasts the `REINSTATE`.
    pub(super) fn abstention_as_if(&mut self) {
        let label = self.new_label();
        let amount = self.new_variable(16);
        self.put(format!("WRITE IN {amount}"));
        let bits = self.pick(&[1, 1, 2, 4, 3]);
        self.put(format!("ABSTAIN {amount}~#{bits} FROM ({label})"));
        self.put_at(label, format!(".7 <- '?.7${amount}'~'#0$#65535'"));
        self.put_dressed(format!("REINSTATE ({label})"));
        self.put("READ OUT .7");
    }
}
