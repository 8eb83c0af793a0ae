#!/bin/sh
# Items that follow their thread down a line of nodes keep their order, and are dropped with the graph.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/graph/parts/common.sh"
passes_everywhere "$parts/lines.c"
build threads -O1 -fsanitize=address "$parts/lines.c"
OBSERVE_PARALLEL=1 SPAR_WORKERS=8 ./threads
