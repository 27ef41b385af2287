/* Two running differences over numbers from a shift register. */
#include "twin.h"
int main(void) {
    uint32_t state = 1, first = 0, second = 0;
    for (long steps = read_number() * 10000; steps--;) {
        state = state & 1 ? state >> 1 ^ 0xA3000000 : state >> 1;
        first -= state;
        second -= first;
    }
    print_bytes(first, 4);
    print_bytes(second, 4);
}
