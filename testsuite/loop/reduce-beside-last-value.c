/* A maximum's test ends where an outer one does.  It has no say in the other values that meet there.  */
/* { dg-spar-compare threads gpu } */
#include <stdio.h>

enum { N = 1000 };

int main(void) {
    static int values[N], marks[N];
    for (int i = 0; i < N; i++) values[i] = i * 37 % 101;
    int top = 0, last = -1;
#pragma spar gpu reduce(max : top)
    for (int i = 0; i < N; i++) {
        int mark = 0;
        if (values[i] % 2) {
            mark = 1;
            if (values[i] % 3 == 0) last = i;
            if (values[i] > top) top = values[i];
        }
        marks[i] = mark;
    }
    printf("%d %d %d %d\n", top, last, marks[1], marks[2]);
}
