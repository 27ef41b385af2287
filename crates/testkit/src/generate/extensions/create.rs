//! `CREATE`, the statements that it makes, and their meanings.

use super::operands::{NARROW, WIDE};
use super::{Feature, Generator};

/// No two of these spell a keyword together.
const VERBS: &[&str] = &["ZAP", "MIX", "HUM", "JIG"];
const PARTICLES: &[&str] = &["WITH", "PLUS", "TO"];
const FIRST_OPERAND: usize = 1601;
const MISSING_LABEL: u32 = 9999;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Scalar,
    Element,
    Array,
    Other,
}

/// A verb, which may be empty, and then the operands with the particle between them.
#[derive(Clone)]
pub(super) struct Template {
    verb: &'static str,
    particle: &'static str,
    operands: Vec<Kind>,
}

impl Generator {
    pub(super) fn creation(&mut self, depth: u32) {
        let body = self.create_body(depth);
        if self.one_in(6) {
            self.put_adorned(body);
        } else {
            self.put(body);
        }
        for _ in 0..self.random.u32(1..=3) {
            let body = self.created_body();
            if self.one_in(6) {
                let body = self.modified(&body);
                self.put(body);
            } else {
                self.put_adorned(body);
            }
            self.maybe_parts(0);
        }
        self.put("READ OUT .1 + .2 + :1 + :1601");
    }

    /// A `CREATE` of a new shape, or of a new meaning for an old one.
    pub(super) fn create_body(&mut self, depth: u32) -> String {
        let template = match self.extensions.templates.last().cloned() {
            Some(old) if self.one_in(3) => old,
            _ => self.new_template(),
        };
        let label = self.subroutine(|this, _| this.meaning_of(&template, depth));
        let chosen = match self.random.u32(..8) {
            _ if template.verb.is_empty() => format!("({label})"),
            _ if self.is_wild() => format!("#{}", self.pick(&[0, MISSING_LABEL])),
            0 => format!("#{label}"),
            1 | 2 => {
                let variable = self.new_variable(NARROW);
                let setting = if self.uses(Feature::Overloading) {
                    format!("DO :8 <- {variable}/#{label}")
                } else {
                    format!("DO {variable} <- #{label}")
                };
                self.prologue.push(setting);
                variable
            }
            _ => format!("({label})"),
        };
        let body = format!("CREATE {chosen} {}", self.spell(&template));
        self.extensions.templates.push(template);
        body
    }

    /// A statement of the newest shape, or seldom of an older one. Without any, a `CREATE`.
    pub(super) fn created_body(&mut self) -> String {
        let Some(newest) = self.extensions.templates.len().checked_sub(1) else {
            return self.create_body(0);
        };
        let position = if self.one_in(6) { self.random.usize(..=newest) } else { newest };
        self.spell(&self.extensions.templates[position].clone())
    }

    fn new_template(&mut self) -> Template {
        use Kind::{Array, Element, Other, Scalar};
        let kinds = [Scalar, Scalar, Scalar, Element, Element, Other, Other, Array];
        let count = self.pick(&[0, 1, 1, 2, 2, 3]);
        Template {
            verb: if count > 1 && self.one_in(4) { "" } else { self.pick(VERBS) },
            particle: self.pick(PARTICLES),
            operands: (0..count).map(|_| self.pick(&kinds)).collect(),
        }
    }

    fn spell(&mut self, template: &Template) -> String {
        let operands: Vec<String> =
            template.operands.iter().map(|&kind| self.operand_of(kind)).collect();
        let operands = operands.join(&format!(" {} ", template.particle));
        format!("{} {operands}", template.verb).trim().into()
    }

    fn operand_of(&mut self, kind: Kind) -> String {
        let width = self.width();
        match kind {
            // An operand of the caller, handed on.
            Kind::Scalar if self.one_in(8) => format!(":{FIRST_OPERAND}"),
            Kind::Scalar => self.scalar_of(width),
            Kind::Element => self.element_of(width),
            Kind::Array => self.pick(&[",1", ",2", ";1"]).into(),
            Kind::Other => match self.random.u32(..4) {
                0 => format!("#{}", self.number()),
                1 => format!("{}${}", self.scalar_of(NARROW), self.scalar_of(NARROW)),
                2 => format!("'{}'", self.storable(width, 1)),
                _ => format!("'{}'", self.operand(WIDE, 2)),
            },
        }
    }

    fn meaning_of(&mut self, template: &Template, depth: u32) {
        self.put_mark();
        for (number, &kind) in (FIRST_OPERAND..).zip(&template.operands) {
            if kind != Kind::Array || self.one_in(8) {
                self.put(format!("READ OUT :{number}"));
            }
            let is_place = matches!(kind, Kind::Scalar | Kind::Element);
            if self.one_in(if is_place { 2 } else { 10 }) {
                let value = self.operand(NARROW, 1);
                self.put(format!(":{number} <- {value}"));
            }
        }
        self.maybe_parts(depth);
        if self.one_in(12) {
            // Either way the operands stay overloaded.
            let exit = self.pick(&["FORGET #1", "RESUME #2"]);
            self.put(exit);
        }
    }
}
