//! Compiles to an object file that defines `main` or a library's functions, or to a listing.

use crate::compile::{Defined, define};
use crate::exports::{self, Forwarder};
use crate::{Error, Listing, Options, Platform, dwarf, symbols};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_module::{DataDescription, DataId, Linkage, Module};
use cranelift_object::{ObjectBuilder, ObjectModule};
use schrodie_ir::Finished;
use schrodie_native::abi::{Descriptor, MAIN_SYMBOL};
use schrodie_native::process::ICK_MAIN_SYMBOL;
use std::mem::offset_of;

fn new_module(platform: &Platform) -> Result<ObjectModule, Error> {
    let builder = ObjectBuilder::new(
        platform.isa(true)?,
        "program",
        cranelift_module::default_libcall_names(),
    )?;
    Ok(ObjectModule::new(builder))
}

pub fn listing(
    ir: Finished,
    platform: &Platform,
    options: Options,
    kind: Listing,
) -> Result<String, Error> {
    let defined = define(&mut new_module(platform)?, ir, options, Some(kind))?;
    Ok(defined.chunks.into_iter().map(|chunk| chunk.listing).collect())
}

/// An object file to link with the platform's [`schrodie_native::Runtime`]. If the IR is a library's,
/// each of its functions has a name that starts with `prefix` and `_`.
pub fn object(
    ir: Finished,
    platform: &Platform,
    options: Options,
    prefix: &str,
) -> Result<Vec<u8>, Error> {
    let mut module = new_module(platform)?;
    let defined = define(&mut module, ir, options, None)?;
    let descriptor = define_descriptor(&mut module, &defined)?;
    if defined.ir.is_library() {
        exports::define(&mut module, &defined, descriptor, prefix)?;
    } else {
        let main = Forwarder {
            name: "main",
            callee: if options.ick_switches { ICK_MAIN_SYMBOL } else { MAIN_SYMBOL },
            parameters: &[I32, I64],
            results: &[I32],
        };
        main.define(&mut module, Some(descriptor))?;
    }

    let mut product = module.finish();
    if options.debug_info {
        dwarf::add(&mut product, &defined.chunks, &defined.ir.source_map)?;
        symbols::name_routines(&mut product, &defined.chunks, &defined.ir.source_map);
    }
    Ok(product.emit()?)
}

/// Defines a [`Descriptor`], followed by the table of imports that it points to.
fn define_descriptor(module: &mut ObjectModule, defined: &Defined) -> Result<DataId, Error> {
    const TABLE: usize = size_of::<Descriptor>();
    let image = module.declare_anonymous_data(false, false)?;
    let mut data = DataDescription::new();
    data.define(defined.image.clone().into());
    module.define_data(image, &data)?;

    let imports = &defined.ir.imports;
    let mut bytes = vec![0; TABLE + 8 * imports.len()];
    let lengths = [
        (offset_of!(Descriptor, image_length), defined.image.len()),
        (offset_of!(Descriptor, import_count), imports.len()),
    ];
    for (offset, length) in lengths {
        bytes[offset..][..8].copy_from_slice(&(length as u64).to_le_bytes());
    }
    let descriptor = module.declare_anonymous_data(false, false)?;
    let mut data = DataDescription::new();
    data.define(bytes.into());
    data.set_align(8);
    let entry = module.declare_func_in_data(defined.entry, &mut data);
    data.write_function_addr(offset_of!(Descriptor, entry) as u32, entry);
    let image = module.declare_data_in_data(image, &mut data);
    data.write_data_addr(offset_of!(Descriptor, image) as u32, image, 0);
    let itself = module.declare_data_in_data(descriptor, &mut data);
    data.write_data_addr(offset_of!(Descriptor, imports) as u32, itself, TABLE as i64);
    for (position, name) in imports.iter().enumerate() {
        // Only its address is taken here, so its signature does not matter.
        let function = module.declare_function(name, Linkage::Import, &module.make_signature())?;
        let function = module.declare_func_in_data(function, &mut data);
        data.write_function_addr((TABLE + 8 * position) as u32, function);
    }
    module.define_data(descriptor, &data)?;
    Ok(descriptor)
}
