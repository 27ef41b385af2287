//! What one statement does, apart from sending control elsewhere.

use super::Translator;
use super::expression::Words;
use crate::code::{Role, Var};
use crate::expr::{Check, Effect, Expr, Op};
use schrodie_check::{
    self as source, Control, Data, Input, Output, Place, StatementId, VariableId,
};
use schrodie_runtime::{ErrorCode, Numerals, Tape, TrapKind};

impl Translator<'_> {
    /// Does all of a statement but a `NEXT`'s, a `RESUME`'s or a `FORGET`'s work on the stack.
    /// It ends the block if it ends the program.
    pub(super) fn run(&mut self, id: StatementId) {
        let statement = &self.program.statements[id];
        match &statement.op {
            source::Op::Data(data) => self.data(data),
            source::Op::Control(Control::Abstain(count, target)) => {
                self.abstain(id, count.as_ref(), target);
            }
            source::Op::Control(Control::Reinstate(target)) => self.reinstate(id, target),
            source::Op::Control(Control::GiveUp) => return self.give_up(),
            source::Op::Control(Control::GoBack | Control::GoAhead) => {
                return self.fail(ErrorCode::NoChoice, "there is no choice to go back to");
            }
            source::Op::Control(Control::Fail(TrapKind::MissingLabel, _)) => {
                return self.fail(ErrorCode::NextToNowhere, "nothing has the label of this NEXT");
            }
            source::Op::Control(Control::Unparsable(_) | Control::Fail(..)) => {
                let text = self.program.sources.locate(statement.span).text;
                return self.stop(Expr::action("not_a_statement", [Expr::text(text.as_bytes())]));
            }
            source::Op::Control(_) => {}
        }
        if !statement.is_static_come_from() {
            self.toggle(id);
        }
    }

    /// Does what a routine of the library does, or an import.
    pub(super) fn call_library(&mut self, entry: StatementId) {
        let routine = &self.library.routines[&entry];
        let operands: Vec<Expr> =
            routine.operands.iter().map(|&it| self.scalar(it).into()).collect();
        let values = routine.values(&operands);
        // A result may be an operand too, so all are computed before any is stored.
        let values: Vec<Expr> = values.into_iter().map(|value| self.temporary(value)).collect();
        for (&result, value) in routine.results.iter().zip(values) {
            self.store_scalar(result, value);
        }
    }

    fn data(&mut self, data: &Data) {
        let handle = |id: &VariableId| Expr::from(Op::Handle(*id));
        match data {
            Data::Assign(stores) => {
                for (value, place) in stores {
                    let value = self.words(value);
                    self.store(value, place);
                }
            }
            Data::Dimension(array, extents) => {
                let check = |_, extent| Expr::action("check_extent", [extent]);
                let operands = self.axes(*array, extents, ErrorCode::ZeroDimension, check);
                self.emit(None, Expr::action("dimension", operands));
            }
            Data::Turn { to, from, turn } => {
                let [mirror, flip] = [turn.mirror, turn.flip].map(|it| u64::from(it).into());
                self.emit(None, Expr::action("turn", [handle(to), handle(from), mirror, flip]));
            }
            Data::Stash(list)
            | Data::Retrieve(list)
            | Data::Ignore(list)
            | Data::Remember(list) => {
                for &variable in list {
                    self.listed_variable(data, variable);
                }
            }
            Data::ReadOut { items, numerals, tape } => {
                let helper = if *tape == Tape::Program { "read_out_tape" } else { "read_out_text" };
                for item in items {
                    match item {
                        Output::Text(array) => {
                            self.emit(None, Expr::action(helper, [handle(array)]))
                        }
                        Output::Number(value) => self.read_out(value, *numerals == Numerals::Roman),
                    }
                }
            }
            Data::WriteIn { items, width, .. } => {
                for item in items {
                    match item {
                        Input::Text(array) => {
                            self.emit(None, Expr::action("write_in_tape", [handle(array)]));
                        }
                        Input::Number(place) => {
                            let name = format!("write_in{width}");
                            let value =
                                self.temporary(Expr::helper(&name, Effect::Acts, *width, []));
                            self.store(value.into(), place);
                        }
                    }
                }
            }
            Data::Nothing => {}
            _ => unreachable!("only the library and the features that are not covered have these"),
        }
    }

    fn listed_variable(&mut self, data: &Data, id: VariableId) {
        let kind = self.program.variables[id].kind;
        let handle = Expr::from(Op::Handle(id));
        if kind.is_array() {
            let helper = match data {
                Data::Stash(_) => "stash_array",
                Data::Retrieve(_) => "retrieve_array",
                Data::Ignore(_) => "ignore",
                _ => "remember",
            };
            return self.emit(None, Expr::action(helper, [handle]));
        }
        match data {
            Data::Stash(_) => {
                let value = self.scalar(id).into();
                self.emit(None, Expr::action("stash", [handle, value]));
            }
            Data::Retrieve(_) => {
                let popped = Expr::helper("retrieve", Effect::Acts, kind.width(), [handle]);
                let popped = self.temporary(popped);
                self.store_scalar(id, popped);
            }
            _ if let Some(flag) = self.ignored_flag(id) => {
                self.assign(flag, u64::from(matches!(data, Data::Ignore(_))));
            }
            _ => {}
        }
    }

    fn read_out(&mut self, value: &source::Expr, is_roman: bool) {
        let call = match self.words(value) {
            Words { low, high: Some(high) } => {
                Expr::action("read_out128", [high, low, u64::from(is_roman).into()])
            }
            Words { low, .. } if is_roman => Expr::action("read_out_roman", [low]),
            Words { low, .. } => Expr::action("read_out", [low]),
        };
        self.emit(None, call);
    }

    fn store(&mut self, Words { low, high }: Words, place: &Place) {
        let id = place.variable;
        let width = self.program.variables[id].kind.width();
        if place.subscripts.is_empty() {
            if let Some(high) = high {
                self.check(high, Check::fit(64));
            }
            let value = if width == 64 { low } else { self.check(low, Check::fit(width)) };
            return self.store_scalar(id, value);
        }
        let mut operands = self.element(id, &place.subscripts);
        if let Some(high) = high {
            // A bad subscript comes before a value that is too wide.
            let effect = Effect::Fails(ErrorCode::BadSubscript);
            self.emit(None, Expr::helper("at", effect, width, operands.clone()));
            self.check(high, Check::fit(64));
        }
        if self.flags.can_be_ignored(id) {
            self.code.ignorable.insert(id);
        }
        operands.push(low);
        self.emit(None, Expr::helper("store", Effect::Acts, width, operands));
    }

    fn store_scalar(&mut self, id: VariableId, value: Expr) {
        let target = self.scalar(id);
        match self.ignored_flag(id) {
            Some(flag) => {
                self.assign(target, Expr::new(Op::Choose, [flag.into(), target.into(), value]))
            }
            None => self.assign(target, value),
        }
    }

    fn ignored_flag(&mut self, id: VariableId) -> Option<Var> {
        self.flags.can_be_ignored(id).then(|| self.variable(Role::Ignored(id), 1))
    }
}
