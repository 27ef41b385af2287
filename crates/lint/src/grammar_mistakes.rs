//! Mistakes of grammar that are fixed where parsing stops, one after another.

use crate::infix::{self, grouped};
use schrodie_runtime::bits;
use schrodie_syntax::ast::{DefectKind, ExprKind};
use schrodie_syntax::{Dialect, Lexeme, Token, VariableKind, lex, parse_expression};
use std::ops::Range;

/// How many arrays before an operator to try as the start of its element.
const MAX_NESTED_ELEMENTS: usize = 4;

pub(crate) struct Mistake {
    pub message: String,
    pub remark: String,
    /// The text at fault, and the text to replace.
    pub fault: Range<usize>,
    pub range: Range<usize>,
    pub replacement: String,
}

/// `text` is one statement, which stops parsing at `defect`.
pub(crate) fn find(
    text: &str,
    defect: Range<usize>,
    kind: DefectKind,
    dialect: Dialect,
) -> Option<Mistake> {
    if !matches!(kind, DefectKind::Unexpected | DefectKind::UnclosedMark) {
        return None;
    }
    let stop = StoppingPoint {
        text,
        before: lex(&text[..defect.start], dialect).collect(),
        defect,
        dialect,
    };
    stop.other_base()
        .or_else(|| stop.bare_number())
        .or_else(|| stop.brackets())
        .or_else(|| stop.subscripted_scalar())
        .or_else(|| stop.second_sub())
        .or_else(|| stop.bare_element())
        .or_else(|| stop.list_without_plus())
        .or_else(|| stop.infix_operator())
}

struct StoppingPoint<'a> {
    text: &'a str,
    defect: Range<usize>,
    /// The tokens before the defect.
    before: Vec<Lexeme>,
    dialect: Dialect,
}

