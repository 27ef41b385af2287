//! A run that can be put back to any earlier point.
//!
//! A run is deterministic, given its seed and what the [`Console`] keeps. So a point of it is just a
//! *clock*: the number of the interpreter's steps so far. The furthest that the run has got is its
//! *frontier*. Before that it is being replayed, and prints nothing.

use crate::console::Console;
use crate::event::Notice;
use crate::history::{Checkpoint, History};
use cranelift_entity::{EntityRef, SecondaryMap};
use schrodie_check::{Control, Data, Op, StatementId, VariableId};
use schrodie_desugar::Desugared;
use schrodie_interp::{Interpreter, Step};
use schrodie_runtime::{Failure, Settings};

/// The steps between two snapshots, at the least. A large state waits longer, for a step for each
/// of its bytes, which keeps copying to about a tenth of the time.
const MIN_INTERVAL: u64 = 100_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub clock: u64,
    /// How many of the user's statements have started, comments aside.
    pub statements: u64,
    /// The last of those, with the clock at which it started.
    pub latest: Option<(u64, StatementId)>,
    /// The statement that a `COME FROM` has just taken control from.
    pub taken_from: Option<StatementId>,
}

/// A scalar, a whole array, or an element by its index.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub variable: VariableId,
    pub element: Option<usize>,
}

/// A value that the user has set.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub thread: u64,
    pub place: Place,
    pub value: u64,
}

/// What last wrote to the place that is being tracked.
#[derive(Clone, Copy)]
pub(crate) enum Writer {
    Test,
    User,
    /// The statement that started at this clock.
    Statement(u64),
}

/// What a statement is, to a debugger. Every step asks, so it is worked out beforehand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Kind {
    pub is_users: bool,
    /// It is the user's, and no comment or implied step of a `WHILE`.
    is_code: bool,
    /// It is a comment only for as long as it is abstained from.
    is_prose: bool,
    /// It reads, prints or calls C.
    pub has_io: bool,
}

pub(crate) struct Timeline<'a> {
    pub interpreter: Interpreter<'a>,
    pub console: Console,
    pub now: Moment,
    pub notices: Vec<Notice>,
    kinds: SecondaryMap<StatementId, Kind>,
    history: History,
    /// The bytes that the history and the console's records may take.
    limit: u64,
    /// In order, each with its clock.
    edits: Vec<(u64, Edit)>,
    frontier: u64,
    /// The next clock at which there is an edit, or the frontier.
    next_event: u64,
    next_snapshot: u64,
    /// The steps between two snapshots, if they do not depend on the size of the state.
    fixed_interval: Option<u64>,
    /// What the console had kept at the last snapshot.
    kept_bytes: u64,
    tracked: Option<Place>,
}

impl<'a> Timeline<'a> {
    pub fn new(program: &'a Desugared, settings: Settings, limit: u64) -> Self {
        let console = Console::default();
        let mut interpreter = Interpreter::new(program, console.clone(), settings);
        interpreter.record_c_calls(console.clone());
        let mut kinds = SecondaryMap::new();
        for (id, statement) in &program.statements {
            let is_users = !program.is_bundled(id);
            let is_written = is_users && !statement.is_implied;
            let is_prose = matches!(statement.op, Op::Control(Control::Unparsable(_)));
            let is_io = |step: &Data| {
                matches!(step, Data::ReadOut { .. } | Data::WriteIn { .. } | Data::CallC { .. })
            };
            let has_io = matches!(&statement.op, Op::Data(data) if data.steps().iter().any(is_io));
            kinds[id] = Kind {
                is_users,
                is_code: is_written && !is_prose,
                is_prose: is_written && is_prose,
                has_io,
            };
        }
        let mut timeline = Self {
            interpreter,
            console,
            now: Moment::default(),
            notices: Vec::new(),
            kinds,
            history: History::default(),
            limit,
            edits: Vec::new(),
            frontier: 0,
            next_event: 0,
            next_snapshot: 0,
            fixed_interval: None,
            kept_bytes: 0,
            tracked: None,
        };
        timeline.remember();
        timeline
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.kinds[self.interpreter.current()]
    }

    /// Whether the next step is one of the user's statements, and no comment.
    #[inline]
    pub fn is_at_statement(&self) -> bool {
        let kind = self.kind();
        kind.is_code
            || (kind.is_prose && self.interpreter.abstention(self.interpreter.current()) == 0)
    }

