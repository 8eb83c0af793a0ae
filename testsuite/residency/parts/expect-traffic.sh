# shellcheck shell=sh
# For ./plain and ./parallel, whose arrays have 1 MiB.  The test sets `level` to the flags.

# expect_traffic CASE UP DOWN: in arrays, to within a twentieth of one.
expect_traffic() {
    expect_output "$(./plain "$1")" env SPAR_DEVICE=cpu POCL_TRACING=text POCL_TRACING_OPT=trace ./parallel "$1"
    moved=$(awk '/_buffer \| complete/ { up = /write_buffer/; down = /read_buffer/; sub(/.*size=/, ""); u += up * $0; d += down * $0 }
                 END { printf "%.1f %.1f", u / 2^20, d / 2^20 }' trace)
    [ "$moved" = "$2.0 $3.0" ] || fail "$1 at ${level:?} moved $moved arrays, not $2 and $3"
}
