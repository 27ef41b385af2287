//! Compiles to an object file that defines `main`, or to a listing.

use crate::compile::{define, define_small, signature};
use crate::{Error, Listing, Options, Platform, dwarf, symbols};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_module::{DataDescription, Linkage, Module};
use cranelift_object::{ObjectBuilder, ObjectModule};
use schrodie_ir::Finished;
use schrodie_native::abi::MAIN_SYMBOL;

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

/// An object file to link with the platform's [`schrodie_native::Runtime`].
pub fn object(ir: Finished, platform: &Platform, options: Options) -> Result<Vec<u8>, Error> {
    let mut module = new_module(platform)?;
    let defined = define(&mut module, ir, options, None)?;

    let image = module.declare_data("image", Linkage::Local, false, false)?;
    let image_length = defined.image.len();
    let mut data = DataDescription::new();
    data.define(defined.image.into());
    module.define_data(image, &data)?;

    let c = module.isa().default_call_conv();
    let start = module.declare_function(
        MAIN_SYMBOL,
        Linkage::Import,
        &signature(c, &[I32, I64, I64, I64, I64], &[I32]),
    )?;
    let main =
        module.declare_function("main", Linkage::Export, &signature(c, &[I32, I64], &[I32]))?;
    define_small(&mut module, main, |module, b, parameters| {
        let [start, entry] =
            [start, defined.entry].map(|id| module.declare_func_in_func(id, b.func));
        let image = module.declare_data_in_func(image, b.func);
        let rest = [
            b.ins().func_addr(I64, entry),
            b.ins().symbol_value(I64, image),
            b.ins().iconst(I64, image_length as i64),
        ];
        let call = b.ins().call(start, &[parameters, &rest].concat());
        let status = b.inst_results(call)[0];
        b.ins().return_(&[status]);
    })?;

    let mut product = module.finish();
    if options.debug_info {
        dwarf::add(&mut product, &defined.chunks, &defined.source_map)?;
        symbols::name_routines(&mut product, &defined.chunks, &defined.source_map);
    }
    Ok(product.emit()?)
}
