#!/bin/sh
# The tests that allocate and free are clean under AddressSanitizer and LeakSanitizer, on every rank.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/mpi/parts/common.sh"

# check NAME MORE-SOURCES-AND-FLAGS...
check() {
    name=$1
    shift
    build "$name" "$tests/$name.c" "$@" -O0 -fsanitize=address
    if ! on_ranks 2 "./$name" >printed 2>errors || grep -q Sanitizer errors; then
        cat errors >&2
        fail "$name.c is not clean"
    fi
}

check values
check memory
check graphs -DLONG_LIST=1000
check codecs
check clauses
check state "$tests/parts/tariff.c"
