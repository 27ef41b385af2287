//! Jump threading: sends control straight past tests whose outcome is known when it leaves a block.
//!
//! Where the tests compare one slot with several constants, the block switches on that slot, and
//! each case goes past them all. That is what makes a computed `COME FROM` one jump, although it is
//! lowered as a test for each `COME FROM` site and a count of those that fire.
//!
//! Keeps the blocks tidy. It is sound because a block is passed over only if all that it would do is known:
//! its checks pass, its exit is decided, and what it stores are constants, which the new edge stores
//! instead. No walk enters a block twice, so no loop is run.
//!
//! ```text
//! b0: v0 = get .1
//!     v1 = eq v0, 1                b0: v0 = get .1
//!     branch v1, b7, b1     =>         v1 = sub v0, 1
//! b1: …the same for 2, 3                switch v1, b7, b8, b9, b10, b4
//!     and 4, then to b4…
//! ```

use cranelift_entity::{EntityRef, EntitySet};
use schrodie_ir::analysis::Loops;
use schrodie_ir::{BinaryOp, Block, BlockId, Exit, Inst, Ir, Origin, SlotId};
use std::collections::BTreeMap;
use std::mem;

/// The instructions that all walks may look at: this many, and so many for each in the program.
const BASE_EFFORT: usize = 1_000_000;
const EFFORT_PER_INST: usize = 8;
/// The size that new blocks may have: this much, and as much again as the program.
const BASE_GROWTH: usize = 20_000;
/// With fewer cases than this, comparing is as fast as a jump table.
const MIN_TABLE_CASES: usize = 4;
const MAX_TABLE_LENGTH: u64 = 256;
/// An edge that would have to store more than this is not worth a block of its own.
const MAX_STORES: usize = 8;

pub fn run(ir: &mut Ir) {
    let size = ir.size();
    let mut effort = BASE_EFFORT + EFFORT_PER_INST * size;
    let mut growth = BASE_GROWTH + size;
    // Until the NEXT stack is resolved, the edges do not show the real loops.
    let is_resolved = !ir.blocks.values().any(|block| block.exit.uses_next_stack());
    let loops = is_resolved.then(|| Loops::new(ir));
    // Only the blocks that are still reached are worth a walk, and new ones have had theirs.
    let first_new = ir.blocks.next_key();
    let mut seen = EntitySet::new();
    let mut pending = vec![Ir::ENTRY];
    while let Some(id) = pending.pop() {
        if id < first_new
            && let Some(dispatch) = plan(ir, loops.as_ref(), id, &mut effort)
            && let Some(left) = growth.checked_sub(dispatch.size())
        {
            growth = left;
            dispatch.install(ir, id);
        }
        pending.extend(ir.blocks[id].exit.targets().iter().filter(|&&target| seen.insert(target)));
    }
    if ir.blocks.next_key() != first_new {
        crate::tidy::run(ir);
    }
}

/// What a walk knows about a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Constant(u64),
    /// The subject's value, exclusive-ored with the first number, and then plus the second.
    Subject(u64, u64),
    Nothing,
}

/// Where a walk has got to.
#[derive(Clone)]
struct Route {
    target: BlockId,
    /// What the blocks that were passed over would have stored.
    stores: BTreeMap<SlotId, u64>,
    /// How many of those blocks had a choice of where to go.
    tests: usize,
}

struct Dispatch {
    subject: Option<SlotId>,
    /// In order of the subject's value.
    cases: Vec<(u64, Route)>,
    otherwise: Route,
}

fn plan(ir: &Ir, loops: Option<&Loops>, start: BlockId, effort: &mut usize) -> Option<Dispatch> {
    // The first walk is for a subject that equals nothing that it is compared with. It finds out
    // what those constants are.
    let mut first =
        Walk { ir, loops, subject: None, case: None, excluded: Vec::new(), values: Vec::new() };
    let otherwise = first.from(start, effort)?;
    let Walk { subject, mut excluded, .. } = first;
    excluded.sort_unstable();
    excluded.dedup();
    let is_worthwhile = match excluded.len() {
        0 => otherwise.tests > 0,
        // A chain of plain comparisons is no worse than the same comparisons made here.
        cases => cases >= MIN_TABLE_CASES || otherwise.tests > cases,
    };
    if !is_worthwhile {
        return None;
    }
    let mut cases = Vec::new();
    for case in excluded {
        let mut walk =
            Walk { ir, loops, subject, case: Some(case), excluded: Vec::new(), values: Vec::new() };
        cases.push((case, walk.from(start, effort)?));
    }
    Some(Dispatch { subject, cases, otherwise })
}

