//! Which statement each label names, and how a `NEXT` finds its way across units.

use crate::units::{Trees, Units};
use crate::{Rules, StatementId, UnitId, UnitKind};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use schrodie_syntax::ast::Number;
use schrodie_syntax::{Diagnostic, Dialect, ErrorCode, Label, Sources};
use std::collections::hash_map::Entry;

#[derive(Default)]
pub struct Labels {
    by_unit: SecondaryMap<UnitId, FxHashMap<Label, StatementId>>,
    libraries: Vec<UnitId>,
    /// The bundled routines that programs may call, in the order of their source.
    routines: Vec<(Label, StatementId)>,
    classic_entries: Vec<(Label, StatementId)>,
}

impl Labels {
    pub(crate) fn collect(
        units: &Units,
        trees: &Trees,
        sources: &Sources,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut labels = Self::default();
        for (unit_id, unit) in units {
            for id in unit.statements() {
                let Some(number) = trees[id].label else { continue };
                let Some(label) = in_range(number, unit.dialect, errors) else { continue };
                match labels.by_unit[unit_id].entry(label) {
                    Entry::Vacant(entry) => drop(entry.insert(id)),
                    Entry::Occupied(first) => errors.push(
                        Diagnostic::error(ErrorCode::RepeatedLabel)
                            .at(number.span, format!("{label} labels a second statement here"))
                            .at(
                                trees[*first.get()].label.unwrap_or(number).span,
                                "the first is here",
                            ),
                    ),
                }
                if unit.kind == UnitKind::Bundled
                    && is_offered(label, sources[number.span.file].name())
                {
                    labels.routines.push((label, id));
                }
            }
            match unit.kind {
                UnitKind::Program => {}
                UnitKind::Library => labels.libraries.push(unit_id),
                UnitKind::Bundled => {
                    let entry = |name| labels.local(unit_id, Label::from_name(name)?);
                    let entries = schrodie_syslib::CLASSIC_ENTRIES.iter();
                    labels.classic_entries = entries
                        .filter_map(|&(label, name)| Some((Label(label), entry(name)?)))
                        .collect();
                }
            }
        }
        labels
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
        let preferred =
            if Rules::of(dialect).uses_classic_entries { &self.classic_entries[..] } else { &[] };
        preferred.iter().chain(&self.routines).find(|entry| entry.0 == label).map(|entry| entry.1)
    }

    /// Every label that a `NEXT` in this unit can go to. Hidden ones are listed again.
    pub fn callable(&self, unit: UnitId, dialect: Dialect) -> impl Iterator<Item = Label> {
        let units = [unit].into_iter().chain(self.libraries.iter().copied());
        let defined = units.flat_map(|unit| self.by_unit[unit].keys().copied());
        let routines = self.routines.iter().map(|entry| entry.0);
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

fn is_offered(label: Label, file_name: &str) -> bool {
    let mut files = schrodie_syslib::FILES.iter();
    label.name().is_none() || files.any(|file| file.offers_names && file.name == file_name)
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
