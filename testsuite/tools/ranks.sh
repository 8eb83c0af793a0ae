#!/bin/sh
# Rank 0 writes one report and one trace for all ranks, by its own settings.
# requires: mpi python3
. "$SRCDIR/testsuite/tools/parts/common.sh"
build scale mpi

cat >only-root <<'END'
#!/bin/sh
if [ "$OMPI_COMM_WORLD_RANK" = 0 ]; then export SPAR_STATS=1 SPAR_TRACE=trace.json; else export SPAR_TRACE=missing/t.json; fi
exec ./scale "$@"
END
chmod +x only-root
export SPAR_SEND=all
expect_output 5250000 on_ranks 3 ./only-root 100 3 2>said
[ "$(grep -c 'stream at' said)" = 1 ] || fail "not one report: $(cat said)"
says '4 workers here and 8 on other ranks' '^spar: +100 .*%  scale$' '^spar: rank 0: [0-9]+ items?, ' \
    '^spar: rank 2: [0-9]+ items?, .* sent to it' '^spar: on rank 1: loop at '
[ "$(awk '/^spar: rank/ { sum += $4 } END { print sum }' said)" = 100 ] || fail "the ranks' items do not add up: $(cat said)"

read_trace trace.json
says '^rank 1\|part\|scale\|' '^rank 2\|loop\|scale\|' '^rank 0\|transfer\|to rank 2\|' '^rank 0\|transfer\|from rank 1\|'
[ "$(awk -F'|' '$2 == "part" && $3 == "scale" { sum += $5 } END { print sum }' said)" = 100 ] || fail "items are missing"
