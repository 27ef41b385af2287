/* Reads a count, and prints the numbers from there down to 1, each ten wide. */
#include "twin.h"
int main(void) {
    for (unsigned long long n = read_number(); n; n--) printf("%10llu\n", n);
}
