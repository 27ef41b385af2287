/* Steps a congruential generator, and folds its halves together each time. */
#include "twin.h"
int main(void) {
    uint32_t state = 0;
    for (long steps = read_number() * 10000; steps--;) {
        state = state * 1664525 + 12345;
        state ^= state >> 16;
    }
    print_bytes(state, 4);
}