    /// Takes one step of the interpreter. `before_turn` sees its thread's variables after it.
    #[inline]
    pub fn step(
        &mut self,
        before_turn: impl FnOnce(&mut Interpreter),
    ) -> Result<Step, Box<Failure>> {
        let has_io = self.kind().has_io;
        if self.is_at_statement() {
            if self.now.clock >= self.next_snapshot {
                self.remember();
            }
            self.now.statements += 1;
            self.now.latest = Some((self.now.clock, self.interpreter.current()));
        }
        let thread = self.interpreter.thread();
        let result = self.interpreter.step_in_thread();
        self.now.clock += 1;
        self.now.taken_from = None;
        if self.tracked.is_some() {
            self.note_stores();
        }
        if let Ok(step) = result {
            before_turn(&mut self.interpreter);
            self.interpreter.pass_turn();
            if let Step::Taken { from } = step
                && self.interpreter.thread() == thread
            {
                self.now.taken_from = Some(from);
            }
        }
        // The records of C can grow much faster than the clock.
        if has_io && self.console.kept_bytes() > self.kept_bytes + self.limit / 16 {
            self.next_snapshot = 0;
        }
        if self.now.clock == self.next_event {
            self.catch_up();
        }
        result
    }

    /// Takes up to `limit` steps that need nothing but counting, and gives their number. It stops
    /// before input, output or a statement that `is_marked`. Most of a long run goes through here.
    #[inline]
    pub fn sprint(
        &mut self,
        limit: u64,
        is_marked: impl Fn(StatementId) -> bool,
    ) -> (u64, Result<Step, Box<Failure>>) {
        let Moment { clock: start, mut statements, mut latest, mut taken_from } = self.now;
        let mut end = (start + limit).min(self.next_snapshot);
        if self.next_event > start {
            end = end.min(self.next_event - 1);
        }
        let mut clock = start;
        let mut result = Ok(Step::Moved);
        while clock < end {
            let current = self.interpreter.current();
            if self.kinds[current].has_io || is_marked(current) {
                break;
            }
            if self.is_at_statement() {
                statements += 1;
                latest = Some((clock, current));
            }
            clock += 1;
            taken_from = None;
            // To keep each result whole, and look at it later, would take a fifth of the time.
            match self.interpreter.step_in_thread() {
                Ok(Step::Moved) => {}
                Ok(Step::Taken { from }) => taken_from = Some(from),
                Ok(Step::Ended) => (result, end) = (Ok(Step::Ended), clock),
                Err(failure) => (result, end) = (Err(failure), clock),
            }
        }
        self.now = Moment { clock, statements, latest, taken_from };
        (clock - start, result)
    }

    pub fn snapshot_every(&mut self, steps: u64) {
        self.fixed_interval = Some(steps);
        self.next_snapshot = self.now.clock + steps;
    }

    /// The steps to wait after a snapshot of this size.
    fn interval(&self, bytes: u64) -> u64 {
        self.fixed_interval.unwrap_or(MIN_INTERVAL.max(bytes))
    }

    /// Takes a snapshot, if there is or can be room for it.
    #[cold]
    fn remember(&mut self) {
        let clock = self.now.clock;
        let bytes = self.interpreter.snapshot_bytes();
        let interval = self.interval(bytes);
        let is_replaying = clock < self.frontier;
        let previous = self.history.before(clock + 1, 0).map(|it| it.moment.clock);
        self.next_snapshot = clock + interval;
        self.kept_bytes = self.console.kept_bytes();
        // A replay adds snapshots only where they have thinned out.
        if self.tracked.is_some()
            || previous == Some(clock)
            || (is_replaying && previous.is_some_and(|it| clock - it < interval))
        {
            return;
        }
        let fits = bytes <= self.limit / 2;
        let added = if fits { bytes } else { 0 };
        // Leaving an eighth free lets the console's records grow until the next time.
        while self.history.bytes() + self.console.kept_bytes() + added > self.limit / 8 * 7 {
            if self.history.bytes() + added > self.limit / 2 && self.history.thin(clock) {
                continue;
            }
            if is_replaying {
                return;
            }
            if !self.drop_oldest() {
                break;
            }
        }
        if fits {
            let (state, console) = (self.interpreter.snapshot(), self.console.position());
            self.history.add(Checkpoint { moment: self.now, state, console, bytes });
        }
        self.kept_bytes = self.console.kept_bytes();
    }

    /// False if there was no snapshot left.
    fn drop_oldest(&mut self) -> bool {
        let was_whole = !self.is_cut();
        let has_dropped = self.history.drop_oldest();
        let oldest = self.history.oldest().map(|it| (it.moment.clock, it.console));
        let (clock, position) = oldest.unwrap_or((self.now.clock, self.console.position()));
        self.console.forget_before(position);
        self.edits.retain(|&(at, _)| at > clock);
        if was_whole {
            self.notices.push(Notice::OldestHistoryDropped);
        }
        has_dropped
    }

