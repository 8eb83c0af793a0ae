#!/bin/sh
# Every build of the face detector finds the same faces, and a bad video or cascade is named.
# requires: ffmpeg unsanitized
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
"$SRCDIR/examples/link-samples" data || exit 77
if [ ! -e data/video.avi ] || [ ! -e data/cascade.xml ] || [ ! -e /usr/include/opencv4/opencv2/objdetect.hpp ]; then
    unsupported "install the packages in examples/opencv-packages.txt"
fi

ffmpeg -nostdin -v error -i data/video.avi -an -frames:v 14 -vf scale=361:265 -pix_fmt yuv420p odd.y4m
ffmpeg -nostdin -v error -i odd.y4m -c:v ffv1 'file:a: clip.mkv'
for variant in $(variants threads); do
    run faces "$variant" odd.y4m >"$variant.txt"
    cmp plain.txt "$variant.txt"
done
[ "$(grep -Ec '^frame [0-9]+: [0-9]+x[0-9]+\+' plain.txt)" -ge 10 ] || fail "too few faces: $(cat plain.txt)"
bin/faces-threads - <odd.y4m 2>said | cmp - plain.txt
[ ! -s said ] || fail "the frames did not overlap: $(cat said)"
[ "$(bin/faces-threads 'a: clip.mkv' | wc -l)" = 14 ] || fail "the frames of another format were not all read"

head -c 500000 odd.y4m >short.y4m
refuses 'short.y4m is damaged or cut short at frame 4' bin/faces-threads short.y4m
head -n 3 plain.txt | cmp - refused.out
: >empty.y4m
refuses 'empty.y4m is empty' bin/faces-threads empty.y4m
echo 'YUV4MPEG2 W99999 H1' >wide.y4m
refuses 'the limit is 1 to 16384' bin/faces-threads wide.y4m
echo 'no video' >text.avi
refuses 'ffmpeg cannot read text.avi' bin/faces-threads text.avi
refuses 'install ffmpeg' env PATH=/nowhere bin/faces-threads text.avi
refuses 'cannot load a cascade from text.avi' bin/faces-threads -c text.avi odd.y4m
bin/faces-threads --help | grep -q '^Usage:'
