//! The state of a program as a tree: scopes hold variables, which hold elements or stashed values.

mod places;

use crate::error::Error;
use crate::frames::{frames, threads};
use crate::value::{Cat, PREVIEW_LENGTH, Value};
use crate::watch::{Watch, without_names};
use cranelift_entity::EntityRef;
use schrodie_check::{Control, Op, Program, StatementId, VariableId};
use schrodie_interp::Interpreter;
use schrodie_runtime::{Array, Fate, Variable, VariableKind};
use schrodie_syntax::notes::leading_variable;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Scalars,
    Arrays,
    Stashes,
    CatBoxes,
    Ignored,
    Abstained,
    /// In the order of their turns. It is empty in a program without threads.
    Threads,
}

impl Scope {
    pub const ALL: [Self; 7] = [
        Self::Scalars,
        Self::Arrays,
        Self::Stashes,
        Self::CatBoxes,
        Self::Ignored,
        Self::Abstained,
        Self::Threads,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalars => "Scalars",
            Self::Arrays => "Arrays",
            Self::Stashes => "Stashes",
            Self::CatBoxes => "Cat boxes",
            Self::Ignored => "Ignored",
            Self::Abstained => "Abstained",
            Self::Threads => "Threads",
        }
    }
}

/// Something that has items under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    Scope(Scope),
    /// An array's elements, row by row.
    Elements(VariableId),
    /// A variable's stash, from the top down.
    Stash(VariableId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: String,
    /// What comments call its variable here.
    pub called: Option<String>,
    pub value: Value,
    /// Whether the name is a variable's and the value is its present one.
    pub is_variable: bool,
    pub children: Option<Children>,
}

/// What is under an item. [`Inspector::items`] lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Children {
    pub parent: Parent,
    pub count: usize,
}

impl Item {
    fn leaf(name: String, value: Value) -> Self {
        Self { name, called: None, value, is_variable: false, children: None }
    }

    /// Such as `.10 (row)`.
    pub fn title(&self) -> String {
        match &self.called {
            Some(called) => format!("{} ({called})", self.name),
            None => self.name.clone(),
        }
    }
}

pub struct Inspector<'a, 'p> {
    program: &'a Program,
    interpreter: &'a mut Interpreter<'p>,
    /// The statement whose names hold.
    at: StatementId,
    /// The unobserved boxes by the group that they are entangled in, once one has been shown.
    entangled: OnceCell<BTreeMap<usize, Vec<Variable>>>,
}

impl Drop for Inspector<'_, '_> {
    fn drop(&mut self) {
        self.interpreter.show_thread(self.interpreter.thread());
    }
}

impl<'a, 'p> Inspector<'a, 'p> {
    pub(crate) fn new(
        program: &'a Program,
        interpreter: &'a mut Interpreter<'p>,
        thread: u64,
        at: StatementId,
    ) -> Self {
        interpreter.show_thread(thread);
        Self { program, interpreter, at, entangled: OnceCell::new() }
    }

    /// How many items are under a parent.
    pub fn count(&self, parent: Parent) -> usize {
        match parent {
            Parent::Scope(scope) => self.scope(scope).len(),
            Parent::Elements(id) => self.array(id).map_or(0, Array::length),
            Parent::Stash(id) => self.stash_depth(id),
        }
    }

    /// The items under a parent that fall in `range`, which may reach beyond the last.
    pub fn items(&self, parent: Parent, range: Range<usize>) -> Result<Vec<Item>, Error> {
        let mut items = Vec::new();
        match parent {
            Parent::Scope(scope) => {
                items.extend(self.scope(scope).into_iter().take(range.end).skip(range.start));
            }
            Parent::Elements(id) => {
                let array = self.array(id)?;
                for index in range.start..range.end.min(array.length()) {
                    let value = Value::Number(array.get(index).into());
                    items.push(Item::leaf(element_name(array, index), value));
                }
            }
            Parent::Stash(id) => {
                for below_top in range.start..range.end.min(self.stash_depth(id)) {
                    items.push(self.stashed(id, below_top));
                }
            }
        }
        Ok(items)
    }

    /// The value of a watch expression, or of any variable by its name.
    pub fn evaluate(&mut self, text: &str) -> Result<Item, Error> {
        if let Some(id) = self.variable_named(text) {
            return Ok(self.variable(id));
        }
        Ok(Item::leaf(text.into(), Value::Number(self.number(text)?)))
    }

    fn number(&mut self, expression: &str) -> Result<u128, Error> {
        Watch::parse(expression, self.program, self.at)?.value(self.program, self.interpreter)
    }

    /// `text` is a variable, its name, or an item's title.
    pub(crate) fn variable_named(&self, text: &str) -> Option<VariableId> {
        let written = text.trim().split(" (").next()?;
        let written = without_names(written, self.program, self.at);
        let (variable, _) =
            leading_variable(&written).filter(|&(_, length)| length == written.len())?;
        self.program.shared_variables.get(&variable).copied()
    }

    fn called(&self, id: VariableId) -> Option<String> {
        self.program.name_of(self.program.variables[id], self.at).map(String::from)
    }

    /// The variables that the program names, and those in which the library has left a result.
    fn visible_variables(&self) -> Vec<VariableId> {
        let mut ids = Vec::new();
        for &id in self.program.shared_variables.values() {
            if id.index() < self.program.named_variable_count || self.interpreter.scalar(id) != 0 {
                ids.push(id);
            }
        }
        ids.sort_by_key(|&id| self.program.variables[id]);
        ids
    }

