#!/bin/sh
# A finished item reaches the sink while the source or a later item blocks, and an exit does not wait for the source.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build replies
for workers in 1 2 8; do SPAR_WORKERS=$workers ./replies; done

build blocked-exit
mkfifo silent
status=0
timeout 20 ./blocked-exit <>silent >printed 2>errors || status=$?
[ $status = 7 ] || fail "status $status, not 7: $(cat errors)"
expect_output "$(seq 0 4)" cat printed
expect_output 'blocked-exit: item 5' cat errors
