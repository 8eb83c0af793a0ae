/* shared(f) says nothing of what f is given. */
static long calls, sum;

static void add(long *to, long amount) {
    calls++;       /* { dg-bogus "calls" } */
    *to += amount; /* { dg-error "sum" } */
}

__attribute__((spar_stage)) static void work(int i) { add(&sum, i); }

void stream(void) {
#pragma spar stream shared(add)
    for (int i = 0; i < 100; i++) work(i);
}
