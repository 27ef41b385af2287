//! Turns the tree of each statement into a checked statement.
//!
//! Assumes that the labels have been collected. Guarantees one statement for each tree, with the
//! same id, and an error for everything that it had to leave out.

use crate::defects::defect_in_words;
use crate::expression::ExpressionChecker;
use crate::ids::*;
use crate::labels::in_range;
use crate::op::*;
use crate::program::*;
use crate::{Labels, Options, Rules, create, dead_calls, foreign, threads, wide_constants};
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use schrodie_options::DEFAULT_NEXT_LIMIT;
use schrodie_runtime::{Switch, Tape, Turn};
use schrodie_syntax::ast::{self, Body, Marker, Number};
use schrodie_syntax::{
    Diagnostic, Dialect, ErrorCode, FileId, Label, Sources, Span, Syntax, UnaryOp, Variable,
};
use schrodie_syslib::{ERROR_EXITS, Kernel, LOOKAHEAD, MISSING_LABEL_EXIT};

/// Each suggestion reads every label, so a flood of errors gets only a few.
const MAX_SUGGESTIONS: usize = 20;

/// Also gives the errors of the calls that are forgiven because they are dead.
pub(crate) fn resolve(
    sources: Sources,
    units: Units,
    trees: &Trees,
    labels: &Labels,
    options: &Options,
    errors: &mut Vec<Diagnostic>,
) -> (Program, Vec<Diagnostic>) {
    let mut statements = PrimaryMap::with_capacity(trees.len());
    let mut variables = PrimaryMap::new();
    let mut shared_variables = FxHashMap::default();
    let mut private_variables = FxHashMap::default();
    let exits = ERROR_EXITS.map(|(label, kind)| (labels.in_bundled_library(label), kind));
    let shapes = create::shapes(trees);
    let mut named_variable_count = 0;
    let mut lost_calls = Vec::new();
    for (unit_id, unit) in &units {
        // The bundled library is the last unit.
        named_variable_count = variables.len();
        let is_bundled = unit.kind == UnitKind::Bundled;
        let mut variable_id = |name: Variable| {
            let is_private = is_bundled && name.number >= schrodie_syslib::FIRST_PRIVATE_VARIABLE;
            let scope = if is_private { &mut private_variables } else { &mut shared_variables };
            *scope.entry(name).or_insert_with(|| variables.push(name))
        };
        if unit.kind == UnitKind::Foreign {
            for name in foreign::variables(options) {
                variable_id(name);
            }
        }
        let is_strict = |&id: &FileId| {
            let mut bundled = schrodie_syslib::FILES.iter().filter(|_| is_bundled);
            bundled.any(|file| file.resumes_strictly && file.name == sources[id].name())
        };
        let strict_files = unit.files.iter().copied().filter(is_strict).collect();
        let mut resolver = Resolver {
            check: ExpressionChecker {
                rules: Rules::of(unit.dialect),
                base: unit.syntax.base,
                variable_id: &mut variable_id,
                errors,
            },
            unit: unit_id,
            dialect: unit.dialect,
            syntax: unit.syntax,
            is_bundled,
            strict_files,
            sources: &sources,
            trees,
            labels,
            shapes: &shapes,
            options,
            suggestions_left: MAX_SUGGESTIONS,
            missing_callees: Vec::new(),
        };
        for id in unit.statements() {
            let mut statement = resolver.statement(&trees[id]);
            lost_calls.extend(resolver.missing_callees.drain(..).map(|error| (id, error)));
            if let Some(&(_, kind)) = exits.iter().find(|exit| exit.0 == Some(id)) {
                let result = (resolver.check.variable_id)(Kernel::RESULTS[0]);
                statement.op = Op::Control(Control::Fail(kind, result));
            }
            statements.push(statement);
        }
    }
    let mut program = Program {
        sources,
        units,
        statements,
        variables,
        shared_variables,
        named_variable_count,
        next_limit: options.next_limit.unwrap_or(DEFAULT_NEXT_LIMIT),
        interface: options.interface,
        routines: labels.routines_by_entry(),
        kernels: labels.kernels_by_entry(),
        private_variables,
        imports: Vec::new(),
        exports: Vec::new(),
        call: None,
        names: Default::default(),
        has_plain_recursion: false,
        has_threads: false,
        earlier_come_froms: FxHashMap::default(),
    };
    foreign::link(&mut program, labels, options, errors);
    program.build_indexes();
    check_neighbours(&program, options, errors);
    create::link(&mut program, labels);
    threads::settle(&mut program, options, errors);
    wide_constants::settle(&mut program, trees);
    let dead_calls = dead_calls::forgive(&program, lost_calls, errors);
    (program, dead_calls)
}

