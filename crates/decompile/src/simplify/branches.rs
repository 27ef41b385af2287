//! Tidies a function's graph: it joins blocks, skips empty ones, and finds `&&` and `||`.
//!
//! Guarantees that every block can be reached, that they are in reverse postorder, and that
//! nothing goes back to the first.

use crate::code::{Block, End, Function, Statement};
use crate::expr::{Expr, Op};
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use schrodie_ir::{BlockId, Ir};
use std::mem;

/// A condition grows to about a line.
const MAX_CONDITION: u32 = 40;

pub fn tidy(function: &mut Function) {
    // Skipping an empty block may leave a branch with both edges to one place, and so another such block.
    for _ in 0..3 {
        for id in function.blocks.keys() {
            if let End::Branch([yes, no]) = function.blocks[id].end
                && end_alike(&function.blocks[yes], &function.blocks[no])
            {
                function.blocks[id].end = End::Branch([yes, yes]);
            }
            settle_branch(&mut function.blocks[id]);
        }
        renumber(function);
        join_blocks(function);
        if !skip_empty_blocks(function) {
            break;
        }
    }
    renumber(function);
}

/// Like [`tidy`], but it joins no blocks.
pub fn drop_idle_blocks(function: &mut Function) {
    function.blocks.values_mut().for_each(settle_branch);
    renumber(function);
    skip_empty_blocks(function);
    renumber(function);
}

fn end_alike(a: &Block, b: &Block) -> bool {
    let is_same = |(a, b): (&Statement, &Statement)| (a.target, &a.value) == (b.target, &b.value);
    a.end.targets().is_empty()
        && (a.end, a.statements.len()) == (b.end, b.statements.len())
        && a.statements.iter().zip(&b.statements).all(is_same)
}

fn settle_branch(block: &mut Block) {
    let End::Branch([yes, no]) = block.end else { return };
    let condition = &mut block.operand_mut().value;
    let target = match condition.constant() {
        Some(0) => no,
        Some(_) => yes,
        None if yes == no => yes,
        None => return,
    };
    if condition.effect.is_removable() {
        *condition = 0.into();
    } else {
        block.statements.push(Statement::new(None, 0.into()));
    }
    block.end = End::Goto(target);
}

fn renumber(function: &mut Function) {
    let mut order = schrodie_flow::postorder([Ir::ENTRY], |id| {
        function.blocks[id].end.targets().iter().rev().copied()
    });
    order.reverse();
    let mut new_ids: SecondaryMap<BlockId, BlockId> = SecondaryMap::new();
    let mut blocks = PrimaryMap::with_capacity(order.len());
    for id in order {
        new_ids[id] = blocks.push(mem::take(&mut function.blocks[id]));
    }
    for target in blocks.values_mut().flat_map(|block: &mut Block| block.end.targets_mut()) {
        *target = new_ids[*target];
    }
    function.blocks = blocks;
}

fn ways_in(function: &Function) -> SecondaryMap<BlockId, u32> {
    let mut counts = SecondaryMap::new();
    for &target in function.blocks.values().flat_map(|block| block.end.targets()) {
        counts[target] += 1;
    }
    counts
}

fn join_blocks(function: &mut Function) {
    let ways_in = ways_in(function);
    for id in function.blocks.keys() {
        while let End::Goto(next) = function.blocks[id].end
            && ways_in[next] == 1
        {
            let mut next = mem::take(&mut function.blocks[next]);
            let block = &mut function.blocks[id];
            let jump = block.statements.pop().expect("a block ends with its operand");
            next.statements[0].absorb(jump.origins);
            block.statements.append(&mut next.statements);
            block.end = next.end;
        }
    }
}

/// Whether there were any.
fn skip_empty_blocks(function: &mut Function) -> bool {
    let mut onward: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    // A block that is jumped back to stays, so that an empty loop does.
    let mut headers = EntitySet::new();
    for (id, block) in function.blocks.iter().skip(1).rev() {
        headers.extend(block.end.targets().iter().copied().filter(|&target| target <= id));
        if let End::Goto(next) = block.end
            && block.body().is_empty()
            && !(headers.contains(id) && next <= id)
        {
            onward[id] = Some(onward[next].unwrap_or(next)).filter(|&end| end != id);
        }
    }
    let mut has_skipped = false;
    for target in function.blocks.values_mut().flat_map(|block| block.end.targets_mut()) {
        has_skipped |= onward[*target].is_some();
        *target = onward[*target].unwrap_or(*target);
    }
    has_skipped
}

/// Joins a branch with one that follows it straight away, if they share a target.
pub fn find_short_circuits(function: &mut Function) {
    let mut ways_in = ways_in(function);
    for id in function.blocks.keys().rev() {
        while let End::Branch(targets) = function.blocks[id].end {
            let joins = |side: usize| {
                let inner = &function.blocks[targets[side]];
                let End::Branch(onward) = inner.end else { return None };
                let size = function.blocks[id].operand().value.size + inner.operand().value.size;
                let is_bare = inner.body().is_empty() && ways_in[targets[side]] == 1;
                let shared = onward.iter().position(|&it| it == targets[1 - side])?;
                (is_bare && size <= MAX_CONDITION).then_some((side, shared, onward[1 - shared]))
            };
            let Some((side, shared, other)) = joins(0).or_else(|| joins(1)) else { break };
            let inner = mem::take(&mut function.blocks[targets[side]]).statements.remove(0);
            let block = &mut function.blocks[id];
            // Control gets to `other` only if both send it onward.
            let toward =
                |value: &Expr, side| if side == 0 { value.clone() } else { value.negated() };
            let both = [toward(&block.operand().value, side), toward(&inner.value, 1 - shared)];
            block.operand_mut().value = Expr::new(Op::Both, both);
            block.operand_mut().absorb(inner.origins);
            block.end = End::Branch([other, targets[1 - side]]);
            ways_in[targets[1 - side]] -= 1;
        }
    }
    tidy(function);
}
