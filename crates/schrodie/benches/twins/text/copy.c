/* Copies its input, a byte at a time. */
#include <stdio.h>
int main(void) {
    for (int c; (c = getchar()) != EOF;) putchar(c);
}
