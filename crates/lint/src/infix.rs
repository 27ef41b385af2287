//! Operators of other languages, written between two operands.

use schrodie_check::{ExpressionChecker, Rules, VariableId};
use schrodie_runtime::bits;
use schrodie_syntax::ast::{Expr, ExprKind};
use schrodie_syntax::{Dialect, Lexeme, Token, lex, parse_expression};
use std::ops::Range;

/// How many places to try as the far end of an operand.
const MAX_ENDS: usize = 12;

pub(crate) struct Operand<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    pub tree: Expr,
    pub width: u32,
}

impl<'a> Operand<'a> {
    pub fn parse(text: &'a str, range: Range<usize>, dialect: Dialect) -> Option<Self> {
        let text = &text[range.clone()];
        let tree = parse_expression(text, dialect)?;
        let mut errors = Vec::new();
        let mut checker = ExpressionChecker {
            base: 2,
            rules: Rules::of(dialect),
            variable_id: &mut |_| VariableId::from_u32(0),
            errors: &mut errors,
        };
        let width = checker.expression(&tree).width;
        (errors.is_empty() && width <= u64::BITS).then_some(Self { text, range, tree, width })
    }

    /// In a form that any operator may stand beside.
    fn closed(&self) -> String {
        match self.tree.kind {
            ExprKind::Constant { .. } | ExprKind::Variable(_) | ExprKind::Group(_) => {
                self.text.into()
            }
            _ => grouped(self.text, '\''),
        }
    }
}

/// `text` between marks: the other kind than `outer`, unless it has those inside.
pub(crate) fn grouped(text: &str, outer: char) -> String {
    let has_sparks = text.contains(['\'', '!']);
    let takes_ears = if has_sparks == text.contains('"') { outer == '\'' } else { has_sparks };
    if takes_ears { format!("\"{text}\"") } else { format!("'{text}'") }
}

/// The longest expressions on either side of the operator at `operator`.
pub(crate) fn operands(
    text: &str,
    operator: Range<usize>,
    dialect: Dialect,
) -> Option<[Operand<'_>; 2]> {
    use Token::*;
    let before: Vec<Lexeme> = lex(&text[..operator.start], dialect).collect();
    let left_end = before.last()?.end as usize;
    let opens = |token| {
        matches!(token, Gets | Spark | Ears | Plus | By | Resume | Forget | ReadOut | Abstain)
    };
    let starts = before.windows(2).rev().filter(|pair| opens(pair[0].token)).take(MAX_ENDS);
    let left = starts
        .filter_map(|pair| Operand::parse(text, pair[1].start as usize..left_end, dialect))
        .last()?;

    let after: Vec<Lexeme> = lex(&text[operator.end..], dialect).collect();
    let right_start = operator.end + after.first()?.start as usize;
    let closes = |next: &Lexeme| {
        matches!(next.token, Spark | Ears | Plus | By | Once | Again | From | Unary(_) | Text)
    };
    let ends = (0..after.len()).filter(|&at| after.get(at + 1).is_none_or(closes)).take(MAX_ENDS);
    let right = ends
        .filter_map(|at| {
            Operand::parse(text, right_start..operator.end + after[at].end as usize, dialect)
        })
        .last()?;
    Some([left, right])
}

/// The unary operator that does the work of an infix one, and its name.
pub(crate) fn bitwise(operator: char) -> Option<(char, &'static str)> {
    match operator {
        '&' => Some(('&', "and")),
        '|' | 'V' => Some(('V', "or")),
        '^' | '?' => Some(('?', "xor")),
        _ => None,
    }
}

/// The mask that picks a result of `width` bits out of a mingle.
pub(crate) fn idiom_mask(width: u32) -> String {
    format!("'#0${}{}'", "#".repeat(width as usize / 16), bits::low_ones(width))
}

/// The expression that applies `unary` to two operands bit by bit.
pub(crate) fn idiom(unary: char, [left, right]: &[Operand; 2], dialect: Dialect) -> String {
    let combine =
        |left: &str, right: &str, width| format!("'{unary}{left}${right}'~{}", idiom_mask(width));
    let width = left.width.max(right.width);
    let mingles_whole = (Rules::of(dialect).mingle_width)(width, width) == 2 * width;
    if mingles_whole {
        return combine(&left.closed(), &right.closed(), width);
    }
    let [odd, even] = ["'#65535$#0'", "'#0$#65535'"].map(|half| {
        let [left, right] = [left, right].map(|whole| format!("\"{}~{half}\"", whole.closed()));
        combine(&left, &right, 16)
    });
    format!("\"{odd}\"$\"{even}\"")
}
