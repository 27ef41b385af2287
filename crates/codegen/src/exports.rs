//! The C functions of a library. For `GCD(::1,::2)->::3` one does this:
//!
//! ```text
//! int maths_gcd(state, a, b, result) {
//!     store a, b and the task in the state block, and enter the code
//!     if it faulted, or may have used a stream: if (status = schrodie_finish(state)) return status
//!     for each array that is a wanted result: likewise with schrodie_check_result
//!     if (result) *result = the slot of ::3
//!     return 0
//! }
//! ```

use crate::Error;
use crate::cells::{Cell, word_offset};
use crate::compile::{Defined, define_small, signature};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, Type};
use cranelift_frontend::FunctionBuilder;
use cranelift_module::{DataId, FuncId, Linkage, Module};
use schrodie_ir::{Export, Inst, Ir, Returned, SlotId};
use schrodie_native::abi::{state, task};
use schrodie_native::library::{
    CHECK_RESULT_SYMBOL, ERROR_SYMBOL, FINISH_SYMBOL, FREE_SYMBOL, NEW_SYMBOL,
};
use schrodie_runtime::RuntimeCall;

const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// An exported function that leaves all to one of the runtime's.
pub struct Forwarder<'a> {
    pub name: &'a str,
    pub callee: &'a str,
    pub parameters: &'a [Type],
    pub results: &'a [Type],
}

impl Forwarder<'_> {
    /// The callee gets the address of `data` as one more argument.
    pub fn define(self, module: &mut dyn Module, data: Option<DataId>) -> Result<(), Error> {
        let c = module.isa().default_call_conv();
        let passed = [self.parameters, data.map(|_| I64).as_slice()].concat();
        let callee = module.declare_function(
            self.callee,
            Linkage::Import,
            &signature(c, &passed, self.results),
        )?;
        let own = signature(c, self.parameters, self.results);
        let function = module.declare_function(self.name, Linkage::Export, &own)?;
        define_small(module, function, |module, b, parameters| {
            let mut arguments = parameters.to_vec();
            if let Some(data) = data {
                let symbol = module.declare_data_in_func(data, b.func);
                arguments.push(b.ins().symbol_value(I64, symbol));
            }
            let results = call(module, b, callee, &arguments);
            b.ins().return_(&results);
        })
    }
}

pub fn define(
    module: &mut dyn Module,
    defined: &Defined,
    descriptor: DataId,
    prefix: &str,
) -> Result<(), Error> {
    for (name, callee, parameters, results, data) in [
        ("new", NEW_SYMBOL, &[][..], &[I64][..], Some(descriptor)),
        ("free", FREE_SYMBOL, &[I64], &[], None),
        ("error", ERROR_SYMBOL, &[I64], &[I64], None),
    ] {
        Forwarder { name: &format!("{prefix}_{name}"), callee, parameters, results }
            .define(module, data)?;
    }
    let ir = &defined.ir;
    let c = module.isa().default_call_conv();
    let finish =
        module.declare_function(FINISH_SYMBOL, Linkage::Import, &signature(c, &[I64], &[I32]))?;
    let check_result = signature(c, &[I64, I64], &[I32]);
    let check_result =
        module.declare_function(CHECK_RESULT_SYMBOL, Linkage::Import, &check_result)?;
    let wrapper = Wrapper { defined, finish, check_result, uses_streams: uses_streams(ir) };
    for (task, export) in (task::FIRST_EXPORT..).zip(&ir.exports) {
        let mut parameters = vec![I64];
        parameters.extend(export.arguments.iter().map(|&slot| type_of(ir, slot)));
        for result in &export.results {
            parameters.extend(if let Returned::Array(_) = result { &[I64; 2][..] } else { &[I64] });
        }
        let name = format!("{prefix}_{}", export.name);
        let function =
            module.declare_function(&name, Linkage::Export, &signature(c, &parameters, &[I32]))?;
        define_small(module, function, |module, b, parameters| {
            wrapper.write(module, b, parameters, task, export)
        })?;
    }
    Ok(())
}

fn uses_streams(ir: &Ir) -> bool {
    let mut insts = ir.blocks.values().flat_map(|block| &block.insts);
    insts
        .any(|(inst, _)| matches!(inst, Inst::Call(runtime_call, _) if runtime_call.uses_streams()))
}

fn type_of(ir: &Ir, slot: SlotId) -> Type {
    Type::int(ir.slots[slot].width as u16).unwrap_or(I64)
}

fn call(
    module: &mut dyn Module,
    b: &mut FunctionBuilder,
    callee: FuncId,
    arguments: &[clif::Value],
) -> Vec<clif::Value> {
    let callee = module.declare_func_in_func(callee, b.func);
    let call = b.ins().call(callee, arguments);
    b.inst_results(call).to_vec()
}

