#!/bin/sh
# Every call reaches the chosen variant, on each back end and at each level.
# requires: opencl
. "$SRCDIR/testsuite/variant/parts/common.sh"
echo 'x_on = 1' >on.toml
export SPAR_DEVICE=cpu

for flags in -O0 -O2 '-Os -fPIC' '-O3 -flto' '-O0 -fspar-backend=gpu' '-O2 -fspar-backend=gpu' '-O2 -fspar-backend=serial' \
    '-O2 --param ggc-min-expand=0 --param ggc-min-heapsize=0'; do
    # shellcheck disable=SC2086
    build_calls $flags
    expect_output 000000000 ./calls
    expect_output 111111111 env SPAR_PLATFORM=on.toml ./calls
done
