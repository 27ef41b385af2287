//! The checked program: labels are statements, names are indices, and widths are known.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use schrodie_runtime::{Location, Numerals, Turn, printable};
use schrodie_syntax::{Dialect, FileId, Gerund, Label, Sources, Span, UnaryOp, Variable};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId(u32);
entity_impl!(StatementId, "s");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId, "var");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(u32);
entity_impl!(UnitId, "unit");

pub struct Program {
    pub sources: Sources,
    pub units: PrimaryMap<UnitId, Unit>,
    pub statements: PrimaryMap<StatementId, Statement>,
    pub variables: PrimaryMap<VariableId, Variable>,
    /// The variables that user code can name. The rest are private to the bundled library.
    pub shared_variables: FxHashMap<Variable, VariableId>,
    /// The variables that user code does name come first.
    pub named_variable_count: usize,
    pub next_limit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Program,
    /// A `--lib` file.
    Library,
    Bundled,
}

/// The reach of `ABSTAIN`, `COME FROM` and gerunds. Control never falls from one into the next.
pub struct Unit {
    pub kind: UnitKind,
    pub dialect: Dialect,
    pub files: Vec<FileId>,
    range: Range<StatementId>,
    pub(crate) by_gerund: FxHashMap<Gerund, Vec<StatementId>>,
    /// Its computed and gerund `COME FROM`s and `NEXT FROM`s, in order.
    pub watchers: Vec<StatementId>,
}

pub struct Statement {
    pub span: Span,
    pub unit: UnitId,
    pub label: Option<Label>,
    pub gerund: Option<Gerund>,
    pub starts_abstained: bool,
    pub toggle: Option<Toggle>,
    pub chance: Option<u8>,
    pub thorn: Option<VariableId>,
    pub op: Op,
    /// The `COME FROM` or `NEXT FROM` that names its label.
    pub claimed_by: Option<StatementId>,
}

/// What `ONCE` or `AGAIN` does to the statement's own count, each time it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toggle {
    /// 0 becomes 1.
    Abstain,
    /// Any count becomes 0.
    Reinstate,
}

/// Operands are evaluated in the order written here. A count or subscript of more than 64 bits is
/// taken as the largest 64-bit one.
pub enum Op {
    Nothing,
    /// E000, with the reason why the body does not parse.
    Unparsable(Box<str>),
    /// E000 in the bundled library, whose result in this variable is too large.
    Overflow(VariableId),
    /// Each value in turn, then its place's subscripts. A chain has several.
    Assign(Vec<(Expr, Place)>),
    Dimension(VariableId, Vec<Expr>),
    Turn {
        to: VariableId,
        from: VariableId,
        turn: Turn,
    },
    Next(StatementId),
    /// Goes to the first target whose cat remains.
    ThornNext(Vec<(VariableId, StatementId)>),
    Forget(Expr),
    Resume {
        count: Expr,
        strict: bool,
    },
    Stash(Vec<VariableId>),
    Retrieve(Vec<VariableId>),
    Ignore(Vec<VariableId>),
    Remember(Vec<VariableId>),
    Abstain(Option<Expr>, Target),
    Reinstate(Target),
    ComeFrom {
        origin: Origin,
        pushes: bool,
    },
    ReadOut {
        items: Vec<Output>,
        numerals: Numerals,
        skip_nul: bool,
    },
    WriteIn {
        items: Vec<Input>,
        width: u32,
    },
    Entangle(Vec<VariableId>),
    GiveUp,
    TryAgain,
}

/// A scalar or a box, or an element if it has subscripts.
pub struct Place {
    pub variable: VariableId,
    pub subscripts: Vec<Expr>,
}

pub enum Target {
    Statement(StatementId),
    /// Statements of the same unit. No gerund is listed twice.
    Gerunds(Vec<Gerund>),
}

pub enum Origin {
    Fixed(Target),
    Computed(Expr),
}

pub enum Output {
    Number(Expr),
    Text(VariableId),
}

pub enum Input {
    Number(Place),
    Text(VariableId),
}

/// An expression whose value always fits in `width` bits: 16, 32, 64 or 128.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub width: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(u128),
    Scalar(VariableId),
    Element(VariableId, Vec<Expr>),
    Cat(VariableId),
    Unary(UnaryOp, Box<Expr>),
    /// E533 if an operand does not fit in half the width.
    Mingle(Box<Expr>, Box<Expr>),
    /// E533 if the result does not fit in 64 bits.
    Select(Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn as_constant(&self) -> Option<u128> {
        match self.kind {
            ExprKind::Constant(value) => Some(value),
            _ => None,
        }
    }
}

