//! What a call of the bundled library, or of an import, is in C.
//!
//! Arithmetic becomes C's operators. Any other routine is compiled from the library's source as an
//! export is, and the header gives it a function for each result.

use crate::expr::{Check, Effect, Expr, Op};
use rustc_hash::FxHashSet;
use schrodie_check::{Control, Program, StatementId, VariableId};
use schrodie_flow::Flow;
use schrodie_ir::BinaryOp::{self, Add, And, Eq, Lt, Mul, Or, Shl, Sub, Xor};
use schrodie_ir::UnaryOp;
use schrodie_runtime::bits::low_ones;
use schrodie_syslib::{FLOAT_LABELS, Kernel};
use std::collections::BTreeMap;

/// The functions for each routine that has no formula. A further result is a flag.
const NAMES: &str = "PUTBYTE put_byte, PUTTEXT put_text, PUTNUM put_number, PUTINT put_signed, \
    NEWLINE newline, GETBYTE get_byte, PEEKBYTE peek_byte, GETNUM get_number, GETINT get_signed, \
    RANDOM16 random16, RANDOM32 random32, RANDOM64 random64, 1900 random_uniform, 1910 random_normal, \
    DIVINT divide_signed remainder_signed, 5000 float_add, 5010 float_sub, \
    5020 float_whole float_fraction, 5030 float_mul, 5040 float_div, 5050 float_mod, 5060 to_float, \
    5070 from_float, 5080 float_to_decimal, 5090 decimal_to_float, 5100 float_sqrt, 5110 float_log, \
    5120 float_exp, 5130 float_pow, 5200 float_sin, 5210 float_cos, 5220 float_tan, \
    5400 random_float, 5410 float_mul_golden, 5419 float_div_golden";

pub struct Library {
    /// By the statement at which each is entered.
    pub routines: BTreeMap<StatementId, LibraryRoutine>,
}

pub struct LibraryRoutine {
    /// Only scalars. An import finds its arrays where they are.
    pub operands: Vec<VariableId>,
    pub results: Vec<VariableId>,
    /// Its label in the library, which for a classic caller may be a private one.
    label: &'static str,
    /// That of its first operand.
    width: u32,
    /// The header's function for each result, with its width, or one for a routine with no result.
    /// There are none if it has a formula.
    pub functions: Vec<(String, u32)>,
    pub is_pure: bool,
}

impl Library {
    /// The routines that the program calls, and `PUTBYTE`, by which the header prints text.
    pub fn of(program: &Program, flow: &Flow) -> Self {
        let mut called = FxHashSet::default();
        for statement in program.user_statements().map(|id| &program.statements[id]) {
            if let schrodie_check::Op::Control(Control::Next(entry)) = statement.op {
                called.insert(entry);
            }
        }
        let mut routines = BTreeMap::new();
        for (entry, call) in flow.library_calls() {
            let mut routine = LibraryRoutine {
                operands: call.operands.clone(),
                results: call.results.clone(),
                label: call.routine.map_or("", |routine| routine.label),
                width: call.operands.first().map_or(64, |&it| program.variables[it].kind.width()),
                functions: Vec::new(),
                is_pure: false,
            };
            if program.kernels.get(&entry) == Some(&Kernel::Sum) {
                // (1021) is followed as the program's own code is, and calls this.
                routine.label = "ADD64";
                routine.operands = Kernel::OPERANDS.map(|it| program.private_variables[&it]).into();
                routine.results = vec![program.private_variables[&Kernel::RESULTS[0]]];
            } else if !called.contains(&entry) && routine.label != "PUTBYTE" {
                continue;
            } else if let Some(bundled) = call.routine {
                let own_label = program.statements[entry].label.and_then(|label| label.name());
                let classic = bundled.classic_entry.filter(|&it| own_label.as_deref() == Some(it));
                routine.label = classic.unwrap_or(bundled.label);
                let mut rows = NAMES.split(", ").map(|row| row.split(' ').collect::<Vec<_>>());
                if let Some(row) = rows.find(|row| row[0] == routine.label) {
                    routine.name_functions(program, &row[1..]);
                }
                let is_float = FLOAT_LABELS.contains(&call.label.0) && !routine.operands.is_empty();
                routine.is_pure = is_float || routine.label == "DIVINT";
            } else {
                let name = call.label.name().unwrap_or_else(|| call.label.0.to_string());
                routine.operands.retain(|&operand| program.variables[operand].kind.is_scalar());
                routine.name_functions(program, &[&format!("c_{}", name.to_ascii_lowercase())]);
            }
            routines.insert(entry, routine);
        }
        Self { routines }
    }

