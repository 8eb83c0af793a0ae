#!/bin/sh
# An assertion that fails in a kernel ends the program as it would on the host, before any later output.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

cat >asserts.c <<'END'
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static int table[10] = {1, 2, 3}, out[64];

static int look_up(int i) {
    assert(i >= 0 && "index %s");
    if (i >= 10) abort();
    return table[i];
}

int main(int argc, char **argv) {
    int flat = atoi(argv[argc - 2]), nested = atoi(argv[argc - 1]);
    setbuf(stdout, NULL);
#pragma spar gpu
    for (int i = 0; i < 64; i++) out[i] = look_up(i == 40 ? flat : i == 50 && flat > 2 ? -1 : i % 3);
    puts("flat");
#pragma spar gpu
    for (int row = 0; row < 8; row++) {
        int own[8];
#pragma spar gpu
        for (int i = 0; i < 8; i++) own[i] = look_up(row * i == 15 ? nested : 1);
#pragma spar gpu
        for (int i = 0; i < 8; i++) out[row * 8 + i] += own[7 - i];
    }
    printf("%d\n", out[63]);
}
END
mkdir plain
"$CC" -w asserts.c -o plain/asserts
outcome() { ("$@" || echo "status $?") 2>&1 | grep -v Aborted; }
for flags in '-O0 -fspar-backend=gpu' '-O2 -fspar-backend=gpu' '-O2'; do
    # shellcheck disable=SC2086
    "$CC" -fplugin=spar.so -fchecking $flags asserts.c -o asserts
    for arguments in '2 2' '-100000000 2' '100000000 2' '2 -1' '2 10'; do
        # shellcheck disable=SC2086
        expect_output "$(outcome plain/asserts $arguments)" outcome env SPAR_DEVICE=cpu ./asserts $arguments
    done
done
