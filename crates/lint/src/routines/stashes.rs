//! Ways of returning that leave a stash deeper or shallower than it was.
//!
//! A routine may be there to push or to pop. So with no contract, it must show that it meant to
//! put things back, and no other routine may make up the difference.

use super::Paths;
use schrodie_check::{Data, Op, StatementId, VariableId};
use schrodie_flow::{Balance, Edge, Point, Pop, RoutineId, Use, VariableSet, in_words};
use schrodie_syntax::{Diagnostic, Warning};
use std::collections::BTreeMap;

impl Paths<'_> {
    pub(super) fn unbalanced_stashes(&self, warnings: &mut Vec<Diagnostic>) {
        let flow = self.flow;
        let mut taken = VariableSet::default();
        let mut left = VariableSet::default();
        for (id, routine) in &flow.routines {
            taken |= routine.summary.takes_from;
            let balances = routine.summary.balances.iter();
            let surpluses =
                balances.filter(|balance| balance.added.is_none_or(|(_, most)| most > 0));
            left |= flow.variables.set_of(surpluses.map(|balance| balance.variable));
            // The main program never returns, so it has no balances to show what it leaves.
            if Some(id) == flow.main {
                for statement in flow.statements(self.program, id) {
                    if let Op::Data(Data::Stash(variables)) = self.op(statement) {
                        left |= flow.variables.set_of(variables.iter().copied());
                    }
                }
            }
        }
        for (id, routine) in flow.routines.iter().filter(|(_, it)| !it.summary.balances.is_empty())
        {
            let statements = flow.statements(self.program, id);
            let mut reported = Vec::new();
            // The variables that one statement stashes, and one way out leaves, share a warning.
            let mut mistakes: BTreeMap<_, (&Balance, Use, Vec<VariableId>)> = BTreeMap::new();
            for balance in &routine.summary.balances {
                let Some((_, most)) = balance.added else { continue };
                let leaves = |edge: Edge| flow.nodes[edge.to].point == Point::Leave(balance.exit);
                let is_return = matches!(balance.exit.pop, Pop::Resume { .. })
                    && self.is_trusted(balance.from)
                    && self.edges(balance.from).any(leaves);
                if !is_return || reported.contains(&balance.variable) {
                    continue;
                }
                let (how, made_up) =
                    if most > 0 { (Use::Stash, taken) } else { (Use::Retrieve, left) };
                let is_culprit = |&&at: &&StatementId| self.has_use(at, balance.variable, &[how]);
                let Some(&culprit) = statements.iter().find(is_culprit) else { continue };
                let is_mistake = self.contract(id).is_some()
                    || (!flow.variables.contains(made_up, balance.variable)
                        && self.means_to_balance(id, &statements, culprit, balance.variable));
                if is_mistake {
                    reported.push(balance.variable);
                    let mistake = mistakes.entry((culprit, balance.from));
                    mistake.or_insert((balance, how, Vec::new())).2.push(balance.variable);
                }
            }
            for ((culprit, _), (balance, how, variables)) in mistakes {
                warnings.extend(self.unbalanced(balance, culprit, how, &variables));
            }
        }
    }

    /// Whether the routine undoes `culprit` on some path, or does so for another variable in its list.
    fn means_to_balance(
        &self,
        routine: RoutineId,
        statements: &[StatementId],
        culprit: StatementId,
        variable: VariableId,
    ) -> bool {
        let (list, opposite) = match self.op(culprit) {
            Op::Data(Data::Stash(list)) => (list, Use::Retrieve),
            Op::Data(Data::Retrieve(list)) => (list, Use::Stash),
            _ => return false,
        };
        let balances = &self.flow.routines[routine].summary.balances;
        let is_balanced = |&other: &VariableId| balances.iter().all(|it| it.variable != other);
        list.iter().any(is_balanced)
            || statements.iter().any(|&id| self.has_use(id, variable, &[opposite]))
    }

    fn unbalanced(
        &self,
        balance: &Balance,
        culprit: StatementId,
        how: Use,
        variables: &[VariableId],
    ) -> Option<Diagnostic> {
        let node = &self.flow.nodes[balance.from];
        let title = self.title(node.routine);
        let name =
            in_words(variables.iter().map(|&id| self.program.with_name(id, culprit)).collect());
        let variable = self.list(variables);
        let is_sure = balance.added.is_some_and(|(least, most)| least == most);
        let returns = match node.point {
            Point::Call(..) => "this call returns from it",
            _ => "this returns",
        };
        let on_some_path = if is_sure { "" } else { "on some path, " };
        let [message, remark, cause, advice] = match how {
            Use::Stash => [
                format!("{title} can return with {name} still stashed"),
                format!("{on_some_path}{returns} with no RETRIEVE of {variable}"),
                "the STASH is here".into(),
                format!("RETRIEVE {variable} on every way out"),
            ],
            _ => [
                format!("{title} can retrieve {name} more often than it stashes"),
                format!("{on_some_path}{returns} with an entry of its caller's gone"),
                "the RETRIEVE is here, and is E436 if the stash is empty".into(),
                format!("STASH {variable} first, on every path"),
            ],
        };
        Some(
            Diagnostic::warning(Warning::UnbalancedStash, message)
                .at(self.span(self.blamed(balance.from)?), remark)
                .at(self.span(culprit), cause)
                .advise(advice),
        )
    }
}
