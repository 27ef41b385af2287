//! Line numbers that were pasted in with a listing.
//!
//! Blanks mean nothing within a number, so one of these may join the constant that ends the line
//! before. Then the program parses, and is wrong.

use schrodie_check::Program;
use schrodie_syntax::{
    Diagnostic, Dialect, Edit, FileId, SourceFile, Span, Token, Warning, is_blank, lex,
};

/// A line that starts with a number.
struct Numbered {
    line: usize,
    number: u64,
    /// The number, with the mark and the blank that set it off.
    span: Span,
    starts_statement: bool,
}

/// One warning for each file that has a listing, and the text of each listing.
pub(crate) fn check(program: &Program) -> (Vec<Diagnostic>, Vec<Span>) {
    let mut warnings = Vec::new();
    let mut listings = Vec::new();
    for unit in program.units.values().filter(|unit| !unit.kind.is_sealed()) {
        for &file in &unit.files {
            let source = &program.sources[file];
            let lines =
                (0..source.line_count()).filter_map(|at| numbered(file, source, at, unit.dialect));
            let lines: Vec<Numbered> = lines.collect();
            // A long line may wrap, and a blank one may have no number.
            let follows = |a: &Numbered, b: &Numbered| b.number > a.number && b.line <= a.line + 3;
            let mut edits = Vec::new();
            for run in lines.chunk_by(follows) {
                if run.iter().filter(|line| line.starts_statement).count() >= 2 {
                    edits.extend(
                        run.iter().map(|line| Edit { span: line.span, replacement: String::new() }),
                    );
                    listings.push(run[0].span.to(run[run.len() - 1].span));
                }
            }
            if let Some(first) = edits.first() {
                warnings.push(
                    Diagnostic::warning(
                        Warning::LineNumbers,
                        "these lines start with line numbers",
                    )
                    .at(first.span, "this is not a label, but a part of the statement before")
                    .note("each number spoils that statement, or joins the number that ends it")
                    .with_edits("remove the line numbers", edits),
                );
            }
        }
    }
    (warnings, listings)
}

fn numbered(file: FileId, source: &SourceFile, line: usize, dialect: Dialect) -> Option<Numbered> {
    let range = source.line_range(line);
    let text = &source.text()[range.clone()];
    let digits = text.trim_start_matches(is_blank);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = digits[..digits.len() - after.len()].parse().ok()?;
    // An editor writes `12 |`, `grep -n` writes `12:`, and a list has `12.` or `12)`.
    let marked = after.trim_start_matches(' ').strip_prefix(['|', '│']);
    let is_sigil = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_digit());
    let rest = marked
        .or(after.strip_prefix([':', '.', ')']).filter(|rest| !is_sigil(rest)))
        .unwrap_or(after);
    let rest = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
    let mut tokens =
        lex(rest, dialect).map(|lexeme| lexeme.token).skip_while(|token| token.is_label());
    // Obfuscated programs break their lines anywhere, but leave no blank after the piece.
    let is_set_off = rest.len() < after.len() || rest.is_empty();
    let span = Span::new(file, range.start..range.end - rest.len());
    let starts_statement = tokens.next().is_some_and(Token::starts_statement);
    is_set_off.then_some(Numbered { line, number, span, starts_statement })
}
