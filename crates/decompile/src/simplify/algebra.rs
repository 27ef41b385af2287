//! Takes expressions through the optimizer's algebra, and back to trees.
//!
//! Programs use the same few idioms again and again, so each shape is simplified only once.

use crate::expr::{Expr, Op};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use schrodie_check::{self as source, ExprKind, Program};
use schrodie_ir::analysis::{Facts, bit_length};
use schrodie_ir::{BinaryOp, Block, Inst, Ir, SlotId, Value};
use schrodie_runtime::{Variable, VariableKind};
use std::rc::Rc;

#[derive(Default)]
pub struct Algebra {
    /// Each by a shape and the widths of its leaves.
    lowered: FxHashMap<(Vec<u128>, Vec<u32>), Rc<Simplified>>,
    simplified: FxHashMap<(Vec<Inst>, Vec<u32>), Rc<Simplified>>,
}

/// A block whose first slots are the leaves of an expression.
pub struct Simplified(Block);

pub struct Trees {
    /// What the block stores, in order.
    pub results: Vec<Expr>,
    /// The conditions on which it fails.
    pub failures: Vec<Expr>,
}

impl Simplified {
    fn of(mut ir: Ir) -> Rc<Self> {
        schrodie_opt::simplify_expressions(&mut ir);
        Self(std::mem::take(&mut ir.blocks[Ir::ENTRY])).into()
    }

    /// Each tree is passed through `limit`, which may put something smaller in its place.
    pub fn as_trees(&self, leaves: &[Expr], mut limit: impl FnMut(Expr) -> Expr) -> Trees {
        let mut trees = Trees { results: Vec::new(), failures: Vec::new() };
        let mut values: Vec<Expr> = Vec::new();
        for (_, &inst) in self.0.iter() {
            let of = |value: Value| values[value.index()].clone();
            let tree = match inst {
                Inst::Const(value) => value.into(),
                Inst::Get(slot) => leaves[slot.index()].clone(),
                Inst::Unary(op, a) => Expr::new(Op::Unary(op), [of(a)]),
                Inst::Binary(op, a, b) => of(a).binary(op, of(b)),
                Inst::Choose(condition, a, b) => Expr::new(Op::Choose, [condition, a, b].map(of)),
                Inst::Set(_, value) => trees.results.push_mut(of(value)).clone(),
                Inst::FailIf(condition, ..) => trees.failures.push_mut(of(condition)).clone(),
                _ => unreachable!("an expression of scalars has no other instruction"),
            };
            values.push(limit(tree));
        }
        // The block ends early if it surely fails.
        if trees.results.is_empty() {
            trees.results.push(0.into());
            trees.failures.push(1.into());
        }
        trees
    }
}

impl Algebra {
    /// `shape` reads only scalars, which are numbered in the order that it first reads them.
    pub fn lower(&mut self, shape: &source::Expr, widths: &[u32]) -> Rc<Simplified> {
        let mut key = Vec::new();
        shape.walk(&mut |part| {
            let source::Part::Expr(source::Expr { kind, width }) = part else { return };
            let (tag, detail) = match kind {
                ExprKind::Constant(value) => (0, *value),
                ExprKind::Scalar(leaf) => (1, leaf.as_u32().into()),
                // What an operator makes of these bits tells it from the others.
                ExprKind::Unary(op, _) => (2, source::apply_unary(*op, 0b1011, 16)),
                ExprKind::Mingle(..) => (3, 0),
                _ => (4, 0),
            };
            key.extend([u128::from(*width) << 8 | tag, detail]);
        });
        let lowered = self.lowered.entry((key, widths.into())).or_insert_with(|| {
            let scalar = |&width: &u32| {
                let kinds = VariableKind::ALL.into_iter().filter(|kind| kind.is_scalar());
                let kind = { kinds }.find(|kind| kind.width() == width);
                Variable { kind: kind.expect("a leaf has the width of a scalar"), number: 1 }
            };
            let scalars: Vec<Variable> = widths.iter().map(scalar).collect();
            let program = schrodie_desugar::desugar(Program::of_variables(&scalars));
            Simplified::of(schrodie_lower::lower_expression(&program, shape))
        });
        lowered.clone()
    }

    /// An equal expression, which is no larger.
    pub fn simplify(&mut self, expr: &Expr, facts: &dyn Fn(&Expr) -> Facts) -> Expr {
        if !is_algebraic(expr) {
            return expr.map_operands(|operand| self.simplify(operand, facts));
        }
        let mut block = Block::default();
        let mut leaves = Vec::new();
        let value = self.write(expr, &mut block, &mut leaves, facts);
        block.push(Inst::Set(SlotId::new(leaves.len()), value));
        let widths: Vec<u32> =
            leaves.iter().map(|leaf| bit_length(facts(leaf).max).max(1)).collect();
        let insts = block.iter().map(|(_, &inst)| inst).collect();
        let simplified =
            self.simplified.entry((insts, widths)).or_insert_with_key(|(_, widths)| {
                let mut ir = Ir::default();
                for &width in widths.iter().chain(&[64]) {
                    ir.add_slot("", width);
                }
                ir.blocks.push(block);
                Simplified::of(ir)
            });
        let new = simplified.as_trees(&leaves, |tree| tree).results.remove(0);
        if new.size <= expr.size { new } else { expr.clone() }
    }

    fn write(
        &mut self,
        expr: &Expr,
        block: &mut Block,
        leaves: &mut Vec<Expr>,
        facts: &dyn Fn(&Expr) -> Facts,
    ) -> Value {
        if let Some(value) = expr.constant() {
            return block.constant(value);
        }
        if !is_algebraic(expr) {
            let leaf = self.simplify(expr, facts);
            let position = leaves.iter().position(|other| *other == leaf).unwrap_or_else(|| {
                leaves.push(leaf);
                leaves.len() - 1
            });
            return block.push(Inst::Get(SlotId::new(position)));
        }
        let values: Vec<Value> =
            expr.operands.iter().map(|operand| self.write(operand, block, leaves, facts)).collect();
        block.push(match expr.op {
            Op::Unary(op) => Inst::Unary(op, values[0]),
            Op::Binary(op) => Inst::Binary(op, values[0], values[1]),
            _ => Inst::Choose(values[0], values[1], values[2]),
        })
    }
}

/// The algebra is not shown the author's arithmetic where it would only disguise it: `x / 8` as a
/// shift, or `6 + 7` as its answer.
fn is_algebraic(expr: &Expr) -> bool {
    let is_number = |operand: &Expr| operand.constant().is_some_and(|value| value != 0);
    let is_arithmetic = match expr.op {
        Op::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem) => true,
        Op::Binary(BinaryOp::Add | BinaryOp::Sub) => expr.operands.iter().all(is_number),
        Op::Unary(_) | Op::Binary(_) | Op::Choose => false,
        _ => return false,
    };
    expr.is_pure() && !is_arithmetic
}
