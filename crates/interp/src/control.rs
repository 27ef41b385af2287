//! Which statements run, and where control goes after each.

use crate::{Interpreter, Interruption};
use schrodie_check::{Op, Origin, Program, StatementId, Toggle};
use schrodie_runtime::{Trap, TrapKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NextEntry {
    /// The `NEXT`, or the statement that a `NEXT FROM` took control from.
    pub site: StatementId,
    /// A `NEXT` finishes when it is resumed to. The target of a `NEXT FROM` has finished already.
    has_finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Moved,
    /// The new current statement is a `COME FROM` or `NEXT FROM` that took control from this one.
    Taken {
        from: StatementId,
    },
    Ended,
}

fn trap<T>(kind: TrapKind, value: u64) -> Result<T, Interruption> {
    Err(Interruption::Trap(Trap::new(kind), value))
}

impl Interpreter<'_> {
    pub(crate) fn advance(&mut self) -> Result<Step, Interruption> {
        let id = self.current;
        let statement = &self.program.statements[id];
        if let Op::ComeFrom { .. } = statement.op {
            if !statement.is_claim() {
                self.toggle(id);
            }
            return self.finish(id);
        }
        let mut jump = None;
        if self.is_enabled(id)? {
            match &statement.op {
                Op::Unparsable(_) => return trap(TrapKind::Unparsable, 0),
                Op::Overflow(result) => {
                    return trap(TrapKind::LibraryOverflow, self.scalars[*result]);
                }
                Op::GiveUp => return Ok(Step::Ended),
                Op::TryAgain => jump = Some(Jump::Restart),
                Op::Next(target) => jump = Some(Jump::Next(*target)),
                Op::ThornNext(arms) => {
                    for &(cat_box, target) in arms {
                        if self.cat_remains(cat_box)? {
                            jump = Some(Jump::Next(target));
                            break;
                        }
                    }
                }
                Op::Resume { count, strict } => {
                    jump = Some(Jump::Resume(self.count(count)?, *strict))
                }
                Op::Forget(count) => {
                    let count = self.count(count)? as usize;
                    self.stack.truncate(self.stack.len().saturating_sub(count));
                }
                Op::Abstain(count, target) => {
                    let added = count.as_ref().map(|count| self.count(count)).transpose()?;
                    for other in self.program.targets(id, target) {
                        let count = &mut self.abstentions[other];
                        *count = added.map_or((*count).max(1), |added| count.saturating_add(added));
                    }
                }
                Op::Reinstate(target) => {
                    for other in self.program.targets(id, target) {
                        self.abstentions[other] = self.abstentions[other].saturating_sub(1);
                    }
                }
                op => self.execute(op)?,
            }
        }
        self.toggle(id);
        match jump {
            None => self.finish(id),
            Some(Jump::Restart) => self.go_to(Program::START),
            Some(Jump::Next(target)) => {
                self.push(NextEntry { site: id, has_finished: false })?;
                self.go_to(target)
            }
            Some(Jump::Resume(count, strict)) => self.resume(count, strict),
        }
    }

    fn go_to(&mut self, id: StatementId) -> Result<Step, Interruption> {
        self.current = id;
        Ok(Step::Moved)
    }

    /// Tests abstention, then chance, then the thorn.
    fn is_enabled(&mut self, id: StatementId) -> Result<bool, Interruption> {
        let statement = &self.program.statements[id];
        Ok(self.abstentions[id] == 0
            && statement.chance.is_none_or(|percent| self.machine.chance(percent))
            && statement.thorn.map_or(Ok(true), |cat_box| self.cat_remains(cat_box))?)
    }

    fn toggle(&mut self, id: StatementId) {
        match self.program.statements[id].toggle {
            Some(Toggle::Abstain) => self.abstentions[id] = self.abstentions[id].max(1),
            Some(Toggle::Reinstate) => self.abstentions[id] = 0,
            None => {}
        }
    }

    fn push(&mut self, entry: NextEntry) -> Result<(), Interruption> {
        if self.stack.len() >= self.program.next_limit as usize
            && !self.program.is_bundled(entry.site)
        {
            return trap(TrapKind::StackFull, 0);
        }
        self.stack.push(entry);
        Ok(())
    }

    fn resume(&mut self, count: u64, strict: bool) -> Result<Step, Interruption> {
        let depth = self.stack.len() as u64;
        if count == 0 {
            return if strict { trap(TrapKind::ResumeZero, 0) } else { self.finish(self.current) };
        }
        if depth == 0 || (strict && count > depth) {
            return trap(TrapKind::ResumeTooDeep, count);
        }
        let kept = depth.saturating_sub(count) as usize;
        let NextEntry { site, has_finished } = self.stack[kept];
        self.stack.truncate(kept);
        if has_finished { self.fall_through(site) } else { self.finish(site) }
    }

    /// Offers a finished statement to the `COME FROM`s.
    fn finish(&mut self, id: StatementId) -> Result<Step, Interruption> {
        let program = self.program;
        let (mut taker, mut fired) = (None, 0);
        for candidate in
            program.statements[id].claimed_by.into_iter().chain(program.watchers_of(id))
        {
            self.current = candidate;
            let statement = &program.statements[candidate];
            let matches = match &statement.op {
                Op::ComeFrom { origin: Origin::Computed(label), .. } => {
                    let label = self.count(label)?;
                    program.statements[id].label.is_some_and(|own| own.0 == label)
                }
                _ => true,
            };
            if matches && self.is_enabled(candidate)? {
                (taker, fired) = (Some(candidate), fired + 1);
            }
            if statement.is_claim() {
                self.toggle(candidate);
            }
        }
        self.current = id;
        let Some(taker) = taker else {
            return self.fall_through(id);
        };
        if fired > 1 {
            return trap(TrapKind::ComeFromClash, 0);
        }
        if let Op::ComeFrom { pushes: true, .. } = program.statements[taker].op {
            self.push(NextEntry { site: id, has_finished: true })?;
        }
        self.current = taker;
        Ok(Step::Taken { from: id })
    }

    fn fall_through(&mut self, id: StatementId) -> Result<Step, Interruption> {
        self.current = id;
        match self.program.successor(id) {
            Some(next) => self.go_to(next),
            None if matches!(self.program.statements[id].op, Op::TryAgain) => Ok(Step::Ended),
            None => trap(TrapKind::FellOff, 0),
        }
    }
}

/// A transfer of control that waits until the statement's own `ONCE` or `AGAIN` has been applied.
enum Jump {
    Restart,
    Next(StatementId),
    Resume(u64, bool),
}
