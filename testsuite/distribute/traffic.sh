#!/bin/sh
# Blocks stay where they are, halos go from neighbour to neighbour, and the host fetches only what it touches.
# requires: mpi opencl unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/distribute/parts

$CC -O2 -c "$SRCDIR/testsuite/lib/observe.c"
for level in -O0 -O2; do
    $CC $level -fplugin=spar.so -fspar-backend=mpi -I"$SRCDIR/testsuite/lib" "$parts/resident.c" observe.o -o resident
    SPAR_STATS=1 on_ranks 3 ./resident >out 2>stats
    [ "$(cat out)" = "20167 6006" ] || fail "resident printed $(cat out)"
    grep -Eq 'distributed loops: 11 runs; .* [0-9.]+ kB to rank 0' stats || fail "$(cat stats)"
done

# A step passes one row of 1,024 bytes to each of three ranks, and the end one int.
pass_halos() {
    $CC -O2 -fplugin=spar.so "$@" "$parts/halos.c" -o halos
    SPAR_DEVICE=cpu SPAR_STATS=1 on_ranks 4 ./halos >out 2>stats
    [ "$(cat out)" = 997 ] || fail "halos printed $(cat out)"
    grep -q '101 runs; 102 kB from rank 0, 205 kB among the other ranks, 4 B to rank 0' stats || fail "$(cat stats)"
}
pass_halos -fspar-backend=mpi

# The blocks stay on the devices too: 819 kB on each rank.  An array next to the first makes a rank's mirror grow and move.
for layout in -DAPART -DADJACENT; do
    pass_halos -fspar-backend=mpi,gpu $layout
    [ "$(grep -Ec 'from the device: [0-9.]+ k?B in' stats)" = 4 ] || fail "$(cat stats)"
done
