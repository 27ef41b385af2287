//! Guesses the counts that a `RESUME` or `FORGET` can have, by trying its expression on samples.

use rustc_hash::{FxBuildHasher, FxHashSet};
use schrodie_check::{Expr, ExprKind, VariableId, apply_unary};
use schrodie_runtime::bits;
use std::hash::BuildHasher;
use std::rc::Rc;

const SAMPLES: u64 = 24;
/// A count above this that is not constant is data, and says nothing about the flow.
const MAX_BRANCH_COUNT: u128 = 8;
pub(crate) const REMEMBERED_STORES: usize = 24;
/// How many operators one sample may evaluate.
const FUEL: u32 = 200;

/// The latest stores to scalars along one path, newest first. `None` is a value from outside.
#[derive(Clone, Default)]
pub(crate) struct History<'a>(Rc<Vec<(VariableId, Option<&'a Expr>)>>);

pub(crate) enum Counts {
    /// It follows from constants alone.
    Certain(u128),
    Possible(Vec<u128>),
    Unknown,
}

impl<'a> History<'a> {
    pub fn store(&mut self, variable: VariableId, value: Option<&'a Expr>) {
        let stores = Rc::make_mut(&mut self.0);
        stores.truncate(REMEMBERED_STORES - 1);
        stores.insert(0, (variable, value));
    }

    /// The latest store to each of `variables`, newest first.
    pub fn latest(
        &self,
        variables: &FxHashSet<VariableId>,
    ) -> impl Iterator<Item = (VariableId, Option<&'a Expr>)> {
        let is_latest = |&(at, store): &(usize, &(VariableId, _))| {
            variables.contains(&store.0) && self.0[..at].iter().all(|newer| newer.0 != store.0)
        };
        self.0.iter().enumerate().filter(is_latest).map(|(_, &store)| store)
    }

    /// Whether `count` is a constant, or a variable that was last given one.
    pub fn is_literal(&self, count: &Expr) -> bool {
        let value = match count.kind {
            ExprKind::Scalar(variable) => {
                self.0.iter().find(|store| store.0 == variable).and_then(|store| store.1)
            }
            _ => Some(count),
        };
        value.and_then(Expr::as_constant).is_some()
    }

    pub fn without_constants(&self) -> Self {
        let forget = |&(variable, value): &(_, Option<&'a Expr>)| {
            (variable, value.filter(|v| v.as_constant().is_none()))
        };
        Self(Rc::new(self.0.iter().map(forget).collect()))
    }

    pub fn counts(&self, count: &Expr) -> Counts {
        let mut seen = Vec::new();
        for round in 0..SAMPLES {
            let mut sample = Sample { round, fuel: FUEL, used_unknown: false };
            let value = sample.value(count, &self.0);
            match value {
                Some(value) if !sample.used_unknown => return Counts::Certain(value),
                Some(value @ ..=MAX_BRANCH_COUNT) => seen.push(value),
                _ => return Counts::Unknown,
            }
        }
        seen.sort_unstable();
        seen.dedup();
        Counts::Possible(seen)
    }
}

struct Sample {
    round: u64,
    fuel: u32,
    used_unknown: bool,
}

impl Sample {
    fn value(&mut self, expr: &Expr, stores: &[(VariableId, Option<&Expr>)]) -> Option<u128> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(match &expr.kind {
            ExprKind::Constant(value) => *value,
            &ExprKind::Scalar(variable) => {
                let latest = stores.iter().position(|store| store.0 == variable);
                let version = latest.map_or(0, |at| stores.len() - at);
                match latest.and_then(|at| Some((stores[at].1?, &stores[at + 1..]))) {
                    Some((value, earlier)) => {
                        self.value(value, earlier)? & u128::from(bits::low_ones(expr.width))
                    }
                    None => self.unknown(variable, version, expr.width),
                }
            }
            ExprKind::Element(variable, _) | ExprKind::Cat(variable) => {
                self.unknown(*variable, 0, expr.width)
            }
            ExprKind::Unary(op, operand) => {
                apply_unary(*op, self.value(operand, stores)?, expr.width)
            }
            ExprKind::Mingle(left, right) => {
                let half = bits::low_ones(expr.width / 2);
                bits::mingle(
                    self.value(left, stores)? as u64 & half,
                    self.value(right, stores)? as u64 & half,
                )
            }
            ExprKind::Select(left, right) => {
                (bits::select_wide(self.value(left, stores)?, self.value(right, stores)?) as u64)
                    .into()
            }
            ExprKind::Operate(..) | ExprKind::After(..) => return None,
        })
    }

    /// Early rounds give all variables the same small or extreme value, and later ones noise.
    /// `version` tells apart the values that one variable has held.
    fn unknown(&mut self, variable: VariableId, version: usize, width: u32) -> u128 {
        self.used_unknown = true;
        let value = match self.round {
            round @ 0..=3 => round,
            4 => u64::MAX,
            round => FxBuildHasher.hash_one((round, variable, version)),
        };
        (value & bits::low_ones(width)).into()
    }
}
