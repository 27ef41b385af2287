//! Following what an overloaded scalar stands for. The checker has spelled out the rest.

use crate::step::trap;
use crate::{Interpreter, Interruption};
use schrodie_check::{Access, Data};
use schrodie_desugar::MAX_MEANING_DEPTH;
use schrodie_runtime::TrapKind;

impl Interpreter<'_> {
    pub(crate) fn follow(
        &mut self,
        overloaded: usize,
        number: u64,
        access: Access,
        otherwise: &Data,
    ) -> Result<(), Interruption> {
        if number == 0 || self.following.contains(&(overloaded, number, access)) {
            return self.execute(otherwise);
        }
        if self.following.len() == MAX_MEANING_DEPTH as usize {
            return trap(TrapKind::OverloadedTooDeep, MAX_MEANING_DEPTH.into());
        }
        self.following.push((overloaded, number, access));
        let result =
            self.execute(self.program.meanings[overloaded][number as usize - 1].steps(access));
        self.following.pop();
        result
    }
}
