//! The tree of a statement, as written. Numbers are not yet checked against their limits.

use crate::{Gerund, Label, Span, UnaryOp, Variable, VariableKind};

#[derive(Clone, Debug)]
pub struct Statement {
    /// From the label, if there is one, to the last token.
    pub span: Span,
    pub label: Option<Number>,
    /// `DO` or `PLEASE`. Only a title, the text before a file's first statement, has none.
    pub identifier: Option<Span>,
    pub polite: bool,
    pub maybe: bool,
    pub negated: bool,
    pub chance: Option<Number>,
    pub thorn: Option<Name>,
    pub body: Body,
    /// What follows the prefix: the thorn, the body and the marker.
    pub body_span: Span,
    pub marker: Option<Marker>,
    /// In `DO a WHILE b`, this is `b`, with the `WHILE` as its identifier.
    pub alongside: Option<Box<Statement>>,
    /// Whether it is the right body of a `WHILE`.
    pub is_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Once,
    Again,
}

/// A literal or a label.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// `None` if it has more than 64 bits.
    pub value: Option<u64>,
    pub span: Span,
}

impl Number {
    pub fn as_label(self) -> Option<Label> {
        self.value.map(Label)
    }
}

/// A variable, or the box that a thorn names.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub kind: VariableKind,
    pub number: Option<u64>,
    pub span: Span,
}

