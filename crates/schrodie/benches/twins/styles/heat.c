/* Lets heat spread along a rod, in single precision, and prints the middle as bits. */
#include "twin.h"
int main(void) {
    int n = read_number(), steps = read_number();
    float *rod = calloc(n, sizeof *rod), rate = 1.0f / 5;
    for (int i = 0; i < n; i++) rod[i] = ((i + 1) * 37 & 255) + 1;
    while (steps--) {
        float before = rod[0];
        for (int i = 1; i < n - 1; i++) {
            float here = rod[i];
            rod[i] = here + (before + rod[i + 1] - here * 2) * rate;
            before = here;
        }
    }
    uint32_t bits;
    memcpy(&bits, &rod[n / 2 - 1], sizeof bits);
    printf("%u\n", bits);
}
