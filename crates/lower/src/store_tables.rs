//! Long runs of constant stores, as data.
//!
//! Assumes that nothing reads an array once the program has failed. Guarantees the same elements
//! as the statements leave, or else the error of the first that fails, blamed on it.
//!
//! That is sound because the statements of a run always run, one after the other, and read nothing.
//! Only a subscript can fail, and no shape changes among them, so all can be checked beforehand.
//! Control that enters a run in the middle finds those statements lowered as usual.
//!
//! ```text
//! DO ,1 SUB #1 <- #238           v0 = get extent,1/1/0
//! DO ,1 SUB #2 <- #108     =>    v1 = le 500, v0
//! …                              call store_table, 0, v1
//! DO ,1 SUB #500 <- #22
//! ```

use crate::{Lowering, ir_statement, ir_variable};
use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;
use schrodie_check::{Control, Data, Expr, ExprKind, Op, StatementId, VariableId, apply_unary};
use schrodie_ir::{BinaryOp, ConstantStore, StoreTable};
use schrodie_runtime::{RuntimeCall, bits};
use std::mem;

/// Copying a row takes about as long as this many stores do as code.
const STORES_PER_ROW: usize = 32;
/// This many stores become data however scattered they are, for the sake of the build.
const MAX_STORES_AS_CODE: usize = 1024;
/// These keep the check short.
const MAX_RANK: usize = 8;
const MAX_SHAPES: usize = 16;

/// Statements in a row that store constants, or are comments.
#[derive(Default)]
pub(crate) struct Run {
    table: StoreTable,
    /// For each array and number of subscripts, the largest subscript on each axis.
    bounds: Vec<(VariableId, Vec<u32>)>,
}

impl Run {
    fn add(&mut self, store: ConstantStore) {
        let array = VariableId::new(store.array.index());
        let rank = store.subscripts.len();
        match self.bounds.iter_mut().find(|bound| bound.0 == array && bound.1.len() == rank) {
            Some((_, largest)) => {
                for (largest, &subscript) in largest.iter_mut().zip(&store.subscripts) {
                    *largest = subscript.max(*largest);
                }
            }
            None => self.bounds.push((array, store.subscripts.clone())),
        }
        self.table.0.push(store);
    }

    /// Its first and its last store, if it is better as data.
    fn worthwhile_span(&self) -> Option<[StatementId; 2]> {
        let stores = &self.table.0;
        let count = stores.len();
        let is_worthwhile = count >= MAX_STORES_AS_CODE
            || (count >= STORES_PER_ROW && count >= STORES_PER_ROW * self.table.rows().len());
        is_worthwhile
            .then(|| [0, count - 1].map(|at| StatementId::new(stores[at].statement.index())))
    }
}

impl Lowering<'_> {
    /// Notes each run that is better as data, under its first statement.
    pub(crate) fn find_store_runs(&mut self) {
        let program = self.program;
        let mut called = EntitySet::new();
        for statement in program.statements.values() {
            if let Op::Control(Control::Next(callee)) = statement.op {
                called.insert(callee);
            }
        }
        let mut has_dynamic_come_froms = FxHashMap::default();
        let mut run = Run::default();
        for id in program.user_statements() {
            let statement = &program.statements[id];
            let class = (statement.unit, statement.gerund, statement.label.is_some());
            let falls_through = statement.static_come_from.is_none()
                && program.successor(id).is_some()
                && !*has_dynamic_come_froms
                    .entry(class)
                    .or_insert_with(|| program.dynamic_come_froms_of(id).next().is_some());
            if called.contains(id) || run.bounds.len() == MAX_SHAPES {
                self.end_run(&mut run);
            }
            match self.constant_store(id) {
                Some(store) if falls_through => run.add(store),
                _ if falls_through && self.never_runs(id) => {}
                _ => self.end_run(&mut run),
            }
        }
    }

    fn end_run(&mut self, run: &mut Run) {
        let run = mem::take(run);
        if let Some([first, last]) = run.worthwhile_span() {
            self.store_runs.insert(first, (run, last));
        }
    }

    /// The statement's store, if it always makes just that, and only a shape can make it fail.
    fn constant_store(&self, id: StatementId) -> Option<ConstantStore> {
        let statement = &self.program.statements[id];
        let Op::Data(Data::Assign(stores)) = &statement.op else { return None };
        let [(value, place)] = &stores[..] else { return None };
        let always_stores = !statement.starts_abstained
            && statement.chance.is_none()
            && statement.thorn.is_none()
            && self.flags.counter(self.program, id).is_none()
            && !self.flags.can_be_ignored(place.variable);
        if !always_stores || !(1..=MAX_RANK).contains(&place.subscripts.len()) {
            return None;
        }
        let max_value = self.program.variables[place.variable].kind.max_value();
        let subscript = |expr| u32::try_from(fold(expr)?).ok().filter(|&subscript| subscript > 0);
        Some(ConstantStore {
            statement: ir_statement(id),
            array: ir_variable(place.variable),
            value: fold(value).filter(|&value| value <= max_value)?,
            subscripts: place.subscripts.iter().map(subscript).collect::<Option<_>>()?,
        })
    }

    /// Lowers all the statements of a run.
    pub(crate) fn store_run(&mut self, run: Run, last: StatementId) {
        let mut all_fit = self.block.constant(1);
        for (array, largest) in run.bounds {
            for (axis, &subscript) in largest.iter().enumerate() {
                let subscript = self.block.constant(subscript.into());
                let extent = self.extent(array, largest.len(), axis);
                let fits = self.block.binary(BinaryOp::Le, subscript, extent);
                all_fit = self.block.binary(BinaryOp::And, all_fit, fits);
            }
        }
        let table = self.block.constant(self.ir.store_tables.len() as u64);
        self.ir.store_tables.push(run.table);
        self.call(RuntimeCall::StoreTable, &[table, all_fit]);
        self.fall_through(last);
    }
}

/// The value of an expression that reads nothing and cannot fail. A classic program has no other
/// way to write a constant of more than 16 bits.
fn fold(expr: &Expr) -> Option<u64> {
    if expr.width > 64 {
        return None;
    }
    Some(match &expr.kind {
        ExprKind::Constant(value) => *value as u64,
        ExprKind::Unary(op, operand) => apply_unary(*op, fold(operand)?.into(), expr.width) as u64,
        ExprKind::Mingle(left, right) => {
            let half =
                |operand| fold(operand).filter(|&half| half <= bits::low_ones(expr.width / 2));
            bits::mingle(half(left)?, half(right)?) as u64
        }
        ExprKind::Select(value, mask) => bits::select(fold(value)?, fold(mask)?),
        ExprKind::Scalar(_)
        | ExprKind::Element(..)
        | ExprKind::Cat(_)
        | ExprKind::Operate(..)
        | ExprKind::After(..) => return None,
    })
}
