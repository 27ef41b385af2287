#include <stdint.h>

/* A variable with no name is called after its number: v1 is .1, w1 is :1 and x1 is ::1, and the
   arrays tail1, hybrid1 and wide1 are ,1 and ;1 and ;;1. A store wraps to the variable's type. */
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

/* The runtime holds the arrays and the stashes, by these numbers. */
typedef struct { u64 id; } Array16;
typedef struct { u64 id; } Array32;
typedef struct { u64 id; } Array64;
typedef struct { u64 id; } Stash;

#if defined __GNUC__
#define UNUSED __attribute__((unused))
/* These would be about the program that was decompiled, and not about its C. */
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wbool-compare"
/* A routine may be called (EXIT) or (ABS). Its function is static, and so is not C's. */
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#pragma GCC diagnostic ignored "-Wincompatible-library-redeclaration"
#else
#define UNUSED
#endif

/* The runtime. An error in any of these ends the program. */
void *schrodie_library_new(void);
void *schrodie_c_start(void *state, int argc, char **argv);
_Noreturn void schrodie_c_give_up(void);
_Noreturn void schrodie_c_fail(const char *code, const char *message, const char *cause);
void *schrodie_c_element(u64 array, u64 rank, const u64 *subscripts);
void schrodie_c_store(u64 array, u64 count, const u64 *subscripts_and_value);
void schrodie_c_dimension(u64 array, u64 rank, const u64 *extents);
void schrodie_c_check_subscript(u64 array, u64 rank, u64 axis, u64 subscript);
void schrodie_c_turn(u64 to, u64 from, u64 mirrors, u64 flips);
void schrodie_c_ignore(u64 array, u64 is_ignored);
void schrodie_c_stash_array(u64 array);
void schrodie_c_retrieve_array(u64 array);
void schrodie_c_stash(u64 scalar, u64 value);
u64 schrodie_c_retrieve(u64 scalar);
void schrodie_c_read_out(u64 high, u64 low, u64 is_roman);
void schrodie_c_read_out_text(u64 array, u64 skips_nul);
u64 schrodie_c_write_in(u64 width);
void schrodie_c_write_in_text(u64 array);
u64 schrodie_c_chance(u64 percent);
u64 schrodie_c_select(u64 value, u64 mask);
u64 schrodie_c_spread(u64 value, u64 mask);
static void *schrodie_state;

/* Each argument of the program is a line of its input. */
static inline void start(int argc, char **argv) { schrodie_state = schrodie_c_start(schrodie_library_new(), argc, argv); }
static inline _Noreturn void give_up(void) { schrodie_c_give_up(); }
static inline _Noreturn void fail(const char *code, const char *cause) { schrodie_c_fail(code, 0, cause); }
static inline _Noreturn void not_a_statement(const char *text) { schrodie_c_fail("E000", text, "this statement is not valid"); }

/* Arrays. Subscripts start at 1. `store` also checks that the value fits, and heeds IGNORE. */
#define NUMBERS(...) sizeof((const u64[]){__VA_ARGS__}) / sizeof(u64), (const u64[]){__VA_ARGS__}
#define at(a, ...) (*_Generic(a, Array16: element16, Array32: element32, Array64: element64)(a.id, NUMBERS(__VA_ARGS__)))
#define store(a, ...) schrodie_c_store(a.id, NUMBERS(__VA_ARGS__))
#define fill(a, first, ...) fill_from(a.id, first, NUMBERS(__VA_ARGS__))
#define dimension(a, ...) schrodie_c_dimension(a.id, NUMBERS(__VA_ARGS__))
#define turn(to, from, mirrors, flips) schrodie_c_turn(to.id, from.id, mirrors, flips)
#define check_subscript(a, rank, axis, subscript) schrodie_c_check_subscript(a.id, rank, axis, subscript)
#define stash_array(a) schrodie_c_stash_array(a.id)
#define retrieve_array(a) schrodie_c_retrieve_array(a.id)
#define ignore(a) schrodie_c_ignore(a.id, 1)
#define remember(a) schrodie_c_ignore(a.id, 0)
static inline u16 *element16(u64 array, u64 rank, const u64 *subscripts) { return schrodie_c_element(array, rank, subscripts); }
static inline u32 *element32(u64 array, u64 rank, const u64 *subscripts) { return schrodie_c_element(array, rank, subscripts); }
static inline u64 *element64(u64 array, u64 rank, const u64 *subscripts) { return schrodie_c_element(array, rank, subscripts); }
static inline void check_extent(u64 extent) { if (extent == 0) schrodie_c_dimension(0, NUMBERS(0)); }
static inline void fill_from(u64 array, u64 first, u64 count, const u64 *values) {
    for (u64 i = 0; i < count; i++) schrodie_c_store(array, NUMBERS(first + i, values[i]));
}
static inline void stash(Stash stash, u64 value) { schrodie_c_stash(stash.id, value); }
static inline u64 retrieve(Stash stash) { return schrodie_c_retrieve(stash.id); }

