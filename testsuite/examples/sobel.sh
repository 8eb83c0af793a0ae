#!/bin/sh
# Every build of the Sobel example finds the right edges, and a bad photograph costs only its own result.
# requires: opencl python3
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
need_header png.h
need_header jpeglib.h
"$SRCDIR/examples/link-samples" data || exit 77
build bin/sobel-plain bin/sobel-threads bin/sobel-gpu
export SPAR_WORKERS=3 SPAR_DEVICE=cpu

pictures=$SRCDIR/testsuite/examples/pictures.py
photo=data/photos/Picture_1A_by_freespace.jpg
python3 "$pictures"
head -c 30000 $photo >bad/short.jpg
head -c 500 'in/odd size.png' >bad/short.png
echo 'not a picture' >bad/text.png
: >bad/empty.jpg

for variant in plain threads gpu; do
    program=bin/sobel-$variant
    $program -o $variant in/*.png $photo
    python3 "$pictures" $variant edges
    diff -r plain $variant

    refuses 'missing.jpg: cannot open: No such file' $program -o mixed-$variant missing.jpg bad/* in bad in/colour.png
    for message in 'short.jpg: bad JPEG file: Premature end' 'short.png: bad PNG file: it is truncated' \
        'text.png: cannot read: not a JPEG or PNG' 'empty.jpg: cannot read: not a JPEG or PNG' \
        'huge.png: 100000 x 100000 is over the limit' 'in: cannot read: Is a directory'; do
        grep -qF "$message" refused.err || fail "$program did not say '$message'"
    done
    [ "$(ls mixed-$variant)" = colour-edges.png ] || fail "$program wrote the wrong files for bad input"
    cmp mixed-$variant/colour-edges.png plain/colour-edges.png

    echo precious >dot-edges.png
    refuses 'dot-edges.png already exists' $program in/dot.png
    [ "$(cat dot-edges.png)" = precious ] || fail "$program replaced a file"
    refuses 'name at least one photograph' $program
    $program --help | grep -q '^Usage:'
done

if has_mpi; then
    for variant in mpi mpi-gpu; do
        build bin/sobel-$variant
        on_ranks 3 env SPAR_SEND=all bin/sobel-$variant -o $variant in/*.png $photo
        diff -r plain $variant
    done
fi
