#!/bin/sh
# Every build of lattice Boltzmann draws the same picture, in which the walls are gray and the fluid moves.
# requires: opencl
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
export SPAR_DEVICE=cpu

for variant in $(variants threads gpu); do
    run lattice-boltzmann "$variant" 67 33 20 --picture "$variant.ppm" >"$variant.txt"
    cmp plain.txt "$variant.txt"
    cmp plain.ppm "$variant.ppm"
done
[ "$(head -n 2 plain.ppm | xargs)" = 'P6 67 33' ] || fail "the picture's header is wrong"
tail -c $((67 * 33 * 3)) plain.ppm | od -An -v -tu1 -w3 >pixels
[ "$(head -n 67 pixels | sort -u | xargs)" = '128 128 128' ] || fail "the top row is no wall"
grep -q '255 255 255' pixels || fail "no cell is the fastest"
refuses 'plain.ppm already exists' bin/lattice-boltzmann-threads --picture plain.ppm
refuses 'cannot create missing/flow.ppm' bin/lattice-boltzmann-threads --picture missing/flow.ppm
