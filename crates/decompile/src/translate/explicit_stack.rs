//! `main` for a program so tangled that `flow` has given up on it: each statement once, with a NEXT
//! stack of its own. The routines that `flow` did follow, and that simply return, are still functions.
//!
//! ```text
//! DO (10) NEXT       push(1); goto label_10;
//! DO RESUME .5       entry = resume(v5); if (entry == 1) goto after_1; …
//! ```

use super::Translator;
use super::routine::DEPTH_WIDTH;
use crate::code::{Function, FunctionId, Role};
use crate::expr::{Check, Effect, Expr};
use rustc_hash::FxHashMap;
use schrodie_check::{Control, Op, Program, StatementId};
use schrodie_ir::{BinaryOp, BlockId};
use std::mem;

/// Where control can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    Before(StatementId),
    /// The statement is offered to the `COME FROM`s.
    Finish(StatementId),
    After(StatementId),
    /// Goes to where a popped entry resumes.
    Dispatch,
}

#[derive(Default)]
struct Points {
    blocks: FxHashMap<Point, BlockId>,
    pending: Vec<Point>,
    /// Where each entry of the stack resumes, by its number.
    entries: Vec<Point>,
}

const ENTRY: Role = Role::Scratch("entry", 0);

impl Translator<'_> {
    pub(super) fn main_with_explicit_stack(&mut self) -> FunctionId {
        let mut points = Points::default();
        let entry = self.new_block();
        self.start(entry);
        self.initialize_counters();
        self.go(&mut points, Point::Before(Program::START));
        while let Some(point) = points.pending.pop().filter(|_| self.size_left > 0) {
            self.start(points.blocks[&point]);
            match point {
                Point::Before(id) => self.statement(&mut points, id),
                Point::Finish(id) => self.finish(&mut points, id),
                Point::After(id) => self.after(&mut points, id),
                Point::Dispatch => {}
            }
        }
        // Only now are all the entries known.
        if let Some(&dispatch) = points.blocks.get(&Point::Dispatch) {
            self.writer.origin = None;
            self.start(dispatch);
            let popped = Expr::from(self.variable(ENTRY, 32));
            for (number, point) in (0..).zip(points.entries.clone()) {
                let is_this = popped.clone().binary(BinaryOp::Eq, number);
                self.only_if(is_this, |this| this.go(&mut points, point));
            }
            self.give_up();
        }
        let function = Function {
            name: "main".into(),
            has_explicit_stack: true,
            ..mem::take(&mut self.writer.function)
        };
        self.code.functions.push(function)
    }

    fn block_of(&mut self, points: &mut Points, point: Point) -> BlockId {
        *points.blocks.entry(point).or_insert_with(|| {
            points.pending.push(point);
            self.new_block()
        })
    }

    fn go(&mut self, points: &mut Points, point: Point) {
        let block = self.block_of(points, point);
        self.goto(block);
    }

    fn statement(&mut self, points: &mut Points, id: StatementId) {
        self.writer.origin = Some(id);
        let op = &self.program.statements[id].op;
        // The guard of a `COME FROM` is tested when its target finishes.
        let runs = self.runs(id);
        if !matches!(op, Op::Control(Control::ComeFrom { .. })) && runs.constant() != Some(1) {
            if runs.constant() == Some(0) {
                return self.go(points, Point::Finish(id));
            }
            self.only_if(runs.negated(), |this| {
                this.toggle(id);
                this.go(points, Point::Finish(id));
            });
        }
        self.run(id);
        match op {
            _ if self.writer.block.is_none() => return,
            Op::Control(Control::TryAgain) => {
                return self.go(points, Point::Before(Program::START));
            }
            &Op::Control(Control::Next(target)) => return self.next(points, id, target),
            Op::Control(Control::Forget(count)) => {
                let count = self.count(count);
                self.emit(None, Expr::action("forget", [count]));
            }
            &Op::Control(Control::Resume { ref count, strict }) => {
                let count = self.count(count);
                let is_never_zero = self.code.variables.facts_of(&count).min > 0;
                let count = Expr::from(self.held_count(count));
                let goes_on = !strict && !is_never_zero;
                let entry = self.variable(ENTRY, 32);
                self.unless_sure(!goes_on, count.clone().binary(BinaryOp::Ne, 0), |this| {
                    let helper = if strict { "resume" } else { "resume_at_most" };
                    this.assign(entry, Expr::helper(helper, Effect::Acts, 32, [count]));
                    this.go(points, Point::Dispatch);
                });
                if !goes_on {
                    return;
                }
            }
            _ => {}
        }
        self.go(points, Point::Finish(id));
    }

    fn next(&mut self, points: &mut Points, id: StatementId, target: StatementId) {
        let callee = self.flow.routine_at(target).filter(|&callee| {
            let routine = &self.flow.routines[callee];
            routine.is_complete && matches!(routine.exits[..], [(exit, _)] if exit.is_return())
        });
        if self.flow.library_call(self.program, id).is_some() {
            if !self.program.is_bundled(id) {
                self.one_deeper();
            }
            self.call_library(target);
        } else if let Some(callee) = callee {
            let depth = self.one_deeper();
            self.call(callee, depth);
        } else {
            self.push(points, Point::Finish(id));
            return self.go(points, Point::Before(target));
        }
        self.go(points, Point::Finish(id));
    }

    /// The depth with one more entry, which is checked to fit.
    fn one_deeper(&mut self) -> Expr {
        let depth = self
            .temporary(Expr::helper("stack_depth", Effect::Reads, DEPTH_WIDTH, []))
            .binary(BinaryOp::Add, 1);
        self.check(depth, Check::stack(self.program.next_limit))
    }

    fn push(&mut self, points: &mut Points, resumes_at: Point) {
        self.emit(None, Expr::action("push", [(points.entries.len() as u64).into()]));
        points.entries.push(resumes_at);
        self.block_of(points, resumes_at);
    }

    fn finish(&mut self, points: &mut Points, id: StatementId) {
        self.writer.origin = Some(id);
        for (site, takes) in self.offer(id, |_| true) {
            self.only_if(takes, |this| {
                if this.program.statements[site].is_next_from() {
                    this.push(points, Point::After(id));
                }
                this.go(points, Point::Before(site));
            });
        }
        self.go(points, Point::After(id));
    }

    fn after(&mut self, points: &mut Points, id: StatementId) {
        self.writer.origin = None;
        match (self.program.successor(id), &self.program.statements[id].op) {
            (Some(next), _) => self.go(points, Point::Before(next)),
            (None, Op::Control(Control::TryAgain)) => self.give_up(),
            (None, _) => self.fall_off(),
        }
    }
}
