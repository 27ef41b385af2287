//! Names in generated C.

/// The first line of a file of C, by which it is known to be ours, and so safe to replace.
pub const GENERATED_LINE: &str = "/* Written by schrodie, which will overwrite any changes. */";

/// The lower-case words that C, C++, their usual headers or their compilers have taken.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum errno explicit \
    export extern false far float for friend goto i386 if imaginary inline int interface linux long \
    main mutable namespace near new noexcept noreturn not not_eq nullptr offsetof operator or or_eq \
    private protected public register reinterpret_cast requires restrict return short signed sizeof \
    small static static_assert static_cast stderr stdin stdout struct sun switch template this \
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using \
    virtual void volatile while xor xor_eq";

pub fn is_c_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The identifiers of one scope.
#[derive(Clone, Default)]
pub struct CNames(std::collections::BTreeSet<String>);

impl CNames {
    /// An identifier like `wanted` that means nothing to C, and that has not been given before.
    pub fn claim(&mut self, wanted: &str) -> String {
        self.claim_within(&Self::default(), wanted)
    }

    /// Marks a name as given.
    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.into());
    }

    /// The same as [`Self::claim`], but it also hides no name of the scope round this one.
    pub fn claim_within(&mut self, outer: &Self, wanted: &str) -> String {
        let is_reserved = wanted.ends_with("_t") || RESERVED.split(' ').any(|word| word == wanted);
        let stem = if is_reserved { format!("{wanted}_") } else { wanted.into() };
        let mut name = stem.clone();
        for count in 2.. {
            if !outer.0.contains(&name) && self.0.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{count}");
        }
        name
    }
}
