#!/bin/sh
# When the system refuses threads, fewer do the work.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

compile few-threads -shared -fPIC -ldl
build overlap
build replies
build stress
export LD_PRELOAD="$PWD/few-threads"
expect_output 1 env THREADS_ALLOWED=0 ./overlap 1
THREADS_ALLOWED=2 ./overlap 2 | grep -qx '[23]' || fail "two threads and the caller did not share the work"
for allowed in 0 1 2; do
    export THREADS_ALLOWED=$allowed
    ./replies
    stress 4
done
