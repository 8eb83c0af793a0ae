#!/bin/sh
# A length that is negative, overflows or exceeds its allocation ends the job, whichever rank finds it.
# requires: mpi
. "$SRCDIR/testsuite/mpi/parts/common.sh"

build faults "$tests/parts/faults.c"
for fault in negative overflowing-count overflowing-size excessive negative-result excessive-result; do
    dies '^spar: .*(spar_len.*cells|cells.*spar_len)' 2 ./faults $fault
done
