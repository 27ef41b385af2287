/* Writes its input with each run of equal bytes as a count and the byte. */
#include "twin.h"
int main(void) {
    for (int last = getchar(), length = 1; last != EOF;) {
        int byte = getchar();
        if (byte == last) {
            length++;
            continue;
        }
        if (length > 1) putchar(length % 10 + '0');
        putchar(last);
        last = byte, length = 1;
    }
}
