#!/bin/sh
# A program that calls MPI_Init keeps its ranks, its thread level and its messages.
# requires: mpi mpicc
. "$SRCDIR/testsuite/mpi/parts/common.sh"

check() {
    on_ranks 4 "$@" >printed || fail "$* failed"
    expect_output "$(printf '%s from %s\n' 0 3 1 0 2 1 3 2)" sort printed
}

# shellcheck disable=SC2046 # a list of flags
build own-init "$tests/parts/own-init.c" $(mpi_flags)
check ./own-init single
check ./own-init serialized
export MPI_TRANSPORT=tcp
check ./own-init funneled
check ./own-init multiple

# Without the plugin, serving and attaching do nothing.
unset OBSERVE_PARALLEL
# shellcheck disable=SC2046
build_plain plain "$tests/parts/own-init.c" $(mpi_flags)
check ./plain single
