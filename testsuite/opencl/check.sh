#!/bin/sh
# SPAR_CHECK=1 is silent while the device agrees, and otherwise names the first element that differs, once.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

cat >differs.c <<'END'
#include <stdio.h>
int main(void) {
    static int v[600];
    static float third[600];
    float sum = 0;
    int last = 0, count = 3;
    for (int round = 0; round < 2; round++) {
#pragma spar gpu reduce(+ : sum, count)
        for (int i = 0; i < 600; i++) {
            sum += third[i] = i / 3.0f;
            v[i] += i >= 17 ? 1000 : 1;
            count++;
            if (i % 7 == 0) last = i;
        }
    }
    printf("%.0f %d %d %d\n", sum, last, count, v[17]);
}
END
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu differs.c -o right
export SPAR_DEVICE=cpu SPAR_CHECK=1
expect_output '119800 595 1203 2000' ./right 2>messages
[ ! -s messages ] || fail "a right kernel got: $(cat messages)"

# A device that computes wrongly: only the kernel's text has the constant in decimal.
LC_ALL=C sed 's/\([ (]\)1000;/\1-999;/' right >wrong
chmod +x wrong
expect_output '119800 595 1203 -1998' env SPAR_CHECK=0 ./wrong
expect_output '119800 595 1203 2000' ./wrong 2>messages
[ "$(cat messages)" = 'spar: differs.c:8: SPAR_CHECK: element 17 of v is -999 on the device, but 1000 on the host' ] ||
    fail "a wrong kernel got: $(cat messages)"

sed 's/int v.600./struct { short pad; int n; } v[600]/; s/v.i. +=/v[i].n +=/; s/v.17./&.n/' differs.c >members.c
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu members.c -o members
LC_ALL=C sed 's/\([ (]\)1000;/\11001;/' members >wrong
./wrong 2>&1 | grep -q 'byte 4 of element 17 of v is 233 on the device, but 232' || fail "a struct got: $(./wrong 2>&1)"

expect_output '119800 595 1203 2000' env SPAR_DEVICE=host ./right 2>messages
[ ! -s messages ] || fail "with no device: $(cat messages)"
expect_failure '^spar: SPAR_CHECK is "yes"' env SPAR_CHECK=yes ./right

for test in rows reduce private; do
    "$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$SRCDIR/testsuite/loop/$test.c" -o "$test" -lm
    expect_output "$(SPAR_CHECK=0 "./$test")" "./$test" 2>messages
    [ ! -s messages ] || fail "$test.c got: $(cat messages)"
done
