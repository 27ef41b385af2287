//! Comments that hold more, or less, than they seem to.

use crate::mistakes::{Repairs, Suspect, nearest_keyword};
use schrodie_check::{Analysis, StatementId};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::format::line_end_of;
use schrodie_syntax::{Diagnostic, Span, Token, Warning, lex, parse};

/// The comment just before this statement, and the blanks between them.
fn comment_before(analysis: &Analysis, id: StatementId) -> Option<(&Statement, &str)> {
    let previous = &analysis.trees[StatementId::from_u32(id.as_u32().checked_sub(1)?)];
    let span = analysis.trees[id].span;
    let gap = previous.span.at_end().to(span.at_start());
    (previous.is_comment() && previous.span.file == span.file)
        .then(|| (previous, analysis.program.sources.text(gap)))
}

pub(crate) fn hidden_statement(analysis: &Analysis, id: StatementId) -> Option<Diagnostic> {
    let tree = &analysis.trees[id];
    let (comment, gap) =
        comment_before(analysis, id).filter(|_| tree.label.is_none() && !tree.negated)?;
    let sources = &analysis.program.sources;
    let identifier = tree.identifier?;
    let is_letter = |c: &char| c.is_ascii_alphabetic();
    let letters_before = sources.text(comment.span).chars().rev().take_while(is_letter).count();
    let letters_before = if gap.is_empty() { letters_before } else { 0 };
    let is_spaced = sources.text(tree.span).contains(' ');
    let is_suspect = if tree.defect().is_some() {
        !gap.contains(['\r', '\n'])
    } else {
        letters_before > 0 && is_spaced
    };
    if !is_suspect {
        return None;
    }
    let letters_after =
        sources.text(identifier.at_end().to(tree.span)).chars().take_while(is_letter).count();
    let word = Span {
        start: identifier.start - letters_before as u32,
        end: identifier.end + letters_after as u32,
        ..identifier
    };
    let keyword = schrodie_runtime::printable(sources.text(identifier));
    let lower = sources.text(word).to_ascii_lowercase();
    let fate = if tree.defect().is_some() { "stops the program with E000" } else { "is executed" };
    Some(
        Diagnostic::warning(
            Warning::HiddenStatement,
            format!("`{keyword}` in a comment starts a new statement"),
        )
        .at(identifier, format!("the comment ends here, and the rest {fate}"))
        .replace(
            format!("write `{}` in lower case", schrodie_runtime::printable(&lower)),
            word,
            lower,
        ),
    )
}

pub(crate) fn hidden_label(analysis: &Analysis, id: StatementId) -> Option<Diagnostic> {
    let tree = &analysis.trees[id];
    let sources = &analysis.program.sources;
    let label = tree.label?.span;
    let identifier = tree.identifier?;
    let (_, gap_before) = comment_before(analysis, id)?;
    let gap_after = sources.text(label.at_end().to(identifier.at_start()));
    (!gap_before.contains(['\r', '\n']) && gap_after.contains(['\r', '\n'])).then(|| {
        let bracketed = sources.text(label).replace('(', "[").replace(')', "]");
        Diagnostic::warning(
            Warning::HiddenLabel,
            "a label at the end of a comment labels the next statement",
        )
        .at(label, "this is a label, not text")
        .at(identifier, "it belongs to this statement")
        .replace(
            format!("write `{}`", schrodie_runtime::printable(&bracketed)),
            label,
            bracketed,
        )
    })
}

/// Statements that a SCHRODIE `NOTE` makes text of: one that is this statement, or that follows it.
pub(crate) fn statements_in_notes(
    analysis: &Analysis,
    id: StatementId,
    warnings: &mut Vec<Diagnostic>,
) {
    let program = &analysis.program;
    let dialect = program.unit_of(id).dialect;
    let own = analysis.trees[id].span;
    let file_text = program.sources[own.file].text();
    let next = program.successor(id).map(|next| analysis.trees[next].span);
    let end =
        next.filter(|next| next.file == own.file).map_or(file_text.len() as u32, |next| next.start);
    let with_remarks = Span { end, ..own };
    if !dialect.notes_run_to_line_end() || !program.sources.text(with_remarks).contains("NOTE") {
        return;
    }
    let lexemes = lex(program.sources.text(with_remarks), dialect);
    for note in lexemes.filter(|lexeme| matches!(lexeme.token, Token::Note | Token::Remark)) {
        let line_span = with_remarks.part(note.range());
        let line = program.sources.text(line_span);
        // A statement straight after `NOTE` has been commented out on purpose.
        let starts_word = |s: &Statement| {
            let before = &line[..s.span.start as usize];
            before.ends_with(char::is_whitespace) && before.trim_end() != "NOTE"
        };
        let mut inner = parse(own.file, line, dialect);
        if let Some(swallowed) = inner.find(|s| s.defect().is_none() && starts_word(s)) {
            let span = line_span.part(swallowed.span.range());
            let line_break = format!("{}        ", line_end_of(file_text));
            warnings.push(
                Diagnostic::warning(
                    Warning::SwallowedStatement,
                    "this statement is part of a comment",
                )
                .at(span, "in SCHRODIE, a NOTE runs to the end of its line")
                .replace(
                    "move the statement to a line of its own",
                    span.at_start(),
                    line_break,
                ),
            );
        }
    }
}

/// Statements that are part of a comment, because of a mistake in their `DO`.
pub(crate) fn swallowed_statements(
    analysis: &Analysis,
    id: StatementId,
    repairs: &mut Repairs,
    warnings: &mut Vec<Diagnostic>,
) {
    let tree = &analysis.trees[id];
    let program = &analysis.program;
    if !tree.is_comment() {
        return;
    }
    let text = program.sources.text(tree.span);
    let dialect = program.unit_of(id).dialect;
    for line in text.split(['\r', '\n']).skip(usize::from(!tree.is_title())) {
        let mut words =
            line.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
        let nearly_starts_statement =
            |word| matches!(nearest_keyword(word), Some("DO" | "DON" | "PLEASE"));
        if line.contains(|c: char| c.is_ascii_digit()) || line.to_ascii_uppercase().ends_with("UP")
        {
            if !words.next().is_some_and(nearly_starts_statement) {
                continue;
            }
            let start = line.as_ptr() as usize - text.as_ptr() as usize;
            let span = tree.span.part(start..start + line.len());
            let suspect =
                Suspect { text: line, span, dialect, defect: None, may_become_comment: false };
            warnings.extend(
                repairs
                    .diagnose(&suspect)
                    .map(|mistake| mistake.note("as it stands, this line is a comment")),
            );
        }
    }
}
