//! Reads `rules.txt`.

use rustc_hash::FxHashMap;
use schrodie_ir::{BinaryOp, Inst, UnaryOp};
use std::iter::{self, Peekable};
use std::sync::LazyLock;
use std::vec;

/// The letters that a rule may use. A variable is a position among them.
pub const VARIABLES: [char; 8] = ['a', 'b', 'c', 'j', 'k', 'm', 'n', 'p'];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Choose,
}

#[derive(Clone)]
pub enum Pattern {
    Literal(u64),
    Variable(usize),
    /// All the low bits that a variable can have.
    Ceiling(usize),
    Apply(Operator, Vec<Pattern>),
}

pub struct Rule {
    pub pattern: Pattern,
    pub replacement: Pattern,
    pub conditions: Vec<Pattern>,
    #[cfg(test)]
    pub text: &'static str,
}

/// The rules for each outermost operator, in order.
pub static RULES: LazyLock<FxHashMap<Operator, Vec<Rule>>> = LazyLock::new(|| {
    let mut rules = FxHashMap::<Operator, Vec<Rule>>::default();
    let mut definitions = FxHashMap::default();
    let lines = include_str!("rules.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut reader = Reader::new(line, &definitions);
        if reader.take("let") {
            let name = reader.word();
            let _parameter = reader.word();
            let body = reader.pattern();
            definitions.insert(name, body);
            continue;
        }
        let rule = reader.rule();
        let Pattern::Apply(operator, _) = rule.pattern else { panic!("no operator in {line}") };
        rules.entry(operator).or_default().push(rule);
    }
    rules
});

impl Operator {
    pub fn of(inst: Inst) -> Option<Self> {
        match inst {
            Inst::Unary(op, _) => Some(Self::Unary(op)),
            Inst::Binary(op, ..) => Some(Self::Binary(op)),
            Inst::Choose(..) => Some(Self::Choose),
            _ => None,
        }
    }

    /// The operator with this name, and how many operands it takes.
    fn named(name: &str) -> Option<(Self, usize)> {
        let unary = UnaryOp::ALL.iter().map(|&op| (op.name(), Self::Unary(op), 1));
        let binary = BinaryOp::ALL.iter().map(|&op| (op.name(), Self::Binary(op), 2));
        let mut all = unary.chain(binary).chain([("choose", Self::Choose, 3)]);
        all.find(|known| known.0 == name).map(|(_, operator, arity)| (operator, arity))
    }
}

impl Pattern {
    /// The body of a definition, with an argument in place of its one variable.
    fn applied_to(&self, argument: &Self) -> Self {
        match self {
            Self::Variable(_) => argument.clone(),
            Self::Apply(operator, operands) => {
                let operands = operands.iter().map(|operand| operand.applied_to(argument));
                Self::Apply(*operator, operands.collect())
            }
            _ => self.clone(),
        }
    }
}

/// Each operator takes a fixed number of operands, so the punctuation is only for people.
struct Reader<'a> {
    line: &'static str,
    words: Peekable<vec::IntoIter<&'static str>>,
    definitions: &'a FxHashMap<&'static str, Pattern>,
}

impl<'a> Reader<'a> {
    fn new(line: &'static str, definitions: &'a FxHashMap<&'static str, Pattern>) -> Self {
        let words = line.split([' ', '(', ')', ',', '=', '>']).filter(|word| !word.is_empty());
        Self { line, words: words.collect::<Vec<_>>().into_iter().peekable(), definitions }
    }

    fn take(&mut self, word: &'static str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }

    fn word(&mut self) -> &'static str {
        self.words.next().unwrap_or_else(|| panic!("an operand is missing in {}", self.line))
    }

    fn rule(&mut self) -> Rule {
        self.take("unproved");
        let pattern = self.pattern();
        let replacement = self.pattern();
        self.take("if");
        let conditions = iter::from_fn(|| self.words.peek().is_some().then(|| self.pattern()));
        Rule {
            pattern,
            replacement,
            conditions: conditions.collect(),
            #[cfg(test)]
            text: self.line,
        }
    }

    fn pattern(&mut self) -> Pattern {
        let word = self.word();
        if let Some((operator, arity)) = Operator::named(word) {
            return Pattern::Apply(operator, (0..arity).map(|_| self.pattern()).collect());
        }
        if let Some(body) = self.definitions.get(word) {
            return body.applied_to(&self.pattern());
        }
        if word == "ceiling" {
            let letter = self.word();
            return Pattern::Ceiling(self.variable(letter));
        }
        match word.strip_prefix("0x").map_or(word.parse(), |hex| u64::from_str_radix(hex, 16)) {
            Ok(literal) => Pattern::Literal(literal),
            Err(_) => Pattern::Variable(self.variable(word)),
        }
    }

    fn variable(&self, word: &str) -> usize {
        let position = VARIABLES.iter().position(|&letter| word.chars().eq([letter]));
        position.unwrap_or_else(|| panic!("{word} is unknown in {}", self.line))
    }
}
