#!/bin/sh
# The number of workers follows SPAR_WORKERS and the affinity, and a bad value is one line.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build overlap
expect_output 3 env SPAR_WORKERS=3 ./overlap 3
first_cpu=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)
expect_output 1 env -u SPAR_WORKERS taskset -c "$first_cpu" ./overlap 1
expect_output 1 env SPAR_WORKERS= taskset -c "$first_cpu" ./overlap 1
expect_output 5 env SPAR_WORKERS=5 taskset -c "$first_cpu" ./overlap 5

for value in 0 -1 four 4x 2.5 ' ' 99999999999999999999 "$(printf '1\n2')"; do
    expect_failure '^spar: SPAR_WORKERS is .*from 1 to' env SPAR_WORKERS="$value" ./overlap 1
    [ "$(wc -l <.failure)" = 1 ] || fail "SPAR_WORKERS=$value printed more than one line"
done
for name in SPAR_STATS SPAR_CHECK; do
    expect_output 1 env SPAR_WORKERS=1 $name=0 ./overlap 1
    expect_failure "^spar: $name is .*0 or 1" env $name=yes ./overlap 1
done
