#!/bin/sh
# Loops that are not counted, jumps out of a loop, and clauses that are not built.  Each needs a file of its own.
. "$SRCDIR/testsuite/lib/script.sh"

refused() {
    printf 'void f(int n, int *a, int *p) {\n#pragma spar gpu %s\n%s\nout:;\n}\n' "$2" "$3" >case.c
    if $CC -fplugin=spar.so -fchecking -c case.c 2>messages; then fail "accepted: $2 $3"; fi
    grep -q "^case.c:[23]:.*$1" messages || fail "not \"$1\" for $2 $3: $(cat messages)"
}

refused 'must add a constant' '' 'for (int i = 1; i < n; i *= 2) a[i] = 0;'
refused 'must add a constant' '' 'for (int i = 0; i < 9; i += n) a[i] = 0;'
refused 'must add a constant' '' 'for (; p < a; p++) *p = 0;'
refused 'must add a constant' '' 'for (int i = 0, j = 0; i < n; i++, j++) a[i] = j;'
refused 'must compare' '' 'for (int i = 0; a[i]; i++) a[i] = 0;'
refused 'must compare' '' 'for (int i = 0; i < n && a[i]; i++) a[i] = 0;'
refused 'must compare' '' 'for (unsigned i = n; i < 9; i--) a[i] = 0;'
refused 'side effects' '' 'for (int i = 0; i < n--; i++) a[i] = 0;'
refused 'break.* leaves' '' 'for (int i = 0; i < n; i++) if (a[i]) break;'
refused 'return.* leaves' '' 'for (int i = 0; i < n; i++) for (;;) if (a[i]) return;'
refused 'goto.* leaves' '' 'for (int i = 0; i < n; i++) if (a[i]) goto out;'
refused 'cannot depend on' 'collapse(2)' 'for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[i * n + j] = 0;'
refused 'cannot depend on' 'collapse(2)' 'for (int i = 0; i < n; i++) for (int j = i; j < n; j++) a[i * n + j] = 0;'
refused 'nothing else' 'collapse(2)' 'for (int i = 0; i < n; i++) { p[i] = 0; for (int j = 0; j < n; j++) a[j] = 0; }'
refused 'nothing else' 'collapse(2)' 'for (int i = 0; i < n; i++) a[i] = 0;'
refused 'nothing else' 'collapse(4294967297)' 'for (int i = 0; i < n; i++) a[i] = 0;'
refused 'index of the loop' 'reduce(+: n)' 'for (n = 0; n < 9; n++) a[n] = 0;'
refused 'only to the body itself' 'private(p[4])' 'for (int i = 0; i < 9; i++) a[i] = 0;'
refused 'has no rows' 'extent(p[n][2])' 'for (int i = 0; i < 9; i++) p[i] = 0;'
refused 'collapses it already' 'collapse(2)' 'for (int i = 0; i < 3; i++) { _Pragma("spar gpu") for (int j = 0; j < 3; j++) a[i * 3 + j] = 0; }'
