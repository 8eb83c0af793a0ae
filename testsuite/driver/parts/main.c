#include <spar.h>
#include <stdio.h>

long sum_of_squares(long n);

int main(void) {
#ifdef _SPAR
    printf("%ld\n", sum_of_squares(100));
#endif
}
