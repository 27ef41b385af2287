//! Names the machine code after the routines that it came from, for profilers.
//!
//! A routine has no function of its own, so each stretch of its code gets a symbol.

use crate::compile::CompiledChunk;
use crate::positions::routine_name;
use cranelift_object::ObjectProduct;
use cranelift_object::object::write::Symbol;
use schrodie_ir::SourceMap;

pub fn name_routines(product: &mut ObjectProduct, chunks: &[CompiledChunk], map: &SourceMap) {
    for chunk in chunks {
        let Some((first, _)) = chunk.pieces.first() else { continue };
        let whole = product.function_symbol(chunk.id);
        // Symbols must not overlap, so the chunk's own keeps only the prologue.
        product.object.symbol_mut(whole).size = first.start.into();
        let Symbol { value, kind, scope, weak, section, flags, .. } = *product.object.symbol(whole);
        let routine = |piece: &(_, Vec<_>)| piece.1.last().map(|&last| map.routine_of(last));
        for stretch in chunk.pieces.chunk_by(|a, b| routine(a) == routine(b)) {
            let (start, position) = (stretch[0].0.start, &stretch[0].1);
            product.object.add_symbol(Symbol {
                name: routine_name(map, position.last().copied()).into(),
                value: value + u64::from(start),
                size: (stretch[stretch.len() - 1].0.end - start).into(),
                kind,
                scope,
                weak,
                section,
                flags,
            });
        }
    }
}
