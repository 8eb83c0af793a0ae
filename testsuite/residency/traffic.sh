#!/bin/sh
# How many bytes move, by PoCL's trace: nothing twice, nothing that is only overwritten, and nothing back that is only read.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"
. "$SRCDIR/testsuite/residency/parts/expect-traffic.sh"

"$CC" -w "$SRCDIR/testsuite/residency/parts/traffic.c" -o plain -lm
for level in -O0 '-O2 -D_FORTIFY_SOURCE=2'; do
    # shellcheck disable=SC2086
    "$CC" -fplugin=spar.so -fspar-backend=gpu -fchecking $level "$SRCDIR/testsuite/residency/parts/traffic.c" -o parallel -lm
    expect_traffic map 1 1
    expect_traffic overwritten 0 4
    expect_traffic unread 1 0
    expect_traffic steps 2 1
    expect_traffic probes 1 0
    expect_traffic samples 0 0
    expect_traffic library 1 0
    expect_traffic unseen 3 3
done
