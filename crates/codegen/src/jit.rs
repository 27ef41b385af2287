//! Compiles into this process's memory, and runs there.

#![allow(unsafe_code)]

use crate::compile::define;
use crate::{Error, Options, target};
use cranelift_jit::{JITBuilder, JITModule};
use schrodie_check::Program;
use schrodie_ir::Ir;
use schrodie_runtime::native::{self, Entry, Service};
use schrodie_runtime::{Failure, Io, Settings};

pub struct Executable {
    /// Owns the code. It is `None` only while being dropped.
    module: Option<JITModule>,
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
        let mut module = JITModule::new(builder);
        let defined = define(&mut module, ir, program, options, None)?;
        module.finalize_definitions()?;
        // SAFETY: the function was declared with the signature of an `Entry`.
        let entry = unsafe {
            std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(defined.entry))
        };
        Ok(Self { module: Some(module), entry, image: defined.image })
    }

    /// Runs to the end, and returns the run-time error if there is one.
    pub fn run(&self, io: &mut dyn Io, settings: Settings) -> Option<Failure> {
        // SAFETY: the code and the image were generated together, and the module is alive.
        unsafe { native::execute(self.entry, &self.image, io, settings) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: a run borrows `self`, so none is under way, and the entry is dropped too.
            unsafe { module.free_memory() }
        }
    }
}
