//! Declares a program's functions in a module, and compiles its chunks side by side.

use crate::cells::word_offset;
use crate::chunks::partition;
use crate::layout::{Layout, RARE_RUNTIME_CALLS};
use crate::positions::{Position, Positions};
use crate::translate::translate;
use crate::trap_sites;
use crate::{Error, Listing, Options};
use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{FuncId, Linkage, Module, ModuleReloc};
use rustc_hash::FxHashMap;
use schrodie_ir::analysis::Liveness;
use schrodie_ir::{Finished, Inst, Ir};
use schrodie_native::abi::state;
use schrodie_native::runtime_calls::{self, SELECT_SYMBOL};
use schrodie_runtime::RuntimeCall;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

pub struct CompiledChunk {
    pub id: FuncId,
    pub code: Vec<u8>,
    alignment: u32,
    relocations: Vec<ModuleReloc>,
    /// The bytes of `code` that belong to each position, in order.
    pub pieces: Vec<(Range<u32>, Position)>,
    pub listing: String,
}

pub struct Defined {
    /// A [`schrodie_native::abi::EntryPoint`].
    pub entry: FuncId,
    pub first_chunk: FuncId,
    /// By [`RuntimeCall`].
    pub runtime_calls: Vec<FuncId>,
    pub image: Vec<u8>,
    pub chunks: Vec<CompiledChunk>,
    pub ir: Ir,
}

pub fn signature(
    convention: CallConv,
    parameters: &[clif::Type],
    results: &[clif::Type],
) -> Signature {
    let list = |types: &[clif::Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: list(parameters), returns: list(results), call_conv: convention }
}

pub fn define(
    module: &mut dyn Module,
    ir: Finished,
    options: Options,
    listing: Option<Listing>,
) -> Result<Defined, Error> {
    let mut ir = ir.into_ir();
    let partition = partition(&mut ir);
    let sites = trap_sites::number(&ir);
    let c = module.isa().default_call_conv();
    let mut declare = |name: &str, linkage, signature| {
        module.declare_function(name, linkage, &signature).map_err(Error::from)
    };
    let runtime_call = |s: &RuntimeCall| {
        declare(
            runtime_calls::symbol(*s),
            Linkage::Import,
            signature(c, &vec![I64; 1 + s.arity()], &[I64]),
        )
    };
    let runtime_calls = RuntimeCall::ALL.iter().map(runtime_call).collect::<Result<Vec<_>, _>>()?;
    let select = declare(SELECT_SYMBOL, Linkage::Import, signature(c, &[I64; 2], &[I64]))?;
    let chunk = |index| {
        declare(
            &format!("program_{index}"),
            Linkage::Local,
            signature(CallConv::Tail, &[I64, I32], &[]),
        )
    };
    let chunk_functions = (0..partition.chunks.len()).map(chunk).collect::<Result<Vec<_>, _>>()?;
    let entry = declare("program", Linkage::Local, signature(c, &[I64], &[]))?;
    let mut thunks = FxHashMap::default();
    for (inst, _) in ir.blocks.values().flat_map(|block| &block.insts) {
        let runtime_call = match *inst {
            Inst::MakeRoom(..) => RuntimeCall::GrowStash,
            Inst::Call(runtime_call, _) => runtime_call,
            _ => continue,
        };
        if RARE_RUNTIME_CALLS.contains(&runtime_call) && !thunks.contains_key(&runtime_call) {
            let callee = runtime_calls[runtime_call as usize];
            thunks.insert(runtime_call, define_thunk(module, runtime_call, callee)?);
        }
    }

    let positions = if options.debug_info { Positions::of(&ir) } else { Positions::default() };
    let chunks = Layout {
        ir: &ir,
        isa: module.isa(),
        declarations: module.declarations(),
        partition: &partition,
        sites: &sites,
        liveness: options.optimize.then(|| Liveness::new(&ir)),
        chunk_functions: &chunk_functions,
        runtime_calls: &runtime_calls,
        thunks: &thunks,
        select,
        positions: &positions,
    }
    .compile_all(listing)?;
    for chunk in &chunks {
        module.define_function_bytes(
            chunk.id,
            chunk.alignment.into(),
            &chunk.code,
            &chunk.relocations,
        )?;
    }
    define_small(module, entry, |module, b, parameters| {
        let first_chunk = module.declare_func_in_func(chunk_functions[0], b.func);
        let first_entry = b.ins().iconst(I32, 0);
        b.ins().call(first_chunk, &[parameters[0], first_entry]);
        b.ins().return_(&[]);
    })?;
    Ok(Defined {
        entry,
        first_chunk: chunk_functions[0],
        runtime_calls,
        image: sites.image,
        chunks,
        ir,
    })
}

