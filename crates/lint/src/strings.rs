//! `READ OUT "text"`, and the statements that do print it.

use crate::expansion::Expander;
use schrodie_check::{Analysis, Control, Data, Op, Output, StatementId};
use schrodie_syntax::{Diagnostic, Dialect, Span, Token, Variable, VariableKind, Warning, lex};

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Writes the statements that print a text, for the fix of `READ OUT "text"`. They use the tape and
/// the `,` array of this number, or else the library.
pub type TextWriter = fn(text: &[u8], array: Option<u16>) -> String;

pub(crate) fn check(
    analysis: &Analysis,
    id: StatementId,
    expander: &Expander,
    write_text: TextWriter,
) -> Option<Diagnostic> {
    let (span, quoted) = string_in(analysis, id)?;
    let line = unescaped_line(quoted);
    let (advice, command, statements) = match analysis.program.unit_of(id).dialect {
        Dialect::Schrodie => (
            "pack the text into constants for (PUTTEXT)",
            "; `schrodie text --library` writes the statements",
            Some(write_text(line.as_bytes(), None)),
        ),
        Dialect::Classic => (
            "put the text in an array and read that out",
            "; `schrodie text` writes the statements",
            spare_array(analysis, id).map(|array| write_text(line.as_bytes(), Some(array))),
        ),
    };
    let advice = advice.to_owned() + analysis.program.interface.if_shell(command);
    let edit = statements.and_then(|statements| {
        let bodies: Vec<&str> = statements.lines().filter_map(|s| s.strip_prefix("DO ")).collect();
        expander.expand(id, &bodies)
    });
    Some(
        Diagnostic::warning(Warning::Unparsable, "INTERCAL has no strings")
            .at(span, "quotes only group an expression")
            .with_edits(advice, edit.into_iter().collect()),
    )
}

/// The string that is all that a `READ OUT` has, with its quotes and without.
fn string_in(analysis: &Analysis, id: StatementId) -> Option<(Span, &str)> {
    let tree = &analysis.trees[id];
    if tree.negated || tree.defect().is_none() {
        return None;
    }
    let body = analysis.program.sources.text(tree.body_span);
    let verb = lex(body, Dialect::Classic).next().filter(|verb| verb.token == Token::ReadOut)?;
    let string = body[verb.end as usize..].trim_start();
    let quoted = string.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
    let has_operand = string.as_bytes().windows(3).any(|bytes| {
        !bytes[0].is_ascii_digit() && b".:,;#!".contains(&bytes[1]) && bytes[2].is_ascii_digit()
    });
    let is_one_string = !quoted.replace("\\\"", "").contains(['"', '\r', '\n']);
    let span = tree.body_span.part(body.len() - string.len()..body.len());
    (is_one_string && !has_operand).then_some((span, quoted))
}

/// The text with the usual escapes replaced. It ends its line, as a number does.
fn unescaped_line(quoted: &str) -> String {
    let unescape =
        |part: &str| part.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"");
    let text = quoted.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\");
    if text.ends_with('\n') { text } else { text + "\n" }
}

/// An unused array to print through, if the tape is sure to be at its start: nothing else prints
/// text, and control cannot come to `id` twice.
fn spare_array(analysis: &Analysis, id: StatementId) -> Option<u16> {
    /// Each string reads the whole program.
    const MAX_STATEMENTS: usize = 20_000;
    let program = &analysis.program;
    let moves_tape = |other: StatementId| match &program.statements[other].op {
        Op::Data(Data::ReadOut { items, .. }) => {
            items.iter().any(|item| matches!(item, Output::Text(_)))
        }
        Op::Control(Control::TryAgain) => true,
        Op::Control(Control::ComeFrom { .. }) if other < id => true,
        _ => other != id && string_in(analysis, other).is_some(),
    };
    let is_entry = |other: StatementId| other <= id && program.statements[other].label.is_some();
    if program.statements.len() > MAX_STATEMENTS
        || program.user_statements().any(|other| is_entry(other) || moves_tape(other))
    {
        return None;
    }
    let is_unused = |&number: &u16| {
        !program.shared_variables.contains_key(&Variable { kind: VariableKind::Tail, number })
    };
    (1..=u16::MAX).find(is_unused)
}
