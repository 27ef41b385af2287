/* Sums 1 / (1 + x^2) by the midpoint rule from 0 to 1, many times over, and prints the total as bits. */
#include "twin.h"
int main(void) {
    float total = 0, width = 1.0f / 4096;
    for (uint64_t rounds = read_number(); rounds; rounds--) {
        float sum = 0;
        for (int i = 4096; i; i--) {
            float x = ((float)i - 0.5f) * width;
            sum += 1 / (1 + x * x);
        }
        total += sum * width;
    }
    uint32_t bits;
    memcpy(&bits, &total, sizeof bits);
    printf("%u\n", bits);
}
