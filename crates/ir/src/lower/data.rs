//! The statements that only touch variables and I/O.

use super::expression::Words;
use super::{Lowering, SlotKey};
use crate::{Inst, Value};
use rustc_hash::FxHashMap;
use schrodie_check::{Expr, ExprKind, Input, Op, Origin, Output, Place, Program, VariableId};
use schrodie_runtime::native::Service;
use schrodie_runtime::{Numerals, Trap, TrapKind};

const MAX_EXTENT_SLOTS: usize = 16;

impl Lowering<'_> {
    pub(super) fn data_operation(&mut self, op: &Op) {
        match op {
            Op::Assign(stores) => self.each(stores, |this, (value, place)| {
                let words = this.expression(value);
                this.store(words, value.width, place);
            }),
            Op::Dimension(array, extents) => self.dimension(*array, extents),
            Op::Turn { to, from, turn } => {
                let [mirror, flip] =
                    [turn.mirror, turn.flip].map(|flag| self.block.constant(flag.into()));
                let arguments =
                    [self.index(*to), self.index(*from), mirror, flip, self.ignored(*to)];
                self.call(Service::TurnArray, &arguments);
                self.reload_shape(*to, None);
            }
            Op::Stash(variables) => self.each(variables, |this, &variable| this.stash(variable)),
            Op::Retrieve(variables) => {
                self.each(variables, |this, &variable| this.retrieve(variable))
            }
            Op::Ignore(variables) | Op::Remember(variables) => {
                self.each(variables, |this, &variable| {
                    if this.flags.can_be_ignored(variable) {
                        this.set_constant(
                            SlotKey::Ignored(variable),
                            matches!(op, Op::Ignore(_)).into(),
                        );
                    }
                })
            }
            Op::ReadOut { items, numerals, skip_nul } => {
                self.each(items, |this, item| match item {
                    Output::Text(array) => {
                        let arguments =
                            [this.index(*array), this.block.constant((*skip_nul).into())];
                        this.call(Service::WriteText, &arguments);
                    }
                    Output::Number(value) => {
                        let Words { low, high } = this.expression(value);
                        let high = high.unwrap_or_else(|| this.block.constant(0));
                        let roman = this.block.constant((*numerals == Numerals::Roman).into());
                        this.call(Service::WriteNumber, &[low, high, roman]);
                    }
                })
            }
            Op::WriteIn { items, width } => self.each(items, |this, item| match item {
                Input::Text(array) => {
                    let arguments = [this.index(*array), this.ignored(*array)];
                    this.call(Service::ReadText, &arguments);
                }
                Input::Number(place) => {
                    let limit = this.block.constant((*width).into());
                    let value = this.call(Service::ReadNumber, &[limit]);
                    this.store(value.into(), *width, place);
                }
            }),
            Op::Entangle(boxes) => self.each(boxes, |this, &other| {
                let arguments = [this.index(boxes[0]), this.index(other)];
                this.call(Service::Entangle, &arguments);
            }),
            _ => {}
        }
    }

    fn each<T>(&mut self, items: &[T], mut lower: impl FnMut(&mut Self, &T)) {
        for item in items {
            self.take_breath();
            lower(self, item);
        }
    }

    fn store(&mut self, value: Words, width: u32, place: &Place) {
        let variable = place.variable;
        let kind = self.program.variables[variable].kind;
        let element = kind.is_array().then(|| self.element(variable, &place.subscripts));
        if let Some(high) = value.high {
            self.fail_if(high, Trap::on(TrapKind::FarTooWide, variable.as_u32()), high);
        }
        if width.min(64) > kind.width() {
            self.fail_if_above(
                value.low,
                kind.max_value(),
                Trap::on(TrapKind::TooWide, variable.as_u32()),
            );
        }
        if let Some(element) = element {
            let value = self.unless_ignored(variable, value.low, Inst::Load(element));
            self.block.push(Inst::Store(element, value));
        } else if kind.is_scalar() {
            self.store_scalar(variable, value.low);
        } else {
            let index = self.index(variable);
            self.call(Service::FillBox, &[index, value.low]);
        }
    }

    fn store_scalar(&mut self, variable: VariableId, value: Value) {
        let slot = self.slot(SlotKey::Scalar(variable));
        let value = self.unless_ignored(variable, value, Inst::Get(slot));
        self.block.push(Inst::Set(slot, value));
    }

    /// `new`, or what `read_old` gives if the variable is being ignored.
    fn unless_ignored(&mut self, variable: VariableId, new: Value, read_old: Inst) -> Value {
        if !self.flags.can_be_ignored(variable) {
            return new;
        }
        let (ignored, old) = (self.ignored(variable), self.block.push(read_old));
        self.block.push(Inst::Choose(ignored, old, new))
    }

    fn dimension(&mut self, array: VariableId, extents: &[Expr]) {
        let mut shape = Vec::new();
        for extent in extents {
            let extent = self.count(extent);
            self.call(Service::AddExtent, &[extent]);
            shape.push(extent);
        }
        let arguments = [self.index(array), self.ignored(array)];
        self.call(Service::Dimension, &arguments);
        self.reload_shape(array, Some(&shape[..]).filter(|_| !self.flags.can_be_ignored(array)));
    }

    /// Brings the slots that describe an array up to date. A known shape lets constants propagate.
    fn reload_shape(&mut self, array: VariableId, shape: Option<&[Value]>) {
        let index = self.index(array);
        let base = self.call(Service::Elements, &[index]);
        self.set(SlotKey::Base(array), base);
        for rank in self.ranks.get(&array).cloned().unwrap_or_default() {
            for axis in 0..rank {
                let extent = match shape {
                    Some(shape) if shape.len() == rank => shape[axis],
                    Some(_) => self.block.constant(0),
                    None => self.ask_for_extent(array, rank, axis),
                };
                self.set(SlotKey::Extent(array, rank, axis), extent);
            }
        }
    }

    pub(super) fn extent(&mut self, array: VariableId, rank: usize, axis: usize) -> Value {
        if self.ranks.contains_key(&array) {
            self.get(SlotKey::Extent(array, rank, axis))
        } else {
            self.ask_for_extent(array, rank, axis)
        }
    }

    fn ask_for_extent(&mut self, array: VariableId, rank: usize, axis: usize) -> Value {
        let arguments =
            [array.as_u32() as usize, rank, axis].map(|number| self.block.constant(number as u64));
        self.call(Service::Extent, &arguments)
    }

    fn stash(&mut self, variable: VariableId) {
        if self.program.variables[variable].kind.is_array() {
            let index = self.index(variable);
            self.call(Service::StashArray, &[index]);
        } else {
            let value = self.get(SlotKey::Scalar(variable));
            self.block.push(Inst::MakeRoom(variable.as_u32(), 0));
            self.block.push(Inst::Push(variable.as_u32(), value));
        }
    }

    fn retrieve(&mut self, variable: VariableId) {
        if self.program.variables[variable].kind.is_array() {
            let arguments = [self.index(variable), self.ignored(variable)];
            self.call(Service::RetrieveArray, &arguments);
            self.reload_shape(variable, None);
        } else {
            let value = self.block.push(Inst::Pop(variable.as_u32()));
            self.store_scalar(variable, value);
        }
    }
}

