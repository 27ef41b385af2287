//! Files that start with code to be fallen into, listed after one that control never leaves.

use super::Paths;
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_runtime::printable;
use schrodie_syntax::{Diagnostic, Warning};

impl Paths<'_> {
    pub(super) fn file_order(&self) -> Option<Diagnostic> {
        let program = self.program;
        let main = &self.flow.routines[self.flow.main?];
        let mut tops: Vec<StatementId> = program.units[Program::MAIN_UNIT].statements().collect();
        tops.dedup_by_key(|&mut id| self.span(id).file);
        let code_at = |top: StatementId| {
            self.unlabelled_code(top).filter(|&code| self.span(code).file == self.span(top).file)
        };
        let is_missed = |top| code_at(top).is_some() && !self.reaches(top);
        let has_guesses = self.flow.nodes.values().any(|node| !node.is_likely);
        let knows_every_path = main.is_complete && !has_guesses;
        let first = (1..tops.len()).find(|&at| {
            is_missed(tops[at]) && (knows_every_path || self.is_walled_off(tops[at]))
        })?;
        let is_fallen_into = |&&top: &&StatementId| self.reaches(top) && !self.is_walled_off(top);
        let last_entered = *tops[..first].iter().rfind(is_fallen_into).unwrap_or(&tops[0]);

        let name = |top| printable(program.sources[self.span(top).file].name());
        let missed = tops[first..].iter().copied().take_while(|&top| is_missed(top));
        let missed: Vec<String> = missed.map(name).collect();
        Some(
            Diagnostic::warning(Warning::FileOrder, "control never reaches the top of this file")
                .at(self.span(code_at(tops[first])?), "this has no label, so it never runs")
                .note("a program starts in its first file, and runs through the files in order")
                .advise(format!("list {} before {}", missed.join(", "), name(last_entered))),
        )
    }

    /// Whether the code before `id` cannot let control through, on any path.
    fn is_walled_off(&self, id: StatementId) -> bool {
        let is_code =
            |&id: &StatementId| !self.is_comment(id) || self.program.statements[id].label.is_some();
        let Some(last) = self.above(id).find(is_code) else { return false };
        if let Some(come_from) = self.program.statements[last].static_come_from {
            let jumps =
                matches!(self.op(come_from), Op::Control(Control::ComeFrom { pushes: false, .. }));
            return jumps && self.always_runs(come_from);
        }
        self.always_runs(last)
            && match self.op(last) {
                Op::Control(Control::GiveUp) => true,
                Op::Control(Control::Resume { count, strict }) => {
                    *strict || count.as_constant().is_some_and(|count| count > 0)
                }
                _ => false,
            }
    }
}
