/* { dg-do compile } */
#include "parts/stages.h"

struct s {
    int a[9];
};

SERIAL_STAGE static int stage(struct s *s, int i) { return s->a[i % 9] += i; }

void run(void) {
    struct s s = {0};
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", process(stage(&s, process(i))));
    printf("%d", s.a[0]);
}
