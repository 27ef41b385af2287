//! The scalars and elements that a user names, and those that a statement reads.

use super::{Inspector, Item, Parent, Scope, element_name};
use crate::error::Error;
use crate::timeline::Place;
use crate::value::{PREVIEW_LENGTH, Value};
use crate::watch::{Watch, evaluate};
use schrodie_check::{Control, Data, Expr, ExprKind, Op, Part, VariableId};
use schrodie_runtime::Array;

impl Inspector<'_, '_> {
    /// A variable, a name or an element, as a program would write it.
    pub(crate) fn place(&mut self, text: &str) -> Result<Place, Error> {
        if let Some(variable) = self.variable_named(text) {
            return Ok(Place { variable, element: None });
        }
        match Watch::parse(text, self.program, self.at)? {
            Watch::Single(Expr { kind: ExprKind::Element(array, subscripts), .. }) => {
                self.element(array, &subscripts)
            }
            _ => Err(Error::NotAssignable),
        }
    }

    /// The place of an item in a list.
    pub(crate) fn place_under(&mut self, parent: Parent, name: &str) -> Result<Place, Error> {
        match parent {
            Parent::Scope(Scope::Stashes) | Parent::Stash(_) => Err(Error::NotAssignable),
            Parent::Scope(_) => Ok(Place {
                variable: self.variable_named(name).ok_or(Error::NotAssignable)?,
                element: None,
            }),
            Parent::Elements(variable) => {
                let subscripts =
                    name.split('#').skip(1).map(|subscript| subscript.trim().parse().ok());
                let subscripts: Option<Vec<u128>> = subscripts.collect();
                let index = index_of(self.array(variable)?, &subscripts.unwrap_or_default());
                Ok(Place { variable, element: Some(index.ok_or(Error::NoSuchElement)?) })
            }
        }
    }

    fn element(&mut self, variable: VariableId, subscripts: &[Expr]) -> Result<Place, Error> {
        let subscripts =
            subscripts.iter().map(|subscript| evaluate(subscript, self.program, self.interpreter));
        let subscripts: Vec<u128> = subscripts.collect::<Result<_, _>>()?;
        let index = index_of(self.array(variable)?, &subscripts).ok_or(Error::NoSuchElement)?;
        Ok(Place { variable, element: Some(index) })
    }

    pub(crate) fn item_at(&self, place: Place) -> Item {
        let whole = self.variable(place.variable);
        match place.element.zip(self.array(place.variable).ok()) {
            Some((index, array)) => {
                let name = format!("{} {}", whole.title(), element_name(array, index));
                Item::leaf(name, Value::Number(array.get(index).into()))
            }
            None => whole,
        }
    }

    /// The value of an expression, if a place can be set to it.
    pub(crate) fn number_for(&mut self, place: Place, expression: &str) -> Result<u64, Error> {
        let variable = self.program.variables[place.variable];
        if !variable.kind.is_scalar() && place.element.is_none() {
            return Err(Error::NotAssignable);
        }
        let number = self.number(expression)?;
        match u64::try_from(number) {
            Ok(value) if value <= self.program.max_value(variable.kind) => Ok(value),
            _ => Err(Error::TooWide(number, variable)),
        }
    }

    /// What the current statement is about to read, each with its value.
    pub(crate) fn sources(&mut self) -> Vec<String> {
        let program = self.program;
        let op = &program.statements[self.at].op;
        let mut reads = Vec::new();
        let mut operands = Vec::new();
        let mut sources = Vec::new();
        match op {
            // The rest of a chain reads only what its first store has written.
            Op::Data(Data::Assign(stores)) if stores.len() > 1 => {
                stores[0].0.walk(&mut |part| reads.push(part))
            }
            Op::Data(Data::WriteIn { .. }) => sources.push("the input".into()),
            Op::Data(Data::Retrieve(_)) => sources.push("its stash".into()),
            Op::Data(Data::Turn { from, .. }) => operands.push(*from),
            Op::Control(Control::Next(callee)) => {
                let names =
                    program.routines.get(callee).map_or(&[][..], |routine| routine.operands);
                operands.extend(names.iter().filter_map(|name| program.shared_variables.get(name)));
                let import = program
                    .imports
                    .iter()
                    .find(|import| program.successor(*callee) == Some(import.call));
                operands.extend(import.iter().flat_map(|import| &import.operands));
            }
            _ => op.walk(&mut |part| reads.push(part)),
        }
        let mut places =
            Vec::from_iter(operands.into_iter().map(|variable| Place { variable, element: None }));
        for part in reads {
            match part {
                Part::Expr(Expr { kind: ExprKind::Element(array, subscripts), .. }) => {
                    places.extend(self.element(*array, subscripts).ok());
                }
                Part::Expr(_) => {
                    places.extend(part.variable().map(|variable| Place { variable, element: None }))
                }
                Part::Place(_) => {}
            }
        }
        for place in places {
            // Desugaring adds variables of its own.
            let is_users = program.shared_variables.get(&program.variables[place.variable])
                == Some(&place.variable);
            let item = self.item_at(place);
            let source = format!("{} = {}", item.title(), item.value);
            if is_users && sources.len() < PREVIEW_LENGTH && !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources
    }
}

fn index_of(array: &Array, subscripts: &[u128]) -> Option<usize> {
    if subscripts.len() != array.extents().len() {
        return None;
    }
    let mut index = 0;
    for (&subscript, &extent) in subscripts.iter().zip(array.extents()) {
        if !(1..=extent.into()).contains(&subscript) {
            return None;
        }
        index = index * u128::from(extent) + subscript - 1;
    }
    usize::try_from(index).ok()
}
