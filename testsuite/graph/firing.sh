#!/bin/sh
# Splits, joins, windows, cycles, limits and init-once ports give known results.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"
passes_everywhere "$parts/firing.c" "$parts/twice.c"
