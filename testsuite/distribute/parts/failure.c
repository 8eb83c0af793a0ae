#include <assert.h>
#include <stdio.h>

int main(void) {
    static int squares[300];
#pragma spar gpu distribute
    for (int i = 0; i < 300; i++) {
        assert(i != 290);
        squares[i] = i * i;
    }
    fprintf(stderr, "went on with %d\n", squares[0]);
}
