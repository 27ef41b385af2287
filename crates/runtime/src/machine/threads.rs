//! Threads and choices: whose turn it is, and what `GO BACK` returns to.
//!
//! The interpreter and compiled code each have their own `Place`, at which a thread goes on, and
//! their own `Entry` of the NEXT stack. Each also keeps the scalars, for every copy of the variables:
//! a method that gives the number of a new copy leaves it to its caller to fill those in.

use super::Machine;
use super::copies::Copies;
use crate::Stop;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

#[derive(Clone)]
pub struct Thread<Place, Entry> {
    /// They count from 1, in the order in which they were made.
    pub number: u64,
    pub place: Place,
    pub stack: Vec<Entry>,
    /// The number of its copy of the variables. Woven threads have the same.
    pub variables: usize,
    newest_choice: Option<usize>,
    /// A thread that a `COME FROM` site has made spends its first turn on starting.
    is_starting: bool,
    cost: u64,
}

/// Lists of choices share their older parts.
#[derive(Clone)]
struct Choice<Place, Entry> {
    place: Place,
    stack: Vec<Entry>,
    /// `None` once it is spent.
    variables: Option<usize>,
    older: Option<usize>,
    /// The threads and the newer choices that point to it.
    holders: usize,
    cost: u64,
}

/// What `GO BACK` has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backtrack {
    /// It dropped a spent choice, and finishes.
    Spent,
    /// Another thread has the choice too, so this one must end.
    Shared,
    /// The thread is at the choice's place, and must retry the statement there.
    Restored,
}

#[derive(Clone)]
pub struct Threads<Place, Entry> {
    pub running: Box<Thread<Place, Entry>>,
    waiting: VecDeque<Box<Thread<Place, Entry>>>,
    made: u64,
    copies: Copies,
    choices: Vec<Choice<Place, Entry>>,
    free_choices: Vec<usize>,
}

impl<Place: Copy, Entry: Copy> Threads<Place, Entry> {
    pub fn new(machine: &mut Machine, start: Place) -> Self {
        machine.world.budget.spent_on = "threads, choices, arrays and stashes";
        Self {
            running: Box::new(Thread {
                number: 1,
                place: start,
                stack: Vec::new(),
                variables: 0,
                newest_choice: None,
                is_starting: false,
                cost: 0,
            }),
            waiting: VecDeque::new(),
            made: 1,
            copies: Copies::new(machine),
            choices: Vec::new(),
            free_choices: Vec::new(),
        }
    }

    /// The other threads, in the order of their turns.
    pub fn waiting(&self) -> impl Iterator<Item = &Thread<Place, Entry>> {
        self.waiting.iter().map(|thread| &**thread)
    }

    /// Puts any copy of the variables in the machine, for a debugger to look at. The running
    /// thread's must be put back before it goes on.
    pub fn show(&mut self, machine: &mut Machine, copy: usize) {
        self.copies.load(machine, copy);
    }

    pub fn is_alone(&self) -> bool {
        self.waiting.is_empty()
    }

    #[inline]
    pub fn end_turn(&mut self, machine: &mut Machine) {
        while let Some(next) = self.waiting.pop_front() {
            self.waiting.push_back(mem::replace(&mut self.running, next));
            if !mem::take(&mut self.running.is_starting) {
                break;
            }
        }
        self.running.is_starting = false;
        self.copies.load(machine, self.running.variables);
    }

    /// Ends the running thread, and says whether another goes on.
    pub fn end(&mut self, machine: &mut Machine) -> bool {
        let Some(next) = self.waiting.pop_front() else {
            return false;
        };
        let ended = mem::replace(&mut self.running, next);
        machine.world.budget.refund(ended.cost);
        self.copies.load(machine, self.running.variables);
        self.copies.release(machine, ended.variables);
        self.release_choices(machine, ended.newest_choice);
        if mem::take(&mut self.running.is_starting) {
            self.end_turn(machine);
        }
        true
    }

