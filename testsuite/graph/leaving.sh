#!/bin/sh
# An exit in a node comes in its turn, and what cannot leave rank 0 says why.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"

for backend in serial threads mpi; do
    build $backend -O2 "$parts/leaving.c"
    set -- "./$backend"
    [ "$backend" != mpi ] || set -- on_ranks 3 ./mpi
    status=0
    "$@" exit >out 2>errors || status=$?
    [ "$status $(cat out)" = "7 0;1;2;3;4;" ] || fail "$backend: status $status, $(cat out)"
    [ "$(grep "too large" errors)" = "$backend: 5 is too large" ] || fail "$(cat errors)"
    expect_output "" "$@" early
    expect_output "0;10;20;" "$@" global 2>notes
done
grep -q "stays on rank 0, since .scale. is a global" notes || fail "$(cat notes)"
expect_failure "an item for .node.n. cannot go to another rank" on_ranks 2 ./mpi borrowed

for run in serial:0 threads:0 mpi:2 mpi:4; do
    backend=${run%:*}
    build "$backend" -O2 "$parts/two-exits.c"
    set -- "./$backend"
    [ "$backend" != mpi ] || set -- on_ranks "${run#*:}" ./mpi
    status=0
    "$@" >out 2>errors || status=$?
    [ "$status $(cat out)" = "8 0;1;2;" ] || fail "$run: status $status, $(cat out)"
    [ "$(grep "too large" errors)" = "$backend: 3 is too large" ] || fail "$(cat errors)"
done
