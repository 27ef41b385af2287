//! Which statement each label names, and how a `NEXT` finds its way across units.

use crate::{Rules, StatementId, UnitId, UnitKind};
use crate::{Trees, Units};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use schrodie_syntax::ast::Number;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, Label};
use schrodie_syslib::{BundledRoutine, Kernel, ROUTINES, bases};

#[derive(Default)]
pub struct Labels {
    by_unit: SecondaryMap<UnitId, FxHashMap<Label, StatementId>>,
    libraries: Vec<UnitId>,
    bundled: Option<UnitId>,
    routines: Vec<LinkedRoutine>,
}

/// A bundled routine, with the statements at which callers enter it.
struct LinkedRoutine {
    routine: &'static BundledRoutine,
    label: Label,
    entry: StatementId,
    classic_entry: Option<StatementId>,
}

impl Labels {
    pub(crate) fn collect(units: &Units, trees: &Trees, errors: &mut Vec<Diagnostic>) -> Self {
        let mut labels = Self::default();
        for (unit_id, unit) in units {
            for id in unit.statements() {
                let Some(number) = trees[id].label else { continue };
                let Some(label) = in_range(number, unit.dialect, errors) else { continue };
                let first = *labels.by_unit[unit_id].entry(label).or_insert(id);
                if first != id {
                    errors.push(
                        Diagnostic::error(ErrorCode::RepeatedLabel)
                            .at(number.span, format!("{label} labels a second statement here"))
                            .at(trees[first].label.unwrap_or(number).span, "the first is here"),
                    );
                }
            }
            match unit.kind {
                UnitKind::Program => {}
                UnitKind::Library | UnitKind::Foreign => labels.libraries.push(unit_id),
                UnitKind::Bundled => labels.bundled = Some(unit_id),
            }
        }
        labels.routines = ROUTINES
            .iter()
            .chain(bases::ROUTINES)
            .filter_map(|routine| labels.link(routine))
            .collect();
        labels
    }

    fn link(&self, routine: &'static BundledRoutine) -> Option<LinkedRoutine> {
        Some(LinkedRoutine {
            routine,
            label: Label::from_text(routine.label)?,
            entry: self.in_bundled_library(routine.label)?,
            classic_entry: routine.classic_entry.and_then(|label| self.in_bundled_library(label)),
        })
    }

    /// The statement of the bundled library that has a label, even a private one. `None` if the
    /// source was over a limit, since nothing is kept of any unit then.
    pub(crate) fn in_bundled_library(&self, label: &str) -> Option<StatementId> {
        self.local(self.bundled?, Label::from_text(label)?)
    }

    pub(crate) fn routines_by_entry(&self) -> FxHashMap<StatementId, &'static BundledRoutine> {
        let mut routines = FxHashMap::default();
        for linked in &self.routines {
            routines.insert(linked.entry, linked.routine);
            if let Some(entry) = linked.classic_entry {
                routines.insert(entry, linked.routine);
            }
        }
        routines
    }

    pub(crate) fn kernels_by_entry(&self) -> FxHashMap<StatementId, Kernel> {
        let with_entry = |kernel: Kernel| Some((self.in_bundled_library(kernel.label())?, kernel));
        Kernel::ALL.into_iter().filter_map(with_entry).collect()
    }

    /// The statement of this unit that has the label.
    pub fn local(&self, unit: UnitId, label: Label) -> Option<StatementId> {
        self.by_unit[unit].get(&label).copied()
    }

    /// Where a `NEXT` goes: to its own unit, else to a `--lib` file, else to the bundled library.
    pub fn callee(&self, unit: UnitId, dialect: Dialect, label: Label) -> Option<StatementId> {
        let mut units = [unit].into_iter().chain(self.libraries.iter().copied());
        units.find_map(|unit| self.local(unit, label)).or_else(|| self.routine(dialect, label))
    }

    /// The entry of a bundled routine for a caller in `dialect`.
    pub fn routine(&self, dialect: Dialect, label: Label) -> Option<StatementId> {
        let linked = self.routines.iter().find(|linked| linked.label == label)?;
        match linked.classic_entry {
            Some(entry) if Rules::of(dialect).uses_classic_entries => Some(entry),
            _ => Some(linked.entry),
        }
    }

    /// Every label that a `NEXT` in this unit can go to. Hidden ones are listed again.
    pub fn callable(&self, unit: UnitId, dialect: Dialect) -> impl Iterator<Item = Label> {
        let units = [unit].into_iter().chain(self.libraries.iter().copied());
        let defined = units.flat_map(|unit| self.by_unit[unit].keys().copied());
        let routines = self.routines.iter().map(|linked| linked.label);
        defined.chain(routines).filter(move |label| label.0 <= Rules::of(dialect).max_label)
    }

    /// The label that a misspelt one most likely stands for.
    pub(crate) fn nearest(label: Label, candidates: impl Iterator<Item = Label>) -> Option<Label> {
        let spell = |label: Label| label.name().unwrap_or_else(|| label.0.to_string());
        let wanted = spell(label);
        let scored = candidates.map(|other| {
            (strsim::osa_distance(&wanted, &spell(other)), other.0.abs_diff(label.0), other)
        });
        scored.min().filter(|best| best.0 <= wanted.len().div_ceil(2)).map(|best| best.2)
    }
}

pub(crate) fn in_range(
    number: Number,
    dialect: Dialect,
    errors: &mut Vec<Diagnostic>,
) -> Option<Label> {
    let Rules { name, max_label, .. } = Rules::of(dialect);
    let label = number.as_label().filter(|label| (1..=*max_label).contains(&label.0));
    if label.is_none() {
        let range = format!("in {name} a label is from 1 to {max_label}");
        errors.push(Diagnostic::error(ErrorCode::BadLabel).at(number.span, range));
    }
    label
}
