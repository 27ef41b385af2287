//! The machine that code is generated for, and Cranelift's settings for it.

use crate::Error;
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

pub struct Platform(isa::Builder);

impl Platform {
    /// This machine. With `native_cpu`, the code may use everything that its processor has.
    pub fn host(native_cpu: bool) -> Result<Self, Error> {
        Ok(Self(cranelift_native::builder_with_options(native_cpu)?))
    }

    /// Any processor of the architecture that a target triple names.
    pub fn named(triple: &str) -> Result<Self, Error> {
        Ok(Self(isa::lookup(triple.parse().map_err(|error| format!("{triple}: {error}"))?)?))
    }

    pub(crate) fn isa(&self, position_independent: bool) -> Result<OwnedTargetIsa, Error> {
        let mut flags = settings::builder();
        let text = |flag: bool| if flag { "true" } else { "false" };
        // Cranelift's own optimizer finds little that our passes have left. By sharing and hoisting
        // values across blocks, it takes the registers that promotion has counted on.
        flags.set("opt_level", "none")?;
        flags.set("is_pic", text(position_independent))?;
        flags.set("enable_verifier", text(cfg!(debug_assertions)))?;
        flags.set("unwind_info", "false")?;
        // Tail calls need them, and they give debuggers a backtrace.
        flags.set("preserve_frame_pointers", "true")?;
        // Nothing bounds a chunk's frame, so a large one must not step over the stack's guard page.
        flags.set("enable_probestack", "true")?;
        flags.set("probestack_strategy", "inline")?;
        Ok(self.0.finish(settings::Flags::new(flags))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cranelift_codegen::Context;
    use cranelift_codegen::cursor::{Cursor, FuncCursor};
    use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind};

    #[test]
    fn a_frame_larger_than_a_page_is_probed() {
        let mut context = Context::new();
        let function = &mut context.func;
        function.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            1 << 20,
            3,
        ));
        let block = function.dfg.make_block();
        function.layout.append_block(block);
        FuncCursor::new(function).at_bottom(block).ins().return_(&[]);

        context.set_disasm(true);
        let isa = Platform::host(false).unwrap().isa(false).unwrap();
        let compiled = context.compile(&*isa, &mut Default::default()).unwrap();
        assert!(compiled.vcode.as_ref().unwrap().contains("stack_probe_loop"));
    }
}
