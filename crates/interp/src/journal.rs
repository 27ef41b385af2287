//! An optional record of what statements do, for a trace or a debugger.

use crate::Interpreter;
use schrodie_check::{StatementId, VariableId};
use std::mem;

/// What has happened since the journal was last taken. The bundled library's own affairs are left out.
#[derive(Debug, Default)]
pub struct Journal {
    pub skipped: Option<Skip>,
    /// In order, and with those that an `IGNORE` has made void.
    pub stores: Vec<Store>,
    /// The last `RESUME`, even if it is the library's.
    pub resumed: Option<Resumption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resumption {
    pub count: u64,
    /// The oldest entry that it pops, if it pops any.
    pub site: Option<StatementId>,
}

/// Why a statement did not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Abstained,
    Chance,
    Thorn,
    /// It would have run, but a `GO BACK` is trying the other way.
    Retried,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    pub variable: VariableId,
    /// The index of an array's element, or `None` for the whole variable.
    pub element: Option<usize>,
}

impl Interpreter<'_> {
    pub fn start_journal(&mut self) {
        self.journal = Some(Journal::default());
    }

    pub fn stop_journal(&mut self) {
        self.journal = None;
    }

    #[inline]
    pub(crate) fn record_resume(&mut self, count: u64) {
        if let Some(journal) = &mut self.journal {
            let kept = (self.stack.len() as u64).saturating_sub(count) as usize;
            journal.resumed =
                Some(Resumption { count, site: self.stack.get(kept).map(|entry| entry.site) });
        }
    }

    pub fn take_journal(&mut self) -> Journal {
        self.journal.as_mut().map(mem::take).unwrap_or_default()
    }

    pub(crate) fn record_skip(&mut self, skip: Skip) {
        if let Some(journal) = &mut self.journal
            && !self.program.is_bundled(self.current)
        {
            journal.skipped = Some(skip);
        }
    }

    #[inline(always)]
    pub(crate) fn record_store(&mut self, variable: VariableId, element: Option<usize>) {
        if self.journal.is_some() {
            self.add_store(variable, element);
        }
    }

    fn add_store(&mut self, variable: VariableId, element: Option<usize>) {
        let program = self.program;
        if let Some(journal) = &mut self.journal
            && program.shared_variables.get(&program.variables[variable]) == Some(&variable)
        {
            journal.stores.push(Store { variable, element });
        }
    }
}
