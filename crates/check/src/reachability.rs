//! The statements to which a path leads from the start or from an export.
//!
//! A path takes every computed jump, chance and abstention both ways, and every `NEXT` returns.

use crate::{Abstentions, Control, Op, Program, StatementId, Target, Trigger, UnitId};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use schrodie_syntax::Gerund;

/// What to make of a `RESUME` that may not return.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resumes {
    MayRunOn,
    /// A labelled statement after it is taken for the start of the next routine. That is a guess.
    StopBeforeLabels,
}

pub(crate) fn live_statements(program: &Program, resumes: Resumes) -> EntitySet<StatementId> {
    let mut search = Search {
        program,
        resumes,
        abstentions: Abstentions::of(program),
        live: EntitySet::new(),
        pending: program.exports.iter().map(|export| export.call).collect(),
        finished_kinds: FxHashSet::default(),
    };
    if program.units[Program::MAIN_UNIT].files.is_empty() {
        // A library by itself may be entered at any label.
        let has_label = |&id: &StatementId| program.statements[id].label.is_some();
        search.pending.extend(program.user_statements().filter(has_label));
    } else if !program.statements.is_empty() {
        search.pending.push(Program::START);
    }
    while let Some(id) = search.pending.pop() {
        if search.live.insert(id) {
            search.step(id);
        }
    }
    search.live
}

struct Search<'a> {
    program: &'a Program,
    resumes: Resumes,
    abstentions: Abstentions,
    live: EntitySet<StatementId>,
    pending: Vec<StatementId>,
    /// The kinds of statement that have been seen to finish: a unit, a gerund, and whether there is a
    /// label. Those alone decide which computed and gerund `COME FROM`s may fire.
    finished_kinds: FxHashSet<(UnitId, Option<Gerund>, bool)>,
}

impl Search<'_> {
    fn step(&mut self, id: StatementId) {
        let program = self.program;
        self.pending.extend(program.alongside(id));
        let mut may_finish = true;
        match &program.statements[id].op {
            Op::Control(Control::Next(callee)) => self.call(*callee),
            Op::Control(Control::ThornNext(arms)) => {
                for &(_, callee) in arms {
                    self.call(callee);
                }
            }
            Op::Control(Control::Created { .. }) => {
                for &(_, callee) in &program.unit_of(id).created_callees {
                    self.call(callee);
                }
            }
            Op::Control(Control::Resume { count, strict }) => {
                may_finish = !strict && count.as_constant().is_none_or(|count| count == 0);
            }
            Op::Control(Control::GiveUp | Control::TryAgain | Control::Unparsable(_)) => {
                may_finish = false;
            }
            _ => {}
        }
        if may_finish || !self.always_runs(id) {
            self.finish(id);
        }
    }

    /// Nothing in the bundled library leads back into the program.
    fn call(&mut self, callee: StatementId) {
        if !self.program.is_bundled(callee) {
            self.pending.push(callee);
        }
    }

    fn finish(&mut self, id: StatementId) {
        let program = self.program;
        let statement = &program.statements[id];
        if self.finished_kinds.insert((statement.unit, statement.gerund, statement.label.is_some()))
        {
            self.pending.extend(program.dynamic_come_froms_of(id));
        }
        self.pending.extend(program.static_come_froms_of(id));

        let is_taken =
            program.static_come_froms_of(id).any(|come_from| self.always_takes_control(come_from));
        let is_resume = matches!(statement.op, Op::Control(Control::Resume { .. }));
        let ends_routine =
            is_resume && self.resumes == Resumes::StopBeforeLabels && self.is_before_label(id);
        if !is_taken && !ends_routine {
            let last_body = program.alongside(id).unwrap_or(id);
            self.pending.extend(program.successor(last_body));
        }
    }

    fn always_runs(&self, id: StatementId) -> bool {
        self.abstentions.always_runs(self.program, id) && !self.program.statements[id].maybe
    }

    fn always_takes_control(&self, come_from: StatementId) -> bool {
        let op = &self.program.statements[come_from].op;
        let jumps = matches!(
            op,
            Op::Control(Control::ComeFrom {
                trigger: Trigger::Fixed(Target::Statement(_)),
                pushes: false
            })
        );
        jumps && self.always_runs(come_from)
    }

    /// Whether a labelled statement follows, with nothing but comments between.
    fn is_before_label(&self, mut id: StatementId) -> bool {
        while let Some(next) = self.program.successor(id) {
            let statement = &self.program.statements[next];
            let is_comment = statement.starts_abstained
                && matches!(statement.op, Op::Control(Control::Unparsable(_)));
            if statement.label.is_some() || !is_comment {
                return statement.label.is_some();
            }
            id = next;
        }
        false
    }
}
