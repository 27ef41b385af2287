//! Compiles into this process's memory, and runs there.

#![allow(unsafe_code)]

use crate::compile::define;
use crate::{Error, Options, Platform};
use cranelift_jit::{JITBuilder, JITModule};
use schrodie_ir::Finished;
use schrodie_native::abi::{EntryPoint, Instance};
use schrodie_native::runtime_calls;
use schrodie_runtime::{Io, RuntimeCall, Settings};
use std::mem::ManuallyDrop;

pub struct Executable {
    _memory: CodeMemory,
    entry: EntryPoint,
    image: Vec<u8>,
}

impl Executable {
    /// `platform` must be this machine.
    pub fn compile(ir: Finished, platform: &Platform, options: Options) -> Result<Self, Error> {
        let mut builder =
            JITBuilder::with_isa(platform.isa(false)?, cranelift_module::default_libcall_names());
        for &runtime_call in RuntimeCall::ALL {
            builder
                .symbol(runtime_calls::symbol(runtime_call), runtime_calls::address(runtime_call));
        }
        builder.symbol(runtime_calls::SELECT_SYMBOL, runtime_calls::select as *const u8);
        let mut memory = CodeMemory(ManuallyDrop::new(JITModule::new(builder)));
        let module = &mut *memory.0;
        let defined = define(module, ir, options, None)?;
        module.finalize_definitions()?;
        // SAFETY: the function was declared with the signature of an `EntryPoint`.
        let entry = unsafe {
            std::mem::transmute::<*const u8, EntryPoint>(
                module.get_finalized_function(defined.entry),
            )
        };
        Ok(Self { _memory: memory, entry, image: defined.image })
    }

    pub fn instantiate<'a>(&'a self, io: &'a mut dyn Io, settings: Settings) -> Instance<'a> {
        // SAFETY: the code and the image were generated together, and the instance borrows both.
        unsafe { Instance::new(self.entry, &self.image, io, settings) }
    }
}

/// Frees a module's code, whether or not compiling succeeded. By itself a module leaks it.
struct CodeMemory(ManuallyDrop<JITModule>);

impl Drop for CodeMemory {
    fn drop(&mut self) {
        // SAFETY: the module is not used again. A run borrows the `Executable` that owns it, so
        // none is under way, and the entry is dropped with it.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() }
    }
}
