
/* The NEXT stack of a program that is too tangled for C's own. An entry says where it resumes. */
static u32 schrodie_entries[@LIMIT@], schrodie_depth;
static inline u32 stack_depth(void) { return schrodie_depth; }
static inline void push(u32 entry) {
    if (schrodie_depth == @LIMIT@) fail("E123", "the NEXT stack is full");
    schrodie_entries[schrodie_depth++] = entry;
}
static inline void forget(u64 count) { schrodie_depth = (u32)saturating_sub(schrodie_depth, count); }
static inline u32 resume_at_most(u64 count) {
    if (schrodie_depth == 0) fail("E632", "a RESUME finds the NEXT stack empty");
    forget(count);
    return schrodie_entries[schrodie_depth];
}
static inline u32 resume(u64 count) {
    if (count == 0) fail("E621", "the count of a RESUME is 0");
    if (count > schrodie_depth) fail("E632", "a RESUME takes more than the NEXT stack holds");
    return resume_at_most(count);
}
