#!/bin/sh
# Flags that add code to the source keep a loop from neither the device nor the ranks, and change no result.
# requires: unsanitized opencl
. "$SRCDIR/testsuite/lib/script.sh"
source=$SRCDIR/testsuite/loop/parts/instrumented.c
$CC -w "$source" -o plain
./plain >expected

# shellcheck disable=SC2086 # lists of flags
while read -r flags; do
    if ! $CC -w $flags "$source" -o plain 2>/dev/null; then
        echo "this compiler lacks one of $flags"
        continue
    fi
    $CC -fplugin=spar.so -fspar-backend=mpi -fchecking -Wall -Werror $flags -c "$source"
    $CC -fplugin=spar.so -fspar-backend=gpu -fchecking -Wall -Werror $flags "$source" -o app
    SPAR_DEVICE=cpu SPAR_STATS=1 ./app >actual 2>statistics || fail "$flags: $(cat statistics)"
    cmp expected actual || fail "$flags changed the output"
    grep -q 'on the device' statistics || fail "$flags kept the loop from the device"
done <<'END'
-O0 -ftrivial-auto-var-init=pattern
-O2 -g -ftrivial-auto-var-init=zero
-O0 -finstrument-functions
-O2 -g -finstrument-functions -fexceptions
-O2 -pg --coverage -fstack-protector-all -fzero-call-used-regs=all -ftrapv
-O0 -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all
-O2 -fsanitize=undefined -fsanitize-undefined-trap-on-error
END

# A kernel's variables start with the bytes that the flag promises.
cat >unset.c <<'END'
#include <stdio.h>
static unsigned out[64];
int main(void) {
#pragma spar gpu
    for (int i = 0; i < 64; i++) {
        unsigned scalar, array[4];
        if (i > 0) scalar = array[i % 4] = 1;
        out[i] = scalar >> 8 ^ array[(i + 1) % 4];
    }
    printf("%x %x\n", out[0], out[1]);
}
END
for kind in zero pattern; do
    $CC -w -ftrivial-auto-var-init=$kind unset.c -o plain 2>/dev/null || continue
    $CC -fplugin=spar.so -fspar-backend=gpu -fchecking -w -ftrivial-auto-var-init=$kind unset.c -o app
    expect_output "$(./plain)" env SPAR_DEVICE=cpu ./app
done
