//! Finds the loops that can do several rounds at once, in vectors of 128 bits.
//!
//! Such a loop is one block, which walks along arrays an element at a time. That is what the optimizer
//! leaves of a versioned loop. Vectors do as many whole groups of rounds as are sure not to be the last,
//! and the block itself does the rest. So the block's exit, and any error, stay as they are.
//!
//! A group makes all its loads and checks before its stores. If a check would fail in it, the block
//! takes over from the start of that group.
//!
//! ```text
//! v0 = get .1             steps by 1
//! v1 = load $0, a, v0     a lane for each round
//! v2 = get .2             the same in every lane
//! v3 = xor v1, v2
//! store $1, b, v0, v3
//! v4 = add v0, 1
//! set .1, v4
//! …again while v4 < .3…
//! ```

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_ir::BinaryOp::{self, *};
use schrodie_ir::analysis::{Demand, Facts, assume, bit_length};
use schrodie_ir::{Block, BlockId, Element, Exit, Inst, Ir, SlotId, Value};
use schrodie_runtime::bits::low_ones;
use std::collections::BTreeSet;

pub const VECTOR_BITS: u32 = 128;
/// The budget. Each store is tested for overlap with the other accesses.
const MAX_SIZE: usize = 300;
const MAX_ACCESSES: usize = 40;

/// How a value changes from round to round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// By this constant, which is 0 for an invariant.
    Stepping(i64),
    /// It depends on elements, and so has to be computed for each round.
    Varying,
}

const INVARIANT: Shape = Shape::Stepping(0);

/// A slot that gathers a value from each round, as a sum does.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub slot: SlotId,
    pub op: BinaryOp,
    pub operand: Value,
    /// The bits that it keeps.
    pub mask: u64,
}

/// A slot that hands a value to the next round, which does not use it to compute the next such value.
#[derive(Clone, Copy)]
pub struct Relay {
    pub slot: SlotId,
    pub received: Value,
    pub sent: Value,
}

/// The loop goes on for `high - low` more rounds. If `is_ordered`, it ends at once unless `low` is lower.
pub struct Bound {
    pub low: Value,
    pub high: Value,
    pub is_ordered: bool,
}

pub struct VectorPlan {
    pub lane_bits: u32,
    /// 1 if the loop walks up its arrays, and -1 if down.
    pub direction: i64,
    pub shapes: Vec<Shape>,
    /// The bits of each value that the vectors need.
    pub demand: Demand,
    /// True of each value in every lane, even in one that fails a check.
    pub facts: Vec<Facts>,
    /// For each division, a factor and then a shift that have the same result.
    pub reciprocals: FxHashMap<Value, (u64, u32)>,
    pub counters: Vec<(SlotId, i64)>,
    pub reductions: Vec<Reduction>,
    pub relays: Vec<Relay>,
    pub bound: Bound,
}

impl VectorPlan {
    pub fn of(ir: &Ir, id: BlockId) -> Option<Self> {
        let block = &ir.blocks[id];
        let Exit::Branch(condition, targets) = block.exit else { return None };
        let accesses =
            block.iter().filter(|(_, inst)| matches!(inst, Inst::Load(_) | Inst::Store(..)));
        if !targets.contains(&id) || block.size() > MAX_SIZE || accesses.count() > MAX_ACCESSES {
            return None;
        }
        let Carried { counters, reductions, relays } = Carried::of(block)?;
        let shapes = shapes(block, &counters);
        let direction = direction(ir, block, &shapes)?;
        let bound = bound(block, &shapes, condition, targets[0] == id)?;
        if relays.iter().any(|relay| shapes[relay.sent.index()] != Shape::Varying) {
            return None;
        }

        let mut roots: Vec<_> = reductions.iter().map(|it| (it.operand, it.mask)).collect();
        roots.extend(relays.iter().flat_map(|it| [(it.sent, u64::MAX), (it.received, u64::MAX)]));
        let mut element_widths = BTreeSet::new();
        for (_, &inst) in block.iter() {
            match inst {
                Inst::Store(element, value) => {
                    roots.push((value, low_ones(8 * ir.element_bytes[element.array])))
                }
                Inst::FailIf(condition, ..) => roots.push((condition, u64::MAX)),
                _ => {}
            }
            if let Inst::Load(element) | Inst::Store(element, _) = inst {
                element_widths.insert(8 * ir.element_bytes[element.array]);
            }
        }
        let mut plan = Self {
            lane_bits: 0,
            direction,
            shapes,
            demand: Demand::from_roots(block, roots),
            facts: facts(ir, block, false),
            reciprocals: FxHashMap::default(),
            counters,
            reductions,
            relays,
            bound,
        };
        // Two lanes of 64 bits do not pay for widening anything.
        let widest = *element_widths.last()?;
        let is_worthwhile =
            |&bits: &u32| bits >= widest && (bits < 64 || element_widths.first() == Some(&64));
        let mut widths = [8, 16, 32, 64].into_iter().filter(is_worthwhile);
        let checked_facts = facts(ir, block, true);
        widths.any(|bits| plan.try_lanes(block, bits, &checked_facts).is_some()).then_some(plan)
    }

