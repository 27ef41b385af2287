//! A program with threads or backtracking.
//!
//! Its code is entered as a library's is, through a switch on its first slot. That holds a *place*:
//! a block where a thread can go on. At the end of a turn the code notes the place and returns:
//!
//! ```text
//! b7: v0 = get alone                b9: set task, 5
//!     branch v0, b8, b9                 halt
//! ```
//!
//! The runtime holds the NEXT stack, as places. Only the bundled library, which takes no turns, has
//! entries that the optimizer sees. The slots are copied to each thread, so what all have in common
//! is an array instead.

use crate::come_from::ComeFromClass;
use crate::{Lowering, SlotKey};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_ir::{BinaryOp, BlockId, Element, Exit, Value, VariableId};
use schrodie_runtime::{Request, RuntimeCall, Trap, TrapKind, Variable, VariableKind};
use std::iter;

const TASK: SlotKey = SlotKey::Scratch("task");
const ALONE: SlotKey = SlotKey::Scratch("alone");
const COMMON: SlotKey = SlotKey::Scratch("common");
const COUNT: SlotKey = SlotKey::Scratch("count");
/// In a round of tests: the place of the last `COME FROM` site to fire, or 0, and the entry that it
/// would push.
const FIRED: SlotKey = SlotKey::Scratch("last_fired");
const ENTRY: SlotKey = SlotKey::Scratch("entry");
/// The place just after the statement whose `COME FROM` sites are being tested.
const AFTER: SlotKey = SlotKey::Scratch("after");

#[derive(Default)]
pub(crate) struct ThreadLayout {
    /// The switch, and its targets.
    dispatch: BlockId,
    places: Vec<BlockId>,
    numbers: FxHashMap<BlockId, u64>,
    /// The array of common words, and the index of each.
    common: VariableId,
    indices: FxHashMap<SlotKey, u64>,
    /// The statements of the bundled routines that resume to their callers' entries.
    reaching_out: EntitySet<StatementId>,
}

