//! Calls of C, and the entry of a library.
//!
//! A library's entry is a switch on its first slot, which holds a task of `schrodie_native::abi`:
//!
//! ```text
//! b0: v0 = get task                 b3: v0 = get argument/0/0     the first export
//!     switch v0, b1, b2, b3             set .1, v0
//! b1: …the abstention counts…           jump b4                   to its NEXT
//! b2: …each array's slots…
//! ```

use crate::{Lowering, SlotKey, ir_variable};
use schrodie_check::{Binding, Output, Place};
use schrodie_ir::{BinaryOp, Exit, Export, Inst, Returned};
use schrodie_runtime::RuntimeCall;

impl Lowering<'_> {
    pub(crate) fn call_c(&mut self, import: usize, arguments: &[Output], result: Option<&Place>) {
        for argument in arguments {
            match argument {
                Output::Number(value) => {
                    let value = self.count(value);
                    self.call(RuntimeCall::AddArgument, &[value]);
                }
                &Output::Text(array) => {
                    let operands = [self.index(array), self.ignored(array)];
                    self.call(RuntimeCall::AddArrayArgument, &operands);
                }
            }
        }
        let import = self.block.constant(import as u64);
        let word = self.call(RuntimeCall::CallC, &[import]);
        if let Some(&Place { variable, .. }) = result {
            let max = self.program.variables[variable].kind.max_value();
            let value = self.block.binary_with(BinaryOp::And, word, max);
            self.store_scalar(variable, value);
        }
    }

    pub(crate) fn library_entry(&mut self) {
        let program = self.program;
        let task = self.get(SlotKey::Scratch("task"));
        let tasks: Vec<_> = (0..2 + program.exports.len()).map(|_| self.new_block()).collect();
        self.end(Exit::Switch(task, tasks.clone()));

        self.start(tasks[0]);
        self.initialize_counters();
        self.end(Exit::Halt);

        self.start(tasks[1]);
        self.reload_all_shapes();
        self.abandon_meanings();
        self.end(Exit::Halt);

        for (export, &block) in program.exports.iter().zip(&tasks[2..]) {
            self.start(block);
            self.export(export);
        }
    }

    fn export(&mut self, export: &Binding) {
        let variables = &self.program.variables;
        self.blame(export.call);
        let mut arguments = Vec::new();
        let mut arrays = Vec::new();
        let mut next_argument = |this: &mut Self, width| {
            let name = format!("argument/{}/{}", this.ir.exports.len(), arguments.len());
            let slot = this.ir.add_slot(name, width);
            arguments.push(slot);
            this.block.push(Inst::Get(slot))
        };
        for &operand in &export.operands {
            let kind = variables[operand].kind;
            if kind.is_array() {
                let [address, length] = [64; 2].map(|width| next_argument(self, width));
                let operands = [self.index(operand), address, length, self.ignored(operand)];
                self.call(RuntimeCall::CopyArray, &operands);
                arrays.push(operand);
            } else {
                let value = next_argument(self, kind.width());
                self.store_scalar(operand, value);
            }
        }
        if !arrays.is_empty() {
            self.call(RuntimeCall::AssignArrays, &[]);
        }
        for array in arrays {
            self.reload_shape(array, None);
        }
        let call = self.entry_of(export.call);
        self.end(Exit::Jump(call));

        let returned = |&result| match variables[result].kind.is_array() {
            true => Returned::Array(ir_variable(result)),
            false => Returned::Scalar(self.slot(SlotKey::Scalar(result))),
        };
        let results = export.results.iter().map(returned).collect();
        self.ir.exports.push(Export { name: export.signature.c_name.clone(), arguments, results });
    }
}
