#!/bin/sh
# merge_changes stores exactly the changed bytes, at every length and on either of its paths.
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -O2 -I"$SRCDIR/runtime" "$SRCDIR/testsuite/opencl/parts/merge-check.c" "$SRCDIR/runtime/memory/merge.c" -o merge
./merge || fail "merge_changes stored a wrong byte"
