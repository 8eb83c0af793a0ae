#!/bin/sh
# A fault in an item that is not needed never happened.  Any other comes after the earlier items' output.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
source=$SRCDIR/testsuite/stream/parts/faults.c
mkdir plain spar
$CC -O2 -w "$source" -o plain/app
$CC -O2 -g -fplugin=spar.so "$source" -o spar/app
# shellcheck disable=SC3045 # dash has it
ulimit -c 0

outcome() { (cd "$1" && shift && exec timeout 20 ./app "$@" 2>&1) || echo "status $?"; }

compare() {
    ending=$1
    shift
    for kind; do
        expected=$(outcome plain "$kind" "$ending" 2>/dev/null)
        found=$(outcome spar "$kind" "$ending" 2>/dev/null)
        [ "$found" = "$expected" ] || fail "$kind $ending gave: $found; and not: $expected"
    done
}

compare leave null division trap recursion abort assert libc loop spin sleep
compare die null division trap recursion abort assert loop
compare elsewhere null recursion assert
compare handle null abort recursion
SPAR_WORKERS=1 compare leave null assert

if command -v gdb >/dev/null; then
    DEBUGINFOD_URLS='' gdb -q -nx -batch -ex run -ex 'handle SIGSEGV nostop noprint' -ex continue --args spar/app null leave \
        >session 2>&1
    for text in 'the place' 'exited normally'; do
        grep -q "$text" session || fail "gdb did not show '$text', but: $(cat session)"
    done
fi