/// Finds the errors that take two statements.
fn check_neighbours(program: &Program, options: &Options, errors: &mut Vec<Diagnostic>) {
    let span = |id| program.statements[id].span;
    for (id, statement) in &program.statements {
        if !options.allows_threads()
            && let Some(&first) = program.earlier_come_froms.get(&id)
        {
            let threads = options.interface.words_for(Switch::Threads);
            errors.push(
                Diagnostic::error(ErrorCode::ComeFromClash)
                    .at(span(id), "this takes control from the same label")
                    .at(span(first), "as this does")
                    .note(format!(
                        "that starts a thread, which classic INTERCAL may do with {threads}"
                    )),
            );
        }
        // The right body of a `WHILE` is followed by its own next round.
        let next = if statement.is_part { Some(id) } else { program.successor(id) };
        if let (Op::Control(Control::TryAgain), Some(next)) = (&statement.op, next) {
            errors.push(
                Diagnostic::error(ErrorCode::AfterTryAgain)
                    .at(span(next), "nothing may follow TRY AGAIN, not even a comment")
                    .at(span(id), "this must be the last statement"),
            );
        }
    }
}

struct Resolver<'a> {
    check: ExpressionChecker<'a>,
    unit: UnitId,
    dialect: Dialect,
    syntax: Syntax,
    is_bundled: bool,
    /// The files of this unit whose `RESUME`s are strict, whatever its dialect says.
    strict_files: Vec<FileId>,
    sources: &'a Sources,
    trees: &'a Trees,
    labels: &'a Labels,
    shapes: &'a create::Shapes,
    options: &'a Options,
    suggestions_left: usize,
    /// The current statement's errors for missing labels, which are forgiven if it is dead.
    missing_callees: Vec<Diagnostic>,
}

