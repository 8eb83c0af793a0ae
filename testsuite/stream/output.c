/* Every part prints, with each of stdio's writers, and it comes out in the order of the items.  */
/* { dg-spar-compare threads mpi } */
/* { dg-additional-sources "parts/remarks.c" } */
#include "observe.h"
#include <spar.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void remark(int n);

static void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

SPAR_STAGE static int describe(int n) {
    observe_remote();
    printf("%d:", n);
    observe_sleep(n % 4 ? 0 : 2000);
    fputs(" a", stdout);
    putchar('b');
    putc_unlocked('c', stdout);
    fwrite("def", 1, 3, stdout);
    print("%*d", n % 7 ? 2 : 3000, n);
    remark(n);
    if (n % 9 == 0) fflush(stdout);
    puts("");
    return n * n;
}

SPAR_STAGE static void give_up(int n) {
    printf("checking %d\n", n);
    if (n % 50 == 37) {
        puts("giving up");
        exit(3);
    }
}

int main(void) {
#pragma spar stream
    for (int n = 0; n < 200; n++) {
        if (n % 10 == 0) printf("group %d\n", n / 10);
        int square = describe(n);
        printf("square %d\n", square);
        if (n == 150) break;
    }
#pragma spar stream
    for (int n = 0; n < 200; n++) give_up(n);
}