    pub fn lanes(&self) -> u32 {
        VECTOR_BITS / self.lane_bits
    }

    /// Whether lanes of this width hold all that matters, and the machine has each operator for them.
    fn try_lanes(&mut self, block: &Block, bits: u32, checked_facts: &[Facts]) -> Option<()> {
        self.lane_bits = bits;
        let lane = low_ones(bits);
        for reduction in &self.reductions {
            let is_exact = self.facts[reduction.operand.index()].max <= lane;
            let fits = match reduction.op {
                Add => reduction.mask <= lane,
                Min | Max => is_exact && bits < 64,
                _ => is_exact,
            };
            fits.then_some(())?;
        }
        for (value, &inst) in block.iter().filter(|&(value, _)| self.demand[value] != 0) {
            // A lane has the low bits of its value, so those must be all that it has or all that matter.
            (self.facts[value.index()].max.min(self.demand[value]) <= lane).then_some(())?;
            let is_supported = match inst {
                _ if self.shapes[value.index()] != Shape::Varying => true,
                Inst::Load(_) => true,
                Inst::Get(_) => self.relays.iter().any(|relay| relay.received == value),
                // The flag of a float would be in the high half.
                Inst::Binary(op, ..) if op.is_float() => bits == 32,
                Inst::Binary(And | Or | Xor | Add | Sub, ..) => true,
                Inst::Binary(Shl | Shr, _, count) => {
                    bits > 8 && block.as_constant(count)? < bits.into()
                }
                Inst::Binary(Mul, ..) => bits == 16 || bits == 32,
                Inst::Binary(Min | Max | Eq | Ne | Lt | Le, ..) | Inst::Choose(..) => bits < 64,
                Inst::Binary(Div | Rem, dividend, divisor) => {
                    let largest = checked_facts[dividend.index()].max;
                    self.reciprocals
                        .insert(value, reciprocal(largest, block.as_constant(divisor)?, bits)?);
                    true
                }
                _ => false,
            };
            is_supported.then_some(())?;
        }
        Some(())
    }
}

/// The slots whose values go from one round to the next.
struct Carried {
    counters: Vec<(SlotId, i64)>,
    reductions: Vec<Reduction>,
    relays: Vec<Relay>,
}

impl Carried {
    /// `None` if one is of none of the three kinds.
    fn of(block: &Block) -> Option<Self> {
        let mut users = vec![Vec::new(); block.insts.len()];
        for (user, inst) in block.iter() {
            inst.for_each_operand(|operand| users[operand.index()].push(user));
        }
        let mut carried = Self { counters: Vec::new(), reductions: Vec::new(), relays: Vec::new() };
        let mut reads = FxHashMap::default();
        let mut written = Vec::new();
        for (value, &inst) in block.iter() {
            let (slot, stored) = match inst {
                Inst::Get(slot) | Inst::Set(slot, _) if written.contains(&slot) => return None,
                Inst::Get(slot) if reads.insert(slot, value).is_some() => return None,
                Inst::Set(slot, stored) => (slot, stored),
                _ => continue,
            };
            written.push(slot);
            // A slot that is only written gets its value from the last round, which is the block's.
            let Some(&old) = reads.get(&slot) else { continue };
            if let Inst::Binary(op @ (Add | Sub), a, step) = block[stored]
                && a == old
                && let Some(step) = block.as_constant(step)
            {
                carried.counters.push((slot, op.apply(0, step).cast_signed()));
                continue;
            }
            if !matches!(block[stored], Inst::Get(_))
                && users[old.index()].iter().all(|&user| user > stored)
            {
                carried.relays.push(Relay { slot, received: old, sent: stored });
                continue;
            }
            let (gathered, mask) = match block[stored] {
                Inst::Binary(And, sum, mask) if matches!(block[sum], Inst::Binary(Add, ..)) => (
                    sum,
                    block.as_constant(mask).filter(|&mask| mask == low_ones(bit_length(mask)))?,
                ),
                _ => (stored, u64::MAX),
            };
            let Inst::Binary(op @ (Add | Or | Xor | Min | Max), a, b) = block[gathered] else {
                return None;
            };
            let is_private =
                [old, gathered, stored].iter().all(|value| users[value.index()].len() == 1);
            let operand = if a == old { b } else { a };
            (is_private && (a == old || b == old)).then_some(())?;
            carried.reductions.push(Reduction { slot, op, operand, mask });
        }
        Some(carried)
    }
}