impl Lowering<'_> {
    pub(crate) fn start_threads(&mut self) {
        let program = self.program;
        // The runtime knows these two by their positions.
        self.slot(TASK);
        self.slot(ALONE);
        // The runtime holds the program's NEXT entries, and checks their limit. The code's own stack
        // has only the one that enters the bundled library, and the library's.
        self.ir.stack_capacity -= self.ir.next_limit - 1;
        self.ir.next_limit = 1;
        let common = Variable { kind: VariableKind::DoubleHybrid, number: 0 };
        self.thread_layout.common = self.ir.add_variable(common);
        self.thread_layout.reaching_out = statements_reaching_out(program);
        self.thread_layout.dispatch = self.new_block();
        self.end(Exit::Jump(self.thread_layout.dispatch));

        let tasks = [self.new_block(), self.new_block(), self.entry_of(Program::START)];
        for block in tasks {
            self.place(block);
        }
        self.start(tasks[1]);
        self.reload_all_shapes();
        self.end(Exit::Halt);
    }

    /// Writes what depends on all the rest: the first task, and the switch.
    pub(crate) fn link_places(&mut self) {
        let counters = self.new_block();
        self.start(counters);
        self.initialize_counters();
        self.end(Exit::Halt);

        self.start(self.thread_layout.places[0]);
        let words = self.block.constant(self.thread_layout.indices.len() as u64);
        let address = self.call(RuntimeCall::StartThreads, &[words]);
        self.set(COMMON, address);
        self.end(Exit::Jump(counters));

        self.start(self.thread_layout.dispatch);
        let task = self.get(TASK);
        self.end(Exit::Switch(task, self.thread_layout.places.clone()));
    }

    /// Where a word is, if threads have it in common.
    pub(crate) fn common_word(&mut self, key: SlotKey) -> Option<Element> {
        if !self.program.has_threads || !matches!(key, SlotKey::Counter(_) | SlotKey::Shape(_)) {
            return None;
        }
        let next = self.thread_layout.indices.len() as u64;
        let index = self.block.constant(*self.thread_layout.indices.entry(key).or_insert(next));
        Some(Element { array: self.thread_layout.common, base: self.get(COMMON), index })
    }

    /// Whether a statement's `NEXT` or `RESUME` works on the stack that the runtime holds.
    pub(crate) fn uses_thread_stack(&self, id: StatementId) -> bool {
        self.program.takes_turn(id) || self.thread_layout.reaching_out.contains(id)
    }

    /// The number of a place. A new one blames the current statement.
    fn place(&mut self, block: BlockId) -> Value {
        let ThreadLayout { places, numbers, .. } = &mut self.thread_layout;
        let number = *numbers.entry(block).or_insert_with(|| {
            places.push(block);
            self.ir.places.push(self.block.exit_origin.statement);
            places.len() as u64 - 1
        });
        self.block.constant(number)
    }

    pub(crate) fn end_turn(&mut self, next: StatementId) {
        let (entry, leaving) = (self.entry_of(next), self.new_block());
        let alone = self.get(ALONE);
        self.end(Exit::Branch(alone, [entry, leaving]));
        self.start(leaving);
        self.leave_for(entry);
    }

    fn leave_for(&mut self, block: BlockId) {
        let place = self.place(block);
        self.set(TASK, place);
        self.end(Exit::Halt);
    }

    /// Asks for something that takes a place and an entry. Each is 0 if it is left out.
    fn request(&mut self, kind: Request, operands: &[Value]) {
        let mut arguments = [kind as u64, 0, 0].map(|number| self.block.constant(number));
        arguments[1..=operands.len()].copy_from_slice(operands);
        self.call(RuntimeCall::Request, &arguments);
    }

    pub(crate) fn give_up(&mut self) {
        if self.program.has_threads {
            self.request(Request::EndThread, &[]);
        }
        self.end(Exit::Halt);
    }

    pub(crate) fn go_back(&mut self, finished: BlockId) {
        self.request(Request::GoBack, &[]);
        self.leave_for(finished);
    }

    /// Has the runtime make a woven thread or a choice at `block`, and goes on in the same turn.
    pub(crate) fn branch_off(&mut self, kind: Request, block: BlockId) {
        let (place, then) = (self.place(block), self.new_block());
        self.request(kind, &[place]);
        self.leave_for(then);
        self.start(then);
    }

    /// [`Self::guard`] for a statement with `MAYBE`. When it is retried, the two ways are swapped.
    pub(crate) fn choose(&mut self, id: StatementId, skipped: BlockId) {
        let (retry, runs) = (self.new_block(), self.new_block());
        self.branch_off(Request::Choose, retry);
        self.test_prefix(id, &mut Some(skipped));
        self.end(Exit::Jump(runs));
        self.start(retry);
        self.test_prefix(id, &mut Some(runs));
        self.end(Exit::Jump(skipped));
        self.start(runs);
    }

    /// Fails if the thread's stack is full and `wanted`, which is 0 or 1, holds.
    fn require_room(&mut self, wanted: Value) {
        let limit = self.block.constant(self.program.next_limit.into());
        let depth = self.call(RuntimeCall::Depth, &[]);
        let is_full = self.block.binary(BinaryOp::Le, limit, depth);
        let fails = self.block.binary(BinaryOp::And, is_full, wanted);
        self.fail_if(fails, Trap::new(TrapKind::StackFull), depth);
    }

    pub(crate) fn push_entry(&mut self, resumed: BlockId) {
        let always = self.block.constant(1);
        self.require_room(always);
        let place = self.place(resumed);
        self.call(RuntimeCall::PushEntry, &[place]);
    }

    pub(crate) fn next_in_thread(&mut self, callee: StatementId, resumed: BlockId) {
        let entry = self.entry_of(callee);
        if self.uses_thread_stack(callee) {
            self.push_entry(resumed);
            self.end(Exit::Jump(entry));
        } else {
            let always = self.block.constant(1);
            self.require_room(always);
            self.end(Exit::Next { blocks: [entry, resumed], limited: false });
        }
    }

    pub(crate) fn resume_in_thread(
        &mut self,
        mut count: Value,
        strict: bool,
        on_zero: Option<BlockId>,
    ) {
        if let Some(on_zero) = on_zero {
            self.set(COUNT, count);
            self.require(count, on_zero);
            count = self.get(COUNT);
        }
        let is_zero = self.block.binary_with(BinaryOp::Eq, count, 0);
        self.fail_if(is_zero, Trap::new(TrapKind::ResumeZero), count);
        let needed = if strict { count } else { self.block.constant(1) };
        let depth = self.call(RuntimeCall::Depth, &[]);
        let is_too_deep = self.block.binary(BinaryOp::Lt, depth, needed);
        self.fail_if(is_too_deep, Trap::new(TrapKind::ResumeTooDeep), count);
        let place = self.call(RuntimeCall::PopEntries, &[count]);
        self.set(TASK, place);
        self.end(Exit::Jump(self.thread_layout.dispatch));
    }

    /// Tests all the `COME FROM` sites of `id`. The last to fire keeps the thread.
    pub(crate) fn offer_to_threads(&mut self, id: StatementId, class: ComeFromClass) {
        let after = self.new_block();
        self.blame(id);
        let place = self.place(after);
        self.set(AFTER, place);
        self.set_constant(FIRED, 0);
        self.note_label(id);
        for come_from in self.program.static_come_froms_of(id) {
            self.fork_if_it_fires(come_from);
        }
        self.for_dynamic_come_froms(class, Self::fork_if_it_fires);

        self.blame(id);
        let fired = self.get(FIRED);
        self.require(fired, after);
        let (entry, pushed) = (self.get(ENTRY), self.new_block());
        self.require(entry, pushed);
        self.push_entry(after);
        self.continue_at(pushed);
        let (fired, alone, leaving) = (self.get(FIRED), self.get(ALONE), self.new_block());
        self.set(TASK, fired);
        self.end(Exit::Branch(alone, [self.thread_layout.dispatch, leaving]));
        self.start(leaving);
        self.end(Exit::Halt);
        self.start(after);
        self.fall_through(id);
    }

    /// If the `COME FROM` site fires, the one that fired before it gets a new thread.
    fn fork_if_it_fires(&mut self, come_from: StatementId) {
        let declined = self.test_against_label(come_from);
        let (earlier, forked) = (self.get(FIRED), self.new_block());
        self.require(earlier, forked);
        let (earlier, entry) = (self.get(FIRED), self.get(ENTRY));
        let pushes = self.block.binary_with(BinaryOp::Ne, entry, 0);
        self.require_room(pushes);
        self.request(Request::Fork, &[earlier, entry]);
        self.leave_for(forked);

        self.start(forked);
        let start = self.entry_of(come_from);
        let place = self.place(start);
        self.set(FIRED, place);
        let pushes = self.program.statements[come_from].is_next_from();
        let entry = if pushes { self.get(AFTER) } else { self.block.constant(0) };
        self.set(ENTRY, entry);
        self.continue_at(declined);
        self.toggle_if_static(come_from);
    }
}

/// The entries and the `RESUME`s of the routines that may resume past their own call, such as (1001).
fn statements_reaching_out(program: &Program) -> EntitySet<StatementId> {
    let mut found = EntitySet::new();
    for (&entry, routine) in &program.routines {
        let unlabelled = |&id: &StatementId| {
            program.successor(id).filter(|&next| program.statements[next].label.is_none())
        };
        if routine.ending == schrodie_syslib::Ending::ReachesOut {
            let is_resume = |&id: &StatementId| {
                matches!(program.statements[id].op, Op::Control(Control::Resume { .. }))
            };
            found
                .extend(iter::successors(Some(entry), unlabelled).filter(is_resume).chain([entry]));
        }
    }
    found
}
