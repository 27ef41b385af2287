//! What a C compiler has printed, as an error of ours.

use schrodie_driver::Options;
use schrodie_syntax::{Diagnostic, ErrorCode};

const SHOWN_LINES: usize = 20;

pub fn not_found(function: &str) -> Diagnostic {
    Diagnostic::error(ErrorCode::NextToNowhere)
        .note(format!(
            "the C function `{function}` is not in the C library, nor in anything linked"
        ))
        .advise("check its name, or add its file or library with `--link`")
}

pub fn quoted(summary: String, complaint: &str) -> Diagnostic {
    let mut error = Diagnostic::error(ErrorCode::NoOutput).note(summary);
    error.notes.extend(complaint.lines().take(SHOWN_LINES).map(String::from));
    error
}

pub fn of_linker(summary: String, complaint: &str, options: &Options) -> Diagnostic {
    for symbol in complaint.lines().filter_map(missing_symbol) {
        // Apple's linker puts `_` in front.
        let names = [Some(symbol), symbol.strip_prefix('_')];
        if let Some(import) = options.imports.iter().find(|it| names.contains(&Some(&it.c_name))) {
            return not_found(&import.c_name);
        }
    }
    let error = quoted(summary, complaint);
    if complaint.contains("-fPIC") {
        error.advise("compile that object with `-fPIC`, or link its C file instead")
    } else if options.links.is_empty() && options.exports.is_empty() {
        error.advise("`schrodie run` needs no linker, and `--emit obj` lets you link by hand")
    } else {
        error
    }
}

/// The symbol that a line says is missing, in the words of GNU's linker, LLD, tcc, Microsoft or Apple.
fn missing_symbol(line: &str) -> Option<&str> {
    const LEAD_INS: [&str; 3] =
        ["undefined reference to ", "undefined symbol", "unresolved external symbol "];
    let after_lead_in = LEAD_INS.iter().find_map(|words| Some(line.split_once(words)?.1));
    let text = after_lead_in.or_else(|| line.strip_suffix(", referenced from:"))?;
    text.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::missing_symbol;

    #[test]
    fn each_linker_names_the_missing_symbol_and_not_its_user() {
        for line in [
            "own.c:(.text+0x5): undefined reference to `f'",
            "ld.lld: error: undefined symbol: f",
            "tcc: error: undefined symbol 'f'",
            "a.obj : error LNK2019: unresolved external symbol f referenced in function g",
            "  \"f\", referenced from:",
        ] {
            assert_eq!(missing_symbol(line), Some("f"), "{line}");
        }
        assert_eq!(missing_symbol("/undefined/f.o: in function `g':"), None);
    }
}
