//! The checked program: labels are statements, names are indices, and widths are known.

use crate::{
    Control, LinkedCall, Names, Op, Part, RoutineId, Signature, StatementId, Target, Trigger,
    UnitId, VariableId,
};
use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use schrodie_runtime::{Digits, Location};
use schrodie_syntax::{
    Dialect, FileId, Gerund, Label, Sources, Span, Syntax, Variable, VariableKind,
};
use schrodie_syslib::{BundledRoutine, Kernel};
use std::iter;
use std::ops::Range;

pub(crate) type Units = PrimaryMap<UnitId, Unit>;
/// The tree of each statement, as it is written.
pub type Trees = PrimaryMap<StatementId, schrodie_syntax::ast::Statement>;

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
    /// Where its user is, for the advice in messages.
    pub interface: schrodie_runtime::Interface,
    /// The bundled routine that starts at each of its entries.
    pub routines: FxHashMap<StatementId, &'static BundledRoutine>,
    /// The kernel that starts at each of their entries.
    pub kernels: FxHashMap<StatementId, Kernel>,
    /// The bundled library's own variables.
    pub private_variables: FxHashMap<Variable, VariableId>,
    pub imports: Vec<Binding>,
    pub exports: Vec<Binding>,
    /// What a test runs in place of its start.
    pub call: Option<LinkedCall>,
    /// What comments call its variables. `schrodie_flow` fills in this and the next.
    pub names: Names,
    /// Whether a full NEXT stack is due to a recursion that returns, and not to a loop that leaks.
    pub has_plain_recursion: bool,
    /// Whether it may make a thread or a choice.
    pub has_threads: bool,
    /// For a static `COME FROM` site, the one before it in the text that names the same label.
    pub(crate) earlier_come_froms: FxHashMap<StatementId, StatementId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Program,
    /// A `--lib` file.
    Library,
    /// The calls to C and from it. It is sealed, and counts as part of the bundled library.
    Foreign,
    Bundled,
}

/// A signature, with the statement that makes its call.
pub struct Binding {
    pub signature: Signature,
    pub call: StatementId,
    pub operands: Vec<VariableId>,
    pub results: Vec<VariableId>,
}

/// The reach of `ABSTAIN`, `COME FROM` and gerunds. Control never falls from one into the next.
pub struct Unit {
    pub kind: UnitKind,
    pub dialect: Dialect,
    /// Its dialect again, with the extensions.
    pub syntax: Syntax,
    /// The token that has made it SCHRODIE, if neither an option nor the name of a file has.
    pub dialect_implied_by: Option<Span>,
    pub files: Vec<FileId>,
    pub range: Range<StatementId>,
    pub(crate) by_gerund: FxHashMap<Gerund, Vec<StatementId>>,
    /// Its computed and gerund `COME FROM`s and `NEXT FROM`s, in order. Whether one of these takes
    /// control from a statement is only known at run time.
    pub dynamic_come_froms: Vec<StatementId>,
    /// Where its created statements can go, in the order of the labels.
    pub created_callees: Vec<(u64, StatementId)>,
}

pub struct Statement {
    pub span: Span,
    pub unit: UnitId,
    pub label: Option<Label>,
    pub gerund: Option<Gerund>,
    pub maybe: bool,
    /// Whether it belongs to a `WHILE`, and is not its left body. In a checked program that is the
    /// right body, which follows the left.
    pub is_part: bool,
    /// Whether it is one of the steps that a `WHILE` is desugared to, and that nobody wrote.
    pub is_implied: bool,
    pub starts_abstained: bool,
    pub toggle: Option<Toggle>,
    pub chance: Option<u8>,
    pub thorn: Option<VariableId>,
    pub op: Op,
    /// The `COME FROM` or `NEXT FROM` that names its label. With threads, the last of them.
    pub static_come_from: Option<StatementId>,
    /// The routine that it belongs to. `schrodie_flow` fills this in.
    pub routine: Option<RoutineId>,
    /// Whether a `NEXT` to it is a call. The checker says so of one that has a contract, or is
    /// exported or tested, and `schrodie_flow` finds the rest.
    pub starts_routine: bool,
}

/// What `ONCE` or `AGAIN` does to the statement's own count, each time it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toggle {
    /// 0 becomes 1.
    Abstain,
    /// Any count becomes 0.
    Reinstate,
}

