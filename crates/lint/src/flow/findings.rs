//! The warnings that follow from the walk.

use super::Flow;
use schrodie_check::{Control, Op, StatementId};
use schrodie_syntax::format::line_end_of;
use schrodie_syntax::{Diagnostic, Span, Warning};

impl Flow<'_> {
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = self.bad_resumes().collect();
        for &id in &self.repeated {
            warnings.extend(self.leaks(id).then(|| self.leaking_loop(id)));
        }
        for &id in &self.ran_off {
            warnings.extend((!self.leaks(id)).then(|| self.runs_off_end(id)));
        }
        warnings.extend(self.double_resumes());
        warnings.extend(self.forgotten_returns());
        warnings.extend(self.file_order());
        warnings
    }

    pub(super) fn span(&self, id: StatementId) -> Span {
        self.program.statements[id].span
    }

    fn bad_resumes(&self) -> impl Iterator<Item = Diagnostic> {
        self.resumes.iter().filter_map(|(&id, (complaint, is_certain))| {
            let complaint = complaint.as_ref().filter(|_| *is_certain || !self.has_dropped_paths);
            Some(
                Diagnostic::warning(Warning::BadResume, "this RESUME is bound to fail")
                    .at(self.span(id), complaint?)
                    .advise("RESUME a count from 1 up to the number of NEXTs that are still open"),
            )
        })
    }

    /// Entries that are returned to later are recursion, unless there is nothing to return to.
    fn leaks(&self, next: StatementId) -> bool {
        self.repeated.contains(&next) && (!self.returned_to.contains(&next) || self.is_last(next))
    }

    /// Whether only comments follow, or the routines of another file.
    fn is_last(&self, id: StatementId) -> bool {
        let statements = &self.program.statements;
        let mut rest = self.program.successor(id).into_iter().flat_map(|next| self.onward(next));
        let is_comment = |other: StatementId| {
            matches!(statements[other].op, Op::Control(Control::Unparsable(_)))
                && statements[other].label.is_none()
        };
        statements[id].static_come_from.is_none()
            && rest.find(|&other| !is_comment(other)).is_none_or(|other| {
                self.span(other).file != self.span(id).file && statements[other].label.is_some()
            })
    }

    fn leaking_loop(&self, id: StatementId) -> Diagnostic {
        Diagnostic::warning(Warning::LeakingLoop, "this loop leaks NEXT entries")
            .at(self.span(id), "each time round, this adds an entry that nothing removes")
            .note(format!("the program stops with E123 at {} entries", self.program.next_limit))
            .advise(
                "remove this NEXT, label the loop's last statement, and COME FROM that label at \
                 the loop's top",
            )
    }

    fn runs_off_end(&self, id: StatementId) -> Diagnostic {
        let span = self.span(id);
        let line_end = line_end_of(self.program.sources[span.file].text());
        Diagnostic::warning(Warning::RunsOffEnd, "control runs off the end")
            .at(span, "after this statement the program stops with E633")
            .replace(
                "end with `DO GIVE UP`",
                span.at_end(),
                format!("{line_end}        DO GIVE UP"),
            )
    }
}