struct Walk<'a> {
    ir: &'a Ir,
    loops: Option<&'a Loops>,
    /// The slot whose value, at the end of the first block, the cases are about.
    subject: Option<SlotId>,
    /// Its value. With none, it is taken to differ from each constant that it is compared with.
    case: Option<u64>,
    /// Those constants.
    excluded: Vec<u64>,
    /// Of the block that was evaluated last.
    values: Vec<Known>,
}

impl Walk<'_> {
    /// Follows control from the end of `start` for as long as all is known.
    fn from(&mut self, start: BlockId, effort: &mut usize) -> Option<Route> {
        let block = &self.ir.blocks[start];
        *effort = effort.checked_sub(block.insts.len())?;
        let at_start = self.evaluate_start(block)?;
        let mut route =
            Route { target: self.decide(&block.exit)?, stores: BTreeMap::new(), tests: 0 };
        let mut passed = vec![start];
        while !passed.contains(&route.target) && !self.enters_loop(start, route.target) {
            let block = &self.ir.blocks[route.target];
            *effort = effort.checked_sub(1 + passed.len() / 8)?;
            let excluded = self.excluded.len();
            let mut stores = route.stores.clone();
            let is_known = self.evaluate(block, &at_start, &mut stores);
            *effort = effort.checked_sub(self.values.len())?;
            let next = if is_known { self.decide(&block.exit) } else { None };
            let Some(target) = next.filter(|_| stores.len() <= MAX_STORES) else {
                // This block will run as it is, so nothing rests on what it compares.
                self.excluded.truncate(excluded);
                break;
            };
            passed.push(route.target);
            route = Route {
                target,
                stores,
                tests: route.tests + usize::from(block.exit.operand().is_some()),
            };
        }
        Some(route)
    }

    /// Going past a loop's header from outside would give the loop a second way in, which hides it
    /// from the passes that work on loops.
    fn enters_loop(&self, start: BlockId, target: BlockId) -> bool {
        let Some(loops) = self.loops else { return false };
        loops.is_header(target)
            && loops.innermost(target).is_some_and(|id| !loops.contains(id, start))
    }

    /// The first block runs whole, whatever it does. This gives the constants that it leaves in
    /// slots, and evaluates its exit's operand.
    fn evaluate_start(&mut self, block: &Block) -> Option<BTreeMap<SlotId, u64>> {
        if !matches!(block.exit, Exit::Jump(_) | Exit::Branch(..)) {
            return None;
        }
        let mut contents = BTreeMap::new();
        for (value, &inst) in block.iter() {
            match inst {
                Inst::Get(slot) => contents.insert(slot, value),
                Inst::Set(slot, stored) => contents.insert(slot, stored),
                _ => None,
            };
        }
        self.values.clear();
        self.values.resize(block.insts.len(), Known::Nothing);
        if let Exit::Branch(condition, _) = block.exit {
            let Inst::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne), tested, constant) =
                block[condition]
            else {
                return None;
            };
            let constant = Known::Constant(block.as_constant(constant)?);
            let (&slot, _) = contents.iter().find(|(_, content)| **content == tested)?;
            let tested = self.read_unknown(slot);
            self.values[condition.index()] = self.binary(op, tested, constant);
        }
        let constant = |(&slot, &content)| Some((slot, block.as_constant(content)?));
        Some(contents.iter().filter_map(constant).collect())
    }

    /// Says whether the block does nothing but store constants.
    fn evaluate(
        &mut self,
        block: &Block,
        at_start: &BTreeMap<SlotId, u64>,
        stores: &mut BTreeMap<SlotId, u64>,
    ) -> bool {
        self.values.clear();
        for (_, &inst) in block.iter() {
            let known = match inst {
                Inst::Const(constant) => Known::Constant(constant),
                Inst::Get(slot) => match stores.get(&slot).or(at_start.get(&slot)) {
                    Some(&constant) => Known::Constant(constant),
                    None => self.read_unknown(slot),
                },
                Inst::Set(slot, value)
                    if let Known::Constant(constant) = self.values[value.index()] =>
                {
                    stores.insert(slot, constant);
                    Known::Nothing
                }
                Inst::FailIf(condition, ..)
                    if self.values[condition.index()] == Known::Constant(0) =>
                {
                    Known::Nothing
                }
                Inst::Unary(op, a) if let Known::Constant(a) = self.values[a.index()] => {
                    Known::Constant(op.apply(a))
                }
                Inst::Binary(op, a, b) => {
                    self.binary(op, self.values[a.index()], self.values[b.index()])
                }
                Inst::Choose(condition, a, b)
                    if let Known::Constant(holds) = self.values[condition.index()] =>
                {
                    self.values[if holds != 0 { a } else { b }.index()]
                }
                _ => return false,
            };
            self.values.push(known);
        }
        true
    }

    /// The first slot that is read with no constant in it becomes the subject.
    fn read_unknown(&mut self, slot: SlotId) -> Known {
        if *self.subject.get_or_insert(slot) != slot {
            return Known::Nothing;
        }
        self.case.map_or(Known::Subject(0, 0), Known::Constant)
    }

    fn binary(&mut self, op: BinaryOp, a: Known, b: Known) -> Known {
        use BinaryOp::{Add, Eq, Ne, Sub, Xor};
        match (op, a, b) {
            (_, Known::Constant(a), Known::Constant(b)) => Known::Constant(op.apply(a, b)),
            (_, Known::Constant(_), Known::Subject(..)) if op.is_commutative() => {
                self.binary(op, b, a)
            }
            (Xor, Known::Subject(flipped, 0), Known::Constant(b)) => Known::Subject(flipped ^ b, 0),
            (Add | Sub, Known::Subject(flipped, added), Known::Constant(b)) => {
                Known::Subject(flipped, op.apply(added, b))
            }
            (Eq | Ne, Known::Subject(flipped, added), Known::Constant(b)) => {
                self.excluded.push(b.wrapping_sub(added) ^ flipped);
                Known::Constant((op == Ne).into())
            }
            _ => Known::Nothing,
        }
    }

    /// Where the block that was evaluated last goes, if that is known.
    fn decide(&self, exit: &Exit) -> Option<BlockId> {
        if let Exit::Jump(target) = *exit {
            return Some(target);
        }
        let Known::Constant(operand) = self.values[exit.operand()?.index()] else { return None };
        match exit {
            Exit::Branch(_, targets) => Some(targets[usize::from(operand == 0)]),
            Exit::Switch(_, targets) => {
                Some(targets[operand.min(targets.len() as u64 - 1) as usize])
            }
            _ => None,
        }
    }
}

