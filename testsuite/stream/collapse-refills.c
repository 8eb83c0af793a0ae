/* Under `collapse` the outer loop's test refills a buffer, which several items then use. */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <unistd.h>

__attribute__((const, noinline)) static unsigned linger(unsigned x) {
    usleep(x % 150);
    return x * 2654435761u >> 3;
}

__attribute__((spar_stage)) static unsigned scramble(unsigned x) { return linger(x); }

int main(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < 40; i++) fprintf(file, "line %d\n", i);
    char text[32];
    int i = 0;
    rewind(file);
#pragma spar stream collapse(2)
    for (; fgets(text, sizeof text, file); i++)
        for (int j = 0; j < i % 3; j++) {
            unsigned x = scramble(i + j);
            printf("%d %u %s", i, x, text);
        }
}
