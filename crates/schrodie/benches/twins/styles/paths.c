/* Finds the shortest paths between all pairs of points, in one array of rows laid end to end. */
#include "twin.h"
int main(void) {
    int n = read_number(), rounds = read_number();
    uint16_t *distance = calloc(n * n, sizeof *distance), seed = 1, sum = 0;
    while (rounds--) {
        for (int i = 0; i < n * n; i++) distance[i] = ((seed = seed * 25173 + 13849) >> 6) + 1;
        for (int k = 0; k < n; k++)
            for (int i = 0; i < n; i++) {
                int first = distance[i * n + k];
                for (int j = 0; j < n; j++)
                    if (first + distance[k * n + j] < distance[i * n + j]) distance[i * n + j] = first + distance[k * n + j];
            }
        for (int i = 0; i < n * n; i++) sum ^= distance[i];
    }
    print_bytes(sum, 2);
}
