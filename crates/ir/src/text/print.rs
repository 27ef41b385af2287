//! IR to text.

use crate::analysis::Facts;
use crate::{Block, CallId, Exit, Inst, Ir, Origin, TrapId, Value};
use cranelift_entity::{EntityRef, EntitySet};
use schrodie_runtime::TrapKind;
use std::fmt::{self, Display, Formatter};
use std::iter;

impl Display for Ir {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "limit {}", self.next_limit)?;
        for (id, name) in &self.variables {
            writeln!(f, "variable {id} {name}")?;
            let Facts { min, max, .. } = self.contents[id];
            if (min, max) != (0, name.kind.max_value()) {
                writeln!(f, "contents {id} {min} {max}")?;
            }
            if self.element_bytes[id] < name.kind.width() / 8 {
                writeln!(f, "element_bytes {id} {}", self.element_bytes[id])?;
            }
        }
        let mut used = EntitySet::new();
        for (inst, _) in self.blocks.values().flat_map(|block| &block.insts) {
            if let Inst::Get(slot) | Inst::Set(slot, _) = *inst {
                used.insert(slot);
            }
        }
        for code in &self.kernels {
            used.extend(code.operands.into_iter().chain(code.results));
        }
        for slot in used.iter().map(|slot| &self.slots[slot]) {
            writeln!(f, "slot {} {}", slot.name, slot.width)?;
        }
        for code in &self.kernels {
            write!(f, "kernel {} {}", code.kernel.label(), code.entry)?;
            for slot in code.operands.into_iter().chain(code.results) {
                write!(f, " {}", self.slots[slot].name)?;
            }
            writeln!(f)?;
        }
        for (frame, &call) in &self.frames {
            writeln!(f, "frame {} {}", frame.index(), self.chain(Some(call)))?;
        }
        if self.local_count > 0 {
            writeln!(f, "locals {}", self.local_count)?;
        }
        for (id, table) in &self.lookups {
            write!(f, "lookup_table {} {}", id.index(), table.shift)?;
            for result in table.results.iter() {
                write!(f, " {result}")?;
            }
            writeln!(f)?;
        }
        for (index, table) in self.store_tables.iter().enumerate() {
            writeln!(f, "store_table {index}")?;
            for store in &table.0 {
                write!(f, "    element {} {}", store.array, store.value)?;
                for subscript in &store.subscripts {
                    write!(f, " {subscript}")?;
                }
                writeln!(f, " @{}", store.statement.index())?;
            }
        }
        for (id, block) in &self.blocks {
            writeln!(f, "{id}:")?;
            Printer::new(self, block).write(f)?;
        }
        Ok(())
    }
}

impl Ir {
    fn chain(&self, newest: Option<CallId>) -> String {
        let calls = iter::successors(newest, |&call| self.calls[call].older);
        calls.map(|call| format!("<{}", self.calls[call].statement.index())).collect()
    }
}

struct Printer<'a> {
    ir: &'a Ir,
    block: &'a Block,
    names: Vec<String>,
}

impl<'a> Printer<'a> {
    fn new(ir: &'a Ir, block: &'a Block) -> Self {
        let mut numbers = 0..;
        let name = |(_, inst): (Value, &Inst)| match *inst {
            Inst::Const(value @ ..=9999) => value.to_string(),
            Inst::Const(value) => format!("{value:#x}"),
            _ if inst.has_value() => format!("v{}", numbers.next().unwrap_or(0)),
            _ => String::new(),
        };
        Self { ir, block, names: block.iter().map(name).collect() }
    }

    fn write(&self, f: &mut Formatter) -> fmt::Result {
        for ((inst, origin), name) in self.block.insts.iter().zip(&self.names) {
            if !matches!(inst, Inst::Const(_)) {
                let equals = if name.is_empty() { "" } else { " = " };
                writeln!(
                    f,
                    "    {name}{equals}{}{}",
                    self.inst(inst),
                    self.origin(*origin, inst.can_fail())
                )?;
            }
        }
        let exit = &self.block.exit;
        let is_blamed = matches!(exit, Exit::Fail(..) | Exit::Next { .. } | Exit::Resume { .. });
        writeln!(f, "    {}{}", self.exit(exit), self.origin(self.block.exit_origin, is_blamed))
    }