/// Returns a status that is not 0, and otherwise goes on in the block `next`.
fn return_unless_zero(b: &mut FunctionBuilder, status: clif::Value, next: clif::Block) {
    let failed = b.create_block();
    b.ins().brif(status, failed, &[], next, &[]);
    b.switch_to_block(failed);
    b.set_cold_block(failed);
    b.ins().return_(&[status]);
    b.switch_to_block(next);
}

struct Wrapper<'a> {
    defined: &'a Defined,
    finish: FuncId,
    check_result: FuncId,
    uses_streams: bool,
}

impl Wrapper<'_> {
    fn write(
        &self,
        module: &mut dyn Module,
        b: &mut FunctionBuilder,
        parameters: &[clif::Value],
        task: u64,
        export: &Export,
    ) {
        let ir = &self.defined.ir;
        let block = parameters[0];
        let (arguments, destinations) = parameters[1..].split_at(export.arguments.len());
        for (&slot, &argument) in export.arguments.iter().zip(arguments) {
            let word =
                if type_of(ir, slot) == I64 { argument } else { b.ins().uextend(I64, argument) };
            b.ins().store(MEMORY, word, block, Cell::Slot(slot).offset(ir));
        }
        for (word, value) in [(state::TASK, task), (state::FRAME_COUNT, 0)] {
            let value = b.ins().iconst(I64, value.cast_signed());
            b.ins().store(MEMORY, value, block, word_offset(word));
        }
        let first_entry = b.ins().iconst(I32, 0);
        call(module, b, self.defined.first_chunk, &[block, first_entry]);

        let [unfinished, succeeded] = [(); 2].map(|()| b.create_block());
        if self.uses_streams {
            b.ins().jump(unfinished, &[]);
        } else {
            let site = b.ins().load(I64, MEMORY, block, word_offset(state::TRAP_SITE));
            b.ins().brif(site, unfinished, &[], succeeded, &[]);
            b.set_cold_block(unfinished);
        }
        b.switch_to_block(unfinished);
        let status = call(module, b, self.finish, &[block]);
        return_unless_zero(b, status[0], succeeded);
        self.check_arrays(module, b, block, export, destinations);

        let mut values = Vec::new();
        for &result in &export.results {
            values.extend(self.fetch(module, b, block, result));
        }
        for (value, &destination) in values.into_iter().zip(destinations) {
            let [wanted, next] = [(); 2].map(|()| b.create_block());
            b.ins().brif(destination, wanted, &[], next, &[]);
            b.switch_to_block(wanted);
            b.ins().store(MEMORY, value, destination, 0);
            b.ins().jump(next, &[]);
            b.switch_to_block(next);
        }
        let success = b.ins().iconst(I32, 0);
        b.ins().return_(&[success]);
    }

    /// Comes before any result is stored, so that an error leaves them all alone.
    fn check_arrays(
        &self,
        module: &mut dyn Module,
        b: &mut FunctionBuilder,
        block: clif::Value,
        export: &Export,
        mut destinations: &[clif::Value],
    ) {
        for &result in &export.results {
            let Returned::Array(array) = result else {
                destinations = &destinations[1..];
                continue;
            };
            let is_wanted = b.ins().bor(destinations[0], destinations[1]);
            destinations = &destinations[2..];
            let [wanted, next] = [(); 2].map(|()| b.create_block());
            b.ins().brif(is_wanted, wanted, &[], next, &[]);
            b.switch_to_block(wanted);
            let array = b.ins().iconst(I64, i64::from(array.as_u32()));
            let status = call(module, b, self.check_result, &[block, array]);
            return_unless_zero(b, status[0], next);
        }
    }

    /// A scalar's value, or an array's address and length.
    fn fetch(
        &self,
        module: &mut dyn Module,
        b: &mut FunctionBuilder,
        block: clif::Value,
        result: Returned,
    ) -> Vec<clif::Value> {
        let Defined { ir, runtime_calls, .. } = self.defined;
        match result {
            Returned::Scalar(slot) => {
                vec![b.ins().load(type_of(ir, slot), MEMORY, block, Cell::Slot(slot).offset(ir))]
            }
            Returned::Array(array) => {
                let [array, rank, axis] =
                    [array.as_u32().into(), 1, 0].map(|n| b.ins().iconst(I64, n));
                let address =
                    call(module, b, runtime_calls[RuntimeCall::Elements as usize], &[block, array]);
                let length = call(
                    module,
                    b,
                    runtime_calls[RuntimeCall::Extent as usize],
                    &[block, array, rank, axis],
                );
                [address, length].concat()
            }
        }
    }
}
