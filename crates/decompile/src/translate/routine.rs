//! A routine's graph as a function. The graph has worked out its jumps and trampolines already, so
//! the NEXT stack is just C's own, and only its depth is ever needed.
//!
//! A routine that can leave in several ways gives a code that says which. For `RESUME #2`, its
//! caller then goes where that `RESUME` would have gone.

use super::Translator;
use crate::code::{End, Function, FunctionId, Role, Var};
use crate::expr::{Check, Expr, Op};
use rustc_hash::FxHashMap;
use schrodie_check::{self as source, Control, StatementId};
use schrodie_flow::{Count, Edge, Exit, NodeId, Point, Pop, RoutineId, When};
use schrodie_ir::{BinaryOp, BlockId};
use schrodie_runtime::ErrorCode;
use std::mem;

/// The code of a plain `RESUME` is its count. Any other exit's comes from here on.
const FIRST_OTHER_CODE: u64 = 100;
/// Holds what is left of a count that is too large to have an exit of its own.
const REMAINING: Role = Role::Passed("entries");

/// The bits that the deepest NEXT stack needs.
pub(super) const DEPTH_WIDTH: u32 = schrodie_options::MAX_NEXT_LIMIT.ilog2() + 1;

type Blocks = FxHashMap<NodeId, BlockId>;

