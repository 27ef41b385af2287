/* Runs Conway's Life on a scrambled board with a dead border. */
#include "twin.h"
int main(void) {
    int n = read_number(), steps = read_number();
    uint8_t (*board)[n] = calloc(n, n), (*next)[n] = calloc(n, n);
    uint16_t seed = 1, sum = 0;
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) board[y][x] = (seed = seed * 25173 + 13849) >> 15;
    while (steps--) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                int count = board[y - 1][x - 1] + board[y - 1][x] + board[y - 1][x + 1] + board[y][x - 1]
                    + board[y][x + 1] + board[y + 1][x - 1] + board[y + 1][x] + board[y + 1][x + 1];
                next[y][x] = count == 3 || (count == 2 && board[y][x]);
            }
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) board[y][x] = next[y][x];
    }
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) sum = sum * 31 + board[y][x];
    print_bytes(sum, 2);
}
