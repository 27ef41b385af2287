//! Where the statements that the IR blames are in the source.

use crate::StatementId;
use cranelift_entity::{EntitySet, PrimaryMap};
use rustc_hash::FxHashMap;
use schrodie_runtime::Location;
use schrodie_syntax::{Label, Sources, Span};

/// IR that was read from text has an empty one.
#[derive(Clone, Default)]
pub struct SourceMap {
    pub sources: Sources,
    /// The user's statements. Those of the bundled library come after them, and are never shown.
    pub spans: PrimaryMap<StatementId, Span>,
    /// Why each unparsable statement is so.
    pub defects: FxHashMap<StatementId, Box<str>>,
    /// What the variables of each statement are called, where any has a name.
    pub names: FxHashMap<StatementId, Box<str>>,
    pub has_plain_recursion: bool,
    /// The first statement of each routine, in order, with its label.
    pub routines: Vec<(StatementId, Label)>,
    /// The `NEXT`s that call one of those, rather than jump or branch.
    pub calls: EntitySet<StatementId>,
}

impl SourceMap {
    /// `None` for a statement of the bundled library.
    pub fn span(&self, statement: StatementId) -> Option<Span> {
        self.spans.get(statement).copied()
    }

    /// The routine that a statement stands under. `None` above the first, in the main program.
    pub fn routine_of(&self, statement: StatementId) -> Option<Label> {
        let above = self.routines.partition_point(|&(entry, _)| entry <= statement);
        Some(self.routines[..above].last()?.1)
    }

    /// The statement as a run-time error shows it.
    pub fn locate(&self, statement: StatementId) -> Option<Location> {
        let defect = self.defects.get(&statement).map_or("", |defect| defect);
        let names = self.names.get(&statement).map_or("", |names| names);
        Some(Location {
            defect: defect.into(),
            names: names.into(),
            has_plain_recursion: self.has_plain_recursion,
            ..self.sources.locate(self.span(statement)?)
        })
    }
}
