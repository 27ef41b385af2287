//! Writes a run of constant stores as a table, and constants that are printed as their text.
//!
//! ```text
//! at(tail1, 1) = 238
//! at(tail1, 2) = 108       =>      spell(tail1, "", "He")
//! ```
//!
//! The helper `spell` stores exactly those numbers. It is told the character that the tape is taken
//! to be at, which is a guess, but a wrong guess only shows the wrong text.

use crate::code::{Block, Code, Statement};
use crate::expr::{Expr, Op};
use rustc_hash::FxHashSet;
use schrodie_check::VariableId;
use std::collections::BTreeMap;
use std::mem;

const MIN_TABLE: usize = 3;
/// A text of this length is tried after every character, and so many of its own are looked at.
const MIN_GUESSED_TEXT: usize = 8;
const SAMPLE: usize = 64;

pub struct Texts {
    /// The arrays that are printed as text, and those of which an element is used in another way.
    printed: FxHashSet<VariableId>,
    inspected: FxHashSet<VariableId>,
    /// The last character of the last text.
    previous: u8,
}

impl Texts {
    /// `shared` are the arrays that imports see.
    pub fn of(code: &Code, shared: impl Iterator<Item = VariableId>) -> Self {
        let mut texts =
            Self { printed: FxHashSet::default(), inspected: shared.collect(), previous: 0 };
        for statement in code.functions.values().flat_map(|function| function.statements()) {
            texts.printed.extend(printed_array(statement));
            if matches!(statement.value.helper_name(), "at" | "turn") {
                texts.inspected.extend(statement.value.operands.iter().filter_map(array_of));
            }
        }
        texts
    }

    pub fn rewrite(&mut self, block: &mut Block) {
        let mut old = mem::take(&mut block.statements);
        let mut start = 0;
        while start < old.len() {
            let (length, calls) = self.replacement(&old[start..]).unwrap_or((1, None));
            let run = &mut old[start..start + length];
            start += length;
            let Some(calls) = calls else {
                block.statements.extend_from_slice(run);
                continue;
            };
            let mut new = Vec::from_iter(calls.into_iter().map(|call| Statement::new(None, call)));
            // Where a run becomes several tables, the first for each array stands for its stores.
            let array_in =
                |statement: &Statement| statement.value.operands.first().and_then(array_of);
            let firsts = BTreeMap::from_iter(
                new.iter().enumerate().rev().map(|(at, it)| (array_in(it), at)),
            );
            for statement in run {
                let own = firsts.get(&array_in(statement)).copied();
                new[own.unwrap_or(0)].origins.append(&mut statement.origins);
            }
            block.statements.append(&mut new);
        }
    }

    /// How many of these statements are a run, and the calls that are to replace it, if any.
    fn replacement(&mut self, rest: &[Statement]) -> Option<(usize, Option<Vec<Expr>>)> {
        let pieces: Vec<Vec<u8>> = rest.iter().map_while(library_text).collect();
        if !pieces.is_empty() {
            let call = Expr::action("print", [Expr::text(&pieces.concat())]);
            return Some((pieces.len(), Some(vec![call])));
        }
        let (array, ..) = constant_store(&rest[0])?;
        let character = |pair: &[Statement]| match constant_store(&pair[0])? {
            (own, 1, value) if own == array && pair[1].value == rest[1].value => Some(value),
            _ => None,
        };
        let characters: Vec<u64> = rest.chunks_exact(2).map_while(character).collect();
        if characters.len() > 1 && printed_array(&rest[1]) == Some(array) {
            let helper = rest[1].value.helper_name().replace("read", "spell");
            let call = self.spelt(&helper, array, &characters);
            return Some((2 * characters.len(), call.map(|call| vec![call])));
        }

        // Each of these can fail only with E241, so their order does not matter.
        let stores: Vec<_> = rest.iter().map_while(constant_store).collect();
        let elements: BTreeMap<_, _> =
            stores.iter().map(|&(array, at, value)| ((array, at), value)).collect();
        let elements = Vec::from_iter(elements);
        let rows =
            elements.chunk_by(|(a, _), (b, _)| a.0 == b.0 && a.1.checked_add(1) == Some(b.1));
        let mut calls = Vec::new();
        for row in rows {
            let (array, first) = row[0].0;
            let values: Vec<u64> = row.iter().map(|&(_, value)| value).collect();
            if first == 1
                && values.len() > 1
                && let Some(call) = self.spelt("spell", array, &values)
            {
                calls.push(call);
                continue;
            }
            let call = |name, first: u64, values: &[u64]| {
                let numbers = [&[first], values].concat().into_iter().map(Expr::from);
                Expr::action(
                    name,
                    Vec::from_iter([Op::Handle(array).into()].into_iter().chain(numbers)),
                )
            };
            if values.len() >= MIN_TABLE {
                calls.push(call("fill", first, &values));
            } else {
                calls.extend(row.iter().map(|&((_, at), value)| call("assign", at, &[value])));
            }
        }
        Some((stores.len(), Some(calls).filter(|calls| calls.len() < stores.len())))
    }

