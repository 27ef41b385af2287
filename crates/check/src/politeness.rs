//! The politeness check, and the edits that make a program pass it.

use crate::dialect::dialect_of;
use crate::{Analysis, Program, Rules};
use schrodie_runtime::{Interface, Switch};
use schrodie_syntax::ast::Statement;
use schrodie_syntax::{
    Diagnostic, Dialect, Edit, ErrorCode, SourceFile, Sources, Syntax, is_blank, parse,
};

pub(crate) fn check(analysis: &Analysis) -> Option<Diagnostic> {
    let Analysis { program, trees, .. } = analysis;
    let unit = &program.units[Program::MAIN_UNIT];
    let statements: Vec<&Statement> = unit.statements().map(|id| &trees[id]).collect();
    let edits = repair(&statements, unit.dialect, &program.sources)?;
    let first = edits.first().map_or(statements[0].span, |edit| edit.span);
    let (polite, all) = tally(&statements);
    let too_rude = polite * 4 < all;
    let (code, verb, remark) = match too_rude {
        true => (ErrorCode::TooRude, "add", "this one could say PLEASE"),
        false => (ErrorCode::TooPolite, "remove", "this one could do without"),
    };
    let count = edits.len();
    let share = Rules::of(unit.dialect).politeness_in_words;
    let plural = if count == 1 { "" } else { "s" };
    let skipping = program.interface.words_for(Switch::NoPoliteness);
    let tool = match program.interface {
        Interface::CommandLine => format!("`{}`", fmt_command(program)),
        Interface::Playground => "the button Make polite".into(),
    };
    Some(
        Diagnostic::error(code)
            .at(first, remark)
            .note(format!("{polite} of {all} statements say PLEASE, but {share} of them must"))
            .note(format!("{skipping} skips this check"))
            .with_edits(format!("{verb} {count} PLEASE{plural}; {tool} does it"), edits),
    )
}

/// How many statements say `PLEASE`, and how many there are without the titles.
fn tally(statements: &[&Statement]) -> (usize, usize) {
    let count = |test: fn(&Statement) -> bool| statements.iter().filter(|it| test(it)).count();
    // C-INTERCAL counts the statements that it expands a `WHILE` into.
    let whiles = count(|statement| statement.alongside.is_some());
    let written = count(|statement| !statement.is_title() && !statement.is_part);
    (count(|statement| statement.polite) + 3 * whiles, written + 10 * whiles)
}

/// The `fmt` command that counts statements as the check of this program does.
fn fmt_command(program: &Program) -> String {
    const MAX_LISTED_FILES: usize = 8;
    let unit = &program.units[Program::MAIN_UNIT];
    let files = unit.files.iter().map(|&file| &program.sources[file]);
    let mut command = String::from("schrodie fmt --polite");
    if dialect_of(files.clone()) != unit.dialect {
        command += match unit.dialect {
            Dialect::Classic => " --dialect classic",
            Dialect::Schrodie => " --dialect schrodie",
        };
    }
    if unit.syntax.threads {
        command += " --threads";
    }
    if unit.files.len() > 1 {
        let names: Vec<&str> = files.map(SourceFile::name).collect();
        // Shells differ in their quoting, so only names that need none are spelled out.
        let needs_no_quotes = |name: &&str| {
            !name.starts_with('-')
                && name.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c))
        };
        let is_listed = names.len() <= MAX_LISTED_FILES && names.iter().all(needs_no_quotes);
        command += " --together ";
        command += &if is_listed { names.join(" ") } else { "FILE…".into() };
    }
    command
}

/// The files of one program, with as few `PLEASE`s changed as make it polite.
pub fn make_polite(texts: &[&str], syntax: impl Into<Syntax>) -> Vec<String> {
    let syntax = syntax.into();
    let mut sources = Sources::default();
    let mut statements = Vec::new();
    for &text in texts {
        let file = sources.add(SourceFile::new("", text.into()));
        statements.extend(parse(file, text, syntax));
    }
    let statements: Vec<&Statement> = statements.iter().collect();
    let edits = repair(&statements, syntax.dialect, &sources).unwrap_or_default();
    let mut polite = Vec::new();
    let mut rest = &edits[..];
    for (id, file) in sources.iter() {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|edit| edit.span.file == id));
        polite.push(Edit::apply(own, file.text()));
    }
    polite
}

/// The fewest changes between `DO` and `PLEASE` that make the statements pass, evenly spread and in
/// order. `None` if they pass already.
fn repair(statements: &[&Statement], dialect: Dialect, sources: &Sources) -> Option<Vec<Edit>> {
    let is_polite = Rules::of(dialect).is_polite;
    let (polite, all) = tally(statements);
    let titles = statements.iter().filter(|statement| statement.is_title()).count();
    // A title counts only if the program would otherwise fail.
    if is_polite(polite, all) || is_polite(polite, all + titles) {
        return None;
    }
    let passing = (0..=all).filter(|&count| is_polite(count, all));
    let goal = passing.min_by_key(|count| count.abs_diff(polite)).unwrap_or(polite);
    let needed = goal.abs_diff(polite);

    let mut candidates = Vec::new();
    let mut follows_empty_body = false;
    for &statement in statements {
        // Beside an empty body, a change could fuse two statements into `PLEASE DO` or `DO PLEASE`.
        let has_empty_body = statement.body_span.range().is_empty();
        let is_free = !has_empty_body && !follows_empty_body;
        let is_written = !statement.is_title() && !statement.is_part;
        if is_free && is_written && statement.polite == (goal < polite) {
            candidates.push(statement);
        }
        follows_empty_body = has_empty_body;
    }
    let needed = needed.min(candidates.len());
    let is_code = |statement: &&Statement| statement.defect().is_none();
    if candidates.iter().copied().filter(is_code).count() >= needed {
        candidates.retain(is_code);
    }
    let chosen = (0..needed).map(|n| candidates[(2 * n + 1) * candidates.len() / (2 * needed)]);
    Some(chosen.filter_map(|statement| switch_identifier(statement, sources)).collect())
}

fn switch_identifier(statement: &Statement, sources: &Sources) -> Option<Edit> {
    let span = statement.identifier?;
    let rest = sources.text(span.at_end().to(statement.span));
    let replacement = match statement.polite {
        true if statement.maybe => "MAYBE DO",
        false if statement.maybe => "MAYBE PLEASE DO",
        true => "DO",
        false if rest.starts_with(is_blank) => "PLEASE",
        // `DON'T` stays one word, and a bare `PLEASE` would swallow the `DO` that follows.
        false => "PLEASE DO",
    };
    Some(Edit { span, replacement: replacement.into() })
}
