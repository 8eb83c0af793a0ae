#!/bin/sh
# A rank that is killed, or whose stage crashes, ends the job.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/mpi/parts/common.sh"

build faults "$tests/parts/faults.c"
dies 'rank 2 .* signal 9' 3 ./faults killed
dies 'rank 0 .* signal 9' 3 ./faults root-killed
dies '^spar: .*(crashed.*recalculate|recalculate.*crashed)' 3 ./faults segfault
export MPI_TRANSPORT=tcp
dies 'rank 2 .* signal 9' 3 ./faults killed
dies '^spar: .*(crashed.*recalculate|recalculate.*crashed)' 3 ./faults abort
