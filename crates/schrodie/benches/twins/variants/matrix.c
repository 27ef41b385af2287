/* Multiplies square matrices, several times over, with sums that wrap at 16 bits. */
#include "twin.h"
int main(void) {
    size_t n = read_number(), rounds = read_number();
    uint16_t (*a)[n] = calloc(n * n, 2), (*b)[n] = calloc(n * n, 2), (*c)[n] = calloc(n * n, 2);
    uint16_t state = 0, total = 0;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            state = state * 25173u + 13849;
            a[i][j] = state >> 8;
            b[i][j] = state >> 3;
        }
    while (rounds--) {
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++) {
                uint16_t sum = 0;
                for (size_t k = 0; k < n; k++) sum += (unsigned)a[i][k] * b[k][j];
                c[i][j] = sum;
            }
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++) {
                a[i][j] = c[i][j] >> 1;
                total += c[i][j];
            }
    }
    print_bytes(total, 2);
}