    fn spelt(&mut self, helper: &str, array: VariableId, steps: &[u64]) -> Option<Expr> {
        // The tape looks only at an element's low byte.
        let is_exact = !self.inspected.contains(&array) || steps.iter().all(|&step| step < 256);
        if !self.printed.contains(&array) || !is_exact {
            return None;
        }
        let after = |previous: u8, steps: &[u64]| {
            let mut position = previous.reverse_bits();
            let mut text = Vec::new();
            for &step in steps {
                position = position.wrapping_sub(step as u8);
                text.push(position.reverse_bits());
            }
            text
        };
        // A wrong position often gives letters too, but seldom the common ones.
        let likely = [b'\n', 0, self.previous];
        let sample = &steps[..steps.len().min(SAMPLE)];
        let merit = |&previous: &u8| {
            let text = after(previous, sample);
            let common = common_letters(&text);
            let is_plain = text.iter().all(|it| !it.is_ascii_control() || it.is_ascii_whitespace());
            (is_plain, common + if likely.contains(&previous) { sample.len() / 4 } else { 0 })
        };
        let others = (1..128).filter(|_| steps.len() >= MIN_GUESSED_TEXT);
        let previous = others.chain(likely).max_by_key(merit)?;
        let text = after(previous, steps);
        let is_text = |text: &str| text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
        let is_first = previous == 0 && self.previous == 0;
        let is_convincing = steps.len() >= MIN_TABLE && 2 * common_letters(&text) >= steps.len();
        if !str::from_utf8(&text).is_ok_and(is_text) || !(is_first || is_convincing) {
            return None;
        }
        self.previous = *text.last()?;
        let previous = Expr::text(&Vec::from_iter(Some(previous).filter(|&byte| byte != 0)));
        Some(Expr::action(helper, [Op::Handle(array).into(), previous, Expr::text(&text)]))
    }
}

fn common_letters(text: &[u8]) -> usize {
    text.iter().filter(|byte| b" \netaoinsrhld".contains(&byte.to_ascii_lowercase())).count()
}

fn array_of(expr: &Expr) -> Option<VariableId> {
    if let Op::Handle(array) = expr.op { Some(array) } else { None }
}

fn printed_array(statement: &Statement) -> Option<VariableId> {
    let is_output = matches!(statement.value.helper_name(), "read_out_tape" | "read_out_text");
    array_of(statement.value.operands.first().filter(|_| is_output)?)
}

/// The array, the subscript and the value.
fn constant_store(statement: &Statement) -> Option<(VariableId, u64, u64)> {
    match (statement.value.helper_name(), &statement.value.operands[..]) {
        ("assign", [array, subscript, value]) => {
            Some((array_of(array)?, subscript.constant()?, value.constant()?))
        }
        _ => None,
    }
}

/// What a call of the library prints, if that is constant.
fn library_text(statement: &Statement) -> Option<Vec<u8>> {
    let operand = || statement.value.operands[0].constant();
    match statement.value.helper_name() {
        "newline" => Some(vec![b'\n']),
        "put_byte" => Some(vec![operand()? as u8]).filter(|text| text != &[0]),
        "put_text" => {
            Some(operand()?.to_be_bytes().into_iter().filter(|&byte| byte != 0).collect())
        }
        _ => None,
    }
}
