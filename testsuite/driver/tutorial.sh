#!/bin/sh
# The programs of the tutorial and the README build as those pages say, with the messages that they quote.
# requires: python3
. "$SRCDIR/testsuite/lib/script.sh"
page=docs/tutorial.md

# edit TITLE: applies a diff of the page, whose pieces are parted by empty lines.
edit() {
    code_block $page "@@ primes.c: $1" | python3 -c '
import pathlib, sys
source = pathlib.Path("primes.c")
for piece in sys.stdin.read().split("\n", 1)[1].split("\n\n"):
    old, new = ("".join(line[1:] + "\n" for line in piece.splitlines() if line[0] != other) for other in "+-")
    assert source.read_text().count(old) == 1, old
    source.write_text(source.read_text().replace(old, new))'
}

# session STATUS FLAGS: compiles as the page does, and finds each line that it quotes.
# shellcheck disable=SC2086 # a list of flags
session() {
    status=0
    $CC $2 2>messages || status=$?
    [ $status = "$1" ] || fail "gcc $2 ended with status $status: $(cat messages)"
    code_block $page "\$ gcc $2" | grep '^primes.c' >quoted
    if grep -vxFf messages quoted >missing; then fail "$page is out of date; gcc no longer says: $(cat missing)"; fi
}

seq 1000000000 1000002000 >numbers
code_block $page '/* primes.c: the largest prime factor of each number on the input */' >primes.c
$CC -O2 -Wall -Werror primes.c -o sequential
./sequential <numbers >expected
grep -qx '1000000007: 1000000007' expected || fail "the sequential program is wrong"

edit 'the pragma'
session 1 '-O2 -fplugin=spar.so primes.c -o parallel'
edit 'the fix'
session 0 '-O2 -fplugin=spar.so -fspar-report primes.c -o parallel'
./parallel <numbers >actual
cmp expected actual

code_block README.md '#include <stdio.h>' >collatz.c
$CC -w collatz.c -o sequential
$CC -O2 -Wall -Werror -fplugin=spar.so collatz.c -o parallel
nm -u parallel | grep -q spar_stream_run || fail "the README's program holds no stream"
./sequential <numbers >expected
./parallel <numbers >actual
cmp expected actual
