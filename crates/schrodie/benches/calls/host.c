/* Calls a function in a shared library many times: `host ours|twin COUNT`. */
#include "mix.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t twin_mix(uint64_t a, uint64_t b);

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    uint64_t count = strtoull(argv[2], NULL, 10), total = 0;
    if (strcmp(argv[1], "ours") == 0) {
        mix_state *state = mix_new();
        for (uint64_t i = 0; i < count; i++) {
            if (mix_mix(state, total, i * i, &total)) return 1;
        }
    } else {
        for (uint64_t i = 0; i < count; i++) total = twin_mix(total, i * i);
    }
    printf("%" PRIu64 "\n", total);
}
