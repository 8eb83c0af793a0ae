#!/bin/sh
# Under auto, a device's fault leaves the data intact for the pool, and is explained once.  With a named device it is an
# error.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

parts=$SRCDIR/testsuite/opencl/parts
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$parts/updates.c" -o updates
"$CC" -shared -fPIC "$parts/faulty-driver.c" -o faulty.so -Wl,--no-as-needed -lOpenCL -ldl
faulty() { env LD_PRELOAD=./faulty.so "$@" ./updates; }

expect_output 1503500 faulty SPAR_DEVICE=auto POCL_TRACING=text POCL_TRACING_OPT=trace
grep -q ndrange_kernel trace || fail "auto did not take the GPU"

check() {
    expect_output 1503500 faulty SPAR_DEVICE=auto FAIL="$1" FAIL_FROM="$2" 2>messages
    [ "$(grep -c "^spar: .*updates.c:.*runs on the host: .*$3" messages)" = 1 ] || fail "$1 said: $(cat messages)"
    expect_failure "^spar: .*SPAR_DEVICE.*$3" faulty SPAR_DEVICE=gpu FAIL="$1" FAIL_FROM="$2"
}
check limit 1 "past the device's limit"
check clBuildProgram 1 'did not build: .*error'
check clSetKernelArg 3 clSetKernelArg
check clEnqueueReadBuffer 2 clEnqueueReadBuffer
check clEnqueueReadBuffer 4 clEnqueueReadBuffer
check clGetEventInfo 3 'a queued command'