    fn origin(&self, origin: Origin, is_shown: bool) -> String {
        if is_shown {
            format!(" @{}{}", origin.statement.index(), self.ir.chain(origin.calls.expand()))
        } else {
            String::new()
        }
    }

    fn trap(&self, trap: TrapId) -> String {
        let trap = self.ir.traps[trap];
        match trap.kind {
            TrapKind::Subscript => {
                format!("subscript(${} {} {})", trap.variable, trap.rank, trap.axis)
            }
            TrapKind::TooWide | TrapKind::FarTooWide => {
                format!("{}(${})", trap.kind.name(), trap.variable)
            }
            kind => kind.name().into(),
        }
    }

    fn inst(&self, inst: &Inst) -> String {
        let mut operands = Vec::new();
        inst.for_each_operand(|operand| operands.push(self.names[operand.index()].clone()));
        let (name, subject) = match *inst {
            Inst::Const(_) => ("const", None),
            Inst::Get(slot) => ("get", Some(self.ir.slots[slot].name.clone())),
            Inst::Set(slot, _) => ("set", Some(self.ir.slots[slot].name.clone())),
            Inst::Unary(op, _) => (op.name(), None),
            Inst::Binary(op, ..) => (op.name(), None),
            Inst::Choose(..) => ("choose", None),
            Inst::Lookup(table, _) => ("lookup", Some(table.index().to_string())),
            Inst::FailIf(_, trap, _) => {
                operands.insert(1, self.trap(trap));
                ("fail_if", None)
            }
            Inst::Call(runtime_call, _) => ("call", Some(runtime_call.name().into())),
            Inst::Load(element) => ("load", Some(element.array.to_string())),
            Inst::Store(element, _) => ("store", Some(element.array.to_string())),
            Inst::MakeRoom(variable, held) => ("make_room", Some(format!("{variable}, {held}"))),
            Inst::Push(variable, _) => ("push", Some(variable.to_string())),
            Inst::Pop(variable) => ("pop", Some(variable.to_string())),
            Inst::GetLocal(local) => {
                ("get_local", Some(format!("{}, {}", local.variable, local.position)))
            }
            Inst::SetLocal(local, _) => {
                ("set_local", Some(format!("{}, {}", local.variable, local.position)))
            }
            Inst::FrameCount => ("frame_count", None),
            Inst::PushFrame(frame) => ("push_frame", Some(frame.index().to_string())),
            Inst::DropFrames(_) => ("drop_frames", None),
            Inst::PopFrame => ("pop_frame", None),
        };
        line(name, subject.into_iter().chain(operands))
    }

    fn exit(&self, exit: &Exit) -> String {
        let (name, subject) = match *exit {
            Exit::Halt => ("halt", None),
            Exit::Fail(trap, _) => ("fail", Some(self.trap(trap))),
            Exit::Jump(_) => ("jump", None),
            Exit::Branch(..) => ("branch", None),
            Exit::Switch(..) => ("switch", None),
            Exit::Next { limited, .. } => (if limited { "next" } else { "next_unlimited" }, None),
            Exit::Resume { strict, .. } => (if strict { "resume_strict" } else { "resume" }, None),
            Exit::Forget(..) => ("forget", None),
        };
        let operand = exit.operand().map(|operand| self.names[operand.index()].clone());
        line(
            name,
            subject
                .into_iter()
                .chain(operand)
                .chain(exit.targets().iter().map(ToString::to_string)),
        )
    }
}

fn line(name: &str, parts: impl Iterator<Item = String>) -> String {
    format!("{name} {}", parts.collect::<Vec<_>>().join(", ")).trim_end().into()
}
