//! Text to IR, for tests of the passes. `//` starts a comment.

use crate::analysis::Facts;
use crate::{
    BinaryOp, Block, BlockId, Call, CallId, ConstantStore, Element, Exit, FrameId, Inst, Ir,
    Kernel, KernelCode, Local, Lookup, LookupId, Origin, SlotId, StatementId, StoreTable, TrapId,
    UnaryOp, Value, VariableId,
};
use rustc_hash::FxHashMap;
use schrodie_runtime::RuntimeCall;
use schrodie_runtime::{Trap, TrapKind, Variable, VariableKind};
use std::collections::VecDeque;
use std::str::FromStr;

pub fn parse(text: &str) -> Result<Ir, String> {
    let mut reader = Reader::default();
    for (index, line) in text.lines().enumerate() {
        let code = line.split("//").next().unwrap_or_default();
        let (code, origin) = code.split_once('@').unwrap_or((code, "0"));
        let words =
            code.split_whitespace().flat_map(|word| word.trim_end_matches(',').split(['(', ')']));
        reader.words = words.filter(|word| !word.is_empty()).collect();
        let read = reader.line(origin.trim()).filter(|()| reader.words.is_empty());
        read.ok_or_else(|| format!("line {}: cannot read `{}`", index + 1, line.trim()))?;
    }
    Ok(reader.ir)
}

#[derive(Default)]
struct Reader<'a> {
    ir: Ir,
    block: Block,
    values: FxHashMap<&'a str, Value>,
    words: VecDeque<&'a str>,
}

impl<'a> Reader<'a> {
    fn line(&mut self, origin: &str) -> Option<()> {
        let Some(first) = self.word() else {
            return Some(());
        };
        let (statement, calls) = origin.split_once('<').unwrap_or((origin, ""));
        self.block.exit_origin = Origin {
            statement: StatementId::from_u32(statement.parse().ok()?),
            calls: self.chain(calls)?.into(),
        };
        match first {
            "limit" => self.ir.next_limit = self.number()?,
            "variable" => {
                let _id = self.word()?;
                let name = self.word()?;
                let sigil = name.trim_end_matches(|c: char| c.is_ascii_digit());
                let kind = VariableKind::ALL.into_iter().find(|kind| kind.sigil() == sigil)?;
                self.ir.add_variable(Variable { kind, number: name[sigil.len()..].parse().ok()? });
            }
            "contents" => {
                let variable = self.variable()?;
                *self.ir.contents.get_mut(variable)? = Facts::range(self.number()?, self.number()?);
            }
            "element_bytes" => {
                let variable = self.variable()?;
                *self.ir.element_bytes.get_mut(variable)? = self.number()?;
            }
            "locals" => self.ir.local_count = self.number()?,
            "slot" => {
                let name = self.word()?;
                let width = self.number()?;
                self.ir.add_slot(name, width);
            }
            "kernel" => {
                let label = self.word()?;
                let code = KernelCode {
                    kernel: Kernel::ALL.into_iter().find(|kernel| kernel.label() == label)?,
                    entry: self.target()?,
                    operands: [self.slot()?, self.slot()?],
                    results: [self.slot()?, self.slot()?],
                };
                self.ir.kernels.push(code);
            }
            "frame" => {
                let _id = self.word()?;
                let chain = self.word()?;
                let call = self.chain(chain)??;
                self.ir.frames.push(call);
            }
            "lookup_table" => {
                let _id = self.word()?;
                let shift = self.number()?;
                let results: Vec<u64> = std::iter::from_fn(|| self.number()).collect();
                self.ir.lookups.push(Lookup { shift, results: results.try_into().ok()? });
            }
            "store_table" => {
                let _id = self.word()?;
                self.ir.store_tables.push(StoreTable::default());
            }
            "element" => {
                let store = ConstantStore {
                    statement: self.block.exit_origin.statement,
                    array: self.variable()?,
                    value: self.number()?,
                    subscripts: std::iter::from_fn(|| self.number()).collect(),
                };
                self.ir.store_tables.last_mut()?.0.push(store);
            }
            label if label == format!("{}:", self.ir.blocks.next_key()) => self.values.clear(),
            name if self.words.front() == Some(&"=") => {
                let _equals = self.word()?;
                let operation = self.word()?;
                let inst = self.inst(operation)?;
                self.values.insert(name, self.block.push(inst));
            }
            operation => match self.inst(operation) {
                Some(inst) => {
                    self.block.push(inst);
                }
                None => {
                    self.block.exit = self.exit(operation)?;
                    self.ir.blocks.push(std::mem::take(&mut self.block));
                }
            },
        }
        Some(())
    }

