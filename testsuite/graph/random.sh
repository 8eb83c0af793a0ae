#!/bin/sh
# Random graphs, cycles included, give the same results on every back end, with no race and no leak.
# By hand: random.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced and SRCDIR set.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
: "${CC:=gcc}"
first=${1:-1} count=${2:-300}

# build NAME BACKEND FLAG...
build() {
    name=$1 backend=$2
    shift 2
    $CC -g -Wall -Wextra -Werror -fplugin=spar.so -fspar-backend="$backend" -fchecking "$@" "$SRCDIR/testsuite/graph/parts/random.c" -o "$name"
}

agrees() {
    "$@" "$first" "$count" >actual || fail "$* failed"
    diff expected actual || fail "$* differs"
}

build serial serial -O0
./serial "$first" "$count" >expected
[ "$(grep -c '; complete' expected)" -gt $((count / 3)) ] || fail "too few graphs run to their end"
grep -q stalled expected || fail "no graph stalls"
if grep failed expected; then fail "a graph has failed"; fi

build threads threads -O2
for workers in 1 4; do agrees env SPAR_WORKERS=$workers ./threads; done
build races threads -O1 -fsanitize=thread
agrees env SPAR_WORKERS=4 setarch -R ./races
build ranks mpi -O2
MPI_TRANSPORT=tcp agrees on_ranks 2 ./ranks
build leaks mpi -O1 -fsanitize=address
agrees on_ranks 4 ./leaks
