//! Words in parentheses that stand where a label does, but break the rule for names.

use schrodie_check::{Analysis, Rules, StatementId, UnitId};
use schrodie_syntax::{Diagnostic, Dialect, Edit, Label, Span, Token, Warning, lex};

/// Each renaming reads every file.
const MAX_RENAMINGS: usize = 20;
const MAX_WRITTEN_BYTES: usize = 64;
const MAX_NAME_BYTES: usize = 8;

/// The names that have had their warning, each with its new label.
#[derive(Default)]
pub(crate) struct Renamings<'a>(Vec<(UnitId, &'a str, Label)>);

impl<'a> Renamings<'a> {
    /// Whether a bad name is what spoils this statement. Each gets one warning, at its first use.
    pub fn check(
        &mut self,
        analysis: &'a Analysis,
        id: StatementId,
        warnings: &mut Vec<Diagnostic>,
    ) -> bool {
        let Some((span, name)) = bad_name(analysis, id) else { return false };
        let unit = analysis.program.statements[id].unit;
        if self.0.iter().any(|renaming| (renaming.0, renaming.1) == (unit, name)) {
            return true;
        }
        let Some(label) = self.free_label(analysis, unit, name) else { return false };
        self.0.push((unit, name, label));

        let program = &analysis.program;
        let written = program.sources.text(span);
        let mut edits = Vec::new();
        for &file in &program.units[unit].files {
            for (at, _) in program.sources[file].text().match_indices(written) {
                let span = Span::new(file, at..at + written.len());
                edits.push(Edit { span, replacement: label.to_string() });
            }
        }
        let dialect = program.units[unit].dialect;
        let rule = match dialect {
            Dialect::Schrodie => {
                "a name has up to 8 capitals and digits, and starts with a capital"
            }
            Dialect::Classic => "in classic INTERCAL a label is a number from 1 to 65535",
        };
        let is_only_case = label.name() == Some(name.to_ascii_uppercase());
        let code = if is_only_case { Warning::LowerCase } else { Warning::Unparsable };
        warnings.push(
            Diagnostic::warning(code, format!("{written} is not a label"))
                .at(span, rule)
                .note("a statement with this in it stops the program with E000 if it is reached")
                .with_edits(format!("write `{label}` everywhere"), edits),
        );
        true
    }

    /// A label that nothing has yet, as like `name` as the dialect allows.
    fn free_label(&self, analysis: &Analysis, unit: UnitId, name: &str) -> Option<Label> {
        if self.0.len() == MAX_RENAMINGS {
            return None;
        }
        let dialect = analysis.program.units[unit].dialect;
        let letters = name.replace(['_', '-'], "").to_ascii_uppercase();
        let with_suffix = |suffix: String| {
            let kept = letters.len().min(MAX_NAME_BYTES - suffix.len());
            Label::from_name(&format!("{}{suffix}", &letters[..kept]))
        };
        let suffixes = [String::new()].into_iter().chain((2..100).map(|n| n.to_string()));
        let mut labels = suffixes.filter_map(with_suffix).chain((1..1000).map(Label));
        labels.find(|&label| {
            label.0 <= Rules::of(dialect).max_label
                && analysis.labels.callee(unit, dialect, label).is_none()
                && self.0.iter().all(|renaming| renaming.2 != label)
        })
    }
}

/// The word at which the statement stops parsing, with its parentheses and without.
fn bad_name(analysis: &Analysis, id: StatementId) -> Option<(Span, &str)> {
    let tree = &analysis.trees[id];
    let start = tree.defect().filter(|_| !tree.negated)?.span.start as usize;
    // A `DO` in the word ends the statement there, so the file is read instead.
    let text = analysis.program.sources[tree.span.file].text();
    let rest = text[start..].strip_prefix('(')?;
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let length = rest.bytes().take(MAX_WRITTEN_BYTES).take_while(is_in_word).count();
    let name = &rest[..length];
    let after = rest[length..].strip_prefix(')')?;
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || Label::from_name(name).is_some() {
        return None;
    }
    let before = text[tree.span.start as usize..start].trim_end_matches([' ', '\t']);
    let is_label = match lex(after, Dialect::Classic).next().map(|lexeme| lexeme.token) {
        Some(Token::Next) => true,
        Some(Token::Do | Token::Please) if before.ends_with(['\r', '\n']) => true,
        _ => before.ends_with("FROM") || before.ends_with("REINSTATE"),
    };
    is_label.then(|| (Span::new(tree.span.file, start..start + length + 2), name))
}
