//! Expressions, and the statements that only touch variables and I/O.

use crate::{Interpreter, Interruption};
use cranelift_entity::EntityRef;
use schrodie_check::{Data, Expr, ExprKind, Input, Output, Place, VariableId, apply_unary};
use schrodie_runtime::{Failure, Trap, TrapKind, bits};

impl Interpreter<'_> {
    /// Evaluates an expression for a debugger. It observes any box that the expression reads.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<u128, Option<Box<Failure>>> {
        self.value(expr).map_err(|interruption| self.failure(interruption).map(Box::new))
    }

    /// Most operands are constants and scalars, which are not worth a call.
    #[inline(always)]
    fn value(&mut self, expr: &Expr) -> Result<u128, Interruption> {
        match expr.kind {
            ExprKind::Constant(value) => Ok(value),
            ExprKind::Scalar(variable) => Ok(self.scalars[variable].into()),
            _ => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<u128, Interruption> {
        Ok(match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Scalar(_) => self.value(expr)?,
            ExprKind::Element(array, subscripts) => {
                let index = self.element_index(*array, subscripts)?;
                self.machine.array(array.index()).map_or(0, |array| array.get(index)).into()
            }
            ExprKind::Cat(cat_box) => {
                self.machine.observe(cat_box.index())?.unwrap_or(u64::MAX).into()
            }
            ExprKind::Unary(op, operand) => apply_unary(*op, self.value(operand)?, expr.width),
            ExprKind::Mingle(left, right) => {
                let operands = [self.value(left)? as u64, self.value(right)? as u64];
                if let Some(&wide) =
                    operands.iter().find(|&&operand| operand > bits::low_ones(expr.width / 2))
                {
                    return Err(Interruption::trap(Trap::new(TrapKind::MingleOperand), wide));
                }
                bits::mingle(operands[0], operands[1])
            }
            ExprKind::Select(left, right) => {
                let picked = bits::select_wide(self.value(left)?, self.value(right)?);
                if picked >> 64 != 0 {
                    return Err(Interruption::trap(Trap::new(TrapKind::SelectTooWide), 0));
                }
                picked
            }
            ExprKind::Operate(operator, left, right) => {
                operator.apply(self.count(left)?, self.count(right)?)?.into()
            }
            ExprKind::After(steps, value) => {
                self.execute(steps)?;
                self.value(value)?
            }
        })
    }

    #[inline]
    pub(crate) fn count(&mut self, expr: &Expr) -> Result<u64, Interruption> {
        Ok(self.value(expr)?.try_into().unwrap_or(u64::MAX))
    }

    pub(crate) fn cat_remains(&mut self, cat_box: VariableId) -> Result<bool, Interruption> {
        Ok(self.machine.observe(cat_box.index())?.is_some())
    }

    fn element_index(
        &mut self,
        array: VariableId,
        subscripts: &[Expr],
    ) -> Result<usize, Interruption> {
        let mut index = 0;
        for (axis, subscript) in subscripts.iter().enumerate() {
            let subscript = self.count(subscript)?;
            let extent = self.machine.extent(array.index(), subscripts.len(), axis);
            if !(1..=extent).contains(&subscript) {
                return Err(Interruption::trap(
                    Trap::subscript(array.as_u32(), subscripts.len(), axis),
                    subscript,
                ));
            }
            index = index * extent + subscript - 1;
        }
        Ok(index as usize)
    }

    #[inline(always)]
    fn store(&mut self, value: u128, place: &Place) -> Result<(), Interruption> {
        let variable = place.variable;
        let kind = self.program.variables[variable].kind;
        if kind.is_scalar() && value <= kind.max_value().into() && !self.ignored[variable] {
            self.record_store(variable, None);
            self.scalars[variable] = value as u64;
            return Ok(());
        }
        self.store_with_checks(value, place)
    }

    fn store_with_checks(&mut self, value: u128, place: &Place) -> Result<(), Interruption> {
        let variable = place.variable;
        let kind = self.program.variables[variable].kind;
        let index = self.element_index(variable, &place.subscripts)?;
        let too_wide = |kind, value| Interruption::trap(Trap::on(kind, variable.as_u32()), value);
        let value = u64::try_from(value).map_err(|_| too_wide(TrapKind::FarTooWide, 0))?;
        if value > kind.max_value() {
            return Err(too_wide(TrapKind::TooWide, value));
        }
        self.record_store(variable, kind.is_array().then_some(index));
        if self.ignored[variable] {
            return Ok(());
        }
        match self.machine.array_mut(variable.index()) {
            Some(array) => array.set(index, value),
            None => self.machine.fill_box(variable.index(), value),
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn execute(&mut self, op: &Data) -> Result<(), Interruption> {
        let Data::Assign(stores) = op else { return self.execute_other(op) };
        for (value, place) in stores {
            let value = self.value(value)?;
            self.store(value, place)?;
        }
        Ok(())
    }

    fn execute_other(&mut self, op: &Data) -> Result<(), Interruption> {
        let program = self.program;
        let is_array = |variable: VariableId| program.variables[variable].kind.is_array();
        match op {
            Data::Assign(_) => self.execute(op)?,
            Data::Dimension(array, extents) => {
                for extent in extents {
                    let extent = self.count(extent)?;
                    self.machine.add_extent(extent)?;
                }
                self.machine.dimension(array.index(), self.ignored[*array])?;
                self.record_store(*array, None);
            }
            Data::Buffer(array) => self.machine.make_buffer(array.index())?,
            Data::Turn { to, from, turn } => {
                self.machine.turn_array(to.index(), from.index(), *turn, self.ignored[*to])?;
                self.record_store(*to, None);
            }
            Data::Stash(variables) => {
                for &variable in variables {
                    if is_array(variable) {
                        self.machine.stash_array(variable.index())?;
                    } else {
                        self.machine.stash_scalar(variable.index(), self.scalars[variable])?;
                    }
                }
            }
            Data::Retrieve(variables) => {
                for &variable in variables {
                    if is_array(variable) {
                        self.machine.retrieve_array(variable.index(), self.ignored[variable])?;
                    } else {
                        let value = self.machine.retrieve_scalar(variable.index())?;
                        if !self.ignored[variable] {
                            self.scalars[variable] = value;
                        }
                    }
                    self.record_store(variable, None);
                }
            }
            Data::Ignore(variables) | Data::Remember(variables) => {
                for &variable in variables {
                    self.ignored[variable] = matches!(op, Data::Ignore(_));
                }
            }
            Data::ReadOut { items, numerals, tape } => {
                for item in items {
                    match item {
                        Output::Text(array) => self.machine.write_text(array.index(), *tape)?,
                        Output::Number(value) => {
                            let value = self.value(value)?;
                            self.machine.write_number(value, *numerals)?;
                        }
                    }
                }
            }
            Data::WriteIn { items, width, tape } => {
                for item in items {
                    match item {
                        Input::Text(array) => {
                            self.machine.read_text(array.index(), *tape, self.ignored[*array])?;
                            self.record_store(*array, None);
                        }
                        Input::Number(place) => {
                            let value = self.machine.read_number(*width)?;
                            self.store(value.into(), place)?;
                        }
                    }
                }
            }
            Data::Entangle(boxes) => {
                for other in boxes {
                    self.machine.entangle(boxes[0].index(), other.index())?;
                }
            }
            Data::CallC { import, arguments, result } => {
                for argument in arguments {
                    match argument {
                        &Output::Text(array) => {
                            self.machine.add_array_argument(array.index(), self.ignored[array])?;
                        }
                        Output::Number(value) => {
                            let value = self.count(value)?;
                            self.machine.add_argument(value);
                        }
                    }
                }
                let word = self.call_c(*import, arguments)?;
                if let Some(place) = result {
                    let max = self.program.variables[place.variable].kind.max_value();
                    self.store((word & max).into(), place)?;
                }
            }
            Data::Steps(steps) => {
                for step in steps {
                    self.execute(step)?;
                }
            }
            Data::Evaluate(value) => {
                self.value(value)?;
            }
            Data::Overload { meaning, number } => self.scalars[*meaning] = *number,
            Data::Follow { overloaded, meaning, access, otherwise } => {
                self.follow(*overloaded, self.scalars[*meaning], *access, otherwise)?
            }
            Data::Nothing => {}
        }
        Ok(())
    }
}
