#!/bin/sh
# SPAR_TRACE writes valid, nested and bounded JSON, whatever the names are.
# requires: python3
. "$SRCDIR/testsuite/tools/parts/common.sh"
build slow-part threads
build scale threads

yes 'an older and longer file' | head -n 100000 >'a trace.json'
for part in stage window; do
    expect_output 4950 env SPAR_TRACE='a trace.json' ./slow-part $part 100
    read_trace 'a trace.json'
    for name in 'the source' grind fetch number 'the sink'; do says "^slow-part\|part\|$name\|[0-9]+ events\|100$"; done
    says '\|stream\|.*slow-part.c:[0-9]+\|1 events\|100$' '^dropped 0$'
done

odd=$(printf 'q"uo\\te\t\303\251\377.c')
cp "$parts/slow-part.c" "$odd"
$CC -O2 -fplugin=spar.so "$odd" -o odd
SPAR_TRACE=odd.json ./odd stage 3
PYTHONIOENCODING=utf-8 read_trace odd.json
grep -qF "$(printf 'q"uo\\te\t\303\251\303\277.c:')" said || fail "the name changed: $(cat said)"

SPAR_WORKERS=1 SPAR_TRACE=long.json ./scale 1 300000 2>said
says '^spar: SPAR_TRACE holds at most 200000 events, and lacks the last 1000[0-9][0-9];'
[ "$(wc -c <long.json)" -lt 40000000 ] || fail "the trace is too large"
read_trace long.json

expect_failure '^spar: SPAR_TRACE is "missing/t.json", which cannot be written \(No such' \
    env LC_ALL=C SPAR_TRACE=missing/t.json ./scale 1 1
expect_failure '^spar: SPAR_TRACE is "."' env SPAR_TRACE=. ./scale 1 1
SPAR_TRACE=/dev/full ./scale 1 1 2>said
says '^spar: SPAR_TRACE: cannot write /dev/full'
