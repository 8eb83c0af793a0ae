#!/bin/sh
# The solver behind the check in each run is exact.
set -eu
runtime=$SRCDIR/runtime
$CC -O1 -D_GNU_SOURCE -I"$runtime" -I"$SRCDIR/include" -o omega "$SRCDIR/testsuite/loop/parts/omega-driver.c" \
    "$runtime/integers/omega.c" "$runtime/integers/polyhedron.c" "$runtime/core/lists.c" "$runtime/core/fatal.c"
./omega