#[derive(Default)]
struct Ranks(FxHashMap<VariableId, Vec<usize>>);

impl Ranks {
    fn element(&mut self, array: VariableId, subscripts: &[Expr]) {
        if !subscripts.is_empty() {
            let ranks = self.0.entry(array).or_default();
            if !ranks.contains(&subscripts.len()) {
                ranks.push(subscripts.len());
            }
        }
        subscripts.iter().for_each(|subscript| self.expression(subscript));
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Scalar(_) | ExprKind::Cat(_) => {}
            ExprKind::Element(array, subscripts) => self.element(*array, subscripts),
            ExprKind::Unary(_, operand) => self.expression(operand),
            ExprKind::Mingle(left, right) | ExprKind::Select(left, right) => {
                self.expression(left);
                self.expression(right);
            }
        }
    }
}

pub(super) fn ranks_in_use(program: &Program) -> FxHashMap<VariableId, Vec<usize>> {
    let mut ranks = Ranks::default();
    for statement in program.statements.values() {
        match &statement.op {
            Op::Assign(stores) => {
                for (value, place) in stores {
                    ranks.expression(value);
                    ranks.element(place.variable, &place.subscripts);
                }
            }
            Op::Dimension(_, extents) => extents.iter().for_each(|extent| ranks.expression(extent)),
            Op::Forget(expr)
            | Op::Resume { count: expr, .. }
            | Op::Abstain(Some(expr), _)
            | Op::ComeFrom { origin: Origin::Computed(expr), .. } => ranks.expression(expr),
            Op::ReadOut { items, .. } => {
                for item in items {
                    if let Output::Number(value) = item {
                        ranks.expression(value);
                    }
                }
            }
            Op::WriteIn { items, .. } => {
                for item in items {
                    if let Input::Number(place) = item {
                        ranks.element(place.variable, &place.subscripts);
                    }
                }
            }
            _ => {}
        }
    }
    // Every change of shape sets all of an array's slots, so there must not be many.
    ranks.0.retain(|_, ranks| ranks.iter().sum::<usize>() <= MAX_EXTENT_SLOTS);
    ranks.0
}
