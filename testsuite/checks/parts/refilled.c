#include <stdio.h>
#include <stdlib.h>

__attribute__((spar_stage)) static long square(const char *text) { return atol(text) * atol(text); }

int main(void) {
    char line[32];
#pragma spar stream workers(3)
    while (fgets(line, sizeof line, stdin)) printf("%ld\n", square(line));
}