impl StoppingPoint<'_> {
    fn token(&self) -> Option<Token> {
        lex(&self.text[self.defect.clone()], self.dialect).next().map(|lexeme| lexeme.token)
    }

    fn mistake(&self, message: &str, remark: &str, range: Range<usize>, with: String) -> Mistake {
        Mistake {
            message: message.into(),
            remark: remark.into(),
            fault: self.defect.clone(),
            range,
            replacement: with,
        }
    }

    /// The mark that is likely to be open at `offset`.
    fn open_mark(&self, offset: usize) -> char {
        if self.text[..offset].matches(['\'', '!']).count() % 2 == 1 { '\'' } else { '"' }
    }

    /// `#0xFF`, `#0o17` and `#0b101`.
    fn other_base(&self) -> Option<Mistake> {
        let (zero, radix) = self.text.match_indices("#0").find_map(|(at, _)| {
            let radix = match self.text[at + 2..].chars().next()? {
                'x' | 'X' => 16,
                'o' | 'O' => 8,
                'b' | 'B' => 2,
                _ => return None,
            };
            Some((at + 1, radix))
        })?;
        let rest = &self.text[zero + 2..];
        let digits = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let value = u64::from_str_radix(&digits.replace('_', ""), radix).ok()?;
        let start = self.text[..zero].trim_end_matches('#').len();
        let range = start..zero + 2 + digits.len();
        let decimal = self.constant(value, zero - start, start)?;
        let mistake = self.mistake(
            "a constant is written in decimal",
            "this is in another base",
            range.clone(),
            decimal,
        );
        Some(Mistake { fault: range, ..mistake })
    }

    /// A constant with no mesh, or a label with no parentheses.
    fn bare_number(&self) -> Option<Mistake> {
        if self.token()? != Token::Number {
            return None;
        }
        let digits = &self.text[self.defect.clone()];
        let range = self.defect.clone();
        let is_call = self.text[range.end..].trim_start().starts_with("NEXT");
        let previous = self.before.last()?.token;
        if is_call
            || matches!(
                previous,
                Token::From | Token::ComeFrom | Token::NextFrom | Token::Reinstate
            )
        {
            let message = "a label is written in parentheses";
            return Some(self.mistake(
                message,
                "this is only a number",
                range,
                format!("({digits})"),
            ));
        }
        // After a subscript, a blank parts two numbers that would otherwise be read as one.
        let constants = digits
            .split_whitespace()
            .map(|digits| self.constant(digits.parse().ok()?, 1, range.start));
        let constants: Vec<String> = constants.collect::<Option<_>>()?;
        let message = "a constant starts with `#`";
        Some(self.mistake(message, "this number has no mesh", range, constants.join(" ")))
    }

    /// A value as the dialect writes it at an offset, with at least so many meshes.
    fn constant(&self, value: u64, least_meshes: usize, offset: usize) -> Option<String> {
        let fits = |meshes: &usize| value <= bits::low_ones(16 * *meshes as u32);
        match self.dialect {
            Dialect::Schrodie => {
                let meshes = [1, 2, 4].into_iter().filter(|&n| n >= least_meshes).find(fits)?;
                Some(format!("{}{value}", "#".repeat(meshes)))
            }
            Dialect::Classic if fits(&1) => Some(format!("#{value}")),
            Dialect::Classic if fits(&2) => {
                let [odd, even] =
                    [0xAAAA_AAAA, 0x5555_5555].map(|mask| bits::select_wide(value.into(), mask));
                Some(grouped(&format!("#{odd}$#{even}"), self.open_mark(offset)))
            }
            Dialect::Classic => None,
        }
    }

    /// Brackets round a group, or round an array's subscripts.
    fn brackets(&self) -> Option<Mistake> {
        let start = self.defect.start;
        let open = self.text[start..].chars().next()?;
        let close = [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| pair.0 == open)?.1;
        let mut depth = 0;
        let (length, _) = self.text[start..].char_indices().find(|&(_, c)| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        })?;
        let inner = self.text[start + 1..start + length].trim();
        let range = start..start + length + 1;
        let mistake = match self.before[..] {
            [.., sigil, _] if matches!(sigil.token, Token::ArraySigil(_)) => {
                let subscripts = format!(" SUB {}", inner.replace(", ", " "));
                self.mistake(
                    "subscripts follow SUB",
                    "INTERCAL has no brackets",
                    range.clone(),
                    subscripts,
                )
            }
            _ => self.mistake(
                "a group is written in sparks or ears",
                "parentheses are only for labels, and there are no other brackets",
                range.clone(),
                grouped(inner, self.open_mark(start)),
            ),
        };
        Some(Mistake { fault: range, ..mistake })
    }

    fn subscripted_scalar(&self) -> Option<Mistake> {
        let [.., sigil, number] = self.before[..] else { return None };
        let Token::ScalarSigil(kind) = sigil.token else { return None };
        let mut arrays = VariableKind::ALL.into_iter().filter(|array| array.is_array());
        let array = arrays.find(|array| array.width() == kind.width())?;
        if self.token()? != Token::Sub || !kind.is_scalar() {
            return None;
        }
        let [scalar, array_name] =
            [kind, array].map(|it| format!("{}{}", it.sigil(), &self.text[number.range()]));
        let mistake = self.mistake(
            &format!("{scalar} is a scalar, and has no elements"),
            &format!("the array of this width is {array_name}, which needs a size first"),
            sigil.range(),
            array.sigil().into(),
        );
        Some(Mistake { fault: sigil.start as usize..self.defect.end, ..mistake })
    }

    fn second_sub(&self) -> Option<Mistake> {
        let follows_sub = self.before.iter().any(|lexeme| lexeme.token == Token::Sub);
        (follows_sub && self.token()? == Token::Sub).then(|| {
            let end = self.text.len() - self.text[self.defect.end..].trim_start().len();
            let message = "an element has one SUB, and then all its subscripts";
            self.mistake(message, "this is a second SUB", self.defect.start..end, String::new())
        })
    }

    /// An operator straight after subscripts. In a target it can only belong to the last of them.
    fn bare_element(&self) -> Option<Mistake> {
        if !matches!(self.token()?, Token::Mingle | Token::Select) {
            return None;
        }
        let end = self.before.last()?.end as usize;
        let arrays = self.before.iter().rev().filter(|l| matches!(l.token, Token::ArraySigil(_)));
        let elements = arrays.take(MAX_NESTED_ELEMENTS).filter_map(|array| {
            let start = array.start as usize;
            match parse_expression(&self.text[start..end], self.dialect)?.kind {
                ExprKind::Element(_, subscripts) => {
                    Some((start, start + subscripts.last()?.span.start as usize))
                }
                _ => None,
            }
        });
        let (element, last_subscript) = elements.last()?;
        let is_target = self.before.iter().all(|lexeme| lexeme.token != Token::Gets)
            && !self.text[..element].contains(['\'', '"', '!']);
        let (message, range) = match self.text[end..].find("<-").filter(|_| is_target) {
            Some(arrow) => (
                "a subscript with an operator needs sparks or ears",
                last_subscript..self.text[..end + arrow].trim_end().len(),
            ),
            None => ("an element needs sparks or ears before an operator", element..end),
        };
        let group = grouped(&self.text[range.clone()], self.open_mark(range.start));
        Some(self.mistake(
            message,
            "this could apply to the element or to its subscript",
            range,
            group,
        ))
    }

    fn list_without_plus(&self) -> Option<Mistake> {
        use Token::*;
        let takes_list = |lexeme: &Lexeme| {
            matches!(
                lexeme.token,
                Stash | Retrieve | Ignore | Remember | ReadOut | WriteIn | Entangle | Gerund(_)
            )
        };
        let starts_item =
            matches!(self.token()?, ScalarSigil(_) | ArraySigil(_) | Mesh(_) | Gerund(_));
        if !starts_item || !self.before.iter().any(takes_list) {
            return None;
        }
        // A comma between the items is not the sigil of an array.
        let rest = &self.text[self.defect.start..];
        let past_comma = rest.strip_prefix(',').map(str::trim_start);
        let item = past_comma.filter(|item| !item.starts_with(char::is_numeric)).unwrap_or(rest);
        let gap = self.before.last()?.end as usize..self.text.len() - item.len();
        let message = "the items of a list are joined by `+`";
        Some(self.mistake(message, "a `+` is missing here", gap, " + ".into()))
    }

    fn infix_operator(&self) -> Option<Mistake> {
        let operator = self.text[self.defect.start..].chars().next()?;
        let (unary, name) = infix::bitwise(operator)?;
        let at = self.defect.start..self.defect.start + operator.len_utf8();
        let operands = infix::operands(self.text, at, self.dialect)?;
        Some(self.mistake(
            &format!("INTERCAL has no `{operator}` between two operands"),
            &format!(
                "for a bitwise {name}, mingle the operands, apply `{unary}`, and select the result"
            ),
            operands[0].range.start..operands[1].range.end,
            infix::idiom(unary, &operands, self.dialect),
        ))
    }
}
