//! Offering a finished statement to the `COME FROM`s and `NEXT FROM`s.

use super::Translator;
use super::abstention::both;
use crate::code::Role;
use crate::expr::{Check, Expr};
use rustc_hash::FxHashSet;
use schrodie_check::{Control, Op, StatementId, Trigger};
use schrodie_ir::BinaryOp;

impl Translator<'_> {
    /// Tests the sites, and fails if two fire. Gives each that `may_take` control, with the
    /// condition on which it does.
    pub(super) fn offer(
        &mut self,
        id: StatementId,
        may_take: impl Fn(StatementId) -> bool,
    ) -> Vec<(StatementId, Expr)> {
        let program = self.program;
        let mut takers = Vec::new();
        for site in program.static_come_froms_of(id).chain(program.dynamic_come_froms_of(id)) {
            self.size_left = self.size_left.saturating_sub(1);
            // Its label is evaluated even if it cannot match, since that may fail.
            let matches = self.matches(site, id);
            let statement = &program.statements[site];
            let is_toggled = statement.toggle.is_some() && statement.is_static_come_from();
            if may_take(site) {
                let mut takes = both(matches, self.runs(site));
                let is_fleeting = takes.any(&|part| {
                    part.var().is_some_and(|it| self.code.variables.all[it].role == Role::Temporary)
                });
                if is_toggled || is_fleeting || !takes.is_pure() {
                    let flag = self.variable(Role::Scratch("comes", takers.len()), 1);
                    self.assign(flag, takes);
                    takes = flag.into();
                }
                takers.push((site, takes));
            }
            if is_toggled {
                self.toggle(site);
            }
        }
        if !are_exclusive(&takers) {
            let mut fired = Expr::from(0);
            for (_, takes) in &takers {
                fired = self.temporary(fired.binary(BinaryOp::Add, takes.clone()));
            }
            self.check(fired, Check::CLASH);
        }
        takers
    }

    fn matches(&mut self, site: StatementId, id: StatementId) -> Expr {
        let statements = &self.program.statements;
        match (&statements[site].op, statements[id].label) {
            (
                Op::Control(Control::ComeFrom { trigger: Trigger::Computed(label), .. }),
                Some(own),
            ) => {
                let is_own = self.count(label).binary(BinaryOp::Eq, own.0);
                self.algebra.simplify(&is_own, &|part| self.code.variables.facts_of(part))
            }
            _ => 1.into(),
        }
    }
}

/// Whether the conditions all compare one thing, each with a different constant.
fn are_exclusive(takers: &[(StatementId, Expr)]) -> bool {
    let mut subject = None;
    let mut constants = FxHashSet::default();
    takers.len() < 2
        || takers.iter().all(|(_, takes)| {
            takes.with_constant(BinaryOp::Eq).is_some_and(|(compared, constant)| {
                *subject.get_or_insert(compared) == compared && constants.insert(constant)
            })
        })
}
