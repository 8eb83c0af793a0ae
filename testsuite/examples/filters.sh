#!/bin/sh
# Every build of the filters example gives the right pixels, for gray, colour and alpha pictures of awkward sizes.
# requires: opencl python3
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
need_header png.h
need_header jpeglib.h
"$SRCDIR/examples/link-samples" data || exit 77
export SPAR_DEVICE=cpu

pictures=$SRCDIR/testsuite/examples/pictures.py
python3 "$pictures"
for variant in $(variants threads gpu); do
    run filters "$variant" -o "$variant" in/*.png data/photos/Picture_1A_by_freespace.jpg
    python3 "$pictures" "$variant" filtered
    diff -r plain "$variant"
done
refuses 'huge.png: 100000 x 100000 is over the limit' bin/filters-threads bad/huge.png
bin/filters-threads --help | grep -q 'NAME-filtered.png'
