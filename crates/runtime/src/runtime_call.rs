//! The operations that compiled code leaves to the [`Machine`](crate::Machine).

macro_rules! runtime_calls {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($operand:ident),*),)*) => {
        /// A call into the runtime. Variables are passed by index, and flags as 0 or 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum RuntimeCall { $($(#[$doc])* $variant,)* }

        impl RuntimeCall {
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

runtime_calls! {
    Chance = chance(percent),
    WriteNumber = write_number(low, high, roman),
    ReadNumber = read_number(width),
    /// A tape is passed by its position in [`Tape::ALL`](crate::Tape::ALL).
    WriteText = write_text(array, tape),
    ReadText = read_text(array, ignored, tape),
    WriteByte = write_byte(byte),
    ReadByte = read_byte(),
    PeekByte = peek_byte(),
    /// One element of text from the program's tape.
    ReadElement = read_element(),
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
    AddArrayArgument = add_array_argument(array, ignored),
    CallC = call_c(import),
    /// Copies the array that a caller in C has passed.
    CopyArray = copy_array(array, address, length, ignored),
    /// Gives all those copies to their variables.
    AssignArrays = assign_arrays(),
    FillBox = fill_box(cat_box, value),
    Entangle = entangle(first, second),
    ReadBox = read_box(cat_box),
    CatRemains = cat_remains(cat_box),
    /// Takes the code of an [`Operator`](crate::Operator).
    Operate = operate(operator, left, right),

    // With threads, the runtime holds the NEXT stack and the scalars' stashes.
    /// Gives the address of this many words, which all threads have in common.
    StartThreads = start_threads(words),
    /// Says what to do when the code next returns. It takes a [`Request`] by its position.
    Request = request(kind, place, entry),
    GoAhead = go_ahead(),
    Depth = depth(),
    PushEntry = push_entry(place),
    /// Gives the place of the oldest entry that it pops.
    PopEntries = pop_entries(count),
    StashScalar = stash_scalar(scalar, value),
    RetrieveScalar = retrieve_scalar(scalar),
}

impl RuntimeCall {
    pub fn uses_streams(self) -> bool {
        matches!(
            self,
            Self::WriteNumber
                | Self::WriteText
                | Self::WriteByte
                | Self::ReadNumber
                | Self::ReadText
                | Self::ReadByte
                | Self::PeekByte
                | Self::ReadElement
        )
    }

    pub fn can_fail(self) -> bool {
        !matches!(
            self,
            Self::Chance
                | Self::Elements
                | Self::Extent
                | Self::FillBox
                | Self::AddArgument
                | Self::AssignArrays
                | Self::StartThreads
                | Self::Request
                | Self::Depth
                | Self::PushEntry
                | Self::PopEntries
        )
    }
}

/// What compiled code has to return for, since it needs the scalars that may be in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// What a return means if nothing has been requested.
    EndTurn,
    EndThread,
    /// Makes a thread at a place, with an entry unless that is 0.
    Fork,
    Weave,
    Choose,
    GoBack,
}

impl Request {
    pub const ALL: [Self; 6] =
        [Self::EndTurn, Self::EndThread, Self::Fork, Self::Weave, Self::Choose, Self::GoBack];
}
