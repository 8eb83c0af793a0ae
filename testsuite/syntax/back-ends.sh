#!/bin/sh
# A back end that is unknown or not built is refused, even for a file without annotations.
. "$SRCDIR/testsuite/lib/script.sh"

echo 'int x;' >plain.c
for backend in mpi mpi,gpu; do
    expect_failure "$backend. is not supported yet" "$CC" -fplugin=spar.so -fspar-backend=$backend -c plain.c
done
for backend in GPU cuda 'gpu,'; do
    expect_failure "unknown back end .$backend.*use .threads" "$CC" -fplugin=spar.so -fspar-backend=$backend -c plain.c
done
expect_failure 'unknown back end' "$CC" -fplugin=spar.so -fplugin-arg-spar-backend -c plain.c
expect_failure 'unknown SPar option .speed' "$CC" -fplugin=spar.so -fplugin-arg-spar-speed -c plain.c
