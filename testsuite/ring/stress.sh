#!/bin/sh
# Random streams give the sequential loop's results, and the first exit in item order alone is heard.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build stress
for seed in $(seq 1 "${STRESS_SEEDS:-40}"); do
    status=0
    SPAR_WORKERS=$((1 + seed % 5)) ./stress "$seed" 20 >expected 2>errors || status=$?
    [ "$status" = "$(cat expected)" ] || fail "seed $seed: status $status, not $(cat expected): $(cat errors)"
    [ "$(wc -l <errors)" = $((status != 0)) ] || fail "seed $seed printed: $(cat errors)"
done
