/* The checks see every variant. */
static int calls;

__attribute__((spar_stage)) static int work(int item) { return item; }

__attribute__((spar_variant(work, "x_counts=1"))) static int counting(int item) {
    return item + calls++; /* { dg-error "calls. is changed by the stage .work" } */
}

int run(void) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 9; i++) sum += work(i);
    return sum;
}
