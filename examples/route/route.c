/* Prints the knight's tour from the square that is given, such as 29 for e4. */
#include "knight.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    uint16_t start = argc > 1 ? (uint16_t)atoi(argv[1]) : 29;
    knight_state *knight = knight_new();
    if (!knight) return 2;

    const uint16_t *squares;
    size_t count;
    int status = knight_route(knight, start, &squares, &count);
    if (status != 0) {
        fputs(knight_error(knight), stderr);
    } else {
        for (size_t i = 0; i < count; i++) printf("%d\n", squares[i]);
    }
    knight_free(knight);
    return status;
}
