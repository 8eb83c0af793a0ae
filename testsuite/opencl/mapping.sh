#!/bin/sh
# One mark on the outer loop gives grids, tiles and work-groups, all with the plain build's bits.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

source=$SRCDIR/testsuite/opencl/parts/nests.c
"$CC" -O2 -ffp-contract=off "$source" -o plain
"$CC" -O2 -ffp-contract=off -fplugin=spar.so -fspar-backend=gpu -fspar-report -fchecking "$source" -o parallel 2>report
for words in 'is a dimension of the grid' 'works on tiles' 'a work-group may take the trips'; do
    grep -q "on a device, .*$words" report || fail "the report lacks: $words"
done
for form in written lanes; do
    expect_output "$(./plain)" env SPAR_DEVICE=cpu SPAR_FORM=$form SPAR_STATS=1 ./parallel 2>$form
done
! grep -E 'kernel .*_(items|tiles|groups):' written || fail "SPAR_FORM=written ran another kernel"
for kernel in 'product_loop._phase1_items: 5' 'product_loop._phase2_tiles' 'triangle_loop._tiles' 'by_rows_loop._tiles' \
    'sparse_loop._groups' 'normalize_loop._groups' 'shift_loop._items: 1 run' 'shift_loop.: 1 run'; do
    grep -q "kernel $kernel" lanes || fail "no kernel $kernel ran: $(cat lanes)"
done
