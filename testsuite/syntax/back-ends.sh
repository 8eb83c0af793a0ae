#!/bin/sh
# Every back end is accepted, and an unknown one is refused, even for a file without annotations.
. "$SRCDIR/testsuite/lib/script.sh"

echo 'int x;' >plain.c
for backend in threads serial gpu mpi mpi,gpu; do
    "$CC" -fplugin=spar.so -fspar-backend=$backend -c plain.c
done
for backend in GPU cuda 'gpu,' 'mpi,' mpi,serial; do
    expect_failure "unknown back end .$backend.*use .threads" "$CC" -fplugin=spar.so -fspar-backend=$backend -c plain.c
done
expect_failure 'unknown back end' "$CC" -fplugin=spar.so -fplugin-arg-spar-backend -c plain.c
expect_failure 'unknown SPar option .speed' "$CC" -fplugin=spar.so -fplugin-arg-spar-speed -c plain.c