/* READ OUT, WRITE IN and chances. */
#define read_out_tape(a) schrodie_c_read_out_text(a.id, 0)
#define read_out_text(a) schrodie_c_read_out_text(a.id, 1) /* The same, but it prints no byte 0. */
#define write_in_tape(a) schrodie_c_write_in_text(a.id)
static inline void read_out128(u64 high, u64 low, u64 is_roman) { schrodie_c_read_out(high, low, is_roman); }
static inline void read_out(u64 value) { read_out128(0, value, 0); }
static inline void read_out_roman(u64 value) { read_out128(0, value, 1); }
static inline u32 write_in32(void) { return (u32)schrodie_c_write_in(32); }
static inline u64 write_in64(void) { return schrodie_c_write_in(64); }
static inline u16 chance(u64 percent) { return (u16)schrodie_c_chance(percent); }

/* Arithmetic. Division by 0 gives 0, and leaves the dividend as the remainder. */
static inline u64 divide(u64 a, u64 b) { return b ? a / b : 0; }
static inline u64 modulo(u64 a, u64 b) { return b ? a % b : a; }
static inline u64 shift_left(u64 a, u64 count) { return count < 64 ? a << count : 0; }
static inline u64 shift_right(u64 a, u64 count) { return count < 64 ? a >> count : 0; }
static inline u64 saturating_add(u64 a, u64 b) { return a + b < a ? UINT64_MAX : a + b; }
static inline u64 saturating_sub(u64 a, u64 b) { return a < b ? 0 : a - b; }
static inline u64 min(u64 a, u64 b) { return a < b ? a : b; }
static inline u64 max(u64 a, u64 b) { return a < b ? b : a; }
static inline u16 less_signed(u64 a, u64 b) { return (a ^ (u64)1 << 63) < (b ^ (u64)1 << 63); }

/* Bits. `select_bits` is INTERCAL's select, and `spread_bits` is its opposite. */
static inline u64 lowest_bit(u64 a) { return a & (0 - a); }
static inline u16 popcount(u64 a) { u16 n = 0; for (; a; a &= a - 1) n++; return n; }
static inline u16 trailing_zeros(u64 a) { return popcount(lowest_bit(a) - 1); }
static inline u64 reverse(u64 a) { u64 r = 0; for (int i = 0; i < 64; i++) r = r << 1 | (a >> i & 1); return r; }
static inline u16 reverse8(u64 a) { return (u16)(reverse(a) >> 56); }
static inline u16 leading_zeros(u64 a) { return trailing_zeros(reverse(a)); }
static inline u32 rotate32(u64 a, u64 right) { return (u32)a >> right % 32 | (u32)a << (0 - right) % 32; }
static inline u64 rotate64(u64 a, u64 right) { return a >> right % 64 | a << (0 - right) % 64; }
static inline u64 select_bits(u64 a, u64 mask) { return schrodie_c_select(a, mask); }
static inline u64 spread_bits(u64 a, u64 mask) { return schrodie_c_spread(a, mask); }
static inline u64 mingle(u64 a, u64 b) { return spread_bits(a, 0xaaaaaaaaaaaaaaaa) | spread_bits(b, 0x5555555555555555); }

/* Checks. Each gives its operand, unless that is too large. */
@CHECKS@

/* The library's routines, compiled from their source. */
@LIBRARY@

/* Text. `spell` fills an array with what READ OUT prints as `text`, if it last printed `previous`.
   The other two do so with each character in turn, and READ OUT the array each time. */
#define spell(a, previous, text) spell_into(a.id, previous, text, 0)
#define spell_out_tape(a, previous, text) spell_into(a.id, previous, text, 1)
#define spell_out_text(a, previous, text) spell_into(a.id, previous, text, 2)
static inline void spell_into(u64 array, const char *previous, const char *text, int prints) {
    for (u64 i = 0; text[i]; previous = &text[i++]) {
        u64 step = (reverse8((u64)*previous) - reverse8((u64)text[i])) & 255;
        schrodie_c_store(array, NUMBERS(prints ? 1 : i + 1, step));
        if (prints) schrodie_c_read_out_text(array, prints == 2);
    }
}
static inline void print(const char *text) { while (*text) put_byte((unsigned char)*text++); }
