#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage)) static void add_square(long *to, const char *text) { *to += atol(text) * atol(text); }

int main(void) {
    char line[32];
    long total = 0;
#pragma spar stream workers(3)
    while (fgets(line, sizeof line, stdin)) add_square(&total, line);
    printf("%ld\n", total);
}