impl Name {
    /// `None` if its number is out of range.
    pub fn variable(self) -> Option<Variable> {
        Some(Variable { kind: self.kind, number: self.number?.try_into().ok()? })
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    /// `a <- b <- value`, with the targets from left to right.
    Assign(Vec<Place>, Expr),
    Dimension(Name, Vec<Expr>),
    /// `to <- |from`, on whole arrays.
    Turn {
        to: Name,
        operators: Vec<UnaryOp>,
        from: Name,
    },
    Next(Number),
    /// `⟨1|ψ⟩ (10) ⟨2|ψ⟩ (20) NEXT`
    ThornNext(Vec<(Name, Number)>),
    Forget(Expr),
    Resume(Expr),
    Stash(Vec<Name>),
    Retrieve(Vec<Name>),
    Ignore(Vec<Name>),
    Remember(Vec<Name>),
    Abstain(Option<Expr>, WrittenTarget),
    Reinstate(WrittenTarget),
    /// `COME FROM`, or `NEXT FROM` if it `pushes`.
    ComeFrom {
        trigger: Trigger,
        pushes: bool,
    },
    /// A [`ExprKind::Variable`] that names an array is text.
    ReadOut(Vec<Expr>),
    WriteIn(Vec<Place>),
    Entangle(Vec<Name>),
    GiveUp,
    TryAgain,
    GoBack,
    GoAhead,
    Create(CreatedLabel, Template),
    /// A body with the shape of some `CREATE`'s template. Only the checker can tell.
    Created(Template),
    Unparsable(Defect),
}

#[derive(Clone, Debug)]
pub enum CreatedLabel {
    Fixed(Number),
    Computed(Expr),
}

#[derive(Clone, Debug)]
pub struct Template {
    /// Its capitals, with a small letter for the kind of each operand.
    pub shape: String,
    pub operands: Vec<Expr>,
}

/// A variable, an element, or a whole array if an array has no subscripts.
#[derive(Clone, Debug)]
pub struct Place {
    pub name: Name,
    pub subscripts: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum WrittenTarget {
    Label(Number),
    Gerunds(Vec<Gerund>),
}

/// What makes a `COME FROM` or `NEXT FROM` take control.
#[derive(Clone, Debug)]
pub enum Trigger {
    Fixed(WrittenTarget),
    Computed(Expr),
}

/// Where and why a body does not parse.
#[derive(Clone, Copy, Debug)]
pub struct Defect {
    pub span: Span,
    pub kind: DefectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefectKind {
    /// It starts like no statement at all, as a comment does.
    Prose,
    Unexpected,
    Incomplete,
    UnclosedMark,
    /// A mark that closes nothing, or the other kind of mark.
    StrayMark,
    /// The tokens are in a possible order, but break this rule.
    Rule(&'static str),
    /// It has too many tokens, so nobody tried to parse it.
    TooLong,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// How many levels nest below this one. It never exceeds the limit: see [`ExprKind::TooDeep`].
    pub(crate) depth: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant {
        width: u8,
        value: Option<u64>,
    },
    Variable(Name),
    Element(Name, Vec<Expr>),
    Group(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Mingle(Box<Expr>, Box<Expr>),
    Select(Box<Expr>, Box<Expr>),
    /// The left operand is a scalar.
    Slat(Box<Expr>, Box<Expr>),
    /// Stands for a tree past the depth limit, so that no pass recurses that far.
    TooDeep,
}

impl Expr {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (first, second): (&[Expr], Option<&Expr>) = match &self.kind {
            ExprKind::Constant { .. } | ExprKind::Variable(_) | ExprKind::TooDeep => (&[], None),
            ExprKind::Element(_, subscripts) => (subscripts, None),
            ExprKind::Group(inner) | ExprKind::Unary(_, inner) => (&[], Some(inner)),
            ExprKind::Mingle(left, right)
            | ExprKind::Select(left, right)
            | ExprKind::Slat(left, right) => (std::slice::from_ref(left), Some(right)),
        };
        first.iter().chain(second)
    }
}

impl Statement {
    /// The right body of a `WHILE`. It has no label, prefix or marker of its own.
    pub(crate) fn part(span: Span, word: Span, body: Body, body_span: Span) -> Self {
        Self {
            span,
            label: None,
            identifier: Some(word),
            polite: false,
            maybe: false,
            negated: false,
            chance: None,
            thorn: None,
            body,
            body_span,
            marker: None,
            alongside: None,
            is_part: true,
        }
    }

    pub fn is_title(&self) -> bool {
        self.identifier.is_none()
    }

    pub fn is_comment(&self) -> bool {
        self.negated && self.defect().is_some()
    }

    pub fn defect(&self) -> Option<Defect> {
        match self.body {
            Body::Unparsable(defect) => Some(defect),
            _ => None,
        }
    }
}

impl Body {
    /// `None` for `GIVE UP`, which has no gerund.
    pub fn gerund(&self) -> Option<Gerund> {
        Some(match self {
            Self::Assign(..) | Self::Dimension(..) | Self::Turn { .. } => Gerund::Calculating,
            Self::Next(_) | Self::ThornNext(_) => Gerund::Nexting,
            Self::Forget(_) => Gerund::Forgetting,
            Self::Resume(_) => Gerund::Resuming,
            Self::Stash(_) => Gerund::Stashing,
            Self::Retrieve(_) => Gerund::Retrieving,
            Self::Ignore(_) => Gerund::Ignoring,
            Self::Remember(_) => Gerund::Remembering,
            Self::Abstain(..) => Gerund::Abstaining,
            Self::Reinstate(_) => Gerund::Reinstating,
            Self::ComeFrom { pushes: false, .. } => Gerund::ComingFrom,
            Self::ComeFrom { pushes: true, .. } => Gerund::NextingFrom,
            Self::ReadOut(_) => Gerund::ReadingOut,
            Self::WriteIn(_) => Gerund::WritingIn,
            Self::Entangle(_) => Gerund::Entangling,
            Self::TryAgain => Gerund::TryingAgain,
            Self::Unparsable(_) | Self::Created(_) => Gerund::Commenting,
            Self::Create(..) => Gerund::Creating,
            Self::GoBack => Gerund::GoingBack,
            Self::GoAhead => Gerund::GoingAhead,
            Self::GiveUp => return None,
        })
    }

    /// The labels that it refers to.
    pub fn label_operands(&self) -> Vec<Number> {
        match self {
            Self::Next(label)
            | Self::Create(CreatedLabel::Fixed(label), _)
            | Self::Abstain(_, WrittenTarget::Label(label))
            | Self::Reinstate(WrittenTarget::Label(label))
            | Self::ComeFrom { trigger: Trigger::Fixed(WrittenTarget::Label(label)), .. } => {
                vec![*label]
            }
            Self::ThornNext(arms) => arms.iter().map(|arm| arm.1).collect(),
            _ => Vec::new(),
        }
    }

    /// Each variable that it names, with whether it changes that. They are in no particular order.
    pub fn variables(&self) -> Vec<(Name, bool)> {
        let mut found: Vec<(Name, bool)> = match self {
            Self::Assign(places, _) | Self::WriteIn(places) => {
                places.iter().map(|place| (place.name, true)).collect()
            }
            Self::Dimension(array, _) => vec![(*array, true)],
            Self::Turn { to, from, .. } => vec![(*to, true), (*from, false)],
            Self::Retrieve(names) | Self::Entangle(names) => {
                names.iter().map(|&it| (it, true)).collect()
            }
            Self::Stash(names) | Self::Ignore(names) | Self::Remember(names) => {
                names.iter().map(|&it| (it, false)).collect()
            }
            Self::ThornNext(arms) => arms.iter().map(|&(thorn, _)| (thorn, false)).collect(),
            _ => Vec::new(),
        };
        let mut pending = self.expressions();
        while let Some(expr) = pending.pop() {
            if let ExprKind::Variable(name) | ExprKind::Element(name, _) = expr.kind {
                found.push((name, false));
            }
            pending.extend(expr.operands());
        }
        found
    }

    /// Its outermost expressions, subscripts of targets included.
    pub fn expressions(&self) -> Vec<&Expr> {
        fn subscripts(places: &[Place]) -> impl Iterator<Item = &Expr> {
            places.iter().flat_map(|place| &place.subscripts)
        }
        match self {
            Self::Assign(targets, value) => subscripts(targets).chain([value]).collect(),
            Self::WriteIn(targets) => subscripts(targets).collect(),
            Self::Dimension(_, list) | Self::ReadOut(list) => list.iter().collect(),
            Self::Created(template) => template.operands.iter().collect(),
            Self::Forget(expr)
            | Self::Create(CreatedLabel::Computed(expr), _)
            | Self::Resume(expr)
            | Self::Abstain(Some(expr), _)
            | Self::ComeFrom { trigger: Trigger::Computed(expr), .. } => vec![expr],
            _ => Vec::new(),
        }
    }
}
