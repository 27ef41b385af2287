//! Shows a program as C for people to read. It is real C, so tests can prove that it tells the truth.
//!
//! ```text
//! (GCD)   DO NOTE takes ::1 a, ::2 b; gives ::1       static u64 gcd(u64 a, u64 b) {
//!         DO COME FROM (AGAIN)                            u64 t1;
//!         DO RESUME '-::2~::2'~#1                         while (b != 0) {
//!         DO (MODULO64) NEXT                                  t1 = a % b;
//!         DO ::1 <- ::2                                       a = b;
//! (AGAIN) DO ::2 <- ::3                                       b = t1;
//!                                                         }
//!                                                         return a;
//!                                                     }
//! ```
//!
//! Assumes a checked program without errors. Guarantees its output and its error code, though not
//! when it runs out of memory. The stages are:
//!
//! 1. `translate` makes a function of each of `flow`'s routines, and `specialize` may rid `main` of
//!    its abstention counts.
//! 2. `locals` and `interfaces` decide where each variable lives.
//! 3. `simplify` folds statements into expressions, with the optimizer's algebra.
//! 4. `structure` finds the `if`s and the loops, and `print` writes them.

mod code;
mod coverage;
mod expr;
mod header;
mod interfaces;
mod library;
mod liveness;
mod locals;
mod print;
mod simplify;
mod specialize;
mod structure;
mod translate;

pub use header::LIBRARY_PREFIX;
pub use print::Line;

use code::{Code, FunctionId};
use library::Library;
use print::Printer;
use schrodie_check::{Analysis, Notes};
use schrodie_desugar::{Desugared, desugar};
use schrodie_flow::Flow;
use schrodie_syntax::{Diagnostic, Label, Sources};

pub struct Decompiled {
    /// The program as a library for C, which exports the routines that the header calls. Its
    /// functions' names are to start with [`LIBRARY_PREFIX`].
    pub library: Desugared,
    pub header: String,
    code: Code,
    notes: Notes,
}

/// Why a program cannot be shown, with the files that the error points into.
pub struct Refusal {
    pub error: Diagnostic,
    pub sources: Sources,
}

pub fn decompile(analysis: Analysis) -> Result<Decompiled, Box<Refusal>> {
    let Analysis { mut program, notes, .. } = analysis;
    if let Some(error) = coverage::refusal(&program) {
        return Err(Refusal { error, sources: program.sources }.into());
    }
    // The checker's guess is rougher, and no statement that could start one is left.
    program.has_threads = false;
    let flow = Flow::exhaustive(&program);
    let library = Library::of(&program, &flow);
    let mut algebra = simplify::Algebra::default();
    let Some(mut code) = translate::translate(&program, &flow, &library, &mut algebra) else {
        return Err(Refusal { error: coverage::too_large(), sources: program.sources }.into());
    };
    for function in code.functions.values_mut() {
        simplify::branches::tidy(function);
    }
    specialize::specialize(&mut code);
    locals::turn_stashes_into_locals(&mut code, &flow.variables);
    let source = interfaces::Source { program: &program, flow: &flow, notes: &notes };
    interfaces::settle(&mut code, &source, &mut algebra);
    simplify::simplify(&mut code, &program, &mut algebra);

    let exports = library.compiled().map(|(entry, routine)| {
        (routine.functions[0].0.clone(), entry, routine.operands.clone(), routine.results.clone())
    });
    program.export_only(exports);
    let program = desugar(program);
    let header = header::text(&program, &code, &library);
    Ok(Decompiled { library: program, header, code, notes })
}

impl Decompiled {
    /// The whole file. `header_name` must be one that [`can_include`].
    pub fn file(&self, header_name: &str) -> Vec<Line> {
        self.printer(&self.code.callees_first()).file(header_name)
    }

    /// The file as it would be if it were written under the program's name.
    pub fn file_for(&self, name: &str) -> Vec<Line> {
        self.file(&format!("{}.h", if can_include(name) && name != "-" { name } else { "program" }))
    }

    /// One function, by its name in the C or by its routine's label. Otherwise the names that there are.
    pub fn function(&self, name: &str) -> Result<Vec<Line>, Vec<String>> {
        let mut functions = self.code.callees_first();
        let label = Label::from_text(&name.trim_matches(['(', ')']).to_ascii_uppercase());
        let labelled = self.code.functions.iter().find(|(_, function)| {
            function.entry.is_some_and(|entry| {
                label.is_some() && self.library.statements[entry].label == label
            })
        });
        let labelled = labelled.map(|(id, _)| id);
        // One that has been inlined is in no file, and may be the only caller of others.
        if let Some(id) = labelled.filter(|id| !functions.contains(id)) {
            let missing =
                self.code.callees_first_from([id]).into_iter().filter(|it| !functions.contains(it));
            functions.extend(Vec::from_iter(missing));
        }
        let printer = self.printer(&functions);
        let named = functions.iter().copied().find(|&id| printer.name_of(id) == name);
        match named.or(labelled) {
            Some(id) => Ok(printer.function(id)),
            None => Err(functions.iter().map(|&id| printer.name_of(id).into()).collect()),
        }
    }

    fn printer<'a>(&'a self, functions: &'a [FunctionId]) -> Printer<'a> {
        Printer::new(&self.library, &self.notes, &self.code, functions, &self.header)
    }
}

pub fn text_of(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

/// Whether C can spell this file name, for it has no escapes in an `#include`.
pub fn can_include(name: &str) -> bool {
    !name.contains(|c| matches!(c, '"' | '\\') || schrodie_runtime::is_unprintable(c))
        && !name.contains("??")
}
