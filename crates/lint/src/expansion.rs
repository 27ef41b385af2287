//! Edits that put several statements in the place of one.

use schrodie_check::Abstentions;
use schrodie_check::{Analysis, Program, Rules, StatementId};
use schrodie_syntax::Edit;
use schrodie_syntax::format::line_end_of;

const MAX_INDENT: usize = 16;

pub(crate) struct Expander<'a> {
    analysis: &'a Analysis,
    abstentions: &'a Abstentions,
    /// How many of the program's statements say `PLEASE`, and how many there are.
    polite: usize,
    all: usize,
}

impl<'a> Expander<'a> {
    pub fn new(analysis: &'a Analysis, abstentions: &'a Abstentions) -> Self {
        let statements = analysis.program.units[Program::MAIN_UNIT].statements();
        let trees = statements.map(|id| &analysis.trees[id]);
        let polite = trees.clone().filter(|tree| tree.polite).count();
        Self { analysis, abstentions, polite, all: trees.filter(|tree| !tree.is_title()).count() }
    }

    /// Replaces the body of `id` with `bodies`, and keeps the program polite. There is no edit where
    /// a chance, an `ABSTAIN` or a `COME FROM` site would then act on only the first of them.
    pub fn expand(&self, id: StatementId, bodies: &[impl AsRef<str>]) -> Option<Edit> {
        let program = &self.analysis.program;
        let tree = &self.analysis.trees[id];
        let is_plain = self.abstentions.always_runs(program, id)
            && !self.abstentions.names_gerunds()
            && program.statements[id].static_come_from.is_none()
            && program.unit_of(id).dynamic_come_froms.is_empty();
        if !is_plain {
            return None;
        }
        let (first, added) = bodies.split_first()?;
        let is_polite = Rules::of(program.unit_of(id).dialect).is_polite;
        let quarter = (added.len() + 1) / 4;
        let pleases = (0..=added.len())
            .filter(|count| is_polite(self.polite + count, self.all + added.len()))
            .min_by_key(|count| count.abs_diff(quarter))
            .unwrap_or(quarter);

        let file = &program.sources[tree.span.file];
        let (_, column) = file.position(tree.identifier?.start);
        let indent = " ".repeat(MAX_INDENT.min(column as usize - 1));
        let line_end = line_end_of(file.text());
        let mut replacement = first.as_ref().to_string();
        for (at, body) in added.iter().enumerate() {
            let says_please = (at + 1) * pleases / added.len() > at * pleases / added.len();
            let identifier = if says_please { "PLEASE" } else { "DO" };
            replacement += &format!("{line_end}{indent}{identifier} {}", body.as_ref());
        }
        Some(Edit { span: tree.body_span, replacement })
    }
}
