#!/bin/sh
# SPAR_DEVICE picks a device by kind or by name; a missing one is an error, except under auto.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu -c "$SRCDIR/testsuite/opencl/parts/updates.c" -o 'my updates.o'
grep -q __kernel 'my updates.cl' || fail "there is no .cl file beside the object"
"$CC" -fplugin=spar.so 'my updates.o' -o updates
rm 'my updates.cl'

# expect_kernels COUNT SETTING...
expect_kernels() {
    count=$1
    shift
    : >trace
    expect_output 1503500 env POCL_TRACING=text POCL_TRACING_OPT=trace "$@" ./updates 2>messages
    [ ! -s messages ] || fail "$* said: $(cat messages)"
    [ "$(grep -c 'ndrange_kernel | complete' trace)" = "$count" ] || fail "$* did not run $count kernels"
}
expect_kernels 2 SPAR_DEVICE=cpu
expect_kernels 0 SPAR_DEVICE=host
expect_kernels 0 SPAR_DEVICE=auto
expect_kernels 0 SPAR_DEVICE=

expect_failure '^spar: SPAR_DEVICE is "abacus".*this machine has: ' env SPAR_DEVICE=abacus ./updates
part=$(sed 's/.*this machine has: .\(.....\).*/\1/' .failure | tr '[:lower:]' '[:upper:]')
expect_kernels 2 SPAR_DEVICE="$part"

mkdir no-drivers
expect_kernels 0 OCL_ICD_VENDORS=no-drivers SPAR_DEVICE=auto
expect_failure '^spar: SPAR_DEVICE is "gpu".*no OpenCL device' env OCL_ICD_VENDORS=no-drivers SPAR_DEVICE=gpu ./updates

# libspar alone, as on a machine where the module is not installed.
mkdir alone
cp "$SPAR_PREFIX/lib/libspar.so.2" alone
expect_kernels 0 LD_PRELOAD=alone/libspar.so.2 SPAR_DEVICE=auto
expect_failure '^spar: SPAR_DEVICE.*cannot load libspar-opencl' env LD_PRELOAD=alone/libspar.so.2 SPAR_DEVICE=cpu ./updates
