//! Expands overloading into steps on true values and hidden variables.
//!
//! Assumes a program without errors. Guarantees that no slat is left, and that an expression reads only
//! true values. It also adds the checks that stores need in other bases, since only it knows where a
//! value ends up. Any other program stays as it is.
//!
//! A scalar that some slat overloads gets a hidden variable with the number of its meaning. If `.1` and
//! `.2` are such, `DO .1 <- .2$#0` becomes:
//!
//! ```text
//! held <- the meaning of .1
//! follow the meaning of .2 to read, or else carried <- .2
//! temporary <- carried
//! carried <- temporary$#0
//! follow held to store, or else .1 <- carried
//! ```
//!
//! Reads and slats are hoisted out of an expression, right to left. That is sound because they change
//! no true value. A meaning's steps never start while they are under way, so each can have
//! temporaries of its own, with no stack.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use schrodie_check::bases::{operate, operate_on};
use schrodie_check::{
    Access, Control, Data, Expr, ExprKind, Input, Op, Output, Place, Program, Trigger, VariableId,
};
use schrodie_runtime::{Operation, Operator};
use schrodie_syntax::{Dialect, UnaryOp, Variable, VariableKind};
use std::mem;

/// The most meanings that can be under way at once.
pub const MAX_MEANING_DEPTH: u32 = 200;

/// What a scalar can stand for. The value is carried in a hidden variable.
pub struct Meaning {
    read: Data,
    store: Data,
}

impl Meaning {
    pub fn steps(&self, access: Access) -> &Data {
        match access {
            Access::Read => &self.read,
            Access::Store => &self.store,
        }
    }
}

/// Gives the meanings of each overloaded scalar.
pub(crate) fn expand(program: &mut Program) -> Vec<Vec<Meaning>> {
    let scalars = program.overloaded_scalars();
    let base = program.base();
    let mut meanings = Vec::new();
    if scalars.is_empty() && base == 2 {
        return meanings;
    }
    let Program { variables, statements, units, .. } = program;
    let mut overloaded = FxHashMap::default();
    for scalar in scalars {
        overloaded.entry(scalar).or_insert_with(|| {
            meanings.push(Vec::new());
            Overloaded { index: meanings.len() - 1, meaning: variables.push(HIDDEN) }
        });
    }
    let carried = variables.push(HIDDEN);
    let mut desugarer = Desugarer {
        variables,
        meanings: &mut meanings,
        overloaded,
        carried,
        base,
        is_classic: true,
        scope: Scope::default(),
    };
    for statement in statements.values_mut() {
        desugarer.is_classic = units[statement.unit].dialect == Dialect::Classic;
        desugarer.scope.used = 0;
        match &mut statement.op {
            Op::Control(control) => desugarer.control(control),
            Op::Data(data) => desugarer.rewrite(data),
        }
    }
    meanings
}

const HIDDEN: Variable = Variable { kind: VariableKind::FourSpot, number: 0 };

#[derive(Clone, Copy)]
struct Overloaded {
    index: usize,
    meaning: VariableId,
}

/// The steps being written, and their temporaries. All statements use the same ones.
#[derive(Default)]
struct Scope {
    steps: Vec<Data>,
    temporaries: Vec<VariableId>,
    used: usize,
}

struct Desugarer<'a> {
    variables: &'a mut PrimaryMap<VariableId, Variable>,
    meanings: &'a mut Vec<Vec<Meaning>>,
    overloaded: FxHashMap<VariableId, Overloaded>,
    carried: VariableId,
    base: u8,
    is_classic: bool,
    scope: Scope,
}

fn scalar(variable: VariableId, width: u32) -> Expr {
    Expr { kind: ExprKind::Scalar(variable), width }
}

fn whole(variable: VariableId) -> Place {
    Place { variable, subscripts: Vec::new() }
}

/// A value with the check that its base needs before it is stored. Base 2's is part of every store.
fn fitted(value: Expr, name: Variable, base: u8) -> Expr {
    if base == 2 || value.width == 16 || name.kind.width() > 16 {
        return value;
    }
    operate(Operation::Fit, base, [value, Expr::constant(Operator::name_as_operand(name), 32)], 16)
}

fn take(expr: &mut Expr) -> Expr {
    mem::replace(expr, Expr::constant(0, 16))
}

