/* Floods a scrambled maze from its middle, breadth first, and sums the distances. */
#include "twin.h"
int main(void) {
    int n = read_number(), rounds = read_number(), cells = n * n;
    uint16_t *distance = calloc(cells, 2), *queue = calloc(cells, 2), seed = 1, sum = 0;
    while (rounds--) {
        for (int i = 0; i < cells; i++) distance[i] = (seed = seed * 25173 + 13849) < 16000;
        for (int i = 0; i < n; i++) distance[i] = distance[cells - 1 - i] = 1;
        int head = 0, tail = 1;
        distance[queue[0] = cells / 2 - 1] = 2;
        while (head != tail) {
            int cell = queue[head++], far = distance[cell] + 1;
            sum ^= far;
#define VISIT(near) if (!distance[near]) distance[near] = far, queue[tail++] = near
            VISIT(cell + 1);
            VISIT(cell - 1);
            VISIT(cell + n);
            VISIT(cell - n);
        }
    }
    print_bytes(sum, 2);
}