impl UnitKind {
    /// Whether the compiler wrote it, and not the user.
    pub fn is_sealed(self) -> bool {
        matches!(self, Self::Foreign | Self::Bundled)
    }
}

impl Unit {
    pub(crate) fn new(
        kind: UnitKind,
        syntax: Syntax,
        files: Vec<FileId>,
        range: Range<StatementId>,
    ) -> Self {
        Self {
            kind,
            dialect: syntax.dialect,
            syntax,
            dialect_implied_by: None,
            files,
            range,
            by_gerund: FxHashMap::default(),
            dynamic_come_froms: Vec::new(),
            created_callees: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.range = StatementId(0)..StatementId(0);
        self.dialect_implied_by = None;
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

    /// A program with no statement of a user's, in which to consider an expression by itself.
    pub fn of_variables(names: &[Variable]) -> Self {
        let variables: PrimaryMap<_, _> = names.iter().copied().collect();
        let unit = Unit::new(
            UnitKind::Bundled,
            Dialect::Schrodie.into(),
            Vec::new(),
            Self::START..StatementId(1),
        );
        let statement =
            Statement::plain(Span::default(), Self::MAIN_UNIT, Op::Control(Control::GiveUp));
        Self {
            sources: Sources::default(),
            units: PrimaryMap::from_iter([unit]),
            statements: PrimaryMap::from_iter([statement]),
            shared_variables: variables.iter().map(|(id, &name)| (name, id)).collect(),
            named_variable_count: variables.len(),
            variables,
            next_limit: schrodie_options::DEFAULT_NEXT_LIMIT,
            interface: Default::default(),
            routines: FxHashMap::default(),
            kernels: FxHashMap::default(),
            private_variables: FxHashMap::default(),
            imports: Vec::new(),
            exports: Vec::new(),
            call: None,
            names: Names::default(),
            has_plain_recursion: false,
            has_threads: false,
            earlier_come_froms: FxHashMap::default(),
        }
    }

    /// The most that a variable of this kind holds, in the program's base.
    pub fn max_value(&self, kind: VariableKind) -> u64 {
        match kind.width() {
            16 => Digits::narrow(self.base()).range() - 1,
            32 => Digits::wide(self.base()).range() - 1,
            _ => u64::MAX,
        }
    }

    pub fn base(&self) -> u8 {
        self.units[Self::MAIN_UNIT].syntax.base
    }

    #[inline]
    pub fn unit_of(&self, id: StatementId) -> &Unit {
        &self.units[self.statements[id].unit]
    }

    pub fn is_bundled(&self, id: StatementId) -> bool {
        self.unit_of(id).kind.is_sealed()
    }

    /// The statements of the program and of its `--lib` files.
    pub fn user_statements(&self) -> impl Iterator<Item = StatementId> + Clone {
        (0..self.statements.len()).map(StatementId::new).take_while(|&id| !self.is_bundled(id))
    }

    /// The statement that follows in the same unit.
    #[inline]
    pub fn successor(&self, id: StatementId) -> Option<StatementId> {
        Some(StatementId::new(id.index() + 1)).filter(|next| self.unit_of(id).range.contains(next))
    }

    /// The right body, if this statement is the left body of a `WHILE`.
    pub fn alongside(&self, id: StatementId) -> Option<StatementId> {
        self.successor(id).filter(|&next| self.statements[next].is_part)
    }

    /// The scalars that a slat or a created statement overloads, with repeats.
    pub fn overloaded_scalars(&self) -> Vec<VariableId> {
        let mut scalars = Vec::new();
        for id in self.user_statements() {
            let op = &self.statements[id].op;
            if let Op::Control(Control::Created { operands, .. }) = op {
                scalars.extend(operands.iter().map(|operand| operand.variable));
            }
            op.walk(&mut |part| {
                if let Part::Expr(expr) = part {
                    scalars.extend(expr.slatted());
                }
            });
        }
        scalars
    }

    /// Fills the tables that find statements by gerund, and `COME FROM`s by their targets. Whoever
    /// adds or moves a statement must call it again.
    pub fn build_indexes(&mut self) {
        self.earlier_come_froms.clear();
        for statement in self.statements.values_mut() {
            statement.static_come_from = None;
        }
        for unit in self.units.values_mut() {
            unit.by_gerund.clear();
            unit.dynamic_come_froms.clear();
            for id in unit.statements() {
                let statement = &self.statements[id];
                if let Some(gerund) = statement.gerund {
                    unit.by_gerund.entry(gerund).or_default().push(id);
                }
                let Op::Control(Control::ComeFrom { trigger, .. }) = &statement.op else {
                    continue;
                };
                let &Trigger::Fixed(Target::Statement(target)) = trigger else {
                    unit.dynamic_come_froms.push(id);
                    continue;
                };
                if let Some(earlier) = self.statements[target].static_come_from.replace(id) {
                    self.earlier_come_froms.insert(id, earlier);
                }
            }
        }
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

    /// Whether a thread's turn ends when this statement finishes.
    pub fn takes_turn(&self, id: StatementId) -> bool {
        self.has_threads && !self.is_bundled(id)
    }

    /// False if no `COME FROM` site needs testing when `id` finishes.
    #[inline]
    pub fn may_be_taken(&self, id: StatementId) -> bool {
        self.statements[id].static_come_from.is_some()
            || !self.unit_of(id).dynamic_come_froms.is_empty()
    }

    /// The `COME FROM` sites that name the label of `id`, last first.
    pub fn static_come_froms_of(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        let earlier = |come_from: &StatementId| self.earlier_come_froms.get(come_from).copied();
        iter::successors(self.statements[id].static_come_from, earlier)
    }

    /// The dynamic `COME FROM` sites that may fire when `id` finishes, in order.
    pub fn dynamic_come_froms_of(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        let statement = &self.statements[id];
        self.unit_of(id).dynamic_come_froms.iter().copied().filter(|&come_from| {
            match &self.statements[come_from].op {
                Op::Control(Control::ComeFrom {
                    trigger: Trigger::Fixed(Target::Gerunds(gerunds)),
                    ..
                }) => statement.gerund.is_some_and(|gerund| gerunds.contains(&gerund)),
                _ => statement.label.is_some(),
            }
        })
    }

    /// Whether there is a first statement to run. A library has none.
    pub fn has_start(&self) -> bool {
        !self.units[Self::MAIN_UNIT].range.is_empty() && self.exports.is_empty()
    }

    /// This statement, and those after it in its unit.
    pub fn onward(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        iter::successors(Some(id), |&id| self.successor(id))
    }

    /// The first statement from `id` on that is no comment, if there is one soon.
    pub fn first_code(&self, id: StatementId) -> Option<StatementId> {
        const MAX_COMMENTS: usize = 64;
        self.onward(id).take(MAX_COMMENTS).find(|&id| !self.statements[id].is_comment())
    }

    /// The statement as a run-time error shows it.
    pub fn locate(&self, id: StatementId) -> Location {
        let Statement { span, op, .. } = &self.statements[id];
        let defect = match op {
            Op::Control(Control::Unparsable(defect)) => defect,
            _ => "",
        };
        Location {
            defect: defect.into(),
            names: self.names_in(id),
            has_plain_recursion: self.has_plain_recursion,
            ..self.sources.locate(*span)
        }
    }
}

impl Statement {
    /// A statement with no label and no prefix.
    pub fn plain(span: Span, unit: UnitId, op: Op) -> Self {
        Self {
            span,
            unit,
            label: None,
            gerund: None,
            maybe: false,
            is_part: false,
            is_implied: false,
            starts_abstained: false,
            toggle: None,
            chance: None,
            thorn: None,
            op,
            static_come_from: None,
            routine: None,
            starts_routine: false,
        }
    }

    /// Whether it does not parse, and starts abstained.
    pub fn is_comment(&self) -> bool {
        self.starts_abstained && matches!(self.op, Op::Control(Control::Unparsable(_)))
    }

    pub fn is_next_from(&self) -> bool {
        matches!(self.op, Op::Control(Control::ComeFrom { pushes: true, .. }))
    }

    /// Whether it is a `COME FROM` or `NEXT FROM` of one label. Such a statement is toggled when
    /// its target finishes, and not when control passes through it.
    pub fn is_static_come_from(&self) -> bool {
        matches!(
            self.op,
            Op::Control(Control::ComeFrom { trigger: Trigger::Fixed(Target::Statement(_)), .. })
        )
    }
}