impl Desugarer<'_> {
    fn push(&mut self, step: Data) {
        self.scope.steps.push(step);
    }

    fn take_steps(&mut self) -> Data {
        match <[Data; 1]>::try_from(mem::take(&mut self.scope.steps)) {
            Ok([only]) => only,
            Err(steps) => Data::Steps(steps),
        }
    }

    fn temporary(&mut self) -> VariableId {
        let Scope { temporaries, used, .. } = &mut self.scope;
        if *used == temporaries.len() {
            temporaries.push(self.variables.push(HIDDEN));
        }
        *used += 1;
        temporaries[*used - 1]
    }

    /// Evaluates now, for later.
    fn hold(&mut self, value: Expr) -> VariableId {
        let temporary = self.temporary();
        self.push(self.assign(value, whole(temporary)));
        temporary
    }

    /// Sets a true value.
    fn assign(&self, value: Expr, place: Place) -> Data {
        Data::Assign(vec![(fitted(value, self.variables[place.variable], self.base), place)])
    }

    fn control(&mut self, control: &mut Control) {
        match control {
            Control::CallCreated { enter, leave, .. } => {
                self.rewrite(enter);
                self.rewrite(leave);
            }
            Control::Forget(operand)
            | Control::Resume { count: operand, .. }
            | Control::Abstain(Some(operand), _)
            | Control::Create { label: operand, .. }
            | Control::ComeFrom { trigger: Trigger::Computed(operand), .. } => {
                self.hoist(operand);
                if !self.scope.steps.is_empty() {
                    operand.kind =
                        ExprKind::After(self.take_steps().into(), operand.clone().into());
                }
            }
            _ => {}
        }
    }

    fn rewrite(&mut self, data: &mut Data) {
        self.data(mem::replace(data, Data::Nothing));
        *data = self.take_steps();
    }

    fn data(&mut self, mut data: Data) {
        match data {
            Data::Steps(steps) => {
                for step in steps {
                    self.data(step);
                }
                return;
            }
            Data::Assign(stores) => {
                for (value, place) in stores {
                    self.store(value, place);
                }
                return;
            }
            Data::ReadOut { items, numerals, tape } => {
                for mut item in items {
                    self.hoist_output(&mut item);
                    self.push(Data::ReadOut { items: vec![item], numerals, tape });
                }
                return;
            }
            Data::WriteIn { items, width, tape } => {
                for item in items {
                    let Input::Number(mut place) = item else {
                        self.push(Data::WriteIn { items: vec![item], width, tape });
                        continue;
                    };
                    let number = self.temporary();
                    self.push(Data::WriteIn {
                        items: vec![Input::Number(whole(number))],
                        width,
                        tape,
                    });
                    self.hoist_all(&mut place.subscripts);
                    let mut number = scalar(number, width);
                    if self.base > 2 {
                        number = operate_on(Operation::Input, self.base, number, width);
                    }
                    self.push(self.assign(number, place));
                }
                return;
            }
            Data::CallC { import, mut arguments, result } => {
                for argument in &mut arguments {
                    self.hoist_output(argument);
                }
                // The result is cut to the kind of the variable that receives it.
                let kind = result.as_ref().map(|place| self.variables[place.variable].kind);
                let cut = kind.map(|kind| self.variables.push(Variable { kind, ..HIDDEN }));
                self.push(Data::CallC { import, arguments, result: cut.map(whole) });
                if let Some((cut, place)) = cut.zip(result) {
                    self.store(scalar(cut, self.variables[cut].kind.width()), place);
                }
                return;
            }
            Data::Dimension(_, ref mut extents) => self.hoist_all(extents),
            Data::Evaluate(ref mut value) => self.hoist(value),
            // A meaning is stashed and ignored together with its scalar.
            Data::Stash(ref mut list)
            | Data::Retrieve(ref mut list)
            | Data::Ignore(ref mut list)
            | Data::Remember(ref mut list) => {
                let meaning = |variable| Some(self.overloaded.get(&variable)?.meaning);
                *list = list.iter().flat_map(|&it| [Some(it), meaning(it)]).flatten().collect();
            }
            _ => {}
        }
        self.push(data);
    }

    fn store(&mut self, mut value: Expr, mut place: Place) {
        let Some(&Overloaded { index, meaning }) = self.overloaded.get(&place.variable) else {
            self.hoist(&mut value);
            self.hoist_all(&mut place.subscripts);
            return self.push(self.assign(value, place));
        };
        // The value may overload the scalar anew, but the store does not see that.
        let meaning = self.hold(scalar(meaning, 64));
        self.hoist(&mut value);
        self.push(self.assign(value, whole(self.carried)));
        let otherwise = self.assign(scalar(self.carried, 64), place).into();
        self.push(Data::Follow { overloaded: index, meaning, access: Access::Store, otherwise });
    }

    fn hoist_output(&mut self, item: &mut Output) {
        if let Output::Number(value) = item {
            self.hoist(value);
        }
    }

    fn hoist_all(&mut self, exprs: &mut [Expr]) {
        for expr in exprs.iter_mut().rev() {
            self.hoist(expr);
        }
    }

    /// Moves an expression's slats, and its reads of overloaded scalars, into steps. What is read may
    /// be wide where the scalar is narrow, so the expression's width can grow.
    fn hoist(&mut self, expr: &mut Expr) {
        if expr.slatted().is_some() {
            self.define_slats(expr);
        }
        let width = expr.width;
        match &mut expr.kind {
            ExprKind::After(overload, true_value) => {
                self.push((**overload).clone());
                *expr = take(true_value);
                return;
            }
            ExprKind::Scalar(variable)
                if let Some(&Overloaded { index, meaning }) = self.overloaded.get(variable) =>
            {
                let otherwise = self.assign(take(expr), whole(self.carried)).into();
                self.push(Data::Follow {
                    overloaded: index,
                    meaning,
                    access: Access::Read,
                    otherwise,
                });
                // The next read would overwrite the carried value, so it is kept in a temporary.
                let carried = scalar(self.carried, 64);
                let temporary = self.hold(carried);
                *expr = scalar(temporary, 32);
                // In SCHRODIE, and so in the library, an operand's width shapes all that is above it.
                if !self.is_classic {
                    self.narrow(expr, width);
                }
                return;
            }
            _ => {}
        }
        for operand in expr.operands_mut().rev() {
            self.hoist(operand);
        }
        use Operation::{Difference, Select, Sum, Whirlpool};
        match &mut expr.kind {
            ExprKind::Unary(_, operand)
            | ExprKind::Operate(
                Operator { operation: Difference | Sum | Whirlpool, .. },
                operand,
                _,
            ) => self.narrow(operand, width),
            ExprKind::Select(_, mask)
            | ExprKind::Operate(Operator { operation: Select, .. }, _, mask)
                if self.is_classic =>
            {
                expr.width = mask.width
            }
            _ => {}
        }
    }

    fn narrow(&self, value: &mut Expr, width: u32) {
        if value.width > width {
            *value = operate_on(Operation::Narrow, self.base, take(value), width);
        }
    }

    /// Gives each slat a meaning, once, and leaves in its place a step and the scalar's true value.
    fn define_slats(&mut self, expr: &mut Expr) {
        for operand in expr.operands_mut() {
            self.define_slats(operand);
        }
        let (Some(variable), ExprKind::Operate(_, true_value, meant)) =
            (expr.slatted(), &mut expr.kind)
        else {
            return;
        };
        let outer = mem::take(&mut self.scope);
        let mut value = (**meant).clone();
        self.hoist(&mut value);
        self.push(self.assign(value, whole(self.carried)));
        let read = self.take_steps();
        self.store_into(take(meant), scalar(self.carried, 64));
        let store = self.take_steps();
        self.scope = outer;

        let Overloaded { index, meaning } = self.overloaded[&variable];
        self.meanings[index].push(Meaning { read, store });
        let overload = Data::Overload { meaning, number: self.meanings[index].len() as u64 };
        expr.kind = ExprKind::After(overload.into(), take(true_value).into());
    }

    /// Makes `target` have a value, by undoing its operators.
    fn store_into(&mut self, target: Expr, value: Expr) {
        let held = self.hold(value);
        let value = scalar(held, 64);
        let base = self.base;
        let undo = |operation, width| operate_on(operation, base, value.clone(), width);
        match target.kind {
            ExprKind::Scalar(variable) => self.store(value, whole(variable)),
            ExprKind::Element(variable, subscripts) => {
                self.store(value, Place { variable, subscripts })
            }
            ExprKind::After(overload, true_value)
                if let ExprKind::Scalar(variable) = true_value.kind =>
            {
                self.push(self.assign(value, whole(variable)));
                self.push(*overload);
            }
            ExprKind::Mingle(left, right) => {
                for (operand, mask) in [(left, 0xAAAA_AAAA), (right, 0x5555_5555)] {
                    let kind =
                        ExprKind::Select(value.clone().into(), Expr::constant(mask, 32).into());
                    self.store_into(*operand, Expr { kind, width: 16 });
                }
            }
            ExprKind::Select(left, mask) => {
                self.store_into(*left, value.clone());
                self.store_into(*mask, undo(Operation::UndoMask, 32));
            }
            ExprKind::Unary(op, operand) => {
                let operation = match op {
                    UnaryOp::And => Operation::UndoAnd,
                    UnaryOp::Or => Operation::UndoOr,
                    _ => Operation::UndoXor,
                };
                self.store_into(*operand, undo(operation, target.width));
            }
            ExprKind::Operate(Operator { operation: Operation::RefuseArray, .. }, ..) => {
                self.push(Data::Evaluate(target))
            }
            _ => self.push(Data::Evaluate(undo(Operation::RefuseStore, 32))),
        }
    }
}
