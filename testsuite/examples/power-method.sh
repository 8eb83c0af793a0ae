#!/bin/sh
# The power method gives the plain build's bits on every back end.
# requires: mpi opencl
. "$SRCDIR/testsuite/lib/script.sh"
set -- -O2 -I"$SRCDIR/examples" "$SRCDIR/examples/power-method"/*.c

$CC -w "$@" -o plain
for backend in threads gpu mpi mpi,gpu; do $CC -fplugin=spar.so -fspar-backend=$backend "$@" -o $backend; done
export SPAR_DEVICE=cpu
expect_output 'eigenvalue 1' sh -c './plain 1 1 | head -n 1'
for side in 2 301; do
    expected=$(./plain $side 20)
    for backend in threads gpu; do expect_output "$expected" ./$backend $side 20; done
    for backend in mpi mpi,gpu; do expect_output "$expected" on_ranks 3 ./$backend $side 20; done
done