/// Defines a function that calls a runtime call, and saves and restores every register around that.
///
/// Its arguments come in floating-point registers, which are seldom all in use. Its result goes to
/// the state block.
fn define_thunk(
    module: &mut dyn Module,
    runtime_call: RuntimeCall,
    callee: FuncId,
) -> Result<FuncId, Error> {
    let name = format!("preserving_{}", runtime_call.name());
    let signature = signature(CallConv::PreserveAll, &vec![F64; 1 + runtime_call.arity()], &[]);
    let thunk = module.declare_function(&name, Linkage::Local, &signature)?;
    define_small(module, thunk, |module, b, parameters| {
        let callee = module.declare_func_in_func(callee, b.func);
        let as_word = |&bits| b.ins().bitcast(I64, clif::MemFlagsData::new(), bits);
        let arguments: Vec<_> = parameters.iter().map(as_word).collect();
        let call = b.ins().call(callee, &arguments);
        let result = b.inst_results(call)[0];
        let offset = word_offset(state::RARE_RESULT);
        b.ins().store(clif::MemFlagsData::trusted(), result, arguments[0], offset);
        b.ins().return_(&[]);
    })?;
    Ok(thunk)
}

/// Defines a function, which `write` fills from its first block on.
pub fn define_small(
    module: &mut dyn Module,
    id: FuncId,
    write: impl FnOnce(&mut dyn Module, &mut FunctionBuilder, &[clif::Value]),
) -> Result<(), Error> {
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    context.func.signature = module.declarations().get_function_decl(id).signature.clone();
    let mut b = FunctionBuilder::new(&mut context.func, &mut scratch);
    let block = b.create_block();
    b.append_block_params_for_function_params(block);
    b.switch_to_block(block);
    b.seal_block(block);
    let parameters = b.block_params(block).to_vec();
    write(module, &mut b, &parameters);
    b.seal_all_blocks();
    b.finalize(module.target_config());
    Ok(module.define_function(id, &mut context)?)
}

impl Layout<'_> {
    fn compile_all(&self, listing: Option<Listing>) -> Result<Vec<CompiledChunk>, Error> {
        let count = self.chunk_functions.len();
        let next = AtomicUsize::new(0);
        let work = || {
            let mut context = Context::new();
            let mut scratch = FunctionBuilderContext::new();
            let indices = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count);
            indices
                .map(|index| self.compile(index, listing, &mut context, &mut scratch))
                .collect::<Result<Vec<_>, _>>()
        };
        let helpers = if count > 1 {
            thread::available_parallelism().map_or(1, usize::from).min(count) - 1
        } else {
            0
        };
        thread::scope(|scope| {
            // A helper that cannot be started leaves its share to the others.
            let helpers: Vec<_> = (0..helpers)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let mut chunks = work()?;
            for helper in helpers {
                chunks
                    .extend(helper.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?);
            }
            chunks.sort_by_key(|chunk| chunk.id);
            Ok(chunks)
        })
    }

    fn compile(
        &self,
        index: usize,
        listing: Option<Listing>,
        context: &mut Context,
        scratch: &mut FunctionBuilderContext,
    ) -> Result<CompiledChunk, Error> {
        let id = self.chunk_functions[index];
        context.clear();
        context.func.name = clif::UserFuncName::user(0, id.as_u32());
        context.func.signature = self.declarations.get_function_decl(id).signature.clone();
        translate(self, index, &mut context.func, scratch);
        let clif = (listing == Some(Listing::Clif)).then(|| context.func.to_string());
        context.set_disasm(listing == Some(Listing::Assembly));
        context
            .compile(self.isa, &mut ControlPlane::default())
            .map_err(|error| format!("{:?}", error.inner))?;
        let compiled = context.take_compiled_code().ok_or("Cranelift gave no code")?;
        let buffer = &compiled.buffer;
        let located = buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default());
        let mut pieces: Vec<(Range<u32>, Position)> = Vec::new();
        // Code that has no position of its own, such as a spill, goes with the code before it.
        let end = buffer.data().len() as u32;
        for range in located {
            let position = self.positions.get(range.loc);
            match pieces.last_mut() {
                Some((_, last)) if last == position => continue,
                Some((last, _)) => last.end = range.start,
                None => {}
            }
            pieces.push((range.start..end, position.into()));
        }
        Ok(CompiledChunk {
            id,
            code: buffer.data().into(),
            alignment: buffer.alignment.max(self.isa.function_alignment().preferred),
            relocations: buffer
                .relocs()
                .iter()
                .map(|reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, id))
                .collect(),
            pieces,
            listing: clif
                .or(compiled.vcode.map(|code| format!("program_{index}:\n{code}")))
                .unwrap_or_default(),
        })
    }
}
