#!/bin/sh
# Under SPAR_DEVICE=auto a short program starts no driver, a long one tries the device, and a slow device is left.
# requires: opencl unsanitized
. "$SRCDIR/testsuite/lib/script.sh"

here=$SRCDIR/testsuite/opencl
"$CC" -shared -fPIC "$here/parts/faulty-driver.c" -o faulty.so -Wl,--no-as-needed -lOpenCL -ldl
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$here/parts/placed.c" -o placed
mkdir -m 700 cache
run() {
    expect_output '0 wrong' env LD_PRELOAD=./faulty.so XDG_CACHE_HOME="$PWD/cache" SPAR_DEVICE=auto SPAR_STATS=1 "$@" 2>statistics
}
runs_on() { sed -n "s/^spar: loop at .*: \([0-9,]*\) runs*, .* on the $1.*/\1/p" statistics | tr -d ,; }

run ./placed 0 1
! grep -q '^spar: device' statistics || fail "a short program started the driver"

run SLOW_LAUNCHES=1 ./placed 5000 1
[ "$(runs_on device)" -ge 1 ] || fail "the device was not tried: $(cat statistics)"
[ "$(runs_on pool)" -gt $((20 * $(runs_on device))) ] || fail "a slow device was kept: $(cat statistics)"

# One long run moves in its middle.
run SPAR_WORKERS=1 SPAR_FORM=written ./placed 0 30000
[ "$(runs_on device)" = 1 ] || fail "the device did not end the run: $(cat statistics)"

# Work-group shapes are timed, and the best is kept.
sed 's/ reduce(+: sum)//; /sum += /d; /wrong += sum/d' "$here/parts/placed.c" >unreduced.c
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu unreduced.c -o placed
run SPAR_DEVICE=gpu ./placed 5000 50
grep -lqa 'shape for' cache/spar/* || fail "no shape was cached"
