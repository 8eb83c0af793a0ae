#!/bin/sh
# Under auto, a device's fault leaves the data intact for the pool, and is explained once.  With a named device it is an
# error.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

parts=$SRCDIR/testsuite/opencl/parts
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$parts/updates.c" -o updates
"$CC" -shared -fPIC "$parts/faulty-driver.c" -o faulty.so -Wl,--no-as-needed -lOpenCL -ldl
faulty() { env LD_PRELOAD=./faulty.so XDG_CACHE_HOME="$(mktemp -d "$PWD/cache.XXX")" "$@" ./updates; }

expect_output 1503500 faulty SPAR_DEVICE=any POCL_TRACING=text POCL_TRACING_OPT=trace
grep -q ndrange_kernel trace || fail "auto did not take the GPU"

check() {
    expect_output 1503500 faulty SPAR_DEVICE=any FAIL="$1" FAIL_FROM="$2" 2>messages
    [ "$(grep -c "^spar: .*updates.c:.*runs on the host: .*$3" messages)" = 1 ] || fail "$1 said: $(cat messages)"
    expect_failure "^spar: .*SPAR_DEVICE.*$3" faulty SPAR_DEVICE=gpu FAIL="$1" FAIL_FROM="$2"
}
check limit 1 "past the device's limit"
check clBuildProgram 1 'did not build: .*error'
check clSetKernelArg 3 clSetKernelArg
check clCreateBuffer 2 'out of memory'
check clEnqueueWriteBuffer 1 'out of memory'
check clEnqueueWriteBuffer 4 'out of memory'
check clEnqueueNDRangeKernel 1 'out of resources'
check clEnqueueNDRangeKernel 2 'out of resources'
check clGetEventInfo 3 'a queued command'
expect_output 1503500 faulty SPAR_DEVICE=gpu FAIL=pinning

# Results that cannot be brought back are never made up.
expect_failure "^spar: the device failed while it held a marked loop's results: clEnqueueReadBuffer" \
    faulty SPAR_DEVICE=any FAIL=clEnqueueReadBuffer

"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$parts/in-turn.c" -o updates
expect_output 80973000 faulty SPAR_DEVICE=gpu FAIL=memory
expect_output 247462500 env LD_PRELOAD=./faulty.so SPAR_DEVICE=any FAIL=memory ./updates all 2>messages
[ "$(grep -c 'runs on the host: .*out of memory' messages)" = 1 ] || fail "a large array said: $(cat messages)"
expect_output 80973000 faulty SPAR_DEVICE=any FAIL=doubles 2>messages
[ "$(grep -c 'runs on the host: .*no double precision' messages)" = 1 ] || fail "no doubles said: $(cat messages)"
