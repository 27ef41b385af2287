//! Which statements may be skipped.

use crate::{Control, Op, Program, StatementId, Target};
use rustc_hash::FxHashSet;
use schrodie_syntax::Gerund;

/// Everything that some `ABSTAIN` names.
#[derive(Default)]
pub struct Abstentions {
    statements: FxHashSet<StatementId>,
    gerunds: FxHashSet<Gerund>,
}

impl Abstentions {
    pub fn of(program: &Program) -> Self {
        let mut named = Self::default();
        for id in program.user_statements() {
            if let Op::Control(Control::Abstain(_, target)) = &program.statements[id].op {
                match target {
                    Target::Statement(single) => named.statements.extend([single]),
                    Target::Gerunds(gerunds) => named.gerunds.extend(gerunds),
                }
            }
        }
        named
    }

    pub fn names_gerunds(&self) -> bool {
        !self.gerunds.is_empty()
    }

    /// Whether the statement runs each time that it is reached.
    pub fn always_runs(&self, program: &Program, id: StatementId) -> bool {
        let statement = &program.statements[id];
        !statement.starts_abstained
            && statement.toggle.is_none()
            && statement.chance.is_none()
            && statement.thorn.is_none()
            && !self.statements.contains(&id)
            && !statement.gerund.is_some_and(|gerund| self.gerunds.contains(&gerund))
    }
}
