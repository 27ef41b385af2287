/* Sorts scrambled numbers with a heap, several times over. */
#include "twin.h"
static void sift(uint32_t *heap, size_t root, size_t end) {
    uint32_t item = heap[root];
    for (size_t child; (child = 2 * root) <= end; root = child) {
        if (child < end && heap[child] < heap[child + 1]) child++;
        if (item >= heap[child]) break;
        heap[root] = heap[child];
    }
    heap[root] = item;
}
int main(void) {
    size_t n = read_number(), rounds = read_number();
    uint32_t *heap = calloc(n + 1, sizeof *heap), seed = 1, sum = 0;
    while (rounds--) {
        for (size_t i = 1; i <= n; i++) heap[i] = seed = seed * 1664525 + 1013904223;
        for (size_t i = n / 2; i; i--) sift(heap, i, n);
        for (size_t end = n; end > 1; end--) {
            uint32_t item = heap[end];
            heap[end] = heap[1];
            heap[1] = item;
            sift(heap, 1, end - 1);
        }
    }
    for (size_t i = 1; i <= n; i++) sum = sum * 31 + heap[i];
    printf("%u\n", sum);
}
