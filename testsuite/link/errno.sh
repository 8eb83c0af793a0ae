#!/bin/sh
# A marked loop leaves the sequential errno when only other files look at it, however the program is linked.
. "$SRCDIR/testsuite/lib/script.sh"

cat >loop.c <<'END'
#include <math.h>
void take_roots(int n, double *values) {
#pragma spar gpu
    for (int i = 0; i < n; i++) values[i] = sqrt(values[i]);
}
END
for name in first second; do
    cat >$name.c <<END
#include <errno.h>
void take_roots(int n, double *values);
int $name(int negative) {
    static double values[1000000];
    values[777777] = negative ? -1 : 1;
    errno = 0;
    take_roots(1000000, values);
    return errno == EDOM;
}
END
done
cat >main.c <<'END'
#include <stdio.h>
int first(int negative), second(int negative);
int main(void) {
    printf("%d ", first(1));
    printf("%d\n", second(0));
}
END

export SPAR_WORKERS=4
for flags in -Wl,--gc-sections -flto -fuse-ld=gold; do
    $CC -O2 -fplugin=spar.so "$flags" loop.c first.c second.c main.c -lm -o program
    expect_output '1 0' ./program
done
$CC -O2 -fplugin=spar.so -fPIC -shared loop.c -lm -o libloop.so
$CC -O2 -fplugin=spar.so first.c second.c main.c -L. -lloop -Wl,-rpath,"$PWD" -o program
expect_output '1 0' ./program
