/* Counts the permutations that leave no item in its place, by a recursion that swaps. */
#include "twin.h"
static uint32_t count;
static void permute(uint16_t *items, int first, int n) {
    if (first == n) count++;
    for (int i = first; i < n; i++) {
        uint16_t item = items[i];
        if (item == first) continue;
        items[i] = items[first], items[first] = item;
        permute(items, first + 1, n);
        items[first] = items[i], items[i] = item;
    }
}
int main(void) {
    int n = read_number();
    uint16_t *items = calloc(n, sizeof *items);
    for (int i = 0; i < n; i++) items[i] = i;
    permute(items, 0, n);
    print_bytes(count, 2);
    print_bytes(count >> 16, 2);
}
