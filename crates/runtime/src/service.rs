//! The operations that compiled code leaves to the [`Machine`](crate::Machine).

macro_rules! services {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($operand:ident),*),)*) => {
        /// A call into the runtime. Variables are passed by index, and flags as 0 or 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Service { $($(#[$doc])* $variant,)* }

        impl Service {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($name),)* }
            }

            /// How many operands it takes.
            pub const fn arity(self) -> usize {
                match self { $(Self::$variant => <[&str]>::len(&[$(stringify!($operand)),*]),)* }
            }
        }
    };
}

services! {
    Chance = chance(percent),
    WriteNumber = write_number(low, high, roman),
    ReadNumber = read_number(width),
    /// A tape is passed by its position in [`Tape::ALL`](crate::Tape::ALL).
    WriteText = write_text(array, tape),
    ReadText = read_text(array, ignored, tape),
    WriteByte = write_byte(byte),
    ReadByte = read_byte(),
    MakeBuffer = make_buffer(array),
    AddExtent = add_extent(extent),
    Dimension = dimension(array, ignored),
    TurnArray = turn_array(to, from, mirror, flip, ignored),
    /// Makes the stores of one of the program's tables if `all_fit`, and otherwise fails as the
    /// first of them would whose subscript is out of range.
    StoreTable = store_table(table, all_fit),
    /// The address of an array's elements.
    Elements = elements(array),
    Extent = extent(array, rank, axis),
    StashArray = stash_array(array),
    RetrieveArray = retrieve_array(array, ignored),
    /// Takes the address of the stash's [`StashWindow`](crate::StashWindow), and updates that.
    GrowStash = grow_stash(scalar, window),
    AddArgument = add_argument(value),
    AddArrayArgument = add_array_argument(array),
    CallC = call_c(import),
    /// Copies the array that a caller in C has passed.
    TakeArray = take_array(array, address, length, ignored),
    FillBox = fill_box(cat_box, value),
    Entangle = entangle(first, second),
    ReadBox = read_box(cat_box),
    CatRemains = cat_remains(cat_box),
}

impl Service {
    pub fn can_fail(self) -> bool {
        !matches!(
            self,
            Self::Chance | Self::Elements | Self::Extent | Self::FillBox | Self::AddArgument
        )
    }
}
