# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"

export OBSERVE_PARALLEL=1 TSAN_OPTIONS="atexit_sleep_ms=0 ${TSAN_OPTIONS:-}"

# compile NAME FLAGS...: builds parts/NAME.c without the plugin.
compile() {
    name=$1
    shift
    "$CC" -O2 -g -Wall -Wextra -pthread -I"$SRCDIR/include" -I"$SRCDIR/testsuite/lib" \
        "$SRCDIR/testsuite/ring/parts/$name.c" -o "$name" "$@"
}

# build NAME [FLAGS...]: the same, linked with libspar and observe.c.
build() {
    compile "$@" "$SRCDIR/testsuite/lib/observe.c" -L"$SPAR_PREFIX/lib" -Wl,-rpath,"$SPAR_PREFIX/lib" -lspar -lm
}

# stress SEEDS: runs the program of that name, and checks its last stream's exit.
stress() {
    for seed in $(seq 1 "${STRESS_SEEDS:-$1}"); do
        status=0
        SPAR_WORKERS=$((1 + seed % 5)) ./stress "$seed" 20 >expected 2>errors || status=$?
        [ "$status" = "$(cat expected)" ] || fail "seed $seed: status $status, not $(cat expected): $(cat errors)"
        [ "$(wc -l <errors)" = $((status != 0)) ] || fail "seed $seed printed: $(cat errors)"
    done
}
