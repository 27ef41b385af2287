//! DWARF line tables, so that debuggers and profilers show source lines.

use crate::Error;
use crate::compile::CompiledChunk;
use cranelift_object::ObjectProduct;
use cranelift_object::object::{
    self, BinaryFormat, RelocationEncoding, RelocationFlags, RelocationKind, SectionKind,
};
use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString, Range, RangeList,
    RelocateWriter, Relocation, RelocationTarget, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian, constants as dw};
use rustc_hash::FxHashMap;
use schrodie_ir::{SourceMap, StatementId};

#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

pub fn add_line_tables(
    product: &mut ObjectProduct,
    chunks: &[CompiledChunk],
    source_map: &SourceMap,
) -> Result<(), Error> {
    if product.object.format() != BinaryFormat::Elf {
        return Err("line tables can be written only for ELF".into());
    }
    let mut sections =
        Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    describe(chunks, source_map)?.write(&mut sections)?;

    let mut written = Vec::new();
    sections.for_each(|id, section| {
        if !section.bytes.slice().is_empty() {
            let placed =
                product.object.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            product.object.set_section_data(placed, section.bytes.slice().to_vec(), 1);
            written.push((id, placed, section.relocations.clone()));
        }
        Ok::<_, Error>(())
    })?;
    for (_, placed, relocations) in &written {
        for relocation in relocations {
            let symbol = match relocation.target {
                RelocationTarget::Symbol(chunk) => product.function_symbol(chunks[chunk].id),
                RelocationTarget::Section(id) => {
                    let target = written
                        .iter()
                        .find(|section| section.0 == id)
                        .ok_or("a DWARF section is missing")?;
                    product.object.section_symbol(target.1)
                }
            };
            let flags = RelocationFlags::Generic {
                kind: RelocationKind::Absolute,
                encoding: RelocationEncoding::Generic,
                size: relocation.size * 8,
            };
            let offset = relocation.offset as u64;
            let addend = relocation.addend;
            product.object.add_relocation(
                *placed,
                object::write::Relocation { offset, symbol, addend, flags },
            )?;
        }
    }
    Ok(())
}

fn describe(chunks: &[CompiledChunk], source_map: &SourceMap) -> Result<DwarfUnit, Error> {
    let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };
    let directory = std::env::current_dir()?.into_os_string().into_encoded_bytes();
    let file_name = |file| source_map.sources[file].name().as_bytes().to_vec();
    let first_file = file_name(source_map.spans[StatementId::default()].file);
    let working = LineString::String(directory.clone());
    let main = LineString::String(first_file.clone());
    let mut lines = LineProgram::new(encoding, LineEncoding::default(), working, None, main, None);
    let mut files = FxHashMap::default();
    let mut dwarf = DwarfUnit::new(encoding);
    let root = dwarf.unit.root();
    let mut ranges = Vec::new();

    for (index, chunk) in chunks.iter().enumerate() {
        let begin = Address::Symbol { symbol: index, addend: 0 };
        let length = chunk.code.len() as u64;
        lines.begin_sequence(Some(begin));
        for run in chunk.statements.chunk_by(|a, b| a.1 == b.1) {
            let offset = run[0].0;
            let span = source_map.spans[run[0].1];
            let (line, column) = source_map.sources[span.file].position(span.start);
            let file = *files.entry(span.file).or_insert_with(|| {
                lines.add_file(
                    LineString::String(file_name(span.file)),
                    lines.default_directory(),
                    None,
                )
            });
            let row = lines.row();
            (row.address_offset, row.file, row.line, row.column) =
                (offset.into(), file, line.into(), column.into());
            lines.generate_row();
        }
        lines.end_sequence(length);
        ranges.push(Range::StartLength { begin, length });

        let function = dwarf.unit.add(root, dw::DW_TAG_subprogram);
        let function = dwarf.unit.get_mut(function);
        function.set(dw::DW_AT_name, AttributeValue::String(format!("program_{index}").into()));
        function.set(dw::DW_AT_low_pc, AttributeValue::Address(begin));
        function.set(dw::DW_AT_high_pc, AttributeValue::Udata(length));
    }

    dwarf.unit.line_program = lines;
    let ranges = dwarf.unit.ranges.add(RangeList(ranges));
    let root = dwarf.unit.get_mut(root);
    root.set(
        dw::DW_AT_producer,
        AttributeValue::String(concat!("schrodie ", env!("CARGO_PKG_VERSION")).into()),
    );
    root.set(dw::DW_AT_name, AttributeValue::String(first_file));
    root.set(dw::DW_AT_comp_dir, AttributeValue::String(directory));
    root.set(dw::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(dw::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    Ok(dwarf)
}
