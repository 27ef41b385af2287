//! Turns statements off and on, which is what "comment out" has to mean in INTERCAL.
//!
//! No prefix can do it: in classic INTERCAL the `DO` after `DO NOTE` starts a statement again, and in
//! SCHRODIE a `NOTE` hides the line's labels and its `PLEASE`s. So each statement is negated where it
//! stands, and its label and the politeness of the program stay as they were:
//!
//! ```text
//! (10) PLEASE READ OUT .1   DO .1 <- #2
//! (10) PLEASE NOT READ OUT .1   DO NOT .1 <- #2
//! ```

use super::Answer;
use super::documents::Documents;
use super::positions::{offset_of, range_of};
use super::view::View;
use lsp_types::{self as lsp, TextEdit};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::{Span, Syntax, Token, is_blank, lex, parse};
use serde::{Deserialize, Serialize};

const NOT: &str = "NOT ";
/// Another spelling of `NOT`. It tells our negations from those that a selection had before.
const NOT_SIGN: &str = "¬ ";
/// `DO NOT … ONCE` runs from the second time on, so this word goes after `NOT` to make it a comment.
const EVER: &str = "EVER ";

pub enum ToggleStatements {}

impl lsp::request::Request for ToggleStatements {
    type Params = Params;
    type Result = Vec<TextEdit>;
    const METHOD: &'static str = "schrodie/toggleStatements";
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: lsp::TextDocumentIdentifier,
    ranges: Vec<lsp::Range>,
}

struct Switch {
    /// The text that turns the statement off. If that is empty, it is on, and this is where it would go.
    negation: Span,
    ends_in_once: bool,
}

/// The edits that turn off every statement that touches the ranges, or turn them on if all are off.
pub fn toggle(documents: &Documents, params: Params) -> Answer<Vec<TextEdit>> {
    let Some(view) = View::of(documents, &params.text_document.uri) else {
        return Ok(Vec::new());
    };
    let source = view.source();
    let text = source.text();
    // A `MAYBE` starts a statement for its author, even if the program does not allow threads yet.
    let syntax = Syntax { threads: true, ..view.syntax() };
    let offsets =
        |range: &lsp::Range| (offset_of(source, range.start), offset_of(source, range.end));
    let ranges: Vec<_> = params.ranges.iter().map(offsets).collect();
    let is_selected = |Statement { span, .. }: &Statement| {
        ranges.iter().any(|&(start, end)| span.start <= end && start < span.end)
    };
    let selected = parse(view.file, text, syntax).filter(is_selected);
    let switches = selected.filter_map(|statement| switch_of(&statement, text, syntax));
    let (on, mut off): (Vec<_>, Vec<_>) =
        switches.partition(|switch| switch.negation.range().is_empty());

    let edit = |switch: &Switch, new_text: String| {
        TextEdit::new(range_of(source, switch.negation), new_text)
    };
    if !on.is_empty() {
        let not = if off.is_empty() { NOT } else { NOT_SIGN };
        let negation =
            |switch: &Switch| [not, if switch.ends_in_once { EVER } else { "" }].concat();
        return Ok(on.iter().map(|switch| edit(switch, negation(switch))).collect());
    }
    let is_ours = |switch: &Switch| text[switch.negation.range()].starts_with(NOT_SIGN);
    if off.iter().any(is_ours) {
        off.retain(is_ours);
    }
    Ok(off.iter().map(|switch| edit(switch, String::new())).collect())
}

/// `None` for a title, or for a comment such as `DO NOTE`, which is to stay one.
fn switch_of(statement: &Statement, text: &str, syntax: Syntax) -> Option<Switch> {
    let end = statement.span.end as usize;
    let rest = text[statement.identifier?.end as usize..end].trim_start_matches(is_blank);
    let start = end - rest.len();
    let is_word =
        rest.strip_prefix("NOT").is_some_and(|after| after.starts_with(char::is_uppercase));
    if is_word && statement.is_comment() {
        return None;
    }
    let ends_in_once = lex(rest, syntax).last().is_some_and(|last| last.token == Token::Once);
    let mut length = 0;
    if let Some(not) = lex(rest, syntax).next().filter(|first| first.token == Token::Not) {
        length = not.end as usize;
        // The space in `DON'T GIVE UP` was there before the negation.
        if rest[length..].starts_with(' ') && !rest.starts_with("N'T") {
            length += 1;
        }
        if rest[length..].starts_with(EVER) {
            length += EVER.len();
        } else if ends_in_once {
            length = 0;
        }
    }
    Some(Switch { negation: Span::new(statement.span.file, start..start + length), ends_in_once })
}