    fn inst(&mut self, operation: &str) -> Option<Inst> {
        if let Some(&op) = UnaryOp::ALL.iter().find(|op| op.name() == operation) {
            return Some(Inst::Unary(op, self.value()?));
        }
        if let Some(&op) = BinaryOp::ALL.iter().find(|op| op.name() == operation) {
            return Some(Inst::Binary(op, self.value()?, self.value()?));
        }
        Some(match operation {
            "get" => Inst::Get(self.slot()?),
            "set" => Inst::Set(self.slot()?, self.value()?),
            "choose" => Inst::Choose(self.value()?, self.value()?, self.value()?),
            "lookup" => Inst::Lookup(LookupId::from_u32(self.number()?), self.value()?),
            "fail_if" => Inst::FailIf(self.value()?, self.trap()?, self.value()?),
            "call" => {
                let name = self.word()?;
                let runtime_call =
                    *RuntimeCall::ALL.iter().find(|runtime_call| runtime_call.name() == name)?;
                Inst::call(
                    runtime_call,
                    &(0..runtime_call.arity()).map(|_| self.value()).collect::<Option<Vec<_>>>()?,
                )
            }
            "load" => Inst::Load(self.element()?),
            "store" => Inst::Store(self.element()?, self.value()?),
            "make_room" => Inst::MakeRoom(self.variable()?, self.number()?),
            "push" => Inst::Push(self.variable()?, self.value()?),
            "pop" => Inst::Pop(self.variable()?),
            "get_local" => Inst::GetLocal(self.local()?),
            "set_local" => Inst::SetLocal(self.local()?, self.value()?),
            "frame_count" => Inst::FrameCount,
            "push_frame" => Inst::PushFrame(FrameId::from_u32(self.number()?)),
            "drop_frames" => Inst::DropFrames(self.value()?),
            "pop_frame" => Inst::PopFrame,
            _ => return None,
        })
    }

    fn exit(&mut self, operation: &str) -> Option<Exit> {
        Some(match operation {
            "halt" => Exit::Halt,
            "fail" => Exit::Fail(self.trap()?, self.value()?),
            "jump" => Exit::Jump(self.target()?),
            "branch" => Exit::Branch(self.value()?, [self.target()?, self.target()?]),
            "switch" => Exit::Switch(self.value()?, std::iter::from_fn(|| self.target()).collect()),
            "next" | "next_unlimited" => Exit::Next {
                blocks: [self.target()?, self.target()?],
                limited: operation == "next",
            },
            "resume" | "resume_strict" => Exit::Resume {
                count: self.value()?,
                strict: operation != "resume",
                on_zero: self.target(),
            },
            "forget" => Exit::Forget(self.value()?, self.target()?),
            _ => return None,
        })
    }

    fn word(&mut self) -> Option<&'a str> {
        self.words.pop_front()
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.word()?.parse().ok()
    }

    fn prefixed(&mut self, prefix: char) -> Option<u32> {
        self.word()?.strip_prefix(prefix)?.parse().ok()
    }

    fn target(&mut self) -> Option<BlockId> {
        self.prefixed('b').map(BlockId::from_u32)
    }

    fn variable(&mut self) -> Option<VariableId> {
        self.prefixed('$').map(VariableId::from_u32)
    }

    fn slot(&mut self) -> Option<SlotId> {
        let name = self.word()?;
        self.ir.slots.keys().find(|&slot| self.ir.slots[slot].name == name)
    }

    fn value(&mut self) -> Option<Value> {
        let word = self.word()?;
        let constant =
            word.strip_prefix("0x").map_or(word.parse(), |hex| u64::from_str_radix(hex, 16));
        self.values.get(word).copied().or_else(|| Some(self.block.constant(constant.ok()?)))
    }

    fn element(&mut self) -> Option<Element> {
        Some(Element { array: self.variable()?, base: self.value()?, index: self.value()? })
    }

    fn local(&mut self) -> Option<Local> {
        Some(Local { variable: self.variable()?, position: self.number()? })
    }

    fn trap(&mut self) -> Option<TrapId> {
        let name = self.word()?;
        let trap = match *TrapKind::ALL.iter().find(|kind| kind.name() == name)? {
            TrapKind::Subscript => {
                Trap::subscript(self.prefixed('$')?, self.number()?, self.number()?)
            }
            kind @ (TrapKind::TooWide | TrapKind::FarTooWide) => {
                Trap::on(kind, self.prefixed('$')?)
            }
            kind => Trap::new(kind),
        };
        Some(self.ir.trap(trap))
    }

    /// Reads statements joined by `<`, newest first.
    fn chain(&mut self, text: &str) -> Option<Option<CallId>> {
        let mut statements = text.rsplit('<').filter(|statement| !statement.is_empty());
        statements.try_fold(None, |older, statement| {
            Some(Some(
                self.ir.calls.push(Call {
                    statement: StatementId::from_u32(statement.parse().ok()?),
                    older,
                }),
            ))
        })
    }
}
