//! Compiles into this process's memory, and runs there.

#![allow(unsafe_code)]

use crate::compile::define;
use crate::{Error, Options, target};
use cranelift_jit::{JITBuilder, JITModule};
use schrodie_check::Program;
use schrodie_ir::Ir;
use schrodie_runtime::native::{self, Entry, Service};
use schrodie_runtime::{Failure, Io, Settings};
use std::mem::ManuallyDrop;

pub struct Executable {
    _memory: CodeMemory,
    entry: Entry,
    image: Vec<u8>,
}

impl Executable {
    /// `ir` must be the lowering of `program`, optimized at some level. Code for any other IR may
    /// touch memory that is not its own.
    pub fn compile(ir: Ir, program: &Program, options: Options) -> Result<Self, Error> {
        let mut builder = JITBuilder::with_isa(
            target(options, false)?,
            cranelift_module::default_libcall_names(),
        );
        builder.symbols(Service::ALL.iter().map(|service| (service.symbol(), service.address())));
        builder.symbol(native::SELECT_SYMBOL, native::select as *const u8);
        let mut memory = CodeMemory(ManuallyDrop::new(JITModule::new(builder)));
        let module = &mut *memory.0;
        let defined = define(module, ir, program, options, None)?;
        module.finalize_definitions()?;
        // SAFETY: the function was declared with the signature of an `Entry`.
        let entry = unsafe {
            std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(defined.entry))
        };
        Ok(Self { _memory: memory, entry, image: defined.image })
    }

    /// Runs to the end, and returns the run-time error if there is one.
    pub fn run(&self, io: &mut dyn Io, settings: Settings) -> Option<Failure> {
        // SAFETY: the code and the image were generated together, and the module is alive.
        unsafe { native::execute(self.entry, &self.image, io, settings) }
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
