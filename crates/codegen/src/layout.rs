//! What the chunks of one program share while they are translated.

use crate::chunks::{Chunk, Partition};
use crate::positions::Positions;
use crate::promotion::{Promotion, Registers};
use crate::trap_sites::TrapSites;
use cranelift_codegen::ir::{self as clif, FuncRef, Function};
use cranelift_codegen::isa::TargetIsa;
use cranelift_module::{FuncId, ModuleDeclarations};
use rustc_hash::FxHashMap;
use schrodie_ir::Ir;
use schrodie_ir::analysis::Liveness;
use schrodie_runtime::RuntimeCall;

/// The runtime calls that are made only on cold paths, through a thunk that keeps every register.
pub const RARE_RUNTIME_CALLS: &[RuntimeCall] = &[
    RuntimeCall::GrowStash,
    RuntimeCall::ReadByte,
    RuntimeCall::PeekByte,
    RuntimeCall::ReadElement,
];

/// All that the translation of one chunk needs to know about the whole.
pub struct Layout<'a> {
    pub ir: &'a Ir,
    pub isa: &'a dyn TargetIsa,
    pub declarations: &'a ModuleDeclarations,
    pub partition: &'a Partition,
    pub sites: &'a TrapSites,
    /// `None` if the code is not to be optimized.
    pub liveness: Option<Liveness>,
    pub chunk_functions: &'a [FuncId],
    pub runtime_calls: &'a [FuncId],
    pub thunks: &'a FxHashMap<RuntimeCall, FuncId>,
    pub select: FuncId,
    /// Empty without debug information.
    pub positions: &'a Positions,
}

impl Layout<'_> {
    pub fn promotion(&self, chunk: &Chunk) -> Promotion<'_> {
        let Some(liveness) = &self.liveness else { return Promotion::none() };
        let registers = match self.isa.name() {
            "x64" => Registers { allocatable: 13, callee_saved: 4 },
            _ => Registers { allocatable: 24, callee_saved: 9 },
        };
        Promotion::new(self.ir, &self.partition.loops, liveness, &chunk.blocks, registers)
    }

    /// [`cranelift_module::Module::declare_func_in_func`] without its exclusive borrow.
    pub fn import(&self, id: FuncId, function: &mut Function) -> FuncRef {
        let declaration = self.declarations.get_function_decl(id);
        let signature = function.import_signature(declaration.signature.clone());
        let name =
            function.declare_imported_user_function(clif::UserExternalName::new(0, id.as_u32()));
        function.import_function(clif::ExtFuncData {
            name: clif::ExternalName::user(name),
            signature,
            colocated: declaration.linkage.is_final(),
            patchable: false,
        })
    }
}
