//! The names of variables.

use core::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VariableKind {
    Spot,
    TwoSpot,
    FourSpot,
    Tail,
    Hybrid,
    DoubleHybrid,
    CatBox,
}

impl VariableKind {
    pub const ALL: [Self; 7] = [
        Self::Spot,
        Self::TwoSpot,
        Self::FourSpot,
        Self::Tail,
        Self::Hybrid,
        Self::DoubleHybrid,
        Self::CatBox,
    ];

    pub fn sigil(self) -> &'static str {
        [".", ":", "::", ",", ";", ";;", "[]"][self as usize]
    }

    /// The bits in a value, or in one element.
    pub fn width(self) -> u32 {
        match self {
            Self::Spot | Self::Tail => 16,
            Self::TwoSpot | Self::Hybrid => 32,
            Self::FourSpot | Self::DoubleHybrid | Self::CatBox => 64,
        }
    }

    pub fn max_value(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Spot | Self::TwoSpot | Self::FourSpot)
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Tail | Self::Hybrid | Self::DoubleHybrid)
    }
}

/// A variable as the source names it, such as `:12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    pub kind: VariableKind,
    pub number: u16,
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.kind.sigil(), self.number)
    }
}