impl Unit {
    pub(crate) fn new(
        kind: UnitKind,
        dialect: Dialect,
        files: Vec<FileId>,
        range: Range<StatementId>,
    ) -> Self {
        Self { kind, dialect, files, range, by_gerund: FxHashMap::default(), watchers: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.range = StatementId(0)..StatementId(0);
    }

    pub fn statements(&self) -> impl DoubleEndedIterator<Item = StatementId> + Clone + use<> {
        (self.range.start.0..self.range.end.0).map(StatementId)
    }

    pub fn with_gerund(&self, gerund: Gerund) -> &[StatementId] {
        self.by_gerund.get(&gerund).map_or(&[], Vec::as_slice)
    }
}

impl Program {
    pub const MAIN_UNIT: UnitId = UnitId(0);
    pub const START: StatementId = StatementId(0);

    /// A program of no statements, in which to consider an expression by itself.
    pub fn of_variables(names: &[Variable]) -> Self {
        let variables: PrimaryMap<_, _> = names.iter().copied().collect();
        Self {
            sources: Sources::default(),
            units: PrimaryMap::new(),
            statements: PrimaryMap::new(),
            shared_variables: variables.iter().map(|(id, &name)| (name, id)).collect(),
            named_variable_count: variables.len(),
            variables,
            next_limit: crate::DEFAULT_NEXT_LIMIT,
        }
    }

    /// The most entries that the NEXT stack can have, with the bundled library's own.
    pub fn stack_capacity(&self) -> u32 {
        self.next_limit + schrodie_syslib::MAX_INNER_DEPTH
    }

    pub fn unit_of(&self, id: StatementId) -> &Unit {
        &self.units[self.statements[id].unit]
    }

    pub fn is_bundled(&self, id: StatementId) -> bool {
        self.unit_of(id).kind == UnitKind::Bundled
    }

    /// The statements of the program and of its `--lib` files.
    pub fn user_statements(&self) -> impl Iterator<Item = StatementId> + Clone {
        (0..self.statements.len()).map(StatementId::new).take_while(|&id| !self.is_bundled(id))
    }

    /// The statement that follows in the same unit.
    pub fn successor(&self, id: StatementId) -> Option<StatementId> {
        Some(StatementId::new(id.index() + 1)).filter(|next| self.unit_of(id).range.contains(next))
    }

    /// The statements that the `ABSTAIN` or `REINSTATE` at `id` acts on.
    pub fn targets<'a>(
        &'a self,
        id: StatementId,
        target: &'a Target,
    ) -> impl Iterator<Item = StatementId> {
        let (single, gerunds) = match target {
            Target::Statement(single) => (Some(*single), &[][..]),
            Target::Gerunds(gerunds) => (None, &gerunds[..]),
        };
        let unit = self.unit_of(id);
        single.into_iter().chain(gerunds.iter().flat_map(|&g| unit.with_gerund(g)).copied())
    }

    /// The watchers that may fire when `id` finishes, in order.
    pub fn watchers_of(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        let statement = &self.statements[id];
        self.unit_of(id).watchers.iter().copied().filter(|&watcher| {
            match &self.statements[watcher].op {
                Op::ComeFrom { origin: Origin::Fixed(Target::Gerunds(gerunds)), .. } => {
                    statement.gerund.is_some_and(|gerund| gerunds.contains(&gerund))
                }
                _ => statement.label.is_some(),
            }
        })
    }

    /// The statement as a run-time error shows it.
    pub fn locate(&self, id: StatementId) -> Location {
        let Statement { span, op, .. } = &self.statements[id];
        let file = &self.sources[span.file];
        let (line, column) = file.position(span.start);
        let defect = match op {
            Op::Unparsable(reason) => reason.to_string(),
            _ => String::new(),
        };
        Location {
            file: printable(file.name()),
            line,
            column,
            text: printable(self.sources.text(*span)),
            defect,
        }
    }
}

impl Statement {
    /// Whether it is a `COME FROM` or `NEXT FROM` of one label. Such a statement is toggled when
    /// its target finishes, and not when control passes through it.
    pub fn is_claim(&self) -> bool {
        matches!(self.op, Op::ComeFrom { origin: Origin::Fixed(Target::Statement(_)), .. })
    }
}
