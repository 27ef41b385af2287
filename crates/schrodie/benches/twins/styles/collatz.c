/* Finds the longest Collatz chain that starts below a limit. */
#include "twin.h"
int main(void) {
    uint32_t longest = 0;
    for (uint64_t start = read_number(); start; start--) {
        uint32_t length = 1;
        for (uint64_t n = start; n != 1; length++) n = n & 1 ? 3 * n + 1 : n >> 1;
        if (longest < length) longest = length;
    }
    printf("%u\n", longest);
}