    /// Makes a thread for a `COME FROM` site, with a new copy of the variables. A `NEXT FROM` gives
    /// it an `entry`.
    pub fn fork(
        &mut self,
        machine: &mut Machine,
        place: Place,
        entry: Option<Entry>,
    ) -> Result<usize, Stop> {
        let variables = self.copies.duplicate(machine)?;
        let mut thread = self.offspring(machine, place, variables)?;
        thread.stack.extend(entry);
        thread.is_starting = true;
        self.waiting.push_back(thread);
        Ok(variables)
    }

    /// Makes a thread for a `WHILE`, with the same variables.
    pub fn weave(&mut self, machine: &mut Machine, place: Place) -> Result<(), Stop> {
        let thread = self.offspring(machine, place, self.running.variables)?;
        self.copies.share(thread.variables);
        self.waiting.push_back(thread);
        Ok(())
    }

    fn offspring(
        &mut self,
        machine: &mut Machine,
        place: Place,
        variables: usize,
    ) -> Result<Box<Thread<Place, Entry>>, Stop> {
        let cost = self.charge(machine)?;
        let Thread { ref stack, newest_choice, .. } = *self.running;
        if let Some(choice) = newest_choice {
            self.choices[choice].holders += 1;
        }
        self.made += 1;
        let (number, stack) = (self.made, stack.clone());
        Ok(Box::new(Thread {
            number,
            place,
            stack,
            variables,
            newest_choice,
            is_starting: false,
            cost,
        }))
    }

    /// Pays for a thread or a choice, with its copy of the NEXT stack.
    fn charge(&self, machine: &mut Machine) -> Result<u64, Stop> {
        const BYTES_EACH: u64 = 256;
        // The tables that list them may all have to double at once.
        let listed = self.waiting.len() + self.choices.len();
        machine.world.budget.extra_headroom = BYTES_EACH * listed as u64;
        let cost = BYTES_EACH + 16 * self.running.stack.len() as u64;
        machine.world.budget.charge(cost).map(|()| cost)
    }

    /// Pushes a choice that retries at `place`, with a new copy of the variables.
    pub fn choose(&mut self, machine: &mut Machine, place: Place) -> Result<usize, Stop> {
        let variables = self.copies.duplicate(machine)?;
        let choice = Choice {
            place,
            cost: self.charge(machine)?,
            stack: self.running.stack.clone(),
            variables: Some(variables),
            older: self.running.newest_choice,
            holders: 1,
        };
        let index = self.free_choices.pop().unwrap_or(self.choices.len());
        match self.choices.get_mut(index) {
            Some(free) => *free = choice,
            None => self.choices.push(choice),
        }
        self.running.newest_choice = Some(index);
        Ok(variables)
    }

    pub fn go_ahead(&mut self, machine: &mut Machine) -> Result<(), Stop> {
        let newest = self.newest_choice()?;
        self.running.newest_choice = self.choices[newest].older;
        if let Some(older) = self.running.newest_choice {
            self.choices[older].holders += 1;
        }
        self.release_choices(machine, Some(newest));
        Ok(())
    }

    pub fn go_back(&mut self, machine: &mut Machine) -> Result<Backtrack, Stop> {
        let newest = self.newest_choice()?;
        let choice = &mut self.choices[newest];
        let Some(variables) = choice.variables else {
            return self.go_ahead(machine).map(|()| Backtrack::Spent);
        };
        if choice.holders > 1 {
            return Ok(Backtrack::Shared);
        }
        choice.variables = None;
        self.running.place = choice.place;
        self.running.stack = mem::take(&mut choice.stack);
        self.copies.load(machine, variables);
        self.copies.release(machine, mem::replace(&mut self.running.variables, variables));
        Ok(Backtrack::Restored)
    }

    fn newest_choice(&self) -> Result<usize, Stop> {
        self.running.newest_choice.ok_or_else(crate::explain::no_choice)
    }

    /// Lets go of a list, and frees as much of it as nobody else holds.
    fn release_choices(&mut self, machine: &mut Machine, mut newest: Option<usize>) {
        while let Some(index) = newest {
            let choice = &mut self.choices[index];
            choice.holders -= 1;
            if choice.holders > 0 {
                return;
            }
            machine.world.budget.refund(choice.cost);
            choice.stack = Vec::new();
            if let Some(variables) = choice.variables {
                self.copies.release(machine, variables);
            }
            self.free_choices.push(index);
            newest = choice.older;
        }
    }
}
