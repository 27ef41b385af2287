//! Turns abstention into plain branches, in a program that steers itself by it.
//!
//! It follows `main` with the counts known, and makes a copy of each block for each set of counts
//! that reaches it. A computed `ABSTAIN` becomes a branch on its amount. Copies that do the same are
//! then merged. Assumes that calls are whole statements. It changes nothing unless every count is
//! followed, and the code grows little.
//!
//! ```text
//! abstained = abstained + v8
//! if (abstained == 0) read_out(v1)       =>       if (v8 == 0) read_out(v1)
//! abstained = saturating_sub(abstained, 1)
//! ```

use crate::code::{Block, Code, End, Function, Role, Statement, Var};
use crate::expr::{Expr, Op};
use crate::simplify::branches;
use crate::simplify::facts::facts_of;
use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use schrodie_ir::analysis::Facts;
use schrodie_ir::{BinaryOp, BlockId, Ir};
use std::collections::BTreeMap;
use std::hash::Hash;

/// The budget, in statements and blocks that are looked at, and in counts that are copied.
const MAX_WORK: usize = 1_000_000;
/// An amount may have values up to this.
const MAX_AMOUNT: u64 = 3;

/// The counts that are not 0, and the range of each variable that amounts are made of, if that is small.
type State = BTreeMap<Var, (u64, u64)>;
type Place = (BlockId, usize, State);

struct Specializer<'a> {
    code: &'a Code,
    main: &'a Function,
    /// The variables that amounts are made of.
    sources: FxHashSet<Var>,
    /// The counts that decide something.
    tested: FxHashSet<Var>,
    blocks: PrimaryMap<BlockId, Block>,
    copies: FxHashMap<Place, BlockId>,
    pending: Vec<(BlockId, Place)>,
    work_left: usize,
}

pub fn specialize(code: &mut Code) {
    let Some(main) = code.main else { return };
    if let Some(blocks) = Specializer::new(code, &code.functions[main]).and_then(Specializer::run) {
        code.functions[main].blocks = blocks;
        branches::tidy(&mut code.functions[main]);
    }
}

fn is_count(code: &Code, var: Var) -> bool {
    matches!(code.variables.all[var].role, Role::Abstained(_) | Role::Passed("times"))
}

impl<'a> Specializer<'a> {
    fn new(code: &'a Code, main: &'a Function) -> Option<Self> {
        let (mut sources, mut tested) = (FxHashSet::default(), FxHashSet::default());
        for statement in main.statements() {
            let changes_count = statement.target.is_some_and(|target| is_count(code, target));
            statement.value.walk(&mut |part| match part.var() {
                Some(var) if is_count(code, var) && !changes_count => tested.extend([var]),
                Some(var) if changes_count && !is_count(code, var) => sources.extend([var]),
                _ => {}
            });
        }
        let mut is_shared = false;
        for routine in code.functions.values().filter(|it| it.entry.is_some()) {
            routine.walk(|op| match *op {
                Op::Var(var) => is_shared |= is_count(code, var),
                Op::Call(callee) => is_shared |= code.functions[callee].entry.is_none(),
                _ => {}
            });
        }
        let is_wanted = !is_shared && !main.has_explicit_stack && !tested.is_empty();
        tested.extend(code.variables.find(Role::Passed("times")));
        let (blocks, copies, pending) = Default::default();
        is_wanted.then_some(Self {
            code,
            main,
            sources,
            tested,
            blocks,
            copies,
            pending,
            work_left: MAX_WORK,
        })
    }

    fn run(mut self) -> Option<PrimaryMap<BlockId, Block>> {
        let entry = self.blocks.push(Block::default());
        let first = self.copy_of(Ir::ENTRY, 0, State::new());
        self.blocks[entry] = Block::ending(Vec::new(), End::Goto(first), 0.into());
        while let Some((id, place)) = self.pending.pop() {
            self.blocks[id] = self.copy(place)?;
        }
        let mut function = Function { blocks: self.blocks, ..Function::default() };
        // Merging the two sides of a branch removes it, which may make more blocks equal.
        let mut count = usize::MAX;
        while function.blocks.len() < count {
            count = function.blocks.len();
            branches::drop_idle_blocks(&mut function);
            merge_equal_blocks(&mut function, &mut self.work_left)?;
            branches::drop_idle_blocks(&mut function);
        }
        let is_work = |it: &&Statement| it.target.is_none_or(|target| !is_count(self.code, target));
        let work = |it: &Function| it.blocks.values().flat_map(Block::body).filter(is_work).count();
        (4 * work(&function) <= 5 * work(self.main)).then_some(function.blocks)
    }

    fn copy_of(&mut self, block: BlockId, position: usize, state: State) -> BlockId {
        *self.copies.entry((block, position, state)).or_insert_with_key(|place| {
            let id = self.blocks.push(Block::default());
            self.pending.push((id, place.clone()));
            id
        })
    }

    fn facts(&self, expr: &Expr, state: &State) -> Facts {
        facts_of(expr, &|var| match state.get(&var) {
            Some(&(min, max)) => Facts::range(min, max),
            None if is_count(self.code, var) => Facts::exactly(0),
            None => Facts::of_width(self.code.variables.all[var].width),
        })
    }

    /// `None` if the count is not known.
    fn set_count(&self, count: Var, value: &Expr, state: &mut State) -> Option<()> {
        if self.tested.contains(&count) {
            let value = self.facts(value, state).constant()?;
            state.remove(&count);
            state.extend((value != 0).then_some((count, (value, value))));
        }
        Some(())
    }

