//! Rebuilds a block one instruction at a time, simplifying as it goes.
//!
//! Guarantees that within a block no pure value is computed twice, no slot or element is read when
//! its content is at hand, and no check remains whose outcome the facts decide.
//!
//! ```text
//! v0 = get .1                v0 = get .1
//! v1 = and v0, 255           v1 = and v0, 255
//! set .2, v1           =>    set .2, v1
//! v2 = get .2
//! v3 = lt 300, v2
//! fail_if v3, too_wide
//! ```

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::{Facts, assume, possible_cases};
use schrodie_ir::{
    BinaryOp, Block, BlockId, Element, Exit, Inst, Ir, Slot, SlotId, Value, VariableId,
};
use std::mem;

const REMEMBERED_ELEMENTS: usize = 16;

pub struct Builder<'a> {
    slots: &'a PrimaryMap<SlotId, Slot>,
    contents: &'a PrimaryMap<VariableId, Facts>,
    pub block: Block,
    /// By value.
    facts: Vec<Facts>,
    /// The value of each pure instruction that has been added: local value numbering.
    numbered: FxHashMap<Inst, Value>,
    slot_contents: FxHashMap<SlotId, Value>,
    element_contents: Vec<(Element, Value)>,
    /// A check that always fails has ended the block.
    has_failed: bool,
    is_reentered: bool,
}

/// A pass's part in the rebuilding.
pub trait Rewrite {
    /// Prepares for a block, and says whether to rebuild it.
    fn begin(&mut self, id: BlockId, block: &Block) -> bool;

    /// Adds an instruction whose operands are values of the new block, or something equal to it.
    fn add(&mut self, builder: &mut Builder, inst: Inst) -> Value;
}

/// Passes each block that `pass` wants through a builder.
pub fn rebuild(ir: &mut Ir, pass: &mut impl Rewrite) {
    let mut builder = Builder {
        is_reentered: ir.is_reentered(),
        slots: &ir.slots,
        contents: &ir.contents,
        block: Block::default(),
        facts: Vec::new(),
        numbered: FxHashMap::default(),
        slot_contents: FxHashMap::default(),
        element_contents: Vec::new(),
        has_failed: false,
    };
    let mut renamed = Vec::new();
    for (id, block) in &mut ir.blocks {
        if !pass.begin(id, block) {
            continue;
        }
        renamed.clear();
        for &(inst, origin) in &block.insts {
            builder.block.exit_origin = origin;
            let value =
                pass.add(&mut builder, inst.map_operands(|operand| renamed[operand.index()]));
            renamed.push(value);
            if builder.has_failed {
                break;
            }
        }
        if !builder.has_failed {
            builder.block.exit_origin = block.exit_origin;
            block.exit.map_operand(|operand| renamed[operand.index()]);
            builder.block.exit = builder.exit(mem::take(&mut block.exit));
        }
        *block = builder.finish();
    }
}

impl Builder<'_> {
    pub fn facts(&self, value: Value) -> Facts {
        self.facts[value.index()]
    }

    pub fn constant(&mut self, value: u64) -> Value {
        self.add(Inst::Const(value))
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.add(Inst::Binary(op, a, b))
    }

    pub fn binary_with(&mut self, op: BinaryOp, a: Value, b: u64) -> Value {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn choose_constant(&mut self, condition: Value, if_so: u64, if_not: u64) -> Value {
        let if_so = self.constant(if_so);
        let if_not = self.constant(if_not);
        self.add(Inst::Choose(condition, if_so, if_not))
    }

    /// Reads a slot that had these facts when the block began.
    pub fn get(&mut self, slot: SlotId, at_entry: Facts) -> Value {
        if let Some(&content) = self.slot_contents.get(&slot) {
            return content;
        }
        let facts = at_entry.meet(Facts::of_width(self.slots[slot].width));
        let value = match facts.constant() {
            Some(constant) => self.constant(constant),
            None => self.append(Inst::Get(slot), facts),
        };
        self.slot_contents.insert(slot, value);
        value
    }

    /// The result for an instruction that has no value is meaningless.
    pub fn add(&mut self, inst: Inst) -> Value {
        let facts = Facts::of(inst, self.contents, |operand| self.facts(operand));
        match inst {
            _ if inst.is_pure() => return self.pure(inst, facts),
            Inst::Get(slot) => return self.get(slot, Facts::ANY),
            // The slot has this value already.
            Inst::Set(slot, value) if self.slot_contents.insert(slot, value) == Some(value) => {
                return value;
            }
            Inst::FailIf(condition, trap, value) => match self.facts(condition).truth() {
                Some(false) => return condition,
                Some(true) => {
                    self.block.exit = Exit::Fail(trap, value);
                    self.has_failed = true;
                    return condition;
                }
                None => {
                    assume(&self.block, &mut self.facts, condition, false);
                }
            },
            Inst::Load(element) => {
                if let Some(known) = self.element_contents.iter().find(|known| known.0 == element) {
                    return known.1;
                }
                self.remember(element, Value::new(self.facts.len()));
            }
            Inst::Store(element, value) => {
                // Another index may be the same element.
                self.element_contents.retain(|known| known.0.array != element.array);
                self.remember(element, value);
            }
            Inst::Call(..) => self.element_contents.clear(),
            _ => {}
        }
        self.append(inst, facts)
    }

    fn pure(&mut self, inst: Inst, facts: Facts) -> Value {
        if let Some(constant) = facts.constant().filter(|_| !matches!(inst, Inst::Const(_))) {
            return self.constant(constant);
        }
        if let Some(&known) = self.numbered.get(&inst) {
            return known;
        }
        let value = self.simplify(inst).unwrap_or_else(|| self.append(inst, facts));
        self.numbered.insert(inst, value);
        value
    }

    fn append(&mut self, inst: Inst, facts: Facts) -> Value {
        self.facts.push(facts);
        self.block.push(inst)
    }

    fn remember(&mut self, element: Element, content: Value) {
        if self.element_contents.len() == REMEMBERED_ELEMENTS {
            self.element_contents.remove(0);
        }
        self.element_contents.push((element, content));
    }

    /// An exit with no more targets than its operand can choose.
    fn exit(&mut self, exit: Exit) -> Exit {
        match exit {
            Exit::Branch(condition, targets) => match self.facts(condition).truth() {
                Some(holds) => Exit::Jump(targets[usize::from(!holds)]),
                None => Exit::Branch(self.binary_with(BinaryOp::Ne, condition, 0), targets),
            },
            Exit::Switch(index, targets) => match *possible_cases(self.facts(index), targets.len())
            {
                [only] => Exit::Jump(targets[only]),
                [first, second] => {
                    let is_first = self.binary_with(BinaryOp::Eq, index, first as u64);
                    Exit::Branch(is_first, [targets[first], targets[second]])
                }
                _ => Exit::Switch(index, targets),
            },
            exit => exit,
        }
    }

    fn finish(&mut self) -> Block {
        let mut block = mem::take(&mut self.block);
        crate::dead_code::sweep_locally(&mut block, self.is_reentered);
        self.facts.clear();
        self.element_contents.clear();
        self.has_failed = false;
        // Clearing takes as long as the table is large, and one huge block would slow all others.
        if self.numbered.capacity() > 4096 {
            self.numbered = FxHashMap::default();
            self.slot_contents = FxHashMap::default();
        }
        self.numbered.clear();
        self.slot_contents.clear();
        block
    }
}
