//! Threads and backtracking. The runtime keeps the queue and the choices, and this the scalars.

use crate::step::trap;
use crate::{Interpreter, Interruption, NextEntry, Skip, Step};
use cranelift_entity::SecondaryMap;
use schrodie_check::{StatementId, VariableId};
use schrodie_runtime::{Backtrack, Machine, Stop, Threads, TrapKind};
use std::mem;

/// Where a thread goes on, or a choice is retried.
#[derive(Clone, Copy)]
pub(crate) struct ResumePoint {
    statement: StatementId,
    /// For a `COME FROM` site's choice, the tests that it was made in.
    round: Option<Round>,
}

impl ResumePoint {
    pub fn at(statement: StatementId) -> Self {
        Self { statement, round: None }
    }
}

/// How far the `COME FROM` sites of a finished statement have been tested.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    finished: StatementId,
    tested: usize,
    last_fired: Option<StatementId>,
}

impl From<StatementId> for Round {
    fn from(finished: StatementId) -> Self {
        Self { finished, tested: 0, last_fired: None }
    }
}

#[derive(Clone, Default)]
struct Scalars {
    values: SecondaryMap<VariableId, u64>,
    ignored: SecondaryMap<VariableId, bool>,
}

#[derive(Clone)]
pub(crate) struct Scheduler {
    threads: Threads<ResumePoint, NextEntry>,
    /// For each copy of the variables.
    scalars: Vec<Scalars>,
    turn_is_over: bool,
    /// Set from a `GO BACK` until the statement that it has returned to is tried.
    retried: Option<ResumePoint>,
    /// The copy of the variables that a debugger is looking at, if that is not the running thread's.
    shown: Option<usize>,
}

impl Scheduler {
    pub fn new(machine: &mut Machine, start: StatementId) -> Self {
        Self {
            threads: Threads::new(machine, ResumePoint::at(start)),
            scalars: vec![Scalars::default()],
            turn_is_over: false,
            retried: None,
            shown: None,
        }
    }

    /// Gives a new copy of the variables the running thread's scalars.
    fn fill(&mut self, copy: usize) {
        self.scalars.resize_with(self.scalars.len().max(copy + 1), Scalars::default);
        self.scalars[copy] = self.scalars[self.threads.running.variables].clone();
    }
}

/// What a debugger sees of a thread.
pub struct ThreadView<'a> {
    pub number: u64,
    pub next: StatementId,
    pub stack: &'a [NextEntry],
}

