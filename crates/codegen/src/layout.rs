//! What the chunks of one program share while they are translated.

use crate::chunks::Partition;
use crate::sites::Sites;
use cranelift_codegen::ir::{self as clif, FuncRef, Function, SourceLoc};
use cranelift_codegen::isa::TargetIsa;
use cranelift_module::{FuncId, ModuleDeclarations};
use schrodie_ir::analysis::Liveness;
use schrodie_ir::{Ir, Origin};
use std::iter;

/// All that the translation of one chunk needs to know about the whole.
pub struct Layout<'a> {
    pub ir: &'a Ir,
    pub isa: &'a dyn TargetIsa,
    pub declarations: &'a ModuleDeclarations,
    pub partition: &'a Partition,
    pub sites: &'a Sites,
    /// Only needed where slots cross between chunks in registers.
    pub liveness: Option<Liveness>,
    pub chunk_functions: &'a [FuncId],
    pub services: &'a [FuncId],
    pub select: FuncId,
    pub debug_info: bool,
}

impl Layout<'_> {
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

    /// The user's statement that code belongs to. Library code belongs to its call, if that is known.
    pub fn source_loc(&self, origin: Origin) -> SourceLoc {
        if !self.debug_info {
            return SourceLoc::default();
        }
        let calls = iter::successors(origin.calls.expand(), |&call| self.ir.calls[call].older);
        let mut statements =
            iter::once(origin.statement).chain(calls.map(|call| self.ir.calls[call].statement));
        let visible = statements.find(|&statement| self.ir.source_map.span(statement).is_some());
        visible.map_or(SourceLoc::default(), |statement| SourceLoc::new(statement.as_u32()))
    }
}
