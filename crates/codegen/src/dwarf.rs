//! DWARF, so that debuggers and profilers show source lines, and routines as inlined functions.

use crate::Error;
use crate::compile::CompiledChunk;
use crate::positions::routine_name;
use cranelift_object::ObjectProduct;
use cranelift_object::object::{
    self, BinaryFormat, RelocationEncoding, RelocationFlags, RelocationKind, SectionKind,
};
use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range,
    RangeList, RelocateWriter, Relocation, RelocationTarget, Sections, UnitEntryId,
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

pub fn add(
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

fn describe(chunks: &[CompiledChunk], map: &SourceMap) -> Result<DwarfUnit, Error> {
    let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };
    let directory = std::env::current_dir()?.into_os_string().into_encoded_bytes();
    let first_file = map.sources[map.spans[StatementId::default()].file].name().as_bytes().to_vec();
    let mut dwarf = DwarfUnit::new(encoding);
    let working = LineString::String(directory.clone());
    let main = LineString::String(first_file.clone());
    dwarf.unit.line_program =
        LineProgram::new(encoding, LineEncoding::default(), working, None, main, None);

    let mut writer = Writer { dwarf, map, routines: FxHashMap::default() };
    let mut ranges = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        writer.lines(index, chunk);
        writer.function(index, chunk);
        ranges.push(code_range(index, 0, chunk.code.len() as u32));
    }

    let mut dwarf = writer.dwarf;
    let ranges = dwarf.unit.ranges.add(RangeList(ranges));
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    let producer = concat!("schrodie ", env!("CARGO_PKG_VERSION"));
    root.set(dw::DW_AT_producer, AttributeValue::String(producer.into()));
    root.set(dw::DW_AT_name, AttributeValue::String(first_file));
    root.set(dw::DW_AT_comp_dir, AttributeValue::String(directory));
    root.set(dw::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(dw::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    Ok(dwarf)
}

fn code_range(chunk: usize, start: u32, end: u32) -> Range {
    let begin = Address::Symbol { symbol: chunk, addend: start.into() };
    Range::StartLength { begin, length: (end - start).into() }
}

struct Writer<'a> {
    dwarf: DwarfUnit,
    map: &'a SourceMap,
    /// The entry that declares each routine, by its name.
    routines: FxHashMap<String, UnitEntryId>,
}

impl Writer<'_> {
    /// The file, line and column of a statement.
    fn place(&mut self, statement: StatementId) -> (FileId, u64, u64) {
        let span = self.map.spans[statement];
        let source = &self.map.sources[span.file];
        let (line, column) = source.position(span.start);
        let lines = &mut self.dwarf.unit.line_program;
        let name = LineString::String(source.name().into());
        (lines.add_file(name, lines.default_directory(), None), line.into(), column.into())
    }

    fn lines(&mut self, index: usize, chunk: &CompiledChunk) {
        let begin = Address::Symbol { symbol: index, addend: 0 };
        self.dwarf.unit.line_program.begin_sequence(Some(begin));
        for (range, position) in &chunk.pieces {
            let Some(&statement) = position.last() else { continue };
            let place = self.place(statement);
            let lines = &mut self.dwarf.unit.line_program;
            let row = lines.row();
            row.address_offset = range.start.into();
            (row.file, row.line, row.column) = place;
            lines.generate_row();
        }
        self.dwarf.unit.line_program.end_sequence(chunk.code.len() as u64);
    }

    /// Describes a chunk as a function, with each routine as if inlined into its caller.
    fn function(&mut self, index: usize, chunk: &CompiledChunk) {
        let function = self.dwarf.unit.add(self.dwarf.unit.root(), dw::DW_TAG_subprogram);
        let entry = self.dwarf.unit.get_mut(function);
        let begin = Address::Symbol { symbol: index, addend: 0 };
        entry.set(dw::DW_AT_name, AttributeValue::String(format!("program_{index}").into()));
        entry.set(dw::DW_AT_low_pc, AttributeValue::Address(begin));
        entry.set(dw::DW_AT_high_pc, AttributeValue::Udata(chunk.code.len() as u64));

        // A copy is known by the copy that it is in, the call there, and its routine.
        let mut copies = FxHashMap::default();
        let mut extents = FxHashMap::<UnitEntryId, Vec<(u32, u32)>>::default();
        for (range, position) in &chunk.pieces {
            let mut parent = function;
            let mut call = None;
            for &statement in position {
                let key = (parent, call, self.map.routine_of(statement));
                parent = *copies.entry(key).or_insert_with(|| self.copy(parent, call, statement));
                let extent = extents.entry(parent).or_default();
                match extent.last_mut() {
                    Some((_, end)) if *end == range.start => *end = range.end,
                    _ => extent.push((range.start, range.end)),
                }
                call = Some(statement);
            }
        }
        for (copy, extent) in extents {
            let ranges = extent.into_iter().map(|(start, end)| code_range(index, start, end));
            let ranges = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
            self.dwarf
                .unit
                .get_mut(copy)
                .set(dw::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        }
    }

    /// Adds a copy of the routine that `statement` is in.
    fn copy(
        &mut self,
        parent: UnitEntryId,
        call: Option<StatementId>,
        statement: StatementId,
    ) -> UnitEntryId {
        // The outermost has no call, but gdb shows no copy without one.
        let (file, line, _) = self.place(call.unwrap_or(statement));
        let unit = &mut self.dwarf.unit;
        let name = routine_name(self.map, Some(statement));
        let routine = *self.routines.entry(name).or_insert_with_key(|name| {
            let routine = unit.add(unit.root(), dw::DW_TAG_subprogram);
            let entry = unit.get_mut(routine);
            entry.set(dw::DW_AT_name, AttributeValue::String(name.clone().into()));
            entry.set(dw::DW_AT_inline, AttributeValue::Inline(dw::DW_INL_inlined));
            routine
        });
        let copy = unit.add(parent, dw::DW_TAG_inlined_subroutine);
        let entry = unit.get_mut(copy);
        entry.set(dw::DW_AT_abstract_origin, AttributeValue::UnitRef(routine));
        entry.set(dw::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
        entry.set(dw::DW_AT_call_line, AttributeValue::Udata(line));
        copy
    }
}
