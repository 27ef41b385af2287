//! Records in the program what later stages need: where its routines are, and what its variables are called.

use crate::{Flow, NodeId, Point, RoutineId};
use cranelift_entity::SecondaryMap;
use schrodie_check::{Names, Notes, Program, StatementId};

impl Flow {
    /// Sets each statement's `routine` and `starts_routine`, and the program's `names` and
    /// `has_plain_recursion`.
    pub fn annotate(&self, program: &mut Program, notes: &Notes) {
        let owners = self.owners();
        for id in program.user_statements().collect::<Vec<_>>() {
            let statement = &mut program.statements[id];
            statement.routine = owners[id];
            statement.starts_routine = self.routine_at(id).is_some();
        }
        let mut names = Names::default();
        for naming in &notes.namings {
            if let Some(entry) = naming.opens
                && program.is_bundled(entry)
            {
                continue;
            }
            let scope = naming.opens.and_then(|entry| self.routine_at(entry));
            names.add(naming, scope);
        }
        program.names = names;
        let recursive = self.recursive_calls();
        let goes_on = |&call: &NodeId| {
            let mut onward = self.nodes[call].edges.iter().map(|edge| self.nodes[edge.to].point);
            self.returns_to(call) && !onward.any(|point| matches!(point, Point::FallOff(_)))
        };
        program.has_plain_recursion = !recursive.is_empty() && recursive.iter().all(goes_on);
    }

    /// The routine to which each statement belongs. Of several that share it, this is the one
    /// that starts nearest above it.
    fn owners(&self) -> SecondaryMap<StatementId, Option<RoutineId>> {
        let mut owners: SecondaryMap<StatementId, Option<RoutineId>> = SecondaryMap::new();
        for node in self.nodes.values() {
            let (Point::Guard(id) | Point::Run(id)) = node.point else { continue };
            let nearness = |routine: RoutineId| {
                let entry = self.routines[routine].entry;
                (entry <= id).then_some((entry, Some(routine) != self.main))
            };
            if owners[id].is_none_or(|owner| nearness(node.routine) > nearness(owner)) {
                owners[id] = Some(node.routine);
            }
        }
        owners
    }
}
