//! From IR to machine code, through Cranelift: into an object file, or into memory.
//!
//! Assumes that the NEXT stack has been resolved. A large program is cut into chunks, which are
//! compiled side by side and jump to each other with tail calls. The same input always gives the
//! same bytes.

mod chunks;
mod compile;
mod dwarf;
mod jit;
mod object;
mod oversize;
mod shuffles;
mod sites;
mod translate;

pub use jit::Executable;
pub use object::{Listing, listing, object};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub optimize: bool,
    /// Whether the code may use everything that this machine's processor has.
    pub native_cpu: bool,
    /// Whether an object file gets DWARF line tables.
    pub debug_info: bool,
}

/// Cranelift cannot compile for this machine, or has rejected our code.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

fn target(options: Options, position_independent: bool) -> Result<OwnedTargetIsa, Error> {
    let mut flags = settings::builder();
    let text = |flag: bool| if flag { "true" } else { "false" };
    flags.set("opt_level", if options.optimize { "speed" } else { "none" })?;
    flags.set("is_pic", text(position_independent))?;
    flags.set("enable_verifier", text(cfg!(debug_assertions)))?;
    flags.set("unwind_info", "false")?;
    // Tail calls need them, and they give debuggers a backtrace.
    flags.set("preserve_frame_pointers", "true")?;
    // Nothing bounds a chunk's frame, so a large one must not step over the stack's guard page.
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    Ok(cranelift_native::builder_with_options(options.native_cpu)?
        .finish(settings::Flags::new(flags))?)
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
        let isa = target(Options::default(), false).unwrap();
        let compiled = context.compile(&*isa, &mut Default::default()).unwrap();
        assert!(compiled.vcode.as_ref().unwrap().contains("stack_probe_loop"));
    }
}
