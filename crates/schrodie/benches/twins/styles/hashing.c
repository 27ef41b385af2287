/* Counts the different numbers among scrambled ones, in a table with linear probing. */
#include "twin.h"
int main(void) {
    uint64_t count = read_number(), rounds = read_number(), seed = 1, different = 0;
    while (rounds--) {
        uint64_t *table = calloc(65536, sizeof *table);
        for (uint64_t i = count; i; i--) {
            seed = seed * 6364136223846793005u + 1442695040888963407u;
            uint64_t key = (seed >> 32) % 50021 + 1, place = key * 11400714819323198485u >> 48;
            while (table[place] && table[place] != key) place = (place + 1) & 65535;
            if (!table[place]) table[place] = key, different++;
        }
        free(table);
    }
    printf("%lu\n", different);
}
