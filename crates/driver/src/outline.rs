//! What a file, seen by itself, shows of its place in a program.

use schrodie_check::{MAX_STATEMENTS, choose_dialect, is_bundled};
use schrodie_syntax::ast::Body;
use schrodie_syntax::{FileId, Label, SourceFile, parse};
use std::collections::BTreeSet;
use std::slice;

#[derive(Default)]
pub struct Outline {
    pub defines: BTreeSet<Label>,
    /// The labels that it uses and does not define, whether or not the bundled library has them.
    pub needs: BTreeSet<Label>,
    /// Whether it has a `GIVE UP` or a `TRY AGAIN`, as a whole program does.
    pub gives_up: bool,
    /// Whether it starts with a label, as a file of routines does.
    pub starts_labelled: bool,
    /// Whether it starts with a routine: a label that is only there to be called, and then a
    /// `RESUME`. A `GIVE UP` must come under some later label.
    pub starts_with_routine: bool,
}

impl Outline {
    pub fn of(file: &SourceFile) -> Self {
        let dialect = choose_dialect(slice::from_ref(file));
        let mut outline = Self::default();
        let mut first_label = None;
        let mut is_first = true;
        let mut has_resumed = false;
        let mut is_past_first_routine = false;
        let mut first_routine_gives_up = false;
        let mut named_but_not_called = BTreeSet::new();
        for statement in parse(FileId::default(), file.text(), dialect).take(MAX_STATEMENTS) {
            let is_remark = statement.label.is_none() && statement.defect().is_some();
            if is_remark {
                continue;
            }
            let label = statement.label.and_then(|number| number.as_label());
            if is_first {
                outline.starts_labelled = statement.label.is_some();
                first_label = label;
                is_first = false;
            }
            outline.defines.extend(label);
            for operand in statement.body.label_operands() {
                outline.needs.extend(operand.as_label());
                if !matches!(statement.body, Body::Next(_) | Body::ThornNext(_)) {
                    named_but_not_called.extend(operand.as_label());
                }
            }
            is_past_first_routine |= has_resumed && statement.label.is_some();
            has_resumed |= matches!(statement.body, Body::Resume(_));
            if matches!(statement.body, Body::GiveUp | Body::TryAgain) {
                outline.gives_up = true;
                first_routine_gives_up |= !is_past_first_routine;
            }
        }
        outline.needs = &outline.needs - &outline.defines;
        let starts_with_entry =
            first_label.is_some_and(|label| !named_but_not_called.contains(&label));
        outline.starts_with_routine = starts_with_entry && has_resumed && !first_routine_gives_up;
        outline
    }

    /// Whether this file is where `user` gets one of its labels.
    pub fn serves(&self, user: &Self) -> bool {
        let is_whole_program = self.gives_up && !self.starts_labelled;
        let mut shared = self.defines.intersection(&user.needs);
        if is_whole_program {
            // It may just happen to have the label. Only a fragment, with nowhere else to turn,
            // is taken to mean this one.
            return !user.gives_up && shared.any(|label| !is_bundled(label));
        }
        shared.next().is_some()
    }

    /// Statements that only run on into the next file, such as a table.
    pub fn is_preamble(&self) -> bool {
        !self.gives_up && !self.starts_labelled && self.needs.iter().all(is_bundled)
    }
}