    pub fn compiled(&self) -> impl Iterator<Item = (StatementId, &LibraryRoutine)> {
        let all = self.routines.iter().map(|(&entry, routine)| (entry, routine));
        all.filter(|(_, routine)| !routine.functions.is_empty())
    }
}

impl LibraryRoutine {
    fn name_functions(&mut self, program: &Program, names: &[&str]) {
        for position in 0..self.results.len().max(1) {
            let name = names.get(position).map_or(format!("{}_flag", names[0]), |&it| it.into());
            let result = self.results.get(position);
            self.functions.push((name, result.map_or(0, |&it| program.variables[it].kind.width())));
        }
    }

    /// Its results, or else the call that does its work.
    pub fn values(&self, operands: &[Expr]) -> Vec<Expr> {
        if self.functions.is_empty() {
            return formulas(self.label, self.width, operands);
        }
        let call = |(position, (name, width)): (usize, &(String, u32))| match position {
            _ if self.is_pure => Expr::helper(name, Effect::Pure, *width, operands),
            0 => Expr::helper(name, Effect::Acts, *width, operands),
            _ => Expr::helper(name, Effect::Reads, *width, []),
        };
        self.functions.iter().enumerate().map(call).collect()
    }
}

/// The results of a routine of arithmetic, which works at this width.
fn formulas(label: &str, width: u32, operands: &[Expr]) -> Vec<Expr> {
    let a = operands[0].clone();
    let with = |op: BinaryOp| a.clone().binary(op, operands[1].clone());
    let helper = |name, width| Expr::helper(name, Effect::Pure, width, operands);
    let with_flag = |exact: Expr| {
        let overflows = Expr::from(low_ones(width)).binary(Lt, exact.clone());
        vec![exact.wrapped(width), Expr::new(Op::Choose, [overflows, 2.into(), 1.into()])]
    };
    let only_result = match label {
        "ADD16" | "ADD32" | "ADD64" | "1000" | "1500" => with(Add).wrapped(width),
        "C1000" | "C1500" => with(Add).checked(Check::overflow(width)),
        "1009" | "1509" => return with_flag(with(Add)),
        "1020" => a.binary(Add, 1).wrapped(width),
        "MINUS16" | "MINUS32" | "MINUS64" | "1010" | "1510" => with(Sub).wrapped(width),
        "TIMES16" | "TIMES32" | "TIMES64" | "1530" => with(Mul),
        "1030" | "1540" => with(Mul).checked(Check::overflow(width)),
        "1039" | "1549" => return with_flag(with(Mul)),
        "1525" => a.binary(Mul, 256).wrapped(width),
        "DIVIDE16" | "DIVIDE32" | "DIVIDE64" | "2030" => {
            return vec![helper("divide", width), helper("modulo", width)];
        }
        "MODULO16" | "MODULO32" | "MODULO64" => helper("modulo", width),
        "1040" | "1550" => helper("divide", width),
        "1050" => helper("divide", width).checked(Check::overflow(16)),
        "AND64" => with(And),
        "OR64" => with(Or),
        "XOR64" => with(Xor),
        "NOT64" => a.binary(Xor, u64::MAX),
        "POPCOUNT" => Expr::new(Op::Unary(UnaryOp::Popcount), [a]),
        "BITINDEX" => Expr::new(Op::Unary(UnaryOp::TrailingZeros), [a]),
        "LOWBIT64" => helper("lowest_bit", width),
        "LSHIFT64" => helper("shift_left", width),
        "RSHIFT64" => helper("shift_right", width),
        "LESS16" | "LESS32" | "LESS64" => with(Lt),
        "EQUAL16" | "EQUAL32" | "EQUAL64" => with(Eq),
        "LESSINT" => helper("less_signed", 1),
        "1520" | "PACK32" | "4920558940556964667" => {
            a.binary(Shl, u64::from(width)).binary(Or, operands[1].clone())
        }
        _ => unreachable!("a test decompiles a call of every routine"),
    };
    vec![only_result]
}
