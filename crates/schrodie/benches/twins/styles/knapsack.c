/* Fills a knapsack from scrambled items, by a table of the best value for each size. */
#include "twin.h"
int main(void) {
    int size = read_number(), items = read_number();
    uint32_t *best = calloc(size, sizeof *best);
    for (uint16_t seed = 1; items; items--) {
        seed = seed * 25173 + 13849;
        int weight = (seed >> 8) + 1;
        for (int room = size - 1; room >= weight; room--) {
            uint32_t candidate = best[room - weight] + (seed & 1023);
            if (best[room] < candidate) best[room] = candidate;
        }
    }
    print_bytes(best[size - 1], 2);
}
