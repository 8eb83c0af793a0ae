#!/bin/sh
# How many bytes move, by PoCL's trace: nothing twice, nothing that is only overwritten, and nothing back that is only read.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

# expect_traffic CASE UP DOWN: in arrays, to within a twentieth of one.
expect_traffic() {
    expect_output "$(./plain "$1")" env SPAR_DEVICE=cpu POCL_TRACING=text POCL_TRACING_OPT=trace ./parallel "$1"
    moved=$(awk '/_buffer \| complete/ { up = /write_buffer/; down = /read_buffer/; sub(/.*size=/, ""); u += up * $0; d += down * $0 }
                 END { printf "%.1f %.1f", u / 2^20, d / 2^20 }' trace)
    [ "$moved" = "$2.0 $3.0" ] || fail "$1 at $level moved $moved arrays, not $2 and $3"
}

"$CC" -w "$SRCDIR/testsuite/residency/parts/traffic.c" -o plain -lm
for level in -O0 '-O2 -D_FORTIFY_SOURCE=2'; do
    # shellcheck disable=SC2086
    "$CC" -fplugin=spar.so -fspar-backend=gpu -fchecking $level "$SRCDIR/testsuite/residency/parts/traffic.c" -o parallel -lm
    expect_traffic map 1 1
    expect_traffic overwritten 0 4
    expect_traffic unread 1 0
    expect_traffic steps 2 1
    expect_traffic probes 1 0
    expect_traffic library 1 0
    expect_traffic unseen 3 3
done
