/* Mixes two words of 64 bits with sums and a shift. */
#include "twin.h"
int main(void) {
    uint64_t first = 1, second = 11400714819323198485u;
    for (uint64_t steps = read_number(); steps--;) {
        first += second;
        second ^= first >> 7;
        second += first;
    }
    printf("%llu\n%llu\n", (unsigned long long)first, (unsigned long long)second);
}