fn shapes(block: &Block, counters: &[(SlotId, i64)]) -> Vec<Shape> {
    use Shape::{Stepping, Varying};
    let is_written =
        |slot| block.iter().any(|(_, inst)| matches!(*inst, Inst::Set(other, _) if other == slot));
    let mut shapes: Vec<Shape> = Vec::new();
    for (_, &inst) in block.iter() {
        let mut is_invariant = inst.is_pure() || matches!(inst, Inst::Load(_));
        inst.for_each_operand(|operand| is_invariant &= shapes[operand.index()] == INVARIANT);
        shapes.push(match inst {
            // These have cold blocks, or make calls.
            Inst::Binary(op, ..) if op.is_slow() => Varying,
            _ if is_invariant => INVARIANT,
            Inst::Get(slot) => match counters.iter().find(|counter| counter.0 == slot) {
                Some(&(_, step)) => Stepping(step),
                None if is_written(slot) => Varying,
                None => INVARIANT,
            },
            Inst::Binary(op @ (Add | Sub), a, b)
                if let (Stepping(a), Stepping(b)) = (shapes[a.index()], shapes[b.index()]) =>
            {
                Stepping(op.apply(a.cast_unsigned(), b.cast_unsigned()).cast_signed())
            }
            _ => Varying,
        });
    }
    shapes
}

/// The step of every subscript that has one, if the block has no other effects but simple checks.
fn direction(ir: &Ir, block: &Block, shapes: &[Shape]) -> Option<i64> {
    let mut direction = None;
    let mut stored = Vec::new();
    let mut fixed_loads = Vec::new();
    let mut has_checked = false;
    let mut uses_counter: Vec<bool> = Vec::new();
    for (value, &inst) in block.iter() {
        // What a slot brings from the round before may have been made from a counter too.
        let mut is_counted = match shapes[value.index()] {
            Shape::Varying => matches!(inst, Inst::Get(_)),
            shape => shape != INVARIANT,
        };
        if inst.is_pure() {
            inst.for_each_operand(|operand| is_counted |= uses_counter[operand.index()]);
        }
        uses_counter.push(is_counted);
        match inst {
            // A group's stores come last, so its loads would miss one.
            Inst::Load(element) if stored.contains(&element.array) => return None,
            // This is loaded before the loop, so no check may have been its guard.
            Inst::Load(element) if shapes[value.index()] == INVARIANT && !has_checked => {
                fixed_loads.push(element.array)
            }
            Inst::Load(Element { base, index, .. })
            | Inst::Store(Element { base, index, .. }, _) => {
                let Shape::Stepping(step @ (1 | -1)) = shapes[index.index()] else { return None };
                (shapes[base.index()] == INVARIANT && *direction.get_or_insert(step) == step)
                    .then_some(())?;
            }
            // A check on a counter may be all that keeps a later load within its array. And a
            // library's fault exposes slots that only the block itself writes.
            Inst::FailIf(condition, ..)
                if !uses_counter[condition.index()] && !ir.is_reentered() =>
            {
                has_checked = true
            }
            Inst::Get(_) | Inst::Set(..) => {}
            _ if inst.is_pure() => {}
            _ => return None,
        }
        if let Inst::Store(element, _) = inst {
            stored.push(element.array);
        }
    }
    direction.filter(|_| !fixed_loads.iter().any(|array| stored.contains(array)))
}

fn bound(block: &Block, shapes: &[Shape], condition: Value, stays_if_so: bool) -> Option<Bound> {
    let Inst::Binary(op, a, b) = block[condition] else { return None };
    let steps = |low: Value, high: Value| (shapes[low.index()], shapes[high.index()]);
    let closes = |low, high| {
        matches!(
            steps(low, high),
            (Shape::Stepping(1), INVARIANT) | (INVARIANT, Shape::Stepping(-1))
        )
    };
    // A loop that stays for equal values has one round more than is counted, which does no harm.
    let (low, high, is_ordered) = match (op, stays_if_so) {
        (Lt | Le, true) => (a, b, true),
        (Lt | Le, false) => (b, a, true),
        (Ne, true) | (Eq, false) if closes(a, b) => (a, b, false),
        (Ne, true) | (Eq, false) => (b, a, false),
        _ => return None,
    };
    closes(low, high).then_some(Bound { low, high, is_ordered })
}

/// With `after_checks`, these are the facts in a round that passes all its checks.
fn facts(ir: &Ir, block: &Block, after_checks: bool) -> Vec<Facts> {
    let mut facts: Vec<Facts> = Vec::new();
    for (_, &inst) in block.iter() {
        if let Inst::FailIf(condition, ..) = inst
            && after_checks
        {
            assume(block, &mut facts, condition, false);
        }
        facts.push(match inst {
            Inst::Get(slot) => Facts::of_width(ir.slots[slot].width),
            _ => Facts::of(inst, &ir.contents, |operand| facts[operand.index()]),
        });
    }
    facts
}

/// A factor and a shift that divide every number up to `largest`. Lanes of 16 bits have a product of
/// twice their width, and those of 32 bits do not.
fn reciprocal(largest: u64, divisor: u64, lane_bits: u32) -> Option<(u64, u32)> {
    (divisor > 1 && matches!(lane_bits, 16 | 32)).then_some(())?;
    (1..32).find_map(|shift| {
        let factor = (1u64 << shift).div_ceil(divisor);
        // Rounding the factor up must carry no product to the next multiple.
        let excess = factor.checked_mul(divisor)? - (1 << shift);
        let is_exact = excess.checked_mul(largest)? < 1 << shift;
        let fits = factor <= low_ones(lane_bits) && factor.checked_mul(largest)? <= u32::MAX.into();
        (is_exact && fits).then_some((factor, shift))
    })
}
