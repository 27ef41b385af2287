//! The statements that only touch variables and I/O.

use crate::expression::Words;
use crate::{Lowering, SlotKey, ir_variable};
use rustc_hash::FxHashMap;
use schrodie_check::{Access, Data, Expr, ExprKind, Input, Output, Part, Place, VariableId};
use schrodie_desugar::Desugared;
use schrodie_ir::{BinaryOp, Element, Exit, Inst, Value};
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::{Numerals, Tape, Trap, TrapKind};

const MAX_EXTENT_SLOTS: usize = 16;

impl Lowering<'_> {
    pub(crate) fn data_operation(&mut self, op: &Data) {
        match op {
            Data::Assign(stores) => self.each(stores, |this, (value, place)| {
                let words = this.expression(value);
                this.store(words, value.width, place);
            }),
            Data::Dimension(array, extents) => self.dimension(*array, extents),
            Data::Buffer(array) => {
                let index = self.index(*array);
                self.call(RuntimeCall::MakeBuffer, &[index]);
                let one = self.block.constant(1);
                self.reload_shape(*array, Some(&[one]));
            }
            Data::Turn { to, from, turn } => {
                let [mirror, flip] =
                    [turn.mirror, turn.flip].map(|flag| self.block.constant(flag.into()));
                let arguments =
                    [self.index(*to), self.index(*from), mirror, flip, self.ignored(*to)];
                self.call(RuntimeCall::TurnArray, &arguments);
                self.reload_shape(*to, None);
            }
            Data::Stash(variables) => self.each(variables, |this, &variable| this.stash(variable)),
            Data::Retrieve(variables) => {
                self.each(variables, |this, &variable| this.retrieve(variable))
            }
            Data::Ignore(variables) | Data::Remember(variables) => {
                self.each(variables, |this, &variable| {
                    if this.flags.can_be_ignored(variable) {
                        this.set_constant(
                            SlotKey::Ignored(variable),
                            matches!(op, Data::Ignore(_)).into(),
                        );
                    }
                })
            }
            Data::ReadOut { items, numerals, tape } => self.each(items, |this, item| match item {
                Output::Text(array) => {
                    let arguments = [this.index(*array), this.block.constant(*tape as u64)];
                    this.call(RuntimeCall::WriteText, &arguments);
                }
                Output::Number(value) => {
                    let Words { low, high } = this.expression(value);
                    let high = high.unwrap_or_else(|| this.block.constant(0));
                    let roman = this.block.constant((*numerals == Numerals::Roman).into());
                    this.call(RuntimeCall::WriteNumber, &[low, high, roman]);
                }
            }),
            Data::WriteIn { items, width, tape } => self.each(items, |this, item| match item {
                Input::Text(array) => this.read_text(*array, *tape),
                Input::Number(place) => {
                    let limit = this.block.constant((*width).into());
                    let value = this.call(RuntimeCall::ReadNumber, &[limit]);
                    this.store(value.into(), *width, place);
                }
            }),
            Data::Entangle(boxes) => self.each(boxes, |this, &other| {
                let arguments = [this.index(boxes[0]), this.index(other)];
                this.call(RuntimeCall::Entangle, &arguments);
            }),
            Data::CallC { import, arguments, result } => {
                self.call_c(*import, arguments, result.as_ref())
            }
            Data::Steps(steps) => self.each(steps, Self::data_operation),
            Data::Evaluate(value) => {
                self.expression(value);
            }
            Data::Overload { meaning, number } => {
                self.set_constant(SlotKey::Scalar(*meaning), *number)
            }
            Data::Follow { overloaded, meaning, access, otherwise } => {
                self.follow(*overloaded, *meaning, *access, otherwise)
            }
            Data::Nothing => {}
        }
    }

    fn each<T>(&mut self, items: &[T], mut lower: impl FnMut(&mut Self, &T)) {
        for item in items {
            self.split_if_long();
            lower(self, item);
        }
    }

    /// Most programs read through an array of one element, and that needs no call for each byte.
    fn read_text(&mut self, array: VariableId, tape: Tape) {
        let done = self.new_block();
        let has_one_axis = self.ranks.get(&array).is_some_and(|ranks| ranks.contains(&1));
        if has_one_axis && matches!(tape, Tape::Program | Tape::ProgramWithoutNul) {
            let general = self.new_block();
            let extent = self.extent(array, 1, 0);
            let has_one_element = self.block.binary_with(BinaryOp::Eq, extent, 1);
            self.require(has_one_element, general);
            let index = self.block.constant(0);
            let element =
                Element { array: ir_variable(array), base: self.get(SlotKey::Base(array)), index };
            let value = self.call(RuntimeCall::ReadElement, &[]);
            let value = self.unless_ignored(array, value, Inst::Load(element));
            self.block.push(Inst::Store(element, value));
            self.end(Exit::Jump(done));
            self.start(general);
        }
        let arguments = [self.index(array), self.ignored(array), self.block.constant(tape as u64)];
        self.call(RuntimeCall::ReadText, &arguments);
        self.continue_at(done);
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
            self.call(RuntimeCall::FillBox, &[index, value.low]);
        }
    }

    pub(crate) fn store_scalar(&mut self, variable: VariableId, value: Value) {
        let slot = self.slot(SlotKey::Scalar(variable));
        let value = self.unless_ignored(variable, value, Inst::Get(slot));
        self.block.push(Inst::Set(slot, value));
    }

    /// `new`, or what `read_old` gives if the variable is being ignored.
    fn unless_ignored(&mut self, variable: VariableId, new: Value, read_old: Inst) -> Value {
        if !self.flags.can_be_ignored(variable) {
            return new;
        }
        let ignored = self.ignored(variable);
        let old = self.block.push(read_old);
        self.block.push(Inst::Choose(ignored, old, new))
    }

    fn dimension(&mut self, array: VariableId, extents: &[Expr]) {
        let mut shape = Vec::new();
        for extent in extents {
            let extent = self.count(extent);
            self.call(RuntimeCall::AddExtent, &[extent]);
            shape.push(extent);
        }
        let arguments = [self.index(array), self.ignored(array)];
        self.call(RuntimeCall::Dimension, &arguments);
        // An array that is ignored keeps its old shape.
        let known_shape = if self.flags.can_be_ignored(array) { None } else { Some(&shape[..]) };
        self.reload_shape(array, known_shape);
    }

    pub(crate) fn reload_all_shapes(&mut self) {
        for (array, _) in self.program.variables.iter().filter(|(_, name)| name.kind.is_array()) {
            self.reload_shape(array, None);
            self.split_if_long();
        }
    }

    /// Brings the slots that describe an array up to date. A known shape lets constants propagate.
    pub(crate) fn reload_shape(&mut self, array: VariableId, shape: Option<&[Value]>) {
        let index = self.index(array);
        let base = self.call(RuntimeCall::Elements, &[index]);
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

    pub(crate) fn extent(&mut self, array: VariableId, rank: usize, axis: usize) -> Value {
        if self.ranks.contains_key(&array) {
            self.get(SlotKey::Extent(array, rank, axis))
        } else {
            self.ask_for_extent(array, rank, axis)
        }
    }

    fn ask_for_extent(&mut self, array: VariableId, rank: usize, axis: usize) -> Value {
        let arguments =
            [array.as_u32() as usize, rank, axis].map(|number| self.block.constant(number as u64));
        self.call(RuntimeCall::Extent, &arguments)
    }

    fn stash(&mut self, variable: VariableId) {
        if self.program.variables[variable].kind.is_array() {
            let index = self.index(variable);
            self.call(RuntimeCall::StashArray, &[index]);
        } else if self.program.has_threads {
            let arguments = [self.index(variable), self.get(SlotKey::Scalar(variable))];
            self.call(RuntimeCall::StashScalar, &arguments);
        } else {
            let value = self.get(SlotKey::Scalar(variable));
            self.block.push(Inst::MakeRoom(ir_variable(variable), 0));
            self.block.push(Inst::Push(ir_variable(variable), value));
        }
    }

    fn retrieve(&mut self, variable: VariableId) {
        if self.program.variables[variable].kind.is_array() {
            let arguments = [self.index(variable), self.ignored(variable)];
            self.call(RuntimeCall::RetrieveArray, &arguments);
            self.reload_shape(variable, None);
        } else if self.program.has_threads {
            let index = self.index(variable);
            let value = self.call(RuntimeCall::RetrieveScalar, &[index]);
            self.store_scalar(variable, value);
        } else {
            let value = self.block.push(Inst::Pop(ir_variable(variable)));
            self.store_scalar(variable, value);
        }
    }
}

/// The numbers of subscripts that each array is used with.
pub(crate) fn ranks_in_use(program: &Desugared) -> FxHashMap<VariableId, Vec<usize>> {
    let mut ranks = FxHashMap::<VariableId, Vec<usize>>::default();
    let mut note = |part| {
        let (array, rank) = match part {
            Part::Expr(Expr { kind: ExprKind::Element(array, subscripts), .. }) => {
                (*array, subscripts.len())
            }
            Part::Place(place) if !place.subscripts.is_empty() => {
                (place.variable, place.subscripts.len())
            }
            _ => return,
        };
        let known = ranks.entry(array).or_default();
        if !known.contains(&rank) {
            known.push(rank);
        }
    };
    for statement in program.statements.values() {
        statement.op.walk(&mut note);
    }
    // A store into a meaning has no element that its read lacks.
    for meaning in program.meanings.iter().flatten() {
        meaning.steps(Access::Read).walk(&mut note);
    }
    // Every change of shape sets all of an array's slots, so there must not be many.
    ranks.retain(|_, ranks| ranks.iter().sum::<usize>() <= MAX_EXTENT_SLOTS);
    ranks
}
