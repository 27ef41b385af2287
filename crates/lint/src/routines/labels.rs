//! Named labels that nothing refers to. A number may be only a line's number, but a name has a purpose.

use super::Paths;
use schrodie_check::{Op, Program, StatementId};
use schrodie_syntax::{Diagnostic, Warning};

impl Paths<'_> {
    pub(super) fn unused_labels(&self, warnings: &mut Vec<Diagnostic>) {
        let program = self.program;
        let unit = &program.units[Program::MAIN_UNIT];
        let computes_labels = |&id: &StatementId| matches!(self.op(id), Op::Control(control) if control.operand().is_some());
        if !program.has_start() || unit.dynamic_come_froms.iter().any(computes_labels) {
            return;
        }
        for id in unit.statements() {
            let Some(label) = program.statements[id].label.filter(|label| label.name().is_some())
            else {
                continue;
            };
            // A label on the first statement is the program's title.
            let is_title = self.above(id).all(|above| self.is_comment(above)) && self.reaches(id);
            if self.flow.is_named(id) || is_title || self.analysis.called_from_outside.contains(&id)
            {
                continue;
            }
            let span = self.analysis.trees[id].label.map_or(self.span(id), |label| label.span);
            let warning =
                Diagnostic::warning(Warning::UnusedLabel, format!("nothing refers to {label}"));
            warnings.push(match self.reaches(id) {
                true => warning.at(span, "no NEXT calls it, and no COME FROM takes control from it").advise(format!(
                    "if it ends a loop, put `DO COME FROM {label}` at the loop's top; otherwise remove the label"
                )),
                false => warning
                    .at(span, "so this code never runs")
                    .advise(format!("call it with `DO {label} NEXT`, or remove it")),
            });
        }
    }
}
