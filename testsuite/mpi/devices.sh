#!/bin/sh
# Under mpi,gpu the ranks of a host spread over its devices.
# requires: mpi opencl
. "$SRCDIR/testsuite/mpi/parts/common.sh"

"$CC" -Wall -Werror -shared -fPIC "$tests/parts/device-number.c" -o device-number.so -lOpenCL -ldl
build marked-loops "$tests/marked-loops.c" -fspar-backend=mpi,gpu
export SPAR_DEVICE=cpu POCL_DEVICES='pthread pthread'
on_ranks 3 env LD_PRELOAD=./device-number.so ./marked-loops >printed 2>errors || fail "$(cat errors)"
expect_output "$(printf 'rank %s device %s\n' 0 0 1 1 2 0)" sh -c 'grep ^rank errors | sort -u'
