/* The routine of mix.schrodie, as a plain C function. */
#include <stdint.h>

uint64_t twin_mix(uint64_t a, uint64_t b) { return a ^ b; }