    fn copy(&mut self, (id, start, mut state): Place) -> Option<Block> {
        let code = self.code;
        let block = &self.main.blocks[id];
        self.work_left =
            self.work_left.checked_sub(block.statements.len() - start + state.len())?;
        let mut statements = Vec::new();
        for (position, statement) in block.statements.iter().enumerate().skip(start) {
            let Statement { target, value, .. } = statement;
            if let Some(count) = target.filter(|&it| is_count(code, it)) {
                if self.set_count(count, value, &mut state).is_none() {
                    return self.split(statements, statement, (id, position + 1, state));
                }
                continue;
            }
            match value.op {
                // It changes the counts of a gerund.
                Op::Call(callee) if code.functions[callee].entry.is_none() => {
                    for change in code.functions[callee].blocks[Ir::ENTRY].body() {
                        self.work_left = self.work_left.checked_sub(1)?;
                        self.set_count(change.target?, &change.value, &mut state)?;
                    }
                    continue;
                }
                Op::Call(_) => state.retain(|&var, _| is_count(code, var)),
                _ => {}
            }
            let count_in = |part: &Expr| {
                self.facts(part.var().filter(|&it| is_count(code, it)).map(|_| part)?, &state)
                    .constant()
            };
            statements.push(Statement {
                value: value.replace(&mut |it| count_in(it).map(Expr::from)),
                ..statement.clone()
            });
            if let Some(source) = target.filter(|it| self.sources.contains(it)) {
                let Facts { min, max, .. } = self.facts(value, &state);
                state.remove(&source);
                state.extend((max <= MAX_AMOUNT).then_some((source, (min, max))));
            }
        }
        let mut end = block.end;
        if let (End::Branch([yes, no]), Some(holds)) =
            (end, self.facts(&block.operand().value, &state).truth())
        {
            end = End::Goto(if holds { yes } else { no });
            statements.last_mut()?.value = 0.into();
        }
        for target in end.targets_mut() {
            // What only one round of a loop knows would make copies of the loop.
            let mut state = state.clone();
            state.retain(|&var, _| {
                *target > id
                    || self.tested.contains(&var)
                        && code.variables.all[var].role != Role::Passed("times")
            });
            *target = self.copy_of(*target, 0, state);
        }
        Some(Block { statements, end })
    }

    /// Ends a block with a branch for each value that an amount can have.
    fn split(
        &mut self,
        statements: Vec<Statement>,
        change: &Statement,
        (id, next, state): Place,
    ) -> Option<Block> {
        let is_sum = change.value.helper_name() == "saturating_add";
        let amount = if is_sum { &change.value.operands[1] } else { &change.value };
        let mut vars = Vec::new();
        amount.walk(&mut |part| vars.extend(part.var()));
        vars.dedup();
        if vars.iter().any(|&var| self.code.variables.all[var].role == Role::Temporary) {
            return None;
        }
        // Testing the variable itself also decides a later amount that is made of it.
        let subject = match vars[..] {
            [only] if state.contains_key(&only) => only.into(),
            _ => amount.clone(),
        };
        let facts = Some(self.facts(&subject, &state)).filter(|it| it.max <= MAX_AMOUNT)?;
        let mut chain: Option<Block> = None;
        for value in (0..=MAX_AMOUNT).filter(|&value| facts.allows(value)) {
            let mut state = state.clone();
            state.extend(subject.var().map(|var| (var, (value, value))));
            let known = change.value.replace(&mut |part| (*part == subject).then(|| value.into()));
            self.set_count(change.target?, &known, &mut state)?;
            let onward = self.copy_of(id, next, state);
            let end = match chain {
                Some(others) => End::Branch([onward, self.blocks.push(others)]),
                None => End::Goto(onward),
            };
            let test = if end == End::Goto(onward) {
                0.into()
            } else {
                subject.clone().binary(BinaryOp::Eq, value)
            };
            let mut block = Block::ending(Vec::new(), end, test);
            block.operand_mut().origins = change.origins.clone();
            chain = Some(block);
        }
        let mut block = chain?;
        block.statements.splice(0..0, statements);
        Some(block)
    }
}

/// Makes the edges to blocks that do the same go to just one of them, as a finite automaton is
/// minimized. Blocks start in one class if their statements are equal, and a class is split until
/// its members' targets agree too.
fn merge_equal_blocks(function: &mut Function, work_left: &mut usize) -> Option<()> {
    let blocks = &mut function.blocks;
    let mut classes = classify(blocks.iter().map(|(id, block)| {
        let contents = block.statements.iter().map(|it| (it.target, &it.value, &it.origins));
        (id == Ir::ENTRY, Vec::from_iter(contents), block.end == End::Return)
    }));
    loop {
        *work_left = work_left.checked_sub(blocks.len())?;
        let refined = classify(blocks.iter().map(|(id, block)| {
            let targets = block.end.targets().iter().map(|target| classes[target.index()]);
            (classes[id.index()], Vec::from_iter(targets))
        }));
        if refined == classes {
            break;
        }
        classes = refined;
    }
    for target in blocks.values_mut().flat_map(|block| block.end.targets_mut()) {
        *target = classes[target.index()];
    }
    Some(())
}

/// For each block, the first with the same key.
fn classify<Key: Hash + Eq>(keys: impl Iterator<Item = Key>) -> Vec<BlockId> {
    let mut firsts = FxHashMap::default();
    keys.enumerate().map(|(id, key)| *firsts.entry(key).or_insert(BlockId::new(id))).collect()
}
