//! Which statements run, and where control goes after each.
//!
//! The functions that every statement passes through are inlined, since a call that returns an
//! [`Interruption`] costs more than their tests do.

use crate::step::{NextEntry, Step, trap};
use crate::threads::ResumePoint;
use crate::{Interpreter, Interruption, Skip};
use schrodie_check::{Control, Op, Program, StatementId, Toggle, Trigger};
use schrodie_runtime::TrapKind;

impl Interpreter<'_> {
    pub(crate) fn advance(&mut self) -> Result<Step, Interruption> {
        let id = self.current;
        let statement = &self.program.statements[id];
        if let Op::Control(Control::ComeFrom { .. }) = statement.op {
            if let Some(round) = self.retried_round() {
                return self.offer(round);
            }
            if !statement.is_static_come_from() {
                self.toggle(id);
            }
            return self.finish(id);
        }
        let mut transfer = Transfer::Finish;
        if let Some(skip) = self.choose_or_retry(id, ResumePoint::at(id))? {
            self.record_skip(skip);
        } else {
            match &statement.op {
                Op::Control(control) => transfer = self.control(id, control)?,
                Op::Data(data) => self.execute(data)?,
            }
        }
        self.toggle(id);
        match transfer {
            Transfer::Finish => self.finish(id),
            Transfer::End => Ok(self.end_thread()),
            Transfer::GoBack => self.go_back(id),
            Transfer::Jump(target) => {
                self.end_turn(id);
                self.go_to(target)
            }
            Transfer::Restart => self.go_to(Program::START),
            Transfer::Next(target) => {
                self.push(NextEntry { site: id, has_finished: false })?;
                self.go_to(target)
            }
            Transfer::NextToLabel(label) => {
                self.push(NextEntry { site: id, has_finished: false })?;
                let target = self.created_callee(id, label)?;
                self.go_to(target)
            }
            Transfer::Resume(count, strict) => self.resume(count, strict),
        }
    }

    fn control(&mut self, id: StatementId, control: &Control) -> Result<Transfer, Interruption> {
        match control {
            Control::Unparsable(_) => return trap(TrapKind::Unparsable, 0),
            Control::Fail(kind, shown) => return trap(*kind, self.scalars[*shown]),
            Control::GiveUp => return Ok(Transfer::End),
            Control::TryAgain => return Ok(Transfer::Restart),
            Control::Next(target) => return Ok(Transfer::Next(*target)),
            Control::ThornNext(arms) => {
                for &(cat_box, target) in arms {
                    if self.cat_remains(cat_box)? {
                        return Ok(Transfer::Next(target));
                    }
                }
            }
            Control::Resume { count, strict } => {
                return Ok(Transfer::Resume(self.count(count)?, *strict));
            }
            Control::Forget(count) => {
                let kept = (self.stack.len() as u64).saturating_sub(self.count(count)?);
                self.stack.truncate(kept as usize);
            }
            Control::Abstain(count, target) => {
                let added = count.as_ref().map(|count| self.count(count)).transpose()?;
                for other in self.program.targets(id, target) {
                    let count = &mut self.abstentions[other];
                    *count = added.map_or((*count).max(1), |added| count.saturating_add(added));
                }
            }
            Control::Reinstate(target) => {
                for other in self.program.targets(id, target) {
                    self.abstentions[other] = self.abstentions[other].saturating_sub(1);
                }
            }
            Control::GoBack | Control::GoAhead if !self.program.has_threads => {
                return trap(TrapKind::NoChoice, 0);
            }
            Control::GoBack => return Ok(Transfer::GoBack),
            Control::GoAhead => self.go_ahead()?,
            Control::Weave { start, armed } => self.weave(*start, *armed)?,
            Control::Jump(target) => return Ok(Transfer::Jump(*target)),
            Control::Create { shape, label } => {
                let label = self.count(label)?;
                self.create(*shape, label);
            }
            Control::Created { .. } => unreachable!("it has been desugared"),
            Control::CallCreated { shape, enter, .. } => {
                return Ok(Transfer::NextToLabel(self.enter_created(*shape, enter)?));
            }
            // It acts when another statement finishes.
            Control::ComeFrom { .. } => {}
        }
        Ok(Transfer::Finish)
    }

    fn go_to(&mut self, id: StatementId) -> Result<Step, Interruption> {
        self.current = id;
        Ok(Step::Moved)
    }

    /// Tests abstention, then chance, then the thorn.
    #[inline(always)]
    pub(crate) fn reason_to_skip(&mut self, id: StatementId) -> Result<Option<Skip>, Interruption> {
        let statement = &self.program.statements[id];
        Ok(if self.abstentions[id] > 0 {
            Some(Skip::Abstained)
        } else if statement.chance.is_some_and(|percent| !self.machine.chance(percent)) {
            Some(Skip::Chance)
        } else if let Some(cat_box) = statement.thorn
            && !self.cat_remains(cat_box)?
        {
            Some(Skip::Thorn)
        } else {
            None
        })
    }

    pub(crate) fn toggle(&mut self, id: StatementId) {
        match self.program.statements[id].toggle {
            Some(Toggle::Abstain) => self.abstentions[id] = self.abstentions[id].max(1),
            Some(Toggle::Reinstate) => self.abstentions[id] = 0,
            None => {}
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: NextEntry) -> Result<(), Interruption> {
        if self.stack.len() >= self.program.next_limit as usize
            && !self.program.is_bundled(entry.site)
        {
            return trap(TrapKind::StackFull, 0);
        }
        self.stack.push(entry);
        Ok(())
    }

    pub(crate) fn resume(&mut self, count: u64, strict: bool) -> Result<Step, Interruption> {
        let depth = self.stack.len() as u64;
        self.record_resume(count);
        if count == 0 {
            return if strict { trap(TrapKind::ResumeZero, 0) } else { self.finish(self.current) };
        }
        if depth == 0 || (strict && count > depth) {
            return trap(TrapKind::ResumeTooDeep, count);
        }
        let kept = depth.saturating_sub(count) as usize;
        let NextEntry { site, has_finished } = self.stack[kept];
        self.stack.truncate(kept);
        if has_finished {
            return self.fall_through(site);
        }
        if let Op::Control(Control::CallCreated { leave, .. }) = &self.program.statements[site].op {
            self.current = site;
            self.execute(leave)?;
        }
        self.finish(site)
    }

    /// Offers a finished statement to the `COME FROM`s. Most statements have none to test.
    #[inline(always)]
    pub(crate) fn finish(&mut self, id: StatementId) -> Result<Step, Interruption> {
        if !self.program.may_be_taken(id) {
            self.fall_through(id)
        } else if self.program.takes_turn(id) {
            self.offer(id.into())
        } else {
            self.offer_without_threads(id)
        }
    }

    /// Tests a statement's `COME FROM` sites, of which only one may fire.
    fn offer_without_threads(&mut self, id: StatementId) -> Result<Step, Interruption> {
        let program = self.program;
        let mut come_from = None;
        let mut fired = 0;
        for candidate in program.statements[id]
            .static_come_from
            .into_iter()
            .chain(program.dynamic_come_froms_of(id))
        {
            self.current = candidate;
            if self.matches(candidate, id)? && self.reason_to_skip(candidate)?.is_none() {
                come_from = Some(candidate);
                fired += 1;
            }
            if program.statements[candidate].is_static_come_from() {
                self.toggle(candidate);
            }
        }
        self.current = id;
        let Some(come_from) = come_from else {
            return self.fall_through(id);
        };
        if fired > 1 {
            return trap(TrapKind::ComeFromClash, 0);
        }
        self.take(come_from, id)
    }

    /// False for a computed `COME FROM` site that names another label.
    pub(crate) fn matches(
        &mut self,
        come_from: StatementId,
        id: StatementId,
    ) -> Result<bool, Interruption> {
        let statements = &self.program.statements;
        let Op::Control(Control::ComeFrom { trigger: Trigger::Computed(label), .. }) =
            &statements[come_from].op
        else {
            return Ok(true);
        };
        let label = self.count(label)?;
        Ok(statements[id].label.is_some_and(|own| own.0 == label))
    }

    pub(crate) fn take(
        &mut self,
        come_from: StatementId,
        from: StatementId,
    ) -> Result<Step, Interruption> {
        if self.program.statements[come_from].is_next_from() {
            self.push(NextEntry { site: from, has_finished: true })?;
        }
        self.end_turn(from);
        self.current = come_from;
        Ok(Step::Taken { from })
    }

    #[inline(always)]
    pub(crate) fn fall_through(&mut self, id: StatementId) -> Result<Step, Interruption> {
        self.current = id;
        match self.program.successor(id) {
            Some(next) => {
                self.end_turn(id);
                self.go_to(next)
            }
            None if matches!(self.program.statements[id].op, Op::Control(Control::TryAgain)) => {
                Ok(self.end_thread())
            }
            None => trap(TrapKind::FellOff, 0),
        }
    }
}

/// A transfer of control that waits until the statement's own `ONCE` or `AGAIN` has been applied.
enum Transfer {
    Finish,
    End,
    Restart,
    Next(StatementId),
    NextToLabel(u64),
    Resume(u64, bool),
    GoBack,
    Jump(StatementId),
}
