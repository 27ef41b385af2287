//! Error codes and their traditional messages, most of which come from the INTERCAL manuals.

macro_rules! error_codes {
    ($($variant:ident = $name:literal $message:literal,)*) => {
        /// An error at compile time or at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ErrorCode { $($variant,)* }

        impl ErrorCode {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The code as users see it, such as `E123`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn message(self) -> &'static str {
                match self { $(Self::$variant => $message,)* }
            }
        }
    };
}

error_codes! {
    Unparsable = "E000" "DOUBLE OR SINGLE PRECISION ARITHMETIC OVERFLOW",
    BadConstant = "E017" "DO YOU EXPECT ME TO FIGURE THIS OUT?",
    ObservedCat = "E077" "YOU CANNOT ENTANGLE A DEAD CAT",
    TooRude = "E079" "PROGRAMMER IS INSUFFICIENTLY POLITE",
    TooPolite = "E099" "PROGRAMMER IS OVERLY POLITE",
    StackFull = "E123" "PROGRAM HAS DISAPPEARED INTO THE BLACK LAGOON",
    NextToNowhere = "E129" "PROGRAM HAS GOTTEN LOST",
    AbstainFromNowhere = "E139" "I WASN'T PLANNING TO GO THERE ANYWAY",
    RepeatedLabel = "E182" "YOU MUST LIKE THIS LABEL A LOT!",
    BadLabel = "E197" "SO!  65535 LABELS AREN'T ENOUGH FOR YOU?",
    BadVariable = "E200" "NOTHING VENTURED, NOTHING GAINED",
    OutOfMemory = "E222" "BUMMER, DUDE!",
    ZeroDimension = "E240" "ERROR HANDLER PRINTED SNIDE REMARK",
    BadSubscript = "E241" "VARIABLES MAY NOT BE STORED IN WEST HYPERSPACE",
    TooWide = "E275" "DON'T BYTE OFF MORE THAN YOU CAN CHEW",
    Irreversible = "E277" "YOU CAN ONLY DISTORT THE LAWS OF MATHEMATICS SO FAR",
    TooDeep = "E281" "THAT MUCH QUOTATION AMOUNTS TO PLAGIARISM",
    TooLarge = "E345" "THAT'S TOO COMPLEX FOR ME TO GRASP",
    NoChoice = "E404" "I'M ALL OUT OF CHOICES!",
    EmptyStash = "E436" "THROW STICK BEFORE RETRIEVING!",
    ComeFromNowhere = "E444" "IT CAME FROM BEYOND SPACE",
    Hypercube = "E4D1" "ROTATING A HYPERCUBE IS LEFT AS AN EXERCISE FOR THE READER",
    Overflow = "E533" "YOU WANT MAYBE WE SHOULD IMPLEMENT 64-BIT VARIABLES?",
    ComeFromClash = "E555" "FLOW DIAGRAM IS EXCESSIVELY CONNECTED",
    NoInput = "E562" "I DO NOT COMPUTE",
    BadDigit = "E579" "WHAT BASE AND/OR LANGUAGE INCLUDES",
    ResumeZero = "E621" "ERROR TYPE 621 ENCOUNTERED",
    ResumeTooDeep = "E632" "THE NEXT STACK RUPTURES.  ALL DIE.  OH, THE EMBARRASSMENT!",
    FellOff = "E633" "PROGRAM FELL OFF THE EDGE",
    VoidPrinted = "E666" "DO NOT STARE INTO VOID WITH REMAINING EYE",
    Stopped = "E700" "PROGRAM WAS ASKED TO LEAVE",
    NoSource = "E777" "A SOURCE IS A SOURCE, OF COURSE, OF COURSE",
    NoOutput = "E888" "I HAVE NO FILE AND I MUST SCREAM",
    AfterTryAgain = "E993" "I GAVE UP LONG AGO",
    NotCovered = "E995" "DO YOU REALLY EXPECT ME TO HAVE IMPLEMENTED THAT?",
    BadWhirlpool = "E997" "ILLEGAL POSSESSION OF A CONTROLLED UNARY OPERATOR",
    VoidTooFat = "E2010" "CAT IS TOO FAT",
}
