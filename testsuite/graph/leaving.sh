#!/bin/sh
# An exit in a node comes in its turn, and what cannot leave rank 0 says why.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"

# exits_at ITEM STATUS OUTPUT COMMAND...: that item's message alone is heard.
exits_at() {
    item=$1 wanted="$2 $3" status=0
    shift 3
    "$@" >out 2>errors || status=$?
    [ "$status $(cat out)" = "$wanted" ] || fail "$*: status $status, $(cat out)"
    [ "$(grep "too large" errors)" = "$backend: $item is too large" ] || fail "$(cat errors)"
}

for backend in serial threads mpi; do
    build $backend -O2 "$parts/leaving.c"
    set -- "./$backend"
    [ "$backend" != mpi ] || set -- on_ranks 3 ./mpi
    exits_at 5 7 "0;1;2;3;4;" "$@" exit
    expect_output "" "$@" early
    expect_output "0;10;20;" "$@" global 2>notes
done
grep -q "stays on rank 0, since .scale. is a global" notes || fail "$(cat notes)"
expect_failure "an item for .node.n. cannot go to another rank" on_ranks 2 ./mpi unowned

for backend in serial threads; do
    build $backend -O2 "$parts/two-exits.c"
    exits_at 3 8 "0;1;2;" "./$backend"
done
build mpi -O2 "$parts/two-exits.c"
for ranks in 2 4; do exits_at 3 8 "0;1;2;" on_ranks $ranks ./mpi; done
