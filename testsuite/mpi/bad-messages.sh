#!/bin/sh
# A message or a large buffer that arrives short, in either direction, ends the job.
# requires: mpi mpicc
. "$SRCDIR/testsuite/mpi/parts/common.sh"

build faults "$tests/parts/faults.c"
# shellcheck disable=SC2046 # a list of flags
"$CC" -Wall -Werror -shared -fPIC $(mpicc --showme:compile) "$tests/parts/shorten.c" -o shorten.so -ldl

for rank in 0 1; do
    dies '^spar: .*length check' 2 env LD_PRELOAD=./shorten.so SHORTEN_RANK=$rank SHORTEN_TAG=0 ./faults small
    dies '^spar: .*length check' 2 env LD_PRELOAD=./shorten.so SHORTEN_RANK=$rank SHORTEN_TAG=1 ./faults large
done
