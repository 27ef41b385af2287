//! Which files of the bundled library a program is linked with.

use crate::Trees;
use schrodie_syntax::ast::{Body, CreatedLabel, Number};
use schrodie_syntax::{Label, SourceFile};
use schrodie_syslib::{FILES, FLOAT_FILES, FLOAT_LABELS, ROUTINES, bases};

/// The files for a program in `base` whose other units are `trees`.
pub(crate) fn files(base: u8, trees: &Trees) -> Vec<SourceFile> {
    if base > 2 {
        let files = bases::files(base).into_iter();
        return files.map(|(name, text)| SourceFile::new(name, text)).collect();
    }
    let needs_floats = trees.values().any(|tree| may_call_floats(&tree.body));
    let files = FILES.iter().chain(FLOAT_FILES.iter().filter(|_| needs_floats));
    files.map(|file| SourceFile::new(file.name, file.text.into())).collect()
}

fn may_call_floats(body: &Body) -> bool {
    let is_float = |label: &Number| label.value.is_some_and(|value| FLOAT_LABELS.contains(&value));
    matches!(body, Body::Create(CreatedLabel::Computed(_), _))
        || body.label_operands().iter().any(is_float)
}

/// Whether the library of base 2 has a routine with this label.
pub fn is_bundled(label: &Label) -> bool {
    ROUTINES.iter().any(|routine| Label::from_text(routine.label) == Some(*label))
}
