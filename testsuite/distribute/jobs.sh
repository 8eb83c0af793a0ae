#!/bin/sh
# Ranks with code of their own get their static data back, and a failed assertion on any rank ends the job.
# requires: mpi mpicc
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/distribute/parts

OMPI_CC=$CC mpicc -O2 -fplugin=spar.so -fspar-backend=mpi "$parts/own-init.c" -o own-init
expect_output '30000 3000 6000' on_ranks 3 ./own-init
$CC -O2 -fplugin=spar.so -fspar-backend=mpi "$parts/failure.c" -o failure
expect_failure 'i != 290' on_ranks 3 ./failure
if grep -q 'went on' .failure; then fail "rank 0 went on"; fi