    /// Whether the start of the run can no longer be reached.
    pub fn is_cut(&self) -> bool {
        self.history.oldest().is_none_or(|oldest| oldest.moment.clock > 0)
    }

    /// Goes to the last snapshot before `clock`, or with `skipped`, up to that many earlier. False
    /// if there is none.
    pub fn restore_before(&mut self, clock: u64, skipped: usize) -> bool {
        let Some(checkpoint) = self.history.before(clock, skipped) else { return false };
        self.frontier = self.frontier.max(self.now.clock);
        self.interpreter.restore(&checkpoint.state);
        self.console.replay_from(checkpoint.console);
        self.now = checkpoint.moment;
        self.next_snapshot = self.now.clock + self.interval(checkpoint.bytes);
        self.await_next_event();
        true
    }

    /// Whether there is a snapshot before `clock`.
    pub fn reaches_before(&self, clock: u64) -> bool {
        self.history.before(clock, 0).is_some()
    }

    fn await_next_event(&mut self) {
        let later = self.edits.partition_point(|&(clock, _)| clock <= self.now.clock);
        self.next_event = self.edits.get(later).map_or(self.frontier, |&(clock, _)| clock);
        if self.now.clock >= self.frontier {
            self.console.stop_replaying();
        }
    }

    /// Does again what the user did at this clock.
    #[cold]
    fn catch_up(&mut self) {
        let first = self.edits.partition_point(|&(clock, _)| clock < self.now.clock);
        let count = self.edits[first..].partition_point(|&(clock, _)| clock == self.now.clock);
        for position in first..first + count {
            self.apply(self.edits[position].1);
        }
        self.await_next_event();
    }

    /// Sets a value. Whatever came after this point no longer follows, and is dropped.
    pub fn edit(&mut self, edit: Edit) {
        let clock = self.now.clock;
        if clock < self.frontier {
            self.notices.push(Notice::FutureDropped);
        }
        self.frontier = clock;
        self.edits.retain(|&(at, _)| at <= clock);
        self.edits.push((clock, edit));
        self.await_next_event();
        self.apply(edit);
        let had_snapshot =
            self.history.before(clock + 1, 0).is_some_and(|it| it.moment.clock == clock);
        self.history.drop_from(clock);
        if had_snapshot {
            self.remember();
        }
    }

    fn apply(&mut self, Edit { thread, place, value }: Edit) {
        let interpreter = &mut self.interpreter;
        interpreter.show_thread(thread);
        match (place.element, interpreter.machine_mut().array_mut(place.variable.index())) {
            (Some(index), Some(array)) => array.set(index, value),
            _ => interpreter.set_scalar(place.variable, value),
        }
        if self.tracked.is_some_and(|tracked| tracked.overlaps(place)) {
            *interpreter.mark() = Writer::User.to_mark();
        }
        interpreter.show_thread(interpreter.thread());
    }

    /// Notes from now on what writes to a place. No snapshot is taken meanwhile, so a restore
    /// clears the notes.
    pub fn track(&mut self, place: Option<Place>) {
        self.tracked = place;
        match place {
            Some(_) => self.interpreter.start_journal(),
            None => self.interpreter.stop_journal(),
        }
    }

    /// What has last written the tracked place, as a thread sees it.
    pub fn last_writer(&mut self, thread: u64) -> Option<Writer> {
        self.interpreter.show_thread(thread);
        let mark = *self.interpreter.mark();
        self.interpreter.show_thread(self.interpreter.thread());
        match mark {
            0 => None,
            1 => Some(Writer::Test),
            2 => Some(Writer::User),
            _ => Some(Writer::Statement(mark - 3)),
        }
    }

    fn note_stores(&mut self) {
        for store in self.interpreter.take_journal().stores {
            let place = Place { variable: store.variable, element: store.element };
            if self.tracked.is_some_and(|tracked| tracked.overlaps(place))
                && !self.interpreter.is_ignored(place.variable)
            {
                let writer =
                    self.now.latest.map_or(Writer::Test, |(clock, _)| Writer::Statement(clock));
                *self.interpreter.mark() = writer.to_mark();
            }
        }
    }
}

impl Place {
    fn overlaps(self, other: Self) -> bool {
        self.variable == other.variable
            && self.element.zip(other.element).is_none_or(|(a, b)| a == b)
    }
}

impl Writer {
    fn to_mark(self) -> u64 {
        match self {
            Self::Test => 1,
            Self::User => 2,
            Self::Statement(clock) => clock + 3,
        }
    }
}
