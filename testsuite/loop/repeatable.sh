#!/bin/sh
# A floating-point reduction gives the same bits on every run, on the pool and on a device.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

cat >sums.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int count = atoi(argv[argc - 1]);
    for (int run = 0; run < 30; run++) {
        float sum = 0, bins[64] = {0}, *some = bins;
#pragma spar gpu reduce(+ : sum, some[count])
        for (int i = 1; i < 200000; i++) sum += 1.0f / i, some[i % 64] += 1.0f / (i % 1000 + 1);
        printf("%a %a\n", sum, bins[7]);
    }
}
END
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu sums.c -o sums
for device in host cpu; do
    results=$( (SPAR_DEVICE=$device ./sums 64 && SPAR_DEVICE=$device ./sums 64) | uniq -c)
    [ "$(echo "$results" | awk '{ print $1 }')" = 60 ] || fail "on $device the sums were: $results"
done
expect_failure '^spar: sums.c:7: the count of some .* negative' ./sums -1
