#!/bin/sh
# Memory is bounded, and a stalled graph is reported.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"
passes_everywhere "$parts/stalls.c"
