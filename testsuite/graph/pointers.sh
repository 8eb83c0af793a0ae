#!/bin/sh
# Strings, literals, lone objects and lists pass through output ports.
# requires: mpi
. "$SRCDIR/testsuite/graph/parts/common.sh"
passes_everywhere "$parts/pointers.c"
