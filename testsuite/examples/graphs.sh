#!/bin/sh
# The graph examples build from their own folders, agree on every back end, and show in the tools.
# requires: mpi python3 dot
. "$SRCDIR/testsuite/lib/script.sh"

for backend in serial threads mpi; do
    for name in wavelet fibonacci; do
        $CC -O2 -fplugin=spar.so -fspar-backend=$backend "$SRCDIR/examples/$name"/*.c -lm -o $name-$backend
    done
done
python3 -c 'a, b = 0, 1
for _ in range(50): print(a); a, b = b, a + b' >fibonacci.expected
./wavelet-serial >wavelet.expected
[ "$(grep -c 'coarse; restored' wavelet.expected)" = 12 ] || fail "the inverse does not restore the images"
for name in wavelet fibonacci; do
    ./$name-serial | cmp - $name.expected
    ./$name-threads | cmp - $name.expected
    SPAR_STATS=1 SPAR_TRACE=$name.json on_ranks 3 ./$name-mpi 2>$name.stats | cmp - $name.expected
done
expect_output "$(./wavelet-serial 3000 6 1)" ./wavelet-threads 3000 6 1
expect_failure 'multiple of 16' ./wavelet-threads 1 100
expect_failure 'from 1 to 94' ./fibonacci-threads 95

grep -Eq 'on rank 2: +48 .* columns$' wavelet.stats || fail "$(cat wavelet.stats)"
python3 -c 'import json
events = [event for event in json.load(open("wavelet.json"))["traceEvents"] if event["ph"] == "X"]
assert sum(event["name"] == "rows" for event in events) == 48
assert {event["pid"] for event in events if event["name"] == "rows.image"} == {2}, "rank 1 sends to rank 2 itself"'

./wavelet-threads --dot | dot -Tplain >layout
[ "$(grep -c '^edge' layout) $(grep -c dashed layout)" = '13 2' ] || fail "$(cat layout)"
expect_failure graphs_need_the_flag_fplugin_spar_so "$CC" -I"$SRCDIR/include" -c "$SRCDIR/examples/fibonacci/main.c"
