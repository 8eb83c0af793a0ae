#!/bin/sh
# SPAR_STATS=1 counts the items, names the part that holds a stream back, and says what would help.
. "$SRCDIR/testsuite/tools/parts/common.sh"
build slow-part threads
build scale threads

expect_output 4950 ./slow-part stage 100 2>said
[ ! -s said ] || fail "it spoke without SPAR_STATS"
export SPAR_STATS=1

# bottleneck PART PATTERN
bottleneck() {
    expect_output 4950 ./slow-part "$1" 100 2>said
    says '^spar: stream at .*slow-part.c:[0-9]+: 1 run, 100 items, .*4 workers$' "^spar:   bottleneck: $2"
    [ "$(grep -Ec '^spar: +100 .*%  (the source|grind|fetch|number|the sink)$' said)" = 5 ] || fail "wrong rows: $(cat said)"
}
bottleneck source 'the source, busy .* move the rest into a stage'
bottleneck stage 'grind, which keeps the workers busy'
bottleneck limited 'fetch, busy .* raise its replicate\(2\)'
bottleneck serial 'number, busy .* one item at a time'
bottleneck sink 'the sink, busy .* one item at a time'
bottleneck window 'grind, .* raise window\(1\)'

build slow-merge threads
expect_output 4950 ./slow-merge 2>said
says 'reduce variables took .* make their functions spar_stage'
build slow-merge threads -DOVERLAPS
expect_output 4950 ./slow-merge 2>said
says 'reduce variables took .* make them smaller'

expect_output 49999995000000 ./slow-part cheap 10000000 2>said
says ' 10000000 items' ' 10000000 .*%  same$' 'bottleneck: '
expect_output 0 ./slow-part stage 0 2>said
says '1 run, 0 items'

status=0
./slow-part exit 100 2>said || status=$?
[ $status = 3 ] || fail "the status was $status"
says '^spar: +9 .*%  the sink$'

./scale 2>said || true
says '^spar: no stream or marked loop has run$'
expect_output 75000 ./scale 10 3 2>said
says '^spar: loop at .*scale.c:[0-9]+, in scale: 30 runs, 30000 iterations, on the pool'

build chained threads
expect_output 100 ./chained 2>said
says 'bottleneck: items ran in order, since they may touch the same memory'
