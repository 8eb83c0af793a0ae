/* -fspar-report says what each loop moves, and which host statement brings data back.  */
/* { dg-options "-O2 -fspar-backend=gpu -fspar-report" } */
void checkpoint(void);

float simulate(int n, const float *in, float *grid, float *out) {
    float total = 0;
    for (int step = 0; step < 100; step++) {
#pragma spar gpu /* { dg-message "reads .in., which goes to the device unless it is there, and never comes back" } */
        /* { dg-message "reads and writes .grid., which .* comes back when the host needs it" .-1 } */
        for (int i = 0; i < n; i++) grid[i] += in[i];
#pragma spar gpu reduce(+ : total) /* { dg-message "shares a kernel with the loop before it" } */
        /* { dg-message "writes .out., which goes to the device only if the stores leave gaps" .-1 } */
        /* { dg-message "reduces .total., whose partial results come back at once" .-2 } */
        for (int i = 0; i < n; i++) total += out[i] = grid[i];
        float corner = out[0];        /* { dg-message "the host reads .out. here" } */
        grid[5] = corner;             /* { dg-message "the host writes .grid. here" } */
        if (step == 50) checkpoint(); /* { dg-message "what .checkpoint. may touch comes back" } */
    }
    return total; /* { dg-message "all data comes back .* for a return" } */
}
