#!/bin/sh
# An exit on any rank gives the sequential output, message and status: the first in item order wins.
# requires: mpi
. "$SRCDIR/testsuite/mpi/parts/common.sh"

mkdir plain
build_plain plain/exits "$tests/parts/exits.c"
build exits "$tests/parts/exits.c"

for way in exit errx err _exit sink return; do
    expected_status=0
    plain/exits $way >expected 2>expected-errors || expected_status=$?
    status=0
    on_ranks 3 ./exits $way >printed 2>errors || status=$?
    cat errors >&2
    [ $status = $expected_status ] || fail "$way: status $status, not $expected_status"
    cmp expected printed || fail "$way: the output differs"
    [ "$(grep -E '^(exits|spar):' errors)" = "$(cat expected-errors)" ] || fail "$way: the messages differ"
done

# Where the signal lands is chance: in MPI, in malloc, or under a lock.
build interrupted "$tests/parts/interrupted.c"
for microseconds in 20000 50000 90000; do
    expect_output started on_ranks 2 ./interrupted $microseconds
done

build last-file "$tests/parts/last-file.c"
for way in exit _exit abort; do
    if on_ranks 3 ./last-file $way; then fail "$way: the job succeeded"; fi
    [ "$(echo made-*)" = 'made-0 made-1 made-2 made-3 made-4 made-5' ] || fail "$way left $(echo made-*)"
    rm made-*
done