impl Interpreter<'_> {
    /// The number of the thread whose turn it is.
    #[inline]
    pub fn thread(&self) -> u64 {
        self.scheduler.as_ref().map_or(1, |scheduler| scheduler.threads.running.number)
    }

    /// In the order of their turns.
    pub fn waiting_threads(&self) -> impl Iterator<Item = ThreadView<'_>> {
        let waiting = self.scheduler.iter().flat_map(|scheduler| scheduler.threads.waiting());
        waiting.map(|thread| ThreadView {
            number: thread.number,
            next: thread.place.statement,
            stack: &thread.stack,
        })
    }

    /// Makes the variables those of any thread, for a debugger to look at. They must be the running
    /// thread's again before the next step.
    pub fn show_thread(&mut self, number: u64) {
        let Some(scheduler) = &mut self.scheduler else { return };
        let running = scheduler.threads.running.variables;
        let waiting = scheduler.threads.waiting().find(|thread| thread.number == number);
        let wanted = waiting.map_or(running, |thread| thread.variables);
        // The first exchange puts the present scalars away, and the second takes out the others.
        for copy in [scheduler.shown.replace(wanted).unwrap_or(running), wanted] {
            mem::swap(&mut self.scalars, &mut scheduler.scalars[copy].values);
            mem::swap(&mut self.ignored, &mut scheduler.scalars[copy].ignored);
        }
        scheduler.threads.show(&mut self.machine, wanted);
        scheduler.shown.take_if(|&mut shown| shown == running);
    }

    #[inline]
    pub fn is_turn_over(&self) -> bool {
        self.scheduler.as_ref().is_some_and(|scheduler| scheduler.turn_is_over)
    }

    /// If the last statement has ended a turn, starts the next. Says whether that is another thread's.
    #[inline]
    pub fn pass_turn(&mut self) -> bool {
        let Some(scheduler) = &mut self.scheduler else {
            return false;
        };
        let is_passed = mem::take(&mut scheduler.turn_is_over) && !scheduler.threads.is_alone();
        if is_passed {
            self.schedule(|scheduler, machine| scheduler.threads.end_turn(machine));
        }
        is_passed
    }

    /// Hands the running thread's state to the scheduler, and takes up that of whichever runs after
    /// `act`. `None` in a program without threads.
    fn schedule<T>(&mut self, act: impl FnOnce(&mut Scheduler, &mut Machine) -> T) -> Option<T> {
        let mut scheduler = self.scheduler.take()?;
        scheduler.threads.running.place = ResumePoint::at(self.current);
        self.exchange_state(&mut scheduler);
        let result = act(&mut scheduler, &mut self.machine);
        self.exchange_state(&mut scheduler);
        self.current = scheduler.threads.running.place.statement;
        self.scheduler = Some(scheduler);
        Some(result)
    }

    fn try_to(
        &mut self,
        act: impl FnOnce(&mut Scheduler, &mut Machine) -> Result<(), Stop>,
    ) -> Result<(), Interruption> {
        Ok(self.schedule(act).unwrap_or(Ok(()))?)
    }

    fn exchange_state(&mut self, scheduler: &mut Scheduler) {
        let thread = &mut scheduler.threads.running;
        let scalars = &mut scheduler.scalars[thread.variables];
        mem::swap(&mut self.stack, &mut thread.stack);
        mem::swap(&mut self.scalars, &mut scalars.values);
        mem::swap(&mut self.ignored, &mut scalars.ignored);
    }

    /// Notes that control is leaving `id`, which ends the turn unless that is in the bundled library.
    pub(crate) fn end_turn(&mut self, id: StatementId) {
        if let Some(scheduler) = &mut self.scheduler {
            scheduler.turn_is_over = self.program.takes_turn(id);
        }
    }

    pub(crate) fn end_thread(&mut self) -> Step {
        match self.schedule(|scheduler, machine| scheduler.threads.end(machine)) {
            Some(true) => Step::Moved,
            _ => Step::Ended,
        }
    }

    pub(crate) fn weave(
        &mut self,
        start: StatementId,
        armed: StatementId,
    ) -> Result<(), Interruption> {
        self.abstentions[armed] = 0;
        self.try_to(|scheduler, machine| scheduler.threads.weave(machine, ResumePoint::at(start)))
    }

    /// Tests the rest of a statement's `COME FROM` sites. Each that fires gives the one before it a
    /// new thread.
    pub(crate) fn offer(&mut self, mut round: Round) -> Result<Step, Interruption> {
        let (program, id) = (self.program, round.finished);
        let come_froms = program.static_come_froms_of(id).chain(program.dynamic_come_froms_of(id));
        for come_from in come_froms.skip(round.tested) {
            self.current = come_from;
            let place = ResumePoint { statement: come_from, round: Some(round) };
            if (self.retried_round().is_some() || self.matches(come_from, id)?)
                && self.choose_or_retry(come_from, place)?.is_none()
                && let Some(earlier) = round.last_fired.replace(come_from)
            {
                self.fork(earlier, id)?;
            }
            if program.statements[come_from].is_static_come_from() {
                self.toggle(come_from);
            }
            round.tested += 1;
        }
        self.current = id;
        match round.last_fired {
            Some(come_from) => self.take(come_from, id),
            None => self.fall_through(id),
        }
    }

    fn fork(&mut self, come_from: StatementId, from: StatementId) -> Result<(), Interruption> {
        let pushes = self.program.statements[come_from].is_next_from();
        if pushes && self.stack.len() >= self.program.next_limit as usize {
            return trap(TrapKind::StackFull, 0);
        }
        let entry = pushes.then_some(NextEntry { site: from, has_finished: true });
        self.try_to(|scheduler, machine| {
            let copy = scheduler.threads.fork(machine, ResumePoint::at(come_from), entry)?;
            scheduler.fill(copy);
            Ok(())
        })
    }

    pub(crate) fn retried_round(&self) -> Option<Round> {
        self.scheduler.as_ref()?.retried?.round
    }

    /// Why a statement is skipped, if it is. With `MAYBE` it pushes a choice of `place` first, or
    /// does the opposite of the usual if it is being retried.
    #[inline(always)]
    pub(crate) fn choose_or_retry(
        &mut self,
        id: StatementId,
        place: ResumePoint,
    ) -> Result<Option<Skip>, Interruption> {
        let is_retried = self.program.statements[id].maybe && self.reach_maybe(place)?;
        let skip = self.reason_to_skip(id)?;
        Ok(if is_retried { skip.is_none().then_some(Skip::Retried) } else { skip })
    }

    /// Says whether a `GO BACK` has led here, and pushes a choice of `place` if not.
    #[cold]
    fn reach_maybe(&mut self, place: ResumePoint) -> Result<bool, Interruption> {
        if self.scheduler.as_mut().and_then(|scheduler| scheduler.retried.take()).is_some() {
            return Ok(true);
        }
        self.try_to(|scheduler, machine| {
            let copy = scheduler.threads.choose(machine, place)?;
            scheduler.fill(copy);
            Ok(())
        })?;
        Ok(false)
    }

    pub(crate) fn go_ahead(&mut self) -> Result<(), Interruption> {
        self.try_to(|scheduler, machine| scheduler.threads.go_ahead(machine))
    }

    pub(crate) fn go_back(&mut self, id: StatementId) -> Result<Step, Interruption> {
        let mut outcome = Backtrack::Spent;
        self.try_to(|scheduler, machine| {
            outcome = scheduler.threads.go_back(machine)?;
            let place = scheduler.threads.running.place;
            scheduler.retried = (outcome == Backtrack::Restored).then_some(place);
            Ok(())
        })?;
        match outcome {
            Backtrack::Spent => self.finish(id),
            Backtrack::Shared => Ok(self.end_thread()),
            Backtrack::Restored => Ok(Step::Moved),
        }
    }
}
