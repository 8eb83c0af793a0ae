#!/bin/sh
# A wrong graph or call gets an error that names its cause.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"
passes_everywhere "$parts/refusals.c"
