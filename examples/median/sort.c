/* An array of SCHRODIE's comes as the address of its elements, and their number. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void sort_numbers(uint32_t *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare);
}
