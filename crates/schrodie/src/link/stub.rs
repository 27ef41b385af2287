//! Libraries with no code, which only tell a linker or a loader about real ones.

use ar_archive_writer::{COFFShortExport, MachineTypes, write_import_library};
use object::elf::{self, FileHeader64};
use object::read::elf::FileHeader as _;
use object::write::elf::{FileHeader, ProgramHeader, Writer};
use object::{Endianness, Object};
use schrodie_driver::Outcome;
use schrodie_syntax::{Diagnostic, ErrorCode};
use std::error::Error;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// The largest page of any supported system.
const PAGE_BYTES: u64 = 1 << 16;

type Attempt = Result<Vec<u8>, Box<dyn Error>>;

fn about(library: &Path, attempt: Attempt) -> Outcome<Vec<u8>> {
    attempt.map_err(|error| {
        let cause = format!("cannot read {} as a shared library: {error}", library.display());
        Diagnostic::error(ErrorCode::NoSource).note(cause).into()
    })
}

/// Where a loader may find a library under the name that it gives itself: beside it, or beside the
/// file that it is a link to.
pub fn search_folders(library: &Path) -> Vec<PathBuf> {
    let target = dunce::canonicalize(library).unwrap_or_else(|_| library.into());
    let mut folders: Vec<PathBuf> =
        [library, &target].iter().filter_map(|file| Some(file.parent()?.into())).collect();
    folders.dedup();
    folders
}

pub fn has_colon(folder: &Path) -> bool {
    bytes_of(folder).contains(&b':')
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// An ELF library that calls itself by the path of `library`. A program that is linked with it loads the
/// real one from there.
pub fn stand_in(library: &Path) -> Outcome<Vec<u8>> {
    about(library, elf_library(library, &[(elf::DT_SONAME, bytes_of(library))]))
}

/// An ELF library that needs all of these, as an executable would. To load it loads them together, so
/// that each can use the others, and all are searched in this order before the C library.
pub fn group(libraries: &[PathBuf]) -> Outcome<Vec<u8>> {
    let folders = libraries.iter().flat_map(|library| search_folders(library));
    let folders: Vec<PathBuf> = folders.filter(|folder| !has_colon(folder)).collect();
    let search_path = folders.iter().map(|folder| bytes_of(folder)).collect::<Vec<_>>().join(&b':');
    let mut entries: Vec<_> =
        libraries.iter().map(|path| (elf::DT_NEEDED, bytes_of(path))).collect();
    if !folders.is_empty() {
        entries.push((elf::DT_RPATH, &search_path));
    }
    about(&libraries[0], elf_library(&libraries[0], &entries))
}

/// A library for the same processor as `model`, with no symbols, and these names in its dynamic section.
/// It is one segment that starts at 0, so each offset is an address too.
fn elf_library(model: &Path, names: &[(i64, &[u8])]) -> Attempt {
    let model = fs::read(model)?;
    let model = FileHeader64::<Endianness>::parse(&model[..])?;
    let endian = model.endian()?;
    let mut bytes = Vec::new();
    let mut writer = Writer::new(endian, true, &mut bytes);

    let names: Vec<_> =
        names.iter().map(|&(tag, name)| (tag, writer.add_dynamic_string(name))).collect();
    writer.reserve_file_header();
    writer.reserve_program_headers(3);
    writer.reserve_null_dynamic_symbol_index();
    let hash = writer.reserve_hash(1, 1) as u64;
    let symbols = writer.reserve_dynsym() as u64;
    let strings = writer.reserve_dynstr() as u64;
    let tables = [
        (elf::DT_HASH, hash),
        (elf::DT_SYMTAB, symbols),
        (elf::DT_SYMENT, size_of::<elf::Sym64<Endianness>>() as u64),
        (elf::DT_STRTAB, strings),
        (elf::DT_STRSZ, writer.dynstr_len() as u64),
        (elf::DT_NULL, 0),
    ];
    let dynamic = writer.reserve_dynamic(names.len() + tables.len()) as u64;
    let end = writer.reserved_len() as u64;
    writer.reserve_dynsym_section_index();
    writer.reserve_dynstr_section_index();
    writer.reserve_dynamic_section_index();
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_DYN,
        e_machine: model.e_machine(endian),
        e_entry: 0,
        e_flags: model.e_flags(endian),
    })?;
    writer.write_align_program_headers();
    // Without the last, the loader would take it that the stack must be executable.
    for (p_type, range, p_align) in [
        (elf::PT_LOAD, 0..end, PAGE_BYTES),
        (elf::PT_DYNAMIC, dynamic..end, 8),
        (elf::PT_GNU_STACK, 0..0, 16),
    ] {
        writer.write_program_header(&ProgramHeader {
            p_type,
            p_flags: elf::PF_R | elf::PF_W,
            p_offset: range.start,
            p_vaddr: range.start,
            p_paddr: range.start,
            p_filesz: range.end - range.start,
            p_memsz: range.end - range.start,
            p_align,
        });
    }
    writer.write_hash(1, 1, |_| None);
    writer.write_null_dynamic_symbol();
    writer.write_dynstr();
    writer.write_align_dynamic();
    for (tag, name) in names {
        writer.write_dynamic_string(tag, name)?;
    }
    for (tag, value) in tables {
        writer.write_dynamic(tag, value)?;
    }
    writer.write_shstrtab();
    writer.write_null_section_header();
    writer.write_dynsym_section_header(symbols, 1);
    writer.write_dynstr_section_header(strings);
    writer.write_dynamic_section_header(dynamic);
    writer.write_shstrtab_section_header();
    Ok(bytes)
}

/// What a linker for Windows takes in place of a DLL: a list of its functions.
pub fn import_library(dll: &Path) -> Outcome<Vec<u8>> {
    let attempt = || -> Attempt {
        let contents = fs::read(dll)?;
        let mut exports = Vec::new();
        for export in object::File::parse(&contents[..])?.exports()? {
            exports.push(COFFShortExport {
                name: String::from_utf8_lossy(export.name()).into(),
                ext_name: None,
                symbol_name: None,
                import_name: None,
                export_as: None,
                ordinal: 0,
                noname: false,
                data: false,
                private: false,
                constant: false,
            });
        }
        let name = dll.file_name().unwrap_or_default().to_string_lossy();
        let mut bytes = Cursor::new(Vec::new());
        write_import_library(&mut bytes, &name, &exports, MachineTypes::AMD64, false, true, &[])?;
        Ok(bytes.into_inner())
    };
    about(dll, attempt())
}