impl Route {
    /// A block that stores what was passed over, and goes on.
    fn install(self, ir: &mut Ir, origin: Origin) -> BlockId {
        let mut block = Block::jumping_to(self.target, origin);
        for (slot, constant) in self.stores {
            let constant = block.constant(constant);
            block.push(Inst::Set(slot, constant));
        }
        ir.blocks.push(block)
    }
}

impl Dispatch {
    fn size(&self) -> usize {
        let routes = self.cases.iter().map(|(_, route)| route).chain([&self.otherwise]);
        routes.map(|route| 2 + route.stores.len()).sum()
    }

    fn install(self, ir: &mut Ir, id: BlockId) {
        let mut block = mem::take(&mut ir.blocks[id]);
        let origin = block.exit_origin;
        let otherwise = self.otherwise.install(ir, origin);
        let mut cases = Vec::new();
        for (case, route) in self.cases {
            cases.push((case, route.install(ir, origin)));
        }
        block.exit = match self.subject {
            Some(subject) => Exit::Jump(select(ir, subject, &cases, otherwise, origin)),
            None => Exit::Jump(otherwise),
        };
        ir.blocks[id] = block;
    }
}

/// A block that goes to the case for the subject's value: by a table where the cases are close
/// together, by halving where they are many, and else by comparing.
fn select(
    ir: &mut Ir,
    subject: SlotId,
    cases: &[(u64, BlockId)],
    otherwise: BlockId,
    origin: Origin,
) -> BlockId {
    let Some(&(lowest, first_target)) = cases.first() else { return otherwise };
    let span = cases[cases.len() - 1].0 - lowest;
    let mut block = Block::jumping_to(otherwise, origin);
    let value = block.push(Inst::Get(subject));
    block.exit = if cases.len() < MIN_TABLE_CASES {
        let rest = select(ir, subject, &cases[1..], otherwise, origin);
        Exit::Branch(block.binary_with(BinaryOp::Eq, value, lowest), [first_target, rest])
    } else if span < MAX_TABLE_LENGTH.max(4 * cases.len() as u64) {
        let mut targets = vec![otherwise; span as usize + 2];
        for &(case, target) in cases {
            targets[(case - lowest) as usize] = target;
        }
        Exit::Switch(block.binary_with(BinaryOp::Sub, value, lowest), targets)
    } else {
        let (low, high) = cases.split_at(cases.len() / 2);
        let halves = [low, high].map(|half| select(ir, subject, half, otherwise, origin));
        Exit::Branch(block.binary_with(BinaryOp::Lt, value, high[0].0), halves)
    };
    ir.blocks.push(block)
}
