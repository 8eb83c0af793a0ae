/* Pragmas that stand before no loop, or before the wrong one.  */
void step(int);

#pragma spar stream /* { dg-error "inside a function" } */

void before_a_call(int n) {
#pragma spar stream /* { dg-error "directly before a 'for', 'while' or 'do' loop" } */
    step(n);
    for (; n; n--) step(n);
}

void before_a_declaration(int *a) {
#pragma spar gpu /* { dg-error "directly before a 'for' loop" } */
    int i = 0;
    for (; i < 9; i++) a[i] = 0;
}

void before_while(int n, int *a) {
#pragma spar gpu /* { dg-error "directly before a 'for' loop" } */
    while (n--) a[n] = 0;
}

void at_the_end(void) {
#pragma spar gpu /* { dg-error "directly before" } */
}

void twice(int *a) {
#pragma spar gpu /* { dg-error "directly before" } */
#pragma spar gpu
    for (int i = 0; i < 9; i++) a[i] = 0;
}

void stream_in_a_loop(int n) {
#pragma spar gpu /* { dg-message "the outer loop is annotated here" } */
    for (int i = 0; i < n; i++) {
#pragma spar stream /* { dg-error "cannot stand inside another annotated loop" } */
        for (int j = 0; j < n; j++) step(j);
    }
}

void with_a_nested_function(int *a) {
    int inner(int x) { return x; } /* { dg-error "cannot hold the nested function .inner." } */
#pragma spar gpu
    for (int i = 0; i < 9; i++) a[i] = inner(i);
}