impl Translator<'_> {
    pub(super) fn function_for(&mut self, id: RoutineId) -> FunctionId {
        if let Some(&function) = self.functions.get(&id) {
            return function;
        }
        let routine = &self.flow.routines[id];
        let name = match self.program.statements[routine.entry].label {
            _ if Some(id) == self.flow.main => "main".into(),
            Some(label) if let Some(name) = label.name() => name.to_ascii_lowercase(),
            Some(label) => format!("routine_{}", label.0),
            None => format!("from_line_{}", self.program.locate(routine.entry).line),
        };
        let mut exits: Vec<(Exit, u64)> = Vec::new();
        for (&(exit, _), other_code) in routine.exits.iter().zip(FIRST_OTHER_CODE..) {
            let code = match exit {
                Exit { pop: Pop::Resume { .. }, count: Count::Exactly(count) }
                    if exits.iter().all(|&(_, code)| code != count) =>
                {
                    count
                }
                _ => other_code,
            };
            exits.push((exit, code));
        }
        let entry = Some(routine.entry).filter(|_| Some(id) != self.flow.main);
        let function = Function { name, routine: Some(id), entry, exits, ..Function::default() };
        let function = self.code.functions.push(function);
        self.functions.insert(id, function);
        self.pending.push(id);
        function
    }

    pub(super) fn routine(&mut self, id: RoutineId) {
        let routine = &self.flow.routines[id];
        let function = self.functions[&id];
        let entry = self.new_block();
        let blocks: Blocks = routine.nodes.iter().map(|&node| (node, self.new_block())).collect();
        self.writer.origin = None;
        self.start(entry);
        if Some(id) == self.flow.main {
            self.initialize_counters();
        }
        self.goto(blocks[&routine.start]);
        for &node in &routine.nodes {
            self.start(blocks[&node]);
            self.node(node, &blocks);
        }
        self.code.functions[function].blocks = mem::take(&mut self.writer.function.blocks);
    }

    fn node(&mut self, id: NodeId, blocks: &Blocks) {
        let node = &self.flow.nodes[id];
        let edge = |when| node.edges.iter().find(|edge| edge.when == when).map(|it| blocks[&it.to]);
        self.writer.origin = node.point.statement();
        match node.point {
            Point::Guard(statement) => {
                let [runs, skips] = [When::Otherwise, When::Skipped].map(edge);
                if let (Some(runs), Some(_)) = (runs, skips) {
                    let condition = self.runs(statement);
                    self.only_if(condition, |this| this.goto(runs));
                }
                if skips.is_some() {
                    self.toggle(statement);
                }
                self.goto(skips.or(runs).expect("a statement runs or is skipped"));
            }
            Point::Run(statement) => self.run_node(id, statement, blocks),
            Point::Finish(statement) => {
                let targets: FxHashMap<_, _> =
                    node.edges.iter().map(|it| (it.when, it.to)).collect();
                let takers = self.offer(statement, |site| targets.contains_key(&When::Taken(site)));
                let last = takers.last().map(|&(site, _)| site);
                for (site, takes) in takers {
                    let is_sure = Some(site) == last && !targets.contains_key(&When::Otherwise);
                    self.writer.origin = Some(site);
                    self.unless_sure(is_sure, takes, |this| {
                        if this.program.statements[site].is_next_from() {
                            this.check_depth(id);
                        }
                        this.goto(blocks[&targets[&When::Taken(site)]]);
                    });
                }
                if let Some(onward) = targets.get(&When::Otherwise) {
                    self.writer.origin = None;
                    self.goto(blocks[onward]);
                }
            }
            Point::Call(_, callee) => self.call_node(id, callee, blocks),
            Point::Leave(exit) => {
                let exits = &self.code.functions[self.functions[&node.routine]].exits;
                let code = exits.iter().find(|&&(other, _)| other == exit && exits.len() > 1);
                self.end(End::Return, code.map_or(0, |&(_, code)| code));
            }
            // The edges that lead here know which error it is, and so fail by themselves.
            Point::BadResume => self.end(End::Stop, 0),
            Point::FallOff(_) => self.fall_off(),
            Point::End => self.give_up(),
        }
    }

    /// The last of some choices needs no test.
    pub(super) fn unless_sure(
        &mut self,
        is_sure: bool,
        condition: Expr,
        then: impl FnOnce(&mut Self),
    ) {
        if is_sure { then(self) } else { self.only_if(condition, then) }
    }

    fn run_node(&mut self, id: NodeId, statement: StatementId, blocks: &Blocks) {
        let edges = &self.flow.nodes[id].edges;
        self.run(statement);
        match &self.program.statements[statement].op {
            _ if self.writer.block.is_none() => return,
            source::Op::Control(Control::Resume { count, .. } | Control::Forget(count)) => {
                let count = self.count(count);
                let open = self.flow.open_entries(id).count() as u64;
                return self.branch_on_count(count, open, edges, blocks);
            }
            source::Op::Control(Control::Next(target)) => {
                if !self.program.is_bundled(statement) {
                    self.check_depth(id);
                }
                if self.flow.library_call(self.program, statement).is_some() {
                    self.call_library(*target);
                }
            }
            _ => {}
        }
        if let Some(edge) = edges.first() {
            self.goto(blocks[&edge.to]);
        }
    }

    fn depth_plus(&mut self, entries: u64) -> Expr {
        Expr::from(self.variable(Role::Depth, DEPTH_WIDTH)).binary(BinaryOp::Add, entries)
    }

    /// Checks that there is room for one more entry, unless there always is.
    fn check_depth(&mut self, id: NodeId) {
        let open = self.flow.open_entries(id).count();
        let limit = self.program.next_limit;
        let most = self.flow.routines[self.flow.nodes[id].routine].max_depth;
        if self.has_explicit_stack || most.is_none_or(|most| most + open >= limit as usize) {
            let depth = self.depth_plus(open as u64 + 1);
            self.emit(None, depth.checked(Check::stack(limit)));
        }
    }

    /// Calls a routine at this depth, and gives the code of its exit.
    pub(super) fn call(&mut self, callee: RoutineId, depth_there: Expr) -> Expr {
        let function = self.function_for(callee);
        let depth = self.variable(Role::Depth, DEPTH_WIDTH);
        let has_code = self.code.functions[function].exits.len() > 1;
        let code = self.variable(Role::Scratch("way_out", 0), 32);
        let depth_here = self.temporary(depth.into());
        self.assign(depth, depth_there);
        self.emit(has_code.then_some(code), Op::Call(function));
        self.assign(depth, depth_here);
        code.into()
    }

    fn call_node(&mut self, id: NodeId, callee: RoutineId, blocks: &Blocks) {
        let open = self.flow.open_entries(id).count() as u64 + 1;
        let depth = self.depth_plus(open);
        let code = self.call(callee, depth);
        let exits = self.code.functions[self.functions[&callee]].exits.clone();
        let exit_of =
            |edge: &Edge| if let When::Left(exit, _) = edge.when { Some(exit) } else { None };
        let groups = self.flow.nodes[id].edges.chunk_by(|a, b| exit_of(a) == exit_of(b));
        // A call has edges for each of its callee's exits, in their order.
        for (position, (edges, &(_, own_code))) in groups.zip(&exits).enumerate() {
            let is_this_exit = code.clone().binary(BinaryOp::Eq, own_code);
            self.unless_sure(position + 1 == exits.len(), is_this_exit, |this| {
                let remaining = this.variable(REMAINING, 64);
                let count = match exit_of(&edges[0]).map(|exit| exit.count) {
                    Some(Count::Exactly(count)) => count.into(),
                    _ => remaining.into(),
                };
                this.branch_on_count(count, open, edges, blocks);
            });
        }
        if exits.is_empty() {
            self.end(End::Stop, 0);
        }
    }

    /// Takes the edge for a count. `open` of the entries that it pops are this function's to know.
    fn branch_on_count(&mut self, count: Expr, open: u64, edges: &[Edge], blocks: &Blocks) {
        let held = self.held_count(count);
        for (position, edge) in edges.iter().enumerate() {
            let (When::Counted(number) | When::Left(_, number)) = edge.when else { continue };
            let (Count::Exactly(number) | Count::AtLeast(number)) = number;
            let is_this_count = Expr::from(held).binary(BinaryOp::Eq, number);
            self.unless_sure(position + 1 == edges.len(), is_this_count, |this| {
                match this.flow.nodes[edge.to].point {
                    Point::BadResume => return this.bad_resume(number == 0),
                    Point::Leave(Exit { count: Count::AtLeast(_), .. }) => {
                        let remaining = this.variable(REMAINING, 64);
                        this.assign(remaining, Expr::from(held).binary(BinaryOp::Sub, open));
                    }
                    _ => {}
                }
                // The test stands for the statement, and the code that it leads to does not.
                let origin = this.writer.origin.take_if(|_| edges.len() > 1);
                this.goto(blocks[&edge.to]);
                this.writer.origin = this.writer.origin.or(origin);
            });
        }
    }

    /// A variable that has the count, and that several blocks may read.
    pub(super) fn held_count(&mut self, count: Expr) -> Var {
        if let Some(var) =
            count.var().filter(|&it| self.code.variables.all[it].role != Role::Temporary)
        {
            return var;
        }
        let held = self.variable(Role::Scratch("count", 0), 64);
        self.assign(held, count);
        held
    }

    fn bad_resume(&mut self, is_zero: bool) {
        if is_zero {
            self.fail(ErrorCode::ResumeZero, "the count of a RESUME is 0");
        } else {
            self.fail(ErrorCode::ResumeTooDeep, "a RESUME takes more than the NEXT stack holds");
        }
    }
}
