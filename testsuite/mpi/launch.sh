#!/bin/sh
# Starting with no launcher, with one rank, with mpirun's binding, and in ways that cannot work.
# requires: mpi
. "$SRCDIR/testsuite/mpi/parts/common.sh"

build team "$tests/parts/team.c"
expect_output 'unloaded 4' ./team

build faults "$tests/parts/faults.c"
expect_output 50 on_ranks 1 ./faults none
dies '^spar: .*SPAR_SEND' 2 env SPAR_SEND=some ./faults none

# A copy is the same binary; a build that differs in one constant is not.
cp faults copy
expect_output 50 on_ranks 1 ./faults none : -n 1 ./copy none
build other "$tests/parts/faults.c" -DSALT=2
dies '^spar: .*(different.*rank|rank.*different)' 2 ./faults none : -n 1 ./other none

echo 'int run(int, char **); int main(int argc, char **argv) { return run(argc, argv); }' >main.c
"$CC" -c main.c
build unprepared "$tests/parts/faults.c" -Dmain=run main.o
expect_output 50 ./unprepared none
dies '^spar: .*main' 2 ./unprepared none

# By default the ranks of a host share its CPUs out.
unset SPAR_WORKERS SPAR_SEND
cpus=$(nproc)
on_ranks 2 ./team >printed 2>errors
read -r library most <printed
[ "$library" = loaded ] || fail "libmpi is not loaded under mpirun"
[ "$most" -le $(((cpus + 1) / 2)) ] || fail "one of 2 ranks ran $most workers on $cpus CPUs"
if grep '^spar:' errors; then fail "unbound ranks got a notice"; fi

# Both ranks are bound to one CPU.
if [ "$cpus" -gt 1 ]; then
    export MPI_BINDING=hwthread:overload-allowed
    printf 'rank 0=localhost slot=0\nrank 1=localhost slot=0\n' >places
    on_ranks 2 --use-hwthread-cpus --rankfile places ./team >printed 2>errors
    [ "$(grep -c '^spar: .*--bind-to none' errors)" = 1 ] || fail "bound ranks did not get one notice: $(cat errors)"
fi