impl Resolver<'_> {
    fn statement(&mut self, tree: &ast::Statement) -> Statement {
        Statement {
            span: tree.span,
            unit: self.unit,
            label: tree.label.and_then(Number::as_label),
            gerund: tree.body.gerund(),
            maybe: tree.maybe,
            is_part: tree.is_part,
            is_implied: false,
            starts_abstained: tree.negated,
            toggle: tree.marker.map(|marker| match (marker, tree.negated) {
                (Marker::Once, false) | (Marker::Again, true) => Toggle::Abstain,
                (Marker::Once, true) | (Marker::Again, false) => Toggle::Reinstate,
            }),
            chance: tree.chance.and_then(|chance| self.chance(chance, tree)),
            thorn: tree.thorn.map(|thorn| self.check.variable(thorn)),
            op: self.op(tree).unwrap_or(Op::Data(Data::Nothing)),
            static_come_from: None,
            routine: None,
            starts_routine: false,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.check.errors.push(diagnostic);
    }

    fn chance(&mut self, chance: Number, tree: &ast::Statement) -> Option<u8> {
        let percent = chance.value.filter(|percent| (1..=99).contains(percent));
        if percent.is_none() && tree.defect().is_none() {
            self.report(
                Diagnostic::error(ErrorCode::BadConstant)
                    .at(chance.span, "a chance is from 1 to 99"),
            );
        }
        percent.map(|percent| percent as u8)
    }

    fn op(&mut self, tree: &ast::Statement) -> Option<Op> {
        let rules = self.check.rules;
        let tape = self.tape(&tree.body);
        Some(match &tree.body {
            Body::Assign(targets, value) => self.assignment(targets, value),
            Body::Dimension(array, _) if self.is_bundled => {
                Op::Data(Data::Buffer(self.check.variable(*array)))
            }
            Body::Dimension(array, extents) => {
                Op::Data(Data::Dimension(self.check.variable(*array), self.check.list(extents)))
            }
            Body::Turn { to, operators, from } => {
                let odd = |op| operators.iter().filter(|&&other| other == op).count() % 2 == 1;
                let turn = Turn { mirror: odd(UnaryOp::Mirror), flip: odd(UnaryOp::Invert) };
                Op::Data(Data::Turn {
                    to: self.check.variable(*to),
                    from: self.check.variable(*from),
                    turn,
                })
            }
            Body::Next(label) => Op::Control(Control::Next(self.callee(*label)?)),
            Body::ThornNext(arms) => {
                let arms = arms
                    .iter()
                    .map(|&(thorn, label)| Some((self.check.variable(thorn), self.callee(label)?)));
                Op::Control(Control::ThornNext(arms.collect::<Option<_>>()?))
            }
            Body::Forget(count) => Op::Control(Control::Forget(self.check.expression(count))),
            Body::Resume(count) => Op::Control(Control::Resume {
                count: self.check.expression(count),
                strict: rules.resumes_strictly || self.strict_files.contains(&tree.span.file),
            }),
            Body::Stash(names) => Op::Data(Data::Stash(self.variables(names))),
            Body::Retrieve(names) => Op::Data(Data::Retrieve(self.variables(names))),
            Body::Ignore(names) => Op::Data(Data::Ignore(self.variables(names))),
            Body::Remember(names) => Op::Data(Data::Remember(self.variables(names))),
            Body::Entangle(names) => Op::Data(Data::Entangle(self.variables(names))),
            Body::Abstain(count, target) => {
                let count = count.as_ref().map(|count| self.check.expression(count));
                Op::Control(Control::Abstain(
                    count,
                    self.target(target, ErrorCode::AbstainFromNowhere)?,
                ))
            }
            Body::Reinstate(target) => match self.target(target, ErrorCode::AbstainFromNowhere)? {
                Target::Statement(id) if matches!(self.trees[id].body, Body::GiveUp) => {
                    Op::Data(Data::Nothing)
                }
                target => Op::Control(Control::Reinstate(target)),
            },
            Body::ComeFrom { trigger, pushes } => {
                let trigger = match trigger {
                    ast::Trigger::Fixed(target) => {
                        Trigger::Fixed(self.target(target, ErrorCode::ComeFromNowhere)?)
                    }
                    ast::Trigger::Computed(label) => {
                        Trigger::Computed(self.check.expression(label))
                    }
                };
                Op::Control(Control::ComeFrom { trigger, pushes: *pushes })
            }
            Body::ReadOut(items) => Op::Data(Data::ReadOut {
                items: items.iter().map(|item| self.output(item)).collect(),
                numerals: self.options.numerals.unwrap_or(rules.numerals),
                tape,
            }),
            Body::WriteIn(items) => Op::Data(Data::WriteIn {
                items: items.iter().map(|item| self.input(item)).collect(),
                width: rules.input_width,
                tape,
            }),
            Body::GiveUp => Op::Control(Control::GiveUp),
            Body::TryAgain => Op::Control(Control::TryAgain),
            Body::GoBack => Op::Control(Control::GoBack),
            Body::GoAhead => Op::Control(Control::GoAhead),
            Body::Create(label, template) => self.check.create(label, self.shapes[&template.shape]),
            Body::Created(template) => self.check.created(template, self.shapes[&template.shape]),
            Body::Unparsable(defect) => Op::Control(Control::Unparsable(
                defect_in_words(tree, *defect, self.sources, self.syntax, self.options.interface)
                    .into(),
            )),
        })
    }

    fn tape(&self, body: &Body) -> Tape {
        let is_lookahead = |place: &ast::Place| place.name.number == Some(LOOKAHEAD.number.into());
        match body {
            _ if !self.is_bundled => self.check.rules.tape,
            Body::WriteIn(places) if places.iter().any(is_lookahead) => Tape::Lookahead,
            _ => Tape::Library,
        }
    }

    fn variables(&mut self, names: &[ast::Name]) -> Vec<VariableId> {
        names.iter().map(|&name| self.check.variable(name)).collect()
    }

    fn place(&mut self, place: &ast::Place) -> Place {
        Place {
            variable: self.check.variable(place.name),
            subscripts: self.check.list(&place.subscripts),
        }
    }

    fn assignment(&mut self, targets: &[ast::Place], value: &ast::Expr) -> Op {
        let value = self.check.expression(value);
        let mut stores = vec![(value, self.place(&targets[targets.len() - 1]))];
        for pair in targets.windows(2).rev() {
            stores.push((self.check.read(pair[1].name), self.place(&pair[0])));
        }
        Op::Data(Data::Assign(stores))
    }

    fn output(&mut self, item: &ast::Expr) -> Output {
        match item.kind {
            ast::ExprKind::Variable(name) if name.kind.is_array() => {
                Output::Text(self.check.variable(name))
            }
            _ => Output::Number(self.check.expression(item)),
        }
    }

    fn input(&mut self, item: &ast::Place) -> Input {
        if item.name.kind.is_array() && item.subscripts.is_empty() {
            Input::Text(self.check.variable(item.name))
        } else {
            Input::Number(self.place(item))
        }
    }

    fn callee(&mut self, number: Number) -> Option<StatementId> {
        let label = in_range(number, self.dialect, self.check.errors)?;
        if let Some(callee) = self.labels.callee(self.unit, self.dialect, label) {
            return Some(callee);
        }
        let error = Diagnostic::error(ErrorCode::NextToNowhere)
            .at(number.span, format!("no statement and no library routine has the label {label}"));
        let error = self.suggest(error, label, number.span, |_| true);
        if self.check.rules.forgives_dead_calls
            && let Some(exit) = self.labels.in_bundled_library(MISSING_LABEL_EXIT)
        {
            self.missing_callees.push(error);
            return Some(exit);
        }
        self.report(error);
        None
    }

    fn target(&mut self, target: &ast::WrittenTarget, missing: ErrorCode) -> Option<Target> {
        let number = match target {
            ast::WrittenTarget::Label(number) => *number,
            ast::WrittenTarget::Gerunds(gerunds) => {
                let mut gerunds = gerunds.clone();
                gerunds.sort();
                gerunds.dedup();
                return Some(Target::Gerunds(gerunds));
            }
        };
        let labels = self.labels;
        let unit = self.unit;
        let label = in_range(number, self.dialect, self.check.errors)?;
        let found = labels.local(unit, label);
        if found.is_none() {
            let error = Diagnostic::error(missing)
                .at(number.span, format!("no statement here has the label {label}"));
            let error = match labels.callee(unit, self.dialect, label) {
                Some(_) => {
                    error.note(format!("{label} is in a library, where only NEXT can reach"))
                }
                None => self.suggest(error, label, number.span, |other| {
                    labels.local(unit, other).is_some()
                }),
            };
            self.report(error);
        }
        found.map(Target::Statement)
    }

    fn suggest(
        &mut self,
        error: Diagnostic,
        label: Label,
        span: Span,
        fits: impl Fn(Label) -> bool,
    ) -> Diagnostic {
        let Some(left) = self.suggestions_left.checked_sub(1) else {
            return error;
        };
        self.suggestions_left = left;
        let candidates = self.labels.callable(self.unit, self.dialect).filter(|&other| fits(other));
        match Labels::nearest(label, candidates) {
            Some(nearest) => {
                error.replace(format!("did you mean {nearest}?"), span, nearest.to_string())
            }
            None => error,
        }
    }
}
