/* Moves a point under a spring that weakens with distance, and prints where it ends, as bits. */
#include "twin.h"
static void print_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    printf("%u\n", bits);
}
int main(void) {
    float x = 1, y = 0, vx = 0, vy = 1, step = 1.0f / 1000;
    for (uint64_t n = read_number(); n; n--) {
        float pull = step / (x * x + y * y + 1);
        vx -= x * pull;
        vy -= y * pull;
        x += vx * step;
        y += vy * step;
    }
    print_bits(x);
    print_bits(y);
}