    fn scope(&self, scope: Scope) -> Vec<Item> {
        let kind = |id: VariableId| self.program.variables[id].kind;
        match scope {
            Scope::Scalars => self.variables_where(|id| kind(id).is_scalar()),
            Scope::Arrays => self.variables_where(|id| kind(id).is_array()),
            Scope::CatBoxes => self.variables_where(|id| kind(id) == VariableKind::CatBox),
            Scope::Ignored => self.variables_where(|id| self.interpreter.is_ignored(id)),
            Scope::Stashes => self.stashes(),
            Scope::Abstained => self.abstained_statements(),
            Scope::Threads => self.threads(),
        }
    }

    fn variables_where(&self, is_wanted: impl Fn(VariableId) -> bool) -> Vec<Item> {
        let wanted = self.visible_variables().into_iter().filter(|&id| is_wanted(id));
        wanted.map(|id| self.variable(id)).collect()
    }

    pub(crate) fn variable(&self, id: VariableId) -> Item {
        let variable = self.program.variables[id];
        let array = self.array(id).ok();
        let value = if variable.kind.is_array() {
            Value::of_array(array)
        } else if variable.kind.is_scalar() {
            Value::Number(self.interpreter.scalar(id).into())
        } else {
            Value::Cat(self.cat(id))
        };
        let children =
            array.map(|array| Children { parent: Parent::Elements(id), count: array.length() });
        Item {
            name: variable.to_string(),
            called: self.called(id),
            value,
            is_variable: true,
            children,
        }
    }

    fn array(&self, id: VariableId) -> Result<&Array, Error> {
        let array = self.interpreter.machine().array(id.index());
        array.ok_or(Error::Undimensioned(self.program.variables[id]))
    }

    fn cat(&self, id: VariableId) -> Cat {
        match self.interpreter.machine().peek_box(id.index()) {
            None => Cat::Empty,
            Some((value, Fate::Remains)) => Cat::Remains(value),
            Some((_, Fate::Void)) => Cat::Void,
            Some((value, Fate::Unobserved { group })) => {
                let groups = self.entangled.get_or_init(|| self.entangled_groups());
                let members = groups.get(&group).into_iter().flatten().copied();
                let mut others = members.filter(|&member| member != self.program.variables[id]);
                let partners = others.by_ref().take(PREVIEW_LENGTH).collect();
                Cat::Unobserved { value, partners, has_more: others.next().is_some() }
            }
        }
    }

    fn entangled_groups(&self) -> BTreeMap<usize, Vec<Variable>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for id in self.visible_variables() {
            let cat = self.interpreter.machine().peek_box(id.index());
            if let Some((_, Fate::Unobserved { group })) = cat {
                groups.entry(group).or_default().push(self.program.variables[id]);
            }
        }
        groups
    }

    fn stashes(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for id in self.visible_variables() {
            let depth = self.stash_depth(id);
            if depth > 0 {
                items.push(Item {
                    name: self.program.variables[id].to_string(),
                    called: self.called(id),
                    value: Value::Stash { depth },
                    is_variable: false,
                    children: Some(Children { parent: Parent::Stash(id), count: depth }),
                });
            }
        }
        items
    }

    fn stash_depth(&self, id: VariableId) -> usize {
        let machine = self.interpreter.machine();
        if self.program.variables[id].kind.is_array() {
            machine.stashed_arrays(id.index()).len()
        } else {
            machine.stashed_scalars(id.index()).len()
        }
    }

    fn stashed(&self, id: VariableId, below_top: usize) -> Item {
        let machine = self.interpreter.machine();
        let position = self.stash_depth(id) - 1 - below_top;
        let value = if self.program.variables[id].kind.is_array() {
            Value::of_array(machine.stashed_arrays(id.index())[position].as_ref())
        } else {
            Value::Number(machine.stashed_scalars(id.index())[position].into())
        };
        let name = if below_top == 0 { "top".into() } else { format!("{below_top} below") };
        Item::leaf(name, value)
    }

    fn threads(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for thread in threads(self.interpreter).filter(|_| self.program.has_threads) {
            if let Some(frame) = frames(self.program, &thread).first() {
                let value = Value::Thread {
                    at: self.program.locate(frame.statement),
                    has_turn: items.is_empty(),
                };
                items.push(Item::leaf(format!("thread {}", thread.number), value));
            }
        }
        items
    }

    fn abstained_statements(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for id in self.program.user_statements() {
            let count = self.interpreter.abstention(id);
            // Every comment is an abstained statement, and they would crowd out the rest.
            let is_comment =
                matches!(self.program.statements[id].op, Op::Control(Control::Unparsable(_)));
            if count > 0 && !is_comment && !self.program.statements[id].is_implied {
                let at = self.program.locate(id);
                let name = at.file_and_line();
                items.push(Item::leaf(name, Value::Abstained { text: at.text, count }));
            }
        }
        items
    }
}

/// The subscripts of an element, such as `SUB #2 #1`.
pub(crate) fn element_name(array: &Array, index: usize) -> String {
    let mut subscripts = Vec::new();
    let mut rest = index as u64;
    for &extent in array.extents().iter().rev() {
        subscripts.push(format!("#{}", rest % extent + 1));
        rest /= extent;
    }
    subscripts.reverse();
    format!("SUB {}", subscripts.join(" "))
}
